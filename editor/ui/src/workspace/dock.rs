//! Where the panels are docked, and drawing each in its place.

use std::collections::HashMap;

use egui::{DragAndDrop, Frame, Order, Rect, Ui, WidgetText};
use egui_dock::{DockArea, DockState, TabStyle, TabViewer};
use throughline_schemas::content::Asset;
use throughline_schemas::site::Site;

use super::Workspace;
use super::panel_set::PanelSet;
use crate::action::Action;
use crate::context::Cx;
use crate::faults;
use crate::panels::Tab;
use crate::theme::{self, RADIUS, ROW, icon, kind_icon, palette};
use crate::viewport::Gpu;
use crate::widgets::{empty_state, icon_button, landmark};

/// The tab that each part of a dock shows.
pub fn in_front(dock: &DockState<Tab>) -> impl Iterator<Item = &Tab> {
    dock.iter_leaves().filter(|(_, leaf)| !leaf.collapsed).filter_map(|(_, leaf)| leaf.tabs.get(leaf.active.0))
}

/// Brings a tab to the front. One that is not in the dock joins the documents.
pub fn show_tab(dock: &mut DockState<Tab>, tab: &Tab) {
    if dock.find_tab(tab).is_none() {
        let middle = dock.find_tab_from(|tab| tab.is_a_document() || *tab == Tab::Start);
        match middle.and_then(|middle| dock.leaf_mut(middle.node_path()).ok()) {
            Some(leaf) => leaf.append_tab(tab.clone()),
            None => dock.push_to_first_leaf(tab.clone()),
        }
        dock.find_tab(&Tab::Start).and_then(|start| dock.remove_tab(start));
    }
    dock.find_tab(tab).and_then(|path| dock.set_active_tab(path).ok());
    fold(dock, tab, false);
}

/// Folds a tab's part of a dock down to its row of tabs, or unfolds it. Only a part below another gives up its room so.
pub fn fold(dock: &mut DockState<Tab>, tab: &Tab, folded: bool) -> Option<()> {
    let path = dock.find_tab(tab)?;
    let is_below = path.node.is_right() && dock[path.surface][path.node.parent()?].is_vertical();
    let leaf = dock.leaf_mut(path.node_path()).ok()?;
    leaf.collapsed = folded && is_below && !leaf.tabs.iter().any(|it| it.is_a_document() || *it == Tab::Start);
    Some(())
}

/// Only documents can be closed.
pub fn close_tabs(dock: &mut DockState<Tab>, unwanted: impl Fn(&Tab) -> bool) {
    while let Some(path) = dock.find_tab_from(|tab| tab.is_a_document() && unwanted(tab)) {
        let is_last = dock.iter_all_tabs().filter(|(_, tab)| tab.is_a_document()).count() == 1;
        if is_last && let Ok(leaf) = dock.leaf_mut(path.node_path()) {
            leaf.append_tab(Tab::Start);
        }
        dock.remove_tab(path);
    }
}

impl Workspace {
    pub fn show(&mut self, ui: &mut Ui, gpu: Option<&mut Gpu>, actions: &mut Vec<Action>) {
        self.status_bar(ui, actions);
        let focused = self.focused().map(|it| it.tab.clone());
        let were_on_show = Vec::from_iter(in_front(&self.dock).cloned());
        let mut alone = self.arrangement.maximised.clone().map(|tab| DockState::new(vec![tab]));
        let (cx, dock, panels) = self.split(actions);
        let mut viewer = Viewer {
            cx: Cx { gpu, ..cx },
            panels,
            focused,
            on_show: alone.is_none().then_some(&were_on_show),
            accent: palette(ui).accent,
            seen: Seen::default(),
        };
        egui::CentralPanel::default().frame(Frame::new().fill(palette(ui).window)).show(ui, |ui| {
            let area = DockArea::new(alone.as_mut().unwrap_or(&mut *dock)).style(theme::dock_style(ui));
            let area = area.tab_context_menus(false).show_leaf_collapse_buttons(false);
            area.show_leaf_close_all_buttons(false).show_inside(ui, &mut viewer);
            viewer.help_buttons(ui, alone.as_ref().unwrap_or(dock));
        });
        let Seen { buttons, under_pointer, hints, clicked, pressed, closed } = viewer.seen;
        if alone.is_none() {
            self.scroll_to_active_tabs(&buttons);
        }
        let mut nearest_first = under_pointer.iter().chain(self.on_show().into_iter().map(|it| it.tab));
        self.hint = nearest_first.find_map(|tab| hints.get(tab).copied()).unwrap_or_default();
        self.focus.under_pointer = under_pointer;
        if let Some(tab) = pressed.filter(|_| alone.is_none()) {
            fold(&mut self.dock, &tab, Tab::BELOW.contains(&tab) && were_on_show.contains(&tab));
        }
        if let Some(tab) = clicked {
            self.focus_by_click(tab);
        }
        close_tabs(&mut self.dock, |tab| Some(tab) == closed.as_ref());
    }

