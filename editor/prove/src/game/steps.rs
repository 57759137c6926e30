//! The steps that are open in a state: the logic's own moves, less those that are out of reach or make no difference.

use glam::Vec3;
use throughline_runtime::internal::{Ix, Logic, Mount, Move, Zone};
use throughline_runtime::{PlayerId, Target};
use throughline_schemas::Time;
use throughline_schemas::content::{Level, NavLink, Object, Sense, Trigger, Verb, Volume};
use throughline_world::Barrier;

use super::carrying::Area;
use super::{Game, GameState, SearchMode, Step, player_at, seat_of};
use crate::analysis::{StateVar, StepKind, ValueSource};
use crate::ground::{Passage, Sector};

/// How near to a deadline a permissive search lets a player wait.
const LAST_MOMENT: Time = Time::from_millis(20);

impl Game<'_> {
    /// The conditions of links are each player's own, and are not told here.
    pub fn is_up(&self, state: &GameState, level: Ix<Level>, barrier: Barrier) -> bool {
        match barrier {
            Barrier::Door(door) => {
                state.logic.flag(self.analysis.compiled, self.analysis.levels[&level].locks[door as usize])
            }
            Barrier::Pose { mover, pose } => {
                state.at.motion.pose(self.analysis, level, mover as usize) == pose as usize
            }
            Barrier::Link(_) => false,
        }
    }

    pub fn is_there(&self, state: &GameState, sector: Ix<Sector>) -> bool {
        let Sector { level, gate, .. } = &self.ground[sector];
        !gate.iter().any(|barrier| self.is_up(state, *level, *barrier))
    }

    pub fn sector_at(&self, state: &GameState, level: Ix<Level>, point: Vec3) -> Ix<Sector> {
        self.ground.of(level).sector_at(point, &|barrier| self.is_up(state, level, barrier))
    }

    fn is_open(&self, state: &GameState, passage: &Passage) -> bool {
        passage.barrier.is_none_or(|barrier| !self.is_up(state, self.ground[passage.to].level, barrier))
            && self.is_there(state, passage.to)
    }

    /// The link that a passage goes by.
    pub fn link(&self, passage: &Passage) -> Option<&NavLink> {
        let Some(Barrier::Link(link)) = passage.barrier else { return None };
        Some(&self.analysis.levels[&self.ground[passage.to].level].content.links[link as usize])
    }

    fn may_take(&self, logic: &Logic, player: PlayerId, passage: &Passage) -> bool {
        let (program, Some(link)) = (self.analysis.compiled, self.link(passage)) else { return true };
        program.find(&link.id).is_some_and(|link| logic.can_take(program, link, player))
    }

    /// How long until the state next changes by itself, or a mover comes to a stop.
    pub fn next_deadline(&self, state: &GameState) -> Option<Time> {
        state.logic.next_deadline(self.analysis.compiled).into_iter().chain(state.at.motion.next_stop()).min()
    }

    /// Whether nothing comes of going through it, either way.
    fn is_quiet(&self, logic: &Logic, passage: &Passage) -> bool {
        let program = self.analysis.compiled;
        let is_silent = |volume: Ix<Volume>| {
            !logic.is_on(program, volume)
                || self.volumes[&volume].spent.as_ref().is_some_and(|all| all.iter().all(|it| logic.flag(program, *it)))
        };
        !matches!(passage.barrier, Some(Barrier::Link(_)))
            && !self.islands.contains_key(&passage.to)
            && passage.crossings.iter().all(|(volume, _)| is_silent(*volume))
    }

    /// Where someone who has come to a sector is left standing.
    pub fn resting(&self, sector: Ix<Sector>) -> Ix<Sector> {
        self.islands.get(&sector).copied().unwrap_or(sector)
    }

    /// The sectors that can be walked between with nothing coming of it, in order.
    pub fn region(&self, state: &GameState, from: Ix<Sector>) -> Vec<Ix<Sector>> {
        let (mut region, mut next) = (vec![self.resting(from)], 0);
        while let Some(&sector) = region.get(next) {
            next += 1;
            for passage in &self.ground[sector].passages {
                if !region.contains(&passage.to) && self.is_open(state, passage) && self.is_quiet(&state.logic, passage)
                {
                    region.push(passage.to);
                }
            }
        }
        region.sort();
        region
    }

    /// A player's region. It is a single sector while they are in a volume that is no part of the ground.
    pub fn range_of(&self, state: &GameState, seat: usize) -> Vec<Ix<Sector>> {
        let sector = state.at.players[seat];
        if self.roaming_zone(&state.logic, seat).is_some() { vec![sector] } else { self.region(state, sector) }
    }

    pub(super) fn roaming_zone(&self, logic: &Logic, seat: usize) -> Option<Zone> {
        let roams = |zone: &Zone| self.volumes.get(&zone.volume).is_some_and(|it| it.roams_from.is_some());
        logic.inside(player_at(seat)).iter().copied().find(roams)
    }

    /// From where in a range an object can be handled, or with none, a zone entered. `None` if it is from anywhere.
    pub(super) fn spots_for(
        &self,
        state: &GameState,
        step: &Step,
        range: &[Ix<Sector>],
    ) -> Option<Vec<(Ix<Sector>, Vec3)>> {
        let (program, is_permissive) = (self.analysis.compiled, self.mode == SearchMode::Permissive);
        let spot = |sector| vec![self.spot_in(sector)];
        let mut spots = match *step {
            _ if let Some(object) = step.handled() => match self.holder(state, object) {
                Some(holder) => self.range_of(state, seat_of(holder)).into_iter().flat_map(spot).collect(),
                None if is_permissive && program.levels.lineage(object).any(|it| self.drifting.contains(&it)) => {
                    return None;
                }
                None => {
                    let mut spots = Vec::new();
                    for area in self.areas(state, object) {
                        if area == Area::Unmoved {
                            spots.extend(self.spots_where_left(state, object));
                        } else {
                            spots.extend(
                                range.iter().filter(|it| self.may_reach(area, **it)).map(|it| self.spot_in(*it)),
                            );
                        }
                    }
                    spots
                }
            },
            Step::Enter(_, zone) if zone.copy != 0 => {
                spot(state.at.copies[state.logic.copies(program).position(|it| it == zone)?])
            }
            Step::Enter(_, zone) if is_permissive && self.is_carried(zone.volume) => return None,
            Step::Enter(_, zone) => spot(self.volumes[&zone.volume].roams_from?),
            _ => return None,
        };
        spots.retain(|(sector, _)| range.contains(sector));
        Some(spots)
    }

    fn spot_in(&self, sector: Ix<Sector>) -> (Ix<Sector>, Vec3) {
        (self.resting(sector), self.ground[self.resting(sector)].spot)
    }

    pub(super) fn holder(&self, state: &GameState, object: Ix<Object>) -> Option<PlayerId> {
        state.logic.players().find(|it| state.logic.held(*it).is_some_and(|held| self.is_part(object, held)))
    }

    /// From where an object can be handled that lies where it began, or where a player last put it.
    fn spots_where_left(&self, state: &GameState, object: Ix<Object>) -> Vec<(Ix<Sector>, Vec3)> {
        if let Some(lying) = self.analysis.compiled.levels.lineage(object).find_map(|it| state.at.objects.get(&it)) {
            return Vec::from_iter(lying.map(|sector| self.spot_in(sector)));
        }
        let stances = self.homes.get(&object).into_iter().flatten();
        let level = self.analysis.compiled.levels.objects[object].level;
        let clear = stances.filter(|it| !it.unless.iter().any(|barrier| self.is_up(state, level, *barrier)));
        clear.map(|stance| (stance.sector, stance.spot)).collect()
    }

    /// Whether a step that is offered is open wherever an agent may have taken its object. The agent may never have got
    /// to the object, so that must be in range where it was left, too.
    pub fn is_certain(&self, state: &GameState, step: &Step) -> bool {
        let (Some(object), Some(player)) = (step.handled(), step.player()) else { return true };
        if self.areas(state, object).all(|area| area == Area::Unmoved) || self.holder(state, object).is_some() {
            return true;
        }
        let range = self.range_of(state, seat_of(player));
        let mut sectors = self.areas(state, object).flat_map(|area| self.sectors_of(state, object, area));
        sectors.all(|sector| range.contains(&sector))
            && self.spots_where_left(state, object).iter().any(|(sector, _)| range.contains(sector))
    }

    pub(super) fn is_part(&self, part: Ix<Object>, whole: Ix<Object>) -> bool {
        self.analysis.compiled.levels.is_within(part, whole)
    }

    fn is_carried(&self, volume: Ix<Volume>) -> bool {
        self.analysis.compiled.levels.volumes[volume].mount != Mount::Level
    }

    pub fn steps(&self, state: &GameState) -> Vec<(StepKind, Step)> {
        let ranges = Vec::from_iter((0..self.analysis.players).map(|seat| self.range_of(state, seat)));
        let mut steps = Vec::new();
        let stop =
            state.at.motion.next_stop().filter(|stop| Some(*stop) < state.logic.next_deadline(self.analysis.compiled));
        for chosen in state.logic.moves(self.analysis.compiled) {
            match (kind_of(&chosen), stop) {
                (Some(StepKind::Wait), Some(stop)) => steps.push((StepKind::Wait, Step::Play(Move::Linger(stop)))),
                (Some(kind), _) => steps.push((kind, Step::Play(chosen))),
                (None, _) => {}
            }
        }
        for (seat, range) in ranges.iter().enumerate() {
            self.walks(state, seat, range, &mut steps);
            self.inputs(player_at(seat), &mut steps);
        }
        if self.kinds.contains_key(&StepKind::Agents) {
            self.agents(&state.logic, &mut steps);
        }
        if self.mode == SearchMode::Permissive {
            self.left_out(state, &mut steps);
        }
        steps.retain(|(kind, step)| {
            let range = step.player().map_or(&[][..], |player| &ranges[seat_of(player)]);
            self.kinds.contains_key(kind) && self.spots_for(state, step, range).is_none_or(|spots| !spots.is_empty())
        });
        steps
    }

    fn walks(&self, state: &GameState, seat: usize, range: &[Ix<Sector>], steps: &mut Vec<(StepKind, Step)>) {
        let (logic, player) = (&state.logic, player_at(seat));
        if logic.is_held(player) {
            return;
        }
        let roaming = self
            .roaming()
            .map(Zone::from)
            .filter(|zone| self.analysis.compiled.levels.carried.values().flatten().all(|it| *it != zone.volume));
        let copies = logic.copies(self.analysis.compiled).filter(|zone| self.volumes.contains_key(&zone.volume));
        for zone in roaming.chain(copies) {
            if logic.inside(player).contains(&zone) {
                steps.push((StepKind::Walk, Step::Play(Move::Cross(player, zone, Trigger::Exit))));
            } else if logic.level_of(self.analysis.compiled, zone) == logic.level(player) {
                steps.push((StepKind::Touch(zone.volume), Step::Enter(player, zone)));
            }
        }
        if self.roaming_zone(logic, seat).is_some() {
            return;
        }
        for &sector in range {
            for (position, passage) in self.ground[sector].passages.iter().enumerate() {
                let kind = match passage.crossings[..] {
                    [(volume, _)] if self.islands.contains_key(&passage.to) => StepKind::Touch(volume),
                    _ if !self.is_open(state, passage) || self.is_quiet(logic, passage) => continue,
                    _ if self.may_take(logic, player, passage) => StepKind::Walk,
                    _ => continue,
                };
                steps.push((kind, Step::Walk(player, sector, position)));
            }
        }
    }

    fn inputs(&self, player: PlayerId, steps: &mut Vec<(StepKind, Step)>) {
        for &kind in self.kinds.range(StepKind::Set(Ix::new(0))..).map(|(kind, _)| kind) {
            match kind {
                StepKind::Set(slot) => {
                    let (values, _) =
                        self.analysis.values.range(ValueSource::Slot(slot), &self.analysis.compiled.slots[slot].domain);
                    steps.extend(values.into_iter().map(|value| (kind, Step::Play(Move::Set(player, slot, value)))));
                }
                StepKind::Raise(signal) => steps.push((kind, Step::Play(Move::Raise(player, signal)))),
                _ => {}
            }
        }
    }

    /// Where bodies are is the game's business, so an agent may sense anything and may succeed or fail at any moment.
    fn agents(&self, logic: &Logic, steps: &mut Vec<(StepKind, Step)>) {
        let (program, mut moves) = (self.analysis.compiled, Vec::new());
        for (agent, mind) in
            program.agents.all.iter().map(|(it, _)| (it, logic.mind(it))).filter(|(_, mind)| mind.awake)
        {
            if mind.doing.is_some() {
                moves.extend([Move::Finish(agent, true), Move::Finish(agent, false)]);
            }
            for &sensor in mind.parts().flat_map(|part| &program.agents.parts[part].sensors) {
                let targets: Vec<_> = match &program.agents.sensors[sensor].content.sense {
                    Sense::Microphone { .. } | Sense::Other => vec![Target::Point([0.0; 3])],
                    Sense::Camera { looks_for, .. } if looks_for.is_empty() => {
                        logic.players().map(Target::Player).collect()
                    }
                    Sense::Camera { looks_for, .. } => {
                        let placed =
                            program.levels.objects.values().map(|it| &it.content).filter(|it| it.has_tag(looks_for));
                        let mut ids = Vec::from_iter(placed.map(|it| it.id.shared()));
                        // One is as good as another, unless the agent can go on to carry it off.
                        if !self.slice.has(StateVar::Carried) {
                            ids.truncate(1);
                        }
                        if ids.is_empty() {
                            ids.push(looks_for.as_str().into());
                        }
                        ids.into_iter().map(Target::Object).collect()
                    }
                };
                moves.extend(targets.into_iter().map(|target| Move::Sense(agent, sensor, target)));
            }
        }
        steps.extend(moves.into_iter().map(|it| (StepKind::Agents, Step::Play(it))));
    }

    fn left_out(&self, state: &GameState, steps: &mut Vec<(StepKind, Step)>) {
        let (program, logic) = (self.analysis.compiled, &state.logic);
        if let Some(left) = self.next_deadline(state)
            && left > LAST_MOMENT
        {
            steps.push((StepKind::Wait, Step::Play(Move::Linger(left - LAST_MOMENT))));
        }
        if logic.conversations().next().is_none() {
            return;
        }
        for player in logic.players() {
            for section in program.dialogue.entries() {
                steps.push((StepKind::Talk, Step::Play(Move::Talk(player, section))));
            }
        }
    }
}

