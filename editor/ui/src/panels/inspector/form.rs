//! A form for any content: one row for each field, nested as the content is.

use egui::{Align, Frame, Layout, Margin, Response, RichText, Sense, Ui, UiBuilder, vec2};
use throughline_document::edits::{self, keys};
use throughline_schemas::cast;
use throughline_schemas::content::{Character, Clip, Ease, Object, Property, Target, Track, TypedArgument};
use throughline_schemas::id::Kind;
use throughline_schemas::names::Namespace;
use throughline_schemas::prefab::PartSite;
use throughline_schemas::problem::Problem;
use throughline_schemas::reflect::{Change, Leaf, Reflect, Shape};
use throughline_schemas::rename::rename;
use throughline_schemas::site::{Site, Step};

use super::art::is_beside_the_point;
use super::clips::means_nothing_to;
use super::expression::expression_field;
use super::key_button::key_button;
use super::story::does_not_apply;
use super::vocabulary::{Word, rule_set_of, title};
use crate::context::Cx;
use crate::theme::{self, GAP, ROW, icon, palette};
use crate::widgets::{
    self, Among, Picked, dropdown, icon_button, leaf_field, named, reference_picker, search_popup, sentence,
};

/// A small button at the end of a row, with its gap.
pub const BUTTON: f32 = ROW + 2.0;
/// Room for a variant's name where its value shares the row.
const VARIANT_SHARE: f32 = 0.45;

pub struct Form<'a, 'c> {
    pub cx: &'a mut Cx<'c>,
    root: Site,
    pub focus: Option<Site>,
    /// The field that has the focus.
    pub in_use: Option<egui::Id>,
    problems: Vec<&'c Problem>,
    /// The fields in which a part differs from its prefab.
    overridden: Vec<Site>,
    /// The arguments that are being drawn, each with an id and a name. Their sites change when they are first given.
    pub aliases: Vec<(Site, egui::Id, String)>,
}

impl<'a, 'c> Form<'a, 'c> {
    pub fn new(cx: &'a mut Cx<'c>, root: &Site, focus: Option<Site>) -> Self {
        let problems = cx.analysis.problems.iter().filter(|problem| root.contains(&problem.site)).collect();
        let overridden = super::instance::overridden_fields(cx.project, root).unwrap_or_default();
        Self { cx, overridden, root: root.clone(), focus, in_use: None, problems, aliases: Vec::new() }
    }

    fn id_of(&self, site: &Site) -> egui::Id {
        self.aliases
            .last()
            .map_or_else(|| egui::Id::new(site), |(outer, id, _)| id.with(site.path.get(outer.path.len()..)))
    }

    /// Gives widgets ids that come from their site alone, so that they keep the focus as problems come and go above them.
    pub fn part_of(&self, site: &Site, role: &str) -> UiBuilder {
        UiBuilder::new().id(self.id_of(site).with(role))
    }

    /// A field's name from the root down, for screen readers: "Hooks 1 Effects 2 Timeline".
    pub fn name(&self, site: &Site) -> String {
        let alias = self.aliases.last().filter(|(outer, ..)| outer.contains(site));
        let words = site.path[alias.map_or(&self.root, |it| &it.0).path.len()..].iter().map(|step| match *step {
            Step::PAYLOAD => "Value".into(),
            Step::Field(name) => sentence(name),
            Step::Index(index) => (index + 1).to_string(),
        });
        Vec::from_iter(alias.map(|it| it.2.clone()).into_iter().chain(words)).join(" ")
    }

    pub fn change(&mut self, label: String, site: &Site, change: Change) {
        let site = site.clone();
        self.cx.edit(label, move |draft| draft.change(&site, change));
    }

    /// Takes the focus if this is the field that was asked for.
    pub fn claim_focus(&mut self, ui: &Ui, site: &Site, response: &Response) {
        if self.focus.take_if(|wanted| wanted == site).is_some() {
            response.request_focus();
            response.scroll_to_me(Some(Align::Center));
            if ui.ctx().text_edit_focused() {
                widgets::select_text(ui, response.id);
            }
        }
    }

