//! Forgets each object whose every use is over: a spent key, a piece of a solved mission, a crate that has been pushed.
//!
//! An object makes a difference only by its own interactions, by the conditions that ask whether it is held, and by a
//! `Use`, which takes whatever is. Once none of those can ever do anything again, all that is left to do with it is to
//! pick it up and put it down. That changes nothing, and can always be undone, so a game without it has the same verdicts.

use throughline_runtime::internal::{Expr, Graph, Hook, Ix, Occasion, Slot};
use throughline_schemas::Time;
use throughline_schemas::content::{Interaction, MissionStage, Object, Objective, Scope, Verb};
use throughline_schemas::site::Site;

use super::{Game, GameState, SearchMode};
use crate::analysis::{Rule, StateVar, StepKind, conjuncts};

/// Something that stays so, once it is.
#[derive(Clone, Copy)]
pub enum Lapse {
    Flag(Ix<Slot>, bool),
    Solved(Graph),
}

/// For each use of an object, what ends it. Any one will do.
pub type Uses = Vec<Vec<Lapse>>;

impl Game<'_> {
    pub(super) fn find_uses(&mut self) {
        let (program, mut all) = (self.analysis.compiled, Vec::new());
        for &object in self.homes.keys().filter(|it| program.levels.is_loose(**it) && self.is_only_handled(**it)) {
            let is_grabbed = program.levels.model(object, Verb::Grab).is_some();
            let minds = |(hook, rule): &(&Hook, &Rule)| match hook.on {
                Occasion::Object(part, _) if self.is_part(part, object) => !(is_grabbed && self.only_moves(hook, rule)),
                Occasion::Object(_, Verb::Use) => {
                    is_grabbed && self.is_authored(hook) && !self.takes_another(hook, object)
                }
                _ => false,
            };
            let mut uses = Uses::from_iter(self.hooks().filter(minds).map(|(hook, rule)| self.lapses_of(hook, rule)));
            for site in self.analysis.values.holdings.get(&object).into_iter().flatten() {
                let asking = self.hooks().filter(|(hook, _)| hook.cause.site().contains(site));
                let of_hooks = Uses::from_iter(asking.map(|(hook, rule)| self.lapses_of(hook, rule)));
                uses.extend(if of_hooks.is_empty() { vec![Vec::from_iter(self.solving(site))] } else { of_hooks });
            }
            let missions = program.machines.missions.iter().filter(|(_, it)| it.pieces.contains(&object));
            uses.extend(missions.map(|(mission, _)| Vec::from_iter(self.solved(Graph::Mission(mission)))));
            all.extend(uses.iter().all(|lapses| !lapses.is_empty()).then_some((object, uses)));
        }
        self.uses = all.into_iter().collect();
    }

    /// No volume goes with it or notices it, nothing on it is operated, and no agent goes to it.
    fn is_only_handled(&self, object: Ix<Object>) -> bool {
        let (analysis, levels) = (self.analysis, &self.analysis.compiled.levels);
        let minds =
            |volume| levels.rides_on(volume, object) || levels.volumes[volume].noticed.iter().any(|it| it.0 == object);
        let is_operated = |kind: &StepKind| matches!(*kind, StepKind::Operate(part) if self.is_part(part, object));
        let mut visited = analysis.portable.objects.iter().chain(&analysis.scenery.haunts);
        !levels.volumes.indices().any(minds) && !self.kinds.keys().any(is_operated) && !visited.any(|it| *it == object)
    }

    /// A search for what can be reached has to come to even such an interaction.
    fn only_moves(&self, hook: &Hook, rule: &Rule) -> bool {
        rule.writes.iter().all(|it| matches!(it, StateVar::Hands | StateVar::AnyStep))
            && (self.mode != SearchMode::RoughAndPermissive || !self.is_authored(hook))
    }

    /// Whether it does nothing unless some other object is held.
    fn takes_another(&self, hook: &Hook, object: Ix<Object>) -> bool {
        self.needs_of(hook).any(|expr| matches!(expr, Expr::Holding(other) if *other != object))
    }

    /// All that must hold for it to do anything.
    fn needs_of<'h>(&'h self, hook: &'h Hook) -> impl Iterator<Item = &'h Expr> {
        let program = self.analysis.compiled;
        let is_silent = hook.rejected.iter().all(|block| !program.writes(*block));
        hook.guards().filter(move |_| is_silent).flat_map(|guard| conjuncts(&program.guards[guard].expr))
    }

    fn is_authored(&self, hook: &Hook) -> bool {
        self.analysis.project.get::<Interaction>(hook.cause.site()).is_some()
    }

    fn lapses_of(&self, hook: &Hook, rule: &Rule) -> Vec<Lapse> {
        let program = self.analysis.compiled;
        if hook.delay > Time::ZERO || !rule.deferred.is_empty() {
            return Vec::new();
        }
        let failing = self.needs_of(hook).filter_map(|expr| match expr {
            Expr::Slot(flag) => Some((*flag, false)),
            Expr::Not(inner) if let Expr::Slot(flag) = **inner => Some((flag, true)),
            _ => None,
        });
        let lasts = |&(flag, value): &(Ix<Slot>, bool)| {
            program.slots[flag].scope == Scope::World
                && self.slice.has(StateVar::Slot(flag))
                && self.analysis.values.stays(program, flag, value)
        };
        let flags = hook.spent.map(|flag| (flag, true)).into_iter().chain(failing).filter(lasts);
        flags.map(|(flag, value)| Lapse::Flag(flag, value)).chain(self.solving(hook.cause.site())).collect()
    }

    /// For a site within a mission's objective.
    fn solving(&self, site: &Site) -> Option<Lapse> {
        site.ancestors().find(|it| self.analysis.project.get::<Objective>(it).is_some())?;
        let (mission, _) = self.analysis.compiled.machines.iter().find(|(_, it)| it.cause.site().contains(site))?;
        self.solved(mission)
    }

    fn solved(&self, mission: Graph) -> Option<Lapse> {
        self.slice.has(StateVar::Machine(mission)).then_some(Lapse::Solved(mission))
    }

    /// One that can be picked up is then nowhere, even if it is held. One that can only be pushed is back where it began.
    pub(super) fn forget_spent_objects(&self, GameState { logic, at }: &mut GameState) {
        let program = self.analysis.compiled;
        let is_over = |lapse: &Lapse| match *lapse {
            Lapse::Flag(flag, value) => logic.flag(program, flag) == value,
            Lapse::Solved(mission) => logic.states_of(mission).any(|state| state >= MissionStage::Solved.into()),
        };
        for (&object, uses) in &self.uses {
            if !uses.iter().all(|lapses| lapses.iter().any(is_over)) {
                continue;
            } else if program.levels.model(object, Verb::Grab).is_some() {
                at.objects.insert(object, None);
            } else {
                at.objects.remove(&object);
            }
        }
    }
}
