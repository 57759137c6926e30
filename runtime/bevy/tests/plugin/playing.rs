//! Samples, played with nothing but the plug-ins.

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use throughline_bevy::runtime::{Input, Said};
use throughline_bevy::*;
use throughline_samples::Sample;

use crate::game::{Game, HERO, bundle_of};

#[test]
fn quarry_is_played_to_its_ending_with_a_save_and_a_load_between_its_levels() {
    let mut game = Game::sample("quarry");
    game.handle("chest/body");
    game.handle("to_quarry/opening");
    assert!(game.story().level() == Some("quarry") && game.entity("chest").is_none());
    game.handle("crate");
    game.walk_near(Vec3::new(2.0, 0.0, 3.0), 0.7);
    game.press(KeyCode::KeyQ);
    game.wait(0.2);
    game.handle("shed_door/leaf");
    game.handle("lever/body");
    game.wait(1.0);
    let (save, feet) = (game.story().save().unwrap(), game.feet());
    let [crate_at, door_at] = ["crate", "shed_door/open_leaf"].map(|it| game.get::<GlobalTransform>(it).translation());

    // Without the key, the village is a dead end for now. The load goes back to the quarry, as it was left.
    game.handle("to_village/opening");
    game.handle("hut_door/door/leaf");
    assert!(game.story().level() == Some("village") && game.session().ending().is_none());
    game.story_mut().load(&save).unwrap();
    game.until(|game| game.story().level() == Some("quarry") && game.story().is_running());
    assert!(game.feet().distance(feet) < 1e-3 && game.entity("chest").is_none());
    for (object, was_at) in [("crate", crate_at), ("shed_door/open_leaf", door_at)] {
        assert!(game.get::<GlobalTransform>(object).translation().distance(was_at) < 1e-3, "{object}");
    }
    assert_eq!(game.get::<Visibility>("shed_door/leaf"), Visibility::Hidden);

    for object in [
        "lift/lower_button",
        "hut_key/token",
        "lift/upper_button",
        "to_village/opening",
        "hut_door/door/leaf",
        "bell/token",
    ] {
        game.handle(object);
    }
    assert!(game.has_said("ending bell_found") && game.shows("The end"));
}

#[test]
fn only_the_walls_between_the_camera_and_the_player_are_cut_away() {
    let mut game = Game::sample("quarry");
    let camera = Transform::from_translation(game.feet() + Vec3::new(0.0, 4.0, 20.0));
    game.app.world_mut().spawn((CutsWallsAway, camera));
    game.wait(0.1);
    let (feet, world) = (game.feet(), game.app.world_mut());
    let mut walls = world.query_filtered::<(&Transform, &RenderLayers), With<RoomWall>>();
    let (gone, shown): (Vec<_>, Vec<_>) = walls.iter(world).partition(|(_, layers)| **layers == RenderLayers::none());
    assert!(!gone.is_empty() && gone.iter().all(|(wall, _)| wall.translation.z > feet.z));
    assert!(shown.iter().any(|(wall, _)| wall.translation.z < feet.z));
}

#[test]
fn walls_and_locked_doors_stop_a_walker() {
    let mut game = Game::sample("quarry");
    game.head(Vec3::NEG_Z, 4.0);
    assert!((-4.8..-4.5).contains(&game.feet().z), "{}", game.feet());
    game.head(Vec3::new(-1.0, 0.0, 1.0).normalize(), 6.0);
    assert!(game.feet().distance(Vec3::new(-5.58, 0.0, 4.58)) < 0.05, "{}", game.feet());
}

#[test]
fn a_conversation_is_read_chosen_in_and_translated_and_the_journal_opens() {
    let mut game = Game::sample("contract");
    game.until(|game| game.shows("Is this the new one?"));
    game.press(KeyCode::Space);
    game.press(KeyCode::Space);
    assert!(game.shows("1  What is the pay?") && game.shows("Signed this morning"));
    game.story_mut().set_language("fr");
    game.wait(0.1);
    assert!(!game.shows("What is the pay?") && game.shows("1  "));
    game.press(KeyCode::Digit2);
    assert!(matches!(game.session().conversation(Some(HERO)), Some(Said::Choices(_))), "it is disabled");
    game.press(KeyCode::Digit1);
    assert!(matches!(game.session().conversation(Some(HERO)), Some(Said::Line(_))));
    game.press(KeyCode::KeyJ);
    assert!(game.shows("Journal") && game.shows("active"));
}

#[test]
fn a_games_own_dialogue_box_takes_the_place_of_the_plain_one() {
    let plugins = ThroughlinePlugins.build().disable::<DialoguePlugin>();
    let mut game = Game::new(&Sample::named("contract").unwrap().files(), plugins, |_| {});
    game.press(KeyCode::Space);
    assert!(game.has_said("Senior Partner: Is this the new one?") && !game.shows("Is this the new one?"));
    game.give(Input::next());
    assert!(game.has_said("Junior Partner: Signed this morning. One night, odd jobs, no questions."));
}

