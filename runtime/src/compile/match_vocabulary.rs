//! The parts that the conditions and effects about matches share.

use throughline_schemas::content::{self, Comparison, SpawnPoint, Team, TeamTest, Template, Variable};
use throughline_schemas::expression::Operator;
use throughline_schemas::id::Id;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::{Site, Step};

use super::Compiler;
use super::expression::INT;
use crate::program::{Adjustment, Expr, Ix, Map, MatchOp, Op, Purpose, Reading, Slot, TeamReading, Whom, Winner};

pub fn compare_reading(compiler: &mut Compiler, reading: Reading, is: &Comparison, site: &Site) -> Option<Expr> {
    compare(compiler, Expr::Match(reading), is, site)
}

pub fn compare(compiler: &mut Compiler, number: Expr, is: &Comparison, site: &Site) -> Option<Expr> {
    let (operator, other) = match is {
        Comparison::AtLeast(other) => (Operator::GreaterOrEqual, other),
        Comparison::AtMost(other) => (Operator::LessOrEqual, other),
        Comparison::Exactly(other) => (Operator::Equal, other),
        Comparison::MoreThan(other) => (Operator::Greater, other),
        Comparison::LessThan(other) => (Operator::Less, other),
    };
    Some(Expr::binary(operator, number, compiler.expression(other, &site.join(Step::PAYLOAD), INT)?))
}

pub fn team_condition(compiler: &mut Compiler, team: &Option<Id<Team>>, test: &TeamTest, site: &Site) -> Option<Expr> {
    let (team, payload) = (compiler.resolve_if_given(team, &site.join("team"))?, site.join("test").join(Step::PAYLOAD));
    match test {
        TeamTest::HasPlayer => Some(Expr::Match(Reading::Team(team, TeamReading::HasPlayer))),
        TeamTest::Leads => Some(Expr::Match(Reading::Team(team, TeamReading::Leads))),
        TeamTest::Size(is) => compare_reading(compiler, Reading::Team(team, TeamReading::Size), is, &payload),
        TeamTest::Playing(is) => compare_reading(compiler, Reading::Team(team, TeamReading::Playing), is, &payload),
    }
}

pub fn compile_adjustment(compiler: &mut Compiler, by: &content::Adjustment, site: &Site) -> Option<Adjustment> {
    let mut amount = |amount| compiler.expression(amount, &site.join(Step::PAYLOAD), INT);
    match by {
        content::Adjustment::Add(it) => amount(it).map(Adjustment::Add),
        content::Adjustment::Subtract(it) => amount(it).map(Adjustment::Subtract),
        content::Adjustment::To(it) => amount(it).map(Adjustment::To),
    }
}

pub fn resolve_counter(compiler: &mut Compiler, counter: &Id<Variable>, record: &Site) -> Option<Ix<Slot>> {
    let site = record.join("counter");
    let variable = compiler.resolve_slot(counter, &site)?;
    match compiler.slot_type(variable)? {
        INT => Some(variable),
        other => compiler.report(Code::TYPE_MISMATCH, site, compiler.mismatch(other, INT)),
    }
}

pub fn modify_counter(
    compiler: &mut Compiler,
    counter: &Id<Variable>,
    by: &content::Adjustment,
    site: &Site,
) -> Option<Op> {
    let (counter, by) = (resolve_counter(compiler, counter, site), compile_adjustment(compiler, by, &site.join("by")));
    let counter = counter?;
    let value = match by? {
        Adjustment::Add(amount) => Expr::binary(Operator::Add, Expr::Slot(counter), amount),
        Adjustment::Subtract(amount) => Expr::binary(Operator::Subtract, Expr::Slot(counter), amount),
        Adjustment::To(amount) => amount,
    };
    Some(Op::Set(counter, value))
}

pub fn compile_whom(compiler: &mut Compiler, whom: &content::Whom, site: &Site) -> Option<Whom> {
    Some(match whom {
        content::Whom::Player => Whom::Player,
        content::Whom::PlayersTeam => Whom::Team(None),
        content::Whom::Team(team) => Whom::Team(Some(compiler.resolve(team, &site.join(Step::PAYLOAD))?)),
        content::Whom::Everyone => Whom::Everyone,
    })
}

pub fn compile_winner(compiler: &mut Compiler, winner: &content::Winner, site: &Site) -> Option<Winner> {
    Some(match winner {
        content::Winner::ByTheRules => Winner::ByTheRules,
        content::Winner::Player => Winner::Player,
        content::Winner::Team(team) => Winner::Team(compiler.resolve(team, &site.join(Step::PAYLOAD))?),
        content::Winner::Nobody => Winner::Nobody,
    })
}

/// A map of one minigame, or of any.
pub fn resolve_map(
    compiler: &mut Compiler,
    minigame: Option<Ix<content::Minigame>>,
    name: &str,
    site: &Site,
) -> Option<Ix<Map>> {
    let maps =
        || compiler.program.minigames.maps.iter().filter(|(_, map)| minigame.is_none_or(|it| it == map.minigame));
    if let Some((found, _)) = maps().find(|(_, map)| !name.is_empty() && *map.name == *name.trim()) {
        return Some(found);
    }
    // A file that cannot be read, a misspelt minigame in a tag, or a misspelt start level may be why.
    let is_unplayed =
        compiler.project.start_level().is_none() && compiler.project.all::<content::Level>().next().is_some();
    let is_unread = compiler.has_unread_maps || compiler.project.may_hide(name);
    if is_unplayed || is_unread {
        return None;
    }
    let problem =
        Problem::new(Code::UNKNOWN_REFERENCE, site.clone(), format!("no volume's tags make a map called `{name}`"));
    let problem = problem.suggesting(name, maps().map(|(_, map)| &*map.name));
    compiler.problems.push(problem);
    None
}

pub fn compile_prop(
    compiler: &mut Compiler,
    template: &Id<Template>,
    at: &Id<SpawnPoint>,
    purpose: Option<Purpose>,
    site: &Site,
) -> Option<Op> {
    let (template, at) = (compiler.resolve(template, &site.join("template")), compiler.resolve(at, &site.join("at")));
    let (template, at, purpose) = (template?, at?, purpose?);
    if let Purpose::Pickup(..) = purpose {
        let can_be_entered = !compiler.program.levels.carried[template].is_empty();
        compiler.require(
            can_be_entered,
            site.join("template"),
            "nobody could pick this up: give its template a volume",
        )?;
    }
    Some(Op::Match(MatchOp::Spawn(template, at, purpose)))
}
