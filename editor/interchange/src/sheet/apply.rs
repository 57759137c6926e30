//! Puts a sheet's translations into a project.

use std::collections::{HashMap, HashSet};

use throughline_document::Draft;
use throughline_schemas::content::{Dialogue, Phrase, Translated, Translation};
use throughline_schemas::names::Names;
use throughline_schemas::site::Site;
use throughline_schemas::strings::{Dictionary, Role, Shown, distinct};
use throughline_schemas::{Project, id};

use super::damage::{self, Damage};
use super::read::{Entry, Sheet};
use super::table::{Cell, Kind};
use crate::Edited;
use crate::yarn::StringTable;

#[derive(Debug)]
pub struct Imported {
    pub translation: Site,
    /// How many texts have a translation that they did not have before.
    pub changed: usize,
    /// Each with its file and line.
    pub remarks: Vec<String>,
}

struct Merger<'a> {
    names: &'a Names,
    edited: Edited,
    changed: usize,
    remarks: Vec<(usize, String)>,
}

impl Sheet {
    /// An empty cell, and a text that the sheet lacks, leave what the translation has. `id` is from
    /// [`language_id`](super::language_id). With [`Edited::Keep`], only missing and stale translations are taken.
    pub fn apply(&self, draft: &mut Draft, id: &str, edited: Edited) -> Option<Imported> {
        let project = draft.project.clone();
        let before =
            project.translation_called(id).cloned().unwrap_or(Translation { id: id.into(), ..Translation::default() });
        let (dictionary, entries) = (Dictionary::of(&before), self.entries_for(&project));
        // Backwards, so that the first of two wins.
        let mut rows = HashMap::<_, _>::from_iter(entries.iter().rev().map(|row| (&*row.id, row)));
        let (mut merger, mut texts) =
            (Merger { names: &Names::of(&project), edited, changed: 0, remarks: Vec::new() }, Vec::new());
        for shown in distinct(&project) {
            let old = dictionary.find(&shown).map(|(_, old)| Translated { of: shown.key.clone(), ..old.clone() });
            texts.extend(match rows.remove(&*shown.key) {
                Some(row) => merger.merge(row, &shown, old),
                None => old,
            });
        }
        for row in rows.into_values() {
            merger.remark(row, format!("the project has no text `{}`, so this row is left out", row.id));
        }
        // Those whose texts are gone stay, since an edit may be undone, or be on another branch.
        let kept: HashSet<_> = texts.iter().map(|it| it.of.clone()).collect();
        texts.extend(before.texts.iter().filter(|it| !kept.contains(&it.of)).cloned());

        let existing = project.all::<Translation>().find(|(_, translation)| translation.is_called(id));
        let site = existing.map_or_else(|| draft.add_asset(before), |(site, _)| site);
        draft.get_mut::<Translation>(&site)?.texts = texts;
        merger.remarks.sort();
        let remarks = merger.remarks.into_iter().map(|(_, remark)| remark).collect();
        Some(Imported { translation: site, changed: merger.changed, remarks })
    }

    /// With the ids that lines have today, and each of Yarn's rows as one for its line and one for its speaker.
    pub(super) fn entries_for(&self, project: &Project) -> Vec<Entry> {
        let (mut entries, mut table) = (Vec::new(), None);
        let today = todays_ids(project);
        for entry in &self.entries {
            if !entry.is_yarn {
                let id = today.get(&*entry.id).map_or(entry.id.clone(), |id| (*id).into());
                entries.push(Entry { id, ..entry.clone() });
                continue;
            }
            for (id, text, is_stale) in
                table.get_or_insert_with(|| StringTable::of(project)).row(&entry.id, &entry.text.text)
            {
                // What it was translated from is not known, so it stays stale until someone has seen to it.
                let source = is_stale.then(String::new);
                entries.push(Entry { id, text: Cell { text, ..entry.text.clone() }, source, ..entry.clone() });
            }
        }
        entries
    }
}

/// For each id that a line had once and none has now, the id that it has been given.
fn todays_ids(project: &Project) -> HashMap<&str, &str> {
    let mut today = HashMap::new();
    let renames = project.manifest().into_iter().flat_map(|manifest| &manifest.renames);
    for rename in renames.rev().filter(|rename| rename.kind == id::Kind::Line.noun()) {
        let latest = today.get(&*rename.to).copied().unwrap_or(&*rename.to);
        today.insert(&*rename.from, latest);
    }
    let rows = project.all::<Dialogue>().flat_map(|(_, it)| &it.sections).flat_map(|section| &section.rows);
    for id in rows.filter_map(|row| row.is.id()) {
        today.remove(&**id);
    }
    today
}

impl Merger<'_> {
    fn remark(&mut self, row: &Entry, what: String) {
        self.remarks.push((row.line, row.remark(what).to_string()));
    }

    fn merge(&mut self, row: &Entry, shown: &Shown, old: Option<Translated>) -> Option<Translated> {
        let (id, text) = (&row.id, meant(&row.text, shown));
        // A spreadsheet may trim a cell, and that is no change.
        let is_same = old.as_ref().is_some_and(|old| old.text.0 == text || old.text.0.trim() == text);
        if self.edited == Edited::Keep && old.as_ref().is_some_and(|old| old.source.0 == shown.text) {
            if !is_same {
                let remedy = "import this file as translated text to replace it";
                self.remark(row, format!("the project translates `{id}` otherwise, and that stays: {remedy}"));
            }
            return old;
        }
        match damage::find(&row.text, shown.text).filter(|_| !is_same) {
            Some(Damage::Likely(what)) if old.is_none() => {
                self.remark(row, format!("the translation of `{id}` {what}"))
            }
            Some(Damage::Likely(what)) => {
                self.remark(row, format!("the translation of `{id}` {what}, so the one before it stays"));
                return old;
            }
            Some(Damage::Lost(what)) => {
                self.remark(row, format!("the translation of `{id}` {what}, so this row is left out"));
                return old;
            }
            None => {}
        }
        let source = row.source.as_deref().filter(|source| *source != shown.text.trim()).unwrap_or(shown.text);
        if source != shown.text {
            self.remark(row, format!("the source of `{id}` has changed since this sheet was made, so it is stale"));
        } else if let Some(misfit) = shown.misfit(&text, self.names) {
            self.remark(row, format!("the translation of `{id}` cannot be used yet: {misfit}"));
        }
        self.changed += usize::from(!is_same);
        Some(match old.filter(|_| is_same) {
            Some(old) if row.marked_stale || row.source.is_none() => old,
            Some(old) => Translated { source: Phrase(source.into()), ..old },
            None => Translated { of: shown.key.clone(), source: Phrase(source.into()), text: Phrase(text) },
        })
    }
}

/// Plain spaces around a bare cell only pad it, unless the source has a space on that side too.
fn meant(cell: &Cell, shown: &Shown) -> String {
    let mut text = &*cell.text;
    if cell.kind == Kind::Bare && !shown.text.starts_with(char::is_whitespace) {
        text = text.trim_ascii_start();
    }
    if cell.kind == Kind::Bare && !shown.text.ends_with(char::is_whitespace) {
        text = text.trim_ascii_end();
    }
    // Translators who know Yarn write its sign before a variable.
    if shown.role == Role::Label || text.contains(r"\{$") { text.into() } else { text.replace("{$", "{") }
}
