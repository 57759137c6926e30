//! Turns conditions into needs. What is not a comparison of one quantity with a constant is unknown.

use std::collections::BTreeSet;

use throughline_runtime::Value;
use throughline_runtime::internal::{
    Compiled, Domain, Expr, Graph, Guard, Ix, Op, SectionReading, Slot, Tally, Target,
};
use throughline_schemas::content::{Object, QuestStatus, Scope};
use throughline_schemas::expression::Operator;

use super::hooks::objects_asked_about;
use super::{Builder, Held, Known};
use crate::analysis::{all_ops, can_fail, constant, counted_by};
use crate::progression::facts::{ENDLESS, Scale};
use crate::progression::{Need, Quantity};

pub fn fractional(program: &Compiled) -> BTreeSet<Ix<Slot>> {
    let is_whole = |number: Option<f64>| number.is_some_and(|it| it.fract() == 0.0);
    let declared = &program.declared;
    let of_scripts = declared.scripts.values().flat_map(|script| &script.sets);
    let mut slots =
        BTreeSet::from_iter(of_scripts.chain(&declared.set_by_game).chain(&declared.set_before_play).copied());
    for (_, op) in all_ops(program) {
        if let Op::Set(slot, to) = op
            && !is_whole(
                constant(program, counted_by(*slot, to).map_or(to, |(_, by)| by)).and_then(|it| it.as_number()),
            )
        {
            slots.insert(*slot);
        }
    }
    let can_be_a_fraction = |(index, slot): &(Ix<Slot>, &Slot)| match slot.domain {
        Domain::Number(least, most) => {
            let ends = [Some(least), Some(most), slot.initial.as_number()];
            slots.contains(index) || !ends.into_iter().all(|it| is_whole(it) || it.is_some_and(f64::is_infinite))
        }
        _ => false,
    };
    program.slots.iter().filter(can_be_a_fraction).map(|(index, _)| index).collect()
}

