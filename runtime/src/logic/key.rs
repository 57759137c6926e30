//! The key by which a search over the game's states tells them apart.

use std::hash::{Hash, Hasher};

use throughline_schemas::Time;

use super::timers::{Alarm, Timer, Wait};
use super::{Context, Instance, Instances, Logic, Match, MatchId, Mind};
use crate::copy_id::CopyId;
use crate::program::{Compiled, Ix};
use crate::{Target, Value};

impl Logic {
    /// Equal for two states from which the same things can follow. It holds times remaining and never the clock, and
    /// leaves out the dice, the counters behind ids, and what no rule depends on: single marks of paint, the file that
    /// a terminal shows, blocks, and objects that carry no volume.
    pub fn key(&self, program: &Compiled) -> Vec<u8> {
        let carriers = || self.spawned.iter().filter(|spawned| !program.levels.carried[spawned.template].is_empty());
        let ids = carriers().map(|it| (it.serial, &*it.id)).collect();
        let mut key = Key {
            bytes: Vec::new(),
            carriers: ids,
            has_agents: !self.minds.is_empty(),
            has_destinations: program.levels.teleports,
            matches: (!program.minigames.maps.is_empty()).then_some(&self.matches),
        };
        key.count(key.carriers.len());
        for carrier in carriers() {
            key.count(carrier.template.position());
            key.count(carrier.spent.len());
            carrier.spent.iter().for_each(|hook| key.count(hook.position()));
            key.instance(carrier.prop.map(|prop| prop.of));
            carrier.prop.iter().for_each(|prop| (prop.purpose, prop.rider).hash(&mut key));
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
            key.count(player.saved_items.is_some().into());
            player.saved_items.iter().for_each(|items| key.values(items));
        }
        if let Some(matches) = key.matches {
            (&self.queue, matches.len()).hash(&mut key);
            matches.iter().for_each(|game| key.game(game));
        }
        key.count(self.instances.len());
        self.instances.iter().for_each(|instance| self.instance_key(program, instance, &mut key));
        if !program.dialogue.sections.is_empty() {
            self.dialogue_key(program, &mut key);
        }
        if !self.connections.is_empty() {
            Vec::from_iter(self.connections.intersection(&program.boards.telling_pairs())).hash(&mut key);
        } else if !program.boards.all.is_empty() {
            key.count(0);
        }
        self.minds.iter().for_each(|mind| self.mind_key(mind, &mut key));
        for timer in self.deadlines(program) {
            key.number((timer.due - self.now).micros() as u64);
            self.alarm_key(program, &timer.alarm, &mut key);
        }
        key.bytes
    }

    /// As [`Self::key`], for instances that were taken out of it.
    pub fn key_of(&self, program: &Compiled, Instances(instances): &Instances) -> Vec<u8> {
        let mut key = Key::default();
        instances.iter().for_each(|instance| self.instance_key(program, instance, &mut key));
        key.bytes
    }

    fn mind_key(&self, mind: &Mind, key: &mut Key) {
        let left = |until: Time| (until - self.now).micros();
        key.values(&mind.values);
        (mind.awake, mind.core, &mind.carrying, mind.doing.as_ref().map(|(action, _)| action)).hash(key);
        mind.pursuit.as_ref().map(|(goal, plan)| (goal, &plan.actions)).hash(key);
        Vec::from_iter(mind.barred.iter().map(|(action, until)| (action, left(*until)))).hash(key);
        Vec::from_iter(mind.sightings.iter().map(|it| (it.fact, left(it.until)))).hash(key);
        for target in mind.sightings.iter().map(|it| Some(&it.target)).chain([mind.focus.as_ref()]) {
            target.filter(|it| !matches!(it, Target::Point(_))).map(Target::to_string).hash(key);
        }
        for (part, sockets) in &mind.bays {
            part.hash(key);
            key.values(sockets);
        }
    }

    fn dialogue_key(&self, program: &Compiled, key: &mut Key) {
        key.optional(self.selection.map(|it| it as usize));
        key.count(self.conversations.len());
        for talk in &self.conversations {
            (talk.owner, talk.at, &talk.calls, &talk.frozen).hash(key);
            key.context(&talk.context);
            Vec::from_iter(talk.open_choices().map(|(_, beat)| beat)).hash(key);
        }
        let tallies = self.tallies.iter().map(|(it, count)| (it, self.telling(program, it.1, *count)));
        Vec::from_iter(tallies.filter(|(_, count)| *count > 0)).hash(key);
    }

    /// The time in a state is left to the timers: it matters only while one of them is still to go off.
    fn instance_key(&self, program: &Compiled, instance: &Instance, key: &mut Key) {
        let (kind, position) = instance.graph.parts();
        let fixed = [kind as usize, position, instance.state.position(), instance.cloned.into()];
        fixed.into_iter().for_each(|part| key.count(part));
        instance.counts.iter().for_each(|count| key.count(*count as usize));
        let is_read = program.machines.counted.contains(&instance.graph);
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
                let shared = *wait == Wait::Cooldown && !program.levels.hooks[firing.hook].cooldown_per_player;
                key.optional(firing.player.filter(|_| !shared).map(|player| player.0 as usize));
                key.instance(firing.instance);
            }
            Alarm::Wake(serial) => {
                key.count(6);
                key.optional(self.instances.iter().position(|instance| instance.serial == *serial));
            }
            Alarm::Match(id, clock) => {
                key.count(7);
                key.instance(Some(*id));
                clock.hash(key);
            }
            Alarm::Agent(agent) => {
                key.count(9);
                key.count(agent.position());
            }
            Alarm::Vote(minigame) => {
                key.count(8);
                key.count(minigame.position());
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
#[derive(Default)]
struct Key<'a> {
    bytes: Vec<u8>,
    /// The serials and ids of the spawned objects that matter. The key holds their ranks.
    carriers: Vec<(u64, &'a str)>,
    has_agents: bool,
    /// Players can be sent to an object, so it matters which placed one a parameter or a source is.
    has_destinations: bool,
    /// `None` in a game that has no minigame.
    matches: Option<&'a [Match]>,
}

/// Lets state that holds nothing but positions and small numbers write itself.
impl Hasher for Key<'_> {
    fn write(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
    }

    fn write_usize(&mut self, count: usize) {
        self.count(count);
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
        if self.has_destinations {
            if CopyId::parse(id).is_some() { "" } else { id }.hash(self);
        }
    }

    /// Every match that is over is as good as any other.
    fn instance(&mut self, id: Option<MatchId>) {
        if let Some(matches) = self.matches {
            self.optional(id.map(|id| matches.iter().position(|game| game.id == id).map_or(0, |rank| rank + 1)));
        }
    }

    fn game(&mut self, game: &Match) {
        let Match { map, phase, round, players, teams, spawn_point, elapsed, objectives, winner, values, .. } = game;
        (map, phase, round, players, teams, spawn_point, elapsed, objectives, winner).hash(self);
        self.values(values);
    }

    fn context(&mut self, context: &Context) {
        self.instance(context.instance);
        if self.has_agents {
            context.host.hash(self);
        }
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
