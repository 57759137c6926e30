//! Writes a random project's files: its declarations, its ending, and the assets of its systems.

use super::author::Author;
use super::vocabulary::{Need, System};

/// Writes the files of a system, in its cluster.
type Writer = fn(&mut Author, usize) -> Vec<String>;

const WRITERS: [(System, Writer); 14] = [
    (System::Quest, Author::quest),
    (System::Timeline, Author::timeline),
    (System::Flow, Author::flows),
    (System::Dialogue, Author::dialogue),
    (System::Missions, Author::missions),
    (System::Board, Author::board),
    (System::Agent, Author::agent),
    (System::Minigame, Author::minigame),
    (System::Travel, Author::cellar),
    (System::Prefabs, Author::prefab),
    (System::Vocabulary, Author::rule_set),
    (System::Favour, Author::favour),
    (System::Parley, Author::parley),
    (System::Cutscene, Author::cutscene),
];

impl Author {
    pub fn files(mut self) -> Vec<String> {
        let has_ending = self.has(System::EarlyEnding) || !self.has(System::Quest) || !self.maybe(3);
        let mut files = vec![
            r#"Project(format: 1, max_players: 2, start_level: "level")"#.into(),
            self.declarations(has_ending),
            self.level(),
        ];
        if has_ending {
            files.push(self.referee());
        }
        for (system, write) in WRITERS {
            if let Some(cluster) = self.cluster_of(system) {
                files.extend(write(&mut self, cluster));
            }
        }
        files
    }

    fn declarations(&self, has_ending: bool) -> String {
        format!(
            r#"Declarations(id: "all", tags: [(id: "p"), (id: "q"), (id: "r"), (id: "s")], signals: [(id: "ping")], items: [(id: "coin")],
                variables: [(id: "n", holds: Int(min: 0, max: 5)), (id: "weather", holds: Bool(), set_by_game: {}),
                    (id: "fed", holds: Bool(), scope: Agent), (id: "rested", holds: Bool(), scope: Agent), (id: "alert", holds: Bool(), scope: Agent),
                    (id: "laps", holds: Int(min: 0, max: 2), scope: Instance)],
                teams: [(id: "red"), (id: "blue")], sounds: [(id: "chime")], scripts: [(id: "flash")], functions: [(id: "lucky", returns: Bool)],
                replies: [(id: "ready")], endings: [{}])"#,
            self.has(System::GameVariable),
            if has_ending { r#"(id: "end")"# } else { "" }
        )
    }

