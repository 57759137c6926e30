//! Says what made for so many states, and what to do about it.
//!
//! Every count is of values that were seen, so the true one is at least that.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use throughline_runtime::internal::{Aspect, Compiled, Graph, Ix, Logic, Pending, Resource, Role, Slot, Tally};
use throughline_schemas::content::{Item, Variable};
use throughline_schemas::site::{FilePath, Site};

use crate::Suspect;
use crate::analysis::{StateVar, StaticAnalysis};
use crate::model::{Cell, CellKind, Model};
use crate::search::StateGraph;

const MOST_SUSPECTS: usize = 5;
const MOST_NAMED: usize = 4;
/// Of the states and the pieces, only so many of the last are looked at.
const SAMPLE: usize = 2_000;

pub fn suspects(model: &Model, graph: &StateGraph) -> Vec<Suspect> {
    let sample = Vec::from_iter(model.packing.rests.pieces.iter().rev().take(SAMPLE));
    let mut suspects = Vec::from_iter(cells(model).chain(objects(model)));
    suspects.extend([flags(model, graph), conversations(model, &sample), flows(model, &sample)].concat());
    suspects.retain(|suspect| suspect.values > 2);
    suspects.extend(systems(model, &sample).into_iter().filter(|suspect| suspect.values > 1));
    suspects.sort_by_key(|suspect| std::cmp::Reverse(suspect.values));
    suspects.truncate(MOST_SUSPECTS);
    suspects
}

/// What a designer calls the asset that something is in: "the dialogue `town`".
pub fn asset_name(analysis: &StaticAnalysis, file: &FilePath) -> String {
    let identity = analysis.project.at(&Site::of(file)).and_then(|it| it.identity());
    identity.map_or_else(|| file.to_string(), |(kind, id)| format!("the {} `{id}`", kind.noun()))
}

fn some_of(names: impl Iterator<Item = impl std::fmt::Display>) -> String {
    crate::assumptions::listed(names.take(MOST_NAMED)).unwrap_or_default()
}

