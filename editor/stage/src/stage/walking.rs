//! Players' steps, and the errands that they walk on.

use glam::Vec3;
use throughline_runtime::internal::Ix;
use throughline_runtime::{Input, Oracle, PlayerId};
use throughline_schemas::content::Level;
use throughline_world::{Footing, Legs, Target};

use super::{STEP, Stage};

#[derive(Clone, Debug)]
pub struct Walker {
    pub legs: Legs,
    /// The way that they last walked or reached.
    pub facing: Vec3,
    /// The stage gives no replies for them.
    pub stalled: bool,
    /// A direction to keep walking in, or zero.
    heading: Vec3,
    errand: Option<Errand>,
    /// Why their last errand came to nothing.
    setback: Option<String>,
}

#[derive(Clone, Debug)]
struct Errand {
    /// What a message calls the place.
    name: String,
    handling: Option<Handling>,
}

/// What to do on coming within reach of a point.
#[derive(Clone, Debug)]
pub struct Handling {
    pub target: Target,
    pub input: Input,
}

impl Walker {
    pub fn new(footing: Footing) -> Self {
        let legs = Legs::new(footing);
        Self { legs, facing: Vec3::NEG_Z, stalled: false, heading: Vec3::ZERO, errand: None, setback: None }
    }

    pub fn is_moving(&self) -> bool {
        self.errand.is_some() || self.heading != Vec3::ZERO || self.legs.is_on_link()
    }

    pub fn face(&mut self, point: Vec3) {
        self.facing = (point - self.legs.feet()).with_y(0.0).normalize_or(self.facing);
    }
}

