//! Compiles conditions: one arm for each.

use throughline_schemas::content::{Asset, Condition, Object};
use throughline_schemas::expression::Operator;
use throughline_schemas::site::{Site, Step};

use super::expression::BOOL;
use super::{Compiler, entries_at};
use crate::program::{AgentReading, Expr, Graph, Ix, Reading, Resource, TeamReading};

impl Compiler<'_> {
    pub fn condition(&mut self, condition: &Condition, site: &Site) -> Option<Expr> {
        let payload = &site.join(Step::PAYLOAD);
        Some(match condition {
            Condition::Expression(expression) => self.expression(expression, payload, BOOL)?,
            Condition::HasTag(tag) => Expr::Slot(self.resolve_to_read(tag, payload)?),
            Condition::HasItem { item, count } => {
                let carried = Expr::Slot(self.resolve_to_read(item, &site.join("item"))?);
                Expr::binary(Operator::GreaterOrEqual, carried, Expr::constant(i64::from(*count)))
            }
            Condition::QuestAt { quest, node } => Expr::At(
                Graph::Quest(self.resolve_to_read(quest, &site.join("quest"))?),
                self.resolve_state(node, &site.join("node"))?,
            ),
            Condition::FlowAt { flow, state } => Expr::At(
                Graph::Flow(self.resolve_to_read(flow, &site.join("flow"))?),
                self.resolve_state(state, &site.join("state"))?,
            ),
            Condition::MissionAt { mission, stage } => {
                Expr::At(Graph::Mission(self.mission_with(mission, *stage, site)?), (*stage).into())
            }
            Condition::MissionReached { mission, stage } => {
                Expr::Reached(self.mission_with(mission, *stage, site)?, *stage)
            }
            Condition::DoorLocked(door) => Expr::Slot(self.resolve_to_read(door, payload)?),
            Condition::Holding(object) => self.resolve(object, payload).map(|object| self.holding(object))?,
            Condition::MinigamePhase(phase) => self.reading(Reading::Phase(*phase)),
            Condition::PlayerInMinigame { minigame } => {
                let minigame = self.resolve_if_given(minigame, &site.join("minigame"))?;
                self.reading(Reading::TakesPart(minigame))
            }
            Condition::PlayerStatus(status) => self.reading(Reading::Status(*status)),
            Condition::PlayerScore(is) => self.compare_reading(Reading::Score, is, payload)?,
            Condition::TeamScore { team, is } => {
                let team = self.resolve_if_given(team, &site.join("team"))?;
                self.compare_reading(Reading::Team(team, TeamReading::Score), is, &site.join("is"))?
            }
            Condition::Counter { counter, is } => {
                let counter = self.counter(counter, site).map(|counter| Expr::Slot(self.read(counter)))?;
                self.compare(counter, is, &site.join("is"))?
            }
            Condition::CurrentRound(is) => self.compare_reading(Reading::Round, is, payload)?,
            Condition::PlayerLives(is) => self.compare_reading(Reading::Lives, is, payload)?,
            Condition::TeamCondition { team, test } => self.team_condition(team, test, site)?,
            Condition::TimerElapsed(timer) => {
                self.resolve(timer, payload).map(|timer| self.reading(Reading::TimerElapsed(timer)))?
            }
            Condition::ObjectiveStatus { objective, status } => {
                let objective = self.resolve(objective, &site.join("objective"))?;
                self.reading(Reading::Objective(objective, *status))
            }
            Condition::WinConditionMet => self.reading(Reading::WinConditionMet),
            Condition::Solved(question) => Expr::Slot(self.resolve_to_read(question, payload)?),
            Condition::BoardWon(board) => Expr::Slot(self.resolve_to_read(board, payload)?),
            Condition::Believes { agent, condition } => {
                let (agent, test) =
                    (self.resolve(agent, &site.join("agent")), self.condition(condition, &site.join("condition")));
                let asset = self.project.assets.get(&site.file);
                self.program.agents_pry |= matches!(asset, Some(Asset::Core(_) | Asset::Part(_)));
                Expr::Believes(agent?, Box::new(test?))
            }
            Condition::Pursues { agent, goal } => {
                let goal = self.resolve(goal, &site.join("goal"));
                Expr::Agent(self.resolve_to_read(agent, &site.join("agent"))?, AgentReading::Pursues(goal?))
            }
            Condition::HasPart { agent, part } => {
                let part = self.resolve(part, &site.join("part"));
                Expr::Agent(self.resolve_to_read(agent, &site.join("agent"))?, AgentReading::HasPart(part?))
            }
            Condition::HasCore { agent, core } => {
                let core = self.resolve(core, &site.join("core"));
                Expr::Agent(self.resolve_to_read(agent, &site.join("agent"))?, AgentReading::HasCore(core?))
            }
            Condition::All(conditions) => Expr::All(self.conditions(conditions, payload)),
            Condition::Any(conditions) => Expr::Any(self.conditions(conditions, payload)),
            Condition::Not(condition) => Expr::Not(Box::new(self.condition(condition, payload)?)),
        })
    }

    pub fn holding(&mut self, object: Ix<Object>) -> Expr {
        self.access.reads.insert(Resource::Hands);
        self.access.needs_player = true;
        Expr::Holding(object)
    }

    fn conditions(&mut self, conditions: &[Condition], site: &Site) -> Vec<Expr> {
        entries_at(site, conditions).filter_map(|(site, condition)| self.condition(condition, &site)).collect()
    }
}