    pub(super) fn is_bottom_panel_open(&self) -> bool {
        in_front(&self.dock).any(|tab| Tab::BELOW.contains(tab))
    }

    pub(super) fn toggle_bottom_panel(&mut self) {
        let is_open = self.is_bottom_panel_open();
        for tab in &Tab::BELOW {
            fold(&mut self.dock, tab, is_open);
        }
        self.arrangement.maximised = None;
    }

    /// Gives each tab its panel, closes those whose assets are gone, and notes the level on show.
    pub(super) fn keep_up_with_tabs(&mut self) {
        let mut gone = Vec::new();
        for (_, tab) in self.dock.iter_all_tabs() {
            if self.panels.slot(self.state.project(), tab).is_none() {
                gone.push(tab.clone());
            }
        }
        close_tabs(&mut self.dock, |tab| gone.contains(tab));
        self.arrangement.maximised.take_if(|tab| self.dock.find_tab(tab).is_none());
        let has_things = |tab: &Tab| {
            let Tab::Asset(file) = tab else { return None };
            matches!(self.state.project().assets.get(file)?, Asset::Level(_) | Asset::Prefab(_)).then(|| Site::of(file))
        };
        if let Some(level) = self.on_show().into_iter().find_map(|it| has_things(it.tab)) {
            self.state.remembered.level = Some(level);
        }
    }

    /// Brings a tab to the front. A view also takes the focus, which a report such as Problems leaves where it is.
    pub(super) fn open_tab(&mut self, tab: Tab) {
        show_tab(&mut self.dock, &tab);
        self.panels.slot(self.state.project(), &tab);
        if let Some(maximised) = self.arrangement.maximised.take()
            && (maximised == tab || (maximised.is_a_document() && tab.is_a_document()))
        {
            self.arrangement.maximised = Some(tab.clone());
        }
        if tab.is_a_document() {
            self.follow_documents();
        }
        if tab.is_a_document() || tab == Tab::Timeline {
            self.focus.give_to(tab);
        }
    }
}

struct Viewer<'a> {
    cx: Cx<'a>,
    panels: &'a mut PanelSet,
    focused: Option<Tab>,
    /// `None` while one is maximised.
    on_show: Option<&'a Vec<Tab>>,
    /// The colour of the line that marks its tab.
    accent: egui::Color32,
    seen: Seen,
}

/// What came to light while the tabs were drawn.
#[derive(Default)]
struct Seen {
    buttons: Vec<(Tab, Rect)>,
    under_pointer: Option<Tab>,
    hints: HashMap<Tab, &'static str>,
    /// A button went down in it, or something was dropped there.
    clicked: Option<Tab>,
    /// Its own button was clicked.
    pressed: Option<Tab>,
    closed: Option<Tab>,
}

/// A graph's nodes have layers of their own, so all that counts is that no menu or dialog lies over the panel.
fn has_pointer(ui: &Ui) -> bool {
    let Some(pointer) = ui.input(|input| input.pointer.hover_pos()) else { return false };
    ui.max_rect().contains(pointer)
        && ui.ctx().layer_id_at(pointer).is_none_or(|layer| layer.order < Order::Foreground)
        && ui.memory(|memory| memory.top_modal_layer().is_none())
}

