//! Derives what compiled code reads and writes. Proofs and checks rest on these sets, so nothing else adds to them,
//! and no match here has a wildcard arm. Debug builds hold whatever runs to them: see `logic::audit`.

mod systems;

use throughline_schemas::content::{self, Item, Mission, Owner, Phase, Scope};
use throughline_schemas::id::Kind;

use super::Compiler;
use crate::program::{
    Access, Block, BuiltIn, Call, Expr, Graph, Guard, Ix, MatchOp, Op, Purpose, QueueOp, Reading, Refit, Resource,
    SectionReading, Slot, Target, TeamReading, Whom, Winner,
};

/// Gathers one `Access`. It also tells the program which of its features are in use, since keys leave the others out.
pub struct Recorder<'c, 'p> {
    compiler: &'c mut Compiler<'p>,
    access: Access,
    /// The agent that is being told something, or asked.
    host: Option<Ix<content::Agent>>,
}

impl<'p> Compiler<'p> {
    pub fn access_of(&mut self, record: impl FnOnce(&mut Recorder<'_, 'p>)) -> Access {
        let mut recorder = Recorder { compiler: self, access: Access::default(), host: None };
        record(&mut recorder);
        recorder.access
    }
}

/// Effects.
impl Recorder<'_, '_> {
    pub fn ops(&mut self, ops: &[Op]) {
        for op in ops {
            self.op(op);
        }
    }

    pub fn op(&mut self, op: &Op) {
        match op {
            Op::Set(slot, value) => self.assignment(*slot, value),
            Op::Signal { signal, reverted: _ } => self.write(Resource::Signal(*signal)),
            Op::Run { call, then } => {
                self.call(call);
                self.blocks(*then);
            }
            Op::Cue(timeline) | Op::Stop(timeline) => self.write(Resource::Timeline(*timeline)),
            Op::StartQuest(quest) | Op::EndQuest(quest, _) => self.write(Resource::Quest(*quest)),
            Op::RunFlow { flow, arguments, then } => {
                self.write(Resource::Flow(*flow));
                self.exprs(arguments.iter().map(|(_, value)| value));
                self.blocks(*then);
            }
            Op::Talk(section) => {
                self.compiler.program.dialogue.talks = true;
                self.write(Resource::Section(*section));
            }
            Op::EndTalk => self.write(Resource::AnySection),
            Op::Remark(section) => self.write(Resource::Remark(*section)),
            Op::Evaluate(expr) | Op::SetParameter(_, _, expr) => self.expr(expr),
            Op::StartMission(mission) => {
                self.expr(&Expr::Free(*mission));
                self.write(Resource::Mission(*mission));
            }
            Op::Cheat(mission) => {
                self.write(Resource::Mission(*mission));
                self.write(Resource::Hands);
            }
            Op::Place(mission, _) => {
                self.write(Resource::Mission(*mission));
                self.write(Resource::Hands);
                self.access.needs_player = true;
            }
            Op::CloneRoom(mission) | Op::Mark(mission, _) => self.write(Resource::Mission(*mission)),
            Op::SendPlayers(poses) => {
                self.expr(poses);
                self.read(Resource::Players);
                self.moves_players();
                // Where they go is known only at run time, so it may be back from any corrupt room.
                for mission in self.with_corrupt_rooms() {
                    self.change(Resource::Mission(mission));
                }
            }
            Op::Sound { sound: _, gain: _ } | Op::Noise(_) => {}
            Op::Script(script, arguments) => {
                self.exprs(arguments);
                self.set_by_game(&self.compiler.program.declared.scripts[*script].sets.clone());
            }
            Op::Spawn { template, position: _, into: _ } => {
                if !self.compiler.program.levels.carried[*template].is_empty() {
                    self.write(Resource::Carriers);
                }
            }
            Op::Despawn(object) => {
                self.expr(object);
                // Which object goes is known only at run time, so it may be any that carries a volume.
                if self.compiler.program.levels.carried.values().any(|volumes| !volumes.is_empty()) {
                    self.write(Resource::Carriers);
                }
            }
            Op::Teleport(_) => {
                self.moves_players();
                self.access.needs_player = true;
            }
            Op::Return(spawn_point) => {
                self.expr(spawn_point);
                self.moves_players();
            }
            Op::Move(..) => self.change(Resource::Hands),
            Op::SpawnCopy(spawner, at) => {
                let objects = &self.compiler.program.levels.objects;
                let copies = objects[*spawner].children.iter().map(|it| &objects[*it]).filter(|it| it.is_a_copy);
                for flag in Vec::from_iter(copies.filter_map(|copy| copy.present)) {
                    self.change(Resource::Slot(flag));
                }
                if at.is_some() {
                    self.change(Resource::Hands);
                }
            }
            Op::Release => {
                self.write(Resource::Hands);
                self.access.needs_player = true;
            }
            Op::If(condition, then, otherwise) => {
                self.expr(condition);
                self.ops(then);
                self.ops(otherwise);
            }
            Op::After(_, block) => self.blocks([*block]),
            Op::End(ending) => self.write(Resource::Ending(*ending)),
            Op::Tell(agent, ops) => self.for_agent(*agent, |it| it.ops(ops)),
            Op::Refit(agent, Refit::Part(..) | Refit::Core(_) | Refit::Awake(_)) => self.write(Resource::Agent(*agent)),
            Op::Refit(agent, Refit::Repair) => {
                self.write(Resource::Agent(*agent));
                self.for_agent(*agent, |it| it.write(Resource::Carried));
            }
            Op::Carry(_) => {
                self.read(Resource::OwnAgent);
                self.write(Resource::Carried);
            }
            Op::Inventory(_) => {
                self.all_items();
                self.access.needs_player = true;
            }
            Op::Queue(op) => self.queue_op(op),
            Op::Match(op) => self.match_op(op),
        }
    }

