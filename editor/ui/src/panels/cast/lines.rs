//! The lines that are to be recorded, under their scenes, each with its status and its recording.

use egui::{Align, Layout, ScrollArea, Sense, Ui, vec2};
use throughline_document::edits::text::count_words;
use throughline_interchange::voice::{NARRATOR, is_voiced, readable};
use throughline_schemas::cast::{Cast, lines};
use throughline_schemas::content::{Take, Wording};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;
use throughline_schemas::voice::{LineStatus, Takes, in_language};

use crate::context::Cx;
use crate::controls::{listen_button, status_look};
use crate::theme::{self, GAP, ROW, icon, kind_icon, palette};
use crate::widgets::{self, ListRow, capitalised, count, icon_toggle, named, paint_text};

const STATUSES: [LineStatus; 4] = [LineStatus::Draft, LineStatus::Final, LineStatus::Stale, LineStatus::Recorded];
const SPEAKER_WIDTH: f32 = 110.0;

#[derive(Default)]
pub struct Lines {
    /// The revision and the language that they were listed for.
    of: Option<(u64, Option<String>)>,
    scenes: Vec<Scene>,
    words: usize,
    /// Only lines of this status are on show.
    only: Option<LineStatus>,
}

struct Scene {
    site: Site,
    id: String,
    dialogue: String,
    lines: Vec<Entry>,
}

struct Entry {
    row: Site,
    /// Of its status.
    wording: Site,
    id: String,
    /// As the project's own language writes it.
    speaker: String,
    direction: String,
    text: String,
    status: LineStatus,
    take: Option<Take>,
}

