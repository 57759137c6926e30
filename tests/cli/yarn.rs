//! `import yarn`

use super::{Desk, assert_has};

pub fn node(title: &str, body: &str) -> String {
    format!("title: {title}\n---\n{body}\n===\n")
}

pub fn imported(script: &str) -> Desk {
    let desk = Desk::new();
    desk.write("story.yarn", script);
    desk.run(0, "import yarn story.yarn --into game");
    desk
}

fn heard(body: &str, commands: &str) -> Vec<String> {
    imported(&node("Start", body)).heard("", format!("talk Start\n{commands}"))
}

const MARKET: &str = "Ida: Fresh eels! #line:eels #loud
    -> Buy one <<if $coins >= 2>>
        <<set $coins -= 2>>
        Ida: That leaves you {$coins}.
    -> Walk on
<<wave Ida {$coins}>>
<<stop>>
<<declare $coins = 3>>";

#[test]
fn a_script_plays_the_same_however_it_was_saved() {
    let clean = node("Start", MARKET);
    for script in [
        clean.clone(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace("    ", "\t"),
        clean.trim_end().into(),
    ] {
        let desk = imported(&script);
        assert_eq!(
            desk.heard("", "talk Start\nchoose 1"),
            ["[Ida] Fresh eels!", "Buy one | Walk on", "[Ida] That leaves you 1.", "<<wave Ida 1>>"]
        );
        assert_has(
            &desk.read("game/dialogue/story.ron"),
            r#"(is: Say(id: "eels", speaker: "Ida", text: "Fresh eels!", tags: ["loud", "lastline"])),"#,
        );
        desk.run(0, "check game --deny-warnings");
        desk.run(0, "fmt game --check");
    }
}

#[test]
fn expressions_come_out_as_they_do_in_yarn() {
    let body = r#"{true or false and false} {not true == false} {true xor true} {1 - (2 - 3)} {2 * -3 % 4}
{inc(1.2)} {dec(2)} {int(-2.7)} {decimal(4.5)} {round_places(1.26, 1)} {random_range(2, 2)} {dice(1.2)}
{string(1) + string(true)} {number("4") + number(true)} {bool(0)} {format_invariant(0.5)}"#;
    assert_eq!(heard(body, ""), ["False True False 2 -2", "2 1 -2 0.5 1.3 2 1", "1True 5 False 0.5"]);
}

#[test]
fn a_speaker_is_whoever_is_named_before_the_first_colon() {
    let lines = [
        ("{\"Ida\"}: Hello", "[Ida] Hello"),
        ("Keeper of the Gate: Halt: now", "[Keeper of the Gate] Halt: now"),
        ("太郎:こんにちは", "[太郎] こんにちは"),
        ("the old man by the well : Well?", "[the old man by the well] Well?"),
        ("Guard 2:\"Stop\"", "[Guard 2] \"Stop\""),
        ("Ida:", "[Ida] "),
        ("This is what you need:", "This is what you need:"),
        ("<b>Ida:</b> Hello", "[<b>Ida</b>] Hello"),
        ("<i>Ida: Hello</i>", "[Ida] <i>Hello</i>"),
        ("[i]Ida: Hello[/i] [b]you[/b]", "[Ida] Hello you"),
        ("[character name=\"Old Ida\"/] So: go", "[Old Ida] So: go"),
        ("[character name=Ida]Ida: [/character]Go", "[Ida] Go"),
        (r"Sign\: keep out", "Sign: keep out"),
        ("[nomarkup][b][/nomarkup] and [i]so[/i]", "[b] and so"),
        ("[laughs] No", "[laughs] No"),
    ];
    assert_eq!(heard(&lines.map(|it| it.0).join("\n"), ""), lines.map(|it| it.1));
}

#[test]
fn a_blank_line_parts_two_groups_of_options_and_a_comment_does_not() {
    assert_eq!(
        heard("-> a\n// or\n-> b\n    B\n\n-> c\n    C\n\n    D", "choose 2\nchoose 1"),
        ["a | b", "B", "c", "C", "D"]
    );
}

#[test]
fn enums_smart_variables_groups_and_the_games_functions_carry_over() {
    let start = "<<enum Tide>>\n<<case Low>>\n<<case High>>\n<<endenum>>\n<<declare $tide = .Low>>\n<<declare $wet = $tide == Tide.High>>
<<detour Shore>>\n<<set $tide to .High>>\n<<detour Shore>>\n<<if depth(\"bay\", $tide) > 2>>\nDeep {visited_count(\"Shore\")}\n<<endif>>";
    let desk = imported(
        &[node("Start", start), node("Shore\nwhen: always", "Sand"), node("Shore\nwhen: $wet", "Surf")].concat(),
    );
    assert_has(&desk.read("game/yarn.ron"), r#"(id: "depth", takes: [Text, Number], returns: Number)"#);
    assert_eq!(desk.heard("", "answer 3\ntalk Start"), ["Sand", "Surf", "Deep 2"]);
}

#[test]
fn what_only_the_game_starts_or_sets_is_marked_and_what_is_only_tested_is_a_warning() {
    let desk = imported(
        &[
            node("Bell", "Hello, {$name + \".\"}\n<<if $met>>\n<<jump Again>>\n<<endif>>"),
            node("Again", "<<jump Again>>"),
        ]
        .concat(),
    );
    assert_eq!(desk.run(0, "import yarn story.yarn --into game --json").json()["entries"], serde_json::json!(["Bell"]));
    let problems = desk.run(0, "check game --format json").json();
    assert_eq!(problems["problems"].as_array().unwrap().len(), 1);
    assert_has(&problems["problems"][0]["message"].to_string(), "nothing sets `met`");
}

#[test]
fn an_invalid_script_is_refused_at_its_line_and_nothing_is_imported() {
    let desk = imported(&node("Start", "Hi"));
    let before = desk.snapshot("game");
    desk.write("good.yarn", node("Good", "<<set $n = 1>>"));
    for (body, line, reason) in [
        ("a\n<<if true>>\nb", 4, "<<endif>>"),
        ("<<else>>", 3, "no `<<if>>`"),
        ("a\nb\n<<set $n = \"x\">>", 5, "this is text, where a number is needed"),
        ("a {$name}", 3, "nothing tells what type `$name` has"),
        ("a {1} #line:x\na {1} #shadow:x", 4, "cannot have an expression"),
        ("a #line:x #line:y", 3, "only one `#line:`"),
        ("<<declare $p = (1)>>\n<<set $p = 2>>", 4, "smart variable"),
        ("<<enum E>>\n<<case A = 1.5>>\n<<endenum>>", 4, "whole number"),
        ("a {1 +}", 3, "expected a value"),
        ("a #line:x\nb #line:x", 4, "another line called `x`"),
        ("<<declare $p = not $q>>\n<<declare $q = not $p>>", 3, "from itself"),
        (&format!("{{{}1}}", "(".repeat(9_000)), 3, "at most"),
    ] {
        desk.write("bad.yarn", node("Bad", body));
        let error = desk.run(1, "import yarn good.yarn bad.yarn --into game").err;
        assert!(error.contains(&format!("bad.yarn:{line}:")) && error.contains(reason), "{error}");
        assert_eq!(desk.snapshot("game"), before);
    }
    desk.run(1, "import yarn bad.yarn --into other");
    assert!(!desk.path("other").exists());
    desk.run(2, "import yarn missing.yarn --into game");
}

#[test]
fn what_does_not_carry_over_as_written_is_said() {
    let desk = Desk::new();
    desk.write("story/a.YARN", node("Act.One\ncolor: red", "// why\n[sighs] <<if visited(\"Nowhere\")>> // softly"));
    let notes = desk.run(0, "import yarn story --into game").err;
    ["its section is `Act_One`", "not sound markup", "no node called `Nowhere`"]
        .iter()
        .for_each(|note| assert_has(&notes, note));
    ["color: red", r#"Note("why")"#, r#"notes: "softly""#]
        .iter()
        .for_each(|kept| assert_has(&desk.read("game/dialogue/a.ron"), kept));
}

#[test]
fn importing_an_edited_script_again_keeps_ids_translations_and_layout() {
    let desk = imported(
        &[node("Start", "Ida: The tide is out.\nIda: Mind the rocks.\n<<jump Cave>>"), node("Cave", "It is dark.")]
            .concat(),
    );
    desk.run(0, "strings export game fr.csv --language fr");
    desk.write(
        "fr.csv",
        desk.read("fr.csv").replace("in Start,,", "in Start,Salut,").replace("in Cave,,", "in Cave,Noir,"),
    );
    desk.run(0, "strings import game fr.csv --language fr");
    desk.edit("game/dialogue/story.ron", "x: 288", "x: 1000");
    let before = desk.snapshot("game");
    desk.run(0, "import yarn story.yarn --into game");
    assert_eq!(desk.snapshot("game"), before);

    let start = "Gulls cry.\nIda: The tide is out.\nIda: Mind the wet rocks.\n<<jump Cave>>";
    desk.write(
        "story.yarn",
        [node("Start", start), node("Cave", "<<jump Deep>>"), node("Deep", "It is dark.")].concat(),
    );
    desk.run(0, "import yarn story.yarn --into game");
    assert_eq!(desk.heard(" --language fr", "talk Start"), ["Gulls cry.", "[Ida] Salut", "[Ida] Salut", "Noir"]);
    assert_eq!(desk.run(0, "check game").out.matches("stale-translation").count(), 1);
    assert_has(&desk.read("game/dialogue/story.ron"), "x: 1000");
}

#[test]
fn edits_made_since_are_replaced_only_by_force() {
    let desk = imported(&node("Start", "Hello."));
    desk.edit("game/dialogue/story.ron", "Hello.", "Good day.");
    assert_has(&desk.run(1, "import yarn story.yarn --into game").err, "--force");
    desk.run(0, "import yarn story.yarn --into game --force");
    assert_eq!(desk.heard("", "talk Start"), ["Hello."]);
}

#[test]
fn a_script_uses_the_projects_own_variables_and_sections() {
    let desk = Desk::new();
    desk.run(0, "new game --sample contract");
    desk.write("story.yarn", node("Start", "<<set $evilness to 7 / 2>>\n{$evilness}\n<<jump orders>>"));
    desk.run(0, "import yarn story.yarn --into game");
    assert_eq!(
        desk.heard("", "talk Start")[3..5],
        ["4", "[Senior Partner] With the lamps. We like to see what we own."]
    );
}

#[test]
fn a_conversation_that_never_ends_does_not_hang_play() {
    let heard = heard("Again\n<<jump Start>>", "");
    assert_has(heard.last().unwrap(), "no choice and no end");
}

#[test]
fn a_remainder_is_of_whole_numbers_and_both_sides_of_and_are_worked_out() {
    assert_eq!(heard("<<declare $n = 6.5>>\n{$n % 4} {7 % 2.5} {-7.2 % 3} {round($n)} {5.5 % 2}", ""), ["2 1 -1 6 0"]);
    let body = "<<declare $paid = pay(3) and true>>\n{false and pay(1)} {true or not pay(2)} {false and $paid} {true and pay(4)}";
    assert_eq!(heard(body, "answer true\nanswer true\nanswer true\nanswer true"), ["False True False True"]);
}

#[test]
fn only_a_line_straight_before_options_is_the_last_line() {
    let body = "a #line:a\n// c\n-> x\n    b #line:b\n    -> y\nc #line:c\n<<wait 1>>\n-> z\n<<once>>\nd #line:d\n-> w\n<<endonce>>";
    let file = imported(&node("Start", body)).read("game/dialogue/story.ron");
    assert_eq!(
        ["a", "b", "c", "d"].map(|it| file.contains(&format!(r#"text: "{it}", tags: ["lastline"]"#))),
        [true, true, false, false]
    );
}

#[test]
fn a_slip_that_yarn_would_take_is_remarked_on() {
    let notes = |body: &str| {
        let desk = Desk::new();
        desk.write("a.yarn", node("Start", body));
        desk.run(0, "import yarn a.yarn --into game").err
    };
    for (body, note) in [
        ("Hi\ntitle: Two\n---\nSecret", "a.yarn:5:1: this `---`"),
        ("-> a\n -> b", "a.yarn:4:2: this is unevenly indented"),
        ("-> a\n    x\n     -> b", "unevenly indented"),
        ("    -> a\n\t-> b", "unevenly indented"),
        ("-> a\n    x\n  y\n-> b", "ends their group"),
        ("<<If true>>", "is written `if`"),
        ("<<end if>>", "is written `endif`"),
        ("One thing was left to do: run", "if this is narration"),
        ("At 10:30 we left", "if this is narration"),
    ] {
        assert_has(&notes(body), note);
    }
    assert_eq!(notes("-> a\n    Ida: x\n        -> b\n        -> c\n-> d\n    -> e\n<<Stop music>>\n<<setup>>"), "");
}

#[test]
fn what_only_the_author_or_the_game_can_settle_is_imported_as_an_error_with_a_fix() {
    for (body, fix) in [
        ("<<jump Unwritten>>", "Add the section `Unwritten`"),
        ("<<jump Strat>>", "Change to `Start`"),
        ("{gold() == price()}", "Declare `gold` as one of the game's functions"),
        ("<<if has(\"a\") or has(\"a\", 2)>>\n<<endif>>", "Declare `has` variadic"),
    ] {
        let desk = Desk::new();
        desk.write("a.yarn", node("Start", body));
        assert_has(&desk.run(0, "import yarn a.yarn --into game").err, "an error until it is mended");
        assert_eq!(desk.run(1, "check game --format json").json()["problems"][0]["fix"]["label"], fix);
    }
}

#[test]
fn a_function_that_was_declared_variadic_stays_so() {
    let desk = imported(&node("Start", "{not has(\"a\")} {not has(\"a\", 2, true)}"));
    desk.edit("game/yarn.ron", "takes: [Text, Number, Bool]", "takes: [Text], variadic: true");
    assert_eq!(desk.run(0, "import yarn story.yarn --into game").err, "");
    assert_eq!(desk.heard("", "talk Start\nanswer true\nanswer false"), ["False True"]);
}

#[test]
fn a_case_is_handed_on_as_its_raw_value() {
    let enums = ["A", "B"].map(|it| format!("<<enum {it}>>\n<<case One = \"Start\">>\n<<endenum>>\n")).concat();
    let body = "<<declare $to = \"\">>\n<<set $to = A.One>>\n{$to} {visited(B.One)}\n<<call mark(A.One)>>\n<<call mark(B.One)>>";
    let desk = imported(&node("Start", &(enums + body)));
    assert_has(&desk.read("game/yarn.ron"), r#"(id: "mark", takes: [Text], returns: Bool)"#);
    assert_eq!(desk.heard("", "talk Start"), ["Start False"]);
}
