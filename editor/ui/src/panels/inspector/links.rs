//! "What fires this?" and "What else uses it?", under the form of whatever is selected.

use egui::{RichText, Ui};
use throughline_check::{Analysis, Links};
use throughline_schemas::site::Site;

use crate::context::Cx;
use crate::jobs::Derived;
use crate::theme::{self, GAP, palette};
use crate::widgets::{breadcrumbs, named, usage_row};

const MOST_ROWS: usize = 100;

/// They take a search of the whole project, so they are found in the background.
#[derive(Default)]
pub struct LinkFinder(pub Derived<Site, Links>);

impl LinkFinder {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, site: &Site) {
        let Some(links) = self.0.get(ui.ctx(), cx.current_analysis, site, Analysis::links) else { return };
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
