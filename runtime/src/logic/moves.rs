//! The moves that a search can make: inputs whose ids are resolved, and which leave out where things are.

use std::collections::BTreeSet;

use throughline_schemas::Time;
use throughline_schemas::content::{
    Agent, File, Level, Minigame, NavLink, Object, Quest, Reply, Section, Sensor, Signal, Trigger, Verb, Volume,
};

use super::devices::Canvas;
use super::machines::{flows, quests, signals};
use super::players::Zone;
use super::{
    Context, Logic, Notice, Turn, agents, boards, devices, dialogue, hands, matches, occupants, players, values,
};
use crate::program::{Compiled, Expr, Ix, Map, Mount, Pair, Slot};
use crate::{Oracle, Output, PlayerId, Target, Value};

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
    /// Closes a conversation that allows that.
    EndTalk(PlayerId),
    /// Gives up a quest that allows that.
    Abandon(PlayerId, Ix<Quest>),
    /// Ties a string that makes a difference to some question, or takes it off.
    Connect(PlayerId, Pair, bool),
    /// Waits for the next deadline.
    Wait,
    // The moves below are never offered, since what they range over is for the search to say.
    /// Waits for less than that.
    Linger(Time),
    /// The game's own code sets a variable, a tag or an item's count.
    Set(PlayerId, Ix<Slot>, Value),
    /// The game's own code raises a signal.
    Raise(PlayerId, Ix<Signal>),
    /// The game's own code puts a player in a minigame's queue.
    Queue(PlayerId, Ix<Minigame>),
    Leave(PlayerId),
    /// The game has moved a player to a level.
    Arrive(PlayerId, Ix<Level>),
    /// An object has come into a volume, or gone out.
    Notice(Ix<Volume>, Ix<Object>, bool),
    Sense(Ix<Agent>, Ix<Sensor>, Target),
    /// An agent's action ends, in success or not.
    Finish(Ix<Agent>, bool),
}

impl Logic {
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

    /// The moves that are possible now. Players join only up to the fewest that the project allows.
    pub fn moves(&self, program: &Compiled) -> Vec<Move> {
        if self.players.len() < program.players.as_ref().map_or(1, |players| *players.start()) as usize {
            return vec![Move::Join(PlayerId(self.players().last().map_or(1, |last| last.0 + 1)))];
        }
        let placed = program.levels.volumes.iter().filter(|(_, volume)| !matches!(volume.mount, Mount::Template(_)));
        let zones = placed.map(|(volume, _)| Zone::from(volume)).chain(self.copies(program));
        let zones: Vec<_> = zones.filter(|zone| self.can_enter(program, *zone)).collect();

        let mut moves = Vec::new();
        for player in self.players() {
            if !self.is_held(player) {
                let inside = self.inside(player);
                for &zone in zones.iter().filter(|zone| self.level_of(program, **zone) == self.level(player)) {
                    let trigger = if inside.contains(&zone) { Trigger::Exit } else { Trigger::Enter };
                    moves.push(Move::Cross(player, zone, trigger));
                }
                self.handling_moves(program, player, &mut moves);
            }
            moves.extend(self.machines.abandonable(program, player).map(|quest| Move::Abandon(player, quest)));
            self.talking_moves(program, player, &mut moves);
            for pair in program.boards.telling_pairs() {
                moves.push(Move::Connect(player, pair, !self.is_tied(pair)));
            }
            let awaited = self.machines.instances().iter().flat_map(|it| it.awaited(program, player));
            moves.extend(BTreeSet::from_iter(awaited).into_iter().map(|reply| Move::Reply(player, reply)));
        }
        self.match_moves(program, &mut moves);
        if self.deadlines(program).next().is_some() {
            moves.push(Move::Wait);
        }
        moves
    }

    fn handling_moves(&self, program: &Compiled, player: PlayerId, moves: &mut Vec<Move>) {
        let level = self.level(player);
        for (object, placed) in
            program.levels.objects.iter().filter(|(_, it)| Some(it.level) == level && it.can_be_handled())
        {
            moves.extend(self.verbs(program, player, object).map(|verb| Move::Interact(player, object, verb)));
            if placed.surface.is_some() {
                moves.push(Move::Paint(player, object, !self.devices.is_covered(program, object)));
            }
            moves.extend(placed.files.indices().map(|file| Move::Open(player, object, file)));
        }
    }

