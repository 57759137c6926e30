//! Undo, gestures and saving, on a project in a real folder.

// Clippy allows `unwrap` in a test, but not in the functions that tests share.
#![allow(clippy::unwrap_used)]

use std::fs;

use tempfile::TempDir;
use throughline_document::Overwrite::{Anything, Carefully};
use throughline_document::edits::script;
use throughline_document::{Document, Draft, FileError, Progress};
use throughline_schemas::content::{Level, Row};
use throughline_schemas::id::{self, Kind};
use throughline_schemas::names::Names;
use throughline_schemas::site::Site;

/// Not laid out as saving would write them, so that any rewriting shows.
const A: &str = "\u{feff}Level(id:\"a\",)\r\n";
const B: &str = "Level(id:\"b\")";

struct Folder(TempDir);

impl Folder {
    /// Two levels, and then these files.
    fn open(files: &[(&str, &str)]) -> (Self, Document) {
        let folder = Self(TempDir::new().unwrap());
        for (file, text) in [("project.ron", "Project(format: 1)"), ("a.ron", A), ("b.ron", B)].iter().chain(files) {
            folder.write(file, text);
        }
        let document = Document::open(folder.0.path(), &Progress::default()).unwrap();
        (folder, document)
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.0.path().join(file), text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    fn count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }
}

/// An edit that adds to a level's notes.
fn note(file: &str, text: &str) -> impl FnOnce(&mut Draft) -> Option<()> {
    move |draft| draft.get_mut::<Level>(&Site::of(&file.into())).map(|level| level.notes += text)
}

fn notes(document: &Document) -> &str {
    &document.project().find::<Level>("a").unwrap().1.notes
}

#[test]
fn an_edit_of_many_files_is_one_step() {
    let (_folder, mut document) = Folder::open(&[]);
    let before = document.project().clone();
    document.transact("Rework", |draft| {
        draft.add_asset(Level { id: "c".into(), ..Level::default() });
        draft.assets.remove("b.ron");
        note("a.ron", "x")(draft)
    });
    let after = document.project().clone();
    assert!(document.is_dirty() && document.undo_label().unwrap() == "Rework");

    document.undo();
    assert!(*document.project() == before && !document.is_dirty());
    document.redo();
    assert!(*document.project() == after && after != before);
}

#[test]
fn an_edit_that_fails_or_changes_nothing_leaves_no_step_and_spares_redo() {
    let (_folder, mut document) = Folder::open(&[]);
    document.transact("First", note("a.ron", "x"));
    document.undo();
    let revision = document.revision();
    document.transact("Fails", |draft| note("a.ron", "x")(draft).and(None::<()>));
    document.transact("Idle", note("a.ron", ""));
    assert_eq!((notes(&document), document.revision(), document.undo_label()), ("", revision, None));
    assert_eq!(document.redo_label().unwrap(), "First");

    document.transact("Second", note("a.ron", "y"));
    assert_eq!(document.redo_label(), None);
}

#[test]
fn a_gesture_is_one_step_whose_updates_do_not_build_on_each_other() {
    let (_folder, mut document) = Folder::open(&[]);
    document.begin("Drag");
    for text in ["1", "2"] {
        document.update(note("a.ron", text));
        assert_eq!(notes(&document), text);
    }
    document.update(note("nowhere.ron", "3"));
    document.commit();
    assert_eq!(notes(&document), "2");
    document.undo();
    assert_eq!((notes(&document), document.undo_label()), ("", None));
}

#[test]
fn a_gesture_that_is_cancelled_or_ends_where_it_began_leaves_nothing() {
    let (_folder, mut document) = Folder::open(&[]);
    for (last, end) in [("2", Document::cancel as fn(&mut Document)), ("", Document::commit)] {
        document.begin("Drag");
        document.update(note("a.ron", "1"));
        document.update(note("a.ron", last));
        end(&mut document);
        assert_eq!((notes(&document), document.undo_label(), document.is_dirty()), ("", None, false));
    }
}

