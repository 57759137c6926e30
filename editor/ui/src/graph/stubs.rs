//! The ends of wires that lead to other files. Each names where, and a click goes there.

use egui::{Pos2, Rect, Sense, Stroke, Ui, vec2};
use throughline_schemas::id::Kind;

use super::canvas::Sight;
use super::plan::Plan;
use super::{Adapter, Card, card, wires};
use crate::context::Cx;
use crate::theme::{self, GAP, RADIUS, kind_icon, palette};
use crate::widgets::{landmark, paint_icon, paint_text};

const WIRE: f32 = 18.0;
const HEIGHT: f32 = 18.0;
const ICON: f32 = 22.0;
const WIDEST: f32 = 150.0;

/// The box around some nodes, with room for the stubs of those at its right edge.
pub fn bounds(plan: &Plan, graph: &dyn Adapter, nodes: impl Iterator<Item = usize> + Clone) -> Option<Rect> {
    let bounds = plan.bounds(nodes.clone())?;
    let reach = |node: usize| plan.rects[node].right() + WIRE + WIDEST;
    let has_stubs = |card: Card| card.lines.iter().chain(&card.exits).any(|line| line.leads_to.is_some());
    let sticking_out = nodes.filter(|node| reach(*node) > bounds.right() && has_stubs(graph.card(*node, None)));
    Some(bounds.with_max_x(sticking_out.map(reach).fold(bounds.right(), f32::max)))
}

pub struct Stub<'a> {
    node: usize,
    target: &'a (Kind, String),
    /// Where its wire begins.
    from: Pos2,
    /// It is cut short where another node is in the way.
    plate: Rect,
}

pub fn of<'a>(ui: &Ui, sight: &Sight, node: usize, card: &'a Card) -> Vec<Stub<'a>> {
    let leading = card.lines.iter().chain(&card.exits).enumerate();
    let stub = |(row, target): (usize, &'a (Kind, String))| {
        let from = card::row(sight.plan.rects[node], row).right_center();
        let text = ui.painter().layout_no_wrap(target.1.clone(), theme::small(), Default::default()).size().x;
        let plate =
            Rect::from_min_size(from + vec2(WIRE, -HEIGHT / 2.0), vec2((ICON + text + GAP).min(WIDEST), HEIGHT));
        let in_the_way = sight.plan.rects.iter().filter(|it| it.intersects(plate)).map(|it| it.left() - GAP);
        let plate = plate.with_max_x(in_the_way.fold(plate.right(), f32::min).max(plate.left() + ICON));
        Stub { node, target, from, plate }
    };
    leading.filter_map(|(row, line)| Some((row, line.leads_to.as_ref()?))).map(stub).collect()
}

pub fn show(ui: &Ui, cx: &mut Cx, stubs: &[Stub]) {
    let palette = palette(ui);
    for &Stub { node, target: (kind, id), from, plate } in stubs {
        let site = cx.analysis.names().site(&(*kind).into(), id);
        let response = ui.interact(plate, ui.id().with(("stub", node, from.y.to_bits())), Sense::click());
        let tint = if site.is_some() { palette.kind(*kind) } else { palette.error };
        let stroke = Stroke::new(1.5, palette.weak);
        ui.painter().line_segment([from, plate.left_center() - vec2(4.0, 0.0)], stroke);
        wires::paint_arrowhead(ui, plate.left_center(), stroke);
        let fill = if response.hovered() { palette.hovered } else { palette.raised };
        ui.painter().rect(plate, 2 * RADIUS, fill, (1.0, tint.gamma_multiply(0.6)), egui::StrokeKind::Inside);
        paint_icon(ui, plate.left_center() + vec2(ICON / 2.0, 0.0), kind_icon(*kind), tint);
        if plate.width() > ICON + 2.0 * GAP {
            paint_text(ui, plate.with_min_x(plate.left() + ICON), id, theme::small(), palette.text);
        }
        let hint = site.map_or_else(|| format!("There is no {id}"), |site| format!("Go to {id}, in {}", site.file));
        if let Some(site) = site.filter(|_| response.on_hover_text(hint).clicked()) {
            cx.reveal(site.clone());
        }
    }
}

/// Tells a screen reader of them.
pub fn announce(ui: &Ui, sight: &Sight, stubs: &[Stub]) {
    for &Stub { node, target: (_, id), from, plate } in stubs {
        landmark(ui, ("stub", node, from.y.to_bits()), sight.to_screen * plate, || format!("Stub to {id}"));
    }
}
