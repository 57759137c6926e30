//! Shots, acting, lines and sounds as clips; and pausing, seeking and skipping their runs.

use glam::{Quat, Vec3};
use throughline_runtime::{Input, Program, Said, Session, Time, Value};

use crate::game::*;

const HAIL: &str = r#"Line(line: "hail")"#;
const CHOICE: &str = r#"Conversation(section: "meeting", after: "hail")"#;

fn assets(timelines: &[String]) -> Vec<&str> {
    SET.into_iter().chain(timelines.iter().map(String::as_str)).collect()
}

fn game(timelines: &[String]) -> Game {
    Game::new(&assets(timelines)).with_players(&[0.0])
}

fn scene(seconds: f64, tracks: &[String]) -> Game {
    game(&[timeline("scene", seconds, "", tracks)])
}

fn shots(game: &Game) -> Vec<(String, f64)> {
    game.0.cutscene(Some(ANN)).shots.iter().map(|it| (it.camera.into(), it.weight)).collect()
}

fn playhead(game: &Game) -> f64 {
    (game.0.cutscene(Some(ANN)).runs[0].at.seconds() * 1e3).round() / 1e3
}

fn count_at(time: f64) -> String {
    cues(&[(time, &format!("Effects([{COUNT_UP}])"))])
}

#[track_caller]
fn assert_near(found: impl Into<Vec3>, wanted: [f32; 3]) {
    let found = found.into();
    assert!(found.distance(wanted.into()) < 1e-3, "{found} is not {wanted:?}");
}

