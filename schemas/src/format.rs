//! Which format a project states: the oldest that can hold it, so that older versions read all that they can.

use crate::Project;
use crate::content::{Asset, FORMAT_VERSION, MANIFEST_FILE, Manifest};
use crate::site::Site;

/// The oldest format that can hold all of these.
pub fn oldest<'a>(assets: impl IntoIterator<Item = &'a Asset>) -> u32 {
    let mut format = 1;
    for asset in assets {
        format = format.max(asset.reflect().oldest_format());
        if format == FORMAT_VERSION {
            break;
        }
    }
    format
}

pub fn stated(project: &Project) -> u32 {
    project.manifest().map_or(1, |manifest| manifest.format.max(1))
}

/// Leaves the manifest untouched if it states that format already.
pub fn state(project: &mut Project, format: u32) {
    if stated(project) != format
        && let Some(manifest) = project.get_mut::<Manifest>(&Site::of(&MANIFEST_FILE.into()))
    {
        manifest.format = format;
    }
}

/// Makes the manifest state what the whole project needs, and returns that.
pub fn update(project: &mut Project) -> u32 {
    let format = oldest(project.assets.values());
    state(project, format);
    format
}
