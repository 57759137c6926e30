//! One designer's way through the whole product: author, validate, preview, undo, save.

use egui::{Key, vec2};
use throughline_runtime::{Project, Time, Value};
use throughline_schemas::content::{Effect, KeyValue, Level, Quest, Timeline, Vector, VolumeShape};

use super::driver::{CTRL, PLAIN, SHIFT, Window};

#[test]
fn a_designer_builds_checks_plays_undoes_and_saves_an_event() {
    let mut window = Window::welcome();
    window.click("New project…");
    window.enter(window.path("game").to_str().unwrap());
    let (empty, empty_files) = (window.project(), window.files());

    place_a_volume(&mut window);
    animate_an_object(&mut window);
    wire_the_volume(&mut window);
    make_a_quest(&mut window);
    make_and_mend_mistakes(&mut window);
    play(&mut window);

    let finished = window.project();
    while window.document().undo_label().is_some() {
        window.undo();
    }
    assert_eq!(window.project(), empty);
    assert!(!window.document().is_dirty());
    while window.document().redo_label().is_some() {
        window.redo();
    }
    assert_eq!(window.project(), finished);
    assert_eq!(window.files(), empty_files, "nothing is written before it is saved");

    save_and_reopen(&mut window, &finished);
}

fn place_a_volume(window: &mut Window) {
    window.click("Top view");
    window.one_step(|window| {
        window.click("Place volume");
        window.click_at(window.at("room room"));
    });
    let volume = |window: &Window| window.asset::<Level>("main").volumes[0].clone();
    assert_eq!(volume(window).position, Vector([0.0, 1.0, 0.0]));

    let metre = window.at("Face +X").x - window.at("volume volume").x;
    window.one_step(|window| window.drag_by("Move Z", vec2(0.0, -metre)));
    assert_eq!(volume(window).position, Vector([0.0, 1.0, -1.0]));
    window.one_step(|window| window.drag_by("Face -X", vec2(-metre, 0.0)));
    assert_eq!(volume(window).shape, VolumeShape::Box { size: Vector([3.0, 2.0, 2.0]) });
    assert_eq!(volume(window).position, Vector([-0.5, 1.0, -1.0]), "the opposite face stays put");
    window.one_step(|window| window.fill("Id", "plate"));
}

fn animate_an_object(window: &mut Window) {
    window.click("Place object");
    window.click_at(window.at("room room") + vec2(150.0, 100.0));
    window.fill("Id", "gate");
    window.fill("Position X", "3");

    window.one_step(|window| {
        window.click("New timeline…");
        window.enter("gate slides");
    });
    window.one_step(|window| window.fill("Add track", "gate position"));
    let (start, end, lane) = (window.at("Timeline start"), window.at("Timeline end"), window.at("Lane gate position"));
    let at = move |seconds: f32| start.lerp(end, seconds / 3.0);
    window.one_step(|window| window.double_click_at(egui::pos2(at(1.0).x, lane.y)));
    window.one_step(|window| window.fill("Value Value X", "5"));
    window.one_step(|window| window.drag_by("Key gate position at 1 s", at(2.0) - at(1.0)));
    let keys = &window.asset::<Timeline>("gate_slides").tracks[0].keyed().unwrap().keys;
    assert_eq!(keys.iter().map(|key| key.time.unwrap().seconds()).collect::<Vec<_>>(), [0.0, 2.0]);
    assert!(matches!(keys[1].value, KeyValue::Vector(Vector([5.0, 0.5, _]))));

    window.go_to("gate");
    let before = window.project();
    let [first, middle, last] = [0.0, 1.0, 2.0].map(|seconds| {
        window.drag(at(2.5) - vec2(0.0, 14.0), at(seconds) - vec2(0.0, 14.0));
        window.at("object gate").x
    });
    assert!(last > first + 20.0 && (middle - first.midpoint(last)).abs() < 1.0, "{first} {middle} {last}");
    assert_eq!(window.project(), before, "scrubbing edits nothing");
}

