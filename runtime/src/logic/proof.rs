//! What a search over the game's states needs: the moves that are possible, and when it next changes by itself.

use std::collections::BTreeSet;

use throughline_schemas::Time;
use throughline_schemas::content::{
    Agent, File, NavLink, Object, Phase, Reply, Section, Sensor, Signal, Trigger, Verb,
};

use super::timers::{Alarm, Timer};
use super::{Canvas, Clock, Context, Logic, Notice, Turn, Zone};
use crate::program::{Awaited, Compiled, Expr, Ix, Map, Mount, Pair, Slot};
use crate::{Oracle, Output, PlayerId, RunId, Target, Value};

/// Something that a player or the game can do, with no regard to where things are.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    Join(PlayerId),
    Cross(PlayerId, Zone, Trigger),
    Interact(PlayerId, Ix<Object>, Verb),
    /// Covers a whole surface, or wipes it.
    Paint(PlayerId, Ix<Object>, bool),
    Open(PlayerId, Ix<Object>, Ix<File>),
    /// The game gives a reply that a flow waits for.
    Reply(PlayerId, Ix<Reply>),
    Vote(PlayerId, Ix<Map>),
    /// The first player hits the second.
    Hit(PlayerId, PlayerId),
    /// The game starts an entry section.
    Talk(PlayerId, Ix<Section>),
    /// Goes on from a line or a command, or with a position, by that choice.
    Respond(Option<PlayerId>, Option<usize>),
    /// Ties a string that makes a difference to some question, or takes it off.
    Connect(PlayerId, Pair, bool),
    /// Waits for the next deadline.
    Wait,
    // The moves below are never offered, since what they range over is for the search to say.
    /// Waits for less than that.
    Linger(Time),
    /// The game's own code sets a variable.
    Set(PlayerId, Ix<Slot>, Value),
    /// The game's own code raises a signal.
    Raise(PlayerId, Ix<Signal>),
    Sense(Ix<Agent>, Ix<Sensor>, Target),
    /// An agent's action ends, in success or not.
    Finish(Ix<Agent>, bool),
}

impl Logic {
    /// The timers that can change the state. The others belong to runs that are only seen and heard.
    pub(super) fn deadlines<'a>(&'a self, program: &'a Compiled) -> impl Iterator<Item = &'a Timer> {
        self.timers.iter().filter(|timer| match timer.alarm {
            Alarm::Run(id) => (self.runs.iter().find(|run| run.id == id)).is_some_and(|run| {
                let timeline = &program.timelines.all[run.timeline];
                // A door that is opened again and again would otherwise pile up runs without end.
                let is_outlasted =
                    timeline.only_moves && self.runs.iter().any(|it| it.timeline == run.timeline && it.id > id);
                run.then.is_some() || !(timeline.cosmetic || is_outlasted) || self.is_awaited(program, id)
            }),
            _ => true,
        })
    }

    fn is_awaited(&self, program: &Compiled, run: RunId) -> bool {
        let mut players = self.instances.iter().filter(|instance| instance.playing == Some(run));
        players.any(|instance| instance.at(program).transitions.iter().any(|it| it.awaits == Awaited::Timeline))
    }

    /// How long until the state next changes by itself.
    pub fn next_deadline(&self, program: &Compiled) -> Option<Time> {
        let due = |timer: &Timer| match timer.alarm {
            Alarm::Run(id) => self.runs.iter().find(|run| run.id == id).map_or(timer.due, |run| {
                let timeline = &program.timelines.all[run.timeline];
                let next = timeline.cues[run.next_cue..].iter().find(|cue| program.matters(cue));
                run.lap_start + next.map_or(timeline.duration, |cue| cue.time)
            }),
            _ => timer.due,
        };
        self.deadlines(program).map(|timer| due(timer) - self.now).min()
    }

    /// The matches whose clocks alone will bring them to their ENDING, each by its map.
    pub fn running_out(&self, program: &Compiled) -> impl Iterator<Item = Ix<Map>> {
        let runs_out = |game: &&super::Match| match game.phase {
            Phase::Active => game.rules(program).content.rounds > 0 && self.time_left(game.id, Clock::Round).is_some(),
            Phase::Overtime | Phase::SuddenDeath => self.time_left(game.id, Clock::Phase).is_some(),
            _ => false,
        };
        self.matches.iter().filter(runs_out).map(|game| game.map)
    }

    /// Whether a condition holds that is about no player, and that asks nothing of chance or of the game.
    pub fn meets(&mut self, program: &Compiled, test: &Expr) -> bool {
        let value = Turn::new(program, self, &mut (), &mut Vec::new()).evaluate(test, &Context::default());
        value.is_ok_and(|value| value.is_true())
    }

    /// Whether a link's condition holds for a player. It is tried on a copy, to roll no dice.
    pub fn can_take(&self, program: &Compiled, link: Ix<NavLink>, player: PlayerId) -> bool {
        program.levels.links[link].is_none_or(|guard| {
            Turn::new(program, &mut self.clone(), &mut (), &mut Vec::new()).holds(guard, &Context::of(Some(player)))
        })
    }

    /// Makes its outputs explain themselves.
    pub fn trace(&mut self) {
        self.traced.get_or_insert(0);
    }

