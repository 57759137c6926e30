//! The timeline panel: each gesture on keys with its undo, and what scrubbing shows.

use egui::{Key, Pos2, Vec2, pos2, vec2};
use throughline_schemas::content::{Ease, Easing, KeyValue, Level, Target, Timeline, Vector};

use super::driver::{ALT, CTRL, PLAIN, SHIFT, Window};
use crate::sound::wav;

pub const STAGE: &str = r#"Level(id: "stage", rooms: [(id: "floor", size: (16, 3, 10))], spawn_points: [(id: "wings", position: (-6, 0, 4))],
    objects: [(id: "door", look: Box), (id: "lamp", position: (0, 1, 3), look: Sphere), (id: "card", look: Title, text: "Act one", transparency: 1),
        (id: "left", position: (-4, 0, -3)), (id: "left_leaf", name: "leaf", parent: "left", look: Box),
        (id: "right", position: (4, 0, -3)), (id: "right_leaf", name: "leaf", parent: "right", look: Box)])"#;

const SHOW: &str = r#"Timeline(id: "show", duration: 4, frame_rate: 10,
    waivers: [(code: "unused-asset", reason: "The game runs it.")], tracks: [
    (id: "slide", kind: Property(target: Object("door"), property: Position, keys: [
        (time: 0, value: Vector(0, 0, 0)), (time: 1, value: Vector(2, 0, 0)), (time: 2, value: Vector(6, 0, 0))])),
    (id: "fade", kind: Property(target: Object("door"), property: Transparency, keys: [
        (time: 0.55, value: Number(0)), (time: 3, value: Number(0.5))])),
    (id: "lift", kind: Property(target: Object("lamp"), property: Position, keys: [(time: 0, value: Vector(0, 1, 3)), (time: 3, value: Vector(3, 1, 3))]))])"#;

pub fn open(more: &[&str]) -> Window {
    let mut window = Window::with(&[&[STAGE, SHOW], more].concat());
    window.press(CTRL, Key::Num2);
    window.press(PLAIN, Key::Num2);
    window
}

impl Window {
    /// The offset on the screen for so many seconds of the open timeline.
    pub fn seconds(&self, seconds: f32, duration: f32) -> Vec2 {
        (self.at("Timeline end") - self.at("Timeline start")) * seconds / duration
    }

    pub fn on_lane(&self, lane: &str, seconds: f32) -> Pos2 {
        pos2((self.at("Timeline start") + self.seconds(seconds, 4.0)).x, self.at(&format!("Lane {lane}")).y)
    }

    pub fn on_ruler(&self, seconds: f32) -> Pos2 {
        self.at("Timeline start") + self.seconds(seconds, 4.0) - vec2(0.0, 14.0)
    }

    pub fn times(&self, timeline: &str, track: usize) -> Vec<f64> {
        let timeline = self.asset::<Timeline>(timeline);
        (0..timeline.tracks[track].entry_count())
            .map(|key| timeline.tracks[track].time(key, timeline.duration).seconds())
            .collect()
    }

    pub fn key_of(&self, track: usize, key: usize) -> &throughline_schemas::content::Key {
        &self.asset::<Timeline>("show").tracks[track].keyed().unwrap().keys[key]
    }

    fn select_the_doors_later_keys(&mut self) {
        self.drag(self.on_lane("door position", 0.8) - vec2(0.0, 6.0), self.on_lane("door transparency", 3.5));
    }

    /// How far right of the room's middle an object is shown, in metres.
    pub fn shown_x(&mut self, object: &str) -> f32 {
        self.go_to(object);
        let metre = (self.at("room floor").x - self.at("spawn point wings").x) / 6.0;
        ((self.at(&format!("object {object}")).x - self.at("room floor").x) / metre * 10.0).round() / 10.0
    }
}

