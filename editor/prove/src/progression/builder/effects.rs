//! Turns effects into changes and sequels: one arm for each.

use throughline_runtime::internal::{Block, Domain, Expr, Graph, Ix, MatchOp, Op, Pending, Role, Slot};
use throughline_runtime::{Time, Value};
use throughline_schemas::content::{Mission, MissionStage, Object};

use super::{Builder, Held, Id, Known, Shared};
use crate::analysis::{constant, counted_by};
use crate::progression::facts::ENDLESS;
use crate::progression::{Change, Link, Need, Quantity, Subject};

impl Builder<'_> {
    pub(super) fn blocks(&mut self, mut at: Id, blocks: impl IntoIterator<Item = Ix<Block>>, mut known: Known) {
        for block in blocks {
            let block = &self.program.blocks[block];
            self.built.happenings[at].needs_a_player |= block.access.needs_player;
            at = self.ops(at, &block.ops, &mut known);
        }
    }

    pub(super) fn later(&mut self, at: Id, block: Ix<Block>) {
        self.resumes(Pending::Effects(block), at);
        self.blocks(at, [block], Known::default());
    }

    pub(super) fn put_off(&mut self, at: Id, link: Link, delay: Time, block: Ix<Block>) {
        let later = self.shared(Shared::Later(block));
        self.link_after(at, link, delay.max(Time::from_micros(1)), later);
    }

    /// Returns the happening that further effects belong to. What comes after a branch or a signal is one of its own,
    /// so that a happening's effects all come after its needs are met and before its sequels.
    fn ops(&mut self, mut at: Id, ops: &[Op], known: &mut Known) -> Id {
        for op in ops {
            if let Some(next) = self.set_by_a_condition(at, op, known) {
                at = next;
                continue;
            }
            let Op::If(condition, then, otherwise) = op else {
                self.op(at, op, known);
                if let Op::Signal { .. } = op {
                    at = self.sequel(at, Link::Always, Need::NOTHING);
                }
                continue;
            };
            let need = self.condition(condition, *known);
            if need == Need::NOTHING || need == Need::IMPOSSIBLE {
                at = self.ops(at, if need == Need::NOTHING { then } else { otherwise }, known);
                continue;
            }
            // A condition that cannot be worked out takes neither branch, so one that is unknown may not either.
            let (is_whole, before) = (need != Need::Unknown, *known);
            for (branch, ops) in self.fork(at, need).into_iter().zip([then, otherwise]) {
                let mut own = before;
                self.ops(branch, ops, &mut own);
                if own.held != before.held && known.held != Held::Anything {
                    known.held = own.held;
                }
            }
            if !is_whole {
                self.built.happenings[at].branches.pop();
            }
            at = self.sequel(at, Link::Always, Need::NOTHING);
        }
        at
    }

    /// A flag that is flipped, or copied from others, is set in one branch and cleared in another.
    fn set_by_a_condition(&mut self, at: Id, op: &Op, known: &mut Known) -> Option<Id> {
        let Op::Set(slot, to) = op else { return None };
        let is_a_flag = matches!(self.program.slots[*slot].domain, Domain::Bool);
        let need = is_a_flag.then(|| self.condition(to, *known))?;
        if need.facts().next().is_none() || need.leaves().contains(&&Need::Unknown) {
            return None;
        }
        for (branch, truth) in self.fork(at, need).into_iter().zip([true, false]) {
            self.set(branch, *slot, &Expr::Constant(Value::Bool(truth)), known);
        }
        Some(self.sequel(at, Link::Always, Need::NOTHING))
    }

    fn op(&mut self, at: Id, op: &Op, known: &mut Known) {
        let program = self.program;
        match *op {
            Op::Set(slot, ref to) => self.set(at, slot, to, known),
            Op::Signal { signal, reverted } => self.raise(at, signal, reverted),
            Op::Run { ref call, then } => self.call_timeline(at, Link::Always, call.timeline, then),
            Op::Cue(timeline) => self.call_timeline(at, Link::Always, timeline, None),
            Op::StartQuest(quest) => self.start_quest(at, quest),
            Op::EndQuest(quest, end) => self.end_quest(at, quest, end),
            Op::RunFlow { flow, ref arguments, then } => self.run_flow(at, flow, arguments, then),
            Op::Talk(section) => self.talk(at, section),
            Op::EndTalk => {
                let end = self.sequel(at, Link::Always, Need::NOTHING);
                self.disturb(end, Quantity::Attention);
            }
            Op::StartMission(mission) => self.start_mission(at, mission),
            Op::Cheat(mission) => self.cheat(at, mission, known),
            Op::Place(mission, _) => self.place_piece(at, mission, known),
            Op::Mark(mission, object) => {
                let used = self.counter(Quantity::Used(mission, object), 1);
                self.change(at, used, Change::Set(1));
            }
            Op::SendPlayers(ref poses) => self.send_players(at, poses, *known),
            Op::Script(script, _) => self.unsettle(at, program.declared.scripts[script].sets.iter().copied()),
            Op::Teleport(spawn_point) => self.teleport(at, program.levels.spawn_points[spawn_point], *known),
            Op::Return(ref spawn_point) => self.return_to_checkpoint(at, spawn_point, *known),
            Op::Move(object, _) => self.move_object(at, object, known),
            Op::SpawnCopy(spawner, _) => self.spawn_copy(at, spawner, known),
            Op::Release => self.let_go(at, Link::Always, known),
            Op::After(delay, block) => self.put_off(at, Link::Always, delay, block),
            Op::End(ending) => {
                let end = self.sequel(at, Link::Always, Need::NOTHING);
                self.built.happenings[end].subject = Subject::Ending(ending);
            }
            Op::Tell(_, ref ops) | Op::Match(MatchOp::ForEachPlayer(ref ops)) => {
                let link = if let Op::Tell(..) = op { Link::Always } else { Link::Maybe };
                let inner = self.sequel(at, link, Need::NOTHING);
                self.ops(inner, ops, &mut Known::default());
                *known = Known::default();
            }
            Op::Inventory(_) => self.unsettle(at, program.declared.items.values().copied()),
            // What matches and agents do by themselves is among what happens from outside.
            Op::Match(_) | Op::Queue(_) | Op::Refit(..) | Op::Carry(_) | Op::Noise(_) => {}
            // A timeline that is stopped, a corrupt room and a spawned volume are never counted on.
            Op::Stop(_) | Op::CloneRoom(_) | Op::Spawn { .. } | Op::Despawn(_) => {}
            Op::Remark(_) | Op::Evaluate(_) | Op::Sound { .. } | Op::SetParameter(..) | Op::If(..) => {}
        }
    }

    /// They may come to hold anything.
    pub(super) fn unsettle(&mut self, at: Id, slots: impl IntoIterator<Item = Ix<Slot>>) {
        for slot in slots {
            if let Some(quantity) = self.slot(slot) {
                self.change(at, quantity, Change::Any);
            }
        }
    }

    fn set(&mut self, at: Id, index: Ix<Slot>, to: &Expr, known: &mut Known) {
        let (program, slot) = (self.program, &self.program.slots[index]);
        let Some(quantity) = self.slot(index) else { return };
        let change = match (constant(program, to), counted_by(index, to)) {
            (Some(value), _) => slot.domain.admit(value).ok().and_then(|value| {
                self.built.facts.learn_text(&value);
                self.built.facts.number_of(&value).map(Change::Set)
            }),
            (None, Some((sign, by))) if slot.initial.as_number().is_some() => {
                let by = constant(program, by).and_then(|it| it.as_number()).map(|it| it * sign);
                by.filter(|it| it.fract() == 0.0 && it.abs() < (ENDLESS >> 20) as f64).map(|it| Change::Add(it as i64))
            }
            _ => None,
        };
        if change != Some(Change::Add(0)) {
            self.change(at, quantity, change.unwrap_or(Change::Any));
        }
        if let Role::Shown(object) | Role::Present(object) = slot.role {
            if program.levels.family(object).any(|part| program.levels.is_loose(part)) {
                self.let_go(at, Link::Maybe, known);
            }
            if change != Some(Change::Set(0)) && program.levels.objects[object].is_a_copy {
                self.renew(at, object);
            }
        }
    }

    pub(super) fn let_go(&mut self, at: Id, link: Link, known: &mut Known) {
        let (release, hand) = (self.sequel(at, link, Need::NOTHING), self.hand());
        self.change(release, hand, Change::Set(0));
        self.lead_to(release, Link::Maybe, Shared::LettingGo);
        if let Held::Just(object) = known.held {
            known.held = Held::AtMost(object);
        }
    }

    fn move_object(&mut self, at: Id, object: Ix<Object>, known: &mut Known) {
        let moved = self.counter(Quantity::Moved(object), 1);
        self.change(at, moved, Change::Set(1));
        if self.program.levels.is_loose(object) {
            self.let_go(at, Link::Maybe, known);
        }
    }

    fn place_piece(&mut self, at: Id, index: Ix<Mission>, known: &mut Known) {
        let mission = &self.program.machines.missions[index];
        for &piece in mission.pieces.iter().chain(mission.seal.as_ref().map(|(seal, _)| seal)) {
            let held = self.holding(piece, *known);
            if held != Need::IMPOSSIBLE {
                let placed = self.sequel(at, Link::Always, held);
                for quantity in [Quantity::Used(index, piece), Quantity::Moved(piece)] {
                    let quantity = self.counter(quantity, 1);
                    self.change(placed, quantity, Change::Set(1));
                }
            }
        }
        self.let_go(at, Link::Always, known);
    }

    fn spawn_copy(&mut self, at: Id, spawner: Ix<Object>, known: &mut Known) {
        let objects = &self.program.levels.objects;
        for &copy in objects[spawner].children.iter().filter(|it| objects[**it].is_a_copy) {
            let spawned = self.sequel(at, Link::Maybe, Need::NOTHING);
            if let Some(present) = objects[copy].present {
                self.set(spawned, present, &Expr::Constant(Value::Bool(true)), known);
            }
        }
    }

    /// A copy that is spawned again begins anew, and may be anywhere.
    fn renew(&mut self, at: Id, copy: Ix<Object>) {
        let renewal = self.sequel(at, Link::Maybe, Need::NOTHING);
        self.unsettle(renewal, self.program.levels.objects[copy].own_slots.iter().copied());
        let moved = self.counter(Quantity::Moved(copy), 1);
        self.change(renewal, moved, Change::Set(1));
    }

    fn cheat(&mut self, at: Id, index: Ix<Mission>, known: &mut Known) {
        let (mission, graph) = (&self.program.machines.missions[index], Graph::Mission(index));
        if !mission.cheat {
            return;
        }
        let (cheat, machine) = (self.sequel(at, Link::Maybe, Need::NOTHING), self.machine(graph));
        self.change(cheat, machine, Change::Any);
        for stage in MissionStage::ALL.into_iter().filter(|stage| *stage <= mission.last_stage) {
            self.lead_to(cheat, Link::Maybe, Shared::Entered(graph, stage.into()));
        }
        if let Some((seal, _)) = mission.seal {
            let used = self.counter(Quantity::Used(index, seal), 1);
            self.change(cheat, used, Change::Set(1));
            self.move_object(cheat, seal, known);
        }
    }
}
