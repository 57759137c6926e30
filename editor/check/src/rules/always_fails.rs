use std::cell::LazyCell;

use rustc_hash::FxHashSet;
use throughline_runtime::Value;
use throughline_runtime::internal::{BuiltIn, Compiled, Expr, MatchOp, Mount, Occasion, Op};
use throughline_schemas::content::{Effect, Level, Object, SELF, Scope, Target, Variable, Volume};
use throughline_schemas::expression::Operator;
use throughline_schemas::id::Kind;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::reflect::Reflect;
use throughline_schemas::site::{Site, Step};

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("always-fails"),
    summary: "An effect, an expression or a track is sure to fail when it is played.",
    why: "It then changes nothing, and the game gets an error. That is so for `DespawnSource` where nothing that a \
        template made sets it off; for an agent's effect or fact in a hook, outside `Tell`; for `RespawnPlayer` in a \
        game that has no `SetSpawnPoint`; for `SendPlayers` with no object; for dividing by 0, and for `dice`, \
        `between` and `number` of constants that they refuse; and for a track that looks for a name which no object has.",
    remedy: "To make a placed object vanish, use `RemoveObject`. Otherwise mend what the message names.",
    check: Check::Global(check),
    fixer: Some(Fixer {
        does: "Changes `DespawnSource` on a placed object to `RemoveObject`. `--fix` does so.",
        make: fix,
    }),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let (program, mut found) = (analysis.program.compiled(), Vec::new());
    let is_placed =
        |on| !matches!(on, Occasion::Volume(it, _) if matches!(program.levels.volumes[it].mount, Mount::Template(_)));
    for hook in program.levels.hooks.values() {
        let is_suspect =
            |op: &Op| matches!(op, Op::Despawn(_) | Op::Carry(_)) || op.later().is_some() || sets_a_fact(program, op);
        // A rule set that is shared may be right for another of its users.
        let own = hook.blocks().map(|it| &program.blocks[it]).filter(|it| hook.cause.site().contains(it.cause.site()));
        for site in own.filter(|block| block.all_ops().any(is_suspect)).map(|block| block.cause.site()) {
            if let Some(effects) = analysis.project.at(site) {
                in_a_hook(analysis, effects, site, [is_placed(hook.on), false], &mut found);
            }
        }
    }

    let ops = || program.blocks.values().flat_map(|block| block.all_ops().map(|op| (block.cause.site(), op)));
    let has_templates = analysis.project.all::<Level>().any(|(_, level)| !level.templates.is_empty());
    let can_respawn = LazyCell::new(|| ops().any(|(_, op)| matches!(op, Op::Match(MatchOp::SpawnPoint(..)))));
    for (site, op) in ops() {
        let reason = match op {
            Op::Despawn(_) if !has_templates && !found.iter().any(|(known, _)| site.contains(known)) => {
                Some("nothing is ever spawned from a template, so nothing can be despawned")
            }
            Op::Match(MatchOp::Respawn) if !*can_respawn => {
                Some("there is nowhere to respawn: use SetSpawnPoint first")
            }
            Op::SendPlayers(Expr::Constant(Value::Object(group))) if group.is_empty() => {
                Some("no group of poses is chosen")
            }
            _ => op.exprs().into_iter().find_map(fault_in),
        };
        found.extend(reason.map(|reason| (site.clone(), reason.to_owned())));
    }
    for guard in program.guards.values().chain(program.formulas.values()) {
        found.extend(fault_in(&guard.expr).map(|reason| (guard.cause.site().clone(), reason.to_owned())));
    }
    lost_tracks(analysis, &mut found);
    let sound = found.into_iter().filter(|(site, _)| !analysis.has_error(site));
    sound.map(|(site, reason)| Problem::new(RULE.code, site, format!("this always fails: {reason}"))).collect()
}

fn sets_a_fact(program: &Compiled, op: &Op) -> bool {
    matches!(op, Op::Set(slot, _) if program.slots[*slot].scope == Scope::Agent)
}

fn in_a_hook(
    analysis: &Analysis,
    value: &dyn Reflect,
    site: &Site,
    [is_placed, has_agent]: [bool; 2],
    found: &mut Vec<(Site, String)>,
) {
    let program = analysis.program.compiled();
    let is_a_fact = |id| {
        program
            .find::<Variable>(id)
            .is_some_and(|it| program.slots[program.declared.variables[it]].scope == Scope::Agent)
    };
    let no_agent = "no agent is involved here, so put it within `Tell`";
    match value.downcast::<Effect>() {
        Some(Effect::DespawnSource) if is_placed => {
            found.push((site.clone(), "what sets it off is placed, and not spawned, so use `RemoveObject`".into()));
        }
        Some(Effect::PickUp | Effect::PutDown) if !has_agent => found.push((site.clone(), no_agent.into())),
        Some(Effect::SetVariable { variable, .. }) if !has_agent && is_a_fact(variable) => {
            found.push((site.clone(), no_agent.into()))
        }
        effect => {
            let has_agent = has_agent || matches!(effect, Some(Effect::Tell { .. }));
            for (step, child) in value.children() {
                in_a_hook(analysis, child, &site.join(step), [is_placed, has_agent], found);
            }
        }
    }
}

