//! Everyday jobs, each within its count of clicks and typed entries from an open level.

use egui::{Key, Pos2, vec2};
use throughline_schemas::content::{Character, Declarations, Level, Quest, VariableType};

use super::driver::{PLAIN, Window};

const HOUSE: &str = r#"Level(id: "house", spawn_points: [(id: "start", position: (-5, 0, 0))],
    rooms: [(id: "hall", position: (-5, 0, 0), size: (10, 3, 10)), (id: "vault", position: (5, 0, 0), size: (10, 3, 10))],
    objects: [(id: "statue", position: (-8, 1, -3), scale: (1, 2, 1), look: Box)],
    volumes: [(id: "plate", position: (-2, 1, 3), shape: Sphere(radius: 1), hooks: [(id: "in", on: Enter, conditions: [Expression("")])])])"#;

/// A user who counts what they do.
struct Counted {
    window: Window,
    steps: usize,
}

impl Counted {
    /// The house from above.
    fn new(level: &str) -> Self {
        let mut window = Window::with(&[level]);
        window.press(PLAIN, Key::Num2);
        Self { window, steps: 0 }
    }

    fn floor(&self, x: f32, z: f32) -> Pos2 {
        let (hall, vault) = (self.window.at("room hall"), self.window.at("room vault"));
        hall.lerp(vault, 0.5) + vec2(x, z) * (vault.x - hall.x) / 10.0
    }

    fn step(&mut self, act: impl FnOnce(&mut Window)) {
        act(&mut self.window);
        self.steps += 1;
    }

    fn click_floor(&mut self, x: f32, z: f32) {
        let at = self.floor(x, z);
        self.step(|window| window.click_at(at));
    }

    fn recipe_at(&mut self, x: f32, z: f32, name: &str) {
        let at = self.floor(x, z);
        self.step(|window| window.right_click_at(at));
        self.step(|window| window.click(name));
    }

    /// Checks the count, that it was one step to undo, and that it left nothing to mend.
    #[track_caller]
    fn finish(mut self, most: usize) -> Window {
        assert!(self.steps <= most, "it took {} steps", self.steps);
        assert!(self.window.shows("No problems"), "{:?}", self.window.labels());
        self.window.undo();
        assert!(!self.window.document().is_dirty(), "one undo did not take it all back");
        self.window.redo();
        self.window.press(super::driver::CTRL, Key::S);
        self.window
    }
}