#[test]
fn saving_writes_only_what_changed() {
    let (folder, mut document) = Folder::open(&[]);
    document.save(Anything).unwrap();
    assert_eq!([folder.read("a.ron"), folder.read("b.ron")], [A, B]);

    document.transact("Note", note("b.ron", "new"));
    document.save(Carefully).unwrap();
    assert!(folder.read("a.ron") == A && folder.read("b.ron").contains("new"));
    assert!(!document.is_dirty() && folder.count() == 3);
}

#[test]
fn a_saved_deletion_can_be_undone() {
    let (folder, mut document) = Folder::open(&[]);
    document.transact("Delete", |draft| draft.assets.remove("b.ron"));
    document.save(Carefully).unwrap();
    assert_eq!(folder.count(), 2);
    document.undo();
    document.save(Carefully).unwrap();
    assert!(folder.read("b.ron").contains("\"b\""));
}

#[test]
fn a_failed_save_writes_nothing_and_stays_dirty() {
    let (folder, mut document) = Folder::open(&[("levels", "a file where a folder is needed")]);
    document.transact("Rework", |draft| {
        draft.add_asset(Level { id: "c".into(), ..Level::default() });
        draft.assets.remove("b.ron");
        note("a.ron", "new")(draft)
    });
    assert!(matches!(document.save(Carefully), Err(FileError::Io { .. })));
    assert!(document.is_dirty() && folder.read("a.ron") == A && folder.count() == 4);

    fs::remove_file(folder.0.path().join("levels")).unwrap();
    document.save(Carefully).unwrap();
    assert!(!document.is_dirty() && folder.read("a.ron").contains("new"));
}

#[test]
fn comments_and_outside_changes_are_lost_only_with_consent() {
    let commented = "Level(id: \"b\") // theirs";
    for (opened, later) in [(commented, commented), (B, "Level(id: \"theirs\")")] {
        let (folder, mut document) = Folder::open(&[("b.ron", opened)]);
        folder.write("b.ron", later);
        document.transact("Notes", |draft| note("a.ron", "mine")(draft).and(note("b.ron", "mine")(draft)));

        assert!(document.save(Carefully).unwrap_err().needs_consent());
        assert!(document.is_dirty() && [folder.read("a.ron"), folder.read("b.ron")] == [A, later]);
        document.save(Anything).unwrap();
        assert!(folder.read("b.ron").contains("mine"));
    }
}

#[test]
fn a_broken_file_stops_no_other_and_is_never_written_over() {
    let (folder, mut document) = Folder::open(&[("b.ron", "Level(")]);
    document.transact("Note", note("a.ron", "new"));
    document.save(Carefully).unwrap();

    assert!(matches!(document.rewrite(&["b.ron".into()], Anything), Err(FileError::Broken(_))));
    document.transact("Replace", |draft| Some(draft.assets.insert("b.ron".into(), Level::default().into())));
    assert!(matches!(document.save(Anything), Err(FileError::Broken(_))));
    assert_eq!(folder.read("b.ron"), "Level(");
}

#[test]
fn a_project_of_a_newer_format_is_not_written_to() {
    let (folder, mut document) = Folder::open(&[("project.ron", "Project(format: 999)")]);
    assert_eq!(document.transact("Note", note("a.ron", "new")), None);
    assert!(matches!(document.rewrite(&["a.ron".into()], Anything), Err(FileError::NewerFormat)));
    assert_eq!(folder.read("a.ron"), A);
}

#[test]
fn what_would_not_read_back_is_not_saved() {
    let (folder, mut document) = Folder::open(&[]);
    document.transact("Misplace", |draft| {
        let manifest = draft.assets["project.ron"].clone();
        draft.assets.insert("a.ron".into(), manifest)
    });
    assert!(matches!(document.save(Anything), Err(FileError::WouldNotReadBack(..))));
    assert_eq!(folder.read("a.ron"), A);
}

