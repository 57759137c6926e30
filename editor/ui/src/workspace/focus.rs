//! Which panels are on show, and which of them has the focus. A hidden panel is never among those that a command can reach.

use std::borrow::Cow;

use throughline_schemas::site::Site;

use super::Workspace;
use crate::panels::{Panel, Tab};

#[derive(Default)]
pub struct Focus {
    /// The tabs that have had it, the latest first. It lies with the first that is on show.
    recent: Vec<Tab>,
    pub under_pointer: Option<Tab>,
}

impl Focus {
    pub fn recent(&self) -> &[Tab] {
        &self.recent
    }

    pub fn give_to(&mut self, tab: Tab) {
        self.recent.retain(|other| *other != tab);
        self.recent.insert(0, tab);
    }
}

#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub tab: &'a Tab,
    pub panel: &'a dyn Panel,
}

impl Workspace {
    /// The one with the focus comes first, and the rest by how lately they had it.
    pub(super) fn on_show(&self) -> Vec<Shown<'_>> {
        let maximised = self.arrangement.maximised.as_ref();
        let in_front = super::dock::in_front(&self.dock).filter(|_| maximised.is_none()).chain(maximised);
        let mut shown =
            Vec::from_iter(in_front.filter_map(|tab| Some(Shown { tab, panel: self.panels.working(tab)? })));
        shown.sort_by_key(|it| self.focus.recent.iter().position(|tab| tab == it.tab).unwrap_or(usize::MAX));
        shown
    }

    pub(super) fn focused(&self) -> Option<Shown<'_>> {
        self.on_show().first().copied()
    }

    /// The part of the selection that commands act on.
    pub(super) fn focused_selection(&self) -> Cow<'_, [Site]> {
        self.focused().map(|it| it.panel.selection(&self.state)).unwrap_or_default()
    }

    /// The first asset of a type whose own tab is on show.
    pub(super) fn asset_on_show<T: 'static>(&self) -> Option<(Site, &T)> {
        self.on_show().into_iter().find_map(|it| {
            let Tab::Asset(file) = it.tab else { return None };
            Some((Site::of(file), self.state.project().get::<T>(&Site::of(file))?))
        })
    }

    /// The inspector shows whatever is selected, so it gets the focus only if no other panel shows that.
    pub(super) fn focus_on_selection(&mut self) {
        if self.state.selection.is_empty() {
            return;
        }
        let shows_it = |it: &Shown| *it.tab != Tab::Inspector && !it.panel.selection(&self.state).is_empty();
        let tab = self.on_show().into_iter().find(shows_it).map_or(Tab::Inspector, |it| it.tab.clone());
        self.focus.give_to(tab);
    }

    pub(super) fn focus_by_click(&mut self, tab: Tab) {
        if tab == Tab::Inspector {
            self.focus_on_selection();
        } else if !tab.is_a_report() {
            self.focus.give_to(tab);
        }
        self.ctx.request_repaint();
    }
}
