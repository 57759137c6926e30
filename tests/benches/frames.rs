//! The CPU time of the window's frames (run and tessellate, at 1920×1080) on a generated flow of 5,000 states.

use std::fmt::Write;
use std::time::{Duration, Instant};

use eframe::App;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use throughline_ui::Editor;

const STATES: usize = 5000;
const COLUMNS: usize = 80;
const FRAMES: usize = 400;
/// A point on the canvas, in the default layout.
const MIDDLE: Pos2 = pos2(890.0, 390.0);

/// A grid in which each state leads to the next after a time, and every other one also to the row below.
fn flow() -> String {
    let (mut states, mut layout) = (String::new(), String::new());
    for index in 0..STATES {
        let mut transitions = format!(r#"(to: "s{}", when: After(0.1)),"#, (index + 1) % STATES);
        if index % 2 == 0 && index + COLUMNS < STATES {
            write!(transitions, r#"(to: "s{}", guard: Expression("laps < 0"))"#, index + COLUMNS).ok();
        }
        let effects = r#"SetVariable(variable: "laps", to: "laps + 1")"#;
        writeln!(states, r#"(id: "s{index}", on_enter: [{effects}], transitions: [{transitions}]),"#).ok();
        writeln!(layout, r#"(node: "s{index}", x: {}, y: {}),"#, index % COLUMNS * 256, index / COLUMNS * 160).ok();
    }
    format!(r#"Flow(id: "maze", start: "s0", automatic: true, states: [{states}], layout: [{layout}])"#)
}

struct Rig {
    ctx: egui::Context,
    editor: Editor,
    time: f64,
}

impl Rig {
    fn frame(&mut self, events: Vec<Event>) -> Duration {
        self.time += 1.0 / 120.0;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let input =
            RawInput { screen_rect, time: Some(self.time), predicted_dt: 1.0 / 120.0, events, ..RawInput::default() };
        let started = Instant::now();
        let mut output = self.ctx.run_ui(input, |ui| self.editor.ui(ui, &mut eframe::Frame::_new_kittest()));
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        output.textures_delta.clear();
        started.elapsed()
    }

    fn settle(&mut self, events: Vec<Event>) {
        self.frame(events);
        for _ in 0..60 {
            while self.editor.is_busy() {
                self.frame(Vec::new());
            }
            self.frame(Vec::new());
        }
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.settle(
            [true, false]
                .map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
                .into(),
        );
    }

    fn go_to(&mut self, id: &str) {
        self.press(Modifiers::COMMAND, Key::P);
        self.settle(vec![Event::Text(id.into())]);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// The 95th percentile while the pointer circles from the middle, with a button down or none.
    fn circle(&mut self, button: Option<PointerButton>) -> f64 {
        let event = |pos, pressed| {
            button.map(|button| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE })
        };
        let at = |frame: usize| {
            MIDDLE + (egui::Vec2::angled(frame as f32 / FRAMES as f32 * std::f32::consts::TAU) - vec2(1.0, 0.0)) * 120.0
        };
        self.settle(vec![Event::PointerMoved(MIDDLE)]);
        self.frame(event(MIDDLE, true).into_iter().collect());
        let mut times: Vec<_> =
            (1..FRAMES - 40).map(|frame| self.frame(vec![Event::PointerMoved(at(frame))])).collect();
        let end = if button == Some(PointerButton::Middle) { MIDDLE } else { at(FRAMES - 40) };
        self.frame(vec![Event::PointerMoved(end)]);
        self.settle(event(end, false).into_iter().collect());
        times.sort();
        times[times.len() * 95 / 100].as_secs_f64() * 1e3
    }
}

fn main() -> std::io::Result<()> {
    let folder = tempfile::TempDir::new()?;
    let declarations = r#"Declarations(id: "state", variables: [(id: "laps", holds: Int())])"#;
    for (file, text) in [("project.ron", "Project(format: 1)"), ("state.ron", declarations), ("maze.ron", &flow())] {
        std::fs::write(folder.path().join(file), text)?;
    }
    let ctx = egui::Context::default();
    let editor = Editor::new(&eframe::CreationContext::_new_kittest(ctx.clone()), Some(folder.path().into()));
    let mut rig = Rig { ctx, editor, time: 0.0 };
    rig.settle(Vec::new());

    println!("p95 in ms    panning  dragging  playing");
    for zoom in [1.0, 0.55, 0.3, 0.1, 0.035] {
        rig.go_to("s2520");
        rig.settle(vec![Event::PointerMoved(MIDDLE)]);
        rig.press(Modifiers::NONE, Key::F);
        rig.settle(vec![Event::Zoom(zoom)]);
        let panning = rig.circle(Some(PointerButton::Middle));
        let dragging = rig.circle(Some(PointerButton::Primary));
        assert_eq!(
            rig.editor.document().and_then(|it| it.undo_label()).as_deref(),
            Some("Move nodes"),
            "nothing was dragged"
        );
        rig.press(Modifiers::COMMAND, Key::Z);

        rig.press(Modifiers::NONE, Key::F5);
        let playing = rig.circle(None);
        assert!(rig.editor.session().is_some_and(|it| it.now().seconds() > 3.0), "nothing was played");
        rig.press(Modifiers::SHIFT, Key::F5);
        println!("zoom {zoom:<6} {panning:8.2} {dragging:9.2} {playing:8.2}");
    }
    Ok(())
}
