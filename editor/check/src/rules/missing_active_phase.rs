use throughline_runtime::internal::{Ix, Map, Resource};
use throughline_schemas::content::{Effect, Phase};
use throughline_schemas::id::closest;
use throughline_schemas::problem::{Code, Problem};

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::error("missing-active-phase"),
    summary: "No volume can make a match ACTIVE on one of a minigame's maps.",
    why: "Only `SetMinigamePhase(ACTIVE)` takes a match past STARTING, so each map and each variant needs a volume \
        that has it, in a hook or in a hook's rule set. A volume with no `map` tag serves them all. It does not count \
        where it cannot apply while the match is STARTING: on a volume that nothing enables in time, on a hook that \
        waits for ACTIVE or for a round, or under a condition that asks for another phase. This error does not stop \
        the game from being played: with no such volume at all, the runtime refuses the map and tells the players.",
    remedy: "Give one of the map's volumes a hook with that effect, most simply on `PhaseStart(STARTING)`.",
    related: "this does not count",
    check: Check::Global(check),
    fixer: Some(Fixer {
        does: "Adds a volume to the map that makes its matches ACTIVE as soon as they are STARTING. `--fix` does so, \
            unless the map has a hook that was meant to, or a name that looks like a slip for another's.",
        make: fix,
    }),
};

const STEP: Resource = Resource::Phase(Phase::Active);

fn check(analysis: &Analysis) -> Vec<Problem> {
    let maps = analysis.program.compiled().minigames.maps.iter();
    maps.filter_map(|(map, _)| problem(analysis, map)).collect()
}

fn problem(analysis: &Analysis, map: Ix<Map>) -> Option<Problem> {
    let (drivers, site) = (analysis.drivers(map, STEP), analysis.site_of_map(map));
    if drivers.iter().any(|driver| driver.obstacle.is_none())
        || analysis.has_error(&site)
        || analysis.may_hide_driver(map, STEP)
    {
        return None;
    }
    let arena = &analysis.program.compiled().minigames.maps[map].arena;
    let place = arena.map.as_ref().map(|_| format!(" on the map `{}`", arena.name())).unwrap_or_default();
    let reason = match drivers.first() {
        Some(it) => format!("`{}` has SetMinigamePhase(ACTIVE), but {}", it.hook.owner, it.obstacle?),
        None => "none of its volumes has SetMinigamePhase(ACTIVE)".into(),
    };
    let problem = Problem::new(RULE.code, site, format!("`{}` cannot become ACTIVE{place}: {reason}", arena.minigame));
    Some(Problem { related: drivers.first().map(|it| it.hook.cause.site().clone()), ..problem })
}

fn fix(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let program = analysis.program.compiled();
    let map = analysis.map_at(&problem.site)?;
    let others = program.minigames.maps.values().filter_map(|it| it.arena.map.as_deref());
    let may_be_a_slip =
        map.arena.map.as_deref().is_some_and(|own| closest(own, others.filter(|it| *it != own)).is_some());
    let hook = ("kick_off", Phase::Starting, Effect::SetMinigamePhase(Phase::Active));
    Some(
        Fix::driving_volume(analysis, problem, map.arena.clone(), hook)?
            .safe_if(problem.related.is_none() && !may_be_a_slip),
    )
}

#[cfg(test)]
mod tests {
    use crate::rules::{analysed, fixed, problems};

    const GAME: &str = r#"Minigame(id: "duel")"#;
    const GO: &str = r#"(id: "go", on: PhaseStart(STARTING), effects: [SetMinigamePhase(ACTIVE)])"#;
    const SET: &str = r#"RuleSet(id: "begin", effects: [SetMinigamePhase(ACTIVE)])"#;
    const NONE: [&str; 0] = [];

