//! The dialogue box: the line or the choices that a conversation waits at, and why a choice cannot be made.

use egui::text::LayoutJob;
use egui::{Key, Modifiers, RichText, ScrollArea, Stroke, TextFormat, Ui};
use throughline_runtime::internal::Obstacle;
use throughline_runtime::{Choice, Event, Said, Speech};
use throughline_schemas::command::OwnedCommand;

use super::Preview;
use crate::keyboard;
use crate::theme::{self, GAP, icon, palette};
use crate::widgets::{from_the_right, icon_text, named, summary, text_button};

const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];
/// How far back in the log to look for what led up to a line.
const RECENT: usize = 64;

/// A game gives markup its own meanings. Here `b`, `i` and `u` have the usual ones, and any other is tinted.
fn marked(ui: &Ui, line: &Speech) -> LayoutJob {
    let (palette, mut job) = (palette(ui), LayoutJob::default());
    let mut cuts =
        Vec::from_iter(line.markup.iter().flat_map(|it| [it.range.start, it.range.end]).chain([0, line.text.len()]));
    cuts.sort_unstable();
    for stretch in cuts.windows(2).map(|pair| pair[0]..pair[1]) {
        let mut format = TextFormat::simple(egui::FontId::proportional(15.0), palette.strong);
        for markup in line.markup.iter().filter(|it| it.range.contains(&stretch.start)) {
            match &*markup.name {
                "b" => format.font_id = theme::bold(15.0),
                "i" => format.italics = true,
                "u" => format.underline = Stroke::new(1.0, palette.strong),
                _ => format.color = palette.accent,
            }
        }
        job.append(line.text.get(stretch).unwrap_or_default(), 0.0, format);
    }
    job
}

fn speech(ui: &mut Ui, line: &Speech) {
    if let Some((speaker, character)) = line.speaker.as_ref().zip(line.character.as_ref()) {
        ui.label(RichText::new(&**speaker).font(theme::bold(12.5)).color(palette(ui).speaker(character)));
    }
    ui.add(egui::Label::new(marked(ui, line)).wrap());
}

impl Preview {
    pub fn said(&self) -> Option<&Said> {
        self.session().conversation(self.recording.stage().current())
    }

    /// Returns whether there is anything to show.
    pub fn dialogue_box(&mut self, ui: &mut Ui, tallest: f32) -> bool {
        let Some(said) = self.said().cloned() else { return false };
        let has_keys = keyboard::is_free(ui.ctx());
        let pressed = |ui: &Ui, key| has_keys && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        ui.spacing_mut().item_spacing = egui::vec2(GAP, 4.0);
        ui.set_width(ui.available_width());
        let shown = ScrollArea::vertical()
            .max_height(tallest)
            .min_scrolled_height(tallest)
            .auto_shrink([false, true])
            .show(ui, |ui| {
                self.lead_up(ui, matches!(said, Said::Choices(_)));
                let Said::Choices(choices) = &said else {
                    if let Said::Line(line) = &said {
                        speech(ui, line);
                    }
                    let button = ui.horizontal(|ui| {
                        from_the_right(ui, |ui| text_button(ui, icon::CARET_RIGHT, "Continue").on_hover_text("Space"))
                    });
                    return (button.inner.clicked() || pressed(ui, Key::Space)).then_some(OwnedCommand::Next);
                };
                let mut is_made = |(at, choice): &(usize, &Choice)| {
                    self.choice(ui, at + 1, choice)
                        || (DIGITS.get(*at).is_some_and(|key| pressed(ui, *key)) && choice.enabled)
                };
                choices
                    .iter()
                    .enumerate()
                    .filter(&mut is_made)
                    .last()
                    .map(|(at, _)| OwnedCommand::Choose(at as u32 + 1))
            });
        if let Some(command) = shown.inner {
            self.perform(&command);
        }
        true
    }

    /// The commands that the game has just been given, and before choices, the line that they answer.
    fn lead_up(&self, ui: &mut Ui, to_choices: bool) {
        let recent =
            self.recording.log().iter().rev().take(RECENT).filter(|it| self.reaches_client(it)).map(|it| &it.event);
        let mut spoken = recent.filter(|it| {
            matches!(it, Event::Line { .. } | Event::Command { .. } | Event::Chose { .. } | Event::DialogueEnd { .. })
        });
        if !to_choices {
            spoken.next();
        }
        let mut commands = Vec::new();
        let before = spoken.find(|event| {
            if let Event::Command { text, .. } = event {
                commands.insert(0, &**text);
                false
            } else {
                true
            }
        });
        if to_choices && let Some(Event::Line { line, .. }) = before {
            speech(ui, line);
        }
        if !commands.is_empty() {
            ui.horizontal(|ui| {
                ui.label(icon_text(icon::CODE, palette(ui).weak));
                ui.add(egui::Label::new(RichText::new(commands.join("  ·  ")).small().weak()).truncate());
            });
        }
    }

    /// Returns whether it was clicked.
    fn choice(&self, ui: &mut Ui, number: usize, choice: &Choice) -> bool {
        let (palette, text) = (palette(ui), choice.line.to_string());
        let label = (
            RichText::new(number.to_string()).color(palette.accent),
            RichText::new(&text).font(theme::prose()),
            egui::Atom::grow(),
        );
        let button = egui::Button::new(label).gap(GAP).wrap().min_size(egui::vec2(ui.available_width(), 0.0));
        let clicked = named(ui.add_enabled(choice.enabled, button), &format!("Choose {text}")).clicked();
        if !choice.enabled {
            let reason = match self.session().obstacle(self.recording.stage().current(), number - 1) {
                Some(Obstacle::UsedUp) => "It can be chosen only once".into(),
                Some(Obstacle::Unmet(unmet))
                    if let Some(condition) = self.recording.project().at(unmet.condition.site()) =>
                {
                    format!("It needs {}{unmet}", summary(condition))
                }
                _ => "Its condition did not hold when it was offered".into(),
            };
            ui.spacing_mut().interact_size.y = 0.0;
            ui.horizontal(|ui| {
                ui.add_space(3.0 * GAP);
                ui.add(egui::Label::new(RichText::new(reason).small().color(palette.warning)).wrap());
            });
        }
        clicked
    }
}
