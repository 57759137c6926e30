//! Draws evidence and strings, and says what the pointer did to them. The author and the player see the same board.

use egui::emath::TSTransform;
use egui::{Color32, CursorIcon, Id, Mesh, PointerButton, Pos2, Rect, Sense, Stroke, Ui, Vec2, pos2, vec2};
use throughline_schemas::content::StringShape;

use crate::graph::steer;
use crate::theme::{self, GAP, RADIUS, palette};
use crate::widgets::{distance_to_segment, landmark, named};

const CARD: Vec2 = vec2(176.0, 92.0);
const PIN: f32 = 7.0;
/// How near to a string a click must be.
const REACH: f32 = 6.0;

pub struct Note<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub text: &'a str,
    pub pin: Pos2,
    pub rim: Option<Color32>,
}

pub struct Thread {
    pub ends: [usize; 2],
    pub stroke: Stroke,
    /// What a screen reader adds to its name.
    pub remark: String,
}

pub enum CorkEvent {
    ClickNote(usize),
    ClickThread(usize),
    ClickNothing,
    /// `dropped` in the frame in which it is let go.
    Move {
        note: usize,
        to: Pos2,
        widget: Id,
        dropped: bool,
    },
    Tie([usize; 2]),
}

#[derive(Default)]
pub struct Cork {
    /// The point in the middle of the view, and the zoom. `None` until it is first framed.
    pub view: Option<(Pos2, f32)>,
    /// The size that it was last shown at, and the view that it was framed with.
    framed: (Vec2, Option<(Pos2, f32)>),
    /// The note that is being moved, and how far its pin is from the pointer.
    held: Option<(usize, Vec2)>,
}

fn card(pin: Pos2) -> Rect {
    Rect::from_min_size(pin - vec2(CARD.x / 2.0, -2.0), CARD)
}

/// A band along the points, which fades out at its edges.
fn add_string(mesh: &mut Mesh, points: &[Pos2], stroke: Stroke) {
    let (first, half) = (mesh.vertices.len() as u32, stroke.width / 2.0);
    for (at, point) in points.iter().enumerate() {
        let side = (points[(at + 1).min(points.len() - 1)] - points[at.saturating_sub(1)]).normalized().rot90();
        let across = [
            (-half - 0.5, Color32::TRANSPARENT),
            (0.5 - half, stroke.color),
            (half - 0.5, stroke.color),
            (half + 0.5, Color32::TRANSPARENT),
        ];
        for (offset, colour) in across {
            mesh.colored_vertex(*point + side * offset, colour);
        }
    }
    let quads = (1..points.len() as u32).flat_map(|at| (0..3).map(move |lane| first + 4 * (at - 1) + lane));
    mesh.indices.extend(quads.flat_map(|corner| [0, 1, 4, 1, 5, 4].map(|step| corner + step)));
}

fn passes(points: &[Pos2], point: Pos2) -> bool {
    points.windows(2).any(|ends| distance_to_segment(point, ends[0], ends[1]) <= REACH)
}

fn paint_note(ui: &Ui, note: &Note, rect: Rect, zoom: f32) {
    let (palette, painter) = (palette(ui), ui.painter());
    painter.add(
        egui::Shadow { offset: [0, 3], blur: 10, spread: 0, color: Color32::from_black_alpha(70) }
            .as_shape(rect, RADIUS),
    );
    let rim = note.rim.map_or(Stroke::new(1.0, palette.line), |colour| Stroke::new(1.5, colour));
    painter.rect(rect, RADIUS, palette.raised, rim, egui::StrokeKind::Inside);
    let inner = rect.shrink(GAP * zoom).with_min_y(rect.top() + 12.0 * zoom);
    // In steps, so that zooming does not fill the atlas with sizes.
    let size = |full: f32| (full * zoom * 2.0).round().max(2.0) / 2.0;
    let (painter, title) =
        (painter.with_clip_rect(inner.expand(1.0)), if note.title.is_empty() { note.id } else { note.title });
    let title = painter.layout(title.into(), theme::bold(size(14.0)), palette.strong, inner.width());
    let text = painter.layout(note.text.into(), egui::FontId::proportional(size(12.5)), palette.text, inner.width());
    painter.galley(inner.min + vec2(0.0, title.size().y + 2.0), text, palette.text);
    painter.galley(inner.min, title, palette.strong);
}

