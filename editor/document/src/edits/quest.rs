//! Editing a quest's graph.

use std::sync::Arc;

use throughline_schemas::content::{Node, Placement, Quest, Transition};
use throughline_schemas::site::Site;

use super::free_id;
use crate::Draft;

/// The first node becomes the start.
pub fn add_node(draft: &mut Draft, site: &Site, at: [i64; 2]) -> Option<Site> {
    let first = draft.get::<Quest>(site)?.nodes.is_empty();
    let id = free_id(draft, site, if first { "start" } else { "node" });
    let quest = draft.get_mut::<Quest>(site)?;
    if first {
        quest.start = id.clone();
    }
    quest.nodes.push(Arc::new(Node { id, ..Node::default() }));
    let node = site.item("nodes", quest.nodes.len() - 1);
    move_node(draft, &node, at).map(|()| node)
}

pub fn move_node(draft: &mut Draft, site: &Site, [x, y]: [i64; 2]) -> Option<()> {
    let node = draft.get::<Node>(site)?.id.clone();
    let layout = &mut draft.get_mut::<Quest>(&site.truncated(0))?.layout;
    match layout.iter_mut().find(|placement| placement.node == node) {
        Some(placement) => (placement.x, placement.y) = (x, y),
        None => layout.push(Placement { node, x, y }),
    }
    Some(())
}

/// Why a wire from one node to another is not allowed, if it is not.
pub fn refusal(quest: &Quest, from: &Node, to: &Node) -> Option<&'static str> {
    let (mut reachable, mut visited) = (vec![to], 0);
    while let Some(node) = reachable.get(visited).copied() {
        visited += 1;
        let next = quest.nodes.iter().filter(|next| node.transitions.iter().any(|transition| transition.to == next.id));
        let new: Vec<_> = next.filter(|next| reachable.iter().all(|known| known.id != next.id)).collect();
        reachable.extend(new.into_iter().map(|next| &**next));
    }
    if from.ends.is_some() {
        Some("An end node leads nowhere")
    } else {
        reachable.iter().any(|node| node.id == from.id).then_some("A quest never returns to a node that it has left")
    }
}

/// Points one of a node's transitions at another node. One past the last is a new transition.
pub fn connect(draft: &mut Draft, from: &Site, transition: usize, to: &Site) -> Option<()> {
    let to = draft.get::<Node>(to)?.id.clone();
    let transitions = &mut draft.get_mut::<Node>(from)?.transitions;
    match transitions.get_mut(transition) {
        Some(transition) => transition.to = to,
        None => transitions.push(Transition { to, ..Transition::default() }),
    }
    Some(())
}

/// The wires into a node, and its place on the canvas.
pub fn attachments(draft: &Draft, site: &Site) -> Vec<Site> {
    let asset = site.truncated(0);
    let (Some(node), Some(quest)) = (draft.get::<Node>(site), draft.get::<Quest>(&asset)) else { return Vec::new() };
    if quest.nodes.iter().filter(|other| other.id == node.id).count() > 1 {
        return Vec::new();
    }
    let placements = quest.layout.iter().enumerate().filter(|(_, placement)| placement.node == node.id);
    let mut found: Vec<_> = placements.map(|(index, _)| asset.item("layout", index)).collect();
    for (index, other) in quest.nodes.iter().enumerate() {
        let wires = other.transitions.iter().enumerate().filter(|(_, transition)| transition.to == node.id);
        found.extend(wires.map(|(wire, _)| asset.item("nodes", index).item("transitions", wire)));
    }
    found
}
