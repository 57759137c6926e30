//! Getting about a level.

use egui::{Event, Key, MouseWheelUnit, PointerButton, TouchPhase, vec2};

use super::driver::{ALT, PLAIN, SHIFT, Window};

const FIELD: &str = r#"Level(id: "field", rooms: [(id: "lawn", size: (60, 3, 60))], volumes: [
    (id: "west", position: (-3, 1, 0), shape: Sphere(radius: 1)), (id: "east", position: (3, 1, 0), shape: Sphere(radius: 1))])"#;

impl Window {
    /// It grows as the eye comes nearer.
    fn span(&self) -> f32 {
        self.at("volume west").distance(self.at("volume east"))
    }

    fn with_right_button(&mut self, act: impl FnOnce(&mut Self)) {
        let middle = self.at("Level view");
        self.hover(middle);
        self.button(middle, PointerButton::Secondary, true);
        act(self);
        let end = self.harness.ctx.pointer_latest_pos().unwrap();
        self.button(end, PointerButton::Secondary, false);
        self.settle();
    }

    pub fn fly_for(&mut self, key: Key, seconds: f64) {
        self.with_right_button(|window| {
            window.key(key, true);
            window.wait(seconds);
            window.key(key, false);
        });
    }

    /// Returns by how much the span grew.
    fn fly(&mut self, key: Key) -> f32 {
        let before = self.span();
        self.fly_for(key, 0.3);
        self.span() - before
    }
}

#[test]
fn the_keys_fly_while_the_right_button_is_held_and_choose_no_tool() {
    let mut window = Window::with(&[FIELD]);
    window.go_to("east");
    let usual = window.fly(Key::W);
    assert!(usual > 0.0 && window.fly(Key::S) < 0.0);

    let height = window.at("volume west").y;
    window.fly(Key::E);
    assert!(window.at("volume west").y > height + 5.0);
    assert!(window.shows("Move X") && !window.shows("Rotate X") && !window.shows("Play from here"));
    window.fly(Key::Q);

    window.hold(SHIFT);
    assert!(window.fly(Key::W) > 2.0 * usual);
    window.fly(Key::S);
    window.hold(PLAIN);
    window.with_right_button(|window| {
        let (unit, phase) = (MouseWheelUnit::Point, TouchPhase::Move);
        window.frame([Event::MouseWheel { unit, delta: vec2(0.0, -300.0), phase, modifiers: PLAIN }]);
        window.wait(0.5);
    });
    assert!(window.fly(Key::W) < usual / 2.0);
    assert!(!window.document().is_dirty());
}

#[test]
fn a_right_drag_turns_the_eye_and_an_alt_drag_goes_round_what_it_looks_at() {
    let mut window = Window::with(&[FIELD]);
    let between = |window: &Window| window.at("volume west").lerp(window.at("volume east"), 0.5);
    let (middle, west, before) = (window.at("Level view"), window.at("volume west"), between(&window));
    window.hold(ALT);
    window.drag(middle, middle + vec2(100.0, 0.0));
    window.hold(PLAIN);
    assert!(window.at("volume west").distance(west) > 5.0 && (between(&window).x - before.x).abs() < 60.0);
    assert!(!window.shows("Move X"), "nothing was selected");

    let before = between(&window);
    window.with_right_button(|window| {
        for step in 1..=4 {
            window.hover(middle + vec2(15.0 * step as f32, 0.0));
        }
    });
    assert!(between(&window).x < before.x - 80.0);
}
