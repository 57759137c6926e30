//! What a game needs of the project itself: its settings, and the files that it names.

use serde::Serialize;
use throughline_schemas::content::{Board, Declarations, Model, PlayerBody};
use throughline_schemas::prefab::is_specimen;

use super::{Session, given};

/// A project's settings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Settings<'a> {
    /// The game's name. It may be empty.
    pub name: &'a str,
    /// The code of the language that is being played.
    pub language: &'a str,
    /// The id of the level where players begin. It is empty in a project that has no level.
    pub start_level: &'a str,
    /// The id of the section that the game is to start once, as it begins.
    pub opening: Option<&'a str>,
    /// The ids of all levels.
    pub levels: Vec<&'a str>,
    /// The ids of all evidence boards.
    pub boards: Vec<&'a str>,
    /// The fewest players that the game starts with.
    pub min_players: u32,
    /// The most that can join.
    pub max_players: u32,
    /// The player that the levels were checked for.
    pub body: Body<'a>,
}

/// A player's size, in metres, and what they can walk on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Body<'a> {
    /// From the feet to the top of the head.
    pub height: f32,
    /// Half of their width.
    pub radius: f32,
    /// How far above the feet the point is that volumes test, and that `join` and `walk` take.
    pub middle: f32,
    /// The highest step that they can take.
    pub step: f32,
    /// The steepest slope that they can walk on, in degrees.
    pub slope: f32,
    /// In metres a second.
    pub speed: f32,
    /// What they look like.
    pub model: Option<ModelFile<'a>>,
}

/// A model asset.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ModelFile<'a> {
    /// Its id.
    pub id: &'a str,
    /// Its glTF file's path under the project's folder.
    pub file: &'a str,
    /// The clip that it plays over and over while it stands.
    pub idle: Option<&'a str>,
    /// The clip that it plays while it walks.
    pub walk: Option<&'a str>,
    /// The names of the nodes that are left out, each with all that hangs from it.
    pub hidden_parts: Vec<&'a str>,
}

/// A sound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SoundFile<'a> {
    /// Its id.
    pub id: &'a str,
    /// Its path under the project's folder.
    pub file: Option<&'a str>,
}

impl Session {
    /// The project's settings.
    pub fn settings(&self) -> Settings<'_> {
        let program = &*self.program.0;
        let (manifest, players) = (program.project.manifest(), program.players.clone().unwrap_or(1..=1));
        let levels = program.levels.all.iter().filter(|(_, it)| !it.content.id.is_empty());
        let levels = levels.filter(|(index, _)| !is_specimen(&program.definition(*index).site));
        Settings {
            name: manifest.map_or("", |it| &it.name),
            language: &program.language,
            start_level: &program.levels.all[program.levels.start].content.id,
            levels: levels.map(|(_, level)| &*level.content.id).collect(),
            boards: program.project.all::<Board>().map(|(_, board)| &*board.id).collect(),
            opening: manifest.and_then(|it| it.opening.as_deref()),
            min_players: *players.start(),
            max_players: *players.end(),
            body: self.body(),
        }
    }

    /// The body among the [`settings`](Self::settings), which is quick enough to ask for in every frame.
    pub fn body(&self) -> Body<'_> {
        let unset = PlayerBody::default();
        let &PlayerBody { ref model, height, radius, step, slope, speed } =
            self.program.0.project.manifest().map_or(&unset, |manifest| &manifest.player);
        let [height, radius, step, slope, speed] = [height, radius, step, slope, speed].map(|it| it as f32);
        let model = model.as_ref().and_then(|model| self.model_file(model));
        Body { height, radius, middle: height / 2.0, step, slope, speed, model }
    }

    /// Every sound, with its file.
    pub fn sounds(&self) -> impl Iterator<Item = SoundFile<'_>> {
        let sounds = self.program.0.project.all::<Declarations>().flat_map(|(_, declarations)| &declarations.sounds);
        sounds.map(|sound| SoundFile { id: &sound.id, file: given(&sound.file) })
    }

    pub(super) fn model_file(&self, id: &str) -> Option<ModelFile<'_>> {
        let program = &*self.program.0;
        let model = program.project.get::<Model>(&program.definition(program.find::<Model>(id)?).site)?;
        let hidden_parts = model.hidden_parts.iter().map(String::as_str).collect();
        Some(ModelFile {
            id: &model.id,
            file: &model.file,
            idle: given(&model.idle),
            walk: given(&model.walk),
            hidden_parts,
        })
    }
}