    fn talking_moves(&self, program: &Compiled, player: PlayerId, moves: &mut Vec<Move>) {
        match self.dialogue.of(Some(player)) {
            Some(talk) if talk.open_choices().next().is_none() => moves.push(Move::Respond(Some(player), None)),
            Some(talk) => {
                moves.extend(talk.open_choices().map(|(choice, _)| Move::Respond(Some(player), Some(choice))));
                if talk.is_closable() {
                    moves.push(Move::EndTalk(player));
                }
            }
            None => {
                moves.extend(program.dialogue.entries().map(|section| Move::Talk(player, section)));
            }
        }
    }

    fn match_moves(&self, program: &Compiled, moves: &mut Vec<Move>) {
        for queued in self.matches.queue() {
            let others =
                self.matches.ballot(program, queued.minigame).into_iter().filter(|map| Some(*map) != queued.vote);
            moves.extend(others.map(|map| Move::Vote(queued.player, map)));
        }
        if program.minigames.credits_kills {
            for players in self.matches.all().iter().map(|game| &game.players) {
                for by in players {
                    moves.extend(players.iter().filter(|on| by.can_hit(on)).map(|on| Move::Hit(by.id, on.id)));
                }
            }
        }
    }

    /// Makes a move, and returns what the logic has to say about it. One that is refused changes nothing.
    pub fn play(
        &mut self,
        program: &Compiled,
        chosen: Move,
        oracle: &mut dyn Oracle,
    ) -> impl Iterator<Item = Output> + use<> {
        let mut notices = Vec::new();
        let turn = &mut Turn::new(program, self, oracle, &mut notices);
        turn.remarks = None;
        turn.begin();
        match chosen {
            // It is offered all the same, so that what is on offer does not depend on every object's flags.
            Move::Interact(_, object, _) | Move::Paint(_, object, _) | Move::Open(_, object, _)
                if !turn.logic.is_there(program, object) => {}
            Move::Join(player) => players::join(turn, player, program.levels.start, None),
            Move::Leave(player) => players::leave(turn, player),
            Move::Queue(player, minigame) => _ = matches::enqueue(turn, player, minigame),
            Move::Arrive(player, level) => players::arrive(turn, player, level),
            Move::Notice(volume, object, inside) => occupants::notice(turn, volume, object, inside),
            Move::Cross(player, zone, trigger) => _ = players::cross(turn, player, zone, trigger),
            Move::Interact(player, object, verb) => hands::interact(turn, player, object, verb, None),
            Move::Paint(player, object, cover) => devices::paint(turn, player, object, Canvas::WHOLE, !cover),
            Move::Open(player, object, file) => devices::show(turn, player, object, Some(file)),
            Move::Reply(player, reply) => flows::give_reply(turn, reply, Some(player)),
            Move::Vote(player, map) => _ = matches::vote(turn, player, &program.minigames.maps[map].name),
            Move::Hit(player, victim) => _ = matches::hit(turn, player, victim),
            Move::Talk(player, section) => _ = dialogue::start_for_the_game(turn, section, Some(player)),
            Move::EndTalk(player) => _ = dialogue::end(turn, Some(player)),
            Move::Abandon(player, quest) => _ = quests::give_up(turn, quest, Some(player)),
            Move::Respond(player, choice) => _ = dialogue::respond(turn, player, choice),
            Move::Connect(player, pair, connected) => _ = boards::connect(turn, pair, connected, Some(player)),
            Move::Wait => wait_for(turn, turn.logic.next_deadline(program).unwrap_or_default()),
            Move::Linger(time) => wait_for(turn, time),
            Move::Set(player, slot, value) => _ = values::assign(turn, slot, value, &Context::of(Some(player))),
            Move::Raise(player, signal) => signals::raise(turn, signal, false, Some(player)),
            Move::Sense(agent, sensor, target) => _ = agents::sense(turn, agent, sensor, target, [0.0; 3]),
            Move::Finish(agent, success) => _ = agents::finish_action(turn, agent, success),
        }
        turn.settle();
        notices.into_iter().map(|(Notice::Output(output) | Notice::Near(output, ..))| output)
    }
}

fn wait_for(turn: &mut Turn, time: Time) {
    let until = turn.logic.now + time;
    while turn.logic.now < until {
        turn.pass_time(until);
    }
}
