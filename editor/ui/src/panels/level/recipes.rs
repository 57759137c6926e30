//! Following a recipe in a level: a few names in a dialog, and a click for each thing that it places.

use egui::{CursorIcon, Frame, Key, Modal, Pos2, Response, Ui, vec2};
use glam::Vec3;
use throughline_document::edits::id_for;
use throughline_document::edits::recipes::{Recipe, Spot};
use throughline_render::Body;
use throughline_schemas::prefab::PartSite;

use super::overlay::tag;
use super::pointer::Sight;
use crate::commands::Command;
use crate::context::Cx;
use crate::state::Following;
use crate::theme::{GAP, palette};
use crate::widgets::dialog::{footer, heading, way_out};
use crate::widgets::{named, text_edit};

pub const COMMANDS: [Command; 3] = [Command::AddTalker, Command::AddFetchQuest, Command::AddLockedDoor];
const MOST_THINGS: u32 = 20;
/// A thing that is longer than this in metres, as a piece of wall is, is scenery and takes no part.
const LARGEST_PROP: f32 = 3.5;

/// `first` is the spot that was right-clicked, if the command came from there.
pub fn begin(cx: &mut Cx, command: Command, first: Option<Spot>) {
    let recipe = match command {
        Command::AddTalker => Recipe::Talker { name: String::new(), line: String::new() },
        Command::AddFetchQuest => Recipe::Fetch { giver: String::new(), thing: String::new(), count: 3 },
        _ => Recipe::LockedDoor { key: String::new() },
    };
    cx.tools.put_down();
    cx.tools.recipe = Some(Following { recipe, spots: first.into_iter().collect(), is_named: false });
}

impl Sight<'_> {
    /// The floor under a point of the screen, with the prop or the figure that is there, if there is one.
    pub fn spot(&self, pointer: Pos2, grid: Option<f32>) -> Option<Spot> {
        let ray = self.lens.ray(pointer);
        let faces_up = self.scene.surface_under(&ray, |_| false).is_none_or(|it| it.normal.y > 0.5);
        let hits = self.scene.under(&ray);
        let object = hits.iter().find_map(|(thing, _)| {
            let Body::Object(object) = &thing.body else { return None };
            let size = thing.box_transform().matrix3.abs() * Vec3::ONE;
            // The top of a door, seen from above, is no floor.
            let is_a_floor = object.solid && faces_up && size.y < 2.0 * size.x.min(size.z);
            let is_a_prop = size.max_element() < LARGEST_PROP && !is_a_floor && !thing.is_mark();
            Some(self.scene.site_of(thing).filter(|site| is_a_prop && PartSite::around(site).is_none()))
        });
        Some(Spot { floor: self.floor(pointer, grid)?, object: object.flatten() })
    }
}

/// Returns whether a recipe has the pointer.
pub fn follow(ui: &Ui, cx: &mut Cx, response: &Response, sight: &Sight) -> bool {
    let (grid, palette) = (cx.tools.grid(ui), palette(ui));
    let Some(mut following) = cx.tools.recipe.take() else { return false };
    if !following.is_named {
        let body = following.recipe.known_body(cx.project, sight.site);
        if !ask(ui, &mut following, body.is_some()) {
            return true;
        }
        if let Some(body) = following.recipe.known_body(cx.project, sight.site).filter(|_| following.is_named) {
            following.spots = vec![body];
        }
    }
    let Following { recipe, spots, is_named } = &mut following;
    let wanted = recipe.spots();
    for point in spots.iter().filter_map(|spot| sight.lens.project(spot.floor)) {
        ui.painter().circle(point, 5.0, palette.accent, (1.5, palette.strong));
    }
    if *is_named && let Some(next) = wanted.get(spots.len()) {
        let pointer = response.hover_pos();
        let spot = pointer.and_then(|pointer| sight.spot(pointer, grid));
        let taken = spot.as_ref().and_then(|it| cx.project.at(it.object.as_ref()?)?.identity());
        let text =
            taken.map_or_else(|| format!("Click to place {next}"), |(_, id)| format!("Click to use {id} as {next}"));
        tag(ui, pointer.map_or(response.rect.center(), |it| it - vec2(0.0, 3.0 * GAP)), &text, palette.strong);
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        let is_new = |spot: &Spot| spot.object.is_none() || spots.iter().all(|it| it.object != spot.object);
        let clicked = spot.filter(|spot| response.clicked() && is_new(spot));
        spots.extend(clicked);
    }
    if *is_named && spots.len() >= wanted.len() {
        let (level, title) = (sight.site.clone(), recipe.title());
        cx.edit(title, move |draft| following.recipe.make(draft, &level, &following.spots));
        cx.notify(format!("{title} is ready. Press F5 to try it"));
    } else {
        cx.tools.recipe = Some(following);
    }
    true
}

/// Returns `false` if it is cancelled.
fn ask(ui: &Ui, following: &mut Following, is_there: bool) -> bool {
    let modal = Modal::new(egui::Id::new("recipe")).frame(Frame::window(&ui.ctx().global_style()));
    let shown = modal.show(ui.ctx(), |ui| {
        ui.set_width(420.0);
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        let title = following.recipe.title();
        let (about, fields, count) = match &mut following.recipe {
            Recipe::Talker { name, line } => (
                "It makes a character, a figure to click, and a dialogue to go on writing in.",
                vec![("Who they are", "Old Tom", name), ("What they say", "Mind the tide.", line)],
                None,
            ),
            Recipe::Fetch { giver, thing, count } => (
                "It makes someone who asks, things to pick up in any order, a quest and its dialogue.",
                vec![("Who asks", "Old Tom", giver), ("What is to be found", "Silver bell", thing)],
                Some(count),
            ),
            Recipe::LockedDoor { key } => (
                "It makes a door that opens only for whoever has picked up its key.",
                vec![("What the key is called", "Iron key", key)],
                None,
            ),
        };
        heading(ui, title, about);
        let mut first_empty = None;
        for (label, example, text) in fields {
            ui.weak(label);
            let field = named(ui.add(text_edit(text).hint_text(example).desired_width(f32::INFINITY)), label);
            first_empty = first_empty.or(id_for(text).is_none().then_some(field));
        }
        if let Some(count) = count {
            ui.horizontal(|ui| {
                ui.weak("How many");
                named(ui.add(egui::DragValue::new(count).range(1..=MOST_THINGS)), "How many");
            });
        }
        if is_there {
            ui.weak("They are in this level already, so this is added to what they say.");
        }
        // Enter goes on to what is still to be filled in.
        let is_unfocused = ui.memory(|memory| memory.focused().is_none()) || ui.input(|it| it.key_pressed(Key::Enter));
        if let Some(field) = first_empty.as_ref().filter(|_| is_unfocused && !ui.is_sizing_pass()) {
            field.request_focus();
        }
        let confirm = if following.spots.len() < following.recipe.spots().len() { "Place" } else { "Make" };
        following.is_named = footer(ui, confirm, first_empty.is_none(), |ui| _ = way_out(ui, "Cancel"));
    });
    following.is_named || !shown.should_close()
}
