//! What a search over the game's states needs: the moves that are possible, and a key that tells states apart.

use std::collections::BTreeSet;

use throughline_schemas::Time;
use throughline_schemas::content::{File, Object, Reply, Trigger, Verb};

use super::timers::{Alarm, Timer, Wait};
use super::{Canvas, Context, Instance, Logic, Turn, Zone};
use crate::program::{Awaited, Compiled, Ix, Mount};
use crate::{Oracle, PlayerId, RunId, Value};

/// Something that a player can do, with no regard to where things are.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Join(PlayerId),
    Cross(PlayerId, Zone, Trigger),
    Interact(PlayerId, Ix<Object>, Verb),
    /// Covers a whole surface, or wipes it.
    Paint(PlayerId, Ix<Object>, bool),
    Open(PlayerId, Ix<Object>, Ix<File>),
    /// The game gives a reply that a flow waits for.
    Reply(PlayerId, Ix<Reply>),
    /// Waits for the next deadline.
    Wait,
}

impl Logic {
    /// The timers that can change the state. The others belong to runs that are only seen and heard.
    fn deadlines<'a>(&'a self, program: &'a Compiled) -> impl Iterator<Item = &'a Timer> {
        self.timers.iter().filter(|timer| match timer.alarm {
            Alarm::Run(id) => (self.runs.iter().find(|run| run.id == id)).is_some_and(|run| {
                run.then.is_some() || !program.timelines[run.timeline].cosmetic || self.is_awaited(program, id)
            }),
            Alarm::Effects(..) | Alarm::Cooldown(..) | Alarm::Hook(..) | Alarm::Wake(_) => true,
        })
    }

    fn is_awaited(&self, program: &Compiled, run: RunId) -> bool {
        let mut players = self.instances.iter().filter(|instance| instance.playing == Some(run));
        players.any(|instance| instance.at(program).transitions.iter().any(|it| it.awaits == Awaited::Timeline))
    }

    /// How long until the state next changes by itself.
    pub fn next_deadline(&self, program: &Compiled) -> Option<Time> {
        self.deadlines(program).next().map(|timer| timer.due - self.now)
    }

    /// The moves that are possible now. Players join only up to the fewest that the project allows.
    pub fn moves(&self, program: &Compiled) -> Vec<Move> {
        if self.ending.is_some() {
            return Vec::new();
        }
        if self.players.len() < program.players.as_ref().map_or(1, |players| *players.start()) as usize {
            return vec![Move::Join(PlayerId(self.players.last().map_or(1, |last| last.id.0 + 1)))];
        }
        let placed = program.volumes.iter().filter(|(_, volume)| !matches!(volume.mount, Mount::Template(_)));
        let zones = placed.map(|(volume, _)| Zone::from(volume)).chain(self.copies(program));
        let zones: Vec<_> = zones.filter(|zone| self.can_enter(program, *zone)).collect();

        let mut moves = Vec::new();
        for player in &self.players {
            moves.extend(zones.iter().map(|zone| {
                Move::Cross(player.id, *zone, if player.inside.contains(zone) { Trigger::Exit } else { Trigger::Enter })
            }));
            for (object, _) in program.objects.iter().filter(|(_, placed)| placed.in_play) {
                self.handlings(program, player.id, object, &mut moves);
            }
            let awaited: BTreeSet<_> = self.instances.iter().flat_map(|it| it.awaited(program, player.id)).collect();
            moves.extend(awaited.into_iter().map(|reply| Move::Reply(player.id, reply)));
        }
        moves.extend(self.next_deadline(program).map(|_| Move::Wait));
        moves
    }

    fn handlings(&self, program: &Compiled, player: PlayerId, object: Ix<Object>, moves: &mut Vec<Move>) {
        let verbs = self.verbs(program, player, object);
        moves.extend(verbs.map(|verb| Move::Interact(player, object, verb)));
        let placed = &program.objects[object];
        moves.extend(placed.surface.map(|_| Move::Paint(player, object, !self.is_covered(program, object))));
        moves.extend(placed.files.iter().map(|(file, _)| Move::Open(player, object, file)));
    }

