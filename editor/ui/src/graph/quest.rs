//! A quest on the canvas.

use egui::{Pos2, Ui, pos2};
use throughline_document::edits::quest::{add_node, connect, move_node, refusal};
use throughline_schemas::content::{Condition, Node, Outcome, Quest, Task, Transition};
use throughline_schemas::id::Kind;
use throughline_schemas::problem::Problem;
use throughline_schemas::reflect::Reflect;
use throughline_schemas::site::Site;

use super::{Adapter, Canvas, Card, Exit, Line, Wire};
use crate::action::{Cx, Edit};
use crate::theme::{GAP, icon, kind_icon, palette};
use crate::widgets::{count, summary};

const KINDS: &[(&str, &str)] = &[(icon::CIRCLE, "Node"), (icon::FLAG_CHECKERED, "Success"), (icon::FLAG, "Failure")];

struct QuestGraph<'a> {
    site: &'a Site,
    quest: &'a Quest,
    problems: &'a [Problem],
    /// The node that the preview is at, and its tasks' counts.
    live: Option<(String, Vec<u32>)>,
    tint: egui::Color32,
}

pub fn show_quest(ui: &mut Ui, cx: &mut Cx, canvas: &mut Canvas, site: &Site, quest: &Quest) -> &'static str {
    let live = cx.preview.as_ref().map(|preview| preview.session()).and_then(|session| {
        let counts = session.logic().quest(session.program().compiled().find(&quest.id)?).counts.clone();
        Some((session.quest_node(&quest.id)?.to_owned(), counts))
    });
    let graph = QuestGraph { site, quest, problems: &cx.analysis.problems, live, tint: palette(ui).kind(Kind::Quest) };
    canvas.show(ui, cx, site, &graph)
}

fn on_grid(at: Pos2) -> [i64; 2] {
    [at.x, at.y].map(|part| (part / GAP).round() as i64 * GAP as i64)
}

fn task_line(task: &Task, progress: Option<u32>) -> Line {
    let done = progress.is_some_and(|count| count >= task.count);
    let remark = match (progress, task.count) {
        (Some(count), needed) => format!("{count}/{needed}"),
        (None, 1) => String::new(),
        (None, needed) => format!("×{needed}"),
    };
    let text =
        [&*task.text, &task.signal, &task.id].into_iter().find(|text| !text.is_empty()).unwrap_or_default().into();
    Line { glyph: if done { icon::CHECK_SQUARE } else { icon::SQUARE }, done, text, remark }
}

fn wire_label(node: &Node, transition: &Transition) -> String {
    let guard = transition.guard.as_ref().map(|guard: &Condition| summary(guard as &dyn Reflect));
    match (guard, transition.interrupt || node.tasks.is_empty()) {
        (Some(guard), true) => format!("As soon as {guard}"),
        (Some(guard), false) => format!("When done, if {guard}"),
        (None, true) => "At once".into(),
        (None, false) => "When done".into(),
    }
}

impl Adapter for QuestGraph<'_> {
    fn cards(&self) -> Vec<Card> {
        let card = |(index, node): (usize, &std::sync::Arc<Node>)| {
            let site = self.site.item("nodes", index);
            let counts = self.live.as_ref().filter(|(at, _)| *at == *node.id).map(|(_, counts)| counts);
            let tasks = node
                .tasks
                .iter()
                .enumerate()
                .map(|(index, task)| task_line(task, counts.and_then(|it| it.get(index).copied())));
            let effects = (!node.on_enter.is_empty()).then(|| {
                let text =
                    if let [only] = &node.on_enter[..] { summary(only) } else { count(node.on_enter.len(), "effect") };
                Line { glyph: icon::LIGHTNING, done: false, text, remark: String::new() }
            });
            let wires = node.transitions.iter().enumerate().map(|(index, transition)| Wire {
                site: site.item("transitions", index),
                label: wire_label(node, transition),
                to: self.quest.nodes.iter().position(|other| other.id == transition.to),
            });
            Card {
                glyph: match node.ends {
                    Some(Outcome::Success) => KINDS[1].0,
                    Some(Outcome::Failure) => KINDS[2].0,
                    None if node.id == self.quest.start => icon::PLAY_CIRCLE,
                    None => kind_icon(Kind::Node),
                },
                tint: self.tint,
                title: node.id.to_string(),
                position: self
                    .quest
                    .layout
                    .iter()
                    .find(|it| it.node == node.id)
                    .map(|it| pos2(it.x as f32, it.y as f32)),
                lines: effects.into_iter().chain(tasks).collect(),
                wires: wires.collect(),
                open_ended: node.ends.is_none(),
                running: counts.is_some(),
                problem: self
                    .problems
                    .iter()
                    .find(|problem| site.contains(&problem.site))
                    .map(|problem| problem.code.severity),
                site,
            }
        };
        self.quest.nodes.iter().enumerate().map(card).collect()
    }

    fn node_kinds(&self) -> &'static [(&'static str, &'static str)] {
        KINDS
    }

    fn add(&self, kind: usize, at: Pos2, from: Option<Exit>) -> Edit {
        let quest = self.site.clone();
        Edit::new("Add node", move |draft| {
            let node = add_node(draft, &quest, on_grid(at))?;
            draft.get_mut::<Node>(&node)?.ends = [None, Some(Outcome::Success), Some(Outcome::Failure)][kind];
            from.map_or(Some(()), |from| connect(draft, &quest.item("nodes", from.node), from.index, &node))?;
            Some(node)
        })
    }

    fn place(&self, positions: Vec<(Site, Pos2)>) -> Edit {
        let whole = |at: Pos2| [at.x, at.y].map(|part| part.round() as i64);
        Edit::new("Move nodes", move |draft| {
            positions.iter().try_for_each(|(node, at)| move_node(draft, node, whole(*at)))
        })
    }

    fn connect(&self, from: Exit, to: usize) -> Result<Edit, &'static str> {
        refusal(self.quest, &self.quest.nodes[from.node], &self.quest.nodes[to]).map_or(Ok(()), Err)?;
        let (source, target) = (self.site.item("nodes", from.node), self.site.item("nodes", to));
        Ok(Edit::new("Link nodes", move |draft| connect(draft, &source, from.index, &target)))
    }
}
