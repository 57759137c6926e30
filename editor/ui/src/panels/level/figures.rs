//! What the window adds to the renderer's picture of a level: its colours, and a running game's players and paint.

use std::collections::BTreeMap;

use egui::Color32;
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;
use throughline_render::{Art, Body, Colours, Finish, Form, Gait, Game, Picture, Scene, Style, Thing};
use throughline_runtime::PlayerId;
use throughline_runtime::internal::Canvas;
use throughline_schemas::id::Kind;

use crate::preview::{Aim, PlayView, Preview};
use crate::theme::Palette;

impl Game for Preview {
    fn is_locked(&self, door: &str) -> Option<bool> {
        self.session().is_locked(door)
    }

    fn volume_state(&self, volume: &str) -> Option<(bool, bool)> {
        Preview::volume_state(self, volume)
    }

    fn is_filled(&self, volume: &str) -> bool {
        Preview::is_filled(self, volume)
    }

    fn lighting(&self) -> Option<[f32; 4]> {
        // In a shot, it is the camera's room that counts.
        let player = self.recording.stage().current()?;
        self.session().cutscene(Some(player)).shots.is_empty().then(|| self.session().lighting(player))
    }
}

pub fn style<'a>(palette: &Palette, preview: Option<&'a Preview>) -> Style<'a> {
    let srgb = Color32::to_normalized_gamma_f32;
    let colours = Colours {
        background: srgb(palette.canvas),
        floor: srgb(palette.floor),
        wall: srgb(palette.wall),
        mark: srgb(palette.kind(Kind::Level)),
        volume: srgb(palette.kind(Kind::Volume)),
        entered: srgb(palette.running),
        unreached: srgb(palette.weak),
        filled: srgb(palette.kind(Kind::Minigame)),
        locked: srgb(palette.error),
    };
    let is_from_within = preview.is_some_and(|preview| preview.view != PlayView::Overview);
    Style { colours, has_marks: true, is_from_within, game: preview.map(|it| it as &dyn Game) }
}

/// How a running game's players and agents are walking.
#[derive(Default)]
pub struct Gaits {
    players: BTreeMap<PlayerId, Gait>,
    /// By their objects.
    pub agents: FxHashMap<String, Gait>,
}

impl Gaits {
    pub fn follow(&mut self, preview: &Preview) {
        let (stage, now) = (preview.recording.stage(), preview.session().now().seconds() as f32);
        for (player, feet) in stage.players() {
            let facing = stage.facing(player).unwrap_or(Vec3::NEG_Z);
            self.players.entry(player).or_insert(Gait::new(feet, facing, now)).follow(feet, facing, now);
        }
        for agent in preview.session().program().compiled().agents.all.values().map(|it| &it.content) {
            let (Some(object), Some(body)) = (&agent.object, stage.body(agent)) else { continue };
            match self.agents.get_mut(&**object) {
                Some(gait) => gait.follow(body.at, body.facing, now),
                None => _ = self.agents.insert(object.to_string(), Gait::new(body.at, body.facing, now)),
            }
        }
    }

    pub fn add_players(&self, picture: &mut Picture, palette: &Palette, preview: &Preview, art: &Art, with_own: bool) {
        let (stage, now) = (preview.recording.stage(), preview.session().now().seconds() as f32);
        if preview.session().cutscene(stage.current()).hides_players {
            return;
        }
        let height = preview.recording.project().manifest().map_or(0.0, |it| it.player.height as f32);
        for (player, feet) in stage.players_here() {
            let (is_current, team) = (Some(player) == stage.current(), preview.colour_of(player));
            if is_current && !with_own {
                continue;
            }
            if let (Some((model, as_drawn)), Some(gait)) = (art.player(), self.players.get(&player)) {
                let tint = Color32::WHITE.lerp_to_gamma(team.unwrap_or(Color32::WHITE), 0.5);
                let stance = Affine3A::from_translation(feet) * Affine3A::from_scale(Vec3::splat(height / as_drawn));
                picture.add_character(model, stance, gait, now, tint.to_normalized_gamma_f32());
            } else {
                let colour = team.unwrap_or(if is_current { palette.running } else { palette.weak });
                picture.add_pawn(feet, height, colour.to_normalized_gamma_f32());
            }
        }
    }
}

/// The plain stand-in for paint: a slab through each surface for each run of painted cells.
pub fn add_paint(picture: &mut Picture, palette: &Palette, preview: &Preview, scene: &Scene) {
    let (session, colour) = (preview.session(), palette.kind(Kind::Quest).to_normalized_gamma_f32());
    let is_paintable = |thing: &&Thing| matches!(&thing.body, Body::Object(it) if it.surface.is_some());
    for thing in scene.things.iter().filter(is_paintable).filter(|thing| thing.is_solid()) {
        let Some(canvas) = session.program().compiled().find(thing.id).and_then(|it| session.logic().canvas(it)) else {
            continue;
        };
        let ([u, v], cell) = (Aim::surface_axes(&thing.world).map(|axis| Vec3::AXES[axis]), 1.0 / Canvas::SIDE as f32);
        let columns: Vec<_> = (0..Canvas::SIDE).collect();
        for row in 0..Canvas::SIDE {
            let runs = columns.chunk_by(|a, b| canvas.is_painted(*a, row) == canvas.is_painted(*b, row));
            for run in runs.filter(|run| canvas.is_painted(run[0], row)) {
                let (length, up) = (run.len() as f32 * cell, (row as f32 + 0.5) * cell);
                let centre = u * (run[0] as f32 * cell + length / 2.0 - 0.5) + v * (up - 0.5);
                let slab = Affine3A::from_translation(centre)
                    * Affine3A::from_scale(u * length + v * cell + (1.0 - u - v) * 1.1);
                picture.add(Form::Cube, thing.world * slab, colour, Finish::Lit);
            }
        }
    }
}
