//! The steps of a match on one map: what brings each about, and what each sets off.

use throughline_check::{Analysis, Driver, MISSING_ACTIVE_PHASE, ROUNDS_NEVER_START};
use throughline_runtime::Time;
use throughline_runtime::internal::{Block, Hook, Ix, Map, Op, QueueOp, Resource};
use throughline_schemas::content::{MapSelection, Minigame, Phase, Trigger};
use throughline_schemas::problem::{Code, Problem};

use crate::widgets::count;

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Stage {
    Queue,
    Phase(Phase),
    Rounds,
}

pub struct Step<'a> {
    pub stage: Stage,
    /// How a match gets here by itself, if it does.
    pub by_itself: Option<String>,
    pub drivers: Vec<Driver<'a>>,
    /// The hooks that fire as it begins.
    pub followers: Vec<&'a Hook>,
    /// Why a match never gets here, although it should.
    pub problem: Option<&'a Problem>,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Queue => "Queue",
            Self::Phase(phase) => phase.name(),
            Self::Rounds => "Rounds",
        }
    }
}

impl Step<'_> {
    pub fn is_unused(&self) -> bool {
        self.by_itself.is_none() && self.drivers.is_empty() && self.problem.is_none()
    }
}

pub fn of(analysis: &Analysis, map: Ix<Map>) -> Vec<Step<'_>> {
    let program = analysis.program.compiled();
    let index = program.minigames.maps[map].minigame;
    let (minigame, site) = (&program.minigames.all[index], analysis.site_of_map(map));
    let problem = |code: Code| {
        analysis
            .problems
            .iter()
            .find(|it| it.code == code && (it.site == site || minigame.cause.site().contains(&it.site)))
    };
    let on = |trigger| program.hooks_on(map, trigger).map(|hook| &program.levels.hooks[hook]).collect();
    let of_the_queue = |is_wanted: &dyn Fn(&QueueOp) -> bool| {
        let has_it =
            |block: &Ix<Block>| program.blocks[*block].all_ops().any(|op| matches!(op, Op::Queue(op) if is_wanted(op)));
        let hooks = program.levels.hooks.values().filter(|hook| hook.effects.iter().any(has_it));
        hooks.map(|hook| Driver { hook, obstacle: None }).collect()
    };

    let step = |stage| {
        let (drivers, followers, problem) = match stage {
            Stage::Queue => (of_the_queue(&|op| matches!(op, QueueOp::Join(it) if *it == index)), Vec::new(), None),
            Stage::Phase(phase @ Phase::WaitingForPlayers) => {
                let opens = |op: &QueueOp| matches!(op, QueueOp::Launch(it) | QueueOp::Open(it, _) if *it == index);
                (of_the_queue(&opens), on(Trigger::PhaseStart(phase)), None)
            }
            Stage::Phase(phase) => {
                let problem = problem(MISSING_ACTIVE_PHASE).filter(|_| phase == Phase::Active);
                (analysis.drivers(map, Resource::Phase(phase)), on(Trigger::PhaseStart(phase)), problem)
            }
            Stage::Rounds => {
                (analysis.drivers(map, Resource::Round), on(Trigger::RoundStart), problem(ROUNDS_NEVER_START))
            }
        };
        Step { stage, by_itself: by_itself(&minigame.content, stage), drivers, followers, problem }
    };
    let mut stages: Vec<_> = [Stage::Queue].into_iter().chain(Phase::ALL.iter().copied().map(Stage::Phase)).collect();
    stages.insert(
        stages.partition_point(|it| !matches!(it, Stage::Phase(phase) if *phase > Phase::Active)),
        Stage::Rounds,
    );
    stages.into_iter().map(step).collect()
}

fn by_itself(minigame: &Minigame, stage: Stage) -> Option<String> {
    let Minigame { min_players, countdown, rounds, round_length, ending_length, .. } = *minigame;
    let tie = if minigame.extra_time_only_if_tied { ", if nobody leads" } else { "" };
    let extra_time = |length: Time| (rounds > 0 && length > Time::ZERO).then(|| format!("For {length}{tie}"));
    match stage {
        Stage::Queue => Some("At the game's call".into()),
        Stage::Phase(Phase::WaitingForPlayers) => minigame.automatic.then(|| {
            let vote = if minigame.map_selection == MapSelection::Vote { ", and a vote" } else { "" };
            format!("With {}{vote}", count(min_players as usize, "player"))
        }),
        Stage::Phase(Phase::Starting) => Some(format!("After a countdown of {countdown}")),
        Stage::Phase(Phase::Active) => None,
        Stage::Rounds => (round_length > Time::ZERO).then(|| format!("The next after {round_length}")),
        Stage::Phase(Phase::Overtime) => extra_time(minigame.overtime),
        Stage::Phase(Phase::SuddenDeath) => extra_time(minigame.sudden_death),
        Stage::Phase(Phase::Ending) => Some(
            match (minigame.ends_on_win && !minigame.win_conditions.is_empty(), rounds > 0) {
                (true, true) => "On a win, or out of time",
                (true, false) => "On a win",
                (false, true) => "Out of time",
                (false, false) => "When nobody is left playing",
            }
            .into(),
        ),
        Stage::Phase(Phase::Resetting) => Some(format!("After {ending_length}")),
    }
}
