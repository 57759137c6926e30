//! Imports Yarn Spinner 2 and 3 scripts, each file as a dialogue, and imports them again once they are edited.
//!
//! The files of one import are one program: they share their variables, and lead to one another.

mod cursor;
mod declarations;
mod expressions;
mod ids;
mod layout;
mod lines;
mod nodes;
mod printer;
mod sections;
mod speaker;
mod syntax;
mod types;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use throughline_document::{Draft, Progress};
use throughline_runtime::internal::compile;
use throughline_schemas::content::{Dialogue, ScriptLink, Section, Selection};
use throughline_schemas::id::{self, Kind};
use throughline_schemas::names::Names;
use throughline_schemas::site::Site;
use throughline_schemas::text;
use walkdir::{DirEntry, WalkDir};

use self::declarations::Declarer;
use self::printer::{Printer, id_of};
use self::sections::Converter;
use self::syntax::{Node, Parsed, Remark, Script, Spot};
use self::types::Types;
use crate::{Edited, ImportError, read_text};

const MAX_FILE_BYTES: u64 = 32 << 20;

/// Files that have been read, and whose syntax is sound.
pub struct Import {
    paths: Vec<PathBuf>,
    scripts: Vec<Script>,
}

#[derive(Debug)]
pub struct Imported {
    /// One for each file.
    pub dialogues: Vec<Site>,
    /// Whatever did not carry over just as it was written, each with its file, line and column.
    pub remarks: Vec<String>,
}

