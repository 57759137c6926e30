//! Writes the key by which a search over the game's states tells them apart.

use std::hash::{Hash, Hasher};

use throughline_schemas::Time;
use throughline_schemas::content::Level;

use super::matches::MatchId;
use super::{Context, Logic};
use crate::copy_id::CopyId;
use crate::program::{Block, Compiled, Ix};
use crate::{PlayerId, RunId, Value};

/// Lengths and types that the program fixes are left out, and whatever has a serial goes by its rank.
pub struct Key<'a> {
    pub program: &'a Compiled,
    pub logic: &'a Logic,
    bytes: Vec<u8>,
    /// The serials and ids of the spawned objects that matter.
    carriers: Vec<(u64, &'a str)>,
}

/// Lets state that holds nothing but positions and small numbers write itself.
impl Hasher for Key<'_> {
    fn write(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
    }

    fn write_usize(&mut self, count: usize) {
        self.count(count);
    }

    fn write_isize(&mut self, variant: isize) {
        self.count(variant as usize);
    }

    fn write_u32(&mut self, number: u32) {
        self.number(number.into());
    }

    fn write_u64(&mut self, number: u64) {
        self.number(number);
    }

    fn finish(&self) -> u64 {
        self.bytes.len() as u64
    }
}

impl<'a> Key<'a> {
    pub fn new(program: &'a Compiled, logic: &'a Logic) -> Self {
        let carriers = logic.spawns.carriers(program).map(|it| (it.serial, &*it.id)).collect();
        Self { program, logic, bytes: Vec::new(), carriers }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Seven bits to a byte, so that the usual small numbers take one.
    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    pub fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    pub fn optional(&mut self, count: Option<usize>) {
        self.count(count.map_or(0, |count| count + 1));
    }

    pub fn copy(&mut self, serial: u64) {
        if !self.carriers.is_empty() {
            self.optional(self.carriers.iter().position(|carrier| carrier.0 == serial));
        }
    }

    pub fn player(&mut self, player: Option<PlayerId>) {
        self.optional(player.map(|player| player.0 as usize));
    }

    pub fn level(&mut self, level: Ix<Level>) {
        if self.program.levels.all.len() > 1 {
            self.count(level.position());
        }
    }

    pub fn time_until(&mut self, due: Time) {
        self.number((due - self.logic.now).micros() as u64);
    }

    pub fn run(&mut self, run: Option<RunId>) {
        self.optional(run.and_then(|run| self.logic.rank_of_run(self.program, run)));
    }

    fn object(&mut self, id: &str) {
        if !self.carriers.is_empty() {
            self.optional(self.carriers.iter().position(|carrier| carrier.1 == id));
        }
        // Where players can be sent to an object, it matters which placed one a parameter or a source is.
        if self.program.levels.teleports {
            if CopyId::parse(id).is_some() { "" } else { id }.hash(self);
        }
    }

    /// Every match that is over is as good as any other.
    pub fn match_id(&mut self, id: Option<MatchId>) {
        if !self.program.minigames.all.is_empty() {
            self.optional(id.map(|id| self.logic.matches.with_id(id).map_or(0, |rank| rank + 1)));
        }
    }

    pub fn context(&mut self, Context { player, source, instance, host, parameters, because: _ }: &Context) {
        self.match_id(*instance);
        if !self.program.agents.all.is_empty() {
            host.hash(self);
        }
        self.player(*player);
        self.object(source.as_deref().unwrap_or_default());
        self.values(parameters);
    }

    /// A caller's effects that wait for an end.
    pub fn callback(&mut self, callback: &Option<(Ix<Block>, Context)>) {
        self.optional(callback.as_ref().map(|(block, _)| block.position()));
        if let Some((_, context)) = callback {
            self.context(context);
        }
    }

    pub fn values(&mut self, values: &[Value]) {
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
