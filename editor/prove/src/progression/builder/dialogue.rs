//! Conversations, row by row.

use std::collections::BTreeSet;

use throughline_runtime::Time;
use throughline_runtime::internal::{Act, Beat, Compiled, CueAction, Gate, Ix, Op, Pending, Phrase, Tally, Target};
use throughline_schemas::content::{ConversationMode, Line, Section, Selection};

use super::{Builder, Id, Known, Shared};
use crate::analysis::all_ops;
use crate::progression::facts::ENDLESS;
use crate::progression::{Change, Drive, Link, Need, Quantity, Subject};

/// In which ways each section can come to be played.
pub struct Talks {
    /// In a conversation that something else can end or take the place of.
    interruptible: BTreeSet<Ix<Section>>,
    /// In one that holds the player, or that a cutscene waits for.
    holding: BTreeSet<Ix<Section>>,
    called: BTreeSet<Ix<Section>>,
    /// By a timeline's clip, which plays only some of the rows.
    staged: BTreeSet<Ix<Section>>,
}

fn targets(program: &Compiled, target: &Target) -> Vec<Ix<Section>> {
    match target {
        Target::Section(section) => program.dialogue.sections[*section].candidates.clone(),
        Target::Computed(_) => program.dialogue.sections.indices().collect(),
    }
}

/// Some sections, and all that they jump to and call.
fn onward(program: &Compiled, first: impl IntoIterator<Item = Ix<Section>>) -> BTreeSet<Ix<Section>> {
    let (mut found, mut open) = (BTreeSet::new(), Vec::from_iter(first));
    while let Some(section) = open.pop() {
        for beat in program.dialogue.beats_of(section).take(if found.insert(section) { usize::MAX } else { 0 }) {
            if let Act::Jump(target) | Act::Call(target) = &beat.act {
                open.extend(targets(program, target));
            }
        }
    }
    found
}

impl Talks {
    fn can_be_cut_short(&self, section: Ix<Section>) -> bool {
        self.interruptible.contains(&section) || self.staged.contains(&section)
    }

    pub fn of(program: &Compiled) -> Self {
        let dialogue = &program.dialogue;
        let talked =
            all_ops(program).filter_map(|(_, op)| if let Op::Talk(section) = op { Some(*section) } else { None });
        let heads = BTreeSet::from_iter(talked.chain(dialogue.entries()).chain(dialogue.opening));
        let started = |is_locked: bool| {
            let mode = |head: &Ix<Section>| dialogue.dialogues[dialogue.sections[*head].dialogue].mode;
            let own = heads.iter().filter(move |head| (mode(head) == ConversationMode::Locked) == is_locked);
            Vec::from_iter(own.flat_map(|head| dialogue.sections[*head].candidates.iter().copied()))
        };
        let cues = program.timelines.all.values().flat_map(|timeline| &timeline.cues);
        let clips = cues.filter_map(|cue| if let CueAction::Talk(it) = cue.action { Some(it.section) } else { None });
        let staged = onward(program, clips);
        let calls =
            dialogue.beats.values().filter_map(|it| if let Act::Call(target) = &it.act { Some(target) } else { None });
        let can_be_ended = all_ops(program).any(|(_, op)| matches!(op, Op::EndTalk));
        Self {
            interruptible: onward(
                program,
                started(false).into_iter().chain(started(true).into_iter().filter(|_| can_be_ended)),
            ),
            holding: onward(program, started(true).into_iter().chain(staged.iter().copied())),
            called: onward(program, calls.flat_map(|target| targets(program, target))),
            staged,
        }
    }
}

