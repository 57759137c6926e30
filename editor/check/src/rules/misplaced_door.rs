use throughline_schemas::content::{Level, Room};
use throughline_schemas::id::Kind;
use throughline_schemas::problem::{Code, Problem};

use crate::Analysis;
use crate::rooms::distance;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("misplaced-door"),
    summary: "A door does not stand where its two rooms meet.",
    why: "It is more than a metre from one of them, or leads from a room to that same room. The preview still lets \
        players through, where a real level would have a wall or a gap.",
    remedy: "Move the door or the rooms, or choose the rooms that it stands between.",
    check: Check::Local(check),
    ..Rule::BASE
};

/// In metres. It leaves room for a thick wall.
const FURTHEST: f32 = 1.0;

fn check(analysis: &Analysis) -> Vec<Problem> {
    let room = |id: &str| analysis.project.get::<Room>(analysis.names().site(&Kind::Room.into(), id)?);
    let mut problems = Vec::new();
    for (site, level) in analysis.project.all::<Level>() {
        for (index, door) in level.doors.iter().enumerate() {
            let (Some(from), Some(to)) = (room(&door.from), room(&door.to)) else { continue };
            let mut gaps = [from, to].into_iter().map(|room| (&room.id, distance(room, door.position.into())));
            let (field, message) = match gaps.find(|(_, gap)| *gap > FURTHEST) {
                _ if from.id == to.id => ("to", format!("this door leads from `{}` to itself", to.id)),
                Some((room, gap)) => ("position", format!("`{}` stands {gap:.1} m from its room `{room}`", door.id)),
                None => continue,
            };
            problems.push(Problem::new(RULE.code, site.item("doors", index).join(field), message));
        }
    }
    problems
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn a_door_touches_both_of_its_rooms() {
        let door_to = |room| {
            problems(&[&format!(
                r#"Level(id: "l", spawn_points: [(id: "s")], doors: [(id: "d", from: "a", to: "{room}", position: (4, 0, 0))],
                    rooms: [(id: "a"), (id: "b", position: (8.5, 0, 0)), (id: "far", position: (12, 0, 0))])"#
            )])
        };
        assert_eq!(door_to("b"), [""; 0]);
        assert_eq!(door_to("far"), ["misplaced-door at 0.ron › doors 1 › position"]);
        assert_eq!(door_to("a"), ["misplaced-door at 0.ron › doors 1 › to"]);
        assert_eq!(door_to("nowhere"), ["unknown-reference at 0.ron › doors 1 › to"]);
    }
}
