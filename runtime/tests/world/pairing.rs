//! Under any play, enters and exits pair up and agree with testing every volume by hand; and a save changes nothing.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use throughline_runtime::{Event, Input, PlayerId, Session, Time};

use crate::world::*;

#[derive(Clone, Debug)]
struct Body {
    kind: u8,
    centre: Vec3,
    half: Vec3,
    yaw: f32,
}

impl Body {
    /// Below 1 inside and above 1 outside. It shares no code with the runtime's tests.
    fn measure(&self, point: Vec3) -> f32 {
        let local = Quat::from_rotation_y(-self.yaw.to_radians()) * (point - self.centre);
        match self.kind {
            0 => (local.abs() / self.half).max_element(),
            1 => local.length() / self.half.x,
            _ => (local.x.hypot(local.z) / self.half.x).max(local.y.abs() / self.half.y),
        }
    }

    fn fields(&self) -> String {
        let (Vec3 { x, y, z }, yaw) = (self.half, self.yaw);
        let shape = match self.kind {
            0 => format!("Box(size: ({}, {}, {}))", 2.0 * x, 2.0 * y, 2.0 * z),
            1 => format!("Sphere(radius: {x})"),
            _ => format!("Cylinder(radius: {x}, height: {})", 2.0 * y),
        };
        format!("shape: {shape}, rotation: (0, {yaw}, 0), position: {:?}", <(f32, f32, f32)>::from(self.centre))
    }
}

#[derive(Clone, Debug)]
enum Act {
    Walk(u32, Vec3),
    Teleport(u32, Vec3),
    JoinOrLeave(u32, Vec3),
    Switch(usize),
    Spawn,
    Cart(Vec3),
    Wait(i64),
}

const PLACED: usize = 24;
/// The body after the placed ones rides on a cart, and the last is spawned for a second at a time.
const RIDER: usize = PLACED;
const SPAWNED: usize = PLACED + 1;

fn point() -> impl Strategy<Value = Vec3> + Clone {
    (-14f32..14.0, -2f32..2.0, -14f32..14.0).prop_map(Vec3::from)
}

fn body() -> impl Strategy<Value = Body> {
    let half = [0.05f32..1.6, 0.8..1.6, 0.05..1.6].prop_map(|parts| Vec3::from(parts).powf(6.0) + 0.05);
    (0..3u8, point(), half, 0f32..360.0).prop_map(|(kind, centre, half, yaw)| Body { kind, centre, half, yaw })
}

fn act() -> impl Strategy<Value = Act> {
    let player_at = || (1..4u32, point());
    prop_oneof![
        6 => player_at().prop_map(|(player, to)| Act::Walk(player, to)),
        2 => player_at().prop_map(|(player, to)| Act::Teleport(player, to)),
        1 => player_at().prop_map(|(player, at)| Act::JoinOrLeave(player, at)),
        3 => (0..=SPAWNED).prop_map(Act::Switch),
        1 => Just(Act::Spawn),
        1 => point().prop_map(Act::Cart),
        2 => (1..700i64).prop_map(Act::Wait),
    ]
}

