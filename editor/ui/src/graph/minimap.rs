//! The whole graph in a corner, whenever it is not all in view. A click or a drag there moves the view.

use egui::emath::TSTransform;
use egui::{Area, Mesh, Order, Rect, Sense, Ui, Vec2, vec2};

use super::canvas::{Sight, State};
use crate::theme::{GAP, RADIUS, palette};
use crate::widgets::named;

const SIZE: Vec2 = vec2(150.0, 90.0);

pub fn show(ui: &Ui, state: &mut State, sight: &Sight) -> Option<()> {
    let whole = sight.plan.bounds(0..sight.ids.len()).filter(|whole| !sight.visible().contains_rect(*whole))?;
    let frame = Some(Rect::from_min_size(sight.area.max - SIZE - Vec2::splat(GAP), SIZE))
        .filter(|it| sight.area.contains_rect(*it))?;
    let scale = ((SIZE - Vec2::splat(2.0 * GAP)) / whole.size()).min_elem().min(0.15);
    let to_map = TSTransform::new(frame.center().to_vec2() - whole.center().to_vec2() * scale, scale);

    // A layer of its own, since each node is one.
    Area::new(ui.id().with("minimap")).order(Order::Middle).fixed_pos(frame.min).fade_in(false).show(ui.ctx(), |ui| {
        let (palette, response) = (palette(ui), named(ui.allocate_response(SIZE, Sense::click_and_drag()), "Minimap"));
        let (painter, mut mesh) = (ui.painter().with_clip_rect(frame), Mesh::default());
        painter.rect(frame, RADIUS, palette.window.gamma_multiply(0.92), (1.0, palette.line), egui::StrokeKind::Inside);
        for (node, rect) in sight.plan.rects.iter().enumerate() {
            let rim = sight.rim(palette, node, sight.selected.contains(&node));
            mesh.add_colored_rect(
                (to_map * *rect).expand(if rim.is_some() { 1.0 } else { 0.0 }),
                rim.unwrap_or(sight.tints[node].gamma_multiply(0.45)),
            );
        }
        painter.add(mesh);
        painter.rect_stroke(
            (to_map * sight.visible()).intersect(frame.shrink(1.0)),
            1,
            (1.0, palette.text),
            egui::StrokeKind::Middle,
        );
        if let Some(pointer) = response.interact_pointer_pos() {
            state.view = Some((to_map.inverse() * frame.clamp(pointer), sight.to_screen.scaling));
            ui.ctx().request_repaint();
        }
    });
    Some(())
}
