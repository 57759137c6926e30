//! What a game tells a session.

use std::sync::Arc;

use crate::{PlayerId, RunId, Value};

/// Something that happened in the game, or that it wants done.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub(crate) action: Action,
    pub(crate) player: Option<PlayerId>,
    pub(crate) root: Option<Arc<str>>,
    pub(crate) arguments: Vec<(Arc<str>, Value)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Join(PlayerId, [f32; 3]),
    Leave(PlayerId),
    Move { player: PlayerId, to: [f32; 3], swept: bool },
    Signal(Arc<str>),
    Set(Arc<str>, Value),
    Run(Arc<str>),
    Stop(RunId),
}

impl Input {
    fn new(action: Action) -> Self {
        Self { action, player: None, root: None, arguments: Vec::new() }
    }

    /// A player joins. Volumes test one point of a player, so give the middle of the body, here and when they move.
    pub fn join(player: PlayerId, at: [f32; 3]) -> Self {
        Self::new(Action::Join(player, at))
    }

    /// A player leaves. They exit their volumes first, and what was delayed for them is dropped.
    pub fn leave(player: PlayerId) -> Self {
        Self::new(Action::Leave(player))
    }

    /// A player moves in a straight line, and crosses every volume on the way.
    pub fn walk(player: PlayerId, to: [f32; 3]) -> Self {
        Self::new(Action::Move { player, to, swept: true })
    }

    /// A player moves at once, and crosses nothing on the way.
    pub fn teleport(player: PlayerId, to: [f32; 3]) -> Self {
        Self::new(Action::Move { player, to, swept: false })
    }

    /// Raises a signal.
    pub fn signal(signal: &str) -> Self {
        Self::new(Action::Signal(signal.into()))
    }

    /// Sets a variable. One that each player has needs [`by`](Self::by).
    pub fn set(variable: &str, value: impl Into<Value>) -> Self {
        Self::new(Action::Set(variable.into(), value.into()))
    }

    /// Starts a timeline. The [`Receipt`] holds the run's id.
    pub fn run(timeline: &str) -> Self {
        Self::new(Action::Run(timeline.into()))
    }

    /// Stops a run, and the runs nested in it.
    pub fn stop(run: RunId) -> Self {
        Self::new(Action::Stop(run))
    }

    /// Names the player behind a signal, a variable or a run.
    #[must_use]
    pub fn by(self, player: PlayerId) -> Self {
        Self { player: Some(player), ..self }
    }

    /// Gives a run the object under which its tracks look for names.
    #[must_use]
    pub fn root(self, object: &str) -> Self {
        Self { root: Some(object.into()), ..self }
    }

    /// Gives a run a value for one of its parameters.
    #[must_use]
    pub fn with(mut self, parameter: &str, value: impl Into<Value>) -> Self {
        self.arguments.push((parameter.into(), value.into()));
        self
    }
}

/// What came of an input that was accepted.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Receipt {
    /// The run that [`Input::run`] started. There is none if it was refused, and then an output says why.
    pub run: Option<RunId>,
}

/// Why an input was refused. A refused input changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct InputError(pub(crate) String);
