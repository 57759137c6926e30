//! Exports for a game: a bundle for the runtime, or JSON for tools of its own.

mod gathering;
pub mod ids;

use std::io;
use std::sync::Arc;

use serde::Serialize;
use throughline_document::{Draft, edits};
use throughline_runtime::{CompileError, Program};
use throughline_schemas::bundle;
use throughline_schemas::content::{Asset, Dialogue, Level, Missions, Prefab, Statement, WAIVERS};
use throughline_schemas::reflect::{Change, Leaf, Reflect, Shape};
use throughline_schemas::site::{Site, Step};

pub use self::gathering::{Gathered, gather};
use crate::{Output, OutputError};

/// An asset's lists that only the editor reads.
const EDITORS_LISTS: [&str; 3] = ["layout", "comments", WAIVERS];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Bundle,
    Json,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("a release has no debug objects, and the rest needs some:\n{0}")]
    NeedsDebugObjects(CompileError),
    #[error(transparent)]
    Output(#[from] OutputError),
}

/// A Throughline project, as `throughline export json` writes it. A field that has its default is left out.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct Export<'a> {
    /// The version of the format.
    format: u32,
    /// In the order of their paths.
    assets: Vec<AssetFile<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct AssetFile<'a> {
    /// Its path under the project's folder.
    file: &'a str,
    content: &'a Asset,
}

/// The project must have no errors. Returns how many assets were written.
pub fn export(output: Output, format: Format, release: bool) -> Result<usize, ExportError> {
    let mut shipped = Draft::of(output.project.clone());
    shipped.assets.retain(|_, asset| !matches!(asset, Asset::Playtest(_)));
    strip_checksums(&mut shipped);
    if release {
        shipped.is_released = true;
        strip_cheats(&mut shipped);
        strip_remarks(&mut shipped);
        Program::compile(&shipped).map_err(ExportError::NeedsDebugObjects)?;
    }
    let text = match format {
        Format::Bundle => bundle::write(&shipped).map_err(io::Error::other),
        Format::Json => {
            let format = throughline_schemas::format::update(&mut shipped);
            let assets = shipped.assets.iter().map(|(file, content)| AssetFile { file, content }).collect();
            let json = serde_json::to_string_pretty(&Export { format, assets });
            json.map(|json| json + "\n").map_err(io::Error::other)
        }
    };
    output.write(text.map_err(|error| output.unwritable(error))?.as_bytes())?;
    Ok(shipped.assets.len())
}

/// Only importing again needs them, and with them a game that reads only format 1 would refuse the export.
fn strip_checksums(draft: &mut Draft) {
    for asset in draft.assets.values_mut() {
        if let Asset::Dialogue(dialogue) = asset {
            for section in Arc::make_mut(dialogue).sections.iter_mut().filter(|section| section.imported.is_some()) {
                Arc::make_mut(section).imported = None;
            }
        }
    }
}

/// What rides on a debug object goes with it.
fn strip_cheats(draft: &mut Draft) {
    let levels = draft.all::<Level>().map(|(site, level)| (site, &level.objects));
    let lists = levels.chain(draft.all::<Prefab>().map(|(site, prefab)| (site, &prefab.objects)));
    let debug = Vec::from_iter(lists.flat_map(|(site, objects)| {
        objects.iter().enumerate().filter(|(_, it)| it.debug).map(move |(index, _)| site.item("objects", index))
    }));
    edits::delete(draft, &debug);
    let cheats =
        Vec::from_iter(draft.all::<Missions>().flat_map(|(site, all)| {
            (0..all.missions.len()).map(move |index| site.item("missions", index).join("cheat"))
        }));
    cheats.iter().for_each(|cheat| _ = draft.change(cheat, Change::Set(Leaf::Bool(false))));
}

/// Players can read a game's files, and what the authors wrote for each other is not for them.
fn strip_remarks(draft: &mut Draft) {
    let mut remarks = Vec::new();
    for (file, asset) in &draft.assets {
        asset.reflect().for_each_leaf(&mut |path, _| {
            remarks
                .extend((path.last() == Some(&"notes".into())).then(|| Site { file: file.clone(), path: path.into() }));
        });
    }
    for (site, dialogue) in draft.all::<Dialogue>() {
        for (index, section) in dialogue.sections.iter().enumerate() {
            // The rows stay, so that a save game finds its place in either kind of export.
            let notes = section.rows.iter().enumerate().filter(|(_, row)| matches!(row.is, Statement::Note(_)));
            remarks.extend(
                notes.map(|(at, _)| site.item("sections", index).item("rows", at).join("is").join(Step::PAYLOAD)),
            );
        }
    }
    remarks.iter().for_each(|remark| _ = draft.change(remark, Change::Set(Leaf::Text("".into()))));

    for asset in draft.assets.values_mut().map(Asset::reflect_mut) {
        EDITORS_LISTS.into_iter().for_each(|list| asset.at_mut(&[list.into()]).into_iter().for_each(empty));
        asset.downcast_mut::<Level>().into_iter().for_each(|level| (level.link, level.on_map) = Default::default());
        asset.downcast_mut::<Dialogue>().into_iter().for_each(|dialogue| dialogue.imported = None);
    }
}

fn empty(list: &mut dyn Reflect) {
    while let Shape::List(length @ 1..) = list.shape() {
        list.change(Change::Remove(length - 1));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use throughline_samples::SAMPLES;
    use throughline_schemas::Project;

    use super::*;

    fn schema() -> Value {
        schemars::schema_for!(Export).into()
    }

    #[test]
    fn the_published_schema_is_current() {
        expect_test::expect_file!["../../../../schemas/json/export.schema.json"]
            .assert_eq(&format!("{:#}\n", schema()));
    }

    #[test]
    fn json_states_the_format_of_what_is_shipped() {
        let level = r#"Level(id: "a", objects: [(id: "shortcut", solid: true, debug: true)])"#;
        let project = Project::load([("project.ron", "Project(format: 2)"), ("a.ron", level)]);
        let folder = tempfile::TempDir::new().unwrap();
        for (release, needed) in [(false, 2), (true, 1)] {
            let path = folder.path().join("game.json");
            export(Output { project: &project, folder: folder.path(), path: &path }, Format::Json, release).unwrap();
            let json: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
            assert_eq!(json["format"], needed);
            assert_eq!(json["assets"][1]["content"]["Project"]["format"], needed);
        }
    }

    #[test]
    fn every_sample_fits_the_schema_and_loses_nothing() {
        let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
        compiler.add_resource("export.json", schema()).unwrap();
        let compiled = compiler.compile("export.json", &mut schemas).unwrap();
        let folder = tempfile::TempDir::new().unwrap();
        for (sample, release) in SAMPLES.iter().flat_map(|sample| [(sample, false), (sample, true)]) {
            let (project, path) = (Draft::from_files(sample.files()).project, folder.path().join("game.json"));
            export(Output { project: &project, folder: folder.path(), path: &path }, Format::Json, release).unwrap();
            let mut json: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
            schemas.validate(&json, compiled).unwrap_or_else(|error| panic!("{}: {error}", sample.name));

            for asset in json["assets"].as_array().unwrap().iter().filter(|_| !release) {
                let read: Asset = serde_json::from_value(asset["content"].clone()).unwrap();
                assert_eq!(read, project.assets[asset["file"].as_str().unwrap()]);
            }
            json["assets"][0]["content"] = json!({"Quest": {"id": "q", "strat": "a"}});
            assert!(schemas.validate(&json, compiled).is_err());
        }
    }
}
