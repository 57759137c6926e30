//! Seeded random edits and random damage, on every sample.
#![expect(clippy::unwrap_used, reason = "the helpers of tests may panic too")]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use glam::Vec3;
use throughline_check::Analysis;
use throughline_document::edits::clipboard::{Clipping, Destination};
use throughline_document::edits::place::{Piece, place};
use throughline_document::edits::{self, graph, keys, level, script, timeline};
use throughline_document::{Document, Draft, Overwrite, Progress};
use throughline_samples::SAMPLES;
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::{Change, Leaf, Shape};
use throughline_schemas::site::Site;
use throughline_schemas::{Project, Time, rename, text};

const TEXTS: [&str; 12] = [
    "",
    "a",
    "名前 é",
    "it's \\' \"so\" \\",
    "a\nb\r\n\t",
    "// no /* comment",
    "{x",
    "1 +",
    "dice(0) > 1",
    "-> Yes",
    "A: [b]",
    "\0\u{feff}",
];
const KINDS: [Kind; 9] = [
    Kind::Level,
    Kind::Timeline,
    Kind::Quest,
    Kind::Flow,
    Kind::Dialogue,
    Kind::Minigame,
    Kind::Board,
    Kind::Agent,
    Kind::Variable,
];

/// `THROUGHLINE_CASES=1000` tries more.
fn cases(usual: u64) -> impl Iterator<Item = (u64, &'static throughline_samples::Sample)> {
    (0..std::env::var("THROUGHLINE_CASES").map_or(usual, |it| it.parse().unwrap())).zip(SAMPLES.iter().cycle())
}

/// A site at a random depth of a random asset in a folder.
fn any_site(project: &Project, folder: &str, random: &mut Rng) -> Option<Site> {
    let mut site = Site::of(random.choice(Vec::from_iter(project.assets.keys().filter(|it| it.starts_with(folder))))?);
    while random.usize(..7) > 0 {
        let children = project.at(&site)?.children();
        // Lists are where most content is.
        let weighted =
            children.flat_map(|(step, it)| vec![step; if matches!(it.shape(), Shape::List(1..)) { 8 } else { 1 }]);
        let Some(step) = random.choice(Vec::from_iter(weighted)) else { break };
        site = site.join(step);
    }
    Some(site)
}

fn any_change(shape: Shape, random: &mut Rng) -> Change {
    let (text, number) =
        (TEXTS[random.usize(..TEXTS.len())].into(), [0.0, -1.5, 0.1, 3.0, 1e30, 1e-30][random.usize(..6)]);
    Change::Set(match shape {
        Shape::Record(_) => return Change::Clear,
        Shape::Absent(_) => return Change::Fill,
        Shape::Choice { variants, .. } => return Change::Variant(random.usize(..variants.len())),
        Shape::List(0) => return Change::Push,
        Shape::List(count) => {
            let [a, b] = [(); 2].map(|()| random.usize(..count));
            return [Change::Push, Change::Remove(a), Change::Swap(a, b)][random.usize(..3)].clone();
        }
        Shape::Leaf(Leaf::Bool(truth)) => Leaf::Bool(!truth),
        Shape::Leaf(Leaf::Int(_)) => Leaf::Int(number as i64),
        Shape::Leaf(Leaf::Number(_)) => Leaf::Number(number),
        Shape::Leaf(Leaf::Time(_)) => Leaf::Time(Time::from_seconds(number.min(1e6))),
        Shape::Leaf(Leaf::Vector(_)) => Leaf::Vector(Vec3::splat(number as f32).into()),
        Shape::Leaf(Leaf::Angles(angles)) => Leaf::Angles(angles),
        Shape::Leaf(Leaf::Colour(colour)) => Leaf::Colour(colour),
        Shape::Leaf(Leaf::Text(_)) => Leaf::Text(text),
        Shape::Leaf(Leaf::Expression(_)) => Leaf::Expression(text),
        Shape::Leaf(Leaf::Phrase(_)) => Leaf::Phrase(text),
        Shape::Leaf(Leaf::Command(_)) => Leaf::Command(text),
        Shape::Leaf(Leaf::Id(kind, _)) => Leaf::Id(kind, text),
    })
}

