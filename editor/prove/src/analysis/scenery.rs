//! Where each volume can be, and which of the things that content moves have to be followed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};
use throughline_runtime::Value;
use throughline_runtime::internal::{Compiled, Ix, Mount, Op, Slot, Table};
use throughline_schemas::Project;
use throughline_schemas::content::{
    Aim, Level, Movement, Object, Part, Property, Target, Template, Timeline, Volume, VolumeShape,
};
use throughline_world::{Channel, Movers, World};

use super::all_ops;
use crate::ground::{FixedVolume, LevelGround, Placement, When};

/// A level that players can be in.
pub struct PlayedLevel {
    pub content: Arc<Level>,
    pub world: Arc<World>,
    /// Of each of its doors.
    pub locks: Vec<Ix<Slot>>,
    /// The world's own, and after them those that only bear a volume or something to handle.
    pub movers: Movers,
}

#[derive(Default)]
pub struct Scenery {
    /// In the order of their volumes. One that has none could be anywhere.
    pub placements: Table<Placement>,
    /// The mover of each volume that has one.
    pub volume_movers: BTreeMap<Ix<Volume>, usize>,
    /// The mover of each object that a timeline takes into or out of reach from some sector.
    pub object_movers: BTreeMap<Ix<Object>, usize>,
    /// The bodies of the agents that go about.
    pub wanderers: BTreeSet<Ix<Object>>,
    /// The objects that they go to.
    pub haunts: BTreeSet<Ix<Object>>,
    /// The templates whose copies a timeline may move.
    pub animated_templates: BTreeSet<Ix<Template>>,
}

impl Scenery {
    /// Adds movers to the levels.
    pub fn of(project: &Project, program: &Compiled, levels: &mut BTreeMap<Ix<Level>, PlayedLevel>) -> Self {
        let mut scenery = Self { animated_templates: animated_templates(program), ..Self::default() };
        scenery.find_wanderers(project, program);
        for (index, volume) in program.levels.volumes.iter() {
            if !volume.hooks.is_empty() || volume.occupied.is_some() || !volume.noticed.is_empty() {
                scenery.place(program, index, levels);
            }
        }
        for (index, level) in levels {
            scenery.follow_objects(program, *index, level);
        }
        scenery
    }

    fn find_wanderers(&mut self, project: &Project, program: &Compiled) {
        let aims = Vec::from_iter(project.all::<Part>().flat_map(|(_, part)| &part.actions).map(|it| &it.target));
        if aims.iter().any(|aim| **aim != Aim::Nothing) {
            let mobile = program.agents.all.values().filter(|it| it.content.movement != Movement::Fixed);
            self.wanderers = mobile.filter_map(|agent| agent.object).collect();
        }
        for aim in aims {
            if let Aim::Object(id) = aim {
                self.haunts.extend(program.find::<Object>(id));
            }
        }
    }

    pub fn wanders(&self, program: &Compiled, object: Ix<Object>) -> bool {
        program.levels.lineage(object).any(|it| self.wanderers.contains(&it))
    }

    fn place(&mut self, program: &Compiled, index: Ix<Volume>, levels: &mut BTreeMap<Ix<Level>, PlayedLevel>) {
        let volume = &program.levels.volumes[index];
        let at = |level, when, mount: Affine3A| Placement {
            volume: index,
            level,
            when,
            shape: volume.shape,
            world: mount * volume.local,
        };
        match (volume.mount, levels.get_mut(&volume.level)) {
            (Mount::Template(template), _) if !self.animated_templates.contains(&template) => {
                for position in spawn_points(program, template) {
                    let scale = Affine3A::from_scale(program.levels.templates[template].scale.into());
                    let mount = Affine3A::from_translation(position.into()) * scale;
                    for &level in levels.keys() {
                        self.placements.push(at(level, When::Spawned(position), mount));
                    }
                }
            }
            (Mount::Template(_), _) | (_, None) => {}
            (Mount::Level, _) => _ = self.placements.push(at(volume.level, When::Always, Affine3A::IDENTITY)),
            (Mount::Object(parent), _)
                if self.wanders(program, parent)
                    || program.levels.lineage(parent).any(|it| program.levels.is_loose(it)) => {}
            (Mount::Object(parent), Some(level)) => {
                let is_round =
                    !matches!(volume.shape, VolumeShape::Box { .. }) && volume.local.translation.xz().length() < 0.01;
                let matters = |channel: &Channel| !(is_round && is_a_turn_on_the_spot(channel, parent));
                let Some(mover) = level.movers.follow(program, parent, matters) else {
                    let mount = program.levels.placed_within(parent, Affine3A::IDENTITY);
                    self.placements.push(at(volume.level, When::Always, mount));
                    return;
                };
                self.volume_movers.insert(index, mover);
                for (pose, mount) in level.movers.all[mover].poses.iter().enumerate() {
                    if let Some(mount) = *mount {
                        self.placements.push(at(volume.level, When::Pose { mover, pose }, mount));
                    }
                }
            }
        }
    }

