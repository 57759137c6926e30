//! A minigame's editor: for each of its maps, the phases of a match and the volumes that drive them.

mod steps;

use egui::{
    Align, Align2, Color32, Layout, Rect, RichText, ScrollArea, Sense, Shape, Stroke, Ui, UiBuilder, pos2, vec2,
};
use throughline_runtime::internal::{Hook, Occasion};
use throughline_runtime::{Arena, Scoreboard};
use throughline_schemas::content::{Minigame, Phase};
use throughline_schemas::id::Kind;
use throughline_schemas::problem::Problem;
use throughline_schemas::site::Site;

use self::steps::{Stage, Step};
use super::Panel;
use crate::commands::Command;
use crate::context::Cx;
use crate::controls::{command_button, fixes};
use crate::preview::clock;
use crate::state::State;
use crate::theme::{self, GAP, RADIUS, ROW, icon, kind_icon, palette};
use crate::widgets::{self, capitalised, icon_text, landmark, named, summary, toolbar};

const HINT: &str =
    "Click a volume to go to its hook  ·  tag volumes minigame=ID, map=NAME and variant=NAME to make maps";
const CARD_WIDTH: f32 = 168.0;
/// The room between two cards, which the arrow takes.
const ARROW: f32 = 14.0;

pub struct MinigameView {
    site: Site,
    /// The name of the map on show.
    map: String,
}

impl Panel for MinigameView {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let site = &self.site;
        cx.hint = Some(HINT);
        let analysis = cx.analysis;
        let program = analysis.program.compiled();
        let minigame = analysis.project.get::<Minigame>(site).and_then(|it| program.find(&it.id));
        let maps: Vec<_> = minigame.into_iter().flat_map(|it| program.minigames.maps_of(it)).collect();
        let Some(&shown) = maps.iter().find(|map| *program.minigames.maps[**map].name == *self.map).or(maps.first())
        else {
            return;
        };
        toolbar(ui, |ui| {
            for map in maps {
                let (name, problem) = (&*program.minigames.maps[map].name, analysis.worst(&analysis.site_of_map(map)));
                let label = if name.is_empty() { "Its only map" } else { name };
                let plain = (kind_icon(Kind::Level), palette(ui).weak);
                let (glyph, tint) = problem.map_or(plain, |it| palette(ui).severity(it.code.severity));
                let button = egui::Button::selectable(map == shown, (icon_text(glyph, tint), label));
                if named(ui.add(button), &format!("Map {label}")).clicked() {
                    self.map = name.into();
                }
            }
            widgets::from_the_right(ui, |ui| command_button(ui, cx, Command::FillQueue));
        });

        let ground = ui.available_rect_before_wrap();
        ui.painter().rect_filled(ground, 0, palette(ui).canvas);
        if ui.interact(ground, ui.id().with("ground"), Sense::click()).clicked() {
            cx.select(vec![site.clone()]);
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let inner = ui.available_rect_before_wrap().shrink2(vec2(2.0 * GAP, GAP));
            let (steps, arena) = (steps::of(analysis, shown), &program.minigames.maps[shown].arena);
            ui.scope_builder(
                UiBuilder::new().max_rect(inner.with_max_x(inner.right().min(inner.left() + 980.0))),
                |ui| {
                    diagram(ui, cx, &steps, arena);
                },
            );
        });
    }

    fn asset(&self, _: &State) -> Option<Site> {
        Some(self.site.clone())
    }
}

impl MinigameView {
    pub fn new(site: Site) -> Self {
        Self { site, map: String::new() }
    }
}

/// The three columns of a row: its card, what brings it about, and what it sets off.
fn columns(ui: &Ui) -> [Rect; 3] {
    let row = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), ROW));
    let (card, rest) = row.split_left_right_at_x(row.left() + CARD_WIDTH);
    let (causes, effects) = rest.with_min_x(rest.left() + 2.0 * GAP).split_left_right_at_fraction(0.58);
    [card, causes, effects.with_min_x(effects.left() + GAP)]
}

fn diagram(ui: &mut Ui, cx: &mut Cx, steps: &[Step], arena: &Arena) {
    ui.spacing_mut().item_spacing = vec2(GAP / 2.0, 0.0);
    for (column, title) in columns(ui).into_iter().zip(["Phase", "Brought about by", "Sets off"]) {
        widgets::paint_text(ui, column, title, theme::bold(11.0), palette(ui).weak);
    }
    ui.add_space(ROW);

    let mut above: Option<Rect> = None;
    for step in steps {
        let [place, causes, effects] = columns(ui);
        let game = cx.preview.as_ref().and_then(|it| it.session().matches().find(|game| game.arena == arena));
        card(ui, place, step, game.as_ref());
        if let Some(above) = above.replace(place) {
            arrow(ui, above, place, step);
        }

        let wrapped = Layout::left_to_right(Align::Center).with_main_wrap(true);
        let [mut causes, mut effects] = [causes, effects].map(|rect| {
            let mut column =
                ui.new_child(UiBuilder::new().id_salt((step.stage, rect.left() as i32)).max_rect(rect).layout(wrapped));
            column.spacing_mut().item_spacing.y = 3.0;
            column
        });
        show_causes(&mut causes, cx, step);
        for hook in step.followers.iter() {
            chip(&mut effects, cx, hook, None, &format!("{} sets off", step.stage.name()));
        }
        ui.advance_cursor_after_rect(place.union(causes.min_rect()).union(effects.min_rect()));
        ui.add_space(ARROW);
    }
}

