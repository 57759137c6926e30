//! Writes the happenings down, from the compiled content and the ground.

mod agents;
mod boards;
mod conditions;
mod dialogue;
mod effects;
mod hooks;
mod machines;
mod outside;
mod places;
mod solids;
mod timelines;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use throughline_runtime::Time;
use throughline_runtime::internal::{Beat, Block, Compiled, Graph, Hook, Ix, Pending, Slot, State};
use throughline_schemas::content::{Flow, Level, LevelTrigger, Object, Section, Signal, Timeline, Trigger, Volume};

use super::facts::Scale;
use super::{Branch, Cause, Change, Drive, Effect, Happening, Link, Need, Progression, Quantity, Subject};
use crate::game::Game;

type Id = Ix<Happening>;

/// What can be settled only once all happenings are there.
#[derive(Default)]
pub struct Notes {
    /// Each comes to nothing if something else in its step changes that quantity.
    pub fragile: Vec<(Id, Quantity)>,
    /// The rows of conversations that cannot just be left: locked ones, those of cutscenes, and those that are called.
    pub binding_rows: BTreeSet<Id>,
    /// Those of them that hold the player.
    pub holding_rows: BTreeSet<Id>,
    /// Each call, with its going on afterwards.
    pub returns: Vec<(Id, Id)>,
}

/// A happening that several others lead to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shared {
    Later(Ix<Block>),
    /// A task that counts a signal is complete. Its effects may raise that signal again.
    Completed(Ix<Block>),
    RunStart(Ix<Timeline>),
    Entered(Graph, Ix<State>),
    Exited(Graph, Ix<State>),
    /// One of a section and its alternatives is selected.
    Selection(Ix<Section>),
    Section(Ix<Section>),
    /// A section is left before its end.
    Left(Ix<Section>),
    Row(Ix<Beat>),
    Crossing(Ix<Volume>, bool),
    /// The player is taken out of whichever volumes they are in.
    Vanishing,
    Level(Ix<Level>, bool),
    LettingGo,
    Anywhere,
    /// A flow is run with an object as one of its arguments.
    Argument(Ix<Flow>, Ix<Object>),
}

/// What is known while a hook's or a state's own effects are carried out.
#[derive(Clone, Copy, Default)]
struct Known {
    held: Held,
    level: Option<Ix<Level>>,
    /// Whose parameters they read.
    machine: Option<Graph>,
}

/// What the player has in hand. An effect can empty the hand, but not fill it.
#[derive(Clone, Copy, Default, PartialEq)]
enum Held {
    #[default]
    Anything,
    Just(Ix<Object>),
    AtMost(Ix<Object>),
    /// None of the objects that its guards ask about.
    UnknownTo(Ix<Hook>),
}

struct Builder<'g> {
    game: &'g Game<'g>,
    program: &'g Compiled,
    built: Progression,
    notes: Notes,
    shared: FxHashMap<Shared, Id>,
    /// The shared happenings whose own effects and sequels are still to be written down.
    unfinished: Vec<(Shared, Id)>,
    /// The variables that can hold a fraction.
    fractional: BTreeSet<Ix<Slot>>,
    /// The flows that effects run, and that can so have several runs.
    run_flows: BTreeSet<Graph>,
    /// The timelines whose runs can be cut short.
    stoppable: BTreeSet<Ix<Timeline>>,
    listeners: FxHashMap<Ix<Signal>, Vec<machines::Listener>>,
    talks: dialogue::Talks,
}

pub fn build(game: &Game) -> (Progression, Notes) {
    let program = game.analysis.compiled;
    let mut builder = Builder {
        game,
        program,
        built: Progression::default(),
        notes: Notes::default(),
        shared: FxHashMap::default(),
        unfinished: Vec::new(),
        fractional: conditions::fractional(program),
        run_flows: machines::run_flows(program),
        stoppable: timelines::stoppable(program),
        listeners: machines::listeners(program),
        talks: dialogue::Talks::of(program),
    };
    let start = builder.add(Subject::Start, Drive::Caused, Need::NOTHING);
    for quantity in [Quantity::Place, Quantity::Attention] {
        builder.counter(quantity, 1);
    }
    builder.places();
    builder.machines(start);
    builder.arrive_at_the_start(start);
    builder.objects();
    builder.outside(start);
    let mut gated = solids::gated_sectors(game);
    loop {
        while let Some((shared, id)) = builder.unfinished.pop() {
            builder.finish(shared, id);
        }
        if !builder.shove(&mut gated) {
            break;
        }
    }
    (builder.built, builder.notes)
}

