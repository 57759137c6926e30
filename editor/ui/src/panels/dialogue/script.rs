//! The script of a section, and of those that share its tag, as rows to type in.

use std::collections::HashMap;

use egui::{Align, Layout, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};
use throughline_document::edits::{script, typed};
use throughline_schemas::cast::Cast;
use throughline_schemas::content::{Dialogue, Row, Section, Statement};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;
use throughline_schemas::voice::Takes;

use super::caret::Caret;
use super::highlight::styled;
use super::starting::starting_values;
use crate::commands::Command;
use crate::context::Cx;
use crate::controls::{command_buttons, listen_button};
use crate::theme::{self, GAP, RADIUS, ROW, icon, kind_icon, palette};
use crate::widgets::{self, Choice, empty_state, icon_text, named, summary};

const STEP: f32 = 20.0;
const GUTTER: f32 = 24.0;
const PADDING: f32 = 2.0;
const HINT: &str = "Name: a line  ·  -\u{200c}> a choice  ·  << conditions, jumps and effects  ·  Enter adds a row  ·  Tab indents  ·  Alt+↑↓ moves";

/// What the toolbar offers to add, each as it is typed.
const STARTS: &[(&str, &str, &str)] = &[
    (icon::QUOTES, "Line", ""),
    (icon::ARROW_ELBOW_DOWN_RIGHT, "Choice", "-> "),
    (icon::SHUFFLE, "Alternative line", "=> "),
    (icon::GIT_BRANCH, "Condition", "<<if "),
    (icon::GIT_BRANCH, "Otherwise", "<<else"),
    (icon::NUMBER_CIRCLE_ONE, "Only once", "<<once"),
    (icon::BRACKETS_CURLY, "Set a variable", "<<set "),
    (icon::LIGHTNING, "Effect", "<<do "),
    (icon::ARROW_RIGHT, "Jump", "<<jump "),
    (icon::ARROW_U_UP_LEFT, "Detour", "<<detour "),
    (icon::CODE, "Command for the game", "<<"),
    (icon::NOTE, "Note", "// "),
];

/// What rows look their speakers and their recordings up in.
struct Voices<'a> {
    cast: Cast<'a>,
    takes: Takes<'a>,
}

#[derive(Default)]
pub struct Script {
    /// The sections that share a tag with the open one, with the revision and the section that they were found for.
    group: Option<((u64, Site), Vec<Site>)>,
    /// The one that is on show.
    pub section: Option<Site>,
    /// The one that held the selection when that was last looked at.
    selected: Option<Site>,
    /// A row to scroll to.
    pub wanted: Option<Site>,
    /// The keyboard is to go to the script.
    pub asked_to_write: bool,
    caret: Option<Caret>,
    /// Of the rows as they were last laid out, by section, so that those out of sight cost nothing.
    heights: HashMap<Site, Vec<f32>>,
    /// The row that the preview was last at.
    running: Option<Site>,
}

