//! Carries a step out, and does for the logic what a game would: it moves players, and keeps track of what they drop.

use std::collections::VecDeque;
use std::mem;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use throughline_runtime::internal::{CopyId, Graph, Ix, Logic, Move, Slot, Zone};
use throughline_runtime::{Event, MatchChange, Output, PlayerId, Said, Value};
use throughline_schemas::content::{Object, Trigger, Volume};

use super::choices::Choices;
use super::{Game, GameState, Locations, Poses, Step, StepResult, player_at, seat_of};
use crate::Limit;
use crate::analysis::{StateVar, ValueSource};
use crate::ground::Sector;

const MOST_OUTCOMES: usize = 10_000;
/// After so many lines, teleports and volumes that follow from one another, the rest is left to later steps.
const MOST_FOLLOW_UPS: usize = 10_000;

/// Whether an output tells of some kind of ending.
pub fn is_an_ending(event: &Event) -> bool {
    matches!(
        event,
        Event::Ending { .. }
            | Event::QuestEnded { is_a_final_failure: true, .. }
            | Event::Match { change: MatchChange::Result { .. }, .. }
    )
}

impl Game<'_> {
    /// The state before anyone has joined.
    pub fn empty_state(&self) -> GameState {
        let mut logic = Logic::new(self.analysis.compiled, 0);
        logic.trace();
        GameState { logic, at: Locations::default() }
    }

    pub fn outcomes(&self, state: &GameState, step: &Step) -> Result<Vec<StepResult>, Limit> {
        let ranges = Vec::from_iter((0..state.at.players.len()).map(|seat| self.range_of(state, seat)));
        let (mut choices, mut outcomes) = (Choices::new(self), Vec::new());
        while outcomes.len() < MOST_OUTCOMES {
            let mut run = StepRun {
                game: self,
                choices: &mut choices,
                copies: state
                    .logic
                    .copies(self.analysis.compiled)
                    .map(|it| it.copy)
                    .zip(state.at.copies.iter().copied())
                    .collect(),
                state: state.clone(),
                ranges: ranges.clone(),
                stands: vec![None; ranges.len()],
                outputs: Vec::new(),
                teleports: VecDeque::new(),
                switched_on: Vec::new(),
                poses: state.at.motion.poses(self.analysis),
                actor: step.player().unwrap_or(player_at(0)),
                scripts: Vec::new(),
                presets: Vec::new(),
                lost: None,
            };
            run.take(step);
            let StepRun { state, outputs, stands, presets, lost, .. } = run;
            if let Some(object) = lost {
                return Err(Limit::Moved(self.analysis.compiled.id(object).to_string()));
            }
            if let Some(object) = state.at.motion.untracked
                && self.slice.has(StateVar::Ways)
            {
                return Err(Limit::Mover(self.analysis.compiled.id(object).to_string()));
            }
            if let Some(object) = &state.at.carrying.untracked {
                return Err(Limit::Carried(object.to_string()));
            }
            let (answers, is_sampled) = (mem::take(&mut choices.answers), mem::take(&mut choices.is_sampled));
            outcomes.push(StepResult { state, outputs, answers, presets, stands, is_sampled });
            if !choices.advance() {
                return Ok(outcomes);
            }
        }
        Err(Limit::Outcomes)
    }
}

struct StepRun<'a, 'c> {
    game: &'a Game<'a>,
    choices: &'c mut Choices<'a>,
    state: GameState,
    /// Where each player may be. It is narrowed down to one sector only when that makes a difference.
    ranges: Vec<Vec<Ix<Sector>>>,
    stands: Vec<Option<(Ix<Sector>, Vec3)>>,
    /// By the serials of the spawned objects.
    copies: Vec<(u64, Ix<Sector>)>,
    outputs: Vec<Output>,
    teleports: VecDeque<(PlayerId, Ix<Sector>)>,
    switched_on: Vec<Ix<Volume>>,
    /// Those of the movers, as far as the players have been moved with them.
    poses: Poses,
    /// The player whose step it is, or else the first.
    actor: PlayerId,
    /// The commands that the game has yet to carry out.
    scripts: Vec<Arc<str>>,
    presets: Vec<(Ix<Slot>, Value)>,
    /// An object that was moved to where the search cannot follow it.
    lost: Option<Ix<Object>>,
}

