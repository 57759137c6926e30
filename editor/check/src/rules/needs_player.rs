use std::collections::BTreeMap;

use throughline_runtime::internal::CueAction;
use throughline_schemas::content::{Effect, Reach};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;

use crate::Analysis;
use crate::playerless::{Runnable, playerless, playerless_hooks};
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("needs-player"),
    summary: "An effect or a condition is about a player, and runs where there is none.",
    why: "In play it is an error, and does nothing. No player is involved when the game starts, when a match begins a \
        phase or a round, or when a time runs out in a match, in a quest or a mission of the party's, or in a flow \
        that no player started. The same then goes for the timelines, flows and delayed effects that are started from \
        there. A transition's guard needs no player, since it is tried for each.",
    remedy: "Move the effect to where a player acts, give the quest or the mission to each player, or give the \
        transition a guard about a player. In a match, put it within `ForEachPlayer`. Or use state that belongs to the \
        world.",
    related: "the way without a player begins here",
    check: Check::Global(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let program = analysis.program.compiled();
    let mut found = BTreeMap::new();
    for (runnable, origin) in playerless(program) {
        let sites = match runnable {
            Runnable::Effects(block) if program.blocks[block].access.needs_player => {
                needy_effects(analysis, program.blocks[block].cause.site())
            }
            Runnable::Timeline(timeline) => {
                let cues = program.timelines.all[timeline].cues.iter();
                let aimed =
                    cues.filter(|cue| matches!(cue.action, CueAction::Shake { reach, .. } if reach != Reach::All));
                aimed.map(|cue| cue.cause.site().join("action").join("reach")).collect()
            }
            _ => Vec::new(),
        };
        found.extend(sites.into_iter().map(|site| (site, origin.clone())));
    }
    for (hook, origin) in playerless_hooks(program) {
        let guards = hook.guards().map(|guard| &program.guards[guard]);
        let needy = guards.filter(|guard| guard.access.needs_player);
        found.extend(needy.map(|guard| (guard.cause.site().clone(), origin.clone())));
    }
    let problems = found.into_iter().map(|(site, (origin, when))| {
        let message = format!("this is about a player, and none is involved when {when}");
        Problem::new(RULE.code, site, message).related_to(origin)
    });
    problems.collect()
}

