//! Every way from one level to another: what a hook can come to do, through timelines, flows and conversations too.

use std::collections::BTreeSet;
use std::sync::Arc;

use throughline_runtime::Value;
use throughline_runtime::internal::{
    Act, Block, Compiled, CueAction, Expr, Hook, Ix, MatchOp, Mount, Occasion, Op, Purpose, Target,
};
use throughline_schemas::content::{Level, Object, RuleSet, Section, SpawnPoint, Timeline};
use throughline_schemas::prefab::is_specimen;
use throughline_schemas::site::Site;

use crate::wording::add_conjuncts;

#[derive(Clone, Debug, PartialEq)]
pub struct Way {
    /// `None` if it can be taken from anywhere, as a quest's is.
    pub from: Option<Ix<Level>>,
    pub to: Ix<Level>,
    /// The id of the volume, the object or the asset that it begins at.
    pub by: Arc<str>,
    /// In words. All must hold.
    pub conditions: Vec<String>,
    /// Where it begins, as the author wrote it.
    pub site: Site,
}

pub fn ways(program: &Compiled) -> Vec<Way> {
    let (mut found, mut followed) = (Vec::new(), BTreeSet::new());
    if program.levels.all.len() < 2 || !program.levels.teleports {
        return found;
    }
    let mut add = |from, by: Arc<str>, site: &Site, ends: Vec<(Ix<Level>, Vec<String>)>| {
        let instance = program.expansion.instance(site);
        let by = by.split('/').next().unwrap_or_default();
        for (to, conditions) in ends.into_iter().filter(|(to, _)| Some(*to) != from && !is_specimen(site)) {
            let way =
                Way { from, to, by: by.into(), conditions, site: instance.clone().unwrap_or_else(|| site.clone()) };
            if !found.contains(&way) {
                found.push(way);
            }
        }
    };

    for hook in program.levels.hooks.values() {
        let mut trail = Trail::new(program);
        hook.rejected.iter().for_each(|block| trail.block(*block));
        for guard in hook.guards() {
            add_conjuncts(program, &program.guards[guard].expr, true, &mut trail.conditions);
        }
        hook.effects.iter().for_each(|block| trail.block(*block));
        followed.extend(trail.blocks);
        add(level_of(program, hook), hook.owner.clone(), hook.cause.site(), trail.ends);
    }
    let is_shared = |block: &Block| {
        program
            .find::<RuleSet>(block.cause.asset())
            .is_some_and(|it| program.definition(it).site.contains(block.cause.site()))
    };
    for (_, block) in program.blocks.iter().filter(|(index, block)| !followed.contains(index) && !is_shared(block)) {
        let mut trail = Trail { goes_on: false, ..Trail::new(program) };
        trail.ops(&block.ops);
        add(None, block.cause.asset().into(), block.cause.site(), trail.ends);
    }
    for mission in program.machines.missions.values() {
        let groups = mission.room.iter().flat_map(|(_, groups)| groups);
        let ends = groups.map(|group| (program.levels.objects[*group].level, Vec::new()));
        add(None, mission.machine.id.clone(), mission.machine.cause.site(), ends.collect());
    }
    for minigame in program.minigames.all.values() {
        let ends = minigame.exit.iter().map(|exit| (program.levels.spawn_points[*exit].0, Vec::new()));
        add(None, minigame.content.id.shared(), minigame.cause.site(), ends.collect());
    }
    found
}

/// `None` for a template's, which can be spawned anywhere.
fn level_of(program: &Compiled, hook: &Hook) -> Option<Ix<Level>> {
    match hook.on {
        Occasion::Volume(volume, _) if matches!(program.levels.volumes[volume].mount, Mount::Template(_)) => None,
        Occasion::Volume(volume, _) => Some(program.levels.volumes[volume].level),
        Occasion::Object(object, _) => Some(program.levels.objects[object].level),
        Occasion::Level(level, _) => Some(level),
    }
}

/// Follows effects from one beginning.
struct Trail<'a> {
    program: &'a Compiled,
    /// What holds on the way to where it is.
    conditions: Vec<String>,
    /// Whether it goes on into what effects start.
    goes_on: bool,
    blocks: BTreeSet<Ix<Block>>,
    sections: BTreeSet<Ix<Section>>,
    ends: Vec<(Ix<Level>, Vec<String>)>,
}