fn fault_colour(ui: &Ui, step: &Step) -> Option<Color32> {
    step.problem.map(|problem| palette(ui).severity(problem.code.severity).1)
}

fn card(ui: &Ui, rect: Rect, step: &Step, game: Option<&Scoreboard>) {
    let palette = palette(ui);
    let live = game.filter(|game| match step.stage {
        Stage::Rounds => game.phase == Phase::Active.name() && game.round > 0,
        stage => game.phase == stage.name(),
    });
    let fault = fault_colour(ui, step);
    let mark = fault.or(live.map(|_| palette.running));
    let fill =
        mark.map_or(if step.is_unused() { palette.canvas } else { palette.raised }, |it| it.gamma_multiply(0.16));
    ui.painter().rect(rect, RADIUS, fill, (1.0, mark.unwrap_or(palette.hovered)), egui::StrokeKind::Inside);

    let name = match live {
        Some(game) if step.stage == Stage::Rounds => format!("Round {}", game.round),
        _ => step.stage.name().into(),
    };
    let colour = mark.unwrap_or(if step.is_unused() { palette.weak } else { palette.strong });
    let inner = rect.shrink2(vec2(GAP, 0.0));
    let left = live.filter(|_| step.stage != Stage::Phase(Phase::Active)).and_then(|game| game.time_left);
    let time = ui.painter().text(
        inner.right_center(),
        Align2::RIGHT_CENTER,
        left.map(clock).unwrap_or_default(),
        theme::small(),
        colour,
    );
    widgets::paint_text(ui, inner.with_max_x(time.left()), &name, theme::bold(11.0), colour);
    let state = if fault.is_some() {
        ", missing"
    } else if live.is_some() {
        ", under way"
    } else {
        ""
    };
    landmark(ui, step.stage, rect, || format!("Step {}{state}", step.stage.name()));
}

fn arrow(ui: &Ui, from: Rect, to: Rect, step: &Step) {
    let fault = fault_colour(ui, step);
    let stroke = Stroke::new(1.5, fault.unwrap_or(palette(ui).weak));
    let [tail, head] = [from.bottom(), to.top() - 1.0].map(|y| pos2(to.left() + 2.5 * GAP, y));
    match fault {
        Some(_) => ui.painter().extend(Shape::dashed_line(&[tail, head], stroke, 2.5, 2.5)),
        None => _ = ui.painter().line_segment([tail, head - vec2(0.0, 3.0)], stroke),
    }
    let tip = vec![head, head + vec2(-4.0, -5.5), head + vec2(4.0, -5.5)];
    ui.painter().add(Shape::convex_polygon(tip, stroke.color, Stroke::NONE));
}

fn show_causes(ui: &mut Ui, cx: &mut Cx, step: &Step) {
    for driver in &step.drivers {
        chip(ui, cx, driver.hook, driver.obstacle, &format!("{} is driven by", step.stage.name()));
    }
    match (step.problem, &step.by_itself) {
        (Some(problem), _) => missing(ui, cx, step, problem),
        (None, Some(rule)) => _ = ui.label(rule),
        (None, None) if step.drivers.is_empty() => _ = ui.weak("Not used"),
        (None, None) => {}
    }
}

fn missing(ui: &mut Ui, cx: &mut Cx, step: &Step, problem: &Problem) {
    let words = if step.stage == Stage::Rounds { "No volume begins them" } else { "No volume drives this step" };
    ui.label(RichText::new(words).color(palette(ui).severity(problem.code.severity).1)).on_hover_text(&problem.message);
    fixes::fix_button(ui, cx, problem);
}

/// A hook, as a button that goes to it.
fn chip(ui: &mut Ui, cx: &mut Cx, hook: &Hook, obstacle: Option<&str>, role: &str) {
    let (palette, site) = (palette(ui), hook.cause.site());
    let kind = if matches!(hook.on, Occasion::Volume(..)) { Kind::Volume } else { Kind::Object };
    let glyph =
        obstacle.map_or(icon_text(kind_icon(kind), palette.kind(kind)), |_| icon_text(icon::PROHIBIT, palette.error));
    let button = egui::Button::new((glyph, &*hook.owner, RichText::new(&*hook.id).weak()));
    let button =
        named(ui.add(button.wrap_mode(egui::TextWrapMode::Extend)), &format!("{role} {}.{}", hook.owner, hook.id));
    let on = cx.analysis.project.at(&site.join("on")).map(summary).unwrap_or_default();
    if button.on_hover_text(obstacle.map_or(format!("On: {on}"), capitalised)).clicked() {
        cx.reveal(site.join("on"));
    }
}
