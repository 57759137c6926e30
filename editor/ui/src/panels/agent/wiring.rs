//! An agent's bays as a graph, with a wire from each plug to the sockets that it feeds.

use throughline_document::edits::agent;
use throughline_document::edits::graph::Link;
use throughline_schemas::Project;
use throughline_schemas::content::{Agent, Bay, Part, PortType, Wire};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::diagram::{Addition, Diagram, Node};
use crate::action::Edit;
use crate::graph::{Card, Line, Port, line};
use crate::theme::{icon, kind_icon};

fn port_line(glyph: &'static str, id: &str, of: &PortType) -> Line {
    let (corners, hue, name) = match of {
        PortType::Bool => (4, Kind::Mission, "bool"),
        PortType::Number => (20, Kind::Level, "number"),
        PortType::Vector => (3, Kind::Variable, "vector"),
        PortType::Named(name) => (6, Kind::Timeline, &**name),
    };
    Line { remark: format!("{name} "), port: Some(Port { corners, hue }), ..line(glyph, id) }
}

fn part_in<'a>(project: &'a Project, bay: &Bay) -> Option<&'a Part> {
    Some(project.find(bay.part.as_ref()?)?.1)
}

pub fn of<'a>(project: &'a Project, site: &Site, agent: &'a Agent) -> Diagram<'a> {
    let node = |(at, bay): (usize, &Bay)| {
        let part = part_in(project, bay);
        let card = Card {
            glyph: kind_icon(Kind::Bay),
            remark: bay.part.as_deref().unwrap_or("empty").into(),
            lines: part
                .iter()
                .flat_map(|it| &it.sockets)
                .map(|it| port_line(icon::SIGN_IN, &it.id, &it.takes))
                .collect(),
            exits: part.iter().flat_map(|it| &it.plugs).map(|it| port_line(icon::PLUG, &it.id, &it.carries)).collect(),
        };
        Node { kind: Kind::Bay, id: bay.id.to_string(), site: site.item("bays", at), card, light: None }
    };
    let filled = project.all::<Part>().map(|(_, part)| (format!("Bay with {}", part.id), Some(part.id.to_string())));
    let additions = [("Empty bay".into(), None)].into_iter().chain(filled).map(|(name, holder)| Addition {
        name,
        kind: Kind::Bay,
        holder,
    });
    let nodes = agent.bays.iter().enumerate().map(node).collect();
    let mut graph = Diagram {
        agent,
        project,
        nodes,
        links: Vec::new(),
        additions: additions.collect(),
        has_comments: false,
        connect,
    };
    for (at, wire) in agent.wires.iter().enumerate() {
        let end = |bay: &str, port: &str, of: fn(&Card) -> &[Line]| {
            let node = graph.nodes.iter().position(|it| it.id == bay)?;
            Some([node, of(&graph.nodes[node].card).iter().position(|it| it.text == port)?])
        };
        if let Some((from, [to, socket])) =
            end(&wire.from, &wire.plug, |it| &it.exits).zip(end(&wire.to, &wire.socket, |it| &it.lines))
        {
            graph.link(from, [to, socket + 1], site.item("wires", at));
        }
    }
    graph
}

/// Dropped on a bay as a whole, a wire goes to the first socket that fits it.
fn connect(graph: &Diagram, site: &Site, link: Link) -> Result<Edit, String> {
    let [from, to] = [link.from, link.to].map(|node| &graph.agent.bays[node]);
    let plug = part_in(graph.project, from).and_then(|part| part.plugs.get(link.exit)).ok_or("That plug is gone")?;
    let sockets = part_in(graph.project, to).map_or(&[][..], |part| &part.sockets);
    let socket = match link.entrance.checked_sub(1) {
        Some(socket) => sockets.get(socket),
        None => sockets.iter().find(|it| it.takes == plug.carries).or(sockets.first()),
    };
    let socket = socket.ok_or_else(|| format!("`{}` has no socket", to.id))?;
    if socket.takes != plug.carries {
        return Err(format!(
            "`{}` carries {}, and `{}` takes {}",
            plug.id,
            plug.carries.noun(),
            socket.id,
            socket.takes.noun()
        ));
    }
    let (site, wire) = (
        site.clone(),
        Wire { from: from.id.clone(), plug: plug.id.clone(), to: to.id.clone(), socket: socket.id.clone() },
    );
    Ok(Edit::new("Wire parts", move |draft| agent::wire(draft, &site, wire)))
}
