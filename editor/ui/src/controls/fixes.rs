//! Fixes and waivers as ordinary edits, one undo step each.

use egui::{Key, Popup, PopupCloseBehavior, Ui};
use throughline_check::{Fix, waive};
use throughline_document::Draft;
use throughline_document::edits::missing::Missing;
use throughline_interchange::gltf;
use throughline_schemas::id::Kind;
use throughline_schemas::problem::Problem;
use throughline_schemas::site::Site;

use crate::context::Cx;
use crate::theme::{icon, kind_icon, palette};
use crate::widgets::{self, Choice, count, named};

/// A problem's site may mean something else in newer content, so the edit is made only to what was checked.
pub fn edit_as_checked(cx: &mut Cx, label: String, edit: impl FnOnce(&mut Draft) -> Option<()> + 'static) -> bool {
    let checked = cx.analysis.project.clone();
    let is_current = *cx.project == checked;
    if is_current {
        cx.edit(label, move |draft| if draft.project == checked { edit(draft) } else { None });
    } else {
        cx.notify("The last edit is still being checked: try again in a moment");
    }
    is_current
}

pub fn fix(cx: &mut Cx, problems: &[&Problem]) {
    let fixes: Vec<_> = problems.iter().filter_map(|problem| cx.analysis.fix(problem)).collect();
    let label = match &fixes[..] {
        [] => return cx.notify("This problem has no quick fix"),
        [only] => only.label.clone(),
        several => format!("Fix {}", count(several.len(), "problem")),
    };
    let fixed = fixes.len();
    if edit_as_checked(cx, label, move |draft| Fix::apply_all(fixes, draft)) && problems.len() > 1 {
        cx.notify(format!("Fixed {fixed} of {}", count(problems.len(), "problem")));
    }
}

/// Shows nothing for a problem that has no quick fix.
pub fn fix_button(ui: &mut Ui, cx: &mut Cx, problem: &Problem) {
    if cx.analysis.fix(problem).is_some_and(|it| widgets::text_button(ui, icon::WRENCH, &it.label).clicked()) {
        fix(cx, &[problem]);
    }
}

/// What a problem names that is not there, if that can be made.
pub fn missing(cx: &Cx, problem: &Problem) -> Option<Missing> {
    Missing::of(&cx.analysis.project, cx.analysis.names(), problem)
}

pub fn make_label(missing: &Missing) -> String {
    format!("New {} “{}”", missing.namespace.kind.noun(), missing.id)
}

/// Makes it, and leaves the user where they are.
pub fn make(cx: &mut Cx, missing: Missing) {
    let notice = format!("Made the {} {}", missing.namespace.kind.noun(), missing.id);
    if edit_as_checked(cx, make_label(&missing), move |draft| missing.make(draft).map(drop)) {
        cx.notify(notice);
    }
}

/// Shows nothing for a problem that is not an unknown name.
pub fn make_button(ui: &mut Ui, cx: &mut Cx, problem: &Problem) {
    if let Some(missing) = missing(cx, problem)
        && widgets::text_button(ui, icon::PLUS, &make_label(&missing)).clicked()
    {
        make(cx, missing);
    }
}

pub fn waive_button(ui: &mut Ui, cx: &mut Cx, problem: &Problem) {
    let button = widgets::text_button(ui, icon::BELL_SLASH, "Waive…");
    let typed = button.id.with((&problem.site, problem.code.name));
    let popup = Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.gap(2.0).show(|ui| {
        ui.set_width(300.0);
        let mut reason: String = ui.data(|data| data.get_temp(typed)).unwrap_or_default();
        let entered = ui.input(|input| input.key_pressed(Key::Enter)) && !button.clicked();
        ui.weak("Why is this as it should be? The reason is saved with the asset.");
        let field = named(ui.add(widgets::text_edit(&mut reason).desired_width(f32::INFINITY)), "Reason");
        if !field.has_focus() && !ui.is_sizing_pass() {
            field.request_focus();
        }
        let given = !reason.trim().is_empty();
        if widgets::primary_button(ui, "Waive", given).clicked() || (entered && given) {
            let (problem, reason) = (problem.clone(), std::mem::take(&mut reason));
            edit_as_checked(cx, "Waive warning".into(), move |draft| waive(draft, &problem, &reason));
            ui.close();
        }
        ui.data_mut(|data| data.insert_temp(typed, reason));
    });
}

/// The fixes for an object whose node its glTF file no longer has.
pub fn rebind_buttons(ui: &mut Ui, cx: &mut Cx, gone: &Site) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let (gone, tint) = (gone.clone(), palette(ui).kind(Kind::Object));
    if ui.button("Keep").on_hover_text("Keep it as an object of your own").clicked() {
        return cx.edit("Keep object", move |draft| gltf::unlink(draft, &gone));
    }
    let chosen = widgets::search_popup(&ui.button("Rebind…"), |_| {
        let choice = |site: Site| {
            Some(Choice::new(kind_icon(Kind::Object), tint, cx.project.at(&site)?.identity()?.1, site.clone()))
        };
        gltf::replacements(cx.project, &gone).into_iter().filter_map(choice).collect()
    });
    if let Some(replacement) = chosen {
        cx.edit("Rebind object", move |draft| gltf::rebind(draft, &gone, &replacement));
    }
}
