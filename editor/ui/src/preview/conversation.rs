//! The dialogue box: a remark, or the line or the choices that a conversation waits at, and why a choice cannot be made.

use egui::text::LayoutJob;
use egui::{Key, Modifiers, RichText, ScrollArea, Stroke, TextFormat, Ui};
use throughline_runtime::{Choice, Event, Said, Speech};
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::Character;

use super::Preview;
use crate::keyboard;
use crate::media::Media;
use crate::theme::{self, GAP, icon, palette};
use crate::widgets::{from_the_right, icon_text, named, picture, text_button};

const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];
/// How far back in the log to look for what led up to a line.
const RECENT: usize = 64;
const PORTRAIT: f32 = 72.0;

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

fn is_pressed(ui: &Ui, key: Key) -> bool {
    keyboard::is_free(ui.ctx()) && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

impl Preview {
    pub fn said(&self) -> Option<&Said> {
        self.session().conversation(self.recording.stage().current())
    }

    pub(super) fn remark(&self) -> Option<&Speech> {
        self.session().remark(self.recording.stage().current())
    }

    /// Returns whether there is anything to show.
    pub fn dialogue_box(&mut self, ui: &mut Ui, tallest: f32, media: &mut Media) -> bool {
        ui.spacing_mut().item_spacing = egui::vec2(GAP, 4.0);
        ui.set_width(ui.available_width());
        let Some(said) = self.said().cloned() else {
            return self.remark().map(|line| self.speech(ui, line, media, |_| {})).is_some();
        };
        let area = ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest).auto_shrink([false, true]);
        let shown = area.show(ui, |ui| {
            self.lead_up(ui, matches!(said, Said::Choices(_)), media);
            if let Said::Choices(choices) = &said {
                return self.choices(ui, choices);
            }
            let mut goes_on = is_pressed(ui, Key::Space) || is_pressed(ui, Key::Enter);
            let mut button = |ui: &mut Ui| {
                let button =
                    |ui: &mut Ui| text_button(ui, icon::CARET_RIGHT, "Continue").on_hover_text("Space or Enter");
                goes_on |= ui.horizontal(|ui| from_the_right(ui, button)).inner.clicked();
            };
            match &said {
                Said::Line(line) => self.speech(ui, line, media, button),
                _ => button(ui),
            }
            goes_on.then_some(OwnedCommand::Next)
        });
        if let Some(command) = shown.inner {
            self.perform(&command);
        }
        true
    }

    /// `foot` goes under the words, beside the portrait.
    fn speech(&self, ui: &mut Ui, line: &Speech, media: &mut Media, foot: impl FnOnce(&mut Ui)) {
        let (palette, cast) = (palette(ui), line.cast.as_deref());
        ui.horizontal_top(|ui| {
            if let Some(file) = &line.portrait {
                let portrait = picture(ui, PORTRAIT, media.picture(file).as_ref(), (icon::USER, palette.weak));
                named(portrait, &format!("Portrait {file}"));
            }
            ui.vertical(|ui| {
                ui.spacing_mut().interact_size.y = 0.0;
                let is_heard = line.recording.as_ref().filter(|file| media.is_speaking(file));
                ui.horizontal(|ui| {
                    if let Some((speaker, written)) = line.speaker.as_ref().zip(line.character.as_ref()) {
                        let member =
                            cast.and_then(|id| self.recording.project().find::<Character>(id)).map(|(_, it)| it);
                        let colour = palette
                            .name(member.map_or(written, Character::title), member.and_then(|it| Some(it.colour?.0)));
                        ui.label(RichText::new(&**speaker).font(theme::bold(12.5)).color(colour));
                    }
                    if let Some(direction) = line.direction.as_ref().filter(|_| cast.is_some()) {
                        ui.label(RichText::new(&**direction).italics().weak());
                    }
                    if let Some(file) = is_heard {
                        named(
                            ui.label(icon_text(icon::SPEAKER_HIGH, palette.running).size(12.0)),
                            &format!("Hearing {file}"),
                        );
                    }
                });
                ui.add(egui::Label::new(marked(ui, line)).wrap());
                ui.spacing_mut().interact_size.y = theme::ROW - 2.0;
                foot(ui);
            });
        });
    }

    fn choices(&self, ui: &mut Ui, choices: &[Choice]) -> Option<OwnedCommand> {
        let (rules, mut command) = (self.session().conversation_rules(self.recording.stage().current())?, None);
        for (at, choice) in choices.iter().enumerate() {
            let is_clicked = self.choice(ui, at + 1, choice);
            if is_clicked || (DIGITS.get(at).is_some_and(|key| is_pressed(ui, *key)) && choice.enabled) {
                command = Some(OwnedCommand::Choose(at as u32 + 1));
            }
            if let Some((left, whole)) = rules.time_left.zip(choice.timeout) {
                let bar = egui::ProgressBar::new((left.seconds() / whole.seconds()) as f32).desired_height(3.0);
                named(ui.add(bar.fill(palette(ui).warning)), &format!("Chosen in {} s", left.seconds().ceil()));
            }
        }
        if rules.closable {
            let leave = ui.horizontal(|ui| {
                from_the_right(ui, |ui| text_button(ui, icon::SIGN_OUT, "Leave").on_hover_text("Esc"))
            });
            if leave.inner.clicked() || is_pressed(ui, Key::Escape) {
                command = Some(OwnedCommand::EndTalk);
            }
        }
        command
    }

    /// The commands that the game has just been given, and before choices, the line that they answer.
    fn lead_up(&self, ui: &mut Ui, to_choices: bool, media: &mut Media) {
        let unbroken = self.recording.log().iter().skip(self.skipped_at);
        let recent = unbroken.rev().take(RECENT).filter(|it| self.reaches_client(it)).map(|it| &it.event);
        let mut spoken = recent.filter(|it| {
            let is_a_line = matches!(it, Event::Line { .. } | Event::Subtitle { .. });
            is_a_line || matches!(it, Event::Command { .. } | Event::Chose { .. } | Event::DialogueEnd { .. })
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
        if to_choices && let Some(Event::Line { line, .. } | Event::Subtitle { line, .. }) = before {
            self.speech(ui, line, media, |_| {});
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
        if let Ok(Some(reason)) = self.session().why_disabled(self.recording.stage().current(), number - 1) {
            ui.spacing_mut().interact_size.y = 0.0;
            ui.horizontal(|ui| {
                ui.add_space(3.0 * GAP);
                ui.add(egui::Label::new(RichText::new(reason.to_string()).small().color(palette.warning)).wrap());
            });
        }
        clicked
    }
}
