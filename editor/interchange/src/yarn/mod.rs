//! Imports Yarn Spinner 2 and 3 scripts, each file as a dialogue, and imports them again once they are edited.
//!
//! The files of one import are one program: they share their variables, and lead to one another.

mod cursor;
mod declarations;
mod expressions;
mod files;
mod ids;
mod languages;
mod layout;
mod lines;
mod nodes;
mod printer;
mod sections;
mod slips;
mod speaker;
mod syntax;
mod table;
mod types;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use throughline_document::{Draft, Progress};
use throughline_runtime::internal::compile;
use throughline_schemas::content::{
    ConversationMode, Dialogue, MANIFEST_FILE, Manifest, ScriptLink, Section, Selection, Statement, Translation,
    VoiceOver, Wording,
};
use throughline_schemas::id::{self, Kind};
use throughline_schemas::names::Names;
use throughline_schemas::problem::Code;
use throughline_schemas::site::Site;
use throughline_schemas::{Project, phrase, rename, text, voice};

use self::declarations::Declarer;
use self::files::Files;
use self::printer::{Printer, id_of};
use self::sections::Converter;
use self::syntax::{Node, Parsed, Remark, Script, Spot};
pub(crate) use self::table::StringTable;
use self::types::Types;
use crate::{Edited, ImportError, read_text};

/// The node that Yarn Spinner's games begin with.
const OPENING: &str = "Start";
const MAX_FILE_BYTES: u64 = 32 << 20;

/// Files that have been read, and whose syntax is sound.
pub struct Import {
    files: Files,
    /// One for each of the files' scripts, and then one with no nodes for each of their defaults.
    scripts: Vec<Script>,
}

#[derive(Debug)]
pub struct Imported {
    /// One for each file.
    pub dialogues: Vec<Site>,
    /// Whatever did not carry over just as it was written, each with its file, line and column.
    pub remarks: Vec<String>,
}

/// Of sections as the author could have edited them. What [`keep_marks`] keeps does not count.
fn checksum<'a>(sections: impl IntoIterator<Item = &'a Section>) -> u32 {
    let plain = |section: &Section| {
        let mut section =
            Section { entry: false, entry_condition: None, remark: None, imported: None, ..section.clone() };
        for line in section.rows.iter_mut().filter_map(|row| row.is.line_mut()) {
            (line.status, line.timeout) = (Wording::Draft, None);
        }
        Arc::new(section)
    };
    let sections = sections.into_iter().map(plain).collect();
    crc32fast::hash(text::write(&Dialogue { sections, ..Dialogue::default() }.into()).unwrap_or_default().as_bytes())
}

/// Carries over what the author has set that Yarn cannot say. A line whose words have changed is a draft again.
fn keep_marks(sections: &mut [Section], before: &[&Section]) {
    let old_sections = HashMap::<_, _>::from_iter(before.iter().map(|section| (&*section.id, section)));
    let old_lines = before.iter().flat_map(|section| section.lines()).map(|(_, line)| (&*line.id, line));
    let old_lines = HashMap::<_, _>::from_iter(old_lines);
    for section in sections {
        if let Some(old) = old_sections.get(&*section.id) {
            (section.entry, section.remark) = (section.entry || old.entry, old.remark);
            section.entry_condition.clone_from(&old.entry_condition);
        }
        for line in section.rows.iter_mut().filter_map(|row| row.is.line_mut()) {
            if let Some(old) = old_lines.get(&*line.id) {
                line.status = if old.text == line.text { old.status } else { Wording::Draft };
                line.timeout = old.timeout;
            }
        }
    }
}

