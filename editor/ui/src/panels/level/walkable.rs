//! The overlay of where one can walk, with the islands that are cut off in another colour.

use std::sync::Arc;

use egui::{Color32, Ui};
use glam::Vec3;
use throughline_check::Survey;
use throughline_render::Overlay;
use throughline_world::{Barrier, Patch, PatchId};

use crate::jobs::Job;
use crate::theme::{icon, palette};
use crate::widgets::icon_text;

/// Off the floor, in metres, so that the two do not flicker.
const LIFT: f32 = 0.04;
const OPACITY: f32 = 0.6;
/// In square metres. Only open ground is larger.
const ENDLESS: f32 = 1e8;

#[derive(Default)]
pub struct Walkable {
    /// What it was last begun from, and in which colours.
    asked: Option<(Arc<Survey>, [Color32; 2])>,
    job: Option<Job<Drawn>>,
    drawn: Option<Drawn>,
}

struct Drawn {
    overlay: Overlay,
    /// In square metres: what can be reached, and what is cut off.
    areas: [f32; 2],
}

/// The floor of a level as it starts.
pub fn patches(survey: &Survey) -> impl Iterator<Item = (PatchId, &Patch)> {
    let is_up = |barrier| matches!(barrier, Barrier::Pose { pose: 0, .. });
    survey.world.chart.patches().filter(move |(_, patch)| patch.is_open(&is_up))
}

fn colours(ui: &Ui) -> [Color32; 2] {
    [palette(ui).running, palette(ui).warning]
}

fn draw(survey: &Survey, colours: [Color32; 2]) -> Drawn {
    let (mut quads, mut areas) = (Vec::new(), [0.0; 2]);
    for (id, patch) in patches(survey) {
        let side = usize::from(!survey.reachable.contains(id));
        let [red, green, blue, _] = colours[side].to_normalized_gamma_f32();
        areas[side] += patch.area();
        for quad in patch.quads() {
            quads.push((quad.map(|corner| corner + Vec3::Y * LIFT), [red, green, blue, OPACITY]));
        }
    }
    Drawn { overlay: Overlay::new(quads), areas }
}

impl Walkable {
    pub fn collect(&mut self) {
        self.drawn = Job::finish(&mut self.job).or(self.drawn.take());
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// It is made in the background, so it may be a few frames behind.
    pub fn overlay(&mut self, ui: &Ui, survey: &Arc<Survey>) -> Option<&Overlay> {
        let colours = colours(ui);
        let is_current = self.asked.as_ref().is_some_and(|asked| Arc::ptr_eq(&asked.0, survey) && asked.1 == colours);
        if !is_current && self.job.is_none() {
            let survey = self.asked.insert((survey.clone(), colours)).0.clone();
            self.job = Some(Job::spawn(ui.ctx(), move |_| draw(&survey, colours)));
        }
        Some(&self.drawn.as_ref()?.overlay)
    }

    pub fn legend(&self, ui: &mut Ui) {
        let Some(Drawn { areas: [reached, cut_off], .. }) = self.drawn else {
            ui.weak("Finding where players can walk…");
            return;
        };
        let amount = |area: f32| if area > ENDLESS { "open ground".into() } else { format!("{area:.0} m²") };
        let [green, amber] = colours(ui);
        ui.horizontal(|ui| {
            ui.label(icon_text(icon::FOOTPRINTS, green));
            ui.label(format!("Players can walk on {}", amount(reached)));
            if cut_off >= 0.5 {
                ui.label(icon_text(icon::FOOTPRINTS, amber));
                ui.label(format!("Cut off: {}", amount(cut_off)));
            }
        });
    }
}