impl Builder<'_> {
    fn add(&mut self, subject: Subject, drive: Drive, needs: Need) -> Id {
        self.built.happenings.push(Happening {
            subject,
            drive,
            causes: Vec::new(),
            sequels: Vec::new(),
            needs,
            effects: Vec::new(),
            branches: Vec::new(),
            needs_a_player: false,
        })
    }

    fn root(&mut self, drive: Drive, needs: Need) -> Id {
        self.add(Subject::Nothing, drive, needs)
    }

    fn link_after(&mut self, from: Id, link: Link, delay: Time, to: Id) {
        self.built.happenings[to].causes.push(Cause { from, link, delay });
        if !self.built[from].sequels.contains(&to) {
            self.built.happenings[from].sequels.push(to);
        }
    }

    fn link(&mut self, from: Id, link: Link, to: Id) {
        self.link_after(from, link, Time::ZERO, to);
    }

    fn sequel(&mut self, from: Id, link: Link, needs: Need) -> Id {
        let sequel = self.add(Subject::Nothing, Drive::Caused, needs);
        self.link(from, link, sequel);
        sequel
    }

    /// One sequel for when a need is met, and one for when it is not.
    fn fork(&mut self, from: Id, need: Need) -> [Id; 2] {
        let needs = [need.clone(), self.built.facts.negated(&need)];
        let members = needs.map(|need| self.sequel(from, Link::Always, need));
        self.branch(from, members.into(), true);
        members
    }

    fn branch(&mut self, from: Id, members: Vec<Id>, is_whole: bool) {
        self.built.happenings[from].branches.push(Branch { members, is_whole });
    }

    fn change(&mut self, happening: Id, quantity: Ix<Quantity>, change: Change) {
        self.built.happenings[happening].effects.push(Effect { quantity, change });
    }

    /// A quantity that begins at 0.
    fn counter(&mut self, quantity: Quantity, most: i64) -> Ix<Quantity> {
        self.built.facts.add(Scale { quantity, initial: 0, least: 0, most })
    }

    /// For the quantities that no fact is about.
    fn disturb(&mut self, happening: Id, quantity: Quantity) {
        let quantity = self.counter(quantity, 1);
        self.change(happening, quantity, Change::Any);
    }

    fn resumes(&mut self, pending: Pending, with: Id) {
        self.built.resumptions.entry(pending).or_default().push(with);
    }

    fn shared(&mut self, shared: Shared) -> Id {
        if let Some(known) = self.shared.get(&shared) {
            return *known;
        }
        let id = self.add(Subject::Nothing, Drive::Caused, Need::NOTHING);
        self.shared.insert(shared, id);
        self.unfinished.push((shared, id));
        id
    }

    fn lead_to(&mut self, from: Id, link: Link, shared: Shared) {
        let to = self.shared(shared);
        self.link(from, link, to);
    }

    fn finish(&mut self, shared: Shared, id: Id) {
        match shared {
            Shared::Completed(block) => self.blocks(id, [block], Known::default()),
            Shared::Later(block) => self.later(id, block),
            Shared::RunStart(timeline) => self.run(id, timeline),
            Shared::Entered(graph, state) => self.enter_state(id, graph, state),
            Shared::Exited(graph, state) => {
                let known = Known { machine: Some(graph), ..Known::default() };
                self.blocks(id, self.program.machines.get(graph).states[state].on_exit, known);
            }
            Shared::Selection(section) => self.select_section(id, section),
            Shared::Section(section) => self.enter_section(id, section),
            Shared::Left(section) => self.count_visit(id, section),
            Shared::Row(beat) => self.row(id, beat),
            Shared::Crossing(volume, enters) => {
                self.cross(id, volume, if enters { Trigger::Enter } else { Trigger::Exit });
            }
            Shared::Vanishing => self.vanish(id),
            Shared::Level(level, arrives) => {
                self.level_hooks(id, level, if arrives { LevelTrigger::Arrive } else { LevelTrigger::Leave });
            }
            Shared::LettingGo => self.release_hooks(id),
            Shared::Anywhere => self.go_anywhere(id),
            Shared::Argument(flow, _) => self.built.flow_arguments.push((Graph::Flow(flow), id)),
        }
    }
}
