//! Agents, as a game sees them.

use throughline_runtime::{Input, Project, Target};

use crate::world::*;

const FACTS: &str = r#"Declarations(id: "facts", variables: [(id: "a", holds: Bool(), scope: Agent), (id: "b", holds: Bool(), scope: Agent),
    (id: "c", holds: Bool(), scope: Agent), (id: "d", holds: Bool(), scope: Agent), (id: "k", holds: Bool(), scope: Agent),
    (id: "sees", holds: Bool(), scope: Agent), (id: "n", holds: Int(), scope: Agent)])"#;
const CORE: &str = r#"Core(id: "core", goals: [(id: "all", wants: [Expression("a and b and c and d")])])"#;
const AGENT: &str = r#"Agent(id: "bot", core: "core", bays: [(id: "arm", part: "kit")])"#;

fn sets(facts: &str) -> String {
    format!(
        "[{}]",
        String::from_iter(facts.chars().map(|fact| format!(r#"SetVariable(variable: "{fact}", to: "true"),"#)))
    )
}

fn kit() -> String {
    let (k, all) = (sets("k"), sets("abcd"));
    format!(
        r#"Part(id: "kit", actions: [(id: "z", claims: {all}, cost: "3"), (id: "x", claims: {k}), (id: "y", needs: [Expression("k")], claims: {all}, does: [{COUNT}])])"#
    )
}

fn with(core: &str, agent: &str, more: &[&str]) -> Project {
    project("", &[&[FACTS, core, agent, &kit()], more].concat())
}

fn doing(world: &World) -> Option<&str> {
    world.0.activity("bot").map(|it| &*it.action)
}

#[test]
fn the_cheapest_plan_is_carried_out_as_the_game_reports() {
    let mut world = World::of(&with(CORE, AGENT, &[]));
    assert_eq!(doing(&world), Some("x"));
    assert_eq!(doing(world.apply(Input::finish("bot", true))), Some("y"));
    assert_eq!((doing(world.apply(Input::finish("bot", true))).is_none(), world.count()), (true, 1));
    assert!(world.log().contains(&"bot reached all".into()));
    assert!(world.refusal(Input::finish("bot", true)).contains("doing nothing"));
}

#[test]
fn a_failed_action_is_left_out_for_a_while_even_across_a_save() {
    let project = with(CORE, AGENT, &[]);
    let mut world = World::of(&project);
    assert_eq!(doing(world.apply(Input::finish("bot", false))), Some("z"));
    assert_eq!(world.wait(1.0).reopen(&project), [""; 0]);
    assert_eq!(doing(world.wait(0.9)), Some("z"));
    assert_eq!(doing(world.wait(0.2)), Some("x"));
}

#[test]
fn swapping_a_part_or_the_core_replans_at_once() {
    let other = format!(r#"Part(id: "other", actions: [(id: "w", claims: {}, does: [{MISS}])])"#, sets("abcd"));
    let mut world = World::of(&with(CORE, AGENT, &[&other]));
    assert_eq!(doing(world.apply(Input::attach("bot", "arm", None))), None);
    assert_eq!(doing(world.apply(Input::attach("bot", "arm", Some("other")))), Some("w"));
    assert_eq!(doing(world.apply(Input::set_core("bot", None))), None);
    world.apply(Input::set_core("bot", Some("core"))).apply(Input::finish("bot", true));
    assert_eq!((world.count(), world.number("misses")), (0, 1));
    assert!(world.refusal(Input::attach("bot", "amr", None)).contains("`arm`"));
}

#[test]
fn a_sensed_fact_aims_an_action_and_expires() {
    let core = CORE.replace("wants", r#"relevant: [Expression("sees")], about: "sees", wants"#);
    let eye = format!(
        r#"Part(id: "eye", sensors: [(id: "lens", sense: Other, fact: "sees")], actions: [(id: "stare", claims: {}, target: Goal)])"#,
        sets("abcd")
    );
    let mut world = World::of(&with(&core, &AGENT.replace("kit", "eye"), &[&eye]));
    let glimpse = || Input::sense("bot", "lens", Target::Player(BOB), [0.0; 3]);
    world.apply(glimpse()).wait(1.5).apply(glimpse()).wait(1.9);
    assert_eq!(world.0.activity("bot").unwrap().target, Some(Target::Player(BOB)));
    assert!(doing(world.wait(0.2)).is_none());
    assert_eq!(world.0.fact("bot", "sees"), Some(&false.into()));
}

#[test]
fn a_long_search_is_spread_over_steps_and_given_up_at_its_limit() {
    let core = r#"Core(id: "core", goals: [(id: "count_up", wants: [Expression("n == 35")])])"#;
    let counter = r#"Part(id: "counter", actions: [(id: "up", claims: [SetVariable(variable: "n", to: "n + 1")])])"#;
    let agent = |most: u32| {
        format!(
            r#"Agent(id: "bot", core: "core", bays: [(id: "b", part: "counter")], states_per_step: 10, most_states: {most})"#
        )
    };
    let mut world = World::of(&with(core, &agent(100), &[counter]));
    assert_eq!(doing(world.wait(0.04)), None);
    assert_eq!(doing(world.wait(0.04)), Some("up"));
    assert_eq!(doing(World::of(&with(core, &agent(30), &[counter])).wait(1.0)), None);
}

const RELAY: &str = r#"Part(id: "relay", sockets: [(id: "feed", takes: Number, on_change: [SetVariable(variable: "misses", to: "misses + 1")]), (id: "on", takes: Bool)],
    plugs: [(id: "out", carries: Number, from: Expression("feed + count"))])"#;

fn wired(wires: &[(&str, &str, &str)]) -> String {
    let wires = wires
        .iter()
        .map(|(from, to, socket)| format!(r#"(from: "{from}", plug: "out", to: "{to}", socket: "{socket}"),"#));
    format!(
        r#"Agent(id: "bot", bays: [(id: "p", part: "relay"), (id: "q", part: "relay"), (id: "r", part: "relay")], wires: [{}])"#,
        String::from_iter(wires)
    )
}

#[test]
fn a_value_goes_along_wires_until_a_part_is_pulled() {
    let mut world = World::new("", &[RELAY, &wired(&[("p", "q", "feed"), ("q", "r", "feed")])]);
    assert!(world.apply(Input::set("count", 2)).log().contains(&"bot has r.feed = 4".into()));
    assert!(world.apply(Input::attach("bot", "p", None)).log().contains(&"bot has r.feed = 2".into()));
    assert_eq!(world.number("misses"), 4);
    assert!(
        error("", &[RELAY, &wired(&[("p", "q", "on")])])
            .contains("`out` carries a number, and `on` takes true or false")
    );
    assert!(error("", &[RELAY, &wired(&[("p", "q", "feed"), ("q", "p", "feed")])]).contains("closes a loop"));
}

#[test]
fn a_negative_cost_is_an_error() {
    assert!(error("", &[FACTS, &kit().replace(r#"cost: "3""#, r#"cost: "-3""#)]).contains("negative"));
}

#[test]
fn what_is_despawned_is_forgotten() {
    let eye = r#"Part(id: "kit", sensors: [(id: "eye", sense: Camera(looks_for: "apple"), fact: "sees", lasts: 10)],
        actions: [(id: "eat", needs: [Expression("sees")], target: Sensed("sees"), claims: SETS)])"#;
    let drop = r#"Timeline(id: "t", duration: 1, parameters: [(id: "it", default: Object(""))],
        on_start: [Spawn(template: "apple", into: "it")], on_end: [Despawn("it")])"#;
    let assets = [FACTS, CORE, AGENT, &eye.replace("SETS", &sets("abcd")), drop];
    let mut world = World::new(r#"templates: [(id: "apple")]"#, &assets);
    world.apply(Input::run("t")).apply(Input::sense("bot", "eye", Target::Object("apple#1".into()), [0.0; 3]));
    assert_eq!(doing(world.wait(0.9)), Some("eat"));
    assert_eq!(doing(world.wait(0.1)), None);
}
