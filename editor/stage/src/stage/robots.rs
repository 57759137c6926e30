//! Agents' bodies: going to what an action is aimed at, working at it, and carrying things.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use throughline_runtime::{Activity, Input, Oracle, Target, Time};
use throughline_schemas::content::{Agent, Look, Movement};
use throughline_world::{Barrier, Floor, Legs, Sight};

use super::surroundings::Surroundings;
use super::{STEP, Stage};

/// How far a target can move before the way to it is worked out again.
const DRIFT: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub struct Robot {
    /// Until it first turns, it faces as its object does.
    facing: Option<Vec3>,
    velocity: Vec3,
    pub(super) task: Task,
}

#[derive(Clone, Debug, Default)]
pub struct Task {
    way: Option<Way>,
    worked: Time,
}

#[derive(Clone, Debug)]
struct Way {
    to: Vec3,
    /// Which doors were locked when it was worked out.
    locks: Vec<bool>,
    /// Of what flies, only the route is used.
    legs: Legs,
}

/// An agent as the stage has it.
#[derive(Clone, Debug)]
pub struct Body {
    pub at: Vec3,
    pub facing: Vec3,
    /// The corners that it has still to pass.
    pub route: Vec<Vec3>,
}

impl Stage {
    /// How far in front of itself a robot holds things.
    pub const AGENT_ARM: f32 = 0.8;
    /// `None` for an agent that has no object, or whose object is hidden or removed.
    pub fn body(&self, agent: &Agent) -> Option<Body> {
        if self.session.is_shown(agent.object.as_ref()?) == Some(false) {
            return None;
        }
        let (world, robot) = (self.session.world_transform(agent.object.as_ref()?)?, self.robots.get(&*agent.id));
        let program = self.session.program().compiled();
        // glTF has a character face +Z.
        let look = program.find(agent.object.as_ref()?).map(|object| &program.levels.objects[object].content.look);
        let front = if let Some(Look::Model { .. }) = look { Vec3::Z } else { Vec3::NEG_Z };
        let ahead = world.transform_vector3(front).with_y(0.0).normalize_or(front);
        let route =
            robot.and_then(|it| it.task.way.as_ref()).map(|way| way.legs.route.iter().map(|it| it.position).collect());
        Some(Body {
            at: world.translation.into(),
            facing: robot.and_then(|it| it.facing).unwrap_or(ahead),
            route: route.unwrap_or_default(),
        })
    }

    pub(super) fn around_agent(&self, agent: &Agent) -> &Surroundings {
        agent.object.as_ref().map_or(self.around(None), |object| self.around_object(object))
    }

    /// Whether an agent's body is in the current player's level.
    pub fn is_here(&self, agent: &Agent) -> bool {
        self.around_agent(agent).index == self.here().index
    }

    /// `None` for what is in another level.
    pub(super) fn whereabouts_in(&self, here: &Surroundings, target: &Target) -> Option<Vec3> {
        match target {
            Target::Player(player) if self.around(Some(*player)).index != here.index => None,
            Target::Object(object) if self.around_object(object).index != here.index => None,
            Target::Player(player) => Some(self.middle(self.walkers.get(player)?.legs.feet()).into()),
            Target::Object(object) => self.session.world_position(object).map(Vec3::from),
            Target::Point(point) => Some((*point).into()),
            _ => None,
        }
    }

    pub(super) fn agents(&self) -> Vec<Arc<Agent>> {
        self.session.program().compiled().agents.all.values().map(|agent| agent.content.clone()).collect()
    }

    pub(super) fn run_robots(&mut self, oracle: &mut dyn Oracle) -> Result<(), String> {
        let agents = self.agents();
        if agents.is_empty() {
            return Ok(());
        }
        let mut sights = BTreeMap::new();
        for agent in &agents {
            let here = self.around_agent(agent).clone();
            let sight = sights.entry(here.index).or_insert_with(|| here.sight_of_agents(&self.session));
            self.look(&here, agent, sight, oracle)?;
            self.work(&here, agent, sight, oracle)?;
        }
        self.obey(oracle)
    }

