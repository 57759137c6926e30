//! Editing an agent through its two graphs, whose nodes lie in its core, its parts and the declarations.

use throughline_schemas::Project;
use throughline_schemas::content::{Agent, Bay, Core, Part, Scope, Spot, Variable, Wire};
use throughline_schemas::id::Kind;
use throughline_schemas::names::Names;
use throughline_schemas::site::Site;

use super::graph::Point;
use super::{create, push};
use crate::Draft;

pub fn place(draft: &mut Draft, agent: &Site, spots: impl IntoIterator<Item = (String, Point)>) -> Option<()> {
    let layout = &mut draft.get_mut::<Agent>(agent)?.layout;
    for (node, [x, y]) in spots {
        match layout.iter_mut().find(|spot| spot.node == node) {
            Some(spot) => (spot.x, spot.y) = (x, y),
            None => layout.push(Spot { node, x, y }),
        }
    }
    Some(())
}

fn create_named(draft: &mut Draft, kind: Kind, wanted: &str) -> Option<Site> {
    let id = Names::of(draft).free_id(&kind.into(), wanted);
    create(draft, kind, &id)
}

/// Adds a goal, an action or a sensor to a core or a part. With none named, the agent gets a new one to hold it.
pub fn add(draft: &mut Draft, agent: &Site, kind: Kind, holder: Option<&str>) -> Option<Site> {
    let name = draft.get::<Agent>(agent)?.id.clone();
    let holder = match (kind, holder) {
        (Kind::Variable, _) => {
            let site = create_named(draft, kind, "fact")?;
            return draft.get_mut::<Variable>(&site).map(|it| it.scope = Scope::Agent).map(|()| site);
        }
        (Kind::Bay, part) => {
            let site = push(draft, &agent.join("bays"))?;
            return draft.get_mut::<Bay>(&site).map(|it| it.part = part.map(Into::into)).map(|()| site);
        }
        (Kind::Goal, Some(core)) => draft.find::<Core>(core)?.0,
        (Kind::Goal, None) => {
            let site = create_named(draft, Kind::Core, &format!("{name}_core"))?;
            draft.get_mut::<Agent>(agent)?.core = Some(draft.get::<Core>(&site)?.id.clone());
            site
        }
        (_, Some(part)) => draft.find::<Part>(part)?.0,
        (_, None) => {
            let site = create_named(draft, Kind::Part, &format!("{name}_part"))?;
            let id = draft.get::<Part>(&site)?.id.clone();
            add(draft, agent, Kind::Bay, Some(&id)).map(|_| site)?
        }
    };
    let list = match kind {
        Kind::Goal => "goals",
        Kind::Sensor => "sensors",
        _ => "actions",
    };
    push(draft, &holder.join(list))
}

/// It takes the place of any wire that its socket has.
pub fn wire(draft: &mut Draft, agent: &Site, wire: Wire) -> Option<()> {
    let wires = &mut draft.get_mut::<Agent>(agent)?.wires;
    wires.retain(|old| (&old.to, &old.socket) != (&wire.to, &wire.socket));
    wires.push(wire);
    Some(())
}

/// `None` unless the site is a bay.
pub(super) fn wires_on(project: &Project, bay: &Site) -> Option<Vec<Site>> {
    let (id, agent) = (&project.get::<Bay>(bay)?.id, bay.truncated(0));
    let wires = project.get::<Agent>(&agent)?.wires.iter().enumerate();
    Some(wires.filter(|(_, it)| it.from == *id || it.to == *id).map(|(at, _)| agent.item("wires", at)).collect())
}
