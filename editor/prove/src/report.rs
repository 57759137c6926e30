//! What a proof has to say.

use std::fmt;
use std::sync::Arc;

use throughline_schemas::content::{Playtest, PlaytestStep};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

#[derive(Clone, Debug)]
pub struct Report {
    /// On whether the game can always be won. With no ending to win by, that is on its quests, missions, matches or story.
    pub verdict: Verdict,
    /// How many states that verdict rests on. It is 0 if it rests on what unlocks what.
    pub states: usize,
    pub parts: Vec<Part>,
    pub endings: Vec<Ending>,
    pub assumptions: Vec<String>,
    /// What no play reaches.
    pub unreachable: Vec<Content>,
    /// What no search came to before it was cut short.
    pub undecided: Vec<Content>,
    /// The most memory that the states of any one search took, less their edges, and how many those were.
    pub largest_search: (usize, usize),
}

/// A quest or a mission.
#[derive(Clone, Debug)]
pub struct Part {
    pub content: Content,
    pub verdict: Verdict,
    pub states: usize,
}

#[derive(Clone, Debug)]
pub struct Ending {
    pub content: Content,
    pub is_a_loss: bool,
    pub reach: Reach,
    /// The shortest play that was found after which it can no longer be reached.
    pub lost_by: Option<Stuck>,
}

#[derive(Clone, Debug)]
pub enum Reach {
    /// With a play that has come to it on the stage.
    Reached(Playtest),
    Unreachable,
    Undecided,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Content {
    pub kind: Kind,
    /// Its id, after that of what it belongs to if it needs that: `night_shift.orders`.
    pub name: Arc<str>,
    pub site: Site,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Proven(Proven),
    Stuck(Stuck),
    NotProven(Doubt),
}

#[derive(Clone, Debug)]
pub struct Proven {
    /// A winning play, which has been played on the stage.
    pub playtest: Playtest,
    pub leans: Vec<Lean>,
}

/// Something that a player needs from the game or from luck, to win from some state.
#[derive(Clone, Debug, PartialEq)]
pub struct Lean {
    /// It reads on from "only if".
    pub condition: String,
    /// What waits for it.
    pub site: Option<Site>,
}

#[derive(Clone, Debug)]
pub struct Stuck {
    /// It ends with the point of no return, and has been played on the stage.
    pub playtest: Playtest,
    /// That point. There is none if all is lost from the start.
    pub fatal_step: Option<String>,
    pub loss: String,
    /// The step at which the player is held up and what it needs, as a clause, where that is known.
    pub cause: Option<String>,
    /// No way to get stuck has fewer steps. Otherwise there were too many states to tell.
    pub is_shortest: bool,
}

#[derive(Clone, Debug)]
pub struct Doubt {
    pub limit: Limit,
    /// What made for the most states, the worst first.
    pub suspects: Vec<Suspect>,
    /// What is known all the same, each as a clause.
    pub settled: Vec<String>,
    /// The play in which content fails, if that is the reason.
    pub playtest: Option<Playtest>,
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Limit {
    States,
    Time,
    Memory,
    Cancelled,
    /// A room's grid would be too fine.
    Floor,
    /// The level's floor could not be baked, or lacks some of its art.
    World(String),
    /// A solid, a volume or something to handle can be anywhere.
    Mover(String),
    /// It matters just where an agent takes an object.
    Carried(String),
    /// An effect moves an object to one that moves too.
    Moved(String),
    /// It matters whether an object is in a volume, and the search cannot tell.
    Noticed {
        volume: String,
        object: String,
    },
    /// One step has too many ways to go.
    Outcomes,
    /// Too many countdowns run at once.
    Timers,
    /// Teleports follow from one another without end, where that was not foreseen.
    Teleports,
    /// Something that is calculated with has more values than were tried.
    Untried(String),
    /// Content runs into an error.
    Fails {
        step: String,
        message: String,
    },
    /// The search has a way to win, which the stage does not go.
    NoWin,
    /// There is a dead end, unless for a step that a proof cannot count on.
    Rescue {
        dead_end: String,
        by: String,
    },
    /// There is a dead end, unless the player is quicker than a proof can be sure of, or a line is long enough.
    Timing {
        dead_end: String,
    },
    /// There is a dead end, unless for a roll or a value that was not tried.
    Sampled {
        dead_end: String,
    },
    /// There is a dead end in the search, which the stage does not come to.
    Replay {
        dead_end: String,
    },
}

#[derive(Clone, Debug)]
pub struct Suspect {
    pub name: String,
    /// How many values it was seen to have, or a group of flags together. It is 0 for what hinders an argument.
    pub values: usize,
    pub advice: &'static str,
    pub site: Option<Site>,
}

impl Report {
    /// The play that goes wrong: the game's own, or else that of the first quest or mission that has one.
    pub fn first_fault(&self) -> Option<&Playtest> {
        let verdicts = [&self.verdict].into_iter().chain(self.parts.iter().map(|part| &part.verdict));
        verdicts.filter(|verdict| verdict.proven().is_none()).find_map(Verdict::playtest)
    }
}

impl Verdict {
    pub fn proven(&self) -> Option<&Proven> {
        if let Self::Proven(proven) = self { Some(proven) } else { None }
    }

