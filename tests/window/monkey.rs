//! Random pointer and key input. The driver fails on any panic.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, pos2, vec2};
use fastrand::Rng;
use throughline_samples::SAMPLES;

use super::driver::{ALT, CTRL, PLAIN, SHIFT, Window};

const TEXTS: [&str; 10] = ["a", "0", "-1", "1e99", "NaN", "名前", "{", "x y", "\"", "999999999999"];

fn act(window: &mut Window, random: &mut Rng) {
    // Below the bar at the top, whose menus close the project.
    let mut point = || pos2(random.f32() * 1280.0, 40.0 + random.f32() * 760.0);
    let (from, to) = (point(), point());
    let modifiers = [PLAIN, PLAIN, PLAIN, SHIFT, CTRL, ALT][random.usize(..6)];
    let button =
        [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle][random.usize(..7).saturating_sub(4)];
    let press = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
    let key = |key, modifiers: Modifiers| {
        [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
    };
    window.hold(modifiers);
    match random.usize(..12) {
        0..=4 => {
            window.frame([Event::PointerMoved(from)]);
            (0..random.usize(1..3)).for_each(|_| window.frame([press(from, true), press(from, false)]));
        }
        5 | 6 => {
            window.frame([Event::PointerMoved(from), press(from, true)]);
            [0.1, 1.0].into_iter().for_each(|share| window.frame([Event::PointerMoved(from.lerp(to, share))]));
            window.frame([press(to, false)]);
        }
        7 => {
            let delta = vec2(0.0, random.f32() * 2000.0 - 1000.0);
            window.frame([Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta,
                phase: TouchPhase::Move,
                modifiers,
            }]);
        }
        8 => {
            window.frame([Event::Text(TEXTS[random.usize(..TEXTS.len())].into())]);
            window.frame(key(Key::Enter, PLAIN));
        }
        9 => window.frame(key([Key::Delete, Key::Escape, Key::F5, Key::Space, Key::Tab][random.usize(..5)], PLAIN)),
        _ => {
            // Proving takes long, and the others would leave the project, or reach files outside it.
            let is_left_out =
                |key| key == Key::F9 || (modifiers == CTRL && [Key::Q, Key::W, Key::N, Key::O].contains(&key));
            window.frame(
                Some(Key::ALL[random.usize(..Key::ALL.len())])
                    .filter(|it| !is_left_out(*it))
                    .into_iter()
                    .flat_map(|it| key(it, modifiers)),
            );
        }
    }
}

/// `THROUGHLINE_CASES=60` tries more.
#[test]
fn a_monkey_never_panics_the_window_and_undo_takes_back_all_that_it_did() {
    let cases = std::env::var("THROUGHLINE_CASES").map_or(SAMPLES.len(), |it| it.parse().unwrap());
    let mut edited = 0;
    for (seed, sample) in SAMPLES.iter().cycle().take(cases).enumerate() {
        println!("seed {seed}");
        let mut window = Window::start(Window::builder().with_size([1280.0, 800.0]), &sample.files());
        let (original, mut random) = (window.project(), Rng::with_seed(seed as u64));
        let ids = Vec::from_iter(original.assets.values().filter_map(|it| Some(it.reflect().identity()?.1.to_owned())));
        for step in 0..120 {
            if step % 20 == 0 {
                window.hold(PLAIN);
                (0..2).for_each(|_| window.press(PLAIN, Key::Escape));
                window.go_to(&ids[random.usize(..ids.len())]);
            }
            act(&mut window, &mut random);
        }
        window.hold(PLAIN);
        (0..3).for_each(|_| window.press(PLAIN, Key::Escape));
        edited += usize::from(window.project() != original);
        window.harness.ctx.memory_mut(egui::Memory::stop_text_input);
        (0..120).for_each(|_| _ = window.document().undo_label().map(|_| window.undo()));
        assert!(window.project() == original, "seed {seed}");
    }
    assert!(edited * 2 >= cases);
}
