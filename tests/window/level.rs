//! The level view and the outliner.

use egui::{Key, Vec2, vec2};
use egui_kittest::kittest::Queryable;
use throughline_schemas::content::{Angles, Effect, Level, Look, Object, Vector, Volume, VolumeShape};

use super::driver::{CTRL, PLAIN, SHIFT, Window};

const YARD: &str = r#"Level(id: "yard", rooms: [(id: "lawn", size: (16, 3, 10))], spawn_points: [(id: "gate", position: (0, 0, 4))],
    objects: [(id: "cart", position: (-4, 0.5, 0), look: Box), (id: "shed", position: (4, 1, -3), rotation: (0, 90, 0), scale: (2, 2, 2), look: Box)],
    volumes: [
        (id: "pond", position: (4, 1, 2), shape: Sphere(radius: 1), hooks: [(id: "in", on: Enter, effects: [EnableVolume("bed")])]),
        (id: "bed", position: (0, 1, -2), shape: Box(size: (2, 2, 2)))])"#;

/// The yard from above, and the points on the screen to a metre.
fn from_above() -> (Window, f32) {
    let mut window = Window::with(&[YARD]);
    window.press(PLAIN, Key::Num2);
    let metre = (window.at("volume pond").x - window.at("volume bed").x) / 4.0;
    (window, metre)
}

fn object<'a>(window: &'a Window, id: &str) -> &'a Object {
    window.asset::<Level>("yard").objects.iter().find(|object| *object.id == *id).unwrap()
}

fn volume<'a>(window: &'a Window, id: &str) -> &'a Volume {
    window.asset::<Level>("yard").volumes.iter().find(|volume| *volume.id == *id).unwrap()
}

#[test]
fn a_volume_is_drawn_by_dragging_and_esc_cancels_it() {
    let (mut window, metre) = from_above();
    let corner = window.at("room lawn") + vec2(-7.0, 2.0) * metre;
    window.press(PLAIN, Key::V);
    window.cancelled_drag(corner, corner + vec2(3.0, 2.0) * metre);

    window.press(PLAIN, Key::V);
    window.one_step(|window| window.drag(corner, corner + vec2(3.0, 2.0) * metre));
    let drawn = volume(&window, "volume");
    assert_eq!(
        (drawn.position, drawn.shape),
        (Vector([-5.5, 1.0, 3.0]), VolumeShape::Box { size: Vector([3.0, 2.0, 2.0]) })
    );
}

#[test]
fn the_gizmos_move_rotate_and_scale_in_steps_of_the_grid() {
    let (mut window, metre) = from_above();
    window.click_at(window.at("room lawn") + vec2(-4.0 * metre, 0.0));
    window.cancelled_drag(window.at("Move X"), window.at("Move X") + vec2(metre, 0.0));
    window.one_step(|window| window.drag_by("Move X", vec2(1.05 * metre, 30.0)));
    assert_eq!(object(&window, "cart").position, Vector([-3.0, 0.5, 0.0]));

    let centre = window.at("object cart");
    window.press(PLAIN, Key::R);
    // The inspector has a field of that name too.
    let handle = window.harness.query_all_by_label("Scale X").next().unwrap().rect().center();
    window.one_step(|window| window.drag(handle, handle + (handle - centre)));
    assert_eq!(object(&window, "cart").scale, Vector([2.0, 1.0, 1.0]));

    window.press(PLAIN, Key::E);
    window.one_step(|window| window.drag(window.at("Rotate Y"), centre + (window.at("Rotate Y") - centre).rot90()));
    assert_eq!(object(&window, "cart").rotation, Angles([0.0, 90.0, 0.0]));
}

#[test]
fn a_round_volumes_handle_sets_its_radius() {
    let (mut window, metre) = from_above();
    window.click("volume pond");
    window.one_step(|window| window.drag_by("Face -X", vec2(-0.5 * metre, 0.0)));
    let pond = volume(&window, "pond");
    assert_eq!((pond.position, pond.shape), (Vector([4.0, 1.0, 2.0]), VolumeShape::Sphere { radius: 1.5 }));
}

#[test]
fn each_flat_view_moves_things_in_its_own_plane() {
    for (key, expected) in [(Key::Num2, [1.0, 1.0, -3.0]), (Key::Num3, [1.0, 2.0, -2.0]), (Key::Num4, [0.0, 2.0, -3.0])]
    {
        let (mut window, metre) = from_above();
        window.go_to("bed");
        window.press(PLAIN, key);
        let grip = window.at("volume bed") + vec2(-0.5, if key == Key::Num2 { -0.5 } else { 0.5 }) * metre;
        window.drag(grip, grip + vec2(metre, -metre));
        assert_eq!(volume(&window, "bed").position, Vector(expected), "{key:?}");
    }
}

#[test]
fn a_box_selects_many_and_a_duplicate_keeps_the_links_inside_the_copy() {
    let (mut window, metre) = from_above();
    window.drag(
        window.at("volume bed") - Vec2::splat(1.5 * metre) + vec2(0.0, metre),
        window.at("volume pond") + Vec2::splat(1.3 * metre),
    );
    window.one_step(|window| window.press(CTRL, Key::D));
    assert_eq!(volume(&window, "pond_2").hooks[0].effects, [Effect::EnableVolume("bed_2".into())]);
    assert_eq!(volume(&window, "pond").hooks[0].effects, [Effect::EnableVolume("bed".into())]);
    assert!(window.shows("No problems"));
}