impl StepRun<'_, '_> {
    fn take(&mut self, step: &Step) {
        let game = self.game;
        if let Some(seat) = step.player().map(seat_of)
            && let Some(spots) = game.spots_for(&self.state, step, &self.ranges[seat])
            && let Some(spot) = self.choices.pick(&spots)
        {
            self.stand(seat, spot);
        }
        match *step {
            Step::Start => {
                for seat in 0..game.analysis.players {
                    self.join(seat);
                }
            }
            Step::Play(ref chosen) => self.play(chosen.clone()),
            Step::Enter(player, zone) => self.cross(player, zone, Trigger::Enter),
            Step::Walk(player, from, passage) => {
                let passage = &game.ground[from].passages[passage];
                self.stand(seat_of(player), (from, passage.ends[0]));
                self.ranges[seat_of(player)] = vec![game.resting(passage.to)];
                self.pass_through(player, &passage.crossings);
            }
        }
        self.follow_up();
        for seat in 0..self.ranges.len() {
            self.narrow_down(seat);
            self.state.at.players[seat] = self.ranges[seat][0];
            self.state.at.players[seat] = game.range_of(&self.state, seat)[0];
        }
        let sector_of =
            |zone: Zone| self.copies.iter().find(|(serial, _)| *serial == zone.copy).map_or(Ix::new(0), |it| it.1);
        self.state.at.copies = self.state.logic.copies(game.analysis.compiled).map(sector_of).collect();
    }

    fn pass_through(&mut self, player: PlayerId, crossings: &[(Ix<Volume>, Trigger)]) {
        for &(volume, trigger) in crossings {
            // A teleport ends a walk.
            if self.teleports.iter().all(|(sent, _)| *sent != player) {
                self.cross(player, volume.into(), trigger);
            }
        }
    }

    /// Moves each player whose floor has moved or gone. Returns whether there was one.
    fn keep_footing(&mut self) -> bool {
        let (game, mut moves) = (self.game, Vec::new());
        if game.ground.is_plain() || !game.slice.has(StateVar::Positions) {
            return false;
        }
        let before = mem::replace(&mut self.poses, self.state.at.motion.poses(game.analysis));
        let lying =
            self.state.at.objects.values().map(|sector| sector.map(|it| game.lying_after(&self.state, &before, it)));
        self.state.at.objects = self.state.at.objects.keys().copied().zip(lying).collect();
        for seat in 0..self.ranges.len() {
            if self.ranges[seat].iter().all(|sector| game.is_steady(&self.state, &before, *sector)) {
                continue;
            }
            let from = self.choices.pick(&self.ranges[seat]).unwrap_or(self.state.at.players[seat]);
            let rides = if game.is_steady(&self.state, &before, from) {
                Rc::default()
            } else {
                game.rides(&self.state, &before, from)
            };
            let ride = self.choices.pick(&rides);
            self.stands[seat].take_if(|(sector, _)| *sector == from && rides.len() > 1);
            self.stand(seat, (from, ride.as_ref().map_or(game.ground[from].spot, |ride| ride.from)));
            if let Some(ride) = ride {
                moves.push((seat, ride));
            }
        }
        for (seat, ride) in &moves {
            self.ranges[*seat] = vec![game.resting(ride.to)];
            self.pass_through(player_at(*seat), &ride.crossings);
        }
        !moves.is_empty()
    }

    fn join(&mut self, seat: usize) {
        let levels = &self.game.analysis.compiled.levels;
        let entrance = levels.all[levels.start].entrances.iter().cycle().nth(seat).copied().unwrap_or_default();
        let sector = self.game.sector_at(&self.state, levels.start, entrance.into());
        self.state.at.players.push(sector);
        self.ranges.push(vec![self.game.resting(sector)]);
        self.stands.push(None);
        self.play(Move::Join(player_at(seat)));
        for &volume in &self.game.ground[sector].volumes {
            self.cross(player_at(seat), volume.into(), Trigger::Enter);
        }
        self.switched_on.clear();
        self.follow_up();
    }

    fn stand(&mut self, seat: usize, spot: (Ix<Sector>, Vec3)) {
        self.stands[seat].get_or_insert(spot);
        self.ranges[seat] = vec![spot.0];
    }

    /// Settles in which sector of their range a player was all along.
    fn locate(&mut self, seat: usize) -> Ix<Sector> {
        let sector = self.choices.pick(&self.ranges[seat]).unwrap_or(self.state.at.players[seat]);
        if self.ranges[seat].len() > 1 {
            self.stand(seat, (sector, self.game.ground[sector].spot));
        }
        sector
    }

