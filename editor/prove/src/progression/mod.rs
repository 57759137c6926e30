//! What unlocks what: each thing that can happen in a game, with what it needs, what sets it off and what it changes.
//!
//! It is read off the compiled content, as the rules of `analysis` are, and is never played. It errs both ways on
//! purpose. Whatever *can* happen in the game *may* happen here, and what is *sure* here does happen in the game.
//! Whatever it does not understand may happen and is not sure, so that costs an answer and never makes a wrong one.

mod builder;
mod cascade;
mod closing;
mod facts;
mod landmarks;
mod outlook;
mod refining;
mod shifts;
mod shortfall;
mod snapshot;
mod stability;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use throughline_runtime::Time;
use throughline_runtime::internal::{Beat, Compiled, Graph, Hook, Ix, Pending, State, Table};
use throughline_schemas::content::{Ending, File, Object, Quest, Question, Section, Verb};
use throughline_schemas::site::Site;

pub use self::cascade::Cascade;
pub use self::closing::Closing;
pub use self::facts::{Change, Effect, Fact, Facts, Need, Quantity, Scale};
pub use self::landmarks::Landmarks;
pub use self::outlook::Outlook;
pub use self::shifts::Shift;
pub use self::shortfall::Shortfall;
pub use self::snapshot::Snapshot;
pub use self::stability::Stability;
use crate::game::{Game, Help};
use crate::ground::Sector;
use crate::milestone::Milestone;

pub struct Happening {
    pub subject: Subject,
    pub drive: Drive,
    /// Any one of them can set it off.
    pub causes: Vec<Cause>,
    /// Those that have it among their causes.
    pub sequels: Vec<Ix<Happening>>,
    /// At the moment that it happens.
    pub needs: Need,
    pub effects: Vec<Effect>,
    /// Those of its sequels of which no two follow from one time that it happens.
    pub branches: Vec<Branch>,
    /// Its effects are an error where no player is involved.
    pub needs_a_player: bool,
}

