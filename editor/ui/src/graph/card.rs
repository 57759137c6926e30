//! Draws one node.

use egui::emath::TSTransform;
use egui::{Frame, Margin, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};
use egui_graph::{FramedResponse, NodeCtx};

use super::Card;
use crate::theme::{self, GAP, RADIUS, ROW, icon, palette};
use crate::widgets::{landmark, paint_icon, paint_text};

const WIDTH: f32 = 192.0;
const HEADER: f32 = ROW + 4.0;
const LINE: f32 = ROW - 2.0;

fn row(corner: Pos2, index: usize) -> Rect {
    Rect::from_min_size(corner + vec2(0.0, HEADER + GAP / 2.0 + index as f32 * LINE), vec2(WIDTH, LINE))
}

impl Card {
    pub fn exits(&self) -> usize {
        self.wires.len() + usize::from(self.open_ended)
    }

    pub fn size(&self) -> Vec2 {
        let rows = self.lines.len() + self.exits();
        vec2(WIDTH, HEADER + rows as f32 * LINE + if rows == 0 { 0.0 } else { GAP })
    }

    /// Tells a screen reader of the node and its exits. Within the canvas they would be reported before its transform.
    pub fn announce(&self, ui: &Ui, at: Pos2, to_screen: TSTransform) {
        let name = || format!("Node {}{}", self.title, if self.running { ", running" } else { "" });
        landmark(ui, &self.site, to_screen * Rect::from_min_size(at, vec2(WIDTH, HEADER)), name);
        for exit in 0..self.exits() {
            let socket = Rect::from_center_size(
                row(at, self.lines.len() + exit).right_center() + vec2(3.0, 0.0),
                Vec2::splat(2.0),
            );
            landmark(ui, (&self.site, exit), to_screen * socket, || format!("Exit {} of {}", exit + 1, self.title));
        }
    }

    pub fn show(&self, node: NodeCtx) -> FramedResponse<()> {
        let selected = node.interaction().selected || node.interaction().in_selection_rect;
        node.framed_with(Frame::new().inner_margin(Margin::ZERO), |ui, sockets| {
            let (rect, _) = ui.allocate_exact_size(self.size(), Sense::hover());
            let header = rect.with_max_y(rect.top() + HEADER);
            self.paint_frame(ui, rect, header, selected);
            sockets.input(0, header);

            let palette = palette(ui);
            for (index, line) in self.lines.iter().enumerate() {
                let row = row(rect.min, index).shrink2(vec2(GAP, 0.0));
                paint_icon(
                    ui,
                    row.left_center() + vec2(GAP, 0.0),
                    line.glyph,
                    if line.done { palette.running } else { palette.weak },
                );
                let remark = ui.painter().text(
                    row.right_center(),
                    egui::Align2::RIGHT_CENTER,
                    &line.remark,
                    theme::small(),
                    palette.weak,
                );
                paint_text(
                    ui,
                    row.with_min_x(row.left() + LINE).with_max_x(remark.left() - 4.0),
                    &line.text,
                    theme::body(),
                    palette.text,
                );
            }
            for exit in 0..self.exits() {
                let row = row(rect.min, self.lines.len() + exit);
                sockets.output(exit, row);
                let (glyph, label, colour) = match self.wires.get(exit) {
                    Some(wire) => {
                        (icon::ARROW_RIGHT, &*wire.label, if wire.to.is_some() { palette.text } else { palette.error })
                    }
                    None => (icon::PLUS, "Drag to link", palette.weak.gamma_multiply(0.7)),
                };
                paint_icon(ui, row.left_center() + vec2(2.0 * GAP, 0.0), glyph, palette.weak.gamma_multiply(0.7));
                paint_text(
                    ui,
                    row.with_min_x(row.left() + GAP + LINE).with_max_x(row.right() - GAP),
                    label,
                    theme::small(),
                    colour,
                );
            }
        })
    }

    fn paint_frame(&self, ui: &Ui, rect: Rect, header: Rect, selected: bool) {
        let (palette, radius) = (palette(ui), RADIUS + 2);
        if self.running {
            let glow =
                egui::Shadow { offset: [0, 0], blur: 24, spread: 2, color: palette.running.gamma_multiply(0.45) };
            ui.painter().with_clip_rect(Rect::EVERYTHING).add(glow.as_shape(rect, radius));
        }
        ui.painter().rect_filled(rect, radius, palette.raised);
        let corners =
            if header == rect { radius.into() } else { egui::CornerRadius { nw: radius, ne: radius, sw: 0, se: 0 } };
        ui.painter().rect_filled(header, corners, self.tint.gamma_multiply(0.16));
        let rim = [(selected, palette.accent), (self.running, palette.running)].into_iter().find(|(on, _)| *on);
        ui.painter().rect_stroke(
            rect,
            radius,
            rim.map_or(Stroke::new(1.0, palette.line), |(_, it)| Stroke::new(1.5, it)),
            egui::StrokeKind::Inside,
        );

        paint_icon(ui, header.left_center() + vec2(2.0 * GAP, 0.0), self.glyph, self.tint);
        let title = header.with_min_x(header.left() + GAP + LINE).with_max_x(header.right() - ROW);
        paint_text(ui, title, &self.title, theme::bold(12.5), palette.strong);
        if let Some((glyph, tint)) = self.problem.map(|severity| palette.severity(severity)) {
            paint_icon(ui, header.right_center() - vec2(14.0, 0.0), glyph, tint);
        }
    }
}
