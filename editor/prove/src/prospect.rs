//! Whether a game can still be won from a moment of it.
//!
//! "Yes" needs a play on the stage. "No" needs a test that errs only towards hope: the guide's outlook, or else a search
//! with every step that there may be.

use throughline_runtime::{Save, Session};
use throughline_schemas::content::Playtest;

use crate::analysis::{Slice, StaticAnalysis};
use crate::game::{Game, SearchMode};
use crate::guide::{Guide, Pilot};
use crate::model::{Model, Node};
use crate::replay::{Replay, Witness};
use crate::search::{Budget, Goal, StateGraph, seek};
use crate::{Limit, questions};

#[derive(Clone, Debug)]
pub enum Prospect {
    /// With a play from that moment which has won on the stage.
    CanWin(Playtest),
    /// What is out of reach, and why if that can be told.
    Stuck { loss: String, cause: Option<String> },
    /// Why there is no answer.
    Unknown(String),
}

pub fn of(analysis: &StaticAnalysis, save: Save, budget: &mut Budget) -> Prospect {
    let program = analysis.compiled;
    if save.players().is_empty() {
        return Prospect::Unknown("nobody is in the game".into());
    }
    let (session, _) = Session::restore(analysis.program, &save);
    let logic = session.logic();
    if let Some(ending) = logic.ending() {
        let loss = format!("the game has already come to its ending `{}`", program.id(ending));
        let is_won = Goal::Win.is_met_by_ending(program, ending);
        return if is_won { Prospect::Unknown(loss) } else { Prospect::Stuck { loss, cause: None } };
    }
    // With no endings, to win is to finish each quest and mission that is under way.
    let is_open = |goal: &Goal| match goal {
        Goal::Finish(graphs) => graphs
            .iter()
            .any(|it| logic.states_of(*it).any(|state| program.machines.get(*it).states[state].ends.is_none())),
        goal => *goal == Goal::Win,
    };
    let mut goals = Vec::new();
    for (goal, slice) in questions::all(analysis) {
        goals.extend(goal.each().into_iter().filter(is_open).map(|goal| (goal, slice.clone())));
    }
    if goals.first().is_some_and(|(goal, _)| *goal == Goal::Win) {
        goals.truncate(1);
    }

    let (guide, mut answer) = (Guide::new(analysis).ok(), None);
    for (goal, slice) in goals {
        let guided = guide.as_ref().and_then(|guide| by_the_guide(guide, &save, &goal, budget));
        match guided.unwrap_or_else(|| by_a_search(analysis, &save, &goal, slice, budget)) {
            stuck @ Prospect::Stuck { .. } => return stuck,
            unknown @ Prospect::Unknown(_) => answer = Some(unknown),
            Prospect::CanWin(playtest) => {
                _ = answer.get_or_insert(Prospect::CanWin(Playtest { save: save.to_line(), ..playtest }))
            }
        }
    }
    answer.unwrap_or_else(|| {
        Prospect::Unknown("there is no ending to reach, and no quest or mission is under way".into())
    })
}

fn by_the_guide(guide: &Guide, save: &Save, goal: &Goal, budget: &Budget) -> Option<Prospect> {
    let (program, targets, mut pilot) =
        (guide.game.analysis.compiled, guide.targets(goal), Pilot::after(guide, Replay::resume(&guide.game, save)?)?);
    if guide.is_exhaustive() && pilot.outlook.soonest(&targets).is_none() {
        let cause = guide.titles().cause(&pilot.outlook, &pilot.now, &targets);
        return Some(Prospect::Stuck { loss: goal.loss(program), cause });
    }
    let is_right = |pilot: &Pilot| {
        *goal != Goal::Win || pilot.logic().ending().is_some_and(|ending| goal.is_met_by_ending(program, ending))
    };
    (pilot.reach(&targets, budget) && is_right(&pilot)).then(|| Prospect::CanWin(pilot.replay.winning(program, goal)))
}

fn by_a_search(analysis: &StaticAnalysis, save: &Save, goal: &Goal, slice: Slice, budget: &mut Budget) -> Prospect {
    let search = |mode: SearchMode, budget: &mut Budget| -> Result<Option<(Model, StateGraph, Replay)>, Limit> {
        let mut model = Model::new(Game::new(analysis, slice.clone(), mode, &[])?);
        let replay = Replay::resume(&model.game, save).ok_or(Limit::Replay { dead_end: "here".into() })?;
        let observed = model.game.observe(&replay.stage, &replay.log)?;
        let from = [Node { state: model.pack(observed.state), times: observed.times, label: 0 }];
        let graph = seek(&mut model, &from, goal, true, analysis.settings.max_states, budget);
        match (graph.stopped_at, graph.limit.clone().or(model.untried.clone().map(Limit::Untried))) {
            (None, Some(limit)) => Err(limit),
            (found, _) => Ok(found.map(|_| (model, graph, replay))),
        }
    };
    // Only the widest search can say no. A finer one takes longer, and finds ways that are likelier to play.
    for mode in [SearchMode::RoughAndPermissive, SearchMode::Fine] {
        match search(mode, budget) {
            Ok(Some((mut model, graph, replay))) => {
                if let Some(won) = Witness::of_the_rest(&mut model, &graph, goal, replay, budget) {
                    return Prospect::CanWin(won.winning(analysis.compiled, goal));
                }
            }
            Ok(None) if mode == SearchMode::Fine => {}
            Ok(None) => return Prospect::Stuck { loss: goal.loss(analysis.compiled), cause: None },
            Err(limit) => return Prospect::Unknown(limit.to_string()),
        }
    }
    Prospect::Unknown("a search found a way to win, but no play of it was found".into())
}
