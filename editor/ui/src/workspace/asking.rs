//! The prompt for a call of one of the game's functions, which the preview waits at whatever is on show.

use egui::{Align2, Frame, Key, RichText};
use throughline_runtime::Value;
use throughline_schemas::content::{Function, Literal, ValueType};
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::{Change, Reflect, Shape};

use crate::context::Cx;
use crate::theme::{self, GAP, palette};
use crate::widgets::{from_the_right, leaf_field, primary_button};

const WIDTH: f32 = 280.0;

/// What has been typed so far, and whether it is to be kept.
#[derive(Clone)]
struct Reply {
    value: Literal,
    is_kept: bool,
}

fn blank(of: ValueType) -> Literal {
    match of {
        ValueType::Bool => Literal::Bool(true),
        ValueType::Int => Literal::Int(0),
        ValueType::Number => Literal::Number(0.0),
        _ => Literal::Text(String::new()),
    }
}

pub fn show(ctx: &egui::Context, cx: &mut Cx) {
    let Some(asked) = cx.preview.as_deref().and_then(|preview| preview.recording.asked()).cloned() else { return };
    let Some(site) = cx.analysis.names().site(&Kind::Function.into(), &asked.function).cloned() else { return };
    let Some(function) = cx.project.get::<Function>(&site) else { return };
    // One that has just been kept reaches the run only once it is checked.
    if let (Some(stand_in), Some(preview)) = (&function.stand_in, cx.preview.as_deref_mut()) {
        return preview.answer(&Value::from_literal(stand_in));
    }
    let call =
        format!("{}({})", asked.function, Vec::from_iter(asked.arguments.iter().map(Value::to_string)).join(", "));
    let id = egui::Id::new(("asked", &asked.function));
    let known = ctx.data(|data| data.get_temp::<Reply>(id)).filter(|it| it.value.value_type() == function.returns);
    let mut reply = known.unwrap_or(Reply { value: blank(function.returns), is_kept: false });

    let area =
        egui::Area::new(egui::Id::new("asked")).anchor(Align2::CENTER_TOP, [0.0, 96.0]).order(egui::Order::Foreground);
    let shown = area.show(ctx, |ui| {
        Frame::popup(ui.style()).inner_margin(1.5 * GAP).show(ui, |ui| form(ui, &call, &mut reply)).inner
    });
    if shown.inner {
        cx.preview.as_deref_mut().into_iter().for_each(|preview| preview.answer(&Value::from_literal(&reply.value)));
        if std::mem::take(&mut reply.is_kept) {
            let stand_in = Some(reply.value.clone());
            cx.edit("Keep a stand-in", move |draft| draft.get_mut::<Function>(&site).map(|it| it.stand_in = stand_in));
        }
    }
    ctx.data_mut(|data| data.insert_temp(id, reply));
}

/// Returns whether the reply was given.
fn form(ui: &mut egui::Ui, call: &str, reply: &mut Reply) -> bool {
    ui.set_width(WIDTH);
    ui.spacing_mut().item_spacing.y = GAP;
    ui.weak("The game is asked");
    ui.label(RichText::new(call).font(theme::bold(13.0)).color(palette(ui).strong));
    let (mut new, mut is_entered) = (None, false);
    if let Literal::Bool(truth) = &mut reply.value {
        ui.horizontal(|ui| [(true, "True"), (false, "False")].map(|(it, word)| ui.radio_value(truth, it, word)));
    } else if let Some(Shape::Leaf(leaf)) = reply.value.child(0).map(Reflect::shape) {
        let (field, typed) = leaf_field(ui, WIDTH, ui.id().with("answer"), "The answer", &leaf);
        (new, is_entered) = (typed, field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)));
    }
    if let (Some(new), Some(value)) = (new, reply.value.child_mut(0)) {
        value.change(Change::Set(new));
    }
    let is_clicked = ui.horizontal(|ui| {
        ui.checkbox(&mut reply.is_kept, "Always answer so")
            .on_hover_text("Keep it with the project, as the function's stand-in");
        from_the_right(ui, |ui| primary_button(ui, "Answer", true).clicked())
    });
    is_clicked.inner || is_entered
}
