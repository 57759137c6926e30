//! Linked files and folders.
#![cfg(unix)]

use std::os::unix::fs::{PermissionsExt, symlink};

use super::{Desk, assert_has};

#[test]
fn saves_and_exports_go_through_links_and_keep_permissions() {
    let desk = Desk::with_game();
    desk.write("common/names.ron", r#"Declarations(id:"common")"#);
    desk.write("builds/old", "earlier");
    std::fs::set_permissions(desk.path("builds/old"), PermissionsExt::from_mode(0o640)).unwrap();
    let links = [("../common/names.ron", "game/names.ron"), ("builds/old", "latest"), ("builds/new.csv", "fr.csv")];
    for (target, link) in links {
        symlink(target, desk.path(link)).unwrap();
    }
    for command in ["fmt game", "export bundle game --out latest", "strings export game fr.csv --language fr"] {
        desk.run(0, command);
    }
    assert!(links.iter().all(|(_, link)| desk.path(link).is_symlink()));
    assert_has(&desk.read("common/names.ron"), r#"id: "common""#);
    assert_has(&desk.read("builds/old"), "Throughline bundle");
    assert_has(&desk.read("builds/new.csv"), "translation");
    assert_eq!(desk.path("builds/old").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_has(&desk.run(0, "export bundle game --out /dev/stdout").out, "Throughline bundle");
}

#[test]
fn a_linked_folder_is_read_once_however_it_loops() {
    let desk = Desk::with_game();
    desk.write("common/inner/rule.ron", r#"RuleSet(id:"common")"#);
    for (target, link) in [
        ("../common/inner", "game/a"),
        ("../common", "game/bb"),
        ("../common", "game/b"),
        ("levels", "game/c"),
        ("..", "game/up"),
        (".", "common/self"),
        ("gone", "game/build"),
    ] {
        symlink(target, desk.path(link)).unwrap();
    }
    assert_eq!(desk.run(0, "fmt game").out, "a/rule.ron\n");
    desk.run(0, "check game");
    symlink("gone", desk.path("game/lost.ron")).unwrap();
    assert_has(&desk.run(1, "check game").out, "cannot read this file");
}
