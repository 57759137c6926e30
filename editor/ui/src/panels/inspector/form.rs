//! A form for any content: one row for each field, nested as the content is.

use std::collections::HashSet;

use egui::{Align, Frame, Layout, Margin, Response, RichText, Sense, Ui, UiBuilder, vec2};
use throughline_document::edits::{self, alike, keys};
use throughline_schemas::cast;
use throughline_schemas::content::{Character, Clip, Ease, Object, Property, Target, Track, TypedArgument};
use throughline_schemas::id::Kind;
use throughline_schemas::prefab::PartSite;
use throughline_schemas::problem::Problem;
use throughline_schemas::reflect::{Change, Leaf, Reflect, Shape};
use throughline_schemas::site::{Site, Step};

use super::art::is_beside_the_point;
use super::clips::means_nothing_to;
use super::expression::expression_field;
use super::key_button::key_button;
use super::offers::Offer;
use super::story::does_not_apply;
use super::vocabulary::{Word, rule_set_of, title};
use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::controls::fixes;
use crate::theme::{self, GAP, ROW, icon, palette};
use crate::widgets::{self, dropdown, icon_button, leaf_field, named, search_popup, sentence};

/// A small button at the end of a row, with its gap.
pub const BUTTON: f32 = ROW + 2.0;
/// Room for a variant's name where its value shares the row.
const VARIANT_SHARE: f32 = 0.45;

