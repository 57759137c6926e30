//! The map of the whole story: each level, quest, dialogue and ending, with a wire from whatever sets it off.

use egui::Ui;
use throughline_check::{Story, StoryLink};
use throughline_document::edits::graph::Link;
use throughline_schemas::content::MANIFEST_FILE;
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::Panel;
use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::graph::{Canvas, Card, Drawing, Line, Map, line};
use crate::jobs::Derived;
use crate::state::State;
use crate::theme::{icon, kind_icon};
use crate::widgets::empty_state;

#[derive(Default)]
pub struct StoryMap {
    story: Derived<(), Story>,
    canvas: Canvas,
}

impl Panel for StoryMap {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(story) = self.story.get(ui.ctx(), cx.current_analysis, &(), |analysis, ()| analysis.story()) else {
            return;
        };
        if story.parts.is_empty() {
            return empty_state(ui, icon::GRAPH, "Levels, quests and dialogue show here as you make them.", |_| {});
        }
        let start = cx.project.start_level().map(|(site, _)| site);
        self.canvas.show(ui, cx, &Site::of(&MANIFEST_FILE.into()), &Map(&Parts { story, start }));
        cx.hint = Some("Double-click a part to open it  ·  click a wire to see its cause  ·  the wheel zooms");
    }

    fn status(&self, _: &State, command: Command) -> Option<Status> {
        matches!(command, Command::Frame | Command::Find).then_some(Status::Available)
    }

    fn run(&mut self, _: &mut Cx, command: Command) {
        self.canvas.run(command);
    }

    fn update(&mut self, _: &egui::Context, _: &mut Cx) {
        self.story.collect();
    }

    fn is_busy(&self) -> bool {
        self.story.is_busy()
    }
}

struct Parts<'a> {
    story: &'a Story,
    start: Option<Site>,
}

impl Parts<'_> {
    /// The position of the first link that leaves a part, and all that do.
    fn leaving(&self, node: usize) -> (usize, &[StoryLink]) {
        let [first, end] = [node, node + 1].map(|from| self.story.links.partition_point(|it| it.from < from));
        (first, &self.story.links[first..end])
    }
}

impl Drawing for Parts<'_> {
    fn ids(&self) -> Vec<&str> {
        self.story.parts.iter().map(|part| &*part.id).collect()
    }

    fn links(&self) -> Vec<Link> {
        let link = |(at, &StoryLink { from, to, .. }): (usize, &StoryLink)| Link {
            from,
            exit: at - self.leaving(from).0,
            to,
            entrance: 0,
            stored: (from, at),
        };
        self.story.links.iter().enumerate().map(link).collect()
    }

    fn is_start(&self, node: usize) -> bool {
        self.start.as_ref() == Some(&self.story.parts[node].site)
    }

    fn kind(&self, node: usize) -> Kind {
        self.story.parts[node].kind
    }

    fn node_site(&self, node: usize) -> Site {
        self.story.parts[node].site.clone()
    }

    fn node_of(&self, within: &Site) -> Option<usize> {
        let parts = &self.story.parts;
        parts.partition_point(|part| part.site <= *within).checked_sub(1).filter(|it| parts[*it].site.contains(within))
    }

    fn link_site(&self, link: &Link) -> Site {
        self.story.links[link.stored.1].site.clone()
    }

    fn rows(&self, node: usize) -> [usize; 2] {
        [0, self.leaving(node).1.len()]
    }

    fn card(&self, node: usize) -> Card {
        let exit = |StoryLink { through: (kind, id), count, .. }: &StoryLink| Line {
            remark: if *count > 1 { format!("+{}", count - 1) } else { String::new() },
            ..line(kind_icon(*kind), id)
        };
        let (glyph, exits) = (kind_icon(self.kind(node)), self.leaving(node).1.iter().map(exit).collect());
        let remark = if self.is_start(node) { "start".into() } else { String::new() };
        Card { glyph, remark, lines: Vec::new(), exits }
    }
}