impl Builder<'_> {
    pub(super) fn talk(&mut self, at: Id, section: Ix<Section>) {
        let request = self.sequel(at, Link::Always, Need::NOTHING);
        self.disturb(request, Quantity::Attention);
        let begun = self.sequel(request, Link::Always, Need::NOTHING);
        self.notes.fragile.push((begun, Quantity::Attention));

        self.lead_to(begun, Link::Always, Shared::Selection(section));
    }

    pub(super) fn talk_in_a_cutscene(&mut self, at: Id, section: Ix<Section>, after: Option<Ix<Line>>) {
        let dialogue = &self.program.dialogue;
        self.disturb(at, Quantity::Attention);
        let begun = self.sequel(at, Link::Maybe, Need::NOTHING);
        self.resumes(Pending::Talk(section), begun);
        self.lead_to(begun, Link::Maybe, Shared::Section(section));
        if let Some(line) = after {
            self.lead_to(begun, Link::Maybe, Shared::Row(dialogue.beats[dialogue.lines[line]].then));
        }
    }

    fn gate(&mut self, gate: &Gate, tally: Tally) -> Need {
        let mut needs = Vec::from_iter(gate.once.then(|| self.mark_is(Quantity::Tally(tally), false)));
        for test in &gate.tests {
            // These keep the answer that they had earlier.
            let is_stale = test.frozen.is_some() || !self.program.guards[test.guard].access.is_steady();
            needs.push(if is_stale { Need::Unknown } else { self.guards([test.guard], Known::default()) });
        }
        Need::all(needs)
    }

    fn count_once(&mut self, at: Id, gate: &Gate, tally: Tally) {
        if gate.once {
            let quantity = self.counter(Quantity::Tally(tally), 1);
            self.change(at, quantity, Change::Set(1));
        }
    }

    /// One sequel for each of some gates, of which one is selected, and a last one for when none is open.
    fn select(&mut self, at: Id, gates: &[Need], within: Ix<Section>) -> Vec<Id> {
        let dialogue = &self.program.dialogue;
        let is_in_order = dialogue.dialogues[dialogue.sections[within].dialogue].selection == Selection::First;
        let shut = Vec::from_iter(gates.iter().map(|gate| self.built.facts.negated(gate)));
        let mut members = Vec::new();
        for (position, gate) in gates.iter().enumerate() {
            let others = Need::all(shut[..position].iter().chain(&shut[position + 1..]).cloned());
            let is_best =
                if is_in_order { Need::all(shut[..position].to_vec()) } else { Need::any([others, Need::Unknown]) };
            members.push(self.sequel(at, Link::Always, Need::all([gate.clone(), is_best])));
        }
        members.push(self.sequel(at, Link::Always, Need::all(shut)));
        self.branch(at, members.clone(), true);
        members
    }

    pub(super) fn select_section(&mut self, at: Id, head: Ix<Section>) {
        let sections = &self.program.dialogue.sections;
        self.resumes(Pending::Talk(head), at);
        let candidates = &sections[head].candidates;
        let gates = Vec::from_iter(candidates.iter().map(|it| self.gate(&sections[*it].gate, Tally::Entered(*it))));
        for (selected, &section) in self.select(at, &gates, head).into_iter().zip(candidates) {
            self.count_once(selected, &sections[section].gate, Tally::Entered(section));
            self.lead_to(selected, Link::Always, Shared::Section(section));
        }
    }

    pub(super) fn enter_section(&mut self, at: Id, index: Ix<Section>) {
        let section = &self.program.dialogue.sections[index];
        self.built.happenings[at].subject = Subject::Section(index);
        self.count_once(at, &section.gate, Tally::Entered(index));
        self.go_to_row(at, Link::Always, section.first);
    }

    pub(super) fn count_visit(&mut self, at: Id, section: Ix<Section>) {
        if let Some(visits) = self.visits(section) {
            self.change(at, visits, Change::Add(1));
        }
    }

    fn visits(&mut self, index: Ix<Section>) -> Option<Ix<Quantity>> {
        let (dialogue, section) = (&self.program.dialogue, &self.program.dialogue.sections[index]);
        let is_read = [index, section.head].into_iter().any(|it| dialogue.visits_read.contains(&Some(it)));
        (is_read && section.content.counts_visits).then(|| self.counter(Quantity::Tally(Tally::Left(index)), ENDLESS))
    }

    fn go_to_row(&mut self, from: Id, link: Link, to: Ix<Beat>) {
        let is_staged = self.talks.staged.contains(&self.program.dialogue.beats[to].section);
        self.lead_to(from, if is_staged && link == Link::Always { Link::Unhindered } else { link }, Shared::Row(to));
    }

    pub(super) fn row(&mut self, at: Id, index: Ix<Beat>) {
        let (beats, beat) = (&self.program.dialogue.beats, &self.program.dialogue.beats[index]);
        self.built.happenings[at].subject = Subject::Row(index);
        let is_holding = self.talks.holding.contains(&beat.section);
        self.notes.holding_rows.extend(is_holding.then_some(at));
        self.notes.binding_rows.extend((is_holding || self.talks.called.contains(&beat.section)).then_some(at));
        // It is left too when the conversation is ended, or when what it calls jumps away.
        if self.visits(beat.section).is_some() {
            self.lead_to(at, Link::Maybe, Shared::Left(beat.section));
        }
        let members = if beat.group.is_empty() { std::slice::from_ref(&index) } else { &beat.group };
        let gates = Vec::from_iter(members.iter().map(|it| self.gate(&beats[*it].gate, Tally::Played(*it))));
        let mut ways = match beat.act {
            Act::Choice(_) => self.offer(at, index, &gates),
            _ if gates == [Need::NOTHING] => vec![self.sequel(at, Link::Always, Need::NOTHING)],
            _ => self.select(at, &gates, beat.section),
        };
        if let Some(none) = ways.split_off(members.len()).pop() {
            self.go_to_row(none, Link::Always, beat.otherwise);
        }
        for (played, &member) in ways.into_iter().zip(members) {
            self.count_once(played, &beats[member].gate, Tally::Played(member));
            self.play(played, member);
        }
    }

    fn offer(&mut self, at: Id, first: Ix<Beat>, gates: &[Need]) -> Vec<Id> {
        let (beats, mut members) = (&self.program.dialogue.beats, Vec::new());
        self.resumes(Pending::Row(first), at);
        for (gate, member) in gates.iter().zip(beats[first].group.iter()) {
            let choice = self.sequel(at, Link::Chosen, gate.clone());
            if let Some(timeout) = beats[*member].act.line().and_then(|line| line.timeout) {
                self.link_after(at, Link::Waiting, timeout, choice);
            }
            members.push(choice);
        }
        let none = self.built.facts.negated(&Need::any(gates.to_vec()));
        members.push(self.sequel(at, Link::Always, none));
        self.branch(at, members.clone(), false);
        members
    }

    fn play(&mut self, at: Id, index: Ix<Beat>) {
        let (program, beat) = (self.program, &self.program.dialogue.beats[index]);
        if beat.act.line().is_some() {
            self.built.happenings[at].subject = Subject::Line(index);
        }
        if matches!(beat.act, Act::Jump(_) | Act::Return | Act::End) {
            self.count_visit(at, beat.section);
        }
        match &beat.act {
            Act::Pass | Act::Choice(_) => self.go_to_row(at, Link::Always, beat.then),
            Act::Say(_) | Act::Alternative(_) => _ = self.pause(at, index, true, Time::ZERO),
            Act::Command(words) => {
                let scripts = program.declared.scripts.values();
                let named =
                    scripts.filter(|it| !matches!(words, Phrase::Plain(text) if !text.trim().starts_with(&*it.id)));
                let carried_out = self.pause(at, index, true, Time::ZERO);
                self.unsettle(carried_out, named.flat_map(|script| script.sets.iter().copied()));
            }
            Act::Do(block) => {
                let next = self.sequel(at, Link::Always, Need::NOTHING);
                if program.changes_state(index) && self.talks.can_be_cut_short(beat.section) {
                    self.notes.fragile.push((next, Quantity::Attention));
                }
                self.go_to_row(next, Link::Always, beat.then);
                // Its effects are queued, and so are not part of the row.
                let done = self.sequel(at, Link::Always, Need::NOTHING);
                self.blocks(done, [*block], Known::default());
            }
            Act::Play(timeline) => {
                self.call_timeline(at, Link::Always, *timeline, None);
                self.pause(at, index, true, program.timelines.all[*timeline].duration);
            }
            Act::Jump(target) => self.lead_to_section(at, target),
            Act::Call(target) => self.call_section(at, index, target),
            Act::Return | Act::End => {}
        }
    }

    /// The conversation stands at a row for a while. Returns its going on from there.
    fn pause(&mut self, at: Id, index: Ix<Beat>, is_sure_to_go_on: bool, time: Time) -> Id {
        let beat = &self.program.dialogue.beats[index];
        let link = match self.talks.can_be_cut_short(beat.section) {
            _ if !is_sure_to_go_on => Link::Maybe,
            true => Link::Unhindered,
            false => Link::Always,
        };
        let resumed = self.root(Drive::Caused, Need::NOTHING);
        self.link_after(at, link, time, resumed);
        self.resumes(Pending::Row(index), resumed);
        self.go_to_row(resumed, Link::Always, beat.then);
        resumed
    }

    fn lead_to_section(&mut self, at: Id, target: &Target) {
        match target {
            Target::Section(section) => self.lead_to(at, Link::Always, Shared::Selection(*section)),
            Target::Computed(_) => {
                for section in self.program.dialogue.sections.indices() {
                    self.lead_to(at, Link::Maybe, Shared::Selection(section));
                }
            }
        }
    }

    fn call_section(&mut self, at: Id, index: Ix<Beat>, target: &Target) {
        let program = self.program;
        self.lead_to_section(at, target);
        let called = onward(program, targets(program, target));
        let leaves = |beat: &Beat| match beat.act {
            Act::Jump(_) | Act::End => true,
            Act::Do(block) => program.blocks[block].all_ops().any(|op| matches!(op, Op::Talk(_) | Op::EndTalk)),
            _ => false,
        };
        let may_leave = called.iter().any(|section| program.dialogue.beats_of(*section).any(leaves));
        let resumed = self.pause(at, index, !may_leave, Time::ZERO);
        self.notes.returns.push((at, resumed));
    }
}
