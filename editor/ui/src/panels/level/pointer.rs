//! What the pointer does in a level's view: selecting and dragging.

use std::rc::Rc;

use egui::{PointerButton, Pos2, Rect, Response, Ui};
use glam::Vec3;
use throughline_document::edits::place::Piece;
use throughline_render::{Body, Scene, Thing};
use throughline_schemas::content::{Object, Property, Vector};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::LevelView;
use super::drag::{Drag, Grip, Subject};
use super::flying::is_orbiting;
use super::gizmo::{self, Handle};
use super::walks::Reroute;
use crate::context::{Cx, adds_to_selection};
use crate::state::Keying;
use crate::viewport::Lens;
use crate::widgets::paint_marquee;

pub enum Gesture {
    Transform(Rc<Drag>),
    /// A volume or a room is drawn out from this corner, or a link from this end.
    Draw(Piece, Vec3),
    /// The field of a link's end, and where that was.
    LinkEnd(Site, Vec3),
    /// From this corner, on top of what was selected before.
    Marquee(Pos2, Vec<Site>),
}

/// What one frame of the view has worked out.
pub struct Sight<'a> {
    pub site: &'a Site,
    pub scene: &'a Scene<'a>,
    pub lens: Lens,
    pub selected: &'a [&'a Thing<'a>],
    pub handles: &'a [Handle],
}

impl<'a> Sight<'a> {
    /// What a click on a thing selects: an instance first, and its parts once it or one of them is selected.
    pub fn first_choice(&self, cx: &Cx, thing: &'a Thing<'a>) -> &'a Thing<'a> {
        let whole = self.scene.whole(thing);
        if self.scene.site_of(whole).is_some_and(|site| cx.selected_within(&site).is_empty()) { whole } else { thing }
    }

    /// Whether something other than a track that takes keys has changed how an object is shown. A drag would then save
    /// a passing pose as the way that it starts.
    fn is_driven(&self, cx: &Cx, keying: &Keying, thing: &Thing, property: &Property) -> bool {
        let stored = self.scene.site_of(thing).and_then(|site| cx.project.get::<Object>(&site));
        let (Body::Object(shown), Some(stored)) = (&thing.body, stored) else { return false };
        shown.get(property) != stored.get(property) && !keying.takes(cx.project, thing.id, property)
    }

    fn drag(&self, cx: &mut Cx, things: &[&Thing], grip: Grip, anchor: Vec3, pointer: Pos2) -> Option<Gesture> {
        // What rides on another of them moves with that one.
        let ids: std::collections::HashSet<_> =
            things.iter().filter(|it| it.kind() == Kind::Object).map(|it| it.id).collect();
        let parent_of = |thing: &Thing| match &thing.body {
            Body::Object(object) => object.parent.clone(),
            Body::Volume(volume) => volume.parent.clone(),
            _ => None,
        };
        let is_carried = |thing: &Thing| {
            let above = std::iter::successors(parent_of(thing), |id| parent_of(self.scene.find(Kind::Object, id)?));
            ids.len() + usize::from(thing.kind() != Kind::Object) > 1
                && above.take(self.scene.things.len()).any(|id| ids.contains(&*id))
        };
        let (moved, keying): (Vec<_>, _) = (things.iter().filter(|it| !is_carried(it)).collect(), cx.animator.keying());
        for property in grip.properties(things.len()) {
            if let Some(thing) = moved.iter().find(|thing| self.is_driven(cx, &keying, thing, property)) {
                let remedy =
                    if cx.preview.is_some() { "Stop the game" } else { "Turn on auto-key, or close the banner," };
                cx.notify(format!("The {} of {} is being animated. {remedy} to change it", property.name(), thing.id));
                return None;
            }
        }
        let walks = Reroute::all(cx, self, &moved);
        let subjects = moved.into_iter().filter_map(|thing| {
            Some(Subject { site: self.scene.site_of(thing)?, parent: thing.parent, placement: thing.placement() })
        });
        let start = self.lens.ray(pointer);
        Some(Gesture::Transform(Rc::new(Drag { grip, anchor, start, subjects: subjects.collect(), keying, walks })))
    }

    fn begin(&self, ui: &Ui, cx: &mut Cx, pointer: Pos2) -> Option<Gesture> {
        if let Some(piece) = cx.tools.placing {
            let floor = self.floor(pointer, cx.tools.grid(ui))?;
            let from =
                if self.drawing_plane() == Vec3::Y { floor } else { self.corner(pointer, floor, cx.tools.grid(ui))? };
            return Some(Gesture::Draw(piece, from));
        }
        if let Some(handle) = gizmo::under(self.handles, pointer) {
            if let Grip::End(field) = handle.grip {
                return Some(Gesture::LinkEnd(self.scene.site_of(self.selected.first()?)?.join(field), handle.anchor));
            }
            return self.drag(cx, self.selected, handle.grip, handle.anchor, pointer);
        }
        let (ray, adding) = (self.lens.ray(pointer), adds_to_selection(ui));
        let is_selected = |thing: &Thing| self.selected.iter().any(|it| std::ptr::eq(*it, thing));
        let hits = self.scene.under(&ray);
        // Rooms and art are most of the picture, so dragging on any that is not selected draws a box instead.
        let wholes = hits.iter().map(|(thing, distance)| (self.scene.whole(thing), *distance));
        let grabbed = hits
            .iter()
            .copied()
            .chain(wholes.clone())
            .find(|(thing, _)| is_selected(thing))
            .or(wholes.clone().next().filter(|(it, _)| it.kind() != Kind::Room && !it.is_art()));
        let Some((thing, distance)) = grabbed.filter(|_| !ui.input(|input| input.modifiers.shift)) else {
            return Some(Gesture::Marquee(pointer, if adding { cx.selection.to_vec() } else { Vec::new() }));
        };
        let grip = Grip::Glide(if self.lens.is_flat() { self.lens.forward() } else { Vec3::Y });
        if is_selected(thing) {
            return self.drag(cx, self.selected, grip, ray.at(distance), pointer);
        }
        cx.select(self.scene.site_of(thing).into_iter().collect());
        self.drag(cx, &[thing], grip, ray.at(distance), pointer)
    }

