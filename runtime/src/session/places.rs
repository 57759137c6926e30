//! Where objects are, between the level, its timelines and the game; and keeping their volumes with them.

use glam::{Affine3A, Vec3A};
use throughline_schemas::Time;
use throughline_schemas::content::{Object, VolumeShape};

use super::Session;
use crate::copy_id::CopyId;
use crate::logic::players::Zone;
use crate::program::{Ix, Mount};
use crate::space::Carrier;
use crate::{Event, PlayerId};

impl Session {
    /// Where players who join the start level can begin: the spawn points that are entrances, each as a place for the feet.
    pub fn entrances(&self) -> &[[f32; 3]] {
        &self.program.0.levels.all[self.program.0.levels.start].entrances
    }

    /// The id of the level that a player is in.
    pub fn level(&self, player: PlayerId) -> Option<&str> {
        Some(&self.program.0.levels.all[self.logic.level(player)?].content.id)
    }

    /// Whether a placed object is in play: neither it nor an ancestor is hidden or removed by an effect, or is a
    /// spawner's copy that has yet to be spawned.
    pub fn is_shown(&self, object: &str) -> Option<bool> {
        Some(self.logic.is_there(&self.program.0, self.program.0.find(object)?))
    }

    /// Where the origin of a placed or a spawned object is in the world that all players share.
    pub fn world_position(&self, object: &str) -> Option<[f32; 3]> {
        Some(self.world_transform(object)?.translation.into())
    }

    /// Where a volume's centre is in the world.
    pub fn volume_centre(&self, volume: &str) -> Option<[f32; 3]> {
        Some(self.volume_place(volume)?.1.translation.into())
    }

    pub(super) fn world_of(&self, object: Ix<Object>) -> Affine3A {
        self.world_at(object, None, self.now())
    }

    /// Where a viewer sees a placed or a spawned object.
    pub(super) fn seen_transform(&self, object: &str, viewer: Option<PlayerId>) -> Option<Affine3A> {
        let placed = self.program.0.find(object).map(|object| self.world_at(object, viewer, self.now()));
        placed.or_else(|| self.world_of_spawned(object, self.now()))
    }

    /// A pose that the game gave moves an object and its children, and leaves their scale as it is.
    pub(super) fn world_at(&self, object: Ix<Object>, viewer: Option<PlayerId>, time: Time) -> Affine3A {
        let animated = |object| self.presentation.world_of(&self.program.0, object, viewer, time);
        let mut world = animated(object);
        if let Some((posed, pose)) =
            self.program.0.levels.lineage(object).find_map(|it| self.space.poses().get_key_value(&it))
        {
            let unposed = animated(*posed);
            world.translation -= unposed.translation;
            if let Some(rotation) = pose.rotation {
                let (_, own, _) = unposed.to_scale_rotation_translation();
                // One that is scaled to nothing has no turn of its own.
                let turn = if own.is_finite() { rotation * own.normalize().inverse() } else { rotation };
                world = Affine3A::from_quat(turn) * world;
            }
            world.translation += Vec3A::from(pose.position);
        }
        world
    }

    fn world_of_spawned(&self, id: &str, time: Time) -> Option<Affine3A> {
        Some(self.presentation.local(self.presentation.object(&self.program.0, id)?, None, time))
    }

    pub(super) fn carrier_at(&self, carrier: &Carrier, time: Time) -> Affine3A {
        let spawned = || self.world_of_spawned(&carrier.id, time);
        carrier.object.map(|object| self.world_at(object, None, time)).or_else(spawned).unwrap_or(carrier.world)
    }

    pub(super) fn move_carriers(&mut self) {
        for position in 0..self.space.carriers().len() {
            let carrier = &self.space.carriers()[position];
            let world = self.carrier_at(carrier, self.now());
            if world != carrier.world {
                self.space.move_carrier(&self.program.0, position, world);
                self.stale = true;
            }
        }
    }

    pub(super) fn keep_space_in_step(&mut self, event: &Event) {
        match event {
            Event::Volume { enabled: true, .. } | Event::Visibility { shown: true, .. } => self.stale = true,
            Event::Spawned { object, .. } => self.add_carrier(object),
            Event::PrefabSpawned { object, .. } => self.renew(object),
            Event::Moved { object, to } => {
                if let Some((object, to)) = self.program.0.find(object).zip(self.world_transform(to)) {
                    self.space.pose(object, to.translation.into(), None);
                    self.space.fixed.remove(&object);
                    self.move_carriers();
                }
            }
            Event::Placed { object, at } => {
                self.space.fixed.extend(self.program.0.find(object).zip(self.program.0.find(at)));
            }
            Event::Grabbed { object, .. } => {
                if let Some(object) = self.program.0.find(object) {
                    self.space.fixed.remove(&object);
                }
            }
            Event::Despawned { object } => self.space.remove_carrier(object),
            Event::Released { object, returned: true, .. } => {
                if let Some(object) = self.program.0.find(object) {
                    self.space.put_back(object);
                }
            }
            _ => {}
        }
        // What is released has no place until the game gives it one.
        self.stale |= !self.program.0.levels.noticing.is_empty()
            && matches!(
                event,
                Event::Volume { .. }
                    | Event::Visibility { .. }
                    | Event::Moved { .. }
                    | Event::Grabbed { .. }
                    | Event::Released { returned: true, .. }
                    | Event::TimelineEnded { .. }
                    | Event::Playhead { .. }
            );
    }

    fn add_carrier(&mut self, id: &str) {
        // One that is despawned within the same instant is gone already.
        let Some(spawned) = self.logic.spawns.all().iter().rfind(|spawned| *spawned.id == *id) else { return };
        let volumes = &self.program.0.levels.carried[spawned.template];
        if let (false, Some(world)) = (volumes.is_empty(), self.world_of_spawned(id, self.now())) {
            let zones = volumes.iter().map(|&volume| Zone { volume, copy: spawned.serial }).collect();
            let carrier = Carrier { id: spawned.id.clone(), object: None, level: spawned.level, world, zones };
            self.space.add_carrier(&self.program.0, carrier);
            self.stale = true;
        }
    }

    /// Puts the parts of a spawner's copy back where the level has them.
    fn renew(&mut self, copy: &str) {
        for part in self.program.0.find(copy).into_iter().flat_map(|copy| self.program.0.levels.family(copy)) {
            self.space.put_back(part);
        }
        self.move_carriers();
        self.stale = true;
    }
}

#[doc(hidden)]
impl Session {
    /// Where a placed or a spawned object is in the world that all players share.
    pub fn world_transform(&self, object: &str) -> Option<Affine3A> {
        self.seen_transform(object, None)
    }

    /// The objects that the game has moved, each with where its origin is in the world.
    pub fn poses(&self) -> impl Iterator<Item = (&str, [f32; 3])> {
        self.space
            .poses()
            .iter()
            .map(|(object, pose)| (&*self.program.0.levels.objects[*object].content.id, pose.position.to_array()))
    }

    /// The shape and the place of a volume, by the id that outputs give it.
    pub fn volume_place(&self, id: &str) -> Option<(VolumeShape, Affine3A)> {
        let volume = &self.program.0.levels.volumes[self.program.0.find(CopyId::authored(id))?];
        let mount = match volume.mount {
            Mount::Level => Affine3A::IDENTITY,
            Mount::Object(parent) => self.world_of(parent),
            Mount::Template(template) => {
                let carrier = CopyId { original: &self.program.0.id(template), ..CopyId::parse(id)? };
                self.world_of_spawned(&carrier.to_string(), self.now())?
            }
        };
        Some((volume.shape, mount * volume.local))
    }
}
