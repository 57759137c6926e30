//! The whole window, run with no display and timed frame by frame.

use std::path::Path;
use std::time::{Duration, Instant};

use eframe::App;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, vec2};
use throughline_ui::Editor;

const FRAMES: usize = 160;
/// An adapter that draws in software takes a second or so for each.
const FRAMES_DRAWN: usize = 60;
const FRAME: Duration = Duration::from_micros(8333);

pub struct Rig {
    ctx: egui::Context,
    pub editor: Editor,
    /// With one, a frame's time includes handing the level to the graphics adapter, but not the adapter's own work.
    device: Option<eframe::wgpu::Device>,
    time: f64,
    /// How soon the last frame asked for another.
    pub repaint_after: Duration,
}

pub fn milliseconds(mut times: Vec<Duration>, percentile: usize) -> f64 {
    times.sort();
    times[times.len() * percentile / 100].as_secs_f64() * 1e3
}

impl Rig {
    pub fn open(project: &Path, graphics: Option<eframe::egui_wgpu::RenderState>) -> Self {
        let (ctx, device) = (egui::Context::default(), graphics.as_ref().map(|it| it.device.clone()));
        let mut context = eframe::CreationContext::_new_kittest(ctx.clone());
        context.wgpu_render_state = graphics;
        let editor = Editor::new(&context, Some(project.into()));
        let mut rig = Self { ctx, editor, device, time: 0.0, repaint_after: Duration::ZERO };
        rig.settle(Vec::new());
        rig
    }

    /// Runs and tessellates it, at 1920×1080.
    pub fn frame(&mut self, events: Vec<Event>) -> Duration {
        self.time += FRAME.as_secs_f64();
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let input = RawInput {
            screen_rect,
            time: Some(self.time),
            predicted_dt: FRAME.as_secs_f32(),
            events,
            ..RawInput::default()
        };
        let started = Instant::now();
        let mut output = self.ctx.run_ui(input, |ui| self.editor.ui(ui, &mut eframe::Frame::_new_kittest()));
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        output.textures_delta.clear();
        self.repaint_after = output.viewport_output.values().map(|it| it.repaint_delay).min().unwrap_or(Duration::MAX);
        assert_eq!(self.editor.faults().next(), None);
        let spent = started.elapsed();
        if let Some(device) = &self.device {
            assert!(device.poll(eframe::wgpu::PollType::wait_indefinitely()).is_ok());
        }
        spent
    }

    /// Runs frames at the screen's pace for as long as the editor is at some work in the background.
    pub fn run_while(&mut self, events: Vec<Event>, mut is_at_work: impl FnMut(&Editor) -> bool) {
        let mut spent = self.frame(events);
        while is_at_work(&self.editor) {
            std::thread::sleep(FRAME.saturating_sub(spent));
            spent = self.frame(Vec::new());
        }
    }

    pub fn settle(&mut self, events: Vec<Event>) {
        self.run_while(events, Editor::is_busy);
        (0..20).for_each(|_| self.run_while(Vec::new(), Editor::is_busy));
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.settle(keystroke(modifiers, key));
    }

    pub fn go_to(&mut self, id: &str) {
        self.press(Modifiers::COMMAND, Key::P);
        self.settle(vec![Event::Text(id.into())]);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// The 95th percentile while the pointer goes round from a point, with a button down or none. Only a pan comes back.
    pub fn circle(&mut self, from: Pos2, button: Option<PointerButton>) -> f64 {
        let event = |pos, pressed| {
            button.map(|button| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE })
        };
        let frames = if self.device.is_some() { FRAMES_DRAWN } else { FRAMES };
        let at =
            |frame: usize| from + (egui::Vec2::angled(frame as f32 / frames as f32 * 5.0) - vec2(1.0, 0.0)) * 120.0;
        self.settle(vec![Event::PointerMoved(from)]);
        self.frame(event(from, true).into_iter().collect());
        let times = Vec::from_iter((1..=frames).map(|frame| self.frame(vec![Event::PointerMoved(at(frame))])));
        let end = if button == Some(PointerButton::Middle) { from } else { at(frames) };
        self.frame(vec![Event::PointerMoved(end)]);
        self.settle(event(end, false).into_iter().collect());
        milliseconds(times, 95)
    }
}

pub fn keystroke(modifiers: Modifiers, key: Key) -> Vec<Event> {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }).into()
}