    /// The play that bears it out.
    pub fn playtest(&self) -> Option<&Playtest> {
        match self {
            Self::Proven(proven) => Some(&proven.playtest),
            Self::Stuck(stuck) => Some(&stuck.playtest),
            Self::NotProven(doubt) => doubt.playtest.as_ref(),
        }
    }

    pub fn stuck(&self) -> Option<&Stuck> {
        if let Self::Stuck(stuck) = self { Some(stuck) } else { None }
    }

    pub fn word(&self) -> &'static str {
        match self {
            Self::Proven(_) => "proven",
            Self::Stuck(_) => "stuck",
            Self::NotProven(_) => "not proven",
        }
    }

    /// Why it is not proven.
    pub fn reason(&self) -> Option<String> {
        match self {
            Self::Proven(_) => None,
            Self::Stuck(stuck) => Some(stuck.to_string()),
            Self::NotProven(doubt) => Some(doubt.limit.to_string()),
        }
    }
}

impl From<Limit> for Verdict {
    fn from(limit: Limit) -> Self {
        Self::NotProven(limit.into())
    }
}

impl From<Limit> for Doubt {
    fn from(limit: Limit) -> Self {
        Self { limit, suspects: Vec::new(), settled: Vec::new(), playtest: None }
    }
}

/// How the notes begin of each sort of play that a proof writes.
pub(crate) const SOFT_LOCK: &str = "A soft-lock:";
pub(crate) const ERROR: &str = "An error:";
pub(crate) const WIN: &str = "A play that wins";
pub(crate) const TOUR: &str = "A tour:";

/// Whether a playtest is as a proof wrote it, with no expectations added.
pub fn is_a_proofs_own(playtest: &Playtest) -> bool {
    let expectations = playtest.steps.len() - commands(playtest).count();
    let sorts = [(SOFT_LOCK, 0), (ERROR, 0), (WIN, 1)];
    sorts.into_iter().any(|(note, most)| playtest.notes.starts_with(note) && expectations <= most)
}

/// Whether a playtest is one of those that between them reach all content.
pub fn is_a_tour(playtest: &Playtest) -> bool {
    playtest.notes.starts_with(TOUR)
}

/// The commands of `play` that a playtest gives.
pub fn commands(playtest: &Playtest) -> impl Iterator<Item = &str> {
    playtest.steps.iter().filter_map(|step| if let PlaytestStep::Do(line) = step { Some(&*line.0) } else { None })
}

impl Stuck {
    /// The commands of `play` that lead there.
    pub fn trace(&self) -> impl Iterator<Item = &str> {
        commands(&self.playtest)
    }
}

impl Proven {
    /// What it leans on, as a clause that begins with "only if".
    pub fn condition(&self) -> Option<String> {
        let all = Vec::from_iter(self.leans.iter().map(|lean| &*lean.condition));
        (!all.is_empty()).then(|| format!("only if {}", all.join(", and ")))
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.reach {
            Reach::Reached(_) => "can be reached",
            Reach::Unreachable => "cannot be reached",
            Reach::Undecided => "may or may not be reachable",
        })?;
        match self.lost_by.as_ref().and_then(|stuck| stuck.fatal_step.as_ref()) {
            Some(step) if self.is_a_loss => write!(f, ", and is ruled out by `{step}`"),
            Some(step) => write!(f, ", and is lost by `{step}`"),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())?;
        if let Some(reason) = self.reason() {
            write!(f, ": {reason}")?;
        } else if let Some(condition) = self.proven().and_then(Proven::condition) {
            write!(f, ", {condition}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Stuck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.fatal_step {
            Some(step) => write!(f, "after `{step}`, {}", self.loss),
            None => write!(f, "from the start, {}", self.loss),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::States => write!(f, "the limit on states was reached"),
            Self::Time => write!(f, "the limit on time was reached"),
            Self::Memory => write!(f, "the limit on memory was reached"),
            Self::Cancelled => write!(f, "the search was cancelled"),
            Self::Floor => write!(f, "a room has too many volumes that matter: split it into several rooms"),
            Self::World(fault) => write!(f, "{fault}"),
            Self::Mover(object) => write!(
                f,
                "`{object}` could be anywhere, since it is a solid that is pushed or stopped between keys, is sent to a \
                 place that is calculated, or has more poses than a proof can follow: give it a few fixed places to stop at"
            ),
            Self::Carried(object) => write!(
                f,
                "an agent can carry off `{object}`, and a proof cannot tell just where to: let agents carry only what \
                 players can do without"
            ),
            Self::Moved(object) => write!(
                f,
                "an effect moves `{object}` to something that moves too: move it to a fixed object, or hide it and show \
                 another"
            ),
            Self::Noticed { volume, object } => write!(
                f,
                "it matters whether `{object}` is in `{volume}`, and a proof follows only what players carry and effects \
                 move, into a fixed volume that reaches from the floor to a player's middle"
            ),
            Self::Outcomes => write!(f, "one step rolls or asks so often that it has too many ways to go"),
            Self::Timers => write!(f, "too many timers can run at once: give what starts them a cooldown"),
            Self::Teleports => {
                write!(f, "one teleport sets off another without end: send players to a spot outside the volume")
            }
            Self::Untried(what) => write!(
                f,
                "{what} is calculated with, and has too many values to try them all: compare it with constants, or give \
                 it a range of at most 1,000 whole numbers"
            ),
            Self::Fails { step, message } => write!(f, "content fails at `{step}`: {message}"),
            Self::NoWin => write!(f, "no dead end was found, but the stage could not play a way to win"),
            Self::Rescue { dead_end, by } => {
                write!(
                    f,
                    "there is a dead end {dead_end}, unless the player gets out by `{by}`, which a proof cannot count on"
                )
            }
            Self::Timing { dead_end } => write!(
                f,
                "there is a dead end {dead_end}, unless the timing works out, and it is too close to tell or depends on \
                 the length of a line: allow more time"
            ),
            Self::Sampled { dead_end } => {
                write!(
                    f,
                    "there is a dead end {dead_end}, unless a roll or a value that was not tried gets the player out"
                )
            }
            Self::Replay { dead_end } => {
                write!(f, "there may be a dead end {dead_end}, but the stage could not play its way there")
            }
        }
    }
}

impl fmt::Display for Suspect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.values {
            0 => write!(f, "{}: {}", self.name, self.advice),
            values => write!(f, "{} (at least {values} values): {}", self.name, self.advice),
        }
    }
}
