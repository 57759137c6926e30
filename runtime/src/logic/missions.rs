//! What only missions have: pieces and seals, corrupt rooms, and cheats.

use glam::{Affine3A, Vec3};
use throughline_schemas::content::MissionStage::{Available, Running, Solved};
use throughline_schemas::content::{Mission, MissionStage, Object, affine};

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
            Graph::Mission(mission) => Some((instance, &program.missions[mission])),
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

    /// The party is in one corrupt room at a time, and never leaves a seal behind doors that only it would unlock.
    pub(crate) fn is_free(&self, program: &Compiled, mission: Ix<Mission>) -> bool {
        let holds_party = |(instance, other): (&Instance, &program::Mission)| {
            let locks_in = other.has_doors && other.seal.is_some() && instance.state == Solved.into();
            other.room.is_some() && (instance.cloned || instance.state == Running.into() || locks_in)
        };
        program.missions[mission].room.is_none() || !self.missions(program).any(holds_party)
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
        let mission = &self.program.missions[index];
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
        let (room, _) = self.program.missions[mission].room.as_ref()?;
        let position = self.logic.instance(Graph::Mission(mission), None)?;
        self.logic.instances[position].cloned = true;
        self.emit(Event::RoomCloned { room: room.clone() });
        Some(())
    }

    /// Players take the poses in the order of their ids, and share them if there are too few.
    pub(super) fn send_players(&mut self, group: &Value) -> Result<(), Fault> {
        let program = self.program;
        let group: Ix<Object> =
            group.as_object().and_then(|id| program.find(id)).ok_or("no group of poses is chosen")?;
        let poses = Some(&program.objects[group].children[..]).filter(|it| !it.is_empty());
        for (seat, pose) in (0..self.logic.players.len()).zip(poses.unwrap_or(&[group]).iter().cycle()) {
            let lineage = program.lineage(*pose).map(|object| &program.objects[object].content);
            let world =
                lineage.fold(Affine3A::IDENTITY, |inner, it| affine(it.position, it.rotation, it.scale) * inner);
            self.emit(Event::Teleport {
                player: self.logic.players[seat].id,
                spawn_point: program.id(*pose),
                position: world.translation.into(),
                facing: world.transform_vector3(Vec3::NEG_Z).with_y(0.0).try_normalize().map(Into::into),
            });
        }
        for (index, mission) in program.missions.iter() {
            if let Some((room, _)) = mission.room.as_ref().filter(|(_, back)| *back == group)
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
