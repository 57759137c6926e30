//! What a game in Rust tells a session: a constructor for each input.

use serde::{Deserialize, Serialize, Serializer};
use throughline_schemas::Time;
use throughline_schemas::content::Selection;

use super::{Action, Given};
use crate::{PlayerId, RunId, Target, Value};

/// Something that happened in the game, or that it wants done.
///
/// It serialises as one flat object whose `input` field names its constructor, and is read back from that.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "Action")]
pub struct Input {
    pub(crate) action: Action,
    /// What `by` gave to an action that has no use for it. They must still be in the game.
    pub(crate) bystander: Option<PlayerId>,
    /// `root` or `with` was called on an action that starts no run.
    pub(crate) is_misbuilt: bool,
}

pub(crate) const MISBUILT: &str = "only a run takes a root or parameters";

#[doc(hidden)]
impl From<Action> for Input {
    #[inline]
    fn from(action: Action) -> Self {
        Self { action, bystander: None, is_misbuilt: false }
    }
}

impl Serialize for Input {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_misbuilt {
            return Err(serde::ser::Error::custom(MISBUILT));
        }
        self.action.serialize(serializer)
    }
}

impl Input {
    /// A player joins. Volumes test one point of a player, so give the middle of the body, here and when they move.
    pub fn join(player: PlayerId, at: [f32; 3]) -> Self {
        Action::Join { player, at, level: None }.into()
    }

    /// As [`join`](Self::join), in another level than the start level.
    pub fn join_in(player: PlayerId, level: &str, at: [f32; 3]) -> Self {
        Action::Join { player, at, level: Some(level.into()) }.into()
    }

    /// As [`join`](Self::join), with what [`Session::progress`](crate::Session::progress) gave when they last played.
    /// That may have been under another id, in another session, and in an earlier version of the content.
    pub fn rejoin(player: PlayerId, at: [f32; 3], progress: &str) -> Self {
        Action::Rejoin { player, at, progress: progress.into(), level: None }.into()
    }

    /// As [`rejoin`](Self::rejoin), in another level than the start level.
    pub fn rejoin_in(player: PlayerId, level: &str, at: [f32; 3], progress: &str) -> Self {
        Action::Rejoin { player, at, progress: progress.into(), level: Some(level.into()) }.into()
    }

    /// A player leaves. They first exit their volumes and give back what they hold, and what was delayed for them is dropped.
    pub fn leave(player: PlayerId) -> Self {
        Action::Leave { player }.into()
    }

    /// A player moves in a straight line, and crosses every volume on the way.
    #[inline]
    pub fn walk(player: PlayerId, to: [f32; 3]) -> Self {
        Action::Walk { player, to }.into()
    }

    /// A player moves at once, and crosses nothing on the way. If they have been sent to another level, they arrive there.
    pub fn teleport(player: PlayerId, to: [f32; 3]) -> Self {
        Action::Teleport { player, to, level: None }.into()
    }

    /// As [`teleport`](Self::teleport), to a level of the game's own choice.
    pub fn teleport_to(player: PlayerId, level: &str, to: [f32; 3]) -> Self {
        Action::Teleport { player, to, level: Some(level.into()) }.into()
    }

    /// The game has moved an object's origin to a point of the world. Its volumes follow at their next step.
    pub fn pose(object: &str, position: [f32; 3]) -> Self {
        Action::Pose { object: object.into(), position, rotation: None }.into()
    }

    /// As [`pose`](Self::pose), and it has turned the object too. The quaternion is in the world's axes.
    pub fn pose_turned(object: &str, position: [f32; 3], rotation: [f32; 4]) -> Self {
        Action::Pose { object: object.into(), position, rotation: Some(rotation) }.into()
    }

    /// Says the present state again as outputs, from [`Event::Restaged`](crate::Event::Restaged) on, for a game that has
    /// just loaded a save. With [`by`](Self::by), they are for that one player, who has just joined.
    pub fn restage() -> Self {
        Action::Restage { by: None }.into()
    }

    /// A player clicks an object. Here and below, give what the game's ray hit first, even if it is a mere part.
    pub fn click(player: PlayerId, object: &str) -> Self {
        Action::Click { player, object: object.into() }.into()
    }

    /// A player tries to push an object.
    pub fn push(player: PlayerId, object: &str) -> Self {
        Action::Push { player, object: object.into() }.into()
    }

    /// A player reaches for an object at a point of the world. [`Session::grip`](crate::Session::grip) says how near
    /// they must be.
    pub fn grab(player: PlayerId, object: &str, at: [f32; 3]) -> Self {
        Action::Grab { player, object: object.into(), at }.into()
    }

    /// A player uses what they hold on an object.
    pub fn use_on(player: PlayerId, object: &str) -> Self {
        Action::UseOn { player, object: object.into() }.into()
    }

    /// A player lets go of what they hold.
    pub fn release(player: PlayerId) -> Self {
        Action::Release { player }.into()
    }

