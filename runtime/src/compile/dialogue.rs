//! Compiles each section's rows to beats.

use std::collections::BTreeSet;
use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{self, Condition, ConversationMode, Destination, Row, Statement};
use throughline_schemas::id::Id;
use throughline_schemas::outline::{Place, group, outline};
use throughline_schemas::phrase::{parse, parse_without_markup};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::{Site, Step};

use super::cast::{Casting, Voiced};
use super::expression::TEXT;
use super::{Compiler, entries, phrase};
use crate::program::{Act, Beat, Dialogue, Expr, Gate, Ix, Line, Resource, Section, Target, Test};
use crate::save::fingerprint;

pub fn compile(compiler: &mut Compiler) {
    let (mut tagged, casting) = (Vec::new(), &Casting::new(compiler));
    let sections = compiler.project.all::<content::Dialogue>().flat_map(|(_, dialogue)| &dialogue.sections);
    compiler.program.dialogue.beats.reserve(sections.map(|section| section.rows.len() + 1).sum());
    for (site, dialogue) in compiler.project.all::<content::Dialogue>() {
        let content::Dialogue { owner, mode, selection, .. } = *dialogue;
        let compiled = Dialogue { owner, mode, selection, frozen: Vec::new() };
        compiler.program.dialogue.locks |= mode == ConversationMode::Locked;
        let index = compiler.program.dialogue.dialogues.push(compiled);
        for (site, section) in entries(&site, "sections", &dialogue.sections) {
            let own = Ix::new(compiler.program.dialogue.sections.len());
            let mut script =
                Script { compiler, casting, dialogue: index, freezes: dialogue.freezes_conditions, section: own };
            let compiled = script.section(section, &site);
            compiler.program.dialogue.sections.push(compiled);
            tagged.extend(resolve_head(compiler, section, &site).filter(|head| *head != own).map(|head| (head, own)));
        }
    }
    for (head, member) in tagged {
        compiler.program.dialogue.sections[head].candidates.push(member);
        compiler.program.dialogue.sections[member].head = head;
    }
}

/// A remark may be dropped or cut off, so nothing may depend on it. For when every effect has been compiled.
pub fn check_remarks(compiler: &mut Compiler) {
    let program = &compiler.program;
    let written = program.blocks.values().flat_map(|block| &block.access.writes);
    let played = written.filter_map(|it| if let Resource::Remark(section) = it { Some(*section) } else { None });
    let marked = program.dialogue.sections.iter().filter(|(_, it)| it.content.remark.is_some());
    for section in BTreeSet::from_iter(played.chain(marked.map(|(index, _)| index))) {
        let dialogue = &mut compiler.program.dialogue;
        for candidate in dialogue.sections[section].candidates.clone() {
            dialogue.sections[candidate].is_a_remark = true;
        }
        if let Some(beat) = dialogue.unfit_for_a_remark(section) {
            let message = format!(
                "`{}` plays as a remark, which can only say things: put this beside the effect that plays it",
                dialogue.sections[section].id
            );
            let problem = Problem::new(Code::INVALID_VALUE, beat.cause.site().clone(), message);
            if compiler.problems.iter().all(|known| known.site != problem.site) {
                compiler.problems.push(problem);
            }
        }
    }
}

fn resolve_head(compiler: &mut Compiler, section: &content::Section, site: &Site) -> Option<Ix<content::Section>> {
    let head = compiler.resolve(section.tag.as_ref()?, &site.join("tag"))?;
    let (id, further) = compiler.content(head).map(|head| (&head.id, head.head()))?;
    let message = format!("`{id}` is itself an alternative to `{further}`: give that as the tag");
    compiler.require(id == further, site.join("tag"), &message)?;
    Some(head)
}

struct Script<'a, 'p> {
    compiler: &'a mut Compiler<'p>,
    casting: &'a Casting<'p>,
    dialogue: Ix<content::Dialogue>,
    freezes: bool,
    section: Ix<content::Section>,
}