    /// A lid that swings or a lever that tilts stays within reach from the same sectors, and needs no following.
    fn follow_objects(&mut self, program: &Compiled, index: Ix<Level>, level: &mut PlayedLevel) {
        let mut finest = None;
        for (object, _) in program.levels.objects.iter().filter(|(_, it)| it.level == index && it.can_be_handled()) {
            let matters = |it: &Channel| !it.by_effects && (it.object != object || it.property == Property::Position);
            let known = level.movers.channels.len();
            let Some(mover) = level.movers.follow(program, object, matters) else { continue };
            let ground = finest.get_or_insert_with(|| {
                let own = self.placements.iter().filter(|(_, it)| it.level == index);
                LevelGround::new(
                    &level.world,
                    own.map(|(id, it)| FixedVolume::new(id, it, *level.world.body())).collect(),
                )
            });
            let (own, of_solids) = (&level.movers.all[mover], level.world.movers().channels.len());
            let is_carried = own.channels.iter().all(|channel| *channel < of_solids)
                && level.world.bearer(program, object).is_some();
            let stays_in_reach = |ground: &LevelGround| {
                let poses = ground.stances_by_pose(program, object, (mover, own)).into_iter();
                let sectors =
                    poses.map(|stances| BTreeSet::from_iter(stances.iter().map(|it| (it.sector, it.unless.len()))));
                own.has_known_poses && BTreeSet::from_iter(sectors).len() == 1
            };
            if is_carried || ground.as_ref().is_ok_and(stays_in_reach) {
                level.movers.all.pop();
                level.movers.channels.truncate(known);
            } else {
                self.object_movers.insert(object, mover);
            }
        }
    }
}

impl PlayedLevel {
    /// The objects whose moves change the pose of a mover.
    pub fn moved_with(&self, mover: usize) -> impl Iterator<Item = Ix<Object>> {
        self.movers.all[mover].channels.iter().map(|channel| self.movers.channels[*channel].object)
    }

    /// The timelines that may move one of its movers, each with the object that it moves.
    pub fn timelines(&self, program: &Compiled) -> Vec<(Ix<Timeline>, Ix<Object>)> {
        let mut found = Vec::new();
        for (index, timeline) in program.timelines.all.iter().filter(|(_, it)| !it.cosmetic) {
            for (_, track) in timeline.moving_tracks() {
                let is_followed = |object: &Ix<Object>| self.movers.channel(*object, &track.property, false).is_some();
                found.extend(
                    program.possible_targets(&track.target).into_iter().filter(is_followed).map(|it| (index, it)),
                );
            }
        }
        found
    }
}

fn is_a_turn_on_the_spot(channel: &Channel, object: Ix<Object>) -> bool {
    let is_upright =
        |value: &Value| matches!(value, Value::Rotation(parts) if (Quat::from_array(*parts) * Vec3::Y).y > 0.999);
    channel.object == object && channel.property == Property::Rotation && channel.values.iter().all(is_upright)
}

/// Where effects spawn a template.
fn spawn_points(program: &Compiled, wanted: Ix<Template>) -> Vec<[f32; 3]> {
    let mut points = Vec::new();
    for (_, op) in all_ops(program) {
        if let &Op::Spawn { template, position, .. } = op
            && template == wanted
            && !points.contains(&position)
        {
            points.push(position);
        }
    }
    points
}

/// A copy is handed to a track as a parameter, or as the root.
fn animated_templates(program: &Compiled) -> BTreeSet<Ix<Template>> {
    let tracks = program.timelines.all.values().flat_map(|timeline| timeline.moving_tracks());
    let targets = Vec::from_iter(tracks.filter(|(_, it)| it.property != Property::Visible).map(|(_, it)| &it.target));
    let by_parameter = targets.iter().any(|target| matches!(target, Target::Parameter(_)));
    let is_handed_on = |wanted| {
        all_ops(program).any(|(_, op)| matches!(op, Op::Spawn { template, into: Some(_), .. } if *template == wanted))
    };
    let is_named = |name: &str| targets.iter().any(|target| matches!(target, Target::Named(it) if it == name));
    let templates = program.levels.templates.iter();
    templates.filter(|(index, it)| (by_parameter && is_handed_on(*index)) || is_named(&it.id)).map(|it| it.0).collect()
}
