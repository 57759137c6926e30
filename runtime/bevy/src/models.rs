//! Models: spawning them, and posing them by their own clips and by those of cutscenes.

use std::sync::Arc;

use bevy::gltf::Gltf;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use throughline_runtime::{Attachment, ModelFile};

use crate::level::Loading;
use crate::objects::Places;
use crate::{Objects, Story, StoryObject, StorySystems};

/// In seconds, between standing and walking.
const CROSS_FADE: f32 = 0.2;
/// In metres a second, below which a model stands.
const SLOWEST_WALK: f32 = 0.2;

/// Spawns each [`Model`], plays its clips, and shows objects on its bones when a cutscene says so.
pub struct ModelsPlugin;

/// Shows a model asset. On a [`StoryObject`] or a child of one, it also plays what cutscenes have that object play.
#[derive(Component)]
#[require(Transform, Visibility, Loading)]
pub struct Model {
    file: Handle<Gltf>,
    idle: Option<String>,
    walk: Option<String>,
    hidden_parts: Vec<String>,
}

impl Model {
    /// For one that the story has named, as in [`Session::scene`](throughline_runtime::Session::scene).
    pub fn new(assets: &AssetServer, story: &Story, model: &ModelFile) -> Self {
        Self {
            file: assets.load(story.path_of(model.file)),
            idle: model.idle.map(Into::into),
            walk: model.walk.map(Into::into),
            hidden_parts: model.hidden_parts.iter().copied().map(Into::into).collect(),
        }
    }
}

/// Makes a [`Player`](crate::Player) look like the project's player model, or with none, like a plain pawn.
#[derive(Component, Default)]
pub struct PlayerModel;

#[derive(EntityEvent)]
pub struct ModelReady {
    pub entity: Entity,
}

/// Each clip's node in its file's graph, and its length, by its name.
type Clips = Arc<HashMap<Box<str>, (AnimationNodeIndex, f32)>>;

#[derive(Component)]
struct Actor {
    players: Vec<Entity>,
    clips: Clips,
    /// From 0, standing, to 1.
    walking: f32,
    last_position: Option<Vec3>,
}

/// An object that is on a bone, with the parent and the place that it had.
#[derive(Component)]
struct Attached(Option<Entity>, Transform);

impl Plugin for ModelsPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(Update, (dress_players, spawn_models).chain().in_set(StorySystems::Build))
            .add_systems(
                Update,
                (play_clips, attach, hide_players).after(StorySystems::Show).run_if(resource_exists::<Story>),
            )
            .add_observer(prepare);
    }
}

/// The child that shows a player, with what it was made from.
#[derive(Component)]
struct Dressed(Entity, String);

fn dress_players(
    mut commands: Commands,
    players: Query<(Entity, Option<&Dressed>), With<PlayerModel>>,
    story: Res<Story>,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let Some(session) = story.session() else { return };
    for (player, dressed) in players.iter().filter(|(_, dressed)| dressed.is_none() || story.is_renewed) {
        let body = session.body();
        let made_from = format!("{body:?}");
        match dressed {
            Some(Dressed(_, old)) if *old == made_from => continue,
            Some(Dressed(old, _)) => commands.entity(*old).despawn(),
            None => {}
        }
        let mut child = commands.spawn(ChildOf(player));
        match &body.model {
            // A model's front is its +Z, and Bevy's is -Z.
            Some(model) => {
                child.insert((Model::new(&assets, &story, model), Transform::default().looking_to(Vec3::Z, Vec3::Y)))
            }
            None => child.insert((
                Mesh3d(meshes.add(Capsule3d::new(body.radius, (body.height - 2.0 * body.radius).max(0.0)))),
                MeshMaterial3d(materials.add(Color::srgb(0.9, 0.55, 0.2))),
                Transform::from_xyz(0.0, body.middle, 0.0),
            )),
        };
        let child = child.id();
        commands.entity(player).insert(Dressed(child, made_from));
    }
}

fn hide_players(story: Res<Story>, players: Query<&Dressed>, mut figures: Query<&mut Visibility>) {
    let Some((session, viewer)) = story.view() else { return };
    let wanted = if session.cutscene(Some(viewer)).hides_players { Visibility::Hidden } else { Visibility::Inherited };
    for Dressed(figure, _) in &players {
        if let Ok(mut visibility) = figures.get_mut(*figure) {
            visibility.set_if_neq(wanted);
        }
    }
}

fn spawn_models(
    mut commands: Commands,
    models: Query<(Entity, &Model), (With<Loading>, Without<WorldAssetRoot>)>,
    assets: Res<AssetServer>,
    files: Res<Assets<Gltf>>,
) {
    for (entity, Model { file, .. }) in &models {
        match files.get(file).map(|file| file.default_scene.as_ref().or(file.scenes.first())) {
            Some(Some(scene)) => _ = commands.entity(entity).insert(WorldAssetRoot(scene.clone())),
            None if !assets.load_state(file).is_failed() => {}
            _ => _ = commands.entity(entity).remove::<Loading>(),
        }
    }
}

