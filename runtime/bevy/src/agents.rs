//! Plain bodies and senses for agents: they go to what they are to act on, work at it, and look and listen meanwhile.

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use throughline_runtime::{Activity, AgentBody, AgentChange, Body, Event, Input, Session, Target};

use crate::handling::Bounds;
use crate::objects::Places;
use crate::{Model, Nearby, Objects, Solids, Story, StoryInput, StoryOutput, StorySystems};

/// In seconds.
const BETWEEN_LOOKS: f32 = 0.2;
/// In metres: how far a target can move before the way to it is found again, how far around a way is looked for, and how
/// far ahead a thing is carried.
const DRIFT: f32 = 1.0;
const DETOUR: f32 = 20.0;
const ARM: f32 = 0.8;

/// Moves agents in the viewer's level, and is their eyes and ears. Those that fly keep their height, and go round things
/// as if they walked. Those in other levels wait. Disable it if the game has its own navigation.
pub struct AgentsPlugin;

#[derive(Default)]
struct Task {
    /// The spots that it has yet to pass, the last first, and where its target was when they were found.
    way: Option<(Vec<Vec3>, Vec3)>,
    worked: f32,
}

impl Plugin for AgentsPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(Update, (act, sense).chain().in_set(StorySystems::Act));
    }
}

#[derive(SystemParam)]
struct Surroundings<'w, 's> {
    story: Res<'w, Story>,
    objects: Res<'w, Objects>,
    solids: Solids<'w, 's>,
    bounds: Bounds<'w, 's>,
    children: Query<'w, 's, &'static Children>,
    models: Query<'w, 's, (), With<Model>>,
}

impl Surroundings<'_, '_> {
    /// `None` for what is not in the viewer's level.
    fn whereabouts(&self, session: &Session, target: &Target) -> Option<Vec3> {
        match target {
            Target::Player(player) => session
                .players()
                .find(|it| it.player == *player && Some(it.level) == self.story.level())
                .map(|it| it.position.into()),
            Target::Object(object) => self.objects.get(object).and(session.world_position(object)).map(Vec3::from),
            Target::Point(point) => Some((*point).into()),
            _ => None,
        }
    }

    /// Those around a point that are no part of some entities.
    fn solids_but(&self, own: [Option<Entity>; 2], point: Vec3, radius: f32) -> Nearby<'_> {
        let is_own = |part| own.into_iter().flatten().any(|whole| self.bounds.is_within(part, whole));
        self.solids.near(point, radius).without(is_own)
    }

    /// How many walls stand between an agent's eyes and something. A wall has two sides.
    fn walls(&self, agent: Entity, mut from: Vec3, what: &Target, at: Vec3) -> usize {
        let seen = if let Target::Object(object) = what { self.objects.get(object) } else { None };
        let around = self.solids_but([Some(agent), seen], from, from.distance(at));
        let (to, mut sides) = (at + Vec3::Y * 0.3, 0_usize);
        while let Some(hit) = around.ray(from, to).filter(|_| sides < 16) {
            (from, sides) = (hit.point.move_towards(to, 0.01), sides + 1);
        }
        sides.div_ceil(2)
    }

    fn entity_of(&self, session: &Session, agent: &AgentBody) -> Option<Entity> {
        self.objects.get(agent.object.filter(|it| session.is_shown(it) != Some(false))?)
    }

    /// A model's front is its +Z, and that of anything else its -Z.
    fn front(&self, entity: Entity) -> Vec3 {
        let is_a_model = self.models.contains(entity)
            || self.children.get(entity).is_ok_and(|own| own.iter().any(|it| self.models.contains(it)));
        if is_a_model { Vec3::Z } else { Vec3::NEG_Z }
    }

    /// The spots on an agent's way, the last first, each as far above the floor as it is now.
    fn way(
        &self,
        (agent, entity): (&AgentBody, Entity),
        body: &Body,
        [at, to]: [Vec3; 2],
        is_there: impl Fn(Vec3) -> bool,
    ) -> Option<Vec<Vec3>> {
        if agent.speed <= 0.0 {
            return None;
        }
        let carried = agent.carrying.and_then(|it| self.objects.get(it));
        let nearby = self.solids_but([Some(entity), carried], at, at.distance(to) + DETOUR);
        let feet = nearby.ray(at + Vec3::Y * body.step, at - Vec3::Y * DETOUR).map_or(at, |floor| floor.point);
        let spots = nearby.route(body, feet, to, |spot| is_there(spot + at - feet))?;
        Some(spots.into_iter().rev().map(|it| it + at - feet).collect())
    }
}

