//! Brings a level's objects up to date with the file's nodes, keeping whatever the author has changed.

use std::collections::{HashMap, HashSet};
use std::iter::successors;
use std::sync::Arc;

use throughline_document::Draft;
use throughline_schemas::content::{Level, Look, NodeLink, Object, OpenGround, PartField, Prefab};
use throughline_schemas::id::{self, Id, Kind};
use throughline_schemas::names::Names;
use throughline_schemas::reflect::Leaf;
use throughline_schemas::site::{Site, Step};

use super::attributes::follow_attributes;
use super::matching::match_nodes;
use super::namer::Namer;

/// The object that a node becomes.
pub fn object_of(node: &NodeLink) -> Object {
    let NodeLink { object: id, name, parent, position, rotation, scale, look, colour, solid, attributes, gone: _ } =
        node.clone();
    let name = if name == *id { String::new() } else { name };
    Object { id, name, parent, position, rotation, scale, look, colour, solid, attributes, ..Object::default() }
}

pub fn is_untouched(object: &Object, node: &NodeLink) -> bool {
    *object == object_of(node)
}

/// Takes the file's new value, unless the author has replaced its old one.
pub fn follow<T: Clone + PartialEq>(field: &mut T, old: &T, new: &T) {
    if field == old {
        field.clone_from(new);
    }
}

pub fn follow_node(object: &mut Object, old: &NodeLink, new: &NodeLink) {
    follow(&mut object.parent, &old.parent, &new.parent);
    follow(&mut object.position, &old.position, &new.position);
    follow(&mut object.rotation, &old.rotation, &new.rotation);
    follow(&mut object.scale, &old.scale, &new.scale);
    follow(&mut object.look, &old.look, &new.look);
    follow(&mut object.colour, &old.colour, &new.colour);
    follow(&mut object.solid, &old.solid, &new.solid);
    follow_attributes(&mut object.attributes, &old.attributes, &new.attributes);
}

/// Whether the level is one that is walked on. In one from before objects could be solid, new meshes are not either.
fn takes_solids(level: &Level) -> bool {
    level.open_ground == OpenGround::Off
        || level.objects.iter().any(|object| object.solid && matches!(object.look, Look::Mesh(_)))
}

/// Afterwards the level's link starts with the file's nodes, in order. Returns how many objects were added, and what
/// becomes of a look that has one of the file's earlier meshes.
pub fn update(level: &mut Level, nodes: &[NodeLink], names: &Names) -> (usize, impl Fn(Look) -> Look + use<>) {
    let old = std::mem::take(&mut level.link.nodes);
    let matches = match_nodes(&old, nodes);
    let mut new = identify(nodes, &old, &matches, names);
    let takes_solids = takes_solids(level);
    for (node, partner) in new.iter_mut().zip(&matches) {
        let earlier = partner.map(|index| &old[index]).filter(|old| matches!(old.look, Look::Mesh(_)));
        node.solid &= earlier.map_or(takes_solids, |old| old.solid);
    }
    let pairs: Vec<_> = matches.iter().zip(&new).filter_map(|(partner, new)| Some((&old[(*partner)?], new))).collect();

    let renumber = mesh_renumbering(&old, &pairs);
    let by_object: HashMap<&str, _> = pairs.iter().map(|pair| (&*pair.0.object, *pair)).collect();
    for object in &mut level.objects {
        let mut updated = Object::clone(object);
        let pair = by_object.get(&*object.id);
        pair.inspect(|(old, new)| follow_node(&mut updated, old, new));
        if pair.is_none_or(|(old, _)| old.look != object.look) {
            updated.look = renumber(object.look.clone());
        }
        if updated != **object {
            *object = Arc::new(updated);
        }
    }
    level.templates.iter_mut().for_each(|template| template.look = renumber(template.look.clone()));

    let added = additions(level, &new, |node| !by_object.contains_key(&*node.object));
    let count = added.len();
    level.objects.extend(added);
    let gone = old.iter().filter(|node| !by_object.contains_key(&*node.object));
    let gone = gone.map(|node| NodeLink { gone: true, look: renumber(node.look.clone()), ..node.clone() });
    level.link.nodes = new.iter().cloned().chain(gone).collect();
    (count, renumber)
}

/// Prefabs that were made of a level's meshes follow its file too. `scenes` is where that was, and where it is now.
pub fn update_prefabs(draft: &mut Draft, [old, new]: [&str; 2], renumber: impl Fn(Look) -> Look) {
    let sharing = draft.all::<Prefab>().filter(|(_, prefab)| !old.is_empty() && prefab.scene == old);
    for (site, mut prefab) in Vec::from_iter(sharing.map(|(site, prefab)| (site, prefab.clone()))) {
        prefab.scene = new.into();
        prefab.objects.iter_mut().map(Arc::make_mut).for_each(|object| object.look = renumber(object.look.clone()));
        draft.assets.insert(site.file, prefab.into());
    }
}