#[test]
fn a_double_click_adds_a_key_with_the_value_that_is_there() {
    let mut window = open(&[]);
    window.one_step(|window| window.double_click_at(window.on_lane("door position", 1.5)));
    assert_eq!(window.times("show", 0), [0.0, 1.0, 1.5, 2.0]);
    assert_eq!(window.key_of(0, 2).value, KeyValue::Vector(Vector([4.0, 0.0, 0.0])));
}

#[test]
fn a_dragged_key_snaps_to_frames_and_to_other_keys_unless_ctrl_is_held() {
    let mut window = open(&[]);
    let key = window.at("Key door position at 1 s");
    window.cancelled_drag(key, key + window.seconds(0.5, 4.0));

    window.one_step(|window| window.drag(key, key + window.seconds(1.53, 4.0)));
    assert_eq!(window.times("show", 0), [0.0, 2.0, 2.5], "it passes its neighbour");
    window.drag(window.at("Key door position at 2.5 s"), window.on_lane("door position", 0.56));
    assert_eq!(window.times("show", 0), [0.0, 0.55, 2.0]);

    window.hold(CTRL);
    window.drag(window.at("Key door position at 0.55 s"), window.on_lane("door position", 1.23));
    assert!((window.times("show", 0)[1] - 1.23).abs() < 0.01);
}

#[test]
fn a_key_dropped_on_another_replaces_it_and_one_dragged_past_the_end_lengthens_the_timeline() {
    let mut window = open(&[]);
    window.one_step(|window| window.drag(window.at("Key door position at 1 s"), window.at("Key door position at 2 s")));
    assert_eq!(
        (window.times("show", 0), &window.key_of(0, 1).value),
        (vec![0.0, 2.0], &KeyValue::Vector(Vector([2.0, 0.0, 0.0])))
    );
    window.one_step(|window| window.drag(window.at("Key door position at 2 s"), window.on_lane("door position", 4.1)));
    assert_eq!(window.asset::<Timeline>("show").duration.seconds(), 4.1);
}

#[test]
fn keys_in_a_box_are_dragged_nudged_and_deleted_together() {
    let mut window = open(&[]);
    window.select_the_doors_later_keys();
    window.one_step(|window| window.drag_by("Key door position at 2 s", window.seconds(0.5, 4.0)));
    assert_eq!(
        [0, 1, 2].map(|track| window.times("show", track)),
        [vec![0.0, 1.5, 2.5], vec![0.55, 3.5], vec![0.0, 3.0]]
    );

    window.one_step(|window| window.press(ALT, Key::ArrowLeft));
    assert_eq!([0, 1].map(|track| window.times("show", track)), [vec![0.0, 1.4, 2.4], vec![0.55, 3.4]]);
    window.one_step(|window| window.press(PLAIN, Key::Delete));
    assert_eq!([0, 1].map(|track| window.times("show", track)), [[0.0], [0.55]]);
}

#[test]
fn the_bar_on_the_ruler_scales_a_selection_about_its_other_end() {
    let mut window = open(&[]);
    window.select_the_doors_later_keys();
    let (end, by) = (window.at("Selection end"), window.seconds(-1.0, 4.0));
    window.cancelled_drag(end, end + by);
    window.one_step(|window| window.drag(end, end + by));
    assert_eq!([0, 1].map(|track| window.times("show", track)), [vec![0.0, 1.0, 1.5], vec![0.55, 2.0]]);
}

