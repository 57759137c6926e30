//! What a search over the game's states needs: the moves that are possible, and a key that tells states apart.

use throughline_schemas::Time;
use throughline_schemas::content::{Trigger, Volume};

use super::timers::{Alarm, Timer};
use super::{Context, Logic, Turn};
use crate::program::{Compiled, Ix};
use crate::{Oracle, PlayerId, Value};

/// Something that a player can do, with no regard to where things are.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Join(PlayerId),
    Cross(PlayerId, Ix<Volume>, Trigger),
    /// Waits for the next deadline.
    Wait,
}

impl Logic {
    /// The timers that can change the state. The others belong to runs that are only seen and heard.
    fn deadlines<'a>(&'a self, program: &'a Compiled) -> impl Iterator<Item = &'a Timer> {
        self.timers.iter().filter(|timer| match timer.alarm {
            Alarm::Run(id) => (self.runs.iter().find(|run| run.id == id))
                .is_some_and(|run| run.then.is_some() || !program.timelines[run.timeline].cosmetic),
            Alarm::Effects(..) | Alarm::Cooldown(..) => true,
        })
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
        let crossings = self.players.iter().flat_map(|player| {
            program.volumes.iter().filter(|(volume, _)| self.can_enter(program, *volume)).map(|(volume, _)| {
                let trigger = if player.inside.contains(&volume) { Trigger::Exit } else { Trigger::Enter };
                Move::Cross(player.id, volume, trigger)
            })
        });
        crossings.chain(self.next_deadline(program).map(|_| Move::Wait)).collect()
    }

    /// Makes a move, and drops what the logic has to say about it.
    pub fn play(&mut self, program: &Compiled, chosen: Move, oracle: &mut dyn Oracle) {
        let mut notices = Vec::new();
        let mut turn = Turn::new(program, self, oracle, &mut notices);
        turn.begin();
        match chosen {
            Move::Join(player) => turn.join(player),
            Move::Cross(player, volume, trigger) => _ = turn.cross(player, volume, trigger),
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
    /// leaves out the dice, the counters behind ids, and objects, none of which a condition can read.
    pub fn key(&self, program: &Compiled) -> Vec<u8> {
        let mut key = Key(Vec::new());
        key.count(usize::from(self.started));
        key.optional(self.ending.map(Ix::position));
        key.values(&self.world);
        key.count(self.players.len());
        for player in &self.players {
            key.count(player.id.0 as usize);
            key.values(&player.values);
            key.count(player.inside.len());
            player.inside.iter().for_each(|volume| key.count(volume.position()));
        }
        for quest in self.quests.values() {
            key.optional(quest.node.map(Ix::position));
            quest.counts.iter().for_each(|count| key.count(*count as usize));
        }
        for timer in self.deadlines(program) {
            key.number((timer.due - self.now).micros() as u64);
            self.alarm_key(program, &timer.alarm, &mut key);
        }
        key.0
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
struct Key(Vec<u8>);

impl Key {
    /// Seven bits to a byte, so that the usual small numbers take one.
    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    fn optional(&mut self, count: Option<usize>) {
        self.count(count.map_or(0, |count| count + 1));
    }

    fn context(&mut self, context: &Context) {
        self.optional(context.player.map(|player| player.0 as usize));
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
                    self.0.extend(text.as_bytes());
                }
                Value::Vector(_) | Value::Colour(_) | Value::Rotation(_) | Value::Object(_) => {}
            }
        }
    }
}
