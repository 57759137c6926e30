//! A layout of the panels for each kind of work. The window follows what is opened, and remembers how each was left.

use std::collections::BTreeMap;

use egui::Rect;
use egui_dock::{DockState, NodeIndex};
use serde::{Deserialize, Serialize};
use throughline_schemas::content::Asset;

use super::Workspace;
use super::dock::{close_tabs, fold, in_front, show_tab};
use crate::commands::Command;
use crate::panels::Tab;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Layout {
    #[default]
    Build,
    Animate,
    Write,
    Wire,
    Play,
}

/// Each with the command that goes to it.
pub const LAYOUTS: [(Command, Layout); 5] = [
    (Command::BuildLayout, Layout::Build),
    (Command::AnimateLayout, Layout::Animate),
    (Command::WriteLayout, Layout::Write),
    (Command::WireLayout, Layout::Wire),
    (Command::PlayLayout, Layout::Play),
];

impl Layout {
    pub fn of_command(command: Command) -> Option<Self> {
        LAYOUTS.iter().find(|(it, _)| *it == command).map(|(_, layout)| *layout)
    }

    fn fresh(self) -> DockState<Tab> {
        let below = match self {
            Self::Build => Tab::Models,
            Self::Animate => Tab::Timeline,
            Self::Write => Tab::Text,
            Self::Wire => Tab::Problems,
            Self::Play => Tab::Log,
        };
        let mut dock = DockState::new(vec![Tab::Start]);
        let tree = dock.main_surface_mut();
        // The side is the same in all, so that the assets stay under the pointer while one after another is opened.
        let [rest, side] = tree.split_right(NodeIndex::root(), 0.76, vec![Tab::Assets, Tab::Outliner]);
        tree.split_below(side, 0.36, vec![Tab::Inspector]);
        tree.split_below(rest, if self == Self::Animate { 0.58 } else { 0.66 }, Tab::BELOW.into());
        show_tab(&mut dock, &below);
        fold(&mut dock, &below, self != Self::Animate);
        dock
    }
}

/// The panels' places in each layout that has been used.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Docks(BTreeMap<Layout, DockState<Tab>>);

impl Docks {
    /// One that was written by a version with other panels is given up, since a panel cannot be opened again.
    pub(super) fn take(&mut self, layout: Layout) -> DockState<Tab> {
        let fresh = layout.fresh();
        let has_every_panel = |dock: &DockState<Tab>| {
            fresh.iter_all_tabs().all(|(_, tab)| *tab == Tab::Start || dock.find_tab(tab).is_some())
        };
        self.0.remove(&layout).filter(has_every_panel).unwrap_or(fresh)
    }
}

#[derive(Default)]
pub struct Arrangement {
    pub layout: Layout,
    /// The layouts that are not in use.
    pub others: Docks,
    /// It fills the window, in place of the layout.
    pub maximised: Option<Tab>,
    /// The one to go back to when the preview stops.
    pub before_play: Option<Layout>,
    /// The documents that were on show when the layout last followed them, and whether scripts were shown alone.
    followed: (Vec<Tab>, bool),
    /// The active tabs, each with the width that its row had when it was scrolled into sight.
    scrolled_to: Vec<(Tab, f32)>,
}

impl Workspace {
    /// With nothing of any project in them.
    pub fn docks(&self) -> Docks {
        let mut docks = self.arrangement.others.clone();
        docks.0.insert(self.arrangement.layout, self.dock.clone());
        for dock in docks.0.values_mut() {
            close_tabs(dock, |_| true);
        }
        docks
    }

    fn documents_on_show(&self) -> Vec<Tab> {
        in_front(&self.dock).filter(|tab| tab.is_a_document()).cloned().collect()
    }

    fn layout_for(&self, tab: &Tab) -> Layout {
        let Tab::Asset(file) = tab else { return Layout::Wire };
        match self.state.project().assets.get(file) {
            Some(Asset::Level(_) | Asset::Prefab(_) | Asset::Model(_)) => Layout::Build,
            Some(Asset::Dialogue(_)) if self.state.remembered.script_alone => Layout::Write,
            Some(Asset::Character(_) | Asset::VoiceOver(_)) => Layout::Write,
            _ => Layout::Wire,
        }
    }

    /// Goes to the layout for a document that has just come on show. While the game is played, all are looked at in one.
    pub(super) fn follow_documents(&mut self) {
        let now = (self.documents_on_show(), self.state.remembered.script_alone);
        let (earlier, was_alone) = std::mem::replace(&mut self.arrangement.followed, now.clone());
        let Some(tab) = now.0.iter().find(|tab| !earlier.contains(tab) || was_alone != now.1) else { return };
        match (self.arrangement.layout, self.layout_for(tab)) {
            (Layout::Animate, Layout::Build) => {}
            _ if self.state.is_playing() => {}
            (_, layout) => self.switch_layout(layout, Some(tab)),
        }
    }

