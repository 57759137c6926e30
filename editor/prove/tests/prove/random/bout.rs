//! A single match, with effects that meddle with its clocks at all sorts of moments.

use throughline_schemas::Project;

const MEDDLING: &[&str] = &[
    r#"If(condition: CurrentRound(MoreThan("1")), then: [SetRound(To("1"))])"#,
    r#"If(condition: CurrentRound(LessThan("3")), then: [SetRound(Add("1"))])"#,
    "SetMinigamePhase(OVERTIME)",
    "SetMinigamePhase(SUDDEN_DEATH)",
    "ResetMinigame",
    "ForEachPlayer([LeaveMinigameQueue])",
    r#"StartTimer("fuse")"#,
    r#"StopTimer("fuse")"#,
];
const CONDITIONS: &[&str] = &[
    "",
    "",
    "MinigamePhase(STARTING)",
    "MinigamePhase(OVERTIME)",
    "Not(MinigamePhase(ACTIVE))",
    "Any([MinigamePhase(STARTING), MinigamePhase(ENDING)])",
    r#"CurrentRound(MoreThan("1"))"#,
];
const TRIGGERS: &[&str] = &[
    "RoundStart",
    "RoundStart",
    "PhaseStart(ACTIVE)",
    "PhaseStart(OVERTIME)",
    "PhaseStart(SUDDEN_DEATH)",
    "PhaseStart(ENDING)",
];

/// Each player can queue only once, so a match that has no result is a dead end.
pub fn bout(seed: u64) -> (String, Project) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut pick = |among: &[&'static str]| among[random.usize(..among.len())];
    let minigame = format!(
        r#"Minigame(id: "duel", min_players: {}, countdown: 1, rounds: {}, round_length: 3, overtime: {}, sudden_death: {},
            ending_length: 1, win_conditions: [{}], timers: [(id: "fuse", length: 7, on_elapsed: [{}])])"#,
        super::players(seed),
        pick(&["0", "2", "2"]),
        pick(&["0", "2"]),
        pick(&["0", "2"]),
        pick(&["", "LastStanding"]),
        pick(&["EndMinigame()", "EndMinigame()", "", r#"SetRound(To("1")), StartTimer("fuse")"#]),
    );
    let kick_off = pick(&[r#"SetRound(To("1"))"#, r#"StartTimer("fuse")"#, r#"SetRound(To("1")), StartTimer("fuse")"#]);
    let trigger = pick(TRIGGERS);
    let mut rules = |effects: &[&'static str]| {
        format!("conditions: [{}], delay: {}, effects: [{}]", pick(CONDITIONS), pick(&["0", "0", "1"]), pick(effects))
    };
    let (referee, gong) = (rules(MEDDLING), rules(&[MEDDLING, &["LeaveMinigameQueue", "", "", ""]].concat()));
    let level = format!(
        r#"Level(id: "level",
            objects: [
                (id: "desk", interactions: [(id: "press", on: Click, who: Not(HasTag("queued")), effects: [AddTag("queued"), JoinMinigameQueue("duel")])]),
                (id: "gong", interactions: [(id: "press", on: Click, cooldown: 2, {gong})])],
            volumes: [(id: "ring", position: (0, 9, 0), shape: Sphere(radius: 1), tags: ["minigame=duel", "map=yard"], hooks: [
                (id: "go", on: PhaseStart(STARTING), delay: 1, effects: [SetMinigamePhase(ACTIVE), {kick_off}]),
                (id: "referee", on: {trigger}, {referee})])])"#
    );
    let declarations = r#"Declarations(id: "all", tags: [(id: "queued")])"#;
    super::named(vec!["Project(format: 2, max_players: 2)".into(), declarations.into(), minigame, level])
}
