//! The progress chart: what unlocks what, from the start to each ending.

use egui::Ui;
use throughline_check::Analysis;
use throughline_document::edits::graph::Link;
use throughline_interchange::book;
use throughline_prove::{Chart, Sort, Stop};
use throughline_schemas::content::MANIFEST_FILE;
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::Panel;
use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::graph::{Canvas, Card, Drawing, Light, Line, Map, line};
use crate::jobs::Derived;
use crate::state::State;
use crate::theme::icon;
use crate::widgets::empty_state;

/// A card names only so many of the things that it closes.
const MOST_CLOSED: usize = 3;
/// So many letters fit in a card's header, for its title and its remark.
const HEADER_LETTERS: usize = 23;

#[derive(Default)]
pub struct ProgressChart {
    chart: Derived<(), Result<Stops, String>>,
    canvas: Canvas,
}

struct Stops {
    chart: Chart,
    /// For each stop, the different things that it gives.
    exits: Vec<Vec<String>>,
}

impl Panel for ProgressChart {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let stops = match self.chart.get(ui.ctx(), cx.current_analysis, &(), |analysis, ()| Stops::of(analysis)) {
            None => return empty_state(ui, icon::HOURGLASS, "Playing the game, to see what unlocks what…", |_| {}),
            Some(Err(reason)) => {
                return empty_state(ui, icon::WARNING, &format!("There is no chart, since {reason}."), |_| {});
            }
            Some(Ok(stops)) if stops.chart.stops.len() < 2 => {
                return empty_state(
                    ui,
                    icon::GIT_BRANCH,
                    "Add a quest or an ending, and what leads to it shows here.",
                    |_| {},
                );
            }
            Some(Ok(stops)) => stops,
        };
        self.canvas.show(ui, cx, &Site::of(&MANIFEST_FILE.into()), &Map(stops));
        cx.hint = Some(match stops.chart.is_whole {
            true => "Double-click a card to open it  ·  right-click it to be taken there  ·  the wheel zooms",
            false => "Time ran out, so some optional steps and points of no return may not be marked",
        });
    }

    fn status(&self, _: &State, command: Command) -> Option<Status> {
        matches!(command, Command::Frame | Command::Find).then_some(Status::Available)
    }

    fn run(&mut self, _: &mut Cx, command: Command) {
        self.canvas.run(command);
    }

    fn update(&mut self, _: &egui::Context, _: &mut Cx) {
        self.chart.collect();
    }

    fn is_busy(&self) -> bool {
        self.chart.is_busy()
    }
}

impl Stops {
    fn of(analysis: &Analysis) -> Result<Self, String> {
        let chart = book::chart_of(analysis)?;
        let mut exits = vec![Vec::new(); chart.stops.len()];
        for unlock in &chart.unlocks {
            let (given, own) = (unlock.by.join(", "), &mut exits[unlock.from]);
            if !own.contains(&given) {
                own.push(given);
            }
        }
        Ok(Self { chart, exits })
    }

    fn lines(&self, node: usize) -> Vec<Line> {
        let closes = &self.chart.stops[node].closes;
        let heading = Line { remark: format!("closes {}", closes.len()), ..line(icon::WARNING, "No return") };
        let closed = closes.iter().take(MOST_CLOSED).map(|name| line(icon::LOCK_SIMPLE, name));
        let lacks = self.chart.stops[node].lacks.iter().map(|it| line(icon::PROHIBIT, format!("Needs {it}")));
        let rest = last_part(&self.chart.stops[node]).map(|it| line(icon::ARROW_ELBOW_DOWN_RIGHT, it));
        rest.into_iter().chain(lacks).chain((!closes.is_empty()).then_some(heading)).chain(closed).collect()
    }
}

fn remark(stop: &Stop) -> &'static str {
    match (stop.is_out_of_reach, stop.is_optional) {
        (true, _) => "out of reach",
        (false, true) => "optional",
        (false, false) => "",
    }
}

/// The part of a long title that tells it from its like, and that the header may cut off.
fn last_part(stop: &Stop) -> Option<&str> {
    let title = &stop.title;
    if title.chars().count() + remark(stop).len() <= HEADER_LETTERS || title.starts_with('“') {
        return None;
    }
    title.split_once(" on ").or(title.split_once(": ")).map(|(_, rest)| rest)
}

impl Drawing for Stops {
    fn ids(&self) -> Vec<&str> {
        self.chart.stops.iter().map(|stop| &*stop.title).collect()
    }

    fn links(&self) -> Vec<Link> {
        let links = self.chart.unlocks.iter().enumerate().map(|(at, unlock)| {
            let exit = self.exits[unlock.from].iter().position(|it| *it == unlock.by.join(", ")).unwrap_or(0);
            Link { from: unlock.from, exit, to: unlock.to, entrance: 0, stored: (unlock.from, at) }
        });
        links.collect()
    }

    fn is_start(&self, node: usize) -> bool {
        node == 0
    }

    fn kind(&self, node: usize) -> Kind {
        match self.chart.stops[node].sort {
            Sort::Start => Kind::Level,
            Sort::Deed => Kind::Interaction,
            Sort::Talk => Kind::Section,
            Sort::Place => Kind::Room,
            Sort::Node => Kind::Node,
            Sort::Ending | Sort::Loss => Kind::Ending,
        }
    }

    fn node_site(&self, node: usize) -> Site {
        self.chart.stops[node].site.clone().unwrap_or_else(|| Site::of(&MANIFEST_FILE.into()))
    }

    fn node_of(&self, within: &Site) -> Option<usize> {
        (0..self.chart.stops.len()).find(|node| self.node_site(*node) == *within)
    }

    fn link_site(&self, link: &Link) -> Site {
        self.node_site(link.from)
    }

    fn rows(&self, node: usize) -> [usize; 2] {
        [self.lines(node).len(), self.exits[node].len()]
    }

    fn card(&self, node: usize) -> Card {
        let stop = &self.chart.stops[node];
        let exit = |given: &String| match given.is_empty() {
            true => Line { faint: true, ..line(icon::ARROW_RIGHT, "then") },
            false => line(icon::KEY, given),
        };
        Card {
            glyph: crate::theme::kind_icon(self.kind(node)),
            remark: remark(stop).into(),
            lines: self.lines(node),
            exits: self.exits[node].iter().map(exit).collect(),
        }
    }

    fn light(&self, node: usize) -> Option<Light> {
        let stop = &self.chart.stops[node];
        if stop.lacks.is_empty() { (!stop.closes.is_empty()).then_some(Light::NoReturn) } else { Some(Light::Culprit) }
    }
}
