//! Which volumes drive a match on a map through its phases, and which of them never get to.

use std::collections::BTreeSet;

use throughline_runtime::Value;
use throughline_runtime::internal::{Block, Expr, Hook, Ix, Map, MatchOp, Occasion, Op, Reading, Resource, Serves};
use throughline_schemas::Time;
use throughline_schemas::content::{MAP_TAG, Phase, Trigger, Volume};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use crate::Analysis;
use crate::satisfy::Solver;

/// A hook that moves a match on.
pub struct Driver<'a> {
    pub hook: &'a Hook,
    /// Why it never will.
    pub obstacle: Option<&'static str>,
}

impl Analysis {
    /// The hooks of a map that set a phase, or the round.
    pub fn drivers(&self, map: Ix<Map>, step: Resource) -> Vec<Driver<'_>> {
        let program = self.program.compiled();
        let hooks = program
            .hooks_of(map)
            .filter(|hook| program.hook_writes(*hook, step))
            .map(|hook| &program.levels.hooks[hook]);
        let obstacle = |hook: &Hook| match (step, hook.on) {
            (Resource::Phase(Phase::Active), _) => self.keeps_from_activating(hook),
            (Resource::Round, Occasion::Volume(_, Trigger::RoundStart)) => Some("it waits for a round itself"),
            _ => None,
        };
        hooks.map(|hook| Driver { hook, obstacle: obstacle(hook) }).collect()
    }

    /// Where a map's problems are: at its first volume's tag, or if it has no name, at its minigame's id.
    pub fn site_of_map(&self, map: Ix<Map>) -> Site {
        let tag = self
            .first_volume_of(map)
            .and_then(|(site, volume)| volume.tags_with(MAP_TAG).next().map(|(index, _)| site.item("tags", index)));
        let program = self.program.compiled();
        tag.unwrap_or_else(|| program.minigames.all[program.minigames.maps[map].minigame].cause.site().join("id"))
    }

    pub(crate) fn map_at(&self, site: &Site) -> Option<&Map> {
        self.program
            .compiled()
            .minigames
            .maps
            .iter()
            .find(|(map, _)| self.site_of_map(*map) == *site)
            .map(|(_, map)| map)
    }

    pub(crate) fn first_volume_of(&self, map: Ix<Map>) -> Option<(&Site, &Volume)> {
        let program = self.program.compiled();
        let is_own = |volume: &&Ix<Volume>| program.levels.volumes[**volume].serves == Serves::Map(map);
        let volumes = &program.minigames.maps[map].volumes;
        let first = volumes.iter().find(is_own).or(volumes.first())?;
        let site = &program.definition(*first).site;
        Some((site, self.project.get(site)?))
    }

    /// Whether mending the start level, a volume's tags or a hook's rule sets might give the map that step.
    pub(crate) fn may_hide_driver(&self, map: Ix<Map>, step: Resource) -> bool {
        let program = self.program.compiled();
        let has_bad_tags = |hook: &Hook| self.has_error(&hook.cause.site().parent().parent().join("tags"));
        let hides_it = |hook: &Hook| {
            let sets = hook.cause.site().join("rule_sets");
            let mut slips = self.errors().filter(|error| sets.contains(&error.site));
            self.has_error(&sets) && slips.any(|slip| slip.meant.as_ref().is_none_or(|set| self.set_writes(set, step)))
        };
        !self.knows_the_played_level()
            || program.hooks_of(map).any(|hook| hides_it(&program.levels.hooks[hook]))
            || program
                .levels
                .hooks
                .iter()
                .any(|(index, it)| has_bad_tags(it) && (program.hook_writes(index, step) || hides_it(it)))
    }

    fn set_writes(&self, rule_set: &str, step: Resource) -> bool {
        let Some(set) = self.names().site(&Kind::RuleSet.into(), rule_set) else { return false };
        let mut blocks = self.program.compiled().blocks.values();
        blocks.any(|block| set.contains(block.cause.site()) && block.access.writes.contains(&step))
    }

    fn keeps_from_activating(&self, hook: &Hook) -> Option<&'static str> {
        let program = self.program.compiled();
        let Occasion::Volume(volume, trigger) = hook.on else { return None };
        let mut blocks = hook.blocks().map(|block| &program.blocks[block]);
        // The compiler has left out what is at fault.
        if self.has_error(hook.cause.site()) || blocks.any(|block| self.has_error(block.cause.site())) {
            return None;
        }
        let phases: &[Phase] = match trigger {
            _ if comes_too_late(trigger) => return Some("it fires only once the match is ACTIVE"),
            Trigger::PhaseStart(ref phase) => std::slice::from_ref(phase),
            _ => &[Phase::WaitingForPlayers, Phase::Starting],
        };
        if !self.is_ever_enabled(volume) {
            return Some("nothing enables its volume in time");
        }
        let guards: Vec<_> = hook.guards().map(|it| &program.guards[it].expr).collect();
        let activates = |blocks: &[Ix<Block>], phase| {
            self.activates(blocks.iter().flat_map(|block| &program.blocks[*block].ops), phase)
        };
        let works = phases.iter().any(|&phase| {
            let then = if hook.delay > Time::ZERO { Phase::Starting } else { phase };
            self.can_hold_in(phase, &guards) && activates(&hook.effects, then) || activates(&hook.rejected, phase)
        });
        (!works).then_some("it cannot get to that effect while the match is STARTING")
    }

    fn can_hold_in(&self, phase: Phase, conditions: &[&Expr]) -> bool {
        let (now, program) = (Expr::Match(Reading::Phase(phase)), self.program.compiled());
        Solver { program, constant: BTreeSet::new() }.can_hold(conditions.iter().copied().chain([&now]))
    }

    /// Whether effects that begin in a phase before ACTIVE can come to set it while the match is STARTING.
    fn activates<'a>(&'a self, ops: impl IntoIterator<Item = &'a Op>, mut phase: Phase) -> bool {
        let of_block = |block: &Ix<Block>| &self.program.compiled().blocks[*block].ops;
        ops.into_iter().any(|op| match op {
            Op::Match(MatchOp::SetPhase(Phase::Active)) => phase == Phase::Starting,
            Op::Match(MatchOp::SetPhase(Phase::Starting)) => {
                phase = Phase::Starting;
                false
            }
            Op::Match(MatchOp::ForEachPlayer(ops)) => self.activates(ops, phase),
            Op::If(test, then, otherwise) => {
                self.can_hold_in(phase, &[test]) && self.activates(then, phase)
                    || self.can_hold_in(phase, &[&Expr::Not(test.clone().into())]) && self.activates(otherwise, phase)
            }
            Op::After(_, later) | Op::Run { then: Some(later), .. } | Op::RunFlow { then: Some(later), .. } => {
                self.activates(of_block(later), Phase::Starting)
            }
            _ => false,
        })
    }

    /// Its own hooks cannot enable it, and nor can those that wait for ACTIVE.
    fn is_ever_enabled(&self, volume: Ix<Volume>) -> bool {
        let program = self.program.compiled();
        let flag = program.levels.volumes[volume].enabled;
        let is_of_no_use = |block: &Block| {
            let mut around =
                program.levels.hooks.values().filter(|hook| hook.cause.site().contains(block.cause.site()));
            around
                .any(|hook| matches!(hook.on, Occasion::Volume(of, trigger) if of == volume || comes_too_late(trigger)))
        };
        let enables = |op: &Op| matches!(op, Op::Set(slot, Expr::Constant(Value::Bool(true))) if *slot == flag);
        let mut writers = program.blocks.values().filter(|block| block.access.writes.contains(&Resource::Slot(flag)));
        program.slots[flag].initial == Value::Bool(true)
            || self.doubts.cover(Kind::Volume, &program.levels.volumes[volume].id)
            || writers.any(|block| block.all_ops().any(enables) && !is_of_no_use(block))
    }
}

fn comes_too_late(trigger: Trigger) -> bool {
    matches!(trigger, Trigger::RoundStart) || matches!(trigger, Trigger::PhaseStart(phase) if phase >= Phase::Active)
}
