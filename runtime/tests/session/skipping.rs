//! Random cutscenes come to the same whether they are watched, skipped, paused, sliced or saved.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use throughline_runtime::{Input, RunId, Said, Session, Time, Value};

use crate::game::*;

const NAMES: [&str; 3] = ["scene", "part", "detail"];

fn seconds(ticks: u32) -> f64 {
    f64::from(ticks) / 10.0
}

/// Each effect leaves a mark that depends on all before it, so their order shows.
fn effect() -> impl Strategy<Value = String> {
    (1..9, select(&["", " + dice(3)"][..]))
        .prop_map(|(n, roll)| format!(r#"SetVariable(variable: "count", to: "(count * 3 + {n}{roll}) % 100003")"#))
}

/// A timeline plays only those after it. What a cue starts goes on while a player makes up their mind, and so is timed by
/// something else: a game has either such cues or choices.
fn any_track(owner: usize, has_choices: bool) -> impl Strategy<Value = String> {
    let timing = (0..30u32, 1..30u32, 0..10u32, select(&[1.0, 1.0, 0.7, 3.0][..]), any::<bool>());
    (0..12, timing, effect(), select(&["Hold", "Restore"][..])).prop_map(move |(kind, timing, effect, after)| {
        let (start, length, offset, speed, looping) = timing;
        let (start, length, inner) = (seconds(start), seconds(length), NAMES.get(owner + 1));
        let clip = |actor, plays: &str| {
            clips(
                actor,
                &[(
                    start,
                    length,
                    &format!("{plays}, offset: {}, speed: {speed}, looping: {looping}", seconds(offset)),
                )],
            )
        };
        match (kind, inner) {
            (0 | 1, Some(inner)) => clip("", &format!(r#"Timeline(timeline: "{inner}")"#)),
            (2, Some(inner)) if !has_choices => cues(&[(start, &format!(r#"Timeline(timeline: "{inner}")"#))]),
            (3, _) => clip("", r#"Line(line: "hail")"#),
            (4, _) => clip("", r#"Line(line: "go")"#),
            (5, _) if has_choices => clip("", r#"Conversation(section: "meeting", after: "hail")"#),
            (6, _) => clip("knight", r#"Walk(to: "altar", via: [(1, 0, -2)])"#),
            (7, _) => clip("altar", r#"Sound(sound: "bell")"#),
            (8, _) => clip("", r#"Shot(camera: "close", look_at: "knight"), blend_in: 0.4"#),
            (9, _) => lamp(
                &format!(r#"Attribute("power"), after: {after}"#),
                &format!("(value: AtStart), (value: Number({length}))"),
            ),
            _ => cues(&[(start, &format!("Effects([{effect}])"))]),
        }
    })
}

fn any_timeline(index: usize, has_choices: bool) -> impl Strategy<Value = String> {
    (5..40u32, vec(any_track(index, has_choices), 1..7), effect(), effect()).prop_map(
        move |(ticks, tracks, first, last)| {
            let settings = format!("on_start: [{first}], on_end: [{last}], takes_control: {}", index == 0);
            timeline(NAMES[index], seconds(ticks), &settings, &tracks)
        },
    )
}

fn any_game() -> impl Strategy<Value = Vec<String>> {
    any::<bool>()
        .prop_flat_map(|has_choices| Vec::from_iter((0..NAMES.len()).map(|index| any_timeline(index, has_choices))))
}

fn begin(timelines: &[String]) -> (Game, RunId) {
    let assets = Vec::from_iter(SET.into_iter().chain(timelines.iter().map(String::as_str)));
    let mut game = Game::new(&assets).with_players(&[0.0]);
    let run = game.run("scene");
    (game, run)
}

fn is_running(game: &Game, run: RunId) -> bool {
    game.0.logic().runs().any(|(id, ..)| id == run)
}

/// A player who answers only once the timeline waits for them, as they would have to after a skip.
fn answer(game: &mut Game) -> bool {
    match game.0.conversation(None).filter(|_| waits_for_talk(game)) {
        Some(Said::Choices(_)) => game.apply(Input::choose(0)),
        Some(_) => game.apply(Input::next()),
        None => return false,
    };
    true
}

fn waits_for_talk(game: &Game) -> bool {
    let mut later = game.clone();
    let at = |game: &Game| game.0.cutscene(Some(ANN)).runs.first().map(|run| (run.run, run.at));
    at(game).is_some() && at(game) == at(later.wait(600.0))
}

/// From deadline to deadline, up to the very moment at which the run ends.
fn watch(game: &mut Game, run: RunId) {
    while is_running(game, run) {
        if !answer(game) {
            let next = game.0.logic().next_due().unwrap();
            game.0.advance(next - game.0.now()).unwrap();
        }
    }
}

fn skip(game: &mut Game, run: RunId) {
    let now = game.0.now();
    while is_running(game, run) {
        game.apply(Input::skip(run));
        if is_running(game, run) {
            assert!(matches!(game.0.conversation(None), Some(Said::Choices(_))), "it stopped at no choice");
            game.apply(Input::choose(0));
        }
    }
    assert_eq!(game.0.now(), now);
}

/// To a ten-thousandth, since a clip at another speed is a microsecond off here and there.
fn values(game: &Game) -> Vec<(String, Vec<i64>)> {
    let parts = |value| match value {
        Value::Number(number) => vec![number],
        Value::Vector(parts) => parts.map(f64::from).into(),
        Value::Rotation(parts) => parts.map(f64::from).into(),
        other => panic!("no track holds {other}"),
    };
    let rounded = |value| parts(value).into_iter().map(|part| (part * 1e3 + 0.123).round() as i64).collect();
    let mut all = Vec::from_iter(
        game.0.animated(Some(ANN)).map(|it| (format!("{}.{}", it.object, it.property), rounded(it.value))),
    );
    all.sort();
    all
}

fn outcome(game: &Game) -> impl PartialEq + std::fmt::Debug + use<> {
    (game.variable("count"), game.0.logic().key(game.0.program().compiled()), values(game), game.0.logic().is_held(ANN))
}

fn shown(game: &Game) -> String {
    format!("{:?} {:?}", game.0.cutscene(Some(ANN)), values(game))
}

fn cases() -> u32 {
    std::env::var("THROUGHLINE_CASES").map_or(200, |cases| cases.parse().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig { max_global_rejects: cases(), failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(cases()) })]

    #[test]
    fn skipping_at_any_moment_leaves_what_watching_does(timelines in any_game(), moment in 0..3_000_000i64) {
        let (mut watched, run) = begin(&timelines);
        let mut skipped = watched.clone();
        skipped.0.advance(Time::from_micros(moment)).unwrap();
        prop_assume!(is_running(&skipped, run));
        watch(&mut watched, run);
        skip(&mut skipped, run);
        prop_assert_eq!(outcome(&skipped), outcome(&watched));
        prop_assert_eq!(skipped.errors(), Vec::<String>::new());
    }

    #[test]
    fn any_slicing_of_advance_gives_the_same_outputs_and_clips(
        timelines in any_game(),
        script in vec((0..7u8, 0..25i64), 1..8),
        frames in vec(prop_oneof![Just(100_000i64), 1..300_000i64], 1..8),
    ) {
        let (mut whole, run) = begin(&timelines);
        let (mut sliced, mut frames) = (whole.clone(), frames.into_iter().cycle());
        for (kind, ticks) in script {
            whole.0.advance(Time::from_millis(ticks * 100)).unwrap();
            while sliced.0.now() < whole.0.now() {
                let frame = Time::from_micros(frames.next().unwrap()).min(whole.0.now() - sliced.0.now());
                sliced.0.advance(frame).unwrap();
            }
            let input = any_input(kind, run, ticks);
            prop_assert_eq!(whole.0.apply(input.clone()), sliced.0.apply(input));
            prop_assert_eq!(whole.outputs(), sliced.outputs());
            prop_assert_eq!(shown(&whole), shown(&sliced));
        }
    }

    #[test]
    fn a_save_at_any_moment_goes_on_as_the_game_would_have(timelines in any_game(), script in vec((0..7u8, 0..2_500_000i64), 1..8)) {
        let (mut kept, run) = begin(&timelines);
        let mut restored = kept.clone();
        for (kind, micros) in script {
            let (session, lost) = Session::restore(kept.0.program(), &restored.0.save().to_string().parse().unwrap());
            prop_assert_eq!(lost, Vec::<String>::new());
            restored.0 = session;
            for game in [&mut kept, &mut restored] {
                game.wait(0.0).outputs();
                game.0.advance(Time::from_micros(micros)).unwrap();
                _ = game.0.apply(any_input(kind, run, micros / 100_000));
            }
            prop_assert_eq!(restored.log(), kept.log());
            prop_assert_eq!(outcome(&restored), outcome(&kept));
            let clips = |game: &Game| {
                let scene = game.0.cutscene(Some(ANN));
                format!("{:?} {:?} {:?}", scene.runs, scene.animations, Vec::from_iter(scene.lines.iter().map(|it| (&it.line.id, it.at))))
            };
            prop_assert_eq!(clips(&restored), clips(&kept));
        }
    }
}

fn any_input(kind: u8, run: RunId, ticks: i64) -> Input {
    match kind {
        0 => Input::pause(run),
        1 | 2 => Input::resume(run),
        3 => Input::seek(run, Time::from_millis(ticks * 100)),
        4 => Input::skip(run),
        5 => Input::choose(0),
        _ => Input::next(),
    }
}
