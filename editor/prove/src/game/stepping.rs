//! Carries a step out, and does for the logic what a game would: it moves players, and keeps track of what they drop.

use std::collections::VecDeque;
use std::mem;
use std::rc::Rc;

use glam::Vec3;
use throughline_runtime::internal::{Ix, Logic, Move, Zone};
use throughline_runtime::{Event, MatchChange, Output, PlayerId, Said};
use throughline_schemas::content::{Object, Trigger, Volume};

use super::choices::Choices;
use super::{Game, Outcome, Step, Whereabouts, World, player_at, seat_of};
use crate::Limit;
use crate::analysis::Thing;
use crate::ground::Place;

const MOST_OUTCOMES: usize = 10_000;
/// After so many lines, teleports and volumes that follow from one another, the rest is left to later steps.
const MOST_SEQUELS: usize = 10_000;

/// Whether an output tells of some kind of ending.
pub fn is_an_ending(event: &Event) -> bool {
    matches!(
        event,
        Event::Ending { .. }
            | Event::QuestEnded { success: false, .. }
            | Event::Match { change: MatchChange::Result { .. }, .. }
    )
}

impl Game<'_> {
    /// The state before anyone has joined.
    pub fn empty_world(&self) -> World {
        let mut logic = Logic::new(self.study.compiled, 0);
        logic.trace();
        World { logic, at: Whereabouts::default() }
    }

    pub fn outcomes(&self, world: &World, step: &Step) -> Result<Vec<Outcome>, Limit> {
        let ranges = Vec::from_iter((0..world.at.players.len()).map(|seat| self.range_of(world, seat)));
        let (mut choices, mut outcomes) = (Choices::new(self), Vec::new());
        while outcomes.len() < MOST_OUTCOMES {
            let mut taking = Taking {
                game: self,
                choices: &mut choices,
                copies: world
                    .logic
                    .copies(self.study.compiled)
                    .map(|it| it.copy)
                    .zip(world.at.copies.iter().copied())
                    .collect(),
                world: world.clone(),
                ranges: ranges.clone(),
                stands: vec![None; ranges.len()],
                outputs: Vec::new(),
                teleports: VecDeque::new(),
                switched_on: Vec::new(),
                poses: world.at.motion.poses(self.study.world.movers()),
            };
            taking.take(step);
            let Taking { world, outputs, stands, .. } = taking;
            if let Some(object) = world.at.motion.astray.filter(|_| self.slice.has(Thing::Ways)) {
                return Err(Limit::Mover(self.study.compiled.id(object).to_string()));
            }
            let (answers, is_sampled) = (mem::take(&mut choices.answers), mem::take(&mut choices.is_sampled));
            outcomes.push(Outcome { world, outputs, answers, stands, is_sampled });
            if !choices.advance() {
                return Ok(outcomes);
            }
        }
        Err(Limit::Outcomes)
    }
}

struct Taking<'a, 'c> {
    game: &'a Game<'a>,
    choices: &'c mut Choices<'a>,
    world: World,
    /// Where each player may be. It is narrowed down to one place only when that makes a difference.
    ranges: Vec<Vec<Ix<Place>>>,
    stands: Vec<Option<(Ix<Place>, Vec3)>>,
    /// By the serials of the spawned objects.
    copies: Vec<(u64, Ix<Place>)>,
    outputs: Vec<Output>,
    teleports: VecDeque<(PlayerId, Ix<Place>)>,
    switched_on: Vec<Ix<Volume>>,
    /// Those of the movers, as far as the players have been moved with them.
    poses: Vec<usize>,
}

impl Taking<'_, '_> {
    fn take(&mut self, step: &Step) {
        let game = self.game;
        if let Some(seat) = step.player().map(seat_of)
            && let Some(spots) = game.spots_for(&self.world, step, &self.ranges[seat])
            && let Some(spot) = self.choices.pick(&spots)
        {
            self.stand(seat, spot);
        }
        match *step {
            Step::Start => (0..game.study.players).for_each(|seat| self.join(seat)),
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
            self.world.at.players[seat] = self.ranges[seat][0];
            self.world.at.players[seat] = game.range_of(&self.world, seat)[0];
        }
        let place_of =
            |zone: Zone| self.copies.iter().find(|(serial, _)| *serial == zone.copy).map_or(Ix::new(0), |it| it.1);
        self.world.at.copies = self.world.logic.copies(game.study.compiled).map(place_of).collect();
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
        if game.ground.is_plain() || !game.slice.has(Thing::Positions) {
            return false;
        }
        let before = mem::replace(&mut self.poses, self.world.at.motion.poses(game.study.world.movers()));
        let lying =
            self.world.at.objects.values().map(|place| place.map(|it| game.lying_after(&self.world, &before, it)));
        self.world.at.objects = self.world.at.objects.keys().copied().zip(lying).collect();
        for seat in 0..self.ranges.len() {
            if self.ranges[seat].iter().all(|place| game.is_steady(&self.world, &before, *place)) {
                continue;
            }
            let from = self.choices.pick(&self.ranges[seat]).unwrap_or(self.world.at.players[seat]);
            let rides = if game.is_steady(&self.world, &before, from) {
                Rc::default()
            } else {
                game.rides(&self.world, &before, from)
            };
            let ride = self.choices.pick(&rides);
            self.stands[seat].take_if(|(place, _)| *place == from && rides.len() > 1);
            self.stand(seat, (from, ride.as_ref().map_or(game.ground[from].spot, |ride| ride.from)));
            moves.extend(ride.map(|ride| (seat, ride)));
        }
        for (seat, ride) in &moves {
            self.ranges[*seat] = vec![game.resting(ride.to)];
            self.pass_through(player_at(*seat), &ride.crossings);
        }
        !moves.is_empty()
    }

