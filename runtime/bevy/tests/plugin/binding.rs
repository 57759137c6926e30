//! A game that has its own entities, commands and functions.

use bevy::prelude::*;
use throughline_bevy::runtime::{Input, Value};
use throughline_bevy::*;

use crate::game::{Game, HERO};

const FILES: [(&str, &[u8]); 5] = [
    ("project.ron", b"Project(format: 2)"),
    ("n.ron", br#"Declarations(id: "n", variables: [(id: "price", holds: Int())], functions: [(id: "cost", takes: [Int], returns: Int)],
        scripts: [(id: "flash", parameters: [(id: "power", default: Number(1))])])"#),
    ("l.ron", br#"Level(id: "hall", objects: [
        (id: "gate", attributes: [(name: "heat", value: Number(0))]), (id: "lamp", look: Light()), (id: "ball", interactions: [(id: "g", on: Grab)]),
        (id: "switch", interactions: [(id: "flip", on: Click, effects: [HideObject("lamp"), SetVariable(variable: "price", to: "cost(4)"), CallScript(script: "flash")])])],
        volumes: [(id: "goal", position: (9, 0, 0), shape: Sphere(radius: 1), notices: ()), (id: "mat", position: (0, 1, 3), shape: Sphere(radius: 1))])"#),
    ("t.ron", br#"Timeline(id: "open", duration: 1, tracks: [
        (id: "a", kind: Property(target: Object("gate"), property: Position, after: Hold, keys: [(value: Vector(0, 0, 0)), (time: 1, value: Vector(0, 3, 0))])),
        (id: "b", kind: Property(target: Object("gate"), property: Attribute("heat"), after: Hold, keys: [(value: Number(7))])),
        (id: "c", kind: Property(target: Object("lamp"), property: Intensity, after: Hold, keys: [(value: Number(10))]))])"#),
    ("d.ron", br#"Dialogue(id: "d", sections: [(id: "s", rows: [
        (is: Command(id: "a", words: "flash power=3")), (is: Command(id: "b", words: "unheard of")), (is: Command(id: "c", words: "stroll far")),
        (is: Say(id: "e", text: "There."))])])"#),
];

#[derive(Resource, Default)]
struct Called(Vec<Call>);

fn game() -> Game {
    Game::new(&FILES, ThroughlinePlugins.build().disable::<LevelPlugin>(), |app| {
        let note = |In(call): In<Call>, mut called: ResMut<Called>, story: Res<Story>| {
            assert!(story.session().is_some());
            called.0.push(call);
        };
        app.init_resource::<Called>()
            .add_story_command("flash", note)
            .add_slow_story_command("stroll", note)
            .add_story_function("cost", |In(call): In<Call>| {
                Value::Int(call.arguments[0].as_number().unwrap() as i64 * 10)
            });
        app.world_mut().spawn((StoryObject::new("gate"), Transform::from_xyz(0.0, 0.0, 1.0)));
        app.world_mut().spawn((StoryObject::new("lamp"), PointLight::default()));
        app.world_mut().spawn((StoryObject::new("ball"), MovedByGame));
    })
}

#[test]
fn a_games_own_entities_are_animated_and_hidden_and_a_load_puts_them_back() {
    let mut game = game();
    let save = game.story().save().unwrap();
    game.give(Input::run("open"));
    game.give(Input::click(HERO, "switch"));
    game.wait(1.1);
    assert_eq!(game.get::<Transform>("gate").translation, Vec3::Y * 3.0);
    assert_eq!(game.get::<Attributes>("gate")["heat"], 7.0.into());
    assert!((game.get::<PointLight>("lamp").intensity - 125.66).abs() < 0.01);
    assert!(game.get::<Visibility>("lamp") == Visibility::Hidden && game.entity("switch").is_none());

    game.story_mut().load(&save).unwrap();
    game.wait(0.1);
    assert!(
        game.get::<Transform>("gate").translation == Vec3::Z && game.get::<Visibility>("lamp") == Visibility::Inherited
    );
    assert!(game.story_mut().load("half a file").is_err());
}

#[test]
fn the_story_hears_where_the_game_moves_players_and_objects() {
    let mut game = game();
    game.head(Vec3::Z, 1.5);
    let ball = game.entity("ball").unwrap();
    game.app.world_mut().get_mut::<Transform>(ball).unwrap().translation.x = 9.0;
    game.wait(0.1);
    assert!(["player 1 entered mat", "player 1 exited mat", "ball entered goal"].iter().all(|it| game.has_said(it)));
}

#[test]
fn systems_are_the_games_commands_and_functions() {
    let mut game = game();
    game.give(Input::click(HERO, "switch"));
    game.give(Input::talk("s").by(HERO));
    let called = &game.app.world().resource::<Called>().0;
    assert_eq!([&called[0].parameters["power"], &called[1].parameters["power"]], [&1.0.into(), &3.0.into()]);
    assert!(called[2].arguments == ["far".into()] && game.has_said("price = 40") && !game.has_said("There."));
    game.give(Input::next().by(HERO));
    assert!(game.has_said("There."));
}