impl Stage {
    /// Each player, and where their feet are.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, Vec3)> {
        self.walkers.iter().map(|(player, walker)| (*player, walker.legs.feet()))
    }

    /// Those of them who are in the current player's level.
    pub fn players_here(&self) -> impl Iterator<Item = (PlayerId, Vec3)> {
        self.players().filter(|(player, _)| self.around(Some(*player)).index == self.here().index)
    }

    /// The level that the current player is in, and where their feet are in it.
    pub fn location(&self) -> Result<(&str, Vec3), String> {
        Ok((&self.level().id, self.walkers[&self.player()?].legs.feet()))
    }

    /// The level direction in which a player last walked or reached.
    pub fn facing(&self, player: PlayerId) -> Option<Vec3> {
        Some(self.walkers.get(&player)?.facing)
    }

    /// The corners that a player has still to walk to.
    pub fn route(&self, player: PlayerId) -> impl Iterator<Item = Vec3> {
        self.walkers.get(&player).into_iter().flat_map(|walker| &walker.legs.route).map(|corner| corner.position)
    }

    /// Whether a command has sent a player somewhere, and they have yet to arrive.
    pub fn is_on_errand(&self, player: PlayerId) -> bool {
        self.walkers.get(&player).is_some_and(|walker| walker.errand.is_some())
    }

    pub(crate) fn take_setback(&mut self, player: PlayerId) -> Option<String> {
        self.walkers.get_mut(&player)?.setback.take()
    }

    /// Sets the current player walking to the spot nearest to a point.
    pub fn walk_to(&mut self, point: Vec3) -> Result<(), String> {
        self.go(point, "that point", |stage| stage.sight().spots_beside(&stage.here().floor, point))
    }

    /// Among solids, the floor nearest to a point may be on top of one, inside it, or a storey below it. They then go to
    /// one of `others`.
    pub(super) fn go(
        &mut self,
        point: Vec3,
        name: &str,
        others: impl FnOnce(&Self) -> Vec<Footing>,
    ) -> Result<(), String> {
        let nearest = self.here().floor.nearest(point);
        if self.here().floor.is_plain() {
            return self.send(&[nearest], name, None);
        }
        let others = others(self);
        let is_beside = (point.y - nearest.position.y).abs() <= self.world().body().height;
        if (is_beside || others.is_empty()) && self.send(&[nearest], name, None).is_ok() {
            return Ok(());
        }
        self.send(&others, name, None)
    }

    pub(super) fn send(&mut self, goals: &[Footing], name: &str, handling: Option<Handling>) -> Result<(), String> {
        let (player, refusal) = (self.player()?, self.no_way_to(name));
        self.session.require_free(player)?;
        let here = self.here().clone();
        let Some(walker) = self.walkers.get_mut(&player) else { return Ok(()) };
        walker.legs.set_out(&here.floor, goals, &here.barriers(&self.session, Some(player))).ok_or(refusal)?;
        (walker.errand, walker.heading, walker.setback) =
            (Some(Errand { name: name.into(), handling }), Vec3::ZERO, None);
        Ok(())
    }

    pub(super) fn no_way_to(&self, name: &str) -> String {
        let reason = match &self.world().fault {
            Some(fault) => fault,
            None if self.here().floor.patches().next().is_none() => {
                "this level has no room, no solid floor and no open ground"
            }
            None if self.here().floor.is_plain() => "no unlocked door leads there",
            None => "no open way leads there",
        };
        format!("cannot reach {name}: {reason}")
    }

    /// Keeps the current player walking in a direction. Zero stops that, but not a walk to a point.
    pub fn steer(&mut self, direction: Vec3) {
        if let Some(walker) = self.current.and_then(|player| self.walkers.get_mut(&player)) {
            walker.heading = direction.with_y(0.0).normalize_or_zero();
            if walker.heading != Vec3::ZERO {
                walker.errand = None;
                walker.legs.route.clear();
            }
        }
    }

    /// Teleports a player, which ends a walk to a place as well as arriving would. With no level, it is within their own.
    pub(super) fn put(
        &mut self,
        player: PlayerId,
        level: Option<Ix<Level>>,
        point: Vec3,
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        let there = level.map_or(self.around(Some(player)), |level| &self.levels[level]).clone();
        let Some(walker) = self.walkers.get_mut(&player) else { return Ok(()) };
        let footing = there.floor.nearest(point);
        walker.legs = Legs::new(footing);
        if let Some(Errand { name, handling: Some(_) }) = walker.errand.take() {
            walker.setback = Some(format!("{player} was teleported on the way to {name}"));
        }
        let to = self.middle(footing.position);
        let is_unnamed = there.level.id.is_empty();
        self.tell(
            if is_unnamed { Input::teleport(player, to) } else { Input::teleport_to(player, &there.level.id, to) },
            oracle,
        )?;
        self.carry(player, oracle)
    }

    /// Stands a player on a floor that has been edited.
    pub(super) fn find_footing(&mut self, player: PlayerId, oracle: &mut dyn Oracle) {
        let floor = self.around(Some(player)).floor.clone();
        let Some(walker) = self.walkers.get_mut(&player) else { return };
        let feet = walker.legs.footing.position;
        walker.legs.find_footing(&floor);
        if walker.legs.footing.position != feet {
            // A player who is in the game can always be teleported.
            let _ = self.put(player, None, feet, oracle);
        }
    }

    /// Takes one step, and handles the errand's object if that brings it into reach.
    pub(super) fn walk_on(&mut self, player: PlayerId, oracle: &mut dyn Oracle) -> Result<(), String> {
        let here = &self.levels[self.around(Some(player)).index];
        let Some(walker) = self.walkers.get_mut(&player).filter(|walker| walker.is_moving()) else { return Ok(()) };
        if self.session.logic().is_held(player) && !walker.legs.is_on_link() {
            walker.legs.route.clear();
            if let Some(Errand { name, handling: Some(_) }) = walker.errand.take() {
                let cause = if self.session.logic().is_in_a_cutscene(player) { "cutscene" } else { "conversation" };
                walker.setback = Some(format!("a {cause} stopped {player} on the way to {name}"));
            }
            return Ok(());
        }
        let (from, stride) = (walker.legs.feet(), here.world.body().speed * STEP.seconds() as f32);
        let is_up = here.barriers(&self.session, Some(player));
        let mut due = None;
        if let Some(errand) = walker.errand.take() {
            let ahead = walker.legs.route.front().filter(|_| !walker.legs.is_on_link());
            walker.face(ahead.map_or(from, |corner| corner.position));
            let is_open = walker.legs.follow(&here.floor, stride, &is_up);
            let legs = &walker.legs;
            // A sight looks at every door of the level, which is too much for each step of a walk.
            let is_in_reach = |Handling { target, .. }: &Handling| {
                !legs.is_on_link()
                    && target.is_near(&here.floor, legs.footing)
                    && target.is_in_reach(&here.floor, &here.world.sight(here.floor.places(), &is_up), legs.footing)
            };
            if errand.handling.as_ref().is_some_and(is_in_reach) {
                due = errand.handling;
            } else if !is_open {
                walker.setback = Some(format!("the way to {} closed while {player} was on it", errand.name));
            } else if !legs.has_arrived() {
                walker.errand = Some(errand);
            } else if errand.handling.is_some() {
                walker.setback = Some(format!("{} is out of reach from the floor", errand.name));
            }
        } else {
            walker.face(from + walker.heading);
            walker.legs.steer(&here.floor, walker.heading, stride, &is_up);
        }
        if walker.errand.is_none() {
            walker.legs.route.clear();
        }

        let feet = walker.legs.feet();
        drop(is_up);
        if feet != from {
            self.tell(Input::walk(player, self.middle(feet)), oracle)?;
            self.carry(player, oracle)?;
        }
        if let Some(Err(setback)) = due.map(|handling| self.do_handling(player, handling, oracle)) {
            self.walkers.entry(player).and_modify(|walker| walker.setback = Some(setback));
        }
        self.obey(oracle)
    }

    pub(super) fn do_handling(
        &mut self,
        player: PlayerId,
        handling: Handling,
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        self.tell(handling.input, oracle)?;
        self.walkers.entry(player).and_modify(|walker| {
            walker.errand = None;
            walker.legs.route.clear();
            walker.face(handling.target.origin());
        });
        Ok(())
    }
}
