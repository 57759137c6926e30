//! Small random projects, which between them use every system.
//!
//! Their content falls into two clusters that seldom touch, so that there is something to reduce.

use fastrand::Rng;
use throughline_schemas::Project;

struct Author {
    random: Rng,
    /// The effects and the conditions of each cluster.
    effects: [Vec<String>; 2],
    conditions: [Vec<String>; 2],
}

/// With its files as one text. The first is the manifest.
fn named(files: Vec<String>) -> (String, Project) {
    let name = |number| if number == 0 { "project.ron".into() } else { format!("{number}.ron") };
    (files.join("\n"), Project::load((0..).map(name).zip(files)))
}

pub fn project(seed: u64) -> (String, Project) {
    named(Author { random: Rng::with_seed(seed), effects: Default::default(), conditions: Default::default() }.files())
}

impl Author {
    fn maybe(&mut self, one_in: usize) -> bool {
        self.random.usize(..one_in) == 0
    }

    fn pick(&mut self, options: &[&str]) -> String {
        options[self.random.usize(..options.len())].into()
    }

    /// Makes some words available in a cluster, and returns which.
    fn offer(&mut self, effects: &[&str], conditions: &[&str]) -> usize {
        let cluster = self.random.usize(..2);
        self.effects[cluster].extend(effects.iter().map(|it| it.to_string()));
        self.conditions[cluster].extend(conditions.iter().map(|it| it.to_string()));
        cluster
    }