impl Viewer<'_> {
    /// One at the end of each row of tabs that has room for it, for the tab in front.
    fn help_buttons(&mut self, ui: &mut Ui, dock: &DockState<Tab>) {
        for (_, leaf) in dock.iter_leaves().filter(|(_, leaf)| !leaf.collapsed) {
            let room = Rect::from_min_size(leaf.rect.right_top() + egui::vec2(-ROW - 2.0, 2.0), egui::Vec2::splat(ROW));
            let is_free = !self.seen.buttons.iter().any(|(_, button)| button.intersects(room));
            if let Some(tab) = leaf.tabs.get(leaf.active.0).filter(|_| is_free) {
                let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(("help", tab)).max_rect(room));
                if icon_button(ui, icon::QUESTION, &format!("Help on {}", self.name(tab))).clicked() {
                    self.cx.actions.push(Action::Help(tab.help(self.cx.project, self.cx.preview.is_some())));
                }
            }
        }
    }

    fn name(&self, tab: &Tab) -> String {
        match (tab, self.cx.analysis.problems.len()) {
            (Tab::Asset(file), _) => {
                self.cx.project.at(&Site::of(file)).and_then(|it| it.identity()).map_or("", |(_, id)| id).into()
            }
            (Tab::Problems, count @ 1..) => format!("Problems ({count})"),
            (Tab::Story, _) => "Story map".into(),
            (Tab::Chart, _) => "Progress chart".into(),
            (other, _) => format!("{other:?}"),
        }
    }
}

impl TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> egui::Id {
        // So that what egui remembers of a panel, such as its scrolling, is not passed on to the next project.
        egui::Id::new((self.cx.document.folder(), &*tab))
    }

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        let mut title = egui::text::LayoutJob::default();
        let format =
            |font_id, color| egui::TextFormat { font_id, color, valign: egui::Align::Center, ..Default::default() };
        if let Tab::Asset(file) = tab
            && let Some((kind, _)) = self.cx.project.at(&Site::of(file)).and_then(|asset| asset.identity())
        {
            title.append(kind_icon(kind), 0.0, format(theme::icons(14.0), egui::Color32::PLACEHOLDER));
        }
        title.append(&self.name(tab), 4.0, format(theme::body(), egui::Color32::PLACEHOLDER));
        title.into()
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &egui::Response) {
        self.seen.buttons.push((tab.clone(), response.rect));
        if response.clicked() || response.drag_started() {
            self.seen.clicked = Some(tab.clone());
        }
        if response.clicked() {
            self.seen.pressed = Some(tab.clone());
        }
        if self.focused.as_ref() == Some(tab) {
            let painter = response.ctx.layer_painter(response.layer_id).with_clip_rect(response.interact_rect);
            let top = response.rect.shrink2(egui::vec2(RADIUS.into(), 1.0));
            painter.hline(top.x_range(), top.top(), (1.5, self.accent));
        }
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{} tab", self.name(tab)))
        });
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        let (ctx, name, has_pointer) = (ui.ctx().clone(), self.name(tab), has_pointer(ui));
        if has_pointer {
            self.seen.under_pointer = Some(tab.clone());
            let is_drop = ui.input(|input| input.pointer.any_released()) && DragAndDrop::has_any_payload(&ctx);
            if is_drop || ui.input(|input| input.pointer.any_pressed()) {
                self.seen.clicked = Some(tab.clone());
            }
        }
        let Some(slot) = self.panels.slot(self.cx.project, tab) else { return };
        landmark(ui, "panel", ui.max_rect(), || format!("Panel of {name}"));
        if slot.is_broken {
            return empty_state(ui, icon::BUG, "This panel has stopped. Your work is kept.", |ui| {
                slot.is_broken = !ui.button("Show it again").clicked();
            });
        }
        let shown = faults::guard(&ctx, || format!("The panel {name}"), || slot.panel.show(ui, &mut self.cx));
        slot.is_broken = shown.is_none();
        if let Some(hint) = self.cx.hint.take() {
            self.seen.hints.insert(tab.clone(), hint);
        }
    }

    /// The active tab of a folded part looks like the others, since it is not on show.
    fn tab_style_override(&self, tab: &Tab, style: &TabStyle) -> Option<TabStyle> {
        let is_hidden = self.on_show.is_some_and(|tabs| !tabs.contains(tab));
        is_hidden.then(|| TabStyle { active: style.inactive.clone(), focused: style.inactive.clone(), ..style.clone() })
    }

    fn is_closeable(&self, tab: &Tab) -> bool {
        tab.is_a_document()
    }

    fn on_close(&mut self, tab: &mut Tab) -> egui_dock::tab_viewer::OnCloseResponse {
        self.seen.closed = Some(tab.clone());
        egui_dock::tab_viewer::OnCloseResponse::Ignore
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }
}
