//! A dialogue's script as a page to type in: all of its sections, or beside the graph, one and those that share its tag.

use egui::{Align, Rangef, RichText, ScrollArea, Sense, Ui, vec2};
use throughline_schemas::cast::Cast;
use throughline_schemas::content::{Dialogue, Section};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;
use throughline_schemas::voice::Takes;

use super::caret::Caret;
use super::find::Find;
use super::folds::Folds;
use super::pointer::Pointer;
use super::row::{self, Page};
use super::{proofreading, toolbar};
use crate::context::Cx;
use crate::keyboard;
use crate::theme::{self, GAP, RADIUS, ROW, kind_icon, palette};
use crate::widgets::{self, empty_state, fold_button, icon_text, named, summary};

const HEADING: f32 = ROW + 12.0;
const HINT: &str =
    "Name: a line  ·  -\u{200c}> a choice  ·  << conditions, jumps and effects  ·  Tab indents  ·  Alt+↑↓ moves";

/// What a page's list of sections depends on: the revision, and the section whose tag they share.
type Listing = (u64, Option<Site>);

#[derive(Default)]
pub struct Script {
    listed: Option<(Listing, Vec<Site>)>,
    /// The one at hand.
    pub section: Option<Site>,
    /// The one that held the selection when that was last looked at.
    selected: Option<Site>,
    /// A row to scroll to.
    pub wanted: Option<Site>,
    /// The keyboard is to go to the script.
    pub asked_to_write: bool,
    caret: Option<Caret>,
    pub find: Find,
    folds: Folds,
    pointer: Pointer,
    menu: Option<proofreading::Menu>,
    /// Of each section on the page.
    heights: Vec<Heights>,
    /// The row that the preview was last at.
    running: Option<Site>,
}

/// As they were last laid out, so that what is out of sight costs nothing.
#[derive(Default)]
struct Heights {
    heading: f32,
    rows: Vec<f32>,
    whole: f32,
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
            let text = "Add a section on the canvas, and write its script here.";
            empty_state(ui, kind_icon(Kind::Section), text, |_| {});
            return HINT;
        };
        cx.spelling.keep_up(ui.ctx(), cx.document.folder(), cx.project.language());
        self.drop_unfocused_caret(ui);
        if std::mem::take(&mut self.asked_to_write) {
            let selected = cx.selection.last().filter(|it| it.parent() == site.join("rows")).cloned();
            self.caret = Some(Caret::new(ui, selected.unwrap_or(site.item("rows", section.rows.len())), usize::MAX));
        }
        let in_a_new_row = toolbar::show(ui, cx, &site, dialogue);
        self.caret = self.find.show(ui, cx, asset, dialogue, &mut self.wanted).or(self.caret.take());

        let (asked, sites) = self.list(cx, asset, &site, section);
        let has_headings = *cx.script_alone || sites.len() > 1 || section.once || !section.conditions.is_empty();
        let (cast, takes) = (Cast::of(cx.project), Takes::of(cx.project, cx.project.language()));
        let (query, running) = (self.find.query(), self.running.clone());
        let mut page = Page {
            cast,
            takes,
            query,
            running,
            has_headings,
            is_held: self.pointer.is_held(ui),
            sections: [None; 2],
            drawn: Vec::new(),
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt(asked.1.as_ref().map(|_| &**section.head()));
        area.auto_shrink(false).animated(false).show(ui, |ui| {
            let (top, mut skipped) = (ui.cursor().top(), 0.0);
            let mut heights = std::mem::take(&mut self.heights);
            heights.resize_with(sites.len(), Heights::default);
            for (at, (site, heights)) in sites.iter().zip(&mut heights).enumerate() {
                let own = site.index().filter(|_| *cx.script_alone).and_then(|at| dialogue.sections.get(at));
                let Some(section) = own.map(|it| &**it).or_else(|| cx.project.get(site)) else { continue };
                let from = ui.cursor().top() + skipped;
                if heights.rows.len() == section.rows.len() + 1
                    && !ui.clip_rect().y_range().intersects(Rangef::new(from, from + heights.whole))
                    && self.wanted.iter().chain(self.caret.as_ref().map(|it| &it.row)).all(|row| !site.contains(row))
                {
                    skipped += heights.whole;
                    continue;
                }
                page.sections = [at.checked_sub(1).map(|at| &sites[at]), sites.get(at + 1)];
                self.section(ui, cx, &mut page, (site, section), heights, &mut skipped);
                heights.whole = ui.cursor().top() + skipped - from;
            }
            self.heights = heights;
            ui.add_space(skipped);
            let rest =
                vec2(ui.available_width(), (ui.clip_rect().height() - ROW - (ui.cursor().top() - top)).max(2.0 * ROW));
            let below = named(ui.allocate_response(rest, Sense::click()), "Below the script");
            if let Some(last) = sites.last().filter(|_| below.on_hover_cursor(egui::CursorIcon::Text).clicked()) {
                let rows = cx.project.get::<Section>(last).map_or(0, |it| it.rows.len());
                self.caret = Some(Caret::new(ui, last.item("rows", rows), 0));
                cx.select(vec![last.clone()]);
            }
            self.pointer.follow(ui, cx, &page.drawn, &mut self.caret);
        });
        proofreading::menu(ui, cx, &page.drawn, &mut self.menu);
        // That row is not there until the next frame.
        self.caret = in_a_new_row.or(self.caret.take());
        (self.listed, self.wanted) = (Some((asked, sites)), None);
        HINT
    }

    /// Finding those that share a tag goes through every section of the project.
    fn list(&mut self, cx: &Cx, asset: &Site, site: &Site, section: &Section) -> (Listing, Vec<Site>) {
        let asked = (cx.document.revision(), (!*cx.script_alone).then(|| site.clone()));
        self.listed.take().filter(|(known, _)| *known == asked).unwrap_or_else(|| {
            let mut found = Vec::new();
            for (site, dialogue) in cx.project.all::<Dialogue>().filter(|(it, _)| !*cx.script_alone || it == asset) {
                let sections = dialogue.sections.iter().enumerate();
                let listed = sections.filter(|(_, it)| *cx.script_alone || it.head() == section.head());
                found.extend(listed.map(|(at, it)| (!*cx.script_alone && it.tag.is_some(), site.item("sections", at))));
            }
            found.sort_by_key(|(is_a_stand_in, _)| *is_a_stand_in);
            (asked, found.into_iter().map(|(_, site)| site).collect())
        })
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
        let is_completing = is_completing || keyboard::closes_a_menu(ui.ctx());
        self.caret
            .take_if(|caret| !caret.is_new() && !is_completing && !ui.memory(|memory| memory.has_focus(caret.field)));
    }

    /// `skipped` is the height of what has been passed over since something was last drawn. After the last row there is
    /// always one more, to begin typing in.
    fn section(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        page: &mut Page,
        (site, section): (&Site, &Section),
        heights: &mut Heights,
        skipped: &mut f32,
    ) {
        let is_wanted = self.wanted.as_ref() == Some(site);
        let row_of =
            |row: Option<&Site>| row.filter(|it| site.contains(it) && it.path.len() == 4).and_then(Site::index);
        let needed = [row_of(self.caret.as_ref().map(|it| &it.row)), row_of(self.wanted.as_ref())];
        let hidden = self.folds.hidden_rows(section, needed);
        let mut is_in_sight = |ui: &mut Ui, height: f32, is_needed: bool| {
            let top = ui.cursor().top() + *skipped;
            let is_in_sight = is_needed || ui.clip_rect().y_range().intersects(Rangef::new(top, top + height));
            match is_in_sight {
                true => ui.add_space(std::mem::take(skipped)),
                false => *skipped += height,
            }
            is_in_sight
        };
        let Heights { heading: heading_height, rows: heights, .. } = heights;
        if page.has_headings && is_in_sight(ui, heading_height.max(HEADING), is_wanted) {
            let top = ui.cursor().top();
            heading(ui, cx, (site, section), &mut self.folds, is_wanted);
            *heading_height = ui.cursor().top() - top;
        }
        heights.resize(section.rows.len() + 1, ROW);
        for (at, height) in heights.iter_mut().enumerate() {
            if !hidden.iter().any(|rows| rows.contains(&at)) && is_in_sight(ui, *height, needed.contains(&Some(at))) {
                let caret = self.caret.as_mut().filter(|caret| site.contains(&caret.row));
                let rect = row::show(ui, cx, page, (site, section, at), caret, &mut self.folds);
                if needed[1] == Some(at) {
                    ui.scroll_to_rect(rect.expand2(vec2(0.0, 2.0 * ROW)), None);
                }
                *height = rect.height();
            }
        }
    }
}

