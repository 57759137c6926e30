//! Writes the rules down, from what the compiler recorded of each hook, machine, device and input.

use std::collections::BTreeMap;

use throughline_runtime::internal::{
    Access, Act, Awaited, Block, Compiled, CueAction, Expr, Graph, Guard, Ix, Machine, Mount, Occasion, Op, Resource,
    State, Target,
};
use throughline_schemas::content::{Declarations, Object, Trigger, Verb, Volume};
use throughline_schemas::site::FilePath;
use throughline_schemas::{Project, Time};

use super::{Origin, Portable, Rule, StateVar, StateVars, StepKind, Values};

pub fn all(project: &Project, program: &Compiled, values: &Values, portable: &Portable) -> Vec<Rule> {
    let gates = program.dialogue.sections.values().flat_map(|section| &section.gate.tests);
    let gates = gates.flat_map(|test| &program.guards[test.guard].access.reads);
    let gate_reads = gates.filter_map(|it| StateVar::of(program, *it)).collect();
    let mut builder = RuleBuilder { project, program, portable, gate_reads, rules: Vec::new() };
    builder.hooks();
    builder.pickups();
    builder.devices();
    builder.objects();
    builder.occupants();
    for (graph, machine) in program.machines.iter() {
        builder.machine(graph, machine);
    }
    builder.files();
    builder.doors(values);
    builder.links();
    builder.inputs();
    builder.carrying();
    builder.drop_idle_agents();
    builder.rules
}

struct RuleBuilder<'a> {
    project: &'a Project,
    program: &'a Compiled,
    portable: &'a Portable,
    /// What `available` can come to read.
    gate_reads: StateVars,
    rules: Vec<Rule>,
}

