//! Where the panels are docked, as it is remembered between runs, and keeping their tabs in sight.

use egui::Rect;
use egui_dock::DockState;
use serde::{Deserialize, Serialize};

use super::Workspace;
use super::dock::{close_tabs, default_layout};
use crate::panels::Tab;

/// The panels' places, with nothing of any project in them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Layout(Option<DockState<Tab>>);

impl Layout {
    /// One that was written by a version with other panels is given up, since a panel cannot be opened again.
    pub(super) fn dock(&self) -> DockState<Tab> {
        let fresh = default_layout();
        let is_whole = |dock: &DockState<Tab>| {
            dock.iter_all_tabs().count() == fresh.iter_all_tabs().count()
                && fresh.iter_all_tabs().all(|(_, tab)| dock.find_tab(tab).is_some())
        };
        self.0.clone().filter(is_whole).unwrap_or(fresh)
    }
}

impl Workspace {
    pub fn layout(&self) -> Layout {
        let mut dock = self.dock.clone();
        close_tabs(&mut dock, |_| true);
        Layout(Some(dock))
    }

    /// Scrolls a row of tabs to its active one when that or the row's width changes, and so leaves the wheel free.
    pub(super) fn scroll_to_active_tabs(&mut self, buttons: &[(Tab, Rect)]) {
        let known = std::mem::take(&mut self.scrolled_to);
        for (_, leaf) in self.dock.iter_leaves_mut() {
            let Some((tab, button)) = buttons.iter().find(|(tab, _)| leaf.tabs.get(leaf.active.0) == Some(tab)) else {
                continue;
            };
            let seen = (tab.clone(), leaf.rect.width());
            if !known.contains(&seen) {
                leaf.scroll += (leaf.rect.right() - button.right()).min(0.0).max(leaf.rect.left() - button.left());
                self.ctx.request_repaint();
            }
            self.scrolled_to.push(seen);
        }
    }
}
