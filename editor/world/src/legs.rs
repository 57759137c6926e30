//! Someone who walks: where they stand, and the way that they follow.

use glam::{Vec3, Vec3Swizzles};

use crate::{Barrier, Floor, Footing, Route, Waypoint, World};

#[derive(Clone, Debug)]
pub struct Legs {
    /// On a link, this is its far end already.
    pub footing: Footing,
    /// Where the feet are while they are on a link.
    on_link: Option<Vec3>,
    pub route: Route,
    /// Where the route ends.
    goal: Footing,
}

impl Legs {
    pub fn new(footing: Footing) -> Self {
        Self { footing, on_link: None, route: Route::new(), goal: footing }
    }

    pub fn feet(&self) -> Vec3 {
        self.on_link.unwrap_or(self.footing.position)
    }

    pub fn is_on_link(&self) -> bool {
        self.on_link.is_some()
    }

    pub fn has_arrived(&self) -> bool {
        self.route.is_empty() && !self.is_on_link()
    }

    /// Takes the way to the nearest of some spots, and returns that spot. With no way, nothing changes.
    pub fn set_out(&mut self, floor: &Floor, goals: &[Footing], is_up: &impl Fn(Barrier) -> bool) -> Option<Footing> {
        let (route, goal) = floor.route(self.footing, goals, is_up)?;
        (self.route, self.goal) = (route, goals[goal]);
        Some(self.goal)
    }

    /// Goes on along a link, if they are on one.
    fn cross(&mut self, stride: f32) -> bool {
        let Some(feet) = self.on_link else { return false };
        let end = self.footing.position;
        self.on_link = Some(feet.move_towards(end, stride)).filter(|feet| *feet != end);
        true
    }

    /// Takes one step along the route. Returns false if it has closed, and there is no other.
    pub fn follow(&mut self, floor: &Floor, stride: f32, is_up: &impl Fn(Barrier) -> bool) -> bool {
        let Some(&Waypoint { position, link }) = self.route.front().filter(|_| !self.is_on_link()) else {
            self.cross(stride);
            return true;
        };
        if let Some(link) = link {
            let mut open = floor.crossings().iter().filter(|it| it.link == link && !is_up(Barrier::Link(link)));
            let Some(crossing) = open.find(|it| it.ends[1].position.distance(position) < floor.body().radius) else {
                return self.set_out(floor, &[self.goal], is_up).is_some();
            };
            self.route.pop_front();
            (self.on_link, self.footing) = (Some(self.footing.position), crossing.ends[1]);
            return self.cross(stride);
        }
        let from = self.footing.position;
        let aim = from.move_towards(position.with_y(from.y), stride);
        self.footing = floor.step(self.footing, aim, is_up);
        self.route.pop_front_if(|_| aim.xz() == position.xz());
        if self.route.is_empty() && !floor.is_plain() && self.footing.position.xz() == self.goal.position.xz() {
            // On the edge of a stair, there are two heights to stand at.
            self.footing = self.goal;
        }
        // Among rooms, a door that locks ahead ends a walk. Among solids, a door that swings only turns it aside.
        self.footing.position.xz().distance(aim.xz()) <= 1e-3
            || (!floor.is_plain() && self.find_another_way(floor, position, is_up))
    }

    /// A way that leads to the same corner would stop them again.
    fn find_another_way(&mut self, floor: &Floor, corner: Vec3, is_up: &impl Fn(Barrier) -> bool) -> bool {
        self.set_out(floor, &[self.goal], is_up).is_some() && self.route.front().is_none_or(|it| it.position != corner)
    }

    /// Takes one step in a direction. Whoever is stopped at the start of a link that leads on takes it.
    pub fn steer(&mut self, floor: &Floor, heading: Vec3, stride: f32, is_up: &impl Fn(Barrier) -> bool) {
        if self.cross(stride) || heading == Vec3::ZERO {
            return;
        }
        let from = self.footing.position;
        self.footing = floor.step(self.footing, from + heading * stride, is_up);
        let is_stopped = (self.footing.position - from).dot(heading) < stride / 2.0;
        if is_stopped && let Some(crossing) = floor.link_ahead(self.footing.position, heading, is_up) {
            (self.on_link, self.footing) = (Some(self.footing.position), crossing.ends[1]);
        }
    }

    /// Goes from one floor of a world to a later one: with the mover that they are on, or out of one's way.
    pub fn keep_up(&mut self, world: &World, floors: [&Floor; 2], is_up: &impl Fn(Barrier) -> bool) {
        let before = [self.footing.position, self.goal.position];
        self.footing = world.settle(floors, self.footing);
        self.goal = if self.route.is_empty() { self.footing } else { world.settle(floors, self.goal) };
        if !self.route.is_empty() && before != [self.footing.position, self.goal.position] {
            // With no way now, they go on along the old one until it stops them.
            self.set_out(floors[1], &[self.goal], is_up);
        }
    }

    /// Stands them on the floor of another world, after an edit. Their route stays.
    pub fn find_footing(&mut self, floor: &Floor) {
        (self.footing, self.goal) = (floor.under(self.footing.position), floor.under(self.goal.position));
    }
}
