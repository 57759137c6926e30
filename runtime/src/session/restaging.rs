//! Says the present state again as outputs, for a game that has just loaded or a player who has just joined.

use throughline_schemas::content::Object;

use super::{Scoreboard, Session, Whereabouts, given};
use crate::program::{Graph, Ix, Purpose};
use crate::{AgentChange, Audience, Event, MatchChange, Output, PlayerId};

impl Session {
    pub(super) fn restage(&mut self, only_for: Option<PlayerId>) {
        let mut events = vec![Event::Restaged {}];
        self.restage_objects(&mut events);
        self.restage_levels(&mut events);
        self.restage_matches(&mut events);
        let mut outputs = Vec::from_iter(events.into_iter().map(|event| Output::plain(event, self.now())));
        self.restage_runs(&mut outputs);
        self.restage_players(&mut outputs);
        outputs.extend(self.under_way());
        let ending = self.logic.ending().map(|ending| Event::Ending { ending: self.program.0.id(ending) });
        outputs.extend(ending.map(|event| Output::plain(event, self.now())));

        if let Some(player) = only_for {
            outputs.retain(|output| output.audience.includes(player));
            outputs.iter_mut().for_each(|output| output.audience = Audience::Player(player));
        }
        self.outputs.extend(outputs);
    }

    /// For a session that the editor has put in the place of the game's own. A game that obeys outputs then follows.
    #[doc(hidden)]
    pub fn take_over(&mut self) {
        self.outputs.clear();
        self.restage(None);
        let middle = self.body().middle;
        let teleports = Vec::from_iter(self.players().map(|Whereabouts { player, level, position: [x, y, z] }| {
            let (position, level) = ([x, y - middle, z], given(level).map(Into::into));
            Output::plain(Event::Teleport { player, spawn_point: "".into(), position, facing: None, level }, self.now())
        }));
        self.outputs.extend(teleports);
    }

    /// The lines, remarks, agents' actions and cutscenes that wait for the game.
    pub(super) fn under_way(&self) -> impl Iterator<Item = Output> {
        let (program, logic) = (&*self.program.0, &self.logic);
        let said = logic.repeats(program).chain(logic.remarks_under_way(program));
        said.chain(logic.activities(program)).chain(logic.controls_taken())
    }

    fn restage_objects(&self, events: &mut Vec<Event>) {
        let (program, levels) = (&*self.program.0, &self.program.0.levels);
        for spawned in self.logic.spawns.all() {
            let position = self.presentation.object(program, &spawned.id).map_or([0.0; 3], |it| it.position.0);
            let level = (spawned.level != levels.start).then(|| levels.level_id(spawned.level));
            let (object, template) = (spawned.id.clone(), program.id(spawned.template));
            events.push(Event::Spawned { object, template, position, level });
        }
        for (index, placed) in levels.objects.iter().filter(|(index, _)| levels.is_in_play(*index)) {
            let (object, removed) = (program.id(index), self.is_removed(index));
            if let Some(spawner) = placed.parent.filter(|_| placed.is_a_copy && !removed) {
                let prefab = levels.objects[spawner].content.instance().map(|it| it.prefab.shared());
                let (prefab, spawner) = (prefab.unwrap_or_default(), program.id(spawner));
                events.push(Event::PrefabSpawned { object: object.clone(), prefab, spawner });
            }
            // The parts of a copy that is not there are nothing to the game.
            let is_known = !levels.lineage(index).any(|it| levels.objects[it].is_a_copy && self.is_removed(it));
            if placed.shown.or(placed.present).is_some() && is_known {
                events.push(Event::Visibility { object, shown: self.logic.is_shown(program, index), removed });
            }
        }
        for (object, pose) in self.space.poses() {
            let (position, rotation) = (pose.position.into(), pose.rotation.map(Into::into));
            events.push(Event::Posed { object: program.id(*object), position, rotation });
        }
        for (piece, at) in &self.space.fixed {
            events.push(Event::Placed { object: program.id(*piece), at: program.id(*at) });
        }
        for agent in self.agents() {
            if let Some(object) = agent.carrying {
                let change = AgentChange::Carries { object: object.into(), carried: true };
                events.push(Event::Agent { agent: agent.id.into(), change });
            }
        }
    }