    /// Each volume is its tags after the minigame's, and its other fields.
    fn level(volumes: &[(&str, String)]) -> String {
        let volumes = volumes.iter().enumerate().map(|(index, (tags, fields))| {
            format!(r#"(id: "v{index}", shape: Sphere(radius: 1), tags: ["minigame=duel", {tags}], {fields}),"#)
        });
        format!(r#"Level(id: "l", volumes: [{}])"#, String::from_iter(volumes))
    }

    fn hooks(hooks: &str) -> String {
        format!("hooks: [{hooks}]")
    }

    fn messages(level: &str) -> Vec<String> {
        let problems = analysed(&[level, GAME, SET]).problems.into_iter();
        problems.filter(|it| it.is_error()).map(|it| it.message).collect()
    }

    fn counts(hook: &str) -> bool {
        let found = messages(&level(&[("", hooks(&format!(r#"(id: "h", {hook})"#)))]));
        assert!(found.iter().all(|it| it.starts_with("`duel` cannot become ACTIVE: `v0` has")), "{found:?}");
        found.is_empty()
    }

    #[test]
    fn each_map_and_each_variant_needs_its_own_unless_a_volume_serves_them_all() {
        let mut volumes = vec![
            (r#""map=keep""#, hooks(GO)),
            (r#""map=keep", "variant=night""#, hooks("")),
            (r#""map=marsh""#, hooks("")),
        ];
        let expected = ["keep/night", "marsh"].map(|map| {
            format!("`duel` cannot become ACTIVE on the map `{map}`: none of its volumes has SetMinigamePhase(ACTIVE)")
        });
        assert_eq!(messages(&level(&volumes)), expected);
        assert_eq!(problems(&[&level(&volumes), GAME])[0], "missing-active-phase at 0.ron › volumes 2 › tags 2");
        volumes.push(("", hooks(GO)));
        assert_eq!(messages(&level(&volumes)), NONE);
        assert_eq!(problems(&[GAME]), ["missing-active-phase at 0.ron › id"]);
    }

    #[test]
    fn it_counts_only_where_it_can_apply_while_the_match_is_starting() {
        let set = "effects: [SetMinigamePhase(ACTIVE)]";
        assert!(counts(r#"on: Enter, rule_sets: ["begin"]"#));
        assert!(counts(&format!("on: Enter, conditions: [MinigamePhase(STARTING)], {set}")));
        assert!(!counts(&format!("on: Enter, conditions: [MinigamePhase(ACTIVE)], {set}")));
        assert!(counts("on: Enter, conditions: [MinigamePhase(ACTIVE)], rejected: [SetMinigamePhase(ACTIVE)]"));
        assert!(!counts(&format!("on: PhaseStart(ACTIVE), {set}")));
        assert!(!counts(r#"on: RoundStart, rule_sets: ["begin"]"#));
        assert!(!counts(&format!("on: PhaseStart(WAITING_FOR_PLAYERS), {set}")));
        assert!(counts(&format!("on: PhaseStart(WAITING_FOR_PLAYERS), delay: 11, {set}")));
        assert!(counts(&format!("on: PhaseStart(WAITING_FOR_PLAYERS), effects: [After(delay: 11, {set})]")));
        let branch = |arm| {
            format!("on: Exit, effects: [If(condition: MinigamePhase(STARTING), {arm}: [SetMinigamePhase(ACTIVE)])]")
        };
        assert!(counts(&branch("then")) && !counts(&branch("otherwise")));
    }

    #[test]
    fn a_volume_that_is_off_counts_only_if_something_turns_it_on_in_time() {
        let with = |hook: &str| messages(&level(&[("", format!("enabled: false, {}", hooks(GO))), ("", hooks(hook))]));
        let never =
            ["`duel` cannot become ACTIVE: `v0` has SetMinigamePhase(ACTIVE), but nothing enables its volume in time"];
        assert_eq!(with(""), never);
        assert_eq!(with(r#"(id: "h", on: Enter, effects: [DisableVolume("v0")])"#), never);
        assert_eq!(with(r#"(id: "h", on: PhaseStart(ACTIVE), effects: [EnableVolume("v0")])"#), never);
        assert_eq!(with(r#"(id: "h", on: Enter, effects: [EnableVolume("v0")])"#), NONE);
        assert_eq!(with(r#"(id: "h", on: Enter, effects: [EnableTagged("minigame=duel")])"#), NONE);
    }

    #[test]
    fn a_slip_in_the_rule_set_or_in_the_tag_that_would_give_it_is_the_only_problem() {
        let by_set = level(&[("", hooks(r#"(id: "h", on: Enter, rule_sets: ["begun"])"#))]);
        let by_tag = level(&[("", hooks(GO))]).replace("=duel", "=duell");
        for level in [by_set, by_tag] {
            assert!(matches!(&messages(&level)[..], [only] if only.contains("did you mean")), "{level}");
        }
    }

    #[test]
    fn a_slip_that_could_not_give_it_does_not_hide_it() {
        let using = |set: &str| hooks(&format!(r#"(id: "h", on: Enter, rule_sets: ["{set}"])"#));
        let missing = |level: String| {
            let found = problems(&[&level, GAME, SET, r#"RuleSet(id: "scoring", effects: [ResetScores])"#]);
            found.into_iter().filter(|it| it.starts_with("missing-active-phase")).collect::<Vec<_>>()
        };
        let on_another_map = level(&[(r#""map=keep""#, using("begun")), (r#""map=marsh""#, hooks(""))]);
        assert_eq!(missing(on_another_map), ["missing-active-phase at 0.ron › volumes 2 › tags 2"]);
        assert_eq!(missing(level(&[("", using("scorin"))])).len(), 1);
        assert_eq!(missing(level(&[("", using("like_no_other"))])), NONE);
    }

    #[test]
    fn the_fix_adds_a_volume_to_that_very_map_and_is_safe_unless_it_would_hide_a_slip() {
        let night = level(&[(r#""map=keep", "variant=night""#, "position: (4, 0, 0)".into())]);
        let added = concat!(
            r#"(id:"duel_keep_night_kick_off",position:(4.0,0.0,0.0),shape:Sphere(radius:0.5),"#,
            r#"tags:["minigame=duel","map=keep","variant=night"],"#,
            r#"hooks:[(id:"kick_off",on:PhaseStart(STARTING),effects:[SetMinigamePhase(ACTIVE)])])"#
        );
        assert!(fixed(&[&night, GAME]).contains(added), "{}", fixed(&[&night, GAME]));

        let is_safe = |level: &str| {
            let analysis = analysed(&[level, GAME]);
            analysis.fix(&analysis.problems[0]).unwrap().safe
        };
        assert!(is_safe(&night));
        assert!(!is_safe(&level(&[(r#""map=castle""#, hooks(GO)), (r#""map=castel""#, hooks(""))])));
        assert!(!is_safe(&level(&[("", hooks(&GO.replace("(STARTING)", "(ACTIVE)")))])));
    }
}
