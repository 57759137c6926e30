//! Which meshes and clips each of a level's objects wears. Names are looked up only when a look or a file changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;
use throughline_model::{Assembly, Motion, Playhead};
use throughline_schemas::Project;
use throughline_schemas::content::{Level, Look, Model, Object};

use crate::ArtFile;
use crate::cutscene::Animation;

/// A file as it is now: `None` while it is being read.
type Loaded = Option<Result<Arc<ArtFile>, String>>;

/// Some of a file's meshes, posed.
pub(crate) struct Shape {
    pub file: Arc<ArtFile>,
    pub assembly: Assembly,
    /// The centre and the size of the box around it.
    pub bounds: (Vec3, Vec3),
}

impl Shape {
    pub fn new(file: &Arc<ArtFile>, assembly: Assembly) -> Self {
        Self::within(file.gltf.bounds(&assembly), file, assembly)
    }

    /// For one that is kept, and so is worth a box that fits closely.
    fn still(file: &Arc<ArtFile>, assembly: Assembly) -> Arc<Self> {
        if !assembly.parts.iter().any(|part| part.is_bent()) {
            return Arc::new(Self::new(file, assembly));
        }
        Arc::new(Self::within(Some(file.gltf.surface_of(&assembly).bounds()), file, assembly))
    }

    fn within(bounds: Option<[Vec3; 2]>, file: &Arc<ArtFile>, assembly: Assembly) -> Self {
        let [low, high] = bounds.unwrap_or([Vec3::splat(-0.1), Vec3::splat(0.1)]);
        // What is flat needs some thickness for its box to have an inside.
        Self { file: file.clone(), assembly, bounds: (low.midpoint(high), (high - low).max(Vec3::splat(1e-3))) }
    }
}

/// A model asset, with its names looked up in its file.
#[derive(Clone)]
pub struct ModelArt {
    file: Arc<ArtFile>,
    shown: Arc<[bool]>,
    /// What it plays while it stands, and while it walks.
    idle: Option<usize>,
    walk: Option<usize>,
}

impl ModelArt {
    /// While it stands it plays `clip`, or where the file has no such clip, the model's idle one.
    pub fn new(file: &Arc<ArtFile>, model: &Model, clip: &str) -> Self {
        let gltf = &file.gltf;
        let idle = gltf.clip(clip).or_else(|| gltf.clip(&model.idle));
        let (shown, walk) = (gltf.shown_without(&model.hidden_parts).into(), gltf.clip(&model.walk).or(idle));
        Self { file: file.clone(), shown, idle, walk }
    }

    /// The two that weigh most, of a timeline's animations and of standing, which has the weight that they leave.
    pub(crate) fn acting(&self, time: f32, animations: &[Animation]) -> Motion {
        let gltf = &self.file.gltf;
        let known = animations.iter().filter_map(|it| {
            let clip = gltf.clip(&it.name)?;
            let time = if it.looping { it.time } else { it.time.min(gltf.clip_duration(clip)) };
            Some((Playhead { clip: Some(clip), time }, it.weight))
        });
        let mut all = Vec::from_iter(known);
        all.push((Playhead { clip: self.idle, time }, 1.0 - all.iter().map(|(_, weight)| weight).sum::<f32>()));
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        let ((from, most), (to, next)) = (all[0], all.get(1).copied().unwrap_or_default());
        Motion { from, to, share: next.max(0.0) / (most + next.max(0.0)) }
    }

    pub(crate) fn posed(&self, motion: Motion) -> Shape {
        Shape::new(&self.file, self.file.gltf.assemble(&self.shown, motion))
    }

    pub(crate) fn bone(&self, name: &str, motion: Motion) -> Option<Affine3A> {
        self.file.gltf.bone(name, motion)
    }

    /// `walking` cross-fades from its one clip, at 0, to its other, at 1.
    pub(crate) fn gait(&self, time: f32, walking: f32) -> Motion {
        let [from, to] = [self.idle, self.walk].map(|clip| Playhead { clip, time });
        Motion { from, to, share: walking }
    }

    pub(crate) fn shape(&self, time: f32, walking: f32) -> Shape {
        self.posed(self.gait(time, walking))
    }

