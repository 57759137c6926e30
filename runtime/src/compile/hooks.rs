//! Compiles rule sets, levels' and volumes' hooks, and objects' interactions. It runs once everything has the slot that they may name.

use throughline_schemas::Time;
use throughline_schemas::content::{
    self, Condition, Level, MINIGAME_TAG, Object, RuleSet, Rules, Signal, Trigger, Verb,
};
use throughline_schemas::id::Id;
use throughline_schemas::site::Site;

use super::{Compiler, entries};
use crate::program::{Block, Guard, Hook, Ix, Occasion, Op, Role, Surface, Table};

/// Bounds how many ticks one `advance` can hold.
const SHORTEST_TICK: Time = Time::from_millis(10);

/// A rule set is compiled once with its defaults, however many hooks share it.
struct Shared {
    conditions: Vec<Ix<Guard>>,
    effects: Ix<Block>,
    rejected: Ix<Block>,
}

type RuleSets = Table<RuleSet, Option<Shared>>;

pub fn compile(compiler: &mut Compiler) {
    let mut sets = RuleSets::default();
    for position in 0..compiler.project.all::<RuleSet>().count() {
        sets.push(compiler.within(Ix::new(position), Vec::new(), None, |compiler, set, site| {
            compile_rules(compiler, &set.conditions, &set.effects, &set.rejected, site)
        }));
    }
    for ((site, level), position) in compiler.project.all::<Level>().zip(0..) {
        for (site, hook) in entries(&site, "hooks", &level.hooks) {
            let compiled = compile_hook(
                compiler,
                hook.rules(),
                &level.id,
                Occasion::Level(Ix::new(position), hook.on),
                &sets,
                &site,
            );
            let index = compiler.program.levels.hooks.push(compiled);
            compiler.program.levels.all[Ix::new(position)].hooks.push(index);
        }
    }
    for volume in compiler.program.levels.volumes.indices() {
        compile_volume_hooks(compiler, volume, &sets);
    }
    for object in compiler.program.levels.objects.indices() {
        compile_interactions(compiler, object, &sets);
        compile_devices(compiler, object);
    }
}

fn compile_rules(
    compiler: &mut Compiler,
    conditions: &[Condition],
    effects: &[content::Effect],
    rejected: &[content::Effect],
    site: &Site,
) -> Shared {
    Shared {
        conditions: entries(site, "conditions", conditions).map(|(site, it)| compiler.guard(it, &site)).collect(),
        effects: compiler.block(effects, &site.join("effects")),
        rejected: compiler.block(rejected, &site.join("rejected")),
    }
}

fn compile_volume_hooks(compiler: &mut Compiler, volume: Ix<content::Volume>, sets: &RuleSets) {
    let Some(content) = compiler.content(volume) else { return };
    for (site, hook) in entries(compiler.site_of(volume), "hooks", &content.hooks) {
        let on = match hook.on {
            Trigger::Tick { interval } => {
                let site = site.join("on").join("interval");
                compiler.require(interval >= SHORTEST_TICK, site, "an interval is at least 0.01 s");
                Trigger::Tick { interval: interval.max(SHORTEST_TICK) }
            }
            other => other,
        };
        let is_inside = matches!(on, Trigger::Enter | Trigger::Tick { .. });
        let message = "this hook has no later exit to be cancelled by";
        compiler.require(!hook.cancel_on_exit || is_inside, site.join("cancel_on_exit"), message);
        let is_in_a_minigame = content.tags_with(MINIGAME_TAG).next().is_some();
        let message = "no match sets this off: tag the volume `minigame=ID`";
        compiler.require(is_in_a_minigame || !on.is_of_a_match(), site.join("on"), message);
        match on {
            Trigger::ObjectEnter | Trigger::ObjectExit => {
                compiler.require(
                    content.notices.is_some(),
                    site.join("on"),
                    "this volume notices only players: set its Notices",
                );
                compiler.require(
                    hook.delay == Time::ZERO,
                    site.join("delay"),
                    "this hook cannot be delayed: use After",
                );
            }
            Trigger::Occupied | Trigger::Vacated => _ = compiler.occupied_flag(volume, &site.join("on")),
            Trigger::Enter | Trigger::Exit | Trigger::Tick { .. } | Trigger::PhaseStart(_) | Trigger::RoundStart => {}
        }

        let compiled = compile_hook(compiler, hook.rules(), &content.id, Occasion::Volume(volume, on), sets, &site);
        let index = compiler.program.levels.hooks.push(Hook { cancel_on_exit: hook.cancel_on_exit, ..compiled });
        compiler.program.levels.volumes[volume].hooks.push(index);
    }
}

