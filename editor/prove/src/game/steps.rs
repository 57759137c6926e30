//! The steps that are open in a state: the logic's own moves, less those that are out of reach or make no difference.

use glam::Vec3;
use throughline_runtime::internal::{Ix, Logic, Mount, Move, Zone};
use throughline_runtime::{PlayerId, Target};
use throughline_schemas::Time;
use throughline_schemas::content::{Object, Sense, Trigger, Verb, Volume};
use throughline_world::Barrier;

use super::{Game, Licence, Step, World, player_at, seat_of};
use crate::analysis::{Deed, Subject};
use crate::ground::{Passage, Place};

/// How near to a deadline a generous search lets a player wait.
const LAST_MOMENT: Time = Time::from_millis(20);

impl Game<'_> {
    /// The conditions of links are each player's own, and are not told here.
    pub fn is_up(&self, world: &World, barrier: Barrier) -> bool {
        match barrier {
            Barrier::Door(door) => world.logic.flag(self.study.compiled, self.locks[door as usize]),
            Barrier::Pose { mover, pose } => {
                world.at.motion.pose(self.study.world.movers(), mover as usize) == pose as usize
            }
            Barrier::Link(_) => false,
        }
    }

    pub fn is_there(&self, world: &World, place: Ix<Place>) -> bool {
        !self.ground[place].gate.iter().any(|barrier| self.is_up(world, *barrier))
    }

    pub fn place_at(&self, world: &World, point: Vec3) -> Ix<Place> {
        self.ground.place_at(point, &|barrier| self.is_up(world, barrier))
    }

    fn is_open(&self, world: &World, passage: &Passage) -> bool {
        passage.barrier.is_none_or(|barrier| !self.is_up(world, barrier)) && self.is_there(world, passage.to)
    }

    fn may_take(&self, logic: &Logic, player: PlayerId, passage: &Passage) -> bool {
        let (program, Some(Barrier::Link(link))) = (self.study.compiled, passage.barrier) else { return true };
        program
            .find(&self.study.level.links[link as usize].id)
            .is_some_and(|link| logic.can_take(program, link, player))
    }

    /// How long until the state next changes by itself, or a mover comes to a stop.
    pub fn next_deadline(&self, world: &World) -> Option<Time> {
        world.logic.next_deadline(self.study.compiled).into_iter().chain(world.at.motion.next_stop()).min()
    }

    /// Whether nothing comes of going through it, either way.
    fn is_quiet(&self, logic: &Logic, passage: &Passage) -> bool {
        let program = self.study.compiled;
        let is_silent = |volume: Ix<Volume>| {
            !logic.flag(program, program.volumes[volume].enabled)
                || self.volumes[&volume].spent.as_ref().is_some_and(|all| all.iter().all(|it| logic.flag(program, *it)))
        };
        !matches!(passage.barrier, Some(Barrier::Link(_)))
            && !self.islands.contains_key(&passage.to)
            && passage.crossings.iter().all(|(volume, _)| is_silent(*volume))
    }

    /// Where someone who has come to a place is left standing.
    pub fn resting(&self, place: Ix<Place>) -> Ix<Place> {
        self.islands.get(&place).copied().unwrap_or(place)
    }

    /// The places that can be walked between with nothing coming of it, in order.
    pub fn region(&self, world: &World, from: Ix<Place>) -> Vec<Ix<Place>> {
        let (mut region, mut next) = (vec![self.resting(from)], 0);
        while let Some(&place) = region.get(next) {
            next += 1;
            for passage in &self.ground[place].passages {
                if !region.contains(&passage.to) && self.is_open(world, passage) && self.is_quiet(&world.logic, passage)
                {
                    region.push(passage.to);
                }
            }
        }
        region.sort();
        region
    }

    /// A player's region. It is a single place while they are in a volume that is no part of the ground.
    pub fn range_of(&self, world: &World, seat: usize) -> Vec<Ix<Place>> {
        let place = world.at.players[seat];
        if self.roaming_zone(&world.logic, seat).is_some() { vec![place] } else { self.region(world, place) }
    }

    pub(super) fn roaming_zone(&self, logic: &Logic, seat: usize) -> Option<Zone> {
        let roams = |zone: &Zone| self.volumes.get(&zone.volume).is_some_and(|it| it.roams_from.is_some());
        logic.inside(player_at(seat)).iter().copied().find(roams)
    }

    /// From where in a range an object can be handled, or with none, a zone entered. `None` if it is from anywhere.
    pub(super) fn spots_for(&self, world: &World, step: &Step, range: &[Ix<Place>]) -> Option<Vec<(Ix<Place>, Vec3)>> {
        let (program, is_generous) = (self.study.compiled, self.licence == Licence::Generous);
        let spot = |place: Ix<Place>| vec![(self.resting(place), self.ground[self.resting(place)].spot)];
        let mut spots = match *step {
            Step::Play(Move::Interact(_, _, Verb::Release | Verb::Throw)) => return None,
            Step::Play(Move::Interact(_, object, _) | Move::Paint(_, object, _) | Move::Open(_, object, _)) => {
                let holder = world
                    .logic
                    .players()
                    .find(|it| world.logic.held(*it).is_some_and(|held| self.is_part(object, held)));
                match (holder, program.lineage(object).find_map(|it| world.at.objects.get(&it))) {
                    (Some(holder), _) => self.range_of(world, seat_of(holder)).into_iter().flat_map(spot).collect(),
                    _ if is_generous && program.lineage(object).any(|it| self.drifting.contains(&it)) => return None,
                    (None, Some(lying)) => lying.map(spot).unwrap_or_default(),
                    (None, None) => {
                        let stances = self.homes.get(&object).into_iter().flatten();
                        let clear = stances.filter(|it| !it.unless.iter().any(|barrier| self.is_up(world, *barrier)));
                        clear.map(|stance| (stance.place, stance.spot)).collect()
                    }
                }
            }
            Step::Enter(_, zone) if zone.copy != 0 => {
                spot(world.at.copies[world.logic.copies(program).position(|it| it == zone)?])
            }
            Step::Enter(_, zone) if is_generous && self.is_carried(zone.volume) => return None,
            Step::Enter(_, zone) => spot(self.volumes[&zone.volume].roams_from?),
            _ => return None,
        };
        spots.retain(|(place, _)| range.contains(place));
        Some(spots)
    }

    fn is_part(&self, part: Ix<Object>, whole: Ix<Object>) -> bool {
        self.study.compiled.lineage(part).any(|it| it == whole)
    }

    fn is_carried(&self, volume: Ix<Volume>) -> bool {
        self.study.compiled.volumes[volume].mount != Mount::Level
    }

    pub fn steps(&self, world: &World) -> Vec<(Deed, Step)> {
        let ranges = Vec::from_iter((0..self.study.players).map(|seat| self.range_of(world, seat)));
        let mut steps = Vec::new();
        let moves = world.logic.moves(self.study.compiled).into_iter();
        let stop =
            world.at.motion.next_stop().filter(|stop| Some(*stop) < world.logic.next_deadline(self.study.compiled));
        steps.extend(moves.filter_map(|chosen| match (deed_of(&chosen)?, stop) {
            (Deed::Wait, Some(stop)) => Some((Deed::Wait, Step::Play(Move::Linger(stop)))),
            (deed, _) => Some((deed, Step::Play(chosen))),
        }));
        for (seat, range) in ranges.iter().enumerate() {
            self.walks(world, seat, range, &mut steps);
            self.inputs(player_at(seat), &mut steps);
        }
        if self.deeds.contains_key(&Deed::Agents) {
            self.agents(&world.logic, &mut steps);
        }
        if self.licence == Licence::Generous {
            self.left_out(world, &mut steps);
        }
        steps.retain(|(deed, step)| {
            let range = step.player().map_or(&[][..], |player| &ranges[seat_of(player)]);
            self.deeds.contains_key(deed) && self.spots_for(world, step, range).is_none_or(|spots| !spots.is_empty())
        });
        steps
    }

    fn walks(&self, world: &World, seat: usize, range: &[Ix<Place>], steps: &mut Vec<(Deed, Step)>) {
        let (logic, player) = (&world.logic, player_at(seat));
        let roaming = self
            .roaming()
            .map(Zone::from)
            .filter(|zone| self.study.compiled.carried.values().flatten().all(|it| *it != zone.volume));
        let copies = logic.copies(self.study.compiled).filter(|zone| self.volumes.contains_key(&zone.volume));
        for zone in roaming.chain(copies) {
            steps.push(match logic.inside(player).contains(&zone) {
                true => (Deed::Walk, Step::Play(Move::Cross(player, zone, Trigger::Exit))),
                false => (Deed::Touch(zone.volume), Step::Enter(player, zone)),
            });
        }
        for &place in range.iter().filter(|_| self.roaming_zone(logic, seat).is_none()) {
            for (position, passage) in self.ground[place].passages.iter().enumerate() {
                let deed = match passage.crossings[..] {
                    [(volume, _)] if self.islands.contains_key(&passage.to) => Deed::Touch(volume),
                    _ if !self.is_open(world, passage) || self.is_quiet(logic, passage) => continue,
                    _ if self.may_take(logic, player, passage) => Deed::Walk,
                    _ => continue,
                };
                steps.push((deed, Step::Walk(player, place, position)));
            }
        }
    }

    fn inputs(&self, player: PlayerId, steps: &mut Vec<(Deed, Step)>) {
        for &deed in self.deeds.range(Deed::Set(Ix::new(0))..).map(|(deed, _)| deed) {
            match deed {
                Deed::Set(slot) => {
                    let (values, _) =
                        self.study.values.range(Subject::Slot(slot), &self.study.compiled.slots[slot].domain);
                    steps.extend(values.into_iter().map(|value| (deed, Step::Play(Move::Set(player, slot, value)))));
                }
                Deed::Raise(signal) => steps.push((deed, Step::Play(Move::Raise(player, signal)))),
                _ => {}
            }
        }
    }

    /// Where bodies are is the game's business, so an agent may sense anything and may succeed or fail at any moment.
    fn agents(&self, logic: &Logic, steps: &mut Vec<(Deed, Step)>) {
        let (program, mut moves) = (self.study.compiled, Vec::new());
        for (agent, mind) in program.agents.iter().map(|(it, _)| (it, logic.mind(it))).filter(|(_, mind)| mind.awake) {
            moves.extend(mind.doing.iter().flat_map(|_| [true, false]).map(|success| Move::Finish(agent, success)));
            for &sensor in mind.parts().flat_map(|part| &program.parts[part].sensors) {
                let targets: Vec<_> = match &program.sensors[sensor].content.sense {
                    Sense::Microphone { .. } | Sense::Other => vec![Target::Point([0.0; 3])],
                    Sense::Camera { looks_for, .. } if looks_for.is_empty() => {
                        logic.players().map(Target::Player).collect()
                    }
                    Sense::Camera { looks_for, .. } => {
                        let placed = program.objects.values().map(|it| &it.content).filter(|it| it.has_tag(looks_for));
                        let id = placed.map(|it| it.id.shared()).next().unwrap_or_else(|| looks_for.as_str().into());
                        vec![Target::Object(id)]
                    }
                };
                moves.extend(targets.into_iter().map(|target| Move::Sense(agent, sensor, target)));
            }
        }
        steps.extend(moves.into_iter().map(|it| (Deed::Agents, Step::Play(it))));
    }

    fn left_out(&self, world: &World, steps: &mut Vec<(Deed, Step)>) {
        let (program, logic) = (self.study.compiled, &world.logic);
        let almost = self.next_deadline(world).filter(|it| *it > LAST_MOMENT).map(|it| it - LAST_MOMENT);
        steps.extend(almost.map(|time| (Deed::Wait, Step::Play(Move::Linger(time)))));
        for player in logic.players() {
            let entries =
                program.sections.iter().filter(|(_, it)| it.content.entry && logic.conversations().next().is_some());
            steps.extend(entries.map(|(section, _)| (Deed::Talk, Step::Play(Move::Talk(player, section)))));
        }
    }
}

/// `None` for the moves that the ground stands in for.
fn deed_of(chosen: &Move) -> Option<Deed> {
    Some(match *chosen {
        Move::Interact(_, _, Verb::Release) => Deed::Release,
        Move::Interact(_, object, verb) => Deed::Handle(object, verb as u8),
        Move::Paint(_, object, _) | Move::Open(_, object, _) => Deed::Operate(object),
        Move::Reply(_, reply) => Deed::Reply(reply),
        Move::Vote(..) | Move::Hit(..) => Deed::Compete,
        Move::Talk(..) | Move::Respond(..) => Deed::Talk,
        Move::Connect(..) => Deed::Connect,
        Move::Wait => Deed::Wait,
        _ => return None,
    })
}

impl Step {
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
                | Move::Connect(player, ..)
                | Move::Set(player, ..)
                | Move::Raise(player, _),
            ) => Some(player),
            Self::Start | Self::Play(Move::Wait | Move::Linger(_) | Move::Sense(..) | Move::Finish(..)) => None,
        }
    }
}
