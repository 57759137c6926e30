//! What a game tells a session.

use std::sync::Arc;

use throughline_schemas::content::{Selection, Verb};

use crate::logic::Mark;
use crate::{PlayerId, RunId, Target, Value};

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
    Pose(Arc<str>, [f32; 3]),
    Handle(PlayerId, Handling),
    Signal(Arc<str>),
    Set(Arc<str>, Value),
    Run(Arc<str>),
    Stop(RunId),
    RunFlow(Arc<str>),
    Reply(Arc<str>),
    Agent(Arc<str>, Report),
    Connect([Arc<str>; 2], bool),
    Pin(Arc<str>, [f32; 2]),
    Talk(Arc<str>),
    Respond(Option<usize>),
    Select(Selection),
    Cheat(Arc<str>),
    Jump(Arc<str>, Option<Arc<str>>),
    Queue(PlayerId, Arc<str>),
    Withdraw(PlayerId),
    Vote(PlayerId, Arc<str>),
    Hit { player: PlayerId, victim: PlayerId },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Handling {
    Aimed(Arc<str>, Verb),
    Held(Verb),
    Grab(Arc<str>, [f32; 3]),
    Paint { object: Arc<str>, mark: Mark, erase: bool },
    Show(Arc<str>, Option<Arc<str>>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Report {
    Sense(Arc<str>, Target, [f32; 3]),
    Finish(bool),
    Tell(Arc<str>, Value),
    Part(Arc<str>, Option<Arc<str>>),
    Core(Option<Arc<str>>),
}

impl Input {
    #[inline]
    fn new(action: Action) -> Self {
        Self { action, player: None, root: None, arguments: Vec::new() }
    }

    /// A player joins. Volumes test one point of a player, so give the middle of the body, here and when they move.
    pub fn join(player: PlayerId, at: [f32; 3]) -> Self {
        Self::new(Action::Join(player, at))
    }

    /// A player leaves. They first exit their volumes and give back what they hold, and what was delayed for them is dropped.
    pub fn leave(player: PlayerId) -> Self {
        Self::new(Action::Leave(player))
    }

    /// A player moves in a straight line, and crosses every volume on the way.
    #[inline]
    pub fn walk(player: PlayerId, to: [f32; 3]) -> Self {
        Self::new(Action::Move { player, to, swept: true })
    }

    /// A player moves at once, and crosses nothing on the way.
    pub fn teleport(player: PlayerId, to: [f32; 3]) -> Self {
        Self::new(Action::Move { player, to, swept: false })
    }

    /// The game has moved an object's origin to a point of the world. Its volumes follow at their next step.
    pub fn pose(object: &str, position: [f32; 3]) -> Self {
        Self::new(Action::Pose(object.into(), position))
    }

    /// A player clicks an object. Here and below, give what the game's ray hit first, even if it is a mere part.
    pub fn click(player: PlayerId, object: &str) -> Self {
        Self::new(Action::Handle(player, Handling::Aimed(object.into(), Verb::Click)))
    }

    /// A player tries to push an object.
    pub fn push(player: PlayerId, object: &str) -> Self {
        Self::new(Action::Handle(player, Handling::Aimed(object.into(), Verb::Push)))
    }

    /// A player reaches for an object at a point of the world. [`Session::grip`](crate::Session::grip) says how near
    /// they must be.
    pub fn grab(player: PlayerId, object: &str, at: [f32; 3]) -> Self {
        Self::new(Action::Handle(player, Handling::Grab(object.into(), at)))
    }

    /// A player uses what they hold on an object.
    pub fn use_on(player: PlayerId, object: &str) -> Self {
        Self::new(Action::Handle(player, Handling::Aimed(object.into(), Verb::Use)))
    }

    /// A player lets go of what they hold.
    pub fn release(player: PlayerId) -> Self {
        Self::new(Action::Handle(player, Handling::Held(Verb::Release)))
    }

    /// A player tries to throw what they hold.
    pub fn throw(player: PlayerId) -> Self {
        Self::new(Action::Handle(player, Handling::Held(Verb::Throw)))
    }

    /// A player makes a round mark on a surface, whose sides run from 0 to 1.
    pub fn paint(player: PlayerId, object: &str, at: [f32; 2], radius: f32) -> Self {
        let mark = Mark { at, radius };
        Self::new(Action::Handle(player, Handling::Paint { object: object.into(), mark, erase: false }))
    }

    /// A player wipes a round spot of a surface.
    pub fn erase(player: PlayerId, object: &str, at: [f32; 2], radius: f32) -> Self {
        let mark = Mark { at, radius };
        Self::new(Action::Handle(player, Handling::Paint { object: object.into(), mark, erase: true }))
    }

    /// A player opens one of a terminal's files, in place of any other.
    pub fn open(player: PlayerId, terminal: &str, file: &str) -> Self {
        Self::new(Action::Handle(player, Handling::Show(terminal.into(), Some(file.into()))))
    }

    /// A player closes the file that a terminal shows.
    pub fn close(player: PlayerId, terminal: &str) -> Self {
        Self::new(Action::Handle(player, Handling::Show(terminal.into(), None)))
    }

    /// Raises a signal.
    pub fn signal(signal: &str) -> Self {
        Self::new(Action::Signal(signal.into()))
    }

    /// Sets a variable. One that each player or each match has needs [`by`](Self::by).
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

    /// Starts a run of a flow.
    pub fn run_flow(flow: &str) -> Self {
        Self::new(Action::RunFlow(flow.into()))
    }

    /// Answers [`Event::Awaiting`](crate::Event::Awaiting): for the player given with [`by`](Self::by), or else for all.
    pub fn reply(reply: &str) -> Self {
        Self::new(Action::Reply(reply.into()))
    }

    /// Starts a conversation, in place of any that its owner is having. One that each player has needs [`by`](Self::by).
    pub fn talk(section: &str) -> Self {
        Self::new(Action::Talk(section.into()))
    }

    /// Goes on from a line or a command: in the own conversation of the player given with [`by`](Self::by) if they have
    /// one, and otherwise in the party's.
    pub fn next() -> Self {
        Self::new(Action::Respond(None))
    }

    /// Makes a choice, by its position from 0 among those on offer. The conversation is found as for [`next`](Self::next).
    pub fn choose(position: usize) -> Self {
        Self::new(Action::Respond(Some(position)))
    }

    /// Overrides how every dialogue picks among alternatives.
    #[doc(hidden)]
    pub fn select(selection: Selection) -> Self {
        Self::new(Action::Select(selection))
    }

    /// One of an agent's sensors has noticed something, at a point of the world. Give it again for as long as it does.
    pub fn sense(agent: &str, sensor: &str, what: Target, at: [f32; 3]) -> Self {
        Self::new(Action::Agent(agent.into(), Report::Sense(sensor.into(), what, at)))
    }

    /// The action that an agent was asked for is over. After a failure it plans without that one for a while.
    pub fn finish(agent: &str, success: bool) -> Self {
        Self::new(Action::Agent(agent.into(), Report::Finish(success)))
    }

    /// Sets one of an agent's facts.
    pub fn tell(agent: &str, fact: &str, value: impl Into<Value>) -> Self {
        Self::new(Action::Agent(agent.into(), Report::Tell(fact.into(), value.into())))
    }

    /// Puts a part in one of an agent's bays, or with none, empties that.
    pub fn attach(agent: &str, bay: &str, part: Option<&str>) -> Self {
        Self::new(Action::Agent(agent.into(), Report::Part(bay.into(), part.map(Into::into))))
    }

    /// Gives an agent a core, or with none, takes its core out.
    pub fn set_core(agent: &str, core: Option<&str>) -> Self {
        Self::new(Action::Agent(agent.into(), Report::Core(core.map(Into::into))))
    }

    /// Ties a string between two pieces of evidence.
    pub fn connect(a: &str, b: &str) -> Self {
        Self::new(Action::Connect([a.into(), b.into()], true))
    }

    /// Takes off the string between two pieces of evidence.
    pub fn disconnect(a: &str, b: &str) -> Self {
        Self::new(Action::Connect([a.into(), b.into()], false))
    }

    /// Pins a piece of evidence elsewhere on its board.
    pub fn move_evidence(evidence: &str, to: [f32; 2]) -> Self {
        Self::new(Action::Pin(evidence.into(), to))
    }

    /// Finishes a mission that allows cheats.
    pub fn cheat(mission: &str) -> Self {
        Self::new(Action::Cheat(mission.into()))
    }

    /// A player joins a minigame's queue, as from a menu.
    pub fn queue(player: PlayerId, minigame: &str) -> Self {
        Self::new(Action::Queue(player, minigame.into()))
    }

    /// A player leaves their queue, or their match.
    pub fn withdraw(player: PlayerId) -> Self {
        Self::new(Action::Withdraw(player))
    }

    /// A queued player votes for a map, such as `castle` or `castle/night`.
    pub fn vote(player: PlayerId, map: &str) -> Self {
        Self::new(Action::Vote(player, map.into()))
    }

    /// A player hits another of their match. `AwardKillScore` credits the last opponent to have done so.
    pub fn hit(player: PlayerId, victim: PlayerId) -> Self {
        Self::new(Action::Hit { player, victim })
    }

    /// Goes straight to a quest's node or a flow's state. With neither, it starts a mission or a section, even a locked one.
    #[doc(hidden)]
    pub fn jump(graph: &str, node: Option<&str>) -> Self {
        Self::new(Action::Jump(graph.into(), node.map(Into::into)))
    }

    /// Names the player behind a signal, a variable, a run, a reply, a cheat, a string or a step of a conversation.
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
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Receipt {
    /// The run that [`Input::run`] started. There is none if it was refused, and then an output says why.
    pub run: Option<RunId>,
}

/// Why an input was refused. A refused input changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct InputError(pub(crate) String);
