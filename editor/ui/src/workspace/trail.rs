//! Where the user has been, for going back and forward.

use throughline_schemas::site::Site;

use super::Workspace;
use super::dock::in_front;
use super::layout::Layout;
use crate::panels::Tab;

const MOST_VISITS: usize = 100;

#[derive(Clone, Default, PartialEq)]
struct Visit {
    document: Option<Tab>,
    selected: Option<Site>,
    layout: Layout,
}

#[derive(Default)]
pub struct Trail {
    back: Vec<Visit>,
    forward: Vec<Visit>,
    now: Visit,
    /// Something was gone to by name or by a link. Merely selecting another thing is no new visit.
    pub has_jumped: bool,
}

impl Trail {
    pub fn leads(&self, back: bool) -> bool {
        !if back { &self.back } else { &self.forward }.is_empty()
    }
}

impl Workspace {
    fn visit(&self) -> Visit {
        let document = in_front(&self.dock).find(|tab| tab.is_a_document()).cloned();
        Visit { document, selected: self.state.selection.last().cloned(), layout: self.arrangement.layout }
    }

    pub(super) fn extend_trail(&mut self) {
        let (visit, trail) = (self.visit(), &mut self.trail);
        let has_jumped = std::mem::take(&mut trail.has_jumped) && visit.selected != trail.now.selected;
        let left = std::mem::replace(&mut trail.now, visit);
        if (has_jumped || left.document != trail.now.document) && left.document.is_some() {
            trail.back.push(left);
            trail.back.drain(..trail.back.len().saturating_sub(MOST_VISITS));
            trail.forward.clear();
        }
    }

    pub(super) fn retrace(&mut self, back: bool) {
        let Trail { back: earlier, forward: later, now, .. } = &mut self.trail;
        let (from, to) = if back { (earlier, later) } else { (later, earlier) };
        let Some(Visit { document, selected, layout }) = from.pop() else { return };
        to.push(now.clone());
        match selected.filter(|site| self.state.project().at(site).is_some()) {
            Some(site) => self.reveal(&site),
            None => self.select(Vec::new()),
        }
        let document = document.filter(|tab| self.panels.slot(self.state.project(), tab).is_some());
        if let Some(tab) = &document {
            self.open_tab(tab.clone());
        }
        let is_kept = self.state.is_playing() || layout == Layout::Play;
        self.switch_layout(if is_kept { self.arrangement.layout } else { layout }, document.as_ref());
        (self.trail.now, self.trail.has_jumped) = (self.visit(), false);
    }
}