fn compile_interactions(compiler: &mut Compiler, object: Ix<Object>, sets: &RuleSets) {
    let Some(content) = compiler.content(object) else { return };
    let can_be_held = content.interactions.iter().any(|it| it.on == Verb::Grab);
    for (site, interaction) in entries(compiler.site_of(object), "interactions", &content.interactions) {
        let possible = can_be_held || !matches!(interaction.on, Verb::Release | Verb::Throw);
        compiler.require(possible, site.join("on"), "nobody can hold this object: give it a Grab interaction too");
        let compiled = compile_hook(
            compiler,
            interaction.rules(),
            &content.id,
            Occasion::Object(object, interaction.on),
            sets,
            &site,
        );
        let prompt = compiler.worded(&interaction.prompt, &site.join("prompt"));
        let index = compiler.program.levels.hooks.push(Hook { prompt, ..compiled });
        compiler.program.levels.objects[object].hooks.push(index);
    }
}

fn compile_hook(
    compiler: &mut Compiler,
    rules: Rules,
    owner: &str,
    on: Occasion,
    sets: &RuleSets,
    site: &Site,
) -> Hook {
    compiler.require_duration(rules.cooldown, site.join("cooldown"));
    compiler.require_duration(rules.delay, site.join("delay"));
    let used = Vec::from_iter(entries(site, "rule_sets", rules.rule_sets).filter_map(|(site, set)| {
        let set = compiler.resolve(set, &site)?;
        let needs_values = compiler.content(set)?.parameters.iter().any(|it| it.needs_a_value());
        compiler.require(
            !needs_values,
            site,
            "this rule set needs values for its parameters: use Apply among the effects",
        )?;
        sets[set].as_ref()
    }));
    let own = compile_rules(compiler, rules.conditions, rules.effects, rules.rejected, site);
    let spent = rules.once.then(|| compiler.new_flag(format!("{owner}.{}", rules.id).into(), Role::Spent, false));

    let access = compiler.access_of(|recorder| {
        recorder.hook(on, spent);
        for set in &used {
            recorder.guards(&set.conditions);
            recorder.blocks([set.effects, set.rejected]);
        }
    });

    let parts = || used.iter().copied().chain([&own]);
    Hook {
        id: rules.id.into(),
        owner: owner.into(),
        cause: compiler.cause(site),
        on,
        prompt: "".into(),
        who: rules.who.as_ref().map(|who| compiler.guard(who, &site.join("who"))),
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

fn compile_devices(compiler: &mut Compiler, object: Ix<Object>) {
    let Some(content) = compiler.content(object) else { return };
    if let Some(content::Surface { enough, signal, .. }) = &content.surface {
        let site = compiler.site_of(object).join("surface");
        compiler.require(*enough > 0.0 && *enough <= 1.0, site.join("enough"), "a share is above 0 and at most 1");
        let [on_covered, on_uncovered] = signal_blocks(compiler, signal, [false, true], &site);
        compiler.program.levels.objects[object].surface = Some(Surface { enough: *enough, on_covered, on_uncovered });
    }
    if let Some(terminal) = &content.terminal {
        for (site, file) in entries(&compiler.site_of(object).join("terminal"), "files", &terminal.files) {
            let [on_open] = signal_blocks(compiler, &file.signal, [false], &site);
            compiler.program.levels.objects[object].files.push(on_open);
        }
    }
}

/// Blocks that raise or revert a signal, so that these writes are recorded like any other.
fn signal_blocks<const N: usize>(
    compiler: &mut Compiler,
    signal: &Option<Id<Signal>>,
    reverted: [bool; N],
    site: &Site,
) -> [Ix<Block>; N] {
    let signal = compiler.resolve_optional(signal, &site.join("signal"));
    reverted.map(|reverted| compiler.block_of(signal.map(|signal| Op::Signal { signal, reverted }), site))
}
