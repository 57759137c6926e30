//! What is drawn over the level for each agent while the game is played: what it senses, its way, and its action.

use egui::{Stroke, Ui, vec2};
use glam::Quat;
use throughline_schemas::content::Sense;
use throughline_schemas::id::Kind;
use throughline_stage::Stage;

use super::overlay::{polyline, tag};
use crate::theme::palette;
use crate::viewport::Lens;

const ARC_STEPS: u8 = 48;

pub fn paint(ui: &Ui, stage: &Stage, lens: &Lens) {
    let (palette, session) = (palette(ui), stage.session());
    for agent in session.program().compiled().agents.all.values().map(|it| &it.content) {
        let Some(body) = stage.body(agent).filter(|_| stage.is_here(agent)) else { continue };
        let arc = |radius: f64, degrees: f64| {
            let turn = move |step| {
                Quat::from_rotation_y(degrees.to_radians() as f32 * (f32::from(step) / f32::from(ARC_STEPS) - 0.5))
            };
            (0..=ARC_STEPS).map(move |step| body.at + turn(step) * body.facing * radius as f32)
        };
        for sensor in stage.sensors(agent) {
            let is_alert = session.fact(&agent.id, &sensor.fact) == Some(&true.into());
            let colour = if is_alert { palette.warning } else { palette.kind(Kind::Sensor) };
            match sensor.sense {
                Sense::Camera { range, cone, .. } => {
                    let apex = Some(body.at).filter(|_| cone < 360.0);
                    polyline(
                        ui,
                        lens,
                        apex.into_iter().chain(arc(range, cone)).chain(apex),
                        Stroke::new(1.5, colour.gamma_multiply(0.8)),
                    );
                }
                Sense::Microphone { radius, .. } => {
                    let points = Vec::from_iter(arc(radius, 360.0));
                    for dash in points.chunks(2) {
                        polyline(ui, lens, dash.iter().copied(), Stroke::new(1.0, colour.gamma_multiply(0.6)));
                    }
                }
                Sense::Other => {}
            }
        }
        let colour = palette.kind(Kind::Agent);
        polyline(ui, lens, [body.at].into_iter().chain(body.route.iter().copied()), Stroke::new(2.0, colour));
        // Under its feet, since a character has their name over their head.
        if let Some(feet) = lens.project(body.at) {
            let doing = session.activity(&agent.id).map(|it| format!(": {}", it.action)).unwrap_or_default();
            tag(ui, feet + vec2(0.0, 20.0), &format!("{}{doing}", agent.id), colour);
        }
    }
}
