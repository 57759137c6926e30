//! How the game uses each value: what it compares it with, and which ways it changes it.

use std::collections::{BTreeMap, BTreeSet};

use throughline_runtime::Value;
use throughline_runtime::internal::{
    Act, Compiled, Domain, EarlyEnd, Expr, Graph, Ix, Op, Role, SectionReading, Slot, Target,
};
use throughline_schemas::content::{Function, Object};
use throughline_schemas::expression::Operator;
use throughline_schemas::site::Site;

use super::{StateVar, all_ops};

/// A range of whole numbers that is no longer than this is tried in full.
const SMALL_RANGE: i64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ValueSource {
    Slot(Ix<Slot>),
    Function(Ix<Function>),
    /// The visits to any section.
    Visits,
}

#[derive(Debug, Default)]
struct Usage {
    compared_with: Vec<Value>,
    /// It is read in some other way than to be compared with a constant, or to be counted on from.
    is_opaque: bool,
    /// Something counts it down.
    falls: bool,
    /// The constants that it is set to, with `None` for anything that is worked out.
    set_to: Vec<Option<Value>>,
}

#[derive(Debug, Default)]
pub struct Values {
    usages: BTreeMap<ValueSource, Usage>,
    /// The flows whose states a condition asks about.
    pub watched_flows: BTreeSet<Graph>,
    /// The quests that can be started anew once they have ended.
    pub restarting: BTreeSet<Graph>,
    /// Where conditions ask whether an object is held.
    pub holdings: BTreeMap<Ix<Object>, Vec<Site>>,
}

impl Values {
    pub fn of(program: &Compiled) -> Self {
        let mut values = Self::default();
        for guard in program.guards.values().chain(program.formulas.values()) {
            // A playtest's expectations are no part of the game.
            if !program.sources.expectations.contains_key(&guard.cause.site().parent()) {
                values.read(guard.cause.site(), &guard.expr);
            }
        }
        for (site, op) in all_ops(program) {
            match op {
                Op::Set(slot, to) => values.set(site, *slot, to),
                Op::EndQuest(quest, EarlyEnd::Abandoned) => _ = values.restarting.insert(Graph::Quest(*quest)),
                _ => values.read_all(site, op.exprs()),
            }
        }
        let restarting = program.machines.iter().filter(|(_, it)| it.rules.repeatable || it.rules.can_be_abandoned);
        values.restarting.extend(restarting.map(|(graph, _)| graph));
        for &slot in
            program.declared.scripts.values().flat_map(|script| &script.sets).chain(&program.declared.set_by_game)
        {
            values.usage(ValueSource::Slot(slot)).set_to.extend([false, true].map(|it| Some(it.into())));
        }
        for slot in program.levels.objects.values().flat_map(|copy| &copy.own_slots) {
            values.usage(ValueSource::Slot(*slot)).set_to.push(Some(program.slots[*slot].initial.clone()));
        }
        let states = program.machines.iter().flat_map(|(_, machine)| machine.states.values());
        let played = states.filter_map(|state| Some((&state.cause, state.plays.as_ref()?)));
        let cues = program.timelines.all.values().flat_map(|timeline| &timeline.cues);
        let nested = cues.filter_map(|cue| Some((&cue.cause, cue.action.nested()?)));
        for (cause, call) in played.chain(nested) {
            values.read_all(cause.site(), call.arguments.iter().map(|(_, expr)| expr));
        }
        for beat in program.dialogue.beats.values() {
            if let Act::Jump(Target::Computed(expr)) | Act::Call(Target::Computed(expr)) = &beat.act {
                values.read(beat.cause.site(), expr);
            }
        }
        for resource in &program.agents.watched {
            match StateVar::of(program, *resource) {
                Some(StateVar::Slot(slot)) => values.usage(ValueSource::Slot(slot)).is_opaque = true,
                Some(StateVar::Talk) => values.usage(ValueSource::Visits).is_opaque = true,
                Some(StateVar::Machine(graph)) => _ = values.watched_flows.insert(graph),
                _ => {}
            }
        }
        values
    }

    fn usage(&mut self, source: ValueSource) -> &mut Usage {
        self.usages.entry(source).or_default()
    }

    fn set(&mut self, site: &Site, slot: Ix<Slot>, to: &Expr) {
        let constant = |expr: &Expr| if let Expr::Constant(value) = expr { Some(value.clone()) } else { None };
        self.usage(ValueSource::Slot(slot)).set_to.push(constant(to));
        match to {
            Expr::Binary(operator @ (Operator::Add | Operator::Subtract), sides) if matches!(sides[0], Expr::Slot(own) if own == slot) =>
            {
                let step = constant(&sides[1]).and_then(|step| step.as_number());
                self.usage(ValueSource::Slot(slot)).falls |=
                    *operator != Operator::Add || step.is_none_or(|it| it < 0.0);
                self.read(site, &sides[1]);
            }
            _ => self.read(site, to),
        }
    }