fn heading(ui: &mut Ui, cx: &mut Cx, (site, section): (&Site, &Section), folds: &mut Folds, is_wanted: bool) {
    let tests = section.conditions.iter().map(|it| summary(it));
    let when = match Vec::from_iter(section.once.then(|| "it has not played".to_owned()).into_iter().chain(tests)) {
        tests if !tests.is_empty() => format!("if {}", tests.join(", and ")),
        _ if *cx.script_alone => String::new(),
        _ => "always".into(),
    };
    let stands_for = section.tag.as_ref().filter(|_| *cx.script_alone).map(|tag| format!("in place of {tag}"));
    let marks =
        [(section.entry, "entry"), (section.remark.is_some(), "remark")].map(|(is, mark)| is.then(|| mark.into()));
    let palette = palette(ui);
    let fill = if cx.is_selected(site) { palette.selected } else { palette.raised };
    let frame = egui::Frame::new().fill(fill).corner_radius(RADIUS).inner_margin(vec2(2.0, 2.0));
    let shown =
        ui.scope_builder(egui::UiBuilder::new().id(egui::Id::new((site, "heading"))).sense(Sense::click()), |ui| {
            frame.outer_margin(vec2(GAP / 2.0, 4.0)).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.style_mut().interaction.selectable_labels = false;
                ui.horizontal_wrapped(|ui| {
                    if fold_button(ui, folds.is_folded(section, None), &section.id) {
                        folds.flip(section, None);
                    }
                    ui.label(icon_text(kind_icon(Kind::Section), palette.kind(Kind::Section)));
                    ui.label(RichText::new(&*section.id).font(theme::bold(12.5)).color(palette.strong));
                    for mark in marks.into_iter().flatten().chain(stands_for) {
                        ui.weak(mark);
                    }
                    ui.label(RichText::new(&when).color(palette.kind(Kind::Variable)));
                });
            });
        });
    let response = shown.response;
    widgets::landmark(ui, (site, "heading"), response.rect, || format!("Section {} {when}", section.id));
    if let Some(problem) = cx.analysis.worst(site).filter(|it| !site.join("rows").contains(&it.site)) {
        widgets::problem_badge(ui, response.rect.right_center() - vec2(2.0 * GAP, 0.0), problem, &section.id);
    }
    if is_wanted {
        response.scroll_to_me(Some(Align::Min));
    }
    if response.on_hover_text("Click to edit its name and its conditions").clicked() {
        cx.select(vec![site.clone()]);
    }
}
