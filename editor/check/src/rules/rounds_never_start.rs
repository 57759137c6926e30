use throughline_runtime::Arena;
use throughline_runtime::internal::{Ix, Map, Resource, Serves};
use throughline_schemas::Time;
use throughline_schemas::content::{Adjustment, Effect, Expression, Level, Minigame, Phase, RuleSet};
use throughline_schemas::problem::{Code, Problem};

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("rounds-never-start"),
    summary: "A minigame has rounds, and no `SetRound` begins the first.",
    why: "Rounds and their timer run only after a `SetRound`. Without one a match stays in round 0, and never runs out \
        of time. One on a `RoundStart` hook does not count.",
    remedy: "Add a `SetRound`, most simply on `PhaseStart(ACTIVE)`, or take the rounds away.",
    related: "its rounds are set here",
    check: Check::Global(check),
    fixer: Some(Fixer { does: "Adds a volume that begins round 1 as a match becomes ACTIVE.", make: fix }),
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let (program, mut problems) = (analysis.program.compiled(), Vec::new());
    if is_set_for_any_map(analysis) {
        return problems;
    }
    for (index, minigame) in program.minigames.all.iter() {
        let Minigame { id, rounds, round_length, .. } = &minigame.content;
        if *rounds == 0 && *round_length == Time::ZERO {
            continue;
        }
        let setting = minigame.cause.site().join(if *rounds > 0 { "rounds" } else { "round_length" });
        let lacking: Vec<_> = program.minigames.maps_of(index).filter(|map| lacks_it(analysis, *map)).collect();
        if lacking.len() == program.minigames.maps_of(index).count() {
            problems.push(Problem::new(RULE.code, setting, format!("`{id}` has rounds, but no SetRound begins them")));
            continue;
        }
        problems.extend(lacking.into_iter().map(|map| {
            let message =
                format!("`{id}` has rounds, but no SetRound begins them on `{}`", program.minigames.maps[map].name);
            Problem::new(RULE.code, analysis.site_of_map(map), message).related_to(setting.clone())
        }));
    }
    problems
}

fn lacks_it(analysis: &Analysis, map: Ix<Map>) -> bool {
    let program = analysis.program.compiled();
    // A `SetRound` with an error in it is left out.
    let mut blocks = program.hooks_of(map).flat_map(|hook| &program.levels.hooks[hook].effects);
    analysis.drivers(map, Resource::Round).iter().all(|driver| driver.obstacle.is_some())
        && !blocks.any(|block| analysis.has_error(program.blocks[*block].cause.site()))
        && !analysis.may_hide_driver(map, Resource::Round)
}

/// An interaction, an untagged volume, a timer or a timeline acts on whichever match is at hand.
fn is_set_for_any_map(analysis: &Analysis) -> bool {
    let (program, project) = (analysis.program.compiled(), &analysis.project);
    let writers = program.blocks.values().filter(|block| block.access.writes.contains(&Resource::Round));
    let mut assets = writers.map(|block| block.cause.site().truncated(0));
    assets.any(|asset| project.get::<Level>(&asset).is_none() && project.get::<RuleSet>(&asset).is_none())
        || program
            .levels
            .hooks
            .iter()
            .any(|(it, _)| program.levels.serves(it) == Serves::Any && program.hook_writes(it, Resource::Round))
}

fn fix(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let arena = match analysis.project.get::<Minigame>(&problem.site.parent()) {
        Some(minigame) => Arena::of(&minigame.id, None, None),
        None => analysis.map_at(&problem.site)?.arena.clone(),
    };
    let effect = Effect::SetRound(Adjustment::To(Expression("1".into())));
    Fix::driving_volume(analysis, problem, arena, ("first_round", Phase::Active, effect))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    const GAME: &str = r#"Minigame(id: "duel", rounds: 2)"#;
    const FIRST: &str = r#"(id: "first", on: PhaseStart(ACTIVE), effects: [SetRound(To("1"))])"#;

    fn level(keep: &str, marsh: &str) -> String {
        format!(
            r#"Level(id: "l", volumes: [
                (id: "a", shape: Sphere(radius: 1), tags: ["minigame=duel", "map=keep"], hooks: [{keep}]),
                (id: "b", shape: Sphere(radius: 1), tags: ["minigame=duel", "map=marsh"], hooks: [{marsh}]),
                (id: "c", shape: Sphere(radius: 1), tags: ["minigame=duel"],
                    hooks: [(id: "go", on: PhaseStart(STARTING), effects: [SetMinigamePhase(ACTIVE)])]),
            ])"#
        )
    }

    #[test]
    fn rounds_need_a_set_round_on_every_map() {
        assert_eq!(problems(&[&level("", ""), GAME]), ["rounds-never-start at 1.ron › rounds"]);
        let on_the_marsh = ["rounds-never-start at 0.ron › volumes 2 › tags 2"];
        assert_eq!(problems(&[&level(FIRST, ""), GAME]), on_the_marsh);
        assert_eq!(problems(&[&level(FIRST, &FIRST.replace("PhaseStart(ACTIVE)", "RoundStart")), GAME]), on_the_marsh);
        assert_eq!(problems(&[&level(FIRST, FIRST), GAME]), [""; 0]);
        assert_eq!(problems(&[&level("", ""), r#"Minigame(id: "duel")"#]), [""; 0]);
        let by_a_timer =
            r#"Minigame(id: "duel", rounds: 2, timers: [(id: "t", length: 1, on_elapsed: [SetRound(To("1"))])])"#;
        assert_eq!(problems(&[&level("", ""), by_a_timer]), [""; 0]);
    }

    #[test]
    fn the_fix_adds_one_volume_for_all_the_maps_or_for_the_one_that_lacks_it() {
        assert!(fixed(&[&level("", ""), GAME]).contains(r#"tags:["minigame=duel"],hooks:[(id:"first_round""#));
        assert!(fixed(&[&level(FIRST, ""), GAME]).contains(r#""map=marsh"],hooks:[(id:"first_round""#));
    }
}
