//! What the runtime says that a cutscene shows, kept for as long as a pose is.

use glam::{Affine3A, Quat, Vec3};
use rustc_hash::FxHashMap;
use throughline_runtime::{Cutscene, Speech};

use crate::{Lens, Viewpoint};

#[derive(Default)]
pub struct Staged {
    pub shots: Vec<Shot>,
    pub lines: Vec<Speech>,
    /// By their objects.
    pub(crate) animations: FxHashMap<String, Vec<Animation>>,
    pub(crate) attachments: Vec<Attachment>,
}

pub struct Shot {
    pub camera: String,
    pub weight: f32,
    pub viewpoint: Viewpoint,
}

pub(crate) struct Animation {
    pub name: String,
    /// In seconds.
    pub time: f32,
    pub looping: bool,
    pub weight: f32,
}

pub(crate) struct Attachment {
    pub object: String,
    pub to: String,
    pub bone: String,
    pub place: Affine3A,
}

impl Staged {
    pub fn of(scene: &Cutscene) -> Self {
        let mut staged = Self { lines: scene.lines.iter().map(|it| it.line.clone()).collect(), ..Self::default() };
        for shot in &scene.shots {
            let (eye, rotation) = (Vec3::from(shot.position), Quat::from_array(shot.rotation));
            let viewpoint = Viewpoint::new(eye, rotation, shot.field_of_view, shot.height);
            staged.shots.push(Shot { camera: shot.camera.into(), weight: shot.weight as f32, viewpoint });
        }
        for it in &scene.animations {
            let (time, weight) = (it.at.time.seconds() as f32, it.weight as f32);
            let animation = Animation { name: it.animation.into(), time, looping: it.at.looping, weight };
            staged.animations.entry(it.object.into()).or_default().push(animation);
        }
        for it in &scene.attachments {
            let place = Affine3A::from_rotation_translation(Quat::from_array(it.rotation), it.position.into());
            staged.attachments.push(Attachment {
                object: it.object.into(),
                to: it.to.into(),
                bone: it.bone.into(),
                place,
            });
        }
        staged
    }

    /// The one that most of the view comes from.
    pub fn main_shot(&self) -> Option<&Shot> {
        self.shots.iter().max_by(|a, b| a.weight.total_cmp(&b.weight))
    }

    /// The view through the shots, of which `own` has the share that they leave. `None` while there is no shot.
    pub fn lens(&self, own: &Lens) -> Option<Lens> {
        self.shots.first()?;
        let mut share = (1.0 - self.shots.iter().map(|shot| shot.weight).sum::<f32>()).max(0.0);
        let mut view = own.viewpoint();
        for shot in &self.shots {
            share += shot.weight;
            view = view.towards(shot.viewpoint, shot.weight / share);
        }
        Some(view.lens(own.size))
    }
}
