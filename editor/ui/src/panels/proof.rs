//! The verdicts of the last proof, the play that bears each out, the endings, and what no play reaches.

use egui::{Align, Color32, Layout, ScrollArea, Sense, Ui};
use throughline_prove::{Content, Ending, Limit, Reach, Report, Stuck, Verdict, commands};
use throughline_schemas::content::Playtest;
use throughline_schemas::site::Site;

use super::Panel;
use crate::action::Action;
use crate::commands::Command;
use crate::context::Cx;
use crate::state::Proving;
use crate::theme::{GAP, Palette, icon, palette};
use crate::widgets::{self, ListRow, NumberField, capitalised, count, empty_state, prose, text_button, toolbar};

/// What a row's Replay button takes up.
const BUTTON_WIDTH: f32 = 76.0;
/// No proof with more would finish.
const MOST_PLAYERS: usize = 8;

#[derive(Default)]
pub struct ProofPanel {
    chosen: usize,
    /// The proof and the entry whose details were last drawn. Those of another are read from their top.
    shown: Option<(std::time::Instant, usize)>,
}

#[derive(Clone, Copy)]
enum Entry<'a> {
    /// With no content, it is the whole game's.
    Verdict(Option<&'a Content>, &'a Verdict, usize),
    Ending(&'a Ending),
    Unreachable(&'a Content),
    Undecided(&'a Content),
}

fn entries(report: &Report) -> Vec<Entry<'_>> {
    let mut parts = Vec::from_iter(&report.parts);
    parts.sort_by_key(|part| part.verdict.proven().is_some());
    let parts = parts.into_iter().map(|part| Entry::Verdict(Some(&part.content), &part.verdict, part.states));
    let has_no_row = |content: &&Content| !report.endings.iter().any(|ending| ending.content == **content);
    let mut entries = vec![Entry::Verdict(None, &report.verdict, report.states)];
    entries.extend(report.endings.iter().map(Entry::Ending).chain(parts));
    entries.extend(report.unreachable.iter().filter(has_no_row).map(Entry::Unreachable));
    entries.extend(report.undecided.iter().filter(has_no_row).map(Entry::Undecided));
    entries
}

impl<'a> Entry<'a> {
    fn content(self) -> Option<&'a Content> {
        match self {
            Self::Verdict(content, ..) => content,
            Self::Ending(Ending { content, .. }) | Self::Unreachable(content) | Self::Undecided(content) => {
                Some(content)
            }
        }
    }

    fn playtest(self) -> Option<&'a Playtest> {
        match self {
            Self::Verdict(_, verdict, _) => verdict.playtest(),
            Self::Ending(Ending { reach: Reach::Reached(playtest), .. }) => Some(playtest),
            Self::Ending(_) | Self::Unreachable(_) | Self::Undecided(_) => None,
        }
    }

    /// Its icon and that icon's colour, and what it has to say.
    fn look(self, palette: &Palette) -> (&'static str, Color32, String) {
        match self {
            Self::Verdict(_, verdict, _) => {
                let (glyph, tint) = match verdict {
                    Verdict::Proven(_) => (icon::SEAL_CHECK, palette.running),
                    Verdict::Stuck(_) => (icon::LOCK_KEY, palette.error),
                    Verdict::NotProven(_) => (icon::SEAL_QUESTION, palette.warning),
                };
                (glyph, tint, verdict.to_string())
            }
            Self::Ending(ending) => {
                let (glyph, tint) = match ending.reach {
                    Reach::Reached(_) => (icon::FLAG_CHECKERED, palette.text),
                    Reach::Unreachable => (icon::PROHIBIT, palette.warning),
                    Reach::Undecided => (icon::CIRCLE_DASHED, palette.weak),
                };
                (glyph, tint, format!("this {} {ending}", if ending.is_a_loss { "loss" } else { "ending" }))
            }
            Self::Unreachable(it) => {
                (icon::PROHIBIT, palette.warning, format!("no play reaches this {}", it.kind.noun()))
            }
            Self::Undecided(it) => {
                let remark = format!("the search was cut short before it came to this {}", it.kind.noun());
                (icon::CIRCLE_DASHED, palette.weak, remark)
            }
        }
    }
}