/// `None` for the moves that the ground stands in for.
fn kind_of(chosen: &Move) -> Option<StepKind> {
    Some(match *chosen {
        Move::Interact(_, _, Verb::Release) => StepKind::Release,
        Move::Interact(_, object, verb) => StepKind::Handle(object, verb as u8),
        Move::Paint(_, object, _) | Move::Open(_, object, _) => StepKind::Operate(object),
        Move::Reply(_, reply) => StepKind::Reply(reply),
        Move::Vote(..) | Move::Hit(..) => StepKind::Compete,
        Move::Talk(..) | Move::Respond(..) | Move::EndTalk(_) => StepKind::Talk,
        Move::Abandon(_, quest) => StepKind::Abandon(quest),
        Move::Connect(..) => StepKind::Connect,
        Move::Wait => StepKind::Wait,
        _ => return None,
    })
}

impl Step {
    /// The object that the player has to get to.
    fn handled(&self) -> Option<Ix<Object>> {
        match *self {
            Self::Play(Move::Interact(_, _, Verb::Release | Verb::Throw)) => None,
            Self::Play(Move::Interact(_, object, _) | Move::Paint(_, object, _) | Move::Open(_, object, _)) => {
                Some(object)
            }
            _ => None,
        }
    }
    pub fn player(&self) -> Option<PlayerId> {
        match *self {
            Self::Walk(player, ..) | Self::Enter(player, _) => Some(player),
            Self::Play(Move::Respond(player, _)) => player,
            Self::Play(
                Move::Join(player)
                | Move::Cross(player, ..)
                | Move::Interact(player, ..)
                | Move::Paint(player, ..)
                | Move::Open(player, ..)
                | Move::Reply(player, _)
                | Move::Vote(player, _)
                | Move::Hit(player, _)
                | Move::Talk(player, _)
                | Move::EndTalk(player)
                | Move::Abandon(player, _)
                | Move::Connect(player, ..)
                | Move::Set(player, ..)
                | Move::Arrive(player, _)
                | Move::Raise(player, _),
            ) => Some(player),
            Self::Start
            | Self::Play(Move::Wait | Move::Linger(_) | Move::Notice(..) | Move::Sense(..) | Move::Finish(..)) => None,
        }
    }
}