    pub(crate) fn still(&self) -> Arc<Shape> {
        Shape::still(&self.file, self.file.gltf.assemble(&self.shown, self.gait(0.0, 0.0)))
    }

    pub(crate) fn moves_while_standing(&self) -> bool {
        self.idle.is_some()
    }
}

#[derive(Clone, Default)]
pub(crate) enum Outfit {
    /// It has no art, or its art is at fault.
    #[default]
    Plain,
    Loading,
    Still(Arc<Shape>),
    /// A node of the level's file, which other objects or its own attributes bend.
    Node(usize),
    /// One of [`Art::roles`].
    Role(usize),
}

#[derive(Default)]
pub struct Art {
    // What it was worked out from.
    scene_file: String,
    models: Vec<Model>,
    player_model: Option<String>,
    objects: Vec<Arc<Object>>,
    template_looks: Vec<Look>,
    files: BTreeMap<String, Loaded>,

    pub(crate) scene: Option<Arc<ArtFile>>,
    /// For each of the level's objects.
    pub(crate) outfits: Vec<Outfit>,
    template_outfits: Vec<Outfit>,
    /// Each model with each clip that some object has it play, and the first frame of that.
    pub(crate) roles: Vec<(ModelArt, Arc<Shape>)>,
    /// The object that each node of the level's file became. Empty unless an outfit is a node.
    pub(crate) node_objects: Vec<Option<usize>>,
    player: Option<(ModelArt, f32)>,
}

impl Art {
    /// Call it before each frame. `load` gives a file, or `None` while that is being read.
    pub fn update(&mut self, project: &Project, level: &Level, load: &mut dyn FnMut(&str) -> Loaded) {
        let player_model = project.manifest().and_then(|it| it.player.model.as_deref());
        let models = || project.all::<Model>().map(|(_, model)| model);
        let is_current = self.scene_file == level.scene
            && self.player_model.as_deref() == player_model
            && models().eq(&self.models)
            && level.templates.iter().map(|it| &it.look).eq(&self.template_looks)
            && self.has_the_looks_of(&level.objects)
            && self.files.iter().all(|(path, had)| is_same(load(path), had));
        if is_current {
            return;
        }
        let fresh = Self {
            scene_file: level.scene.clone(),
            models: models().cloned().collect(),
            player_model: player_model.map(String::from),
            objects: level.objects.clone(),
            template_looks: level.templates.iter().map(|it| it.look.clone()).collect(),
            ..Self::default()
        };
        let before = std::mem::replace(self, fresh).files;
        // While a file is read again, the last reading of it stays on show.
        let load = &mut |path: &str| load(path).or_else(|| before.get(path).cloned().flatten());
        Wardrobe { art: self, load, meshes: FxHashMap::default(), roles: FxHashMap::default() }.dress(level);
    }

    fn has_the_looks_of(&mut self, objects: &[Arc<Object>]) -> bool {
        for (known, object) in self.objects.iter_mut().zip(objects) {
            if !Arc::ptr_eq(known, object) {
                if known.id != object.id || known.look != object.look {
                    return false;
                }
                *known = object.clone();
            }
        }
        self.objects.len() == objects.len()
    }

    pub fn is_loading(&self) -> bool {
        self.files.values().any(Option::is_none)
    }

    /// Why some objects are shown as boxes.
    pub fn faults(&self) -> impl Iterator<Item = &str> {
        self.files.values().filter_map(|file| Some(file.as_ref()?.as_ref().err()?.as_str()))
    }

    /// The files that have been read, by their paths.
    pub fn files(&self) -> impl Iterator<Item = (&str, &Arc<ArtFile>)> {
        self.files.iter().filter_map(|(path, file)| Some((path.as_str(), file.as_ref()?.as_ref().ok()?)))
    }

    /// What the project shows a player as, and how tall that stands in its file.
    pub fn player(&self) -> Option<&(ModelArt, f32)> {
        self.player.as_ref()
    }

    /// That of an object which a template made.
    pub(crate) fn spawned_outfit(&self, look: &Look) -> Option<&Outfit> {
        self.template_outfits.get(self.template_looks.iter().position(|it| it == look)?)
    }
}