impl Script {
    pub fn field(&self) -> Option<egui::Id> {
        self.caret.as_ref().map(|caret| caret.field)
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, asset: &Site, dialogue: &Dialogue) -> &'static str {
        self.follow(cx, asset, dialogue);
        let Some((site, section)) =
            self.section.clone().and_then(|site| cx.project.get::<Section>(&site).map(|it| (site, it)))
        else {
            empty_state(
                ui,
                kind_icon(Kind::Section),
                "Add a section on the canvas, and write its script here.",
                |_| {},
            );
            return HINT;
        };
        self.drop_unfocused_caret(ui);
        if std::mem::take(&mut self.asked_to_write) {
            let selected = cx.selection.last().filter(|it| it.parent() == site.join("rows")).cloned();
            self.caret = Some(Caret::new(ui, selected.unwrap_or(site.item("rows", section.rows.len())), usize::MAX));
        }
        self.toolbar(ui, cx, &site, dialogue);
        // Finding them goes through every section of the project.
        let asked = (cx.document.revision(), site.clone());
        self.group.take_if(|(known, _)| *known != asked);
        let (_, sites) = self.group.get_or_insert_with(|| {
            let all = cx.project.all::<Dialogue>().flat_map(|(site, it)| {
                let of_the_tag = it.sections.iter().enumerate().filter(|(_, it)| it.head() == section.head());
                of_the_tag.map(move |(index, _)| site.item("sections", index))
            });
            (asked, all.collect())
        });
        let mut group =
            Vec::from_iter(sites.iter().filter_map(|it| Some((it.clone(), cx.project.get::<Section>(it)?))));
        group.sort_by_key(|(_, section)| section.tag.is_some());
        let voices = Voices { cast: Cast::of(cx.project), takes: Takes::of(cx.project, cx.project.language()) };
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().id_salt(&**section.head()).auto_shrink(false).animated(false).show(ui, |ui| {
            for (site, section) in &group {
                if group.len() > 1 || section.once || !section.conditions.is_empty() {
                    self.heading(ui, cx, site, section);
                }
                self.rows(ui, cx, &voices, site, section);
            }
            ui.add_space(2.0 * ROW);
        });
        self.wanted = None;
        HINT
    }

    /// Goes to the section that is selected, or that the preview has just come to.
    fn follow(&mut self, cx: &Cx, asset: &Site, dialogue: &Dialogue) {
        let stage = cx.preview.as_ref().map(|preview| preview.recording.stage());
        let running =
            stage.and_then(|it| it.session().place_in_dialogue(it.current())).map(|(_, site)| site.truncated(4));
        if running != self.running && self.caret.is_none() {
            self.wanted = running.clone().filter(|it| it.file == asset.file).or(self.wanted.take());
        }
        self.running = running;
        let is_section = |site: &Site| site.file == asset.file && cx.project.get::<Section>(site).is_some();
        let selected = cx.selection.last().map(|it| it.truncated(2)).filter(is_section);
        if selected != self.selected {
            self.wanted = self
                .wanted
                .take()
                .or(selected.clone().filter(|it| Some(it) != self.section.as_ref() && self.caret.is_none()));
            self.section = selected.clone().or(self.section.take());
            self.selected = selected;
        }
        let first = (!dialogue.sections.is_empty())
            .then(|| asset.item("sections", dialogue.sections.iter().position(|it| it.entry).unwrap_or(0)));
        self.section =
            self.wanted.iter().map(|it| it.truncated(2)).chain(self.section.take()).find(is_section).or(first);
    }

    /// A press on the list of completions takes the focus only for a moment.
    fn drop_unfocused_caret(&mut self, ui: &Ui) {
        let is_completing =
            ui.ctx().any_popup_open() && ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        self.caret
            .take_if(|caret| !caret.is_new() && !is_completing && !ui.memory(|memory| memory.has_focus(caret.field)));
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx, site: &Site, dialogue: &Dialogue) {
        widgets::toolbar(ui, |ui| {
            let (palette, name) = (palette(ui), cx.project.get::<Section>(site).map_or("", |it| &it.id));
            let (glyph, tint) = (kind_icon(Kind::Section), palette.kind(Kind::Section));
            let picker = widgets::dropdown(
                ui,
                (ui.available_width() - 130.0).clamp(60.0, 220.0),
                Some((glyph, tint)),
                name,
                palette.strong,
            );
            let sections = |_: &str| {
                dialogue
                    .sections
                    .iter()
                    .enumerate()
                    .map(|(index, it)| Choice::new(glyph, tint, &*it.id, index))
                    .collect()
            };
            if let Some(index) = widgets::search_popup(&named(picker, "Section on show"), sections) {
                cx.reveal(site.parent().join(index));
            }
            let starts = |_: &str| {
                STARTS
                    .iter()
                    .map(|(glyph, name, typed)| Choice::new(glyph, palette.weak, *name, *typed).remark(*typed))
                    .collect()
            };
            if let Some(start) = widgets::search_popup(&widgets::icon_button(ui, icon::PLUS, "Add a row"), starts) {
                self.add_row(ui, cx, site, start);
            }
            widgets::from_the_right(ui, |ui| {
                command_buttons(ui, cx, &[Command::ScriptAlone]);
                starting_values(ui, cx, &site.truncated(0));
                command_buttons(ui, cx, &[Command::StageConversation, Command::StartHere]);
            });
        });
    }

    /// Below the selected row, or else at the end.
    fn add_row(&mut self, ui: &Ui, cx: &mut Cx, section: &Site, start: &str) {
        let selected = cx
            .selection
            .last()
            .and_then(|site| Some((site.clone(), cx.project.get::<Row>(site)?)))
            .filter(|it| section.contains(&it.0));
        let row = match selected {
            Some((site, row)) => {
                let (below, text) = (site.parent().join(site.index().unwrap_or(0) + 1), typed::write(&row.is));
                cx.edit("Add a row", move |draft| script::split(draft, &site, &text, ""));
                below
            }
            None => section.item("rows", cx.project.get::<Section>(section).map_or(0, |it| it.rows.len())),
        };
        self.caret = Some(Caret::new(ui, row, 0).typing(start));
    }

    fn heading(&mut self, ui: &mut Ui, cx: &mut Cx, site: &Site, section: &Section) {
        let tests = section.conditions.iter().map(|it| summary(it));
        let when = match Vec::from_iter(section.once.then(|| "it has not played".to_owned()).into_iter().chain(tests)) {
            tests if tests.is_empty() => "always".into(),
            tests => format!("if {}", tests.join(", and ")),
        };
        let palette = palette(ui);
        let fill = if cx.is_selected(site) { palette.selected } else { palette.raised };
        let frame = egui::Frame::new()
            .fill(fill)
            .corner_radius(RADIUS)
            .inner_margin(vec2(GAP, 2.0))
            .outer_margin(vec2(GAP, 4.0));
        let shown = frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.horizontal_wrapped(|ui| {
                ui.label(icon_text(kind_icon(Kind::Section), palette.kind(Kind::Section)));
                ui.label(RichText::new(&*section.id).font(theme::bold(12.5)).color(palette.strong));
                ui.label(RichText::new(&when).color(palette.kind(Kind::Variable)));
            });
        });
        let response = named(shown.response.interact(Sense::click()), &format!("{} {when}", section.id));
        if self.wanted.as_ref() == Some(site) {
            response.scroll_to_me(Some(Align::Min));
        }
        if response.on_hover_text("Click to edit its conditions").clicked() {
            cx.select(vec![site.clone()]);
        }
    }

    /// After the last there is always one more, to begin typing in.
    fn rows(&mut self, ui: &mut Ui, cx: &mut Cx, voices: &Voices, section: &Site, content: &Section) {
        let mut heights = self.heights.remove(section).unwrap_or_default();
        heights.resize(content.rows.len() + 1, ROW);
        let rows = section.join("rows");
        let index_of = |site: Option<&Site>| site.filter(|it| it.parent() == rows).and_then(Site::index);
        let needed = [index_of(self.caret.as_ref().map(|it| &it.row)), index_of(self.wanted.as_ref())];
        let mut skipped = 0.0;
        for (at, height) in heights.iter_mut().enumerate() {
            let top = ui.cursor().top() + skipped;
            if needed.contains(&Some(at)) || ui.clip_rect().y_range().intersects((top..=top + *height).into()) {
                ui.add_space(std::mem::take(&mut skipped));
                *height = self.row(ui, cx, voices, &section.item("rows", at), content, needed[0] == Some(at));
            } else {
                skipped += *height;
            }
        }
        ui.add_space(skipped);
        self.heights.insert(section.clone(), heights);
    }

    /// Returns its height.
    fn row(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        voices: &Voices,
        site: &Site,
        section: &Section,
        has_caret: bool,
    ) -> f32 {
        let (palette, row, space) = (palette(ui), cx.project.get::<Row>(site), ui.available_rect_before_wrap());
        let depth = row.map_or(0, |row| row.indent).min(((space.width() - 160.0) / STEP).max(0.0) as u32);
        let corner = space.min + vec2(GUTTER + depth as f32 * STEP, PADDING);
        let (width, backdrop) = (space.right() - corner.x - ROW - 4.0, ui.painter().add(egui::Shape::Noop));
        let name = format!("{} row {}", section.id, site.index().unwrap_or(0) + 1);
        let (text, statement) =
            (row.map(|row| typed::write(&row.is)).unwrap_or_default(), row.map_or(&Statement::Break, |row| &row.is));

        let height = 2.0 * PADDING
            + match self.caret.as_mut().filter(|_| has_caret) {
                Some(caret) => {
                    let area = Rect::from_min_size(corner, vec2(width, ROW));
                    caret
                        .show(
                            &mut ui.new_child(UiBuilder::new().id(egui::Id::new("caret")).max_rect(area)),
                            cx,
                            &name,
                            width,
                        )
                        .rect
                        .height()
                        .max(ROW - 2.0 * PADDING)
                }
                None => {
                    let galley = ui.painter().layout_job(styled(ui, &voices.cast, &text, statement, width));
                    let area = Rect::from_min_size(space.min, vec2(space.width(), galley.size().y + 2.0 * PADDING));
                    let response = ui
                        .interact(area, egui::Id::new(site).with("row"), Sense::CLICK)
                        .on_hover_cursor(egui::CursorIcon::Text);
                    response.widget_info(|| WidgetInfo {
                        current_text_value: Some(text.clone()),
                        ..WidgetInfo::labeled(WidgetType::Button, true, &name)
                    });
                    if response.clicked()
                        && let Some(pointer) = response.interact_pointer_pos()
                    {
                        self.click(
                            ui,
                            cx,
                            site,
                            (pointer.x >= space.left() + GUTTER)
                                .then(|| galley.cursor_from_pos(pointer - corner).index.into()),
                        );
                    }
                    if row.is_none() && (section.rows.is_empty() || response.hovered()) {
                        widgets::paint_text(
                            ui,
                            area.with_min_x(corner.x),
                            "Type a line, such as Mae: Hello.",
                            theme::prose(),
                            palette.weak,
                        );
                    }
                    ui.painter().galley(corner, galley.clone(), palette.text);
                    galley.size().y
                }
            };
        let rect = Rect::from_min_size(space.min, vec2(space.width(), height));
        ui.advance_cursor_after_rect(rect);
        if self.wanted.as_ref() == Some(site) {
            ui.scroll_to_rect(rect.expand2(vec2(0.0, 2.0 * ROW)), None);
        }
        let marks = [
            (self.running.as_ref() == Some(site), palette.running.gamma_multiply(0.16)),
            (has_caret, palette.raised),
            (cx.is_selected(site), palette.selected.gamma_multiply(0.6)),
        ];
        if let Some((_, fill)) = marks.iter().find(|(on, _)| *on) {
            ui.painter().set(backdrop, egui::Shape::rect_filled(rect, 0, *fill));
        }
        for level in 0..depth {
            ui.painter().vline(
                rect.left() + GUTTER + level as f32 * STEP + 4.0,
                rect.y_range(),
                (1.0, palette.hovered),
            );
        }
        if !has_caret && cx.testing.proving.unreachable().is_some_and(|all| all.contains(site)) {
            ui.painter().rect_filled(rect, 0, palette.panel.gamma_multiply(0.6));
            widgets::landmark(ui, (site, "shade"), rect, || format!("{name}, not reached"));
        }
        if let Some(problem) = cx.analysis.worst(site) {
            widgets::problem_badge(ui, rect.min + vec2(GUTTER / 2.0, ROW / 2.0), problem, &name);
        }
        end_of_row(
            &mut ui.new_child(
                UiBuilder::new()
                    .id(egui::Id::new(site).with("end"))
                    .max_rect(rect.with_max_y(rect.top() + ROW).shrink2(vec2(4.0, 0.0)))
                    .layout(Layout::right_to_left(Align::Center)),
            ),
            cx,
            &voices.takes,
            statement,
            &text,
        );
        height
    }

    /// In the margin, or with Shift, a click selects rows to copy or to delete. Elsewhere it puts the caret there.
    fn click(&mut self, ui: &Ui, cx: &mut Cx, row: &Site, cursor: Option<usize>) {
        let anchor =
            cx.selection.first().filter(|it| it.parent() == row.parent() && ui.input(|input| input.modifiers.shift));
        match (anchor.and_then(Site::index).zip(row.index()), cursor) {
            (Some((a, b)), _) => cx.select((a.min(b)..=a.max(b)).map(|at| row.parent().join(at)).collect()),
            (None, None) => cx.click_select(ui, vec![row.clone()]),
            (None, Some(cursor)) => {
                self.caret = Some(Caret::new(ui, row.clone(), cursor));
                cx.select(vec![if cx.project.at(row).is_some() { row.clone() } else { row.truncated(2) }]);
            }
        }
    }
}

