//! The level's view while the game is played in it.

use egui::{Rect, Response, Stroke, Ui, vec2};
use glam::Vec3;
use throughline_schemas::id::Kind;

use super::LevelView;
use super::cast::Sign;
use super::overlay::{outline, polyline, tag};
use super::pointer::Sight;
use crate::context::Cx;
use crate::preview::{Aim, PlayView, Preview};
use crate::state::Tools;
use crate::theme::{ROW, icon, palette};
use crate::viewport::{Camera, Lens, View};
use crate::widgets::text_button;

pub const HINT: &str = "W, A, S, D or a click walks  ·  click to act, right-click for more  ·  Alt-click selects  ·  right-drag looks around  ·  T, P change the view";

pub const ATTACHED_HINT: &str =
    "Play in your game's own window  ·  a click selects  ·  right-drag looks around  ·  T, P change the view";

/// A camera that is further off than this when play begins comes in to the player, until play ends.
const FARTHEST_START: f32 = 28.0;
/// Likewise one whose pitch is above this.
const FLATTEST_START: f32 = -0.4;
const PLAY_DISTANCE: f32 = 16.0;
/// The middle part of the view, in which the player walks without moving the overview.
const ROAMING_SHARE: f32 = 0.35;

impl LevelView {
    pub(super) fn keep_player_in_overview(&mut self, preview: &Preview, tools: &Tools, rect: Rect) {
        let Some(feet) = preview.feet().filter(|_| preview.view == PlayView::Overview) else { return };
        if self.editing_camera.is_none() {
            self.editing_camera = Some(self.camera);
            // A designer who has flown into a room is not looking down on it.
            let is_level = self.camera.pitch > FLATTEST_START && tools.view == View::Perspective;
            if is_level {
                self.camera.pitch = Camera::default().pitch;
            }
            if is_level || self.camera.distance > FARTHEST_START {
                (self.camera.target, self.camera.distance) = (feet, PLAY_DISTANCE);
            }
        }
        let moved = self.last_feet.replace(feet).map_or(f32::INFINITY, |last| feet.distance(last));
        let seen = self.camera.lens(tools.view, rect).project(feet);
        let is_within = |share: f32| seen.is_some_and(|point| rect.scale_from_center(share).contains(point));
        if moved > 0.0 && !is_within(ROAMING_SHARE) {
            // It outruns the player, so that they come back to where they can see ahead.
            let stride = if is_within(1.0) { 2.0 * moved } else { f32::INFINITY };
            self.camera.target = self.camera.target.move_towards(feet, stride);
        }
    }

    /// Returns whether the pointer was the player's, rather than the designer's.
    pub(super) fn play_by_pointer(&mut self, ui: &mut Ui, cx: &mut Cx, response: &Response, sight: &Sight) -> bool {
        let Some(preview) = cx.preview.as_deref_mut() else { return false };
        routes_and_names(ui, preview, &sight.lens);
        let signs = super::cast::names_and_markers(ui, preview, sight);
        super::agents::paint(ui, preview.recording.stage(), &sight.lens);
        if preview.game.is_some() {
            return false;
        }
        let pointer = response.hover_pos().or(response.interact_pointer_pos());
        let sign = pointer.and_then(|pointer| signs.iter().rfind(|sign| sign.area.contains(pointer)));
        let aim = match sign {
            Some(sign) => aim_by(preview, sight, sign),
            None => pointer.and_then(|pointer| aim_at(preview, sight, pointer)),
        };
        if let (Some(aim), Some(pointer)) = (&aim, pointer) {
            highlight(ui, sight, aim, pointer);
        }

        let selecting = ui.input(|input| input.modifiers.alt);
        match (&aim, pointer) {
            _ if !response.clicked() || selecting => {}
            (Some(aim), _) => preview.accept(&aim.offers[0].1),
            (None, pointer) => {
                if let Some(spot) = sign.map(|it| it.place).or_else(|| sight.floor(pointer?, None)) {
                    preview.walk_to(spot);
                }
            }
        }
        if response.secondary_clicked() {
            self.offered = aim;
        }
        if let Some(aim) = &self.offered {
            response.context_menu(|ui| {
                for (words, command) in &aim.offers {
                    if text_button(ui, icon::HAND_POINTING, words).clicked() {
                        preview.accept(command);
                    }
                }
            });
        }
        !selecting && !response.dragged() && !response.drag_stopped()
    }
}

/// A marker may be on an instance, of which only a part can be handled.
fn aim_by(preview: &Preview, sight: &Sight, sign: &Sign) -> Option<Aim> {
    sight.scene.family(sign.object.as_deref()?).find_map(|part| preview.aim(part.id, part.origin()))
}

/// A near miss counts, since a pointer falls between footprints and between the spokes of a wheel.
fn aim_at(preview: &Preview, sight: &Sight, pointer: egui::Pos2) -> Option<Aim> {
    let ray = sight.lens.ray(pointer);
    let hit = sight.scene.under(&ray).into_iter().find(|(it, _)| it.kind() == Kind::Object && !it.is_mark());
    let grazed = sight.scene.grazed(&ray).into_iter().filter(|(_, near)| hit.is_none_or(|(_, far)| *near < far));
    hit.into_iter().chain(grazed).find_map(|(thing, distance)| preview.aim(thing.id, ray.at(distance)))
}

fn highlight(ui: &Ui, sight: &Sight, aim: &Aim, pointer: egui::Pos2) {
    let palette = palette(ui);
    for part in sight.scene.family(&aim.model).filter(|part| part.is_solid()) {
        outline(ui, &sight.lens, part, Stroke::new(1.5, palette.warning));
    }
    let more = if aim.offers.len() > 1 { "  ·  right-click for more" } else { "" };
    tag(ui, pointer + vec2(0.0, -26.0), &format!("{}{more}", aim.offers[0].0), palette.warning);
    ui.set_cursor_icon(egui::CursorIcon::PointingHand);
}

fn routes_and_names(ui: &Ui, preview: &Preview, lens: &Lens) {
    let (palette, stage) = (palette(ui), preview.recording.stage());
    for (player, feet) in stage.players_here() {
        let is_current = Some(player) == stage.current();
        let colour = if is_current { palette.running } else { palette.weak };
        let is_followed = is_current && preview.view != PlayView::Overview;
        // From behind, their route would be drawn over their back.
        if !is_followed {
            polyline(
                ui,
                lens,
                [feet].into_iter().chain(stage.route(player)),
                Stroke::new(1.5, colour.gamma_multiply(0.6)),
            );
        }
        let head = lens.project(feet + Vec3::Y * stage.world().body().height).filter(|_| !is_followed);
        if stage.players().count() > 1
            && let Some(head) = head
        {
            // Those who join together stand on one spot.
            let below = stage.players_here().filter(|(other, at)| *other < player && at.distance(feet) < 0.3).count();
            tag(ui, head - vec2(0.0, 14.0 + below as f32 * ROW), &player.0.to_string(), colour);
        }
        if let Some(point) = lens.project(feet) {
            crate::widgets::landmark(ui, player, Rect::from_center_size(point, vec2(2.0, 2.0)), || {
                format!("Body of {player}")
            });
        }
    }
}
