//! Editing quests, flows, missions and dialogues as graphs.

use std::collections::HashSet;

use rustc_hash::FxHashMap;
use throughline_schemas::Project;
use throughline_schemas::content::{
    Asset, CommentFrame, Dialogue, Flow, MissionPlacement, Missions, Placement, Quest, SectionPlacement, StatePlacement,
};
use throughline_schemas::id::Kind;
use throughline_schemas::names::{Names, Namespace};
use throughline_schemas::reflect::{Change, Leaf, Reflect};
use throughline_schemas::site::Site;

use crate::Draft;

pub type Point = [i64; 2];

/// How a kind of graph is stored, and what it allows.
pub struct Form {
    pub node: Kind,
    /// The asset's list of nodes, and each node's list of links.
    pub nodes: &'static str,
    links: &'static str,
    /// A node lists what comes before it, rather than what comes after.
    backwards: bool,
    /// Why it can have no cycle, if it cannot.
    no_cycles: Option<&'static str>,
}

pub trait Graph: Reflect {
    fn form(&self) -> &'static Form;

    fn ids(&self) -> Vec<&str>;

    /// Visits each entry of each node's list of links: the node, the entry, and the id that it names.
    fn for_each_link<'a>(&'a self, visit: &mut dyn FnMut(usize, usize, &'a str));

    /// Visits each wire: its node, the exit that it leaves by, its entry in the node's list, and the id that it names.
    fn for_each_wire<'a>(&'a self, visit: &mut dyn FnMut(usize, usize, usize, &'a str)) {
        self.for_each_link(&mut |node, entry, named| visit(node, entry, entry, named));
    }

    fn is_end(&self, node: usize) -> bool;
    /// Whether another version of it has the same nodes, wherever they lie.
    fn has_nodes_of(&self, other: &Asset) -> bool;
    /// The nodes that can stand in for another, each with that one's id. A link to it leads to them too.
    fn tags(&self) -> Vec<(usize, &str)> {
        Vec::new()
    }

    fn placements(&self) -> FxHashMap<&str, Point>;

    fn place(&mut self, positions: &[(usize, Point)]);

    fn comments(&self) -> &[CommentFrame];
}

macro_rules! graph {
    ($asset:ident, $placement:ident, $nodes:ident: $kind:ident, $links:ident: |$link:ident| $named:expr, $backwards:expr, $no_cycles:expr, $is_end:expr $(, $more:item)*) => {
        impl Graph for $asset {
            $($more)*

            fn form(&self) -> &'static Form {
                &Form {
                    node: Kind::$kind,
                    nodes: stringify!($nodes),
                    links: stringify!($links),
                    backwards: $backwards,
                    no_cycles: $no_cycles,
                }
            }

            fn ids(&self) -> Vec<&str> {
                self.$nodes.iter().map(|node| &*node.id).collect()
            }

            fn for_each_link<'a>(&'a self, visit: &mut dyn FnMut(usize, usize, &'a str)) {
                for (index, node) in self.$nodes.iter().enumerate() {
                    for (entry, $link) in node.$links.iter().enumerate() {
                        $named.into_iter().for_each(|named| visit(index, entry, named));
                    }
                }
            }

            fn has_nodes_of(&self, other: &Asset) -> bool {
                other.content::<Self>().is_some_and(|other| other.$nodes == self.$nodes)
            }

            fn is_end(&self, node: usize) -> bool {
                self.$nodes.get(node).map(|node| &**node).is_some_and($is_end)
            }

            fn placements(&self) -> FxHashMap<&str, Point> {
                self.layout.iter().map(|placement| (&*placement.node, [placement.x, placement.y])).collect()
            }

            fn place(&mut self, positions: &[(usize, Point)]) {
                let nodes = positions.iter().filter_map(|(index, at)| Some((&self.$nodes.get(*index)?.id, *at)));
                let mut wanted: FxHashMap<&str, _> = nodes.clone().map(|(id, at)| (&**id, at)).collect();
                for placement in &mut self.layout {
                    [placement.x, placement.y] = wanted.remove(&*placement.node).unwrap_or([placement.x, placement.y]);
                }
                let new = nodes.filter(|(id, _)| wanted.remove(&***id).is_some());
                self.layout.extend(new.map(|(id, [x, y])| $placement { node: id.clone(), x, y }));
            }

            fn comments(&self) -> &[CommentFrame] {
                &self.comments
            }
        }
    };
}

