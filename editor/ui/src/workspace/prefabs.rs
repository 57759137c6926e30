//! The commands about prefabs and their instances.

use throughline_document::edits::prefab::{self, overrides_of, prefab_of};
use throughline_schemas::content::Object;
use throughline_schemas::site::Site;

use super::Workspace;
use crate::action::Edit;
use crate::commands::{Command, Status};
use crate::widgets::count;

impl Workspace {
    /// `None` for a command that is not about the instance that the inspector shows.
    pub(super) fn instance_status(&self, command: Command) -> Option<Status> {
        let project = self.state.project();
        let at_hand = || self.state.selection.last().and_then(|site| overrides_of(project, site));
        Some(Status::when(match command {
            Command::EditPrefab | Command::Unpack => at_hand().is_some_and(|(it, _)| {
                let is_a_spawner = project.get::<Object>(&it).is_some_and(Object::is_a_spawner);
                prefab_of(project, &it).is_some() && !(is_a_spawner && command == Command::Unpack)
            }),
            Command::ApplyOverrides | Command::RevertOverrides => at_hand().is_some_and(|(_, all)| !all.is_empty()),
            _ => return None,
        }))
    }

    pub fn make_prefab(&mut self, id: String) {
        let selection = self.focused_selection().into_owned();
        self.edit(Edit::new("Make prefab", move |draft| prefab::make(draft, &selection, &id)));
    }

    /// They are about the instance that is selected, or the one whose part is.
    pub(super) fn run_on_instance(&mut self, command: Command) -> Option<()> {
        let (instance, overrides) = overrides_of(self.state.project(), self.state.selection.last()?)?;
        let (site, prefab) = prefab_of(self.state.project(), &instance)?;
        match command {
            Command::EditPrefab => self.reveal(&site),
            Command::RevertOverrides => {
                self.edit(Edit::new("Revert overrides", move |draft| {
                    prefab::revert(draft, &instance, &overrides).map(drop)
                }));
            }
            Command::ApplyOverrides => {
                self.notify(format!("Applied {} to {}", count(overrides.len(), "override"), prefab.id));
                self.edit(Edit::new("Apply overrides", move |draft| prefab::apply(draft, &instance, &overrides)));
            }
            Command::Unpack => self.unpack(instance),
            _ => {}
        }
        Some(())
    }

    fn unpack(&mut self, instance: Site) {
        self.before_step();
        let mut fault = None;
        self.state
            .document
            .transact("Unpack", |draft| prefab::unpack(draft, &instance).map_err(|it| fault = Some(it)).ok());
        self.select(vec![instance]);
        if let Some(fault) = fault {
            self.notify(format!("Not unpacked: {}", fault.replace('`', "")));
        }
    }
}
