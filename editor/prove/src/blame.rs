//! Says what made for so many states, and what to do about it.

use rustc_hash::FxHashSet;
use throughline_runtime::internal::{Aspect, Graph, Ix, Logic, Role, Slot};
use throughline_schemas::content::{Item, Variable};
use throughline_schemas::site::Site;

use crate::Suspect;
use crate::model::{CellKind, Model};
use crate::search::StateGraph;

const MOST_SUSPECTS: usize = 5;
/// Of the states and the pieces, only so many of the last are looked at.
const SAMPLE: usize = 5_000;

const ASPECTS: [(Aspect, &str, &str); 6] = [
    (
        Aspect::Time,
        "the timers that are running",
        "let fewer timers run at once, or stop them when they no longer matter",
    ),
    (
        Aspect::Talk,
        "conversations and their visits",
        "compare visits only with constants, and select by order rather than by turns",
    ),
    (
        Aspect::Matches,
        "matches",
        "give the minigame rounds of a set length, and reset or wind them back only between matches",
    ),
    (Aspect::Strings, "strings on boards", "have fewer necessary and forbidden connections open at a time"),
    (Aspect::Agents, "agents", "keep what agents do out of the conditions that progress depends on"),
    (Aspect::Spawned, "spawned objects with volumes", "despawn one before the next is spawned"),
];

pub fn suspects(model: &Model, graph: &StateGraph) -> Vec<Suspect> {
    let mut suspects = Vec::from_iter(cells(model).chain(flags(model, graph)).chain(rests(model)));
    let lying = model.packing.locations.pieces.iter().map(|at| &at.objects);
    suspects.push(Suspect {
        name: "where carried objects lie".into(),
        values: FxHashSet::from_iter(lying).len(),
        advice: "make what is only collected an item, rather than an object to grab",
        site: None,
    });
    suspects.retain(|suspect| suspect.values > 2);
    suspects.sort_by_key(|suspect| std::cmp::Reverse(suspect.values));
    suspects.truncate(MOST_SUSPECTS);
    suspects
}

fn site_of(model: &Model, slot: Ix<Slot>) -> Option<Site> {
    let (program, slot) = (model.game.analysis.compiled, &model.game.analysis.compiled.slots[slot]);
    let definition = match slot.role {
        Role::Item => program.definition(program.find::<Item>(&slot.name)?),
        _ => program.definition(program.find::<Variable>(&slot.name)?),
    };
    Some(definition.site.clone())
}

fn cells(model: &Model) -> impl Iterator<Item = Suspect> {
    let program = model.game.analysis.compiled;
    model.packing.cells.iter().filter_map(move |cell| match &cell.kind {
        CellKind::Value(slot, _, interner) => Some(Suspect {
            name: format!("`{}`", program.slots[*slot].name),
            values: interner.pieces.len(),
            advice: match program.slots[*slot].role {
                Role::Item => "give it only while the player has fewer than they need",
                _ => "give it a narrow range, or only count it up and compare it with constants",
            },
            site: site_of(model, *slot),
        }),
        CellKind::Machine(graph, interner) => Some(Suspect {
            name: format!("`{}`", program.machines.get(*graph).id),
            values: interner.pieces.len(),
            advice: "have fewer of its tasks open at once, or let fewer other things depend on it",
            site: Some(program.machines.get(*graph).cause.site().clone()),
        }),
        CellKind::Flag(..) => None,
    })
}

fn flags(model: &Model, graph: &StateGraph) -> Option<Suspect> {
    let states = || graph.nodes().rev().take(SAMPLE).chain([0]).map(|node| graph.state(node));
    let mut changing = Vec::new();
    for cell in &model.packing.cells {
        let CellKind::Flag(slot, _) = cell.kind else { continue };
        let first = cell.read(states().next()?);
        if states().any(|state| cell.read(state) != first) {
            changing.push((cell, &model.game.analysis.compiled.slots[slot].name));
        }
    }
    let named = Vec::from_iter(changing.iter().take(4).map(|(_, name)| format!("`{name}`"))).join(", ");
    let together = |state: &[u64]| Vec::from_iter(changing.iter().map(|(cell, _)| cell.read(state) as u8));
    Some(Suspect {
        name: format!("{} flags, such as {named}", changing.len()),
        values: FxHashSet::from_iter(states().map(together)).len(),
        advice: "let fewer of them change at a time, or put those that exclude each other into one enum",
        site: None,
    })
}

/// A part of the logic has as many values as there are times fewer states without it.
fn rests(model: &Model) -> Vec<Suspect> {
    let (program, pieces) = (model.game.analysis.compiled, &model.packing.rests.pieces);
    let alone = |keep: &dyn Fn(&mut Logic)| {
        let key = |logic: &Logic| {
            let mut logic = logic.clone();
            keep(&mut logic);
            logic.key(program)
        };
        FxHashSet::from_iter(pieces.iter().rev().take(SAMPLE).map(key)).len()
    };
    let forget_all_but = |logic: &mut Logic, kept: Option<Aspect>| {
        for (aspect, ..) in ASPECTS {
            if Some(aspect) != kept {
                logic.forget(program, aspect);
            }
        }
    };
    let bare = alone(&|logic| forget_all_but(logic, None));
    let aspects = ASPECTS.into_iter().map(|(aspect, name, advice)| {
        let values = alone(&|logic| forget_all_but(logic, Some(aspect))) / bare.max(1);
        Suspect { name: name.into(), values, advice, site: None }
    });
    let flows = program.machines.iter().filter(|(graph, _)| matches!(graph, Graph::Flow(_))).map(|(graph, flow)| {
        let runs = pieces.iter().rev().take(SAMPLE).map(|logic| Vec::from_iter(logic.states_of(graph)));
        Suspect {
            name: format!("the runs of `{}`", flow.id),
            values: FxHashSet::from_iter(runs).len(),
            advice: "run it only while no other run of it is under way",
            site: Some(flow.cause.site().clone()),
        }
    });
    aspects.chain(flows).collect()
}