    pub fn problems_at(&self, ui: &mut Ui, site: &Site) {
        for problem in self.problems.iter().filter(|problem| problem.site == *site) {
            let (_, tint) = palette(ui).severity(problem.code.severity);
            ui.add(egui::Label::new(RichText::new(&problem.message).small().color(tint)).wrap());
        }
    }

    pub fn fields(&mut self, ui: &mut Ui, site: &Site, value: &dyn Reflect) {
        let Some(record) = value.shape().record() else { return };
        for (field, (step, child)) in record.fields.iter().zip(value.children()).filter(|(field, _)| !field.hidden) {
            let is_the_prefabs =
                ["id", "parent"].contains(&field.name) && PartSite::around(site).is_some_and(|it| it.site() == *site);
            if is_the_prefabs
                || value.downcast::<Object>().is_some_and(|object| is_beside_the_point(object, field.name))
                || value.downcast::<Clip>().is_some_and(|clip| means_nothing_to(clip, field.name))
                || does_not_apply(self.cx.project, site, value, field.name)
            {
                continue;
            }
            let site = site.join(step);
            match (step, child.shape()) {
                (Step::Field("rule_set"), _) if rule_set_of(value).is_some() => self.problems_at(ui, &site),
                _ if let Some(given) = child.downcast::<Vec<TypedArgument>>() => self.arguments(ui, &site, given),
                (Step::PAYLOAD, Shape::Record(_)) => self.fields(ui, &site, child),
                (Step::PAYLOAD, Shape::List(_)) => self.list(ui, &site, child, record.name, record.docs),
                (Step::PAYLOAD, _) => self.value(ui, &site, child, None, record.docs, &mut |_, _| {}),
                _ => self.value(ui, &site, child, Some(&sentence(field.name)), field.docs, &mut |_, _| {}),
            }
        }
    }

