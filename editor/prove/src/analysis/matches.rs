//! Finds the minigames whose matches need not be played out to know that they end.
//!
//! A match whose round clock or extra time is running reaches its ENDING by waiting, whatever the scores. That stays so
//! unless an effect resets it, winds its rounds back, puts it in a phase with no clock, or empties it.

use throughline_runtime::internal::{Block, Compiled, Hook, Ix, MatchOp, Occasion, Op, QueueOp, Win};
use throughline_schemas::Time;
use throughline_schemas::content::{Minigame, Phase, Trigger};

pub fn unstoppable(program: &Compiled) -> Vec<Ix<Minigame>> {
    let mut may_be_left = false;
    for (index, block) in program.blocks.iter() {
        let hooks = || program.levels.hooks.values().filter(|hook| hook.blocks().any(|it| it == index));
        let runs_only = |is: fn(&Hook) -> bool| {
            hooks().next().is_some() && hooks().all(|hook| hook.delay == Time::ZERO && is(hook))
        };
        for op in block.all_ops() {
            let is_harmless = match op {
                Op::Match(
                    MatchOp::SetPhase(Phase::Overtime | Phase::SuddenDeath | Phase::Resetting) | MatchOp::Round(_),
                ) => runs_only(is_outside_play),
                Op::Queue(QueueOp::Leave) => {
                    may_be_left = true;
                    is_for_one_player(block) && runs_only(is_a_players_own_doing)
                }
                _ => true,
            };
            if !is_harmless {
                return Vec::new();
            }
        }
    }
    // Players leave one at a time, so such a match ends with the last but one.
    let ends_when_left = |wins: &[Win], rules: &Minigame| {
        rules.ends_on_win && rules.min_players > 1 && wins.iter().any(|win| matches!(win, Win::LastStanding))
    };
    let safe = program.minigames.all.iter().filter(|(_, it)| !may_be_left || ends_when_left(&it.wins, &it.content));
    safe.map(|(minigame, _)| minigame).collect()
}

/// It fires for a match only before that is on the clock, or after its result.
fn is_outside_play(hook: &Hook) -> bool {
    matches!(hook.on, Occasion::Volume(_, Trigger::PhaseStart(phase)) if !matches!(phase, Phase::Overtime | Phase::SuddenDeath))
}

fn is_a_players_own_doing(hook: &Hook) -> bool {
    matches!(hook.on, Occasion::Volume(_, Trigger::Enter) | Occasion::Object(..))
}

fn is_for_one_player(block: &Block) -> bool {
    !block.all_ops().any(|op| matches!(op, Op::Match(MatchOp::ForEachPlayer(_))))
}
