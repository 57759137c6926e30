//! What hooks, machines, matches, boards, agents and rows touch by themselves, outside conditions and effects.

use throughline_schemas::content::{self, Mission, Scope, Verb};

use super::Recorder;
use crate::program::{
    Act, Aim, Awaited, Expr, Graph, Ix, Line, Mount, Occasion, Phrase, Piece, Resource, Slot, State, Table, Target,
};

impl Recorder<'_, '_> {
    pub fn hook(&mut self, on: Occasion, spent: Option<Ix<Slot>>) {
        if let Some(spent) = spent {
            self.change(Resource::Slot(spent));
        }
        match on {
            Occasion::Volume(volume, trigger) => {
                let volume = &self.compiler.program.levels.volumes[volume];
                let (enabled, mount) = (volume.enabled, volume.mount);
                self.read(Resource::Slot(enabled));
                if trigger.is_of_a_match() {
                    return self.read(Resource::Matches);
                }
                self.read(Resource::Positions);
                if let Mount::Template(_) = mount {
                    self.read(Resource::Carriers);
                }
            }
            Occasion::Level(..) => self.read(Resource::Positions),
            Occasion::Object(_, Verb::Click) => {}
            Occasion::Object(_, Verb::Push | Verb::Use | Verb::Release) => self.read(Resource::Hands),
            Occasion::Object(_, Verb::Grab | Verb::Throw) => self.change(Resource::Hands),
        }
    }

    /// Whether a mission's piece can be moved depends on that mission.
    pub fn piece_of(&mut self, mission: Ix<Mission>) {
        self.read(Resource::Mission(mission));
    }

    pub fn machine(&mut self, graph: Graph, states: &Table<State>) {
        self.write(graph.resource());
        for state in states.values() {
            for signal in state.tasks.iter().flat_map(|task| &task.stages).filter_map(|stage| stage.signal) {
                self.read(Resource::Signal(signal));
            }
            if let Some(call) = &state.plays {
                self.call(call);
            }
            for transition in &state.transitions {
                match transition.awaits {
                    Awaited::Nothing | Awaited::Tasks => {}
                    Awaited::Timeline => {
                        self.access.reads.extend(state.plays.as_ref().map(|call| Resource::Timeline(call.timeline)));
                    }
                    Awaited::Reply(reply) => {
                        self.compiler.program.machines.awaits_replies = true;
                        self.read(Resource::Reply(reply));
                        self.read(Resource::Players);
                    }
                }
            }
        }
    }

    pub fn minigame(&mut self, minigame: Ix<content::Minigame>, has_exit: bool) {
        self.change(Resource::Matches);
        self.read(Resource::Players);
        self.read(Resource::Chance);
        self.write(Resource::Carriers);
        self.all_items();
        if has_exit {
            self.moves_players();
        }
        let program = &self.compiler.program;
        let flags = program.minigames.maps_of(minigame).flat_map(|map| program.flags_of(map));
        self.access.writes.extend(flags.map(Resource::Slot));
    }

    /// A flag that a board sets.
    pub fn verdict(&mut self, flag: Ix<Slot>) {
        self.write(Resource::Slot(flag));
    }

    /// A claim about the world does not change it, so only one about the agent's own facts counts as written.
    pub fn claim(&mut self, slot: Ix<Slot>, value: &Expr) {
        match self.compiler.program.slots[slot].scope {
            Scope::Agent => self.assignment(slot, value),
            Scope::World | Scope::Player | Scope::Instance => self.expr(value),
        }
    }

    pub fn aim(&mut self, aim: &Aim) {
        match aim {
            Aim::Sensed(fact) => self.expr(&Expr::Sighting(*fact)),
            Aim::Nothing | Aim::Goal | Aim::Object(_) => {}
        }
    }

    /// A clip starts a conversation there, and waits for its end.
    pub fn passage(&mut self, section: Ix<content::Section>) {
        self.compiler.program.dialogue.talks = true;
        self.change(Resource::Section(section));
    }

    pub fn act(&mut self, act: &Act) {
        match act {
            Act::Say(line) | Act::Choice(line) | Act::Alternative(line) => {
                let Line { id: _, tags: _, speaker, character, text, hides: _, timeout: _, delivery: _ } = line;
                for phrase in [speaker, text].into_iter().chain(character) {
                    self.phrase(phrase);
                }
            }
            Act::Command(words) => {
                self.phrase(words);
                if let Some((script, _)) = self.compiler.program.declared.command(words.opening()) {
                    self.set_by_game(&script.sets.clone());
                }
            }
            Act::Jump(target) | Act::Call(target) => match target {
                Target::Section(section) => self.write(Resource::Section(*section)),
                Target::Computed(id) => self.expr(id),
            },
            Act::Play(timeline) => self.change(Resource::Timeline(*timeline)),
            // A block has a record of its own.
            Act::Do(_) | Act::Pass | Act::Return | Act::End => {}
        }
    }

    fn phrase(&mut self, phrase: &Phrase) {
        match phrase {
            Phrase::Plain(_) => {}
            Phrase::Pieces(pieces) => self.pieces(pieces),
        }
    }

    fn pieces<'e>(&mut self, pieces: impl IntoIterator<Item = &'e Piece>) {
        for piece in pieces {
            match piece {
                Piece::Text(_) | Piece::Subject | Piece::Close(_) => {}
                Piece::Value(expr) => self.expr(expr),
                Piece::Open(_, properties) => {
                    for (_, pieces) in properties {
                        self.pieces(pieces);
                    }
                }
                Piece::Switch { value, rules: _, cases } => {
                    self.pieces(value);
                    for (_, pieces) in cases {
                        self.pieces(pieces);
                    }
                }
            }
        }
    }
}
