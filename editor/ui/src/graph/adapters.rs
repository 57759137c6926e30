//! What the nodes of quests, flows and missions show.

use throughline_document::Draft;
use throughline_document::edits::graph::Graph;
use throughline_runtime::internal::Standing;
use throughline_runtime::{PlayerId, Session, Time};
use throughline_schemas::Project;
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::{
    Asset, Condition, Effect, Flow, FlowState, Mission, MissionStage, Missions, Node, Objective, Outcome, Quest, Task,
    When,
};
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::Change;
use throughline_schemas::site::Site;

use super::stored::{NodeKind, Stored};
use super::{Card, Line};
use crate::theme::{icon, kind_icon};
use crate::widgets::{count, sentence, summary};

pub fn adapter<'a>(project: &'a Project, site: &Site) -> Option<&'a dyn super::Adapter> {
    match project.assets.get(&site.file)? {
        Asset::Quest(quest) => Some(&**quest),
        Asset::Flow(flow) => Some(&**flow),
        Asset::Missions(missions) => Some(&**missions),
        Asset::Dialogue(dialogue) => Some(&**dialogue),
        _ => None,
    }
}

pub fn line(glyph: &'static str, text: impl Into<String>) -> Line {
    Line { glyph, text: text.into(), ..Line::default() }
}

fn effects_line(glyph: &'static str, effects: &[Effect]) -> Option<Line> {
    let more = if effects.len() > 1 { format!("+{}", effects.len() - 1) } else { String::new() };
    let leads_to = effects.iter().find_map(|effect| match effect {
        Effect::Talk(section) | Effect::Remark(section) => Some((Kind::Section, section.to_string())),
        Effect::StartQuest(quest) => Some((Kind::Quest, quest.to_string())),
        Effect::RunFlow { flow, .. } => Some((Kind::Flow, flow.to_string())),
        Effect::StartMission(mission) => Some((Kind::Mission, mission.to_string())),
        Effect::EndGame(ending) => Some((Kind::Ending, ending.to_string())),
        _ => None,
    });
    effects.first().map(|first| Line { remark: more, leads_to, ..line(glyph, summary(first)) })
}

/// One exit for each transition, numbered where their order matters, and one to make another from.
fn exits(transitions: Vec<(&'static str, Vec<String>)>, is_end: bool) -> Vec<Line> {
    let is_ordered = transitions.len() > 1;
    let exit = |(index, (glyph, terms)): (usize, (_, Vec<String>))| Line {
        remark: if is_ordered { (index + 1).to_string() } else { String::new() },
        ..line(glyph, if terms.is_empty() { "at once".into() } else { terms.join(", ") })
    };
    let open = (!is_end).then(|| Line { faint: true, ..line(icon::PLUS, "Drag to link") });
    transitions.into_iter().enumerate().map(exit).chain(open).collect()
}

fn guard_term(guard: &Option<Condition>) -> Option<String> {
    guard.as_ref().map(|guard| format!("if {}", summary(guard)))
}

/// The counter of a task or an objective, where the game shows one.
fn counted(glyph: &'static str, id: &str, text: String, needed: Option<u32>, standing: Option<&Standing>) -> Line {
    let Some(counter) = standing.and_then(|standing| standing.counters.iter().find(|counter| counter.id == id)) else {
        return Line {
            remark: needed.filter(|it| *it > 1).map(|it| format!("×{it}")).unwrap_or_default(),
            ..line(glyph, text)
        };
    };
    let done = counter.count >= counter.needed;
    let shown = line(
        if done { icon::CHECK_SQUARE } else { glyph },
        if counter.text.is_empty() { text } else { counter.text.into() },
    );
    Line { remark: format!("{}/{}", counter.count, counter.needed), done, ..shown }
}

pub(super) fn by_id<'a>(ids: &[&str], standings: impl Iterator<Item = Standing<'a>>) -> Vec<(usize, Standing<'a>)> {
    standings.filter_map(|standing| Some((ids.iter().position(|id| *id == standing.at)?, standing))).collect()
}

fn time_here(standing: Option<&Standing>) -> String {
    standing.filter(|it| !it.ended).map(|it| format!("{:.1}", it.elapsed)).unwrap_or_default()
}

impl Stored for Quest {
    fn rows(&self, node: usize) -> [usize; 2] {
        let Node { on_enter, tasks, transitions, ends, .. } = &*self.nodes[node];
        [usize::from(!on_enter.is_empty()) + tasks.len(), transitions.len() + usize::from(ends.is_none())]
    }

