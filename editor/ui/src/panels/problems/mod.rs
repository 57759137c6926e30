//! What is wrong with the project now. A click goes to the field, and shows the rule and its fixes beside the list.

mod details;
mod filter;

use egui::{Align, Key, Layout, Modifiers, ScrollArea, Sense, Ui};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;

use self::filter::Filter;
use super::Panel;
use crate::context::Cx;
use crate::controls::fixes;
use crate::theme::{ROW, icon, palette};
use crate::widgets::{self, ListRow, breadcrumbs, empty_state, toolbar};

#[derive(Default)]
pub struct Problems {
    filter: Filter,
    chosen: Option<Problem>,
}

/// A line of the list.
#[derive(Clone, Copy)]
struct Entry<'a> {
    problem: &'a Problem,
    waiver: Option<&'a Site>,
}

impl Panel for Problems {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let analysis = cx.analysis;
        let all_clear = "No problems. The project is checked again with every edit.";
        if analysis.problems.is_empty() && analysis.waived.is_empty() {
            *self = Self::default();
            return empty_state(ui, icon::CHECK_CIRCLE, all_clear, |_| {});
        }
        // Taken before the filter's field can act on them.
        let typing = ui.memory(|memory| self.filter.field.is_some_and(|field| memory.has_focus(field)));
        let pressed = |modifiers, key| typing && ui.input_mut(|input| input.consume_key(modifiers, key));
        let (up, down) = (pressed(Modifiers::NONE, Key::ArrowUp), pressed(Modifiers::NONE, Key::ArrowDown));
        let (fix, go) = (pressed(Modifiers::ALT, Key::Enter), pressed(Modifiers::NONE, Key::Enter));
        toolbar(ui, |ui| self.filter.show(ui, analysis));

        let shown = self.filter.entries(analysis);
        if shown.is_empty() {
            let (glyph, text) = match analysis.problems.is_empty() {
                true => (icon::CHECK_CIRCLE, all_clear),
                false => (icon::FUNNEL, "No problem matches the filter."),
            };
            return empty_state(ui, glyph, text, |_| {});
        }
        let mut cursor = shown.iter().position(|entry| self.is_chosen(entry.problem));
        if up || down || fix || go {
            let next =
                cursor.map_or(0, |at| (at + usize::from(down)).saturating_sub(usize::from(up)).min(shown.len() - 1));
            let Entry { problem, waiver } = shown[next];
            (cursor, self.chosen) = (Some(next), Some(problem.clone()));
            if go {
                cx.inspect(destination(problem));
            } else if fix && waiver.is_none() {
                fixes::fix(cx, &[problem]);
            }
        }

        let [mut list, mut pane] = widgets::list_and_details(ui, cursor.is_some());
        let mut area = ScrollArea::vertical();
        if (up || down)
            && let Some(cursor) = cursor
        {
            area = area.vertical_scroll_offset(((cursor as f32 + 0.5) * ROW - list.max_rect().height() / 2.0).max(0.0));
        }
        widgets::rows(&mut list, area, shown.len(), |ui, index| self.row(ui, cx, shown[index], cursor == Some(index)));
        if let Some(cursor) = cursor {
            details::show(&mut pane, cx, shown[cursor], &shown);
        }
    }
}

/// A problem with a thing as a whole is reported at its id, but there is nothing to retype there.
fn destination(problem: &Problem) -> Site {
    let is_about_the_id = [Code::MALFORMED_ID, Code::DUPLICATE_ID].contains(&problem.code);
    if problem.site.path.last() == Some(&"id".into()) && !is_about_the_id {
        problem.site.parent()
    } else {
        problem.site.clone()
    }
}

impl Problems {
    /// A problem stays the same one while an edit changes its message.
    fn is_chosen(&self, problem: &Problem) -> bool {
        self.chosen
            .as_ref()
            .is_some_and(|it| (it.code, &it.site, &it.range) == (problem.code, &problem.site, &problem.range))
    }

    fn row(&mut self, ui: &mut Ui, cx: &mut Cx, Entry { problem, waiver }: Entry, selected: bool) {
        let (glyph, tint) = palette(ui).severity(problem.code.severity);
        let remark = &format!("{}  ·  {}", breadcrumbs(&cx.analysis.project, &problem.site), problem.code.name);
        let is_gone = problem.code == throughline_check::NODE_GONE;
        let fix = cx.analysis.fix(problem).filter(|_| waiver.is_none());
        let buttons = [fix.is_some(), problem.related.is_some()].map(f32::from).iter().sum::<f32>();
        let margins = [0.0, if is_gone { 150.0 } else { buttons * ROW }];
        let row =
            ListRow { remark, selected, dim: waiver.is_some(), margins, ..ListRow::new(glyph, tint, &problem.message) };
        let row = row.show(ui, Sense::click());

        let mut end = widgets::overlay(ui, &row, Layout::right_to_left(Align::Center));
        if fix.is_some_and(|fix| widgets::icon_button(&mut end, icon::WRENCH, &format!("Fix: {}", fix.label)).clicked())
        {
            fixes::fix(cx, &[problem]);
        }
        if let Some(related) = &problem.related
            && widgets::icon_button(&mut end, icon::ARROW_SQUARE_OUT, "Go to the other one").clicked()
        {
            cx.inspect(related.clone());
        }
        if is_gone {
            fixes::rebind_buttons(&mut end, cx, &problem.site);
        }
        if row.clicked() {
            self.chosen = Some(problem.clone());
            cx.inspect(destination(problem));
        }
    }
}
