//! Compiles a mission's fixed life cycle to a machine.

use throughline_schemas::Time;
use throughline_schemas::content::MissionStage::{Available, Locked, Running, SealHeld, SealPlaced, Solved};
use throughline_schemas::content::{self, Door, Flow, MissionStage, Missions, Object, Objective, Outcome, Owner};
use throughline_schemas::id::Id;
use throughline_schemas::problem::Code;
use throughline_schemas::site::Site;

use super::{Compiler, closing_edges, entries, objectives, operands};
use crate::Value;
use crate::program::{Awaited, Expr, Graph, Ix, Machine, Mission, Op, State, Transition};

/// A mission, with what its stages refer to.
pub struct Plan<'a> {
    pub index: Ix<content::Mission>,
    pub content: &'a content::Mission,
    pub site: Site,
    doors: Vec<Ix<Door>>,
    /// The flow, and the position of its parameter.
    passage: Option<(Ix<Flow>, usize)>,
    /// There and back.
    poses: Option<[Ix<Object>; 2]>,
}

pub fn compile(compiler: &mut Compiler) {
    let mut prerequisites = Vec::new();
    for (site, missions) in compiler.project.all::<Missions>() {
        let passage = missions.teleport.as_ref().and_then(|passage| {
            let site = site.join("teleport");
            let flow = compiler.resolve(&passage.flow, &site.join("flow"))?;
            Some((flow, operands::resolve_object_parameter(compiler, &passage.parameter, &site.join("parameter"))?))
        });
        for (site, mission) in entries(&site, "missions", &missions.missions) {
            let before = entries(&site, "prerequisites", &mission.prerequisites);
            let before: Vec<_> = before.filter_map(|(site, id)| compiler.resolve(id, &site)).collect();
            let plan = make_plan(compiler, mission, passage, site);
            let compiled = compile_mission(compiler, &plan, &before);
            compiler.program.machines.missions.push(compiled);
            prerequisites.push((plan, before));
        }
    }
    let before = |mission: usize| prerequisites[mission].1.iter().map(|it| it.position()).collect();
    for (from, to) in closing_edges(prerequisites.len(), before) {
        let (Plan { content, site, .. }, other) = (&prerequisites[from].0, &prerequisites[to].0.content.id);
        let entry = content.prerequisites.iter().position(|id| id == other).unwrap_or_default();
        let message = format!("`{other}` cannot be finished before this mission, which it waits for");
        compiler.report::<()>(Code::CYCLE, site.item("prerequisites", entry), message);
    }
}

fn make_plan<'a>(
    compiler: &mut Compiler<'a>,
    content: &'a content::Mission,
    passage: Option<(Ix<Flow>, usize)>,
    site: Site,
) -> Plan<'a> {
    let is_shared = content.seal.is_some()
        || content.corrupt_room.is_some()
        || !content.doors.is_empty()
        || !matches!(content.objective, Objective::Click(_) | Objective::Conditions(_));
    let message = "players share pieces, doors, corrupt rooms and seals, so this mission belongs to the party";
    compiler.require(content.owner == Owner::Party || !is_shared, site.join("owner"), message);
    for (field, effects) in [SealHeld, SealPlaced].map(|stage| content.hook(stage)) {
        compiler.require(content.seal.is_some() || effects.is_empty(), site.join(field), "this mission has no seal");
    }
    let poses = content.corrupt_room.as_ref().and_then(|room| {
        let site = site.join("corrupt_room");
        compiler.resolve(&room.room, &site.join("room"));
        let there = compiler.resolve(&room.there, &site.join("there"));
        let back = compiler.resolve(&room.back, &site.join("back"));
        Some([there?, back?])
    });
    let doors = entries(&site, "doors", &content.doors).filter_map(|(site, id)| compiler.resolve(id, &site)).collect();
    Plan { index: Ix::new(compiler.program.machines.missions.len()), content, site, doors, passage, poses }
}

