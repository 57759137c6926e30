//! The world, through the API that the stage, validation and proofs use.
#![expect(clippy::unwrap_used, reason = "the helpers of tests may panic too")]

mod baking;
mod random;
mod rules;

use std::sync::Arc;

use glam::Vec3;
use throughline_runtime::{Program, Project};
use throughline_world::{Legs, World, Worlds};

/// A solid box, by its least and its greatest corner.
fn block(id: &str, min: [f32; 3], max: [f32; 3]) -> String {
    let (middle, size) = (Vec3::from(min).midpoint(max.into()), Vec3::from(max) - Vec3::from(min));
    format!(
        r#"(id: "{id}", look: Box, solid: true, position: {:?}, scale: {:?}),"#,
        <(_, _, _)>::from(middle),
        <(_, _, _)>::from(size)
    )
}

fn world_in(worlds: &Worlds, body: &str, level: &str) -> Arc<World> {
    let files = [
        ("project.ron", format!("Project(format: 1, player: ({body}))")),
        ("l.ron", format!(r#"Level(id: "l", {level})"#)),
    ];
    let project = Project::load(files);
    worlds.played(&project, &Program::compile(&project).unwrap())
}

fn world(level: &str) -> Arc<World> {
    world_in(&Worlds::default(), "", level)
}

/// Each spot that the feet pass, or `None` if there is no way.
fn walk(world: &World, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Option<Vec<Vec3>> {
    let (floor, goal) = (&world.floor, world.floor.nearest(to.into()));
    let mut legs = Legs::new(floor.nearest(from.into()));
    legs.set_out(floor, &[goal], &|_| false)?;
    let mut trail = vec![legs.feet()];
    while !legs.has_arrived() {
        assert!(
            legs.follow(floor, 0.08, &|_| false) && trail.len() < 100_000,
            "stopped at {} by {:?}",
            legs.feet(),
            legs.route
        );
        trail.push(legs.feet());
    }
    assert!(legs.feet().distance(goal.position) < 1e-3, "came to {} and not to {}", legs.feet(), goal.position);
    Some(trail)
}
