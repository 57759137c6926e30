//! Saves that are killed or refused, merges in Git, and the stated limits.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::{Command, Stdio};
use std::time::Instant;

use throughline_document::{Document, Draft, FileError, Overwrite, Progress, edits};
use throughline_schemas::content::{Flow, Level, RuleSet, Timeline, Vector};
use throughline_schemas::reflect::{Change, Leaf};
use throughline_schemas::site::Site;

use super::{Desk, assert_has};

const PLAN: &str = "game/.throughline-saving/plan.json";

impl Desk {
    /// `fmt` rewrites every one of its files, in one save.
    fn write_untidy_game(&self, notes: &str) {
        self.write("game/project.ron", "Project(format:1)");
        (0..24).for_each(|it| {
            self.write(&format!("game/{}/{it}.ron", it % 3), format!(r#"RuleSet(id:"rule_{it}",notes:"{notes}")"#))
        });
    }

    /// A limit on the size of files stands in for the disk: a write fails half-way, after others have succeeded.
    #[cfg(unix)]
    fn on_a_full_disk(&self, arguments: &str) -> std::process::Output {
        let script = format!(r#"trap '' XFSZ; ulimit -f 16; exec "$0" {arguments}"#);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_throughline")]).current_dir(self.path(".")).output().unwrap()
    }

    fn open_game(&self) -> Document {
        Document::open(&self.path("game"), &Progress::default()).unwrap()
    }
}

#[test]
fn a_save_that_is_killed_leaves_whole_files_and_then_the_old_project_or_the_new() {
    let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(1));
    desk.write_untidy_game("");
    let (old, started) = (desk.snapshot("game"), Instant::now());
    desk.run(0, "fmt game");
    let (length, new) = (started.elapsed(), desk.snapshot("game"));
    let mut outcomes = BTreeMap::<_, usize>::new();
    for round in 0..200 {
        desk.write_untidy_game("");
        let mut child = desk.command("fmt game").stdout(Stdio::null()).spawn().unwrap();
        if round % 2 == 0 {
            std::thread::sleep(length.mul_f64(random.f64()));
        } else {
            // Moving the files takes so short a part of the time that chance alone would seldom hit it.
            let file = desk.path(&format!("game/0/{}.ron", 3 * random.usize(..8)));
            while fs::read(&file).ok().as_ref() == old.get(&file) && child.try_wait().unwrap().is_none() {}
        }
        child.kill().and_then(|()| child.wait()).unwrap();

        let left = desk.snapshot("game");
        assert!(old.iter().all(|(file, bytes)| [bytes, &new[file]].contains(&&left[file])), "round {round}");
        let is_mixed = [&old, &new].iter().all(|whole| whole.iter().any(|(file, bytes)| left[file] != *bytes));
        desk.open_game();
        let recovered = desk.snapshot("game");
        assert!(recovered == old || recovered == new, "round {round}");
        *outcomes
            .entry(if is_mixed {
                "mixed"
            } else if recovered == old {
                "old"
            } else {
                "new"
            })
            .or_default() += 1;
    }
    println!("{outcomes:?}");
    assert!(outcomes.contains_key("mixed") && outcomes.contains_key("old"), "{outcomes:?}");
}

#[test]
fn a_plan_that_was_left_is_given_up_if_its_files_have_changed_or_it_reaches_outside() {
    for (file, before) in [("0/0.ron", "1"), ("../outside.ron", "null")] {
        let desk = Desk::new();
        desk.write_untidy_game("");
        let untouched = desk.snapshot(".");
        desk.write(PLAN, format!(r#"[{{"file": "{file}", "is_removed": false, "before": {before}}}]"#));
        desk.write("game/.throughline-saving/0", "staged");
        desk.open_game();
        assert_eq!(desk.snapshot("."), untouched);
    }
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_up_changes_nothing() {
    let desk = Desk::new();
    desk.write_untidy_game("");
    desk.write("game/2/long.ron", format!(r#"RuleSet(id:"long",notes:"{}")"#, "a".repeat(100_000)));
    let before = desk.snapshot("game");
    let output = desk.on_a_full_disk("fmt game");
    assert_has(&String::from_utf8_lossy(&output.stderr), "long.ron");
    assert_eq!((output.status.code(), desk.snapshot("game")), (Some(2), before));
}

#[cfg(unix)]
#[test]
fn a_first_save_or_an_export_that_fails_can_be_tried_again() {
    let desk = Desk::new();
    assert_eq!(desk.on_a_full_disk("new game --sample manor").status.code(), Some(2));
    desk.run(0, "new game --sample manor");
    desk.run(0, "export bundle game --out game.bundle --release");
    let before = desk.snapshot(".");
    assert_eq!(desk.on_a_full_disk("export bundle game --out game.bundle").status.code(), Some(2));
    assert_eq!(desk.snapshot("."), before);
}

#[test]
fn a_first_save_that_was_cut_short_is_finished_by_whoever_comes_next() {
    let desk = Desk::new();
    desk.write(PLAN, r#"[{"file": "project.ron", "is_removed": false, "before": null}]"#);
    desk.write("game/.throughline-saving/0", "Project(format: 1)");
    desk.open_game();
    assert_eq!(Vec::from_iter(desk.snapshot("game").into_keys()), [desk.path("game/project.ron")]);
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_be_moved_has_those_before_it_put_back() {
    let desk = Desk::new();
    desk.write_untidy_game("");
    let (before, mut document) = (desk.snapshot("game"), desk.open_game());
    std::os::unix::fs::symlink("../later/last.ron", desk.path("game/last.ron")).unwrap();
    document.transact("Add", |draft| {
        draft.assets.insert("0/new.ron".into(), Flow::default().into());
        Some(draft.assets.insert("last.ron".into(), Level::default().into()))
    });
    let untidy = document.untidy_files();
    assert_has(&document.rewrite(&untidy, Overwrite::Carefully).unwrap_err().to_string(), "last.ron");
    assert!(desk.snapshot("game") == before && document.is_dirty());
    fs::create_dir(desk.path("later")).unwrap();
    document.save(Overwrite::Carefully).unwrap();
    assert!(desk.open_game().project() == document.project());
}

#[test]
fn a_reader_never_sees_half_of_a_save() {
    let desk = Desk::new();
    desk.write_untidy_game("");
    let mut document = desk.open_game();
    std::thread::scope(|scope| {
        let saving = scope.spawn(move || {
            for round in 0..30 {
                document.transact("Notes", |draft| {
                    let sites = Vec::from_iter(draft.all::<RuleSet>().map(|(site, _)| site.join("notes")));
                    sites
                        .iter()
                        .try_for_each(|site| draft.change(site, Change::Set(Leaf::Text(round.to_string().into()))))
                });
                document.save(Overwrite::Carefully).unwrap();
            }
        });
        while !saving.is_finished() {
            match Document::open(&desk.path("game"), &Progress::default()) {
                Ok(read) => {
                    assert_eq!(BTreeSet::from_iter(read.project().all::<RuleSet>().map(|(_, it)| &it.notes)).len(), 1)
                }
                Err(error) => assert!(matches!(error, FileError::Busy), "{error}"),
            }
        }
    });
}

/// Links stand in for a disk that ignores case: the lock has a second name, and so has a folder.
#[cfg(unix)]
#[test]
fn names_that_differ_only_in_case_lose_no_file() {
    let desk = Desk::new();
    desk.write("game/project.ron", "Project(format: 1)");
    desk.write("game/Levels/a.ron", r#"Level(id: "old")"#);
    std::os::unix::fs::symlink("Levels", desk.path("game/levels")).unwrap();
    let mut document = desk.open_game();
    let save = |document: &mut Document| {
        desk.write("game/.throughline-saving/LOCK", "");
        document.save(Overwrite::Carefully)
    };
    let new = Level { id: "new".into(), ..Level::default() };
    document.transact("Add", |draft| Some(draft.assets.insert("levels/a.ron".into(), new.into())));
    assert!(matches!(save(&mut document), Err(FileError::SameName(..))));
    document.transact("Delete", |draft| draft.assets.remove("Levels/a.ron"));
    save(&mut document).unwrap();
    assert_has(&desk.read("game/Levels/a.ron"), "new");
}

#[test]
fn sixty_conditions_or_effects_can_lie_within_one_another() {
    let within = |opening: &str, innermost: &str, closing: &str| opening.repeat(60) + innermost + &closing.repeat(60);
    let desk = Desk::with_game();
    for effect in [
        within(r#"If(condition: Expression("true"), then: ["#, r#"Talk("s")"#, "])"),
        within("After(delay: 0, effects: [", r#"Talk("s")"#, "])"),
        format!(r#"If(condition: {}, then: [Talk("s")])"#, within("All([", r#"Expression("true")"#, "])")),
    ] {
        let cues = format!("Cues([(time: 0, action: Effects([{effect}]))])");
        desk.write("game/t.ron", format!(r#"Timeline(id: "t", duration: 1, tracks: [(id: "c", kind: {cues})])"#));
        desk.write(
            "game/d.ron",
            r#"Dialogue(id: "d", sections: [(id: "s", rows: [(is: Say(id: "l", text: "Deep"))])])"#,
        );
        desk.run(0, "fmt game");
        desk.run(0, "export bundle game --out game.bundle");
        assert_eq!(desk.heard("", "run t"), ["Deep"]);
    }
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_or_file_changes_nothing() {
    for locked in ["game", "game/2", "game/1/4.ron"] {
        let desk = Desk::new();
        desk.write_untidy_game("");
        let (before, usual) = (desk.snapshot("game"), fs::metadata(desk.path(locked)).unwrap().permissions());
        let mut read_only = usual.clone();
        read_only.set_readonly(true);
        fs::set_permissions(desk.path(locked), read_only).unwrap();
        assert_has(&desk.run(2, "fmt game").err, &format!("{locked} is read-only"));
        fs::set_permissions(desk.path(locked), usual).unwrap();
        assert_eq!(desk.snapshot("game"), before);
    }
}

#[test]
fn no_save_begins_while_another_is_under_way() {
    let desk = Desk::new();
    desk.write_untidy_game("");
    desk.write("game/.throughline-saving/lock", "");
    let lock = fs::File::open(desk.path("game/.throughline-saving/lock")).unwrap();
    lock.lock().unwrap();
    assert_has(&desk.run(2, "fmt game").err, "another Throughline is saving");
    lock.unlock().unwrap();
    desk.run(0, "fmt game");
}

#[test]
fn two_authors_who_edit_neighbouring_keys_nodes_and_volumes_merge_with_no_conflict() {
    let desk = Desk::new();
    desk.run(0, "new game --sample manor");
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]);
        let output = git.args(arguments.split(' ')).current_dir(desk.path("game")).output().unwrap();
        assert!(output.status.success(), "git {arguments}: {}", String::from_utf8_lossy(&output.stdout));
    };
    let edit = |draft: &mut Draft, own: usize| {
        let (timeline, content) = draft.find::<Timeline>("pantry_expands")?;
        let key = edits::keys::site(&timeline.item("tracks", 0), &content.tracks[0], own);
        let (flow, level): (Site, Site) = (draft.find::<Flow>("teleport")?.0, draft.find::<Level>("house")?.0);
        draft.change(&key.join("ease"), Change::Variant(0))?;
        draft.change(&key.join("value").join("0"), Change::Set(Leaf::Vector(Vector([own as f32, 7.0, 7.0]))))?;
        draft.change(&flow.item("states", own).join("notes"), Change::Set(Leaf::Text("Reworked.".into())))?;
        edits::graph::place(draft, &flow, &[(own, [40, 40 * own as i64])])?;
        edits::level::translate(draft, &level.item("volumes", own), [1.0, 0.0, 0.0].into())
    };
    let mut expected = desk.open_game();
    ["init -q -b base", "add .", "commit -qm base"].into_iter().for_each(git);
    for own in [0, 1] {
        git(&format!("checkout -qb author{own} base"));
        let mut document = desk.open_game();
        [&mut document, &mut expected]
            .into_iter()
            .for_each(|it| it.transact("Edit", |draft| edit(draft, own)).unwrap());
        document.save(Overwrite::Carefully).unwrap();
        git("commit -qam edits");
    }
    git("merge -q --no-edit author0");
    assert!(desk.open_game().project() == expected.project());
}

#[test]
fn what_is_past_a_limit_is_refused_by_name() {
    let condition = |text: String| format!(r#"RuleSet(id: "a", conditions: [{text}])"#);
    let expression = |text: String| condition(format!(r#"Expression("{text}")"#));
    let cases = [
        (format!(r#"RuleSet(id: "{}")"#, "a".repeat(121)), "up to 120 letters"),
        (expression(["true"; 200].join(" and ")), "256"),
        (expression(format!("{}true{}", "(".repeat(33), ")".repeat(33))), "32"),
        (condition(format!(r#"{}Expression("true"){}"#, "Not(".repeat(5000), ")".repeat(5000))), "nested too deep"),
        (r#"Timeline(id: "a", duration: 1000000001)"#.into(), "1000000000"),
        (
            format!(
                r#"Dialogue(id: "a", sections: [(id: "b", rows: [(is: Say(id: "c", text: "{}"))])])"#,
                "a".repeat(65_537)
            ),
            "64",
        ),
    ];
    let desk = Desk::with_game();
    let messages = || {
        Vec::from_iter(
            desk.run(1, "check game --format json").json()["problems"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["message"].to_string()),
        )
        .concat()
    };
    for (text, named) in cases {
        desk.write("game/a.ron", text);
        assert_has(&messages(), named);
    }
    fs::File::create(desk.path("game/a.ron")).unwrap().set_len((256 << 20) + 1).unwrap();
    assert_has(&messages(), "256 MiB");
}