fn site_of(program: &Compiled, slot: Ix<Slot>) -> Option<Site> {
    let slot = &program.slots[slot];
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
            advice: match (program.slots[*slot].role, &program.slots[*slot].initial) {
                (Role::Item, _) => "give it only while the player has fewer than they need",
                (_, initial) if initial.as_number().is_some() => {
                    "give it a narrow range, or only count it up and compare it with constants"
                }
                _ => "set it to fewer different values, or keep it out of the conditions that progress depends on",
            },
            site: site_of(program, *slot),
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

fn objects(model: &Model) -> Option<Suspect> {
    let program = model.game.analysis.compiled;
    let lying = FxHashSet::from_iter(model.packing.locations.pieces.iter().map(|at| &at.objects));
    let moved =
        BTreeSet::from_iter(lying.iter().flat_map(|it| it.iter().filter(|(_, at)| at.is_some()).map(|it| *it.0)));
    Some(Suspect {
        name: format!("where carried objects lie, such as {}", some_of(moved.iter().map(|it| program.id(*it)))),
        values: lying.len(),
        advice: "make what is only collected an item, rather than an object to grab",
        site: Some(program.definition(*moved.first()?).site.clone()),
    })
}

/// Those that change, by the file that sets them.
fn flags(model: &Model, graph: &StateGraph) -> Vec<Suspect> {
    let (analysis, program) = (model.game.analysis, model.game.analysis.compiled);
    let states = Vec::from_iter(graph.nodes().rev().take(SAMPLE).chain([0]).map(|node| graph.state(node)));
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for cell in &model.packing.cells {
        if let CellKind::Flag(slot, _) = cell.kind
            && states.iter().any(|state| cell.read(state) != cell.read(states[0]))
        {
            let setter = program.blocks.values().find(|it| it.access.writes.contains(&Resource::Slot(slot)));
            groups.entry(setter.map(|it| &it.cause.site().file)).or_default().push((cell, &program.slots[slot].name));
        }
    }
    let suspect = |(file, flags): (Option<&FilePath>, Vec<(&Cell, _)>)| {
        let setter = file.map(|file| format!(" that {} sets", asset_name(analysis, file))).unwrap_or_default();
        let together = |state: &&[u64]| Vec::from_iter(flags.iter().map(|(cell, _)| cell.read(state) as u8));
        Suspect {
            name: format!("{} flags{setter}, such as {}", flags.len(), some_of(flags.iter().map(|(_, name)| name))),
            values: FxHashSet::from_iter(states.iter().map(together)).len(),
            advice: "let fewer of them change at a time, or put those that exclude each other into one enum",
            site: file.map(Site::of),
        }
    };
    groups.into_iter().map(suspect).collect()
}

/// What each dialogue remembers having said.
fn conversations(model: &Model, sample: &[&Logic]) -> Vec<Suspect> {
    let (analysis, dialogue) = (model.game.analysis, &model.game.analysis.compiled.dialogue);
    let file_of = |tally| match tally {
        Tally::Played(beat) | Tally::SaidInRemark(beat) => &dialogue.beats[beat].cause.site().file,
        Tally::Entered(it) | Tally::Left(it) | Tally::Remarked(it) => &dialogue.sections[it].cause.site().file,
    };
    let mut memories = BTreeMap::<_, FxHashSet<_>>::new();
    for logic in sample {
        let mut own = BTreeMap::<_, Vec<_>>::new();
        logic.tallies().for_each(|(tally, count)| own.entry(file_of(tally)).or_default().push((tally, count)));
        own.into_iter().for_each(|(file, tallies)| _ = memories.entry(file).or_default().insert(tallies));
    }
    let suspect = |(file, memories): (&FilePath, FxHashSet<Vec<(Tally, u32)>>)| Suspect {
        name: format!("what {} has said", asset_name(analysis, file)),
        values: memories.len(),
        advice: match memories.iter().flatten().any(|(tally, count)| matches!(tally, Tally::Left(_)) && *count > 2) {
            true => "compare its visits only with small constants",
            false => "have fewer of its once-only lines and choices open at a time, or keep small talk in remarks",
        },
        site: Some(Site::of(file)),
    };
    memories.into_iter().map(suspect).collect()
}

/// Each timeline, timer and agent, and the systems that are one piece each.
fn systems(model: &Model, sample: &[&Logic]) -> Vec<Suspect> {
    let (analysis, program) = (model.game.analysis, model.game.analysis.compiled);
    let agents = program.agents.all.indices().filter(|it| model.game.slice.has(StateVar::Agent(*it)));
    let whole = [Aspect::Matches, Aspect::Strings, Aspect::Spawned];
    let aspects = Vec::from_iter(whole.into_iter().chain(agents.map(Aspect::Agent)));
    let is_timed = |it: &Pending| matches!(it, Pending::Effects(_) | Pending::Hook(_) | Pending::Run(_));
    let timed = FxHashSet::from_iter(sample.iter().flat_map(|logic| logic.pending()).filter(is_timed));
    let key_with = |logic: &Logic, aspect: Option<Aspect>, pending: Option<Pending>| {
        let mut logic = logic.clone();
        aspects
            .iter()
            .chain([&Aspect::Talk])
            .filter(|it| Some(**it) != aspect)
            .for_each(|it| logic.forget(program, *it));
        logic.retain_pending(|it| Some(it) == pending);
        logic.key(program)
    };
    let bare = Vec::from_iter(sample.iter().map(|logic| key_with(logic, None, None)));
    // The most that one part has while all that belongs to none of them stays the same.
    let values = |aspect, pending| {
        let mut groups = FxHashMap::<_, FxHashSet<_>>::default();
        for (logic, bare) in sample.iter().zip(&bare) {
            groups.entry(bare).or_default().insert(key_with(logic, aspect, pending));
        }
        groups.values().map(FxHashSet::len).max().unwrap_or(0)
    };
    let of_aspects = aspects.iter().map(|&aspect| {
        let (name, advice, site) = match aspect {
            Aspect::Agent(agent) => (
                format!("the agent `{}`", program.id(agent)),
                "keep what it does out of the conditions that progress depends on",
                Some(program.agents.all[agent].cause.site().clone()),
            ),
            Aspect::Matches => (
                "matches".into(),
                "give the minigame rounds of a set length, and reset or wind them back only between matches",
                None,
            ),
            Aspect::Strings => {
                ("strings on boards".into(), "have fewer necessary and forbidden connections open at a time", None)
            }
            _ => ("spawned objects with volumes".into(), "despawn one before the next is spawned", None),
        };
        Suspect { name, values: values(Some(aspect), None), advice, site }
    });
    let of_timers = timed.into_iter().filter_map(|pending| {
        let (name, site) = match pending {
            Pending::Run(timeline) => (
                format!("the runs of the timeline `{}`", program.id(timeline)),
                program.timelines.all[timeline].cause.site(),
            ),
            Pending::Hook(hook) => {
                let hook = &program.levels.hooks[hook];
                (format!("the delay of `{}.{}`", hook.owner, hook.id), hook.cause.site())
            }
            Pending::Effects(block) => {
                let site = program.blocks[block].cause.site();
                (format!("effects that {} puts off", asset_name(analysis, &site.file)), site)
            }
            _ => return None,
        };
        let advice = "start it only while it is not under way, or stop it when it no longer matters";
        Some(Suspect { name, values: values(None, Some(pending)), advice, site: Some(site.clone()) })
    });
    of_aspects.chain(of_timers).collect()
}

fn flows(model: &Model, sample: &[&Logic]) -> Vec<Suspect> {
    let flows = model.game.analysis.compiled.machines.iter().filter(|(graph, _)| matches!(graph, Graph::Flow(_)));
    let several = flows.filter(|(graph, _)| sample.iter().any(|logic| logic.states_of(*graph).count() > 1));
    let suspects = several.map(|(graph, flow)| Suspect {
        name: format!("the runs of `{}`", flow.id),
        values: FxHashSet::from_iter(sample.iter().map(|logic| Vec::from_iter(logic.states_of(graph)))).len(),
        advice: "run it only while no other run of it is under way",
        site: Some(flow.cause.site().clone()),
    });
    suspects.collect()
}
