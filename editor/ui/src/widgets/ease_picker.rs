//! Choosing an ease by its picture.

use egui::{Popup, Rect, Response, Sense, Stroke, Ui, WidgetInfo, WidgetType, vec2};
use throughline_runtime::internal::ease as progress;
use throughline_schemas::content::{Ease, Easing};
use throughline_schemas::id::Kind;

use super::dropdown;
use crate::theme::{self, RADIUS, palette};

const TILE: egui::Vec2 = vec2(46.0, 38.0);
const EASINGS: [Easing; 10] = {
    use Easing::*;
    [Sine, Quad, Cubic, Quart, Quint, Expo, Circ, Back, Elastic, Bounce]
};

fn name(ease: &Ease) -> String {
    match ease {
        Ease::Linear => "Linear".into(),
        Ease::Step => "Step".into(),
        Ease::In(easing) => format!("{easing:?} in"),
        Ease::Out(easing) => format!("{easing:?} out"),
        Ease::InOut(easing) => format!("{easing:?} in-out"),
        Ease::Bezier { .. } => "Bézier".into(),
        Ease::Hermite { .. } => "Hermite".into(),
    }
}

fn thumbnail(ui: &Ui, rect: Rect, ease: &Ease) {
    let points = (0..=40)
        .map(|step| f64::from(step) / 40.0)
        .map(|t| rect.lerp_inside(vec2(t as f32, 1.0 - progress(ease, t) as f32)));
    ui.painter().line(points.collect(), Stroke::new(1.3, palette(ui).kind(Kind::Timeline)));
}

pub fn ease_picker(ui: &mut Ui, width: f32, current: &Ease) -> (Response, Option<Ease>) {
    let button = dropdown(ui, width, Some(("", Default::default())), &name(current), palette(ui).text);
    thumbnail(ui, Rect::from_center_size(button.rect.left_center() + vec2(13.0, 0.0), vec2(13.0, 11.0)), current);

    let mut chosen = None;
    Popup::menu(&button).show(|ui| {
        let mut tile = |ui: &mut Ui, ease: Ease| {
            let (palette, (rect, response)) = (palette(ui), ui.allocate_exact_size(TILE, Sense::click()));
            let is_current = name(&ease) == name(current);
            response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_current, name(&ease)));
            let fill = if response.hovered() { palette.hovered } else { palette.panel };
            ui.painter().rect_filled(rect, RADIUS, if is_current { palette.selected } else { fill });
            thumbnail(ui, rect.shrink2(vec2(8.0, 10.0)), &ease);
            chosen = chosen.take().or(response.on_hover_text(name(&ease)).clicked().then_some(ease));
        };
        let caption = |ui: &mut Ui, text: String| {
            ui.add_sized([TILE.x, 14.0], egui::Label::new(egui::RichText::new(text).font(theme::small()).weak()))
        };
        let plain = [
            Ease::Linear,
            Ease::Step,
            Ease::Bezier { x1: 0.25, y1: 0.0, x2: 0.75, y2: 1.0 },
            Ease::Hermite { leave: vec![], arrive: vec![] },
        ];
        egui::Grid::new("eases").spacing([3.0, 3.0]).min_row_height(0.0).show(ui, |ui| {
            ui.label("");
            for ease in plain.iter() {
                caption(ui, name(ease));
            }
            ui.end_row();
            ui.label("");
            for ease in plain {
                tile(ui, ease);
            }
            ui.end_row();
            ui.label("");
            for easing in EASINGS.iter() {
                caption(ui, format!("{easing:?}"));
            }
            ui.end_row();
            for (title, shape) in [("In", Ease::In as fn(_) -> _), ("Out", Ease::Out), ("In-out", Ease::InOut)] {
                caption(ui, title.into());
                for easing in EASINGS {
                    tile(ui, shape(easing));
                }
                ui.end_row();
            }
        });
    });
    (button, chosen)
}
