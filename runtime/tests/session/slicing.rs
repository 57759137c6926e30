//! However time is cut into frames, the same things happen.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use throughline_runtime::internal::Rehearsal;
use throughline_runtime::{Input, Output, Session, Time, Value};

use crate::game::*;

const TIMELINES: usize = 4;

/// The cart's volume sweeps over the players as tracks move it.
const YARD: &str = r#"Level(
    id: "yard",
    objects: [(id: "cart", position: (-3, 0, 0))],
    volumes: [(id: "load", parent: "cart", shape: Sphere(radius: 1), hooks: [
        (id: "in", on: Enter, effects: [RunTimeline(timeline: "t3"), SetVariable(variable: "score", to: "dice(99)")]),
        (id: "out", on: Exit, effects: [After(delay: 0.05, effects: [StopTimeline("t3")])]),
    ])],
)"#;

/// Times are multiples of 10 ms, so that cues, seams, inputs and the steps of volumes often coincide.
fn seconds(ticks: u32) -> f64 {
    f64::from(ticks) / 100.0
}

/// A timeline starts only those after it, so that runs stay few.
fn action(owner: usize) -> impl Strategy<Value = String> {
    (0..7, owner + 1..=TIMELINES, 0..TIMELINES, 0..30u32).prop_map(|(kind, later, any, delay)| match kind {
        0 | 1 => format!(r#"Timeline(timeline: "t{later}")"#),
        2 => format!(r#"Effects([RunTimeline(timeline: "t{later}", then: [{COUNT_UP}])])"#),
        3 => format!(r#"Effects([After(delay: {}, effects: [StopTimeline("t{any}")])])"#, seconds(delay)),
        4 => r#"Effects([SetVariable(variable: "count", to: "count + dice(6)")])"#.into(),
        5 => r#"Shake(shake: "rumble", reach: Radius(1))"#.into(),
        _ => r#"Marker("m")"#.into(),
    })
}

fn keyed_track() -> impl Strategy<Value = String> {
    let ease = select(&["Linear", "Step", "InOut(Back)", "Hermite(leave: [3])"][..]);
    let keys = vec((0..25u32, prop::option::weighted(0.85, -4..4), ease), 1..5);
    (0..4usize, select(&["Hold", "Restore"][..]), keys).prop_map(|(kind, after, keys)| {
        let (property, value) = [
            ("Position", "Vector(#, 0, 0)"),
            ("Transparency", "Number(#)"),
            ("Rotation", "Rotation(0, #00, 0)"),
            ("Text", r##"Text("#")"##),
        ][kind];
        let mut ticks = 0;
        let keys = keys.into_iter().map(|(gap, x, ease)| {
            ticks += gap;
            let value = x.map_or("AtStart".into(), |x: i32| value.replace('#', &x.to_string()));
            format!("(time: {}, value: {value}, ease: {ease}),", seconds(ticks))
        });
        track(&format!(r#"target: Object("cart"), property: {property}, after: {after}"#), &keys.collect::<String>())
    })
}

fn any_timeline(index: usize) -> impl Strategy<Value = String> {
    let settings = select(&["", "looping: true", "cooldown: (min: 0.1, max: 0.5)", "only_triggered_player: true"][..]);
    (0..60u32, settings, vec(keyed_track(), 0..4), vec((0..=4u32, action(index)), 0..3)).prop_map(
        move |(ticks, settings, mut tracks, actions)| {
            let ticks = if settings.contains("looping") { ticks.max(30) } else { ticks };
            tracks.extend(actions.iter().map(|(quarter, action)| cues(&[(seconds(ticks * quarter / 4), action)])));
            timeline(&format!("t{index}"), seconds(ticks), settings, &tracks)
        },
    )
}

fn any_assets() -> impl Strategy<Value = Vec<String>> {
    (0..TIMELINES).map(any_timeline).collect::<Vec<_>>().prop_map(|mut assets| {
        assets.extend([YARD.into(), timeline(&format!("t{TIMELINES}"), 0.07, "", &[ramp(0.0, 1.0, "Restore")])]);
        assets
    })
}

fn game(assets: &[String]) -> Game {
    Game::new(&assets.iter().map(String::as_str).collect::<Vec<_>>())
}

fn values(session: &Session) -> Vec<(String, Value)> {
    let seen = [None, Some(ANN), Some(BOB)].into_iter().flat_map(|viewer| session.animated(viewer));
    seen.map(|it| (format!("{}.{}", it.object, it.property), it.value)).collect()
}

fn state(game: &mut Game) -> (Vec<Output>, Vec<(String, Value)>) {
    (game.outputs(), values(&game.0))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(128) })]

    #[test]
    fn any_slicing_of_advance_gives_the_same_outputs_and_values(
        assets in any_assets(),
        script in vec((0..TIMELINES, select(&[ANN, BOB][..]), any::<bool>(), 0..60i64), 1..5),
        frames in vec(prop_oneof![Just(10_000i64), 1..50_000i64], 1..8),
    ) {
        let mut whole = game(&assets).with_players(&[0.0, 1.5]);
        let (mut sliced, mut frames) = (whole.clone(), frames.into_iter().cycle());
        for (index, player, stop, ticks) in script {
            let input = Input::run(&format!("t{index}")).by(player);
            let run = whole.apply(input.clone());
            prop_assert_eq!(sliced.apply(input), run);

            whole.0.advance(Time::from_millis(ticks * 10)).unwrap();
            while sliced.0.now() < whole.0.now() {
                let frame = Time::from_micros(frames.next().unwrap()).min(whole.0.now() - sliced.0.now());
                sliced.0.advance(frame).unwrap();
            }
            if let Some(run) = run.filter(|_| stop) {
                prop_assert_eq!(whole.0.apply(Input::stop(run)), sliced.0.apply(Input::stop(run)));
            }
            prop_assert_eq!(state(&mut whole), state(&mut sliced));
        }
    }

    #[test]
    fn a_seek_shows_the_same_whatever_was_sought_before(assets in any_assets(), seeks in vec(0..60i64, 2..8)) {
        let game = game(&assets);
        let rehearse = || Rehearsal::new(game.0.program(), Input::run("t0")).unwrap();
        let mut scrubbed = rehearse();
        for time in seeks.into_iter().map(|ticks| Time::from_millis(ticks * 10)) {
            let mut fresh = rehearse();
            prop_assert_eq!(values(scrubbed.seek(time)), values(fresh.seek(time)));
            prop_assert_eq!(scrubbed.outputs(), fresh.outputs());
        }
    }

    #[test]
    fn playing_shows_what_scrubbing_does(tracks in vec(keyed_track(), 1..4), frame in 5..90i64) {
        let mut game = Game::new(&[YARD, &timeline("t3", 1.0, "", &tracks)]);
        let mut rehearsal = Rehearsal::new(game.0.program(), Input::run("t3")).unwrap();
        game.wait(0.123).run("t3");
        for millis in (0..1000).step_by(frame as usize) {
            prop_assert_eq!(values(&game.0), values(rehearsal.seek(Time::from_millis(millis))));
            game.0.advance(Time::from_millis(frame)).unwrap();
        }
    }
}