    fn effect(&mut self, cluster: usize) -> String {
        let cluster = cluster ^ usize::from(self.maybe(20));
        let effect = self.random.choice(&self.effects[cluster]).unwrap().clone();
        match self.random.usize(..24) {
            0 => format!("After(delay: {}, effects: [{effect}])", self.random.usize(1..3)),
            1 => format!(r#"If(condition: Expression("dice(2) == 1"), then: [{effect}])"#),
            2 | 3 => format!("If(condition: {}, then: [{effect}])", self.condition(cluster)),
            _ => effect,
        }
    }

    fn effects(&mut self, cluster: usize) -> String {
        Vec::from_iter((0..self.random.usize(1..3)).map(|_| self.effect(cluster))).join(", ")
    }

    fn condition(&mut self, cluster: usize) -> String {
        let cluster = cluster ^ usize::from(self.maybe(20));
        let condition = self.random.choice(&self.conditions[cluster]).unwrap().clone();
        if self.maybe(3) { format!("Not({condition})") } else { condition }
    }

    fn rules(&mut self, cluster: usize) -> String {
        let conditions = if self.maybe(3) { self.condition(cluster) } else { String::new() };
        let timing = if self.maybe(15) { self.pick(&["delay: 1,", "cooldown: 2,"]) } else { String::new() };
        format!("once: {}, {timing} conditions: [{conditions}], effects: [{}]", self.maybe(3), self.effects(cluster))
    }

    fn spot(&mut self, has_rooms: bool) -> String {
        let room = if has_rooms && self.maybe(3) { 8 } else { 0 };
        format!("({}, 1, {})", room + self.random.i32(-2..3), self.random.i32(-2..3))
    }

    /// With a world's flags only, which every other system may use with no player at hand.
    fn files(mut self) -> Vec<String> {
        for (cluster, tags) in [["p", "q"], ["r", "s"]].into_iter().enumerate() {
            for tag in tags {
                self.effects[cluster].extend(vec![format!(r#"AddTag("{tag}")"#); 3]);
                let can_fall = self.maybe(2);
                self.effects[cluster].extend(can_fall.then(|| format!(r#"RemoveTag("{tag}")"#)));
                self.conditions[cluster].extend(vec![format!(r#"HasTag("{tag}")"#); 2]);
            }
        }
        type Writer = fn(&mut Author, usize) -> Vec<String>;
        let systems: [(usize, &[&str], &[&str], Writer); 11] = [
            (3, &[r#"SetVariable(variable: "n", to: "n + 1")"#; 2], &[r#"Expression("n >= 2")"#], |_, _| vec![]),
            (8, &[r#"SetVariable(variable: "n", to: "n - 1")"#], &[r#"Expression("n == 1")"#], |_, _| vec![]),
            (10, &[], &[r#"Expression("weather")"#], |_, _| vec![]),
            (
                2,
                &[r#"RaiseSignal("ping")"#, r#"RaiseSignal("ping")"#, r#"StartQuest("errand")"#],
                &[r#"QuestAt(quest: "errand", node: "done")"#],
                Self::quest,
            ),
            (6, &[r#"RunTimeline(timeline: "show")"#, r#"StopTimeline("show")"#], &[], Self::timeline),
            (6, &[], &[r#"FlowAt(flow: "cycle", state: "b")"#], Self::flow),
            (6, &[r#"Talk("hello")"#], &[r#"Expression("visits(hello) > 0")"#], Self::dialogue),
            (6, &[r#"StartMission("job")"#], &[r#"MissionReached(mission: "job", stage: Solved)"#], Self::missions),
            (10, &[], &[r#"Solved("who")"#], Self::board),
            (12, &[r#"Wake("bot")"#, r#"Sleep("bot")"#], &[], Self::agent),
            (10, &[], &[], Self::minigame),
        ];
        let mut chosen = Vec::new();
        for (one_in, effects, conditions, write) in systems {
            if self.maybe(one_in) {
                chosen.push((self.offer(effects, conditions), write));
            }
        }
        let has_rooms = self.maybe(2);
        if has_rooms {
            let locks = self.pick(&[r#"LockDoor("door")"#, r#"UnlockDoor("door")"#]);
            self.offer(&[r#"UnlockDoor("door")"#, &locks], &[]);
        }
        let assets = Vec::from_iter(chosen.into_iter().flat_map(|(cluster, write)| write(&mut self, cluster)));
        let has = |word: &str| assets.iter().any(|text| text.starts_with(word));
        let (has_ending, level) =
            (!has("Quest") || !self.maybe(3), self.level(has_rooms, has("Missions"), has("Minigame")));
        let goal =
            Vec::from_iter([0, 1, 0].into_iter().take(self.random.usize(1..4)).map(|it| self.condition(it))).join(", ");
        let referee = format!(
            r#"Flow(id: "referee", start: "a", automatic: true, states: [
                (id: "a", transitions: [(to: "b", guard: All([{goal}]))]), (id: "b", on_enter: [EndGame("end")])])"#
        );
        let declarations = format!(
            r#"Declarations(id: "all", tags: [(id: "p"), (id: "q"), (id: "r"), (id: "s")], signals: [(id: "ping")], items: [(id: "coin")],
                variables: [(id: "n", holds: Int(min: 0, max: 5)), (id: "weather", holds: Bool(), set_by_game: {}), (id: "fed", holds: Bool(), scope: Agent)],
                replies: [(id: "ready")], endings: [{}])"#,
            self.conditions.concat().iter().any(|it| it.contains("weather")),
            if has_ending { r#"(id: "end")"# } else { "" }
        );
        let fixed = ["Project(format: 1, max_players: 2)".into(), declarations, level];
        fixed.into_iter().chain(has_ending.then_some(referee)).chain(assets).collect()
    }

    fn level(&mut self, has_rooms: bool, has_missions: bool, has_minigame: bool) -> String {
        let (mut objects, mut volumes) = (Vec::new(), Vec::new());
        if self.maybe(4) {
            self.offer(&[r#"EnableVolume("v0")"#, r#"DisableVolume("v0")"#], &[]);
            volumes.push(self.volume(0, has_rooms));
        }
        // What follows is for players' own hooks only.
        let has_key = has_missions || self.maybe(5);
        if has_key {
            self.offer(&[], &[r#"Holding("key")"#]);
            objects.push(format!(
                r#"(id: "key", position: {}, interactions: [(id: "take", on: Grab)])"#,
                self.spot(has_rooms)
            ));
            objects.push(format!(r#"(id: "lock", position: {})"#, self.spot(has_rooms)));
        }
        if self.maybe(6) {
            self.offer(
                &[
                    r#"If(condition: Not(HasItem(item: "coin")), then: [GiveItem(item: "coin")])"#,
                    r#"TakeItem(item: "coin")"#,
                ],
                &[r#"HasItem(item: "coin")"#],
            );
        }
        if has_rooms && self.maybe(4) {
            self.offer(&[r#"Teleport("far")"#], &[]);
        }
        for number in 0..self.random.usize(3..7) {
            let verb = if has_key && self.maybe(4) { "Use" } else { "Click" };
            let (spot, rules) = (self.spot(has_rooms), self.rules(number % 2));
            objects.push(format!(
                r#"(id: "o{number}", position: {spot}, interactions: [(id: "do", on: {verb}, {rules})])"#
            ));
        }
        for number in 1..self.random.usize(..4) {
            volumes.push(self.volume(number, has_rooms));
        }
        if self.maybe(10) {
            objects.push(r#"(id: "wall", surface: (signal: "ping"))"#.into());
        }
        let template = format!(
            r#"(id: "gem", volumes: [(id: "glint", shape: Sphere(radius: 1), hooks: [(id: "take", on: Enter, effects: [{}, DespawnSource])])])"#,
            self.effect(0)
        );
        if self.maybe(10) {
            objects.push(r#"(id: "mine", interactions: [(id: "dig", on: Click, once: true, effects: [Spawn(template: "gem", position: (-3, 1, 3))])])"#.into());
        }
        if has_minigame {
            objects.push(format!(r#"(id: "desk", interactions: [(id: "join", on: Click, who: {}, effects: [JoinMinigameQueue("duel")])])"#, self.condition(0)));
            volumes.push(format!(
                r#"(id: "ring", position: (0, 9, 0), shape: Sphere(radius: 1), tags: ["minigame=duel"], hooks: [(id: "go", on: PhaseStart(STARTING),
                    conditions: [Not(HasTag("{}"))], effects: [SetMinigamePhase(ACTIVE), SetRound(To("1"))])])"#,
                self.pick(&["p", "s"])
            ));
            let sabotage = self.pick(&[r#"ModifyScore(by: To("1"))"#, "ResetMinigame", "LeaveMinigameQueue"]);
            objects.push(format!(r#"(id: "gong", interactions: [(id: "hit", on: Click, effects: [{sabotage}])])"#));
        }
        let rooms = format!(
            r#"rooms: [(id: "near"), (id: "beyond", position: (8, 0, 0))], doors: [(id: "door", from: "near", to: "beyond", position: (4, 0, 0), locked: {})],"#,
            self.maybe(2)
        );
        format!(
            r#"Level(id: "level", {} spawn_points: [(id: "in", position: (-3, 0, -3)), (id: "far", position: (10, 0, 3), entrance: false)],
                objects: [{}], templates: [{template}], volumes: [{}])"#,
            if has_rooms { &rooms } else { r#"rooms: [(id: "near")],"# },
            objects.join(",\n"),
            volumes.join(",\n")
        )
    }

    fn volume(&mut self, number: usize, has_rooms: bool) -> String {
        let (spot, shape) = match has_rooms && self.maybe(3) {
            true => ("(4, 1, 0)".into(), "Box(size: (1.1, 2, 3))"),
            false => (self.spot(has_rooms), "Sphere(radius: 0.7)"),
        };
        let on = self.pick(&["Enter", "Enter", "Enter", "Enter", "Exit", "Tick(interval: 1)"]);
        format!(
            r#"(id: "v{number}", position: {spot}, shape: {shape}, hooks: [(id: "h", on: {on}, {})])"#,
            self.rules(number % 2)
        )
    }

    fn quest(&mut self, cluster: usize) -> Vec<String> {
        let late = if self.maybe(6) { r#"(to: "lost", after: 3, interrupt: true)"# } else { "" };
        vec![format!(
            r#"Quest(id: "errand", start: "first", automatic: {}, nodes: [
                (id: "first", tasks: [(id: "t", signal: "ping", on_complete: [{}])], transitions: [(to: "second"), {late}]),
                (id: "second", transitions: [(to: "done", guard: All([{}, {}]))]), (id: "done", ends: Success), (id: "lost", {})])"#,
            !self.maybe(4),
            self.effect(cluster),
            self.condition(cluster),
            self.condition(1 - cluster),
            if late.is_empty() { "".into() } else { self.pick(&["ends: Failure", ""]) }
        )]
    }

    fn timeline(&mut self, cluster: usize) -> Vec<String> {
        let effect =
            self.pick([&[r#"AddTag("p")"#, r#"RemoveTag("q")"#], &[r#"AddTag("r")"#, r#"RemoveTag("s")"#]][cluster]);
        vec![format!(r#"Timeline(id: "show", duration: 2, cooldown: (min: 2, max: 2), on_end: [{effect}])"#)]
    }

    fn flow(&mut self, cluster: usize) -> Vec<String> {
        vec![format!(
            r#"Flow(id: "cycle", start: "a", automatic: true, states: [(id: "a", transitions: [(to: "b", guard: {})]),
                (id: "b", on_exit: [{}], transitions: [(to: "a", when: {})])])"#,
            self.condition(cluster),
            self.effect(cluster),
            self.pick(&["After(2)", r#"Reply("ready")"#])
        )]
    }

    fn dialogue(&mut self, cluster: usize) -> Vec<String> {
        vec![format!(
            r#"Dialogue(id: "talk", sections: [(id: "hello", entry: {}, rows: [(is: Say(id: "hi", text: "Hi.")),
                (is: Choice(id: "yes", text: "Yes", once: true)), (indent: 1, is: Do({})),
                (is: Choice(id: "no", text: "No", condition: {})), (indent: 1, is: Do({}))])])"#,
            self.maybe(2),
            self.effect(cluster),
            self.condition(cluster),
            self.effect(cluster)
        )]
    }

    fn missions(&mut self, cluster: usize) -> Vec<String> {
        let conditions = format!("Conditions([{}])", self.condition(cluster));
        vec![format!(
            r#"Missions(id: "jobs", missions: [(id: "job", automatic: {}, objective: {}, on_solved: [{}])])"#,
            self.maybe(2),
            self.pick(&[r#"KeyOnLock(key: "key", lock: "lock")"#, r#"Click("lock")"#, &conditions]),
            self.effect(cluster)
        )]
    }

    fn board(&mut self, cluster: usize) -> Vec<String> {
        vec![format!(
            r#"Board(id: "case", evidence: [(id: "e"), (id: "f", found: {})], questions: [(id: "who", necessary: [(a: "e", b: "f")], on_solved: [{}])])"#,
            self.condition(cluster),
            self.effect(cluster)
        )]
    }

    fn agent(&mut self, cluster: usize) -> Vec<String> {
        vec![
            r#"Agent(id: "bot", core: "mind", bays: [(id: "hand", part: "tool")], awake: false)"#.into(),
            format!(
                r#"Core(id: "mind", goals: [(id: "eat", relevant: [{}], wants: [Expression("fed")])])"#,
                self.condition(cluster)
            ),
            format!(
                r#"Part(id: "tool", actions: [(id: "bite", claims: [SetVariable(variable: "fed", to: "true")], does: [{}])])"#,
                self.effect(cluster)
            ),
        ]
    }

    fn minigame(&mut self, _: usize) -> Vec<String> {
        vec![r#"Minigame(id: "duel", min_players: 1, countdown: 1, rounds: 1, round_length: 2, overtime: 1)"#.into()]
    }
}

/// A tangle of flags, buttons, doors and a quest, in which the order of steps matters in many ways.
pub fn tangle(seed: u64) -> (String, Project) {
    let random = &mut Rng::with_seed(seed);
    let flags = random.usize(4..9);
    let mut some = |counts: &[usize], [usual, rare]: [&str; 2]| {
        let count = counts[random.usize(..counts.len())];
        let write =
            |_| if random.usize(..5) == 0 { rare } else { usual }.replace('#', &random.usize(..flags).to_string());
        Vec::from_iter((0..count).map(write)).join(", ")
    };
    let (tests, sets) = ([r#"HasTag("f#")"#, r#"Not(HasTag("f#"))"#], [r#"RemoveTag("f#")"#, r#"AddTag("f#")"#]);
    let buttons = Vec::from_iter((0..flags + 2).map(|number| {
        let (x, once) = (if number % 4 == 3 { 8 } else { 0 }, (seed >> number).is_multiple_of(4));
        let does = match number.checked_sub(2) {
            Some(flag) => format!(r#"AddTag("f{flag}"), {}"#, some(&[0, 0, 0, 1], sets)),
            None if number == 1 && seed.is_multiple_of(3) => r#"LockDoor("door")"#.into(),
            None if number == 1 => some(&[1], sets),
            None => r#"UnlockDoor("door")"#.into(),
        };
        let needs = some(&[0, 0, 0, 1], tests);
        format!(r#"(id: "o{number}", position: ({x}, 1, 0), interactions: [(id: "do", on: Click, once: {once}, who: All([{needs}]), effects: [{does}])])"#)
    }));
    let tags = Vec::from_iter((0..flags).map(|flag| format!(r#"(id: "f{flag}")"#))).join(", ");
    named(vec![
        "Project(format: 1, max_players: 2)".into(),
        format!(r#"Declarations(id: "all", tags: [{tags}], endings: [(id: "end")])"#),
        format!(
            r#"Level(id: "level", rooms: [(id: "near"), (id: "far", position: (8, 0, 0))], objects: [{}],
                doors: [(id: "door", from: "near", to: "far", position: (4, 0, 0), locked: true)])"#,
            buttons.join(",\n")
        ),
        format!(
            r#"Quest(id: "errand", start: "a", nodes: [(id: "a", transitions: [(to: "b", guard: All([{}]))]), (id: "b", ends: Success)])"#,
            some(&[2], tests)
        ),
        format!(
            r#"Flow(id: "referee", start: "a", automatic: true, states: [
                (id: "a", transitions: [(to: "b", guard: All([{}]))]), (id: "b", on_enter: [EndGame("end")])])"#,
            some(&[2, 3, 4], tests)
        ),
    ])
}
