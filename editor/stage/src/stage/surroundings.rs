//! Each level's world as it is now: which ways are open, what is in sight, and where its movers are.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use throughline_runtime::internal::{Ix, Table};
use throughline_runtime::{Input, Oracle, PlayerId, Program, Project, Session};
use throughline_schemas::content::{Level, Verb};
use throughline_schemas::prefab::is_specimen;
use throughline_world::{Barrier, Floor, Sight, World, Worlds};

use super::Stage;

/// Objects with this tag are in the way of sight and sound, as walls are.
const OBSTACLE_TAG: &str = "obstacle";

#[derive(Clone, Debug)]
pub struct Surroundings {
    pub index: Ix<Level>,
    pub level: Arc<Level>,
    pub world: Arc<World>,
    /// With the movers where they were at the last step.
    pub floor: Arc<Floor>,
}

pub fn is_visible(session: &Session, object: &str) -> bool {
    session.property(object, "visible", None) != Some(false.into()) && session.is_shown(object) != Some(false)
}

impl Surroundings {
    /// Of every level, as the game begins.
    pub fn all(project: &Project, program: &Program, worlds: &Worlds) -> Table<Level, Self> {
        let compiled = program.compiled();
        let of = |index, level: &Arc<Level>| {
            let is_real = level.id.is_empty() || !is_specimen(&compiled.definition(index).site);
            let level = if is_real { level.clone() } else { Arc::default() };
            let world = worlds.of(project, program, &level);
            Self { index, level, floor: world.floor.clone(), world }
        };
        compiled.levels.all.iter().map(|(index, level)| of(index, &level.content)).collect()
    }

    /// Whether a barrier is up for a player, or with none, for an agent.
    pub fn barriers<'a>(&'a self, session: &'a Session, player: Option<PlayerId>) -> impl Fn(Barrier) -> bool + 'a {
        move |barrier| match barrier {
            Barrier::Door(door) => session.is_locked(&self.level.doors[door as usize].id) == Some(true),
            Barrier::Link(link) => {
                let (program, link) = (session.program().compiled(), &self.level.links[link as usize]);
                match (program.find(&link.id), player) {
                    (Some(index), Some(player)) => !session.logic().can_take(program, index, player),
                    _ => link.condition.is_some(),
                }
            }
            // The stage's floor has each mover in one pose.
            Barrier::Pose { .. } => false,
        }
    }

    /// What stands in the way of a hand, or of a camera.
    pub fn sight(&self, session: &Session) -> Sight {
        self.world.sight(self.floor.places(), &self.barriers(session, None))
    }

    /// What stands in the way of an agent's senses and of its flight.
    pub fn sight_of_agents(&self, session: &Session) -> Sight {
        let objects = self.level.objects.iter().chain(session.spawned_in(self.index));
        let screens = objects.filter(|it| it.has_tag(OBSTACLE_TAG) && is_visible(session, &it.id));
        self.sight(session).with_screens(screens.filter_map(|it| session.world_transform(&it.id)))
    }

    pub fn places_of_movers(&self, session: &Session) -> Vec<Option<Affine3A>> {
        let levels = &session.program().compiled().levels;
        let place = |object| {
            let is_shown = levels.lineage(object).all(|it| is_visible(session, &levels.objects[it].content.id));
            session.world_transform(&levels.objects[object].content.id).filter(|_| is_shown)
        };
        self.world.movers().all.iter().map(|mover| place(mover.object)).collect()
    }

    pub fn may_movers_move(&self, session: &Session) -> bool {
        !self.world.movers().all.is_empty()
            && (session.logic().next_due().is_some() || self.places_of_movers(session) != self.floor.places())
    }
}

impl Stage {
    /// The point of a player that volumes hold.
    pub(super) fn middle(&self, feet: Vec3) -> [f32; 3] {
        self.world().body().middle(feet).into()
    }

    /// The other way round.
    pub(crate) fn feet_below(&self, middle: [f32; 3]) -> Vec3 {
        Vec3::from(middle) - self.world().body().middle(Vec3::ZERO)
    }

    /// Those of a player, or with none, of the start level.
    pub(super) fn around(&self, player: Option<PlayerId>) -> &Surroundings {
        let level = player.and_then(|player| self.session.logic().level(player));
        &self.levels[level.unwrap_or(self.session.program().compiled().levels.start)]
    }

    /// Those of the current player.
    pub(super) fn here(&self) -> &Surroundings {
        self.around(self.current)
    }

    pub(super) fn around_object(&self, object: &str) -> &Surroundings {
        self.session.level_of(object).map_or(self.here(), |level| &self.levels[level])
    }

    /// What stands in the way of the current player's hand, or of their camera.
    pub fn sight(&self) -> Sight {
        self.here().sight(&self.session)
    }

    /// Moves what can be picked up with the mover that it lies on.
    fn carry_loose_objects(&mut self, here: &Surroundings, old: &Floor, oracle: &mut dyn Oracle) -> Result<(), String> {
        let (program, logic, mut poses) = (self.session.program().compiled(), self.session.logic(), Vec::new());
        for (object, placed) in
            program.levels.objects.iter().filter(|(_, it)| it.level == here.index && !it.hooks.is_empty())
        {
            let id = &*placed.content.id;
            let is_loose = program.levels.model(object, Verb::Grab) == Some(object)
                && logic.players().all(|it| logic.held(it) != Some(object));
            let hangs_from_one = || {
                self.session.poses().all(|(posed, _)| posed != id)
                    && here.world.movers().all.iter().any(|mover| program.levels.is_within(object, mover.object))
            };
            if let Some(place) = self.session.world_transform(id).filter(|_| is_loose && !hangs_from_one())
                && let Some(mover) = here.world.mover_under(object, &place, old.places())
                && let [Some(from), Some(to)] = [old, &here.floor].map(|floor| floor.places()[mover])
                && from != to
            {
                poses.push(Input::pose(id, (to * from.inverse()).transform_point3a(place.translation).into()));
            }
        }
        poses.into_iter().try_for_each(|pose| self.tell(pose, oracle))
    }

    /// Brings each floor up to date, and with it all who stand on a mover or in its way.
    pub(super) fn follow_movers(&mut self, oracle: &mut dyn Oracle) -> Result<(), String> {
        self.levels.indices().try_for_each(|level| self.follow_movers_in(level, oracle))
    }

    fn follow_movers_in(&mut self, level: Ix<Level>, oracle: &mut dyn Oracle) -> Result<(), String> {
        let here = &mut self.levels[level];
        let new = here.world.moved(&here.floor, here.places_of_movers(&self.session));
        let old = std::mem::replace(&mut here.floor, new);
        if Arc::ptr_eq(&old, &here.floor) {
            return Ok(());
        }

        let (here, mut moved) = (here.clone(), Vec::new());
        for (&player, walker) in
            self.walkers.iter_mut().filter(|(it, _)| self.session.logic().level(**it) == Some(level))
        {
            let before = walker.legs.feet();
            walker.legs.keep_up(&here.world, [&old, &here.floor], &here.barriers(&self.session, Some(player)));
            moved.extend((walker.legs.feet() != before).then_some((player, walker.legs.feet())));
        }
        self.carry_loose_objects(&here, &old, oracle)?;
        self.carry_robots(&here, &old, oracle)?;
        for (player, feet) in moved {
            self.tell(Input::walk(player, self.middle(feet)), oracle)?;
            self.carry(player, oracle)?;
        }
        Ok(())
    }
}