    fn queue_op(&mut self, op: &QueueOp) {
        self.change(Resource::Matches);
        self.access.needs_player |= match op {
            QueueOp::Join(_) | QueueOp::Leave | QueueOp::Vote(_) => true,
            QueueOp::Launch(_) | QueueOp::Open(..) => false,
        };
    }

    fn match_op(&mut self, op: &MatchOp) {
        self.read(Resource::Matches);
        self.access.needs_match = true;
        match op {
            // These two change nothing of the match.
            MatchOp::ForEachPlayer(ops) => {
                let needed_player = self.access.needs_player;
                self.ops(ops);
                self.access.needs_player = needed_player;
                return;
            }
            MatchOp::Message(whom, _) => return self.whom(*whom),

            MatchOp::SetPhase(phase) => self.write(Resource::Phase(*phase)),
            MatchOp::End(winner) => {
                self.write(Resource::Phase(Phase::Ending));
                self.access.needs_player |= matches!(winner, Winner::Player);
            }
            MatchOp::Round(by) => {
                self.expr(by.amount());
                self.write(Resource::Round);
            }
            MatchOp::AssignTeam(_) | MatchOp::Status(_) => self.access.needs_player = true,
            MatchOp::Score(whom, by) => {
                self.whom(*whom);
                self.expr(by.amount());
            }
            MatchOp::Kill(_) => {
                self.compiler.program.minigames.credits_kills = true;
                self.access.needs_player = true;
            }
            MatchOp::Lives(by) => {
                self.expr(by.amount());
                self.access.needs_player = true;
            }
            MatchOp::ObjectiveProgress(_, by) => self.expr(by.amount()),
            MatchOp::SpawnPoint(whom, _) => self.whom(*whom),
            MatchOp::Respawn => {
                // It takes the player's mount away.
                self.write(Resource::Carriers);
                self.moves_players();
                self.access.needs_player = true;
            }
            MatchOp::Spawn(_, _, purpose) => {
                self.write(Resource::Carriers);
                match purpose {
                    Purpose::Pickup(item, _) => self.pickup(*item),
                    Purpose::Npc(_) => {}
                    Purpose::Mount => {
                        self.moves_players();
                        self.access.needs_player = true;
                    }
                }
            }
            MatchOp::ResetScores
            | MatchOp::Timer { timer: _, running: _ }
            | MatchOp::ObjectiveStatus(..)
            | MatchOp::Blocks(..) => {}
        }
        self.write(Resource::Matches);
    }

