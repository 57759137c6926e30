//! The fixes for an object whose node is gone, as happens when the artist renames it.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use throughline_document::Draft;
use throughline_schemas::Project;
use throughline_schemas::content::{Level, NodeLink, Object};
use throughline_schemas::rename::rename;
use throughline_schemas::site::Site;

use super::objects::{follow_node, is_untouched};

/// The object at or around a site, and its node.
fn linked<'a>(project: &'a Project, site: &Site) -> Option<(&'a Object, &'a NodeLink)> {
    let object = project.get::<Object>(&site.truncated(2))?;
    let node = project.get::<Level>(&site.truncated(0))?.link.nodes.iter().find(|node| node.object == object.id)?;
    Some((object, node))
}

/// The objects that a gone one can be rebound to, likeliest first: those with nothing authored on them to lose.
pub fn replacements(project: &Project, gone: &Site) -> Vec<Site> {
    let asset = gone.truncated(0);
    let (Some(level), Some((_, lost @ NodeLink { gone: true, .. }))) =
        (project.get::<Level>(&asset), linked(project, gone))
    else {
        return Vec::new();
    };
    let unlikeness = |node: &NodeLink| {
        let distance = f64::from(Vec3::from(node.position).distance(lost.position.into()));
        let differences = [node.parent != lost.parent, node.rotation != lost.rotation, node.scale != lost.scale];
        distance / (1.0 + distance) + differences.map(f64::from).iter().sum::<f64>() / 2.0
            - strsim::normalized_levenshtein(&node.name, &lost.name)
    };
    let nodes: HashMap<&str, _> = level.link.nodes.iter().filter(|it| !it.gone).map(|it| (&*it.object, it)).collect();
    let candidates = level.objects.iter().enumerate().filter_map(|(index, object)| {
        nodes.get(&*object.id).filter(|node| is_untouched(object, node)).map(|node| (unlikeness(node), index))
    });
    let mut candidates: Vec<_> = candidates.collect();
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    candidates.into_iter().map(|(_, index)| asset.item("objects", index)).collect()
}

/// Makes a gone object stand for the node of one of its [`replacements`]. It keeps its id and all that is authored on
/// it, and takes over the replacement's place, children and tracks. Returns its new site.
pub fn rebind(draft: &mut Draft, gone: &Site, replacement: &Site) -> Option<Site> {
    let (gone, replacement, asset) = (gone.truncated(2), replacement.truncated(2), gone.truncated(0));
    if !replacements(draft, &gone).contains(&replacement) {
        return None;
    }
    let ((object, old), (_, new)) = (linked(draft, &gone)?, linked(draft, &replacement)?);
    let mut object = object.clone();
    follow_node(&mut object, old, new);

    unlink(draft, &gone)?;
    let (from, to) = (gone.index()?, replacement.index()?);
    draft.get_mut::<Level>(&asset)?.objects.remove(from);
    let index = to - usize::from(from < to);
    let site = asset.item("objects", index);
    rename(draft, &site, &object.id)?;
    draft.get_mut::<Level>(&asset)?.objects[index] = Arc::new(object);
    Some(site)
}

/// Keeps a gone object as the author's own.
pub fn unlink(draft: &mut Draft, gone: &Site) -> Option<()> {
    let id = linked(draft, gone).filter(|(_, node)| node.gone)?.0.id.clone();
    draft.get_mut::<Level>(&gone.truncated(0))?.link.nodes.retain(|node| node.object != id);
    Some(())
}
