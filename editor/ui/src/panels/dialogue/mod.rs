//! A dialogue's tab: its sections on the canvas, the script of the selected one, and while it is played, what is said.

mod caret;
mod completion;
mod find;
mod folds;
mod highlight;
mod pointer;
mod proofreading;
mod row;
mod script;
mod starting;
mod toolbar;

use egui::{Frame, Ui};
use throughline_document::edits::clipboard::Destination;
use throughline_schemas::content::Dialogue;
use throughline_schemas::site::Site;

use self::script::Script;
use super::Panel;
use crate::action::Action;
use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::graph::{Canvas, selected_nodes};
use crate::state::State;
use crate::theme::{GAP, palette};

pub struct DialogueView {
    site: Site,
    script: Script,
    canvas: Canvas,
    /// The section that the canvas was last asked to keep in sight.
    followed: Option<Site>,
}

impl DialogueView {
    pub fn new(site: Site) -> Self {
        Self { site, script: Script::default(), canvas: Canvas::default(), followed: None }
    }
}

impl Panel for DialogueView {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let site = &self.site.clone();
        let Some(dialogue) = cx.project.get::<Dialogue>(site) else { return };

        let (whole, frame) = (ui.available_rect_before_wrap(), Frame::new().fill(palette(ui).panel));
        if let Some(preview) = cx.preview.as_deref_mut() {
            egui::Panel::bottom(ui.id().with("said"))
                .frame(frame.fill(palette(ui).window).inner_margin(GAP))
                .resizable(false)
                .show(ui, |ui| {
                    if !preview.dialogue_box(ui, whole.height() * 0.45, cx.media) {
                        ui.weak(
                            "No conversation is under way. Select a section, and press Ctrl+Enter to play from it.",
                        );
                    }
                });
        }
        if !has_canvas(dialogue, *cx.script_alone) {
            cx.hint = Some(self.script.show(ui, cx, site, dialogue));
            return;
        }
        let panel = egui::Panel::right(ui.id().with("script")).frame(frame).default_size(whole.width() * 0.4);
        let shown = panel
            .size_range(240.0..=(whole.width() - 300.0).max(240.0))
            .show(ui, |ui| self.script.show(ui, cx, site, dialogue));
        if self.followed != self.script.section {
            self.followed.clone_from(&self.script.section);
            // What was clicked on the canvas is in sight already, however far off.
            self.canvas.wanted = self.canvas.wanted.take().or(self.followed.clone().filter(|it| !cx.is_selected(it)));
        }
        let rest = ui.available_rect_before_wrap();
        let mut left = ui.new_child(egui::UiBuilder::new().id_salt("canvas").max_rect(rest));
        left.shrink_clip_rect(rest);
        self.canvas.show(&mut left, cx, site, dialogue);
        if shown.response.contains_pointer() || self.script.field().is_some() {
            cx.hint = Some(shown.inner);
        }
    }

    fn asset(&self, _: &State) -> Option<Site> {
        Some(self.site.clone())
    }

    /// Sections go in the dialogue, and rows in the section whose script is open.
    fn paste_destination(&self, _: &State) -> Option<Destination> {
        Some(Destination::among([self.site.clone()].into_iter().chain(self.script.section.clone()).collect()))
    }

    fn status(&self, state: &State, command: Command) -> Option<Status> {
        match command {
            Command::StartHere | Command::Write | Command::StageConversation => {
                Some(Status::when(self.script.section.is_some()))
            }
            Command::Find => Some(Status::Available),
            Command::ScriptAlone => Some(Status::toggle(true, state.remembered.script_alone)),
            _ => {
                let status = Canvas::status(command, || {
                    selected_nodes(state.project(), &state.selection, &self.site).take(2).count()
                })?;
                has_canvas(state.project().get(&self.site)?, state.remembered.script_alone).then_some(status)
            }
        }
    }

    fn run(&mut self, cx: &mut Cx, command: Command) {
        match command {
            Command::StartHere => cx.actions.extend(self.script.section.clone().map(Action::StartAt)),
            Command::StageConversation => cx.actions.extend(self.script.section.clone().map(Action::Stage)),
            Command::Write => self.script.asked_to_write = true,
            Command::Find if *cx.script_alone || self.script.field().is_some() => self.script.find.open(),
            Command::ScriptAlone => *cx.script_alone ^= true,
            _ => self.canvas.run(command),
        }
    }

    fn reveal(&mut self, site: &Site) {
        self.canvas.wanted = Some(site.clone());
        self.script.wanted = Some(site.clone());
    }

    fn field_in_use(&self) -> Option<egui::Id> {
        self.script.field()
    }

    /// A writer goes on typing in whichever row comes to be selected.
    fn after_undo(&mut self) {
        self.script.asked_to_write = self.script.field().is_some();
    }
}

/// The first section can be added only on the canvas.
fn has_canvas(dialogue: &Dialogue, script_alone: bool) -> bool {
    !script_alone || dialogue.sections.is_empty()
}
