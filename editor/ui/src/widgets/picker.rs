//! Choosing an id. A reference is never typed blind.

use egui::{Color32, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};
use throughline_document::edits::{can_create, id_for};
use throughline_schemas::Project;
use throughline_schemas::content::Translation;
use throughline_schemas::id::Kind;
use throughline_schemas::names::{Names, Namespace};
use throughline_schemas::prefab::is_a_specimens;
use throughline_schemas::site::Site;

use super::{Choice, paint_icon, paint_text, search_popup};
use crate::theme::{self, GAP, RADIUS, ROW, icon, kind_icon, palette};

pub enum Picked {
    Existing(String),
    /// Something of that name is to be made first.
    New(String),
    Nothing,
}

/// A button that shows what is chosen, and looks as if it opens.
pub fn dropdown(ui: &mut Ui, width: f32, glyph: Option<(&str, Color32)>, text: &str, colour: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW - 2.0), Sense::click());
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(text.into()),
        ..WidgetInfo::labeled(WidgetType::ComboBox, true, text)
    });
    let palette = palette(ui);
    let outline = if response.has_focus() { ui.visuals().selection.stroke } else { egui::Stroke::NONE };
    ui.painter().rect(
        rect,
        RADIUS,
        if response.hovered() { palette.hovered } else { palette.control },
        outline,
        egui::StrokeKind::Inside,
    );
    let mut space = rect.shrink2(vec2(6.0, 0.0)).with_max_x(rect.right() - 2.0 * GAP);
    if let Some((glyph, tint)) = glyph {
        paint_icon(ui, space.left_center() + vec2(7.0, 0.0), glyph, tint);
        space.min.x += 19.0;
    }
    paint_text(ui, space, text, theme::body(), colour);
    ui.painter().text(
        rect.right_center() - vec2(10.0, 0.0),
        egui::Align2::CENTER_CENTER,
        icon::CARET_DOWN,
        theme::icons(10.0),
        palette.weak,
    );
    response
}

/// Every id of a namespace, as choices.
pub fn reference_list<T>(ui: &Ui, names: &Names, namespace: &Namespace, value: impl Fn(&str) -> T) -> Vec<Choice<T>> {
    let (glyph, tint) = (kind_icon(namespace.kind), palette(ui).kind(namespace.kind));
    let known = names.all(namespace).iter().filter(|it| !is_a_specimens(&it.name));
    // With several levels, an id does not say which one a thing is in.
    let levels = Some(names.all(&Kind::Level.into())).filter(|all| all.len() > 1 && namespace.kind != Kind::Level);
    let level_of = |site: &Site| levels?.iter().find(|level| level.site.file == site.file);
    let remark = |site| level_of(site).map(|level| format!("in {}", level.name)).unwrap_or_default();
    known.map(|it| Choice::new(glyph, tint, &*it.name, value(&it.name)).remark(remark(&it.site))).collect()
}

/// What a reference can name.
pub struct Among<'a> {
    pub names: &'a Names,
    pub namespace: &'a Namespace,
    /// Offered before the namespace's, such as those of the prefab or the rule set that it is in.
    pub first: Vec<&'a str>,
    /// Otherwise only those are.
    pub has_others: bool,
    /// A name that nothing has can be chosen, to make that.
    pub offers_new: bool,
}

impl<'a> Among<'a> {
    pub fn all_of(names: &'a Names, namespace: &'a Namespace) -> Self {
        Self { names, namespace, first: Vec::new(), has_others: true, offers_new: false }
    }
}

/// A button that shows what a reference names, and whether that exists.
pub fn reference_button(
    ui: &mut Ui,
    width: f32,
    kind: Kind,
    (current, exists): (&str, bool),
    optional: bool,
) -> Response {
    let palette = palette(ui);
    let prompt = if optional { "None".into() } else { format!("Choose {}…", kind.noun()) };
    let (text, colour) = match current {
        "" => (&*prompt, palette.weak),
        _ => (current, if exists { palette.text } else { palette.error }),
    };
    dropdown(ui, width, (!current.is_empty()).then(|| (kind_icon(kind), palette.kind(kind))), text, colour)
}

/// The name to offer for something new: what is typed, or with nothing typed, one after its kind. `None` if that is taken.
pub fn new_name(names: &Names, namespace: &Namespace, typed: &str) -> Option<String> {
    let name = if typed.is_empty() {
        names.free_id(namespace, &namespace.kind.noun().replace(' ', "_"))
    } else {
        typed.into()
    };
    names.position(namespace, &id_for(&name)?).is_none().then_some(name)
}

/// The list that opens under a button.
pub fn pick_reference(ui: &Ui, button: &Response, among: &Among, optional: bool) -> Option<Picked> {
    let &Among { names, namespace, ref first, has_others, offers_new } = among;
    let (kind, palette) = (namespace.kind, palette(ui));
    search_popup(button, |typed| {
        let own = |name: &&str| Choice::new(kind_icon(kind), palette.accent, *name, Picked::Existing((*name).into()));
        let mut choices = Vec::from_iter(first.iter().map(own));
        if has_others {
            choices.extend(reference_list(ui, names, namespace, |name| Picked::Existing(name.into())));
        }
        if optional {
            choices.insert(0, Choice::new(icon::PROHIBIT, palette.weak, "None", Picked::Nothing));
        }
        if offers_new
            && can_create(namespace)
            && let Some(name) = new_name(names, namespace, typed)
        {
            let (text, remark) =
                (format!("New {} “{name}”", kind.noun()), if typed.is_empty() { "or type a name" } else { "" });
            choices.push(Choice::new(icon::PLUS, palette.accent, text, Picked::New(name)).remark(remark));
        }
        choices
    })
}

pub fn reference_picker(
    ui: &mut Ui,
    width: f32,
    among: &Among,
    current: (&str, bool),
    optional: bool,
) -> (Response, Option<Picked>) {
    let button = reference_button(ui, width, among.namespace.kind, current, optional);
    let picked = pick_reference(ui, &button, among, optional);
    (button, picked)
}

/// A choice among a project's languages, where `None` is its own. `width` is the button's.
pub fn language_picker(ui: &mut Ui, width: f32, project: &Project, name: &str, language: &mut Option<String>) {
    let (glyph, palette, own) = (kind_icon(Kind::Translation), palette(ui), project.language());
    language.take_if(|id| project.find::<Translation>(id).is_none());
    if project.all::<Translation>().next().is_none() {
        return;
    }
    let button = dropdown(ui, width, Some((glyph, palette.weak)), language.as_deref().unwrap_or(own), palette.text);
    let choices = |_: &str| {
        let others = project
            .all::<Translation>()
            .map(|(_, it)| Choice::new(glyph, palette.weak, &*it.id, Some(it.id.to_string())));
        [Choice::new(glyph, palette.weak, own, None).remark("as written")].into_iter().chain(others).collect()
    };
    if let Some(chosen) = search_popup(&super::named(button, name).on_hover_text(name), choices) {
        *language = chosen;
    }
}
