//! The gestures that all clips share, each with its undo.

use egui::{Key, Pos2, vec2};
use throughline_schemas::content::{Clip, ClipSource, Level, Timeline};

use super::driver::{ALT, CTRL, PLAIN, SHIFT, Window};
use crate::sound::wav;

const SET: &str = r#"Level(id: "set", rooms: [(id: "floor", size: (16, 3, 10))], spawn_points: [(id: "wings", position: (-6, 0, 4))],
    objects: [(id: "wide", position: (0, 2, 4), look: Camera(Perspective(field_of_view: 60))),
        (id: "close", position: (2, 2, 2), look: Camera(Perspective(field_of_view: 30)))])"#;

const TALK: &str = r#"Dialogue(id: "talk", sections: [(id: "meeting", rows: [
    (is: Say(id: "hail", speaker: "Ada", text: "Hail.")), (is: Say(id: "go", speaker: "Bo", text: "Go."))])])"#;

const SWING: &str = r#"Timeline(id: "swing", duration: 4)"#;

const SOUNDS: &str = r#"Declarations(id: "sounds", sounds: [(id: "thunder", file: "thunder.wav")])"#;

/// What each kind of lane plays.
const KINDS: [&str; 4] = [
    r#"Shot(camera: "wide")"#,
    r#"Line(line: "hail")"#,
    r#"Sound(sound: "thunder")"#,
    r#"Timeline(timeline: "swing")"#,
];

/// A lane with clips from 0.5 s to 1.5 s, and from 2 s to 3 s.
fn open(plays: &str) -> Window {
    let scene = format!(
        r#"Timeline(id: "scene", duration: 4, frame_rate: 10, tracks: [(id: "lane", kind: Clips(clips: [
            (start: 0.5, length: 1, plays: {plays}), (start: 2, length: 1, plays: {plays})]))])"#
    );
    let mut window = Window::with(&[SET, &scene, TALK, SWING, SOUNDS]);
    window.write("game/thunder.wav", wav(|_| 128));
    window.restart();
    window.go_to("scene");
    window
}

impl Window {
    pub fn clips(&self, timeline: &str, track: usize) -> &[Clip] {
        self.asset::<Timeline>(timeline).tracks[track].clips()
    }

    /// The start and the end of each clip.
    pub fn spans(&self, timeline: &str, track: usize) -> Vec<[f64; 2]> {
        self.clips(timeline, track).iter().map(|clip| [clip.start.seconds(), clip.end().seconds()]).collect()
    }

    fn clip_start(&self, at: f32) -> Pos2 {
        self.rect(&format!("Clip lane at {at} s")).left_center() + vec2(2.0, 4.0)
    }

    fn clip_end(&self, at: f32) -> Pos2 {
        self.rect(&format!("Clip lane at {at} s")).right_center() + vec2(-2.0, 4.0)
    }

    /// Checks that Esc cancels the drag, and that it is one step when it is let go.
    #[track_caller]
    fn drag_in_time(&mut self, from: Pos2, seconds: f32, modifiers: egui::Modifiers) {
        let to = from + self.seconds(seconds, 4.0);
        self.hold(modifiers);
        self.cancelled_drag(from, to);
        self.one_step(|window| {
            window.hold(modifiers);
            window.drag(from, to);
            window.hold(PLAIN);
        });
    }
}

#[test]
fn every_kind_of_clip_is_moved_trimmed_and_rippled_alike() {
    for plays in KINDS {
        let mut window = open(plays);
        window.drag_in_time(window.at("Clip lane at 0.5 s"), -0.3, PLAIN);
        assert_eq!(window.spans("scene", 0), [[0.2, 1.2], [2.0, 3.0]], "{plays}");
        window.drag_in_time(window.clip_end(0.2), 0.4, PLAIN);
        window.drag_in_time(window.clip_start(2.0), 0.3, PLAIN);
        assert_eq!(window.spans("scene", 0), [[0.2, 1.6], [2.3, 3.0]], "{plays}");
        window.drag_in_time(window.clip_end(0.2), -0.6, SHIFT);
        assert_eq!(window.spans("scene", 0), [[0.2, 1.0], [1.7, 2.4]], "{plays}");
    }
}

#[test]
fn trimming_a_start_leaves_what_plays_where_it_was_and_slipping_moves_only_that() {
    let mut window = open(KINDS[2]);
    let first = |window: &Window| (window.spans("scene", 0)[0], window.clips("scene", 0)[0].offset.seconds());
    window.drag_in_time(window.clip_start(0.5), 0.2, PLAIN);
    assert_eq!(first(&window), ([0.7, 1.5], 0.2));
    window.drag_in_time(window.at("Clip lane at 0.7 s"), -0.3, ALT);
    assert_eq!(first(&window), ([0.7, 1.5], 0.5));
    window.drag_in_time(window.clip_start(0.7), 0.2, SHIFT);
    assert_eq!((first(&window), window.spans("scene", 0)[1]), (([0.7, 1.3], 0.7), [1.8, 2.8]));
}

