//! What only missions have: pieces and seals, corrupt rooms, and cheats.

use glam::{Affine3A, Vec3};
use throughline_schemas::content::MissionStage::{Available, Running, Solved};
use throughline_schemas::content::{Mission, MissionStage, Object};

use super::{Instance, Machines, find_for, go};
use crate::logic::{Context, Fault, Turn, audit, hands};
use crate::program::{self, Compiled, Graph, Ix, Resource};
use crate::{Event, PlayerId, Value};

impl Instance {
    pub fn has_reached(&self, stage: MissionStage) -> bool {
        self.state >= stage.into()
    }
}

impl Machines {
    fn missions<'a>(&'a self, program: &'a Compiled) -> impl Iterator<Item = (&'a Instance, &'a program::Mission)> {
        self.instances.iter().filter_map(|instance| match instance.graph {
            Graph::Mission(mission) => Some((instance, &program.machines.missions[mission])),
            _ => None,
        })
    }

    /// Whether it is a piece or a seal that is in its place, or a seal whose mission is not solved.
    pub fn is_fixed(&self, program: &Compiled, object: Ix<Object>) -> bool {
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

pub fn start(turn: &mut Turn, mission: Ix<Mission>, context: &Context) -> Result<(), Fault> {
    if let Some(position) = find_for(turn, Graph::Mission(mission), context)?
        && turn.logic.machines.instances[position].state == Available.into()
        && turn.logic.machines.is_free(turn.program, mission)
    {
        go(turn, position, Running.into(), None);
    }
    Ok(())
}

/// Takes a mission through each stage that is left, so that all of its hooks run.
pub fn cheat(turn: &mut Turn, index: Ix<Mission>, player: Option<PlayerId>) {
    let mission = &turn.program.machines.missions[index];
    if !mission.cheat {
        return;
    }
    let Some(position) = turn.logic.machines.find(Graph::Mission(index), player) else { return };
    turn.actor = player.or(turn.actor);
    if let Some((seal, at)) =
        mission.seal.filter(|(seal, _)| !turn.logic.machines.instances[position].used.contains(seal))
    {
        place_piece(turn, position, seal, at);
    }
    while !turn.logic.machines.instances[position].has_reached(mission.last_stage) {
        go(turn, position, Ix::new(turn.logic.machines.instances[position].state.position() + 1), None);
    }
}

pub fn mark_used(turn: &mut Turn, position: usize, object: Ix<Object>) {
    let instance = &mut turn.logic.machines.instances[position];
    if let Err(place) = instance.used.binary_search(&object) {
        instance.used.insert(place, object);
        let resource = instance.graph.resource();
        audit::write(turn, resource);
        turn.note_change(resource);
    }
}

/// Gives a mission what the player holds.
pub fn place_held(turn: &mut Turn, mission: Ix<Mission>, at: Ix<Object>, context: &Context) -> Result<(), Fault> {
    let held = turn.logic.held(turn.involved(context)?);
    if let Some((position, held)) = find_for(turn, Graph::Mission(mission), context)?.zip(held) {
        place_piece(turn, position, held, at);
    }
    Ok(())
}

fn place_piece(turn: &mut Turn, position: usize, object: Ix<Object>, at: Ix<Object>) {
    if let Some(holder) = turn.logic.holder(turn.program, object) {
        hands::let_go(turn, holder, false);
    }
    turn.emit(Event::Placed { object: turn.program.id(object), at: turn.program.id(at) });
    mark_used(turn, position, object);
}

pub fn clone_room(turn: &mut Turn, mission: Ix<Mission>) -> Option<()> {
    let (room, _) = turn.program.machines.missions[mission].room.as_ref()?;
    let position = turn.logic.machines.find(Graph::Mission(mission), None)?;
    turn.logic.machines.instances[position].cloned = true;
    turn.emit(Event::RoomCloned { room: room.clone() });
    Some(())
}

/// Players take the poses in the order of their ids, and share them if there are too few.
fn send(turn: &mut Turn, seat: usize, group: Ix<Object>) {
    let program = turn.program;
    let pose = program.levels.objects[group].children.iter().cycle().nth(seat).copied().unwrap_or(group);
    let world = program.levels.placed_within(pose, Affine3A::IDENTITY);
    let facing = world.transform_vector3(Vec3::NEG_Z).with_y(0.0).try_normalize().map(Into::into);
    let place = (program.levels.objects[pose].level, world.translation.into());
    crate::logic::players::send(turn, turn.logic.players.id(seat), program.id(pose), place, facing);
}

/// A newcomer could not otherwise reach the party, nor finish its mission should the others leave.
pub fn send_to_party(turn: &mut Turn, seat: usize) {
    if let Some(group) = turn.logic.machines.confinement(turn.program) {
        send(turn, seat, group);
    }
}

pub fn send_players(turn: &mut Turn, group: &Value) -> Result<(), Fault> {
    let program = turn.program;
    let group: Ix<Object> = group.as_object().and_then(|id| program.find(id)).ok_or("no group of poses is chosen")?;
    for seat in 0..turn.logic.players.len() {
        send(turn, seat, group);
    }
    for (index, mission) in program.machines.missions.iter() {
        if let Some((room, _)) = mission.room.as_ref().filter(|(_, [_, back])| *back == group)
            && let Some(position) = turn.logic.machines.find(Graph::Mission(index), None)
            && let instance = &mut turn.logic.machines.instances[position]
            && instance.cloned
            && instance.has_reached(Solved)
        {
            instance.cloned = false;
            turn.emit(Event::RoomDestroyed { room: room.clone() });
            turn.note_change(Resource::Mission(index));
        }
    }
    Ok(())
}