/// What of the content a happening is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Nothing,
    Start,
    /// Being in one of the sectors that can be freely walked between. This is the first of them.
    Place(Ix<Sector>),
    Hook(Ix<Hook>),
    State(Graph, Ix<State>),
    Section(Ix<Section>),
    /// A conversation comes to a row.
    Row(Ix<Beat>),
    /// That row is a line, which is said or chosen.
    Line(Ix<Beat>),
    Ending(Ix<Ending>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Drive {
    /// It happens only by way of its causes.
    Caused,
    /// Someone can make it happen whenever it has what it needs.
    Step(Trigger),
    /// It happens by itself once it has what it needs, and so much time has passed.
    Automatic(Time),
    /// It may happen whenever it has what it needs, but not while players keep to what is sure.
    Stray,
    /// An agent's action succeeds. That is stray, since any action may fail, but it is worth waiting for.
    Acted,
    /// It may happen when anything changes that its needs ask about.
    Switched,
    /// It may happen whenever it has what it needs, whatever players do.
    Restless,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trigger {
    Handle(Ix<Object>, Verb),
    Paint(Ix<Object>),
    Open(Ix<Object>, Ix<File>),
    /// By one of a sector's passages.
    Walk(Ix<Sector>, usize),
    Release,
    /// By tying the strings that it needs, and untying those that it forbids.
    Solve(Ix<Question>),
    Abandon(Ix<Quest>),
    Game(Help),
}

#[derive(Clone, Copy, Debug)]
pub struct Cause {
    pub from: Ix<Happening>,
    pub link: Link,
    pub delay: Time,
}

/// How surely a happening follows from a cause, given what it needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    Always,
    /// If the player lets it, as by reading on.
    Unhindered,
    /// If the player chooses it.
    Chosen,
    /// Likewise, and it is what they choose to get out of a conversation that they cannot just leave.
    WayOut,
    /// Whenever it first has what it needs, unless another of its branch does sooner.
    Waiting,
    Maybe,
}

pub struct Branch {
    pub members: Vec<Ix<Happening>>,
    /// One of them always follows.
    pub is_whole: bool,
}

/// A way that something which is thrown can take, from one place to another.
pub struct Opening {
    pub ends: [Ix<Happening>; 2],
    pub needs: Need,
}

#[derive(Default)]
pub struct Progression {
    pub happenings: Table<Happening>,
    pub facts: Facts,
    /// Each sector's.
    pub places: Vec<Ix<Happening>>,
    pub openings: Vec<Opening>,
    /// What comes next of each thing that can be under way.
    resumptions: FxHashMap<Pending, Vec<Ix<Happening>>>,
    /// The states of the flows that can have several runs.
    flow_states: BTreeMap<(Graph, Ix<State>), Ix<Happening>>,
    /// For those flows, that one has been run with some object. While any run is under way, each may have been.
    flow_arguments: Vec<(Graph, Ix<Happening>)>,
    /// For each happening, its sequels and how they follow, since some have a thousand causes to look through.
    onward: Table<Happening, Vec<(Ix<Happening>, Link)>>,
    /// For each quantity, the happenings that change it.
    writers: Table<Quantity, Vec<Ix<Happening>>>,
    /// Those of them that add to it, each with how much.
    counters: Table<Quantity, Vec<(Ix<Happening>, i64)>>,
    /// For each fact and for each happening, those that need it.
    fact_needers: Table<Fact, Vec<Ix<Happening>>>,
    needers: Table<Happening, Vec<Ix<Happening>>>,
    /// Those that may need an object to be fetched.
    fetchers: Vec<Ix<Happening>>,
    /// For each fact, the happenings that can make it true.
    achievers: Table<Fact, Vec<Ix<Happening>>>,
    crossings: Table<Fact, shifts::Crossings>,
    pub stability: Stability,
    pub landmarks: Landmarks,
    pub closing: Closing,
    /// For each step and choice that can lead to a loss, what makes sure that it does not.
    pub precautions: FxHashMap<Ix<Happening>, Need>,
    /// What can happen with no player involved, each with how far that carries.
    pub playerless: Vec<(Ix<Happening>, Cascade)>,
    /// The runs of the timelines that take control.
    pub cutscenes: Vec<Ix<Happening>>,
}

impl Link {
    pub fn is_sure(self) -> bool {
        !matches!(self, Self::Maybe | Self::Waiting)
    }

    pub fn is_a_choice(self) -> bool {
        matches!(self, Self::Chosen | Self::WayOut)
    }
}

impl Subject {
    pub fn site(self, program: &Compiled) -> Option<&Site> {
        Some(match self {
            Self::Nothing | Self::Start | Self::Place(_) => return None,
            Self::Hook(hook) => program.levels.hooks[hook].cause.site(),
            Self::State(graph, state) => program.machines.get(graph).states[state].cause.site(),
            Self::Section(section) => program.dialogue.sections[section].cause.site(),
            Self::Row(beat) | Self::Line(beat) => program.dialogue.beats[beat].cause.site(),
            Self::Ending(ending) => &program.definition(ending).site,
        })
    }

    pub fn milestone(self, program: &Compiled) -> Option<Milestone> {
        Some(match self {
            Self::Nothing | Self::Start | Self::Place(_) | Self::Row(_) => return None,
            Self::Hook(hook) => {
                Milestone::Hook(program.levels.hooks[hook].owner.clone(), program.levels.hooks[hook].id.clone())
            }
            Self::State(graph, state) => {
                let machine = program.machines.get(graph);
                Milestone::State(graph.parts().0, machine.id.clone(), machine.states[state].id.clone())
            }
            Self::Section(section) => Milestone::Section(program.id(section)),
            Self::Line(beat) => Milestone::Line(program.dialogue.beats[beat].act.line()?.id.clone()),
            Self::Ending(ending) => Milestone::Ending(program.id(ending)),
        })
    }
}

impl Happening {
    pub fn is_a_place(&self) -> bool {
        matches!(self.subject, Subject::Place(_))
    }

    pub fn is_a_choice(&self) -> bool {
        self.causes.iter().any(|cause| cause.link.is_a_choice())
    }

    pub fn is_a_loss(&self, program: &Compiled) -> bool {
        matches!(self.subject, Subject::Ending(ending) if program.declared.losses.contains(&ending))
    }

    pub fn changes(&self, quantity: Ix<Quantity>) -> bool {
        self.effects.iter().any(|effect| effect.quantity == quantity)
    }
}

impl std::ops::Index<Ix<Happening>> for Progression {
    type Output = Happening;

    fn index(&self, happening: Ix<Happening>) -> &Happening {
        &self.happenings[happening]
    }
}

impl Progression {
    /// The game's slice must be the whole game.
    pub fn of(game: &Game) -> Self {
        let (mut progression, notes) = builder::build(game);
        progression.refine(game.analysis.compiled, &notes);
        progression
    }

    pub fn start(&self) -> Ix<Happening> {
        Ix::new(0)
    }

    pub fn find(&self, is_wanted: impl Fn(Subject) -> bool) -> Vec<Ix<Happening>> {
        self.happenings.iter().filter(|(_, it)| is_wanted(it.subject)).map(|(index, _)| index).collect()
    }

    /// Its own, or that of the nearest content that sets it off.
    pub fn site_of<'p>(&self, program: &'p Compiled, happening: Ix<Happening>) -> Option<&'p Site> {
        let causes = std::iter::successors(Some(happening), |it| Some(self[*it].causes.first()?.from));
        causes.take(self.happenings.len()).find_map(|it| self[it].subject.site(program))
    }

    pub fn writers(&self, quantity: Ix<Quantity>) -> &[Ix<Happening>] {
        &self.writers[quantity]
    }

    pub fn counters(&self, quantity: Ix<Quantity>) -> &[(Ix<Happening>, i64)] {
        &self.counters[quantity]
    }

    pub fn needers(&self, fact: Ix<Fact>) -> &[Ix<Happening>] {
        &self.fact_needers[fact]
    }

    pub fn achievers(&self, fact: Ix<Fact>) -> &[Ix<Happening>] {
        &self.achievers[fact]
    }

    pub fn is_true_at_first(&self, fact: Ix<Fact>) -> bool {
        self.facts[fact].has(self.facts.scales[self.facts[fact].quantity].initial)
    }

    /// The sequels of a happening, each with how it follows.
    pub fn links_from(&self, from: Ix<Happening>) -> impl Iterator<Item = (Ix<Happening>, Cause)> {
        self[from].sequels.iter().flat_map(move |&sequel| {
            self[sequel].causes.iter().filter(move |cause| cause.from == from).map(move |cause| (sequel, *cause))
        })
    }
}
