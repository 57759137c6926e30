//! Save games, and hot reloading by way of one.

use std::collections::HashMap;

use glam::{Affine3A, Vec3};

use super::Session;
use super::inputs::rotation;
use crate::logic::{Logic, Turn, players};
use crate::save::{Finder, Progress, State};
use crate::{Event, Oracle, Output, PlayerId, Program, Save};

impl Session {
    /// This moment of the game, without the outputs that are still to be taken.
    pub fn save(&self) -> Save {
        let program = &*self.program.0;
        let mut state = self.logic.save(program);
        for (player, (_, position)) in state.players.iter_mut().zip(self.space.positions()) {
            player.position = position.to_array();
        }
        for (saved, spawned) in state.spawned.iter_mut().zip(self.logic.spawns.all()) {
            saved.position = self.presentation.object(program, &spawned.id).map_or([0.0; 3], |it| it.position.0);
        }
        state.poses = self.poses().map(|(object, position)| (object.into(), position)).collect();
        let turned = self.space.poses().iter().filter_map(|(it, pose)| Some((program.id(*it), pose.rotation?.into())));
        state.rotations = turned.collect();
        state.fixed = self.space.fixed.iter().map(|(piece, at)| [program.id(*piece), program.id(*at)]).collect();
        let lagging =
            self.space.carriers().iter().filter(|carrier| carrier.world != self.carrier_at(carrier, self.now()));
        state.carriers = lagging.map(|carrier| (carrier.id.clone(), carrier.world.to_cols_array())).collect();
        state.sweep = self.save_sweep();
        self.presentation.save(&mut state);
        state.version = state.oldest_version();
        Save(Box::new(state))
    }

    /// All that is one player's own, as text to keep for [`Input::rejoin`](crate::Input::rejoin): their variables, tags,
    /// items and checkpoint, their own quests, missions and conversation, what those remember, and the effects that are
    /// delayed for them. Ask before they leave. It is as it will be once they have exited their volumes and their match.
    pub fn progress(&self, player: PlayerId) -> Option<String> {
        let mut logic = self.logic.has_player(player).then(|| self.logic.clone())?;
        players::step_out(&mut Turn::new(&self.program.0, &mut logic, &mut (), &mut Vec::new()), player);
        Some(Progress::of(logic.save(&self.program.0), player.0)?.write())
    }

    /// Goes on from a save, in the same content or in a later version of it. Renamed ids are followed.
    ///
    /// The list says, in a line each, what the save holds that no longer exists. The first outputs end what was under
    /// way there: players exit removed volumes, and runs of removed timelines stop. Then each conversation says again
    /// what it waits at: at once, or if that was edited or translated, with the first input or `advance`. Each agent
    /// asks again for what it is doing, and each cutscene for its players' control.
    pub fn restore(program: &Program, save: &Save) -> (Self, Vec<String>) {
        let (state, mut ended) = (&*save.0, Vec::new());
        let mut finder = Finder::new(&program.0, &state.renames);
        let logic = Logic::restore(state, &mut finder, &mut ended);
        let mut session = Self { logic, stale: true, ..Self::new(program, 0) };
        session.restore_spawned(state);
        let starts: Vec<_> = session.logic.runs.starts(&program.0).collect();
        session.presentation.restore(state, &starts, &mut finder);
        session.restore_space(state, &mut finder);
        session.outputs = ended.into_iter().map(|event| Output::plain(event, session.now())).collect();
        let under_way = Vec::from_iter(session.under_way());
        session.outputs.extend(under_way);
        (session, finder.lost)
    }

    fn restore_spawned(&mut self, state: &State) {
        for spawned in self.logic.spawns.all().to_vec() {
            let saved = state.spawned.iter().find(|saved| saved.serial == spawned.serial);
            let (template, position) = (self.program.0.id(spawned.template), saved.map_or([0.0; 3], |it| it.position));
            let output =
                Output::plain(Event::Spawned { object: spawned.id, template, position, level: None }, self.now());
            self.presentation.observe(&self.program.0, &output, &mut Vec::new());
            self.keep_space_in_step(&output.event);
        }
    }

    fn restore_space(&mut self, state: &State, finder: &mut Finder) {
        let finite = |parts: [f32; 3]| Some(Vec3::from(parts)).filter(|position| position.is_finite());
        for player in &state.players {
            let id = PlayerId(player.id);
            self.space.put(id, self.logic.level(id).unwrap_or_default(), finite(player.position).unwrap_or_default());
        }
        let rotations = HashMap::<_, _>::from_iter(state.rotations.iter().cloned());
        for (id, position) in &state.poses {
            if let Some((object, position)) = finder.find(id).zip(finite(*position)) {
                self.space.pose(object, position, rotations.get(id).and_then(|it| rotation(*it).ok()));
            }
        }
        for [piece, at] in &state.fixed {
            self.space.fixed.extend(finder.find(piece).zip(finder.find(at)));
        }
        if let Some(sweep) = &state.sweep {
            self.restore_sweep(sweep, finder);
        }
        self.move_carriers();
        for (id, world) in &state.carriers {
            let id = finder.object(id);
            if let Some(carrier) = self.space.carriers().iter().position(|it| Some(&it.id) == id.as_ref()) {
                self.space.move_carrier(&self.program.0, carrier, Affine3A::from_cols_array(world));
            }
        }
    }

    /// Goes on from this very moment in edited content, or in another language. Outputs not yet taken stay, and a line
    /// is said again only if its words have changed. The list says what no longer exists, as [`restore`](Self::restore)'s does.
    pub fn reload(&mut self, program: &Program) -> Vec<String> {
        self.reload_with(program, &mut ())
    }

    /// As [`reload`](Self::reload), for content that calls the game's own functions.
    pub fn reload_with(&mut self, program: &Program, oracle: &mut dyn Oracle) -> Vec<String> {
        let (mut session, lost) = Self::restore(program, &self.save());
        session.logic.traced = self.logic.traced;
        session.logic.start_again();

        // They were said already.
        session.outputs.retain(|it| {
            !matches!(
                it.event,
                Event::Line { .. }
                    | Event::Command { .. }
                    | Event::Choices { .. }
                    | Event::Remark { .. }
                    | Event::Agent { .. }
                    | Event::Control { taken: true, .. }
            )
        });
        session.outputs.splice(..0, self.outputs.drain(..));
        session.catch_up(oracle);
        *self = session;
        lost
    }
}
