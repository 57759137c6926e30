//! The project's prefabs and the library's, as thumbnails to drag into a level.

use std::borrow::Cow;
use std::collections::HashMap;

use egui::{DragAndDrop, Rect, Ui, vec2};
use throughline_document::edits::clipboard::Destination;
use throughline_document::edits::prefab::library::{adopt, library};
use throughline_render::{Art, Colours, Orbit, Picture, Pose, Scene, Style, View};
use throughline_schemas::Project;
use throughline_schemas::content::Prefab;
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::Panel;
use crate::action::Action;
use crate::commands::Command;
use crate::context::Cx;
use crate::controls::{DraggedPrefab, menu_items};
use crate::state::State;
use crate::theme::{icon, palette};
use crate::viewport::Screen;
use crate::widgets::{self, empty_state, filter_field, matches_filter, text_button, toolbar};

const HINT: &str = "Drag a prefab into the level to place it  ·  double-click to edit it";
const ADOPT: &str = "Copy into the project";

#[derive(Default)]
pub struct PrefabBrowser {
    filter: String,
    /// Of the prefabs that were in view in the last frame, by their ids.
    thumbnails: HashMap<String, Thumbnail>,
}

#[derive(Default)]
struct Thumbnail {
    art: Art,
    screen: Option<Screen>,
}

struct Offer<'a> {
    site: Site,
    prefab: &'a Prefab,
    /// Otherwise it is the library's.
    is_own: bool,
}

impl Panel for PrefabBrowser {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        cx.hint = Some(HINT);
        toolbar(ui, |ui| {
            filter_field(ui, &mut self.filter, "Search the prefabs", 220.0);
            if widgets::from_the_right(ui, |ui| text_button(ui, icon::PLUS, "New prefab")).clicked() {
                cx.run(Command::NewPrefab);
            }
        });
        let project = cx.project;
        let own = project.all::<Prefab>().map(|(site, prefab)| Offer { site, prefab, is_own: true });
        let others = library().all::<Prefab>().filter(|(_, it)| project.find::<Prefab>(&it.id).is_none());
        let mut offers = Vec::from_iter(own.chain(others.map(|(site, prefab)| Offer { site, prefab, is_own: false })));
        offers.retain(|it| matches_filter(&it.prefab.id, &self.filter));
        // One of the library's keeps its place when it is first used.
        offers.sort_by_key(|it| (library().find::<Prefab>(&it.prefab.id).is_some(), &*it.prefab.id));
        if offers.is_empty() {
            return empty_state(ui, icon::MAGNIFYING_GLASS, "No prefab matches.", |_| {});
        }
        let mut earlier = std::mem::take(&mut self.thumbnails);
        widgets::tiles(ui, &offers, |ui, offer| {
            let (id, mut thumbnail) =
                earlier.remove_entry(&*offer.prefab.id).unwrap_or((offer.prefab.id.to_string(), Thumbnail::default()));
            offer.show(ui, cx, &mut thumbnail);
            self.thumbnails.insert(id, thumbnail);
        });
    }

    fn selection<'a>(&self, state: &'a State) -> Cow<'a, [Site]> {
        state.selection.iter().filter(|site| state.project().get::<Prefab>(site).is_some()).cloned().collect()
    }

    fn paste_destination(&self, _: &State) -> Option<Destination> {
        Some(Destination::among(Vec::new()))
    }
}

impl Offer<'_> {
    fn show(&self, ui: &mut Ui, cx: &mut Cx, thumbnail: &mut Thumbnail) {
        let Self { site, prefab, is_own } = self;
        let id = egui::Id::new(("prefab", &*prefab.id));
        let (tile, picture) = widgets::tile(ui, id, "Prefab", &prefab.id, *is_own && cx.is_selected(site));
        thumbnail.paint(ui, cx, if *is_own { cx.document.project() } else { library() }, site, picture);
        if !is_own {
            widgets::paint_icon(ui, picture.left_top() + vec2(11.0, 11.0), icon::BOOKS, palette(ui).weak);
        } else if let Some(problem) = cx.analysis.worst(site) {
            widgets::problem_badge(ui, picture.right_top() + vec2(-11.0, 11.0), problem, &prefab.id);
        }

        if tile.drag_started_by(egui::PointerButton::Primary) {
            DragAndDrop::set_payload(ui.ctx(), DraggedPrefab(prefab.id.clone()));
        } else if tile.double_clicked() {
            self.open(cx);
        } else if *is_own && (tile.clicked() || tile.secondary_clicked()) {
            cx.select(vec![site.clone()]);
        }
        let origin = if *is_own { "" } else { "From the library. Using it copies it into the project." };
        let about = Vec::from_iter([&*prefab.id, &prefab.notes, origin].into_iter().filter(|it| !it.is_empty()));
        tile.on_hover_text(about.join("\n")).context_menu(|ui| {
            if *is_own {
                menu_items(ui, cx, &[Command::Rename, Command::Duplicate, Command::Delete]);
            } else if text_button(ui, icon::BOOKS, ADOPT).clicked() {
                self.open(cx);
            }
        });
    }

    fn open(&self, cx: &mut Cx) {
        let id = self.prefab.id.clone();
        if !self.is_own {
            let id = id.clone();
            cx.edit(ADOPT, move |draft| adopt(draft, &id));
        }
        cx.actions.push(Action::Open(Kind::Prefab, id.to_string()));
    }
}

impl Thumbnail {
    fn paint(&mut self, ui: &Ui, cx: &mut Cx, project: &Project, site: &Site, rect: Rect) {
        let Some(laid_out) = cx.layouts.of(project, site, false) else { return };
        self.art.update(project, &laid_out.level, &mut |file| cx.media.art(file));
        let (pose, size) = (Pose::default(), <[f32; 2]>::from(rect.size()).into());
        let scene = Scene::new(site, &laid_out.level, &pose, &self.art, &|_, _| (false, false));
        let mut orbit = Orbit { yaw: 0.55, pitch: -0.35, ..Orbit::default() };
        orbit.frame(View::Perspective, size, &scene.outline(false), 1e-3);
        let colours = Colours { background: palette(ui).canvas.to_normalized_gamma_f32(), ..Style::default().colours };
        let picture = Picture::of(&scene, &orbit.lens(View::Perspective, size), &Style { colours, ..Style::default() });
        if let Some(gpu) = cx.gpu.as_deref_mut() {
            gpu.paint(ui, rect, &mut self.screen, picture.finish());
        }
    }
}