#[test]
fn shift_adds_to_the_selection_and_all_of_it_moves() {
    let (mut window, metre) = from_above();
    window.click("volume pond");
    window.hold(SHIFT);
    window.click("volume bed");
    window.hold(PLAIN);
    window.one_step(|window| window.drag_by("Move X", vec2(-metre, 0.0)));
    assert_eq!([volume(&window, "pond"), volume(&window, "bed")].map(|it| it.position.0[0]), [3.0, -1.0]);
}

#[test]
fn dragging_in_the_outliner_parents_a_thing_and_leaves_it_where_it_is() {
    let (mut window, _) = from_above();
    let seen = window.at("volume pond");
    window.click("Outliner tab");
    window.one_step(|window| window.drag(window.at("pond"), window.at("shed")));
    let pond = volume(&window, "pond");
    assert_eq!((pond.parent.as_deref(), pond.shape), (Some("shed"), VolumeShape::Sphere { radius: 0.5 }));
    assert!(window.at("volume pond").distance(seen) < 0.5);

    window.click("shed");
    window.press(PLAIN, Key::Delete);
    assert_eq!(window.asset::<Level>("yard").volumes.len(), 1, "a child goes with its parent");
}

#[test]
fn the_outliner_searches_hides_and_locks_without_touching_the_document() {
    let (mut window, _) = from_above();
    window.click("Outliner tab");
    window.hover(window.at("bed"));
    window.click("Hide bed");
    assert!(!window.shows("volume bed"));

    window.hover(window.at("pond"));
    window.click("Lock pond");
    window.click("volume pond");
    assert!(!window.shows("Hooks 1"), "the click went through to the room");

    window.fill("Search the level", "CAR");
    assert!(window.shows("cart") && !window.shows("shed"));
    assert!(!window.document().is_dirty());
}

#[test]
fn labels_never_overlap_however_many_volumes_there_are() {
    let volumes = (0..400).map(|index| {
        format!(r#"(id: "v{index}", position: ({}, 1, {}), shape: Sphere(radius: 0.2))"#, index % 20, index / 20)
    });
    let mut window =
        Window::with(&[&format!(r#"Level(id: "crowd", volumes: [{}])"#, volumes.collect::<Vec<_>>().join(","))]);
    window.press(PLAIN, Key::Num2);
    let labels: Vec<_> =
        window.labels().iter().filter(|it| it.starts_with("Label ")).map(|it| window.rect(it)).collect();
    assert!(labels.len() > 5);
    assert!((0..labels.len()).all(|index| labels[..index].iter().all(|other| !other.intersects(labels[index]))));
}

#[test]
fn rooms_doors_spawn_points_and_templates_are_made_from_the_toolbar_and_the_menu() {
    let (mut window, metre) = from_above();
    let centre = window.at("room lawn");
    let spot = move |x: f32, z: f32| centre + vec2(x, z) * metre;
    window.click("Place room");
    window.one_step(|window| window.drag(spot(8.0, -2.0), spot(10.0, 2.0)));
    window.click("Place door");
    window.one_step(|window| window.click_at(spot(7.5, 1.0)));
    window.click("Place spawn point");
    window.one_step(|window| window.click_at(spot(9.0, -1.0)));
    window.go_to("cart");
    window.one_step(|window| window.command("make a template"));

    let yard = window.asset::<Level>("yard");
    assert_eq!((yard.rooms[1].position, yard.rooms[1].size), (Vector([9.0, 0.0, 0.0]), Vector([2.0, 3.0, 4.0])));
    assert_eq!(
        (&*yard.doors[0].from, &*yard.doors[0].to, yard.doors[0].position),
        ("lawn", "room", Vector([8.0, 0.0, 1.0]))
    );
    assert_eq!((yard.spawn_points[1].position, &*yard.templates[0].id), (Vector([9.0, 0.0, -1.0]), "cart"));
    assert!(window.shows("No problems"));
}

#[test]
fn from_the_front_or_the_side_a_volume_is_drawn_upright() {
    for (key, position, size) in
        [(Key::Num3, [2.5, 1.5, 0.0], [3.0, 1.0, 2.0]), (Key::Num4, [0.0, 1.5, -4.5], [2.0, 1.0, 3.0])]
    {
        let (mut window, metre) = from_above();
        window.press(PLAIN, key);
        let corner = window.at("volume bed") + vec2(metre, 0.0);
        window.press(PLAIN, Key::V);
        window.one_step(|window| window.drag(corner, corner + vec2(3.0, -1.0) * metre));
        let drawn = volume(&window, "volume");
        assert_eq!((drawn.position, drawn.shape), (Vector(position), VolumeShape::Box { size: Vector(size) }));
    }
}

#[test]
fn what_is_cut_is_pasted_where_it_was_and_a_second_copy_beside_it() {
    let (mut window, _) = from_above();
    window.go_to("cart");
    window.press(CTRL, Key::X);
    window.press(CTRL, Key::V);
    window.press(CTRL, Key::V);
    assert_eq!(["cart", "cart_2"].map(|id| object(&window, id).position.0[0]), [-4.0, -3.0]);
}

#[test]
fn a_mesh_that_is_pasted_into_a_level_with_another_scene_becomes_a_box_and_says_so() {
    let barn = r#"Level(id: "barn", scene: "barn.glb", objects: [(id: "plough", look: Mesh(1))])"#;
    let mut window = Window::with(&[YARD, barn]);
    window.go_to("plough");
    window.press(CTRL, Key::C);
    window.press(CTRL, Key::V);
    assert!(window.asset::<Level>("barn").objects[1].look == Look::Mesh(1) && !window.shows("Made a box"));
    window.go_to("yard");
    window.one_step(|window| window.press(CTRL, Key::V));
    assert!(object(&window, "plough_3").look == Look::Box && window.shows("Made a box of 1 object"));
}