#[test]
fn an_edge_stops_a_frame_short_of_the_other() {
    let mut window = open(KINDS[0]);
    window.drag_in_time(window.clip_end(2.0), -1.8, PLAIN);
    assert_eq!(window.spans("scene", 0), [[0.5, 1.5], [2.0, 2.1]]);
}

#[test]
fn a_split_makes_two_clips_that_play_as_the_one_did() {
    let mut window = open(KINDS[3]);
    window.click_at(window.on_ruler(0.9));
    window.one_step(|window| window.press(PLAIN, Key::S));
    assert_eq!(window.spans("scene", 0), [[0.5, 0.9], [0.9, 1.5], [2.0, 3.0]]);
    assert_eq!(window.clips("scene", 0)[1].offset.seconds(), 0.4);

    let mut window = open(KINDS[1]);
    window.click_at(window.on_ruler(0.9));
    window.press(PLAIN, Key::S);
    assert_eq!(window.spans("scene", 0).len(), 2, "each half would say the whole line");
}

#[test]
fn clips_that_overlap_cross_fade_and_a_handle_blends_a_free_edge() {
    let mut window = open(KINDS[0]);
    window.drag_in_time(window.at("Clip lane at 2 s"), -0.9, PLAIN);
    window.click("Clip lane at 0.5 s");
    assert!(!window.shows("Blend out of lane at 0.5 s"), "the overlap decides that one");
    window.drag_in_time(window.at("Blend in of lane at 0.5 s"), 0.3, PLAIN);
    assert_eq!(window.clips("scene", 0)[0].blend_in.seconds(), 0.3);

    let mut session =
        throughline_runtime::Session::new(&throughline_runtime::Program::compile(&window.project()).unwrap(), 1);
    session.apply(throughline_runtime::Input::run("scene")).unwrap();
    session.advance(throughline_runtime::Time::from_millis(1300)).unwrap();
    assert_eq!(Vec::from_iter(session.cutscene(None).shots.iter().map(|shot| shot.weight)), [0.5, 0.5]);
}

#[test]
fn a_deleted_clip_leaves_a_gap_or_closes_it() {
    let mut window = open(KINDS[0]);
    window.click("Clip lane at 0.5 s");
    window.one_step(|window| window.press(PLAIN, Key::Delete));
    assert_eq!(window.spans("scene", 0), [[2.0, 3.0]]);
    window.undo();
    window.click("Clip lane at 0.5 s");
    window.one_step(|window| window.press(SHIFT, Key::Delete));
    assert_eq!(window.spans("scene", 0), [[1.0, 2.0]]);
}

#[test]
fn clips_are_nudged_pasted_and_saved_and_a_locked_lane_takes_no_gesture() {
    let mut window = open(KINDS[2]);
    window.click("Clip lane at 2 s");
    window.one_step(|window| window.press(ALT, Key::ArrowLeft));
    window.press(CTRL, Key::C);
    window.click_at(window.on_ruler(3.5));
    window.one_step(|window| window.press(CTRL, Key::V));
    assert_eq!(window.spans("scene", 0), [[0.5, 1.5], [1.9, 2.9], [3.5, 4.5]]);
    assert_eq!(window.asset::<Timeline>("scene").duration.seconds(), 4.5);
    window.press(CTRL, Key::S);
    assert!(window.on_disk() == window.project());

    window.click("Lock lane");
    window.drag(window.clip_end(0.5), window.clip_end(0.5) + vec2(40.0, 0.0));
    window.drag_by("Clip lane at 0.5 s", vec2(40.0, 0.0));
    window.click("Clip lane at 0.5 s");
    window.press(SHIFT, Key::Delete);
    assert!(!window.document().is_dirty());
}

#[test]
fn a_double_click_after_a_line_adds_the_next_one_of_its_script() {
    let mut window = open(KINDS[1]);
    assert!(window.shows("Clip lane at 0.5 s: Ada: Hail."));
    window.one_step(|window| window.double_click_at(window.on_lane("lane", 3.2)));
    assert_eq!(window.clips("scene", 0)[2].plays, ClipSource::Line { line: "go".into(), holds: true });
}

#[test]
fn renaming_a_camera_keeps_its_shots_and_a_sound_shows_its_waveform() {
    let mut window = open(KINDS[0]);
    window.go_to("wide");
    window.press(PLAIN, Key::F2);
    window.enter("master");
    assert_eq!(&*window.asset::<Level>("set").objects[0].id, "master");
    assert!(window.shows("Clip lane at 0.5 s: master"));
    assert!(open(KINDS[2]).shows("Waveform at 0.5 s"));
}