/// The nodes with their objects' ids in place of those that stood in for them.
fn identify(nodes: &[NodeLink], old: &[NodeLink], matches: &[Option<usize>], names: &Names) -> Vec<NodeLink> {
    let mut namer = Namer::new(names, old.iter().map(|node| &*node.object));
    let ids = nodes.iter().zip(matches).map(|(node, partner)| match partner {
        Some(partner) => (&*node.object, old[*partner].object.clone()),
        None => (&*node.object, namer.name(&node.name, &node.object)),
    });
    let ids: HashMap<&str, Id<Object>> = ids.collect();
    let identified = nodes.iter().map(|node| NodeLink {
        object: ids[&*node.object].clone(),
        parent: node.parent.as_deref().map(|parent| ids[parent].clone()),
        ..node.clone()
    });
    identified.collect()
}

/// Exporters renumber meshes freely, so a mesh that the author chose is traced through the nodes that wear it.
/// One that no node wears any more becomes a box.
fn mesh_renumbering(old: &[NodeLink], pairs: &[(&NodeLink, &NodeLink)]) -> impl Fn(Look) -> Look + use<> {
    let mesh = |look: &Look| if let Look::Mesh(index) = look { Some(*index) } else { None };
    let lost = old.iter().filter_map(|node| Some((mesh(&node.look)?, Look::Box)));
    let traced = pairs.iter().filter_map(|(old, new)| Some((mesh(&old.look)?, Look::Mesh(mesh(&new.look)?))));
    let looks: HashMap<_, _> = lost.chain(traced).collect();
    move |look| renumbered(look, &looks)
}

fn renumbered(mut look: Look, looks: &HashMap<u32, Look>) -> Look {
    if let Look::Prefab(instance) = &mut look {
        for overridden in &mut instance.overrides {
            if let PartField::Look(own) = &mut overridden.set {
                *own = renumbered(own.clone(), looks);
            }
        }
    }
    if let Look::Mesh(index) = look { looks.get(&index).cloned().unwrap_or(look) } else { look }
}

/// Objects for the new nodes. One that the author deleted comes back only if another now hangs from it.
fn additions(level: &Level, nodes: &[NodeLink], is_new: impl Fn(&NodeLink) -> bool) -> Vec<Arc<Object>> {
    let present: HashSet<&str> = level.objects.iter().map(|object| &*object.id).collect();
    let absent = || nodes.iter().filter(|node| !present.contains(&*node.object));
    let parents = absent().map(|node| (&*node.object, node.parent.as_deref())).collect();
    let new = nodes.iter().filter(|node| is_new(node)).map(|node| &*node.object);
    let wanted = with_ancestors(new.chain(level.objects.iter().filter_map(|it| it.parent.as_deref())), &parents);
    absent().filter(|node| wanted.contains(&*node.object)).map(|node| Arc::new(object_of(node))).collect()
}

fn with_ancestors<'a>(
    ids: impl Iterator<Item = &'a str>,
    parents: &HashMap<&'a str, Option<&'a str>>,
) -> HashSet<&'a str> {
    let mut found = HashSet::new();
    for id in ids {
        successors(Some(id), |id| *parents.get(id)?).all(|id| found.insert(id));
    }
    found
}

/// Removes the objects of gone nodes that nobody would miss. Returns the ids of those that stay.
pub fn drop_gone(draft: &mut Draft, site: &Site) -> Option<Vec<Id<Object>>> {
    let level = draft.get::<Level>(site)?;
    let gone: HashMap<&str, _> = level.link.nodes.iter().filter(|it| it.gone).map(|it| (&*it.object, it)).collect();
    if gone.is_empty() {
        return Some(Vec::new());
    }
    let mentioned = mentions(draft, Kind::Object);
    let needed = level.objects.iter().filter(|object| {
        gone.get(&*object.id).is_none_or(|node| !is_untouched(object, node))
            || [&*object.id, object.name()].iter().any(|name| mentioned.contains(*name))
    });
    let parents = level.objects.iter().map(|object| (&*object.id, object.parent.as_deref())).collect();
    let staying = with_ancestors(needed.map(|object| &*object.id), &parents);
    let staying: HashSet<String> = staying.into_iter().map(String::from).collect();

    let Level { objects, link, .. } = draft.get_mut(site)?;
    objects.retain(|object| staying.contains(&*object.id));
    link.nodes.retain(|node| !node.gone || staying.contains(&*node.object));
    Some(link.nodes.iter().filter(|node| node.gone).map(|node| node.object.clone()).collect())
}

/// Every name by which the author's content may mean something of that kind, found in one pass. It errs towards too
/// many. Links and objects' parents do not count.
pub fn mentions(draft: &Draft, kind: Kind) -> HashSet<String> {
    let mut names = HashSet::new();
    for asset in draft.assets.values() {
        asset.reflect().for_each_leaf(&mut |path, leaf| match (path, leaf) {
            ([Step::Field("link"), ..] | [.., Step::Field("id")], _) => {}
            ([Step::Field("objects"), _, Step::Field("parent")], _) => {}
            (_, Leaf::Id(of, name)) if of == kind => drop(names.insert(name.into())),
            ([.., Step::Field("target"), Step::PAYLOAD], Leaf::Text(name)) => drop(names.insert(name.into())),
            (_, Leaf::Expression(text) | Leaf::Command(text)) => {
                names.extend(text.split(|c| !id::continues_id(c)).map(String::from));
            }
            _ => {}
        });
    }
    names
}
