//! The edits that the editor offers, as plain functions on a draft. `None` means that an edit does not apply.

pub mod agent;
pub mod alike;
pub mod arguments;
pub mod board;
pub mod cast;
pub mod clipboard;
pub mod clips;
pub mod curves;
pub mod graph;
pub mod keys;
pub mod layout;
pub mod level;
mod making;
pub mod missing;
pub mod passage;
pub mod place;
pub mod prefab;
pub mod recipes;
pub mod script;
pub mod staging;
pub mod text;
pub mod timeline;
pub mod typed;

use throughline_schemas::Project;
use throughline_schemas::content::{Asset, Level, MANIFEST_FILE, Manifest};
use throughline_schemas::id::{self, Id, Named};
use throughline_schemas::names::{Names, Namespace};
use throughline_schemas::reflect::{Change, Leaf};
use throughline_schemas::site::{Site, Step};

pub use self::making::{can_create, create, create_named, create_near, id_for, rename_by_name};
use crate::Draft;

/// An id like `wanted` that is free for something new within `site`.
fn free_id<T: Named>(draft: &Draft, site: &Site, wanted: &str) -> Id<T> {
    Names::of(draft).free_id(&Namespace::of_definition(draft, site, T::KIND), wanted).into()
}

/// Adds a default entry to a list. If entries have ids, it gets a free one.
pub fn push(draft: &mut Draft, list: &Site) -> Option<Site> {
    draft.change(list, Change::Push)?;
    let entry = list.join(draft.at(list)?.children().count() - 1);
    if let Some((kind, _)) = draft.at(&entry)?.identity() {
        let id =
            Names::of(draft).free_id(&Namespace::of_definition(draft, &entry, kind), kind.noun().rsplit(' ').next()?);
        draft.change(&entry.join("id"), Change::Set(Leaf::Id(kind, id.into())))?;
    }
    Some(entry)
}

/// The folder that an asset's file is in, below the one for its kind. It is empty for one that is in neither.
pub fn folder_of<'a>(file: &'a str, asset: &Asset) -> &'a str {
    file.strip_prefix(asset.folder()).and_then(|rest| rest.rsplit_once('/')).map_or("", |(folder, _)| folder)
}

/// A folder's name as somebody typed it, made fit for any file system. A slash parts it from one within it.
pub fn folder_name(typed: &str) -> String {
    let parts = typed.split(['/', '\\']).filter(|part| id::from_text(part).is_some());
    Vec::from_iter(parts.map(Draft::file_stem)).join("/")
}

/// Moves an asset's file to a folder below the one for its kind, or with an empty name, to that one.
pub fn move_to_folder(draft: &mut Draft, site: &Site, folder: &str) -> Option<Site> {
    let asset = draft.assets.get(&site.file).filter(|asset| folder_of(&site.file, asset) != folder)?.clone();
    draft.assets.remove(&site.file);
    Some(draft.add_asset_in(asset, folder))
}

pub fn start_here_unless_set(draft: &mut Draft, level: &Site) -> Option<()> {
    let id = draft.get::<Level>(level)?.id.clone();
    draft.get_mut::<Manifest>(&Site::of(&MANIFEST_FILE.into()))?.start_level.get_or_insert(id);
    Some(())
}

/// Everything at or within a site that has an id, the outer before the inner.
pub fn records_with_ids(project: &Project, root: &Site) -> Vec<Site> {
    let mut records = Vec::new();
    project.at(root).into_iter().for_each(|content| {
        content.for_each_leaf(&mut |path, _| {
            if let [record @ .., Step::Field("id")] = path {
                records.push(root.extended(record));
            }
        });
    });
    records
}

/// Those sites and all that belongs to them, in order: an object's children, and what is wired or tied to them.
pub fn with_belongings(project: &Project, sites: &[Site]) -> Vec<Site> {
    let mut all = sites.to_vec();
    all.sort();
    all.extend(graph::attachments(project, &all));
    all.extend(sites.iter().flat_map(|site| level::descendants(project, site)));
    all.extend(
        sites
            .iter()
            .flat_map(|site| board::strings_on(project, site).into_iter().chain(agent::wires_on(project, site)))
            .flatten(),
    );
    all.sort();
    all.dedup();
    all
}

/// Deletes assets and entries of lists, with what belongs to them. Whatever else refers to them is left dangling, for
/// the problems panel to show.
pub fn delete(draft: &mut Draft, sites: &[Site]) -> Option<()> {
    let doomed = with_belongings(draft, sites);
    // From the back, so that no removal shifts a site that is still to go.
    for site in doomed.iter().rev() {
        match site.index() {
            Some(index) => draft.change(&site.parent(), Change::Remove(index))?,
            None if site.path.is_empty() && *site.file != *MANIFEST_FILE => drop(draft.assets.remove(&site.file)?),
            None => return None,
        }
    }
    Some(())
}