#[test]
fn keys_are_duplicated_and_pasted_across_tracks_and_timelines() {
    let mut window = open(&[r#"Timeline(id: "encore", duration: 4)"#]);
    window.drag(window.on_lane("door position", 0.8) - vec2(0.0, 6.0), window.on_lane("door position", 2.5));
    window.press(CTRL, Key::C);
    window.one_step(|window| window.press(CTRL, Key::D));
    assert_eq!(window.times("show", 0), [0.0, 1.0, 2.0, 2.1, 3.1]);

    window.click_at(window.on_ruler(0.2));
    window.click("Track lamp position");
    window.one_step(|window| window.press(CTRL, Key::V));
    assert_eq!(window.times("show", 2), [0.0, 0.2, 1.2, 3.0]);

    window.click("encore");
    window.one_step(|window| window.press(CTRL, Key::V));
    assert_eq!(window.times("encore", 0), [0.0, 1.0]);
    assert_eq!(window.asset::<Timeline>("encore").tracks[0].keyed().unwrap().target, Target::Object("door".into()));

    window.click("Key door position at 1 s");
    window.one_step(|window| window.press(CTRL, Key::X));
    assert_eq!(window.times("encore", 0), [0.0]);
}

#[test]
fn time_is_inserted_and_removed_over_the_loop_range() {
    let mut window = open(&[]);
    window.hold(SHIFT);
    window.drag(window.on_ruler(0.8), window.on_ruler(1.3));
    window.hold(PLAIN);
    let state = |window: &Window| (window.times("show", 0), window.asset::<Timeline>("show").duration.seconds());

    window.one_step(|window| window.command("insert time"));
    assert_eq!(state(&window), (vec![0.0, 1.5, 2.5], 4.5));
    window.one_step(|window| window.command("remove time"));
    assert_eq!(state(&window), (vec![0.0, 1.0, 2.0], 4.0));
    window.one_step(|window| window.command("remove time"));
    assert_eq!(state(&window), (vec![0.0, 1.5], 3.5));
}

#[test]
fn the_playhead_steps_by_frames_and_keys_and_playback_keeps_to_the_loop_range() {
    let mut window = open(&[]);
    for (key, time) in [
        (Key::Period, "0.55"),
        (Key::Period, "1"),
        (Key::ArrowRight, "1.1"),
        (Key::I, "1.1"),
        (Key::Period, "2"),
        (Key::O, "2"),
        (Key::Comma, "1"),
    ] {
        window.press(PLAIN, key);
        assert!(window.shows(&format!("Playhead at {time} s")), "{key:?}");
    }
    window.fill("Playback speed", "4");
    window.press(PLAIN, Key::Space);
    let playhead = |window: &Window| {
        window.labels().iter().find_map(|it| it.strip_prefix("Playhead at ")?.strip_suffix(" s")?.parse::<f64>().ok())
    };
    let seen: Vec<_> = (0..12).map(|_| (window.wait(1.0 / 30.0), playhead(&window).unwrap()).1).collect();
    assert!(seen.iter().all(|time| (1.1..=2.0).contains(time)) && !seen.is_sorted(), "{seen:?}");
    assert!(!window.document().is_dirty());
}

#[test]
fn markers_and_the_end_are_set_from_the_ruler() {
    let mut window = open(&[]);
    window.click_at(window.on_ruler(2.5));
    window.one_step(|window| window.press(PLAIN, Key::M));
    window.one_step(|window| window.drag_by("Cue markers at 2.5 s", window.seconds(0.2, 4.0)));
    assert_eq!(window.times("show", 3), [2.7]);

    window.one_step(|window| window.drag_by("Timeline end", window.seconds(-0.5, 4.0)));
    assert_eq!(window.asset::<Timeline>("show").duration.seconds(), 3.5);
}

#[test]
fn tracks_fold_filter_lock_and_reorder() {
    let mut window = open(&[]);
    window.click("Fold door");
    assert!(!window.shows("Lane door position") && window.shows("Lane lamp position"));
    window.click("Fold door");

    window.click("Lock door position");
    window.drag_by("Key door position at 1 s", window.seconds(0.5, 4.0));
    window.double_click_at(window.on_lane("door position", 3.0));
    assert!(!window.document().is_dirty());

    window.one_step(|window| window.drag(window.at("Group lamp"), window.at("Group door") - vec2(0.0, 6.0)));
    assert_eq!(
        window.asset::<Timeline>("show").tracks.iter().map(|track| &*track.id).collect::<Vec<_>>(),
        ["lift", "slide", "fade"]
    );
    window.fill("Filter tracks", "transp");
    assert!(window.shows("Lane door transparency") && !window.shows("Lane door position"));
}

#[test]
fn solo_and_mute_decide_what_the_level_shows() {
    let mut window = open(&[]);
    window.click_at(window.on_ruler(1.0));
    assert_eq!([window.shown_x("door"), window.shown_x("lamp")], [2.0, 1.0]);
    window.click("Solo lamp position");
    assert_eq!([window.shown_x("door"), window.shown_x("lamp")], [0.0, 1.0]);
    assert!(!window.document().is_dirty());
    window.click("Solo lamp position");
    window.one_step(|window| window.click("Mute lamp position"));
    assert_eq!([window.shown_x("door"), window.shown_x("lamp")], [2.0, 0.0]);
}

#[test]
fn a_key_button_sets_and_removes_a_key_and_auto_key_records_a_move() {
    let mut window = open(&[]);
    window.click_at(window.on_ruler(1.5));
    window.go_to("door");
    assert!(window.shows("Motion path of door"));
    window.one_step(|window| window.click("Key position"));
    assert_eq!(window.times("show", 0), [0.0, 1.0, 1.5, 2.0]);
    window.one_step(|window| window.click("Key position"));
    assert_eq!(window.times("show", 0), [0.0, 1.0, 2.0]);

    let level = window.asset::<Level>("stage").clone();
    window.click("Auto-key");
    window.go_to("left");
    window.one_step(|window| window.drag_by("Move X", vec2(80.0, 0.0)));
    assert_eq!(window.times("show", 3), [0.0, 1.5]);
    assert_eq!(window.key_of(3, 0).value, KeyValue::Vector(Vector([-4.0, 0.0, -3.0])));
    assert!(matches!(window.key_of(3, 1).value, KeyValue::Vector(Vector([x, 0.0, -3.0])) if x > -3.5));
    assert_eq!(window.asset::<Level>("stage"), &level, "the level itself is as it was");
}

#[test]
fn in_the_curve_view_keys_and_handles_are_dragged_and_an_ease_is_picked_by_its_picture() {
    let mut window = open(&[]);
    window.click("Track door position");
    window.press(PLAIN, Key::C);
    let (point, per_metre) = (
        window.at("Point door position 1 at 1 s"),
        (window.at("Point door position 1 at 2 s").y - window.at("Point door position 1 at 0 s").y) / 6.0,
    );
    window.cancelled_drag(point, point + vec2(0.0, 2.0 * per_metre));
    window.one_step(|window| window.drag(point, point + vec2(0.0, 2.0 * per_metre) + window.seconds(0.2, 4.0)));
    assert_eq!(window.times("show", 0), [0.0, 1.2, 2.0]);
    assert!(matches!(window.key_of(0, 1).value, KeyValue::Vector(Vector([x, 0.0, 0.0])) if (x - 4.0).abs() < 0.05));

    window.one_step(|window| window.drag_by("Leaving handle door position 1 at 1.2 s", vec2(0.0, per_metre)));
    assert!(
        matches!(window.key_of(0, 1).ease, Ease::Bezier { y1, .. } if (y1 - 0.833).abs() < 0.05),
        "{:?}",
        window.key_of(0, 1)
    );

    window.one_step(|window| {
        window.click("Ease of the selected keys");
        window.click("Bounce out");
    });
    assert_eq!(window.key_of(0, 1).ease, Ease::Out(Easing::Bounce));

    window.click("Curves of Y");
    assert!(!window.shows("Point door position 2") && window.shows("Point door position 3"));
}

#[test]
fn the_parameter_panel_previews_another_root_and_other_values() {
    let mut window = open(&[
        r#"Timeline(id: "swing", duration: 4, root: "left", parameters: [(id: "to", default: Vector(1, 0, 0))], tracks: [
        (id: "t", kind: Property(target: Named("leaf"), property: Position, keys: [(value: AtStart), (value: Parameter("to"))]))])"#,
    ]);
    window.click("swing");
    window.press(PLAIN, Key::End);
    assert_eq!([window.shown_x("left_leaf"), window.shown_x("right_leaf")], [-3.0, 4.0]);

    window.click("Preview parameters");
    window.fill("Preview root", "right");
    window.fill("Preview to X", "2");
    assert_eq!([window.shown_x("left_leaf"), window.shown_x("right_leaf")], [-4.0, 6.0]);
    assert!(!window.document().is_dirty());
}

