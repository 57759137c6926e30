//! The book's quests: each as a diagram, and then node by node with its journal.

use throughline_schemas::Time;
use throughline_schemas::content::{
    Character, Condition, Effect, Landmark, Node, Outcome, Owner, Quest, Task, Transition,
};
use throughline_schemas::summary::capitalised;

use super::html::{Html, Text, anchor, put};
use super::{Book, diagram, title};

pub fn node_anchor(quest: &Quest, node: &str) -> String {
    anchor("node", &format!("{}-{node}", quest.id))
}

impl Book<'_> {
    pub(super) fn quests_part(&self, html: &mut Html) {
        if self.project.all::<Quest>().next().is_none() {
            return;
        }
        put!(html, r#"<section id="quests"><h2>Quests</h2>"#);
        for (_, quest) in self.project.all::<Quest>() {
            let name = self.wording.quest(&quest.id);
            put!(
                html,
                r#"<article class="quest" id="{}"><h3 dir="auto">{}</h3>"#,
                anchor("quest", &quest.id),
                Text(&name)
            );
            let facts = [
                (quest.automatic, "Starts with the game"),
                (quest.owner == Owner::Player, "Each player has their own"),
                (quest.repeatable, "Can be repeated"),
                (quest.can_be_abandoned, "Can be abandoned"),
            ];
            html.paragraph("counts", &Vec::from_iter(facts.iter().filter(|it| it.0).map(|it| it.1)).join(" · "));
            html.paragraph("about", &quest.description);
            html.paragraph("notes", &quest.notes);
            diagram::draw(html, quest, |node, transition| self.way_on(node, transition));
            for node in &quest.nodes {
                self.node(html, quest, node);
            }
            self.effects(html, "If it fails", &quest.on_fail);
            self.effects(html, "If it is abandoned", &quest.on_abandon);
            put!(html, "</article>");
        }
        put!(html, "</section>");
    }

    fn node(&self, html: &mut Html, quest: &Quest, node: &Node) {
        let badge = match node.ends {
            Some(Outcome::Success) => r#" <span class="badge success">success</span>"#,
            Some(Outcome::Failure) => r#" <span class="badge failure">failure</span>"#,
            None if node.id == quest.start => r#" <span class="badge">start</span>"#,
            None => "",
        };
        put!(
            html,
            r#"<div class="node" id="{}"><h4>{}{badge}</h4>"#,
            node_anchor(quest, &node.id),
            Text(&title(&node.id))
        );
        html.paragraph("journal", &node.journal);
        html.paragraph("notes", &node.notes);
        self.effects(html, "On arriving", &node.on_enter);
        for task in &node.tasks {
            self.task(html, node, task);
        }
        for transition in &node.transitions {
            let (when, to) = (capitalised(&self.way_on(node, transition)), node_anchor(quest, &transition.to));
            put!(html, r##"<p class="go">{}: <a href="#{to}">{}</a></p>"##, Text(&when), Text(&title(&transition.to)));
        }
        put!(html, "</div>");
    }

    fn task(&self, html: &mut Html, node: &Node, task: &Task) {
        let text_of = |task: &Task| if task.text.is_empty() { title(&task.id) } else { task.text.clone() };
        let mut facts = vec![self.completion(&task.watches, &task.signal, task.count, &task.points_at)];
        facts.extend(task.optional.then(|| "optional".into()));
        let awaited = node.tasks.iter().filter(|other| task.depends_on.contains(&other.id));
        facts.extend(awaited.map(|other| format!("after “{}”", text_of(other))));
        put!(
            html,
            r#"<p class="task" dir="auto">{} <span class="logic">{}</span></p>"#,
            Text(&text_of(task)),
            Text(&facts.join("; "))
        );
        for stage in &task.stages {
            let fact = self.completion(&stage.watches, &stage.signal, stage.count, &stage.points_at);
            put!(
                html,
                r#"<p class="task later" dir="auto">{} <span class="logic">{}</span></p>"#,
                Text(&stage.text),
                Text(&fact)
            );
        }
        self.effects(html, "Then", &task.on_complete);
    }

    fn completion(&self, watches: &Option<Condition>, signal: &str, count: u32, landmarks: &[Landmark]) -> String {
        let done = match watches {
            Some(condition) => format!("done once {}", self.wording.condition(condition)),
            None if count == 1 => format!("done once {}", self.wording.effect(&Effect::RaiseSignal(signal.into()))),
            None => format!("done once {} {count} times", self.wording.effect(&Effect::RaiseSignal(signal.into()))),
        };
        let name = |landmark: &Landmark| match landmark {
            Landmark::Object(id) => title(id).to_lowercase(),
            Landmark::Volume(id) => title(id).to_lowercase(),
            Landmark::Character(id) => self.project.find::<Character>(id).map_or(&**id, |(_, it)| it.title()).into(),
        };
        let places = Vec::from_iter(landmarks.iter().map(name)).join(", ");
        if places.is_empty() { done } else { format!("{done}; points at {places}") }
    }

    /// When a transition is taken.
    fn way_on(&self, node: &Node, transition: &Transition) -> String {
        let waits = !transition.interrupt && node.tasks.iter().any(|task| !task.optional);
        let mut terms = Vec::from_iter(waits.then(|| "when done".to_owned()));
        terms.extend((transition.after > Time::ZERO).then(|| format!("after {}", transition.after)));
        terms.extend(transition.guard.iter().map(|guard| format!("if {}", self.wording.condition(guard))));
        if terms.is_empty() { "at once".into() } else { terms.join(", ") }
    }

    fn effects(&self, html: &mut Html, occasion: &str, effects: &[Effect]) {
        if !effects.is_empty() {
            let words = Vec::from_iter(effects.iter().map(|effect| self.linked_effect(effect))).join("; ");
            put!(html, r#"<p class="logic">{occasion}: {words}</p>"#);
        }
    }

    /// As HTML, with a link to the scene or the quest that it is about.
    pub(super) fn linked_effect(&self, effect: &Effect) -> String {
        let words = self.wording.effect(effect);
        let target = match effect {
            Effect::Talk(scene) | Effect::Remark(scene) => anchor("scene", scene),
            Effect::StartQuest(quest) | Effect::FailQuest(quest) | Effect::AbandonQuest(quest) => {
                anchor("quest", quest)
            }
            _ => return Text(&words).to_string(),
        };
        format!(r##"<a href="#{target}">{}</a>"##, Text(&words))
    }
}
