//! Who each command goes to, whether it applies now, and what the workspace's own commands do.

use std::collections::HashMap;

use throughline_document::edits::level::can_be_a_template;
use throughline_document::edits::prefab::can_be_a_part;
use throughline_document::{Document, edits};
use throughline_schemas::content::{Board, Dialogue, MANIFEST_FILE, Minigame, Playtest};
use throughline_schemas::prefab::PartSite;
use throughline_schemas::site::Site;

use super::Workspace;
use super::focus::Shown;
use super::layout::Layout;
use crate::commands::{Command, Scope, Status};
use crate::panels::{Panel, Tab};
use crate::preview::Preview;

impl Workspace {
    pub fn status(&self, command: Command) -> Status {
        self.status_among(&self.on_show(), command)
    }

    pub(super) fn all_statuses(&self) -> HashMap<Command, Status> {
        let on_show = self.on_show();
        Command::all().map(|command| (command, self.status_among(&on_show, command))).collect()
    }

    fn status_among(&self, on_show: &[Shown], command: Command) -> Status {
        match command.scope() {
            Scope::Global => self.global_status(command),
            Scope::Focus => on_show.first().map_or(Status::Unavailable, |it| self.focus_status(it.panel, command)),
            Scope::Panel => self.receiver(on_show, command).map_or(Status::Unavailable, |(_, status)| status),
        }
    }