impl<'a> Trail<'a> {
    fn new(program: &'a Compiled) -> Self {
        Self {
            program,
            conditions: Vec::new(),
            goes_on: true,
            blocks: BTreeSet::new(),
            sections: BTreeSet::new(),
            ends: Vec::new(),
        }
    }

    fn block(&mut self, block: Ix<Block>) {
        if self.goes_on && self.blocks.insert(block) {
            self.ops(&self.program.blocks[block].ops);
        }
    }

    fn ops(&mut self, ops: &[Op]) {
        let program = self.program;
        for op in ops {
            match op {
                Op::Teleport(to) | Op::Match(MatchOp::SpawnPoint(_, to) | MatchOp::Spawn(_, to, Purpose::Mount)) => {
                    self.end_at(*to)
                }
                Op::SendPlayers(Expr::Constant(Value::Object(group)))
                    if let Some(group) = program.find::<Object>(group) =>
                {
                    self.ends.push((program.levels.objects[group].level, self.conditions.clone()));
                }
                Op::If(test, then, otherwise) => {
                    self.branch(test, true, |trail| trail.ops(then));
                    self.branch(test, false, |trail| trail.ops(otherwise));
                }
                Op::Run { call, .. } => self.timeline(call.timeline),
                Op::RunFlow { flow, .. } => {
                    for state in program.machines.flows[*flow].states.values() {
                        state.on_exit.into_iter().chain([state.on_enter]).for_each(|block| self.block(block));
                        state.plays.iter().for_each(|call| self.timeline(call.timeline));
                    }
                }
                Op::Talk(section) if self.goes_on => self.talk(*section),
                Op::Tell(_, within) | Op::Match(MatchOp::ForEachPlayer(within)) => self.ops(within),
                _ => {}
            }
            if let Some(later) = op.later() {
                self.block(later);
            }
        }
    }

    fn end_at(&mut self, spawn_point: Ix<SpawnPoint>) {
        self.ends.push((self.program.levels.spawn_points[spawn_point].0, self.conditions.clone()));
    }

    fn branch(&mut self, test: &Expr, holds: bool, follow: impl FnOnce(&mut Self)) {
        let known = self.conditions.len();
        add_conjuncts(self.program, test, holds, &mut self.conditions);
        follow(self);
        self.conditions.truncate(known);
    }

    fn timeline(&mut self, timeline: Ix<Timeline>) {
        let timeline = &self.program.timelines.all[timeline];
        if !self.goes_on || self.blocks.contains(&timeline.on_start) {
            return;
        }
        self.block(timeline.on_start);
        for cue in &timeline.cues {
            match &cue.action {
                CueAction::Effects(block) => self.block(*block),
                CueAction::Nest(call, _) => self.timeline(call.timeline),
                CueAction::Talk(passage) => self.talk(passage.section),
                CueAction::Shake { .. } | CueAction::Marker(_) | CueAction::Sound { .. } | CueAction::Say(_) => {}
                CueAction::Hold(_) | CueAction::HoldForTalk => {}
            }
        }
        self.block(timeline.on_end);
    }

    /// A section may lead to thousands, so this keeps a list, and does not call itself for each.
    fn talk(&mut self, first: Ix<Section>) {
        let (dialogue, mut open) = (&self.program.dialogue, vec![first]);
        while let Some(section) = open.pop() {
            if !self.sections.insert(section) {
                continue;
            }
            for beat in dialogue.beats_of(section) {
                match &beat.act {
                    Act::Do(block) => {
                        self.conditions.push(format!("in the conversation {}", dialogue.sections[section].id));
                        self.block(*block);
                        self.conditions.pop();
                    }
                    Act::Play(timeline) => {
                        self.conditions.push(format!("in the conversation {}", dialogue.sections[section].id));
                        self.timeline(*timeline);
                        self.conditions.pop();
                    }
                    Act::Jump(Target::Section(next)) | Act::Call(Target::Section(next)) => open.push(*next),
                    _ => {}
                }
            }
        }
    }
}
