//! What a proof has to say.

use std::fmt;
use std::sync::Arc;

use throughline_schemas::content::{Playtest, PlaytestStep};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

#[derive(Clone, Debug)]
pub struct Report {
    /// On whether an ending can always be reached, or in a project with none, on all its quests and missions.
    pub verdict: Verdict,
    /// How many states that verdict rests on.
    pub states: usize,
    pub parts: Vec<Part>,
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

#[derive(Clone, Debug, PartialEq)]
pub struct Content {
    pub kind: Kind,
    /// Its id, after that of what it belongs to if it needs that: `night_shift.orders`.
    pub name: Arc<str>,
    pub site: Site,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Proven,
    Stuck(Stuck),
    NotProven(Doubt),
}

#[derive(Clone, Debug)]
pub struct Stuck {
    /// It ends with the point of no return, and has been played on the stage.
    pub playtest: Playtest,
    /// That point. There is none if all is lost from the start.
    pub fatal_step: Option<String>,
    pub loss: String,
    /// No way to get stuck has fewer steps. Otherwise there were too many states to tell.
    pub is_shortest: bool,
}

#[derive(Clone, Debug)]
pub struct Doubt {
    pub limit: Limit,
    /// What made for the most states, the worst first.
    pub suspects: Vec<Suspect>,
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
    /// A solid can be anywhere.
    Mover(String),
    /// It matters just where an agent takes an object.
    Carried(String),
    /// An effect moves an object to one that moves too, or takes a volume along.
    Moved(String),
    /// It matters whether an object is in a volume, and the search cannot tell.
    Noticed {
        volume: String,
        object: String,
    },
    /// One step has too many ways to go.
    Outcomes,
    /// There is a dead end, and a step that proofs leave out gets the player out of it.
    Rescue {
        dead_end: String,
        by: String,
    },
    /// There is a dead end, unless a solid is used on its way from one key to the next.
    BetweenKeys {
        dead_end: String,
        /// A step of the same way out that proofs leave out too. Either may be what it hangs on.
        or_by: Option<String>,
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
    /// How many values it has had, or for a group of flags, how many they can have together.
    pub values: usize,
    pub advice: &'static str,
    pub site: Option<Site>,
}

impl Report {
    /// The game's own, or else that of the first quest or mission that has one.
    pub fn first_stuck(&self) -> Option<&Stuck> {
        [&self.verdict].into_iter().chain(self.parts.iter().map(|part| &part.verdict)).find_map(Verdict::stuck)
    }
}

impl Verdict {
    pub fn stuck(&self) -> Option<&Stuck> {
        if let Self::Stuck(stuck) = self { Some(stuck) } else { None }
    }

    pub fn word(&self) -> &'static str {
        match self {
            Self::Proven => "proven",
            Self::Stuck(_) => "stuck",
            Self::NotProven(_) => "not proven",
        }
    }

    /// Why it is not proven.
    pub fn reason(&self) -> Option<String> {
        match self {
            Self::Proven => None,
            Self::Stuck(stuck) => Some(stuck.to_string()),
            Self::NotProven(doubt) => Some(doubt.limit.to_string()),
        }
    }
}

impl From<Limit> for Verdict {
    fn from(limit: Limit) -> Self {
        Self::NotProven(Doubt { limit, suspects: Vec::new() })
    }
}

impl Stuck {
    /// The commands of `play` that lead there.
    pub fn trace(&self) -> impl Iterator<Item = &str> {
        self.playtest
            .steps
            .iter()
            .filter_map(|step| if let PlaytestStep::Do(line) = step { Some(&*line.0) } else { None })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())?;
        if let Some(reason) = self.reason() {
            write!(f, ": {reason}")?;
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
                "`{object}` is solid, and is pushed, is stopped between keys or has more poses than a proof can follow: \
                 untick Solid on it, or give it fewer places to stop at"
            ),
            Self::Carried(object) => write!(
                f,
                "an agent can carry off `{object}`, and a proof cannot tell just where to: let agents carry only what \
                 players can do without"
            ),
            Self::Moved(object) => write!(
                f,
                "an effect moves `{object}` to something that moves too, or a volume goes with it: move it to a fixed \
                 object, or hide it and show another"
            ),
            Self::Noticed { volume, object } => write!(
                f,
                "it matters whether `{object}` is in `{volume}`, and a proof follows only what players carry and effects \
                 move, into a fixed volume that reaches from the floor to a player's middle"
            ),
            Self::Outcomes => write!(f, "one step rolls or asks so often that it has too many ways to go"),
            Self::Rescue { dead_end, by } => {
                write!(
                    f,
                    "there is a dead end {dead_end}, unless the player gets out by `{by}`, which proofs leave out"
                )
            }
            Self::BetweenKeys { dead_end, or_by } => {
                let other = or_by.as_ref().map(|by| format!("gets out by `{by}`, which proofs leave out, or "));
                write!(
                    f,
                    "there is a dead end {dead_end}, unless the player {}steps on or off a solid while it moves: give \
                     its timeline a key wherever they are meant to",
                    other.unwrap_or_default()
                )
            }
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
        write!(f, "{} ({} values): {}", self.name, self.values, self.advice)
    }
}
