//! What a game shows flat on its screen: fades, titles and subtitles.

use egui::text::LayoutJob;
use egui::{Align, Color32, FontId, Rect, TextFormat, Ui, vec2};
use throughline_render::{Pose, Scene};
use throughline_runtime::Speech;
use throughline_schemas::content::{Character, Look, Object};

use crate::context::Cx;
use crate::theme::{self, RADIUS, palette};
use crate::widgets::landmark;

/// Of the frame's width.
const TEXT_WIDTH: f32 = 0.84;

/// While a timeline is edited, a fade or a title shows only if that timeline has to do with it.
pub fn show(ui: &Ui, cx: &Cx, scene: &Scene, pose: &Pose, frame: Rect) {
    for object in
        scene.on_screen().into_iter().filter(|it| cx.preview.is_some() || it.look == Look::Title || pose.has(&it.id))
    {
        let opacity = (1.0 - object.transparency as f32).clamp(0.0, 1.0);
        if object.look == Look::Fade {
            ui.painter().rect_filled(frame, 0, theme::authored(object.colour.0).gamma_multiply(opacity));
            landmark(ui, ("fade", &*object.id, frame.width() as u32), frame, || format!("Fade {}", object.id));
        } else {
            title(ui, object, opacity, frame);
        }
    }
    // The box that offers choices has the line that they answer.
    if cx.preview.as_deref().is_none_or(|preview| preview.said().is_none()) {
        let mut foot = frame.bottom() - frame.height() * 0.06;
        for line in pose.staged.lines.iter().rev() {
            foot = subtitle(ui, cx, line, frame, foot) - 2.0;
        }
    }
}

fn centred(frame: Rect) -> LayoutJob {
    let mut job = LayoutJob { halign: Align::Center, ..LayoutJob::default() };
    job.wrap.max_width = frame.width() * TEXT_WIDTH;
    job
}

/// It wraps, shrinks until it fits, and has a rim in black or white, whichever its own colour is further from.
fn title(ui: &Ui, object: &Object, opacity: f32, frame: Rect) {
    let lay_out = |size: f32| {
        let mut job = centred(frame);
        job.append(&object.text, 0.0, TextFormat::simple(theme::bold(size.round()), Color32::PLACEHOLDER));
        ui.painter().layout_job(job)
    };
    let mut size = (frame.height() * 0.09).clamp(9.0, 44.0);
    while size > 9.0 && lay_out(size).size().y > frame.height() * 0.55 {
        size *= 0.8;
    }
    let (galley, colour) = (lay_out(size), theme::authored(object.colour.0));
    let top = frame.lerp_inside(vec2(0.5, 0.32)) - vec2(0.0, galley.size().y / 2.0);
    let rim = if colour.intensity() < 0.35 { Color32::WHITE } else { Color32::BLACK };
    // The copies overlap, so the rim fades sooner in order to seem to fade with the text.
    for step in 0..8 {
        let offset = egui::Vec2::angled(step as f32 * std::f32::consts::FRAC_PI_4) * (size / 20.0).max(1.0);
        ui.painter().galley(top + offset, galley.clone(), rim.gamma_multiply(0.8 * opacity.powi(3)));
    }
    let area = galley.rect.translate(top.to_vec2());
    ui.painter().galley(top, galley, colour.gamma_multiply(opacity));
    landmark(ui, ("title", &*object.id, frame.width() as u32), area, || object.text.clone());
}

/// Returns the top of its plate.
fn subtitle(ui: &Ui, cx: &Cx, line: &Speech, frame: Rect, foot: f32) -> f32 {
    let (size, mut job) = ((frame.height() * 0.042).clamp(9.0, 24.0).round(), centred(frame));
    if let Some((speaker, written)) = line.speaker.as_ref().zip(line.character.as_ref()) {
        let member = line.cast.as_deref().and_then(|id| cx.project.find::<Character>(id)).map(|(_, it)| it);
        let colour =
            palette(ui).name(member.map_or(written, Character::title), member.and_then(|it| Some(it.colour?.0)));
        job.append(
            &format!("{speaker}: "),
            0.0,
            TextFormat::simple(theme::bold(size), colour.lerp_to_gamma(Color32::WHITE, 0.35)),
        );
    }
    job.append(&line.text, 0.0, TextFormat::simple(FontId::proportional(size), Color32::WHITE));
    let galley = ui.painter().layout_job(job);
    let top = egui::pos2(frame.center().x, foot - galley.size().y - size * 0.25);
    let plate = galley.rect.translate(top.to_vec2()).expand2(vec2(size * 0.6, size * 0.25));
    ui.painter().rect_filled(plate, RADIUS, Color32::from_black_alpha(185));
    ui.painter().galley(top, galley, Color32::WHITE);
    landmark(ui, ("subtitle", &*line.id), plate, || format!("Subtitle {line}"));
    plate.top()
}