impl Cork {
    /// `loose` is the colour of a string that is being drawn.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        notes: &[Note],
        threads: &[Thread],
        shape: &StringShape,
        loose: Color32,
    ) -> Option<CorkEvent> {
        let area = ui.available_rect_before_wrap();
        let ground = named(ui.allocate_rect(area, Sense::click()), "Board view");
        ui.shrink_clip_rect(area);
        ui.painter().rect_filled(area, 0, palette(ui).canvas);
        let bounds = notes.iter().map(|it| card(it.pin)).reduce(Rect::union).unwrap_or(Rect::ZERO).expand(2.0 * GAP);
        let whole = (bounds.center(), (area.size() / bounds.size()).min_elem().clamp(0.05, 1.0));
        // Until the view has been moved by hand, it is fitted to each new size.
        if self.view.is_none() || (self.framed.0 != area.size() && self.framed.1 == self.view) {
            self.view = Some(whole);
            self.framed = (area.size(), self.view);
        }
        let (middle, zoom) = *self.view.insert(steer(ui, area, self.view.unwrap_or(whole)));
        let to_screen = TSTransform::new(area.center().to_vec2() - middle.to_vec2() * zoom, zoom);
        let (pointer, origin) =
            ui.input(|input| (input.pointer.latest_pos().unwrap_or_default(), input.pointer.press_origin()));
        let moved = self.held.map(|(note, offset)| (note, to_screen.inverse() * pointer + offset));
        let pin = |note: usize| to_screen * moved.filter(|it| it.0 == note).map_or(notes[note].pin, |it| it.1);
        let hang = |from: Pos2, to: Pos2| {
            Vec::from_iter(shape.points(from.into(), to.into()).into_iter().map(|[x, y]| pos2(x, y)))
        };
        let (mut event, mut mesh) = (ground.clicked().then_some(CorkEvent::ClickNothing), Mesh::default());
        // Strings run behind the cards, so that none crosses a text.
        let (behind, mut is_on_a_card) = (ui.painter().add(egui::Shape::Noop), false);
        for (at, note) in notes.iter().enumerate() {
            let rect = to_screen * card(to_screen.inverse() * pin(at));
            paint_note(ui, note, rect, zoom);
            is_on_a_card |= rect.contains(pointer);
            let body = named(
                ui.interact(rect, ui.id().with((note.id, at)), Sense::click_and_drag()),
                &format!("Evidence {}", note.id),
            );
            // A long text does not fit on the card.
            let body = if note.text.is_empty() { body } else { body.on_hover_text(note.text) };
            if body.drag_started_by(PointerButton::Primary) {
                self.held = origin.map(|origin| (at, note.pin - to_screen.inverse() * origin));
            } else if let Some((note, to)) = moved.filter(|it| it.0 == at) {
                event = Some(CorkEvent::Move { note, to, widget: body.id, dropped: !body.dragged() });
                self.held.take_if(|_| !body.dragged());
            } else if body.clicked() {
                event = Some(CorkEvent::ClickNote(at));
            }
        }
        let cards = Vec::from_iter(notes.iter().map(|note| (to_screen * card(note.pin)).expand(REACH)));
        for (at, Thread { ends: [a, b], stroke, remark }) in threads.iter().enumerate() {
            let points = hang(pin(*a), pin(*b));
            let is_under = !is_on_a_card && passes(&points, pointer) && ui.rect_contains_pointer(area);
            add_string(&mut mesh, &points, Stroke::new(stroke.width + f32::from(u8::from(is_under)), stroke.color));
            event = (ground.clicked() && is_under).then_some(CorkEvent::ClickThread(at)).or(event);
            let name = || format!("String between {} and {}{remark}", notes[*a].id, notes[*b].id);
            let in_sight = Vec::from_iter(points.iter().filter(|it| !cards.iter().any(|card| card.contains(**it))));
            let middle = in_sight.get(in_sight.len() / 2).map_or(points[points.len() / 2], |it| **it);
            landmark(ui, ("string", at), Rect::from_center_size(middle, Vec2::splat(2.0)), name);
        }
        for (at, note) in notes.iter().enumerate() {
            let head = ui.interact(
                Rect::from_center_size(pin(at), Vec2::splat(3.0 * PIN)),
                ui.id().with(("pin", at)),
                Sense::drag(),
            );
            let head = named(head.on_hover_cursor(CursorIcon::Crosshair), &format!("Pin of {}", note.id));
            if head.dragged_by(PointerButton::Primary) {
                add_string(&mut mesh, &hang(pin(at), pointer), Stroke::new(2.0, loose));
            } else if head.drag_stopped_by(PointerButton::Primary) {
                let other = notes.iter().rposition(|it| (to_screen * card(it.pin)).expand(PIN).contains(pointer));
                event = other.filter(|other| *other != at).map(|other| CorkEvent::Tie([at, other]));
            }
        }
        ui.painter().set(behind, mesh);
        for at in 0..notes.len() {
            ui.painter().circle(
                pin(at),
                PIN * zoom.max(0.6),
                palette(ui).warning,
                Stroke::new(1.0, palette(ui).canvas),
            );
        }
        self.held.take_if(|(note, _)| *note >= notes.len());
        event
    }
}
