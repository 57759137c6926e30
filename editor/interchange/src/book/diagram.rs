//! A quest's graph as SVG. It reads from the top down, so that a long quest still fits the width of a page.

use throughline_document::edits::graph::{self, Link};
use throughline_document::edits::layout::{self, Card};
use throughline_schemas::content::{Node, Outcome, Quest, Transition};

use super::html::{Html, Text, put};
use super::quests::node_anchor;
use super::title;

pub const SIZE: [f32; 2] = [168.0, 52.0];
/// From one box to the next, across and down.
const PITCH: [f32; 2] = [196.0, 132.0];
pub const MARGIN: f32 = 16.0;
/// How many letters fit on a line of a box, or of a wire's label.
const LETTERS: usize = 26;

/// `label` says when a transition is taken.
pub fn draw(html: &mut Html, quest: &Quest, label: impl Fn(&Node, &Transition) -> String) {
    let links = graph::links(quest);
    let places = places(quest.nodes.iter().map(|node| node.id == quest.start), &links);
    let far = |axis: usize| places.iter().map(|place| place[axis] + SIZE[axis]).fold(0.0, f32::max) + MARGIN;
    // A wire that passes a row goes round by the right.
    let is_long = |link: &&Link| (places[link.to][1] - places[link.from][1] - PITCH[1]).abs() > 1.0;
    let (right, height) = (far(0), far(1));
    let width = right + links.iter().filter(is_long).count().min(8) as f32 * 12.0;
    put!(
        html,
        r#"<div class="diagram"><svg viewBox="0 0 {width} {height}" width="{width}" role="img" aria-label="The quest's graph">"#
    );
    let (mut labels, mut detours) = (Html::default(), 0);
    for link in &links {
        let (node, [from, to]) = (&quest.nodes[link.from], [link.from, link.to].map(|node| places[node]));
        // Wires leave and arrive in the order of their other ends, so that they do not cross.
        let side = |link: &Link, other: usize| if is_long(&link) { i64::MAX } else { places[other][0] as i64 };
        let mut arrivals = Vec::from_iter(links.iter().filter(|other| other.to == link.to));
        let mut departures = Vec::from_iter(links.iter().filter(|other| other.from == link.from));
        arrivals.sort_by_key(|other| side(other, other.from));
        departures.sort_by_key(|other| side(other, other.to));
        let rank_among = |links: &[&Link]| links.iter().position(|other| other.stored == link.stored).unwrap_or(0);
        let share = |position: usize, count: usize| SIZE[0] * (position + 1) as f32 / (count + 1) as f32;
        let (rank, x1, y1) =
            (rank_among(&arrivals), from[0] + share(rank_among(&departures), departures.len()), from[1] + SIZE[1]);
        let (x2, y2) = (to[0] + share(rank, arrivals.len()), to[1] - 7.0);
        let way = if is_long(&link) {
            let (lane, low, high) = (right + (detours % 8) as f32 * 12.0 - 4.0, y1 + 14.0, y2 - 12.0);
            detours += 1;
            format!("M{x1} {y1}V{low}H{lane}V{high}H{x2}V{y2}")
        } else {
            format!("M{x1} {y1}C{x1} {0} {x2} {0} {x2} {y2}", y1 + 24.0)
        };
        let Some(transition) = node.transitions.get(link.exit) else { continue };
        let (words, class) = (label(node, transition), if transition.interrupt { "wire interrupt" } else { "wire" });
        put!(
            html,
            r#"<path class="{class}" d="{way}"><title>{}</title></path><path class="tip" d="M{x2} {}l-5 -9h10z"/>"#,
            Text(&words),
            to[1]
        );
        // Each node has room above it for one label. The list below the diagram has them all.
        if rank == 0 && !is_long(&link) {
            write_lines(&mut labels, "label", &words, [to[0] + SIZE[0] / 2.0, to[1] - 32.0]);
        }
    }
    html.0 += &labels.0;
    for (node, [x, y]) in quest.nodes.iter().zip(places) {
        let class = match node.ends {
            Some(Outcome::Success) => "success",
            Some(Outcome::Failure) => "failure",
            None if node.id == quest.start => "start",
            None => "step",
        };
        put!(
            html,
            r##"<a href="#{}"><rect class="{class}" x="{x}" y="{y}" width="{}" height="{}" rx="8"/>"##,
            node_anchor(quest, &node.id),
            SIZE[0],
            SIZE[1]
        );
        write_lines(html, "name", &title(&node.id), [x + SIZE[0] / 2.0, y + SIZE[1] / 2.0]);
        put!(html, "</a>");
    }
    put!(html, "</svg></div>");
}

/// The top left corner of each node: the editor's own layout, turned on its side.
pub fn places(are_starts: impl Iterator<Item = bool>, links: &[Link]) -> Vec<[f32; 2]> {
    let cards = Vec::from_iter(are_starts.map(|is_start| Card { rows: [0, 0], is_start }));
    let (points, room) = (layout::in_columns(&cards, links, &[], 1), (layout::height([0, 0]) + layout::GAP) as f32);
    let first = points.iter().map(|[_, top]| *top).min().unwrap_or(0);
    let place = |[column, top]: [i64; 2]| [((top - first) as f32 / room * PITCH[0]).round(), column as f32 * PITCH[1]];
    points.into_iter().map(|point| place(point).map(|part| part + MARGIN)).collect()
}

/// Up to two lines, around a point. What does not fit is cut short.
pub fn write_lines(html: &mut Html, class: &str, text: &str, [x, y]: [f32; 2]) {
    let mut lines = textwrap::wrap(text, LETTERS);
    if lines.len() > 2 {
        lines.truncate(2);
        lines[1] += "…";
    }
    for (position, line) in lines.iter().enumerate() {
        let y = y + 14.0 * position as f32 - 7.0 * (lines.len() - 1) as f32;
        put!(html, r#"<text class="{class}" x="{x}" y="{y}">{}</text>"#, Text(line));
    }
}
