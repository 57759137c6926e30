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

impl Slot {
    /// Without its speaker, whose name would make any two short lines alike.
    fn said(&self) -> &str {
        self.wording.split_once(": ").map_or(&self.wording, |(_, said)| said)
    }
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

/// `taken` are the ids of the project's other rows, and `retired` says whether an id was that of a line with other
/// words. Returns the old and the new id of each row whose `#line:` tag is new.
pub fn assign(
    sections: &mut [&mut Section],
    before: &[&Section],
    mut taken: HashSet<String>,
    retired: impl Fn(&str, &Statement) -> bool,
) -> Vec<(String, String)> {
    let (mut new, mut old) = (slots(sections.iter().map(|it| &**it)), slots(before.iter().copied()));
    taken.extend(new.iter().map(|slot| slot.id.to_string()));
    // A row with a new tag is looked for as one with none is.
    let known = HashSet::<_>::from_iter(old.iter().map(|slot| slot.id.to_string()));
    for slot in new.iter_mut().filter(|slot| !known.contains(&*slot.id)) {
        slot.id = Id::default();
    }
    old.retain(|slot| taken.insert(slot.id.to_string()));

    match_equal(&mut new, &mut old, |slot| (slot.within.clone(), slot.kind, slot.wording.clone()));
    match_equal(&mut new, &mut old, |slot| (String::new(), slot.kind, slot.wording.clone()));
    match_alike(&mut new, &mut old);
    let mut changes = Vec::new();
    for slot in new {
        let statement = &mut sections[slot.section].rows[slot.row].is;
        let id = match statement.id().filter(|tag| !tag.is_empty()) {
            Some(tag) if slot.id.is_empty() || slot.id == *tag => continue,
            Some(tag) => {
                changes.push((slot.id.to_string(), tag.to_string()));
                continue;
            }
            None if slot.id.is_empty() => fresh(&slot, |id| taken.contains(id) || retired(id, statement)),
            None => slot.id,
        };
        taken.insert(id.to_string());
        if let Some(own) = statement.id_mut() {
            *own = id;
        }
    }
    changes
}

/// Made from its words rather than counted, so that no later line comes to have the id of one that was deleted.
fn fresh(slot: &Slot, is_taken: impl Fn(&str) -> bool) -> Id<Line> {
    let stem: String = slot.within.chars().take(60).collect();
    id::unique(&format!("{stem}_{:05x}", crc32fast::hash(slot.wording.as_bytes()) >> 12), is_taken).into()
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
        let mut pairs: Vec<_> = all.map(|(a, b)| (strsim::sorensen_dice(new[a].said(), old[b].said()), a, b)).collect();
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, a, b) in pairs.into_iter().take_while(|(likeness, ..)| *likeness >= ALIKE) {
            if new[a].id.is_empty() {
                std::mem::swap(&mut new[a].id, &mut old[b].id);
            }
        }
    }
    old.retain(|slot| !slot.id.is_empty());
}