    /// A player tries to throw what they hold.
    pub fn throw(player: PlayerId) -> Self {
        Action::Throw { player }.into()
    }

    /// A player makes a round mark on a surface, whose sides run from 0 to 1.
    pub fn paint(player: PlayerId, object: &str, at: [f32; 2], radius: f32) -> Self {
        Action::Paint { player, object: object.into(), at, radius }.into()
    }

    /// A player wipes a round spot of a surface.
    pub fn erase(player: PlayerId, object: &str, at: [f32; 2], radius: f32) -> Self {
        Action::Erase { player, object: object.into(), at, radius }.into()
    }

    /// A player opens one of a terminal's files, in place of any other.
    pub fn open(player: PlayerId, terminal: &str, file: &str) -> Self {
        Action::Open { player, terminal: terminal.into(), file: file.into() }.into()
    }

    /// A player closes the file that a terminal shows.
    pub fn close(player: PlayerId, terminal: &str) -> Self {
        Action::Close { player, terminal: terminal.into() }.into()
    }

    /// Raises a signal.
    pub fn signal(signal: &str) -> Self {
        Action::Signal { signal: signal.into(), by: None }.into()
    }

    /// Sets a variable. One that each player or each match has needs [`by`](Self::by).
    pub fn set(variable: &str, value: impl Into<Value>) -> Self {
        Action::Set { variable: variable.into(), value: Given(value.into()), by: None }.into()
    }

    /// Gives a player so many of an item.
    pub fn give(player: PlayerId, item: &str, count: u32) -> Self {
        Action::Give { player, item: item.into(), count }.into()
    }

    /// Takes so many of an item from a player, down to none.
    pub fn take(player: PlayerId, item: &str, count: u32) -> Self {
        Action::Take { player, item: item.into(), count }.into()
    }

    /// Adds a tag. One that each player or each match has needs [`by`](Self::by).
    pub fn add_tag(tag: &str) -> Self {
        Action::AddTag { tag: tag.into(), by: None }.into()
    }

    /// Removes a tag. One that each player or each match has needs [`by`](Self::by).
    pub fn remove_tag(tag: &str) -> Self {
        Action::RemoveTag { tag: tag.into(), by: None }.into()
    }

    /// Gives up a quest that can be abandoned. One that each player has needs [`by`](Self::by).
    pub fn abandon(quest: &str) -> Self {
        Action::Abandon { quest: quest.into(), by: None }.into()
    }

    /// Starts a timeline. The [`Receipt`] holds the run's id.
    pub fn run(timeline: &str) -> Self {
        Action::Run { timeline: timeline.into(), root: None, parameters: None, by: None }.into()
    }

    /// Stops a run, and the runs nested in it.
    pub fn stop(run: RunId) -> Self {
        Action::Stop { run }.into()
    }

    /// Applies the rest of a run's effects at once and in order, and ends it, or for a loop, its lap. It stops short at a
    /// choice that has yet to be made. The game's clock does not move.
    pub fn skip(run: RunId) -> Self {
        Action::Skip { run }.into()
    }

    /// Stops a run's playhead, and those of the runs nested in it. The rest of the game goes on.
    pub fn pause(run: RunId) -> Self {
        Action::Pause { run }.into()
    }

    /// Lets a paused run go on.
    pub fn resume(run: RunId) -> Self {
        Action::Resume { run }.into()
    }

    /// Puts a run at a time. Going forward is as [`skip`](Self::skip). Going back undoes no effect, and repeats none.
    pub fn seek(run: RunId, to: Time) -> Self {
        Action::Seek { run, to }.into()
    }

    /// Starts a run of a flow.
    pub fn run_flow(flow: &str) -> Self {
        Action::RunFlow { flow: flow.into(), root: None, parameters: None, by: None }.into()
    }

    /// Answers [`Event::Awaiting`](crate::Event::Awaiting): for the player given with [`by`](Self::by), or else for all.
    pub fn reply(reply: &str) -> Self {
        Action::Reply { reply: reply.into(), by: None }.into()
    }

    /// Starts a conversation, in place of any that its owner is having. One that each player has needs [`by`](Self::by).
    /// It is refused during a locked one.
    pub fn talk(section: &str) -> Self {
        Action::Talk { section: section.into(), by: None }.into()
    }

    /// Ends a conversation, even a locked one. It is found as for [`next`](Self::next).
    pub fn end_talk() -> Self {
        Action::EndTalk { by: None }.into()
    }

    /// Plays a section as a remark, unless a conversation, another remark or its cooldown is in the way.
    pub fn remark(section: &str) -> Self {
        Action::Remark { section: section.into(), by: None }.into()
    }

    /// Goes on from a line or a command: in the own conversation of the player given with [`by`](Self::by) if they have
    /// one, and otherwise in the party's.
    pub fn next() -> Self {
        Action::Next { by: None }.into()
    }