impl Builder<'_> {
    /// `None` for one that each agent or match has, or that can hold a fraction.
    pub(super) fn slot(&mut self, index: Ix<Slot>) -> Option<Ix<Quantity>> {
        let slot = &self.program.slots[index];
        if !matches!(slot.scope, Scope::World | Scope::Player) || self.fractional.contains(&index) {
            return None;
        }
        let [least, most] = match slot.domain {
            Domain::Bool => [0, 1],
            Domain::Int(least, most) => [least, most],
            Domain::Number(least, most) => [least as i64, most as i64],
            Domain::Text | Domain::Cases(_) => [-1, ENDLESS],
        }
        .map(|end| end.clamp(-ENDLESS, ENDLESS));
        self.built.facts.learn_text(&slot.initial);
        let initial = self.built.facts.number_of(&slot.initial)?;
        Some(self.built.facts.add(Scale { quantity: Quantity::Slot(index), initial, least, most }))
    }

    pub(super) fn flag_is(&mut self, slot: Ix<Slot>, truth: bool) -> Need {
        self.slot(slot).map_or(Need::Unknown, |quantity| self.built.facts.is(quantity, truth.into()))
    }

    pub(super) fn all_set(&mut self, flags: impl IntoIterator<Item = Ix<Slot>>) -> Need {
        Need::all(Vec::from_iter(flags.into_iter().map(|flag| self.flag_is(flag, true))))
    }

    /// That a quantity which is 0 or 1 is so.
    pub(super) fn mark_is(&mut self, quantity: Quantity, truth: bool) -> Need {
        let quantity = self.counter(quantity, 1);
        self.built.facts.is(quantity, truth.into())
    }

    pub(super) fn hand(&mut self) -> Ix<Quantity> {
        self.counter(Quantity::Hand, self.program.levels.objects.len() as i64)
    }

    pub(super) fn holding(&mut self, object: Ix<Object>, known: Known) -> Need {
        match known.held {
            Held::Just(held) => Need::constant(held == object),
            Held::AtMost(held) if held != object => Need::IMPOSSIBLE,
            Held::UnknownTo(hook) if objects_asked_about(self.program, hook).contains(&object) => Need::IMPOSSIBLE,
            Held::Anything | Held::AtMost(_) | Held::UnknownTo(_) => {
                let hand = self.hand();
                self.built.facts.is(hand, object.position() as i64 + 1)
            }
        }
    }

    pub(super) fn guards(&mut self, guards: impl IntoIterator<Item = Ix<Guard>>, known: Known) -> Need {
        let program = self.program;
        Need::all(Vec::from_iter(guards.into_iter().map(|guard| self.condition(&program.guards[guard].expr, known))))
    }

    /// One that cannot be worked out does not hold, and neither does its opposite.
    pub(super) fn condition(&mut self, expr: &Expr, known: Known) -> Need {
        if can_fail(self.program, expr) { Need::Unknown } else { self.need(expr, known) }
    }

    fn need(&mut self, expr: &Expr, known: Known) -> Need {
        let (program, mut parts) = (self.program, Vec::new());
        if matches!(expr, Expr::Not(_) | Expr::All(_) | Expr::Any(_) | Expr::Binary(Operator::And | Operator::Or, _)) {
            parts.extend(expr.parts().iter().map(|part| self.need(part, known)));
        }
        match *expr {
            Expr::Constant(Value::Bool(truth)) => Need::constant(truth),
            Expr::Slot(slot) if matches!(program.slots[slot].domain, Domain::Bool) => self.flag_is(slot, true),
            Expr::Formula(formula) => self.need(&program.formulas[formula].expr, known),
            Expr::Not(_) => self.built.facts.negated(&parts[0]),
            Expr::All(_) | Expr::Binary(Operator::And, _) => Need::all(parts),
            Expr::Any(_) | Expr::Binary(Operator::Or, _) => Need::any(parts),
            Expr::Binary(operator, ref sides) => self.comparison(operator, sides).unwrap_or(Need::Unknown),
            Expr::At(graph, state) if !self.run_flows.contains(&graph) => self.is_in(graph, |index, _| index == state),
            Expr::Reached(mission, stage) => self.is_in(Graph::Mission(mission), |index, _| index >= stage.into()),
            Expr::QuestIs(quest, QuestStatus::NotStarted) => self.is_unstarted(Graph::Quest(quest)),
            Expr::QuestIs(quest, status) => self.is_in(Graph::Quest(quest), |_, state| state.quest_status() == status),
            Expr::Used(mission, object) => self.mark_is(Quantity::Used(mission, object), true),
            Expr::Free(mission) if program.machines.missions[mission].room.is_none() => Need::NOTHING,
            Expr::Holding(object) => self.holding(object, known),
            _ => Need::Unknown,
        }
    }

    fn comparison(&mut self, operator: Operator, [left, right]: &[Expr; 2]) -> Option<Need> {
        use Operator::*;
        let (amount, bound, is_turned) = match constant(self.program, right) {
            Some(bound) => (left, bound, false),
            None => (right, constant(self.program, left)?, true),
        };
        let (quantity, like) = self.amount(amount)?;
        self.built.facts.learn_text(&bound);
        let number = match bound.as_number().zip(like.as_number()) {
            Some((number, _)) => number,
            None if std::mem::discriminant(&bound) == std::mem::discriminant(&like)
                && matches!(operator, Equal | NotEqual) =>
            {
                self.built.facts.number_of(&bound)? as f64
            }
            None => return None,
        };
        if number.abs() >= (ENDLESS / 2) as f64 {
            return None;
        }
        let (below, above) = (number.floor() as i64, number.ceil() as i64);
        let (least, most) = match (operator, is_turned) {
            (Equal | NotEqual, _) => (above, below),
            (Less, false) | (Greater, true) => (-ENDLESS, above - 1),
            (LessOrEqual, false) | (GreaterOrEqual, true) => (-ENDLESS, below),
            (Greater, false) | (Less, true) => (below + 1, ENDLESS),
            (GreaterOrEqual, false) | (LessOrEqual, true) => (above, ENDLESS),
            _ => return None,
        };
        let need = self.built.facts.within(quantity, least, most);
        Some(if operator == NotEqual { self.built.facts.negated(&need) } else { need })
    }

    /// The quantity that an expression is, with a value of its type.
    fn amount(&mut self, expr: &Expr) -> Option<(Ix<Quantity>, Value)> {
        match *expr {
            Expr::Slot(slot) => Some((self.slot(slot)?, self.program.slots[slot].initial.clone())),
            Expr::Formula(formula) => self.amount(&self.program.formulas[formula].expr),
            Expr::Section(reading @ (SectionReading::Visits | SectionReading::Plays), Target::Section(section))
                if reading == SectionReading::Plays
                    || self.program.dialogue.sections[section].candidates.len() == 1 =>
            {
                Some((self.counter(Quantity::Tally(Tally::Left(section)), ENDLESS), Value::Int(0)))
            }
            _ => None,
        }
    }
}
