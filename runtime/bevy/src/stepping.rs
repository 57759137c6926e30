//! One step of the story in each frame: inputs go in, time passes, and outputs come out as messages.

use bevy::prelude::*;
use throughline_link::Link;
use throughline_runtime::{Event, Input, Output, Session};

use crate::bundle::{Loader, StoryBundle};
use crate::calls::{self, Calls, Functions};
use crate::{Story, objects, players, tracks};

/// What follows from obeying outputs so many times over waits for the next frame, so two pads that send a player to each
/// other cannot hang the game.
const MOST_ROUNDS: usize = 16;

/// Runs the [`Story`], reports where [`Player`](crate::Player)s are, and animates each [`StoryObject`](crate::StoryObject).
pub struct StoryPlugin;

/// The parts of a frame, in `Update` and in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StorySystems {
    /// Players and agents move, and keys are read. Put the game's own movement and inputs here.
    Act,
    /// The story is told, and time passes in it.
    Step,
    /// Levels and objects are spawned and despawned.
    Build,
    /// Entities follow the story. Read [`StoryOutput`]s here.
    Show,
}

/// Write one to tell the story something. One that it refuses is logged as a warning.
#[derive(Message, Clone, Debug)]
pub struct StoryInput(pub Input);

/// Each thing that the story has to tell. It derefs to the output, whose `event` is the thing itself.
#[derive(Message, Clone, Debug, Deref)]
pub struct StoryOutput(pub Output);

impl Plugin for StoryPlugin {
    fn build(&self, app: &mut App) {
        use StorySystems::{Act, Build, Show, Step};
        app.init_asset::<StoryBundle>()
            .init_asset_loader::<Loader>()
            .init_resource::<Calls>()
            .add_message::<StoryInput>()
            .add_message::<StoryOutput>()
            .configure_sets(Update, (Act, Step, Build, Show).chain().run_if(resource_exists::<Story>))
            .add_systems(Update, (notice_new_bundle, objects::report_poses, step, freeze).chain().in_set(Step))
            .add_plugins((objects::plugin, players::plugin, tracks::plugin));
    }
}

fn notice_new_bundle(mut story: ResMut<Story>, mut events: MessageReader<AssetEvent<StoryBundle>>) {
    let bundle = story.bundle.id();
    story.is_outdated |= events.read().any(|event| event.is_modified(bundle));
}

/// The game's own world stands still with a story that an editor has paused.
fn freeze(story: Res<Story>, mut time: ResMut<Time<Virtual>>, mut is_frozen: Local<bool>) {
    match (std::mem::replace(&mut *is_frozen, story.link_status.paused), story.link_status.paused) {
        (false, true) => time.pause(),
        (true, false) => time.unpause(),
        _ => {}
    }
}

fn step(world: &mut World) {
    let Some(mut session) = take_session(world) else { return };
    let inputs = Vec::from_iter(world.resource_mut::<Messages<StoryInput>>().drain());
    let mut story = world.resource_mut::<Story>();
    // What was done in this frame was done in the game that a load leaves behind.
    if let Some(save) = story.save.take() {
        let lost;
        (session, lost) = Session::restore(session.program(), &save);
        lost.iter().for_each(|lost| warn!("{lost}"));
        session.take_over();
        story.is_renewed = true;
    } else {
        players::report(world, &mut session);
        inputs.into_iter().for_each(|StoryInput(input)| give(world, &mut session, input));
    }
    let story = world.resource::<Story>();
    if !story.paused && !story.is_loading {
        let elapsed = throughline_runtime::Time::from_seconds(world.resource::<Time>().delta_secs_f64());
        if let Err(error) = session.advance_with(elapsed, &mut Functions(world)) {
            warn!("{error}");
        }
    }
    if let Some(mut link) = world.resource_mut::<Story>().link.take() {
        let status = link.update_with(&mut session, &mut Functions(world));
        let mut story = world.resource_mut::<Story>();
        story.is_renewed |= status.reloaded || status.restored;
        (story.link, story.link_status) = (Some(link), status);
    }
    let mut outputs = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let new = Vec::from_iter(session.take_outputs());
        if new.is_empty() {
            break;
        }
        for output in &new {
            session = obey(world, session, &output.event);
        }
        outputs.extend(new);
    }
    world.write_message_batch(outputs.into_iter().map(StoryOutput));
    if let Some(mut story) = world.get_resource_mut::<Story>() {
        story.session = Some(session);
    }
}

/// Starts or reloads the session as the story has been asked to, and takes it out for the step.
fn take_session(world: &mut World) -> Option<Session> {
    let story = world.resource::<Story>();
    let bundle = world.resource::<Assets<StoryBundle>>().get(&story.bundle);
    let program = bundle.filter(|_| story.is_outdated || story.session.is_none()).map(|it| story.program_of(it));

    let mut story = world.resource_mut::<Story>();
    let (mut session, mut lost) = (story.session.take(), Vec::new());
    (story.is_renewed, story.is_outdated) = (program.is_some(), false);
    match (&mut session, program) {
        (None, program) => session = Some(Session::new(&program?, story.seed)),
        (Some(session), Some(program)) => lost = session.reload_with(&program, &mut Functions(world)),
        (Some(_), None) => {}
    }
    let (session, mut story) = (session?, world.resource_mut::<Story>());
    if let Some((code, address)) = story.pairing.take() {
        story.link = Link::listen_at(session.program(), &code, address).inspect_err(|error| warn!("{error}")).ok();
    }
    lost.iter().for_each(|lost| warn!("{lost}"));
    Some(session)
}

pub fn give(world: &mut World, session: &mut Session, input: Input) {
    if let Err(error) = session.apply_with(input, &mut Functions(world)) {
        warn!("{error}");
    }
}

fn obey(world: &mut World, mut session: Session, event: &Event) -> Session {
    match event {
        &Event::Teleport { player, position, facing, .. } => {
            players::teleport(world, &mut session, player, position.into(), facing.map(Vec3::from));
        }
        Event::Placed { object, at, .. } if let Some(position) = session.world_position(at) => {
            give(world, &mut session, Input::pose(object, position));
        }
        Event::Script { .. } | Event::Command { .. } => return calls::carry_out(world, session, event),
        Event::Error { message, .. } => error!("{message}"),
        _ => {}
    }
    session
}
