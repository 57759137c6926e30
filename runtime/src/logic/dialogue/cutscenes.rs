//! Where conversations and timelines meet: a clip plays some rows of a script, and a script waits for a timeline.

use std::hash::Hash;

use throughline_schemas::content::{ConversationMode, Timeline};

use super::starting::{self, Request};
use super::{Conversation, Conversations, Pause, announce, remarks, respond, timeouts};
use crate::logic::runs::{self, Start};
use crate::logic::{Context, Fault, Key, Turn};
use crate::program::{Call, Compiled, Ix, Passage};
use crate::save::{self, Finder};
use crate::{Event, RunId, Said};

/// The rows that a run's clip plays.
#[derive(Clone, Copy, Debug)]
pub struct Staging {
    pub run: RunId,
    pub passage: Passage,
}

impl Staging {
    pub(super) fn key(staging: Option<Self>, key: &mut Key) {
        if key.program.timelines.talks {
            staging.map(|it| it.passage).hash(key);
            key.run(staging.map(|it| it.run));
        }
    }

    pub(super) fn save(self, program: &Compiled) -> save::Staging {
        let Passage { section, after, until } = self.passage;
        let [after, until] = [after, until].map(|line| line.map(|line| program.id(line)));
        save::Staging { run: self.run.0, section: program.id(section), after, until }
    }

    pub(super) fn restore(saved: &save::Staging, finder: &mut Finder) -> Option<Self> {
        let [after, until] = [&saved.after, &saved.until].map(|line| finder.find(line.as_ref()?));
        Some(Self { run: RunId(saved.run), passage: Passage { section: finder.find(&saved.section)?, after, until } })
    }
}

impl Conversation {
    fn is_for(&self, run: RunId) -> bool {
        self.staging.is_some_and(|it| it.run == run)
    }

    /// Whether it has come to the line that its timeline says next.
    pub(super) fn is_at_its_limit(&self, program: &Compiled) -> bool {
        let limit = self.staging.and_then(|it| it.passage.until);
        self.calls.is_empty() && limit.is_some_and(|line| program.dialogue.lines[line] == self.at)
    }
}

impl Conversations {
    pub(super) fn and_watching(&self) -> impl Iterator<Item = &Conversation> {
        self.conversations.iter().chain(self.watching.iter().map(|(_, talk)| talk))
    }

    /// Whether a conversation of that run's is under way, or waits its turn.
    pub fn is_talking_for(&self, run: RunId) -> bool {
        self.and_watching().any(|talk| talk.is_for(run) || talk.waiting.iter().any(|it| it.is_for(run)))
    }

    /// Whether a conversation of that run's waits for a timeline.
    pub fn is_watching_for(&self, run: RunId) -> bool {
        self.watching.iter().any(|(_, talk)| talk.is_for(run))
    }

    /// Whether a script waits for the end of that run.
    pub fn is_watching(&self, run: RunId) -> bool {
        self.watching.iter().any(|(watched, _)| *watched == run)
    }
}

impl Request {
    fn is_for(&self, run: RunId) -> bool {
        self.staging.is_some_and(|it| it.run == run)
    }
}

pub fn start_for_a_run(turn: &mut Turn, passage: Passage, run: RunId, context: &Context) -> Result<(), Fault> {
    let staging = Some(Staging { run, passage });
    starting::request(turn, Request { section: passage.section, context: context.clone(), staging })
}

/// A run's conversations do not outlast it.
pub fn end_for_a_run(turn: &mut Turn, run: RunId) {
    if !turn.logic.dialogue.is_talking_for(run) {
        return;
    }
    let dialogue = &mut *turn.logic.dialogue;
    for talk in dialogue.conversations.iter_mut().chain(dialogue.watching.iter_mut().map(|(_, talk)| talk)) {
        talk.waiting.retain(|request| !request.is_for(run));
    }
    let owners = Vec::from_iter(dialogue.conversations.iter().filter(|talk| talk.is_for(run)).map(|talk| talk.owner));
    let set_aside = Vec::from_iter(dialogue.watching.extract_if(.., |(_, talk)| talk.is_for(run)));
    for owner in owners {
        starting::end(turn, owner);
    }
    for request in set_aside.into_iter().flat_map(|(_, talk)| talk.waiting) {
        starting::request(turn, request).unwrap_or_else(|fault| turn.report_fault(fault));
    }
}

/// Goes on from a line that a conversation of one of those runs waits at. Returns whether there was one.
pub fn pass_line(turn: &mut Turn, runs: &[RunId]) -> bool {
    let mut at_lines = turn.logic.dialogue.conversations.iter().filter(|it| matches!(it.said(), Some(Said::Line(_))));
    let owner = at_lines.find(|talk| runs.iter().any(|run| talk.is_for(*run))).map(|talk| talk.owner);
    owner.is_some_and(|owner| respond(turn, owner, None).is_ok())
}

/// Starts the timeline of a row. If it is refused, or is the very one that plays these rows, the script goes straight on.
pub(super) fn play(turn: &mut Turn, timeline: Ix<Timeline>, talk: &mut Conversation) -> Result<(), Fault> {
    let start = runs::prepare(turn, &Call { timeline, root: None, arguments: Vec::new() }, &talk.context)?;
    // The run keeps the conversation's players where they are, in its place.
    let keeps = (talk.mode == ConversationMode::Locked).then_some(talk.owner);
    let parent = talk.staging.map(|it| it.run);
    let is_playing = parent.is_some_and(|run| turn.logic.runs.is_within(run, timeline));
    match if is_playing { None } else { runs::start(turn, Start { keeps, parent, ..start }) } {
        Some(run) => talk.pause = Pause::Watching(run),
        None => talk.at = turn.program.dialogue.beats[talk.at].then,
    }
    Ok(())
}

/// Sets a conversation aside, so that those of the timeline that it has started do not take its place.
pub(super) fn set_aside(turn: &mut Turn, run: RunId, talk: Conversation) {
    timeouts::cancel(turn, talk.owner);
    turn.emit_to(talk.audience(), Event::DialogueEnd { player: talk.owner, resumes: true });
    turn.logic.dialogue.watching.push((run, talk));
}

/// Takes up a conversation whose timeline is over, if its owner is in no other. Returns whether there was one.
pub(super) fn take_up(turn: &mut Turn) -> bool {
    let Conversations { conversations, watching, .. } = &*turn.logic.dialogue;
    let is_ready = |(run, talk): &(RunId, Conversation)| {
        turn.logic.runs.get(*run).is_none() && conversations.iter().all(|other| other.owner != talk.owner)
    };
    let Some(position) = watching.iter().rposition(is_ready) else { return false };
    let (_, mut talk) = turn.logic.dialogue.watching.remove(position);
    let beat = &turn.program.dialogue.beats[talk.at];
    (talk.at, talk.pause, turn.because) = (beat.then, Pause::None, talk.context.because);
    remarks::give_way(turn, talk.owner);
    announce(turn, beat.section, &mut talk);
    turn.logic.dialogue.add(talk);
    true
}
