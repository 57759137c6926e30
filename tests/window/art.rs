//! Working in a level of imported art.

use egui::{Key, vec2};
use throughline_schemas::content::{Look, Vector};

use super::driver::{CTRL, PLAIN, Window};

#[test]
fn things_are_placed_on_the_floor_that_is_under_the_pointer() {
    let (mut window, plan) = Window::keep();
    window.press(PLAIN, Key::V);
    window.one_step(|window| window.drag(plan.at(1.0, -5.0), plan.at(3.0, -3.0)));
    window.one_step(|window| window.place("spawn point", plan.at(4.0, -4.0)));
    window.one_step(|window| window.place("light", plan.at(-2.0, -4.0)));
    window.one_step(|window| window.place("camera", plan.at(0.0, 2.0)));
    window.place("spawn point", plan.at(-4.0, 0.25));

    let keep = window.the_keep();
    assert_eq!(keep.volumes[0].position, Vector([2.0, 5.0, -4.0]));
    assert_eq!(keep.spawn_points[0].position, Vector([4.0, 4.0, -4.0]));
    assert!((1.5..2.5).contains(&keep.spawn_points[1].position.0[1]), "halfway up the stairs");
    let (light, camera) = (window.in_the_keep("light"), window.in_the_keep("camera"));
    assert!(matches!((&light.look, &camera.look), (Look::Light(_), Look::Camera(_))));
    assert_eq!((light.position, camera.position), (Vector([-2.0, 6.0, -4.0]), Vector([0.0, 1.6, 2.0])));
}

#[test]
fn cutting_away_steps_through_the_storeys_and_lays_the_lower_floor_open() {
    let (mut window, plan) = Window::keep();
    window.press(CTRL, Key::S);
    let under_the_pointer = |window: &mut Window| {
        window.go_to("keep");
        window.click_at(plan.at(3.0, -3.0));
        window.value("Id")
    };
    let (upper, lower) = ("floor_11", "floor_9");
    assert_eq!(under_the_pointer(&mut window), upper);
    window.click("Cut away what is above");
    assert_eq!(under_the_pointer(&mut window), lower);
    window.press(PLAIN, Key::PageUp);
    assert_eq!(under_the_pointer(&mut window), upper);
    window.press(PLAIN, Key::PageDown);
    assert_eq!(under_the_pointer(&mut window), lower);
    window.drag_by("Height of the cut", vec2(150.0, 0.0));
    assert_eq!(under_the_pointer(&mut window), upper);
    assert!(!window.document().is_dirty());

    window.press(PLAIN, Key::PageDown);
    window.press(PLAIN, Key::PageDown);
    window.place("spawn point", plan.at(4.0, -4.0));
    assert_eq!(window.the_keep().spawn_points[0].position, Vector([4.0, 0.0, -4.0]));
}

#[test]
fn from_above_what_is_placed_on_a_steep_face_stays_on_the_grid() {
    let (mut window, plan) = Window::keep();
    window.place("object", plan.at(0.0, 2.0));
    window.fill("Rotation Z", "25");
    window.go_to("keep");
    window.place("spawn point", plan.at(0.6, 2.0));
    let [x, _, z] = window.the_keep().spawn_points[0].position.0;
    assert_eq!((x, z), (0.5, 2.0));
}

#[test]
fn a_door_leaf_is_picked_within_its_frame() {
    let (mut window, _) = Window::keep();
    window.go_to("wall_13");
    window.press(PLAIN, Key::Delete);
    window.go_to("door_leaf");
    window.press(PLAIN, Key::Num3);
    let leaf = window.at("object door_leaf");
    window.go_to("keep");
    window.click_at(leaf);
    assert_eq!(window.value("Id"), "door_leaf");
}

#[test]
fn a_drag_from_unselected_art_selects_with_a_box_and_solid_is_set_for_all_of_it() {
    let (mut window, plan) = Window::keep();
    let before = window.project();
    window.drag(plan.at(-1.0, -1.0), plan.at(5.0, 5.0));
    assert!(window.project() == before);

    let solids = |window: &Window| ["floor_6", "lift", "crate", "stairs"].map(|id| window.in_the_keep(id).solid);
    window.one_step(|window| window.click("All are solid"));
    assert_eq!(solids(&window), [false, false, false, true]);
    window.command("solid");
    assert_eq!(solids(&window), [true; 4]);
}

#[test]
fn selecting_all_the_art_labels_none_of_it() {
    let (mut window, plan) = Window::keep();
    window.hover(plan.at(0.0, 0.0));
    window.press(CTRL, Key::A);
    assert!(window.shows("selected"));
    assert!(window.labels().iter().filter(|label| label.starts_with("Label ")).count() <= 1);
}

