//! Compiles rule sets, volumes' hooks and objects' interactions. It runs once everything has the slot that they may name.

use throughline_schemas::Time;
use throughline_schemas::content::{self, Condition, MINIGAME_TAG, Object, RuleSet, Rules, Signal, Trigger, Verb};
use throughline_schemas::id::Id;
use throughline_schemas::site::Site;

use super::{Compiler, entries};
use crate::program::{Block, Guard, Hook, Ix, Mount, Occasion, Op, Resource, Role, Surface, Table};

/// Bounds how many ticks one `advance` can hold.
const SHORTEST_TICK: Time = Time::from_millis(10);

/// A rule set is compiled once, however many hooks share it.
struct Shared {
    conditions: Vec<Ix<Guard>>,
    effects: Ix<Block>,
    rejected: Ix<Block>,
}

type RuleSets = Table<RuleSet, Shared>;

impl Compiler<'_> {
    pub fn hooks(&mut self) {
        let project = self.project;
        let compile = |(site, set): (Site, &RuleSet)| self.shared(&set.conditions, &set.effects, &set.rejected, &site);
        let sets: RuleSets = project.all().map(compile).collect();
        for volume in (0..self.program.volumes.values().len()).map(Ix::new) {
            self.volume_hooks(volume, &sets);
        }
        for object in (0..self.program.objects.values().len()).map(Ix::new) {
            self.interactions(object, &sets);
            self.devices(object);
        }
    }

    fn shared(
        &mut self,
        conditions: &[Condition],
        effects: &[content::Effect],
        rejected: &[content::Effect],
        site: &Site,
    ) -> Shared {
        Shared {
            conditions: entries(site, "conditions", conditions).map(|(site, it)| self.guard(it, &site)).collect(),
            effects: self.block(effects, &site.join("effects")),
            rejected: self.block(rejected, &site.join("rejected")),
        }
    }

    fn volume_hooks(&mut self, volume: Ix<content::Volume>, sets: &RuleSets) {
        let Some(content) = self.content(volume) else { return };
        for (site, hook) in entries(self.site_of(volume), "hooks", &content.hooks) {
            let on = match hook.on {
                Trigger::Tick { interval } => {
                    let site = site.join("on").join("interval");
                    self.require(interval >= SHORTEST_TICK, site, "an interval is at least 0.01 s");
                    Trigger::Tick { interval: interval.max(SHORTEST_TICK) }
                }
                other => other,
            };
            let is_inside = matches!(on, Trigger::Enter | Trigger::Tick { .. });
            let message = "this hook has no later exit to be cancelled by";
            self.require(!hook.cancel_on_exit || is_inside, site.join("cancel_on_exit"), message);
            let is_in_a_minigame = content.tags_with(MINIGAME_TAG).next().is_some();
            let message = "no match sets this off: tag the volume `minigame=ID`";
            self.require(is_in_a_minigame || !on.is_of_a_match(), site.join("on"), message);

            let compiled = self.hook(hook.rules(), &content.id, Occasion::Volume(volume, on), sets, &site);
            let index = self.program.hooks.push(Hook { cancel_on_exit: hook.cancel_on_exit, ..compiled });
            self.program.volumes[volume].hooks.push(index);
        }
    }

    fn interactions(&mut self, object: Ix<Object>, sets: &RuleSets) {
        let Some(content) = self.content(object) else { return };
        let can_be_held = content.interactions.iter().any(|it| it.on == Verb::Grab);
        for (site, interaction) in entries(self.site_of(object), "interactions", &content.interactions) {
            let possible = can_be_held || !matches!(interaction.on, Verb::Release | Verb::Throw);
            self.require(possible, site.join("on"), "nobody can hold this object: give it a Grab interaction too");
            let compiled =
                self.hook(interaction.rules(), &content.id, Occasion::Object(object, interaction.on), sets, &site);
            let index = self.program.hooks.push(Hook { prompt: interaction.prompt.as_str().into(), ..compiled });
            self.program.objects[object].hooks.push(index);
        }
    }

    fn hook(&mut self, rules: Rules, owner: &str, on: Occasion, sets: &RuleSets, site: &Site) -> Hook {
        self.require_duration(rules.cooldown, site.join("cooldown"));
        self.require_duration(rules.delay, site.join("delay"));
        let used = entries(site, "rule_sets", rules.rule_sets).filter_map(|(site, set)| self.resolve(set, &site));
        let used: Vec<_> = used.map(|set| &sets[set]).collect();
        let own = self.shared(rules.conditions, rules.effects, rules.rejected, site);
        let spent = rules.once.then(|| self.new_flag(format!("{owner}.{}", rules.id).into(), Role::Spent, false));

        let ((), mut access) = self.recording(|this| this.record_occasion(on));
        access.reads.extend(spent.map(Resource::Slot));
        access.writes.extend(spent.map(Resource::Slot));
        for set in &used {
            set.conditions.iter().for_each(|guard| access.include(&self.program.guards[*guard].access));
            [set.effects, set.rejected].iter().for_each(|block| access.include(&self.program.blocks[*block].access));
        }

        let parts = || used.iter().copied().chain([&own]);
        Hook {
            id: rules.id.into(),
            owner: owner.into(),
            cause: self.cause(site),
            on,
            prompt: "".into(),
            who: rules.who.as_ref().map(|who| self.guard(who, &site.join("who"))),
            spent,
            cooldown: rules.cooldown,
            cooldown_per_player: rules.cooldown_per_player,
            delay: rules.delay,
            cancel_on_exit: false,
            conditions: parts().flat_map(|part| part.conditions.iter().copied()).collect(),
            effects: parts().map(|part| part.effects).collect(),
            rejected: parts().map(|part| part.rejected).collect(),
            access,
        }
    }

    pub fn record_occasion(&mut self, on: Occasion) {
        match on {
            Occasion::Volume(volume, trigger) if trigger.is_of_a_match() => {
                self.read(volume);
                self.access.reads.insert(Resource::Matches);
            }
            Occasion::Volume(volume, _) => {
                self.read(volume);
                let is_carried = matches!(self.program.volumes[volume].mount, Mount::Template(_));
                self.access
                    .reads
                    .extend(is_carried.then_some(Resource::Carriers).into_iter().chain([Resource::Positions]));
            }
            Occasion::Object(_, Verb::Click) => {}
            Occasion::Object(_, verb) => {
                self.access.reads.insert(Resource::Hands);
                self.access.writes.extend(matches!(verb, Verb::Grab | Verb::Throw).then_some(Resource::Hands));
            }
        }
    }

    fn devices(&mut self, object: Ix<Object>) {
        let Some(content) = self.content(object) else { return };
        if let Some(content::Surface { enough, signal, .. }) = &content.surface {
            let site = self.site_of(object).join("surface");
            self.require(*enough > 0.0 && *enough <= 1.0, site.join("enough"), "a share is above 0 and at most 1");
            let [on_covered, on_uncovered] = self.signal_blocks(signal, [false, true], &site);
            self.program.objects[object].surface = Some(Surface { enough: *enough, on_covered, on_uncovered });
        }
        if let Some(terminal) = &content.terminal {
            for (site, file) in entries(&self.site_of(object).join("terminal"), "files", &terminal.files) {
                let [on_open] = self.signal_blocks(&file.signal, [false], &site);
                self.program.objects[object].files.push(on_open);
            }
        }
    }

    /// Blocks that raise or revert a signal, so that these writes are recorded like any other.
    fn signal_blocks<const N: usize>(
        &mut self,
        signal: &Option<Id<Signal>>,
        reverted: [bool; N],
        site: &Site,
    ) -> [Ix<Block>; N] {
        let signal = self.resolve_optional(signal, &site.join("signal"));
        reverted.map(|reverted| {
            self.block_of(site, |this| Vec::from_iter(signal.map(|it| Op::Signal { signal: this.write(it), reverted })))
        })
    }
}
