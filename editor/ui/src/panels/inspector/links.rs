//! "What fires this?" and "What else uses it?", under the form of whatever is selected.

use egui::{RichText, Ui};
use throughline_check::{Analysis, Links};
use throughline_schemas::site::Site;

use crate::context::Cx;
use crate::jobs::{self, Job};
use crate::theme::{self, GAP, palette};
use crate::widgets::{breadcrumbs, named, usage_row};

const MOST_ROWS: usize = 100;

/// They take a search of the whole project, so they are found in the background.
#[derive(Default)]
pub struct LinkFinder {
    /// What was last asked about, and in which analysis.
    asked: Option<(Site, throughline_runtime::Program)>,
    job: Option<Job<(Site, Links)>>,
    found: Option<(Site, Links)>,
}

impl LinkFinder {
    pub fn collect(&mut self) {
        self.found = Job::finish(&mut self.job).or(self.found.take());
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    fn links(&mut self, ctx: &egui::Context, analysis: &Analysis, site: &Site) -> Option<&Links> {
        let is_current = self.asked.as_ref().is_some_and(|(asked, program)| {
            asked == site && std::ptr::eq(program.compiled(), analysis.program.compiled())
        });
        // During a drag the checker has a core, and this would take the window's.
        if !is_current && self.job.is_none() && !ctx.input(|input| input.pointer.is_decidedly_dragging()) {
            jobs::discard(self.asked.replace((site.clone(), analysis.program.clone())));
            let (analysis, site) = (analysis.clone(), site.clone());
            self.job = Some(Job::spawn(ctx, move |_| (site.clone(), analysis.links(&site))));
        }
        self.found.as_ref().filter(|(about, _)| about == site).map(|(_, links)| links)
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, site: &Site) {
        let Some(links) = self.links(ui.ctx(), cx.analysis, site) else { return };
        ui.spacing_mut().item_spacing.y = 0.0;
        let others: Vec<_> = links.other_uses.iter().map(|site| (0, site.clone())).collect();
        for (title, noun, rows) in
            [("What fires this?", "Fired by", &links.fired_by), ("What else uses it?", "Used by", &others)]
        {
            if !rows.is_empty() {
                ui.horizontal(|ui| {
                    ui.add_space(GAP);
                    ui.label(RichText::new(title).font(theme::bold(12.0)).color(palette(ui).strong));
                });
            }
            for (depth, site) in rows.iter().take(MOST_ROWS) {
                if named(usage_row(ui, cx.project, site, *depth), &format!("{noun} {}", breadcrumbs(cx.project, site)))
                    .clicked()
                {
                    cx.reveal(site.clone());
                }
            }
            if rows.len() > MOST_ROWS {
                ui.vertical_centered(|ui| ui.weak(format!("and {} more", rows.len() - MOST_ROWS)));
            }
        }
    }
}