fn is_same(now: Loaded, had: &Loaded) -> bool {
    match (now, had) {
        (None, _) => true,
        (Some(Ok(now)), Some(Ok(had))) => Arc::ptr_eq(&now, had),
        (Some(Err(now)), Some(Err(had))) => now == *had,
        _ => false,
    }
}

/// Fills in an [`Art`], so that objects which look alike share one shape.
struct Wardrobe<'a> {
    art: &'a mut Art,
    load: &'a mut dyn FnMut(&str) -> Loaded,
    meshes: FxHashMap<u32, Outfit>,
    /// By model and clip.
    roles: FxHashMap<(&'a str, &'a str), Outfit>,
}

impl<'a> Wardrobe<'a> {
    fn dress(mut self, level: &'a Level) {
        if !level.scene.is_empty() {
            self.art.scene = self.file(&level.scene).and_then(Result::ok);
        }
        self.art.outfits = level.objects.iter().map(|object| self.outfit(&object.look)).collect();
        self.art.template_outfits = level.templates.iter().map(|template| self.outfit(&template.look)).collect();
        let player = self.art.player_model.clone().and_then(|id| self.model(&id, "")?.ok());
        self.art.player = player.map(|model| (model.clone(), model.still().bounds.1.y));
        if let Some(scene) = self.art.scene.clone() {
            self.link_nodes(level, &scene);
        }
    }

    fn file(&mut self, path: &str) -> Loaded {
        self.art.files.entry(path.into()).or_insert_with(|| (self.load)(path)).clone()
    }

    fn model(&mut self, id: &str, clip: &str) -> Option<Result<ModelArt, String>> {
        let Some(model) = self.art.models.iter().find(|model| *model.id == *id).cloned() else {
            return Some(Err(format!("there is no model `{id}`")));
        };
        Some(self.file(&model.file)?.map(|file| ModelArt::new(&file, &model, clip)))
    }

    fn outfit(&mut self, look: &'a Look) -> Outfit {
        match look {
            Look::Mesh(mesh) => match &self.art.scene {
                Some(file) if (*mesh as usize) < file.gltf.meshes.len() => {
                    let still = || Outfit::Still(Shape::still(file, file.gltf.assemble_mesh(*mesh as usize)));
                    self.meshes.entry(*mesh).or_insert_with(still).clone()
                }
                _ if matches!(self.art.files.get(&self.art.scene_file), Some(None)) => Outfit::Loading,
                _ => Outfit::Plain,
            },
            Look::Model { model, clip } => {
                if let Some(known) = self.roles.get(&(&**model, &**clip)) {
                    return known.clone();
                }
                let outfit = match self.model(model, clip) {
                    None => Outfit::Loading,
                    Some(Err(_)) => Outfit::Plain,
                    Some(Ok(model)) => {
                        let still = model.still();
                        self.art.roles.push((model, still));
                        Outfit::Role(self.art.roles.len() - 1)
                    }
                };
                self.roles.insert((model, clip), outfit.clone());
                outfit
            }
            _ => Outfit::Plain,
        }
    }

    /// An object that is still the node which it was imported from has that node's skin, morphs and copies.
    fn link_nodes(&mut self, level: &Level, scene: &Arc<ArtFile>) {
        let (gltf, nodes) = (&scene.gltf, &level.link.nodes);
        if !(0..nodes.len()).any(|node| gltf.is_shaped(node)) {
            return;
        }
        let indices: FxHashMap<&str, usize> = level.objects.iter().zip(0..).map(|(it, at)| (&*it.id, at)).collect();
        self.art.node_objects = nodes.iter().map(|node| indices.get(&*node.object).copied()).collect();
        for (node, object) in self.art.node_objects.iter().enumerate() {
            let (Some(object), Some(mesh)) = (*object, gltf.mesh_of(node)) else { continue };
            if !gltf.is_shaped(node) || level.objects[object].look != Look::Mesh(mesh as u32) {
                continue;
            }
            self.art.outfits[object] = if gltf.is_skinned(node) || !gltf.meshes[mesh].morphs.is_empty() {
                Outfit::Node(node)
            } else {
                Outfit::Still(Shape::still(scene, gltf.assemble_node(node, |_| None, |_| None)))
            };
        }
    }
}