impl RuleBuilder<'_> {
    fn reads(&self, access: &Access) -> StateVars {
        let mut reads: StateVars = access.reads.iter().filter_map(|it| StateVar::of(self.program, *it)).collect();
        if reads.contains(&StateVar::Talk) {
            reads.extend(&self.gate_reads);
        }
        reads
    }

    fn include(&self, rule: &mut Rule, access: &Access) {
        rule.reads.extend(self.reads(access));
        rule.writes.extend(access.writes.iter().filter_map(|it| StateVar::of(self.program, *it)));
    }

    /// What a block puts off counts as its rule's own doing, so the rule also wakes when that falls due.
    fn include_block(&self, rule: &mut Rule, block: &Block) {
        self.include(rule, &block.access);
        for op in block.all_ops() {
            let Some(later) = op.later() else { continue };
            match op {
                Op::RunFlow { flow, .. } => _ = rule.wakers.insert(StateVar::Machine(Graph::Flow(*flow))),
                Op::Run { call, .. } => {
                    rule.reads.insert(StateVar::Timeline(call.timeline));
                    rule.sets_timers();
                }
                _ => rule.sets_timers(),
            }
            self.include_block(rule, &self.program.blocks[later]);
        }
    }

    fn is_released(&self, object: Ix<Object>) -> bool {
        let program = self.program;
        program.levels.is_in_play(object)
            && !program.levels.lineage(object).any(|it| program.levels.objects[it].content.debug)
    }

    fn on_object(&self, rule: &mut Rule, object: Ix<Object>) {
        rule.is_somewhere();
        if self.portable.has_object(self.program, object) {
            rule.reads.insert(StateVar::Carried);
        }
        let levels = &self.program.levels;
        let is_moved = levels.lineage(object).any(|it| !levels.objects[it].destinations.is_empty());
        if is_moved || levels.model(object, Verb::Grab).is_some() {
            rule.reads.insert(StateVar::Hands);
        }
        rule.reads.extend(levels.presence(object).map(StateVar::Slot));
    }

    fn hooks(&mut self) {
        let program = self.program;
        for (index, hook) in program.levels.hooks.iter() {
            let mut rule = Rule::new(Origin::Hook(index), None);
            match hook.on {
                Occasion::Object(object, _) if !self.is_released(object) => continue,
                Occasion::Object(_, Verb::Release) => _ = rule.wakers.insert(StateVar::Hands),
                Occasion::Object(object, verb) => {
                    rule.kind = Some(StepKind::Handle(object, verb as u8));
                    self.on_object(&mut rule, object);
                }
                Occasion::Level(level, _) if !program.levels.all[level].in_play => continue,
                Occasion::Level(..) => _ = rule.wakers.insert(StateVar::Positions),
                Occasion::Volume(volume, _) if !program.levels.is_volume_in_play(volume) => continue,
                Occasion::Volume(_, trigger) if trigger.is_of_a_match() => _ = rule.wakers.insert(StateVar::Matches),
                Occasion::Volume(volume, trigger) if !trigger.has_a_player() => rule.wakers = self.contents(volume),
                Occasion::Volume(volume, _) => self.in_volume(&mut rule, volume),
            }
            self.include(&mut rule, &hook.access);
            for guard in hook.guards() {
                self.include(&mut rule, &program.guards[guard].access);
            }
            for block in hook.blocks() {
                self.include_block(&mut rule, &program.blocks[block]);
            }
            let ticks = matches!(hook.on, Occasion::Volume(_, Trigger::Tick { .. }));
            if ticks || hook.delay > Time::ZERO || hook.cooldown > Time::ZERO {
                rule.sets_timers();
            }
            self.rules.push(rule);
        }
    }

    /// A match's pickups are taken by entering them, with no hook.
    fn pickups(&mut self) {
        let program = self.program;
        if program.minigames.all.values().len() == 0 {
            return;
        }
        for &volume in program.levels.carried.values().flatten() {
            let mut rule = Rule::new(Origin::Other, None);
            self.in_volume(&mut rule, volume);
            rule.reads.insert(StateVar::Matches);
            rule.changes(StateVar::Carriers);
            for &item in program.declared.items.values() {
                rule.changes(StateVar::Slot(item));
            }
            self.rules.push(rule);
        }
    }

    fn in_volume(&self, rule: &mut Rule, index: Ix<Volume>) {
        let volume = &self.program.levels.volumes[index];
        rule.kind = Some(StepKind::Touch(index));
        rule.is_somewhere();
        rule.wakers.extend(self.program.levels.switches(index).map(StateVar::Slot).chain([StateVar::Positions]));
        if self.portable.has_volume(self.program, index) {
            rule.reads.insert(StateVar::Carried);
        }
        if matches!(volume.mount, Mount::Template(_)) {
            rule.wakers.insert(StateVar::Carriers);
        }
    }

    /// The flags that say what is in a volume.
    fn contents(&self, volume: Ix<Volume>) -> StateVars {
        let volume = &self.program.levels.volumes[volume];
        volume.noticed.iter().map(|(_, flag)| *flag).chain(volume.occupied).map(StateVar::Slot).collect()
    }

    fn occupants(&mut self) {
        let levels = &self.program.levels;
        for (index, volume) in levels.volumes.iter().filter(|(index, _)| levels.is_volume_in_play(*index)) {
            let contents = self.contents(index);
            if contents.is_empty() {
                continue;
            }
            let mut rule = Rule::new(Origin::Other, None);
            self.in_volume(&mut rule, index);
            for (object, _) in &volume.noticed {
                rule.wakers.extend(levels.presence(*object).map(StateVar::Slot).chain([StateVar::Hands]));
            }
            contents.into_iter().for_each(|flag| rule.changes(flag));
            self.rules.push(rule);
        }
    }

    /// What follows by itself when an object is shown, hidden, removed, moved or spawned.
    fn objects(&mut self) {
        let (program, levels) = (self.program, &self.program.levels);
        for (object, placed) in levels.objects.iter().filter(|(object, _)| levels.is_in_play(*object)) {
            let mut rule = Rule::new(Origin::Other, None);
            rule.wakers.extend(placed.shown.into_iter().chain(placed.present).map(StateVar::Slot));
            rule.wakers.extend(placed.destinations.first().map(|_| StateVar::Hands));
            if rule.wakers.is_empty() {
                continue;
            }
            rule.writes.extend(placed.own_slots.iter().filter_map(|it| StateVar::of(program, Resource::Slot(*it))));
            for part in levels.family(object) {
                if program.is_solid(part) {
                    rule.writes.extend([StateVar::Ways, StateVar::Positions]);
                }
                if levels.is_loose(part) || (placed.is_a_copy && !levels.objects[part].destinations.is_empty()) {
                    rule.writes.insert(StateVar::Hands);
                }
            }
            self.rules.push(rule);
        }
    }

    fn devices(&mut self) {
        for (index, object) in self.program.levels.objects.iter() {
            let painted = object.surface.iter().flat_map(|it| [it.on_covered, it.on_uncovered]);
            let blocks = Vec::from_iter(painted.chain(object.files.values().copied()));
            if !blocks.is_empty() && self.is_released(index) {
                let mut rule = Rule::new(Origin::Other, Some(StepKind::Operate(index)));
                self.on_object(&mut rule, index);
                for block in blocks {
                    self.include_block(&mut rule, &self.program.blocks[block]);
                }
                self.rules.push(rule);
            }
        }
    }

    fn machine(&mut self, graph: Graph, machine: &Machine) {
        let (program, own) = (self.program, StateVar::Machine(graph));
        let mut rule = Rule::new(Origin::Machine(graph), None);
        self.include(&mut rule, &machine.access);
        rule.wakers = self.reads(&machine.access);
        rule.wakers.insert(own);
        for state in machine.states.values() {
            let on_complete = state.tasks.iter().filter_map(|task| task.on_complete);
            for block in on_complete.chain(state.on_exit).chain([state.on_enter]) {
                self.include_block(&mut rule, &program.blocks[block]);
            }
            rule.wakers.extend(state.tasks.iter().flat_map(|task| task.guards()).flat_map(|guard| self.watches(guard)));
            if machine.is_a_final_failure(state) {
                rule.writes.insert(StateVar::Over);
            }
            for transition in &state.transitions {
                if transition.after > Time::ZERO || transition.awaits == Awaited::Timeline {
                    rule.sets_timers();
                }
                if let Some(guard) = transition.guard
                    && !matches!(program.guards[guard].expr, Expr::Constant(_))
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
    fn watches(&self, guard: Ix<Guard>) -> StateVars {
        let mut reads = self.reads(&self.program.guards[guard].access);
        if reads.contains(&StateVar::Chance) {
            reads.insert(StateVar::AnyStep);
        }
        reads
    }

    /// One rule for each timeline, and one for all conversations, all matches, all boards and all agents.
    fn files(&mut self) {
        let (program, mut rules) = (self.program, BTreeMap::<StateVar, Rule>::new());
        let mut include = |file: &FilePath, add: &dyn Fn(&mut Rule)| {
            if let Some(subject) = self.subject_of(file) {
                add(rules.entry(subject).or_insert_with(|| self.rule_for(subject)));
            }
        };
        for file in self.project.assets.keys() {
            include(file, &|_| {});
        }
        for block in program.blocks.values() {
            include(&block.cause.site().file, &|rule| self.include_block(rule, block));
        }
        for guard in program.guards.values() {
            include(&guard.cause.site().file, &|rule| self.include(rule, &guard.access));
        }
        for minigame in program.minigames.all.values() {
            include(&minigame.cause.site().file, &|rule| self.include(rule, &minigame.access));
        }
        // What a line only prints makes no difference.
        let computes = |act: &Act| matches!(act, Act::Jump(Target::Computed(_)) | Act::Call(Target::Computed(_)));
        let computed =
            Vec::from_iter(program.dialogue.beats.values().filter(|it| computes(&it.act)).map(|it| it.cause.site()));
        for (site, access) in &program.other_accesses {
            let has_an_effect = access.writes.iter().any(|it| matches!(it, Resource::Slot(_) | Resource::Timeline(_)));
            if self.subject_of(&site.file) != Some(StateVar::Talk) || computed.contains(&site) || has_an_effect {
                include(&site.file, &|rule| self.include(rule, access));
            }
        }
        self.link_cutscenes(&mut rules);
        if let Some(agents) = rules.get_mut(&StateVar::Agents) {
            agents.wakers.extend(&agents.reads);
        }
        if let Some(boards) = rules.get_mut(&StateVar::Strings) {
            let flags = program
                .boards
                .questions
                .values()
                .map(|it| it.solved)
                .chain(program.boards.all.values().map(|it| it.won));
            for flag in flags {
                boards.changes(StateVar::Slot(flag));
            }
        }
        for timeline in program.timelines_that_move_solids() {
            if let Some(rule) = rules.get_mut(&StateVar::Timeline(timeline)) {
                rule.writes.extend([StateVar::Ways, StateVar::Positions]);
            }
        }
        self.rules.extend(rules.into_values());
    }

    /// A script goes on when its timeline is over, and a timeline when its conversation is.
    fn link_cutscenes(&self, rules: &mut BTreeMap<StateVar, Rule>) {
        for beat in self.program.dialogue.beats.values() {
            if let (Act::Play(timeline), Some(talk)) = (&beat.act, rules.get_mut(&StateVar::Talk)) {
                talk.wakers.insert(StateVar::Timeline(*timeline));
                talk.sets_timers();
            }
        }
        for (index, timeline) in self.program.timelines.all.iter() {
            if timeline.cues.iter().any(|cue| matches!(cue.action, CueAction::Talk(_)))
                && let Some(rule) = rules.get_mut(&StateVar::Timeline(index))
            {
                rule.wakers.insert(StateVar::Talk);
            }
        }
    }

    fn subject_of(&self, file: &FilePath) -> Option<StateVar> {
        StateVar::of_asset(self.program, self.project.assets.get(file)?)
    }

    fn rule_for(&self, subject: StateVar) -> Rule {
        let (kind, is_timed) = match subject {
            StateVar::Timeline(timeline) => {
                let timeline = &self.program.timelines.all[timeline];
                (None, !timeline.cosmetic || timeline.cooldown.is_some())
            }
            StateVar::Talk => (Some(StepKind::Talk), self.program.dialogue.has_timeouts),
            StateVar::Strings => (Some(StepKind::Connect), false),
            StateVar::Matches => (Some(StepKind::Compete), true),
            _ => (Some(StepKind::Agents), true),
        };
        let mut rule = Rule::new(Origin::Other, kind);
        rule.wakers.insert(subject);
        if kind.is_some() {
            rule.writes.insert(subject);
        }
        if subject == StateVar::Matches {
            rule.writes.insert(StateVar::Over);
        }
        if is_timed {
            rule.sets_timers();
        }
        rule
    }

    /// Where an object is taken follows from all that agents do, and matters if players have to get to it or around it.
    fn carrying(&mut self) {
        if self.portable.has_a_solid(self.program) {
            let mut rule = Rule::new(Origin::Other, None);
            rule.wakers.insert(StateVar::Carried);
            rule.writes.insert(StateVar::Ways);
            self.rules.push(rule);
        }
        let is_read = self.rules.iter().any(|rule| rule.reads.union(&rule.wakers).any(|it| *it == StateVar::Carried));
        if is_read && let Some(agents) = self.rules.iter_mut().find(|rule| rule.kind == Some(StepKind::Agents)) {
            agents.writes.insert(StateVar::Carried);
        }
    }

    /// Agents that change nothing but their own minds, which nothing else looks into, are scenery.
    fn drop_idle_agents(&mut self) {
        let is_theirs = |rule: &Rule| rule.kind == Some(StepKind::Agents);
        let matters = |rule: &Rule| {
            if is_theirs(rule) {
                rule.writes.iter().any(|it| !matches!(it, StateVar::Agents | StateVar::Time))
            } else {
                rule.reads.union(&rule.wakers).any(|it| *it == StateVar::Agents)
            }
        };
        if !self.rules.iter().any(matters) {
            self.rules.retain(|rule| !is_theirs(rule));
        }
    }

    fn doors(&mut self, values: &Values) {
        let program = self.program;
        for (var, only_opens) in [(StateVar::Ways, false), (StateVar::Openings, true)] {
            let locks = program.levels.doors.values().filter(|lock| values.stays(program, **lock, false) == only_opens);
            for &lock in locks {
                let mut rule = Rule::new(Origin::Other, None);
                rule.wakers.insert(StateVar::Slot(lock));
                rule.writes.insert(var);
                self.rules.push(rule);
            }
        }
    }

    fn links(&mut self) {
        for guard in self.program.levels.links.values().flatten() {
            let mut rule = Rule::new(Origin::Other, None);
            rule.wakers = self.reads(&self.program.guards[*guard].access);
            rule.writes.insert(StateVar::Ways);
            self.rules.push(rule);
        }
    }

    /// The steps that change one state variable, and leave the rest to other rules.
    fn inputs(&mut self) {
        let (project, program) = (self.project, self.program);
        let mut inputs = vec![
            (StepKind::Walk, StateVar::Positions),
            (StepKind::Release, StateVar::Hands),
            (StepKind::Wait, StateVar::Clock),
        ];
        let replies = program.machines.flows.values().flat_map(|flow| flow.states.values()).flat_map(State::replies);
        inputs.extend(replies.map(|reply| (StepKind::Reply(reply), StateVar::Reply(reply))));
        let abandonable = program.machines.quests.iter().filter(|(_, quest)| quest.rules.can_be_abandoned);
        inputs.extend(abandonable.map(|(quest, _)| (StepKind::Abandon(quest), StateVar::Machine(Graph::Quest(quest)))));
        for &slot in &program.declared.set_by_game {
            if let Some(var) = StateVar::of(program, Resource::Slot(slot))
                && var != StateVar::Agents
            {
                inputs.push((StepKind::Set(slot), var));
            }
        }
        for (_, declarations) in project.all::<Declarations>() {
            for signal in declarations.signals.iter().filter(|it| it.raised_by_game) {
                if let Some(signal) = program.find(&signal.id) {
                    inputs.push((StepKind::Raise(signal), StateVar::Signal(signal)));
                }
            }
        }
        for (kind, var) in inputs {
            let mut rule = Rule::new(Origin::Other, Some(kind));
            rule.writes.insert(var);
            if kind == StepKind::Wait {
                rule.changes(StateVar::Time);
            }
            self.rules.push(rule);
        }
    }
}
