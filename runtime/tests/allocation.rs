//! A steady frame allocates nothing. This has a target of its own because it replaces the allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use throughline_runtime::{Input, PlayerId, Program, Project, Session, Time};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call goes to the system's allocator unchanged. Growing a block goes through `alloc` by default.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

const LEVEL: &str = r#"Level(
    id: "yard",
    objects: [(id: "cart")],
    volumes: [(id: "load", parent: "cart", shape: Sphere(radius: 1)), (id: "all", shape: Sphere(radius: 9), hooks: [
        (id: "tick", on: Tick(interval: 0.1), cooldown: 0.2, delay: 0.05, conditions: [Expression("player_count() > 0")]),
    ])],
)"#;

const QUEST: &str = r#"Quest(id: "wait", start: "a", nodes: [
    (id: "a", transitions: [(to: "b", guard: Expression("max(player_count(), 1) > 5"))]),
    (id: "b", ends: Success),
])"#;

const TIMELINE: &str = r#"Timeline(id: "roll", duration: 1, looping: true, only_triggered_player: true, tracks: [
    (id: "move", side: Server, kind: Property(target: Object("cart"), property: Position, keys: [
        (value: AtStart, ease: Hermite(leave: [1])), (time: 0.5, value: Vector(5, 0, 0)), (value: Vector(0, 0, 0)),
    ])),
    (id: "turn", kind: Property(target: Object("cart"), property: Rotation, keys: [
        (value: Rotation(0, 0, 0), ease: Out(Bounce)), (value: Rotation(0, 90, 0)),
    ])),
    (id: "sign", kind: Property(target: Object("cart"), property: Text, keys: [
        (value: Text("out")), (time: 0.5, value: Text("back")),
    ])),
    (id: "half", kind: Cues([(time: 0.5, action: Marker("half"))])),
])"#;

#[test]
fn advancing_and_reading_every_value_allocates_nothing_once_warm() {
    let files = [("project.ron", "Project(format: 1)"), ("l.ron", LEVEL), ("q.ron", QUEST), ("t.ron", TIMELINE)];
    let (mut session, player) = (Session::new(&Program::compile(&Project::load(files)).unwrap(), 0), PlayerId(1));
    session.apply(Input::join(player, [2.5, 0.0, 0.0])).unwrap();
    session.apply(Input::run("roll").by(player)).unwrap();
    let mut lap = || {
        let (mut values, mut outputs) = (0, 0);
        for _ in 0..100 {
            session.advance(Time::from_millis(10)).unwrap();
            values += session.animated(Some(player)).chain(session.animated(None)).map(std::hint::black_box).count();
            outputs += session.take_outputs().count();
        }
        (values, outputs)
    };
    lap();

    let before = ALLOCATIONS.get();
    // The cart passes the player twice a lap, and its marker once.
    assert_eq!([lap(), lap(), lap()], [(600, 5); 3]);
    assert!(before > 0);
    assert_eq!(ALLOCATIONS.get(), before);
}
