//! Missions: puzzles with a fixed life cycle, joined by their prerequisites.

use std::sync::Arc;

use throughline_derive::content;

use super::{
    CommentFrame, Condition, Door, Effect, Flow, FlowParameter, MissionPlacement, Object, Owner, Room, Sound, Timeline,
    Waiver,
};
use crate::id::Id;

#[content]
pub struct Missions {
    #[field(required)]
    pub id: Id<Missions>,
    /// The flow that takes players to a corrupt room and back. Without one they are moved at once.
    pub teleport: Option<Passage>,
    #[field(hidden)]
    pub missions: Vec<Arc<Mission>>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
    #[field(hidden)]
    pub layout: Vec<MissionPlacement>,
    #[field(hidden)]
    pub comments: Vec<CommentFrame>,
}

#[content]
pub struct Passage {
    pub flow: Id<Flow>,
    /// The parameter that is given the group of poses to send the players to.
    pub parameter: Id<FlowParameter>,
}

#[content]
pub struct Mission {
    #[field(required)]
    pub id: Id<Mission>,
    /// What players see it called.
    #[field(shown)]
    pub title: String,
    /// What players are asked to do.
    #[field(shown)]
    pub text: String,
    /// Whether players share it, or each has their own.
    pub owner: Owner,
    /// It is locked until these missions are finished.
    pub prerequisites: Vec<Id<Mission>>,
    /// It starts as soon as it is available. Otherwise an effect starts it.
    pub automatic: bool,
    #[field(required)]
    pub objective: Objective,
    /// Where it is played.
    pub corrupt_room: Option<CorruptRoom>,
    /// They lock when it starts, and unlock when its seal is picked up or, with no seal, when it is solved.
    pub doors: Vec<Id<Door>>,
    /// With one, it is finished only when the seal is in its place.
    pub seal: Option<Seal>,
    /// A cheat can finish it. This is not for a released game.
    pub cheat: bool,
    pub on_locked: Vec<Effect>,
    pub on_available: Vec<Effect>,
    pub on_running: Vec<Effect>,
    pub on_solved: Vec<Effect>,
    pub on_seal_held: Vec<Effect>,
    pub on_seal_placed: Vec<Effect>,
    pub notes: String,
}

impl Mission {
    /// The effects for reaching a stage, with the name of their field.
    pub fn hook(&self, stage: MissionStage) -> (&'static str, &[Effect]) {
        match stage {
            MissionStage::Locked => ("on_locked", &self.on_locked),
            MissionStage::Available => ("on_available", &self.on_available),
            MissionStage::Running => ("on_running", &self.on_running),
            MissionStage::Solved => ("on_solved", &self.on_solved),
            MissionStage::SealHeld => ("on_seal_held", &self.on_seal_held),
            MissionStage::SealPlaced => ("on_seal_placed", &self.on_seal_placed),
        }
    }

    /// The stage at which it is finished.
    pub fn last_stage(&self) -> MissionStage {
        if self.seal.is_some() { MissionStage::SealPlaced } else { MissionStage::Solved }
    }
}

#[content]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub enum MissionStage {
    /// A prerequisite is not finished.
    Locked,
    /// It can be started.
    Available,
    /// Players work on its objective.
    Running,
    /// Its objective is met.
    Solved,
    /// Its seal has been picked up.
    SealHeld,
    /// Its seal is in its place.
    SealPlaced,
}

impl MissionStage {
    pub const ALL: [Self; 6] =
        [Self::Locked, Self::Available, Self::Running, Self::Solved, Self::SealHeld, Self::SealPlaced];

    /// What outputs and save games call it.
    pub fn id(self) -> &'static str {
        ["locked", "available", "running", "solved", "seal_held", "seal_placed"][self as usize]
    }
}

#[content]
pub enum Objective {
    /// Click an object.
    Click(Id<Object>),
    /// Use a key on a lock.
    KeyOnLock { key: Id<Object>, lock: Id<Object> },
    /// Use pieces on the slots that they belong to.
    Match {
        pairs: Vec<Pair>,
        /// The pairs must be done in the order of the list.
        ordered: bool,
        /// One piece completes a pair. Otherwise it takes every piece with the tag.
        one_of_each: bool,
        /// Played when a piece fits.
        sound: Option<Id<Sound>>,
        /// Played when a piece does not fit.
        wrong_sound: Option<Id<Sound>>,
        /// Run when a piece fits, with the slot as its root.
        cue: Option<Id<Timeline>>,
    },
    /// Put one item of each tag on an object.
    Dress { target: Id<Object>, items: Vec<String> },
    /// Make all of these hold at once.
    Conditions(Vec<Condition>),
}

#[content]
pub struct Pair {
    /// The tag of the objects that players bring.
    pub piece: String,
    /// The tag of the objects that take them.
    pub slot: String,
    /// The object at which a piece comes to rest, in place of the slot.
    pub placement: Option<Id<Object>>,
}

#[content]
pub struct CorruptRoom {
    /// The game clones it when the mission starts, and destroys it when the players are back.
    pub room: Id<Room>,
    /// An object whose children are the players' poses in it.
    pub there: Id<Object>,
    /// An object whose children are the poses that the players come back to.
    pub back: Id<Object>,
}

#[content]
pub struct Seal {
    /// Players can pick it up once the mission is solved.
    pub object: Id<Object>,
    /// The object that they use it on.
    pub place: Id<Object>,
    /// The object at which it comes to rest, if that is not the place itself.
    pub placement: Option<Id<Object>>,
}