enum Row<'a> {
    Scene(&'a Scene),
    Line(&'a Entry),
}

impl Lines {
    /// With no character, they are everyone's. Returns whether there are any.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, character: Option<&Site>) -> bool {
        let cast = Cast::of(cx.project);
        self.list(cx, &cast, character);
        if self.scenes.is_empty() {
            return false;
        }
        self.toolbar(ui, cx);
        let mut rows = Vec::new();
        for scene in &self.scenes {
            let mut lines =
                scene.lines.iter().filter(|line| self.only.is_none_or(|only| line.status == only)).peekable();
            rows.extend(lines.peek().map(|_| Row::Scene(scene)));
            rows.extend(lines.map(Row::Line));
        }
        widgets::rows(ui, ScrollArea::vertical(), rows.len(), |ui, index| match rows[index] {
            Row::Scene(scene) => scene_row(ui, cx, scene),
            Row::Line(line) => line_row(ui, cx, line, character.is_none().then_some(&cast)),
        });
        true
    }

    fn list(&mut self, cx: &Cx, cast: &Cast, character: Option<&Site>) {
        let of = Some((cx.document.revision(), cx.voice_language.clone()));
        if self.of == of {
            return;
        }
        *self = Self { of, only: self.only, ..Self::default() };
        let (project, language) = (cx.project, cx.voice_language.as_deref().unwrap_or(cx.project.language()));
        let Ok(said) = in_language(project, cx.analysis.names(), language) else { return };
        let takes = Takes::of(project, language);
        for (placed, said) in lines(project).zip(lines(&said)).filter(|(placed, _)| is_voiced(placed)) {
            let speaker = cast.speaker(&placed.line.speaker.0);
            if character.is_some() && speaker.character.map(|at| &cast.characters[at].0) != character {
                continue;
            }
            let site = placed.section_site();
            if self.scenes.last().is_none_or(|scene| scene.site != site) {
                let dialogue = project.at(&site.truncated(0)).and_then(|it| it.identity()).map_or("", |(_, id)| id);
                self.scenes.push(Scene {
                    id: placed.section.id.to_string(),
                    dialogue: dialogue.into(),
                    site,
                    lines: Vec::new(),
                });
            }
            self.words += count_words(&said.line.text.0);
            let entry = Entry {
                row: placed.row_site(),
                wording: placed.site_of("status"),
                id: placed.line.id.to_string(),
                speaker: placed.line.speaker.0.clone(),
                direction: speaker.direction.into(),
                text: readable(&said.line.text.0),
                status: takes.status(said.line),
                take: takes.find(said.line).map(|(_, take)| take.clone()),
            };
            if let Some(scene) = self.scenes.last_mut() {
                scene.lines.push(entry);
            }
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let all = || self.scenes.iter().flat_map(|scene| &scene.lines);
        let with = |status| all().filter(move |line| line.status == status);
        widgets::toolbar(ui, |ui| {
            ui.spacing_mut().item_spacing.x = GAP / 2.0;
            let whole = format!("{} in {}", count(all().count(), "line"), count(self.scenes.len(), "scene"));
            if ui.selectable_label(self.only.is_none(), whole).on_hover_text(count(self.words, "word")).clicked() {
                self.only = None;
            }
            for status in STATUSES {
                let (lines, is_on, (glyph, tint)) =
                    (with(status).count(), self.only == Some(status), status_look(ui, status));
                let text = format!("{lines} {status}");
                let button = egui::Button::selectable(is_on, (widgets::icon_text(glyph, tint), &*text));
                if (lines > 0 || is_on) && named(ui.add(button), &text).clicked() {
                    self.only = (!is_on).then_some(status);
                }
            }
            let drafts = Vec::from_iter(with(LineStatus::Draft).map(|line| &line.wording));
            widgets::from_the_right(ui, |ui| {
                if !drafts.is_empty() && widgets::icon_button(ui, icon::CHECKS, "Mark every draft as final").clicked() {
                    mark(cx, drafts.into_iter().cloned().collect(), Wording::Final);
                }
            });
        });
    }
}

fn mark(cx: &mut Cx, sites: Vec<Site>, wording: Wording) {
    let label = if wording == Wording::Final { "Mark as final" } else { "Mark as a draft" };
    cx.edit(label, move |draft| sites.iter().try_for_each(|site| draft.get_mut(site).map(|it| *it = wording)));
}

fn scene_row(ui: &mut Ui, cx: &mut Cx, scene: &Scene) {
    let remark = format!("in {}  ·  {}", scene.dialogue, count(scene.lines.len(), "line"));
    let row = ListRow {
        remark: &remark,
        ..ListRow::new(kind_icon(Kind::Section), palette(ui).kind(Kind::Section), &scene.id)
    };
    if named(row.show(ui, Sense::click()), &format!("Scene {}", scene.id)).clicked() {
        cx.reveal(scene.site.clone());
    }
}

/// With a cast, it names its speaker.
fn line_row(ui: &mut Ui, cx: &mut Cx, line: &Entry, cast: Option<&Cast>) {
    let (palette, (rect, row)) = (palette(ui), ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click()));
    if row.contains_pointer() {
        ui.painter().rect_filled(rect.shrink2(vec2(4.0, 0.0)), theme::RADIUS, palette.raised);
    }
    let mut space = rect.with_min_x(rect.left() + 2.0 * ROW).with_max_x(rect.right() - ROW - GAP);
    if let Some(cast) = cast {
        let name = Some(cast.title(&line.speaker)).filter(|name| !name.is_empty());
        let tint = name.map_or(palette.weak, |_| palette.speaker(cast, &line.speaker));
        paint_text(
            ui,
            space.with_max_x(space.left() + SPEAKER_WIDTH - GAP),
            name.unwrap_or(NARRATOR),
            theme::body(),
            tint,
        );
        space.min.x += SPEAKER_WIDTH;
    }
    if !line.direction.is_empty() {
        space.min.x += paint_text(ui, space, &format!("({})", line.direction), theme::body(), palette.weak) + 4.0;
    }
    paint_text(ui, space, &line.text, theme::body(), palette.text);

    let start = &mut widgets::overlay(ui, &row, Layout::left_to_right(Align::Center));
    start.add_space(ROW - 4.0);
    let (glyph, tint) = status_look(start, line.status);
    let name = format!("{}: {}", line.id, line.status);
    match line.status {
        LineStatus::Draft | LineStatus::Final => {
            let is_final = line.status == LineStatus::Final;
            let hint = if is_final { "Final. Click to make it a draft" } else { "A draft. Click to mark it as final" };
            if icon_toggle(start, glyph, &name, is_final.then_some(tint)).on_hover_text(hint).clicked() {
                mark(cx, vec![line.wording.clone()], if is_final { Wording::Draft } else { Wording::Final });
            }
        }
        LineStatus::Stale | LineStatus::Recorded => {
            let (place, mark) = start.allocate_exact_size(egui::Vec2::splat(ROW - 2.0), Sense::hover());
            widgets::paint_icon(start, place.center(), glyph, tint);
            named(mark, &name).on_hover_text(capitalised(&line.status.to_string()));
        }
    }
    if let Some(take) = &line.take {
        widgets::from_the_right(start, |ui| listen_button(ui, cx, take, line.status));
    }
    if named(row, &line.text).on_hover_text(format!("{}\n{}", line.text, line.id)).clicked() {
        cx.reveal(line.row.clone());
    }
}
