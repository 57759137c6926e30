//! Writes the rules down, from what the compiler recorded of each hook, machine, device and input.

use std::collections::BTreeMap;

use throughline_runtime::internal::{
    Access, Act, Awaited, Block, Compiled, Expr, Graph, Guard, Ix, Machine, Mount, Occasion, Op, Resource, State,
    Target,
};
use throughline_schemas::content::{Asset, Declarations, Object, Outcome, Timeline, Trigger, Variable, Verb, Volume};
use throughline_schemas::site::FilePath;
use throughline_schemas::{Project, Time};

use super::{Deed, Origin, Rule, Thing, Things, Values};

pub fn all(project: &Project, program: &Compiled, values: &Values) -> Vec<Rule> {
    let gates = program.sections.values().flat_map(|section| &section.gate.tests);
    let gates = gates.flat_map(|test| &program.guards[test.guard].access.reads);
    let gate_reads = gates.filter_map(|it| Thing::of(program, *it)).collect();
    let mut writer = Writer { project, program, gate_reads, rules: Vec::new() };
    writer.hooks();
    writer.devices();
    program.machines().for_each(|(graph, machine)| writer.machine(graph, machine));
    writer.files();
    writer.doors(values);
    writer.links();
    writer.inputs();
    writer.drop_idle_agents();
    writer.rules
}

struct Writer<'a> {
    project: &'a Project,
    program: &'a Compiled,
    /// What `available` can come to read.
    gate_reads: Things,
    rules: Vec<Rule>,
}

