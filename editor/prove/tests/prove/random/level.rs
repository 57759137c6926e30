//! Writes a random project's level: one room or two, with buttons, volumes, and what its systems need there.

use super::author::Author;
use super::vocabulary::{Need, System};

impl Author {
    pub fn has_key(&self) -> bool {
        self.has(System::Key) || self.has(System::Missions)
    }

    pub fn level(&mut self) -> String {
        let rooms = if self.has(System::Door) {
            format!(
                r#"rooms: [(id: "near"), (id: "beyond", position: (8, 0, 0))], doors: [(id: "door", from: "near", to: "beyond", position: (4, 0, 0), locked: {})]"#,
                self.maybe(2)
            )
        } else {
            r#"rooms: [(id: "near")]"#.into()
        };
        format!(
            r#"Level(id: "level", {rooms}, spawn_points: [(id: "in", position: (-3, 0, -3)), (id: "far", position: (10, 0, 3), entrance: false)],
                objects: [{}], templates: [{}], volumes: [{}])"#,
            self.objects().join(",\n"),
            self.templates().join(",\n"),
            self.volumes().join(",\n")
        )
    }

    /// A second level, which may have no way back.
    pub fn cellar(&mut self, cluster: usize) -> Vec<String> {
        let (lever, hook) = (self.rules(cluster), self.pick(&["Arrive", "Leave"]));
        let level = format!(
            r#"Level(id: "cellar", rooms: [(id: "vault")], spawn_points: [(id: "below")],
                objects: [(id: "lever", position: (2, 1, 0), interactions: [(id: "do", on: Click, {lever})]),
                    (id: "stairs", position: (-2, 1, 0), interactions: [(id: "do", on: Click, conditions: [{}], effects: [Teleport("in")])])],
                hooks: [(id: "h", on: {hook}, effects: [AddTag("$tag")])])"#,
            self.pick(&["", "", "$condition"])
        );
        vec![self.fill(&level, cluster, &[Need::Player])]
    }

    fn spot(&mut self) -> String {
        let room = if self.has(System::Door) && self.maybe(3) { 8 } else { 0 };
        format!("({}, 1, {})", room + self.random.i32(-2..3), self.random.i32(-2..3))
    }

    /// The fields that hooks and interactions share.
    fn rules(&mut self, cluster: usize) -> String {
        let once = self.maybe(3);
        let given: &[Need] = if once { &[Need::Player, Need::Once] } else { &[Need::Player] };
        let rules = format!(
            "once: {once}, {} conditions: [{}], effects: [{}]",
            if self.maybe(15) { self.pick(&["delay: 1,", "cooldown: 2,"]) } else { String::new() },
            self.pick(&["$condition", "", ""]),
            self.pick(&["$effect", "$effect, $effect"])
        );
        self.fill(&rules, cluster, given)
    }

    fn button(&mut self, id: &str, verb: &str, rules: &str) -> String {
        format!(r#"(id: "{id}", position: {}, interactions: [(id: "do", on: {verb}, {rules})])"#, self.spot())
    }

    fn objects(&mut self) -> Vec<String> {
        let mut objects = Vec::new();
        for number in 0..self.random.usize(3..7) {
            let verb = if self.has_key() && self.maybe(4) { "Use" } else { "Click" };
            let rules = self.rules(number % 2);
            objects.push(self.button(&format!("o{number}"), verb, &rules));
        }
        if self.has_key() {
            let thrown = self.pick(&["", "", r#"(id: "toss", on: Throw)"#]);
            objects.push(format!(
                r#"(id: "key", position: {}, interactions: [(id: "take", on: Grab), {thrown}])"#,
                self.spot()
            ));
            objects.push(format!(r#"(id: "lock", position: {})"#, self.spot()));
        }
        if self.maybe(10) {
            objects.push(r#"(id: "wall", surface: (signal: "ping"))"#.into());
        }
        if self.maybe(10) {
            objects.push(r#"(id: "screen", terminal: (files: [(id: "memo", signal: "ping")]))"#.into());
        }
        if self.has(System::Teleport) {
            objects.push(r#"(id: "poses"), (id: "pose", parent: "poses", position: (3, 0, -3))"#.into());
        }
        if self.has(System::Plate) {
            objects.push(r#"(id: "on_plate", position: (0, 1, 3), look: Empty), (id: "off_plate", position: (3, 1, 3), look: Empty)"#.into());
            let grab = self.pick(&["", r#"(id: "take", on: Grab)"#]);
            objects.push(format!(r#"(id: "crate", position: (3, 1, 3), interactions: [{grab}])"#));
        }
        if self.has(System::Prefabs) {
            for (id, copies) in [("casket", 0), ("nest", 2)] {
                let look = format!(r#"Prefab(prefab: "coffer", copies: {copies})"#);
                objects.push(format!(r#"(id: "{id}", position: {}, look: {look})"#, self.spot()));
            }
        }
        if self.has(System::Agent) {
            objects.push(format!(r#"(id: "robot", position: (3, 0, 3)), (id: "post", position: {})"#, self.spot()));
        }
        if let Some(cluster) = self.cluster_of(System::Minigame) {
            let join = self.pick(&[r#"JoinMinigameQueue("duel")"#, r#"StartMinigame(minigame: "duel")"#]);
            let rules = format!("who: {}, effects: [{join}]", self.condition(cluster, &[Need::Player]));
            objects.push(self.button("desk", "Click", &rules));
            for id in ["gong", "bell"] {
                let rules = self.match_rules(cluster);
                objects.push(self.button(id, "Click", &rules));
            }
        }
        objects
    }

    fn match_rules(&mut self, cluster: usize) -> String {
        let once = self.maybe(2);
        let given: &[Need] = if once { &[Need::Match, Need::Player, Need::Once] } else { &[Need::Match, Need::Player] };
        format!(
            "once: {once}, conditions: [{}], effects: [{}, {}]",
            self.special_condition(cluster, given),
            self.special_effect(cluster, given),
            self.special_effect(cluster, given)
        )
    }

    fn templates(&mut self) -> Vec<String> {
        let mut templates = vec![r#"(id: "spark")"#.to_owned()];
        if let Some(cluster) = self.cluster_of(System::Spawning) {
            templates.push(format!(
                r#"(id: "gem", volumes: [(id: "glint", shape: Sphere(radius: 1), hooks: [(id: "take", on: Enter, effects: [{}, {}])])])"#,
                self.effect(cluster, &[Need::Player]),
                self.special_effect(cluster, &[Need::SpawnedSource])
            ));
        }
        if self.has(System::Minigame) {
            templates.push(r#"(id: "purse", volumes: [(id: "jingle", shape: Sphere(radius: 1))])"#.into());
        }
        templates
    }

    fn volumes(&mut self) -> Vec<String> {
        let mut volumes = Vec::new();
        if self.has(System::SwitchedVolume) {
            volumes.push(self.volume(0));
        }
        for number in 1..self.random.usize(..4) {
            volumes.push(self.volume(number));
        }
        if let Some(cluster) = self.cluster_of(System::Plate) {
            let on = self.pick(&["Occupied", "Vacated", "ObjectEnter", "ObjectExit"]);
            let hook = self.pick(&["", &format!(r#"(id: "h", on: {on}, effects: [AddTag("$tag")])"#)]);
            let plate = format!(
                r#"(id: "plate", position: (0, 1, 3), shape: Box(size: (1.6, 2, 1.6)), notices: (), hooks: [{hook}])"#
            );
            volumes.push(self.fill(&plate, cluster, &[]));
        }
        if let Some(cluster) = self.cluster_of(System::Minigame) {
            let ring = r#"(id: "ring", position: (0, 9, 0), shape: Sphere(radius: 1), tags: ["minigame=duel", "map=yard"], hooks: [
                (id: "go", on: PhaseStart(STARTING), conditions: [Not(HasTag("$tag"))], effects: [SetMinigamePhase(ACTIVE), SetRound(To("1"))])])"#;
            volumes.push(self.fill(ring, cluster, &[]));
        }
        volumes
    }

    fn volume(&mut self, number: usize) -> String {
        let is_in_the_doorway = self.has(System::Door) && self.maybe(3);
        let (spot, shape) = if is_in_the_doorway {
            ("(4, 1, 0)".into(), "Box(size: (1.1, 2, 3))")
        } else {
            (self.spot(), "Sphere(radius: 0.7)")
        };
        let on = self.pick(&["Enter", "Enter", "Enter", "Enter", "Exit", "Tick(interval: 1)"]);
        format!(
            r#"(id: "v{number}", position: {spot}, shape: {shape}, tags: [{}], hooks: [(id: "h", on: {on}, {})])"#,
            if number < 2 { r#""trap""# } else { "" },
            self.rules(number % 2)
        )
    }
}
