//! Models, pictures and sounds, each read in the background when it is first wanted.

mod clips;
mod voice;

use std::collections::HashMap;
use std::sync::Arc;

use egui::{ColorImage, TextureHandle, TextureOptions};
use throughline_check::Analysis;
use throughline_document::Document;
use throughline_model::{Library, Picture};
use throughline_render::ArtFile;
use throughline_schemas::content::Sound;
use throughline_schemas::id::Kind;
use throughline_sound::{Clip, Speaker};

use self::voice::Voice;
use crate::jobs::Job;

/// In pixels: twice the largest that a portrait is shown at.
const PICTURE_SIDE: u32 = 256;

type Reader = Arc<dyn Fn(&str) -> Result<Arc<[u8]>, String> + Send + Sync>;

struct Entry<T> {
    job: Option<Job<Result<T, String>>>,
    result: Option<Result<T, String>>,
}

struct Cache<T>(HashMap<String, Entry<T>>);

impl<T: Clone + Send + 'static> Cache<T> {
    fn get(
        &mut self,
        ctx: &egui::Context,
        file: &str,
        load: impl FnOnce(&str) -> Result<T, String> + Send + 'static,
    ) -> Option<Result<T, String>> {
        if let Some(entry) = self.0.get(file) {
            return entry.result.clone();
        }
        let path = file.to_owned();
        self.0.insert(file.into(), Entry { job: Some(Job::spawn(ctx, move |_| load(&path))), result: None });
        None
    }

    fn collect(&mut self) {
        for entry in self.0.values_mut() {
            entry.result = Job::finish(&mut entry.job).or(entry.result.take());
        }
    }

    fn is_busy(&self) -> bool {
        self.0.values().any(|entry| entry.job.is_some())
    }
}

pub struct Media {
    ctx: egui::Context,
    read: Reader,
    /// Checking and the preview share it. Asking it for a file waits until that is read.
    pub library: Library,
    models: Cache<Arc<ArtFile>>,
    pictures: Cache<TextureHandle>,
    sounds: Cache<Clip>,
    voice: Voice,
    pub speaker: Speaker,
}

fn reader(document: &Document) -> Reader {
    let read = document.media_reader();
    Arc::new(move |file| read(file).map_err(|error| error.about_media(file)))
}

impl Media {
    pub fn new(ctx: &egui::Context, document: &Document) -> Self {
        Self {
            ctx: ctx.clone(),
            read: reader(document),
            library: document.library(),
            models: Cache(HashMap::new()),
            pictures: Cache(HashMap::new()),
            sounds: Cache(HashMap::new()),
            voice: Voice::default(),
            speaker: Speaker::default(),
        }
    }

    /// Forgets all that was read, because files have come or gone.
    pub fn refresh(&mut self, document: &Document) {
        self.read = reader(document);
        self.library = document.library();
        self.models.0.clear();
        self.pictures.0.clear();
        self.sounds.0.clear();
    }

    /// Returns why a recording cannot be heard, if one has just failed.
    pub fn collect(&mut self) -> Option<String> {
        self.models.collect();
        self.pictures.collect();
        self.sounds.collect();
        self.voice.go_on(&self.ctx, &self.read, &self.speaker).err()
    }

    pub fn is_busy(&self) -> bool {
        self.models.is_busy() || self.pictures.is_busy() || self.sounds.is_busy() || self.voice.is_reading()
    }

    /// A glTF file, with its textures decoded. `None` while it is being read.
    pub fn art(&mut self, file: &str) -> Option<Result<Arc<ArtFile>, String>> {
        let library = self.library.clone();
        self.models.get(&self.ctx, file, move |file| {
            let gltf = library.gltf(file)?;
            gltf.prepare_for_rays();
            Ok(Arc::new(ArtFile::new(gltf)))
        })
    }

    /// A portrait or an icon. `None` while it is being read, and if it cannot be.
    pub fn picture(&mut self, file: &str) -> Option<TextureHandle> {
        let (library, ctx) = (self.library.clone(), self.ctx.clone());
        let load = move |file: &str| Ok(texture(&ctx, file, &library.picture(file, PICTURE_SIDE)?));
        self.pictures.get(&self.ctx, file, load)?.ok()
    }

    /// Plays lines' recordings one after another, in place of any that is playing. With none, it only stops that.
    pub fn speak(&mut self, files: Vec<String>) {
        self.voice.replace(files, &self.speaker);
        self.ctx.request_repaint();
    }

    /// Whether that recording is playing, or is about to.
    pub fn is_speaking(&self, file: &str) -> bool {
        self.voice.has(file)
    }

    /// A declared sound's recording. `None` while it is being read, and for a sound that has no file.
    pub fn sound(&mut self, analysis: &Analysis, id: &str) -> Option<Result<Clip, String>> {
        let site = analysis.names().site(&Kind::Sound.into(), id)?;
        self.recording(&analysis.project.get::<Sound>(site).filter(|it| !it.file.is_empty())?.file)
    }

    /// Starts reading every sound, so that none is late when it is first played.
    pub fn preload_sounds(&mut self, analysis: &Analysis) {
        for sound in analysis.names().all(&Kind::Sound.into()) {
            self.sound(analysis, &sound.name);
        }
    }

    pub fn play(&mut self, analysis: &Analysis, sound: &str, gain: f64, from_seconds: f64) {
        if let Some(Ok(clip)) = self.sound(analysis, sound) {
            self.speaker.play(&clip, gain as f32, from_seconds as f32);
        }
    }
}

pub fn texture(ctx: &egui::Context, name: &str, picture: &Picture) -> TextureHandle {
    let image = ColorImage::from_rgba_unmultiplied(picture.size(), picture.pixels());
    ctx.load_texture(name, image, TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear)))
}