    /// Goes to a layout, with the latest document that suits it in front.
    pub(super) fn choose_layout(&mut self, layout: Layout) {
        match layout {
            Layout::Write => self.state.remembered.script_alone = true,
            Layout::Wire => self.state.remembered.script_alone = false,
            Layout::Build | Layout::Animate | Layout::Play => {}
        }
        let like = if matches!(layout, Layout::Write | Layout::Wire) { layout } else { Layout::Build };
        let open = self.focus.recent().iter().filter(|tab| tab.is_a_document() && self.dock.find_tab(tab).is_some());
        let tab = open.clone().find(|tab| self.layout_for(tab) == like).or(open.clone().next()).cloned();
        self.switch_layout(layout, tab.as_ref());
    }

    /// So that a layout that is asked for has work in it.
    pub(super) fn open_something_for(&mut self, layout: Layout) {
        let has_work = self.documents_on_show().iter().any(|tab| self.layout_for(tab) == layout);
        let mut dialogues = self.state.project().assets.iter().filter(|(_, asset)| matches!(asset, Asset::Dialogue(_)));
        let tab = match layout {
            Layout::Animate => Some(Tab::Timeline),
            Layout::Write if !has_work => dialogues.next().map(|(file, _)| Tab::Asset(file.clone())),
            Layout::Wire if !has_work => Some(Tab::Story),
            _ => None,
        };
        if let Some(tab) = tab {
            self.open_tab(tab);
        }
    }

    /// The same documents are open in every layout, and a report that is being read stays in sight.
    pub(super) fn switch_layout(&mut self, layout: Layout, front: Option<&Tab>) {
        if layout != self.arrangement.layout {
            let old = std::mem::replace(&mut self.dock, self.arrangement.others.take(layout));
            self.take_over_tabs(&old);
            self.arrangement.others.0.insert(self.arrangement.layout, old);
            self.arrangement.layout = layout;
            self.arrangement.scrolled_to.clear();
            self.ctx.request_repaint();
        }
        if let Some(tab) = front {
            show_tab(&mut self.dock, tab);
        }
        self.arrangement.maximised.take_if(|tab| Some(&*tab) != front);
        self.arrangement.followed = (self.documents_on_show(), self.state.remembered.script_alone);
    }

    fn take_over_tabs(&mut self, old: &DockState<Tab>) {
        for (_, tab) in old.iter_all_tabs().filter(|(_, tab)| tab.is_a_document()) {
            show_tab(&mut self.dock, tab);
        }
        close_tabs(&mut self.dock, |tab| old.find_tab(tab).is_none());
        let left_open = in_front(&self.dock).find(|tab| tab.is_a_report()).cloned();
        if let Some(report) = left_open {
            fold(&mut self.dock, &report, true);
        }
        for tab in in_front(old).filter(|tab| tab.is_a_document() || tab.is_a_report()) {
            show_tab(&mut self.dock, tab);
        }
    }

    pub(super) fn reset_layout(&mut self) {
        let (old, front) =
            (std::mem::replace(&mut self.dock, self.arrangement.layout.fresh()), self.arrangement.followed.0.clone());
        for tab in old.iter_all_tabs().map(|(_, tab)| tab).filter(|tab| tab.is_a_document()).chain(&front) {
            show_tab(&mut self.dock, tab);
        }
        self.arrangement.maximised = None;
    }

    /// It is for the panel under the pointer, or else the one with the focus.
    pub(super) fn toggle_maximised(&mut self) {
        let tab = self.focus.under_pointer.clone().or(self.focused().map(|it| it.tab.clone()));
        self.arrangement.maximised = tab.filter(|_| self.arrangement.maximised.is_none());
    }

    /// Scrolls a row of tabs to its active one when that or the row's width changes, and so leaves the wheel free.
    pub(super) fn scroll_to_active_tabs(&mut self, buttons: &[(Tab, Rect)]) {
        let known = std::mem::take(&mut self.arrangement.scrolled_to);
        for (_, leaf) in self.dock.iter_leaves_mut() {
            let Some((tab, button)) = buttons.iter().find(|(tab, _)| leaf.tabs.get(leaf.active.0) == Some(tab)) else {
                continue;
            };
            let seen = (tab.clone(), leaf.rect.width());
            if !known.contains(&seen) {
                leaf.scroll += (leaf.rect.right() - button.right()).min(0.0).max(leaf.rect.left() - button.left());
                self.ctx.request_repaint();
            }
            self.arrangement.scrolled_to.push(seen);
        }
    }
}