fn act(
    around: Surroundings,
    time: Res<Time>,
    mut places: Places,
    mut outputs: MessageReader<StoryOutput>,
    mut inputs: MessageWriter<StoryInput>,
    mut tasks: Local<HashMap<String, Task>>,
) {
    let Some(session) = around.story.session() else { return };
    let body = session.body();
    let put =
        |places: &mut Places, inputs: &mut MessageWriter<StoryInput>, object: &str, to: Vec3, turn: Option<Quat>| {
            around.objects.get(object).into_iter().for_each(|entity| places.put(entity, to, turn));
            inputs.write(StoryInput(
                turn.map_or(Input::pose(object, to.into()), |it| Input::pose_turned(object, to.into(), it.into())),
            ));
        };
    for output in outputs.read() {
        match &output.event {
            Event::Agent { agent, change: AgentChange::Acts(_), .. } => _ = tasks.remove(&**agent),
            Event::Agent { change: AgentChange::Carries { object, carried: false, .. }, .. } => {
                let Some((thing, at)) = around.objects.get(object).map(|it| (it, places.of(it).translation())) else {
                    continue;
                };
                let below = around.solids_but([Some(thing), None], at, DETOUR);
                if let Some(floor) = below.ray(at + Vec3::Y * body.step, at - Vec3::Y * DETOUR) {
                    put(&mut places, &mut inputs, object, floor.point + Vec3::Y * around.bounds.rise(thing, at), None);
                }
            }
            _ => {}
        }
    }

    for agent in session.agents().filter(|_| around.story.is_running()) {
        let Some(Activity { target, range, duration, .. }) = session.activity(agent.id) else { continue };
        let task = tasks.entry_ref(agent.id).or_default();
        let mut outcome = None;
        if let Some((target, object)) = target.as_ref().zip(agent.object) {
            let Some(entity) = around.entity_of(session, &agent) else { continue };
            let (at, to) = (places.of(entity).translation(), around.whereabouts(session, target));
            let is_there = |from: Vec3, to: Vec3| {
                from.xz().distance(to.xz()) <= *range as f32
                    && (agent.movement == "flies" || (from.y - to.y).abs() <= body.height)
                    && around.walls(entity, from + Vec3::Y * body.step, target, to) == 0
            };
            if let Some(to) = to.filter(|to| !is_there(at, *to)) {
                if task.way.as_ref().is_none_or(|(spots, aimed_at)| spots.is_empty() || aimed_at.distance(to) > DRIFT) {
                    let spots = around.way((&agent, entity), &body, [at, to], |spot| is_there(spot, to));
                    task.way = spots.map(|spots| (spots, to));
                }
                let Some((spots, _)) = task.way.as_mut().filter(|(spots, _)| !spots.is_empty()) else {
                    inputs.write(StoryInput(Input::finish(agent.id, false)));
                    continue;
                };
                let (mut next, mut stride) = (at, agent.speed as f32 * time.delta_secs());
                while let Some(spot) = spots.pop_if(|spot| spot.distance(next) <= stride) {
                    (stride, next) = (stride - spot.distance(next), spot);
                }
                next = spots.last().map_or(next, |spot| next.move_towards(*spot, stride));
                // It looks a few spots ahead, or it would turn at every step of the grid.
                let ahead =
                    (spots.iter().rev().take(3).next_back().unwrap_or(&to) - next).with_y(0.0).normalize_or(Vec3::Z);
                let front = around.front(entity);
                let mut turn = places.of(entity).rotation();
                turn.smooth_nudge(
                    &Quat::from_rotation_y(ahead.x.atan2(ahead.z) - front.x.atan2(front.z)),
                    10.0,
                    time.delta_secs(),
                );
                put(&mut places, &mut inputs, object, next, Some(turn));
                agent
                    .carrying
                    .into_iter()
                    .for_each(|it| put(&mut places, &mut inputs, it, next + turn * front * ARM, None));
                continue;
            }
            outcome = to.is_none().then_some(false);
        }
        task.worked += time.delta_secs();
        let outcome = outcome.or((f64::from(task.worked) >= duration.seconds()).then_some(true));
        inputs.write_batch(outcome.map(|success| StoryInput(Input::finish(agent.id, success))));
    }
}