    /// One value's row, and the rows of its parts. `buttons` go at the row's end, from the right.
    pub fn value(
        &mut self,
        ui: &mut Ui,
        site: &Site,
        value: &dyn Reflect,
        label: Option<&str>,
        docs: &str,
        buttons: &mut dyn FnMut(&mut Self, &mut Ui),
    ) {
        let shape = value.shape();
        if let Shape::List(_) = shape {
            return self.list(ui, site, value, label.unwrap_or_default(), docs);
        }
        // A variant that holds one small value shows it beside its name.
        let inline = value.at(&[Step::PAYLOAD]).filter(|it| match it.shape() {
            Shape::Leaf(Leaf::Bool(_) | Leaf::Int(_) | Leaf::Number(_) | Leaf::Colour(_)) => true,
            Shape::Leaf(Leaf::Id(..)) => label.is_none() && ui.available_width() > 330.0,
            _ => false,
        });

        ui.scope_builder(self.part_of(site, "row"), |ui| {
            ui.horizontal(|ui| {
                if let Some(label) = label {
                    row_label(
                        ui,
                        label,
                        docs,
                        self.overridden.contains(site),
                        matches!(shape, Shape::Leaf(Leaf::Bool(_))),
                    );
                }
                let end = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    buttons(self, ui);
                    self.row_buttons(ui, site, value);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        let width = ui.available_width();
                        self.widget(ui, if inline.is_some() { width * VARIANT_SHARE } else { width }, site, value);
                        if let Some(payload) = inline {
                            self.widget(ui, ui.available_width(), &site.join(Step::PAYLOAD), payload);
                        }
                    });
                });
                self.claim_focus(ui, site, &end.response);
            });
            self.problems_at(ui, site);

            let has_own_picker = value.downcast::<Ease>().is_some() && value.at(&[Step::PAYLOAD]).is_some();
            if inline.is_some() {
                self.problems_at(ui, &site.join(Step::PAYLOAD));
            } else if shape.record().is_some_and(|record| record.fields.iter().any(|field| !field.hidden))
                && !has_own_picker
            {
                let indent = if label.is_some() { GAP as i8 + 4 } else { 0 };
                Frame::new()
                    .inner_margin(Margin { left: indent, ..Margin::ZERO })
                    .show(ui, |ui| self.fields(ui, site, value));
            }
        });
    }

    fn row_buttons(&mut self, ui: &mut Ui, site: &Site, value: &dyn Reflect) {
        let name = self.name(site);
        let is_set = !matches!(value.shape(), Shape::Absent(_) | Shape::Leaf(Leaf::Id(..)));
        let can_clear = value.is_optional() && is_set && !self.is_time_of_a_middle_key(site);
        if can_clear && named(icon_button(ui, icon::X, "Clear"), &format!("Clear {name}")).clicked() {
            self.change(format!("Clear {}", last_word(site)), site, Change::Clear);
        }
        if let Some(id) = rule_set_of(value) {
            self.go_to_button(ui, self.target(site, Kind::RuleSet, id), id);
        }
        if let Some(property) = self.animatable(site) {
            key_button(ui, self.cx, &self.root, &property);
        }
    }

    fn is_time_of_a_key(&self, site: &Site) -> bool {
        site.path[self.root.path.len()..] == ["time".into()] && keys::locate(&self.root).is_some()
    }

    /// Only a track's first and last keys can do without a time.
    fn is_time_of_a_middle_key(&self, site: &Site) -> bool {
        let place = keys::locate(&self.root).filter(|_| self.is_time_of_a_key(site));
        place.is_some_and(|(track, index)| {
            index > 0 && self.cx.project.get::<Track>(&track).is_some_and(|track| index + 1 < track.entry_count())
        })
    }

    /// A key's site changes as it passes its neighbours, so neither this field's id nor its gesture can go by that.
    fn key_time(&mut self, ui: &mut Ui, width: f32, name: &str) -> Response {
        let (time, _) = keys::span(self.cx.project, std::slice::from_ref(&self.root)).unwrap_or_default();
        let (response, new) = leaf_field(ui, width, egui::Id::new(self.root.parent()), name, &Leaf::Time(time));
        if let (Some(Leaf::Time(time)), Some(key)) = (new, self.cx.selection_before(response.id).last().cloned()) {
            self.cx.gesture(response.id, "Move keys", move |draft| keys::retime(draft, &[key], |_| time));
        }
        response
    }

    /// The property that a field is, if the form is an object's.
    fn animatable(&self, site: &Site) -> Option<Property> {
        let object = self.cx.project.get::<Object>(&self.root)?;
        match site.path[self.root.path.len()..] {
            [Step::Field(field)] => Property::BUILT_IN.into_iter().find(|property| property.name() == field),
            [Step::Field("look"), Step::PAYLOAD, Step::Field(field)] => Property::OF_LOOKS
                .into_iter()
                .find(|property| property.field() == field && object.get(property).is_some()),
            [Step::Field("attributes"), Step::Index(index), Step::Field("value")] => {
                Some(Property::Attribute(object.attributes.get(index)?.name.clone()))
            }
            _ => None,
        }
    }

    fn widget(&mut self, ui: &mut Ui, width: f32, site: &Site, value: &dyn Reflect) {
        let (name, label) = (self.name(site), format!("Change {}", last_word(site)));
        let response = match value.shape() {
            _ if self.is_time_of_a_key(site) => self.key_time(ui, width, &name),
            _ if let Some(response) = self.line_picker(ui, width, site) => response,
            Shape::Leaf(Leaf::Id(kind, current)) if site.path.last() != Some(&"id".into()) => {
                self.reference(ui, width, site, kind, &current, value.is_optional())
            }
            Shape::Absent(Some(kind)) => self.reference(ui, width, site, kind, "", true),
            Shape::Absent(None) => {
                let button =
                    ui.add(egui::Button::new(RichText::new("Not set").weak()).min_size(vec2(width, ROW - 2.0)));
                if button.clicked() {
                    self.change(label, site, Change::Fill);
                }
                named(button.on_hover_text("Click to set it"), &name)
            }
            Shape::Leaf(Leaf::Expression(text)) => {
                let (response, new) = expression_field(ui, self.cx, width, site, &name, &text);
                if let Some(new) = new {
                    self.set(response.id, site, Leaf::Expression(new.into()));
                }
                response
            }
            Shape::Leaf(leaf) if let Some(response) = self.art_picker(ui, width, site, &leaf) => response,
            Shape::Leaf(Leaf::Text(file)) if let Some(response) = self.picture_picker(ui, width, site, &file) => {
                response
            }
            Shape::Leaf(leaf) => {
                let (response, new) = leaf_field(ui, width, self.id_of(site), &name, &leaf);
                if let Some(new) = new {
                    self.set(response.id, site, new);
                }
                response
            }
            Shape::Choice { variants, current } => {
                let site = site.clone();
                if let Some(ease) = value.downcast::<Ease>() {
                    let (button, chosen) = widgets::ease_picker(ui, width, ease);
                    if let Some(ease) = chosen {
                        self.cx.edit("Change ease", move |draft| draft.get_mut(&site).map(|it| *it = ease));
                    }
                    named(button, &name)
                } else {
                    let title = title(value, variants[current].name);
                    let button = named(dropdown(ui, width, None, &title, palette(ui).strong), &name);
                    let is_new = |word: &Word| *word != Word::Variant(current);
                    if let Some(word) = search_popup(&button, |_| self.words(ui, &site, variants)).filter(is_new) {
                        let is_typed = matches!(word, Word::Variant(index) if variants[index].name == "Expression");
                        let field = site.join(Step::PAYLOAD);
                        let found = value.downcast::<Target>().and_then(|target| self.object_found(&site, target));
                        self.cx.edit(label, move |draft| {
                            word.write(draft, &site)?;
                            if let Some((object, how)) = found.zip(draft.get::<Target>(&site).cloned()) {
                                edits::timeline::find_by(draft, &site, &how, &object);
                            }
                            Some(())
                        });
                        if is_typed {
                            self.cx.inspect(field);
                        }
                    }
                    if variants[current].docs.is_empty() {
                        button
                    } else {
                        button.on_hover_text(variants[current].docs)
                    }
                }
            }
            Shape::Record(_) | Shape::List(_) => ui.allocate_response(vec2(width, ROW - 2.0), Sense::hover()),
        };
        self.claim_focus(ui, site, &response);
        if response.has_focus() {
            self.in_use = Some(response.id);
        }
    }

    /// The object that a track's target finds now.
    fn object_found(&self, site: &Site, target: &Target) -> Option<String> {
        match target {
            Target::Object(id) => Some(id.to_string()),
            _ => self.cx.animator.object_of(&site.truncated(2)).map(String::from),
        }
    }

    fn set(&mut self, widget: egui::Id, site: &Site, leaf: Leaf<'static>) {
        let (site, root) = (site.clone(), self.root.clone());
        let label = format!("Change {}", last_word(&site));
        let property = self.animatable(&site).or_else(|| self.animatable(&site.parent()));
        let keying = self.cx.animator.keying();
        match (leaf, property) {
            (Leaf::Id(_, new), _) => {
                self.cx.gesture(widget, "Rename", move |draft| rename(draft, &site.parent(), new.trim()))
            }
            (leaf, Some(property)) => self.cx.gesture(widget, label, move |draft| {
                let mut object = draft.get::<Object>(&root)?.clone();
                (&mut object as &mut dyn Reflect).at_mut(&site.path[root.path.len()..])?.change(Change::Set(leaf))?;
                keying.write(draft, &root, &property, object.get(&property)?)
            }),
            (leaf, None) => self.cx.gesture(widget, label, move |draft| {
                let before = draft.get::<Character>(&site.parent()).is_some().then(|| draft.project.clone());
                draft.change(&site, Change::Set(leaf))?;
                before.map_or(Some(()), |before| cast::follow(&before, draft, &site.parent()))
            }),
        }
    }

    /// What a reference names. Within a prefab or a rule set, that may be one of its own.
    fn target(&self, site: &Site, kind: Kind, id: &str) -> Option<Site> {
        let names = self.cx.analysis.names();
        let mentions = names.mentions(self.cx.project, site, kind, id);
        let is_global = mentions.first()?.0 == if mentions.len() > 1 { Kind::Object.into() } else { kind.into() };
        let (namespace, name) =
            if is_global { (&kind.into(), id) } else { mentions.last().map(|(it, at)| (it, &id[at.clone()]))? };
        names.site(namespace, name).cloned()
    }

    pub fn go_to_button(&mut self, ui: &mut Ui, target: Option<Site>, id: &str) {
        if let Some(target) = target
            && icon_button(ui, icon::ARROW_SQUARE_OUT, &format!("Go to {id}")).clicked()
        {
            let in_own_view = crate::state::item_of(self.cx.project, &target) == target;
            self.cx.reveal(if in_own_view { target } else { target.join("id") });
        }
    }

    fn reference(
        &mut self,
        ui: &mut Ui,
        width: f32,
        site: &Site,
        kind: Kind,
        current: &str,
        optional: bool,
    ) -> Response {
        let names = self.cx.analysis.names();
        let namespace: Namespace = names.namespace_of_reference(self.cx.project, site, kind);
        let (target, name) = (self.target(site, kind, current), self.name(site));
        let scope = names.scope(self.cx.project, site).filter(|_| namespace.owner.is_none());
        let mut first =
            Vec::from_iter(scope.iter().flat_map(|scope| names.local_names(self.cx.project, scope, Some(kind))));
        let is_a_spawner = site.path.last() == Some(&Step::Field("spawner"));
        let fitting =
            if is_a_spawner { Some(Object::is_a_spawner as fn(&Object) -> bool) } else { self.fitting_objects(site) };
        let has_others = match site.path.last() {
            _ if let Some(fits) = fitting => {
                first.extend(names.all(&namespace).iter().map(|it| &*it.name));
                first
                    .retain(|id| self.target(site, kind, id).and_then(|it| self.cx.project.get(&it)).is_some_and(fits));
                false
            }
            // A part hangs from another of its own prefab.
            Some(Step::Field("parent")) => scope.is_none(),
            _ => true,
        };
        let among = Among { names, namespace: &namespace, first, has_others };
        let width = width - target.as_ref().map_or(0.0, |_| BUTTON);
        let (button, picked) = reference_picker(ui, width, &among, (current, target.is_some()), optional);
        self.go_to_button(ui, target, current);
        if let Some(picked) = picked {
            let site = site.clone();
            self.cx.edit(format!("Choose {}", kind.noun()), move |draft| {
                let id = match picked {
                    Picked::Nothing => return draft.change(&site, Change::Clear),
                    Picked::Existing(id) => id,
                    Picked::New(id) => edits::create(draft, kind, &id).map(|_| id)?,
                };
                draft.change(&site, Change::Set(Leaf::Id(kind, id.into())))
            });
        }
        named(button, &name)
    }
}

