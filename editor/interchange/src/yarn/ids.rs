//! Gives rows their ids. One that was there before keeps its own, so that translations and save games still find it.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::mem::{Discriminant, discriminant};

use throughline_schemas::content::{Line, Section, Statement};
use throughline_schemas::id::{self, Id};
use throughline_schemas::outline::outline;

/// How alike, from 0 to 1, two wordings must be to count as one line that was edited.
const ALIKE: f64 = 0.5;
/// Past so many pairs of changed rows in a section, comparing each with each would take too long.
const MOST_PAIRS: usize = 250_000;

/// A row that has an id, or needs one.
struct Slot {
    section: usize,
    row: usize,
    within: String,
    kind: Discriminant<Statement>,
    wording: String,
    id: Id<Line>,
}

fn wording(statement: &Statement) -> String {
    match statement {
        Statement::Command { words, .. } => words.0.clone(),
        Statement::Call { to, .. } => to.section().map(|id| id.to_string()).unwrap_or_default(),
        other => other.line().map(|line| format!("{}: {}", line.speaker.0, line.text.0)).unwrap_or_default(),
    }
}

fn slots<'a>(sections: impl Iterator<Item = &'a Section>) -> Vec<Slot> {
    let mut slots = Vec::new();
    for (index, section) in sections.enumerate() {
        let places = outline(&section.rows);
        for (row, statement, id) in
            section.rows.iter().enumerate().filter_map(|(at, row)| Some((at, &row.is, row.is.id()?)))
        {
            // A `Once` has no words of its own, so it goes by the first within it.
            let wording = section.rows[row..places[row].end].iter().map(|it| wording(&it.is)).find(|it| !it.is_empty());
            let (within, kind) = (section.id.to_string(), discriminant(statement));
            slots.push(Slot {
                section: index,
                row,
                within,
                kind,
                wording: wording.unwrap_or_default(),
                id: id.clone(),
            });
        }
    }
    slots
}

/// `taken` are the ids of the project's other rows.
pub fn assign(sections: &mut [&mut Section], before: &[&Section], mut taken: HashSet<String>) {
    let (mut new, mut old) = (slots(sections.iter().map(|it| &**it)), slots(before.iter().copied()));
    taken.extend(new.iter().map(|slot| slot.id.to_string()));
    // The row before each, by which one that was rewritten outright is known.
    let follows: HashMap<_, _> = old.windows(2).map(|pair| (pair[0].id.to_string(), pair[1].id.clone())).collect();
    old.retain(|slot| taken.insert(slot.id.to_string()));

    match_equal(&mut new, &mut old, |slot| (slot.within.clone(), slot.kind, slot.wording.clone()));
    match_equal(&mut new, &mut old, |slot| (String::new(), slot.kind, slot.wording.clone()));
    match_alike(&mut new, &mut old);
    let mut left: HashMap<_, _> = old.into_iter().map(|slot| (slot.id.to_string(), slot)).collect();
    for at in 0..new.len() {
        if new[at].id.is_empty() {
            let in_its_place = at.checked_sub(1).and_then(|before| left.remove(&**follows.get(&*new[before].id)?));
            let slot = &mut new[at];
            slot.id = in_its_place
                .filter(|it| (&it.within, it.kind) == (&slot.within, slot.kind))
                .map_or_else(|| fresh(slot, &mut taken), |it| it.id);
        }
        let Slot { section, row, id, .. } = &new[at];
        sections[*section].rows[*row].is.id_mut().into_iter().for_each(|own| own.clone_from(id));
    }
}

/// Made from its words rather than counted, so that no later line comes to have the id of one that was deleted.
fn fresh(slot: &Slot, taken: &mut HashSet<String>) -> Id<Line> {
    let stem: String = slot.within.chars().take(60).collect();
    let wanted = format!("{stem}_{:05x}", crc32fast::hash(slot.wording.as_bytes()) >> 12);
    let id = id::unique(&wanted, |id| taken.contains(id));
    taken.insert(id.clone());
    id.into()
}

fn match_equal<K: std::hash::Hash + Eq>(new: &mut [Slot], old: &mut Vec<Slot>, key: impl Fn(&Slot) -> K) {
    let mut waiting = HashMap::<K, VecDeque<&mut Slot>>::new();
    old.iter_mut().for_each(|slot| waiting.entry(key(slot)).or_default().push_back(slot));
    for slot in new.iter_mut().filter(|slot| slot.id.is_empty()) {
        if let Some(same) = waiting.get_mut(&key(slot)).and_then(VecDeque::pop_front) {
            std::mem::swap(&mut slot.id, &mut same.id);
        }
    }
    old.retain(|slot| !slot.id.is_empty());
}

fn match_alike(new: &mut [Slot], old: &mut Vec<Slot>) {
    let mut changed = BTreeMap::<String, [Vec<&mut Slot>; 2]>::new();
    for (side, slot) in
        new.iter_mut().filter(|it| it.id.is_empty()).map(|it| (0, it)).chain(old.iter_mut().map(|it| (1, it)))
    {
        changed.entry(slot.within.clone()).or_default()[side].push(slot);
    }
    for [mut new, mut old] in changed.into_values().filter(|[new, old]| new.len() * old.len() <= MOST_PAIRS) {
        let all = (0..new.len())
            .flat_map(|a| (0..old.len()).map(move |b| (a, b)))
            .filter(|(a, b)| new[*a].kind == old[*b].kind);
        let mut pairs: Vec<_> =
            all.map(|(a, b)| (strsim::sorensen_dice(&new[a].wording, &old[b].wording), a, b)).collect();
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, a, b) in pairs.into_iter().take_while(|(likeness, ..)| *likeness >= ALIKE) {
            if new[a].id.is_empty() {
                std::mem::swap(&mut new[a].id, &mut old[b].id);
            }
        }
    }
    old.retain(|slot| !slot.id.is_empty());
}