    fn read(&mut self, site: &Site, expr: &Expr) {
        use Operator::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        if let Expr::Binary(Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual, sides) = expr
            && let [one, Expr::Constant(value)] | [Expr::Constant(value), one] = &**sides
            && let Some(source) = source(one)
        {
            self.usage(source).compared_with.push(value.clone());
            self.read_all(site, one.parts());
            return;
        }
        match expr {
            Expr::At(graph, _) => _ = self.watched_flows.insert(*graph),
            Expr::Holding(object) => self.holdings.entry(*object).or_default().push(site.clone()),
            _ if let Some(source) = source(expr) => self.usage(source).is_opaque = true,
            _ => {}
        }
        self.read_all(site, expr.parts());
    }

    fn read_all<'e>(&mut self, site: &Site, exprs: impl IntoIterator<Item = &'e Expr>) {
        for expr in exprs {
            self.read(site, expr);
        }
    }

    /// Whether no rule looks at it, other than to count on from it.
    pub fn is_unread(&self, source: ValueSource) -> bool {
        self.usages.get(&source).is_none_or(|usage| !usage.is_opaque && usage.compared_with.is_empty())
    }

    /// The count from which on all counts are alike. There is none for one that is counted down, as it would then
    /// come back into view too early.
    pub fn cap(&self, source: ValueSource) -> Option<i64> {
        let Some(usage) = self.usages.get(&source) else { return Some(0) };
        let bounds = usage.compared_with.iter().filter_map(Value::as_number);
        let cap = bounds.map(|bound| (bound.floor() as i64).saturating_add(1)).max().unwrap_or(0);
        if usage.is_opaque || usage.falls { None } else { Some(cap) }
    }

    /// Whether a flag of the world, once it has that truth, keeps it.
    pub fn stays(&self, program: &Compiled, slot: Ix<Slot>, truth: bool) -> bool {
        let usage = self.usages.get(&ValueSource::Slot(slot));
        let is_kept = usage.is_none_or(|usage| usage.set_to.iter().all(|to| *to == Some(truth.into())));
        match program.slots[slot].role {
            Role::Won => truth,
            Role::Variable | Role::Tag | Role::Lock => is_kept,
            _ => false,
        }
    }

    /// The values to try for something that the game decides, and whether every other value is like one of them.
    pub fn range(&self, source: ValueSource, domain: &Domain) -> (Vec<Value>, bool) {
        let usage = self.usages.get(&source);
        let constants = || usage.into_iter().flat_map(|usage| &usage.compared_with);
        let mut bounds = Vec::from_iter(constants().filter_map(Value::as_number));
        bounds.sort_by(f64::total_cmp);
        let candidates: Vec<Value> = match *domain {
            Domain::Bool => return (vec![false.into(), true.into()], true),
            Domain::Cases(ref cases) => return (cases.iter().cloned().map(Value::Text).collect(), true),
            Domain::Int(min, max) if max.saturating_sub(min) < SMALL_RANGE => {
                return ((min..=max).map(Value::Int).collect(), true);
            }
            Domain::Int(..) => {
                let around = |bound: &f64| [-1.0, 0.0, 1.0].map(|step| Value::Int((bound.floor() + step) as i64));
                bounds.iter().flat_map(around).chain([0.into(), 1.into()]).collect()
            }
            Domain::Number(..) => {
                let between = bounds.windows(2).map(|pair| pair[0].midpoint(pair[1]));
                let around = bounds.iter().flat_map(|bound| [bound - 1.0, *bound, bound + 1.0]);
                around.chain(between).chain([0.0, 1.0]).map(Value::Number).collect()
            }
            Domain::Text => constants().cloned().chain(["".into(), "?".into()]).collect(),
        };
        let mut tried = Vec::new();
        for candidate in candidates {
            if let Ok(value) = domain.admit(candidate)
                && !tried.contains(&value)
            {
                tried.push(value);
            }
        }
        let is_counted = usage.is_some_and(|usage| usage.set_to.contains(&None));
        (tried, !is_counted && usage.is_none_or(|usage| !usage.is_opaque))
    }
}

fn source(expr: &Expr) -> Option<ValueSource> {
    match expr {
        Expr::Slot(slot) => Some(ValueSource::Slot(*slot)),
        Expr::Ask(function, _) => Some(ValueSource::Function(*function)),
        Expr::Section(SectionReading::Visits | SectionReading::Plays, _) => Some(ValueSource::Visits),
        _ => None,
    }
}