#[test]
fn local_axes_move_a_turned_object_along_itself() {
    let (mut window, plan) = Window::keep();
    window.go_to("crate");
    window.fill("Rotation Y", "90");
    window.hover(plan.at(0.0, 0.0));
    window.click("Local axes");
    window.one_step(|window| window.drag_by("Move X", vec2(0.0, -plan.metre)));
    assert_eq!(window.in_the_keep("crate").position, Vector([4.5, 0.0, 3.5]));
}

#[test]
fn a_link_is_drawn_between_floors_and_each_end_moves_by_itself() {
    let (mut window, plan) = Window::keep();
    let ends = |window: &Window, index: usize| {
        let link = &window.the_keep().links[index];
        [link.position.0, link.to.0]
    };
    window.press(PLAIN, Key::L);
    window.one_step(|window| window.drag(plan.at(0.0, 1.0), plan.at(2.0, -3.0)));
    assert_eq!(ends(&window, 0), [[0.0, 0.0, 1.0], [2.0, 4.0, -3.0]]);

    window.one_step(|window| window.drag(window.at("Link end"), plan.at(-1.0, 3.0)));
    window.one_step(|window| window.drag(window.at("Link start"), plan.at(3.0, -4.0)));
    assert_eq!(ends(&window, 0), [[3.0, 4.0, -4.0], [-1.0, 0.0, 3.0]]);
    window.one_step(|window| window.drag_by("Move X", vec2(plan.metre, 0.0)));
    assert_eq!(ends(&window, 0), [[4.0, 4.0, -4.0], [0.0, 0.0, 3.0]]);

    window.press(CTRL, Key::C);
    window.press(CTRL, Key::V);
    assert_eq!(ends(&window, 1), [[5.0, 4.0, -4.0], [1.0, 0.0, 3.0]]);
    window.click("Outliner tab");
    window.click("link_2");
    window.press(PLAIN, Key::Delete);

    window.place("link", plan.at(-1.0, -1.0));
    window.click_at(plan.at(-1.0, -3.0));
    assert_eq!(ends(&window, 1), [[-1.0, 0.0, -1.0], [-1.0, 4.0, -3.0]]);
    window.press(CTRL, Key::S);
    assert!(window.on_disk() == window.project());
}

#[test]
fn the_overlay_shows_an_island_until_a_link_joins_it() {
    let (mut window, plan) = Window::keep();
    window.place("spawn point", plan.at(0.0, 2.0));
    let reached = |window: &Window| -> u32 {
        let legend = window.labels().into_iter().find(|label| label.starts_with("Players can walk on ")).unwrap();
        legend.split(' ').find_map(|word| word.parse().ok()).unwrap()
    };
    window.press(PLAIN, Key::G);
    let whole = reached(&window);

    window.go_to("stairs");
    window.press(PLAIN, Key::Delete);
    let downstairs = reached(&window);
    assert!(downstairs + 20 < whole && window.shows("Cut off"));
    window.press(PLAIN, Key::L);
    window.drag(plan.at(0.0, 0.0), plan.at(2.0, -4.0));
    assert!(reached(&window) > downstairs + 20);
    window.press(PLAIN, Key::G);
    assert!(!window.shows("Players can walk on"));
}

#[test]
fn a_mesh_is_chosen_by_name() {
    let (mut window, _) = Window::keep();
    window.go_to("crate");
    assert_eq!(window.value("Look Value"), "crate");
    window.one_step(|window| window.fill("Look Value", "pillar"));
    assert_eq!(window.in_the_keep("crate").look, window.in_the_keep("pillar").look);
}

#[test]
fn an_imported_animation_is_trimmed_to_its_first_key_and_stays_so_when_it_is_imported_again() {
    let late = |height: f32| {
        let mut file = crate::cli::gltf::Gltf::new(serde_json::json!([{"name": "Door"}])).lifting("open", 0, height);
        file.json["accessors"][0] = file.floats(1, &[3.0, 5.0]);
        file.glb()
    };
    let mut window = Window::with(&[]);
    window.drop_file(window.write("door.glb", late(2.0)));
    window.click("door.glb as a level");
    window.click("Import");
    window.go_to("open");
    assert_eq!(window.times("open", 0), [3.0, 5.0]);
    window.one_step(|window| window.command("trim to the first key"));
    assert_eq!(window.times("open", 0), [0.0, 2.0]);

    window.import(window.write("door.glb", late(4.0)));
    let open = window.asset::<throughline_schemas::content::Timeline>("open");
    assert_eq!((window.times("open", 0), open.duration.seconds()), (vec![0.0, 2.0], 2.0));
    assert!(format!("{:?}", open.tracks[0]).contains("4.0"), "it took the new keys");
}
