//! Walking up to objects to handle them, and the plain physics of carrying, pushing and throwing.

use glam::Vec3;
use throughline_runtime::internal::Ix;
use throughline_runtime::{Event, Input, Oracle, PlayerId, Prompt};
use throughline_schemas::content::{Object, Verb};
use throughline_schemas::problem::suggestion;
use throughline_world::{Footing, Target};

use super::Stage;
use super::walking::Handling;

impl Stage {
    /// How far ahead of a player, in metres, they hold a thing and put it down.
    pub const ARM: f32 = 0.6;
    /// How far a push and a throw take a thing.
    pub const PUSH: f32 = 1.0;
    pub const THROW: f32 = 4.0;

    /// What the current player can try on an object, with the likeliest first. Each verb is a command's.
    pub fn prompts(&self, object: &str) -> Vec<Prompt<'_>> {
        self.current.map(|player| self.session.prompts(player, object)).unwrap_or_default()
    }

    fn object(&self, id: &str) -> Result<Ix<Object>, String> {
        let program = self.session.program().compiled();
        program.find(id).filter(|object| program.levels.objects[*object].level == self.here().index).ok_or_else(|| {
            let known = self.level().objects.iter().map(|known| &*known.id);
            format!("this level has no object called `{id}`{}", suggestion(id, known))
        })
    }

    /// A part where it is now, with the reach of the object that answers for it.
    pub(super) fn target(&self, part: &str, object: &str) -> Result<Target, String> {
        let program = self.session.program().compiled();
        let place = |part| self.session.world_transform(&program.id(part)).unwrap_or_default();
        Ok(self.world().target(program, self.object(part)?, self.object(object)?, place))
    }

    /// Where the current player is to stand to reach something. Among rooms, they just walk up to it.
    fn stance(&self, target: &Target, name: &str) -> Result<Footing, String> {
        let (player, sight, floor) = (self.player()?, self.sight(), &self.here().floor);
        let here = self.walkers[&player].legs.footing;
        if floor.is_plain() || target.is_in_reach(floor, &sight, here) {
            return Ok(here);
        }
        let stances = target.stances(floor, &sight);
        match floor.route(here, &stances, &self.here().barriers(&self.session, Some(player))) {
            Some((_, stance)) => Ok(stances[stance]),
            None if stances.is_empty() => Err(format!("`{name}` is out of reach from the floor")),
            None => Err(self.no_way_to(&format!("`{name}`"))),
        }
    }

    /// Does it at once if it is in reach, or else returns true and walks there.
    pub(super) fn handle(
        &mut self,
        verb: &str,
        object: &str,
        input: Input,
        oracle: &mut dyn Oracle,
    ) -> Result<bool, String> {
        self.session.require_free(self.player()?)?;
        let model = self.prompts(object).iter().find(|prompt| prompt.verb == verb).map(|prompt| prompt.object);
        let whole = self.target(object, model.unwrap_or(object))?;
        let stance = self.stance(&whole, object)?;
        let target = whole.at(whole.nearest(self.middle(stance.position).into()));
        self.reach_for(object, Handling { target, input }, stance, oracle)
    }

    pub(super) fn grab(&mut self, object: &str, at: Option<Vec3>, oracle: &mut dyn Oracle) -> Result<bool, String> {
        let (program, no_grab) = (self.session.program().compiled(), || format!("`{object}` has no grab interaction"));
        let model = program.levels.model(self.object(object)?, Verb::Grab).ok_or_else(no_grab)?;
        let whole = self.target(object, &program.id(model))?;
        let at = match at {
            Some(at) => at,
            None => whole.nearest(self.middle(self.stance(&whole, object)?.position).into()),
        };
        let target = whole.at(self.session.grip(object, at.into()).ok_or_else(no_grab)?.at.into());
        let (stance, input) = (self.stance(&target, object)?, Input::grab(self.player()?, object, at.into()));
        self.reach_for(object, Handling { target, input }, stance, oracle)
    }

    fn reach_for(
        &mut self,
        object: &str,
        handling: Handling,
        stance: Footing,
        oracle: &mut dyn Oracle,
    ) -> Result<bool, String> {
        if self.session.is_shown(object) == Some(false) {
            return Err(format!("`{object}` is hidden or gone"));
        }
        let (player, floor) = (self.player()?, &self.here().floor);
        let here = self.walkers[&player].legs.footing;
        let goal = if floor.is_plain() { floor.nearest(handling.target.origin()) } else { stance };
        // Nobody reaches into a locked room.
        let way = floor.route(here, &[goal], &self.here().barriers(&self.session, Some(player)));
        if way.is_some() && handling.target.is_in_reach(floor, &self.sight(), here) {
            return self.do_handling(player, handling, oracle).and_then(|()| self.obey(oracle)).map(|()| false);
        }
        self.send(&[goal], &format!("`{object}`"), Some(handling)).map(|()| true)
    }

    /// Keeps what a player holds in front of them.
    pub(super) fn carry(&mut self, player: PlayerId, oracle: &mut dyn Oracle) -> Result<(), String> {
        let (Some(held), Some(walker)) = (self.session.held(player), self.walkers.get(&player)) else { return Ok(()) };
        self.tell(Input::pose(held, self.middle(walker.legs.feet() + walker.facing * Self::ARM)), oracle)
    }

    /// Where an object's origin is when it lies on a spot of the floor.
    pub(super) fn resting_on(&self, object: &str, floor: Vec3) -> Vec3 {
        let (program, place) = (self.session.program().compiled(), self.session.world_transform(object));
        floor + Vec3::Y * self.around_object(object).world.rise(program.find(object), &place.unwrap_or_default())
    }

    pub(super) fn move_object(&mut self, order: &Event, oracle: &mut dyn Oracle) -> Result<(), String> {
        let (player, object, distance) = match order {
            Event::Grabbed { player, .. } => return self.carry(*player, oracle),
            Event::Released { player, object, returned: false, .. } => (player, object, Self::ARM),
            Event::Thrown { player, object, .. } => (player, object, Self::THROW),
            Event::Pushed { player, object, .. } => (player, object, Self::PUSH),
            _ => return Ok(()),
        };
        let (Some(walker), Some(origin)) = (self.walkers.get(player), self.session.world_position(object)) else {
            return Ok(());
        };
        let here = self.around_object(object);
        // They have left it behind, where it was last held.
        if here.index != self.around(Some(*player)).index {
            return self.set_down(object, oracle);
        }
        let (by, is_up) = (walker.facing * distance, here.barriers(&self.session, None));
        let to = if let Event::Pushed { .. } = order {
            // It is not in its own way.
            let pushed = self.session.program().compiled().find(object);
            let places = here.world.movers().all.iter().zip(here.floor.places());
            let others = places.map(|(mover, place)| place.filter(|_| Some(mover.object) != pushed));
            let floor = here.world.moved(&here.floor, others.collect());
            let from = floor.nearest(origin.into());
            Vec3::from(origin) + floor.slide(from, by, &is_up) - from.position
        } else {
            self.resting_on(object, here.floor.slide(walker.legs.footing, by, &is_up))
        };
        drop(is_up);
        self.tell(Input::pose(object, to.into()), oracle)
    }
}
