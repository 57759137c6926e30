//! A minigame to try conditions and effects in.

use std::ops::{Deref, DerefMut};

use throughline_runtime::{Input, PlayerId, Project};

use crate::world::*;

pub const CAT: PlayerId = PlayerId(3);
pub const TEAMS: &str = r#"teams: ["red", "blue"]"#;
pub const ACTIVATE: &str = "SetMinigamePhase(ACTIVE)";
pub const POINT: &str = r#"ModifyScore(of: Player, by: Add("1"))"#;

const DECLARATIONS: &str = r#"Declarations(
    id: "sport",
    variables: [(id: "laps", holds: Int(), scope: Instance)],
    items: [(id: "gem"), (id: "medal")],
    teams: [(id: "red"), (id: "blue")],
)"#;

const FURNITURE: &str = r#"
    spawn_points: [(id: "north"), (id: "south"), (id: "east"), (id: "spot", position: (0, 0, 50))],
    templates: [(id: "crate", volumes: [(id: "lid", shape: Sphere(radius: 1))])]"#;

/// A volume of a map such as `hill` or `hill/night`, which has these effects when its match is STARTING.
pub fn field(name: &str, effects: &str) -> String {
    let tags = name.split('/').zip(["map", "variant"]).map(|(value, key)| format!(r#", "{key}={value}""#));
    format!(
        r#"(id: "{}", position: (0, 100, 0), shape: Sphere(radius: 1), tags: ["minigame=duel"{}],
            hooks: [(id: "go", on: PhaseStart(STARTING), effects: [{effects}])])"#,
        name.replace('/', "_"),
        tags.collect::<String>()
    )
}

pub fn fields(names: &[&str]) -> String {
    names.iter().map(|name| field(name, ACTIVATE)).collect::<Vec<_>>().join(", ")
}

pub struct Duel {
    world: World,
    rules: String,
    volumes: String,
}

impl Deref for Duel {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Duel {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

fn content(rules: &str, volumes: &str, hook: &str) -> Project {
    let minigame = format!(r#"Minigame(id: "duel", countdown: 3, exit: "east", {rules})"#);
    let plate = format!(r#"(id: "plate", shape: Sphere(radius: 1), hooks: [(id: "h", on: Enter, {hook})])"#);
    project(&format!("{FURNITURE}, volumes: [{plate}, {volumes}]"), &[DECLARATIONS, &minigame])
}

impl Duel {
    /// Ann, Bob and Cat are in the game, and in no queue.
    pub fn on(volumes: &str, rules: &str) -> Self {
        let mut world = World::of(&content(rules, volumes, ""));
        world.apply(Input::join(CAT, [10.0, 0.0, 0.0])).log();
        Self { world, rules: rules.into(), volumes: volumes.into() }
    }

    pub fn idle(rules: &str) -> Self {
        Self::on(&fields(&["hill"]), rules)
    }

    /// A match on `hill` that has just become ACTIVE.
    pub fn between(players: &[PlayerId], rules: &str) -> Self {
        let mut duel = Self::idle(rules);
        duel.queue(players).wait(3.0).log();
        assert_eq!(duel.phase(), "ACTIVE");
        duel
    }

    pub fn active(rules: &str) -> Self {
        Self::between(&[ANN, BOB], rules)
    }

    pub fn project(&self, hook: &str) -> Project {
        content(&self.rules, &self.volumes, hook)
    }

    pub fn queue(&mut self, players: &[PlayerId]) -> &mut Self {
        players.iter().for_each(|player| _ = self.apply(Input::queue(*player, "duel")));
        self
    }

    pub fn phase(&self) -> &str {
        self.0.matches().next().map_or("none", |board| board.phase)
    }

    /// The log, less what players' steps and the map `hill` add to every line of it.
    pub fn news(&mut self) -> Vec<String> {
        let is_news = |line: &String| !line.contains("plate") && !line.contains(".go ");
        self.log().into_iter().filter(is_news).map(|line| line.replace("duel on hill: ", "")).collect()
    }

    /// The plate gets its hook by a hot reload, so every use also shows that a save holds the whole match.
    fn set_off(&mut self, player: PlayerId, hook: &str) -> Vec<String> {
        let project = self.project(hook);
        self.log();
        assert_eq!(self.reopen(&project), [""; 0]);
        // Only a session that traces says why an effect did nothing.
        self.0.trace();
        self.visit(player);
        self.news()
    }

    pub fn does(&mut self, player: PlayerId, effects: &str) -> Vec<String> {
        self.set_off(player, &format!("effects: [{effects}]"))
    }

    pub fn holds(&mut self, player: PlayerId, condition: &str) -> bool {
        let news = self.set_off(player, &format!(r#"conditions: [{condition}], effects: [RaiseSignal("ping")]"#));
        assert!(news.iter().all(|line| line == "signal ping raised"), "{news:?}");
        !news.is_empty()
    }
}