/// `None` where the edit that came up does not apply to the site that did.
fn any_edit(draft: &mut Draft, kind: usize, random: &mut Rng) -> Option<()> {
    let folder = match kind {
        14 | 15 => "timelines/",
        16.. => "dialogue/",
        _ => "",
    };
    let (site, text) = (any_site(draft, folder, random)?, TEXTS[random.usize(..TEXTS.len())]);
    let (asset, item, row) =
        (site.truncated(0), site.truncated(2.min(site.path.len())), site.truncated(4.min(site.path.len())));
    let (sites, key, offset) =
        ([site.clone()], site.truncated(6.min(site.path.len())), Vec3::new(random.f32(), 0.0, 3.0));
    match kind {
        0..=3 => {
            let change = any_change(draft.at(&site)?.shape(), random);
            draft.change(&site, change)
        }
        4 => edits::push(draft, &site).map(drop),
        5 => edits::delete(draft, &sites).filter(|()| draft.manifest().is_some()),
        6 => edits::create(draft, KINDS[random.usize(..KINDS.len())], &format!("new_{}", random.u8(..))).map(drop),
        7 => rename::rename(draft, &item, &format!("renamed_{}", random.u8(..))),
        8 => {
            let chosen = [draft.at(&item)?.identity().map(|_| item.clone())?];
            let to = Destination::beside(draft, &chosen)?;
            Clipping::of(draft, &chosen)?.paste(draft, &to).map(drop)
        }
        9 => graph::add_node(draft, &asset, [random.i64(-500..500), 0]).map(drop),
        10 => {
            let count = graph::of(draft, &asset)?.ids().len();
            graph::connect(draft, &asset, random.choice(0..count)?, 0, random.choice(0..count)?)
        }
        11 => place(
            draft,
            &asset,
            [Piece::Volume, Piece::Object, Piece::Room, Piece::Door, Piece::SpawnPoint, Piece::Link, Piece::Light]
                [random.usize(..7)],
            offset,
        )
        .map(drop),
        12 => level::translate(draft, &item, offset),
        13 => level::make_template(draft, &item).map(drop),
        14 => keys::shift(draft, &[key], Time::from_millis(random.i64(-900..900))).map(drop),
        15 => timeline::remove_key(draft, &key),
        16 => script::retype(draft, &row, text),
        17 => script::split(draft, &row, text, "B: Yes.").map(drop),
        18 => script::indent(draft, &row, random.bool()),
        _ => script::shift(draft, &row, random.bool()).map(drop),
    }
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.is_file()).map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn undoing_all_of_any_edits_gives_the_first_bytes_and_redoing_all_the_last() {
    let mut applied = [0; 20];
    for (seed, sample) in cases(24) {
        println!("seed {seed}");
        let (folder, mut random) = (tempfile::TempDir::new().unwrap(), Rng::with_seed(seed));
        let mut document = Document::create(folder.path(), Draft::from_files(sample.files())).unwrap();
        let save = |document: &mut Document| {
            document.save(Overwrite::Carefully).unwrap();
            assert!(Document::open(folder.path(), &Progress::default()).unwrap().project() == document.project());
            files(folder.path())
        };
        let first = save(&mut document);
        let mut analysis = Analysis::of(document.project().clone());
        for step in 0..60 {
            let kind = random.usize(..applied.len());
            let made = (0..40).find_map(|_| document.transact("Edit", |draft| any_edit(draft, kind, &mut random)));
            applied[kind] += usize::from(made.is_some());
            if step % 12 == 11 {
                // Whatever the content has come to be, checking it from the last check is as good as afresh.
                analysis = analysis.of_edited(document.project().clone())();
                let afresh = Analysis::of(document.project().clone());
                assert!(analysis.names() == afresh.names());
                assert_eq!(analysis.problems, afresh.problems);
            }
        }
        let last = save(&mut document);
        while document.undo_label().is_some() {
            document.undo();
        }
        assert!(save(&mut document) == first && first != last);
        while document.redo_label().is_some() {
            document.redo();
        }
        assert!(save(&mut document) == last);
    }
    assert!(!applied.contains(&0), "{applied:?}");
}

#[test]
fn a_mangled_file_is_refused_or_else_reads_back_as_it_is_written_and_can_be_checked() {
    const SCRAPS: [&str; 14] =
        ["(", ")", "[", "]", "\"", ",", "-", "9999999999999999999999", "e99", "\\", "/*", "\u{feff}", "{", " or "];
    let (mut read, mut refused) = (0, 0);
    for (seed, sample) in cases(600) {
        let (mut random, mut all) = (Rng::with_seed(seed), sample.assets());
        let (file, bytes) = all.swap_remove(random.usize(..all.len()));
        let mut bytes = bytes.to_vec();
        let at = random.usize(..bytes.len());
        match random.usize(..5) {
            0 => bytes[at] = random.u8(..),
            1 => _ = bytes.drain(at..(at + random.usize(1..9)).min(bytes.len())),
            2 => bytes.truncate(at),
            _ => _ = bytes.splice(at..at, SCRAPS[random.usize(..SCRAPS.len())].bytes()),
        }
        match text::read(&file.into(), &bytes) {
            Ok(asset) => {
                read += 1;
                assert_eq!(text::read(&file.into(), text::write(&asset).unwrap().as_bytes()), Ok(asset), "seed {seed}");
                Analysis::of(Project::load(all.into_iter().chain([(file, &bytes[..])])));
            }
            Err(problem) => {
                refused += 1;
                let decoded = text::decode(&bytes).0;
                let span = text::Locator::new(&decoded).span(&problem.site.path, problem.range);
                assert!(text::Position::of(&decoded, span.start).line >= 1, "seed {seed}");
            }
        }
    }
    assert!(read > 50 && refused > 50);
}
