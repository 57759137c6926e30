//! Making and watching cutscenes: cameras, acting, staging a conversation, and the controls of a run.

use egui::{Key, vec2};
use throughline_runtime::PlayerId;
use throughline_schemas::content::{ClipSource, Level, Look, Property, Target, Timeline};

use super::driver::{CTRL, PLAIN, SHIFT, Window};

const SET: &str = r#"Level(id: "set", rooms: [(id: "floor", size: (16, 3, 10))], spawn_points: [(id: "wings", position: (-6, 0, 4))],
    volumes: [(id: "cue", position: (-6, 1, 4), shape: Sphere(radius: 1), hooks: [(id: "go", on: Enter, effects: [RunTimeline(timeline: "scene")])]),
        (id: "east", position: (-3, 1, 4), shape: Box(size: (4, 2, 6)), hooks: [(id: "note", on: Enter, effects: [AddTag("walked")])])],
    objects: [(id: "wide", position: (0, 2, 4), look: Camera(Perspective(field_of_view: 60))),
        (id: "ada", position: (-2, 0, 0), rotation: (0, 90, 0), look: Box), (id: "bo", position: (2, 0, 0), rotation: (0, -90, 0), look: Box)])"#;

const TALK: &str = r#"Dialogue(id: "talk", sections: [(id: "meeting", rows: [
    (is: Say(id: "hail", speaker: "Ada", text: "Hail.")), (is: Say(id: "who", speaker: "Bo", text: "Who goes?")),
    (is: Choice(id: "friend", text: "A friend")), (indent: 1, is: Do(AddTag("friend"))), (is: Choice(id: "foe", text: "A foe")),
    (is: Say(id: "pass", speaker: "Bo", text: "Pass."))])])"#;

const STATE: &str = r#"Declarations(id: "state", tags: [(id: "friend"), (id: "seen"), (id: "walked")])"#;

const SCENE: &str = r#"Timeline(id: "scene", duration: 4, frame_rate: 10, takes_control: true, on_end: [AddTag("seen")], tracks: [
    (id: "shots", kind: Clips(clips: [(start: 0, length: 3, plays: Shot(camera: "wide"))])),
    (id: "lines", kind: Clips(clips: [(start: 0.5, length: 2, plays: Line(line: "hail"))]))])"#;

fn open() -> Window {
    let mut window = Window::with(&[SET, SCENE, TALK, STATE]);
    window.go_to("scene");
    window
}

impl Window {
    fn playhead(&self) -> f64 {
        self.session().cutscene(Some(PlayerId(1))).runs[0].at.seconds()
    }

    fn tracks(&self, timeline: &str) -> Vec<String> {
        self.asset::<Timeline>(timeline).tracks.iter().map(|track| track.id.to_string()).collect()
    }
}

#[test]
fn scrubbing_shows_the_shot_in_a_corner_with_its_guides_its_frustum_and_its_subtitle() {
    let mut window = open();
    window.click_at(window.on_ruler(1.0));
    for shown in ["Picture in picture", "Frame of wide", "Frustum of wide", "Subtitle Ada: Hail."] {
        assert!(window.shows(shown), "{shown}");
    }
    let inset = window.rect("Frame of wide");
    assert!(inset.contains_rect(window.rect("Subtitle")));
    window.click_at(inset.center());
    assert!(window.rect("Frame of wide").width() > 2.0 * inset.width() && !window.shows("Picture in picture"));

    window.click_at(window.on_ruler(3.5));
    assert!(!window.shows("Frame of") && !window.shows("Subtitle") && !window.document().is_dirty());
}

#[test]
fn a_new_shot_cuts_to_a_camera_where_the_view_is() {
    let mut window = open();
    window.click_at(window.on_ruler(1.0));
    window.hover(window.at("Level view"));
    window.one_step(|window| window.press(SHIFT, Key::K));
    assert_eq!(window.spans("scene", 0), [[0.0, 1.0], [1.0, 3.0]]);
    let camera = window.asset::<Level>("set").objects[3].clone();
    assert!(matches!(camera.look, Look::Camera(_)) && window.shows("Frame of camera"));
    // The view looks at the middle of the level, and so does the camera.
    let ahead = camera.rotation.quat().mul_vec3([0.0, 0.0, -1.0].into());
    assert!(ahead.angle_between(camera.position.into()).to_degrees() > 168.0, "{camera:?}");

    window.click("volume east");
    assert_eq!(window.value("Id"), "east", "the camera is at the eye, and takes no click");
}

