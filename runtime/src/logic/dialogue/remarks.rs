//! Remarks: lines that play over the game, one remark at a time for the party and one for each player.
//!
//! Nothing can read their state, and they change nothing else. So how long a line lasts in a language makes no difference
//! to the game, and a search leaves them out.

use std::collections::{BTreeSet, VecDeque};

use throughline_schemas::Time;
use throughline_schemas::content::Section;

use super::{Conversation, audience, gates, speaking};
use crate::logic::timers::Alarm;
use crate::logic::{Context, Fault, Key, Logic, System, Turn};
use crate::oracle::Dice;
use crate::program::{Act, Compiled, Ix, Resource};
use crate::save::{self, Finder, State, fingerprint};
use crate::{Event, Output, PlayerId, Speech};

#[derive(Clone, Debug, Default)]
pub struct Remarks {
    playing: Vec<Playing>,
    /// Each an owner, a section, and when that can next play.
    cooldowns: Vec<(Option<PlayerId>, Ix<Section>, Time)>,
}

#[derive(Clone, Debug)]
struct Playing {
    owner: Option<PlayerId>,
    section: Ix<Section>,
    priority: i64,
    /// The line that shows, and those still to come. Never empty.
    lines: VecDeque<Speech>,
}

impl Playing {
    fn event(&self, program: &Compiled) -> Event {
        Event::Remark { line: self.lines[0].clone(), section: program.id(self.section), player: self.owner }
    }
}

impl Remarks {
    fn of(&self, owner: Option<PlayerId>) -> Option<&Playing> {
        self.playing.iter().find(|playing| playing.owner == owner)
    }

    pub(crate) fn line_for(&self, player: Option<PlayerId>) -> Option<&Speech> {
        self.of(player).or(self.of(None))?.lines.front()
    }

    pub fn forget_player(&mut self, player: PlayerId) {
        self.playing.retain(|playing| playing.owner != Some(player));
        self.cooldowns.retain(|(owner, ..)| *owner != Some(player));
    }
}

/// Has a section play once all else has settled.
pub fn ask(turn: &mut Turn, section: Ix<Section>, context: &Context) -> Result<(), Fault> {
    if turn.program.dialogue.unfit_for_a_remark(section).is_some() {
        return Err(Fault::Error(format!(
            "`{}` does more than say things, so it is no remark",
            turn.program.id(section)
        )));
    }
    let Conversation { context, .. } = Conversation::new(turn, section, context)?;
    if let Some(asked) = &mut turn.remarks {
        asked.push((section, context));
    }
    Ok(())
}

/// Tries the most urgent of the remarks that were asked for. Returns whether there was one.
#[inline]
pub fn play_next(turn: &mut Turn) -> bool {
    let Some(asked) = turn.remarks.as_mut().filter(|asked| !asked.is_empty()) else { return false };
    let priority =
        |section: Ix<Section>| turn.program.dialogue.sections[section].content.remark.map_or(0, |it| it.priority);
    let first = (0..asked.len()).rev().max_by_key(|position| priority(asked[*position].0)).unwrap_or(0);
    let (section, context) = asked.remove(first);
    turn.because = context.because;
    play(turn, section, &context).unwrap_or_else(|fault| turn.report_fault(fault));
    true
}

fn play(turn: &mut Turn, head: Ix<Section>, context: &Context) -> Result<(), Fault> {
    let (now, settings) = (turn.logic.now, turn.program.dialogue.sections[head].content.remark.unwrap_or_default());
    let mut talk = Conversation { is_a_remark: true, ..Conversation::new(turn, head, context)? };
    let owner = talk.owner;
    turn.cause = Some(&turn.program.dialogue.sections[head].cause);
    turn.logic.remarks.cooldowns.retain(|(.., until)| *until > now);
    if is_drowned(turn.logic, owner, |talker| turn.logic.dialogue.of(talker).is_some()) {
        return Err(Fault::Ignored("a remark gives way to a conversation"));
    } else if turn.logic.remarks.cooldowns.iter().any(|(of, section, _)| (*of, *section) == (owner, head)) {
        return Err(Fault::Ignored("the remark is cooling down"));
    } else if turn.logic.remarks.of(owner).is_some_and(|playing| playing.priority >= settings.priority) {
        return Err(Fault::Ignored("a remark that matters as much is playing"));
    }

    turn.side_dice = Some(Dice(turn.logic.dice.0 ^ now.micros() as u64));
    let composed = compose(turn, head, &mut talk);
    turn.side_dice = None;
    let Some((section, lines)) = composed.filter(|(_, lines)| !lines.is_empty()) else { return Ok(()) };
    cut_off(turn, |other| other == owner);
    if settings.cooldown > Time::ZERO {
        turn.logic.remarks.cooldowns.push((owner, head, now + settings.cooldown));
    }
    show(turn, Playing { owner, section, priority: settings.priority, lines });
    Ok(())
}

/// Runs through the section that is selected, and gives its lines.
fn compose(turn: &mut Turn, head: Ix<Section>, talk: &mut Conversation) -> Option<(Ix<Section>, VecDeque<Speech>)> {
    let (program, mut lines) = (turn.program, VecDeque::new());
    let section = gates::select_section(turn, head, talk)?;
    gates::add_to(turn, talk.entered(section), section, talk.context.player);
    talk.at = program.dialogue.sections[section].first;
    loop {
        let Some(selected) = gates::select_beat(turn, talk) else {
            talk.at = program.dialogue.beats[talk.at].otherwise;
            continue;
        };
        gates::count_beat(turn, talk.played(selected), selected, talk.context.player);
        let beat = &program.dialogue.beats[selected];
        match &beat.act {
            Act::Say(line) | Act::Alternative(line) => lines.push_back(speaking::speak(turn, line, &talk.context)),
            Act::Pass => {}
            _ => return Some((section, lines)),
        }
        talk.at = beat.then;
    }
}

