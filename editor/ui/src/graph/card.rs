//! The measures of a node, and its look close up.

use egui::{Align2, Color32, Rect, Stroke, Ui, Vec2, vec2};

use super::canvas::Sight;
use super::{Card, Line, Port};
use crate::theme::{self, GAP, RADIUS, ROW, palette};
use crate::widgets::{paint_icon, paint_text};

const WIDTH: f32 = 192.0;
const HEADER: f32 = ROW + 4.0;
const LINE: f32 = ROW - 2.0;

/// How many lines, and how many exits.
pub type Rows = [usize; 2];

pub fn size([lines, exits]: Rows) -> Vec2 {
    vec2(WIDTH, HEADER + (lines + exits) as f32 * LINE + if lines + exits == 0 { 0.0 } else { GAP })
}

pub fn header(card: Rect) -> Rect {
    card.with_max_y(card.top() + HEADER)
}

pub fn row(card: Rect, index: usize) -> Rect {
    Rect::from_min_size(card.min + vec2(0.0, HEADER + GAP / 2.0 + index as f32 * LINE), vec2(WIDTH, LINE))
}

/// The first is the header, and the rest are the lines.
pub fn entrance(card: Rect, entrance: usize) -> Rect {
    entrance.checked_sub(1).map_or(header(card), |line| row(card, line))
}

impl Port {
    fn paint(self, ui: &Ui, centre: egui::Pos2) {
        let turn = std::f32::consts::TAU / f32::from(self.corners);
        let lean = if self.corners == 4 { turn / 2.0 } else { 0.0 };
        let corners = (0..self.corners).map(|corner| centre + Vec2::angled(f32::from(corner) * turn + lean) * 6.5);
        ui.painter().add(egui::Shape::convex_polygon(
            corners.collect(),
            palette(ui).kind(self.hue),
            Stroke::new(1.0, palette(ui).canvas),
        ));
    }
}

impl Card {
    pub(super) fn paint(&self, ui: &Ui, sight: &Sight, node: usize, rect: Rect, selected: bool) {
        let (palette, radius, header) = (palette(ui), RADIUS + 2, header(rect));
        let tint = sight.tints[node];
        if let Some(light) = sight.light(node) {
            let glow =
                egui::Shadow { offset: [0, 0], blur: 24, spread: 2, color: light.colour(palette).gamma_multiply(0.45) };
            ui.painter().add(glow.as_shape(rect, radius));
        }
        ui.painter().rect_filled(rect, radius, palette.raised);
        let corners =
            if header == rect { radius.into() } else { egui::CornerRadius { nw: radius, ne: radius, sw: 0, se: 0 } };
        ui.painter().rect_filled(header, corners, tint.gamma_multiply(0.16));

        let badge = sight.problems.get(&node).map(|severity| palette.severity(*severity));
        if let Some((glyph, tint)) = badge {
            paint_icon(ui, header.right_center() - vec2(14.0, 0.0), glyph, tint);
        }
        let title =
            Line { glyph: self.glyph, text: sight.ids[node].into(), remark: self.remark.clone(), ..Line::default() };
        let beside_badge = header.with_max_x(header.right() - badge.map_or(0.0, |_| 2.0 * GAP));
        paint_line(ui, beside_badge, &title, theme::bold(12.5), [tint, palette.strong]);
        for (index, line) in self.lines.iter().enumerate() {
            paint_line(
                ui,
                row(rect, index),
                line,
                theme::body(),
                [if line.done { palette.running } else { palette.weak }, palette.text],
            );
        }
        for (index, exit) in self.exits.iter().enumerate() {
            let colour = if exit.faint { palette.weak.gamma_multiply(0.75) } else { palette.text };
            paint_line(
                ui,
                row(rect, self.lines.len() + index),
                exit,
                theme::small(),
                [palette.weak.gamma_multiply(0.75), colour],
            );
        }

        if sight.shaded.contains(&node) {
            ui.painter().rect_filled(rect, radius, palette.canvas.gamma_multiply(0.65));
        }
        let rim = sight
            .rim(palette, node, selected)
            .map_or(Stroke::new(1.0, palette.line), |colour| Stroke::new(1.5, colour));
        ui.painter().rect_stroke(rect, radius, rim, egui::StrokeKind::Inside);
        for (index, line) in self.lines.iter().chain(&self.exits).enumerate() {
            let row = row(rect, index);
            if let Some(port) = line.port {
                port.paint(ui, if index < self.lines.len() { row.left_center() } else { row.right_center() });
            }
        }
    }

    /// All of its text, none of it cut short.
    pub(super) fn text(&self) -> String {
        let lines = self.lines.iter().chain(&self.exits).filter(|line| !line.faint);
        lines.map(|line| format!("{} {}", line.text, line.remark).trim_end().to_owned()).collect::<Vec<_>>().join("\n")
    }
}

fn paint_line(ui: &Ui, row: Rect, line: &Line, font: egui::FontId, [tint, colour]: [Color32; 2]) {
    let row = row.shrink2(vec2(GAP, 0.0));
    paint_icon(ui, row.left_center() + vec2(GAP, 0.0), line.glyph, tint);
    let remark =
        ui.painter().text(row.right_center(), Align2::RIGHT_CENTER, &line.remark, theme::small(), palette(ui).weak);
    paint_text(ui, row.with_min_x(row.left() + LINE).with_max_x(remark.left() - 4.0), &line.text, font, colour);
}
