//! Conversations: the party has at most one, and so has each player.

mod cutscenes;
mod gates;
pub mod remarks;
mod saving;
mod speaking;
mod starting;
mod timeouts;

use std::collections::BTreeMap;

use throughline_schemas::content::{ConversationMode, Section, Selection};

use self::cutscenes::Staging;
pub use self::cutscenes::{end_for_a_run, pass_line, start_for_a_run};
pub use self::gates::{Obstacle, Tally, find_obstacle, read_section};
pub use self::saving::resume_for;
pub use self::speaking::speak;
use self::starting::Request;
pub use self::starting::{end, end_by_effect, jump, start, start_for_the_game};
pub use self::timeouts::time_out;
use super::turn::Happening;
use super::{Context, Fault, Logic, Pending, Turn};
use crate::program::{Act, Beat, Compiled, Ix, Target};
use crate::{Audience, Choice, Event, PlayerId, RunId, Said};

const MAX_CALLS: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct Conversations {
    /// In the order of their owners.
    conversations: Vec<Conversation>,
    /// Those that are set aside until a run is over.
    watching: Vec<(RunId, Conversation)>,
    /// Each with the player that it is kept for, unless that is the party.
    tallies: BTreeMap<(Option<PlayerId>, Tally), u32>,
    /// In place of each dialogue's own.
    selection: Option<Selection>,
}

#[derive(Clone, Debug)]
pub struct Conversation {
    pub owner: Option<PlayerId>,
    /// Its player is whoever last moved it on.
    pub context: Context,
    pub at: Ix<Beat>,
    /// The calls that it is within, outermost first.
    pub calls: Vec<Ix<Beat>>,
    /// The answers to frozen conditions, by their fingerprints.
    pub frozen: BTreeMap<u64, bool>,
    pub pause: Pause,
    /// That of the dialogue which it started in.
    pub mode: ConversationMode,
    /// The conversations that are to start when it is over, each once.
    waiting: Vec<Request>,
    /// If a timeline's clip plays it.
    staging: Option<Staging>,
    /// It is only being run through, for a remark's lines.
    is_a_remark: bool,
}

#[derive(Clone, Debug)]
pub enum Pause {
    /// It goes on within this turn.
    None,
    /// The beat has been selected, and is to be said with no more ado.
    Due,
    /// With the beat of each choice.
    Waiting(Said, Vec<Ix<Beat>>),
    /// Its row has started that run, and it is to be set aside.
    Watching(RunId),
}

impl Conversation {
    pub fn said(&self) -> Option<&Said> {
        if let Pause::Waiting(said, _) = &self.pause { Some(said) } else { None }
    }

    /// The position and the beat of each choice that can be made.
    pub fn open_choices(&self) -> impl Iterator<Item = (usize, Ix<Beat>)> {
        let (choices, beats) = match &self.pause {
            Pause::Waiting(Said::Choices(choices), beats) => (&choices[..], &beats[..]),
            _ => Default::default(),
        };
        beats.iter().copied().enumerate().filter(|(position, _)| choices[*position].enabled)
    }

    pub fn is_closable(&self) -> bool {
        self.mode == ConversationMode::Closable && self.open_choices().next().is_some()
    }

    fn audience(&self) -> Audience {
        audience(self.owner)
    }
}

fn audience(owner: Option<PlayerId>) -> Audience {
    owner.map_or(Audience::All, Audience::Player)
}

impl Conversations {
    /// A player's own conversation, or else the party's.
    fn position(&self, player: Option<PlayerId>) -> Option<usize> {
        [player, None].into_iter().find_map(|owner| self.conversations.iter().position(|it| it.owner == owner))
    }

    pub(crate) fn of(&self, player: Option<PlayerId>) -> Option<&Conversation> {
        Some(&self.conversations[self.position(player)?])
    }

    /// Whether none has anything to say before it is answered.
    pub fn all_wait(&self) -> bool {
        self.watching.is_empty() && self.conversations.iter().all(|it| it.said().is_some())
    }

    /// Its owner must have no other.
    fn add(&mut self, talk: Conversation) {
        let place = self.conversations.partition_point(|it| it.owner < talk.owner);
        self.conversations.insert(place, talk);
    }

    pub fn select_by(&mut self, selection: Selection) {
        self.selection = Some(selection);
    }

