//! Prefabs: making, placing, overriding, editing and unpacking them.

use egui::{Key, Pos2, vec2};
use throughline_schemas::content::{
    Level, Look, Object, PartField, Prefab, PrefabInstance, Timeline, TypedValue, Vector,
};

use super::driver::{CTRL, PLAIN, SHIFT, Window};

const YARD: &str = r#"Level(id: "yard", rooms: [(id: "lawn", size: (16, 3, 10))], spawn_points: [(id: "gate", position: (0, 0, 4))],
    objects: [(id: "bed", position: (-5, 0.5, 0), look: Box), (id: "wheel", position: (-3, 0.5, 0), look: Sphere),
        (id: "bell", position: (6, 0.5, 3), look: Box, interactions: [(id: "ring", on: Click, effects: [HideObject("wheel")])])])"#;

/// The yard from above, and where a spot of its floor is on the screen.
fn yard() -> (Window, impl Fn(f32, f32) -> Pos2) {
    let mut window = Window::with(&[YARD]);
    window.command("browse the prefabs");
    window.press(PLAIN, Key::Num2);
    let middle = window.at("room lawn");
    let metre = (window.at("spawn point gate").y - middle.y) / 4.0;
    (window, move |x, z| middle + vec2(x, z) * metre)
}

/// The bed and the wheel are the prefab `cart`, at (-4, 0), and a second instance is at (2, -2).
fn yard_with_carts() -> (Window, impl Fn(f32, f32) -> Pos2) {
    let (mut window, at) = yard();
    window.click_at(at(-5.0, 0.0));
    window.hold(SHIFT);
    window.click_at(at(-3.0, 0.0));
    window.hold(PLAIN);
    window.press(CTRL, Key::G);
    window.one_step(|window| window.enter("cart"));
    window.command("browse the prefabs");
    window.one_step(|window| window.drag(window.at("Prefab cart"), at(2.0, -2.0)));
    (window, at)
}

fn object<'a>(window: &'a Window, id: &str) -> &'a Object {
    window.asset::<Level>("yard").objects.iter().find(|object| *object.id == *id).unwrap()
}

fn instance<'a>(window: &'a Window, id: &str) -> &'a PrefabInstance {
    object(window, id).instance().unwrap()
}

/// Where the game has them.
fn played(window: &mut Window, objects: [&str; 2]) -> [[f32; 3]; 2] {
    window.press(PLAIN, Key::F5);
    let places = objects.map(|id| window.session().world_position(id).unwrap());
    window.press(SHIFT, Key::F5);
    places
}

#[test]
fn a_selection_becomes_a_prefab_that_stays_where_it_was_and_can_be_placed_again() {
    let (mut window, _) = yard_with_carts();
    let parts = window.asset::<Prefab>("cart").objects.iter().map(|it| (&*it.id, it.position));
    assert_eq!(Vec::from_iter(parts), [("bed", Vector([-1.0, 0.5, 0.0])), ("wheel", Vector([1.0, 0.5, 0.0]))]);
    assert!(format!("{:?}", object(&window, "bell").interactions[0].effects).contains("cart/wheel"));
    assert_eq!(played(&mut window, ["cart/wheel", "cart_2/wheel"]), [[-3.0, 0.5, 0.0], [3.0, 0.5, -2.0]]);
    window.press(CTRL, Key::S);
    assert!(window.on_disk() == window.project() && window.read("game/project.ron").contains("format: 2"));
}

#[test]
fn a_second_click_selects_a_part_and_changing_that_overrides_it_in_one_instance() {
    let (mut window, at) = yard_with_carts();
    window.click_at(at(-5.0, 0.25));
    assert!(window.shows("As in cart") && window.value("Id") == "cart");
    window.wait(1.0);
    window.click_at(at(-5.0, 0.25));
    window.one_step(|window| window.fill("Position Y", "2"));
    window.one_step(|window| window.drag_by("Move X", at(-1.0, 0.0) - at(0.0, 0.0)));
    let [only] = &instance(&window, "cart").overrides[..] else { panic!("{:?}", instance(&window, "cart")) };
    assert_eq!(only.set, PartField::Position(Vector([-2.0, 2.0, 0.0])));
    assert_eq!(played(&mut window, ["cart/bed", "cart_2/bed"]), [[-6.0, 2.0, 0.0], [1.0, 0.5, -2.0]]);

    let before = window.project();
    window.press(PLAIN, Key::Delete);
    assert!(window.project() == before && window.shows("A part cannot be deleted"));
    window.one_step(|window| window.click("Revert bed › Position"));
    assert_eq!(instance(&window, "cart").overrides, []);
    window.undo();
    window.one_step(|window| window.click("Apply bed › Position"));
    assert_eq!(instance(&window, "cart").overrides, []);
    assert_eq!(played(&mut window, ["cart/bed", "cart_2/bed"]), [[-6.0, 2.0, 0.0], [0.0, 2.0, -2.0]]);
}

#[test]
fn an_edit_in_the_prefabs_tab_reaches_every_instance_but_where_that_overrides_it() {
    let (mut window, _) = yard_with_carts();
    window.go_to("cart/wheel");
    window.fill("Position Y", "3");
    window.command("edit the prefab");
    assert!(window.shows("cart tab") && window.shows("every instance changes"));
    window.go_to("wheel");
    window.one_step(|window| window.fill("Position Z", "1"));
    window.one_step(|window| window.fill("Id", "tyre"));
    window.command("place object");
    window.one_step(|window| window.click_at(window.rect("Level view").left_bottom() + vec2(40.0, -40.0)));

    assert_eq!(window.asset::<Prefab>("cart").objects.len(), 3);
    assert_eq!(played(&mut window, ["cart/tyre", "cart_2/tyre"]), [[-3.0, 3.0, 0.0], [3.0, 0.5, -1.0]]);
}

