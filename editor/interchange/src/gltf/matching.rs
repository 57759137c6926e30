//! Tells which of a file's nodes are the ones that it had before. glTF gives them no lasting ids.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::iter::successors;

use throughline_schemas::content::NodeLink;

/// Ancestors farther up tell no nodes apart in practice, and a hand-edited link may go round in a circle.
const PATH_DEPTH: usize = 32;

/// What a node can be known by. A test leaves out what it does not compare.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Likeness<'a> {
    /// Its name, then its ancestors'.
    path: &'a [&'a str],
    pose: Option<[[u32; 3]; 3]>,
    index: Option<usize>,
}

/// From the surest to the least sure. A node with no name needs its pose or its index to agree.
const TESTS: [fn(Likeness) -> Option<Likeness>; 7] = [
    |it| Some(it),
    |it| Some(Likeness { index: None, ..it }),
    |it| Some(Likeness { pose: None, ..it }),
    |it| (!it.path[0].is_empty()).then_some(Likeness { path: it.path, ..Likeness::default() }),
    |it| Some(Likeness { path: &it.path[..1], index: None, ..it }),
    |it| Some(Likeness { path: &it.path[..1], pose: None, ..it }),
    |it| (!it.path[0].is_empty()).then_some(Likeness { path: &it.path[..1], ..Likeness::default() }),
];

/// For each new node, the position of the old one that it is.
pub fn match_nodes(old: &[NodeLink], new: &[NodeLink]) -> Vec<Option<usize>> {
    let (old_paths, new_paths) = (paths(old), paths(new));
    let mut matches = vec![None; new.len()];
    for test in TESTS {
        pair(&mut matches, likenesses(old, &old_paths).map(test), likenesses(new, &new_paths).map(test));
    }
    matches
}

/// Pairs entries that have equal keys and no partner yet, in order.
pub fn pair<K: Hash + Eq>(
    matches: &mut [Option<usize>],
    old: impl Iterator<Item = Option<K>>,
    new: impl Iterator<Item = Option<K>>,
) {
    let mut old: Vec<_> = old.collect();
    matches.iter().flatten().for_each(|taken| old[*taken] = None);
    let mut waiting = HashMap::<K, VecDeque<usize>>::new();
    for (index, key) in old.into_iter().enumerate().filter_map(|(index, key)| Some((index, key?))) {
        waiting.entry(key).or_default().push_back(index);
    }
    for (partner, key) in matches.iter_mut().zip(new).filter(|(partner, _)| partner.is_none()) {
        *partner = key.and_then(|key| waiting.get_mut(&key)?.pop_front());
    }
}

fn paths(nodes: &[NodeLink]) -> Vec<Vec<&str>> {
    let by_object: HashMap<&str, _> = nodes.iter().map(|node| (&*node.object, node)).collect();
    let lineage = |node| successors(Some(node), |node: &&NodeLink| by_object.get(node.parent.as_deref()?).copied());
    nodes.iter().map(|node| lineage(node).take(PATH_DEPTH).map(|node| &*node.name).collect()).collect()
}

fn likenesses<'a>(nodes: &[NodeLink], paths: &'a [Vec<&str>]) -> impl Iterator<Item = Likeness<'a>> {
    nodes.iter().zip(paths).enumerate().map(|(index, (node, path))| Likeness {
        path,
        pose: Some([node.position.0, node.rotation.0, node.scale.0].map(|parts| parts.map(f32::to_bits))),
        index: (!node.gone).then_some(index),
    })
}