    pub(super) fn pending(&self) -> Vec<Pending> {
        let mut pending = Vec::new();
        for talk in self.and_watching() {
            pending.extend(talk.calls.iter().chain([&talk.at]).copied().map(Pending::Row));
            pending.extend(talk.waiting.iter().map(|request| Pending::Talk(request.section)));
        }
        pending
    }

    pub fn forget(&mut self) {
        (self.conversations, self.watching, self.tallies) = Default::default();
    }
}

impl Logic {
    /// Whether a locked conversation or a cutscene keeps a player from walking and from handling things.
    pub fn is_held(&self, player: PlayerId) -> bool {
        let mut theirs = self.dialogue.conversations.iter().filter(|it| it.owner.is_none_or(|owner| owner == player));
        theirs.any(|talk| talk.mode == ConversationMode::Locked) || self.is_in_a_cutscene(player)
    }

    /// Each conversation's owner, and what it waits at.
    pub fn conversations(&self) -> impl Iterator<Item = (Option<PlayerId>, &Said)> {
        self.dialogue.conversations.iter().filter_map(|it| Some((it.owner, it.said()?)))
    }

    /// The row that each conversation is at, and whether the conversation stands alone: it was called from nowhere,
    /// no timeline plays it, and no other waits for it.
    pub fn rows_reached(&self) -> impl Iterator<Item = (Option<PlayerId>, Ix<Beat>, ConversationMode, bool)> {
        self.dialogue.conversations.iter().map(|it| {
            let stands_alone = it.calls.is_empty() && it.staging.is_none() && it.waiting.is_empty();
            (it.owner, it.at, it.mode, stands_alone && self.dialogue.watching.is_empty())
        })
    }

    /// Whether any conversation is under way, or waits for a timeline.
    pub fn is_talking(&self) -> bool {
        self.dialogue.and_watching().next().is_some()
    }

    pub(super) fn forget_talker(&mut self, player: PlayerId) {
        self.dialogue.conversations.retain(|it| it.owner != Some(player));
        self.dialogue.tallies.retain(|(owner, _), _| *owner != Some(player));
        let heir = self.players().next();
        let Conversations { conversations, watching, .. } = &mut *self.dialogue;
        watching.retain(|(_, it)| it.owner != Some(player));
        for talk in conversations.iter_mut().chain(watching.iter_mut().map(|(_, talk)| talk)) {
            for context in talk.waiting.iter_mut().map(|request| &mut request.context).chain([&mut talk.context]) {
                if context.player == Some(player) {
                    context.player = heir;
                }
            }
        }
    }

    /// The party's count, or else that player's own.
    pub fn tally(&self, tally: Tally, player: PlayerId) -> u32 {
        [None, Some(player)]
            .iter()
            .find_map(|keeper| self.dialogue.tallies.get(&(*keeper, tally)))
            .copied()
            .unwrap_or(0)
    }

    /// The position and the row of each choice that a player can make.
    pub fn open_choices(&self, player: PlayerId) -> impl Iterator<Item = (usize, Ix<Beat>)> {
        self.dialogue.of(Some(player)).into_iter().flat_map(Conversation::open_choices)
    }

    pub fn tallies(&self) -> impl Iterator<Item = (Tally, u32)> {
        self.dialogue.tallies.iter().map(|((_, tally), count)| (*tally, *count))
    }

    pub fn cap_visits(&mut self, most: u32) {
        for ((_, tally), count) in &mut self.dialogue.tallies {
            if let Tally::Left(_) = tally {
                *count = most.min(*count);
            }
        }
    }
}

