//! How conversations begin and end, and which gives way when two meet.

use std::collections::BTreeMap;
use std::sync::Arc;

use throughline_schemas::content::{ConversationMode, Owner, Section};

use super::{Conversation, Pause, Staging, enter_section, gates, remarks, timeouts, unwind};
use crate::logic::{Context, Fault, Turn};
use crate::program::Ix;
use crate::{Event, PlayerId};

/// A conversation that is to start.
#[derive(Clone, Debug)]
pub struct Request {
    pub section: Ix<Section>,
    pub context: Context,
    pub staging: Option<Staging>,
}

impl Conversation {
    /// One that has yet to enter its section.
    pub(super) fn new(turn: &Turn, section: Ix<Section>, context: &Context) -> Result<Self, Fault> {
        let section = &turn.program.dialogue.sections[section];
        let dialogue = &turn.program.dialogue.dialogues[section.dialogue];
        Ok(Self {
            owner: if dialogue.owner == Owner::Player { Some(turn.involved(context)?) } else { None },
            context: Context { parameters: Arc::default(), because: turn.because, ..context.clone() },
            at: section.first,
            calls: Vec::new(),
            frozen: BTreeMap::new(),
            pause: Pause::None,
            mode: dialogue.mode,
            waiting: Vec::new(),
            staging: None,
            is_a_remark: false,
        })
    }
}

/// The position of the locked conversation that a new one would take the place of. A cutscene's counts as locked.
fn locked_rival(turn: &Turn, talk: &Conversation) -> Option<usize> {
    let mut all = turn.logic.dialogue.conversations.iter();
    all.position(|other| {
        other.owner == talk.owner && (other.mode == ConversationMode::Locked || other.staging.is_some())
    })
}

/// For an effect.
pub fn start(turn: &mut Turn, section: Ix<Section>, context: &Context) -> Result<(), Fault> {
    request(turn, Request { section, context: context.clone(), staging: None })
}

/// Behind a locked conversation it waits, since nobody could ask for it again.
pub(super) fn request(turn: &mut Turn, Request { section, context, staging }: Request) -> Result<(), Fault> {
    let talk = Conversation { staging, ..Conversation::new(turn, section, &context)? };
    match locked_rival(turn, &talk) {
        Some(rival) => {
            let waiting = &mut turn.logic.dialogue.conversations[rival].waiting;
            let is_the_same = |it: &Request| (it.section, it.context.player) == (section, talk.context.player);
            if staging.is_some() || !waiting.iter().any(is_the_same) {
                waiting.push(Request { section, context: talk.context, staging });
            }
        }
        None => begin(turn, talk, section, false),
    }
    Ok(())
}

pub fn start_for_the_game(turn: &mut Turn, section: Ix<Section>, player: Option<PlayerId>) -> Result<(), Fault> {
    let talk = Conversation::new(turn, section, &Context::of(player))?;
    if locked_rival(turn, &talk).is_some() {
        return Err("a locked conversation is under way: finish it or end it first".into());
    }
    if turn.program.dialogue.sections[section].entry_condition.is_some_and(|it| !turn.holds(it, &talk.context)) {
        return Err("the section's entry condition does not hold".into());
    }
    begin(turn, talk, section, false);
    Ok(())
}

/// That very section plays, whatever its conditions and whatever is under way.
pub fn jump(turn: &mut Turn, section: Ix<Section>, player: Option<PlayerId>) -> Result<(), Fault> {
    let talk = Conversation::new(turn, section, &Context::of(player))?;
    begin(turn, talk, section, true);
    Ok(())
}

fn begin(turn: &mut Turn, mut talk: Conversation, section: Ix<Section>, forced: bool) {
    if let Some(position) = turn.logic.dialogue.conversations.iter().position(|it| it.owner == talk.owner) {
        talk.waiting = turn.logic.dialogue.conversations.remove(position).waiting;
        timeouts::cancel(turn, talk.owner);
    }
    let selected = if forced { Some(section) } else { select(turn, section, &mut talk) };
    match selected {
        Some(section) => open(turn, talk, section),
        None => finish(turn, talk),
    }
}

/// A clip has chosen its rows already.
fn select(turn: &mut Turn, section: Ix<Section>, talk: &mut Conversation) -> Option<Ix<Section>> {
    if talk.staging.is_some() { Some(section) } else { gates::select_section(turn, section, talk) }
}

fn open(turn: &mut Turn, mut talk: Conversation, section: Ix<Section>) {
    remarks::give_way(turn, talk.owner);
    enter_section(turn, section, &mut talk);
    if let Some(line) = talk.staging.and_then(|it| it.passage.after) {
        talk.at = turn.program.dialogue.beats[turn.program.dialogue.lines[line]].then;
    }
    turn.logic.dialogue.add(talk);
}

/// Ends a player's own conversation, or else the party's, or else one that waits for a timeline, as its script's `End`
/// would. `None` if there is none.
pub fn end(turn: &mut Turn, player: Option<PlayerId>) -> Option<()> {
    let dialogue = &mut *turn.logic.dialogue;
    let mut talk = match dialogue.position(player) {
        Some(position) => dialogue.conversations.remove(position),
        None => {
            let position = dialogue.watching.iter().rposition(|(_, it)| it.owner == player || it.owner.is_none())?;
            dialogue.watching.remove(position).1
        }
    };
    timeouts::cancel(turn, talk.owner);
    unwind(turn, &mut talk);
    finish(turn, talk);
    Some(())
}

/// With no player behind it, an effect ends everyone's.
pub fn end_by_effect(turn: &mut Turn, player: Option<PlayerId>) {
    let everyone = Vec::from_iter(turn.logic.dialogue.and_watching().map(|talk| talk.owner));
    for owner in if player.is_some() { vec![player] } else { everyone } {
        end(turn, owner);
    }
}

/// Tells of the end of a conversation that is no longer listed, and starts the first that waited for it and can play.
pub(super) fn finish(turn: &mut Turn, talk: Conversation) {
    turn.emit_to(talk.audience(), Event::DialogueEnd { player: talk.owner, resumes: false });
    let mut waiting = talk.waiting.into_iter();
    while let Some(Request { section, context, staging }) = waiting.next() {
        // An edit may have given its dialogue another owner since it began to wait.
        if let Ok(mut next) = Conversation::new(turn, section, &context).map(|it| Conversation { staging, ..it })
            && next.owner == talk.owner
            && let Some(section) = select(turn, section, &mut next)
        {
            next.waiting = waiting.collect();
            return open(turn, next, section);
        }
    }
}