impl Panel for ProofPanel {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let (proving, actions) = (&mut cx.testing.proving, &mut *cx.actions);
        let allowed = cx.analysis.program.compiled().players.clone().unwrap_or(1..=1);
        toolbar(ui, |ui| header(ui, proving, allowed, actions));
        let Some(proof) = &proving.proof else {
            let text = "A proof plays the game in every way, and finds any after which it can no longer be won.";
            return empty_state(ui, icon::SEAL_CHECK, text, |_| {});
        };
        let entries = entries(&proof.report);
        self.chosen = self.chosen.min(entries.len() - 1);
        let [mut list, mut pane] = widgets::list_and_details(ui, true);
        widgets::rows(&mut list, ScrollArea::vertical(), entries.len(), |ui, index| {
            if row(ui, entries[index], index == self.chosen, proof.stale, actions) {
                self.chosen = index;
            }
        });
        let is_new = self.shown.replace((proof.finished, self.chosen)) != self.shown;
        widgets::details(&mut pane, self.chosen, |ui| {
            if is_new {
                ui.scroll_to_cursor_animation(Some(Align::BOTTOM), egui::style::ScrollAnimation::none());
            }
            details(ui, entries[self.chosen], &proof.report, actions)
        });
    }
}

fn header(ui: &mut Ui, proving: &mut Proving, allowed: std::ops::RangeInclusive<u32>, actions: &mut Vec<Action>) {
    ui.spacing_mut().item_spacing.x = GAP;
    if let Some((doing, states)) = proving.headway() {
        if ui.button("Cancel").clicked() {
            proving.cancel();
        }
        ui.spinner();
        ui.label(format!("{}, searching for {}", count(states, "state"), doing.replace('`', "")));
        return;
    }
    let label = if proving.proof.is_some() { "Prove again" } else { "Start a proof" };
    if text_button(ui, Command::Prove.icon(), label).clicked() {
        actions.push(Action::Command(Command::Prove));
    }
    let (settings, is_for_several) = (&mut proving.settings, *allowed.end() > 1);
    if allowed.start() < allowed.end() {
        let name = |players: Option<u32>| players.map_or("Fewest players".into(), |it| count(it as usize, "player"));
        let menu = egui::ComboBox::from_id_salt("players").selected_text(name(settings.players)).show_ui(ui, |ui| {
            for players in [None].into_iter().chain(allowed.take(MOST_PLAYERS).map(Some)) {
                ui.selectable_value(&mut settings.players, players, name(players));
            }
        });
        widgets::named(menu.response, "Players in the proof");
    }
    if is_for_several {
        ui.checkbox(&mut settings.drop_in, "Leaving and joining")
            .on_hover_text("Players may leave at any time, and others join");
    }
    ui.weak("Memory in MB");
    let field =
        NumberField::new(56.0, 16.0).show(ui, ui.id().with("memory"), "Memory in MB", settings.max_memory >> 20);
    if let Some(megabytes) = field.1 {
        settings.max_memory = megabytes.max(1).saturating_mul(1 << 20);
    }
    match &proving.proof {
        Some(proof) if proof.stale => _ = ui.colored_label(palette(ui).warning, "This is from before the last edits."),
        Some(proof) if (proof.settings.players, proof.settings.drop_in) != (settings.players, settings.drop_in) => {
            ui.colored_label(palette(ui).warning, "This is for other players than those now chosen.");
        }
        _ => {}
    }
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, entry: Entry, selected: bool, dim: bool, actions: &mut Vec<Action>) -> bool {
    let ((glyph, tint, remark), name) = (entry.look(palette(ui)), entry.content().map_or("The game", |it| &it.name));

    let (remark, margins) = (&remark.replace('`', ""), [0.0, entry.playtest().map_or(0.0, |_| BUTTON_WIDTH)]);
    let row = ListRow { remark, selected, dim, margins, ..ListRow::new(glyph, tint, name) }.show(ui, Sense::click());
    let row = widgets::named(row, &format!("{name}: {remark}"));
    if let Some(playtest) = entry.playtest() {
        let button =
            text_button(&mut widgets::overlay(ui, &row, Layout::right_to_left(Align::Center)), icon::PLAY, "Replay");
        let button = widgets::named(button, &format!("Replay {name}"));
        if button.on_hover_text("Play it on the stage, and pause at its end").clicked() {
            actions.push(Action::ShowPlay(Box::new(playtest.clone())));
            return true;
        }
    }
    if row.clicked()
        && !dim
        && let Some(content) = entry.content()
    {
        actions.push(Action::Inspect(content.site.clone()));
    }
    row.clicked()
}

