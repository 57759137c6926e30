//! Turns a project into a [`Program`]. This is the only place where names are resolved.
//!
//! It goes on past a problem, leaving out what is at fault, so that one run reports everything and the editor can
//! still preview the rest.

mod access;
mod agents;
mod arguments;
mod blocking;
mod boards;
mod calls;
mod cast;
mod clips;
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
mod objects;
mod operands;
mod parts;
mod phrase;
mod playtests;
mod quest;
mod recording;
mod resolve;
mod rule_sets;
mod scripts;
mod timeline;

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use throughline_schemas::content::{Level, MANIFEST_FILE, Translation};
use throughline_schemas::names::Names;
use throughline_schemas::prefab::Expansion;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::{FilePath, Site};
use throughline_schemas::strings::{self, Localised};
use throughline_schemas::{Project, Time};

use crate::Cause;
use crate::program::{Compiled, Ix, Program};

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
    compile_named(project, Names::of)
}

/// For a caller that has a quicker way to the names of the expanded project.
#[doc(hidden)]
pub fn compile_named(project: &Project, names: impl FnOnce(&Project) -> Names) -> (Program, Vec<Problem>) {
    compile_from(project, names, project, project.language(), &HashMap::new())
}

/// Gives the project as translated, too.
#[doc(hidden)]
pub fn compile_translated(original: &Project, translation: Option<&Translation>) -> (Project, (Program, Vec<Problem>)) {
    let names = Names::of(original);
    let Localised { project, words } = match translation {
        Some(translation) => strings::translated(original, &names, translation),
        None => Localised { project: original.clone(), words: HashMap::new() },
    };
    let names = |expanded: &Project| names.after(&project, expanded);
    let compiled =
        compile_from(&project, names, original, translation.map_or(original.language(), |it| &it.id), &words);
    (project, compiled)
}

fn compile_from(
    authored: &Project,
    names: impl FnOnce(&Project) -> Names,
    original: &Project,
    language: &str,
    words: &HashMap<String, String>,
) -> (Program, Vec<Problem>) {
    let expansion = Arc::new(Expansion::of(authored));
    let project = &expansion.over(authored);
    let start = authored.start_level().map(|(site, _)| site);
    let (mut names, mut played) = (names(project), Vec::new());
    loop {
        let program = Compiled { names, expansion: expansion.clone(), ..Compiled::default() };
        let mut compiler = Compiler::new(project, &expansion, original, language, program);
        compiler.run(start.clone(), &played);
        let Compiler { mut program, mut problems, overlooked, .. } = compiler;
        // Which levels are played is known only at the end, and it decides whose maps and pieces count.
        if played.is_empty() && overlooked.iter().any(|level| program.levels.all[*level].in_play) {
            played.extend(program.levels.played().map(|(level, _)| level));
            names = program.names;
            continue;
        }
        problems.extend(expansion.problems().filter(|problem| problem.is_error()).cloned());
        expansion.trace_back(&mut problems);
        problems.sort_by(|a, b| a.site.cmp(&b.site));
        program.dialogue.words.clone_from(words);
        (program.project, program.language) = (project.clone(), language.into());
        return (Program(Arc::new(program)), problems);
    }
}

impl<'a> Compiler<'a> {
    fn new(
        project: &'a Project,
        expansion: &'a Expansion,
        original: &'a Project,
        language: &'a str,
        program: Compiled,
    ) -> Self {
        Self {
            project,
            expansion,
            original,
            language,
            formulas: Vec::new(),
            scopes: arguments::Scopes::default(),
            program,
            problems: project.broken.values().cloned().collect(),
            in_start_effects: false,
            slot_counts: [0; 4],
            has_unread_maps: false,
            overlooked: Vec::new(),
            latest_asset: RefCell::default(),
        }
    }

    /// `played` are the levels that are known to be played, besides the start level.
    fn run(&mut self, start: Option<Site>, played: &[Ix<Level>]) {
        self.check_ids();
        manifest::compile(self);
        declarations::compile(self);
        boards::declare_flags(self);
        level::compile(self, start, played);
        formulas::compile(self);
        minigames::find_maps(self);
        scripts::compile(self);
        arguments::check_instances(self);
        hooks::compile(self);
        level::compile_links(self);
        minigames::compile(self);
        timeline::compile(self);
        quest::compile(self);
        flow::compile(self);
        missions::compile(self);
        cast::compile(self);
        dialogue::compile(self);
        boards::compile(self);
        parts::compile(self);
        agents::compile(self);
        dialogue::check_remarks(self);
        timeline::spread_consequence(self);
        playtests::compile(self);
        objects::finish(self);
        level::find_played(self);
    }
}

/// What every system's part of the work shares: names, problems, slots, expressions and blocks.
struct Compiler<'a> {
    /// With its prefabs' parts.
    project: &'a Project,
    expansion: &'a Expansion,
    /// The same project, before it was expanded, and translated into `language`.
    original: &'a Project,
    language: &'a str,
    formulas: Vec<formulas::Progress>,
    scopes: arguments::Scopes<'a>,
    program: Compiled,
    problems: Vec<Problem>,
    /// What is being compiled applies at once when a timeline starts.
    in_start_effects: bool,
    /// How many slots each scope has.
    slot_counts: [usize; 4],
    /// Some volume's tags are at fault, or name a minigame whose file may be unreadable, so its map is not known.
    has_unread_maps: bool,
    /// The levels whose maps or pieces were left out, since nothing was yet known to lead there.
    overlooked: Vec<Ix<Level>>,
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

    /// Whether a level's maps and missions' pieces are part of the game.
    fn counts(&mut self, level: Ix<Level>) -> bool {
        let is_played = self.program.levels.all[level].in_play;
        if !is_played {
            self.overlooked.push(level);
        }
        is_played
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
