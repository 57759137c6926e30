//! Draws a graph's wires, which may lead to nodes far out of view, and finds the one under the pointer.

use egui::epaint::CubicBezierShape;
use egui::{Color32, Mesh, Pos2, Rect, Stroke, Ui, vec2};
use throughline_document::edits::graph::Link;

use super::Light;
use super::canvas::Sight;
use crate::context::Cx;
use crate::theme::palette;

const REACH: f32 = 6.0;
const ARROWHEAD: f32 = 9.0;
/// How far a socket stands out from its node.
const SOCKET: f32 = 3.0;
/// Further out than this, arrowheads would be larger than the nodes.
const ARROWHEAD_ZOOM: f32 = 0.12;
/// The furthest that a wire swings out from a socket.
const SWING: f32 = 160.0;

impl Sight<'_> {
    /// A transition that was taken, a prerequisite that is finished, or a step of a plan.
    pub fn is_taken(&self, link: &Link) -> bool {
        self.taken.contains(&link.stored)
            || (self.graph.is_derived()
                && [link.from, link.to].iter().all(|node| self.light(*node) == Some(Light::Planned)))
            || (link.stored.0 != link.from && self.standings.get(&link.from).is_some_and(|it| it.ended))
    }

    fn ends(&self, link: &Link) -> [Pos2; 2] {
        [self.plan.exit(link.from, link.exit), self.plan.entrance(link.to, link.entrance)]
    }

    fn links_in_view(&self) -> impl Iterator<Item = &Link> {
        let visible = self.visible().expand(SWING);
        self.plan.links.iter().filter(move |link| Rect::from_points(&self.ends(link)).intersects(visible))
    }
}

pub fn curve(sight: &Sight, link: &Link) -> CubicBezierShape {
    let [from, to] = sight.ends(link);
    between([from, to - vec2(SOCKET + ARROWHEAD - 1.0, 0.0)])
}

pub fn between([from, to]: [Pos2; 2]) -> CubicBezierShape {
    // One that leads back sags below the nodes that it passes, rather than hide behind them.
    let swing = if to.x > from.x { vec2(((to.x - from.x) / 2.0).clamp(20.0, SWING), 0.0) } else { vec2(SWING, SWING) };
    CubicBezierShape::from_points_stroke(
        [from, from + swing, to + vec2(-swing.x, swing.y), to],
        false,
        Color32::TRANSPARENT,
        Stroke::NONE,
    )
}

pub fn under<'a>(sight: &'a Sight, pointer: Pos2) -> Option<&'a Link> {
    sight.links_in_view().find(|link| {
        let curve = curve(sight, link);
        let steps = (curve.points[0].distance(curve.points[3]) / 2.0).clamp(100.0, 2000.0);
        let is_near = |step: u32| curve.sample(step as f32 / steps).distance(pointer) <= REACH;
        Rect::from_points(&curve.points).expand(REACH).contains(pointer) && (0..=steps as u32).any(is_near)
    })
}

pub fn paint_curves(ui: &Ui, cx: &Cx, sight: &Sight) {
    let palette = palette(ui);
    let has_selected_wire = cx.selection.iter().any(|site| site.path.len() == 4 || sight.graph.is_derived());
    for link in sight.links_in_view() {
        let stroke = match link {
            _ if has_selected_wire && cx.is_selected(&sight.graph.link_site(sight.site, link)) => {
                Stroke::new(2.5, palette.accent)
            }
            _ if let Some(port) = sight.graph.link_port(link) => Stroke::new(2.0, palette.kind(port.hue)),
            _ if sight.is_taken(link) => Stroke::new(2.5, palette.running),
            _ if sight.selected.contains(&link.from) || sight.selected.contains(&link.to) => {
                Stroke::new(1.5, palette.strong)
            }
            _ => Stroke::new(1.5, palette.weak),
        };
        ui.painter().add(CubicBezierShape { stroke: stroke.into(), ..curve(sight, link) });
        paint_arrowhead(ui, sight.ends(link)[1] - vec2(SOCKET, 0.0), stroke);
    }
}

/// It points right, as every wire does where it arrives.
pub fn paint_arrowhead(ui: &Ui, tip: Pos2, stroke: Stroke) {
    let corners = vec![tip, tip + vec2(-ARROWHEAD, ARROWHEAD / 2.0), tip - vec2(ARROWHEAD, ARROWHEAD / 2.0)];
    ui.painter().add(egui::Shape::convex_polygon(corners, stroke.color, Stroke::NONE));
}

/// Straight, and all in one mesh.
pub fn paint_lines(ui: &Ui, sight: &Sight) {
    let (palette, mut mesh) = (palette(ui), Mesh::default());
    for link in sight.links_in_view() {
        let [from, to] = sight.ends(link).map(|end| sight.to_screen * end);
        let (side, first) = ((to - from).normalized().rot90() * 0.6, mesh.vertices.len() as u32);
        let colour = if sight.is_taken(link) { palette.running } else { palette.weak.gamma_multiply(0.7) };
        for corner in [from + side, from - side, to + side, to - side] {
            mesh.colored_vertex(corner, colour);
        }
        mesh.indices.extend([0, 1, 2, 1, 3, 2].map(|corner| first + corner));
        if sight.to_screen.scaling >= ARROWHEAD_ZOOM {
            let base = to - (to - from).normalized() * 6.0;
            for corner in [to, base + side * 5.0, base - side * 5.0] {
                mesh.colored_vertex(corner, colour);
            }
            mesh.add_triangle(first + 4, first + 5, first + 6);
        }
    }
    ui.painter().add(mesh);
}
