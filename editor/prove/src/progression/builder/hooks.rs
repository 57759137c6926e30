//! Handling objects, crossing volumes and changing levels, and the hooks that those set off.

use std::collections::BTreeSet;

use throughline_runtime::Time;
use throughline_runtime::internal::{Compiled, Expr, Graph, Hook, Ix, Mount, Occasion, Pending};
use throughline_schemas::content::{Level, LevelTrigger, MissionStage, Object, Trigger as Crossing, Verb, Volume};

use super::{Builder, Held, Id, Known, Shared};
use crate::analysis::StepKind;
use crate::ground::When;
use crate::progression::{Change, Drive, Link, Need, Quantity, Subject, Trigger};

const VERBS: [Verb; 5] = [Verb::Click, Verb::Use, Verb::Grab, Verb::Push, Verb::Throw];

impl Builder<'_> {
    pub(super) fn objects(&mut self) {
        let (game, levels) = (self.game, &self.program.levels);
        for (object, placed) in levels.objects.iter() {
            let known = Known { level: Some(placed.level), ..Known::default() };
            for verb in VERBS.into_iter().filter(|verb| game.kinds.contains_key(&StepKind::Handle(object, *verb as u8)))
            {
                self.handle(object, verb, known);
            }
            if !game.kinds.contains_key(&StepKind::Operate(object)) {
                continue;
            }
            let reach = self.reach(object);
            if let Some(surface) = placed.surface {
                // Whoever can paint it can wipe it, and paint it again.
                let painting = self.root(Drive::Step(Trigger::Paint(object)), reach.clone());
                for block in [surface.on_covered, surface.on_uncovered] {
                    let change = self.sequel(painting, Link::Unhindered, Need::NOTHING);
                    self.blocks(change, [block], known);
                }
            }
            for (file, block) in placed.files.iter() {
                let opening = self.root(Drive::Step(Trigger::Open(object, file)), reach.clone());
                let opened = self.sequel(opening, Link::Always, Need::NOTHING);
                self.blocks(opened, [*block], known);
            }
        }
        let release = self.root(Drive::Step(Trigger::Release), Need::NOTHING);
        self.let_go(release, Link::Always, &mut Known::default());
        for volume in levels.volumes.indices().filter(|it| levels.is_volume_in_play(*it)) {
            self.volume(volume);
        }
    }

    /// That an object is there, and that the player is where they can get at it.
    fn reach(&mut self, object: Ix<Object>) -> Need {
        let (game, program, levels) = (self.game, self.program, &self.program.levels);
        let (analysis, level) = (game.analysis, levels.objects[object].level);
        let mut stances = Vec::new();
        for stance in game.home(object) {
            stances.push(Need::all([self.at(stance.sector), self.are_down(level, &stance.unless)]));
        }
        let (mut at_home, mut elsewhere) = (vec![Need::any(stances)], Vec::new());
        if analysis.portable.has_object(program, object) || analysis.scenery.wanders(program, object) {
            at_home = vec![Need::any([at_home.remove(0), Need::Unknown]), Need::Unknown];
        }
        let mut unmoved = Vec::new();
        for whole in levels.lineage(object).filter(|it| program.can_move(&BTreeSet::new(), *it)) {
            unmoved.push(self.mark_is(Quantity::Moved(whole), false));
            elsewhere.push(Need::all([self.mark_is(Quantity::Moved(whole), true), Need::Unknown]));
        }
        for whole in levels.lineage(object).filter(|it| levels.is_loose(*it)) {
            at_home.push(self.mark_is(Quantity::Handled(whole), false));
            let handled = [self.mark_is(Quantity::Handled(whole), true), Need::Fetched(whole), self.followed(whole)];
            elsewhere.push(Need::all(handled.into_iter().chain(unmoved.clone())));
        }
        elsewhere.push(Need::all(at_home.into_iter().chain(unmoved)));
        Need::all([self.all_set(levels.presence(object)), Need::any(elsewhere)])
    }

    /// Where something goes that is pushed, or that an agent can take, is not known.
    fn followed(&self, object: Ix<Object>) -> Need {
        let (analysis, levels) = (self.game.analysis, &self.program.levels);
        let is_lost = levels.interactions(object, Verb::Push).next().is_some()
            || analysis.portable.has_object(self.program, object)
            || self.program.is_solid(object);
        if is_lost { Need::Unknown } else { Need::NOTHING }
    }

    fn handle(&mut self, object: Ix<Object>, verb: Verb, known: Known) {
        let program = self.program;
        let mut needs = vec![self.reach(object)];
        for (index, mission) in program.machines.missions.iter().filter(|_| matches!(verb, Verb::Grab | Verb::Push)) {
            let is_its_seal = mission.seal.is_some_and(|(seal, _)| seal == object);
            if is_its_seal {
                needs.push(self.is_in(Graph::Mission(index), |state, _| state >= MissionStage::Solved.into()));
            }
            if is_its_seal || mission.pieces.contains(&object) {
                needs.push(self.mark_is(Quantity::Used(index, object), false));
            }
        }
        let step = self.root(Drive::Step(Trigger::Handle(object, verb)), Need::all(needs));
        if matches!(verb, Verb::Grab | Verb::Push) {
            // The player may first have to put down what they hold.
            self.lead_to(step, Link::Maybe, Shared::LettingGo);
        }
        let hooks = Vec::from_iter(program.levels.interactions(object, verb));
        for &hook in &hooks {
            let mut members = Vec::new();
            for (hand, held) in self.hands_for(hook, object, verb, hook == hooks[0]) {
                members.extend(&self.hook(step, hook, hand, Known { held, ..known })[..2]);
            }
            self.branch(step, members, false);
        }
    }

    /// What the player may be holding for an interaction. Each object that its conditions ask about is a case of its
    /// own, so that its effects can go by that.
    fn hands_for(&mut self, hook: Ix<Hook>, object: Ix<Object>, verb: Verb, is_first: bool) -> Vec<(Need, Held)> {
        let (program, hand, own) = (self.program, self.hand(), self.holding(object, Known::default()));
        let mut asked = objects_asked_about(program, hook);
        let needed = match verb {
            Verb::Use => Need::all([self.built.facts.within(hand, 1, i64::MAX), self.built.facts.negated(&own)]),
            Verb::Throw => own,
            Verb::Grab if !asked.is_empty() => Need::Unknown,
            _ => Need::NOTHING,
        };
        if verb != Verb::Use || asked.is_empty() {
            // An earlier hook may have emptied the hand.
            return vec![(if is_first { needed } else { Need::any([needed, Need::Unknown]) }, Held::Anything)];
        }
        asked.remove(&object);
        let cases = asked.iter().map(|it| (self.holding(*it, Known::default()), Held::Just(*it)));
        let mut cases = Vec::from_iter(cases);
        let others = self.built.facts.negated(&Need::any(cases.iter().map(|(need, _)| need.clone())));
        cases.push((Need::all([others, Need::Unknown]), Held::UnknownTo(hook)));
        cases
    }

    /// Returns the ways in which it can go: that it fires, that it is rejected, and that nothing comes of it.
    fn hook(&mut self, from: Id, index: Ix<Hook>, given: Need, mut known: Known) -> [Id; 3] {
        let hook = &self.program.levels.hooks[index];
        // Each copy of a template keeps for itself whether its hooks are spent.
        let is_a_copys = matches!(hook.on, Occasion::Volume(it, _) if matches!(self.program.levels.volumes[it].mount, Mount::Template(_)));
        let spent = hook.spent.filter(|_| !is_a_copys);
        let unspent = spent.map_or(Need::NOTHING, |flag| self.flag_is(flag, false));
        let who = self.guards(hook.guards().filter(|it| !hook.conditions.contains(it)), known);
        let is_tried = Need::all([given, who, unspent.clone()]);
        let passes = self.guards(hook.conditions.iter().copied(), known);
        let (fails, mut is_untried) = (self.built.facts.negated(&passes), self.built.facts.negated(&is_tried));
        let link = if hook.cooldown > Time::ZERO { Link::Unhindered } else { Link::Always };
        if hook.cooldown > Time::ZERO || is_a_copys {
            is_untried = Need::any([is_untried, Need::Unknown]);
        }
        let needs = [Need::all([is_tried.clone(), passes]), Need::all([is_tried, fails]), is_untried];
        let ways @ [passed, rejected, _] = needs.map(|needs| self.sequel(from, link, needs));
        self.blocks(rejected, hook.rejected.iter().copied(), known);
        if let Occasion::Object(object, verb) = hook.on {
            self.act(passed, object, verb, &mut known);
        }
        let mut fired = passed;
        if hook.delay > Time::ZERO {
            (fired, known) = (self.root(Drive::Caused, unspent), Known::default());
            let waiting = self.sequel(passed, Link::Always, Need::NOTHING);
            self.resumes(Pending::Hook(index), waiting);
            self.link_after(waiting, if hook.cancel_on_exit { Link::Maybe } else { Link::Always }, hook.delay, fired);
        }
        self.built.happenings[fired].subject = Subject::Hook(index);
        if let Some(flag) = spent.and_then(|flag| self.slot(flag)) {
            self.change(fired, flag, Change::Set(1));
        }
        self.blocks(fired, hook.effects.iter().copied(), known);
        ways
    }

    fn act(&mut self, at: Id, object: Ix<Object>, verb: Verb, known: &mut Known) {
        if matches!(verb, Verb::Grab | Verb::Push) {
            let handled = self.counter(Quantity::Handled(object), 1);
            self.change(at, handled, Change::Set(1));
        }
        match verb {
            Verb::Grab => {
                let hand = self.hand();
                self.change(at, hand, Change::Set(object.position() as i64 + 1));
            }
            Verb::Throw => self.let_go(at, Link::Always, known),
            Verb::Click | Verb::Push | Verb::Use | Verb::Release => {}
        }
    }

    fn hooks_on(&mut self, from: Id, hooks: &[Ix<Hook>], on: Occasion, known: Known) {
        for &hook in hooks.iter().filter(|it| self.program.levels.hooks[**it].on == on) {
            let ways = self.hook(from, hook, Need::NOTHING, known);
            self.branch(from, ways.into(), true);
        }
    }

    pub(super) fn release_hooks(&mut self, from: Id) {
        let levels = &self.program.levels;
        for (object, placed) in levels.objects.iter().filter(|(it, _)| levels.model(*it, Verb::Release) == Some(*it)) {
            let was_handled = self.mark_is(Quantity::Handled(object), true);
            let released = self.sequel(from, Link::Maybe, was_handled);
            self.hooks_on(released, &placed.hooks, Occasion::Object(object, Verb::Release), Known::default());
        }
    }

    pub(super) fn level_hooks(&mut self, from: Id, level: Ix<Level>, trigger: LevelTrigger) {
        self.hooks_on(from, &self.program.levels.all[level].hooks, Occasion::Level(level, trigger), Known::default());
    }

    pub(super) fn cross(&mut self, at: Id, index: Ix<Volume>, crossing: Crossing) {
        let levels = &self.program.levels;
        let is_on = self.all_set(levels.switches(index));
        // Whoever is inside exits as it is switched off.
        self.built.happenings[at].needs =
            if crossing == Crossing::Enter { is_on } else { Need::any([is_on, Need::Unknown]) };
        let volume = &levels.volumes[index];
        let is_placed = !matches!(volume.mount, Mount::Template(_));
        let known =
            Known { level: (is_placed && crossing == Crossing::Enter).then_some(volume.level), ..Known::default() };
        self.hooks_on(at, &volume.hooks, Occasion::Volume(index, crossing), known);
    }

    pub(super) fn vanish(&mut self, at: Id) {
        let levels = &self.program.levels;
        for hook in levels.hooks.values() {
            if let Occasion::Volume(volume, Crossing::Exit) = hook.on
                && levels.is_volume_in_play(volume)
            {
                let is_inside = Need::all([self.is_inside(volume), Need::Unknown]);
                let exit = self.sequel(at, Link::Maybe, is_inside);
                self.lead_to(exit, Link::Maybe, Shared::Crossing(volume, false));
            }
        }
    }

    /// Nothing, for one that can be anywhere.
    fn is_inside(&self, volume: Ix<Volume>) -> Need {
        let (game, placements) = (self.game, &self.game.analysis.scenery.placements);
        let own = Vec::from_iter(placements.iter().filter(|(_, it)| it.volume == volume));
        let [(placement, only)] = own[..] else { return Need::NOTHING };
        if only.when != When::Always || !game.kinds.contains_key(&StepKind::Touch(volume)) {
            return Need::NOTHING;
        }
        let inside = game.ground.sectors().filter(|(_, it)| it.volumes.contains(&placement));
        Need::any(inside.map(|(sector, _)| self.at(sector)))
    }

    /// What can come of a volume other than by walking through its side.
    fn volume(&mut self, index: Ix<Volume>) {
        let (levels, scenery) = (&self.program.levels, &self.game.analysis.scenery);
        let (volume, is_inside) = (&levels.volumes[index], self.is_inside(index));
        let flags = Vec::from_iter(volume.noticed.iter().map(|(_, flag)| *flag).chain(volume.occupied));
        if !flags.is_empty() {
            let notice = self.root(Drive::Restless, Need::NOTHING);
            self.unsettle(notice, flags);
        }
        if volume.hooks.is_empty() {
            return;
        }
        // It can be switched on or off around a player, or be moved over them.
        let is_on = self.all_set(levels.switches(index));
        let drive = if scenery.volume_movers.contains_key(&index) || matches!(volume.mount, Mount::Template(_)) {
            Drive::Restless
        } else {
            Drive::Switched
        };
        let around = self.root(drive, Need::all([is_inside.clone(), Need::any([is_on.clone(), Need::Unknown])]));
        self.lead_to(around, Link::Maybe, Shared::Crossing(index, true));
        self.lead_to(around, Link::Maybe, Shared::Crossing(index, false));
        for &hook in &volume.hooks {
            let needs = match levels.hooks[hook].on {
                Occasion::Volume(_, Crossing::Enter | Crossing::Exit) => continue,
                Occasion::Volume(_, Crossing::Tick { .. }) => Need::all([is_inside.clone(), is_on.clone()]),
                _ => Need::NOTHING,
            };
            let occasion = self.root(Drive::Restless, needs);
            self.hook(occasion, hook, Need::NOTHING, Known::default());
        }
    }
}

/// Those of which a hook's guards ask whether the player holds them.
pub fn objects_asked_about(program: &Compiled, hook: Ix<Hook>) -> BTreeSet<Ix<Object>> {
    let mut asked = BTreeSet::new();
    for guard in program.levels.hooks[hook].guards() {
        gather_held(&program.guards[guard].expr, &mut asked);
    }
    asked
}

fn gather_held(expr: &Expr, held: &mut BTreeSet<Ix<Object>>) {
    if let Expr::Holding(object) = expr {
        held.insert(*object);
    }
    for part in expr.parts() {
        gather_held(part, held);
    }
}