    /// Makes a choice, by its position from 0 among those on offer. If its condition has stopped holding, the choices are
    /// offered anew instead. The conversation is found as for [`next`](Self::next).
    pub fn choose(position: usize) -> Self {
        Action::Choose { position: position.try_into().unwrap_or(u32::MAX), by: None }.into()
    }

    /// Overrides how every dialogue picks among alternatives.
    #[doc(hidden)]
    pub fn select(selection: Selection) -> Self {
        Action::Select { selection }.into()
    }

    /// One of an agent's sensors has noticed something, at a point of the world. Give it again for as long as it does.
    pub fn sense(agent: &str, sensor: &str, what: Target, at: [f32; 3]) -> Self {
        Action::Sense { agent: agent.into(), sensor: sensor.into(), what, at }.into()
    }

    /// The action that an agent was asked for is over. After a failure it plans without that one for a while.
    pub fn finish(agent: &str, success: bool) -> Self {
        Action::Finish { agent: agent.into(), success }.into()
    }

    /// Sets one of an agent's facts.
    pub fn tell(agent: &str, fact: &str, value: impl Into<Value>) -> Self {
        Action::Tell { agent: agent.into(), fact: fact.into(), value: Given(value.into()) }.into()
    }

    /// Puts a part in one of an agent's bays, or with none, empties that.
    pub fn attach(agent: &str, bay: &str, part: Option<&str>) -> Self {
        Action::Attach { agent: agent.into(), bay: bay.into(), part: part.map(Into::into) }.into()
    }

    /// Gives an agent a core, or with none, takes its core out.
    pub fn set_core(agent: &str, core: Option<&str>) -> Self {
        Action::SetCore { agent: agent.into(), core: core.map(Into::into) }.into()
    }

    /// Ties a string between two pieces of evidence.
    pub fn connect(a: &str, b: &str) -> Self {
        Action::Connect { a: a.into(), b: b.into(), by: None }.into()
    }

    /// Takes off the string between two pieces of evidence.
    pub fn disconnect(a: &str, b: &str) -> Self {
        Action::Disconnect { a: a.into(), b: b.into(), by: None }.into()
    }

    /// Pins a piece of evidence elsewhere on its board.
    pub fn move_evidence(evidence: &str, to: [f32; 2]) -> Self {
        Action::MoveEvidence { evidence: evidence.into(), to, by: None }.into()
    }

    /// Finishes a mission that allows cheats.
    pub fn cheat(mission: &str) -> Self {
        Action::Cheat { mission: mission.into(), by: None }.into()
    }

    /// A player joins a minigame's queue, as from a menu.
    pub fn queue(player: PlayerId, minigame: &str) -> Self {
        Action::Queue { player, minigame: minigame.into() }.into()
    }

    /// A player leaves their queue, or their match.
    pub fn withdraw(player: PlayerId) -> Self {
        Action::Withdraw { player }.into()
    }

    /// A queued player votes for a map, such as `castle` or `castle/night`.
    pub fn vote(player: PlayerId, map: &str) -> Self {
        Action::Vote { player, map: map.into() }.into()
    }

    /// A player hits another of their match. `AwardKillScore` credits the last opponent to have done so.
    pub fn hit(player: PlayerId, victim: PlayerId) -> Self {
        Action::Hit { player, victim }.into()
    }

    /// Goes straight to a quest's node or a flow's state. With neither, it starts a mission or a section, even a locked one.
    #[doc(hidden)]
    pub fn jump(graph: &str, node: Option<&str>) -> Self {
        Action::Jump { graph: graph.into(), node: node.map(Into::into), by: None }.into()
    }

    /// Names the player behind a signal, a variable, a tag, a run, a reply, a cheat, a string, a remark, an abandoned
    /// quest, a step of a conversation or a restaging.
    #[must_use]
    pub fn by(mut self, player: PlayerId) -> Self {
        *self.action.by().unwrap_or(&mut self.bystander) = Some(player);
        self
    }

    /// Gives a run the object under which its tracks look for names.
    #[must_use]
    pub fn root(mut self, object: &str) -> Self {
        match &mut self.action {
            Action::Run { root, .. } | Action::RunFlow { root, .. } => *root = Some(object.into()),
            _ => self.is_misbuilt = true,
        }
        self
    }

    /// Gives a run a value for one of its parameters.
    #[must_use]
    pub fn with(mut self, parameter: &str, value: impl Into<Value>) -> Self {
        match &mut self.action {
            Action::Run { parameters, .. } | Action::RunFlow { parameters, .. } => {
                parameters.get_or_insert_default().insert(parameter.into(), Given(value.into()));
            }
            _ => self.is_misbuilt = true,
        }
        self
    }
}

/// What came of an input that was accepted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Receipt {
    /// The run that [`Input::run`] started. There is none if it was refused, and then an output says why.
    pub run: Option<RunId>,
}

/// Why an input was refused. A refused input changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct InputError(pub(crate) String);
