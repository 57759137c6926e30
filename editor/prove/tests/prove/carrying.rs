//! What agents pick up is no longer where it was.

use throughline_prove::{Limit, Reductions, Settings, Verdict};

use crate::rules::game;
use crate::{proof, proof_with, said, trace};

/// The coin opens the turnstile. A guard at the vault's door sends players back, and lets the porter by.
const STATION: &str = r#"rooms: [(id: "hall", size: (16, 3, 8)), (id: "vault", position: (12, 0, 0))],
    doors: [(id: "door", from: "hall", to: "vault", position: (8, 0, 0))],
    spawn_points: [(id: "start", position: (-6, 0, 0))],
    volumes: [(id: "guard", position: (8, 1, 0), shape: Box(size: (1, 2, 3)), hooks: [(id: "halt", on: Enter, effects: [Teleport("start")])])],
    objects: [
        (id: "coin", position: (2, 0.5, 2), scale: (0.2, 0.2, 0.2), tags: ["shiny"], interactions: [(id: "take", on: Grab)]),
        (id: "turnstile", position: (-6, 1, 3), interactions: [(id: "pay", on: Use, effects: [EndGame("end")])]),
        (id: "porter", position: (3, 0, 2)),
        (id: "safe", position: (15, 0, 0)),
        (id: "bench", position: (-2, 0, -2))]"#;
const PORTER: &str =
    r#"Agent(id: "tidy", object: "porter", movement: Walks(), core: "duty", bays: [(id: "b", part: "arm")])"#;
const DUTY: &str = r#"Core(id: "duty", goals: [(id: "stow", wants: [Expression("stowed")])])"#;
const ARM: &str = r#"Part(id: "arm", sensors: [], actions: [
    (id: "lift", needs: [], claims: [SetVariable(variable: "laden", to: "true")], target: Object("coin"), does: [PickUp]),
    (id: "store", needs: [Expression("laden")], claims: [SetVariable(variable: "stowed", to: "true")], target: Object("safe"), does: [PutDown])])"#;
const FACTS: &str = r#"variables: [(id: "laden", holds: Bool(), scope: Agent), (id: "stowed", holds: Bool(), scope: Agent),
    (id: "seen", holds: Bool(), scope: Agent)]"#;

/// No reduction may change the verdict.
fn station(edits: &[(&str, &str)]) -> Verdict {
    let mut files = [STATION, PORTER, DUTY, ARM].map(str::to_owned);
    for (from, to) in edits {
        let file = files.iter_mut().find(|file| file.contains(from)).unwrap_or_else(|| panic!("no `{from}`"));
        *file = file.replace(from, to);
    }
    let project = game(FACTS, &files[0], &[&files[1], &files[2], &files[3]]);
    let verdict = proof(&project).verdict;
    let plain = proof_with(&project, &Settings { reductions: Reductions::NONE, ..Settings::default() }).verdict;
    assert_eq!(verdict.word(), plain.word());
    verdict
}

#[track_caller]
fn assert_hangs_on_the_coin(verdict: &Verdict) {
    assert!(matches!(verdict, Verdict::NotProven(doubt) if doubt.limit == Limit::Carried("coin".into())), "{verdict}");
}

const TO_THE_BENCH: (&str, &str) = (r#"Object("safe")"#, r#"Object("bench")"#);

#[test]
fn an_agent_that_takes_the_only_key_where_no_player_can_follow_leaves_them_stuck() {
    let verdict = station(&[]);
    assert_eq!(said(&verdict), "stuck: after `tidy succeeds`, nobody can pick up `coin`");
    assert!(trace(&verdict).iter().all(|line| line.starts_with("wait")));
}

#[test]
fn so_does_one_that_never_puts_it_down() {
    assert_eq!(station(&[("does: [PutDown]", "")]).word(), "stuck");
}

#[test]
fn so_does_one_that_takes_a_button_away() {
    let button = (r#"(id: "take", on: Grab)"#, r#"(id: "press", on: Click, effects: [EndGame("end")])"#);
    assert_eq!(station(&[button]).word(), "stuck");
}

#[test]
fn so_does_one_that_takes_whichever_object_it_sees() {
    let eye = (
        "sensors: []",
        r#"sensors: [(id: "eye", sense: Camera(looks_for: "shiny", cone: 360), fact: "seen", lasts: 100)]"#,
    );
    let aim = (r#"target: Object("coin")"#, r#"target: Sensed("seen")"#);
    let decoy = (r#"(id: "coin","#, r#"(id: "button", position: (-7, 0, -3), tags: ["shiny"]), (id: "coin","#);
    assert_ne!(station(&[eye, aim, decoy, ("needs: []", r#"needs: [Expression("seen")]"#)]).word(), "proven");
}

#[test]
fn a_key_that_is_taken_where_players_can_follow_is_no_soft_lock() {
    assert_eq!(said(&station(&[TO_THE_BENCH])), "proven, only if `tidy` does its part");
    assert_eq!(said(&station(&[(r#"hooks: [(id: "halt", on: Enter, effects: [Teleport("start")])]"#, "")])), "proven");
}

#[test]
fn an_agent_with_no_legs_takes_nothing_away() {
    assert_eq!(said(&station(&[("Walks()", "Fixed")])), "proven");
}

#[test]
fn an_agent_that_can_be_stopped_on_its_way_is_not_proven() {
    let switch = r#"(id: "switch", interactions: [(id: "off", on: Click, effects: [Sleep("tidy")])]), (id: "bench","#;
    assert_hangs_on_the_coin(&station(&[TO_THE_BENCH, (r#"(id: "bench","#, switch)]));
}

#[test]
fn an_agent_is_not_counted_on_to_bring_a_key() {
    let in_the_vault = ("position: (2, 0.5, 2)", "position: (14, 0.5, 2)");
    assert_hangs_on_the_coin(&station(&[TO_THE_BENCH, in_the_vault]));
}

#[test]
fn an_agent_that_takes_a_volume_along_is_not_proven() {
    let aura = r#"volumes: [(id: "aura", parent: "coin", shape: Sphere(radius: 5), hooks: [(id: "win", on: Enter, effects: [EndGame("end")])]),"#;
    assert_hangs_on_the_coin(&station(&[("volumes: [", aura), (r#"on: Use, effects: [EndGame("end")]"#, "on: Use")]));
}
