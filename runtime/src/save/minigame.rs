//! Queues and matches, as a save game has them.

use serde::{Deserialize, Serialize};
use throughline_schemas::content::{ObjectiveStatus, Phase, PlayerStatus};

use super::{Name, Setting, records};

records! {
    pub(crate) struct Queued {
        pub player: u32,
        pub minigame: Name,
        pub vote: Option<Name>,
    }

    pub(crate) struct Match {
        pub id: u64,
        pub minigame: Name,
        pub map: Name,
        pub phase: Phase,
        pub round: i64,
        pub players: Vec<Participant>,
        /// Each with its score and its spawn point.
        pub teams: Vec<(Name, i64, Option<Name>)>,
        pub spawn_point: Option<Name>,
        pub elapsed: Vec<Name>,
        /// Each with its progress, and who completed it.
        pub objectives: Vec<(Name, ObjectiveStatus, u32, Option<Contender>)>,
        /// Each volume with its kind of block.
        pub blocks: Vec<(Name, Name)>,
        pub winner: Option<Contender>,
        pub values: Vec<Setting>,
    }

    pub(crate) struct Participant {
        pub id: u32,
        pub status: PlayerStatus,
        pub team: Option<Name>,
        pub score: i64,
        pub lives: i64,
        pub spawn_point: Option<Name>,
        pub last_hit_by: Option<u32>,
    }

    pub(crate) enum Contender {
        Team(Name),
        Player(u32),
    }

    pub(crate) enum Clock {
        Phase,
        Round,
        Timer(Name),
    }

    pub(crate) enum Purpose {
        Pickup(Name, u32),
        Npc(Option<Name>),
        Mount(Option<u32>),
    }
}