fn start(bodies: &[Body]) -> Session {
    let hooks = format!(
        r#"hooks: [(id: "a", on: Tick(interval: 0.3), effects: [{COUNT}]),
        (id: "b", on: Enter, delay: 0.5, cancel_on_exit: true, cooldown: 1, conditions: [Expression("dice(2) == 1")], effects: [{MISS}])]"#
    );
    let volume = |index: usize, more| format!(r#"(id: "v{index}", {}, {more} {hooks}),"#, bodies[index].fields());
    let level = format!(
        r#"objects: [(id: "cart")], templates: [(id: "ghost", volumes: [{}])], volumes: [{} {}]"#,
        volume(SPAWNED, ""),
        (0..PLACED).map(|index| volume(index, "")).collect::<String>(),
        volume(RIDER, r#"parent: "cart","#)
    );
    let switch =
        |index, verb| format!(r#"Timeline(id: "{verb}{index}", duration: 0, on_start: [{verb}Volume("v{index}")])"#);
    let mut assets: Vec<_> =
        (0..=SPAWNED).flat_map(|index| [switch(index, "Enable"), switch(index, "Disable")]).collect();
    assets.push(
        r#"Timeline(id: "haunt", duration: 1, parameters: [(id: "it", default: Object(""))],
        on_start: [Spawn(template: "ghost", into: "it")], on_end: [Despawn("it")])"#
            .into(),
    );
    Session::new(&compiled(&project(&level, &assets.iter().map(String::as_str).collect::<Vec<_>>())), 3)
}

/// What the test itself knows of the game.
#[derive(Default)]
struct Model {
    bodies: Vec<Body>,
    players: [Option<Vec3>; 4],
    disabled: BTreeSet<usize>,
    ghosts: BTreeSet<String>,
    cart: Vec3,
    inside: BTreeSet<(u32, String)>,
}

impl Model {
    fn inputs(&mut self, act: &Act) -> (Option<Input>, Time) {
        let input = match *act {
            Act::Walk(id, to) | Act::Teleport(id, to) => self.players[id as usize].as_mut().map(|at| {
                *at = to;
                (if let Act::Walk(..) = act { Input::walk } else { Input::teleport })(PlayerId(id), to.into())
            }),
            Act::JoinOrLeave(id, _) if self.players[id as usize].take().is_some() => Some(Input::leave(PlayerId(id))),
            Act::JoinOrLeave(id, at) => Some(Input::join(PlayerId(id), (*self.players[id as usize].insert(at)).into())),
            Act::Switch(index) if self.disabled.remove(&index) => Some(Input::run(&format!("Enable{index}"))),
            Act::Switch(index) => self.disabled.insert(index).then(|| Input::run(&format!("Disable{index}"))),
            Act::Spawn => Some(Input::run("haunt")),
            Act::Cart(at) => {
                self.cart = at;
                return (Some(Input::pose("cart", at.into())), Time::from_millis(20));
            }
            Act::Wait(millis) => return (None, Time::from_millis(millis)),
        };
        (input, Time::ZERO)
    }

    /// Each volume that exists, by its id, with how far into it a point is. A disabled one is out of reach.
    fn measures(&self, point: Vec3) -> Vec<(String, f32)> {
        let ghosts = self.ghosts.iter().map(|ghost| (SPAWNED, ghost.replace("ghost", &format!("v{SPAWNED}"))));
        let all = (0..=RIDER).map(|index| (index, format!("v{index}"))).chain(ghosts);
        let measure = |index: usize| self.bodies[index].measure(if index == RIDER { point - self.cart } else { point });
        all.map(|(index, id)| (id, if self.disabled.contains(&index) { f32::MAX } else { measure(index) })).collect()
    }

    fn observe(&mut self, event: &Event) {
        match event {
            Event::Entered { player, volume, .. } => {
                assert!(self.inside.insert((player.0, volume.to_string())), "{event} twice")
            }
            Event::Exited { player, volume, .. } => {
                assert!(self.inside.remove(&(player.0, volume.to_string())), "{event} unpaired")
            }
            Event::Spawned { object, .. } => _ = self.ghosts.insert(object.to_string()),
            Event::Despawned { object, .. } => _ = self.ghosts.remove(&**object),
            Event::Error { .. } => panic!("{event}"),
            _ => {}
        }
    }

    fn check(&self) {
        let mut unexplained = self.inside.clone();
        for (player, at) in (0..).zip(self.players).filter_map(|(player, at)| Some((player, at?))) {
            for (volume, measure) in self.measures(at) {
                let is_in = unexplained.remove(&(player, volume.clone()));
                assert!(is_in == (measure < 1.0) || (measure - 1.0).abs() < 1e-3, "{player} at {measure} of {volume}");
            }
        }
        assert_eq!(unexplained, BTreeSet::new());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_enter_has_one_exit_and_restoring_at_every_step_changes_no_output(
        bodies in proptest::collection::vec(body(), SPAWNED + 1),
        acts in proptest::collection::vec(act(), 80),
    ) {
        let (mut session, mut model) = (start(&bodies), Model { bodies, ..Model::default() });
        let mut restored = session.clone();
        let everyone = || (1..4).map(|player| Act::JoinOrLeave(player, Vec3::ZERO));
        for act in everyone().chain(acts) {
            let (before, were_in) = (model.players, model.inside.clone());
            let (input, time) = model.inputs(&act);
            let lost;
            (restored, lost) = Session::restore(session.program(), &restored.save().to_string().parse().unwrap());
            let [outputs, same] = [&mut session, &mut restored].map(|session| {
                input.iter().for_each(|input| _ = session.apply(input.clone()).unwrap());
                session.advance(time).unwrap();
                session.take_outputs().collect::<Vec<_>>()
            });
            prop_assert_eq!((&outputs, lost), (&same, vec![]));
            outputs.iter().for_each(|output| model.observe(&output.event));
            model.check();

            let Act::Walk(player, to) = act else { continue };
            for point in before[player as usize].iter().flat_map(|from| (0..20).map(|step| from.lerp(to, step as f32 / 20.0))) {
                for (volume, _) in model.measures(point).into_iter().filter(|(_, measure)| *measure < 0.999) {
                    let entered = outputs.iter().any(|it| it.event.to_string() == format!("player {player} entered {volume}"));
                    prop_assert!(entered || were_in.contains(&(player, volume.clone())), "{} was skipped", volume);
                }
            }
        }
        for player in (1..4).filter(|player| model.players[*player as usize].is_some()) {
            session.apply(Input::leave(PlayerId(player))).unwrap();
        }
        session.take_outputs().for_each(|output| model.observe(&output.event));
        prop_assert_eq!(model.inside, BTreeSet::new());
    }
}
