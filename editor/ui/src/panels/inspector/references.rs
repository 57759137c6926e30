//! The form's fields that name something else: choosing that, making it in place, picking it in the level, going to it.

use egui::{Response, Ui};
use throughline_document::edits;
use throughline_schemas::content::Object;
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::{Change, Leaf};
use throughline_schemas::site::{Site, Step};

use super::form::{BUTTON, Form};
use crate::action::Action;
use crate::theme::{icon, palette};
use crate::widgets::{Among, Picked, icon_button, icon_toggle, named, pick_reference, reference_button};

const IN_LEVELS: [Kind; 5] = [Kind::Object, Kind::Volume, Kind::Door, Kind::Room, Kind::SpawnPoint];

impl Form<'_, '_> {
    /// What a reference names. Within a prefab or a rule set, that may be one of its own.
    pub fn target(&self, site: &Site, kind: Kind, id: &str) -> Option<Site> {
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

    pub fn reference(
        &mut self,
        ui: &mut Ui,
        width: f32,
        site: &Site,
        kind: Kind,
        current: &str,
        optional: bool,
    ) -> Response {
        let (target, name) = (self.target(site, kind, current), self.name(site));
        let level = self.cx.level.filter(|_| IN_LEVELS.contains(&kind));
        let width = width - BUTTON * (f32::from(target.is_some()) + f32::from(level.is_some()));
        let button = reference_button(ui, width, kind, (current, target.is_some()), optional);
        self.choose_by(ui, &button, site, kind, optional);
        if let Some(level) = level {
            let is_picking = self.cx.tools.picking.as_ref().is_some_and(|(field, _)| field == site);
            let lit = is_picking.then_some(palette(ui).accent);
            let pipette = icon_toggle(ui, icon::EYEDROPPER, &format!("Pick {name} in the level"), lit);
            if pipette.on_hover_text("Pick it in the level").clicked() {
                self.cx.tools.put_down();
                self.cx.tools.picking = (!is_picking).then(|| (site.clone(), kind));
                self.cx.actions.push(Action::View(level.clone()));
            }
        }
        self.go_to_button(ui, target, current);
        named(button, &name)
    }

    /// Opens the list of what a reference can name under a button, and carries out what is chosen there.
    pub fn choose_by(&mut self, ui: &Ui, button: &Response, site: &Site, kind: Kind, optional: bool) {
        let names = self.cx.analysis.names();
        let namespace = names.namespace_of_reference(self.cx.project, site, kind);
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
        // What is made from a name alone would not be of the sort that is asked for.
        let among = Among { names, namespace: &namespace, first, has_others, offers_new: fitting.is_none() };
        let Some(picked) = pick_reference(ui, button, &among, optional) else { return };
        let site = site.clone();
        self.cx.edit(format!("Choose {}", kind.noun()), move |draft| {
            let id = match picked {
                Picked::Nothing => return draft.change(&site, Change::Clear),
                Picked::Existing(id) => id,
                Picked::New(name) => {
                    let made = edits::create_named(draft, &namespace, &name, Some(&site))?;
                    draft.at(&made)?.identity()?.1.to_owned()
                }
            };
            draft.change(&site, Change::Set(Leaf::Id(kind, id.into())))
        });
    }
}