    fn work(
        &mut self,
        here: &Surroundings,
        agent: &Agent,
        sight: &Sight,
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        let (activity, body) = (self.session.activity(&agent.id).cloned(), self.body(agent));
        let mut robot = self.robots.remove(&*agent.id).unwrap_or_default();
        let (mut outcome, mut moved_to) = (None, None);
        if let Some(Activity { target, range, duration, .. }) = activity {
            let mut is_there = true;
            if let Some((target, body)) = target.zip(body.as_ref()) {
                let to = self.whereabouts_in(here, &target);
                let gap = to.map(|to| Self::gap(here, agent.movement, to - body.at));
                is_there = to.zip(gap).is_some_and(|(to, gap)| {
                    gap.length() <= range as f32 && self.obstacles(here, sight, body.at, to, &target) == 0
                });
                if !is_there {
                    moved_to = to.and_then(|to| {
                        let views = [sight, &self.view_of(sight, to, &target)];
                        self.approach(here, &mut robot, agent.movement, [body.at, to], range as f32, views)
                    });
                    outcome = moved_to.is_none().then_some(false);
                }
                let heading = moved_to.map(|to| to - body.at).or(gap);
                robot.facing = heading.and_then(|it| it.with_y(0.0).try_normalize()).or(robot.facing);
            }
            if is_there {
                robot.task = Task { way: None, worked: robot.task.worked + STEP };
                outcome = (robot.task.worked >= duration).then_some(true);
            }
        }
        if let (None, Movement::Flies { acceleration, .. }, Some(body)) = (moved_to, agent.movement, &body) {
            moved_to = Some(robot.glide(body.at, Vec3::ZERO, acceleration, sight)).filter(|to| *to != body.at);
        }
        self.robots.insert(agent.id.shared(), robot);
        // Moving can set off what makes it think again, so the outcome is reported first.
        outcome.into_iter().try_for_each(|success| self.tell(Input::finish(&agent.id, success), oracle))?;
        if let Some((object, to)) = agent.object.as_ref().zip(moved_to) {
            self.tell(Input::pose(object, to.into()), oracle)?;
            self.hold(agent, oracle)?;
        }
        Ok(())
    }

    /// What counts of the way to a target. A walker reaches as far up and down as a body is tall, or a room is high.
    fn gap(here: &Surroundings, movement: Movement, offset: Vec3) -> Vec3 {
        match movement {
            Movement::Flies { .. } => offset,
            _ if here.floor.is_plain() => offset.with_y(0.0),
            _ => offset.with_y((offset.y.abs() - here.world.body().height).max(0.0)),
        }
    }

    /// `view` is the sight in which the target does not hide itself.
    fn way(
        &self,
        here: &Surroundings,
        movement: Movement,
        [from, to]: [Vec3; 2],
        range: f32,
        [sight, view]: [&Sight; 2],
    ) -> Option<Legs> {
        let is_up = here.barriers(&self.session, None);
        let mut legs = Legs::new(here.floor.under(from.with_y(here.floor.nearest(from).position.y)));
        let on_foot = legs.set_out(&here.floor, &[here.floor.nearest(to)], &is_up);
        match movement {
            // Where no door leads, a search of the air would only find that out more slowly.
            _ if on_foot.is_none() && here.floor.is_plain() => return None,
            Movement::Flies { .. } => legs.route = sight.flight(from, to, range, view)?,
            _ if on_foot.is_none() => {
                _ = legs.set_out(&here.floor, &view.spots_around(&here.floor, to, range), &is_up)?
            }
            _ => {}
        }
        Some(legs)
    }

