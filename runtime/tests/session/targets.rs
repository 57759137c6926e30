//! How a track finds its object.

use throughline_runtime::Input;

use crate::game::*;

const HALF: &str = "(value: Number(0.5))";
const IT: &str = r#"parameters: [(id: "it", default: Object(""))]"#;

fn fade(settings: &str, target: &str) -> String {
    timeline("fade", 1.0, settings, &[track(&format!("target: {target}, property: Transparency"), HALF)])
}

fn faded(game: &Game) -> Vec<&str> {
    game.0.animated(None).filter(|it| it.value == 0.5.into()).map(|it| it.object).collect()
}

#[test]
fn a_direct_reference_ignores_the_root() {
    let mut game = Game::new(&[&fade("", r#"Object("lamp")"#)]);
    game.apply(Input::run("fade").root("west"));
    assert_eq!(faded(&game), ["lamp"]);
}

#[test]
fn a_name_is_found_at_any_depth_under_the_callers_root_or_else_the_timelines() {
    let mut game = Game::new(&[&fade(r#"root: "west""#, r#"Named("Glow")"#)]);
    game.apply(Input::run("fade").root("east"));
    assert_eq!(faded(&game), ["east_glow"]);
    game.run("fade");
    assert_eq!(faded(&game), ["east_glow", "west_glow"]);
}

#[test]
fn a_nested_timeline_has_the_same_root_unless_it_is_given_one() {
    let nested = cues(&[(0.0, r#"Timeline(timeline: "fade")"#), (1.0, r#"Timeline(timeline: "fade", root: "east")"#)]);
    let mut game = Game::new(&[&fade("", r#"Named("Glow")"#), &timeline("outer", 2.0, "", &[nested])]);
    game.apply(Input::run("outer").root("west"));
    assert_eq!(faded(game.wait(2.0)), ["west_glow", "east_glow"]);
}

#[test]
fn a_parameter_names_the_object() {
    let mut game = Game::new(&[&fade(IT, r#"Parameter("it")"#)]);
    game.apply(Input::run("fade").with("it", "west"));
    assert_eq!(faded(&game), ["west"]);
}

#[test]
fn a_start_effect_sets_a_parameter() {
    let settings = format!(r#"{IT}, on_start: [SetParameter(parameter: "it", to: Source)]"#);
    let mut game = Game::new(&[&fade(&settings, r#"Parameter("it")"#)]);
    game.apply(Input::run("fade").root("east").with("it", "west"));
    assert_eq!(faded(&game), ["east"]);
}

#[test]
fn each_run_animates_the_object_that_it_spawned_until_that_is_despawned() {
    let settings = format!(r#"{IT}, on_start: [Spawn(template: "screen", into: "it")], on_end: [Despawn("it")]"#);
    let mut game = Game::new(&[&fade(&settings, r#"Parameter("it")"#)]);
    game.run("fade");
    game.wait(0.5).run("fade");
    assert_eq!(faded(&game), ["screen#1", "screen#2"]);
    assert_eq!(faded(game.wait(0.5)), ["screen#2"]);
    assert_eq!(game.wait(0.5).0.animated(None).count(), 0);
}

#[test]
fn a_spawned_root_is_found_by_its_templates_name() {
    let spawn = timeline("spawn", 0.0, r#"on_start: [Spawn(template: "screen")]"#, &[]);
    let mut game = Game::new(&[&spawn, &fade("", r#"Named("screen")"#)]);
    game.run("spawn");
    game.apply(Input::run("fade").root("screen#1"));
    assert_eq!(faded(&game), ["screen#1"]);
}

#[test]
fn a_track_that_cannot_play_says_why_and_the_others_play() {
    for (settings, keys, reason) in [
        (r#"target: Named("Glow"), property: Transparency"#, HALF, "finds no object named `Glow` under `lamp`"),
        (r#"target: Parameter("it"), property: Transparency"#, HALF, "finds no object in the parameter `it`"),
        (r#"target: Named("lamp"), property: Attribute("heat")"#, HALF, "finds no attribute `heat` on `lamp`"),
        (
            r#"target: Named("lamp"), property: Attribute("lit")"#,
            "(value: AtStart), (value: Number(1))",
            "needs keys that hold true or false",
        ),
    ] {
        let mut game = Game::new(&[&timeline("t", 1.0, IT, &[track(settings, keys), lamp("Transparency", HALF)])]);
        game.apply(Input::run("t").root("lamp"));
        assert_eq!(game.errors(), [format!("track `t0` of `t` {reason}")]);
        assert_eq!(faded(&game), ["lamp"]);
    }
}

#[test]
fn a_run_with_a_bad_root_or_parameter_is_refused_and_changes_nothing() {
    let mut game = Game::new(&[&fade(IT, r#"Parameter("it")"#)]);
    let run = || Input::run("fade");
    for input in [run().root("attic"), run().with("it", "attic"), run().with("it", 1), run().with("other", "lamp")] {
        assert!(game.0.apply(input).is_err());
    }
    assert_eq!(game.outputs(), []);
}

#[test]
fn only_start_effects_set_parameters() {
    let settings = format!(r#"{IT}, on_end: [SetParameter(parameter: "it", to: Source)]"#);
    assert_refused(&[&timeline("t", 1.0, &settings, &[])], "only a timeline's start effects");
}