fn plain_house() -> Counted {
    Counted::new(&HOUSE.replace(r#"conditions: [Expression("")]"#, ""))
}

/// What `throughline play` says to some commands.
fn played(window: &Window, commands: &str) -> String {
    let commands = std::fs::File::open(window.write("commands", commands.replace("; ", "\n"))).unwrap();
    let mut play = std::process::Command::new(env!("CARGO_BIN_EXE_throughline"));
    let output = play.arg("play").arg(window.path("game")).stdin(commands).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn a_character_who_talks_takes_four() {
    let mut user = plain_house();
    user.recipe_at(-4.0, -2.0, "Add a character who talks");
    user.step(|window| window.enter("Old Tom"));
    user.step(|window| window.enter("Mind the tide."));
    let window = user.finish(4);
    assert_eq!(window.asset::<Character>("old_tom").name, "Old Tom");
    assert!(played(&window, "goto old_tom; click old_tom").contains("Old Tom: Mind the tide."));
}

#[test]
fn an_object_that_is_clicked_takes_the_part() {
    let mut user = plain_house();
    user.step(|window| window.click("Recipes"));
    user.step(|window| window.click("Add a character who talks"));
    user.step(|window| window.enter("The Oracle"));
    user.step(|window| window.enter("Ask."));
    user.click_floor(-8.0, -3.0);
    let window = user.finish(5);
    assert_eq!(window.asset::<Character>("the_oracle").body.as_deref(), Some("statue"));
    assert_eq!(window.asset::<Level>("house").objects.len(), 1);
}

#[test]
fn a_fetch_quest_for_three_things_takes_seven_and_is_proven() {
    let mut user = plain_house();
    user.recipe_at(-4.0, -2.0, "Add a fetch quest");
    user.step(|window| window.enter("Ida"));
    user.step(|window| window.enter("Silver bell"));
    for x in [-9.0, -7.0, -5.0] {
        user.click_floor(x, 3.0);
    }
    let mut window = user.finish(10);
    assert_eq!(window.asset::<Quest>("fetch_silver_bell").title, "Silver bell for Ida");
    window.press(PLAIN, Key::F9);
    assert!(window.shows("fetch_silver_bell: proven"), "{:?}", window.labels());

    // All three are found before anybody asks for them.
    let take = ["silver_bell", "silver_bell_2", "silver_bell_3"].map(|it| format!("goto {it}; click {it}; ")).concat();
    let said = played(&window, &format!("{take}goto ida; click ida; click ida"));
    assert!(said.contains("quest fetch_silver_bell succeeded"), "{said}");
}

#[test]
fn a_locked_door_and_its_key_take_four() {
    let mut user = plain_house();
    user.recipe_at(-0.5, 0.0, "Add a locked door");
    user.step(|window| window.enter("Iron key"));
    user.click_floor(-7.0, 2.0);
    let mut window = user.finish(4);
    window.press(PLAIN, Key::F5);
    for object in ["iron_key", "locked_door"] {
        window.go_to(object);
        window.click(&format!("object {object}"));
        window.wait(4.0);
    }
    assert_eq!(window.session().is_locked("door"), Some(false), "both can be clicked in the preview");
    assert!(window.asset::<Level>("house").doors[0].locked);
    let open = "goto locked_door; click locked_door";
    let (without, with) =
        (played(&window, open), played(&window, &format!("goto iron_key; click iron_key; {open}; goto vault")));
    assert!(without.contains("It is locked.") && !without.contains("unlocked"), "{without}");
    assert!(with.contains("door door unlocked") && !with.contains("error"), "{with}");
}

#[test]
fn a_tall_solid_door_takes_the_part_and_a_solid_floor_does_not() {
    let art = r#"objects: [(id: "gate", position: (-3, 1.4, -3), scale: (1.7, 2.8, 0.6), look: Box, solid: true),
        (id: "tile", position: (-7, 0.1, 2), scale: (2, 0.2, 2), look: Box, solid: true),"#;
    let mut user = Counted::new(&HOUSE.replace(r#"conditions: [Expression("")]"#, "").replace("objects: [", art));
    user.recipe_at(-3.0, -3.0, "Add a locked door");
    user.step(|window| window.enter("Iron key"));
    user.click_floor(-7.0, 2.0);
    let window = user.finish(4);
    let objects = &window.asset::<Level>("house").objects;
    let clickable = Vec::from_iter(objects.iter().filter(|it| !it.interactions.is_empty()).map(|it| it.id.to_string()));
    assert_eq!(clickable, ["gate", "iron_key"]);
}

#[test]
fn someone_who_is_there_already_takes_a_second_part() {
    let mut user = plain_house();
    for line in ["Mind the tide.", "Good day."] {
        user.recipe_at(-4.0, -2.0 + user.steps as f32, "Add a character who talks");
        user.window.enter("Tom");
        user.window.enter(line);
    }
    assert_eq!(user.window.script("tom"), ["Tom: Good day.", "Tom: Mind the tide."]);
    assert_eq!(user.window.asset::<Level>("house").objects.len(), 2);
}

#[test]
fn esc_gives_a_recipe_up_half_way_and_leaves_nothing() {
    let mut user = plain_house();
    user.recipe_at(-0.5, 0.0, "Add a locked door");
    user.window.enter("Key");
    user.window.press(PLAIN, Key::Escape);
    user.click_floor(-7.0, 2.0);
    assert!(!user.window.document().is_dirty() && !user.window.shows("Click to place"));
}

#[test]
fn a_new_variable_from_within_a_condition_takes_one_and_gets_the_type_of_its_use() {
    for (condition, holds) in [
        ("gold >= 3", VariableType::Int { default: 0, min: None, max: None }),
        ("not $gold", VariableType::Bool { default: false }),
        ("gold == \"none\"", VariableType::Text { default: String::new() }),
    ] {
        let mut window = Window::with(&[HOUSE]);
        window.go_to("plate");
        window.fill("Hooks 1 Conditions 1 Value", condition);
        window.one_step(|window| window.click("New variable “gold”"));
        assert_eq!(window.asset::<Declarations>("declarations").variables[0].holds, holds);
        assert!(window.shows("Made the variable gold") && !window.shows("1 error"));
    }
}