    /// Where one step takes it, or `None` if there is no way.
    fn approach(
        &self,
        here: &Surroundings,
        robot: &mut Robot,
        movement: Movement,
        [from, to]: [Vec3; 2],
        range: f32,
        [sight, view]: [&Sight; 2],
    ) -> Option<Vec3> {
        let is_up = here.barriers(&self.session, None);
        let locks = Vec::from_iter((0..here.level.doors.len() as u32).map(Barrier::Door).map(&is_up));
        let is_good = |way: &Way| way.legs.is_on_link() || (way.locks == locks && way.to.distance(to) <= DRIFT);
        let mut way = match robot.task.way.take().filter(is_good) {
            Some(way) => way,
            None => Way { to, locks, legs: self.way(here, movement, [from, to], range, [sight, view])? },
        };
        if way.legs.has_arrived() {
            return None;
        }
        let next = match movement {
            Movement::Fixed => return None,
            Movement::Walks { speed } => {
                let feet = way.legs.feet();
                let is_open = way.legs.follow(&here.floor, (speed * STEP.seconds()) as f32, &is_up);
                (is_open || way.legs.feet() != feet).then_some(way.legs.feet() + Vec3::Y * (from.y - feet.y))?
            }
            Movement::Flies { speed, acceleration } => {
                let corner = way.legs.route.front()?.position;
                // It brakes for a corner at half its power, which leaves the rest for turning.
                let can_stop_from = (acceleration as f32 * from.distance(corner)).sqrt();
                let next = robot.glide(
                    from,
                    (corner - from).normalize_or_zero() * can_stop_from.min(speed as f32),
                    acceleration,
                    sight,
                );
                if way.legs.route.pop_front_if(|_| next.distance(corner) < 0.03).is_none() && next == from {
                    // Something has come into its way.
                    way.legs.route = sight.flight(from, to, range, view)?;
                }
                next
            }
        };
        robot.task.way = Some(way);
        Some(next)
    }

    /// Keeps what it carries in front of it.
    fn hold(&mut self, agent: &Agent, oracle: &mut dyn Oracle) -> Result<(), String> {
        let carried = self
            .session
            .program()
            .compiled()
            .find(&agent.id)
            .and_then(|it| self.session.logic().mind(it).carrying.clone());
        let Some((object, body)) = carried.filter(|it| self.session.world_position(it).is_some()).zip(self.body(agent))
        else {
            return Ok(());
        };
        self.tell(Input::pose(&object, (body.at + body.facing * Self::AGENT_ARM).into()), oracle)
    }

    pub(super) fn set_down(&mut self, object: &str, oracle: &mut dyn Oracle) -> Result<(), String> {
        let Some(origin) = self.session.world_position(object) else { return Ok(()) };
        let floor = self.around_object(object).floor.nearest(origin.into()).position;
        self.tell(Input::pose(object, self.resting_on(object, floor).into()), oracle)
    }

    /// Moves each walker with the mover that it is on, or out of one's way.
    pub(super) fn carry_robots(
        &mut self,
        here: &Surroundings,
        old: &Floor,
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        for agent in self.agents().iter().filter(|agent| matches!(agent.movement, Movement::Walks { .. })) {
            let Some((object, body)) = agent.object.as_ref().zip(self.body(agent)) else { continue };
            if self.around_object(object).index != here.index {
                continue;
            }
            let mut standing = Legs::new(old.nearest(body.at));
            let way = self.robots.get_mut(&*agent.id).and_then(|robot| robot.task.way.as_mut());
            let legs = way.map_or(&mut standing, |way| &mut way.legs);
            let before = legs.feet();
            legs.keep_up(&here.world, [old, &here.floor], &here.barriers(&self.session, None));
            let shift = legs.feet() - before;
            if shift != Vec3::ZERO {
                self.tell(Input::pose(object, (body.at + shift).into()), oracle)?;
                self.hold(agent, oracle)?;
            }
        }
        Ok(())
    }
}

impl Robot {
    pub(super) fn forget_way(&mut self) {
        self.task.way = None;
    }

    /// Its velocity comes only so much nearer to the wanted one in a step. A wall stops it dead.
    fn glide(&mut self, from: Vec3, wanted: Vec3, acceleration: f64, sight: &Sight) -> Vec3 {
        self.velocity = self.velocity.move_towards(wanted, (acceleration * STEP.seconds()) as f32);
        if !sight.is_free(from, from + self.velocity * STEP.seconds() as f32) {
            self.velocity = Vec3::ZERO;
        }
        from + self.velocity * STEP.seconds() as f32
    }
}