/// Of sections as the author could have edited them. Marking an entry does not count.
fn checksum(sections: &[Arc<Section>]) -> u32 {
    let sections = sections.iter().map(|section| Arc::new(Section { entry: false, ..(**section).clone() })).collect();
    crc32fast::hash(text::write(&Dialogue { sections, ..Dialogue::default() }.into()).unwrap_or_default().as_bytes())
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

impl Import {
    /// A folder stands for every `.yarn` file within it.
    pub fn read(given: &[PathBuf], progress: &Progress) -> Result<Self, ImportError> {
        let mut paths = Vec::new();
        for path in given {
            let all = WalkDir::new(path).sort_by_file_name().into_iter().flatten().map(DirEntry::into_path);
            let within =
                Vec::from_iter(all.filter(|it| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("yarn"))));
            if path.is_dir() && within.is_empty() {
                return Err(ImportError::Invalid {
                    path: path.clone(),
                    reason: "this folder has no .yarn file".into(),
                });
            }
            let files = if path.is_dir() { within } else { vec![path.clone()] };
            paths.extend(Vec::from_iter(files.into_iter().filter(|file| !paths.contains(file))));
        }
        progress.expect(paths.len());
        let mut import = Self { paths: paths.to_vec(), scripts: Vec::new() };
        for (file, path) in paths.iter().enumerate() {
            let script = nodes::parse(file, &read_text(path, MAX_FILE_BYTES)?).map_err(|it| import.refusal(it))?;
            import.scripts.push(script);
            if !progress.step() {
                return Err(ImportError::Invalid { path: path.clone(), reason: "the import was cancelled".into() });
            }
        }
        Ok(import)
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    fn refusal(&self, Remark(Spot { file, line, column }, reason): Remark) -> ImportError {
        ImportError::At { path: self.paths[file].clone(), line, column, reason }
    }

    /// For each file, the dialogue that an earlier import made of it: one from a file of that name, with some of its nodes.
    fn linked(&self, draft: &Draft) -> Vec<Option<Site>> {
        let mut found = Vec::new();
        for (path, script) in self.paths.iter().zip(&self.scripts) {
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
        let is_edited =
            |it: &Dialogue| it.imported.as_ref().is_some_and(|link| link.checksum != checksum(&it.sections));
        self.linked(draft).into_iter().flatten().filter(|site| draft.get(site).is_some_and(is_edited)).collect()
    }

    /// After an error the draft is as it was.
    pub fn apply(&self, draft: &mut Draft, edited: Edited) -> Result<Imported, ImportError> {
        if let Some(site) = self.edited(draft).first().filter(|_| edited == Edited::Keep) {
            return Err(ImportError::Edited(site.file.to_string()));
        }
        let (mut result, mut remarks) = (draft.clone(), Vec::new());
        let dialogues = self.merge(&mut result, &mut remarks).map_err(|it| self.refusal(it))?;
        *draft = result;
        remarks.sort();
        Ok(Imported { dialogues, remarks: remarks.into_iter().map(|it| self.refusal(it).to_string()).collect() })
    }

    fn merge(&self, draft: &mut Draft, remarks: &mut Vec<Remark>) -> Parsed<Vec<Site>> {
        let (project, linked) = (draft.project.clone(), self.linked(draft));
        let of_dialogues = |replaced: bool| -> Vec<&Section> {
            let dialogues =
                project.all::<Dialogue>().filter(|(site, _)| linked.contains(&Some(site.clone())) == replaced);
            dialogues.flat_map(|(_, dialogue)| &dialogue.sections).map(|section| &**section).collect()
        };
        let (before, others) = (of_dialogues(true), of_dialogues(false));
        let nodes: Vec<_> = self.scripts.iter().flat_map(|script| &script.nodes).collect();
        let (ids, by_title) = sections::name(&nodes, &others.iter().map(|it| it.id.to_string()).collect())?;
        let hint = |name: &str, is_function| declarations::hint(&project, name, is_function);
        let types = Types::infer(&self.scripts, declarations::cases(&project), hint)?;
        let printer = Printer { types: &types, sections: &by_title, whole: declarations::whole_numbers(&project) };

        let mut converter = Converter { printer: &printer, remarks };
        let mut all =
            nodes.iter().zip(&ids).map(|(node, id)| converter.section(node, id)).collect::<Parsed<Vec<_>>>()?;
        check_shadows(&nodes, &all, &others)?;
        let taken = others.iter().flat_map(|it| &it.rows).filter_map(|row| Some(row.is.id()?.to_string()));
        ids::assign(&mut Vec::from_iter(&mut all), &before, taken.collect());
        let entries: BTreeSet<_> = before.iter().filter(|it| it.entry).map(|it| &*it.id).collect();
        sections::mark_entries(
            &mut Vec::from_iter(&mut all),
            &others.iter().flat_map(|it| it.destinations()).map(|id| id.to_string()).collect(),
        );
        all.iter_mut().for_each(|section| section.entry |= entries.contains(&*section.id));

        let (mut origins, mut all) = (BTreeMap::new(), all.into_iter().map(Arc::new));
        Declarer { printer: &printer, remarks, origins: &mut origins }.declare(draft, &self.scripts)?;
        let mut sites = Vec::new();
        for (file, script) in self.scripts.iter().enumerate() {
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
        // Whatever else the compiler refuses, such as a loop of smart variables, is refused at its line of the script.
        let (_, problems) = compile(draft);
        let origin = |site: &Site| site.ancestors().find_map(|site| origins.get(&site));
        let mut faults = problems
            .into_iter()
            .filter_map(|it| Some(Remark(*origin(&it.site).or_else(|| origin(it.related.as_ref()?))?, it.message)));
        faults.next().map_or(Ok(sites), Err)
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
        let (path, script) = (&self.paths[file], &self.scripts[file]);
        let mut dialogue = linked.as_ref().and_then(|site| draft.get::<Dialogue>(site)).cloned().unwrap_or_else(|| {
            let wanted =
                id::from_text(&path.file_stem().unwrap_or_default().to_string_lossy()).unwrap_or("dialogue".into());
            let id = Names::of(draft).free_id(&Kind::Dialogue.into(), &wanted).into();
            Dialogue { id, selection: Selection::LeastRecent, ..Dialogue::default() }
        });
        let new_notes = script.notes.iter().filter(|note| !dialogue.notes.contains(*note));
        dialogue.notes =
            Vec::from_iter([&dialogue.notes].into_iter().chain(new_notes).map(String::as_str)).join("\n").trim().into();
        dialogue.imported = Some(ScriptLink { file: file_name(path), checksum: checksum(&sections) });
        dialogue.sections = sections;
        if layout::place(&mut dialogue, &Vec::from_iter(script.nodes.iter().map(|node| node.position))) {
            let message = "some nodes have no `position:`, or would overlap, so this file was laid out anew";
            remarks.push(Remark(script.nodes[0].spot, message.into()));
        }
        let Some(site) = linked else { return draft.add_asset(dialogue) };
        draft.assets.insert(site.file.clone(), dialogue.into());
        site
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
            _ if !line.id.is_empty() => return spot.refuse("a shadow line cannot have an id of its own"),
            None => return spot.refuse(format!("no line has the id `{id}`, for this to shadow")),
            Some(source) if (&source.speaker, &source.text) != (&line.speaker, &line.text) => {
                return spot.refuse(format!("a shadow line must say just what its source, `{id}`, does"));
            }
            Some(_) => {}
        }
    }
    Ok(())
}
