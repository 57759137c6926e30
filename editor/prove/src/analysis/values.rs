//! How the game uses each value: what it needs to know of it, and which ways it changes it.

use std::collections::{BTreeMap, BTreeSet};

use throughline_runtime::Value;
use throughline_runtime::internal::{Act, Compiled, Domain, EarlyEnd, Expr, Graph, Ix, Op, Role, Slot, Target};
use throughline_schemas::content::{Object, Scope};

use throughline_schemas::site::Site;

pub use super::demands::ValueSource;
use super::demands::{Demand, Demands, constant, counted_by};
use super::{StateVar, all_ops};

/// A range of whole numbers that is no longer than this is tried in full.
const SMALL_RANGE: i64 = 16;
/// So is one up to this long, if all of its value matters.
const LONGEST_RANGE: i64 = 1_000;
/// A value that is handed on more often than this is taken to matter whole.
const MOST_COPIES: usize = 8;

/// What effects and the game do to a slot.
#[derive(Debug, Default)]
struct Changes {
    /// The constants that it is set to, with `None` for anything else.
    set_to: Vec<Option<Value>>,
    /// What it is counted on by, with `None` for an amount that is worked out.
    steps: Vec<Option<f64>>,
}

#[derive(Debug, Default)]
pub struct Values {
    demands: BTreeMap<ValueSource, Demand>,
    changes: BTreeMap<Ix<Slot>, Changes>,
    /// The flows whose states a condition asks about.
    pub watched_flows: BTreeSet<Graph>,
    /// The quests that can be started anew once they have ended.
    pub restarting: BTreeSet<Graph>,
    /// Where conditions ask whether an object is held.
    pub holdings: BTreeMap<Ix<Object>, Vec<Site>>,
    /// Whether anything can stop a run before its end.
    pub stops_runs: bool,
}

/// Each expression of the game, with where its value goes.
#[derive(Default)]
struct Code<'a> {
    /// All of these matters.
    read: Vec<(&'a Site, &'a Expr)>,
    /// As much of these matters as does of what they are stored in.
    copied: Vec<(&'a Site, ValueSource, &'a Expr)>,
    /// These only go to the game.
    sent: Vec<(&'a Site, &'a Expr)>,
}

impl Values {
    pub fn of(program: &Compiled) -> Self {
        let mut values = Self::default();
        let code = values.gather(program);
        let copied = code.copied.iter().map(|&(site, _, expr)| (site, expr));
        let formulas = program.formulas.values().map(|it| (it.cause.site(), &it.expr));
        for (site, expr) in code.read.iter().chain(&code.sent).copied().chain(copied).chain(formulas) {
            values.note_questions(site, expr);
        }
        let restarting = program.machines.iter().filter(|(_, it)| it.rules.repeatable || it.rules.can_be_abandoned);
        values.restarting.extend(restarting.map(|(graph, _)| graph));
        for &slot in program.levels.objects.values().flat_map(|copy| &copy.own_slots) {
            values.changes.entry(slot).or_default().set_to.push(Some(program.slots[slot].initial.clone()));
        }
        let declared = &program.declared;
        let of_scripts = declared.scripts.values().flat_map(|script| &script.sets);
        for &slot in of_scripts.chain(&declared.set_by_game).chain(&declared.set_before_play) {
            values.changes.entry(slot).or_default().set_to.push(None);
        }
        values.find_demands(program, &code);
        values
    }