/// Goes on from a line or a command, or with a position, by that choice. If its condition has stopped holding since it
/// was offered, the choices are offered anew instead.
pub fn respond(turn: &mut Turn, player: Option<PlayerId>, choice: Option<usize>) -> Result<(), Fault> {
    let position = turn.logic.dialogue.position(player).ok_or("no conversation is under way")?;
    let talk = &turn.logic.dialogue.conversations[position];
    let chosen = match (&talk.pause, choice) {
        (Pause::Waiting(Said::Choices(choices), beats), Some(choice)) => match choices.get(choice) {
            Some(Choice { enabled: true, line, .. }) => Some((beats[choice], line.clone())),
            Some(disabled) => {
                return Err(Fault::Error(format!("the choice \"{}\" is disabled", disabled.line.text)));
            }
            None => return Err(Fault::Error(format!("only {} choices are on offer", choices.len()))),
        },
        (Pause::Waiting(Said::Choices(_), _), None) => return Err("the conversation waits for a choice".into()),
        (_, Some(_)) => return Err("no choices are on offer".into()),
        (_, None) => None,
    };
    timeouts::cancel(turn, talk.owner);
    if let Some((beat, _)) = chosen
        && gates::has_closed(turn, beat, position)
    {
        turn.logic.dialogue.conversations[position].pause = Pause::None;
        return Ok(());
    }
    // One that began with the game, before anyone had joined, has no player of its own.
    let first = turn.logic.players().next();
    let talk = &mut turn.logic.dialogue.conversations[position];
    let played = chosen.as_ref().map_or(talk.at, |(beat, _)| *beat);
    (talk.at, talk.pause) = (turn.program.dialogue.beats[played].then, Pause::None);
    talk.context.player = player.or(talk.context.player).or(first);
    let (audience, owner, speaker) = (talk.audience(), talk.owner, talk.context.player);
    if let Some((_, line)) = chosen {
        gates::count_beat(turn, Tally::Played(played), played, speaker);
        turn.cause = Some(&turn.program.dialogue.beats[played].cause);
        turn.emit_to(audience, Event::Chose { line, player: owner });
        turn.logic.dialogue.conversations[position].context.because = turn.logic.traced;
    }
    Ok(())
}

/// Takes a conversation as far as it goes without giving others their turn. Returns whether there was one to take.
pub fn converse(turn: &mut Turn) -> bool {
    let Some(position) = turn.logic.dialogue.conversations.iter().position(|it| it.said().is_none()) else {
        return !turn.logic.dialogue.watching.is_empty() && cutscenes::take_up(turn);
    };
    let mut talk = turn.logic.dialogue.conversations.remove(position);
    (turn.because, turn.actor) = (talk.context.because, talk.context.player.or(turn.actor));
    let goes_on = run_on(turn, &mut talk).unwrap_or_else(|fault| {
        turn.report_fault(fault);
        false
    });
    if let Pause::Watching(run) = talk.pause {
        cutscenes::set_aside(turn, run, talk);
    } else if goes_on {
        turn.logic.dialogue.conversations.insert(position, talk);
    } else {
        starting::finish(turn, talk);
    }
    true
}

/// Ends the conversations that would go round for ever.
pub fn cut_talk_short(turn: &mut Turn) {
    for talk in turn.logic.dialogue.conversations.extract_if(.., |it| it.said().is_none()).collect::<Vec<_>>() {
        turn.emit_to(talk.audience(), Event::DialogueEnd { player: talk.owner, resumes: false });
    }
}

/// Returns whether the conversation goes on. Within a section it only moves forwards, so this always returns.
fn run_on(turn: &mut Turn, talk: &mut Conversation) -> Result<bool, Fault> {
    loop {
        if talk.is_at_its_limit(turn.program) {
            return Ok(false);
        }
        let beat = &turn.program.dialogue.beats[talk.at];
        if matches!(beat.act, Act::Choice(_)) {
            if offer(turn, talk) {
                return Ok(true);
            }
            (talk.at, talk.pause) = (beat.otherwise, Pause::None);
            continue;
        }
        if !matches!(std::mem::replace(&mut talk.pause, Pause::None), Pause::Due) {
            let Some(selected) = gates::select_beat(turn, talk) else {
                talk.at = beat.otherwise;
                continue;
            };
            talk.at = selected;
            gates::count_beat(turn, talk.played(selected), selected, talk.context.player);
        }
        let beat = &turn.program.dialogue.beats[talk.at];
        turn.cause = Some(&beat.cause);
        match &beat.act {
            Act::Pass | Act::Choice(_) => {
                talk.at = beat.then;
                continue;
            }
            Act::Say(line) | Act::Alternative(line) => {
                let line = speaking::speak(turn, line, &talk.context);
                put(turn, Said::Line(line), Vec::new(), talk);
            }
            Act::Command(words) => {
                let text = speaking::command(turn, words, &talk.context);
                put(turn, Said::Command(text), Vec::new(), talk);
            }
            Act::Do(block) => {
                turn.pending.push_back(Happening::Effects(*block, talk.context.clone()));
                talk.at = beat.then;
            }
            Act::Play(timeline) => cutscenes::play(turn, *timeline, talk)?,
            Act::Jump(target) => return jump_to(turn, target, talk),
            Act::Call(target) => call_section(turn, target, talk)?,
            Act::Return => {
                gates::count_visit(turn, beat.section, talk.context.player);
                let Some(call) = talk.calls.pop() else { return Ok(false) };
                talk.at = turn.program.dialogue.beats[call].then;
            }
            Act::End => {
                unwind(turn, talk);
                return Ok(false);
            }
        }
        return Ok(true);
    }
}

