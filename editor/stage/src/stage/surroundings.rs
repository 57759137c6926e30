//! The level's world as it is now: which ways are open, what is in sight, and where its movers are.

use glam::{Affine3A, Vec3};
use throughline_runtime::{Input, Oracle, PlayerId, Session};
use throughline_schemas::content::{Level, Verb};
use throughline_world::{Barrier, Floor, Sight};

use super::Stage;

/// Objects with this tag are in the way of sight and sound, as walls are.
const OBSTACLE_TAG: &str = "obstacle";

pub fn is_visible(session: &Session, object: &str) -> bool {
    session.property(object, "visible", None) != Some(false.into())
}

/// Whether a barrier is up for a player, or with none, for an agent.
pub fn barriers<'a>(session: &'a Session, level: &'a Level, player: Option<PlayerId>) -> impl Fn(Barrier) -> bool + 'a {
    move |barrier| match barrier {
        Barrier::Door(door) => session.is_locked(&level.doors[door as usize].id) == Some(true),
        Barrier::Link(link) => {
            let (program, link) = (session.program().compiled(), &level.links[link as usize]);
            match player.zip(program.find(&link.id)) {
                Some((player, link)) => !session.logic().can_take(program, link, player),
                None => link.condition.is_some(),
            }
        }
        // The stage's floor has each mover in one pose.
        Barrier::Pose { .. } => false,
    }
}

impl Stage {
    /// The point of a player that volumes hold.
    pub(super) fn middle(&self, feet: Vec3) -> [f32; 3] {
        self.world.body().middle(feet).into()
    }

    /// What stands in the way of a hand, or of a camera.
    pub fn sight(&self) -> Sight {
        self.world.sight(self.floor.places(), &barriers(&self.session, &self.level, None))
    }

    /// What stands in the way of an agent's senses and of its flight.
    pub(super) fn sight_of_agents(&self) -> Sight {
        let objects = self.level.objects.iter().chain(self.session.spawned());
        let screens = objects.filter(|it| it.has_tag(OBSTACLE_TAG) && is_visible(&self.session, &it.id));
        self.sight().with_screens(screens.filter_map(|it| self.session.world_transform(&it.id)))
    }

    pub(super) fn places_of_movers(&self) -> Vec<Option<Affine3A>> {
        let program = self.session.program().compiled();
        let place = |object| {
            let is_shown = program
                .levels
                .lineage(object)
                .all(|it| is_visible(&self.session, &program.levels.objects[it].content.id));
            self.session.world_transform(&program.levels.objects[object].content.id).filter(|_| is_shown)
        };
        self.world.movers().all.iter().map(|mover| place(mover.object)).collect()
    }

    pub(super) fn may_movers_move(&self) -> bool {
        !self.world.movers().all.is_empty()
            && (self.session.logic().runs().next().is_some() || self.places_of_movers() != self.floor.places())
    }

    /// Moves what can be picked up with the mover that it lies on.
    fn carry_loose_objects(&mut self, old: &Floor, oracle: &mut dyn Oracle) -> Result<(), String> {
        let (program, logic, mut poses) = (self.session.program().compiled(), self.session.logic(), Vec::new());
        for (object, placed) in
            program.levels.objects.iter().filter(|(_, placed)| placed.in_play && !placed.hooks.is_empty())
        {
            let id = &*placed.content.id;
            let is_loose = program.levels.model(object, Verb::Grab) == Some(object)
                && logic.players().all(|it| logic.held(it) != Some(object));
            let hangs_from_one = || {
                self.session.poses().all(|(posed, _)| posed != id)
                    && program
                        .levels
                        .lineage(object)
                        .any(|it| self.world.movers().all.iter().any(|mover| mover.object == it))
            };
            if let Some(place) = self.session.world_transform(id).filter(|_| is_loose && !hangs_from_one())
                && let Some(mover) = self.world.mover_under(object, &place, old.places())
                && let [Some(from), Some(to)] = [old, &self.floor].map(|floor| floor.places()[mover])
                && from != to
            {
                poses.push(Input::pose(id, (to * from.inverse()).transform_point3a(place.translation).into()));
            }
        }
        poses.into_iter().try_for_each(|pose| self.tell(pose, oracle))
    }

    /// Brings the floor up to date, and with it all who stand on a mover or in its way.
    pub(super) fn follow_movers(&mut self, oracle: &mut dyn Oracle) -> Result<(), String> {
        let new = self.world.moved(&self.floor, self.places_of_movers());
        let old = std::mem::replace(&mut self.floor, new);
        if std::sync::Arc::ptr_eq(&old, &self.floor) {
            return Ok(());
        }
        let mut moved = Vec::new();
        for (&player, walker) in &mut self.walkers {
            let before = walker.legs.feet();
            walker.legs.keep_up(&self.world, [&old, &self.floor], &barriers(&self.session, &self.level, Some(player)));
            moved.extend((walker.legs.feet() != before).then_some((player, walker.legs.feet())));
        }
        self.carry_loose_objects(&old, oracle)?;
        self.carry_robots(&old, oracle)?;
        for (player, feet) in moved {
            self.tell(Input::walk(player, self.middle(feet)), oracle)?;
            self.carry(player, oracle)?;
        }
        Ok(())
    }
}
