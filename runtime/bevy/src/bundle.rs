//! A bundle as an asset.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use throughline_runtime::{Program, Project};

/// The file that `throughline export bundle` writes. The files that it names are looked for from its own folder on,
/// which is where `--gather` puts them.
#[derive(Asset, TypePath)]
pub struct StoryBundle {
    pub(crate) project: Project,
    /// In the project's own language.
    pub(crate) program: Program,
}

#[derive(Default, TypePath)]
pub struct Loader;

impl AssetLoader for Loader {
    type Asset = StoryBundle;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<StoryBundle> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let project = Project::from_bundle(&bytes)?;
        Ok(StoryBundle { program: Program::compile(&project)?, project })
    }

    fn extensions(&self) -> &[&str] {
        &["bundle"]
    }
}
