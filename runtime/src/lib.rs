//! Runs Throughline content in a game. The editor's preview runs this same code.
//!
//! Load a [`Project`] from [a bundle](Project::from_bundle) or from its files, compile it once to a [`Program`], and start a [`Session`]. Tell the session what happens with
//! [`Input`]s, let time pass, and act on its [`Output`]s. The runtime has no clock, thread, file or global of its own.
//!
//! ```
//! use throughline_runtime::{Input, PlayerId, Program, Project, Session, Time};
//!
//! let project = Project::load([
//!     ("project.ron", "Project(format: 1)"),
//!     ("cave.ron", r#"Level(id: "cave", volumes: [(id: "mouth", shape: Sphere(radius: 2))])"#),
//! ]);
//! let mut session = Session::new(&Program::compile(&project)?, 7);
//!
//! session.apply(Input::join(PlayerId(1), [9.0, 0.0, 0.0]))?;
//! session.apply(Input::walk(PlayerId(1), [1.0, 0.0, 0.0]))?;
//! session.advance(Time::from_millis(16))?;
//!
//! let log: Vec<_> = session.take_outputs().map(|output| output.event.to_string()).collect();
//! assert_eq!(log, ["player 1 joined", "player 1 entered mouth"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The example `manor` is a whole small game, which saves, restores and reloads. All that this documentation shows keeps
//! working in every later version. Enums and structs may gain variants and fields, so match them with `_` and `..`.

#![warn(missing_docs)]

mod clock;
mod compile;
mod copy_id;
mod logic;
mod oracle;
mod planner;
mod presentation;
#[allow(missing_docs, reason = "what is public there is public only through `internal`")]
mod program;
mod protocol;
mod rehearsal;
mod save;
mod session;
mod space;
mod value;

pub use throughline_schemas::{BundleError, Project, Time};

pub use crate::compile::CompileError;
pub use crate::oracle::{Oracle, Question};
pub use crate::presentation::Animated;
pub use crate::program::Program;
pub use crate::protocol::{
    Activity, AgentChange, Arena, Audience, Cause, Choice, Event, Input, InputError, Markup, MatchChange, Output,
    QueryError, QueueChange, Receipt, Said, Speech, Target,
};
pub use crate::save::{Save, SaveError};
pub use crate::session::{
    AgentBody, Animation, Attachment, BoardState, Body, Carried, CastMember, Client, ClipTime, Contestant,
    ConversationRules, Counter, Cutscene, Disabled, Ear, Ending, Eye, FileEntry, Grip, Heading, JournalEntry,
    JournalQuest, Marker, ModelFile, Paint, Pinned, Playing, Prompt, Queue, Scene, SceneAtmosphere, SceneCamera,
    SceneDoor, SceneLight, SceneLink, SceneObject, SceneRoom, SceneSpawnPoint, SceneSun, SceneVolume, SceneWall,
    Scoreboard, Session, Settings, Shot, SoundFile, Sounding, Spawned, Subtitle, Whereabouts,
};
pub use crate::value::{PlayerId, RunId, Value};

/// What the editor's crates need beyond a game's API. It may change in any version.
#[doc(hidden)]
pub mod internal {
    pub use crate::clock::{Clock, STEP, step_after};
    pub use crate::compile::{compile, compile_named, compile_translated};
    pub use crate::copy_id::CopyId;
    pub use crate::logic::agents::Judgement;
    pub use crate::logic::devices::Canvas;
    pub use crate::logic::dialogue::Tally;
    pub use crate::logic::machines::Instances;
    pub use crate::logic::matches::Clock as MatchClock;
    pub use crate::logic::players::Zone;
    pub use crate::logic::trace::{Unmet, Verdict};
    pub use crate::logic::{Aspect, Countdown, Logic, Move, Pending};
    pub use crate::planner::Plan;
    pub use crate::presentation::{Casting, Curve, ease};
    pub use crate::program::{
        Access, Act, Adjustment, Aim, Awaited, Beat, Block, BuiltIn, Call, Compiled, CueAction, Domain, EarlyEnd, Expr,
        Gate, Goal, Graph, Guard, Hook, Ix, Levels, Machine, Map, MatchOp, Mount, Need, Occasion, Op, Phrase, Plurals,
        Purpose, QueueOp, Reading, Refit, Resource, Role, Script, Section, SectionReading, Serves, Slot, State, Table,
        Target, Task, Timeline, Transition, Walk, Win, Winner,
    };
    pub use crate::protocol::{Action, Query};
    pub use crate::rehearsal::Rehearsal;
    pub use crate::session::{Standing, Step, facing};
    pub use crate::space::Solid;
}