#[test]
fn tracks_whose_object_is_gone_are_rebound_together() {
    let mut window = open(&[]);
    window.go_to("door");
    window.press(PLAIN, Key::Delete);
    window.click("Delete anyway");
    assert!(window.shows("2 errors"));
    window.one_step(|window| window.fill("Rebind door", "left_leaf"));
    assert!(window.shows("No problems") && window.shows("Lane left_leaf transparency"));
}

#[test]
fn lanes_show_gradients_sustains_and_waveforms_and_scrubbing_shows_titles_and_shakes() {
    let mut window = open(&[
        r#"Declarations(id: "d", shakes: [(id: "quake", amplitude: 0.5, frequency: 0.25, fade_out: 0.5)])"#,
        r#"Timeline(id: "storm", duration: 4, tracks: [
            (id: "a", kind: Property(target: Object("lamp"), property: Colour, keys: [(value: Colour(1, 0, 0, 1)), (value: Colour(0, 0, 1, 1))])),
            (id: "b", kind: Property(target: Object("card"), property: Transparency, keys: [(value: Number(1), ease: Step), (time: 1, value: Number(0))])),
            (id: "c", kind: Cues([(time: 1, action: Shake(shake: "quake", sustain: 1.5))]))])"#,
    ]);
    window.drop_file(window.write("Thunder.wav", wav(|_| 128)));
    window.click("storm");
    window.fill("Add track", "sound cue");
    window.fill("Action Sound", "thunder");
    assert!(window.shows("Gradient of lamp colour"));
    for (bar, seconds) in [("Waveform at 0 s", 1.0), ("Sustain at 1 s", 2.0)] {
        assert!((window.rect(bar).width() - window.seconds(seconds, 4.0).x).abs() < 1.0, "{bar}");
    }

    window.click_at(window.on_ruler(0.5));
    let steady = window.at("room floor");
    assert!(!window.shows("Act one"));
    window.click_at(window.on_ruler(2.0));
    assert!(window.shows("Act one") && window.at("room floor").distance(steady) > 5.0);
    window.click_at(window.on_ruler(3.5));
    assert_eq!(window.at("room floor"), steady);
}

