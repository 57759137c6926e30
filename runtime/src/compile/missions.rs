//! Compiles a mission's fixed life cycle to a machine.

use throughline_schemas::Time;
use throughline_schemas::content::MissionStage::{Available, Locked, Running, SealHeld, SealPlaced, Solved};
use throughline_schemas::content::{self, Door, Flow, MissionStage, Missions, Object, Objective, Outcome, Owner};
use throughline_schemas::id::{Id, Kind};
use throughline_schemas::problem::Code;
use throughline_schemas::site::Site;

use super::{Compiler, closing_edges, entries};
use crate::Value;
use crate::program::{Awaited, Expr, Graph, Ix, Machine, Mission, Op, Resource, State, Transition};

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

impl<'a> Compiler<'a> {
    pub fn missions(&mut self) {
        let mut prerequisites = Vec::new();
        for (site, missions) in self.project.all::<Missions>() {
            let passage = missions.teleport.as_ref().and_then(|passage| {
                let site = site.join("teleport");
                let flow = self.resolve(&passage.flow, &site.join("flow"))?;
                Some((flow, self.object_parameter(&passage.parameter, &site.join("parameter"))?))
            });
            for (site, mission) in entries(&site, "missions", &missions.missions) {
                let before = entries(&site, "prerequisites", &mission.prerequisites);
                let before: Vec<_> = before.filter_map(|(site, id)| self.resolve(id, &site)).collect();
                let plan = self.plan(mission, passage, site);
                let compiled = self.mission(&plan, &before);
                self.program.missions.push(compiled);
                prerequisites.push((plan, before));
            }
        }
        let before = |mission: usize| prerequisites[mission].1.iter().map(|it| it.position()).collect();
        for (from, to) in closing_edges(prerequisites.len(), before) {
            let (Plan { content, site, .. }, other) = (&prerequisites[from].0, &prerequisites[to].0.content.id);
            let entry = content.prerequisites.iter().position(|id| id == other).unwrap_or_default();
            let message = format!("`{other}` cannot be finished before this mission, which it waits for");
            self.report::<()>(Code::CYCLE, site.item("prerequisites", entry), message);
        }
    }