#[test]
fn shots_blend_from_the_games_camera_cross_fade_where_they_overlap_and_cut_where_they_meet() {
    let wide = r#"Shot(camera: "wide"), blend_in: 1"#;
    let track =
        clips("", &[(0.0, 4.0, wide), (2.0, 3.0, r#"Shot(camera: "close")"#), (5.0, 1.0, r#"Shot(camera: "wide")"#)]);
    let mut game = scene(7.0, &[track]);
    game.run("scene");
    assert_eq!(shots(game.wait(0.5)), [("wide".into(), 0.5)]);
    assert_eq!(shots(game.wait(2.5)), [("wide".into(), 0.5), ("close".into(), 0.5)]);
    assert_eq!(shots(game.wait(1.999)), [("close".into(), 1.0)]);
    assert_eq!(shots(game.wait(0.001)), [("wide".into(), 1.0)]);
    assert_eq!(shots(game.wait(1.0)), []);
}

#[test]
fn a_later_track_covers_an_earlier_one() {
    let over = clips("", &[(0.0, 2.0, r#"Shot(camera: "close"), blend_in: 2"#)]);
    let mut game = scene(2.0, &[clips("", &[(0.0, 2.0, r#"Shot(camera: "wide")"#)]), over]);
    game.run("scene");
    assert_eq!(shots(game.wait(1.0)), [("wide".into(), 0.5), ("close".into(), 0.5)]);
}

#[test]
fn a_camera_follows_and_looks_at_an_actor_through_a_keyed_lens_for_the_one_who_sees_it() {
    let tracks = [
        clips("knight", &[(0.0, 2.0, r#"Walk(to: "altar")"#)]),
        clips("", &[(0.0, 4.0, r#"Shot(camera: "close", look_at: "knight", follow: "knight")"#)]),
        track(r#"target: Object("close"), property: FieldOfView"#, "(value: Number(20)), (value: Number(60))"),
    ];
    let mut game = game(&[timeline("scene", 4.0, "only_triggered_player: true", &tracks)]);
    game.apply(Input::run("scene").by(ANN));
    let shot = game.wait(2.0).0.cutscene(Some(ANN)).shots.remove(0);
    assert_near(shot.position, [6.0, 1.4, 3.0]);
    assert_near(Quat::from_array(shot.rotation) * Vec3::NEG_Z, [-1.0, 0.0, 0.0]);
    assert_eq!(shot.field_of_view, Some(40.0));
    assert_eq!(game.0.cutscene(None), Default::default());
}

#[test]
fn an_actor_walks_its_corners_at_one_pace_facing_ahead_and_then_turns_and_stays() {
    let walk = r#"Walk(to: "altar", via: [(0, 0, 0)])"#;
    let mut game = scene(
        10.0,
        &[clips("knight", &[(1.0, 7.0, walk), (8.0, 1.0, r#"Face("wide")"#), (9.0, 1.0, r#"Face("torch")"#)])],
    );
    let stance = |game: &mut Game, at, ahead| {
        assert_near(game.0.world_position("knight").unwrap(), at);
        let Some(Value::Rotation(turn)) = game.0.property("knight", "rotation", None) else { panic!() };
        assert_near(Quat::from_array(turn) * Vec3::Z, ahead);
    };
    game.run("scene");
    stance(game.wait(1.0), [-4.0, 0.0, 0.0], [0.0, 0.0, 1.0]);
    stance(game.wait(2.0), [-2.0, 0.0, 0.0], [1.0, 0.0, 0.0]);
    let animation = game.0.cutscene(None).animations.remove(0);
    assert_eq!((animation.object, animation.animation, animation.at.looping), ("knight", "Walk", true));
    stance(game.wait(3.0), [0.0, 0.0, 1.0], [0.0, 0.0, 1.0]);
    stance(game.wait(9.0), [0.0, 0.0, 3.0], [0.0, 0.0, -1.0]);
}

#[test]
fn animations_attachments_and_sounds_say_how_far_they_have_come() {
    let tracks = [
        clips("knight", &[(1.0, 3.0, r#"Animation("Wave"), offset: 0.5, speed: 2"#)]),
        clips("torch", &[(0.0, 4.0, r#"Attach(to: "knight", bone: "Hand", position: (0, 1, 0))"#)]),
        clips("altar", &[(0.0, 4.0, r#"Sound(sound: "bell", gain: 0.8), blend_in: 4"#)]),
    ];
    let mut game = scene(4.0, &tracks);
    game.run("scene");
    assert_eq!(game.wait(2.0).log(), ["0 timeline scene started", "0 sound bell"]);
    let scene = game.0.cutscene(None);
    assert_eq!((scene.animations[0].at.time, scene.animations[0].at.speed), (Time::from_seconds(2.5), 2.0));
    assert_eq!((scene.attachments[0].object, scene.attachments[0].bone), ("torch", "Hand"));
    assert_eq!((scene.sounds[0].gain, scene.sounds[0].position), (0.4, Some([0.0, 0.0, 3.0])));
}

#[test]
fn lights_and_a_rooms_lighting_are_keyed_held_and_saved() {
    let tracks = [
        track(r#"target: Object("torch"), property: Intensity"#, "(value: AtStart), (value: Number(0))"),
        track(r#"target: Room("nave"), property: Lighting"#, "(value: AtStart), (value: Colour(1, 0, 0, 1))"),
    ];
    let mut game = scene(2.0, &tracks);
    game.run("scene");
    assert_eq!(number(&game.wait(1.0).0, "torch", "light.intensity"), 1000.0);
    let save = game.wait(5.0).0.save();
    let (restored, lost) = Session::restore(game.0.program(), &save);
    assert_eq!((restored.lighting(ANN), lost), ([1.0, 0.0, 0.0, 1.0], Vec::new()));
}

#[test]
fn a_timeline_waits_for_a_line_as_long_as_each_language_needs() {
    let tracks = [clips("", &[(0.0, 2.0, HAIL)]), clips("", &[(0.0, 2.0, r#"Shot(camera: "close")"#)]), count_at(2.0)];
    let timelines = [timeline("scene", 3.0, "", &tracks)];
    for (language, seconds) in [("en", 3.0), ("fr", 5.0)] {
        let mut game = Game(Session::new(&Program::compile_in(&project(&assets(&timelines)), language).unwrap(), 1));
        game.run("scene");
        let scene = game.wait(seconds - 0.5).0.cutscene(None);
        assert!(scene.runs[0].waiting && scene.shots.len() == 1);
        assert_eq!(scene.lines[0].line.recording.as_deref(), Some(&*format!("{language}.wav")));
        assert_eq!(scene.lines[0].at.time, Time::from_seconds(seconds - 0.5));
        assert_eq!(game.variable("count"), "0");
        assert_eq!(game.wait(0.5).variable("count"), "1");
        assert_eq!(game.wait(9.0).log().last().unwrap(), &format!("{} timeline scene ended", seconds + 1.0));
    }
}

fn with_a_choice(settings: &str) -> Game {
    let lines = clips("", &[(0.0, 3.0, HAIL), (3.0, 1.0, CHOICE), (4.0, 3.0, r#"Line(line: "go")"#)]);
    game(&[timeline("scene", 7.0, settings, &[lines, count_at(5.0)])])
}

#[test]
fn a_timeline_waits_for_a_choice_and_its_rows_and_then_says_the_next_line_itself() {
    let mut game = with_a_choice("");
    game.run("scene");
    assert_eq!(playhead(game.wait(60.0)), 4.0);
    game.outputs();
    game.apply(Input::choose(0));
    assert_eq!(playhead(game.wait(5.0)), 4.0);
    game.apply(Input::next());
    let log = game.wait(0.5).log();
    assert_eq!(
        log[3..],
        ["65 conversation ended", "65 timeline scene goes on from 4.00 s", "65.000001 Knight: Go, all 100 of you."]
    );
}

#[test]
fn a_skip_stops_at_a_choice_and_another_passes_the_rest_with_no_time_and_no_subtitle() {
    let mut game = with_a_choice("takes_control: true");
    let run = game.run("scene");
    game.apply(Input::skip(run));
    assert!(matches!(game.0.conversation(None), Some(Said::Choices(_))) && playhead(&game) == 4.0);
    game.apply(Input::choose(0));
    game.outputs();
    game.apply(Input::skip(run));
    let log = game.log();
    assert_eq!(log.last().unwrap(), "0 player 1 has control");
    assert!(game.variable("count") == "101" && !log.iter().any(|line| line.contains("Go, all")));
}

#[test]
fn control_comes_back_however_a_cutscene_ends() {
    let endings: [fn(&mut Game, _); 4] = [
        |game, _| _ = game.wait(2.0),
        |game, run| _ = game.apply(Input::stop(run)),
        |game, run| _ = game.apply(Input::skip(run)),
        |game, _| {
            let without = program(&SET[..2]);
            game.0 = Session::restore(&without, &game.0.save()).0;
            game.wait(0.0);
        },
    ];
    for end in endings {
        let mut game = game(&[timeline("scene", 2.0, "takes_control: true", &[])]);
        let run = game.run("scene");
        assert_eq!(game.log().last().unwrap(), "0 player 1 lost control");
        assert!(game.0.apply(Input::click(ANN, "bell_rope")).unwrap_err().to_string().contains("a cutscene"));
        end(&mut game, run);
        assert!(game.log().last().unwrap().ends_with("player 1 has control"));
        game.apply(Input::click(ANN, "bell_rope"));
    }
}

#[test]
fn a_script_goes_on_after_its_timeline_whatever_conversations_that_has() {
    let talk = cues(&[(1.0, r#"Effects([Talk("meeting")])"#)]);
    for ends_early in [false, true] {
        let mut game = scene(2.0, std::slice::from_ref(&talk));
        game.apply(Input::talk("frame"));
        assert_eq!(game.log()[1..], ["0 timeline scene started", "0 conversation waits", "0 player 1 lost control"]);
        if ends_early {
            game.apply(Input::stop(game.0.cutscene(None).runs[0].run));
        } else {
            game.wait(3.0).apply(Input::end_talk());
        }
        assert!(matches!(game.0.conversation(None), Some(Said::Line(line)) if &*line.text == "Later."));
    }
}

#[test]
fn stopping_a_run_ends_its_choice() {
    let mut game = with_a_choice("");
    let run = game.run("scene");
    game.wait(5.0).apply(Input::stop(run));
    assert_eq!(game.0.conversation(None), None);
}

#[test]
fn a_pause_stops_a_run_and_all_within_it_while_the_game_goes_on() {
    let inner = timeline("inner", 4.0, "", &[ramp(0.0, 4.0, "Hold")]);
    let mut game =
        game(&[timeline("scene", 4.0, "", &[cues(&[(0.0, r#"Timeline(timeline: "inner")"#)]), count_at(2.0)]), inner]);
    let run = game.run("scene");
    game.wait(1.0).apply(Input::pause(run));
    assert_eq!((game.wait(10.0).power(), game.variable("count")), (1.0, "0".into()));
    game.apply(Input::resume(run));
    assert_eq!((game.wait(1.0).power(), game.variable("count")), (2.0, "1".into()));
}

#[test]
fn seeking_forward_applies_effects_and_seeking_back_neither_undoes_nor_repeats_them() {
    let inner =
        timeline("inner", 2.0, &format!("on_start: [{COUNT_UP}], on_end: [{COUNT_UP}]"), &[ramp(0.0, 2.0, "Hold")]);
    let tracks =
        [clips("", &[(1.0, 2.0, r#"Timeline(timeline: "inner")"#), (5.0, 3.0, HAIL)]), count_at(4.0), count_at(7.0)];
    let mut game = game(&[timeline("scene", 8.0, "", &tracks), inner]);
    let run = game.run("scene");
    game.apply(Input::seek(run, Time::from_seconds(6.0)));
    assert_eq!((game.variable("count"), game.0.cutscene(None).lines[0].at.time), ("3".into(), Time::from_seconds(1.0)));
    game.apply(Input::seek(run, Time::from_seconds(1.5)));
    assert_eq!((game.power(), game.variable("count"), game.0.now()), (0.5, "3".into(), Time::ZERO));
    assert_eq!(game.wait(5.0).variable("count"), "3");
    assert!(game.0.apply(Input::seek(run, Time::from_seconds(9.0))).unwrap_err().to_string().contains("0 to 8 s"));
    assert_eq!(game.wait(5.0).variable("count"), "4");
}

#[test]
fn a_clips_timeline_ends_before_the_one_around_it_however_deep_and_fast() {
    let inner = timeline("inner", 2.0, "looping: true", &[count_at(0.5)]);
    let middle = timeline("middle", 9.0, "", &[clips("", &[(0.0, 9.0, r#"Timeline(timeline: "inner")"#)])]);
    for plays in [r#"Timeline(timeline: "inner")"#, r#"Timeline(timeline: "middle")"#] {
        let scene = timeline("scene", 4.0, "", &[clips("", &[(3.0, 1.0, plays)])]);
        let mut game = game(&[scene, middle.clone(), inner.clone()]);
        game.run("scene");
        assert_eq!((game.wait(20.0).variable("count"), game.0.logic().runs().count()), ("1".into(), 0));
    }

    let asking = timeline("inner", 4.0, "", &[clips("", &[(3.0, 1.0, CHOICE)])]);
    let fast = clips("", &[(0.0, 2.0, r#"Timeline(timeline: "inner"), speed: 2"#)]);
    let mut game = game(&[timeline("scene", 2.0, "takes_control: true", &[fast]), asking]);
    let run = game.run("scene");
    assert!(game.wait(9.0).0.logic().is_in_a_cutscene(ANN));
    assert!(game.0.apply(Input::seek(run, Time::ZERO)).unwrap_err().to_string().contains("finish that first"));
    game.apply(Input::choose(0));
    game.apply(Input::skip(run));
    assert!(!game.0.logic().is_in_a_cutscene(ANN));
}

#[test]
fn what_a_cue_has_started_keeps_its_own_time_when_the_run_goes_back() {
    let inner = timeline("inner", 1.0, "looping: true", &[count_at(0.5)]);
    let mut game = game(&[timeline("scene", 9.0, "", &[cues(&[(0.0, r#"Timeline(timeline: "inner")"#)])]), inner]);
    let run = game.run("scene");
    game.wait(3.0).apply(Input::seek(run, Time::from_seconds(2.9)));
    assert_eq!((game.variable("count"), game.wait(1.0).variable("count")), ("3".into(), "4".into()));
}

#[test]
fn a_timeline_that_a_clips_script_plays_is_skipped_and_stopped_with_the_clips_own() {
    let script = r#"Dialogue(id: "aside", sections: [(id: "show", rows: [
        (is: Play(id: "again", timeline: "scene")), (is: Play(id: "other", timeline: "inner"))])])"#;
    let scene = timeline("scene", 2.0, "", &[clips("", &[(0.0, 1.0, r#"Conversation(section: "show")"#)])]);
    let inner = timeline("inner", 5.0, "takes_control: true", &[count_at(4.0)]);
    for (input, count) in [(Input::skip as fn(_) -> _, "1"), (Input::stop, "0")] {
        let mut game = game(&[scene.clone(), inner.clone(), script.into()]);
        let run = game.run("scene");
        game.wait(2.0).apply(input(run));
        assert_eq!((game.variable("count"), game.0.logic().runs().count()), (count.into(), 0));
    }
}

#[test]
fn a_talk_waits_for_a_cutscenes_choice() {
    let mut game = scene(4.0, &[clips("", &[(0.0, 2.0, CHOICE)]), cues(&[(1.0, r#"Effects([Talk("meeting")])"#)])]);
    game.run("scene");
    assert!(matches!(game.wait(9.0).0.conversation(None), Some(Said::Choices(_))) && playhead(&game) == 2.0);
}

#[test]
fn a_skip_ends_a_loops_lap() {
    let looping = timeline("round", 4.0, "looping: true", &[ramp(0.0, 4.0, "Hold"), count_at(3.0)]);
    let mut game = Game::new(&[&looping]);
    let run = game.run("round");
    game.wait(1.0).apply(Input::skip(run));
    assert_eq!((game.variable("count"), game.wait(1.0).power()), ("1".into(), 1.0));
}

#[test]
fn a_clip_trims_speeds_and_loops_a_timeline() {
    let inner = timeline("inner", 4.0, &format!("on_end: [{COUNT_UP}]"), &[ramp(0.0, 4.0, "Hold")]);
    let clip = r#"Timeline(timeline: "inner"), offset: 1, speed: 2, looping: true"#;
    let mut game = game(&[timeline("scene", 9.0, "", &[clips("", &[(1.0, 2.5, clip)])]), inner]);
    game.run("scene");
    assert_eq!([1.5, 1.5, 5.0].map(|seconds| game.wait(seconds).power()), [2.0, 1.0, 2.0]);
    assert_eq!(game.variable("count"), "1");
}

#[test]
fn a_line_within_a_clips_timeline_holds_the_one_around_it() {
    let inner = timeline("inner", 1.0, "", &[clips("", &[(0.0, 1.0, HAIL)])]);
    let mut game =
        game(&[timeline("scene", 2.0, "", &[clips("", &[(0.0, 1.0, r#"Timeline(timeline: "inner")"#)])]), inner]);
    game.run("scene");
    assert_eq!([2.0, 1.5].map(|seconds| playhead(game.wait(seconds))), [1.0, 1.5]);
}

#[test]
fn what_cannot_play_is_refused_with_its_reason() {
    let refused = |settings: &str, track: String, reason: &str| {
        assert_refused(&assets(&[timeline("scene", 2.0, settings, &[track])]), reason);
    };
    refused("", clips("", &[(0.0, 1.0, r#"Shot(camera: "torch")"#)]), "`torch` is not a camera");
    refused("", clips("", &[(0.0, 1.0, r#"Animation("Wave")"#)]), "needs an actor");
    refused("", clips("", &[(0.0, 0.0, HAIL)]), "more than no time");
    refused("", clips("", &[(0.0, 1.0, r#"Line(line: "shown")"#)]), "no words to say");
    refused("", clips("", &[(0.0, 1.0, r#"Conversation(section: "frame", after: "hail")"#)]), "not a line of `frame`");
    refused("", clips("", &[(0.0, 1.0, r#"Timeline(timeline: "scene")"#)]), "within itself");
    refused("", track(r#"target: Object("altar"), property: Intensity"#, "(value: Number(1))"), "has no intensity");
    refused("looping: true", cues(&[]), "the script would never go on");
    assert_refused(&[&timeline("t", 1.0, "looping: true, takes_control: true", &[])], "never give control back");
}