fn sense(
    around: Surroundings,
    time: Res<Time>,
    places: Query<&GlobalTransform>,
    mut outputs: MessageReader<StoryOutput>,
    mut inputs: MessageWriter<StoryInput>,
    mut since_the_last_look: Local<f32>,
) -> Result {
    let Some(((session, _), level)) = around.story.view().zip(around.story.level()) else { return Ok(()) };
    let noises = Vec::from_iter(outputs.read().filter(|it| matches!(it.event, Event::Noise { .. })));
    *since_the_last_look += time.delta_secs();
    let looks = around.story.is_running() && *since_the_last_look >= BETWEEN_LOOKS;
    if looks {
        *since_the_last_look = 0.0;
    } else if noises.is_empty() {
        return Ok(());
    }

    let (mut scene, step) = (None, session.body().step);
    for agent in session.agents().filter(|agent| agent.awake) {
        let Some((entity, place)) = around.entity_of(session, &agent).and_then(|it| Some((it, places.get(it).ok()?)))
        else {
            continue;
        };
        let (at, eyes) = (place.translation(), place.translation() + Vec3::Y * step);
        for eye in agent.cameras.iter().filter(|_| looks) {
            let mut candidates = Vec::from_iter(session.players().map(|it| Target::Player(it.player)));
            if let Some(wanted) = eye.looks_for {
                let objects = match &mut scene {
                    Some(objects) => objects,
                    none => none.insert(session.scene(level, None)?.objects),
                };
                let is_wanted =
                    |tag: &str| tag == wanted || tag.split_once('=').is_some_and(|(key, _)| key.trim() == wanted);
                let found =
                    objects.iter().filter(|it| it.visible && it.tags.iter().copied().chain(it.template).any(is_wanted));
                candidates = found.map(|it| Target::Object(it.id.into())).collect();
            }
            let facing = (place.rotation() * around.front(entity)).xz();
            let is_seen = |(what, there): &(Target, Vec3)| {
                let angle = (there - at).xz().try_normalize().map_or(0.0, |way| way.angle_to(facing).abs());
                there.distance(at) <= eye.range as f32
                    && angle.to_degrees() <= eye.cone as f32 / 2.0
                    && around.walls(entity, eyes, what, *there) == 0
            };
            let located =
                candidates.into_iter().filter_map(|it| around.whereabouts(session, &it).map(|there| (it, there)));
            let nearest = located.filter(is_seen).min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at)));
            inputs.write_batch(
                nearest.map(|(what, there)| StoryInput(Input::sense(agent.id, eye.sensor, what, there.into()))),
            );
        }
        for noise in &noises {
            let Event::Noise { at: from, loudness, agent: maker, .. } = &noise.event else { continue };
            let Some(there) = around.whereabouts(session, from).filter(|_| maker.as_deref() != Some(agent.id)) else {
                continue;
            };
            for ear in agent.microphones.iter().filter(|ear| there.distance(at) <= ear.radius as f32) {
                if loudness - ear.damping * around.walls(entity, eyes, from, there) as f64 >= ear.threshold {
                    inputs.write(StoryInput(Input::sense(
                        agent.id,
                        ear.sensor,
                        Target::Point(there.into()),
                        there.into(),
                    )));
                }
            }
        }
    }
    Ok(())
}
