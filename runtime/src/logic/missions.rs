//! What only missions have: pieces and seals, corrupt rooms, and cheats.

use glam::{Affine3A, Vec3};
use throughline_schemas::content::MissionStage::{Available, Running, Solved};
use throughline_schemas::content::{Mission, MissionStage, Object};

use super::evaluate::Fault;
use super::{Context, Instance, Logic, Turn};
use crate::program::{self, Compiled, Graph, Ix, Resource};
use crate::{Event, PlayerId, Value};

impl Instance {
    pub fn has_reached(&self, stage: MissionStage) -> bool {
        self.state >= stage.into()
    }
}

impl Logic {
    fn missions<'a>(&'a self, program: &'a Compiled) -> impl Iterator<Item = (&'a Instance, &'a program::Mission)> {
        self.instances.iter().filter_map(|instance| match instance.graph {
            Graph::Mission(mission) => Some((instance, &program.machines.missions[mission])),
            _ => None,
        })
    }

    /// Whether it is a piece or a seal that is in its place, or a seal whose mission is not solved.
    pub(super) fn is_fixed(&self, program: &Compiled, object: Ix<Object>) -> bool {
        self.missions(program).any(|(instance, mission)| {
            let is_seal = mission.seal.is_some_and(|(seal, _)| seal == object);
            (is_seal && !instance.has_reached(Solved))
                || (instance.used.contains(&object) && (is_seal || mission.pieces.contains(&object)))
        })
    }

    /// The poses of the mission that has the party in its corrupt room, or locked in with its seal, if one does.
    fn confinement(&self, program: &Compiled) -> Option<Ix<Object>> {
        self.missions(program).find_map(|(instance, mission)| {
            let (_, [there, back]) = mission.room.as_ref()?;
            let locks_in = mission.has_doors && mission.seal.is_some() && instance.state == Solved.into();
            if instance.state == Running.into() { Some(*there) } else { (instance.cloned || locks_in).then_some(*back) }
        })
    }

    /// The party is in one corrupt room at a time, and never leaves a seal behind doors that only it would unlock.
    pub(crate) fn is_free(&self, program: &Compiled, mission: Ix<Mission>) -> bool {
        program.machines.missions[mission].room.is_none() || self.confinement(program).is_none()
    }
}

impl Turn<'_> {
    pub(super) fn start_mission(&mut self, mission: Ix<Mission>, context: &Context) -> Result<(), Fault> {
        if let Some(position) = self.instance(Graph::Mission(mission), context)?
            && self.logic.instances[position].state == Available.into()
            && self.logic.is_free(self.program, mission)
        {
            self.go(position, Running.into(), None);
        }
        Ok(())
    }

    /// Takes a mission through each stage that is left, so that all of its hooks run.
    pub fn cheat(&mut self, index: Ix<Mission>, player: Option<PlayerId>) {
        let mission = &self.program.machines.missions[index];
        let Some(position) = self.logic.instance(Graph::Mission(index), player).filter(|_| mission.cheat) else {
            return;
        };
        self.actor = player.or(self.actor);
        if let Some((seal, at)) = mission.seal.filter(|(seal, _)| !self.logic.instances[position].used.contains(seal)) {
            self.place(position, seal, at);
        }
        while !self.logic.instances[position].has_reached(mission.last_stage) {
            self.go(position, Ix::new(self.logic.instances[position].state.position() + 1), None);
        }
    }

    pub(super) fn mark(&mut self, position: usize, object: Ix<Object>) {
        let instance = &mut self.logic.instances[position];
        if let Err(place) = instance.used.binary_search(&object) {
            instance.used.insert(place, object);
            let resource = instance.graph.resource();
            self.note_change(resource);
        }
    }

    pub(super) fn place(&mut self, position: usize, object: Ix<Object>, at: Ix<Object>) {
        if let Some(holder) = self.logic.holder(self.program, object) {
            self.let_go(holder, false);
        }
        self.emit(Event::Placed { object: self.program.id(object), at: self.program.id(at) });
        self.mark(position, object);
    }

    pub(super) fn clone_room(&mut self, mission: Ix<Mission>) -> Option<()> {
        let (room, _) = self.program.machines.missions[mission].room.as_ref()?;
        let position = self.logic.instance(Graph::Mission(mission), None)?;
        self.logic.instances[position].cloned = true;
        self.emit(Event::RoomCloned { room: room.clone() });
        Some(())
    }

    /// Players take the poses in the order of their ids, and share them if there are too few.
    fn send(&mut self, seat: usize, group: Ix<Object>) {
        let program = self.program;
        let pose = program.levels.objects[group].children.iter().cycle().nth(seat).copied().unwrap_or(group);
        let world = program.levels.placed_within(pose, Affine3A::IDENTITY);
        self.emit(Event::Teleport {
            player: self.logic.players[seat].id,
            spawn_point: program.id(pose),
            position: world.translation.into(),
            facing: world.transform_vector3(Vec3::NEG_Z).with_y(0.0).try_normalize().map(Into::into),
        });
    }

    /// A newcomer could not otherwise reach the party, nor finish its mission should the others leave.
    pub(super) fn send_to_party(&mut self, seat: usize) {
        if let Some(group) = self.logic.confinement(self.program) {
            self.send(seat, group);
        }
    }

    pub(super) fn send_players(&mut self, group: &Value) -> Result<(), Fault> {
        let program = self.program;
        let group: Ix<Object> =
            group.as_object().and_then(|id| program.find(id)).ok_or("no group of poses is chosen")?;
        (0..self.logic.players.len()).for_each(|seat| self.send(seat, group));
        for (index, mission) in program.machines.missions.iter() {
            if let Some((room, _)) = mission.room.as_ref().filter(|(_, [_, back])| *back == group)
                && let Some(position) = self.logic.instance(Graph::Mission(index), None)
                && let instance = &mut self.logic.instances[position]
                && instance.cloned
                && instance.has_reached(Solved)
            {
                instance.cloned = false;
                self.emit(Event::RoomDestroyed { room: room.clone() });
                self.note_change(Resource::Mission(index));
            }
        }
        Ok(())
    }
}
