//! Compiled minigames, their maps, and what conditions and effects can ask of a match.

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{
    self, Item, MatchObjective, MatchTimer, ObjectiveStatus, Phase, PlayerStatus, Recipients, SpawnPoint, Team,
    Template, Trigger, Volume,
};

use super::{Access, Block, Compiled, Expr, Hook, Ix, Occasion, Op, Resource, Slot, Table};
use crate::{Arena, Cause};

#[derive(Debug, Default)]
pub struct Minigames {
    pub all: Table<content::Minigame, Minigame>,
    /// Those of every minigame, in the order of their first volumes.
    pub maps: Table<Map>,
    pub timers: Table<MatchTimer, Countdown>,
    pub(crate) objectives: Table<MatchObjective, (Ix<content::Minigame>, MatchObjective)>,
    /// Whether any effect depends on who hit whom.
    pub(crate) credits_kills: bool,
}

#[derive(Debug)]
pub struct Minigame {
    pub content: content::Minigame,
    pub cause: Cause,
    pub teams: Vec<Ix<Team>>,
    pub wins: Vec<Win>,
    pub rewards: Vec<(Recipients, Ix<Block>)>,
    pub exit: Option<Ix<SpawnPoint>>,
    /// What its matches depend on and change by themselves.
    pub access: Access,
}

#[derive(Clone, Copy, Debug)]
pub enum Win {
    LastStanding,
    Score(i64),
    Objective(Ix<MatchObjective>),
}

#[derive(Debug)]
pub struct Countdown {
    pub minigame: Ix<content::Minigame>,
    pub length: Time,
    pub on_elapsed: Ix<Block>,
}

/// One map of a minigame, or one variant of it. It holds one match at a time.
#[derive(Debug)]
pub struct Map {
    pub minigame: Ix<content::Minigame>,
    pub arena: Arena,
    /// What votes and effects call it: `castle`, or `castle/night`. A minigame with no map has one with no name.
    pub name: Arc<str>,
    /// Its own, and those that every map of its minigame shares, as written.
    pub volumes: Vec<Ix<Volume>>,
    /// The hooks of those volumes that hold a `SetMinigamePhase(ACTIVE)`.
    pub(crate) activators: Vec<Ix<Hook>>,
}

/// The matches that a volume's hooks are about.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Serves {
    #[default]
    Any,
    Minigame(Ix<content::Minigame>),
    Map(Ix<Map>),
}

/// A question about the match at hand. A team that is not given is the player's own.
#[derive(Clone, Copy, Debug)]
pub enum Reading {
    Phase(Phase),
    Round,
    WinConditionMet,
    TimerElapsed(Ix<MatchTimer>),
    Objective(Ix<MatchObjective>, ObjectiveStatus),
    TakesPart(Option<Ix<content::Minigame>>),
    Status(PlayerStatus),
    Score,
    Lives,
    Team(Option<Ix<Team>>, TeamReading),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TeamReading {
    HasPlayer,
    Leads,
    Score,
    Size,
    Playing,
}

#[derive(Debug)]
pub enum Adjustment {
    Add(Expr),
    Subtract(Expr),
    To(Expr),
}

impl Adjustment {
    pub fn amount(&self) -> &Expr {
        let (Self::Add(amount) | Self::Subtract(amount) | Self::To(amount)) = self;
        amount
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Whom {
    Player,
    /// With none, the player's own.
    Team(Option<Ix<Team>>),
    Everyone,
}

#[derive(Clone, Copy, Debug)]
pub enum Winner {
    ByTheRules,
    Player,
    Team(Ix<Team>),
    Nobody,
}

/// What an object that was spawned for a match is there for.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Purpose {
    Pickup(Ix<Item>, u32),
    Npc(Option<Ix<Team>>),
    Mount,
}

/// An effect that needs no match.
#[derive(Debug)]
pub enum QueueOp {
    Join(Ix<content::Minigame>),
    Leave,
    Vote(Arc<str>),
    Launch(Ix<content::Minigame>),
    Open(Ix<content::Minigame>, Option<Ix<Map>>),
}

/// An effect on the match at hand.
#[derive(Debug)]
pub enum MatchOp {
    SetPhase(Phase),
    End(Winner),
    Round(Adjustment),
    ForEachPlayer(Vec<Op>),
    AssignTeam(Option<Ix<Team>>),
    Status(PlayerStatus),
    Score(Whom, Adjustment),
    Kill(u32),
    ResetScores,
    Lives(Adjustment),
    Timer { timer: Ix<MatchTimer>, running: bool },
    ObjectiveStatus(Ix<MatchObjective>, ObjectiveStatus),
    ObjectiveProgress(Ix<MatchObjective>, Adjustment),
    SpawnPoint(Whom, Ix<SpawnPoint>),
    Respawn,
    Message(Whom, Arc<str>),
    Spawn(Ix<Template>, Ix<SpawnPoint>, Purpose),
    Blocks(Ix<Volume>, Option<Arc<str>>),
}

impl Minigames {
    pub fn maps_of(&self, minigame: Ix<content::Minigame>) -> impl Iterator<Item = Ix<Map>> {
        self.maps.iter().filter(move |(_, map)| map.minigame == minigame).map(|(index, _)| index)
    }

    pub fn map(&self, minigame: Ix<content::Minigame>, name: &str) -> Option<Ix<Map>> {
        self.maps_of(minigame).find(|map| *self.maps[*map].name == *name)
    }
}

impl Compiled {
    /// The hooks of a map's volumes, and of those that all its minigame's maps share.
    pub fn hooks_of(&self, map: Ix<Map>) -> impl Iterator<Item = Ix<Hook>> {
        self.minigames.maps[map].volumes.iter().flat_map(|volume| self.levels.volumes[*volume].hooks.iter().copied())
    }

    /// Those of them that have a trigger.
    pub fn hooks_on(&self, map: Ix<Map>, trigger: Trigger) -> impl Iterator<Item = Ix<Hook>> {
        self.hooks_of(map)
            .filter(move |hook| matches!(self.levels.hooks[*hook].on, Occasion::Volume(_, on) if on == trigger))
    }

    /// What a reset puts back: whether each of a map's own volumes is on, and whether each of their hooks is spent.
    pub(crate) fn flags_of(&self, map: Ix<Map>) -> impl Iterator<Item = Ix<Slot>> {
        let volumes = self.minigames.maps[map].volumes.iter().map(|volume| &self.levels.volumes[*volume]);
        volumes
            .filter(move |volume| volume.serves == Serves::Map(map) || self.minigames.maps[map].name.is_empty())
            .flat_map(|volume| {
                volume.hooks.iter().filter_map(|hook| self.levels.hooks[*hook].spent).chain([volume.enabled])
            })
    }

    /// Whether any of a hook's effects, its rule sets' among them, write to something.
    pub fn hook_writes(&self, hook: Ix<Hook>, resource: Resource) -> bool {
        self.levels.hooks[hook].blocks().any(|block| self.blocks[block].access.writes.contains(&resource))
    }
}
