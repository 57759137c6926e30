//! Search across every command, and across everything that has an id.

use egui::Ui;
use throughline_schemas::names::Names;

use super::Editor;
use crate::action::Action;
use crate::commands::{Command, Status};
use crate::theme::{kind_icon, palette};
use crate::widgets::{Choice, search_list};

impl Editor {
    pub(super) fn search_commands(&self, ui: &mut Ui) -> Option<Action> {
        let available = Command::all().filter(|command| self.status(*command) != Status::Unavailable);
        let choice = |it: Command| {
            Choice::new(it.icon(), palette(ui).weak, it.label(), Action::Command(it)).remark(it.shortcut_text(ui.ctx()))
        };
        let choices = available.map(choice).collect();
        search_list(ui, |_| choices)
    }
}

pub fn search_names(ui: &mut Ui, names: &Names) -> Option<Action> {
    let palette = palette(ui);
    let mut all: Vec<_> =
        names.namespaces().flat_map(|space| names.all(space).iter().map(|it| (space.kind, it))).collect();
    all.sort_by_key(|(_, definition)| (definition.site.path.len(), &definition.site));
    let choices = all.into_iter().map(|(kind, it)| {
        Choice::new(kind_icon(kind), palette.kind(kind), &*it.name, &it.site).remark(format!(
            "{} in {}",
            kind.noun(),
            it.site.file
        ))
    });
    search_list(ui, |_| choices.collect()).cloned().map(Action::Reveal)
}
