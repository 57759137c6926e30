//! The parts that the conditions and effects about matches share, and what each of them touches.

use throughline_schemas::content::{
    self, Comparison, Phase, SpawnPoint, Team, TeamTest, Template, ValueType, Variable,
};
use throughline_schemas::expression::Operator;
use throughline_schemas::id::Id;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::{Site, Step};

use super::Compiler;
use super::expression::Type;
use crate::program::{
    Adjustment, Expr, InventoryOp, Ix, Map, MatchOp, Op, Purpose, QueueOp, Reading, Resource, TeamReading, Whom, Winner,
};

const INT: Type = Type::Plain(ValueType::Int);

impl QueueOp {
    pub(super) fn recorded(self, compiler: &mut Compiler) -> Op {
        compiler.access.reads.insert(Resource::Matches);
        compiler.access.writes.insert(Resource::Matches);
        compiler.access.needs_player |= matches!(self, Self::Join(_) | Self::Leave | Self::Vote(_));
        Op::Queue(self)
    }
}

impl MatchOp {
    pub(super) fn recorded(self, compiler: &mut Compiler) -> Op {
        if matches!(self, Self::Respawn | Self::Spawn(.., Purpose::Mount)) {
            compiler.moves_players();
        }
        compiler.program.credits_kills |= matches!(self, Self::Kill(_));
        let access = &mut compiler.access;
        access.needs_match = true;
        access.needs_player |= self.needs_player();
        access.reads.insert(Resource::Matches);
        access
            .writes
            .extend((!matches!(self, Self::ForEachPlayer(_) | Self::Message(..))).then_some(Resource::Matches));
        access.writes.extend(match self {
            Self::SetPhase(phase) => Some(Resource::Phase(phase)),
            Self::End(_) => Some(Resource::Phase(Phase::Ending)),
            Self::Round(_) => Some(Resource::Round),
            Self::Spawn(..) => Some(Resource::Carriers),
            _ => None,
        });
        Op::Match(self)
    }

    fn needs_player(&self) -> bool {
        match self {
            Self::Score(whom, _) | Self::SpawnPoint(whom, _) | Self::Message(whom, _) => {
                matches!(whom, Whom::Player | Whom::Team(None))
            }
            Self::End(winner) => matches!(winner, Winner::Player),
            Self::Spawn(.., purpose) => *purpose == Purpose::Mount,
            Self::AssignTeam(_) | Self::Status(_) | Self::Kill(_) | Self::Lives(_) | Self::Respawn => true,
            Self::SetPhase(_)
            | Self::Round(_)
            | Self::ForEachPlayer(_)
            | Self::ResetScores
            | Self::Timer { .. }
            | Self::ObjectiveStatus(..)
            | Self::ObjectiveProgress(..)
            | Self::Blocks(..) => false,
        }
    }
}

