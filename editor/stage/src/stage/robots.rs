//! Agents' bodies: going to what an action is aimed at, working at it, and carrying things.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;
use throughline_runtime::{Activity, Input, Oracle, Target, Time};
use throughline_schemas::content::{Agent, Movement};

use super::handling::resting_on;
use super::{STEP, Stage, middle};
use crate::floor::Footing;
use crate::space::Space;

/// How far a target can move before the way to it is worked out again.
const DRIFT: f32 = 0.5;
/// How far in front of itself a robot holds things.
const ARM: f32 = 0.8;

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
    footing: Footing,
    corners: VecDeque<Vec3>,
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
    /// `None` for an agent that has no object.
    pub fn body(&self, agent: &Agent) -> Option<Body> {
        let (world, robot) = (self.session.world_transform(agent.object.as_ref()?)?, self.robots.get(&*agent.id));
        let ahead = world.transform_vector3(Vec3::NEG_Z).with_y(0.0).normalize_or(Vec3::NEG_Z);
        let route = robot.and_then(|it| it.task.way.as_ref()).map(|way| way.corners.clone().into());
        Some(Body {
            at: world.translation.into(),
            facing: robot.and_then(|it| it.facing).unwrap_or(ahead),
            route: route.unwrap_or_default(),
        })
    }

    pub fn whereabouts(&self, target: &Target) -> Option<Vec3> {
        match target {
            Target::Player(player) => Some(middle(self.walkers.get(player)?.footing.position).into()),
            Target::Object(object) => self.session.world_position(object).map(Vec3::from),
            Target::Point(point) => Some((*point).into()),
            _ => None,
        }
    }

    pub(super) fn agents(&self) -> Vec<Arc<Agent>> {
        self.session.program().compiled().agents.values().map(|agent| agent.content.clone()).collect()
    }

    pub(super) fn run_robots(&mut self, oracle: &mut dyn Oracle) -> Result<(), String> {
        let agents = self.agents();
        if agents.is_empty() {
            return Ok(());
        }
        let space = Space::of(&self.level, &self.session);
        for agent in &agents {
            self.look(agent, &space, oracle)?;
            self.work(agent, &space, oracle)?;
        }
        self.obey(oracle)
    }

    fn work(&mut self, agent: &Agent, space: &Space, oracle: &mut dyn Oracle) -> Result<(), String> {
        let (activity, body) = (self.session.activity(&agent.id).cloned(), self.body(agent));
        let mut robot = self.robots.remove(&*agent.id).unwrap_or_default();
        let (mut outcome, mut moved_to) = (None, None);
        if let Some(Activity { target, range, duration, .. }) = activity {
            let mut is_there = true;
            if let Some((target, body)) = target.zip(body.as_ref()) {
                let to = self.whereabouts(&target);
                let gap = to
                    .map(|to| to - body.at)
                    .map(|it| if let Movement::Flies { .. } = agent.movement { it } else { it.with_y(0.0) });
                is_there = to.zip(gap).is_some_and(|(to, gap)| {
                    gap.length() <= range as f32 && space.towards(to).obstacles(body.at, to) == 0
                });
                if !is_there {
                    moved_to =
                        to.and_then(|to| self.approach(&mut robot, agent.movement, [body.at, to], range as f32, space));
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
            moved_to = Some(robot.glide(body.at, Vec3::ZERO, acceleration, space)).filter(|to| *to != body.at);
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

    /// Where one step takes it, or `None` if there is no way.
    fn approach(
        &self,
        robot: &mut Robot,
        movement: Movement,
        [from, to]: [Vec3; 2],
        range: f32,
        space: &Space,
    ) -> Option<Vec3> {
        let is_locked = self.is_locked();
        let locks = Vec::from_iter(self.level.doors.iter().map(|door| is_locked(&door.id)));
        let mut way = match robot.task.way.take().filter(|way| way.locks == locks && way.to.distance(to) <= DRIFT) {
            Some(way) => way,
            None => {
                let footing = self.floor.under(from.with_y(self.floor.nearest(from).position.y));
                // Where no door leads, a search of the air would only find that out more slowly.
                let on_foot = self.floor.route(footing, self.floor.nearest(to), &is_locked)?;
                let corners =
                    if let Movement::Flies { .. } = movement { space.flight(from, to, range)? } else { on_foot };
                Way { to, locks, footing, corners }
            }
        };
        let corner = *way.corners.front()?;
        let next = match movement {
            Movement::Fixed => return None,
            Movement::Walks { speed } => {
                let (feet, corner) = (way.footing.position, corner.with_y(way.footing.position.y));
                let aim = feet.move_towards(corner, (speed * STEP.seconds()) as f32);
                way.corners.pop_front_if(|_| aim == corner);
                way.footing = self.floor.step(way.footing, aim, &is_locked);
                Some(way.footing.position + Vec3::Y * (from.y - feet.y))
                    .filter(|_| way.footing.position != feet || aim == corner)?
            }
            Movement::Flies { speed, acceleration } => {
                // It brakes for a corner at half its power, which leaves the rest for turning.
                let can_stop_from = (acceleration as f32 * from.distance(corner)).sqrt();
                let next = robot.glide(
                    from,
                    (corner - from).normalize_or_zero() * can_stop_from.min(speed as f32),
                    acceleration,
                    space,
                );
                if way.corners.pop_front_if(|_| next.distance(corner) < 0.03).is_none() && next == from {
                    // Something has come into its way.
                    way.corners = space.flight(from, to, range)?;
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
        self.tell(Input::pose(&object, (body.at + body.facing * ARM).into()), oracle)
    }

    pub(super) fn set_down(&mut self, object: &str, oracle: &mut dyn Oracle) -> Result<(), String> {
        let Some(world) = self.session.world_transform(object) else { return Ok(()) };
        let floor = self.floor.nearest(world.translation.into()).position;
        self.tell(Input::pose(object, resting_on(floor, &world).into()), oracle)
    }
}

impl Robot {
    /// Its velocity comes only so much nearer to the wanted one in a step. A wall stops it dead.
    fn glide(&mut self, from: Vec3, wanted: Vec3, acceleration: f64, space: &Space) -> Vec3 {
        self.velocity = self.velocity.move_towards(wanted, (acceleration * STEP.seconds()) as f32);
        if space.obstacles(from, from + self.velocity * STEP.seconds() as f32) > 0 {
            self.velocity = Vec3::ZERO;
        }
        from + self.velocity * STEP.seconds() as f32
    }
}