/// For each row, the one that comes when it is done, with its group and all that is indented under them.
fn sequels(places: &[Place]) -> Vec<usize> {
    let mut after: Vec<usize> = Vec::with_capacity(places.len());
    for (at, place) in places.iter().enumerate() {
        after.push(if place.first < at {
            after[place.first]
        } else {
            let end = group(places, at).last().map_or(place.end, |last| places[last].end);
            place.parent.filter(|parent| places[*parent].end == end).map_or(end, |parent| after[parent])
        });
    }
    after
}

/// How many times `and` or `or` joins two parts of it.
fn joins(expr: &Expr) -> usize {
    let own = if let Expr::All(parts) | Expr::Any(parts) = expr { parts.len().saturating_sub(1) } else { 0 };
    own + expr.parts().iter().map(joins).sum::<usize>()
}

impl Script<'_, '_> {
    fn section(&mut self, section: &Arc<content::Section>, site: &Site) -> Section {
        let (first, places) = (self.compiler.program.dialogue.beats.len(), outline(&section.rows));
        let (after, beat) = (sequels(&places), |row: usize| Ix::new(first + row));
        let mut row = site.item("rows", 0).join("is");
        for (at, Row { is, .. }) in section.rows.iter().enumerate() {
            row.path[site.path.len() + 1] = at.into();
            let (place, site) = (places[at], &row);
            let is_branch = matches!(is, Statement::If(_) | Statement::ElseIf(_) | Statement::Once { .. });
            if place.first == at && matches!(is, Statement::ElseIf(_) | Statement::Else) {
                self.compiler.require(false, site.clone(), "this follows no `If` or `Once` that is indented as far");
            }
            let (gate, act) = self.statement(is, site);
            let members = match act {
                Act::Choice(_) | Act::Alternative(_) if place.first == at => group(&places, at).map(beat).collect(),
                Act::Choice(_) | Act::Alternative(_) => {
                    self.compiler.program.dialogue.beats[beat(place.first)].group.clone()
                }
                _ => Arc::default(),
            };
            let index = self.compiler.program.dialogue.beats.push(Beat {
                cause: self.compiler.cause(site),
                section: self.section,
                id: is.id().map(Id::shared),
                gate,
                act,
                then: beat(if place.end > at + 1 { at + 1 } else { after[at] }),
                otherwise: beat(if is_branch { place.next.unwrap_or(after[at]) } else { after[at] }),
                group: members,
            });
            if is.id().is_some() {
                self.compiler.program.dialogue.lines.push(index);
            }
        }
        let (cause, end) = (self.compiler.cause(site), beat(places.len()));
        self.compiler.program.dialogue.beats.push(Beat {
            cause: cause.clone(),
            section: self.section,
            id: None,
            gate: Gate::default(),
            act: Act::Return,
            then: end,
            otherwise: end,
            group: Arc::default(),
        });
        if let Some(remark) = section.remark {
            self.compiler.require_duration(remark.cooldown, site.join("remark").join("cooldown"));
        }
        Section {
            is_a_remark: false,
            id: section.id.shared(),
            cause,
            dialogue: self.dialogue,
            head: self.section,
            candidates: vec![self.section],
            gate: self.gate(entries(site, "conditions", &section.conditions), section.once),
            entry_condition: (section.entry_condition.as_ref())
                .map(|condition| self.compiler.guard(condition, &site.join("entry_condition"))),
            content: section.clone(),
            first: beat(0),
        }
    }