#[test]
fn deleting_the_open_timeline_ends_its_playback_and_auto_key() {
    let mut window = open(&[]);
    window.click("Auto-key");
    window.press(PLAIN, Key::Space);
    window.click("Timeline settings");
    window.press(PLAIN, Key::Delete);
    window.go_to("door");
    window.fill("Position X", "2");
    assert_eq!(window.asset::<Level>("stage").objects[0].position, Vector([2.0, 0.0, 0.0]));
    window.undo();
    window.undo();
    assert!(window.shows("Lane door position") && !window.shows("Show the level as it starts"));
}

#[test]
fn the_timelines_shortcuts_wait_while_it_is_hidden_or_the_game_is_played() {
    let mut window = open(&[]);
    let strike_keys = |window: &mut Window| {
        [Key::ArrowRight, Key::K, Key::M, Key::Space].into_iter().for_each(|key| window.press(PLAIN, key));
    };
    window.click("Problems tab");
    strike_keys(&mut window);
    window.click("Timeline tab");
    window.press(PLAIN, Key::F5);
    strike_keys(&mut window);
    assert!(window.shows("Playhead at 0 s") && !window.document().is_dirty());

    window.click_at(window.on_ruler(1.5));
    window.go_to("door");
    window.fill("Position Z", "1");
    assert_eq!(window.times("show", 0), [0.0, 1.0, 2.0], "the level shows the game, so an edit is no key");
}

