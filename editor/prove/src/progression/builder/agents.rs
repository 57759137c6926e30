//! Whom an agent's action is done to, which decides whether its effects have a player.

use std::collections::BTreeSet;

use throughline_runtime::internal::{Aim, Compiled, Expr, Goal, Ix, Op, Slot};
use throughline_schemas::content::{Action, Sense};
use throughline_schemas::expression::Operator;

use crate::analysis::{all_ops, constant};

/// It is planned only while its agent has a player in sight, and that player is its target.
pub fn is_aimed_at_players(program: &Compiled, index: Ix<Action>) -> bool {
    let action = &program.agents.actions[index];
    let is_about_a_player = |goal: &Goal| {
        let is_asked = |fact| goal.relevant.iter().any(|guard| requires(&program.guards[*guard].expr, fact));
        goal.about.is_some_and(|fact| is_asked(fact) && means_a_player_in_sight(program, fact))
    };
    match action.aim {
        Aim::Nothing | Aim::Object(_) => false,
        Aim::Sensed(fact) => {
            action.needs.iter().any(|need| requires(&need.expr, fact)) && means_a_player_in_sight(program, fact)
        }
        Aim::Goal => program.agents.goals.values().filter(|it| can_serve(program, index, it)).all(is_about_a_player),
    }
}

fn requires(condition: &Expr, flag: Ix<Slot>) -> bool {
    match condition {
        Expr::Slot(slot) => *slot == flag,
        Expr::All(_) | Expr::Binary(Operator::And, _) => condition.parts().iter().any(|part| requires(part, flag)),
        _ => false,
    }
}

/// Nothing but a camera that looks for players makes it true.
fn means_a_player_in_sight(program: &Compiled, fact: Ix<Slot>) -> bool {
    let mut sensors = program.agents.sensors.values().filter(|it| it.sets.as_ref().is_some_and(|it| it.0 == fact));
    let claims = program.agents.actions.values().flat_map(|it| &it.claims).map(|(slot, to)| (slot, to));
    let sets = all_ops(program).filter_map(|(_, op)| if let Op::Set(slot, to) = op { Some((slot, to)) } else { None });
    program.slots[fact].initial == false.into()
        && !program.declared.set_by_game.contains(&fact)
        && claims.chain(sets).all(|(slot, to)| *slot != fact || constant(program, to) == Some(false.into()))
        && sensors.all(|it| matches!(&it.content.sense, Sense::Camera { looks_for, .. } if looks_for.is_empty()))
}

/// Whether it claims something that the goal depends on, however many other actions lie between them.
fn can_serve(program: &Compiled, action: Ix<Action>, goal: &Goal) -> bool {
    let mut open = Vec::from_iter(goal.wants.iter().flat_map(|it| &it.reads).copied());
    let mut useful = BTreeSet::new();
    while let Some(slot) = open.pop() {
        for (index, other) in program.agents.actions.iter() {
            if other.claims.iter().any(|(claimed, _)| *claimed == slot) && useful.insert(index) {
                open.extend(other.needs.iter().flat_map(|it| &it.reads));
                let values = other.claims.iter().map(|(_, value)| value).chain([&other.cost]);
                open.extend(values.flat_map(|it| program.slots_in(it)));
            }
        }
    }
    useful.contains(&action)
}