    fn join(&mut self, seat: usize) {
        let entrance = self.game.study.level.spawn_points.iter().filter(|it| it.entrance).cycle().nth(seat);
        let place = self.game.place_at(&self.world, entrance.map(|it| it.position.into()).unwrap_or_default());
        self.world.at.players.push(place);
        self.ranges.push(vec![self.game.resting(place)]);
        self.stands.push(None);
        self.play(Move::Join(player_at(seat)));
        for &volume in &self.game.ground[place].volumes {
            self.cross(player_at(seat), volume.into(), Trigger::Enter);
        }
        self.switched_on.clear();
        self.follow_up();
    }

    fn stand(&mut self, seat: usize, spot: (Ix<Place>, Vec3)) {
        self.stands[seat].get_or_insert(spot);
        self.ranges[seat] = vec![spot.0];
    }

    /// Settles in which place of their range a player was all along.
    fn locate(&mut self, seat: usize) -> Ix<Place> {
        let place = self.choices.pick(&self.ranges[seat]).unwrap_or(self.world.at.players[seat]);
        if self.ranges[seat].len() > 1 {
            self.stand(seat, (place, self.game.ground[place].spot));
        }
        place
    }

    /// Locates a player whose range has been cut in two.
    fn narrow_down(&mut self, seat: usize) {
        if let range @ [first, _, ..] = &self.ranges[seat][..] {
            let region = self.game.region(&self.world, *first);
            if !range.iter().all(|place| region.contains(place)) {
                self.locate(seat);
            }
        }
    }

    fn play(&mut self, chosen: Move) {
        let (game, program) = (self.game, self.game.study.compiled);
        let started = self.world.logic.now();
        let outputs = Vec::from_iter(self.world.logic.play(program, chosen, self.choices));
        self.world.at.motion.follow(game, &outputs, [started, self.world.logic.now()]);
        for output in outputs {
            let object = |id: &str| program.find::<Object>(id).filter(|_| game.slice.has(Thing::Hands));
            match &output.event {
                Event::Teleport { player, position, .. } if game.slice.has(Thing::Positions) => {
                    self.teleports.push_back((*player, game.place_at(&self.world, (*position).into())));
                }
                Event::Volume { volume, enabled: true, .. } => self.switched_on.extend(program.find::<Volume>(volume)),
                Event::Spawned { object, position, .. } => {
                    let serial = object.rsplit('#').next().and_then(|serial| serial.parse().ok());
                    self.copies.extend(serial.map(|serial| (serial, game.place_at(&self.world, (*position).into()))));
                }
                Event::Grabbed { object: id, .. } if let Some(object) = object(id) => {
                    self.world.at.objects.remove(&object);
                }
                Event::Released { player, object: id, .. } if let Some(object) = object(id) => {
                    let place = self.locate(seat_of(*player));
                    game.lay(&mut self.world.at, object, place);
                }
                Event::Placed { object: id, at, .. } if let Some((object, at)) = object(id).zip(object(at)) => {
                    let position = program.placed_within(at, Default::default()).translation.into();
                    let place = game.place_at(&self.world, position);
                    game.lay(&mut self.world.at, object, place);
                }
                event => self.world.at.is_over |= is_an_ending(event),
            }
            self.outputs.push(output);
        }
    }

    fn cross(&mut self, player: PlayerId, zone: Zone, trigger: Trigger) {
        let is_fleeting = self.game.volumes[&zone.volume].is_fleeting;
        if trigger == Trigger::Enter || !is_fleeting {
            self.play(Move::Cross(player, zone, trigger));
        }
        if is_fleeting {
            self.world.logic.retain_zones(|it| *it != zone);
        }
    }

    /// In the order in which a game would: volumes that have turned on, then conversations, teleports and movers.
    fn follow_up(&mut self) {
        for _ in 0..MOST_SEQUELS {
            let is_unread = |(owner, said): (_, &Said)| (!matches!(said, Said::Choices(_))).then_some(owner);
            let reader = self.world.logic.conversations().find_map(is_unread);
            if !self.switched_on.is_empty() {
                let switched_on = mem::take(&mut self.switched_on);
                (0..self.ranges.len()).for_each(|seat| self.notice(seat, &switched_on));
            } else if let Some(owner) = reader {
                self.play(Move::Respond(owner, None));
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

    fn teleport(&mut self, player: PlayerId, to: Ix<Place>) {
        let (game, seat) = (self.game, seat_of(player));
        let arrives_in = &game.ground[to].volumes;
        let stays_in = &game.ground[self.ranges[seat][0]].volumes;
        let left =
            self.world.logic.inside(player).iter().filter(|zone| zone.copy != 0 || !arrives_in.contains(&zone.volume));
        let left = Vec::from_iter(left.copied());
        // From now on, where they stood before can make no more difference.
        self.ranges[seat] = vec![game.resting(to)];
        left.into_iter().for_each(|zone| self.play(Move::Cross(player, zone, Trigger::Exit)));
        for &volume in arrives_in.iter().filter(|it| !(stays_in.contains(it) && game.volumes[it].is_fleeting)) {
            self.cross(player, volume.into(), Trigger::Enter);
        }
    }
}

impl Game<'_> {
    /// An object that is put down where it began is as if it had never been moved.
    pub(super) fn lay(&self, at: &mut Whereabouts, object: Ix<Object>, place: Ix<Place>) {
        let place = self.ground.resting_place(self.resting(place));
        match self.homes.get(&object).map(Vec::as_slice) {
            Some([home]) if home.place == self.resting(place) => at.objects.remove(&object),
            _ => at.objects.insert(object, Some(self.resting(place))),
        };
    }
}