    /// Whether an effect has removed it, or it is a spawner's copy that is yet to be spawned.
    pub(super) fn is_removed(&self, object: Ix<Object>) -> bool {
        self.program.0.levels.objects[object].present.is_some_and(|flag| !self.logic.flag(&self.program.0, flag))
    }

    fn restage_levels(&self, events: &mut Vec<Event>) {
        let program = &*self.program.0;
        for (door, lock) in program.levels.doors.iter() {
            events.push(Event::Door { door: program.id(door), locked: self.logic.flag(program, *lock) });
        }
        for volume in program.levels.volumes.values() {
            let enabled = self.logic.flag(program, volume.enabled);
            if program.slots[volume.enabled].initial != enabled.into() {
                events.push(Event::Volume { volume: volume.id.clone(), enabled });
            }
        }
        for instance in self.logic.machines.instances() {
            if let Graph::Mission(mission) = instance.graph
                && let Some((room, _)) = &program.machines.missions[mission].room
                && instance.cloned
            {
                events.push(Event::RoomCloned { room: room.clone() });
            }
        }
    }

    fn restage_matches(&self, events: &mut Vec<Event>) {
        let program = &*self.program.0;
        for (game, Scoreboard { arena, blocks, .. }) in self.logic.matches.all().iter().zip(self.matches()) {
            let mut tell = |change| events.push(Event::Match { arena: arena.clone(), change });
            for (volume, block) in blocks {
                tell(MatchChange::Blocks { volume: volume.into(), block: Some(block.into()) });
            }
            for spawned in self.logic.spawns.all() {
                let Some(prop) = spawned.prop.filter(|prop| prop.of == game.id) else { continue };
                let object = spawned.id.clone();
                match (prop.purpose, prop.rider) {
                    (Purpose::Pickup(item, count), _) => {
                        tell(MatchChange::Pickup { object, item: program.id(item), count })
                    }
                    (Purpose::Npc(team), _) => tell(MatchChange::Npc { object, team: team.map(|it| program.id(it)) }),
                    (Purpose::Mount, Some(player)) => tell(MatchChange::Mounted { player, object }),
                    (Purpose::Mount, None) => {}
                }
            }
        }
    }

    /// A run's start has the time at which its lap began.
    fn restage_runs(&self, outputs: &mut Vec<Output>) {
        let program = &*self.program.0;
        for mut output in self.logic.runs.starts(program) {
            self.presentation.add_openings(&mut output.event);
            outputs.push(output);
        }
        for event in self.presentation.holds() {
            let audience =
                if let Event::Held { only_for: Some(it), .. } = event { Audience::Player(it) } else { Audience::All };
            outputs.push(Output { audience, ..Output::plain(event, self.now()) });
        }
        outputs.extend(self.logic.runs.iter().flat_map(|run| run.subtitles(program, self.now())));
    }

    fn restage_players(&self, outputs: &mut Vec<Output>) {
        let program = &*self.program.0;
        for player in self.logic.players() {
            if let Some(object) = self.logic.held(player) {
                let grip = program.levels.objects[object].content.grab_hints.first().map_or([0.0; 3], |hint| hint.0);
                outputs.push(Output::plain(Event::Grabbed { player, object: program.id(object), grip }, self.now()));
            }
            let awaited = self.awaited(player).map(|(reply, _)| Event::Awaiting { reply: reply.into() });
            for event in self.light_of(player).into_iter().chain(awaited) {
                outputs.push(Output { audience: Audience::Player(player), ..Output::plain(event, self.now()) });
            }
        }
    }
}