#[test]
fn media_is_replaced_only_on_purpose_and_undo_brings_the_old_back() {
    let (folder, mut document) = Folder::open(&[("door.bin", "old")]);
    document.transact("Add", |draft| Some(draft.media.insert("door.bin".into(), b"new"[..].into())));
    assert!(document.save(Carefully).unwrap_err().needs_consent());
    document.undo();

    document.transact("Replace", |draft| {
        draft.replace_media("door.bin".into(), b"new"[..].into());
        Some(())
    });
    document.save(Carefully).unwrap();
    assert_eq!(folder.read("door.bin"), "new");
    document.undo();
    document.save(Carefully).unwrap();
    assert_eq!(folder.read("door.bin"), "old");

    folder.write("door.bin", "the artist's");
    assert_eq!(*document.media_reader()("door.bin").unwrap(), *b"the artist's");
}

/// An edit that sets something which format 1 lacks, or puts it back.
fn shadows(file: &str, on: bool) -> impl FnOnce(&mut Draft) -> Option<()> {
    move |draft| draft.get_mut::<Level>(&Site::of(&file.into())).map(|level| level.sun.shadows = on)
}

fn format(document: &Document) -> u32 {
    document.project().manifest().unwrap().format
}

#[test]
fn the_format_rises_in_the_same_step_as_the_first_edit_that_needs_it() {
    let (folder, mut document) = Folder::open(&[]);
    document.transact("Note", note("a.ron", "x"));
    document.save(Carefully).unwrap();
    assert_eq!(folder.read("project.ron"), "Project(format: 1)");

    document.begin("Shadows");
    document.update(shadows("a.ron", false));
    document.commit();
    assert_eq!(format(&document), 2);
    document.undo();
    assert!(format(&document) == 1 && !document.is_dirty());
    document.redo();
    document.save(Carefully).unwrap();
    assert!(folder.read("project.ron").contains("format: 2"));
}

#[test]
fn the_format_falls_with_the_last_thing_that_needs_it_unless_a_file_is_unread() {
    for (files, last) in [(&[][..], 1), (&[("c.ron", "Model(")], 2)] {
        let (_folder, mut document) = Folder::open(files);
        document.transact("Both", |draft| shadows("a.ron", false)(draft).and(shadows("b.ron", false)(draft)));
        document.transact("One", shadows("a.ron", true));
        document.transact("Note", note("a.ron", "x"));
        assert_eq!(format(&document), 2);
        document.transact("Delete", |draft| draft.assets.remove("b.ron"));
        assert_eq!(format(&document), last);
    }
}

#[test]
fn a_project_that_understates_its_format_opens_and_is_corrected_by_an_edit() {
    let (_folder, mut document) = Folder::open(&[("a.ron", r#"Level(id: "a", open_ground: Off)"#)]);
    assert!(document.project().broken.is_empty() && !document.is_dirty());
    document.transact("Note", note("a.ron", "x"));
    assert_eq!(format(&document), 2);
}

#[test]
fn a_new_project_states_the_format_that_it_needs() {
    let folder = TempDir::new().unwrap();
    let mut draft = throughline_document::starter_project(folder.path());
    assert_eq!(format(&Document::create(folder.path(), draft.clone()).unwrap()), 1);
    shadows("levels/main.ron", false)(&mut draft).unwrap();
    assert_eq!(format(&Document::create(folder.path(), draft).unwrap()), 2);
}

#[test]
fn the_released_projects_need_only_format_1() {
    let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/format-1");
    for name in ["manor", "contract", "arena", "robots", "casefile", "locked-out"] {
        let document = Document::open(&fixtures.join(name), &Progress::default()).unwrap();
        assert_eq!(throughline_schemas::format::oldest(document.project().assets.values()), 1, "{name}");
    }
}

#[test]
fn a_typed_or_pasted_line_never_gets_the_id_of_a_deleted_one() {
    let (_folder, mut document) = Folder::open(&[("d.ron", r#"Dialogue(id: "d", sections: [(id: "s")])"#)]);
    let row = Site::of(&"d.ron".into()).item("sections", 0).item("rows", 0);
    let mut ids = std::collections::BTreeSet::new();
    for _ in 0..5 {
        document.transact("Type and delete", |draft| {
            script::retype(draft, &row, "Hello")?;
            let id = draft.get::<Row>(&row)?.is.id()?.to_string();
            ids.extend([Names::of(draft).free_id(&Kind::Line.into(), id::stem(&id)), id]);
            script::remove(draft, &row)
        });
    }
    assert_eq!(ids.len(), 10);
}