fn put(turn: &mut Turn, said: Said, beats: Vec<Ix<Beat>>, talk: &mut Conversation) {
    turn.emit_to(talk.audience(), said.clone().into_event(turn.program, talk.owner));
    talk.pause = Pause::Waiting(said, beats);
}

/// Returns whether there is a choice to wait for.
fn offer(turn: &mut Turn, talk: &mut Conversation) -> bool {
    let (program, mut choices, mut beats) = (turn.program, Vec::new(), Vec::new());
    for &member in program.dialogue.beats[talk.at].group.iter() {
        let (beat, enabled) = (&program.dialogue.beats[member], gates::may_play(turn, member, talk));
        if let Some(line) = beat.act.line().filter(|line| enabled || !line.hides) {
            turn.cause = Some(&beat.cause);
            let line = speaking::speak(turn, line, &talk.context);
            choices.push(Choice { line, enabled, timeout: None });
            beats.push(member);
        }
    }
    let waits = choices.iter().any(|choice| choice.enabled);
    timeouts::start(turn, talk.owner, &mut choices, &beats);
    if !choices.is_empty() {
        turn.cause = Some(&program.dialogue.beats[talk.at].cause);
        put(turn, Said::Choices(choices), beats, talk);
    }
    waits
}

fn destination(turn: &mut Turn, target: &Target, context: &Context) -> Result<Ix<Section>, Fault> {
    gates::find_section(turn, target, context)?.map_err(|id| Fault::Error(format!("there is no section called `{id}`")))
}

fn jump_to(turn: &mut Turn, target: &Target, talk: &mut Conversation) -> Result<bool, Fault> {
    let section = destination(turn, target, &talk.context)?;
    unwind(turn, talk);
    let Some(section) = gates::select_section(turn, section, talk) else { return Ok(false) };
    enter_section(turn, section, talk);
    Ok(true)
}

fn call_section(turn: &mut Turn, target: &Target, talk: &mut Conversation) -> Result<(), Fault> {
    let section = destination(turn, target, &talk.context)?;
    if talk.calls.len() >= MAX_CALLS {
        return Err(Fault::Error(format!("sections have called one another {MAX_CALLS} deep")));
    }
    match gates::select_section(turn, section, talk) {
        Some(section) => {
            talk.calls.push(talk.at);
            enter_section(turn, section, talk);
        }
        None => talk.at = turn.program.dialogue.beats[talk.at].then,
    }
    Ok(())
}

fn enter_section(turn: &mut Turn, index: Ix<Section>, talk: &mut Conversation) {
    let section = &turn.program.dialogue.sections[index];
    gates::freeze(turn, section.dialogue, talk);
    gates::add_to(turn, Tally::Entered(index), index, talk.context.player);
    talk.at = section.first;
    announce(turn, index, talk);
}

fn announce(turn: &mut Turn, index: Ix<Section>, talk: &mut Conversation) {
    let section = &turn.program.dialogue.sections[index];
    turn.cause = Some(&section.cause);
    let locked = talk.mode == ConversationMode::Locked;
    turn.emit_to(talk.audience(), Event::Section { section: section.id.clone(), player: talk.owner, locked });
    talk.context.because = turn.logic.traced;
}

/// Leaves the section, and all that called it.
fn unwind(turn: &mut Turn, talk: &mut Conversation) {
    for beat in talk.calls.drain(..).chain([talk.at]) {
        gates::count_visit(turn, turn.program.dialogue.beats[beat].section, talk.context.player);
    }
}

impl Said {
    pub(super) fn into_event(self, program: &Compiled, player: Option<PlayerId>) -> Event {
        match self {
            Self::Line(line) => Event::Line { line, player },
            Self::Command(text) => {
                let call =
                    program.declared.command(&text).and_then(|(it, words)| Some((it.id.clone(), it.read(words).ok()?)));
                let (script, parameters) = call.unzip();
                Event::Command { text, player, script, parameters: parameters.unwrap_or_default() }
            }
            Self::Choices(choices) => Event::Choices { choices, player },
        }
    }
}