    pub fn assignment(&mut self, slot: Ix<Slot>, value: &Expr) {
        self.write(Resource::Slot(slot));
        self.expr(value);
    }

    pub fn call(&mut self, Call { timeline, root: _, arguments }: &Call) {
        self.write(Resource::Timeline(*timeline));
        self.exprs(arguments.iter().map(|(_, value)| value));
    }

    fn whom(&mut self, whom: Whom) {
        self.access.needs_player |= match whom {
            Whom::Player | Whom::Team(None) => true,
            Whom::Team(Some(_)) | Whom::Everyone => false,
        };
    }

    /// The item goes to whoever comes by later, so this needs no player.
    fn pickup(&mut self, item: Ix<Item>) {
        self.access.writes.insert(Resource::Slot(self.compiler.program.declared.items[item]));
    }

    /// The copy that is kept of a player's items counts as part of them.
    fn all_items(&mut self) {
        let items = self.compiler.program.declared.items.values().map(|slot| Resource::Slot(*slot));
        self.access.reads.extend(items.clone());
        self.access.writes.extend(items);
    }

    /// What the game may set as it carries out a command. It has a player at hand, even where the effect has none.
    fn set_by_game(&mut self, slots: &[Ix<Slot>]) {
        self.access.writes.extend(slots.iter().copied().map(Resource::Slot));
    }

    fn moves_players(&mut self) {
        self.compiler.program.levels.teleports = true;
        self.write(Resource::Positions);
    }
}

/// Conditions and values.
impl Recorder<'_, '_> {
    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        for expr in exprs {
            self.expr(expr);
        }
    }

    pub fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Believes(agent, test) => self.for_agent(*agent, |it| it.expr(test)),
            _ => self.exprs(expr.parts()),
        }
        match expr {
            Expr::Slot(slot) | Expr::Sighting(slot) => self.read(Resource::Slot(*slot)),
            Expr::Formula(formula) => self.access.include(&self.compiler.program.formulas[*formula].access),
            Expr::Socket(..) => self.read(Resource::OwnAgent),
            Expr::Agent(agent, _) => self.read(Resource::Agent(*agent)),
            Expr::At(graph, _) => self.read(graph.resource()),
            Expr::Reached(mission, _) | Expr::Used(mission, _) | Expr::Cloned(mission) => {
                self.read(Resource::Mission(*mission));
            }
            Expr::Progress(quest) => {
                self.compiler.program.machines.counted.insert(Graph::Quest(*quest));
                self.read(Resource::Quest(*quest));
            }
            Expr::QuestIs(quest, _) => self.read(Resource::Quest(*quest)),
            Expr::Free(mission) => {
                self.read(Resource::Mission(*mission));
                let rivals = self.with_corrupt_rooms();
                if rivals.contains(mission) {
                    self.access.reads.extend(rivals.into_iter().map(Resource::Mission));
                }
            }
            Expr::Holding(_) => {
                self.read(Resource::Hands);
                self.access.needs_player = true;
            }
            Expr::InLevel(_) => {
                self.read(Resource::Positions);
                self.access.needs_player = true;
            }
            Expr::Match(reading) => self.match_reading(*reading),
            Expr::Section(reading, target) => self.section_reading(*reading, target),
            Expr::BuiltIn(function, _) => self.built_in(*function),
            Expr::Ask(function, _) => self.read(Resource::Function(*function)),
            Expr::Constant(_)
            | Expr::Parameter(_)
            | Expr::Source
            | Expr::Believes(..)
            | Expr::Pick(_)
            | Expr::Raw(..)
            | Expr::Not(_)
            | Expr::All(_)
            | Expr::Any(_)
            | Expr::Binary(..) => {}
        }
    }

    fn match_reading(&mut self, reading: Reading) {
        self.read(Resource::Matches);
        self.access.needs_match = true;
        self.access.needs_player |= match reading {
            Reading::TakesPart(_) | Reading::Status(_) | Reading::Score | Reading::Lives => true,
            Reading::Team(team, reading) => team.is_none() || reading == TeamReading::HasPlayer,
            Reading::Phase(_)
            | Reading::Round
            | Reading::WinConditionMet
            | Reading::TimerElapsed(_)
            | Reading::Objective(..) => false,
        };
    }

    fn section_reading(&mut self, reading: SectionReading, target: &Target) {
        let section = match target {
            Target::Section(section) => Some(*section),
            Target::Computed(_) => None,
        };
        self.read(section.map_or(Resource::AnySection, Resource::Section));
        match reading {
            SectionReading::Visits | SectionReading::Plays => {
                self.compiler.program.dialogue.visits_read.insert(section);
            }
            SectionReading::Available => {}
        }
    }

    fn built_in(&mut self, function: BuiltIn) {
        use BuiltIn::*;
        match function {
            Dice | Between | Random => self.read(Resource::Chance),
            PlayerCount => self.read(Resource::Players),
            Min | Max | Abs | Floor | Ceil | Round | RoundEven | RoundTo | Trunc | Number => {}
        }
    }
}