fn compile_mission(compiler: &mut Compiler, plan: &Plan, prerequisites: &[Ix<content::Mission>]) -> Mission {
    let Plan { index, content, ref site, .. } = *plan;
    let (objective, pieces) = objectives::compile_objective(compiler, plan);
    let (seal, mut objective) = (objectives::compile_seal(compiler, plan), Some(objective));
    let stages = MissionStage::ALL.into_iter().filter(|stage| *stage <= content.last_stage());
    let states = stages.map(|stage| {
        let guard = match stage {
            Locked => Expr::All(prerequisites.iter().filter_map(|it| finished(compiler, *it)).collect()),
            Available => Expr::Free(index),
            Solved => seal.map_or(Expr::constant(false), |(seal, _)| Expr::Holding(seal)),
            SealHeld => seal.map_or(Expr::constant(false), |(seal, _)| Expr::Used(index, seal)),
            Running | SealPlaced => Expr::constant(true),
        };
        let leads_on = stage < content.last_stage() && (stage != Available || content.automatic);
        let transition = leads_on.then(|| Transition {
            to: Ix::new(stage as usize + 1),
            cause: compiler.cause(site),
            after: Time::ZERO,
            awaits: Awaited::Tasks,
            guard: Some(compiler.guard_of(guard, site)),
        });
        let (field, effects) = content.hook(stage);
        let mut ops = duties(compiler, plan, stage);
        ops.extend(compiler.effects(effects, &site.join(field)));
        let on_enter = compiler.block_of(ops, &site.join(field));
        State {
            id: stage.id().into(),
            cause: compiler.cause(site),
            ends: (stage == content.last_stage()).then_some(Outcome::Success),
            on_enter,
            early: None,
            journal: None,
            on_exit: None,
            plays: None,
            tasks: if stage == Running { Vec::from_iter(objective.take()) } else { Vec::new() },
            transitions: transition.into_iter().collect(),
        }
    });
    let states = states.collect();
    let access = compiler.access_of(|recorder| recorder.machine(Graph::Mission(index), &states));
    let machine = Machine {
        states,
        id: content.id.shared(),
        title: content.title.as_str().into(),
        cause: compiler.cause(site),
        owner: content.owner,
        start: Some(Locked.into()),
        automatic: true,
        rules: Default::default(),
        parameters: Vec::new(),
        access,
    };
    let room = content.corrupt_room.as_ref().zip(plan.poses).map(|(it, poses)| (it.room.shared(), poses));
    let (last_stage, has_doors) = (content.last_stage(), !plan.doors.is_empty());
    Mission { machine, last_stage, pieces, seal, room, has_doors, cheat: content.cheat }
}

/// What reaching a stage does by itself, before the author's effects.
fn duties(compiler: &Compiler, plan: &Plan, stage: MissionStage) -> Vec<Op> {
    let mut ops = Vec::new();
    if stage == Running || stage == plan.content.last_stage().min(SealHeld) {
        ops.extend(plan.doors.iter().map(|door| Op::Set(compiler.slot(*door), Expr::constant(stage == Running))));
    }
    match (stage, plan.poses) {
        (Running, Some([there, _])) => {
            // A cheat passes through this stage, and is past it by now.
            let is_played = Expr::At(Graph::Mission(plan.index), Running.into());
            let go = vec![Op::CloneRoom(plan.index), travel_op(compiler, plan, there)];
            ops.push(Op::If(is_played, go, Vec::new()));
        }
        (Solved, Some([_, back])) => {
            ops.push(Op::If(Expr::Cloned(plan.index), vec![travel_op(compiler, plan, back)], Vec::new()));
        }
        _ => {}
    }
    ops
}

fn travel_op(compiler: &Compiler, plan: &Plan, poses: Ix<Object>) -> Op {
    let poses = Expr::Constant(Value::Object(compiler.program.id(poses)));
    match plan.passage {
        Some((flow, parameter)) => Op::RunFlow { flow, arguments: vec![(parameter, poses)], then: None },
        None => Op::SendPlayers(poses),
    }
}

fn finished(compiler: &Compiler, mission: Ix<content::Mission>) -> Option<Expr> {
    Some(Expr::Reached(mission, compiler.content(mission)?.last_stage()))
}

/// The mission of a condition about one of its stages.
pub fn mission_with(
    compiler: &mut Compiler,
    id: &Id<content::Mission>,
    stage: MissionStage,
    site: &Site,
) -> Option<Ix<content::Mission>> {
    let mission = compiler.resolve(id, &site.join("mission"))?;
    let possible = stage <= compiler.content(mission)?.last_stage();
    compiler.require(possible, site.join("stage"), "that mission has no seal")?;
    Some(mission)
}