    fn plan(&mut self, content: &'a content::Mission, passage: Option<(Ix<Flow>, usize)>, site: Site) -> Plan<'a> {
        let is_shared = content.seal.is_some()
            || content.corrupt_room.is_some()
            || !content.doors.is_empty()
            || !matches!(content.objective, Objective::Click(_) | Objective::Conditions(_));
        let message = "players share pieces, doors, corrupt rooms and seals, so this mission belongs to the party";
        self.require(content.owner == Owner::Party || !is_shared, site.join("owner"), message);
        for (field, effects) in [SealHeld, SealPlaced].map(|stage| content.hook(stage)) {
            self.require(content.seal.is_some() || effects.is_empty(), site.join(field), "this mission has no seal");
        }
        let poses = content.corrupt_room.as_ref().and_then(|room| {
            let site = site.join("corrupt_room");
            self.resolve(&room.room, &site.join("room"));
            let there = self.resolve(&room.there, &site.join("there"));
            let back = self.resolve(&room.back, &site.join("back"));
            Some([there?, back?])
        });
        let doors = entries(&site, "doors", &content.doors).filter_map(|(site, id)| self.resolve(id, &site)).collect();
        Plan { index: Ix::new(self.program.missions.values().len()), content, site, doors, passage, poses }
    }

    fn mission(&mut self, plan: &Plan, prerequisites: &[Ix<content::Mission>]) -> Mission {
        let Plan { index, content, ref site, .. } = *plan;
        let (objective, pieces) = self.objective(plan);
        let (seal, mut objective) = (self.seal(plan), Some(objective));
        let stages = MissionStage::ALL.into_iter().filter(|stage| *stage <= content.last_stage());
        let states = stages.map(|stage| {
            let guard = |this: &mut Self| match stage {
                Locked => Some(Expr::All(prerequisites.iter().filter_map(|it| this.finished(*it)).collect())),
                Available => Some(this.free(index)),
                Solved => Some(this.holding(seal?.0)),
                SealHeld => Some(Expr::Used(this.read(index), seal?.0)),
                Running | SealPlaced => Some(Expr::constant(true)),
            };
            let leads_on = stage < content.last_stage() && (stage != Available || content.automatic);
            let transition = leads_on.then(|| Transition {
                to: Ix::new(stage as usize + 1),
                cause: self.cause(site),
                after: Time::ZERO,
                awaits: Awaited::Tasks,
                guard: Some(self.guard_of(site, guard)),
            });
            let (field, effects) = content.hook(stage);
            let on_enter = self.block_of(&site.join(field), |this| {
                this.duties(plan, stage).into_iter().chain(this.effects(effects, &site.join(field))).collect()
            });
            State {
                id: stage.id().into(),
                cause: self.cause(site),
                ends: (stage == content.last_stage()).then_some(Outcome::Success),
                on_enter,
                on_exit: None,
                plays: None,
                tasks: objective.take_if(|_| stage == Running).into_iter().collect(),
                transitions: transition.into_iter().collect(),
            }
        });
        let machine = Machine {
            states: states.collect(),
            id: content.id.shared(),
            title: content.title.as_str().into(),
            cause: self.cause(site),
            owner: content.owner,
            start: Some(Locked.into()),
            automatic: true,
            parameters: Vec::new(),
            access: self.recording(|this| this.write(index)).1,
        };
        let room = content.corrupt_room.as_ref().zip(plan.poses).map(|(it, poses)| (it.room.shared(), poses));
        let (last_stage, has_doors) = (content.last_stage(), !plan.doors.is_empty());
        Mission { machine, last_stage, pieces, seal, room, has_doors, cheat: content.cheat }
    }

    /// What reaching a stage does by itself, before the author's effects.
    fn duties(&mut self, plan: &Plan, stage: MissionStage) -> Vec<Op> {
        let mut ops = Vec::new();
        if stage == Running || stage == plan.content.last_stage().min(SealHeld) {
            ops.extend(plan.doors.iter().map(|door| Op::Set(self.write(*door), Expr::constant(stage == Running))));
        }
        match (stage, plan.poses) {
            (Running, Some([there, _])) => {
                // A cheat passes through this stage, and is past it by now.
                let is_played = Expr::At(Graph::Mission(self.read(plan.index)), Running.into());
                let go = vec![Op::CloneRoom(self.write(plan.index)), self.travel(plan, there)];
                ops.push(Op::If(is_played, go, Vec::new()));
            }
            (Solved, Some([_, back])) => {
                ops.push(Op::If(Expr::Cloned(self.read(plan.index)), vec![self.travel(plan, back)], Vec::new()));
            }
            _ => {}
        }
        ops
    }

    fn travel(&mut self, plan: &Plan, poses: Ix<Object>) -> Op {
        let poses = Expr::Constant(Value::Object(self.program.id(poses)));
        match plan.passage {
            Some((flow, parameter)) => {
                Op::RunFlow { flow: self.write(flow), arguments: vec![(parameter, poses)], then: None }
            }
            None => self.send(poses),
        }
    }

    /// Where the players go is known only at run time, so it may be back from any corrupt room.
    pub fn send(&mut self, poses: Expr) -> Op {
        let missions = self.with_corrupt_rooms();
        self.access.reads.extend(missions.iter().copied().chain([Resource::Players]));
        self.access.writes.extend(missions.into_iter().chain([Resource::Positions]));
        self.program.teleports = true;
        Op::SendPlayers(poses)
    }

    pub fn free(&mut self, mission: Ix<content::Mission>) -> Expr {
        let rivals = self.with_corrupt_rooms();
        if rivals.contains(&Resource::Mission(mission)) {
            self.access.reads.extend(rivals);
        }
        Expr::Free(self.read(mission))
    }

    fn with_corrupt_rooms(&self) -> Vec<Resource> {
        let all = (0..self.program.names.all(&Kind::Mission.into()).len()).map(Ix::<content::Mission>::new);
        all.filter(|it| self.content(*it).is_some_and(|it| it.corrupt_room.is_some())).map(Resource::Mission).collect()
    }

    fn finished(&mut self, mission: Ix<content::Mission>) -> Option<Expr> {
        Some(Expr::Reached(self.read(mission), self.content(mission)?.last_stage()))
    }

    /// The mission of a condition about one of its stages.
    pub fn mission_with(
        &mut self,
        id: &Id<content::Mission>,
        stage: MissionStage,
        site: &Site,
    ) -> Option<Ix<content::Mission>> {
        let mission = self.resolve_to_read(id, &site.join("mission"))?;
        let possible = stage <= self.content(mission)?.last_stage();
        self.require(possible, site.join("stage"), "that mission has no seal").map(|()| mission)
    }
}
