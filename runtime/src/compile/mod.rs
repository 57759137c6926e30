//! Turns a project into a [`Program`]. This is the only place where names are resolved.
//!
//! It goes on past a problem, leaving out what is at fault, so that one run reports everything and the editor can
//! still preview the rest.

mod access;
mod agents;
mod boards;
mod calls;
mod conditions;
mod declarations;
mod dialogue;
mod effects;
mod expression;
mod flow;
mod formulas;
mod hooks;
mod level;
mod manifest;
mod match_vocabulary;
mod minigames;
mod missions;
mod objectives;
mod operands;
mod parts;
mod phrase;
mod playtests;
mod quest;
mod recording;
mod resolve;
mod timeline;

use std::cell::RefCell;
use std::sync::Arc;

use throughline_schemas::content::{MANIFEST_FILE, Translation};
use throughline_schemas::names::Names;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::{FilePath, Site};
use throughline_schemas::{Project, Time, strings};

use crate::Cause;
use crate::program::{Compiled, Program};

/// The errors that keep a project from compiling, one to a line.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
pub struct CompileError(Vec<Problem>);

impl Program {
    /// Resolves every name and checks every type. `throughline check` shows the same errors with their lines.
    pub fn compile(project: &Project) -> Result<Self, CompileError> {
        sound(compile(project))
    }

    /// As [`compile`](Self::compile), with all that players read in a language such as `fr`. `fr-CA` falls back on `fr`,
    /// and what has no translation stays as it was written. To switch languages in mid-game, restore a save into the other
    /// program.
    pub fn compile_in(project: &Project, language: &str) -> Result<Self, CompileError> {
        let unknown = |message| {
            CompileError(vec![Problem::new(Code::UNKNOWN_REFERENCE, Site::of(&MANIFEST_FILE.into()), message)])
        };
        sound(compile_translated(project, project.translation(language).map_err(unknown)?).1)
    }
}

fn sound((program, problems): (Program, Vec<Problem>)) -> Result<Program, CompileError> {
    if problems.is_empty() { Ok(program) } else { Err(CompileError(problems)) }
}

#[doc(hidden)]
pub fn compile(project: &Project) -> (Program, Vec<Problem>) {
    compile_named(project, Names::of(project))
}

/// For a caller that has the project's names already.
#[doc(hidden)]
pub fn compile_named(project: &Project, names: Names) -> (Program, Vec<Problem>) {
    compile_from(project, names, project, project.language())
}

/// Gives the project as translated, too.
#[doc(hidden)]
pub fn compile_translated(original: &Project, translation: Option<&Translation>) -> (Project, (Program, Vec<Problem>)) {
    let names = Names::of(original);
    let project = translation.map_or_else(|| original.clone(), |it| strings::translated(original, &names, it));
    let compiled = compile_from(&project, names, original, translation.map_or(original.language(), |it| &it.id));
    (project, compiled)
}

fn compile_from(project: &Project, names: Names, original: &Project, language: &str) -> (Program, Vec<Problem>) {
    let mut owned = Compiler {
        project,
        original,
        language,
        formulas: Vec::new(),
        program: Compiled { names, ..Compiled::default() },
        problems: project.broken.values().cloned().collect(),
        in_start_effects: false,
        slot_counts: [0; 4],
        has_unread_maps: false,
        latest_asset: RefCell::default(),
    };
    let compiler = &mut owned;
    compiler.check_ids();
    manifest::compile(compiler);
    declarations::compile(compiler);
    boards::declare_flags(compiler);
    formulas::compile(compiler);
    level::compile(compiler);
    minigames::find_maps(compiler);
    hooks::compile(compiler);
    level::compile_links(compiler);
    minigames::compile(compiler);
    timeline::compile(compiler);
    quest::compile(compiler);
    flow::compile(compiler);
    missions::compile(compiler);
    dialogue::compile(compiler);
    boards::compile(compiler);
    parts::compile(compiler);
    agents::compile(compiler);
    timeline::spread_consequence(compiler);
    playtests::compile(compiler);

    let Compiler { program, mut problems, .. } = owned;
    problems.sort_by(|a, b| a.site.cmp(&b.site));
    (Program(Arc::new(program)), problems)
}

/// What every system's part of the work shares: names, problems, slots, expressions and blocks.
struct Compiler<'a> {
    project: &'a Project,
    /// The same project, before it was translated into `language`.
    original: &'a Project,
    language: &'a str,
    formulas: Vec<formulas::Progress>,
    program: Compiled,
    problems: Vec<Problem>,
    /// What is being compiled applies at once when a timeline starts.
    in_start_effects: bool,
    /// How many slots each scope has.
    slot_counts: [usize; 4],
    /// Some volume's tags are at fault, or name a minigame whose file may be unreadable, so its map is not known.
    has_unread_maps: bool,
    /// The file of the last cause, with its asset's id. Nearly every cause is in the same as the one before.
    latest_asset: RefCell<(FilePath, Arc<str>)>,
}

/// The entries of a list, each with its site.
fn entries<'a, T>(site: &Site, field: &'static str, list: &'a [T]) -> impl Iterator<Item = (Site, &'a T)> + use<'a, T> {
    entries_at(&site.join(field), list)
}

fn entries_at<'a, T>(site: &Site, list: &'a [T]) -> impl Iterator<Item = (Site, &'a T)> + use<'a, T> {
    let site = site.clone();
    list.iter().enumerate().map(move |(index, entry)| (site.join(index), entry))
}

impl Compiler<'_> {
    /// Always `None`, so that a caller can report and give up in one step.
    fn report<T>(&mut self, code: Code, site: Site, message: impl Into<String>) -> Option<T> {
        self.problems.push(Problem::new(code, site, message));
        None
    }

    fn require(&mut self, holds: bool, site: Site, message: &str) -> Option<()> {
        if holds { Some(()) } else { self.report(Code::INVALID_VALUE, site, message) }
    }

    fn require_duration(&mut self, duration: Time, site: Site) -> Option<()> {
        self.require(duration >= Time::ZERO, site, "a time cannot be negative")
    }

    fn cause(&self, site: &Site) -> Cause {
        let (file, id) = &mut *self.latest_asset.borrow_mut();
        if !Arc::ptr_eq(file, &site.file) {
            let asset = self.project.at(&site.truncated(0)).and_then(|asset| asset.identity());
            (*file, *id) = (site.file.clone(), asset.map_or("", |(_, id)| id).into());
        }
        Cause::new(id.clone(), site.clone())
    }
}

/// A member of each cycle in a graph of `count` vertices: the edge, as (from, to), that closes it.
fn closing_edges(count: usize, successors: impl Fn(usize) -> Vec<usize>) -> Vec<(usize, usize)> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        New,
        Open,
        Done,
    }
    let (mut marks, mut edges) = (vec![Mark::New; count], Vec::new());
    for root in 0..count {
        if marks[root] != Mark::New {
            continue;
        }
        marks[root] = Mark::Open;
        let mut path = vec![(root, successors(root).into_iter())];
        while let Some((from, rest)) = path.last_mut() {
            match rest.next() {
                Some(to) if marks[to] == Mark::Open => edges.push((*from, to)),
                Some(to) if marks[to] == Mark::New => {
                    marks[to] = Mark::Open;
                    path.push((to, successors(to).into_iter()));
                }
                Some(_) => {}
                None => {
                    marks[*from] = Mark::Done;
                    path.pop();
                }
            }
        }
    }
    edges
}