#[test]
fn a_bundle_that_changes_is_played_on_with_the_state_kept() {
    let mut game = Game::sample("quarry");
    game.handle("chest/body");
    let mut files = Sample::named("quarry").unwrap().files();
    let village = files.iter_mut().find(|(path, _)| path.ends_with("village.ron")).unwrap();
    let edited = String::from_utf8_lossy(village.1).replace("(-4.0, 0.0, -2.0)", "(-4.0, 0.0, 2.0)");
    village.1 = edited.as_bytes();
    std::fs::write(game.folder.path().join("story/game.bundle"), bundle_of(&files)).unwrap();
    let chest = game.entity("chest");
    game.app.world().resource::<AssetServer>().reload("story/game.bundle");
    game.until(|game| game.get::<Transform>("chest").translation.z == 2.0);
    assert!(game.entity("chest") == chest && game.session().inventory(HERO).len() == 1);
}

#[test]
fn an_agent_sees_the_player_and_walks_round_a_wall_to_act() {
    let files: [(&str, &[u8]); 6] = [
        ("project.ron", b"Project(format: 2)"),
        ("n.ron", br#"Declarations(id: "n", variables: [(id: "alert", holds: Bool(), scope: Agent), (id: "rung", holds: Bool())])"#),
        ("l.ron", br#"Level(id: "yard", spawn_points: [(id: "s", position: (0, 0, -3))], objects: [
            (id: "guard", look: Box), (id: "bell", position: (6, 0, 0)),
            (id: "wall", position: (3, 1, 0), scale: (0.3, 2, 5), look: Box, solid: true)])"#),
        ("p.ron", br#"Part(id: "head", sensors: [(id: "eye", sense: Camera(), fact: "alert", lasts: 10)], actions: [(id: "ring",
            needs: [Expression("alert")], claims: [SetVariable(variable: "rung", to: "true")], target: Object("bell"), range: 1,
            does: [SetVariable(variable: "rung", to: "true")])])"#),
        ("c.ron", br#"Core(id: "duty", goals: [(id: "warn", wants: [Expression("rung")])])"#),
        ("a.ron", br#"Agent(id: "watch", object: "guard", movement: Walks(speed: 8), core: "duty", bays: [(id: "b", part: "head")])"#),
    ];
    let mut game = Game::new(&files, ThroughlinePlugins.build(), |_| {});
    let widest = std::cell::Cell::new(0.0_f32);
    game.until(|game| {
        widest.set(widest.get().max(game.get::<Transform>("guard").translation.z.abs()));
        game.has_said("rung = true")
    });
    assert!(widest.get() > 2.5 && game.get::<Transform>("guard").translation.x > 4.9);
}

/// Reads on, and makes each of some choices as it comes, counted from 1.
fn converse(game: &mut Game, choices: &[usize]) {
    let mut choices = choices.iter();
    while let Some(said) = game.session().conversation(Some(HERO)) {
        let digit = |choice: &usize| [KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3][choice - 1];
        let key = if let Said::Choices(_) = said { digit(choices.next().unwrap()) } else { KeyCode::Space };
        game.press(key);
    }
}

#[test]
fn saltmarsh_has_its_sky_and_its_opening_and_is_walked_to_the_top_of_its_lighthouse() {
    let mut game = Game::sample("saltmarsh");
    let figure = game.app.world().get::<Children>(game.hero).unwrap()[0];
    game.wait(2.0);
    assert_eq!(game.app.world().get::<Visibility>(figure), Some(&Visibility::Hidden));
    assert!(game.shows("The Saltmarsh Light"));
    assert_eq!(game.app.world_mut().query::<&DistanceFog>().iter(game.app.world()).count(), 1);
    game.press(KeyCode::Tab);
    game.wait(1.0);
    assert_eq!(game.app.world().get::<Visibility>(figure), Some(&Visibility::Inherited));

    game.walk_near(Vec3::new(0.0, 0.0, 8.0), 0.5);
    game.walk_near(Vec3::new(-6.2, 0.0, 1.4), 0.25);
    assert!(game.shows("Talk to Marit"), "across her counter");
    game.walk_near(Vec3::new(7.0, 0.0, 2.0), 0.4);
    game.head(Vec3::NEG_Z * 0.01, 0.3);
    game.press(KeyCode::KeyE);
    converse(&mut game, &[1]);
    game.walk_near(Vec3::new(17.0, 0.0, 4.0), 0.4);
    game.until(|game| {
        game.head(Vec3::X, 0.1);
        game.story().level() == Some("point") && game.story().is_running()
    });
    for spot in [[-4.0, 0.0, 14.5], [-4.0, 3.0, 6.5], [4.5, 3.0, 4.5], [4.5, 6.0, -4.0]] {
        game.walk_near(spot.into(), 0.4);
    }
    game.handle("lower_winch");
    game.until(|game| game.feet().y > 15.0);
    game.walk_near(Vec3::new(-0.6, 16.0, -11.8), 0.3);
    game.press(KeyCode::KeyE);
    converse(&mut game, &[]);
    assert!(game.shows("Search the gallery"));
}

#[test]
fn an_ending_is_shown_after_its_cutscene_though_the_sea_plays_on() {
    let mut game = Game::sample("saltmarsh");
    game.story_mut().load(include_str!("../../../../tests/fixtures/format-2/saltmarsh.save")).unwrap();
    game.until(|game| game.shows("Examine the lamp"));
    game.press(KeyCode::KeyE);
    converse(&mut game, &[2]);
    game.wait(16.0);
    assert!(game.shows("each paid sixpence") && !game.shows("The end"));
    converse(&mut game, &[]);
    game.wait(8.0);
    assert!(game.shows("the company light") && !game.shows("Examine the lamp"));
}
