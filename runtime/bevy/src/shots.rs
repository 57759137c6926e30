//! Cutscenes' shots and shakes, laid over the game's own camera.

use bevy::camera::{CameraUpdateSystems, ScalingMode};
use bevy::prelude::*;
use throughline_runtime::{Event, Output, Shot};

use crate::{Story, StoryOutput};

/// Has cutscenes take over each [`StoryCamera`].
pub struct ShotsPlugin;

/// A camera that shots blend from and back to, and that shakes move. It must have no parent.
///
/// They are laid over it only while a frame is drawn, so the game's own systems find it as they left it.
#[derive(Component, Default)]
pub struct StoryCamera {
    own: Option<(Transform, Projection)>,
}

impl Plugin for ShotsPlugin {
    fn build(&self, app: &mut App) {
        let take_over = take_over.before(TransformSystems::Propagate).before(CameraUpdateSystems);
        app.add_systems(First, give_back).add_systems(PostUpdate, take_over.run_if(resource_exists::<Story>));
    }
}

fn give_back(mut cameras: Query<(&mut StoryCamera, &mut Transform, &mut Projection)>) {
    for (mut camera, mut transform, mut projection) in &mut cameras {
        if let Some(own) = camera.own.take() {
            (*transform, *projection) = own;
        }
    }
}

fn take_over(
    story: Res<Story>,
    mut outputs: MessageReader<StoryOutput>,
    mut shakes: Local<Vec<Output>>,
    mut cameras: Query<(&mut StoryCamera, &mut Transform, &mut Projection)>,
) {
    let Some((session, viewer)) = story.view() else { return };
    let new = outputs.read().filter(|it| matches!(it.event, Event::Shake { .. }) && it.audience.includes(viewer));
    shakes.extend(new.map(|it| it.0.clone()));
    // A load can go back to before one began.
    shakes.retain(|output| output.time <= session.now() && output.shake_at(session.now()).is_some());
    let thrown: Vec3 = shakes.iter().filter_map(|output| output.shake_at(session.now())).map(Vec3::from).sum();

    let shots = session.cutscene(Some(viewer)).shots;
    for (mut camera, mut transform, mut projection) in
        cameras.iter_mut().filter(|_| !shots.is_empty() || !shakes.is_empty())
    {
        camera.own = Some((*transform, projection.clone()));
        let mut total = (1.0 - shots.iter().map(|shot| shot.weight as f32).sum::<f32>()).max(0.0);
        for shot in &shots {
            total += shot.weight as f32;
            blend(&mut transform, &mut projection, shot, shot.weight as f32 / total);
        }
        let thrown = transform.rotation * thrown;
        transform.translation += thrown;
    }
}

fn blend(transform: &mut Transform, projection: &mut Projection, shot: &Shot, share: f32) {
    transform.translation = transform.translation.lerp(shot.position.into(), share);
    transform.rotation = transform.rotation.slerp(Quat::from_array(shot.rotation), share);
    match (shot.field_of_view.map(|it| it.to_radians() as f32), shot.height, &mut *projection) {
        (Some(fov), _, Projection::Perspective(lens)) => lens.fov = lens.fov.lerp(fov, share),
        // One kind of lens cannot fade into the other, so that is a cut, halfway.
        _ if share < 0.5 => {}
        (Some(fov), ..) => *projection = PerspectiveProjection { fov, ..default() }.into(),
        (None, height, _) => {
            let scaling_mode = ScalingMode::FixedVertical { viewport_height: height.unwrap_or(10.0) as f32 };
            *projection = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() }.into();
        }
    }
}
