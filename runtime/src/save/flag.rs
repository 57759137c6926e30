//! The flags of objects and volumes, in a save game.

use serde::{Deserialize, Serialize};
use throughline_schemas::content::{Object, Volume};

use super::{Finder, Name};
use crate::program::{Compiled, Ix, Role, Slot};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Flag {
    Shown(Name, bool),
    Present(Name, bool),
    /// A volume, and an object in it.
    Noticed(Name, Name),
    Occupied(Name),
}

impl Flag {
    /// `None` for a slot that is no such flag.
    pub fn of(program: &Compiled, role: Role, is_set: bool) -> Option<Self> {
        Some(match role {
            Role::Shown(object) => Self::Shown(program.id(object), is_set),
            Role::Present(object) => Self::Present(program.id(object), is_set),
            Role::Noticed(volume, object) => Self::Noticed(program.id(volume), program.id(object)),
            Role::Occupied(volume) => Self::Occupied(program.id(volume)),
            _ => return None,
        })
    }

    /// Its slot today, and its value.
    pub fn find(&self, finder: &mut Finder) -> Option<(Ix<Slot>, bool)> {
        let levels = &finder.program.levels;
        match self {
            Self::Shown(id, is_set) | Self::Present(id, is_set) => {
                let object = &levels.objects[finder.find::<Object>(id)?];
                let slot = if let Self::Shown(..) = self { object.shown } else { object.present };
                let slot =
                    slot.or_else(|| finder.lose(format!("no effect shows, hides or removes `{id}` any more")))?;
                Some((slot, *is_set))
            }
            Self::Noticed(volume, object) => {
                let (volume, object) = (finder.find::<Volume>(volume)?, finder.find::<Object>(object)?);
                levels.volumes[volume].noticed.iter().find(|(it, _)| *it == object).map(|(_, slot)| (*slot, true))
            }
            Self::Occupied(volume) => Some((levels.volumes[finder.find::<Volume>(volume)?].occupied?, true)),
        }
    }
}
