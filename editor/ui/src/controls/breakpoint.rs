//! The button that sets a breakpoint, or takes it off.

use egui::Ui;
use throughline_schemas::site::Site;
use throughline_stage::Breakpoint;

use crate::context::Cx;
use crate::theme::{icon, palette};
use crate::widgets::icon_toggle;

/// Does nothing for a site that cannot have a breakpoint.
pub fn breakpoint_button(ui: &mut Ui, cx: &mut Cx, site: &Site, name: &str) {
    let Some(breakpoint) = Breakpoint::at(cx.project, site) else { return };
    let position = cx.play.breakpoints.iter().position(|set| *set == breakpoint);
    let button = icon_toggle(ui, icon::HAND_PALM, &format!("Break at {name}"), position.map(|_| palette(ui).error));
    if button.on_hover_text("Pause the preview here").clicked() {
        match position {
            Some(position) => drop(cx.play.breakpoints.remove(position)),
            None => cx.play.breakpoints.push(breakpoint),
        }
    }
}