fn details(ui: &mut Ui, entry: Entry, report: &Report, actions: &mut Vec<Action>) {
    let palette = palette(ui);
    prose(ui, &format!("{}.", capitalised(&entry.look(palette).2)), palette.strong);
    match entry {
        Entry::Verdict(content, Verdict::Proven(proven), states) => {
            let goal =
                content.map_or("the game can be won".into(), |it| format!("this {} can be finished", it.kind.noun()));
            let how = match states {
                0 => "That follows from what unlocks what".into(),
                _ => format!("The search had {}", count(states, "state")),
            };
            prose(ui, &format!("From every state that a player can get into, {goal}. {how}."), palette.text);
            for lean in &proven.leans {
                go_to(ui, &format!("Go to where {}", lean.condition), lean.site.as_ref(), actions);
            }
        }
        Entry::Verdict(_, Verdict::Stuck(Stuck { cause: Some(cause), .. }), _) => {
            prose(ui, &format!("{cause}."), palette.text);
        }
        Entry::Verdict(_, Verdict::NotProven(doubt), _) => {
            if doubt.limit == Limit::Memory {
                prose(ui, "Allow it more `Memory in MB`, or make the game simpler to search.", palette.text);
            }
            for settled in &doubt.settled {
                prose(ui, &format!("Settled: {settled}."), palette.text);
            }
            for suspect in &doubt.suspects {
                prose(ui, &format!("{}.", capitalised(&suspect.to_string())), palette.text);
                let first_named = suspect.name.split('`').nth(1).unwrap_or(&suspect.name);
                go_to(ui, &format!("Go to {first_named}"), suspect.site.as_ref(), actions);
            }
        }
        Entry::Ending(Ending { lost_by: Some(stuck), .. }) => {
            let replay = text_button(ui, icon::PLAY, "Replay how it is ruled out");
            actions.extend(replay.clicked().then(|| Action::ShowPlay(Box::new(stuck.playtest.clone()))));
            steps(ui, "How it is ruled out", &stuck.playtest);
        }
        _ => {}
    }
    if let Some(playtest) = entry.playtest().filter(|it| !it.steps.is_empty()) {
        let (heading, expects) = match entry {
            Entry::Verdict(_, Verdict::Proven(_), _) => {
                ("A winning play", "It will fail once the game cannot be won so")
            }
            Entry::Verdict(..) => ("The way there", "It only leads there: add what you expect of it"),
            _ => ("How it is reached", "It will fail once the ending cannot be reached so"),
        };
        let keep = text_button(ui, icon::FLASK, "Keep this play as a playtest").on_hover_text(expects);
        actions.extend(keep.clicked().then(|| Action::KeepPlay(Box::new(playtest.clone()))));
        steps(ui, heading, playtest);
    }
    if !report.assumptions.is_empty() {
        prose(ui, &format!("`Assuming`\n{}", report.assumptions.join("\n")), palette.weak);
    }
}

fn steps(ui: &mut Ui, heading: &str, playtest: &Playtest) {
    let (commands, mut lines, mut number) = (Vec::from_iter(commands(playtest)), Vec::new(), 1);
    for run in commands.chunk_by(|a, b| a == b) {
        let times = if run.len() > 1 { format!("  × {}", run.len()) } else { String::new() };
        lines.push(format!("{number}.  {}{times}", run[0]));
        number += run.len();
    }
    prose(ui, &format!("`{heading}`\n{}", lines.join("\n")), palette(ui).text);
}

fn go_to(ui: &mut Ui, label: &str, site: Option<&Site>, actions: &mut Vec<Action>) {
    if let Some(site) = site
        && text_button(ui, icon::ARROW_SQUARE_OUT, &label.replace('`', "")).clicked()
    {
        actions.push(Action::Inspect(site.clone()));
    }
}
