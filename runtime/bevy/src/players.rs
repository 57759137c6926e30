//! Players' entities: they join, the story hears where they go, and it sends them elsewhere.

use bevy::prelude::*;
use throughline_runtime::{Input, PlayerId, Session};

use crate::stepping::give;
use crate::{Story, StoryInput};

/// Makes an entity a player. It joins at one of the start level's entrances, and leaves when it is despawned.
///
/// Its `Transform` is its feet in the level, so it must have no parent. Move that as you like.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(immutable)]
#[require(Transform, Visibility, Reported)]
pub struct Player(pub PlayerId);

#[derive(Component, Default)]
pub struct Reported {
    /// Where the story last heard that the feet were.
    feet: Option<Vec3>,
    /// The story has refused them, as it does when the game is full.
    is_refused: bool,
}

pub fn plugin(app: &mut App) {
    app.add_observer(leave);
}

fn leave(
    gone: On<Remove, Player>,
    players: Query<&Player>,
    story: Option<Res<Story>>,
    mut inputs: MessageWriter<StoryInput>,
) {
    let is_in_the_game = |player: &&Player| story.as_ref().and_then(|it| it.session()?.level(player.0)).is_some();
    if let Some(Player(player)) = players.get(gone.entity).ok().filter(is_in_the_game) {
        inputs.write(StoryInput(Input::leave(*player)));
    }
}

fn middle(session: &Session, feet: Vec3) -> [f32; 3] {
    (feet + Vec3::Y * session.body().middle).into()
}

pub fn report(world: &mut World, session: &mut Session) {
    let players = |players: Query<(Entity, &Player, &Transform, &Reported)>| {
        let all = players.iter().filter(|(.., reported)| !reported.is_refused);
        Vec::from_iter(all.map(|(entity, player, at, reported)| (entity, player.0, at.translation, reported.feet)))
    };
    for (entity, player, feet, reported) in world.run_system_cached(players).unwrap_or_default() {
        if session.level(player).is_none() {
            join(world, session, entity, player);
        } else if reported.is_some_and(|it| it != feet) {
            give(world, session, Input::walk(player, middle(session, feet)));
            world.entity_mut(entity).insert(Reported { feet: Some(feet), is_refused: false });
        }
        world.resource_mut::<Story>().viewer.get_or_insert(player);
    }
}

fn join(world: &mut World, session: &mut Session, entity: Entity, player: PlayerId) {
    let others = session.players().count();
    let feet = session.entrances().iter().cycle().nth(others).copied().map_or(Vec3::ZERO, Vec3::from);
    let opening = session.settings().opening.filter(|_| others == 0 && session.now().micros() == 0).map(Input::talk);
    give(world, session, Input::join(player, middle(session, feet)));
    if let Some(opening) = opening {
        give(world, session, opening.by(player));
    }
    put(world, entity, feet, None);
    world.entity_mut(entity).insert(Reported { feet: Some(feet), is_refused: session.level(player).is_none() });
}

pub fn teleport(world: &mut World, session: &mut Session, player: PlayerId, feet: Vec3, facing: Option<Vec3>) {
    let found = world.query::<(Entity, &Player)>().iter(world).find(|(_, it)| it.0 == player).map(|(entity, _)| entity);
    if let Some(entity) = found {
        put(world, entity, feet, facing);
        world.entity_mut(entity).insert(Reported { feet: Some(feet), is_refused: false });
    }
    give(world, session, Input::teleport(player, middle(session, feet)));
}

fn put(world: &mut World, entity: Entity, feet: Vec3, facing: Option<Vec3>) {
    if let Some(mut transform) = world.get_mut::<Transform>(entity) {
        transform.translation = feet;
        facing.into_iter().for_each(|facing| transform.look_to(facing, Vec3::Y));
    }
}