impl Recorder<'_, '_> {
    pub fn blocks(&mut self, blocks: impl IntoIterator<Item = Ix<Block>>) {
        for block in blocks {
            self.access.include(&self.compiler.program.blocks[block].access);
        }
    }

    pub fn guards(&mut self, guards: &[Ix<Guard>]) {
        for guard in guards {
            self.access.include(&self.compiler.program.guards[*guard].access);
        }
    }

    fn for_agent(&mut self, agent: Ix<content::Agent>, record: impl FnOnce(&mut Self)) {
        let outer = self.host.replace(agent);
        record(self);
        self.host = outer;
    }

    fn read(&mut self, resource: Resource) {
        self.note_owner(resource);
        self.access.reads.insert(resource);
    }

    fn write(&mut self, resource: Resource) {
        self.note_owner(resource);
        self.access.writes.insert(resource);
    }

    fn change(&mut self, resource: Resource) {
        self.read(resource);
        self.write(resource);
    }

    /// Quests, missions and sections are asked of the project, since they may be still to be compiled.
    fn note_owner(&mut self, resource: Resource) {
        let compiler = &*self.compiler;
        let is_a_fact = matches!(resource, Resource::Slot(slot) if compiler.program.slots[slot].scope == Scope::Agent);
        if is_a_fact || matches!(resource, Resource::OwnAgent | Resource::Carried) {
            self.access.hosts.insert(self.host);
        }
        let owner = match resource {
            Resource::Slot(slot) => {
                let scope = compiler.program.slots[slot].scope;
                self.access.needs_match |= scope == Scope::Instance;
                Some(if scope == Scope::Player { Owner::Player } else { Owner::Party })
            }
            Resource::Quest(quest) => compiler.content(quest).map(|it| it.owner),
            Resource::Mission(mission) => compiler.content(mission).map(|it| it.owner),
            Resource::Section(section) | Resource::Remark(section) => {
                let dialogue = compiler.project.get::<content::Dialogue>(&compiler.site_of(section).truncated(0));
                dialogue.map(|it| it.owner)
            }
            Resource::Signal(_)
            | Resource::Flow(_)
            | Resource::Reply(_)
            | Resource::Timeline(_)
            | Resource::Ending(_)
            | Resource::Function(_)
            | Resource::AnySection
            | Resource::Agent(_)
            | Resource::OwnAgent
            | Resource::Carried
            | Resource::Players
            | Resource::Hands
            | Resource::Positions
            | Resource::Carriers
            | Resource::Matches
            | Resource::Phase(_)
            | Resource::Round
            | Resource::Chance => None,
        };
        self.access.needs_player |= owner == Some(Owner::Player);
    }

    fn with_corrupt_rooms(&self) -> Vec<Ix<Mission>> {
        let all = (0..self.compiler.program.names.all(&Kind::Mission.into()).len()).map(Ix::<Mission>::new);
        all.filter(|it| self.compiler.content(*it).is_some_and(|it| it.corrupt_room.is_some())).collect()
    }
}
