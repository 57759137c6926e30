//! The measures of a node, and its look close up.

use egui::{Align2, Color32, Rect, Stroke, Ui, Vec2, vec2};

use super::canvas::Sight;
use super::{Card, Line};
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

impl Card {
    pub(super) fn paint(&self, ui: &Ui, sight: &Sight, node: usize, rect: Rect, selected: bool) {
        let (palette, radius, header) = (palette(ui), RADIUS + 2, header(rect));
        if sight.is_running(node) {
            let glow =
                egui::Shadow { offset: [0, 0], blur: 24, spread: 2, color: palette.running.gamma_multiply(0.45) };
            ui.painter().add(glow.as_shape(rect, radius));
        }
        ui.painter().rect_filled(rect, radius, palette.raised);
        let corners =
            if header == rect { radius.into() } else { egui::CornerRadius { nw: radius, ne: radius, sw: 0, se: 0 } };
        ui.painter().rect_filled(header, corners, sight.tint.gamma_multiply(0.16));

        let badge = sight.problems.get(&node).map(|severity| palette.severity(*severity));
        badge
            .into_iter()
            .for_each(|(glyph, tint)| paint_icon(ui, header.right_center() - vec2(14.0, 0.0), glyph, tint));
        let title =
            Line { glyph: self.glyph, text: sight.ids[node].into(), remark: self.remark.clone(), ..Line::default() };
        let beside_badge = header.with_max_x(header.right() - badge.map_or(0.0, |_| 2.0 * GAP));
        paint_line(ui, beside_badge, &title, theme::bold(12.5), [sight.tint, palette.strong]);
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