#[test]
fn a_command_does_not_cut_into_a_drag() {
    let mut window = open(&[]);
    let (from, to) = (window.at("Key door position at 1 s"), window.on_lane("door position", 1.5));
    window.one_step(|window| {
        window.pull(from, to);
        window.press(PLAIN, Key::Delete);
        window.press(CTRL, Key::D);
        window.undo();
        window.release(to);
    });
    assert_eq!(window.times("show", 0), [0.0, 1.5, 2.0]);
}

#[test]
fn during_play_a_drag_never_saves_where_the_game_has_moved_an_object() {
    let trigger = r#"volumes: [(id: "cue", position: (-6, 1, 4), shape: Sphere(radius: 1), hooks: [(id: "go", on: Enter, effects: [RunTimeline(timeline: "show")])])], objects:"#;
    let mut window = Window::with(&[&STAGE.replace("objects:", trigger), SHOW]);
    window.press(PLAIN, Key::Num2);
    window.press(PLAIN, Key::F5);
    window.wait(2.5);
    window.go_to("door");
    assert_eq!(window.session().world_position("door"), Some([6.0, 0.0, 0.0]));
    window.drag_by("Move Z", vec2(0.0, 60.0));
    assert!(window.shows("The position of door is being animated") && !window.document().is_dirty());

    window.go_to("left");
    window.one_step(|window| window.drag_by("Move Z", vec2(0.0, 60.0)));
}

#[test]
fn adding_a_key_where_a_cue_is_does_not_double_it() {
    let mut window = open(&[]);
    window.click_at(window.on_ruler(2.5));
    window.press(PLAIN, Key::M);
    window.press(PLAIN, Key::K);
    assert_eq!(window.times("show", 3), [2.5]);
    window.press(PLAIN, Key::ArrowRight);
    window.one_step(|window| window.press(PLAIN, Key::K));
    assert_eq!(window.times("show", 3), [2.5, 2.6]);
}

#[test]
fn a_key_button_that_is_pressed_twice_leaves_no_empty_track() {
    let mut window = open(&[]);
    let before = window.project();
    window.go_to("left");
    window.one_step(|window| window.click("Key scale"));
    window.one_step(|window| window.click("Key scale"));
    assert_eq!(window.project(), before);
}

#[test]
fn a_long_list_of_tracks_is_scrolled_by_its_bar_and_to_a_new_track() {
    let tracks: Vec<_> = (0..60).map(|index| format!(r#"(id: "t{index}", kind: Cues([]))"#)).collect();
    let mut window = open(&[&format!(r#"Timeline(id: "long", duration: 4, tracks: [{}])"#, tracks.join(","))]);
    window.click("long");
    let bar = window.rect("Scroll the tracks");
    window.drag(bar.center_top() + vec2(0.0, 5.0), bar.center_bottom());
    assert!(window.shows("Lane t59") && !window.shows("Lane t0"));
    window.click_at(bar.center_top() + vec2(0.0, 5.0));
    assert!(window.shows("Lane t0") && !window.document().is_dirty());

    window.fill("Add track", "door scale");
    assert!(bar.y_range().contains(window.at("Lane door scale").y));
}

#[test]
fn a_sound_comes_in_by_the_menu_and_its_track_says_when_its_file_is_gone() {
    let mut window = open(&[]);
    let file = window.write("thunder.wav", wav(|_| 128));
    window.one_step(|window| {
        window.command("import sound");
        window.enter(file.to_str().unwrap());
    });
    window.fill("Add track", "sound cue");
    window.fill("Action Sound", "thunder");
    assert!(window.shows("Waveform at 0 s") && !window.shows("is missing"));

    window.press(CTRL, Key::S);
    std::fs::remove_file(window.path("game/sounds/thunder.wav")).unwrap();
    window.restart();
    window.go_to("show");
    assert!(window.shows("thunder: sounds/thunder.wav is missing"));
}
