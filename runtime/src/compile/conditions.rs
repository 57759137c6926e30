//! Compiles conditions: one arm for each.

use throughline_schemas::content::{Asset, Condition};
use throughline_schemas::expression::Operator;
use throughline_schemas::site::{Site, Step};

use super::expression::BOOL;
use super::{Compiler, entries_at, match_vocabulary, missions};
use crate::program::{AgentReading, Expr, Graph, Reading, TeamReading};

impl Compiler<'_> {
    pub fn condition(&mut self, condition: &Condition, site: &Site) -> Option<Expr> {
        let payload = &site.join(Step::PAYLOAD);
        Some(match condition {
            Condition::Expression(expression) => self.expression(expression, payload, BOOL)?,
            Condition::HasTag(tag) => Expr::Slot(self.resolve_slot(tag, payload)?),
            Condition::HasItem { item, count } => {
                let carried = Expr::Slot(self.resolve_slot(item, &site.join("item"))?);
                Expr::binary(Operator::GreaterOrEqual, carried, Expr::constant(i64::from(*count)))
            }
            Condition::QuestAt { quest, node } => Expr::At(
                Graph::Quest(self.resolve(quest, &site.join("quest"))?),
                self.resolve_state(node, &site.join("node"))?,
            ),
            Condition::QuestIs { quest, status } => Expr::QuestIs(self.resolve(quest, &site.join("quest"))?, *status),
            Condition::FlowAt { flow, state } => Expr::At(
                Graph::Flow(self.resolve(flow, &site.join("flow"))?),
                self.resolve_state(state, &site.join("state"))?,
            ),
            Condition::MissionAt { mission, stage } => {
                Expr::At(Graph::Mission(missions::mission_with(self, mission, *stage, site)?), (*stage).into())
            }
            Condition::MissionReached { mission, stage } => {
                Expr::Reached(missions::mission_with(self, mission, *stage, site)?, *stage)
            }
            Condition::DoorLocked(door) => Expr::Slot(self.resolve_slot(door, payload)?),
            Condition::Holding(object) => Expr::Holding(self.resolve(object, payload)?),
            Condition::MinigamePhase(phase) => Expr::Match(Reading::Phase(*phase)),
            Condition::PlayerInMinigame { minigame } => {
                let minigame = self.resolve_if_given(minigame, &site.join("minigame"))?;
                Expr::Match(Reading::TakesPart(minigame))
            }
            Condition::PlayerStatus(status) => Expr::Match(Reading::Status(*status)),
            Condition::PlayerScore(is) => match_vocabulary::compare_reading(self, Reading::Score, is, payload)?,
            Condition::TeamScore { team, is } => {
                let team = self.resolve_if_given(team, &site.join("team"))?;
                match_vocabulary::compare_reading(self, Reading::Team(team, TeamReading::Score), is, &site.join("is"))?
            }
            Condition::Counter { counter, is } => {
                let counter = Expr::Slot(match_vocabulary::resolve_counter(self, counter, site)?);
                match_vocabulary::compare(self, counter, is, &site.join("is"))?
            }
            Condition::CurrentRound(is) => match_vocabulary::compare_reading(self, Reading::Round, is, payload)?,
            Condition::PlayerLives(is) => match_vocabulary::compare_reading(self, Reading::Lives, is, payload)?,
            Condition::TeamCondition { team, test } => match_vocabulary::team_condition(self, team, test, site)?,
            Condition::TimerElapsed(timer) => Expr::Match(Reading::TimerElapsed(self.resolve(timer, payload)?)),
            Condition::ObjectiveStatus { objective, status } => {
                let objective = self.resolve(objective, &site.join("objective"))?;
                Expr::Match(Reading::Objective(objective, *status))
            }
            Condition::WinConditionMet => Expr::Match(Reading::WinConditionMet),
            Condition::Solved(question) => Expr::Slot(self.resolve_slot(question, payload)?),
            Condition::BoardWon(board) => Expr::Slot(self.resolve_slot(board, payload)?),
            Condition::Believes { agent, condition } => {
                let (agent, test) =
                    (self.resolve(agent, &site.join("agent")), self.condition(condition, &site.join("condition")));
                let asset = self.project.assets.get(&site.file);
                self.program.agents.pry |= matches!(asset, Some(Asset::Core(_) | Asset::Part(_)));
                Expr::Believes(agent?, Box::new(test?))
            }
            Condition::Pursues { agent, goal } => {
                let goal = self.resolve(goal, &site.join("goal"));
                Expr::Agent(self.resolve(agent, &site.join("agent"))?, AgentReading::Pursues(goal?))
            }
            Condition::HasPart { agent, part } => {
                let part = self.resolve(part, &site.join("part"));
                Expr::Agent(self.resolve(agent, &site.join("agent"))?, AgentReading::HasPart(part?))
            }
            Condition::HasCore { agent, core } => {
                let core = self.resolve(core, &site.join("core"));
                Expr::Agent(self.resolve(agent, &site.join("agent"))?, AgentReading::HasCore(core?))
            }
            Condition::InLevel(level) => Expr::InLevel(self.resolve(level, payload)?),
            Condition::IsShown(object) => self.resolve(object, payload).map(|it| self.is_shown(it))?,
            Condition::Occupied(volume) => {
                Expr::Slot(self.resolve(volume, payload).and_then(|it| self.occupied_flag(it, payload))?)
            }
            Condition::ObjectIn { object, volume } => self.object_in(object, volume, site)?,
            Condition::Meets { rule_set, arguments } => self.meets(rule_set, arguments, site)?,
            Condition::All(conditions) => Expr::All(compile_conditions(self, conditions, payload)),
            Condition::Any(conditions) => Expr::Any(compile_conditions(self, conditions, payload)),
            Condition::Not(condition) => Expr::Not(Box::new(self.condition(condition, payload)?)),
        })
    }
}

fn compile_conditions(compiler: &mut Compiler, conditions: &[Condition], site: &Site) -> Vec<Expr> {
    entries_at(site, conditions).filter_map(|(site, condition)| compiler.condition(condition, &site)).collect()
}