fn prepare(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    models: Query<&Model>,
    children: Query<&Children>,
    parts: Query<(Option<&Name>, Has<AnimationPlayer>)>,
    files: Res<Assets<Gltf>>,
    clips: Res<Assets<AnimationClip>>,
    mut graphs: ResMut<Assets<AnimationGraph>>,
    mut made: Local<HashMap<AssetId<Gltf>, (Handle<AnimationGraph>, Clips)>>,
) {
    let Some((model, file)) = models.get(ready.entity).ok().and_then(|it| Some((it, files.get(&it.file)?))) else {
        return;
    };
    let (graph, clips) = made.entry(model.file.id()).or_insert_with(|| {
        let mut graph = AnimationGraph::new();
        let nodes = file.named_animations.iter().map(|(name, clip)| {
            (
                name.clone(),
                (graph.add_clip(clip.clone(), 1.0, graph.root), clips.get(clip).map_or(0.0, AnimationClip::duration)),
            )
        });
        let nodes = Arc::new(nodes.collect());
        (graphs.add(graph), nodes)
    });
    let mut players = Vec::new();
    for (part, (name, plays)) in
        children.iter_descendants(ready.entity).filter_map(|it| Some((it, parts.get(it).ok()?)))
    {
        if name.is_some_and(|name| model.hidden_parts.iter().any(|hidden| hidden == name.as_str())) {
            commands.entity(part).insert(Visibility::Hidden);
        }
        if plays {
            commands.entity(part).insert(AnimationGraphHandle(graph.clone()));
            players.push(part);
        }
    }
    let mut entity = commands.entity(ready.entity);
    if !players.is_empty() {
        entity.insert(Actor { players, clips: clips.clone(), walking: 0.0, last_position: None });
    }
    entity.remove::<Loading>().trigger(|entity| ModelReady { entity });
}

/// Every clip is put at a time that follows from the story's, so pauses, seeks and loads need nothing more.
fn play_clips(
    story: Res<Story>,
    time: Res<Time>,
    mut actors: Query<(Entity, &Model, &mut Actor, &GlobalTransform, Option<&ChildOf>)>,
    objects: Res<Objects>,
    mut players: Query<&mut AnimationPlayer>,
) {
    let Some(session) = story.session().filter(|_| !actors.is_empty()) else { return };
    let (now, animations) = (session.now().seconds() as f32, session.cutscene(story.viewer).animations);
    let animations = Vec::from_iter(animations.into_iter().map(|it| (objects.get(it.object), it)));
    for (entity, model, mut actor, place, parent) in &mut actors {
        if story.is_running() && time.delta_secs() > 0.0 {
            let moved = actor
                .last_position
                .replace(place.translation())
                .map_or(0.0, |last| last.xz().distance(place.translation().xz()));
            let change =
                time.delta_secs() / CROSS_FADE * if moved > SLOWEST_WALK * time.delta_secs() { 1.0 } else { -1.0 };
            actor.walking = (actor.walking + change).clamp(0.0, 1.0);
        }
        let own = animations.iter().filter(|(object, _)| {
            *object == Some(entity) || (object.is_some() && *object == parent.map(ChildOf::parent))
        });
        let own = own.filter_map(|(_, it)| {
            Some((actor.clips.get(it.animation)?, it.weight as f32, it.at.time.seconds() as f32, it.at.looping))
        });
        let mut wanted = Vec::from_iter(own);
        let left = 1.0 - wanted.iter().map(|(_, weight, ..)| weight).sum::<f32>();
        let [idle, walk] = [&model.idle, &model.walk].map(|name| actor.clips.get(name.as_deref()?));
        for (clip, share) in [(idle, 1.0 - actor.walking), (walk.or(idle), actor.walking)] {
            wanted.extend(clip.map(|clip| (clip, left * share, now, true)));
        }
        wanted.retain(|(_, weight, ..)| *weight > 0.0);

        let mut each = players.iter_many_mut(&actor.players);
        while let Some(mut player) = each.fetch_next() {
            player.stop_all();
            for &(&(node, length), weight, at, looping) in &wanted {
                let earlier = player.animation(node).map_or(0.0, |it| it.weight());
                let at = if looping && length > 0.0 { at % length } else { at.min(length) };
                player.play(node).pause().set_weight(earlier + weight).set_seek_time(at);
            }
        }
    }
}

fn attach(
    mut commands: Commands,
    story: Res<Story>,
    objects: Res<Objects>,
    attached: Query<(Entity, &StoryObject, &Attached)>,
    (children, parents, names): (Query<&Children>, Query<&ChildOf>, Query<&Name, Without<StoryObject>>),
    mut places: Places,
) {
    let Some(session) = story.session() else { return };
    let wanted = session.cutscene(story.viewer).attachments;
    for (entity, StoryObject(id), Attached(parent, transform)) in &attached {
        if wanted.iter().all(|it| it.object != &**id) {
            let mut entity = commands.entity(entity);
            entity.remove::<(Attached, ChildOf)>().insert(*transform);
            parent.iter().for_each(|parent| _ = entity.insert(ChildOf(*parent)));
        }
    }
    for Attachment { object, to, bone, position, rotation, .. } in wanted {
        let Some((entity, holder)) = objects.get(object).zip(objects.get(to)) else { continue };
        let is_the_bone = |part: &Entity| names.get(*part).is_ok_and(|name| name.as_str() == bone);
        let bone = children.iter_descendants(holder).find(is_the_bone).unwrap_or(holder);
        let (parent, stretch) = (parents.get(entity).ok().map(ChildOf::parent), places.of(bone).scale());
        let Ok(mut transform) = places.transforms.get_mut(entity) else { continue };
        let own = attached.get(entity).map_or(*transform, |(.., it)| it.1);
        if parent != Some(bone) && bone != entity {
            commands.entity(entity).insert_if_new(Attached(parent, own)).insert(ChildOf(bone));
        }
        // It keeps its own size, however the armature is scaled.
        *transform = Transform {
            translation: Vec3::from(position) / stretch,
            rotation: Quat::from_array(rotation),
            scale: own.scale / stretch,
        };
    }
}
