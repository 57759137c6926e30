//! Finds the clocks that are *deadlines*: once one runs, its match need not be played out to know that it can end.
//!
//! A match only ever goes forward, from round to round and from phase to phase, and the clock of each leads to the next.
//! So waiting brings its result from every later state, whatever the scores, unless an effect that can still run takes it
//! off the clock, or sets it back while everyone waits. Each effect is judged by what it does to the clock, and by the
//! matches and phases that it can meet.

use std::collections::BTreeSet;

use throughline_runtime::internal::{
    Adjustment, Block, Compiled, Expr, Hook, Ix, Logic, MatchClock, MatchOp, Occasion, Op, QueueOp, Reading, Serves,
    Win, Winner,
};
use throughline_schemas::Time;
use throughline_schemas::content::{Minigame, Phase, Trigger, Verb};

use super::{Origin, Slice, StaticAnalysis, StepKind, constant};

const PLAYED: [Phase; 3] = [Phase::Active, Phase::Overtime, Phase::SuddenDeath];

#[derive(Default)]
pub struct Deadlines(Vec<Running>);

/// A clock that runs in some phase of a minigame's match.
#[derive(Clone, Copy, PartialEq)]
struct Running {
    minigame: Ix<Minigame>,
    phase: Phase,
    clock: MatchClock,
}

/// When a list of effects can run.
#[derive(Clone, Copy)]
struct Occurrence {
    /// With none, it can be in a match of any.
    minigame: Option<Ix<Minigame>>,
    /// The last phase of play in which it can still lie ahead.
    until: Option<Phase>,
    /// It can come about while every player waits.
    is_unattended: bool,
    actor: Actor,
}

#[derive(Clone, Copy, PartialEq)]
enum Actor {
    /// The players that it involves are those of its match.
    Match,
    /// It is all that one input of one player sets off, so the match is judged before another's.
    OnePlayer,
    Anyone,
}

impl Deadlines {
    pub fn of(analysis: &StaticAnalysis) -> Self {
        let program = analysis.compiled;
        if program.minigames.all.is_empty() || !analysis.settings.reductions.shortcuts {
            return Self::default();
        }
        let mut running = decisive_clocks(program);
        running.retain(|it| !analysis.has_drop_ins() || ends_before_it_is_empty(program, it.minigame));
        for (block, occurrence) in occurrences(analysis) {
            running.retain(|it| !occurrence.can_hold_up(program, &program.blocks[block], *it));
        }
        Self(running)
    }

    pub fn is_one_running(&self, program: &Compiled, logic: &Logic) -> bool {
        logic.match_clocks(program).any(|(minigame, phase, clock)| self.0.contains(&Running { minigame, phase, clock }))
    }
}

/// Those that would bring a result if no effect ever ran but their own.
fn decisive_clocks(program: &Compiled) -> Vec<Running> {
    let mut running = Vec::new();
    for (minigame, rules) in program.minigames.all.iter() {
        let ends_it = |op: &Op| match op {
            Op::Match(MatchOp::End(Winner::Team(team))) => rules.teams.contains(team),
            Op::Match(MatchOp::End(Winner::ByTheRules | Winner::Nobody) | MatchOp::SetPhase(Phase::Ending)) => true,
            _ => false,
        };
        let timers = program.minigames.timers.iter();
        let timers =
            timers.filter(|(_, it)| it.minigame == minigame && program.blocks[it.on_elapsed].ops.iter().any(ends_it));
        let timers = Vec::from_iter(timers.map(|(timer, _)| MatchClock::Timer(timer)));
        for phase in PLAYED {
            let own = match phase {
                Phase::Active => (rules.content.rounds > 0).then_some(MatchClock::Round),
                _ => Some(MatchClock::Phase),
            };
            running.extend(timers.iter().copied().chain(own).map(|clock| Running { minigame, phase, clock }));
        }
    }
    running
}

/// Where players go one at a time, such a match has its result with the last but one.
fn ends_before_it_is_empty(program: &Compiled, minigame: Ix<Minigame>) -> bool {
    let rules = &program.minigames.all[minigame];
    rules.content.ends_on_win
        && rules.content.min_players > 1
        && rules.wins.iter().any(|it| matches!(it, Win::LastStanding))
}

/// Every list of effects, once for each thing that runs it.
fn occurrences(analysis: &StaticAnalysis) -> Vec<(Ix<Block>, Occurrence)> {
    let (program, rules) = (analysis.compiled, &analysis.rules);
    let whole = Slice::whole(rules);
    let waiting = whole.footprint(rules, &whole.kinds(rules).remove(&StepKind::Wait).unwrap_or_default(), |_| false);
    let mut found = Vec::new();
    for (index, hook) in program.levels.hooks.iter() {
        let is_unattended = waiting.rules.iter().any(|rule| rules.all[*rule].origin == Origin::Hook(index));
        let occurrence = Occurrence { is_unattended, ..Occurrence::of_a_hook(program, index) };
        let until = occurrence.until.min(last_phase_that_passes(program, hook));
        found.extend(hook.effects.iter().map(|block| (*block, Occurrence { until, ..occurrence })));
        found.extend(hook.rejected.iter().map(|block| (*block, occurrence)));
    }
    let of_a_match = |minigame| Occurrence { minigame: Some(minigame), actor: Actor::Match, ..Occurrence::ANY };
    found.extend(program.minigames.timers.values().map(|it| (it.on_elapsed, of_a_match(it.minigame))));
    for (minigame, rules) in program.minigames.all.iter() {
        found.extend(
            rules.rewards.iter().map(|(_, block)| (*block, Occurrence { until: None, ..of_a_match(minigame) })),
        );
    }
    let known = BTreeSet::from_iter(found.iter().map(|(block, _)| *block));
    found.extend(program.blocks.indices().filter(|it| !known.contains(it)).map(|block| (block, Occurrence::ANY)));
    found
}