const NO_RETURN: Option<&str> = Some("A quest never returns to a node that it has left");
const NO_MUTUAL_WAIT: Option<&str> = Some("These missions would each wait for the other");

graph!(Quest, Placement, nodes: Node, transitions: |it| Some(&*it.to), false, NO_RETURN, |node| node.ends.is_some());
graph!(Flow, StatePlacement, states: FlowState, transitions: |it| Some(&*it.to), false, None, |state| state.ends);
graph!(Missions, MissionPlacement, missions: Mission, prerequisites: |it| Some(&**it), true, NO_MUTUAL_WAIT, |_| false);

graph!(
    Dialogue, SectionPlacement, sections: Section,
    rows: |row| row.is.destination().map(|to| to.section().map_or("", |id| id)),
    false, None, |_| false,
    fn tags(&self) -> Vec<(usize, &str)> {
        self.sections.iter().enumerate().filter_map(|(node, it)| Some((node, &**it.tag.as_ref()?))).collect()
    },
    fn for_each_wire<'a>(&'a self, visit: &mut dyn FnMut(usize, usize, usize, &'a str)) {
        for (node, section) in self.sections.iter().enumerate() {
            for (exit, leading) in super::script::exits(section).iter().enumerate() {
                if let Some(&row) = leading.rows.first()
                    && let Some(named) = section.rows[row].is.destination().and_then(|to| to.section())
                {
                    visit(node, exit, row, named);
                }
            }
        }
    }
);

/// The graph that a site is in.
pub fn of<'a>(project: &'a Project, site: &Site) -> Option<&'a dyn Graph> {
    match project.assets.get(&site.file)? {
        Asset::Quest(quest) => Some(&**quest),
        Asset::Flow(flow) => Some(&**flow),
        Asset::Missions(missions) => Some(&**missions),
        Asset::Dialogue(dialogue) => Some(&**dialogue),
        _ => None,
    }
}

/// Each node that can stand in for another of the same graph, after that other.
pub fn ties(graph: &dyn Graph) -> Vec<[usize; 2]> {
    let positions: FxHashMap<_, _> = graph.ids().into_iter().zip(0..).collect();
    graph.tags().into_iter().filter_map(|(node, tag)| Some([*positions.get(tag)?, node])).collect()
}

/// Gives nodes, by their positions in the list, their places on the canvas.
pub fn place(draft: &mut Draft, asset: &Site, positions: &[(usize, Point)]) -> Option<()> {
    let graph: &mut dyn Graph = match draft.assets.get(&asset.file)? {
        Asset::Quest(_) => draft.get_mut::<Quest>(asset)?,
        Asset::Flow(_) => draft.get_mut::<Flow>(asset)?,
        Asset::Dialogue(_) => draft.get_mut::<Dialogue>(asset)?,
        _ => draft.get_mut::<Missions>(asset)?,
    };
    graph.place(positions);
    Some(())
}

/// A wire, from one of a node's exits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub from: usize,
    pub exit: usize,
    pub to: usize,
    /// 0 for the node as a whole, or else the number of one of its lines.
    pub entrance: usize,
    /// The node whose list it is in, and its entry there.
    pub stored: (usize, usize),
}

impl Link {
    pub fn site(&self, asset: &Site, form: &Form) -> Site {
        asset.item(form.nodes, self.stored.0).item(form.links, self.stored.1)
    }
}

/// Those that name a node which does not exist are left out.
pub fn links(graph: &dyn Graph) -> Vec<Link> {
    let (ids, mut links) = (graph.ids(), Vec::new());
    let positions: FxHashMap<_, _> = ids.iter().enumerate().rev().map(|(index, id)| (*id, index)).collect();
    let mut stand_ins = FxHashMap::<_, Vec<_>>::default();
    graph.tags().into_iter().for_each(|(node, tag)| stand_ins.entry(tag).or_default().push(node));
    graph.for_each_wire(&mut |node, exit, entry, named| {
        let link = |&other| match graph.form().backwards {
            true => Link { from: other, exit: 0, to: node, entrance: 0, stored: (node, entry) },
            false => Link { from: node, exit, to: other, entrance: 0, stored: (node, entry) },
        };
        links.extend(positions.get(named).into_iter().chain(stand_ins.get(named).into_iter().flatten()).map(link));
    });
    links
}