/// A line's recording, the way to where a row leads, or a mark for what it has that is not typed.
fn end_of_row(ui: &mut Ui, cx: &mut Cx, takes: &Takes, statement: &Statement, typed: &str) {
    if let Some(line) = statement.line()
        && let Some((_, take)) = takes.find(line)
    {
        return listen_button(ui, cx, take, takes.status(line));
    }
    let target = statement
        .destination()
        .and_then(|to| Some((to.section()?, cx.analysis.names().site(&Kind::Section.into(), to.section()?)?)));
    let hidden = match statement {
        Statement::Do(effect) if typed.contains(typed::MORE) => Some(summary(effect)),
        other if typed.contains("if …") => typed::condition_of(other).map(|it| summary(it)),
        other => other.line().map(|line| [line.tags.join(", "), line.notes.clone()].join("\n").trim().to_owned()),
    };
    if let Some((id, site)) = target {
        if widgets::icon_button(ui, icon::ARROW_SQUARE_OUT, &format!("Go to {id}")).clicked() {
            cx.reveal(site.clone());
        }
    } else if let Some(hidden) = hidden.filter(|it| !it.is_empty()) {
        ui.add_space(4.0);
        ui.label(icon_text(icon::INFO, palette(ui).weak)).on_hover_text(hidden);
    }
}