/// By a hook's conditions, which say nothing of effects that come after a delay.
fn last_phase_that_passes(program: &Compiled, hook: &Hook) -> Option<Phase> {
    let fails = |phase| hook.guards().any(|guard| holds_in(&program.guards[guard].expr, phase) == Some(false));
    PLAYED.into_iter().rfind(|phase| hook.delay > Time::ZERO || !fails(*phase))
}

/// `None` if that depends on more than the phase.
fn holds_in(expr: &Expr, phase: Phase) -> Option<bool> {
    let (parts, decisive) = match expr {
        Expr::Match(Reading::Phase(wanted)) => return Some(*wanted == phase),
        Expr::Not(inner) => return holds_in(inner, phase).map(|it| !it),
        Expr::All(parts) => (parts, false),
        Expr::Any(parts) => (parts, true),
        _ => return None,
    };
    let each = Vec::from_iter(parts.iter().map(|part| holds_in(part, phase)));
    if each.contains(&Some(decisive)) { Some(decisive) } else { (!each.contains(&None)).then_some(!decisive) }
}

impl Occurrence {
    const ANY: Self =
        Self { minigame: None, until: Some(Phase::SuddenDeath), is_unattended: true, actor: Actor::Anyone };

    fn of_a_hook(program: &Compiled, index: Ix<Hook>) -> Self {
        let hook = &program.levels.hooks[index];
        let is_at_once = hook.delay == Time::ZERO;
        let minigame = match program.levels.serves(index) {
            Serves::Any => None,
            Serves::Minigame(minigame) => Some(minigame),
            Serves::Map(map) => Some(program.minigames.maps[map].minigame),
        };
        let (actor, until) = match hook.on {
            Occasion::Volume(_, Trigger::PhaseStart(phase)) if phase >= Phase::Ending => (Actor::Match, None),
            Occasion::Volume(_, Trigger::PhaseStart(phase)) if is_at_once => {
                (Actor::Match, PLAYED.into_iter().rfind(|it| *it < phase))
            }
            Occasion::Volume(_, Trigger::RoundStart) if is_at_once => (Actor::Match, Some(Phase::Active)),
            Occasion::Volume(_, trigger) if trigger.is_of_a_match() => (Actor::Match, Self::ANY.until),
            Occasion::Object(_, Verb::Release) => (Actor::Anyone, Self::ANY.until),
            Occasion::Volume(_, Trigger::Enter) | Occasion::Object(..) if is_at_once => {
                (Actor::OnePlayer, Self::ANY.until)
            }
            _ => (Actor::Anyone, Self::ANY.until),
        };
        Self { minigame, until, actor, ..Self::ANY }
    }

    fn can_hold_up(self, program: &Compiled, block: &Block, running: Running) -> bool {
        let Running { minigame, phase, clock } = running;
        let rules = &program.minigames.all[minigame].content;
        let meets_it = self.minigame.is_none_or(|it| it == minigame) && self.until >= Some(phase);
        let is_for_each = block.all_ops().any(|op| matches!(op, Op::Match(MatchOp::ForEachPlayer(_))));
        block.all_ops().any(|op| match op {
            // A player leaves their own match, whichever the hook is about.
            Op::Queue(QueueOp::Leave) => match self.actor {
                Actor::Match => meets_it,
                Actor::OnePlayer => is_for_each || !ends_before_it_is_empty(program, minigame),
                Actor::Anyone => true,
            },
            Op::Match(op) if meets_it => match (op, clock) {
                (MatchOp::SetPhase(Phase::Resetting), _) => true,
                (MatchOp::Timer { timer, running }, MatchClock::Timer(own)) => {
                    *timer == own && (!running || self.is_unattended)
                }
                (MatchOp::SetPhase(Phase::Overtime), MatchClock::Round) => rules.overtime == Time::ZERO,
                (MatchOp::SetPhase(Phase::SuddenDeath), MatchClock::Round | MatchClock::Phase) => {
                    phase < Phase::SuddenDeath && rules.sudden_death == Time::ZERO
                }
                (MatchOp::Round(by), MatchClock::Round) => self.is_unattended && !goes_forward(program, by),
                _ => false,
            },
            _ => false,
        })
    }
}

fn goes_forward(program: &Compiled, by: &Adjustment) -> bool {
    matches!(by, Adjustment::Add(amount) if constant(program, amount).and_then(|it| it.as_number()) >= Some(1.0))
}
