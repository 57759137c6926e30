//! An agent, as a save game has it.

use serde::{Deserialize, Serialize};
use throughline_schemas::Time;

use super::{Kept, Name, Setting, records};
use crate::Target;

records! {
    pub(crate) struct Agent {
        pub id: Name,
        pub values: Vec<Setting>,
        /// These two, and a bay's part, are there only where they differ from the content's own.
        pub awake: Option<bool>,
        pub core: Option<Option<Name>>,
        pub bays: Vec<Bay>,
        /// Each with its fact, where it was, and until when it lasts.
        pub sightings: Vec<(Name, Target, [f32; 3], Time)>,
        pub barred: Vec<(Name, Time)>,
        /// Its goal, what is left of its plan, and what that costs.
        pub pursuit: Option<(Name, Vec<Name>, f64)>,
        /// Whether the game has been asked for the plan's first action.
        pub is_acting: bool,
        pub focus: Option<Target>,
        pub carrying: Option<Name>,
    }

    pub(crate) struct Bay {
        pub id: Name,
        pub part: Option<Option<Name>>,
        pub sockets: Vec<(Name, Kept)>,
    }
}
