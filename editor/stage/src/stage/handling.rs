//! Walking up to objects to handle them, and the plain physics of carrying, pushing and throwing.

use glam::{Affine3A, Vec3};
use throughline_runtime::{Event, Input, Oracle, PlayerId, Prompt};
use throughline_schemas::content::Object;
use throughline_schemas::problem::suggestion;

use super::walking::Deed;
use super::{Stage, middle};

/// In metres.
const ARM: f32 = 0.6;
const PUSH: f32 = 1.0;
const THROW: f32 = 4.0;

/// Where an object's middle is when it lies on a spot of the floor.
pub(super) fn resting_on(floor: Vec3, world: &Affine3A) -> Vec3 {
    floor + Vec3::Y * world.matrix3.abs().row(1).element_sum() / 2.0
}

impl Stage {
    /// What the current player can try on an object, with the likeliest first. Each verb is a command's.
    pub fn prompts(&self, object: &str) -> Vec<Prompt<'_>> {
        self.current.map(|player| self.session.prompts(player, object)).unwrap_or_default()
    }

    fn object(&self, id: &str) -> Result<&Object, String> {
        let objects = || self.level.objects.iter().map(|object| &**object);
        objects().find(|object| *object.id == *id).ok_or_else(|| {
            format!("this level has no object called `{id}`{}", suggestion(id, objects().map(|known| &*known.id)))
        })
    }

    /// The point of an object's unit cube that is nearest to the current player.
    fn nearest_point(&self, object: &str) -> Result<Vec3, String> {
        let world = self.session.world_transform(&self.object(object)?.id).unwrap_or_default();
        let player = world.inverse().transform_point3(middle(self.walkers[&self.player()?].footing.position).into());
        Ok(world.transform_point3(if player.is_finite() {
            player.clamp(Vec3::splat(-0.5), Vec3::splat(0.5))
        } else {
            Vec3::ZERO
        }))
    }

    /// Does it at once if it is in reach, or else returns true and walks there.
    pub(super) fn handle(
        &mut self,
        verb: &str,
        object: &str,
        input: Input,
        oracle: &mut dyn Oracle,
    ) -> Result<bool, String> {
        let model = self.prompts(object).iter().find(|prompt| prompt.verb == verb).map(|prompt| prompt.object);
        let (at, reach) = (self.nearest_point(object)?, self.object(model.unwrap_or(object))?.reach as f32);
        self.reach_for(object, Deed { at, reach, input }, oracle)
    }

    pub(super) fn grab(&mut self, object: &str, at: Option<Vec3>, oracle: &mut dyn Oracle) -> Result<bool, String> {
        let at = at.unwrap_or(self.nearest_point(object)?).into();
        let input = Input::grab(self.player()?, object, at);
        let grip = self.session.grip(object, at).ok_or_else(|| format!("`{object}` has no grab interaction"))?;
        self.reach_for(object, Deed { at: grip.at.into(), reach: grip.reach, input }, oracle)
    }

    fn reach_for(&mut self, object: &str, deed: Deed, oracle: &mut dyn Oracle) -> Result<bool, String> {
        let (player, at) = (self.player()?, deed.at);
        // Nobody reaches into a locked room.
        let way = self.floor.route(self.walkers[&player].footing, self.floor.nearest(at), &self.is_locked());
        if way.is_some() && deed.is_in_reach(self.walkers[&player].footing) {
            return self.do_deed(player, deed, oracle).and_then(|()| self.obey(oracle)).map(|()| false);
        }
        self.send(at, &format!("`{object}`"), Some(deed)).map(|()| true)
    }

    /// Keeps what a player holds in front of them.
    pub(super) fn carry(&mut self, player: PlayerId, oracle: &mut dyn Oracle) -> Result<(), String> {
        let (Some(held), Some(walker)) = (self.session.held(player), self.walkers.get(&player)) else { return Ok(()) };
        self.tell(Input::pose(held, middle(walker.footing.position + walker.facing * ARM)), oracle)
    }

    pub(super) fn move_object(&mut self, order: &Event, oracle: &mut dyn Oracle) -> Result<(), String> {
        let (player, object, distance) = match order {
            Event::Grabbed { player, .. } => return self.carry(*player, oracle),
            Event::Released { player, object, returned: false, .. } => (player, object, ARM),
            Event::Thrown { player, object, .. } => (player, object, THROW),
            Event::Pushed { player, object, .. } => (player, object, PUSH),
            _ => return Ok(()),
        };
        let (Some(walker), Some(world)) = (self.walkers.get(player), self.session.world_transform(object)) else {
            return Ok(());
        };
        let slide = |from| self.floor.slide(from, walker.facing * distance, &self.is_locked());
        let to = if let Event::Pushed { .. } = order {
            let from = self.floor.nearest(world.translation.into());
            Vec3::from(world.translation) + slide(from) - from.position
        } else {
            resting_on(slide(walker.footing), &world)
        };
        self.tell(Input::pose(object, to.into()), oracle)
    }
}
