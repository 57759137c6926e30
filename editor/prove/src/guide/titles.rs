//! What a designer calls the things that happen, and the facts that they need.

use throughline_runtime::internal::{Domain, Graph, Hook, Ix, Occasion, Role};
use throughline_schemas::content::{self, Level, MissionStage, Object, Room, Row, Verb};
use throughline_schemas::site::Site;

use super::Id;
use crate::game::{Game, Help};
use crate::ground::Sector;
use crate::leaning::lean;
use crate::progression::{Drive, Fact, Outlook, Progression, Quantity, Shortfall, Snapshot, Subject, Trigger};
use crate::replay::room;

#[derive(Clone, Copy)]
pub struct Titles<'g> {
    pub game: &'g Game<'g>,
    pub progression: &'g Progression,
}

impl Titles<'_> {
    /// With where it is written. `None` for what is only a part of something else.
    pub fn of(&self, index: Id) -> Option<(String, Option<Site>)> {
        let (analysis, program, happening) =
            (self.game.analysis, self.game.analysis.compiled, &self.progression[index]);
        let mut site = happening.subject.site(program).cloned();
        let title = match happening.subject {
            Subject::Start => "Start".into(),
            Subject::Nothing => {
                let Drive::Step(trigger) = &happening.drive else { return None };
                let title;
                (title, site) = self.step(trigger)?;
                title
            }
            Subject::Place(sector) => {
                let (name, level) = (self.place(sector), &analysis.levels[&self.game.ground[sector].level].content);
                site = match program.find::<Room>(&name).filter(|_| room(self.game, sector).is_some()) {
                    Some(room) => Some(program.definition(room).site.clone()),
                    None => analysis.project.find::<Level>(&level.id).map(|(site, _)| site),
                };
                format!("reach {name}")
            }
            Subject::Hook(hook) => self.hook(index, hook),
            Subject::State(graph @ Graph::Mission(_), stage) if stage == MissionStage::Solved.into() => {
                format!("solve {}", program.machines.get(graph).id)
            }
            Subject::State(graph, state) => {
                let machine = program.machines.get(graph);
                format!("{}: {}", machine.id, machine.states[state].id)
            }
            Subject::Section(section) => format!("talk: {}", program.id(section)),
            Subject::Line(beat) if happening.is_a_choice() => {
                let row = program.dialogue.beats[beat].cause.site();
                site = Some(row.parent());
                format!("“{}”", row.ancestors().find_map(|it| analysis.project.get::<Row>(&it)?.is.line())?.text.0)
            }
            Subject::Row(_) | Subject::Line(_) => return None,
            Subject::Ending(ending) => Self::ending(&program.id(ending), happening.is_a_loss(program)),
        };
        Some((title, site.map(|site| program.expansion.instance(&site).unwrap_or(site))))
    }

    pub fn ending(name: &str, is_a_loss: bool) -> String {
        format!("{}: {name}", if is_a_loss { "loss" } else { "ending" })
    }

    /// The steps that set off no hook.
    fn step(&self, trigger: &Trigger) -> Option<(String, Option<Site>)> {
        let program = self.game.analysis.compiled;
        let site = |object: Ix<Object>| Some(program.definition(object).site.clone());
        match *trigger {
            Trigger::Paint(object) => Some((format!("paint {}", program.id(object)), site(object))),
            Trigger::Open(object, file) => {
                let file_id = &program.levels.objects[object].content.terminal.as_ref()?.files[file.position()].id;
                let site = site(object).map(|it| it.join("terminal").item("files", file.position()));
                Some((format!("open {file_id} on {}", program.id(object)), site))
            }
            Trigger::Solve(question) => {
                Some((format!("solve {}", program.id(question)), Some(program.definition(question).site.clone())))
            }
            Trigger::Game(ref help @ (Help::Raise(_) | Help::Set(_))) => {
                let lean = lean(self.game, help, None);
                Some((lean.condition.replace('`', ""), lean.site))
            }
            Trigger::Handle(..) | Trigger::Walk(..) | Trigger::Release | Trigger::Abandon(_) | Trigger::Game(_) => None,
        }
    }

    fn hook(&self, happening: Id, hook: Ix<Hook>) -> String {
        let hook = &self.game.analysis.compiled.levels.hooks[hook];
        let held = || self.progression[happening].needs.required_facts().find_map(|it| self.held(self.fact(it)));
        match hook.on {
            Occasion::Object(_, Verb::Use) if let Some(held) = held() => format!("use {held} on {}", hook.owner),
            Occasion::Object(_, verb) => format!("{} {}", format!("{verb:?}").to_lowercase(), hook.owner),
            Occasion::Volume(_, content::Trigger::Enter) => format!("enter {}", hook.owner),
            Occasion::Volume(_, content::Trigger::Exit) => format!("leave {}", hook.owner),
            Occasion::Volume(..) | Occasion::Level(..) => format!("{}: {}", hook.owner, hook.id),
        }
    }

    fn fact(&self, fact: Ix<Fact>) -> Fact {
        self.progression.facts[fact]
    }

    fn held(&self, fact: Fact) -> Option<String> {
        let is_of_the_hand = self.progression.facts.scales[fact.quantity].quantity == Quantity::Hand;
        let position = usize::try_from(fact.least - 1).ok().filter(|_| is_of_the_hand && fact.least == fact.most)?;
        Some(self.game.analysis.compiled.id(Ix::<Object>::new(position)).to_string())
    }

    /// Its room, or else its level.
    pub fn place(&self, sector: Ix<Sector>) -> String {
        let level = &self.game.analysis.levels[&self.game.ground[sector].level];
        room(self.game, sector).unwrap_or_else(|| level.content.id.to_string())
    }

    /// A happening if it has a title, and else the nearest one with a title that it leads to.
    pub fn owner(&self, happening: Id) -> Option<Id> {
        let (mut found, mut next) = (vec![happening], 0);
        while let Some(&happening) = found.get(next) {
            if self.of(happening).is_some() {
                return Some(happening);
            }
            let sequels = self.progression[happening].sequels.iter().filter(|it| !found.contains(it));
            found.extend(Vec::from_iter(sequels.copied()));
            next += 1;
        }
        None
    }

    /// A fact as what something "needs". `None` for one that no author has written.
    pub fn needed(&self, fact: Ix<Fact>) -> Option<String> {
        let (program, facts, fact) = (self.game.analysis.compiled, &self.progression.facts, self.fact(fact));
        let scale = facts.scales[fact.quantity];
        let amount = match (fact.least > scale.least, fact.most < scale.most) {
            _ if fact.least == fact.most => fact.least.to_string(),
            (true, true) => format!("{} to {}", fact.least, fact.most),
            (true, false) => format!("at least {}", fact.least),
            (false, _) => format!("at most {}", fact.most),
        };
        match scale.quantity {
            Quantity::Slot(slot) => {
                let (slot, is_set) = (&program.slots[slot], fact.least > 0);
                Some(match (slot.role, &slot.domain) {
                    (Role::Item, _) if fact.least == 1 && fact.most == scale.most => format!("`{}`", slot.name),
                    (Role::Item, _) => format!("{amount} of `{}`", slot.name),
                    (Role::Tag, _) => format!("the tag `{}`{}", slot.name, if is_set { "" } else { " to be gone" }),
                    (Role::Lock, _) => format!("`{}` {}", slot.name, if is_set { "locked" } else { "unlocked" }),
                    (Role::Variable, Domain::Bool) => format!("`{}` to be {is_set}", slot.name),
                    (Role::Variable, Domain::Text | Domain::Cases(_)) => format!("another value of `{}`", slot.name),
                    (Role::Variable, _) => format!("`{}` to be {amount}", slot.name),
                    _ => return None,
                })
            }
            Quantity::Machine(graph) => {
                let machine = program.machines.get(graph);
                let (_, state) = machine.states.iter().find(|(it, _)| fact.has(facts.state_number(graph, *it)))?;
                Some(format!("`{}` at `{}`", machine.id, state.id))
            }
            Quantity::Task(graph, state, task) => {
                Some(format!("the task `{}`", program.machines.get(graph).states[state].tasks[task].id))
            }
            Quantity::Hand => Some(format!("`{}` in hand", self.held(fact)?)),
            _ => None,
        }
    }

    /// Why some targets are out of reach, as a clause.
    pub fn cause(&self, outlook: &Outlook, now: &Snapshot, targets: &[Id]) -> Option<String> {
        self.progression.shortfalls(outlook, now, targets).into_iter().find_map(|Shortfall { happening, fact }| {
            let (needed, (title, _)) = (self.needed(fact)?, self.of(self.owner(happening)?)?);
            Some(format!("`{title}` needs {needed}, and no play leads to that"))
        })
    }
}