pub struct Form<'a, 'c> {
    pub cx: &'a mut Cx<'c>,
    root: Site,
    pub focus: Option<Site>,
    /// A field that is to be shown, and to have the focus, in the next frame.
    pub next_focus: Option<Site>,
    /// The fields that have been shown, and not merely offered, since the selection last changed.
    pub shown: HashSet<Site>,
    /// The roots of the other things that are edited along with this one.
    pub others: Vec<Site>,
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
        let (shown, others, aliases) = Default::default();
        Self {
            cx,
            overridden,
            root: root.clone(),
            focus,
            next_focus: None,
            shown,
            others,
            in_use: None,
            problems,
            aliases,
        }
    }

    /// Whether something calls for a field to be seen, whatever it holds.
    pub fn is_singled_out(&self, site: &Site) -> bool {
        self.focus.as_ref().is_some_and(|focus| site.contains(focus))
            || self.problems.iter().any(|problem| site.contains(&problem.site))
            || self.overridden.contains(site)
            || self.is_mixed(site)
            || (self.can_key() && self.animatable(site).is_some())
    }

    /// Keys are set only in a timeline that is on show.
    fn can_key(&self) -> bool {
        self.cx.status(Command::GoToStart) != Status::Unavailable
    }

    /// The same field of each of the other things.
    fn in_others(&self, site: &Site) -> impl Iterator<Item = Site> {
        let within = site.path.get(self.root.path.len()..).unwrap_or_default().to_vec();
        let (project, holder) = (self.cx.project, self.cx.project.at(&site.parent()).filter(|_| within.len() > 1));
        // A field of another variant, or of an entry with another id, is not the same field.
        let is_an_entry = site.parent().index().is_some();
        let sort =
            move |it: &'c dyn Reflect| (it.identity().filter(|_| is_an_entry), it.shape().record().map(|it| it.name));
        let is_the_same =
            move |other: &Site| holder.is_none() || project.at(&other.parent()).map(sort) == holder.map(sort);
        self.others.iter().map(move |other| other.extended(&within)).filter(is_the_same)
    }

    pub fn is_mixed(&self, site: &Site) -> bool {
        let project = self.cx.project;
        self.in_others(site)
            .filter_map(|other| project.at(&other))
            .any(|other| !alike::is_same(Some(other), project.at(site)))
    }

    /// Marks a field in which the selected things differ. A click gives them all the value that is shown.
    fn mixed_button(&mut self, ui: &mut Ui, site: &Site) {
        let button = icon_button(ui, icon::NOT_EQUALS, "They differ. Click to give them all this value");
        if named(button, &format!("Mixed {}", self.name(site))).clicked() {
            let (site, others) = (site.clone(), Vec::from_iter(self.in_others(site)));
            self.cx.edit(format!("Change {}", last_word(&site)), move |draft| {
                let project = draft.project.clone();
                for other in &others {
                    draft.at_mut(other).and_then(|other| other.assign(project.at(&site)?));
                }
                Some(())
            });
        }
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

    pub fn problems_at(&mut self, ui: &mut Ui, site: &Site) {
        for problem in self.problems.iter().filter(|problem| problem.site == *site) {
            let (_, tint) = palette(ui).severity(problem.code.severity);
            ui.add(egui::Label::new(RichText::new(&problem.message).small().color(tint)).wrap());
            fixes::make_button(ui, self.cx, problem);
        }
    }

    pub fn fields(&mut self, ui: &mut Ui, site: &Site, value: &dyn Reflect) {
        let Some(record) = value.shape().record() else { return };
        let mut offers = Vec::new();
        for (field, (step, child)) in record.fields.iter().zip(value.children()).filter(|(field, _)| !field.hidden) {
            let is_the_prefabs =
                ["id", "parent"].contains(&field.name) && PartSite::around(site).is_some_and(|it| it.site() == *site);
            if is_the_prefabs
                || (field.name == "id" && *site == self.root && !self.others.is_empty())
                || value.downcast::<Object>().is_some_and(|object| is_beside_the_point(object, field.name))
                || value.downcast::<Clip>().is_some_and(|clip| means_nothing_to(clip, field.name))
                || does_not_apply(self.cx.project, site, value, field.name)
            {
                continue;
            }
            let site = site.join(step);
            let offer = Offer { site: site.clone(), field, value: child };
            match (step, child.shape()) {
                (Step::Field("rule_set"), _) if rule_set_of(value).is_some() => self.problems_at(ui, &site),
                _ if let Some(given) = child.downcast::<Vec<TypedArgument>>() => self.arguments(ui, &site, given),
                (Step::PAYLOAD, Shape::Record(_)) => self.fields(ui, &site, child),
                (Step::PAYLOAD, Shape::List(_)) => self.list(ui, &site, child, record.name, record.docs),
                (Step::PAYLOAD, _) => self.value(ui, &site, child, None, record.docs, &mut |_, _| {}),
                _ if self.is_only_offered(value, &offer) => offers.push(offer),
                _ => self.value(ui, &site, child, Some(&sentence(field.name)), field.docs, &mut |_, _| {}),
            }
        }
        self.offers(ui, site, &offers);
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
        if let Some(property) = self.animatable(site).filter(|_| self.can_key()) {
            key_button(ui, self.cx, &self.root, &property);
        }
        let is_own = site.path.last().is_some_and(|last| alike::OWN.iter().any(|own| *last == Step::Field(own)));
        if !is_own && !matches!(value.shape(), Shape::Record(_)) && self.is_mixed(site) {
            self.mixed_button(ui, site);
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
            Shape::Leaf(Leaf::Id(kind, id)) => self.id_field(ui, width, site, kind, &id),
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
                            self.next_focus = Some(field);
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

    /// Any name can be typed in it. It shows that name until it is left, and the id that was made of it afterwards.
    fn id_field(&mut self, ui: &mut Ui, width: f32, site: &Site, kind: Kind, id: &str) -> Response {
        let field = self.id_of(site);
        let typed = ui.data_mut(|data| data.remove_temp::<Option<String>>(field.with("typed"))).flatten();
        let typed = typed.filter(|typed| edits::id_for(typed).unwrap_or_default() == id);
        let leaf = Leaf::Id(kind, typed.as_deref().unwrap_or(id).into());
        let (response, new) = leaf_field(ui, width, field, &self.name(site), &leaf);
        let new = new.and_then(|leaf| leaf.text().map(String::from));
        if let Some(name) = new.clone() {
            let record = site.parent();
            self.cx.gesture(response.id, "Rename", move |draft| edits::rename_by_name(draft, &record, &name));
        }
        let kept = new.or(typed).filter(|_| response.has_focus());
        ui.data_mut(|data| data.insert_temp(field.with("typed"), kept));
        response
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