    /// The panel that one of the panels' own commands goes to, and what that says of it.
    fn receiver<'a>(&self, on_show: &[Shown<'a>], command: Command) -> Option<(Shown<'a>, Status)> {
        let ask = |it: &Shown<'a>| Some((*it, it.panel.status(&self.state, command)?));
        // Framing changes nothing but a view, so it can follow the pointer with no click.
        if command == Command::Frame
            && let Some(pointed_at) = on_show.iter().find(|it| self.focus.under_pointer.as_ref() == Some(it.tab))
            && let Some(answer) = ask(pointed_at)
        {
            return Some(answer);
        }
        on_show.iter().find_map(ask)
    }

    fn global_status(&self, command: Command) -> Status {
        let (document, project) = (&self.state.document, self.state.project());
        match command {
            Command::Undo => Status::when(document.undo_label().is_some()),
            Command::Redo => Status::when(document.redo_label().is_some()),
            Command::RunPlaytests => Status::when(project.all::<Playtest>().next().is_some()),
            Command::FillQueue => {
                let is_a_game = self.state.transient.preview.as_ref().is_some_and(|preview| preview.game.is_some());
                Status::when(project.all::<Minigame>().next().is_some() && !is_a_game)
            }
            Command::PlayBoard => {
                let is_played = self.state.is_playing() && project.all::<Board>().next().is_some();
                Status::toggle(is_played, is_played && self.asset_on_show::<Board>().is_some())
            }
            Command::MakeCast | Command::ExportScript | Command::ImportVoice => {
                Status::when(project.all::<Dialogue>().next().is_some())
            }
            Command::ShadeUnreached => Status::toggle(true, self.state.transient.testing.shading),
            Command::ImportAgain => Status::when(self.asset_to_import_again().is_some()),
            Command::UseAsPlayer => self.player_model_status(),
            Command::Back | Command::Forward => Status::when(self.trail.leads(command == Command::Back)),
            Command::Maximise => Status::toggle(true, self.arrangement.maximised.is_some()),
            Command::BottomPanel => Status::toggle(true, self.is_bottom_panel_open()),
            _ if let Some(layout) = Layout::of_command(command) => {
                Status::toggle(true, layout == self.arrangement.layout)
            }
            _ if let Some(status) = self.instance_status(command) => status,
            _ => Preview::status(self.state.transient.preview.as_ref(), command).unwrap_or(Status::Available),
        }
    }

    fn focus_status(&self, panel: &dyn Panel, command: Command) -> Status {
        let (project, selection) = (self.state.project(), panel.selection(&self.state));
        let is_a_part = |site: &Site| PartSite::around(site).is_some();
        let removable = |site: &Site| *site.file != *MANIFEST_FILE && project.assets.contains_key(&site.file);
        Status::when(match command {
            // So that it can say why not.
            Command::Delete if selection.iter().any(is_a_part) => true,
            Command::Cut | Command::Copy | Command::Duplicate | Command::Delete => {
                selection.first().is_some_and(removable) && !selection.iter().any(is_a_part)
            }
            Command::Paste => match (&self.clipboard, panel.paste_destination(&self.state)) {
                (Some(clipping), Some(destination)) => clipping.fits(project, &destination),
                _ => false,
            },
            Command::Rename => {
                matches!(&*selection, [one] if !is_a_part(one) && project.at(one).and_then(|it| it.identity()).is_some())
            }
            Command::SelectAll => panel.asset(&self.state).is_some(),
            Command::MakeTemplate => matches!(&*selection, [one] if can_be_a_template(project, one)),
            Command::TakeMeThere => self.destination(&selection).is_some(),
            Command::Solid => return self.solid_status(&selection),
            Command::MakePrefab => !selection.is_empty() && selection.iter().all(can_be_a_part),
            _ => false,
        })
    }

    /// Whether a command's keys are meant for it now. From a menu it is always meant.
    pub fn takes_shortcut(&self, command: Command) -> bool {
        let on_show = self.on_show();
        // A field that is not the project's, such as a search box, has an undo of its own.
        if matches!(command, Command::Undo | Command::Redo) && self.ctx.text_edit_focused() {
            let field = self.ctx.memory(|memory| memory.focused());
            return self.gesture.as_ref().map(|it| it.widget) == field
                || on_show.iter().any(|it| it.panel.field_in_use() == field);
        }
        self.receiver(&on_show, command).is_none_or(|(it, _)| it.panel.takes_shortcut(&self.state, command))
    }

    pub fn run(&mut self, command: Command) {
        // An earlier action of the same frame may have changed what applies.
        if self.status(command) == Status::Unavailable {
            return;
        }
        match command.scope() {
            Scope::Global => self.run_global(command),
            Scope::Focus => self.run_on_focus(command),
            Scope::Panel => {
                if let Some((receiver, _)) = self.receiver(&self.on_show(), command) {
                    self.run_in(&receiver.tab.clone(), command);
                }
            }
        }
    }

    fn run_in(&mut self, tab: &Tab, command: Command) {
        let mut actions = Vec::new();
        let (mut cx, _, panels) = self.split(&mut actions);
        if let Some(slot) = panels.slot(cx.project, tab) {
            slot.panel.run(&mut cx, command);
        }
        for action in actions {
            self.dispatch(action);
        }
    }

    fn run_on_focus(&mut self, command: Command) {
        let Some(Shown { panel, .. }) = self.focused() else { return };
        let selection = panel.selection(&self.state).into_owned();
        match (command, &selection[..]) {
            (Command::Copy, _) => self.copy("Copied", &selection),
            (Command::Cut, _) => self.cut(&selection),
            (Command::Delete, _) => self.delete("Delete", &selection),
            (Command::Duplicate, _) => _ = self.duplicate(&selection),
            (Command::Paste, _) => _ = self.paste(),
            (Command::SelectAll, _) => self.select(panel.everything(&self.state)),
            (Command::TakeMeThere, _) => _ = self.find_a_way(&selection),
            (Command::Solid, _) => self.toggle_solid(&selection),
            (Command::Rename, [one]) => self.reveal(&one.join("id")),
            (Command::MakeTemplate, [one]) => {
                self.create("Make template", |draft| edits::level::make_template(draft, one).map(|it| it.join("id")))
            }
            _ => {}
        }
    }

    fn run_global(&mut self, command: Command) {
        match command {
            Command::Undo => self.time_travel(Document::undo),
            Command::Redo => self.time_travel(Document::redo),
            Command::FindText => {
                self.open_tab(Tab::Text);
                self.run_in(&Tab::Text, command);
            }
            Command::ResetLayout => self.reset_layout(),
            Command::Back | Command::Forward => self.retrace(command == Command::Back),
            Command::Maximise => self.toggle_maximised(),
            Command::BottomPanel => self.toggle_bottom_panel(),
            Command::StoryMap => self.open_tab(Tab::Story),
            Command::ProgressChart => self.open_tab(Tab::Chart),
            Command::WritePlaytests => self.write_playtests(),
            Command::Variables => self.open_tab(Tab::Variables),
            _ if let Some(layout) = Layout::of_command(command) => {
                self.choose_layout(layout);
                self.open_something_for(layout);
            }
            Command::ImportAgain => {
                if let Some(asset) = self.asset_to_import_again() {
                    self.scenes.import_again(&self.state.document, &asset.file);
                }
            }
            Command::MakeCast => self.make_cast(),
            Command::BrowseModels => self.open_tab(Tab::Models),
            _ if self.instance_status(command).is_some() => _ = self.run_on_instance(command),
            Command::BrowsePrefabs => self.open_tab(Tab::Prefabs),
            Command::WorldMap => self.open_tab(Tab::World),
            Command::UseAsPlayer => self.toggle_player_model(),
            Command::Play if !self.state.is_playing() => self.play(None),
            Command::PlayBoard => _ = self.turn_to_a_board(),
            Command::FillQueue => _ = self.fill_queue(),
            Command::RunPlaytests if self.is_runnable() => {
                self.state.transient.testing.run_all(&self.ctx, &self.state.analysis);
                self.open_tab(Tab::Playtests);
            }
            Command::Prove if self.is_runnable() => {
                self.state.transient.testing.proving.start(&self.ctx, &self.state.analysis);
                self.open_tab(Tab::Proof);
            }
            Command::ShadeUnreached => self.state.transient.testing.shading ^= true,
            Command::StillWin => _ = self.ask_whether_it_can_be_won(),
            Command::Stop => self.stop(),
            _ => {
                if let Some(preview) = &mut self.state.transient.preview {
                    preview.run(command);
                }
            }
        }
    }
}
