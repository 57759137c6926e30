//! A compiled condition in a few words. Unlike what was written, it has each parameter's value in it.

use throughline_runtime::Value;
use throughline_runtime::internal::{Compiled, Expr, Role};
use throughline_schemas::expression::{Operator, quote};

/// Adds the parts of a condition that must all hold, less those that always do.
pub fn add_conjuncts(program: &Compiled, expr: &Expr, holds: bool, words: &mut Vec<String>) {
    match expr {
        Expr::All(parts) if holds => parts.iter().for_each(|part| add_conjuncts(program, part, true, words)),
        Expr::Not(inner) => add_conjuncts(program, inner, !holds, words),
        Expr::Constant(value) if *value == holds.into() => {}
        _ if holds => words.push(worded(program, expr)),
        _ => words.push(format!("not {}", bracketed(program, expr))),
    }
}

fn bracketed(program: &Compiled, expr: &Expr) -> String {
    match expr {
        Expr::All(_) | Expr::Any(_) | Expr::Binary(..) => format!("({})", worded(program, expr)),
        _ => worded(program, expr),
    }
}

fn worded(program: &Compiled, expr: &Expr) -> String {
    let joined = |parts: &[Expr], word| Vec::from_iter(parts.iter().map(|it| bracketed(program, it))).join(word);
    match expr {
        Expr::Constant(Value::Text(text)) => quote(text),
        Expr::Constant(value) => value.to_string(),
        Expr::Slot(slot) if program.slots[*slot].role == Role::Lock => {
            format!("{} is locked", program.slots[*slot].name)
        }
        Expr::Slot(slot) => program.slots[*slot].name.to_string(),
        Expr::Formula(formula) => program.id(*formula).to_string(),
        Expr::At(graph, state) => {
            let machine = program.machines.get(*graph);
            format!("{} is at {}", machine.id, machine.states[*state].id)
        }
        Expr::QuestIs(quest, status) => format!("{} {}", program.id(*quest), status.words()),
        Expr::Reached(mission, stage) => format!("{} has reached {}", program.id(*mission), stage.id()),
        Expr::Holding(object) => format!("holds {}", program.id(*object)),
        Expr::InLevel(level) => format!("in {}", program.levels.level_id(*level)),
        Expr::Ask(function, arguments) => format!("{}({})", program.id(*function), joined(arguments, ", ")),
        Expr::Not(inner) => format!("not {}", bracketed(program, inner)),
        Expr::All(parts) => joined(parts, " and "),
        Expr::Any(parts) => joined(parts, " or "),
        Expr::Binary(operator, sides) => match (operator, &**sides) {
            (Operator::GreaterOrEqual, [Expr::Slot(item), Expr::Constant(count)])
                if program.slots[*item].role == Role::Item =>
            {
                let count = if *count == Value::Int(1) { String::new() } else { format!("{count} ") };
                format!("has {count}{}", program.slots[*item].name)
            }
            _ => joined(&**sides, symbol(*operator)),
        },
        _ => "…".into(),
    }
}

fn symbol(operator: Operator) -> &'static str {
    match operator {
        Operator::Or => " or ",
        Operator::And => " and ",
        Operator::Equal => " == ",
        Operator::NotEqual => " != ",
        Operator::Less => " < ",
        Operator::LessOrEqual => " <= ",
        Operator::Greater => " > ",
        Operator::GreaterOrEqual => " >= ",
        Operator::Add => " + ",
        Operator::Subtract => " - ",
        Operator::Multiply => " * ",
        Operator::Divide => " / ",
        Operator::Remainder => " % ",
    }
}