    /// Locates a player whose range has been cut in two.
    fn narrow_down(&mut self, seat: usize) {
        if let range @ [first, _, ..] = &self.ranges[seat][..] {
            let region = self.game.region(&self.state, *first);
            if !range.iter().all(|sector| region.contains(sector)) {
                self.locate(seat);
            }
        }
    }

    fn play(&mut self, chosen: Move) {
        let (game, program) = (self.game, self.game.analysis.compiled);
        let (started, destinations) = (self.state.logic.now(), game.destinations(&self.state.logic));
        self.state.at.motion.find_runs(program, &self.state.logic);
        let outputs = Vec::from_iter(self.state.logic.play(program, chosen, self.choices));
        self.state.at.motion.follow(game, &outputs, [started, self.state.logic.now()]);
        self.state.at.carrying.follow(game, &outputs, destinations);
        for output in outputs {
            let object = |id: &str| if game.slice.has(StateVar::Hands) { program.find::<Object>(id) } else { None };
            match &output.event {
                Event::Teleport { player, position, level, .. } if game.slice.has(StateVar::Positions) => {
                    let level = level.as_ref().and_then(|it| program.find(it)).or(self.state.logic.level(*player));
                    let sector = game.sector_at(&self.state, level.unwrap_or(program.levels.start), (*position).into());
                    self.teleports.push_back((*player, sector));
                }
                Event::Volume { volume, enabled: true, .. } => self.switched_on.extend(program.find::<Volume>(volume)),
                Event::Visibility { object: id, shown: true, .. } | Event::PrefabSpawned { object: id, .. }
                    if let Some(object) = program.find::<Object>(id) =>
                {
                    self.switched_on.extend(game.volumes.keys().filter(|it| program.levels.rides_on(**it, object)));
                    if let Event::PrefabSpawned { .. } = output.event {
                        self.state.at.objects.retain(|part, _| !program.levels.is_within(*part, object));
                    }
                }
                Event::Moved { object: id, to, .. }
                    if let Some((object, to)) = program.find(id).zip(program.find(to)) =>
                {
                    self.move_object(object, to);
                }
                Event::Script { script, .. } => self.scripts.push(script.clone()),
                Event::Spawned { object, position, level, .. } if let Some(copy) = CopyId::parse(object) => {
                    let level =
                        level.as_ref().and_then(|it| program.find(it)).filter(|it| program.levels.all[*it].in_play);
                    let sector = game.sector_at(&self.state, level.unwrap_or(program.levels.start), (*position).into());
                    self.copies.push((copy.serial, sector));
                }
                Event::Grabbed { object: id, .. } if let Some(object) = object(id) => {
                    self.state.at.objects.remove(&object);
                }
                Event::Released { player, object: id, .. } if let Some(object) = object(id) => {
                    let sector = self.locate(seat_of(*player));
                    game.lay(&mut self.state.at, object, sector);
                }
                Event::Placed { object: id, at, .. }
                    if let Some((object, at)) = object(id).zip(object(at))
                        && program.levels.is_in_play(at) =>
                {
                    let position = program.levels.placed_within(at, Default::default()).translation.into();
                    let sector = game.sector_at(&self.state, program.levels.objects[at].level, position);
                    game.lay(&mut self.state.at, object, sector);
                }
                Event::QuestNode { quest, .. }
                    if let Some(index) = program.find(quest)
                        && program.machines.quests[index].rules.repeatable =>
                {
                    let is_its_end = |it: &Output| matches!(&it.event, Event::QuestEnded { quest: ended, abandoned: false, .. } if ended == quest);
                    if self.outputs.iter().any(is_its_end) {
                        self.state.at.renewed.insert(Graph::Quest(index));
                    }
                }
                event => self.state.at.is_over |= is_an_ending(event),
            }
            self.outputs.push(output);
        }
    }

    /// A mover goes by its poses, and lies in no sector.
    fn move_object(&mut self, object: Ix<Object>, to: Ix<Object>) {
        let (game, levels) = (self.game, &self.game.analysis.compiled.levels);
        let takes_a_volume = game.volumes.keys().any(|volume| levels.rides_on(*volume, object));
        let matters = takes_a_volume || (game.slice.has(StateVar::Hands) && game.bearer(object).is_none());
        if matters && levels.is_in_play(object) {
            match game.destination(&self.state, object, to) {
                Some(sector) => game.lay(&mut self.state.at, object, sector),
                None => self.lost = Some(object),
            }
        }
    }