/// The innermost effects of a list that need a player and get none from an effect around them.
fn needy_effects(analysis: &Analysis, list: &Site) -> Vec<Site> {
    let program = analysis.program.compiled();
    let is_passed_up = |site: &&Site| {
        let mut around = site.ancestors().take_while(|outer| list.contains(outer));
        around.all(|outer| {
            program.sources.needing_player.contains(&outer) || analysis.project.get::<Effect>(&outer).is_none()
        })
    };
    let within = program.sources.needing_player.range(list..).take_while(|site| list.contains(site));
    let mut sites: Vec<Site> = Vec::new();
    for site in within.filter(is_passed_up) {
        sites.pop_if(|outer| outer.contains(site));
        sites.push(site.clone());
    }
    sites
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    const NAMES: &str = r#"Declarations(id: "d", items: [(id: "key")], shakes: [(id: "jolt")],
        tags: [(id: "own", scope: Player), (id: "shared")], signals: [(id: "bell", raised_by_game: true)])"#;
    const GIVE: &str = r#"GiveItem(item: "key")"#;

    /// A quest whose second node is reached by a task, and whose third by that transition.
    fn quest(first: &str, transition: &str, third: &str) -> String {
        format!(
            r#"Quest(id: "q", start: "a", nodes: [
                (id: "a", on_enter: [{first}], tasks: [(id: "t", signal: "bell")], transitions: [(to: "b")]),
                (id: "b", on_enter: [{GIVE}], transitions: [(to: "c", {transition})]),
                (id: "c", on_enter: [{third}], ends: Success),
            ])"#
        )
    }

    #[test]
    fn no_player_is_involved_when_the_game_starts() {
        let party = quest(r#"AddTag("shared"), AddTag("own"), If(condition: HasItem(item: "key"))"#, "", "");
        let expected = [2, 3].map(|it| format!("needs-player at 0.ron › nodes 1 › on_enter {it}"));
        assert_eq!(problems(&[&party, NAMES]), expected);
        assert_eq!(problems(&[&party.replace("start:", "owner: Player, start:"), NAMES]), [""; 0]);
        assert_eq!(problems(&[&party.replace("start:", "automatic: false, start:"), NAMES]), [""; 0]);
    }

    #[test]
    fn a_time_that_runs_out_loses_the_player_unless_a_guard_finds_one() {
        let third = |transition| problems(&[&quest("", transition, GIVE), NAMES]);
        assert_eq!(third("after: 5"), ["needs-player at 0.ron › nodes 3 › on_enter 1"]);
        assert_eq!(third(""), [""; 0]);
        assert_eq!(third(r#"after: 5, guard: HasItem(item: "key")"#), [""; 0]);
    }

    #[test]
    fn the_lack_is_followed_through_delays_flows_and_timelines_to_the_very_effect() {
        let flow = r#"Flow(id: "f", start: "a", states: [
            (id: "a", transitions: [(to: "b", when: After(1))]), (id: "b", ends: true, on_enter: [RunTimeline(timeline: "t")]),
        ])"#;
        let timeline = r#"Timeline(id: "t", duration: 1, on_end: [After(delay: 1, effects: [AddTag("shared"), Release])],
            tracks: [(id: "s", kind: Cues([(time: 0, action: Shake(shake: "jolt", reach: Radius(3)))]))])"#;
        let run = r#"After(delay: 1, effects: [RunFlow(flow: "f")])"#;
        let expected = ["on_end 1 › effects 2", "tracks 1 › kind 1 › action › reach"];
        assert_eq!(
            problems(&[timeline, flow, &quest(run, "", ""), NAMES]),
            expected.map(|it| format!("needs-player at 0.ron › {it}"))
        );
        assert_eq!(
            problems(&[timeline, flow, &quest("", "", run), NAMES]),
            [""; 0],
            "a player's flow keeps its player"
        );
    }

    #[test]
    fn a_match_has_no_player_of_its_own_but_can_go_through_its_players() {
        let level = format!(
            r#"Level(id: "l", volumes: [(id: "v", shape: Sphere(radius: 1), tags: ["minigame=duel"], hooks: [
                (id: "a", on: PhaseStart(STARTING), effects: [SetMinigamePhase(ACTIVE), ForEachPlayer([{GIVE}]), {GIVE}]),
                (id: "b", on: RoundStart, conditions: [CurrentRound(Exactly("2")), PlayerLives(AtLeast("1"))]),
                (id: "c", on: Enter, conditions: [PlayerLives(AtLeast("1"))], effects: [{GIVE}]),
            ])])"#
        );
        let game = r#"Minigame(id: "duel", timers: [(id: "t", length: 1, on_elapsed: [ResetScores, SaveInventory])])"#;
        let expected = [
            "0.ron › volumes 1 › hooks 1 › effects 3",
            "0.ron › volumes 1 › hooks 2 › conditions 2",
            "1.ron › timers 1 › on_elapsed 2",
        ];
        assert_eq!(problems(&[&level, game, NAMES]), expected.map(|it| format!("needs-player at {it}")));
    }

    #[test]
    fn a_mission_with_no_prerequisite_starts_with_the_game() {
        let missions = format!(
            r#"Missions(id: "all", missions: [
                (id: "first", automatic: true, objective: Click("o"), on_running: [{GIVE}], on_solved: [{GIVE}]),
                (id: "second", automatic: true, prerequisites: ["first"], objective: Click("o"), on_running: [{GIVE}]),
            ])"#
        );
        let found = problems(&[&missions, r#"Level(id: "l", objects: [(id: "o")])"#, NAMES]);
        assert_eq!(found, ["needs-player at 0.ron › missions 1 › on_running 1"]);
    }
}
