//! A project's glTF files, each read once, by whichever thread first wants it.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use glam::Affine3A;
use throughline_schemas::Project;
use throughline_schemas::content::{Level, Look, Model};

use crate::{Gltf, Picture, Surface, shapes};

type Reader = dyn Fn(&str) -> Result<Arc<[u8]>, String> + Send + Sync;
type Finder = dyn Fn(&str) -> bool + Send + Sync;
type Entry = OnceLock<Result<Arc<Gltf>, String>>;

/// A clone shares what has been read. When files change, make a new one.
#[derive(Clone)]
pub struct Library {
    read: Arc<Reader>,
    find: Option<Arc<Finder>>,
    files: Arc<Mutex<HashMap<String, Arc<Entry>>>>,
}

/// It has no files.
impl Default for Library {
    fn default() -> Self {
        Self::new(|file| Err(format!("{file} is missing")))
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Library").finish_non_exhaustive()
    }
}

impl Library {
    /// `read` gives a file's bytes by its path under the project's folder.
    pub fn new(read: impl Fn(&str) -> Result<Arc<[u8]>, String> + Send + Sync + 'static) -> Self {
        Self { read: Arc::new(read), find: None, files: Arc::default() }
    }

    /// Gives it a quicker way to tell whether a file is there than to read it.
    #[must_use]
    pub fn finding(self, find: impl Fn(&str) -> bool + Send + Sync + 'static) -> Self {
        Self { find: Some(Arc::new(find)), ..self }
    }

    pub fn has(&self, file: &str) -> bool {
        self.find.as_ref().map_or_else(|| (self.read)(file).is_ok(), |find| find(file))
    }

    pub fn bytes(&self, file: &str) -> Result<Arc<[u8]>, String> {
        (self.read)(file)
    }

    /// A portrait or an icon, scaled down to fit a square of so many pixels.
    pub fn picture(&self, file: &str, side: u32) -> Result<Picture, String> {
        Picture::decode(&(self.read)(file)?, side).map_err(|reason| format!("{file}: {reason}"))
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.files, &other.files)
    }

    /// It waits until the file has been read.
    pub fn gltf(&self, file: &str) -> Result<Arc<Gltf>, String> {
        let entry = self.files.lock().unwrap_or_else(PoisonError::into_inner).entry(file.into()).or_default().clone();
        entry.get_or_init(|| Gltf::read(file, &*self.read).map(Arc::new)).clone()
    }

    /// What of a file cannot be shown, each as a phrase. Of its textures, only the headers are looked at.
    /// There are none for a file that cannot be read at all: [`Self::gltf`] says why that is.
    pub fn warnings(&self, file: &str) -> Vec<String> {
        self.gltf(file).map(|gltf| gltf.warnings()).unwrap_or_default()
    }

    /// The triangles of an object in a level, in its own axes. `None` for a look that has no body.
    pub fn surface(&self, project: &Project, level: &Level, look: &Look) -> Result<Option<Arc<Surface>>, String> {
        static BUILT_IN: LazyLock<[Arc<Surface>; 3]> =
            LazyLock::new(|| shapes::built_in().map(|mesh| Arc::new(Surface::of([(&mesh, Affine3A::IDENTITY)]))));
        let [cube, sphere, cylinder] = &*BUILT_IN;
        Ok(Some(match look {
            Look::Box => cube.clone(),
            Look::Sphere => sphere.clone(),
            Look::Cylinder => cylinder.clone(),
            Look::Mesh(_) if level.scene.is_empty() => return Err("the level has no glTF file".into()),
            Look::Mesh(mesh) => {
                self.gltf(&level.scene)?.mesh_surface(*mesh).ok_or_else(|| format!("{} lacks its mesh", level.scene))?
            }
            Look::Model { model, .. } => {
                let (_, model) = project.find::<Model>(model).ok_or_else(|| format!("there is no model `{model}`"))?;
                self.gltf(&model.file)?.surface_without(&model.hidden_parts)
            }
            Look::Empty | Look::Title | Look::Fade | Look::Light(_) | Look::Camera(_) | Look::Prefab(_) => {
                return Ok(None);
            }
        }))
    }
}
