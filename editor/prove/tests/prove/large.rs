//! Games that have far too many states to search, and the parts of games that need not be.

use throughline_prove::{Limit, Reductions, Settings, Verdict};
use throughline_schemas::Project;

use crate::rules::{buttons, exit_if, game};
use crate::{proof, proof_with, said, trace};

/// A row of rooms. Each has a key to the next, and two coins, of which the exit takes half. With a `well`, the last key
/// can be thrown away.
pub fn corridor(rooms: usize, well: bool) -> Project {
    let (mut items, mut places, mut doors, mut objects) = (vec![r#"(id: "coin")"#.to_owned()], vec![], vec![], vec![]);
    let mut thing = |id: String, x: usize, z: i32, fields: String| {
        objects.push(format!(
            r#"(id: "{id}", position: ({x}, 0.5, {z}), interactions: [(id: "press", on: Click, {fields})])"#
        ));
    };
    for room in 0..rooms {
        let x = room * 8;
        places.push(format!(r#"(id: "room_{room}", position: ({x}, 0, 0), size: (8, 3, 8))"#));
        for (side, z) in [("left", -2), ("right", 2)] {
            thing(format!("coin_{room}_{side}"), x, z, r#"once: true, effects: [GiveItem(item: "coin")]"#.into());
        }
        if room + 1 < rooms {
            items.push(format!(r#"(id: "key_{room}")"#));
            doors.push(format!(
                r#"(id: "door_{room}", from: "room_{room}", to: "room_{}", position: ({}, 0, 0), locked: true)"#,
                room + 1,
                x + 4
            ));
            thing(format!("hook_{room}"), x + 1, -2, format!(r#"once: true, effects: [GiveItem(item: "key_{room}")]"#));
            let spend = format!(r#"who: HasItem(item: "key_{room}"), effects: [TakeItem(item: "key_{room}")"#);
            thing(format!("lock_{room}"), x + 1, 2, format!(r#"{spend}, UnlockDoor("door_{room}")]"#));
            if well && room + 2 == rooms {
                thing("well".into(), x + 2, 2, format!("{spend}]"));
            }
        }
    }
    let end = (rooms - 1) * 8;
    thing(
        "exit".into(),
        end + 2,
        2,
        format!(r#"who: HasItem(item: "coin", count: {rooms}), effects: [EndGame("end")]"#),
    );
    let [items, places, doors, objects] = [items, places, doors, objects].map(|it| it.join(", "));
    let level = format!(
        r#"rooms: [{places}], doors: [{doors}], spawn_points: [(id: "in")], objects: [{objects}],
        volumes: [(id: "far_end", position: ({}, 1, -3), shape: Box(size: (1, 2, 1)))]"#,
        end + 3
    );
    game(&format!("items: [{items}]"), &level, &[])
}

#[test]
fn a_long_game_is_proven_by_what_unlocks_what() {
    let report = proof(&corridor(30, false));
    assert_eq!((said(&report.verdict), report.states), ("proven".into(), 0));
    assert_eq!((report.unreachable, report.undecided), (vec![], vec![]));
}

#[test]
fn a_dead_end_at_the_far_end_of_a_long_game_is_found() {
    let verdict = proof(&corridor(30, true)).verdict;
    assert_eq!(said(&verdict), "stuck: after `click well`, nothing opens `door_28`");
    assert_eq!(trace(&verdict).last(), Some(&"click well"));
    assert_eq!(
        verdict.stuck().unwrap().cause.as_deref(),
        Some("`click lock_28` needs `key_28`, and no play leads to that")
    );
}

#[test]
fn a_game_that_is_stuck_from_the_start_says_what_is_lacking() {
    let level = buttons(&[
        ("purse", r#"once: true, effects: [GiveItem(item: "coin")]"#),
        ("stall", r#"who: HasItem(item: "coin", count: 5), effects: [AddTag("a")]"#),
        ("exit", &exit_if("has_tag(a)")),
    ]);
    let verdict = proof(&game(r#"items: [(id: "coin")]"#, &level, &[])).verdict;
    let cause = "`click stall` needs at least 5 of `coin`, and no play leads to that";
    assert_eq!(verdict.stuck().unwrap().cause.as_deref(), Some(cause));
}

#[test]
fn a_long_hall_of_solid_doors_is_proven_by_what_unlocks_what() {
    let (mut items, mut objects) = (Vec::new(), Vec::new());
    for door in 0..20 {
        let x = door * 6;
        items.push(format!(r#"(id: "key_{door}"), (id: "gem_{door}")"#));
        for (item, z) in [("key", -1), ("gem", 1)] {
            objects.push(format!(
                r#"(id: "hook_{item}_{door}", position: ({x}, 1, {z}), interactions: [(id: "take", on: Click, once: true, effects: [GiveItem(item: "{item}_{door}")])])"#
            ));
        }
        objects.push(format!(
            r#"(id: "leaf_{door}", position: ({}, 1.5, 0), scale: (0.2, 3, 4), look: Box, solid: true,
                interactions: [(id: "open", on: Click, who: HasItem(item: "key_{door}"), effects: [HideObject("leaf_{door}")])])"#,
            x + 3
        ));
    }
    let gems = Vec::from_iter((0..20).map(|it| format!(r#"HasItem(item: "gem_{it}")"#))).join(", ");
    let level = format!(
        r#"rooms: [(id: "hall", position: (60, 0, 0), size: (124, 3, 3))], spawn_points: [(id: "in")], objects: [{},
            (id: "exit", position: (120, 1, 0), interactions: [(id: "go", on: Click, who: All([{gems}]), effects: [EndGame("end")])])]"#,
        objects.join(", ")
    );
    let report = proof(&game(&format!("items: [{}]", items.join(", ")), &level, &[]));
    assert_eq!((said(&report.verdict), report.states), ("proven".into(), 0));
}

/// Regions in a tangle of passages, each of which takes the same either way: one of two items, or so many tanks. With a
/// `pit`, one more can be entered early, and left only with the last item. `by_variable` keeps the region in a number.
fn regions(count: usize, pit: bool, by_variable: bool) -> Project {
    let (mut random, items) = (fastrand::Rng::with_seed(1), count / 4);
    let (mut objects, mut rooms, mut landings) = (vec![], vec![], vec![]);
    let mut thing = |id: String, region: usize, needs: &str, rest: String| {
        let (x, is_here) = if by_variable { (0, format!("at == {region}")) } else { (region * 16, "true".into()) };
        objects.push(format!(
            r#"(id: "{id}", position: ({x}, 1, 1), interactions: [(id: "press", on: Click, who: All([Expression("{is_here}"), {needs}]), {rest})])"#
        ));
    };
    let go = |to: usize| match by_variable {
        true => format!(r#"effects: [SetVariable(variable: "at", to: "{to}")]"#),
        false => format!(r#"effects: [Teleport("landing_{to}")]"#),
    };
    let has = |item: usize| format!(r#"HasItem(item: "item_{item}")"#);
    for region in 0..=count {
        rooms.push(format!(r#"(id: "room_{region}", position: ({}, 0, 0))"#, region * 16));
        landings.push(format!(
            r#"(id: "landing_{region}", position: ({}, 0, 0), entrance: {})"#,
            region * 16,
            region == 0
        ));
    }
    for region in 0..count {
        let gift = if region % 4 == 0 { format!("item_{}", region / 4) } else { "tank".into() };
        thing(format!("chest_{region}"), region, "", format!(r#"once: true, effects: [GiveItem(item: "{gift}")]"#));
        for way in (0..2).filter(|_| region > 0) {
            let from = random.usize(region.saturating_sub(8)..region);
            let first = has(random.usize(..if way == 0 { region.div_ceil(4) } else { items }));
            let needs =
                format!(r#"Any([{first}, HasItem(item: "tank", count: {})])"#, random.usize(region..region * 2));
            thing(format!("on_{region}_{way}"), from, &needs, go(region));
            thing(format!("back_{region}_{way}"), region, &needs, go(from));
        }
    }
    if pit {
        thing("pit".into(), count / 2, "", go(count));
        thing("rope".into(), count, &has(items - 1), go(0));
    }
    thing(
        "exit".into(),
        count - 1,
        &Vec::from_iter((0..items).map(has)).join(", "),
        r#"effects: [EndGame("end")]"#.into(),
    );
    let items = Vec::from_iter((0..items).map(|it| format!(r#"(id: "item_{it}")"#)));
    let [items, rooms, landings, objects] = [items, rooms, landings, objects].map(|it| it.join(", "));
    game(
        &format!(r#"items: [(id: "tank"), {items}], variables: [(id: "at", holds: Int())]"#),
        &format!("rooms: [{rooms}], spawn_points: [{landings}], objects: [{objects}]"),
        &[],
    )
}

#[test]
fn a_tangle_of_passages_that_take_the_same_both_ways_is_proven() {
    for by_variable in [false, true] {
        let report = proof_with(&regions(60, false, by_variable), &Settings { max_states: 100, ..Settings::default() });
        assert_eq!((said(&report.verdict), report.states), ("proven".into(), 0), "{by_variable}");
    }
}

#[test]
fn a_pit_in_such_a_tangle_is_found_with_what_it_takes_to_leave() {
    for by_variable in [false, true] {
        let report = proof_with(&regions(60, true, by_variable), &Settings { max_states: 100, ..Settings::default() });
        assert!(said(&report.verdict).starts_with("stuck: after `click pit`"), "{}", said(&report.verdict));
        assert!(by_variable || said(&report.verdict).ends_with("nothing gives `item_14`"), "{}", said(&report.verdict));
    }
}

#[test]
fn a_lever_that_is_flipped_to_and_fro_is_argued() {
    let level = buttons(&[
        ("lever", r#"effects: [SetVariable(variable: "up", to: "not up")]"#),
        ("high", r#"who: Expression("up"), effects: [AddTag("a")]"#),
        ("exit", &exit_if("has_tag(a) and not up")),
    ]);
    let project = game(r#"variables: [(id: "up", holds: Bool())]"#, &level, &[]);
    assert_eq!(said(&proof_with(&project, &Settings { max_states: 1, ..Settings::default() }).verdict), "proven");
}

#[test]
fn not_proven_names_what_kept_a_game_from_being_argued() {
    let level = buttons(&[("fetch", r#"effects: [AddTag("a")]"#), ("exit", &exit_if("has_tag(a)"))]);
    let tide = r#"Flow(id: "tide", start: "low", automatic: true, states: [
        (id: "low", transitions: [(to: "high", when: After(9))]), (id: "high", on_enter: [Teleport("in")], transitions: [(to: "low", when: After(9))])])"#;
    let project = game("", &format!(r#"rooms: [(id: "hall")], spawn_points: [(id: "in")], {level}"#), &[tide]);
    let verdict = proof_with(&project, &Settings { max_states: 1, ..Settings::default() }).verdict;
    let Verdict::NotProven(doubt) = verdict else { panic!("{}", said(&verdict)) };
    assert!(doubt.suspects[0].name.contains("`tide`") && doubt.suspects[0].advice.contains("keep moving the player"));
}

fn only_searching(max_states: usize) -> Settings {
    Settings { max_states, reductions: Reductions { argument: false, ..Reductions::ALL }, ..Settings::default() }
}

#[test]
fn timers_that_the_ending_does_not_wait_for_take_no_states() {
    let chime = |delay| format!(r#"effects: [After(delay: {delay}, effects: [AddTag("b")])]"#);
    let (fuse, exit) = (r#"once: true, effects: [After(delay: 5, effects: [AddTag("a")])]"#, exit_if("has_tag(a)"));
    let states = |more: &[(&str, &str)]| {
        let report = proof_with(
            &game("", &buttons(&[&[("fuse", fuse), ("exit", &exit)], more].concat()), &[]),
            &only_searching(500),
        );
        assert_eq!(said(&report.verdict), "proven");
        report.states
    };
    assert_eq!(states(&[("one", &chime(3)), ("two", &chime(7))]), states(&[]));
}

#[test]
fn agents_that_the_ending_does_not_depend_on_take_no_states() {
    let report = proof_with(&crate::edited("robots", &[]), &only_searching(1_000));
    assert_eq!(said(&report.verdict), "proven");
}

#[test]
fn a_key_is_forgotten_once_its_lock_is_spent() {
    let key = |n: usize| {
        format!(
            r#"(id: "key_{n}", position: ({n}, 1, 1), interactions: [(id: "take", on: Grab)]),
            (id: "lock_{n}", position: ({n}, 1, -1), interactions: [(id: "turn", on: Use, once: true, who: All([Holding("key_{n}"), Expression("open == {n}")]),
                effects: [SetVariable(variable: "open", to: "{}")])])"#,
            n + 1
        )
    };
    let exit = format!(r#"(id: "exit", interactions: [(id: "press", on: Click, {})])"#, exit_if("open == 3"));
    let level =
        format!(r#"rooms: [(id: "hall", size: (12, 3, 8))], objects: [{}, {}, {}, {exit}]"#, key(0), key(1), key(2));
    let project = game(r#"variables: [(id: "open", holds: Int())]"#, &level, &[]);
    let [plain, short] = [false, true].map(|shortcuts| {
        proof_with(
            &project,
            &Settings { reductions: Reductions { shortcuts, ..Reductions::NONE }, ..Settings::default() },
        )
    });
    assert_eq!([said(&plain.verdict), said(&short.verdict)], ["proven", "proven"]);
    assert!(short.states < plain.states, "{} and {}", short.states, plain.states);
}

#[test]
fn not_proven_names_the_conversation_at_fault_and_says_what_was_settled() {
    let topic = |n| {
        format!(
            r#"(is: Choice(id: "topic_{n}", text: "Topic {n}", once: true)), (indent: 1, is: Jump(Section("hub")))"#
        )
    };
    let topics = Vec::from_iter((0..14).map(topic)).join(", ");
    let talk = format!(
        r#"Dialogue(id: "gossip", sections: [(id: "hub", rows: [(is: Choice(id: "ask", text: "The key?")), (indent: 1, is: Do(AddTag("a"))), {topics}])])"#
    );
    let level = buttons(&[("host", r#"effects: [Talk("hub")]"#), ("exit", &exit_if("has_tag(a)"))]);
    let project = game("", &level, &[&talk]);
    let Verdict::NotProven(doubt) = proof_with(&project, &only_searching(300)).verdict else { panic!() };
    assert_eq!((&doubt.limit, &*doubt.suspects[0].name), (&Limit::States, "what the dialogue `gossip` has said"));
    assert!(doubt.suspects[0].to_string().contains("(at least ") && doubt.suspects[0].advice.contains("once-only"));
    assert!(doubt.settled[0].starts_with("a way to the endings is known from "));
    assert_eq!(said(&proof(&project).verdict), "proven");
}

#[test]
fn not_proven_names_the_timeline_at_fault() {
    let drip = r#"Timeline(id: "drip", duration: 9, on_end: [SetVariable(variable: "drops", to: "drops + 1")])"#;
    let level = buttons(&[("tap", r#"effects: [RunTimeline(timeline: "drip")]"#), ("exit", &exit_if("drops > 9"))]);
    let project = game(r#"variables: [(id: "drops", holds: Int())]"#, &level, &[drip]);
    let Verdict::NotProven(doubt) = proof_with(&project, &only_searching(30)).verdict else { panic!() };
    assert!(doubt.suspects.iter().any(|it| it.name == "the runs of the timeline `drip`"), "{:?}", doubt.suspects);
}

/// A board of many questions, each with its own clue. With a `fire`, the last clue can be burnt before it is used.
fn inquest(questions: usize, fire: bool) -> Project {
    let (mut clues, mut objects, mut evidence, mut asked) =
        (String::new(), String::new(), String::new(), String::new());
    let mut thing = |id: String, fields: String| {
        objects += &format!(r#"(id: "{id}", interactions: [(id: "press", on: Click, {fields})]),"#);
    };
    for n in 0..questions {
        clues += &format!(r#"(id: "seen_{n}"),"#);
        thing(format!("clue_{n}"), format!(r#"once: true, effects: [GiveItem(item: "seen_{n}")]"#));
        evidence += &format!(r#"(id: "e_{n}", found: HasItem(item: "seen_{n}")),"#);
        asked +=
            &format!(r#"(id: "q_{n}", necessary: [(a: "e_{n}", b: "cook")], forbidden: [(a: "e_{n}", b: "butler")]),"#);
    }
    if fire {
        thing("fire".into(), format!(r#"effects: [TakeItem(item: "seen_{}")]"#, questions - 1));
    }
    thing("exit".into(), r#"who: BoardWon("case"), effects: [EndGame("end")]"#.into());
    let board =
        format!(r#"Board(id: "case", evidence: [(id: "cook"), (id: "butler"), {evidence}], questions: [{asked}])"#);
    game(&format!("items: [{clues}]"), &format!(r#"rooms: [(id: "hall")], objects: [{objects}]"#), &[&board])
}

#[test]
fn a_board_with_too_many_strings_to_search_is_argued() {
    let settings = Settings { max_states: 3_000, ..Settings::default() };
    assert_eq!(said(&proof_with(&inquest(14, false), &settings).verdict), "proven");
    assert!(proof_with(&inquest(14, true), &settings).verdict.proven().is_none());
    assert_eq!(trace(&proof(&inquest(2, true)).verdict), ["click clue_1", "click fire"]);
}
