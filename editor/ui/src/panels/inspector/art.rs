//! What the form knows of art: pickers for meshes, clips and parts, and the fields that a light or a camera can do without.

use egui::{Response, Ui};
use throughline_schemas::content::{ClipSource, Level, Look, Model, Object, Track};
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::{Change, Leaf};
use throughline_schemas::site::{Site, Step};

use super::form::{Form, last_word};
use crate::theme::{icon, palette};
use crate::widgets::{Choice, dropdown, named, search_popup};

impl Form<'_, '_> {
    /// `None` for any other field.
    pub fn art_picker(&mut self, ui: &mut Ui, width: f32, site: &Site, current: &Leaf) -> Option<Response> {
        let (choices, noun) = self.choices(ui, site)?;
        let palette = palette(ui);
        let (text, colour) = match choices.iter().find(|choice| choice.value == *current) {
            Some(choice) => (choice.text.clone(), if current.text() == Some("") { palette.weak } else { palette.text }),
            None => match current.text() {
                Some(text) if !text.is_empty() => (text.to_owned(), palette.warning),
                _ => (format!("Choose {noun}…"), palette.weak),
            },
        };
        let button = named(dropdown(ui, width, None, &text, colour), &self.name(site));
        if let Some(chosen) = search_popup(&button, |_| choices) {
            self.change(format!("Change {}", last_word(site)), site, Change::Set(chosen));
        }
        Some(button)
    }

    fn choices(&mut self, ui: &Ui, site: &Site) -> Option<(Vec<Choice<Leaf<'static>>>, &'static str)> {
        let (project, weak) = (self.cx.project, palette(ui).weak);
        let look = || project.get::<Look>(&site.parent());
        let own_model = || project.get::<Model>(&site.truncated(0));
        let (model, none) = match site.path[..] {
            [.., Step::Field("look"), Step::PAYLOAD] if matches!(look()?, Look::Mesh(_)) => {
                return Some((self.meshes(ui, project.get(&site.truncated(0))?), "mesh"));
            }
            [.., Step::Field("look"), Step::Field("clip")] => {
                let Look::Model { model, .. } = look()? else { return None };
                (project.find::<Model>(model).map(|(_, model)| model), Some("Its idle clip"))
            }
            [.., Step::Field("plays"), Step::PAYLOAD | Step::Field("animation" | "bone")] => {
                return self.of_a_clip(ui, site);
            }
            [Step::Field("idle" | "walk")] => (Some(own_model()?), Some("None")),
            [Step::Field("hidden_parts"), Step::Index(_)] => (Some(own_model()?), None),
            _ => return None,
        };
        let file = model.and_then(|model| self.cx.media.art(&model.file)?.ok());
        let by_name = |glyph, name: &str| Choice::new(glyph, weak, name, Leaf::Text(name.to_owned().into()));
        let Some(none) = none else {
            let parts = file.iter().flat_map(|file| file.gltf.part_names());
            return Some((parts.map(|part| by_name(icon::CUBE, part)).collect(), "part"));
        };
        let mut choices = vec![Choice::new(icon::PROHIBIT, weak, none, Leaf::Text("".into()))];
        choices.extend(file.iter().flat_map(|file| file.gltf.clip_names()).map(|clip| by_name(icon::FILM_STRIP, clip)));
        Some((choices, "clip"))
    }

    /// The animations of a clip's actor, or the bones of what it is attached to. Where no model is known, one types them.
    fn of_a_clip(&mut self, ui: &Ui, site: &Site) -> Option<(Vec<Choice<Leaf<'static>>>, &'static str)> {
        let (project, track) = (self.cx.project, site.truncated(2));
        let actor = self.cx.animator.object_of(&track).or(project.get::<Track>(&track)?.target().map(|it| it.label()));
        let (object, noun, none) = match project.get::<ClipSource>(&site.parent())? {
            ClipSource::Animation(_) => (actor?, "animation", None),
            ClipSource::Walk { .. } => (actor?, "animation", Some("Its model's walk")),
            ClipSource::Attach { to, .. } => (&**to, "bone", Some("Its origin")),
            _ => return None,
        };
        let object =
            self.cx.analysis.project.get::<Object>(self.cx.analysis.names().site(&Kind::Object.into(), object)?);
        let Look::Model { model, .. } = &object?.look else { return None };
        let (file, weak) = (self.cx.media.art(&project.find::<Model>(model)?.1.file)?.ok()?, palette(ui).weak);
        let (names, glyph) = if noun == "bone" {
            (file.gltf.node_names(), icon::BONE)
        } else {
            (file.gltf.clip_names(), icon::FILM_STRIP)
        };
        let mut choices =
            Vec::from_iter(none.map(|none| Choice::new(icon::PROHIBIT, weak, none, Leaf::Text("".into()))));
        choices
            .extend(names.into_iter().map(|name| Choice::new(glyph, weak, name, Leaf::Text(name.to_owned().into()))));
        Some((choices, noun))
    }

    /// Artists name their objects more often than their meshes, so each goes by the first node that wears it.
    fn meshes(&mut self, ui: &Ui, level: &Level) -> Vec<Choice<Leaf<'static>>> {
        let Some(Ok(file)) = self.cx.media.art(&level.scene) else { return Vec::new() };
        let mut wearers = vec![None; file.gltf.meshes.len()];
        for node in level.link.nodes.iter().rev().filter(|node| !node.name.is_empty()) {
            if let Look::Mesh(mesh) = node.look
                && let Some(wearer) = wearers.get_mut(mesh as usize)
            {
                *wearer = Some(&*node.name);
            }
        }
        let choice = |(wearer, mesh): (Option<&str>, u32)| {
            let own = file.gltf.mesh_name(mesh).unwrap_or_default();
            let choice = Choice::new(icon::CUBE, palette(ui).weak, wearer.unwrap_or(own), Leaf::Int(mesh.into()));
            if choice.text == own { choice } else { choice.remark(own) }
        };
        wearers.into_iter().zip(0..).map(choice).collect()
    }
}

/// Whether a field is not set, and means nothing to a light or a camera.
pub fn is_beside_the_point(object: &Object, field: &str) -> bool {
    let is_unset = match field {
        "transparency" => object.transparency == 0.0,
        "colour" => object.instance().is_some(),
        "solid" => !object.solid,
        "text" => object.text.is_empty(),
        "reach" => object.interactions.is_empty(),
        "grab_hints" => object.grab_hints.is_empty(),
        "surface" => object.surface.is_none(),
        "terminal" => object.terminal.is_none(),
        _ => false,
    };
    is_unset && matches!(object.look, Look::Light(_) | Look::Camera(_) | Look::Prefab(_))
}