    fn referee(&mut self) -> String {
        let clusters = &[0, 1, 0][..self.random.usize(1..4)];
        let goal = Vec::from_iter(clusters.iter().map(|cluster| self.condition(*cluster, &[]))).join(", ");
        format!(
            r#"Flow(id: "referee", start: "a", automatic: true, states: [
                (id: "a", transitions: [(to: "b", guard: All([{goal}]))]), (id: "b", on_enter: [EndGame("end")])])"#
        )
    }

    fn prefab(&mut self, cluster: usize) -> Vec<String> {
        let prefab = format!(
            r#"Prefab(id: "coffer", parameters: [(id: "prize", default: Tag("$tag"))], variables: [(id: "is_open", holds: Bool())],
                objects: [(id: "lid", interactions: [(id: "open", on: Click, conditions: [Expression("not is_open")],
                    effects: [SetVariable(variable: "is_open", to: "true"), AddTag("prize"), {}])])])"#,
            self.pick(&["", r#"RemoveObject("self")"#, r#"HideObject("lid")"#])
        );
        vec![self.fill(&prefab, cluster, &[])]
    }

    fn rule_set(&mut self, cluster: usize) -> Vec<String> {
        let rule_set = r#"RuleSet(id: "award", parameters: [(id: "prize", default: Tag(""))],
            conditions: [Not(HasTag("prize"))], effects: [AddTag("prize")], rejected: [AddTag("$tag")])"#;
        vec![self.fill(rule_set, cluster, &[])]
    }

    fn quest(&mut self, cluster: usize) -> Vec<String> {
        let late = if self.maybe(6) { r#"(to: "lost", after: 3, interrupt: true)"# } else { "" };
        let quest = format!(
            r#"Quest(id: "errand", start: "first", automatic: {}, nodes: [
                (id: "first", tasks: [(id: "t", signal: "ping", count: {}, on_complete: [$effect])], transitions: [(to: "second"), {late}]),
                (id: "second", transitions: [(to: "done", guard: All([$condition, {}]))]), (id: "done", ends: Success), (id: "lost", {})])"#,
            !self.maybe(4),
            self.pick(&["1", "1", "2"]),
            self.condition(1 - cluster, &[]),
            if late.is_empty() { "".into() } else { self.pick(&["ends: Failure", ""]) }
        );
        vec![self.fill(&quest, cluster, &[Need::Once])]
    }

    fn favour(&mut self, cluster: usize) -> Vec<String> {
        let quest = format!(
            r#"Quest(id: "favour", start: "asked", automatic: {}, repeatable: {}, can_be_abandoned: {}, on_fail: [AddTag("$tag")],
                on_abandon: [{}], nodes: [(id: "asked", journal: "Asked.", transitions: [(to: "done")], tasks: [
                    (id: "have", watches: All([HasTag("$tag"), $condition]), reopens: {}, on_complete: [{}]), (id: "hold", watches: $condition)]),
                (id: "done", ends: Success)])"#,
            self.maybe(2),
            self.maybe(2),
            self.maybe(2),
            self.pick(&["", r#"RemoveTag("$tag")"#]),
            self.maybe(2),
            self.pick(&["", r#"AddTag("$tag")"#]),
        );
        vec![self.fill(&quest, cluster, &[])]
    }

    fn parley(&mut self, cluster: usize) -> Vec<String> {
        let dialogue = format!(
            r#"Dialogue(id: "parley", mode: {}, sections: [(id: "halt", entry: {}, rows: [(is: Say(id: "who", text: "Who goes?")),
                (is: Choice(id: "friend", text: "Friend", condition: $condition)), (indent: 1, is: Do(AddTag("$tag"))),
                (is: Choice(id: "silence", text: "…", {})), (indent: 1, is: Do({}))]),
                (id: "mutter", remark: (cooldown: 1), rows: [(is: Say(id: "hm", text: "Hm."))])])"#,
            self.pick(&["Locked", "Locked", "Closable"]),
            self.maybe(2),
            self.pick(&["", "timeout: 2"]),
            self.pick(&[r#"AddTag("$tag")"#, r#"RemoveTag("$tag")"#]),
        );
        vec![self.fill(&dialogue, cluster, &[])]
    }

    fn cutscene(&mut self, cluster: usize) -> Vec<String> {
        let timeline = format!(
            r#"Timeline(id: "scene", duration: 2, cooldown: (min: 9, max: 9), takes_control: {}, on_start: [{}], on_end: [{}], tracks: [
                (id: "lines", kind: Clips(clips: [(start: 0, length: 0.5, plays: Line(line: "hail", holds: {})), {}]))])"#,
            !self.maybe(3),
            self.pick(&["", r#"AddTag("$tag")"#]),
            self.pick(&[r#"AddTag("$tag")"#, r#"RemoveTag("$tag")"#]),
            self.maybe(2),
            self.pick(&["", r#"(start: 1, length: 0.5, plays: Conversation(section: "meeting", after: "hail"))"#]),
        );
        let dialogue = format!(
            r#"Dialogue(id: "staged", mode: {}, sections: [(id: "meeting", rows: [(is: Say(id: "hail", text: "Hail.")),
                (is: Choice(id: "bow", text: "Bow")), (indent: 1, is: Do(AddTag("$tag"))), (is: Choice(id: "stare", text: "Stare"))]),
                (id: "herald", rows: [(is: Play(id: "play", timeline: "flourish")), (is: Do(AddTag("$tag")))])])"#,
            self.pick(&["Locked", "Closable"]),
        );
        let flourish = r#"Timeline(id: "flourish", duration: 1, cooldown: (min: 1, max: 1))"#;
        vec![self.fill(&timeline, cluster, &[]), self.fill(&dialogue, cluster, &[]), flourish.into()]
    }

    fn timeline(&mut self, cluster: usize) -> Vec<String> {
        let timeline = format!(
            r#"Timeline(id: "show", duration: 2, cooldown: (min: 2, max: 2),
                parameters: [(id: "prop", default: Object("")), (id: "loud", default: Bool(true))],
                on_start: [{}], on_end: [If(condition: Expression("loud"), then: [{}])])"#,
            self.special_effect(cluster, &[Need::TimelineStart]),
            self.pick(&[r#"AddTag("$tag")"#, r#"RemoveTag("$tag")"#])
        );
        vec![self.fill(&timeline, cluster, &[])]
    }

    fn flows(&mut self, cluster: usize) -> Vec<String> {
        let mut when = || self.pick(&["After(2)", r#"Reply("ready")"#]);
        let cycle = format!(
            r#"Flow(id: "cycle", start: "a", automatic: true, states: [(id: "a", transitions: [(to: "b", guard: $condition)]),
                (id: "b", on_exit: [$effect], transitions: [(to: "a", when: {})])])"#,
            when()
        );
        let chore = format!(
            r#"Flow(id: "chore", start: "a", states: [(id: "a", transitions: [(to: "b", when: {})]), (id: "b", ends: true)])"#,
            when()
        );
        vec![self.fill(&cycle, cluster, &[]), chore]
    }

    fn dialogue(&mut self, cluster: usize) -> Vec<String> {
        let dialogue = format!(
            r#"Dialogue(id: "talk", sections: [(id: "hello", entry: {}, rows: [(is: Say(id: "hi", text: "Hi.")),
                (is: Choice(id: "yes", text: "Yes", once: true)), (indent: 1, is: Do({})),
                (is: Choice(id: "no", text: "No", condition: $condition)), (indent: 1, is: Do($effect))])])"#,
            self.maybe(2),
            self.effect(cluster, &[Need::Once])
        );
        vec![self.fill(&dialogue, cluster, &[])]
    }

    fn missions(&mut self, cluster: usize) -> Vec<String> {
        let missions = format!(
            r#"Missions(id: "jobs", missions: [(id: "job", automatic: {}, cheat: true, objective: {}, on_solved: [$effect])])"#,
            self.maybe(2),
            self.pick(&[r#"KeyOnLock(key: "key", lock: "lock")"#, r#"Click("lock")"#, "Conditions([$condition])"]),
        );
        vec![self.fill(&missions, cluster, &[Need::Once])]
    }

    fn board(&mut self, cluster: usize) -> Vec<String> {
        let board = r#"Board(id: "case", evidence: [(id: "e"), (id: "f", found: $condition)],
            questions: [(id: "who", necessary: [(a: "e", b: "f")], on_solved: [$effect])])"#;
        vec![self.fill(board, cluster, &[])]
    }

    /// It does one thing to an object, and then one at its post.
    fn agent(&mut self, cluster: usize) -> Vec<String> {
        let agent = format!(
            r#"Agent(id: "bot", object: "robot", movement: Walks(speed: 4), core: "mind", bays: [(id: "hand", part: "tool")], awake: {})"#,
            !self.maybe(3)
        );
        let sense = self.pick(&["", "", "", "Microphone()", "Camera(cone: 360)"]);
        let (sensor, wariness) = match &*sense {
            "" => (String::new(), ""),
            sense => (format!(r#"(id: "sense", sense: {sense}, fact: "alert")"#), r#"Expression("alert")"#),
        };
        let core = format!(
            r#"Core(id: "mind", goals: [(id: "eat", relevant: [{}], wants: [Expression("rested")])])"#,
            self.pick(&["$condition", wariness])
        );
        let part = format!(
            r#"Part(id: "tool", sensors: [{sensor}], actions: [
                (id: "bite", claims: [SetVariable(variable: "fed", to: "true")], target: Object("{}"), does: [{}]),
                (id: "rest", needs: [Expression("fed")], claims: [SetVariable(variable: "rested", to: "true")], target: Object("post"), does: [{}, $effect])])"#,
            if self.has_key() { "key" } else { "o0" },
            self.special_effect(cluster, &[Need::AgentsAction]),
            self.special_effect(cluster, &[Need::AgentsAction]),
        );
        vec![agent, self.fill(&core, cluster, &[]), self.fill(&part, cluster, &[])]
    }

    fn minigame(&mut self, cluster: usize) -> Vec<String> {
        let queued_by_game = cluster == 0;
        let minigame = format!(
            r#"Minigame(id: "duel", queued_by_game: {queued_by_game}, min_players: 1, countdown: 1, rounds: 1, round_length: 2, overtime: 1, ending_length: 1, teams: ["red", "blue"],
                timers: [(id: "fuse", length: 1, on_elapsed: [AddTag("$tag")])], objectives: [(id: "flag")], {})"#,
            self.pick(&[
                "",
                "automatic: false",
                "map_selection: Vote",
                r#"restores_inventory: true, exit: "in""#,
                r#"win_conditions: [ScoreReaches(1), ObjectiveComplete("flag")]"#,
                "rewards: [(to: Everyone, effects: [$effect])]",
            ])
        );
        vec![self.fill(&minigame, cluster, &[Need::Player])]
    }
}