    fn gather<'a>(&mut self, program: &'a Compiled) -> Code<'a> {
        let (mut code, mut arguments) = (Code::default(), Vec::new());
        // A playtest's expectations are no part of the game.
        let guards =
            program.guards.values().filter(|it| !program.sources.expectations.contains_key(&it.cause.site().parent()));
        code.read.extend(guards.map(|guard| (guard.cause.site(), &guard.expr)));
        for (site, op) in all_ops(program) {
            match op {
                Op::Set(slot, to) => self.note_set(program, site, *slot, to, &mut code),
                Op::SetParameter(position, _, to) => code.copied.push((site, ValueSource::Parameter(*position), to)),
                Op::Run { call, .. } => arguments.push((site, &call.arguments)),
                Op::RunFlow { arguments: given, .. } => arguments.push((site, given)),
                Op::Script(..) | Op::Evaluate(_) => code.sent.extend(op.exprs().into_iter().map(|expr| (site, expr))),
                Op::EndQuest(quest, EarlyEnd::Abandoned) => _ = self.restarting.insert(Graph::Quest(*quest)),
                Op::Stop(_) => self.stops_runs = true,
                _ => code.read.extend(op.exprs().into_iter().map(|expr| (site, expr))),
            }
        }
        for state in program.machines.iter().flat_map(|(_, machine)| machine.states.values()) {
            self.stops_runs |= state.plays.is_some();
            arguments.extend(state.plays.as_ref().map(|call| (state.cause.site(), &call.arguments)));
        }
        for cue in program.timelines.all.values().flat_map(|timeline| &timeline.cues) {
            arguments.extend(cue.action.nested().map(|call| (cue.cause.site(), &call.arguments)));
        }
        for (site, given) in arguments {
            code.copied.extend(given.iter().map(|(position, expr)| (site, ValueSource::Parameter(*position), expr)));
        }
        for beat in program.dialogue.beats.values() {
            if let Act::Jump(Target::Computed(expr)) | Act::Call(Target::Computed(expr)) = &beat.act {
                code.read.push((beat.cause.site(), expr));
            }
        }
        code
    }

    fn note_set<'a>(&mut self, program: &Compiled, site: &'a Site, slot: Ix<Slot>, to: &'a Expr, code: &mut Code<'a>) {
        let changes = self.changes.entry(slot).or_default();
        changes.set_to.push(constant(program, to));
        let counted = counted_by(slot, to);
        changes.steps.extend(counted.map(|(sign, by)| Some(constant(program, by)?.as_number()? * sign)));
        code.copied.push((site, ValueSource::Slot(slot), counted.map_or(to, |(_, by)| by)));
    }

    fn note_questions(&mut self, site: &Site, expr: &Expr) {
        match expr {
            Expr::At(graph, _) => _ = self.watched_flows.insert(*graph),
            Expr::Holding(object) => self.holdings.entry(*object).or_default().push(site.clone()),
            _ => {}
        }
        for part in expr.parts() {
            self.note_questions(site, part);
        }
    }

    fn find_demands(&mut self, program: &Compiled, code: &Code) {
        let constants =
            program.declared.variables.values().filter(|it| program.slots[**it].scope != Scope::Agent).filter_map(
                |&slot| {
                    let set_to = self.changes.get(&slot).into_iter().flat_map(|changes| changes.set_to.iter().cloned());
                    let admitted = set_to.map(|value| program.slots[slot].domain.admit(value?).ok());
                    Some((slot, admitted.chain([Some(program.slots[slot].initial.clone())]).collect::<Option<_>>()?))
                },
            );
        let mut demands = Demands { program, constants: constants.collect(), all: BTreeMap::new() };
        code.read.iter().for_each(|(_, expr)| demands.push(expr, &Demand::WHOLE));
        code.sent.iter().for_each(|(_, expr)| demands.push(expr, &Demand::default()));
        for resource in &program.agents.watched {
            match StateVar::of(program, *resource) {
                Some(StateVar::Slot(slot)) => demands.all.entry(ValueSource::Slot(slot)).or_default().is_whole = true,
                Some(StateVar::Talk) => demands.all.entry(ValueSource::Visits).or_default().is_whole = true,
                Some(StateVar::Machine(graph)) => _ = self.watched_flows.insert(graph),
                _ => {}
            }
        }
        for round in 0.. {
            let before = demands.all.clone();
            for &(_, store, expr) in &code.copied {
                let mut demand = demands.all.get(&store).cloned().unwrap_or_default();
                let is_counted = matches!(store, ValueSource::Slot(slot) if self.is_counted(slot));
                if demand.is_whole || (is_counted && !demand.bounds.is_empty()) {
                    demand = Demand::WHOLE;
                }
                demands.push(expr, &demand);
            }
            if demands.all == before {
                break;
            } else if round >= MOST_COPIES {
                for (source, demand) in &mut demands.all {
                    demand.is_whole |= before.get(source) != Some(demand);
                }
            }
        }
        self.demands = demands.all;
    }

    fn is_counted(&self, slot: Ix<Slot>) -> bool {
        self.changes.get(&slot).is_some_and(|changes| !changes.steps.is_empty())
    }

    fn demand(&self, source: ValueSource) -> &Demand {
        static NOTHING: Demand = Demand { bounds: Vec::new(), is_whole: false };
        self.demands.get(&source).unwrap_or(&NOTHING)
    }

    /// The count from which on all counts are alike. There is none for one that is counted down, as it would then
    /// come back into view too early.
    pub fn cap(&self, source: ValueSource) -> Option<i64> {
        let falls = |changes: &Changes| changes.steps.iter().any(|step| step.is_none_or(|it| it < 0.0));
        let falls = matches!(source, ValueSource::Slot(slot) if self.changes.get(&slot).is_some_and(falls));
        let cap = self.demand(source).numbers().map(|bound| (bound.floor() as i64).saturating_add(1)).max();
        if self.demand(source).is_whole || falls { None } else { Some(cap.unwrap_or(0)) }
    }

    /// The one value that stands for all those of a slot that no rule can tell apart.
    pub fn representative(&self, program: &Compiled, slot: Ix<Slot>, value: Value) -> Value {
        let (source, demand) = (ValueSource::Slot(slot), self.demand(ValueSource::Slot(slot)));
        match value {
            _ if demand.is_whole => value,
            _ if demand.bounds.is_empty() => program.slots[slot].initial.clone(),
            Value::Int(count) if self.is_counted(slot) => {
                Value::Int(self.cap(source).map_or(count, |cap| count.min(cap)))
            }
            Value::Int(number) if demand.numbers().any(|bound| bound == number as f64) => value,
            Value::Int(_) | Value::Number(_) if !self.is_counted(slot) => {
                let side = |value: &Value, bound: f64| value.as_number().and_then(|it| it.partial_cmp(&bound));
                let is_alike = |other: &Value| demand.numbers().all(|bound| side(other, bound) == side(&value, bound));
                candidates(demand, &program.slots[slot].domain).into_iter().find(is_alike).unwrap_or(value)
            }
            _ => value,
        }
    }

    /// Whether a flag of the world, once it has that truth, keeps it.
    pub fn stays(&self, program: &Compiled, slot: Ix<Slot>, truth: bool) -> bool {
        let is_kept = self.changes.get(&slot).is_none_or(|it| it.set_to.iter().all(|to| *to == Some(truth.into())));
        match program.slots[slot].role {
            Role::Won => truth,
            Role::Spent => truth && is_kept,
            Role::Variable | Role::Tag | Role::Lock => is_kept,
            _ => false,
        }
    }

    /// The values to try for what the game or chance decides, and whether every other value is like one of them.
    pub fn range(&self, program: &Compiled, source: ValueSource, domain: &Domain) -> (Vec<Value>, bool) {
        let mut demand = self.demand(source).clone();
        match source {
            // The game can set it again before the next step, so only one step of counting lies between.
            ValueSource::Slot(slot) if self.is_counted(slot) && program.declared.set_by_game.contains(&slot) => {
                for step in &self.changes[&slot].steps {
                    demand.add(&step.map_or(Demand::default(), |step| self.demand(source).map(|it| [it - step])));
                }
            }
            ValueSource::Slot(slot) => demand.is_whole |= self.is_counted(slot) && !demand.bounds.is_empty(),
            ValueSource::Roll(_) => demand.is_whole |= *self.demand(ValueSource::Roll(None)) != Demand::default(),
            _ => {}
        }
        let longest = if demand.is_whole { LONGEST_RANGE } else { SMALL_RANGE };
        match *domain {
            Domain::Bool => (vec![false.into(), true.into()], true),
            Domain::Cases(ref cases) => (cases.iter().cloned().map(Value::Text).collect(), true),
            Domain::Int(min, max) if max.saturating_sub(min) < longest => ((min..=max).map(Value::Int).collect(), true),
            _ => (candidates(&demand, domain), !demand.is_whole),
        }
    }
}

/// A value in each of the bands that some bounds mark off.
fn candidates(demand: &Demand, domain: &Domain) -> Vec<Value> {
    let mut bounds = Vec::from_iter(demand.numbers());
    bounds.sort_by(f64::total_cmp);
    let all: Vec<Value> = match *domain {
        Domain::Int(..) => {
            let around = |bound: &f64| [-1.0, 0.0, 1.0].map(|step| Value::Int((bound.round() + step) as i64));
            [0.into(), 1.into()].into_iter().chain(bounds.iter().flat_map(around)).collect()
        }
        Domain::Number(..) => {
            let between = bounds.array_windows().map(|[low, high]| low.midpoint(*high));
            let around = bounds.iter().flat_map(|bound| [bound - 1.0, *bound, bound + 1.0]);
            between.chain([0.0, 1.0]).chain(around).map(Value::Number).collect()
        }
        _ => demand.bounds.iter().cloned().chain(["".into(), "?".into()]).collect(),
    };
    let mut tried = Vec::new();
    for value in all.into_iter().filter_map(|candidate| domain.admit(candidate).ok()) {
        if !tried.contains(&value) {
            tried.push(value);
        }
    }
    tried
}
