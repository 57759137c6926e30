//! Players' steps, and the errands that they walk on.

use std::collections::VecDeque;

use glam::{Vec3, Vec3Swizzles};
use throughline_runtime::{Input, Oracle, PlayerId};

use super::{STEP, Stage, middle};
use crate::floor::Footing;

/// Metres per second.
const SPEED: f32 = 4.0;

#[derive(Clone, Debug)]
pub struct Walker {
    pub footing: Footing,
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
    route: VecDeque<Vec3>,
    deed: Option<Deed>,
}

/// What to do on coming near enough to a point.
#[derive(Clone, Debug)]
pub struct Deed {
    pub at: Vec3,
    pub reach: f32,
    pub input: Input,
}

impl Deed {
    pub fn is_in_reach(&self, footing: Footing) -> bool {
        Vec3::from(middle(footing.position)).distance(self.at) <= self.reach
    }
}

impl Walker {
    pub fn new(footing: Footing) -> Self {
        Self { footing, facing: Vec3::NEG_Z, stalled: false, heading: Vec3::ZERO, errand: None, setback: None }
    }

    pub fn is_moving(&self) -> bool {
        self.errand.is_some() || self.heading != Vec3::ZERO
    }

    fn face(&mut self, point: Vec3) {
        self.facing = (point - self.footing.position).with_y(0.0).normalize_or(self.facing);
    }
}

impl Stage {
    /// Each player, and where their feet are.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, Vec3)> {
        self.walkers.iter().map(|(player, walker)| (*player, walker.footing.position))
    }

    /// The level direction in which a player last walked or reached.
    pub fn facing(&self, player: PlayerId) -> Option<Vec3> {
        Some(self.walkers.get(&player)?.facing)
    }

    /// The corners that a player has still to walk to.
    pub fn route(&self, player: PlayerId) -> impl Iterator<Item = Vec3> {
        self.walkers.get(&player).and_then(|it| it.errand.as_ref()).into_iter().flat_map(|it| it.route.iter().copied())
    }

    pub(crate) fn is_on_errand(&self, player: PlayerId) -> bool {
        self.walkers.get(&player).is_some_and(|walker| walker.errand.is_some())
    }

    pub(crate) fn take_setback(&mut self, player: PlayerId) -> Option<String> {
        self.walkers.get_mut(&player)?.setback.take()
    }

    pub(super) fn is_locked(&self) -> impl Fn(&str) -> bool {
        |door| self.session.is_locked(door) == Some(true)
    }

    /// Sets the current player walking to the spot nearest to a point.
    pub fn walk_to(&mut self, point: Vec3) -> Result<(), String> {
        self.go(point, "that point")
    }

    pub(super) fn go(&mut self, point: Vec3, name: &str) -> Result<(), String> {
        self.send(point, name, None)
    }

    pub(super) fn send(&mut self, point: Vec3, name: &str, deed: Option<Deed>) -> Result<(), String> {
        let player = self.player()?;
        let route = self.floor.route(self.walkers[&player].footing, self.floor.nearest(point), &self.is_locked());
        let route = route.ok_or_else(|| format!("cannot reach {name}: no unlocked door leads there"))?;
        self.walkers.entry(player).and_modify(|walker| {
            (walker.errand, walker.heading, walker.setback) =
                (Some(Errand { name: name.into(), route, deed }), Vec3::ZERO, None);
        });
        Ok(())
    }

    /// Keeps the current player walking in a direction. Zero stops that, but not a walk to a point.
    pub fn steer(&mut self, direction: Vec3) {
        if let Some(walker) = self.current.and_then(|player| self.walkers.get_mut(&player)) {
            walker.heading = direction.with_y(0.0).normalize_or_zero();
            if walker.heading != Vec3::ZERO {
                walker.errand = None;
            }
        }
    }

    /// Teleports a player, which ends a walk to a place as well as arriving would.
    pub(super) fn put(&mut self, player: PlayerId, point: Vec3, oracle: &mut dyn Oracle) -> Result<(), String> {
        let Some(walker) = self.walkers.get_mut(&player) else { return Ok(()) };
        walker.footing = self.floor.nearest(point);
        if let Some(Errand { name, deed: Some(_), .. }) = walker.errand.take() {
            walker.setback = Some(format!("{player} was teleported on the way to {name}"));
        }
        let to = middle(walker.footing.position);
        self.tell(Input::teleport(player, to), oracle).and_then(|()| self.carry(player, oracle))
    }

    /// Stands a player on a floor that has been edited.
    pub(super) fn find_footing(&mut self, player: PlayerId, oracle: &mut dyn Oracle) {
        let Some(walker) = self.walkers.get_mut(&player) else { return };
        let feet = walker.footing.position;
        walker.footing = self.floor.under(feet);
        if walker.footing.position != feet {
            // A player who is in the game can always be teleported.
            let _ = self.put(player, feet, oracle);
        }
    }

    /// Takes one step, and does the errand's deed if that brings it into reach.
    pub(super) fn walk_on(&mut self, player: PlayerId, oracle: &mut dyn Oracle) -> Result<(), String> {
        let Some(walker) = self.walkers.get_mut(&player).filter(|walker| walker.is_moving()) else { return Ok(()) };
        let (from, stride) = (walker.footing.position, SPEED * STEP.seconds() as f32);
        let corner = walker.errand.as_ref().and_then(|errand| errand.route.front()).map(|corner| corner.with_y(from.y));
        let aim = corner.map_or(from + walker.heading * stride, |corner| from.move_towards(corner, stride));
        walker.face(aim);
        walker.footing = self.floor.step(walker.footing, aim, &|door| self.session.is_locked(door) == Some(true));
        let feet = walker.footing.position;

        let mut due = None;
        if let Some(mut errand) = walker.errand.take() {
            errand.route.pop_front_if(|_| corner == Some(aim));
            if errand.deed.as_ref().is_some_and(|deed| deed.is_in_reach(walker.footing)) {
                due = errand.deed;
            } else if feet.xz().distance(aim.xz()) > 1e-3 {
                walker.setback = Some(format!("the way to {} closed while {player} was on it", errand.name));
            } else if !errand.route.is_empty() {
                walker.errand = Some(errand);
            } else if errand.deed.is_some() {
                walker.setback = Some(format!("{} is out of reach from the floor", errand.name));
            }
        }
        if feet != from {
            self.tell(Input::walk(player, middle(feet)), oracle)?;
            self.carry(player, oracle)?;
        }
        if let Some(Err(setback)) = due.map(|deed| self.do_deed(player, deed, oracle)) {
            self.walkers.entry(player).and_modify(|walker| walker.setback = Some(setback));
        }
        self.obey(oracle)
    }

    pub(super) fn do_deed(&mut self, player: PlayerId, deed: Deed, oracle: &mut dyn Oracle) -> Result<(), String> {
        self.tell(deed.input, oracle)?;
        self.walkers.entry(player).and_modify(|walker| {
            walker.errand = None;
            walker.face(deed.at);
        });
        Ok(())
    }
}