#[test]
fn flying_a_camera_moves_it_at_its_shots_start_and_sets_keys_later_on() {
    let mut window = open();

    window.click_at(window.on_ruler(0.0));
    window.hover(window.at("Level view"));
    window.press(PLAIN, Key::Num0);
    window.one_step(|window| window.fly_for(Key::W, 0.2));
    let moved = window.asset::<Level>("set").objects[0].position;
    assert!(moved.0[2] < 4.0 && window.tracks("scene").len() == 2, "{moved:?}");

    window.click_at(window.on_ruler(2.0));
    window.one_step(|window| window.fly_for(Key::W, 0.2));
    assert_eq!((window.times("scene", 2), window.asset::<Level>("set").objects[0].position), (vec![0.0, 2.0], moved));
    assert!(window.shows("Lane wide position"));
}

#[test]
fn a_lens_a_light_and_a_rooms_lighting_are_keyed() {
    let (mut window, _) = Window::keep();
    window.command("new timeline");
    window.enter("dusk");
    window.one_step(|window| window.fill("Add track", "torch_light intensity"));
    window.one_step(|window| window.fill("Add track", "overview field of view"));
    let keyed = |window: &Window, timeline: &str, track: usize| {
        window.asset::<Timeline>(timeline).tracks[track].keyed().unwrap().property.clone()
    };
    assert_eq!([0, 1].map(|track| keyed(&window, "dusk", track)), [Property::Intensity, Property::FieldOfView]);

    let mut window = open();
    window.one_step(|window| window.fill("Add track", "floor lighting"));
    assert!(keyed(&window, "scene", 2) == Property::Lighting && window.shows("No problems"));
}

#[test]
fn an_actor_walks_round_what_is_in_the_way_and_its_way_follows_its_mark() {
    let (mut window, _) = Window::keep();
    window.import(window.write("art/guard.glb", throughline_art::figure()));
    let plan = window.plan();
    window.drag(window.at("Model guard"), plan.at(0.0, 7.5));
    window.command("new timeline");
    window.enter("patrol");
    window.go_to("door_leaf");
    window.press(PLAIN, Key::Delete);
    let plan = window.plan();

    window.fill("Add track", "guard walk");
    window.one_step(|window| window.click_at(plan.at(-4.0, 4.0)));
    let corners = |window: &Window| match &window.clips("patrol", 0)[0].plays {
        ClipSource::Walk { via, .. } => via.len(),
        other => panic!("{other:?}"),
    };
    assert!(corners(&window) > 0 && window.shows("Way to guard_mark") && !window.shows("off the floor"));

    window.go_to("guard_mark");
    window.one_step(|window| window.drag_by("Move X", vec2(4.0 * plan.metre, 0.0)));
    assert_eq!(corners(&window), 0, "it is straight through the doorway");

    window.press(PLAIN, Key::End);
    window.one_step(|window| window.fill("Add track", "guard animation wave"));
    assert_eq!(window.clips("patrol", 0)[1].length.seconds(), 1.5);
}