/// The first node becomes the start, where the graph has one.
pub fn add_node(draft: &mut Draft, asset: &Site, at: Point) -> Option<Site> {
    let Form { node: kind, nodes, .. } = *of(draft, asset)?.form();
    let node = super::push(draft, &asset.join(nodes))?;
    if node.index() == Some(0) && draft.at(&asset.join("start")).is_some() {
        let id = Names::of(draft).free_id(&Namespace::within(asset, kind), "start");
        for field in [node.join("id"), asset.join("start")] {
            draft.change(&field, Change::Set(Leaf::Id(kind, id.clone().into())))?;
        }
    }
    if kind == Kind::Section {
        super::script::begin(draft, &node)?;
    }
    place(draft, asset, &[(node.index()?, at)]).map(|()| node)
}

/// Why a wire from one node to another is not allowed, if it is not.
pub fn refusal(graph: &dyn Graph, from: usize, to: usize) -> Option<&'static str> {
    let links = links(graph);
    if graph.is_end(from) {
        return Some("An end leads nowhere");
    } else if graph.form().backwards && links.iter().any(|link| (link.from, link.to) == (from, to)) {
        return Some("It waits for that one already");
    }
    let reason = graph.form().no_cycles?;
    let mut onward: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    links.iter().for_each(|link| onward.entry(link.from).or_default().push(link.to));
    let mut pending = vec![to];
    while let Some(node) = pending.pop() {
        if node == from {
            return Some(reason);
        }
        pending.extend(onward.remove(&node).unwrap_or_default());
    }
    None
}

/// Points one of a node's exits at another node. An exit past the last is a new link.
pub fn connect(draft: &mut Draft, asset: &Site, from: usize, exit: usize, to: usize) -> Option<()> {
    let graph = of(draft, asset)?;
    let form = graph.form();
    if form.node == Kind::Section {
        return super::script::lead(draft.get_mut(asset)?, from, exit, to);
    }
    let (holder, named) = if form.backwards { (to, from) } else { (from, to) };
    let id = Leaf::Id(form.node, graph.ids().get(named)?.to_string().into());
    let list = asset.item(form.nodes, holder).join(form.links);
    let existing = Some(list.join(exit)).filter(|entry| !form.backwards && draft.at(entry).is_some());
    let entry = existing.or_else(|| super::push(draft, &list))?;
    draft.change(&if form.backwards { entry } else { entry.join("to") }, Change::Set(id))
}

pub fn add_comment(draft: &mut Draft, asset: &Site, [x, y]: Point, [width, height]: Point) -> Option<Site> {
    let site = super::push(draft, &asset.join("comments"))?;
    *draft.get_mut(&site)? = CommentFrame { text: "Comment".into(), x, y, width, height };
    Some(site)
}

/// The links that name some of these nodes, and the nodes' places on the canvas.
pub fn attachments(project: &Project, sites: &[Site]) -> Vec<Site> {
    let mut found = Vec::new();
    for sites in sites.chunk_by(|a, b| a.file == b.file) {
        let (asset, Some(graph)) = (sites[0].truncated(0), of(project, &sites[0])) else { continue };
        let form = graph.form();
        let is_doomed = |node| sites.binary_search(&asset.item(form.nodes, node)).is_ok();
        // An id that another node shares keeps what is attached to it.
        let staying: HashSet<_> =
            graph.ids().into_iter().enumerate().filter(|(node, _)| !is_doomed(*node)).map(|it| it.1).collect();
        let gone: HashSet<_> = graph.ids().into_iter().filter(|id| !staying.contains(id)).collect();
        graph.for_each_link(&mut |node, entry, named| {
            found.extend(gone.contains(named).then(|| asset.item(form.nodes, node).item(form.links, entry)));
        });
        let placed = project.at(&asset.join("layout")).into_iter().flat_map(|layout| layout.children());
        let orphans =
            placed.filter(|(_, it)| it.child(0).and_then(|node| node.as_id()).is_some_and(|(_, id)| gone.contains(id)));
        found.extend(orphans.map(|(step, _)| asset.join("layout").join(step)));
    }
    found
}