/// Whether the author added a section to an imported dialogue. One with a single checksum for all does not tell.
fn is_added(dialogue: &Dialogue, section: &Section) -> bool {
    section.imported.is_none() && dialogue.imported.as_ref().is_some_and(|link| link.checksum == 0)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

impl Import {
    /// Each path is of a script, a `.yarnproject` or a folder.
    pub fn read(given: &[PathBuf], progress: &Progress) -> Result<Self, ImportError> {
        let mut import = Self { files: Files::find(given)?, scripts: Vec::new() };
        let paths = [&import.files.scripts[..], &import.files.defaults].concat();
        progress.expect(paths.len());
        for (file, path) in paths.iter().enumerate() {
            let mut script = nodes::parse(file, &read_text(path, MAX_FILE_BYTES)?).map_err(|it| import.refusal(it))?;
            if file >= import.paths().len() {
                script.nodes.clear();
            }
            import.scripts.push(script);
            if !progress.step() {
                return Err(ImportError::Invalid { path: path.clone(), reason: "the import was cancelled".into() });
            }
        }
        Ok(import)
    }

    /// Of the scripts that become dialogues.
    pub fn paths(&self) -> &[PathBuf] {
        &self.files.scripts
    }

    fn refusal(&self, Remark(Spot { file, line, column }, reason): Remark) -> ImportError {
        let path = self.paths().iter().chain(&self.files.defaults).nth(file).cloned().unwrap_or_default();
        ImportError::At { path, line, column, reason }
    }

    /// For each file, the dialogue that an earlier import made of it: one from a file of that name, with some of its nodes.
    fn linked(&self, draft: &Draft) -> Vec<Option<Site>> {
        let mut found = Vec::new();
        for (path, script) in self.paths().iter().zip(&self.scripts) {
            let titles: BTreeSet<_> = script.nodes.iter().map(|node| id_of(&node.title)).collect();
            let mut namesakes = draft
                .all::<Dialogue>()
                .filter(|(_, it)| it.imported.as_ref().is_some_and(|link| link.file == file_name(path)));
            let same = namesakes.find(|(site, it)| {
                !found.contains(&Some(site.clone())) && it.sections.iter().any(|it| titles.contains(&**it.head()))
            });
            found.push(same.map(|(site, _)| site));
        }
        found
    }

    /// The dialogues whose sections were edited since they were imported, and which this import would replace.
    fn edited(&self, draft: &Draft) -> Vec<Site> {
        // Each section has its own checksum, so that imports of edits to different nodes merge.
        let is_edited = |dialogue: &Dialogue| {
            let mut replaced = dialogue.sections.iter().map(|it| &**it).filter(|it| !self.spares(dialogue, it));
            match &dialogue.imported {
                Some(link) if link.checksum != 0 => link.checksum != checksum(replaced),
                _ => replaced.any(|it| it.imported.map_or(!it.rows.is_empty(), |own| own != checksum([it]))),
            }
        };
        self.linked(draft).into_iter().flatten().filter(|site| draft.get(site).is_some_and(is_edited)).collect()
    }

    /// A section that the author has added stays, unless the scripts have a node of its name now.
    fn spares(&self, dialogue: &Dialogue, section: &Section) -> bool {
        let mut nodes = self.scripts.iter().flat_map(|script| &script.nodes);
        is_added(dialogue, section) && !nodes.any(|node| id_of(&node.title) == *section.id)
    }

    /// After an error the draft is as it was.
    pub fn apply(&self, draft: &mut Draft, edited: Edited) -> Result<Imported, ImportError> {
        if let Some(site) = self.edited(draft).first().filter(|_| edited == Edited::Keep) {
            return Err(ImportError::Edited(site.file.to_string()));
        }
        let mut result = draft.clone();
        let mut remarks = Vec::from_iter(self.scripts.iter().flat_map(|script| &script.remarks).cloned());
        let dialogues = self.merge(&mut result, &mut remarks).map_err(|it| self.refusal(it))?;
        *draft = result;
        remarks.sort();
        let mut remarks = Vec::from_iter(remarks.into_iter().map(|it| self.refusal(it).to_string()));
        remarks.extend(languages::bring(&self.files, draft, &dialogues, edited));
        Ok(Imported { dialogues, remarks })
    }

    fn merge(&self, draft: &mut Draft, remarks: &mut Vec<Remark>) -> Parsed<Vec<Site>> {
        let (project, linked) = (draft.project.clone(), self.linked(draft));
        let (mut before, mut others) = (Vec::<&Section>::new(), Vec::<&Section>::new());
        for (site, dialogue) in project.all::<Dialogue>() {
            let is_linked = linked.contains(&Some(site));
            for section in &dialogue.sections {
                if is_linked && !self.spares(dialogue, section) { before.push(section) } else { others.push(section) }
            }
        }
        let nodes: Vec<_> = self.scripts.iter().flat_map(|script| &script.nodes).collect();
        let (ids, by_title) = sections::name(&nodes, &others.iter().map(|it| it.id.to_string()).collect())?;
        let hint = |name: &str, is_function| declarations::hint(&project, name, is_function);
        let types = Types::infer(&self.scripts, declarations::cases(&project), hint)?;
        let printer = Printer { types: &types, sections: &by_title, whole: declarations::whole_numbers(&project) };

        let mut converter = Converter { printer: &printer, remarks };
        let mut all = Vec::from_iter(nodes.iter().zip(&ids).map(|(node, id)| converter.section(node, id)));
        check_shadows(&nodes, &all, &others)?;
        let taken = others.iter().flat_map(|it| &it.rows).filter_map(|row| Some(row.is.id()?.to_string()));
        let changes = ids::assign(&mut Vec::from_iter(&mut all), &before, taken.collect(), retired_ids(&project));
        rename::follow_lines(draft, changes);
        sections::mark_entries(
            &mut Vec::from_iter(&mut all),
            &others.iter().flat_map(|it| it.destinations()).map(|id| id.to_string()).collect(),
        );
        keep_marks(&mut all, &before);
        for section in &mut all {
            section.imported = Some(checksum([&*section]));
        }

        // An author who has since chosen another opening, or none, keeps that.
        let is_new = |section: &&Section| before.iter().all(|old| old.id != section.id);
        if let Some(start) = all.iter().find(|section| &*section.id == OPENING).filter(is_new)
            && let Some(manifest) = draft.get_mut::<Manifest>(&Site::of(&MANIFEST_FILE.into()))
        {
            manifest.opening.get_or_insert_with(|| start.id.clone());
        }

        let (mut origins, mut all) = (BTreeMap::new(), all.into_iter().map(Arc::new));
        Declarer { printer: &printer, remarks, origins: &mut origins }.declare(draft, &self.scripts)?;
        let mut sites = Vec::new();
        for (file, script) in self.scripts.iter().enumerate().take(self.paths().len()) {
            let site = self.install(
                draft,
                file,
                linked[file].clone(),
                all.by_ref().take(script.nodes.len()).collect(),
                remarks,
            );
            for (index, node) in script.nodes.iter().enumerate() {
                let section = site.item("sections", index);
                origins
                    .extend(node.rows.iter().enumerate().map(|(index, row)| (section.item("rows", index), row.spot)));
                origins.insert(section, node.spot);
            }
            sites.push(site);
        }
        compile_at_origins(draft, &origins, remarks).map(|()| sites)
    }

    /// All that an earlier dialogue has besides its sections stays.
    fn install(
        &self,
        draft: &mut Draft,
        file: usize,
        linked: Option<Site>,
        sections: Vec<Arc<Section>>,
        remarks: &mut Vec<Remark>,
    ) -> Site {
        let (path, script) = (&self.paths()[file], &self.scripts[file]);
        let mut dialogue = linked.as_ref().and_then(|site| draft.get::<Dialogue>(site)).cloned().unwrap_or_else(|| {
            let wanted =
                id::from_text(&path.file_stem().unwrap_or_default().to_string_lossy()).unwrap_or("dialogue".into());
            let id = Names::of(draft).free_id(&Kind::Dialogue.into(), &wanted).into();
            Dialogue { id, mode: ConversationMode::Locked, selection: Selection::LeastRecent, ..Dialogue::default() }
        });
        let new_notes = script.notes.iter().filter(|note| !dialogue.notes.contains(*note));
        dialogue.notes =
            Vec::from_iter([&dialogue.notes].into_iter().chain(new_notes).map(String::as_str)).join("\n").trim().into();
        let spared = dialogue.sections.iter().filter(|section| self.spares(&dialogue, section)).cloned();
        dialogue.sections = sections.into_iter().chain(spared).collect();
        dialogue.imported = Some(ScriptLink { file: file_name(path), checksum: 0 });
        if layout::place(&mut dialogue, &Vec::from_iter(script.nodes.iter().map(|node| node.position))) {
            let message = "some nodes have no `position:`, or would overlap, so this file was laid out anew";
            remarks.push(Remark(script.nodes[0].spot, message.into()));
        }
        let Some(site) = linked else { return draft.add_asset(dialogue) };
        draft.assets.insert(site.file.clone(), dialogue.into());
        site
    }
}

/// Whatever else the compiler refuses, such as a loop of smart variables, is refused at its line of the script. The
/// scripts' own types agree by now, so a wrong type or an unknown name is about a missing node or the game's functions.
fn compile_at_origins(draft: &Draft, origins: &BTreeMap<Site, Spot>, remarks: &mut Vec<Remark>) -> Parsed<()> {
    let origin = |site: &Site| site.ancestors().find_map(|site| origins.get(&site));
    for problem in compile(draft).1 {
        let Some(spot) = origin(&problem.site).or_else(|| origin(problem.related.as_ref()?)) else { continue };
        if ![Code::UNKNOWN_REFERENCE, Code::TYPE_MISMATCH].contains(&problem.code) {
            return spot.refuse(problem.message);
        }
        remarks.push(Remark(*spot, format!("an error until it is mended or declared: {}", problem.message)));
    }
    Ok(())
}

/// Whether a translation, a recording or a save game knows an id as that of some other line than this.
fn retired_ids(project: &Project) -> impl Fn(&str, &Statement) -> bool {
    let texts = project.all::<Translation>().flat_map(|(_, translation)| &translation.texts);
    let sources = HashMap::<_, _>::from_iter(texts.map(|entry| (&*entry.of, &entry.source)));
    let renames = project.manifest().into_iter().flat_map(|manifest| &manifest.renames);
    let renamed = BTreeSet::from_iter(renames.map(|rename| &*rename.from));
    let takes = project.all::<VoiceOver>().flat_map(|(_, voice)| &voice.takes);
    let recorded = BTreeSet::from_iter(takes.map(|take| (&*take.line, &*take.words)));
    move |id, statement| {
        let words = || statement.line().map(|line| voice::spoken(&line.text.0)).unwrap_or_default();
        let is_recorded = recorded.range((id, "")..).next().is_some_and(|(line, _)| *line == id);
        renamed.contains(id)
            || (is_recorded && !recorded.contains(&(id, &words())))
            || sources.get(id).is_some_and(|source| statement.line().map(|it| &it.text) != Some(source))
    }
}

/// A line that is tagged `#shadow:` must say just what the line that it names does.
fn check_shadows(nodes: &[&Node], sections: &[Section], others: &[&Section]) -> Parsed<()> {
    let lines = sections.iter().chain(others.iter().copied()).flat_map(|it| &it.rows).filter_map(|row| row.is.line());
    let by_id: HashMap<_, _> = lines.map(|line| (&*line.id, line)).collect();
    let rows = nodes.iter().flat_map(|node| &node.rows).zip(sections.iter().flat_map(|section| &section.rows));
    for (spot, line, id) in rows
        .filter_map(|(written, row)| row.is.line().and_then(|line| Some((written.spot, line, line.same_as.as_ref()?))))
    {
        match by_id.get(&**id) {
            _ if [&line.speaker, &line.text].iter().any(|it| !phrase::placeholders(&it.0).is_empty()) => {
                return spot.refuse("a shadow line cannot have an expression");
            }
            None => return spot.refuse(format!("no line has the id `{id}`, for this to shadow")),
            Some(source) if (&source.speaker, &source.text) != (&line.speaker, &line.text) => {
                return spot.refuse(format!("a shadow line must say just what its source, `{id}`, does"));
            }
            Some(_) => {}
        }
    }
    Ok(())
}