    fn card(&self, node: usize, standing: Option<&Standing>) -> Card {
        let node = &self.nodes[node];
        let task = |task: &Task| {
            let awaited = task.watches.as_ref().map_or_else(|| task.signal.to_string(), |watched| summary(watched));
            let text = [&*task.text, &awaited, &task.id].into_iter().find(|text| !text.is_empty()).unwrap_or_default();
            counted(
                if task.optional { icon::SELECTION } else { icon::SQUARE },
                &task.id,
                text.into(),
                task.watches.is_none().then_some(task.count),
                standing,
            )
        };
        let transitions = node.transitions.iter().map(|transition| {
            let after = (transition.after > Time::ZERO).then(|| format!("after {}", transition.after));
            let mut terms: Vec<_> = after.into_iter().chain(guard_term(&transition.guard)).collect();
            if terms.is_empty() && !transition.interrupt && !node.tasks.is_empty() {
                terms.push("when done".into());
            }
            (if transition.interrupt { icon::LIGHTNING } else { icon::ARROW_RIGHT }, terms)
        });
        Card {
            glyph: match node.ends {
                Some(Outcome::Success) => icon::FLAG_CHECKERED,
                Some(Outcome::Failure) => icon::FLAG,
                None if node.id == self.start => icon::PLAY_CIRCLE,
                None => kind_icon(Kind::Node),
            },
            remark: time_here(standing),
            lines: effects_line(icon::SIGN_IN, &node.on_enter).into_iter().chain(node.tasks.iter().map(task)).collect(),
            exits: exits(transitions.collect(), node.ends.is_some()),
        }
    }

    fn node_kinds(&self) -> &'static [NodeKind] {
        fn end(draft: &mut Draft, node: &Site, outcome: Outcome) -> Option<()> {
            draft.get_mut::<Node>(node).map(|node| node.ends = Some(outcome))
        }
        &[
            NodeKind { glyph: icon::CIRCLE, name: "Node", shape: |_, _| Some(()) },
            NodeKind {
                glyph: icon::FLAG_CHECKERED,
                name: "Success",
                shape: |draft, node| end(draft, node, Outcome::Success),
            },
            NodeKind { glyph: icon::FLAG, name: "Failure", shape: |draft, node| end(draft, node, Outcome::Failure) },
        ]
    }

    fn standings<'a>(&self, session: &'a Session, player: Option<PlayerId>) -> Vec<(usize, Standing<'a>)> {
        by_id(&self.ids(), session.standings(Kind::Quest, &self.id, player))
    }

    fn is_start(&self, node: usize) -> bool {
        self.nodes[node].id == self.start
    }

    fn jump(&self, node: usize) -> OwnedCommand {
        OwnedCommand::Jump { graph: self.id.to_string(), node: Some(self.nodes[node].id.to_string()) }
    }
}

impl Stored for Flow {
    fn rows(&self, node: usize) -> [usize; 2] {
        let FlowState { on_enter, plays, on_exit, transitions, ends, .. } = &*self.states[node];
        let lines = [!on_enter.is_empty(), plays.is_some(), !on_exit.is_empty()];
        [lines.into_iter().filter(|shown| *shown).count(), transitions.len() + usize::from(!ends)]
    }

    fn card(&self, node: usize, standing: Option<&Standing>) -> Card {
        let state = &self.states[node];
        let transitions = state.transitions.iter().map(|transition| {
            let (glyph, wait) = match &transition.when {
                When::AtOnce => (icon::ARROW_RIGHT, None),
                When::After(time) => (icon::TIMER, Some(format!("after {time}"))),
                When::TimelineEnds => (kind_icon(Kind::Timeline), Some("when it has played".into())),
                When::Reply(reply) => (kind_icon(Kind::Reply), Some(format!("on {reply}"))),
            };
            (glyph, wait.into_iter().chain(guard_term(&transition.guard)).collect())
        });
        let plays = state.plays.as_ref().map(|playback| line(kind_icon(Kind::Timeline), &*playback.timeline));
        let lines = [effects_line(icon::SIGN_IN, &state.on_enter), plays, effects_line(icon::SIGN_OUT, &state.on_exit)];
        Card {
            glyph: if state.ends {
                icon::FLAG_CHECKERED
            } else if state.id == self.start {
                icon::PLAY_CIRCLE
            } else {
                kind_icon(Kind::FlowState)
            },
            remark: time_here(standing),
            lines: lines.into_iter().flatten().collect(),
            exits: exits(transitions.collect(), state.ends),
        }
    }

