//! Plays a move of the logic within a step, and takes note of what it tells the game to do.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use throughline_runtime::Event;
use throughline_runtime::internal::{CopyId, Ix, Move, Zone};
use throughline_schemas::content::{Level, Object, Template, Volume};
use throughline_stage::Stage;

use super::regions::CopyPlace;
use super::stepping::{Order, StepRun};
use crate::analysis::StateVar;

impl StepRun<'_, '_> {
    pub fn play(&mut self, chosen: Move) {
        let (game, program) = (self.game, self.game.analysis.compiled);
        let destinations = game.destinations(&self.state.logic);
        self.state.at.motion.find_runs(program, &self.state.logic);
        let outputs = Vec::from_iter(self.state.logic.play(program, chosen, self.choices));
        self.state.at.motion.follow(game, &outputs, None);
        self.state.at.carrying.follow(game, &outputs, destinations);
        for output in outputs {
            self.hear(&output.event);
            self.outputs.push(output);
        }
        let place = |zone| self.copies.iter().find(|(copy, _)| *copy == zone).map_or(CopyPlace::OutOfReach, |it| it.1);
        self.state.at.copies = self.state.logic.copies(program).map(place).collect();
    }

    fn hear(&mut self, event: &Event) {
        let (game, program) = (self.game, self.game.analysis.compiled);
        let followed = |id: &str| program.find::<Object>(id).filter(|_| game.slice.has(StateVar::Hands));
        let level_of = |id: &Option<Arc<str>>| {
            id.as_ref().and_then(|it| program.find(it)).filter(|it| program.levels.all[*it].in_play)
        };
        match event {
            Event::Teleport { player, position, level, .. } if game.slice.has(StateVar::Positions) => {
                let level = level_of(level).or(self.state.logic.level(*player)).unwrap_or(program.levels.start);
                let to = game.spot_at(&self.state, level, (*position).into());
                if !matches!(self.orders.back(), Some(&Order::Teleport(sent, spot)) if (sent, spot) == (*player, to)) {
                    self.orders.push_back(Order::Teleport(*player, to));
                }
            }
            Event::Volume { volume, enabled: true, .. } => {
                self.switched_on.extend(program.find::<Volume>(volume).map(Zone::from))
            }
            Event::Visibility { object: id, shown: true, .. } | Event::PrefabSpawned { object: id, .. }
                if let Some(object) = program.find::<Object>(id) =>
            {
                let riding = game.volumes.keys().filter(|it| program.levels.rides_on(**it, object));
                self.switched_on.extend(riding.copied().map(Zone::from));
                if let Event::PrefabSpawned { .. } = event {
                    self.state.at.objects.retain(|part, _| !program.levels.is_within(*part, object));
                }
            }
            Event::Spawned { object, template, position, level, .. }
                if let Some((copy, template)) = CopyId::parse(object).zip(program.find(template)) =>
            {
                self.spawn(copy.serial, template, level_of(level).unwrap_or(program.levels.start), (*position).into());
            }
            Event::Script { script, .. } => self.scripts.push(script.clone()),
            Event::Moved { object, to, .. } if let Some((object, to)) = followed(object).zip(program.find(to)) => {
                self.move_object(object, to)
            }
            Event::Grabbed { object, .. } | Event::Released { object, returned: true, .. }
                if let Some(object) = followed(object) =>
            {
                self.state.at.objects.remove(&object);
            }
            Event::Released { player, object, .. } if let Some(object) = followed(object) => {
                self.orders.push_back(Order::Drop(*player, object, Stage::ARM));
            }
            Event::Thrown { player, object, .. } if let Some(object) = followed(object) => {
                self.call_off_drop(object);
                self.orders.push_back(Order::Drop(*player, object, Stage::THROW));
            }
            Event::Pushed { player, object, .. } if let Some(object) = followed(object) => {
                self.orders.push_back(Order::Push(*player, object))
            }
            Event::Placed { object, at, .. }
                if let Some((object, at)) = followed(object).zip(followed(at))
                    && program.levels.is_in_play(at) =>
            {
                self.call_off_drop(object);
                self.orders.push_back(Order::Put(object, game.lying_at(&self.state, at)));
            }
            _ => {}
        }
    }

    fn spawn(&mut self, copy: u64, template: Ix<Template>, level: Ix<Level>, position: Vec3) {
        let levels = &self.game.analysis.compiled.levels;
        let mount =
            Affine3A::from_translation(position) * Affine3A::from_scale(levels.templates[template].scale.into());
        for &volume in &levels.carried[template] {
            let place = self.game.copy_place(&self.state, volume, level, mount * levels.volumes[volume].local);
            self.copies.push((Zone { volume, copy }, place));
            self.switched_on.push(Zone { volume, copy });
        }
    }

    fn call_off_drop(&mut self, object: Ix<Object>) {
        self.orders.retain(|order| !matches!(order, Order::Drop(_, dropped, _) if *dropped == object));
    }

    /// A solid goes by its poses, and lies in no sector.
    fn move_object(&mut self, object: Ix<Object>, to: Ix<Object>) {
        let (game, program) = (self.game, self.game.analysis.compiled);
        self.call_off_drop(object);
        if game.bearer(object).is_some() || !program.levels.is_in_play(object) {
            return;
        } else if program.can_move(&game.drifting, to) {
            self.lost = Some(object);
        }
        let lying = game.lying_at(&self.state, to);
        game.lay(&mut self.state.at, object, lying);
    }
}
