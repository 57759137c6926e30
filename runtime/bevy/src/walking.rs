//! A plain body for players. It walks as the editor's does: up and down steps and slopes, and never off an edge.

use std::f32::consts::TAU;

use bevy::math::Affine3A;
use bevy::prelude::*;
use throughline_runtime::Body;

use crate::{Hit, Nearby, Player, Solids, Story, StorySystems};

/// No stride is longer, so that a slow frame takes nobody through a wall.
const LONGEST_STRIDE: f32 = 0.15;
/// How far down a floor is looked for, under someone who has been put in the air.
const LONGEST_DROP: f32 = 50.0;
/// How many ways around a body are felt for walls.
const FEELERS: usize = 12;
/// The share of a turn that is made in a second is 1 less e to the minus this.
const TURNING: f32 = 14.0;

/// Moves each [`Walker`]. Disable it if the game has a character controller of its own.
pub struct WalkingPlugin;

/// Gives a [`Player`] a body of the project's size and speed, which the level's solids stop and carry.
#[derive(Component, Default)]
pub struct Walker {
    /// The way to walk, at full speed if it is 1 long. Its Y is passed over. Set it in [`StorySystems::Act`].
    pub heading: Vec3,
    /// What they stand on, where that was, and where they were.
    footing: Option<(Entity, Affine3A, Vec3)>,
}

impl Plugin for WalkingPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(
            Update,
            walk.after(StorySystems::Act).before(StorySystems::Step).run_if(resource_exists::<Story>),
        );
    }
}

fn walk(
    story: Res<Story>,
    time: Res<Time>,
    solids: Solids,
    mut walkers: Query<(&Player, &mut Walker, &mut Transform)>,
) {
    let Some(session) = story.session().filter(|_| story.is_running()) else { return };
    let body = session.body();
    for (Player(player), mut walker, mut transform) in &mut walkers {
        // Only the viewer's level is there to walk in.
        if session.level(*player) != story.level() {
            continue;
        }
        let mut feet = transform.translation;
        if let Some((ground, before, _)) = walker.footing.filter(|(.., stood_at)| *stood_at == feet)
            && let Some(now) = solids.place(ground).filter(|now| *now != before)
        {
            feet = (now * before.inverse()).transform_point3(feet);
        }
        let heading = walker.heading.with_y(0.0).clamp_length_max(1.0) * f32::from(story.has_control(*player));
        let by = heading * body.speed * time.delta_secs();
        let nearby = solids.near(feet, by.length() + body.height + 1.0);
        if nearby.floor(&body, feet).is_none() {
            let below =
                solids.near(feet, LONGEST_DROP).ray(feet + Vec3::Y * body.middle, feet - Vec3::Y * LONGEST_DROP);
            feet = below.map_or(feet + by, |hit| hit.point);
        }
        feet = nearby.walk(&body, feet, by);
        walker.footing = nearby.floor(&body, feet).and_then(|hit| Some((hit.entity, solids.place(hit.entity)?, feet)));
        if feet != transform.translation {
            transform.translation = feet;
        }
        if heading != Vec3::ZERO {
            let facing = Transform::default().looking_to(heading, Vec3::Y).rotation;
            transform.rotation.smooth_nudge(&facing, TURNING, time.delta_secs());
        }
    }
}

impl Nearby<'_> {
    /// Where a body's feet come to if it tries to walk so far. It slides along walls and edges.
    pub fn walk(&self, body: &Body, mut feet: Vec3, by: Vec3) -> Vec3 {
        let strides = (by.length() / LONGEST_STRIDE).ceil().max(1.0);
        let by = by / strides;
        for _ in 0..strides as usize {
            let tries = [by, by.with_z(0.0), by.with_x(0.0)];
            feet = tries.into_iter().find_map(|by| self.stand(body, self.push_out(body, feet + by))).unwrap_or(feet);
        }
        feet
    }

    /// The floor within a step of a point, above or below, unless it is too steep. A gap narrower than a foot is none.
    pub(crate) fn floor(&self, body: &Body, feet: Vec3) -> Option<Hit> {
        let (step, least_up) = (Vec3::Y * (body.step + 0.01), body.slope.to_radians().cos());
        let toes = [Vec3::ZERO, Vec3::new(0.07, 0.0, 0.07), Vec3::new(-0.07, 0.0, -0.07)];
        toes.into_iter()
            .find_map(|toe| self.ray(feet + toe + step, feet + toe - step).filter(|it| it.normal.y >= least_up))
    }

    pub(crate) fn stand(&self, body: &Body, feet: Vec3) -> Option<Vec3> {
        // Rounding must not make someone who stands still seem to move.
        self.floor(body, feet)
            .map(|hit| if (hit.point.y - feet.y).abs() < 1e-4 { feet } else { feet.with_y(hit.point.y) })
    }

    /// The heights at which a body feels for walls: above the highest step, and at its chest and its head.
    pub(crate) fn heights(body: &Body) -> [Vec3; 3] {
        [body.step + 0.1, (body.step + body.height) / 2.0, body.height - 0.05].map(|height| Vec3::Y * height)
    }

    fn push_out(&self, body: &Body, mut feet: Vec3) -> Vec3 {
        let least_up = body.slope.to_radians().cos();
        for height in Self::heights(body) {
            for feeler in 0..FEELERS {
                let way = Quat::from_rotation_y(feeler as f32 * TAU / FEELERS as f32) * Vec3::X;
                let from = feet + height;
                if let Some(wall) = self.ray(from, from + way * body.radius).filter(|it| it.normal.y < least_up) {
                    let away = wall.normal.with_y(0.0).normalize_or(-way);
                    let depth = (from + way * body.radius - wall.point).dot(-away);
                    feet += away * if depth > 1e-3 { depth } else { 0.0 };
                }
            }
        }
        feet
    }
}