fn fault_in(expr: &Expr) -> Option<&'static str> {
    use Expr::Constant;
    match expr {
        Expr::Binary(Operator::Divide | Operator::Remainder, sides) if matches!(&sides[1], Constant(it) if it.as_number() == Some(0.0)) => {
            Some("it divides by 0")
        }
        Expr::BuiltIn(function, arguments) => match (function, &arguments[..]) {
            (BuiltIn::Dice, [Constant(Value::Int(sides))]) if *sides < 1 => Some("dice have at least one side"),
            (BuiltIn::Between, [Constant(Value::Int(low)), Constant(Value::Int(high))]) if low > high => {
                Some("`between` takes the lesser number first")
            }
            (BuiltIn::Number, [Constant(Value::Text(text))]) if text.trim().parse::<f64>().is_err() => {
                Some("that text is not a number")
            }
            _ => arguments.iter().find_map(fault_in),
        },
        // The rest may never be worked out.
        Expr::All(parts) | Expr::Any(parts) => fault_in(parts.first()?),
        Expr::Pick(parts) => fault_in(&parts[0]),
        _ => expr.parts().iter().find_map(fault_in),
    }
}

/// The tracks, of timelines that something runs, that look for a name in vain.
fn lost_tracks(analysis: &Analysis, found: &mut Vec<(Site, String)>) {
    let program = analysis.program.compiled();
    let objects = program.levels.objects.values().map(|it| it.content.name());
    let names = LazyCell::new(|| {
        FxHashSet::from_iter(objects.chain(analysis.names().all(&Kind::Template.into()).iter().map(|it| &*it.name)))
    });
    for timeline in program.timelines.all.values().filter(|it| analysis.mentions.include(Kind::Timeline, &it.id)) {
        for track in &timeline.tracks {
            if let Some(Target::Named(name)) = track.content.keyed().map(|it| &it.target)
                && !names.contains(name.as_str())
            {
                let site = track.cause.site().join("kind").join(Step::PAYLOAD).join("target");
                found.push((site, format!("no object is named `{name}`")));
            }
        }
    }
}

fn fix(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let (project, site) = (&analysis.project, problem.site.clone());
    project.get::<Effect>(&site).filter(|it| **it == Effect::DespawnSource)?;
    let owner = site.truncated(2);
    let source = match project.get::<Volume>(&owner) {
        Some(volume) if project.get::<Level>(&site.truncated(0)).is_none() => {
            volume.parent.clone().unwrap_or(SELF.into())
        }
        Some(volume) => volume.parent.clone()?,
        None => project.get::<Object>(&owner).filter(|_| !site.path.contains(&"overrides".into()))?.id.clone(),
    };
    let fix = Fix::new(problem, format!("Remove `{source}` instead"), move |project| {
        project.get_mut::<Effect>(&site).map(|effect| *effect = Effect::RemoveObject(source))
    });
    Some(fix.safe_if(true))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    fn clicked(effects: &str) -> String {
        format!(
            r#"Level(id: "l", objects: [(id: "coin", interactions: [(id: "take", on: Click, effects: [{effects}])])])"#
        )
    }

    #[test]
    fn despawning_what_is_placed_is_mended_by_removing_it() {
        let level = clicked("After(delay: 1, effects: [DespawnSource])");
        assert_eq!(problems(&[&level]), ["always-fails at 0.ron › objects 1 › interactions 1 › effects 1 › effects 1"]);
        assert!(fixed(&[&level]).contains(r#"RemoveObject("coin")"#));

        let spawned = r#"Level(id: "l", templates: [(id: "t", volumes: [(id: "v", shape: Sphere(radius: 1), hooks: [(id: "h", on: Enter, effects: [DespawnSource])])])])"#;
        assert_eq!(problems(&[spawned]), [""; 0]);
    }

    #[test]
    fn constants_that_cannot_be_worked_out_and_effects_that_lack_an_agent_are_found() {
        let count = |effects| problems(&[&clicked(effects)]).iter().filter(|it| it.starts_with("always-fails")).count();
        for failing in [
            r#"Evaluate("1 / 0")"#,
            r#"Evaluate("dice(0)")"#,
            r#"Evaluate("1 + between(3, 1)")"#,
            "PutDown",
            r#"SendPlayers(Value(Object("")))"#,
        ] {
            assert_eq!(count(failing), 1, "{failing}");
        }
        for sound in [r#"Evaluate("0 / 1")"#, r#"Evaluate("dice(1)")"#, r#"Evaluate("pick(true, 1, 1 / 0)")"#] {
            assert_eq!(count(sound), 0, "{sound}");
        }
    }
}