    /// The moves that are possible now. Players join only up to the fewest that the project allows.
    pub fn moves(&self, program: &Compiled) -> Vec<Move> {
        if self.players.len() < program.players.as_ref().map_or(1, |players| *players.start()) as usize {
            return vec![Move::Join(PlayerId(self.players.last().map_or(1, |last| last.id.0 + 1)))];
        }
        let placed = program.levels.volumes.iter().filter(|(_, volume)| !matches!(volume.mount, Mount::Template(_)));
        let zones = placed.map(|(volume, _)| Zone::from(volume)).chain(self.copies(program));
        let zones: Vec<_> = zones.filter(|zone| self.can_enter(program, *zone)).collect();

        let mut moves = Vec::new();
        for player in &self.players {
            moves.extend(zones.iter().map(|zone| {
                Move::Cross(player.id, *zone, if player.inside.contains(zone) { Trigger::Exit } else { Trigger::Enter })
            }));
            for (object, _) in
                program.levels.objects.iter().filter(|(_, placed)| placed.in_play && placed.can_be_handled())
            {
                self.handlings(program, player.id, object, &mut moves);
            }
            match self.conversation(Some(player.id)) {
                Some(talk) if talk.open_choices().next().is_none() => moves.push(Move::Respond(Some(player.id), None)),
                Some(talk) => moves
                    .extend(talk.open_choices().map(|(position, _)| Move::Respond(Some(player.id), Some(position)))),
                None => moves.extend(
                    program
                        .dialogue
                        .sections
                        .iter()
                        .filter(|(_, it)| it.content.entry)
                        .map(|(it, _)| Move::Talk(player.id, it)),
                ),
            }
            moves.extend(
                program
                    .boards
                    .telling_pairs()
                    .into_iter()
                    .map(|pair| Move::Connect(player.id, pair, !self.connections.contains(&pair))),
            );
            let awaited: BTreeSet<_> = self.instances.iter().flat_map(|it| it.awaited(program, player.id)).collect();
            moves.extend(awaited.into_iter().map(|reply| Move::Reply(player.id, reply)));
        }
        for queued in &self.queue {
            let others = self.ballot(program, queued.minigame).into_iter().filter(|map| Some(*map) != queued.vote);
            moves.extend(others.map(|map| Move::Vote(queued.player, map)));
        }
        for players in self.matches.iter().filter(|_| program.minigames.credits_kills).map(|game| &game.players) {
            let pairs = players.iter().flat_map(|by| players.iter().map(move |on| (by, on)));
            moves.extend(pairs.filter(|(by, on)| by.can_hit(on)).map(|(by, on)| Move::Hit(by.id, on.id)));
        }
        moves.extend(self.next_deadline(program).map(|_| Move::Wait));
        moves
    }

    fn handlings(&self, program: &Compiled, player: PlayerId, object: Ix<Object>, moves: &mut Vec<Move>) {
        let verbs = self.verbs(program, player, object);
        moves.extend(verbs.map(|verb| Move::Interact(player, object, verb)));
        let placed = &program.levels.objects[object];
        moves.extend(placed.surface.map(|_| Move::Paint(player, object, !self.is_covered(program, object))));
        moves.extend(placed.files.iter().map(|(file, _)| Move::Open(player, object, file)));
    }

    /// Makes a move, and returns what the logic has to say about it. One that is refused changes nothing.
    pub fn play(
        &mut self,
        program: &Compiled,
        chosen: Move,
        oracle: &mut dyn Oracle,
    ) -> impl Iterator<Item = Output> + use<> {
        let mut notices = Vec::new();
        let mut turn = Turn::new(program, self, oracle, &mut notices);
        turn.begin();
        match chosen {
            Move::Join(player) => turn.join(player),
            Move::Cross(player, zone, trigger) => _ = turn.cross(player, zone, trigger),
            Move::Interact(player, object, verb) => turn.interact(player, object, verb, None),
            Move::Paint(player, object, cover) => turn.paint(player, object, Canvas::WHOLE, !cover),
            Move::Open(player, object, file) => turn.show(player, object, Some(file)),
            Move::Reply(player, reply) => turn.reply(reply, Some(player)),
            Move::Vote(player, map) => _ = turn.vote(player, &program.minigames.maps[map].name),
            Move::Hit(player, victim) => _ = turn.hit(player, victim),
            Move::Talk(player, section) => _ = turn.talk(section, &Context::of(Some(player)), false),
            Move::Respond(player, choice) => _ = turn.respond(player, choice),
            Move::Connect(player, pair, connected) => _ = turn.connect(pair, connected, Some(player)),
            Move::Wait => turn.wait_for(turn.logic.next_deadline(program).unwrap_or_default()),
            Move::Linger(time) => turn.wait_for(time),
            Move::Set(player, slot, value) => _ = turn.assign(slot, value, &Context::of(Some(player))),
            Move::Raise(player, signal) => turn.signal(signal, false, Some(player)),
            Move::Sense(agent, sensor, target) => _ = turn.sense(agent, sensor, target, [0.0; 3]),
            Move::Finish(agent, success) => _ = turn.finish_action(agent, success),
        }
        turn.settle();
        notices.into_iter().map(|(Notice::Output(output) | Notice::Near(output, ..))| output)
    }
}

impl Turn<'_> {
    fn wait_for(&mut self, time: Time) {
        let until = self.logic.now + time;
        while self.logic.now < until {
            self.pass_time(until);
        }
    }
}
