//! Evidence boards: the strings that are tied, and the questions that they solve.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use throughline_schemas::content::{Board, Evidence};

use super::{Context, Fault, Key, Logic, System, Turn, values};
use crate::program::{Block, Compiled, Ix, Pair, Resource, Slot};
use crate::save::{Finder, State};
use crate::{Cause, Event, PlayerId};

#[derive(Clone, Debug, Default)]
pub struct Boards {
    connections: BTreeSet<Pair>,
    /// The evidence that has been moved.
    pins: BTreeMap<Ix<Evidence>, [f32; 2]>,
}

impl Boards {
    pub fn connections(&self) -> &BTreeSet<Pair> {
        &self.connections
    }

    pub fn moved_to(&self, evidence: Ix<Evidence>) -> Option<[f32; 2]> {
        self.pins.get(&evidence).copied()
    }

    pub fn forget_strings(&mut self) {
        self.connections.clear();
    }
}

impl Logic {
    pub fn is_tied(&self, pair: Pair) -> bool {
        self.boards.connections.contains(&pair)
    }
}

impl System for Boards {
    fn new(_: &Compiled) -> Self {
        Self::default()
    }

    fn key(&self, key: &mut Key) {
        let Self { connections, pins: _ } = self;
        if connections.is_empty() {
            return key.count(0);
        }
        Vec::from_iter(connections.intersection(&key.program.boards.telling_pairs())).hash(key);
    }

    fn save(&self, program: &Compiled, saved: &mut State) {
        let Self { connections, pins } = self;
        saved.connections = connections.iter().map(|pair| pair.map(|evidence| program.id(evidence))).collect();
        saved.pins = pins.iter().map(|(evidence, at)| (program.id(*evidence), *at)).collect();
    }

    fn restore(logic: &mut Logic, saved: &State, finder: &mut Finder, _: &mut Vec<Event>) {
        let pins = &finder.program.boards.pins;
        for [a, b] in &saved.connections {
            if let (Some(a), Some(b)) = (finder.find(a), finder.find(b))
                && a != b
                && pins[a].board == pins[b].board
            {
                logic.boards.connections.insert([a.min(b), a.max(b)]);
            }
        }
        logic.boards.pins =
            saved.pins.iter().filter_map(|(evidence, at)| Some((finder.find(evidence)?, *at))).collect();
    }

    /// Code sees a board only through its flags.
    fn is_among(&self, _: &Compiled, _: &BTreeSet<Resource>) -> bool {
        false
    }
}

pub fn is_found(turn: &mut Turn, evidence: Ix<Evidence>, player: Option<PlayerId>) -> bool {
    turn.program.boards.pins[evidence].found.is_none_or(|found| turn.holds(found, &Context::of(player)))
}

fn require_found(turn: &mut Turn, evidence: Ix<Evidence>, player: Option<PlayerId>) -> Result<(), Fault> {
    let message = || Fault::Error(format!("`{}` has not been found", turn.program.id(evidence)));
    if is_found(turn, evidence, player) { Ok(()) } else { Err(message()) }
}

/// Tying a string that is there, or taking off one that is not, changes nothing.
pub fn connect(turn: &mut Turn, [a, b]: Pair, connected: bool, player: Option<PlayerId>) -> Result<(), Fault> {
    let (pair, board) = ([a.min(b), a.max(b)], turn.program.boards.pins[a].board);
    if a == b || board != turn.program.boards.pins[b].board {
        return Err("a string joins two different pieces of evidence on one board".into());
    } else if connected {
        require_found(turn, pair[0], player)?;
        require_found(turn, pair[1], player)?;
    }
    let connections = &mut turn.logic.boards.connections;
    let has_changed = if connected { connections.insert(pair) } else { connections.remove(&pair) };
    if has_changed {
        (turn.actor, turn.cause) = (player, None);
        turn.emit(Event::Connection { a: turn.program.id(pair[0]), b: turn.program.id(pair[1]), connected });
        turn.because = turn.logic.traced;
        judge(turn, board, player);
    }
    Ok(())
}

pub fn move_evidence(
    turn: &mut Turn,
    evidence: Ix<Evidence>,
    to: [f32; 2],
    player: Option<PlayerId>,
) -> Result<(), Fault> {
    require_found(turn, evidence, player)?;
    turn.logic.boards.pins.insert(evidence, to);
    turn.emit(Event::EvidenceMoved { evidence: turn.program.id(evidence), to });
    Ok(())
}

pub fn judge(turn: &mut Turn, board: Ix<Board>, player: Option<PlayerId>) {
    let (program, board) = (turn.program, &turn.program.boards.all[board]);
    let mut all_solved = !board.questions.is_empty();
    for question in board.questions.iter().map(|question| &program.boards.questions[*question]) {
        let is_tied = |pair| turn.logic.boards.connections.contains(pair);
        let solved = question.necessary.iter().all(is_tied) && !question.forbidden.iter().any(is_tied);
        let effects = question.effects.map(|it| it[usize::from(solved)]);
        set_flag(turn, question.solved, solved, &question.cause, effects, player);
        all_solved &= solved;
    }
    if all_solved {
        set_flag(turn, board.won, true, &board.cause, board.on_won, player);
    }
}

/// The effects apply only if the flag changes.
fn set_flag<'a>(
    turn: &mut Turn<'a>,
    flag: Ix<Slot>,
    to: bool,
    cause: &'a Cause,
    effects: Option<Ix<Block>>,
    player: Option<PlayerId>,
) {
    if turn.logic.flag(turn.program, flag) == to {
        return;
    }
    turn.cause = Some(cause);
    values::set(turn, flag, to.into(), &Context::of(player)).unwrap_or_else(|fault| turn.report_fault(fault));
    if let Some(block) = effects {
        turn.queue_block(block, Context { because: turn.logic.traced, ..Context::of(player) });
    }
}
