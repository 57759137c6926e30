//! The panel of each tab that has been open. One that is closed is kept, so that it opens again as it was left.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use throughline_schemas::Project;
use throughline_schemas::content::Asset;

use crate::context::Cx;
use crate::panels::{Panel, Tab};

#[derive(Default)]
pub struct PanelSet(HashMap<Tab, Slot>);

pub struct Slot {
    pub panel: Box<dyn Panel>,
    /// It has panicked. It stays blank, and gets no commands, until the user asks for it again.
    pub is_broken: bool,
    /// The kind of asset that it was made for. A file can come to hold another.
    kind: Option<Discriminant<Asset>>,
}

impl PanelSet {
    /// Makes the panel if there is none yet. `None` for an asset that is gone, or that has no tab of its own.
    pub fn slot(&mut self, project: &Project, tab: &Tab) -> Option<&mut Slot> {
        let kind = if let Tab::Asset(file) = tab { Some(discriminant(project.assets.get(file)?)) } else { None };
        if self.0.get(tab).is_none_or(|slot| slot.kind != kind) {
            self.0.insert(tab.clone(), Slot { panel: tab.new_panel(project)?, is_broken: false, kind });
        }
        self.0.get_mut(tab)
    }

    pub fn working(&self, tab: &Tab) -> Option<&dyn Panel> {
        self.0.get(tab).filter(|slot| !slot.is_broken).map(|slot| &*slot.panel)
    }

    pub fn update(&mut self, ctx: &egui::Context, cx: &mut Cx) {
        for slot in self.0.values_mut() {
            let was_busy = slot.panel.is_busy();
            slot.panel.update(ctx, cx);
            // What it has just taken in is yet to be drawn.
            if was_busy && !slot.panel.is_busy() {
                ctx.request_repaint();
            }
        }
    }

    pub fn is_busy(&self) -> bool {
        self.0.values().any(|slot| slot.panel.is_busy())
    }
}