    /// Makes a move, and drops what the logic has to say about it.
    pub fn play(&mut self, program: &Compiled, chosen: Move, oracle: &mut dyn Oracle) {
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
            Move::Wait => {
                let until = turn.logic.now + turn.logic.next_deadline(program).unwrap_or_default();
                while turn.logic.now < until {
                    turn.pass_time(until);
                }
            }
        }
        turn.settle();
    }

    /// Equal for two states from which the same things can follow. It holds times remaining and never the clock, and
    /// leaves out the dice, the counters behind ids, and what no rule depends on: single marks of paint, the file that
    /// a terminal shows, and objects that carry no volume.
    pub fn key(&self, program: &Compiled) -> Vec<u8> {
        let carriers = || self.spawned.iter().filter(|spawned| !program.carried[spawned.template].is_empty());
        let mut key = Key { bytes: Vec::new(), carriers: carriers().map(|it| (it.serial, &*it.id)).collect() };
        key.count(key.carriers.len());
        for carrier in carriers() {
            key.count(carrier.template.position());
            key.count(carrier.spent.len());
            carrier.spent.iter().for_each(|hook| key.count(hook.position()));
        }
        let covered = || self.canvases.keys().filter(|object| self.is_covered(program, **object));
        key.count(covered().count());
        covered().for_each(|object| key.count(object.position()));
        key.count(usize::from(self.started));
        key.optional(self.ending.map(Ix::position));
        key.values(&self.world);
        key.count(self.players.len());
        for player in &self.players {
            key.count(player.id.0 as usize);
            key.values(&player.values);
            key.count(player.inside.len());
            for zone in &player.inside {
                key.count(zone.volume.position());
                key.copy(zone.copy);
            }
            key.optional(player.held.map(Ix::position));
        }
        key.count(self.instances.len());
        self.instances.iter().for_each(|instance| self.instance_key(program, instance, &mut key));
        for timer in self.deadlines(program) {
            key.number((timer.due - self.now).micros() as u64);
            self.alarm_key(program, &timer.alarm, &mut key);
        }
        key.bytes
    }

    /// The time in a state is left to the timers: it matters only while one of them is still to go off.
    fn instance_key(&self, program: &Compiled, instance: &Instance, key: &mut Key) {
        let (kind, position) = instance.graph.parts();
        let fixed = [kind as usize, position, instance.state.position(), instance.cloned.into()];
        fixed.into_iter().for_each(|part| key.count(part));
        instance.counts.iter().for_each(|count| key.count(*count as usize));
        let is_read = program.counted.contains(&instance.graph);
        key.optional(is_read.then_some(instance.completed as usize));
        key.context(&instance.context);
        key.optional(instance.then.as_ref().map(|(block, _)| block.position()));
        instance.then.iter().for_each(|(_, context)| key.context(context));
        let is_its_run = |timer: &Timer| matches!(timer.alarm, Alarm::Run(run) if Some(run) == instance.playing);
        key.optional(instance.playing.and_then(|_| self.deadlines(program).position(is_its_run)));
        key.count(instance.replies.len());
        for (reply, player) in &instance.replies {
            key.count(reply.position());
            key.optional(player.map(|player| player.0 as usize));
        }
        key.count(instance.used.len());
        instance.used.iter().for_each(|object| key.count(object.position()));
    }

    fn alarm_key(&self, program: &Compiled, alarm: &Alarm, key: &mut Key) {
        match alarm {
            Alarm::Effects(block, context) => {
                key.count(0);
                key.count(block.position());
                key.context(context);
            }
            Alarm::Cooldown(timeline, player) => {
                key.count(1);
                key.count(timeline.position());
                key.optional(player.map(|player| player.0 as usize));
            }
            Alarm::Hook(wait, firing) => {
                key.count(3 + *wait as usize);
                key.count(firing.hook.position());
                key.copy(firing.copy);
                let shared = *wait == Wait::Cooldown && !program.hooks[firing.hook].cooldown_per_player;
                key.optional((!shared).then_some(firing.player.0 as usize));
            }
            Alarm::Wake(serial) => {
                key.count(6);
                key.optional(self.instances.iter().position(|instance| instance.serial == *serial));
            }
            Alarm::Run(id) => {
                let Some(run) = self.runs.iter().find(|run| run.id == *id) else { return };
                key.count(2);
                key.count(run.timeline.position());
                key.count(run.next_cue);
                key.context(&run.context);
                let is_parent = |timer: &Timer| matches!(timer.alarm, Alarm::Run(other) if Some(other) == run.parent);
                key.optional(self.deadlines(program).position(is_parent));
                key.optional(run.then.as_ref().map(|(block, _)| block.position()));
                run.then.iter().for_each(|(_, context)| key.context(context));
            }
        }
    }
}

/// Lengths and types that the program fixes are left out.
struct Key<'a> {
    bytes: Vec<u8>,
    /// The serials and ids of the spawned objects that matter. The key holds their ranks.
    carriers: Vec<(u64, &'a str)>,
}

impl Key<'_> {
    /// Seven bits to a byte, so that the usual small numbers take one.
    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    fn optional(&mut self, count: Option<usize>) {
        self.count(count.map_or(0, |count| count + 1));
    }

    fn copy(&mut self, serial: u64) {
        if !self.carriers.is_empty() {
            self.optional(self.carriers.iter().position(|carrier| carrier.0 == serial));
        }
    }

    fn object(&mut self, id: &str) {
        if !self.carriers.is_empty() {
            self.optional(self.carriers.iter().position(|carrier| carrier.1 == id));
        }
    }

    fn context(&mut self, context: &Context) {
        self.optional(context.player.map(|player| player.0 as usize));
        self.object(context.source.as_deref().unwrap_or_default());
        self.values(&context.parameters);
    }

    fn values(&mut self, values: &[Value]) {
        for value in values {
            match value {
                Value::Bool(truth) => self.count(usize::from(*truth)),
                Value::Int(number) => self.number(*number as u64),
                Value::Number(number) => self.number(number.to_bits().swap_bytes()),
                Value::Text(text) => {
                    self.count(text.len());
                    self.bytes.extend(text.as_bytes());
                }
                Value::Object(id) => self.object(id),
                Value::Vector(_) | Value::Colour(_) | Value::Rotation(_) => {}
            }
        }
    }
}
