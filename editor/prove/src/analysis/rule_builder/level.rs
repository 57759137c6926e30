//! The rules of what is in levels: hooks, volumes, objects, devices, doors and links.

use throughline_runtime::internal::{Ix, Mount, Occasion, Resource, Solid};
use throughline_schemas::Time;
use throughline_schemas::content::{Level, Object, Property, Trigger, Verb, Volume};
use throughline_world::Body;

use super::RuleBuilder;
use crate::analysis::{Origin, Rule, StateVar, StateVars, StepKind, Values};

impl RuleBuilder<'_> {
    fn on_object(&self, rule: &mut Rule, object: Ix<Object>) {
        rule.is_somewhere();
        if self.portable.has_object(self.program, object) {
            rule.reads.insert(StateVar::Carried);
        }
        let levels = &self.program.levels;
        let is_moved = levels.lineage(object).any(|it| !levels.objects[it].destinations.is_empty());
        if is_moved || levels.lineage(object).any(|it| levels.is_loose(it)) {
            rule.reads.insert(StateVar::Hands);
        }
        rule.reads.extend(self.places(levels.objects[object].level, self.analysis.scenery.object_movers.get(&object)));
        rule.reads.extend(levels.presence(object).map(StateVar::Slot));
    }

    /// What the pose of a mover depends on.
    fn places(&self, level: Ix<Level>, mover: Option<&usize>) -> Vec<StateVar> {
        mover
            .into_iter()
            .flat_map(|mover| self.analysis.levels[&level].moved_with(*mover))
            .map(StateVar::Place)
            .collect()
    }

    pub(super) fn hooks(&mut self) {
        let program = self.program;
        for (index, hook) in program.levels.hooks.iter() {
            let mut rule = Rule::new(Origin::Hook(index), None);
            match hook.on {
                Occasion::Object(object, _) if !self.program.levels.is_shipped(object) => continue,
                Occasion::Object(_, Verb::Release) => _ = rule.wakers.insert(StateVar::Hands),
                Occasion::Object(object, verb) => {
                    rule.kind = Some(StepKind::Handle(object, verb as u8));
                    self.on_object(&mut rule, object);
                    rule.writes.extend((verb == Verb::Push).then_some(StateVar::Hands));
                }
                Occasion::Level(level, _) if !program.levels.all[level].in_play => continue,
                Occasion::Level(..) => _ = rule.wakers.insert(StateVar::Positions),
                Occasion::Volume(volume, _) if !program.levels.is_volume_in_play(volume) => continue,
                Occasion::Volume(_, trigger) if trigger.is_of_a_match() => _ = rule.wakers.insert(StateVar::Matches),
                Occasion::Volume(volume, trigger) if !trigger.has_a_player() => rule.wakers = self.contents(volume),
                Occasion::Volume(volume, _) => self.in_volume(&mut rule, volume),
            }
            self.include(&mut rule, &hook.access);
            for guard in hook.guards() {
                self.include_guard(&mut rule, &program.guards[guard]);
            }
            for block in hook.blocks() {
                self.include_block(&mut rule, &program.blocks[block]);
            }
            let ticks = matches!(hook.on, Occasion::Volume(_, Trigger::Tick { .. }));
            let bounces = rule.writes.contains(&StateVar::Positions)
                && matches!(hook.on, Occasion::Volume(volume, Trigger::Enter) if self.holds_a_spawn_point(volume));
            if ticks || bounces || hook.delay > Time::ZERO || hook.cooldown > Time::ZERO {
                rule.sets_timers();
            }
            self.rules.push(rule);
        }
    }

    /// A teleport into such a volume can set off another, at the stage's next step.
    fn holds_a_spawn_point(&self, volume: Ix<Volume>) -> bool {
        let (levels, body) = (&self.program.levels, Body::of(self.project));
        self.analysis.scenery.placements.values().filter(|it| it.volume == volume).any(|it| {
            let solid = Solid::new(it.shape, it.world);
            levels
                .spawn_points
                .values()
                .any(|(level, feet)| *level == it.level && solid.contains(body.middle((*feet).into())))
        })
    }

    /// A match's pickups are taken by entering them, with no hook.
    pub(super) fn pickups(&mut self) {
        let program = self.program;
        if program.minigames.all.values().len() == 0 {
            return;
        }
        for &volume in program.levels.carried.values().flatten() {
            let mut rule = Rule::new(Origin::Other, None);
            self.in_volume(&mut rule, volume);
            rule.reads.insert(StateVar::Matches);
            rule.changes(StateVar::Carriers);
            for &item in program.declared.items.values() {
                rule.changes(StateVar::Slot(item));
            }
            self.rules.push(rule);
        }
    }

    fn in_volume(&self, rule: &mut Rule, index: Ix<Volume>) {
        let volume = &self.program.levels.volumes[index];
        rule.kind = Some(StepKind::Touch(index));
        rule.is_somewhere();
        rule.wakers.extend(self.program.levels.switches(index).map(StateVar::Slot).chain([StateVar::Positions]));
        rule.wakers.extend(self.places(volume.level, self.analysis.scenery.volume_movers.get(&index)));
        if let Mount::Object(parent) = volume.mount
            && self.program.levels.lineage(parent).any(|it| self.program.levels.is_loose(it))
        {
            rule.reads.insert(StateVar::Hands);
        }
        if self.portable.has_volume(self.program, index) {
            rule.reads.insert(StateVar::Carried);
        }
        if matches!(volume.mount, Mount::Template(_)) {
            rule.wakers.insert(StateVar::Carriers);
        }
    }

    /// The flags that say what is in a volume.
    fn contents(&self, volume: Ix<Volume>) -> StateVars {
        let volume = &self.program.levels.volumes[volume];
        volume.noticed.iter().map(|(_, flag)| *flag).chain(volume.occupied).map(StateVar::Slot).collect()
    }

    pub(super) fn occupants(&mut self) {
        let levels = &self.program.levels;
        for (index, volume) in levels.volumes.iter().filter(|(index, _)| levels.is_volume_in_play(*index)) {
            let contents = self.contents(index);
            if contents.is_empty() {
                continue;
            }
            let mut rule = Rule::new(Origin::Other, None);
            self.in_volume(&mut rule, index);
            for (object, _) in &volume.noticed {
                rule.wakers.extend(levels.presence(*object).map(StateVar::Slot).chain([StateVar::Hands]));
            }
            contents.into_iter().for_each(|flag| rule.changes(flag));
            self.rules.push(rule);
        }
    }

    /// What follows by itself when an object is shown, hidden, removed, moved or spawned.
    pub(super) fn objects(&mut self) {
        let (program, levels) = (self.program, &self.program.levels);
        for (object, placed) in levels.objects.iter().filter(|(object, _)| levels.is_in_play(*object)) {
            let mut rule = Rule::new(Origin::Other, None);
            rule.wakers.extend(placed.shown.into_iter().chain(placed.present).map(StateVar::Slot));
            rule.wakers.extend(placed.destinations.first().map(|_| StateVar::Hands));
            if rule.wakers.is_empty() {
                continue;
            }
            rule.writes.extend(placed.own_slots.iter().filter_map(|it| StateVar::of(program, Resource::Slot(*it))));
            if self.analysis.levels[&placed.level].movers.channel(object, &Property::Position, true).is_some() {
                rule.writes.extend([StateVar::Place(object), StateVar::Ways, StateVar::Positions]);
            }
            for part in levels.family(object) {
                if program.is_solid(part) {
                    rule.writes.extend([StateVar::Ways, StateVar::Positions]);
                }
                if levels.is_loose(part) || (placed.is_a_copy && !levels.objects[part].destinations.is_empty()) {
                    rule.writes.insert(StateVar::Hands);
                }
            }
            self.rules.push(rule);
        }
    }

    pub(super) fn devices(&mut self) {
        for (index, object) in self.program.levels.objects.iter() {
            let painted = object.surface.iter().flat_map(|it| [it.on_covered, it.on_uncovered]);
            let blocks = Vec::from_iter(painted.chain(object.files.values().copied()));
            if !blocks.is_empty() && self.program.levels.is_shipped(index) {
                let mut rule = Rule::new(Origin::Other, Some(StepKind::Operate(index)));
                self.on_object(&mut rule, index);
                for block in blocks {
                    self.include_block(&mut rule, &self.program.blocks[block]);
                }
                self.rules.push(rule);
            }
        }
    }

    pub(super) fn doors(&mut self, values: &Values) {
        let program = self.program;
        for (var, only_opens) in [(StateVar::Ways, false), (StateVar::Openings, true)] {
            let locks = program.levels.doors.values().filter(|lock| values.stays(program, **lock, false) == only_opens);
            for &lock in locks {
                let mut rule = Rule::new(Origin::Other, None);
                rule.wakers.insert(StateVar::Slot(lock));
                rule.writes.insert(var);
                self.rules.push(rule);
            }
        }
    }

    pub(super) fn links(&mut self) {
        for guard in self.program.levels.links.values().flatten() {
            let mut rule = Rule::new(Origin::Other, None);
            rule.wakers = self.reads(&self.program.guards[*guard].access);
            rule.writes.insert(StateVar::Ways);
            self.rules.push(rule);
        }
    }
}