fn show(turn: &mut Turn, playing: Playing) {
    let (program, line) = (turn.program, &playing.lines[0]);
    let beat = program.find(&line.id).map(|line| &program.dialogue.beats[program.dialogue.lines[line]]);
    turn.cause = beat.map(|beat| &beat.cause);
    turn.emit_to(audience(playing.owner), playing.event(program));
    turn.logic.timers.set(turn.logic.now + line.duration.max(Time::ZERO), Alarm::Remark(playing.owner));
    turn.logic.remarks.playing.push(playing);
}

/// For when a line's time is up.
pub fn go_on(turn: &mut Turn, owner: Option<PlayerId>) {
    let Some(position) = turn.logic.remarks.playing.iter().position(|playing| playing.owner == owner) else { return };
    let mut playing = turn.logic.remarks.playing.remove(position);
    playing.lines.pop_front();
    if playing.lines.is_empty() {
        turn.cause = Some(&turn.program.dialogue.sections[playing.section].cause);
        turn.emit_to(audience(owner), Event::RemarkEnd { player: owner, cut: false });
    } else {
        show(turn, playing);
    }
}

/// Whether all who would hear a remark are in a conversation.
fn is_drowned(logic: &Logic, owner: Option<PlayerId>, is_talking: impl Fn(Option<PlayerId>) -> bool) -> bool {
    let mut players = logic.players().peekable();
    is_talking(owner) || (owner.is_none() && players.peek().is_some() && players.all(|player| is_talking(Some(player))))
}

/// Cuts off the remarks that nobody is left to hear once a conversation has begun.
pub(super) fn give_way(turn: &mut Turn, talker: Option<PlayerId>) {
    let is_talking = |who: Option<PlayerId>| talker.is_none() || who == talker || turn.logic.dialogue.of(who).is_some();
    let owners = turn.logic.remarks.playing.iter().map(|playing| playing.owner);
    let drowned = Vec::from_iter(owners.filter(|owner| is_drowned(turn.logic, *owner, is_talking)));
    cut_off(turn, |owner| drowned.contains(&owner));
}

fn cut_off(turn: &mut Turn, is_cut: impl Fn(Option<PlayerId>) -> bool) {
    while let Some(position) = turn.logic.remarks.playing.iter().position(|playing| is_cut(playing.owner)) {
        let owner = turn.logic.remarks.playing.remove(position).owner;
        turn.logic.timers.cancel(|timer| matches!(timer.alarm, Alarm::Remark(of) if of == owner));
        turn.emit_to(audience(owner), Event::RemarkEnd { player: owner, cut: true });
    }
}

fn wording(program: &Compiled, section: Ix<Section>) -> u64 {
    fingerprint(&program.dialogue.sections[section].content.rows)
}

impl System for Remarks {
    fn new(_: &Compiled) -> Self {
        Self::default()
    }

    fn key(&self, _: &mut Key) {}

    fn save(&self, program: &Compiled, saved: &mut State) {
        let (Self { playing, cooldowns }, number) = (self, |owner: &Option<PlayerId>| owner.map(|player| player.0));
        saved.remarks.extend(playing.iter().map(|Playing { owner, section, priority, lines }| save::Remark {
            owner: number(owner),
            section: program.id(*section),
            priority: *priority,
            fingerprint: wording(program, *section),
            lines: lines.clone().into(),
        }));
        let cooling = cooldowns.iter().filter(|(.., until)| *until > saved.now);
        saved.remark_cooldowns =
            cooling.map(|(owner, section, until)| (number(owner), program.id(*section), *until)).collect();
    }

    fn restore(logic: &mut Logic, saved: &State, finder: &mut Finder, ended: &mut Vec<Event>) {
        for saved in &saved.remarks {
            let owner = saved.owner.map(PlayerId);
            let is_unchanged = |section: &Ix<Section>| wording(finder.program, *section) == saved.fingerprint;
            match finder.program.find(&saved.section).filter(is_unchanged) {
                Some(section) if !saved.lines.is_empty() && logic.remarks.of(owner).is_none() => {
                    let lines = saved.lines.clone().into();
                    logic.remarks.playing.push(Playing { owner, section, priority: saved.priority, lines });
                }
                _ => {
                    logic.timers.cancel(|timer| matches!(timer.alarm, Alarm::Remark(of) if of == owner));
                    ended.push(Event::RemarkEnd { player: owner, cut: true });
                }
            }
        }
        for (owner, section, until) in &saved.remark_cooldowns {
            logic.remarks.cooldowns.extend(finder.find(section).map(|it| (owner.map(PlayerId), it, *until)));
        }
    }

    /// An effect only asks for a remark.
    fn is_among(&self, _: &Compiled, _: &BTreeSet<Resource>) -> bool {
        false
    }
}

impl Logic {
    /// For each remark, an output like the one that told of the line that shows.
    pub(crate) fn remarks_under_way(&self, program: &Compiled) -> impl Iterator<Item = Output> {
        let output =
            |it: &Playing| Output { audience: audience(it.owner), ..Output::plain(it.event(program), self.now) };
        self.remarks.playing.iter().map(output)
    }
}