    fn gate<'c>(&mut self, conditions: impl IntoIterator<Item = (Site, &'c Condition)>, once: bool) -> Gate {
        let mut gate = Gate { tests: Vec::new(), once, specificity: once.into() };
        for (site, condition) in conditions {
            let test = Test {
                guard: self.compiler.guard(condition, &site),
                frozen: self.freezes.then(|| fingerprint(condition)),
            };
            if self.freezes {
                self.compiler.program.dialogue.dialogues[self.dialogue].frozen.push(test);
            }
            gate.specificity += 1 + joins(&self.compiler.program.guards[test.guard].expr);
            gate.tests.push(test);
        }
        gate
    }

    fn statement(&mut self, statement: &Statement, site: &Site) -> (Gate, Act) {
        let payload = site.join(Step::PAYLOAD);
        let (condition, once) = match statement {
            Statement::If(condition) | Statement::ElseIf(condition) => (Some((payload.clone(), condition)), false),
            Statement::Once { condition, .. } => (condition.as_ref().map(|it| (site.join("condition"), it)), true),
            other if let Some(line) = other.line() => {
                (line.condition.as_ref().map(|it| (payload.join("condition"), it)), line.once)
            }
            _ => (None, false),
        };
        let (compiler, casting) = (&mut *self.compiler, self.casting);
        if let Some(timeout) = statement.line().and_then(|line| line.timeout) {
            let is_a_choice = matches!(statement, Statement::Choice(_));
            compiler.require(is_a_choice, payload.join("timeout"), "only a choice can be made after a time");
            compiler.require(timeout > Time::ZERO, payload.join("timeout"), "players need more than no time to choose");
            compiler.program.dialogue.has_timeouts = true;
        }
        let act = match statement {
            Statement::Say(line) => Act::Say(compile_line(compiler, casting, line, &payload)),
            Statement::Choice(line) => Act::Choice(compile_line(compiler, casting, line, &payload)),
            Statement::Alternative(line) => Act::Alternative(compile_line(compiler, casting, line, &payload)),
            Statement::Do(effect) => {
                let op = compiler.noted_effect(effect, payload.clone());
                Act::Do(compiler.block_of(op, &payload))
            }
            Statement::Command { words, .. } => {
                Act::Command(phrase::compile_phrase(compiler, words, site, "words", parse_without_markup))
            }
            Statement::Jump(to) => compile_destination(compiler, to, &payload).map_or(Act::End, Act::Jump),
            Statement::Call { to, .. } => {
                compile_destination(compiler, to, &site.join("to")).map_or(Act::Pass, Act::Call)
            }
            Statement::Play { timeline, .. } => {
                compile_play(compiler, timeline, &site.join("timeline")).map_or(Act::Pass, Act::Play)
            }
            Statement::Return => Act::Return,
            Statement::End => Act::End,
            Statement::If(_) | Statement::ElseIf(_) | Statement::Else | Statement::Once { .. } => Act::Pass,
            Statement::Break | Statement::Note(_) => Act::Pass,
        };
        compiler.note(site, |recorder| recorder.act(&act));
        (self.gate(condition, once), act)
    }
}

fn compile_line(compiler: &mut Compiler, casting: &Casting, line: &content::Line, site: &Site) -> Line {
    if let Some(other) = &line.same_as {
        compiler.resolve(other, &site.join("same_as"));
    }
    let tags = if line.tags.is_empty() { Arc::default() } else { line.tags.iter().map(|it| (**it).into()).collect() };
    let Voiced { speaker, character, delivery } = casting.voice(compiler, line, site);
    Line {
        id: line.id.shared(),
        tags,
        speaker,
        character,
        delivery,
        timeout: line.timeout.filter(|timeout| *timeout > Time::ZERO),
        text: phrase::compile_phrase(compiler, &line.text, site, "text", parse),
        hides: line.hides,
    }
}

fn compile_play(compiler: &mut Compiler, id: &Id<content::Timeline>, site: &Site) -> Option<Ix<content::Timeline>> {
    let timeline = compiler.resolve(id, site)?;
    let message = format!("`{id}` loops, so the script would never go on: start it with the effect Run timeline");
    compiler.require(!compiler.program.timelines.all[timeline].looping, site.clone(), &message)?;
    // A run that a locked conversation plays keeps its players.
    compiler.program.timelines.take_control = true;
    Some(timeline)
}

fn compile_destination(compiler: &mut Compiler, destination: &Destination, site: &Site) -> Option<Target> {
    let payload = &site.join(Step::PAYLOAD);
    Some(match destination {
        Destination::Section(section) => Target::Section(compiler.resolve(section, payload)?),
        Destination::Computed(id) => Target::Computed(Box::new(compiler.expression(id, payload, TEXT)?)),
    })
}