fn wire_the_volume(window: &mut Window) {
    window.click("volume plate");
    window.one_step(|window| window.fill("Add to Hooks 1 Effects", "run timeline"));
    window.one_step(|window| window.fill("Hooks 1 Effects 1 Timeline", "gate"));
    window.fill("Add to Hooks 1 Effects", "raise signal");
    window.one_step(|window| window.fill("Hooks 1 Effects 2 Value", "stepped"));

    let effects = &window.asset::<Level>("main").volumes[0].hooks[0].effects;
    assert!(matches!(&effects[0], Effect::RunTimeline { timeline, .. } if &**timeline == "gate_slides"));
    assert_eq!(effects[1], Effect::RaiseSignal("stepped".into()));
}

fn make_a_quest(window: &mut Window) {
    window.one_step(|window| {
        window.click("New quest…");
        window.enter("escape");
    });
    window.click("Node start");
    window.one_step(|window| window.click("Add to Tasks"));
    window.one_step(|window| window.fill("Tasks 1 Signal", "step"));
    window.one_step(|window| window.drag_by("Exit 1 of start", vec2(120.0, 40.0)));
    window.click("Node node");
    window.fill("Id", "free");
    window.click("Ends");

    let quest = window.asset::<Quest>("escape");
    assert_eq!((&*quest.nodes[0].tasks[0].signal, &*quest.nodes[0].transitions[0].to), ("stepped", "free"));
    assert!(quest.nodes[1].ends.is_some());
    assert!(window.shows("No problems"));
}

fn make_and_mend_mistakes(window: &mut Window) {
    let sound = window.project();
    window.click("Problems tab");
    window.click("Id");
    window.press(CTRL, Key::A);
    window.type_text("start");
    assert!(window.shows("there is another node called `start`"), "a problem shows while it is still being typed");
    window.press(PLAIN, Key::Enter);
    assert!(window.shows("2 errors"));

    window.press(PLAIN, Key::F5);
    assert!(window.harness.state().session().is_none() && window.shows("Mend 2 errors"));

    window.click("main");
    window.click("there is no node called `free`");
    assert!(window.node("Transitions 1 To").is_focused());
    window.click("main");
    window.click("there is another node called `start`");
    assert!(window.node("Id").is_focused());
    window.enter("free");
    assert!(window.shows("No problems"));
    assert_eq!(window.project(), sound);
}

fn play(window: &mut Window) {
    let (before, revision) = (window.project(), window.document().revision());
    let gate_x = |window: &Window| match window.session().property("gate", "position", None) {
        Some(Value::Vector([x, ..])) => x,
        other => panic!("{other:?}"),
    };
    window.press(PLAIN, Key::F5);
    assert_eq!((window.session().quest_node("escape"), gate_x(window)), (Some("start"), 3.0));

    window.key(Key::W, true);
    window.wait_until(|window| window.session().quest_node("escape") == Some("free"));
    window.key(Key::W, false);
    let entered = window.session().now();
    window.wait_until(|window| window.session().now() > entered + Time::from_millis(900));
    assert!((3.5..4.5).contains(&gate_x(window)), "half way, the gate is at {}", gate_x(window));
    window.wait(1.5);
    assert_eq!(gate_x(window), 5.0);
    window.click("escape tab");
    assert!(window.shows("Node free, running"));

    window.press(SHIFT, Key::F5);
    assert!(window.harness.state().session().is_none());
    assert_eq!((window.project(), window.document().revision()), (before, revision));
}

fn save_and_reopen(window: &mut Window, finished: &Project) {
    window.command("close project");
    assert!(window.shows("Save your changes?"));
    window.click("Cancel");
    assert!(window.document().is_dirty());

    window.press(CTRL, Key::S);
    assert_eq!(&window.on_disk(), finished);
    assert_eq!(window.files().len(), 5, "no temporary file is left");
    assert!(window.read("game/levels/main.ron").contains(r#"RaiseSignal("stepped")"#));
    assert!(window.read("game/timelines/gate_slides.ron").contains("(time: 2.0, value: Vector(5.0, 0.5, "));

    window.command("close project");
    assert!(window.harness.state().document().is_none());
    window.click("game");
    assert_eq!(&window.project(), finished);
}