/// The name of the innermost field of a site, for an undo step's label.
pub fn last_word(site: &Site) -> String {
    let named = site.path.iter().rev().find_map(|step| match *step {
        Step::Field(name) if *step != Step::PAYLOAD => Some(name),
        _ => None,
    });
    named.unwrap_or_default().replace('_', " ")
}

/// Beside a check box there is room for the whole of a long label.
pub fn row_label(ui: &mut Ui, label: &str, docs: &str, is_overridden: bool, whole: bool) {
    // Measured from the panel's edge, so that fields line up however deep their rows are nested.
    let panel = ui.clip_rect();
    let width = (panel.left() + (panel.width() * 0.34).clamp(84.0, 150.0) - ui.cursor().left()).max(64.0);
    let needed = if whole {
        ui.painter().layout_no_wrap(label.into(), theme::body(), Default::default()).size().x + 4.0
    } else {
        0.0
    };
    let (rect, response) = ui.allocate_exact_size(vec2(width.max(needed), ROW - 2.0), Sense::hover());
    widgets::paint_text(
        ui,
        rect,
        label,
        theme::body(),
        if is_overridden { palette(ui).accent } else { palette(ui).weak },
    );
    response.on_hover_ui(|ui| {
        ui.strong(label);
        if !docs.is_empty() {
            ui.label(docs);
        }
    });
}