impl Compiler<'_> {
    pub fn reading(&mut self, reading: Reading) -> Expr {
        use Reading::{Lives, Score, Status, TakesPart, Team};
        self.access.reads.insert(Resource::Matches);
        self.access.needs_match = true;
        self.access.needs_player |= matches!(
            reading,
            TakesPart(_) | Status(_) | Score | Lives | Team(None, _) | Team(_, TeamReading::HasPlayer)
        );
        Expr::Match(reading)
    }

    pub fn compare_reading(&mut self, reading: Reading, is: &Comparison, site: &Site) -> Option<Expr> {
        let reading = self.reading(reading);
        self.compare(reading, is, site)
    }

    pub fn compare(&mut self, number: Expr, is: &Comparison, site: &Site) -> Option<Expr> {
        let (operator, other) = match is {
            Comparison::AtLeast(other) => (Operator::GreaterOrEqual, other),
            Comparison::AtMost(other) => (Operator::LessOrEqual, other),
            Comparison::Exactly(other) => (Operator::Equal, other),
            Comparison::MoreThan(other) => (Operator::Greater, other),
            Comparison::LessThan(other) => (Operator::Less, other),
        };
        Some(Expr::binary(operator, number, self.expression(other, &site.join(Step::PAYLOAD), INT)?))
    }

    pub fn team_condition(&mut self, team: &Option<Id<Team>>, test: &TeamTest, site: &Site) -> Option<Expr> {
        let (team, payload) = (self.resolve_if_given(team, &site.join("team"))?, site.join("test").join(Step::PAYLOAD));
        match test {
            TeamTest::HasPlayer => Some(self.reading(Reading::Team(team, TeamReading::HasPlayer))),
            TeamTest::Leads => Some(self.reading(Reading::Team(team, TeamReading::Leads))),
            TeamTest::Size(is) => self.compare_reading(Reading::Team(team, TeamReading::Size), is, &payload),
            TeamTest::Playing(is) => self.compare_reading(Reading::Team(team, TeamReading::Playing), is, &payload),
        }
    }

    pub fn adjustment(&mut self, by: &content::Adjustment, site: &Site) -> Option<Adjustment> {
        let mut amount = |amount| self.expression(amount, &site.join(Step::PAYLOAD), INT);
        match by {
            content::Adjustment::Add(it) => amount(it).map(Adjustment::Add),
            content::Adjustment::Subtract(it) => amount(it).map(Adjustment::Subtract),
            content::Adjustment::To(it) => amount(it).map(Adjustment::To),
        }
    }

    pub fn counter(&mut self, counter: &Id<Variable>, record: &Site) -> Option<Ix<Variable>> {
        let site = record.join("counter");
        let variable = self.resolve(counter, &site)?;
        match self.slot_type(self.program.variables[variable])? {
            INT => Some(variable),
            other => self.report(Code::TYPE_MISMATCH, site, self.mismatch(other, INT)),
        }
    }

    pub fn modify_counter(&mut self, counter: &Id<Variable>, by: &content::Adjustment, site: &Site) -> Option<Op> {
        let (counter, by) = (self.counter(counter, site), self.adjustment(by, &site.join("by")));
        let counter = counter?;
        let value = match by? {
            Adjustment::Add(amount) => Expr::binary(Operator::Add, Expr::Slot(self.read(counter)), amount),
            Adjustment::Subtract(amount) => Expr::binary(Operator::Subtract, Expr::Slot(self.read(counter)), amount),
            Adjustment::To(amount) => amount,
        };
        Some(Op::Set(self.write(counter), value))
    }

    pub fn whom(&mut self, whom: &content::Whom, site: &Site) -> Option<Whom> {
        Some(match whom {
            content::Whom::Player => Whom::Player,
            content::Whom::PlayersTeam => Whom::Team(None),
            content::Whom::Team(team) => Whom::Team(Some(self.resolve(team, &site.join(Step::PAYLOAD))?)),
            content::Whom::Everyone => Whom::Everyone,
        })
    }

    pub fn winner(&mut self, winner: &content::Winner, site: &Site) -> Option<Winner> {
        Some(match winner {
            content::Winner::ByTheRules => Winner::ByTheRules,
            content::Winner::Player => Winner::Player,
            content::Winner::Team(team) => Winner::Team(self.resolve(team, &site.join(Step::PAYLOAD))?),
            content::Winner::Nobody => Winner::Nobody,
        })
    }

    /// A map of one minigame, or of any.
    pub fn map(&mut self, minigame: Option<Ix<content::Minigame>>, name: &str, site: &Site) -> Option<Ix<Map>> {
        let maps = || self.program.maps.iter().filter(|(_, map)| minigame.is_none_or(|it| it == map.minigame));
        if let Some((found, _)) = maps().find(|(_, map)| !name.is_empty() && *map.name == *name.trim()) {
            return Some(found);
        }
        // A file that cannot be read, a misspelt minigame in a tag, or a misspelt start level may be why.
        let is_tag = |site: &Site| site.parent().path.last() == Some(&"tags".into());
        let is_unplayed = self.project.start_level().is_none() && self.project.all::<content::Level>().next().is_some();
        let is_unread = self.has_unread_maps || self.project.may_hide(name);
        if is_unplayed || is_unread || self.problems.iter().any(|problem| is_tag(&problem.site)) {
            return None;
        }
        let problem =
            Problem::new(Code::UNKNOWN_REFERENCE, site.clone(), format!("no volume's tags make a map called `{name}`"));
        let problem = problem.suggesting(name, maps().map(|(_, map)| &*map.name));
        self.problems.push(problem);
        None
    }

    pub fn prop(
        &mut self,
        template: &Id<Template>,
        at: &Id<SpawnPoint>,
        purpose: Option<Purpose>,
        site: &Site,
    ) -> Option<Op> {
        let (template, at) = (self.resolve(template, &site.join("template")), self.resolve(at, &site.join("at")));
        let (template, at, purpose) = (template?, at?, purpose?);
        if let Purpose::Pickup(item, _) = purpose {
            let can_be_entered = !self.program.carried[template].is_empty();
            self.require(
                can_be_entered,
                site.join("template"),
                "nobody could pick this up: give its template a volume",
            )?;
            self.access.writes.insert(Resource::Slot(self.program.items[item]));
        }
        Some(MatchOp::Spawn(template, at, purpose).recorded(self))
    }

    pub fn inventory(&mut self, op: InventoryOp) -> Op {
        self.touch_all_items();
        self.access.needs_player = true;
        Op::Inventory(op)
    }

    /// The copy that is kept of a player's items counts as part of them.
    pub fn touch_all_items(&mut self) {
        let items = || self.program.items.values().copied().map(Resource::Slot);
        self.access.reads.extend(items());
        self.access.writes.extend(items());
    }
}