#[test]
fn staging_a_conversation_cuts_to_each_speaker_and_waits_for_the_choice() {
    let mut window = Window::with(&[&SET.replace(r#"timeline: "scene""#, r#"timeline: "meeting_scene""#), TALK, STATE]);
    window.go_to("meeting");
    window.one_step(|window| window.click("Stage this conversation"));
    let subjects = window.clips("meeting_scene", 0).iter().map(|clip| match &clip.plays {
        ClipSource::Shot { look_at, .. } => look_at.as_deref().unwrap().to_owned(),
        other => panic!("{other:?}"),
    });
    assert_eq!(Vec::from_iter(subjects), ["ada", "bo"]);
    assert!(window.clips("meeting_scene", 1).len() == 4 && !window.shows("error"));

    window.press(PLAIN, Key::F5);
    window.wait_until(|window| window.shows("Subtitle Ada: Hail."));
    window.press(PLAIN, Key::F4);
    assert!(!window.labels().iter().any(|label| label == "Hail."), "that is not the line which the choices answer");
    window.wait(8.0);
    assert!(window.session().cutscene(Some(PlayerId(1))).runs[0].waiting);
    window.press(PLAIN, Key::Num1);
    window.wait_until(|window| window.shows("Subtitle Bo: Pass."));
    assert!(window.session().has_tag("friend", None).unwrap());
}

#[test]
fn a_cutscene_in_the_preview_holds_the_player_and_is_paused_sought_and_skipped() {
    let mut window = open();
    let walks = |window: &mut Window| {
        window.key(Key::D, true);
        window.wait(0.6);
        window.key(Key::D, false);
        window.session().has_tag("walked", None).unwrap()
    };
    window.press(PLAIN, Key::Num2);
    window.press(PLAIN, Key::F5);
    assert!(!walks(&mut window));

    window.click("Pause the cutscene");
    let paused = window.playhead();
    window.wait(1.0);
    assert!(window.playhead() == paused && window.shows(&format!("Playhead at {paused}")), "it follows the game");
    window.click_at(window.on_ruler(2.0));
    assert_eq!(window.playhead(), 2.0);
    window.click_at(window.rect("Time in the cutscene").left_center() + vec2(20.0, 0.0));
    assert!(window.playhead() < 1.0);
    window.tap("Time in the cutscene");
    assert!(window.playhead() > 1.5);

    window.click("Skip");
    assert!(window.session().has_tag("seen", None).unwrap() && !window.shows("Time in the cutscene"));
    assert!(walks(&mut window));
}

#[test]
fn a_timeline_is_put_in_a_folder() {
    let mut window = open();
    window.click("Timeline settings");
    window.one_step(|window| window.fill("Folder", "Act 1"));
    window.press(CTRL, Key::S);
    assert!(window.path("game/timelines/act_1/scene.ron").is_file() && window.on_disk() == window.project());
    assert!(window.shows("Lane shots") && window.shows("act_1"));
}

#[test]
fn a_groups_row_selects_its_object_which_is_kept_when_it_is_found_another_way() {
    let mut window = super::timeline::open(&[]);
    window.click("Group lamp");
    assert_eq!(window.value("Position Z"), "3");
    window.click("Track lamp position");
    window.one_step(|window| window.fill("Kind Value Target", "named"));
    assert_eq!(window.asset::<Timeline>("show").tracks[2].target(), Some(&Target::Named("lamp".into())));
    window.one_step(|window| window.fill("Kind Value Target", "object"));
    assert_eq!(window.asset::<Timeline>("show").tracks[2].target(), Some(&Target::Object("lamp".into())));
}

#[test]
fn the_ruler_follows_the_duration_and_keys_and_cues_say_what_they_hold() {
    let long = "A title which is far too long to fit on one line of any screen, and so has to be wrapped ".repeat(2);
    let mut window = super::timeline::open(&[&format!(
        r#"Timeline(id: "words", duration: 4, tracks: [
            (id: "a", kind: Property(target: Object("card"), property: Text, keys: [(time: 0, value: Text("{long}"))])),
            (id: "b", kind: Property(target: Object("card"), property: Transparency, keys: [(value: Number(0))])),
            (id: "c", kind: Cues([(time: 1, action: Timeline(timeline: "show", root: "left"))]))])"#
    )]);
    window.click("words");
    assert!(window.shows("Text of key: A title") && window.shows("Label of cue: show on left"));
    window.click_at(window.on_ruler(0.5));
    assert!(window.rect("Level view").contains_rect(window.rect(&long)));

    let end = window.at("Timeline end");
    window.click("Timeline settings");
    window.fill("Duration", "15");
    assert!(window.at("Timeline end").distance(end) < 1.0);
}

#[test]
fn a_new_fade_does_not_blank_the_view_and_comes_in_on_its_track() {
    let mut window = open();
    window.go_to("ada");
    window.fill("Look", "fade");
    window.click_at(window.on_ruler(3.5));
    assert!(!window.shows("Fade ada"));
    window.click_at(window.on_ruler(2.0));
    window.one_step(|window| window.fill("Add track", "fade"));
    assert!(!window.shows("Fade fade"));
    window.click_at(window.on_ruler(2.5));
    assert!(window.rect("Fade fade") == window.rect("Frame of wide"));
    window.click_at(window.on_ruler(3.5));
    assert!(window.rect("Fade fade") == window.rect("Level view"));
}