#[test]
fn instances_nest_and_unpack_a_layer_at_a_time() {
    let (mut window, _) = yard_with_carts();
    window.press(CTRL, Key::G);
    window.enter("convoy");
    assert_eq!(played(&mut window, ["convoy/cart_2/wheel", "cart/wheel"])[0], [3.0, 0.5, -2.0]);

    window.one_step(|window| window.click("Unpack the instance"));
    assert_eq!((&object(&window, "convoy").look, &*instance(&window, "convoy_cart_2").prefab), (&Look::Empty, "cart"));
    window.go_to("convoy_cart_2");
    window.click("Unpack the instance");
    assert_eq!(played(&mut window, ["convoy_cart_2_wheel", "cart/wheel"])[0], [3.0, 0.5, -2.0]);
}

#[test]
fn one_of_the_librarys_is_copied_in_as_it_is_placed_and_asks_for_what_it_lacks() {
    let (mut window, at) = yard();
    window.command("browse the prefabs");
    let before = window.project();
    window.pull(window.at("Prefab chest"), at(2.0, 2.0));
    assert!(window.shows("Ghost of chest") && window.project() == before);
    window.one_step(|window| window.release(at(2.0, 2.0)));
    assert!(window.project().find::<Timeline>("chest_opens").is_some() && window.shows("`item` needs a value"));

    window.one_step(|window| {
        window.click("Look Value Arguments Count");
        window.press(CTRL, Key::A);
        window.type_each("12");
        window.press(PLAIN, Key::Enter);
    });
    window.one_step(|window| window.fill("Look Value Arguments Item", "ruby"));
    let arguments =
        |window: &Window| Vec::from_iter(instance(window, "chest").arguments.iter().map(|it| it.value.clone()));
    assert_eq!(arguments(&window), [TypedValue::Int(12), TypedValue::Item("ruby".into())]);

    window.press(PLAIN, Key::F5);
    window.click_at(window.at("object chest"));
    window.wait_until(|window| window.session().variable("chest/is_open", None) == Some(&true.into()));
    window.press(SHIFT, Key::F5);
    window.one_step(|window| window.click("Reset Look Value Arguments Count"));
    assert_eq!(arguments(&window), [TypedValue::Item("ruby".into())]);
}

#[test]
fn take_me_there_leads_to_an_instance_to_one_of_its_parts_and_to_a_part_of_the_prefab() {
    let gong = r#"Prefab(id: "gong", objects: [
        (id: "rim", position: (1, 0.5, 0), look: Box, interactions: [(id: "tap", on: Click, effects: [HideObject("rim")])]),
        (id: "disc", position: (0, 0.5, 0), look: Box, interactions: [(id: "strike", on: Click, effects: [HideObject("disc")])])])"#;
    let hall = r#"Level(id: "hall", rooms: [(id: "floor", size: (30, 3, 10))], spawn_points: [(id: "gate")], objects: [
        (id: "near", position: (2, 0, 0), look: Prefab(prefab: "gong")),
        (id: "far", position: (12, 0, 0), look: Prefab(prefab: "gong"))])"#;
    let mut window = Window::with(&[gong, hall]);
    for (selected, reached) in [("far", "far/"), ("far/disc", "far/disc.strike"), ("strike", "/disc.strike")] {
        window.go_to(selected);
        window.command("Take me there");
        assert!(
            window.shows("A play that stops just before the interaction") && window.shows(reached),
            "{selected}: {:?}",
            window.labels()
        );
        window.command("Stop");
    }
}

#[test]
fn what_one_instance_reads_of_another_follows_a_copy_and_a_new_prefab() {
    let (mut window, at) = yard();
    window.command("browse the prefabs");
    window.drag(window.at("Prefab lever"), at(0.0, -3.0));
    window.drag(window.at("Prefab door"), at(3.0, -3.0));
    window.fill("Look Value Arguments Opens if", "expression");
    window.enter("lever.is_on");
    let reads = |window: &Window, door| format!("{:?}", instance(window, door).arguments[0].value);
    assert!(reads(&window, "door").contains("lever.is_on"), "the field has the keyboard as soon as it is chosen");

    window.drag(at(-1.0, -4.5), at(5.0, -2.0));
    window.press(CTRL, Key::D);
    assert!(reads(&window, "door_2").contains("lever_2.is_on"));

    window.go_to("lever_2");
    window.press(CTRL, Key::G);
    window.enter("panel");
    assert!(reads(&window, "door_2").contains("panel.lever_2.is_on") && window.shows("No problems"));
    window.one_step(|window| window.click("Unpack the instance"));
    assert!(reads(&window, "door_2").contains("panel_lever_2.is_on") && window.shows("No problems"));
}

#[test]
fn a_prefab_cannot_be_dropped_into_itself() {
    let (mut window, _) = yard_with_carts();
    window.command("edit the prefab");
    let before = window.project();
    window.drag(window.at("Prefab cart"), window.at("Level view"));
    assert!(window.project() == before && window.shows("within itself"));
}
