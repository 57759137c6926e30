//! Places, and the walks and teleports between them.

use throughline_runtime::Value;
use throughline_runtime::internal::{Expr, Graph, Ix};
use throughline_schemas::content::{Level, Object, Trigger as Crossing};
use throughline_schemas::expression::Operator;
use throughline_world::Barrier;

use super::machines::objects_given;
use super::{Builder, Id, Known, Shared};
use crate::analysis::{StateVar, constant};
use crate::ground::{Passage, Sector, When};
use crate::progression::{Drive, Link, Need, Opening, Quantity, Subject, Trigger};

impl Builder<'_> {
    pub(super) fn places(&mut self) {
        let game = self.game;
        let mut places = vec![None; game.ground.len()];
        for (first, _) in game.ground.sectors().filter(|(index, _)| game.resting(*index) == *index) {
            if places[first.position()].is_some() {
                continue;
            }
            let (place, mut open) = (self.add(Subject::Place(first), Drive::Caused, Need::NOTHING), vec![first]);
            while let Some(sector) = open.pop() {
                if places[sector.position()].replace(place).is_none() {
                    let free = game.ground[sector].passages.iter().filter(|passage| self.is_free(sector, passage));
                    open.extend(free.map(|passage| passage.to));
                }
            }
        }
        let place_of = |(index, _)| places[game.resting(index).position()].unwrap_or(self.built.start());
        self.built.places = game.ground.sectors().map(place_of).collect();
        for (index, sector) in game.ground.sectors().filter(|(index, _)| game.resting(*index) == *index) {
            for position in 0..sector.passages.len() {
                self.walk(index, position);
            }
        }
    }

    /// Whether it can always be gone through, both ways, with nothing coming of it.
    fn is_free(&self, from: Ix<Sector>, passage: &Passage) -> bool {
        let (analysis, ground) = (self.game.analysis, &self.game.ground);
        let is_never_up = |barrier: &Barrier| match *barrier {
            Barrier::Door(door) => {
                let lock = analysis.levels[&ground[from].level].locks[door as usize];
                self.program.slots[lock].initial == false.into()
                    && analysis.rules.writers(StateVar::Slot(lock)).is_empty()
            }
            Barrier::Pose { .. } | Barrier::Link(_) => false,
        };
        let ends = [from, passage.to].map(|it| &ground[it]);
        passage.crossings.is_empty()
            && ends.iter().all(|end| end.carrier.is_none())
            && passage.barrier.iter().chain(ends.iter().flat_map(|end| &end.gate)).all(is_never_up)
    }

    pub(super) fn at(&self, sector: Ix<Sector>) -> Need {
        Need::After(self.built.places[sector.position()])
    }

    pub(super) fn are_down<'b>(&mut self, level: Ix<Level>, barriers: impl IntoIterator<Item = &'b Barrier>) -> Need {
        let (program, played) = (self.program, &self.game.analysis.levels[&level]);
        let is_down = |barrier: &Barrier| match *barrier {
            Barrier::Door(door) => self.flag_is(played.locks[door as usize], false),
            Barrier::Link(link) => match program.find(&played.content.links[link as usize].id) {
                Some(link) => self.guards(program.levels.links[link], Known::default()),
                None => Need::IMPOSSIBLE,
            },
            Barrier::Pose { mover, pose } => {
                let is_up = self.is_in_pose(level, mover, pose);
                self.built.facts.negated(&is_up)
            }
        };
        Need::all(Vec::from_iter(barriers.into_iter().map(is_down)))
    }

    fn walk(&mut self, from: Ix<Sector>, position: usize) {
        let (game, sector) = (self.game, &self.game.ground[from]);
        let passage = &sector.passages[position];
        if self.is_free(from, passage) {
            return;
        }
        let is_open = self.are_down(sector.level, passage.barrier.iter().chain(&game.ground[passage.to].gate));
        let walk = self.root(Drive::Step(Trigger::Walk(from, position)), Need::all([self.at(from), is_open.clone()]));
        for &(placement, crossing) in &passage.crossings {
            let placed = &game.analysis.scenery.placements[placement];
            // The first of several may send the player away.
            let link =
                if placed.when == When::Always && passage.crossings.len() == 1 { Link::Always } else { Link::Maybe };
            self.lead_to(walk, link, Shared::Crossing(placed.volume, crossing == Crossing::Enter));
        }
        let ends = [from, passage.to].map(|it| self.built.places[it.position()]);
        if ends[0] != ends[1] {
            self.arrive(walk, passage.to);
            if game.link(passage).is_none() {
                self.built.openings.push(Opening { ends, needs: is_open });
            }
        }
    }

    fn arrive(&mut self, from: Id, sector: Ix<Sector>) {
        let arrival = self.sequel(from, Link::Unhindered, Need::NOTHING);
        self.notes.fragile.push((arrival, Quantity::Place));
        self.link(arrival, Link::Unhindered, self.built.places[sector.position()]);
    }

    pub(super) fn arrive_at_the_start(&mut self, start: Id) {
        let levels = &self.program.levels;
        let entrances = levels.all[levels.start].entrances.iter().cycle().take(self.game.analysis.first_players);
        for position in entrances.copied().chain(levels.all[levels.start].entrances.is_empty().then_some([0.0; 3])) {
            self.appear(start, (levels.start, position));
        }
        self.lead_to(start, Link::Always, Shared::Level(levels.start, true));
    }

    fn appear(&mut self, from: Id, (level, position): (Ix<Level>, [f32; 3])) {
        let game = self.game;
        let sector = game.sector_at(&game.empty_state(), level, position.into());
        for &placement in &game.ground[sector].volumes {
            self.lead_to(from, Link::Maybe, Shared::Crossing(game.volume_of(placement), true));
        }
        self.arrive(from, sector);
    }

    pub(super) fn teleport(&mut self, at: Id, to: (Ix<Level>, [f32; 3]), known: Known) {
        let levels = &self.program.levels;
        if !levels.all[to.0].in_play {
            return;
        }
        let teleport = self.sequel(at, Link::Always, Need::NOTHING);
        self.disturb(teleport, Quantity::Place);
        self.lead_to(teleport, Link::Maybe, Shared::Vanishing);
        if known.level != Some(to.0) && levels.played().count() > 1 {
            let link = if known.level.is_some() { Link::Always } else { Link::Maybe };
            for (level, _) in levels.played().filter(|(it, _)| *it != to.0 && known.level.is_none_or(|own| own == *it))
            {
                self.lead_to(teleport, link, Shared::Level(level, false));
            }
            self.lead_to(teleport, link, Shared::Level(to.0, true));
        }
        if self.can_be_blocked(to) {
            self.lead_to(teleport, Link::Maybe, Shared::Anywhere);
        }
        self.appear(teleport, to);
    }

    pub(super) fn send_players(&mut self, at: Id, poses: &Expr, known: Known) {
        if let Some(Value::Object(id)) = constant(self.program, poses)
            && let Some(group) = self.program.find::<Object>(&id)
        {
            self.send_to(at, group, known);
        } else if let (Expr::Parameter(position), Some(Graph::Flow(flow))) = (poses, known.machine)
            && let Some(groups) = objects_given(self.program, flow, *position)
        {
            // One flow may serve every teleport of a game. It leads only where some call has asked it to.
            for group in groups {
                let was_asked = Need::After(self.shared(Shared::Argument(flow, group)));
                let choice = self.sequel(at, Link::Maybe, Need::all([was_asked, Need::Unknown]));
                self.send_to(choice, group, known);
            }
        } else {
            self.lead_to(at, Link::Maybe, Shared::Anywhere);
        }
    }

    fn send_to(&mut self, at: Id, group: Ix<Object>, known: Known) {
        let levels = &self.program.levels;
        let pose = levels.objects[group].children.first().copied().unwrap_or(group);
        let position = levels.position(pose).into();
        self.teleport(at, (levels.objects[pose].level, position), known);
    }

    pub(super) fn return_to_checkpoint(&mut self, at: Id, spawn_point: &Expr, known: Known) {
        for (index, to) in self.program.levels.spawn_points.iter() {
            let is_it =
                Expr::binary(Operator::Equal, spawn_point.clone(), Expr::Constant(Value::Int(index.position() as i64)));
            let needs = Need::all([self.condition(&is_it, known), Need::Unknown]);
            let choice = self.sequel(at, Link::Maybe, needs);
            self.teleport(choice, *to, known);
        }
    }

    /// Each volume has a way of its own to be entered by someone who is in its place.
    pub(super) fn go_anywhere(&mut self, at: Id) {
        self.disturb(at, Quantity::Place);
        for place in self.built.find(|subject| matches!(subject, Subject::Place(_))) {
            self.link(at, Link::Maybe, place);
        }
        for (level, _) in self.program.levels.played() {
            self.lead_to(at, Link::Maybe, Shared::Level(level, false));
            self.lead_to(at, Link::Maybe, Shared::Level(level, true));
        }
    }
}
