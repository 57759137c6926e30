//! What the chart calls things.

use throughline_runtime::internal::{Graph, Ix, Occasion, Role};
use throughline_schemas::content::{Level, MissionStage, Room, Row, Trigger};
use throughline_schemas::site::Site;

use super::{Id, Sort};
use crate::ground::Sector;
use crate::guide::Guide;
use crate::progression::{Fact, Quantity, Subject};
use crate::replay::room;

pub fn stop(guide: &Guide, owner: Id) -> (Sort, String, Option<Site>) {
    let (analysis, program, happening) = (guide.game.analysis, guide.game.analysis.compiled, &guide.progression[owner]);
    let site = happening.subject.site(program).map(|it| program.expansion.instance(it).unwrap_or_else(|| it.clone()));
    let (sort, title) = match happening.subject {
        Subject::Start | Subject::Nothing => (Sort::Start, "Start".into()),
        Subject::Place(sector) => {
            let (name, level) = (place(guide, sector), &analysis.levels[&guide.game.ground[sector].level].content);
            let own = program.find::<Room>(&name).filter(|_| room(&guide.game, sector).is_some());
            let site = own.map(|room| program.definition(room).site.clone());
            return (
                Sort::Place,
                format!("reach {name}"),
                site.or_else(|| Some(analysis.project.find::<Level>(&level.id)?.0)),
            );
        }
        Subject::Hook(hook) => {
            let hook = &program.levels.hooks[hook];
            let title = match hook.on {
                Occasion::Object(_, verb) => format!("{} {}", format!("{verb:?}").to_lowercase(), hook.owner),
                Occasion::Volume(_, Trigger::Enter) => format!("enter {}", hook.owner),
                Occasion::Volume(_, Trigger::Exit) => format!("leave {}", hook.owner),
                Occasion::Volume(..) | Occasion::Level(..) => format!("{}: {}", hook.owner, hook.id),
            };
            (Sort::Deed, title)
        }
        Subject::State(graph @ Graph::Mission(_), stage) if stage == MissionStage::Solved.into() => {
            (Sort::Node, format!("solve {}", program.machines.get(graph).id))
        }
        Subject::State(graph, state) => {
            let machine = program.machines.get(graph);
            (Sort::Node, format!("{}: {}", machine.id, machine.states[state].id))
        }
        Subject::Section(section) => (Sort::Talk, format!("talk: {}", program.id(section))),
        Subject::Row(beat) | Subject::Line(beat) => {
            let beat = &program.dialogue.beats[beat];
            let line = beat.cause.site().ancestors().find_map(|it| analysis.project.get::<Row>(&it)?.is.line());
            let title =
                line.map_or_else(|| format!("talk: {}", program.id(beat.section)), |it| format!("“{}”", it.text.0));
            return (Sort::Talk, title, Some(beat.cause.site().parent()));
        }
        Subject::Ending(ending) if happening.is_a_loss(program) => {
            (Sort::Loss, format!("loss: {}", program.id(ending)))
        }
        Subject::Ending(ending) => (Sort::Ending, format!("ending: {}", program.id(ending))),
    };
    (sort, title, site)
}

/// Its room, or else its level.
pub fn place(guide: &Guide, sector: Ix<Sector>) -> String {
    let level = &guide.game.analysis.levels[&guide.game.ground[sector].level];
    room(&guide.game, sector).unwrap_or_else(|| level.content.id.to_string())
}

/// `None` for what the stop that brings it about says already.
pub fn fact(guide: &Guide, fact: Ix<Fact>) -> Option<String> {
    let (program, facts) = (guide.game.analysis.compiled, &guide.progression.facts);
    let Quantity::Slot(slot) = facts.scales[facts[fact].quantity].quantity else { return None };
    let slot = &program.slots[slot];
    matches!(slot.role, Role::Variable | Role::Tag | Role::Item | Role::Lock).then(|| slot.name.to_string())
}