impl Writer<'_> {
    fn reads(&self, access: &Access) -> Things {
        let mut reads: Things = access.reads.iter().filter_map(|it| Thing::of(self.program, *it)).collect();
        if reads.contains(&Thing::Talk) {
            reads.extend(&self.gate_reads);
        }
        reads
    }

    fn include(&self, rule: &mut Rule, access: &Access) {
        rule.reads.extend(self.reads(access));
        rule.writes.extend(access.writes.iter().filter_map(|it| Thing::of(self.program, *it)));
    }

    /// What a block puts off counts as its rule's own doing, so the rule also wakes when that falls due.
    fn include_block(&self, rule: &mut Rule, block: &Block) {
        self.include(rule, &block.access);
        for (op, later) in block.all_ops().filter_map(|op| Some((op, op.later()?))) {
            match op {
                Op::RunFlow { flow, .. } => _ = rule.wakers.insert(Thing::Machine(Graph::Flow(*flow))),
                Op::Run { call, .. } => {
                    rule.reads.insert(Thing::Timeline(call.timeline));
                    rule.sets_timers();
                }
                _ => rule.sets_timers(),
            }
            self.include_block(rule, &self.program.blocks[later]);
        }
    }

    fn is_released(&self, object: Ix<Object>) -> bool {
        let program = self.program;
        program.objects[object].in_play && !program.lineage(object).any(|it| program.objects[it].content.debug)
    }

    fn on_object(&self, rule: &mut Rule, object: Ix<Object>) {
        rule.is_somewhere();
        rule.reads.extend(self.program.model(object, Verb::Grab).map(|_| Thing::Hands));
    }

    fn hooks(&mut self) {
        let program = self.program;
        for (index, hook) in program.hooks.iter() {
            let mut rule = Rule::new(Origin::Hook(index), None);
            match hook.on {
                Occasion::Object(object, _) if !self.is_released(object) => continue,
                Occasion::Object(_, Verb::Release) => _ = rule.wakers.insert(Thing::Hands),
                Occasion::Object(object, verb) => {
                    rule.deed = Some(Deed::Handle(object, verb as u8));
                    self.on_object(&mut rule, object);
                }
                Occasion::Volume(volume, _) if !program.volumes[volume].in_play => continue,
                Occasion::Volume(_, trigger) if trigger.is_of_a_match() => _ = rule.wakers.insert(Thing::Matches),
                Occasion::Volume(volume, _) => self.in_volume(&mut rule, volume),
            }
            self.include(&mut rule, &hook.access);
            hook.guards().for_each(|guard| self.include(&mut rule, &program.guards[guard].access));
            hook.blocks().for_each(|block| self.include_block(&mut rule, &program.blocks[block]));
            let ticks = matches!(hook.on, Occasion::Volume(_, Trigger::Tick { .. }));
            if ticks || hook.delay > Time::ZERO || hook.cooldown > Time::ZERO {
                rule.sets_timers();
            }
            self.rules.push(rule);
        }
        // A match's pickups are taken by entering them, with no hook.
        for &volume in program.carried.values().flatten().filter(|_| program.minigames.values().len() > 0) {
            let mut rule = Rule::new(Origin::Other, None);
            self.in_volume(&mut rule, volume);
            rule.reads.insert(Thing::Matches);
            program.items.values().map(|it| Thing::Slot(*it)).chain([Thing::Carriers]).for_each(|it| rule.changes(it));
            self.rules.push(rule);
        }
    }

    fn in_volume(&self, rule: &mut Rule, index: Ix<Volume>) {
        let volume = &self.program.volumes[index];
        rule.deed = Some(Deed::Touch(index));
        rule.is_somewhere();
        rule.wakers.extend([Thing::Positions, Thing::Slot(volume.enabled)]);
        rule.wakers.extend(matches!(volume.mount, Mount::Template(_)).then_some(Thing::Carriers));
    }

    fn devices(&mut self) {
        for (index, object) in self.program.objects.iter() {
            let painted = object.surface.iter().flat_map(|it| [it.on_covered, it.on_uncovered]);
            let blocks = Vec::from_iter(painted.chain(object.files.values().copied()));
            if !blocks.is_empty() && self.is_released(index) {
                let mut rule = Rule::new(Origin::Other, Some(Deed::Operate(index)));
                self.on_object(&mut rule, index);
                blocks.into_iter().for_each(|block| self.include_block(&mut rule, &self.program.blocks[block]));
                self.rules.push(rule);
            }
        }
    }

    fn machine(&mut self, graph: Graph, machine: &Machine) {
        let (program, own) = (self.program, Thing::Machine(graph));
        let mut rule = Rule::new(Origin::Machine(graph), None);
        self.include(&mut rule, &machine.access);
        rule.wakers = self.reads(&machine.access);
        rule.wakers.insert(own);
        for state in machine.states.values() {
            let on_complete = state.tasks.iter().filter_map(|task| task.on_complete);
            for block in on_complete.chain(state.on_exit).chain([state.on_enter]) {
                self.include_block(&mut rule, &program.blocks[block]);
            }
            rule.wakers.extend(state.tasks.iter().flat_map(|task| &task.parts).flat_map(|part| self.watches(*part)));
            rule.writes.extend((state.ends == Some(Outcome::Failure)).then_some(Thing::Over));
            for transition in &state.transitions {
                if transition.after > Time::ZERO || transition.awaits == Awaited::Timeline {
                    rule.sets_timers();
                }
                if let Some(guard) =
                    transition.guard.filter(|it| !matches!(program.guards[*it].expr, Expr::Constant(_)))
                {
                    let mut watch = Rule::new(Origin::Guard(graph, transition.to, guard), None);
                    watch.wakers = self.watches(guard);
                    watch.wakers.insert(own);
                    watch.writes.insert(own);
                    self.rules.push(watch);
                }
            }
        }
        self.rules.push(rule);
    }

    /// What can change the answer of a condition that is tried after every step.
    fn watches(&self, guard: Ix<Guard>) -> Things {
        let mut reads = self.reads(&self.program.guards[guard].access);
        reads.extend(reads.contains(&Thing::Chance).then_some(Thing::Stir));
        reads
    }

    /// One rule for each timeline, and one for all conversations, all matches, all boards and all agents.
    fn files(&mut self) {
        let (program, mut rules) = (self.program, BTreeMap::<Thing, Rule>::new());
        let mut include = |file: &FilePath, add: &dyn Fn(&mut Rule)| {
            if let Some(subject) = self.subject_of(file) {
                add(rules.entry(subject).or_insert_with(|| self.rule_for(subject)));
            }
        };
        self.project.assets.keys().for_each(|file| include(file, &|_| {}));
        for block in program.blocks.values() {
            include(&block.cause.site().file, &|rule| self.include_block(rule, block));
        }
        for guard in program.guards.values() {
            include(&guard.cause.site().file, &|rule| self.include(rule, &guard.access));
        }
        for minigame in program.minigames.values() {
            include(&minigame.cause.site().file, &|rule| self.include(rule, &minigame.access));
        }
        // What a line only prints makes no difference.
        let computes = |act: &Act| matches!(act, Act::Jump(Target::Computed(_)) | Act::Call(Target::Computed(_)));
        let computed = Vec::from_iter(program.beats.values().filter(|it| computes(&it.act)).map(|it| it.cause.site()));
        for (site, access) in &program.other_accesses {
            if self.subject_of(&site.file) != Some(Thing::Talk) || computed.contains(&site) {
                include(&site.file, &|rule| self.include(rule, access));
            }
        }
        if let Some(agents) = rules.get_mut(&Thing::Agents) {
            agents.wakers.extend(&agents.reads);
        }
        if let Some(boards) = rules.get_mut(&Thing::Strings) {
            let flags = program.questions.values().map(|it| it.solved).chain(program.boards.values().map(|it| it.won));
            flags.for_each(|flag| boards.changes(Thing::Slot(flag)));
        }
        for timeline in program.timelines_that_move_solids() {
            if let Some(rule) = rules.get_mut(&Thing::Timeline(timeline)) {
                rule.writes.extend([Thing::Ways, Thing::Positions]);
            }
        }
        self.rules.extend(rules.into_values());
    }

    fn subject_of(&self, file: &FilePath) -> Option<Thing> {
        Some(match self.project.assets.get(file)? {
            Asset::Timeline(timeline) => Thing::Timeline(self.program.find::<Timeline>(&timeline.id)?),
            Asset::Dialogue(_) => Thing::Talk,
            Asset::Minigame(_) => Thing::Matches,
            Asset::Board(_) => Thing::Strings,
            Asset::Agent(_) | Asset::Core(_) | Asset::Part(_) => Thing::Agents,
            _ => return None,
        })
    }

    fn rule_for(&self, subject: Thing) -> Rule {
        let (deed, is_timed) = match subject {
            Thing::Timeline(timeline) => {
                let timeline = &self.program.timelines[timeline];
                (None, !timeline.cosmetic || timeline.cooldown.is_some())
            }
            Thing::Talk => (Some(Deed::Talk), false),
            Thing::Strings => (Some(Deed::Connect), false),
            Thing::Matches => (Some(Deed::Compete), true),
            _ => (Some(Deed::Agents), true),
        };
        let mut rule = Rule::new(Origin::Other, deed);
        rule.wakers.insert(subject);
        rule.writes.extend(deed.map(|_| subject));
        rule.writes.extend((subject == Thing::Matches).then_some(Thing::Over));
        if is_timed {
            rule.sets_timers();
        }
        rule
    }

    /// Agents that change nothing but their own minds, which nothing else looks into, are scenery.
    fn drop_idle_agents(&mut self) {
        let is_theirs = |rule: &Rule| rule.deed == Some(Deed::Agents);
        let matters = |rule: &Rule| match is_theirs(rule) {
            true => rule.writes.iter().any(|it| !matches!(it, Thing::Agents | Thing::Time)),
            false => rule.reads.union(&rule.wakers).any(|it| *it == Thing::Agents),
        };
        if !self.rules.iter().any(matters) {
            self.rules.retain(|rule| !is_theirs(rule));
        }
    }

    fn doors(&mut self, values: &Values) {
        let program = self.program;
        for (thing, only_opens) in [(Thing::Ways, false), (Thing::Openings, true)] {
            let locks = program.doors.values().filter(|lock| values.stays(program, **lock, false) == only_opens);
            for &lock in locks {
                let mut rule = Rule::new(Origin::Other, None);
                rule.wakers.insert(Thing::Slot(lock));
                rule.writes.insert(thing);
                self.rules.push(rule);
            }
        }
    }

    fn links(&mut self) {
        for guard in self.program.links.values().flatten() {
            let mut rule = Rule::new(Origin::Other, None);
            rule.wakers = self.reads(&self.program.guards[*guard].access);
            rule.writes.insert(Thing::Ways);
            self.rules.push(rule);
        }
    }

    /// The steps that change one thing, and leave the rest to other rules.
    fn inputs(&mut self) {
        let (project, program) = (self.project, self.program);
        let mut inputs =
            vec![(Deed::Walk, Thing::Positions), (Deed::Release, Thing::Hands), (Deed::Wait, Thing::Clock)];
        let replies = program.flows.values().flat_map(|flow| flow.states.values()).flat_map(State::replies);
        inputs.extend(replies.map(|reply| (Deed::Reply(reply), Thing::Reply(reply))));
        for (_, declarations) in project.all::<Declarations>() {
            let variables = declarations.variables.iter().filter(|it| it.set_by_game);
            let slots = variables.filter_map(|it| Some(program.variables[program.find::<Variable>(&it.id)?]));
            inputs.extend(
                slots
                    .filter_map(|it| Some((Deed::Set(it), Thing::of(program, Resource::Slot(it))?)))
                    .filter(|(_, thing)| *thing != Thing::Agents),
            );
            let signals = declarations.signals.iter().filter(|it| it.raised_by_game);
            inputs.extend(signals.filter_map(|it| program.find(&it.id)).map(|it| (Deed::Raise(it), Thing::Signal(it))));
        }
        for (deed, thing) in inputs {
            let mut rule = Rule::new(Origin::Other, Some(deed));
            rule.writes.insert(thing);
            if deed == Deed::Wait {
                rule.changes(Thing::Time);
            }
            self.rules.push(rule);
        }
    }
}