    fn node_kinds(&self) -> &'static [NodeKind] {
        &[
            NodeKind { glyph: icon::CIRCLE, name: "State", shape: |_, _| Some(()) },
            NodeKind {
                glyph: icon::FLAG_CHECKERED,
                name: "End",
                shape: |draft, state| draft.get_mut::<FlowState>(state).map(|it| it.ends = true),
            },
        ]
    }

    fn standings<'a>(&self, session: &'a Session, player: Option<PlayerId>) -> Vec<(usize, Standing<'a>)> {
        by_id(&self.ids(), session.standings(Kind::Flow, &self.id, player))
    }

    fn is_start(&self, node: usize) -> bool {
        self.states[node].id == self.start
    }

    fn jump(&self, node: usize) -> OwnedCommand {
        OwnedCommand::Jump { graph: self.id.to_string(), node: Some(self.states[node].id.to_string()) }
    }
}

impl Stored for Missions {
    fn rows(&self, node: usize) -> [usize; 2] {
        let Mission { corrupt_room, seal, .. } = &*self.missions[node];
        [1 + usize::from(corrupt_room.is_some()) + usize::from(seal.is_some()), 1]
    }

    fn card(&self, node: usize, standing: Option<&Standing>) -> Card {
        let mission = &self.missions[node];
        let (kind, text) = match &mission.objective {
            Objective::Click(object) => (0, format!("Click {object}")),
            Objective::KeyOnLock { key, lock } => (1, format!("{key} on {lock}")),
            Objective::Match { pairs, .. } => (2, format!("Match {}", count(pairs.len(), "pair"))),
            Objective::Dress { target, items } => (3, format!("Dress {target} in {}", count(items.len(), "item"))),
            Objective::Conditions(conditions) => (4, summary(conditions)),
        };
        let has_reached = |stage: MissionStage| {
            MissionStage::ALL.iter().any(|it| *it >= stage && standing.is_some_and(|now| now.at == it.id()))
        };
        let objective = counted(self.node_kinds()[kind].glyph, &mission.id, text, None, standing);
        let objective = Line { done: has_reached(MissionStage::Solved), ..objective };
        let room = mission.corrupt_room.as_ref().map(|it| line(kind_icon(Kind::Room), format!("in {}", it.room)));
        let seal = mission
            .seal
            .as_ref()
            .map(|it| Line { done: has_reached(MissionStage::SealPlaced), ..line(icon::SEAL, &*it.object) });
        Card {
            glyph: kind_icon(Kind::Mission),
            remark: standing.map(|standing| sentence(standing.at).to_lowercase()).unwrap_or_default(),
            lines: [Some(objective), room, seal].into_iter().flatten().collect(),
            exits: vec![Line { faint: true, ..line(icon::LOCK_SIMPLE_OPEN, "Unlocks") }],
        }
    }

    /// In the order of `Objective`'s variants.
    fn node_kinds(&self) -> &'static [NodeKind] {
        fn objective<const VARIANT: usize>(draft: &mut Draft, mission: &Site) -> Option<()> {
            draft.change(&mission.join("objective"), Change::Variant(VARIANT))
        }
        &[
            NodeKind { glyph: icon::HAND_POINTING, name: "Click an object", shape: objective::<0> },
            NodeKind { glyph: icon::KEY, name: "Key on a lock", shape: objective::<1> },
            NodeKind { glyph: icon::PUZZLE_PIECE, name: "Match items", shape: objective::<2> },
            NodeKind { glyph: icon::T_SHIRT, name: "Dress an object", shape: objective::<3> },
            NodeKind { glyph: icon::LIST_CHECKS, name: "Any conditions", shape: objective::<4> },
        ]
    }

    fn standings<'a>(&self, session: &'a Session, player: Option<PlayerId>) -> Vec<(usize, Standing<'a>)> {
        let standing = |(node, mission): (usize, &Mission)| {
            Some((node, session.standings(Kind::Mission, &mission.id, player).next()?))
        };
        self.missions.iter().map(|mission| &**mission).enumerate().filter_map(standing).collect()
    }

    fn is_running(&self, standing: &Standing) -> bool {
        !standing.ended && ![MissionStage::Locked.id(), MissionStage::Available.id()].contains(&standing.at)
    }

    fn is_start(&self, node: usize) -> bool {
        self.missions[node].prerequisites.is_empty()
    }

    fn jump(&self, node: usize) -> OwnedCommand {
        OwnedCommand::Jump { graph: self.missions[node].id.to_string(), node: None }
    }
}