    /// The game may set each variable that a command says it does, to any value, or leave it.
    fn carry_out(&mut self, command: &str, player: PlayerId) {
        let (game, program) = (self.game, self.game.analysis.compiled);
        let sets = program.declared.command(command).into_iter().flat_map(|(script, _)| &script.sets);
        for &slot in sets.filter(|slot| game.slice.has(StateVar::Slot(**slot))) {
            let (values, is_whole) = game.analysis.values.range(ValueSource::Slot(slot), &program.slots[slot].domain);
            self.choices.is_sampled |= !is_whole;
            let options = Vec::from_iter([None].into_iter().chain(values.into_iter().map(Some)));
            if let Some(value) = self.choices.pick(&options).flatten() {
                self.presets.push((slot, value.clone()));
                self.play(Move::Set(player, slot, value));
            }
        }
    }

    fn cross(&mut self, player: PlayerId, zone: Zone, trigger: Trigger) {
        let is_enter_only = self.game.volumes[&zone.volume].is_enter_only;
        if trigger == Trigger::Enter || !is_enter_only {
            self.play(Move::Cross(player, zone, trigger));
        }
        if is_enter_only {
            self.state.logic.retain_zones(|it| *it != zone);
        }
    }

    /// In the order in which a game would: volumes that have turned on, then conversations, teleports and movers.
    fn follow_up(&mut self) {
        for _ in 0..MOST_FOLLOW_UPS {
            let unread = self.state.logic.conversations().find(|(_, said)| !matches!(said, Said::Choices(_)));
            let reader = unread
                .map(|(owner, said)| (owner, if let Said::Command(text) = said { Some(text.clone()) } else { None }));
            if !self.switched_on.is_empty() {
                let switched_on = mem::take(&mut self.switched_on);
                for seat in 0..self.ranges.len() {
                    self.notice(seat, &switched_on);
                }
            } else if let Some(notice) = self.game.unnoticed(&self.state) {
                self.play(notice);
            } else if let Some((owner, command)) = reader {
                if let Some(command) = command {
                    self.carry_out(&command, owner.unwrap_or(self.actor));
                }
                self.play(Move::Respond(owner, None));
            } else if !self.scripts.is_empty() {
                for script in mem::take(&mut self.scripts) {
                    self.carry_out(&script, self.actor);
                }
            } else if let Some((player, to)) = self.teleports.pop_front() {
                self.teleport(player, to);
            } else if !self.keep_footing() {
                return;
            }
        }
    }

    fn notice(&mut self, seat: usize, switched_on: &[Ix<Volume>]) {
        self.narrow_down(seat);
        let around = &self.game.ground[self.ranges[seat][0]].volumes;
        for &volume in around.iter().filter(|volume| switched_on.contains(volume)) {
            self.cross(player_at(seat), volume.into(), Trigger::Enter);
        }
    }

    fn teleport(&mut self, player: PlayerId, to: Ix<Sector>) {
        let (game, seat) = (self.game, seat_of(player));
        if self.state.logic.level(player) != Some(game.ground[to].level) {
            self.play(Move::Arrive(player, game.ground[to].level));
        }
        let arrives_in = &game.ground[to].volumes;
        let stays_in = &game.ground[self.ranges[seat][0]].volumes;
        let left =
            self.state.logic.inside(player).iter().filter(|zone| zone.copy != 0 || !arrives_in.contains(&zone.volume));
        let left = Vec::from_iter(left.copied());
        // From now on, where they stood before can make no more difference.
        self.ranges[seat] = vec![game.resting(to)];
        for zone in left {
            self.play(Move::Cross(player, zone, Trigger::Exit));
        }
        for &volume in arrives_in.iter().filter(|it| !(stays_in.contains(it) && game.volumes[it].is_enter_only)) {
            self.cross(player, volume.into(), Trigger::Enter);
        }
    }
}

impl Game<'_> {
    /// An object that is put down where it began is as if it had never been moved.
    pub(super) fn lay(&self, at: &mut Locations, object: Ix<Object>, sector: Ix<Sector>) {
        let sector = self.ground.around(sector).resting_sector(self.resting(sector));
        let is_alike =
            |volume: &Ix<Volume>| self.ground[sector].volumes.contains(volume) == self.begins_in(*volume, object);
        match self.homes.get(&object).map(Vec::as_slice) {
            Some([home]) if home.sector == self.resting(sector) && self.noticing().all(is_alike) => {
                at.objects.remove(&object)
            }
            _ => at.objects.insert(object, Some(self.resting(sector))),
        };
    }
}