    /// Clicking again where several things overlap goes on to the next.
    fn pick(&self, cx: &Cx, pointer: Pos2, cycle: bool) -> Option<Site> {
        let hits = self.scene.under(&self.lens.ray(pointer));
        let choice = |thing| if cycle { self.first_choice(cx, thing) } else { self.selected_or_whole(thing) };
        let mut sites: Vec<_> = hits.iter().filter_map(|(thing, _)| self.scene.site_of(choice(thing))).collect();
        // From the last of an instance's parts, it goes back to the instance.
        sites.extend(hits.first().and_then(|(thing, _)| self.scene.site_of(self.scene.whole(thing))));
        let mut seen = std::collections::HashSet::new();
        sites.retain(|site| seen.insert(site.clone()));
        let current = sites.iter().position(|site| cycle && cx.selection == std::slice::from_ref(site));
        let is_entered = |index: usize| index > 0 && sites[index].contains(&sites[0]);
        sites.get(current.filter(|it| !is_entered(*it)).map_or(0, |index| (index + 1) % sites.len())).cloned()
    }

    fn selected_or_whole(&self, thing: &'a Thing<'a>) -> &'a Thing<'a> {
        if self.selected.iter().any(|it| std::ptr::eq(*it, thing)) { thing } else { self.scene.whole(thing) }
    }
}

impl LevelView {
    pub(super) fn edit_by_pointer(&mut self, ui: &Ui, cx: &mut Cx, response: &Response, sight: &Sight) {
        if response.drag_started_by(PointerButton::Primary) && !is_orbiting(ui, response) {
            // In a slow frame, a drag from another panel can seem to start here.
            let origin = ui.input(|input| input.pointer.press_origin()).filter(|it| response.rect.contains(*it));
            self.gesture = origin.and_then(|origin| sight.begin(ui, cx, origin));
        }
        if !response.dragged_by(PointerButton::Primary)
            && let Some(Gesture::Draw(..)) = self.gesture.take()
        {
            cx.tools.placing = None;
        }
        let Some(pointer) = response.interact_pointer_pos() else { return };
        let (grid, ray) = (cx.tools.grid(ui), sight.lens.ray(pointer));
        match &self.gesture {
            Some(Gesture::Transform(drag)) => {
                let drag = drag.clone();
                cx.gesture(response.id, drag.grip.verb(), move |draft| drag.apply(draft, ray, grid));
            }
            &Some(Gesture::Draw(piece, from)) => sight.draw(cx, response.id, piece, from, pointer, grid),
            Some(Gesture::LinkEnd(field, from)) => {
                let (field, to) = (field.clone(), sight.link_end(pointer, *from, grid).unwrap_or(*from));
                cx.gesture(response.id, "Move a link's end", move |draft| {
                    draft.get_mut::<Vector>(&field).map(|end| *end = to.into())
                });
            }
            Some(Gesture::Marquee(corner, before)) => {
                let area = Rect::from_two_pos(*corner, pointer);
                paint_marquee(ui, area);
                let is_within = |point| sight.lens.project(point).is_some_and(|point| area.contains(point));
                let enclosed = sight.scene.things.iter().filter(|it| it.is_solid() && !it.locked).filter(|thing| {
                    match thing.kind() {
                        Kind::Room => thing.corners().into_iter().all(is_within),
                        _ => is_within(thing.box_transform().translation.into()),
                    }
                });
                // A part stands for its instance.
                let sites = enclosed.filter_map(|thing| Some(sight.scene.site_of(thing)?.truncated(2)));
                cx.select(sites.chain(before.clone()).collect());
            }
            None if response.clicked() && cx.tools.placing.is_some() => self.place_by_click(cx, sight, pointer, grid),
            None if response.clicked() => {
                let adding = adds_to_selection(ui);
                if adding || gizmo::under(sight.handles, pointer).is_none() {
                    cx.click_select(ui, sight.pick(cx, pointer, !adding).into_iter().collect());
                }
            }
            None if response.secondary_clicked() && !self.has_flown => {
                if let Some(site) = sight.pick(cx, pointer, false).filter(|site| !cx.is_selected(site)) {
                    cx.select(vec![site]);
                }
            }
            None => {}
        }
    }
}
