use throughline_schemas::content::{Level, SpawnPoint, Vector};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;

use crate::rooms::{distance, nearest_room};
use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("spawn-outside-rooms"),
    summary: "A spawn point is in no room of its level.",
    why: "Players would arrive in a wall or in the void. Only a level that is made of rooms alone is judged.",
    remedy: "Move it into a room, or add the room.",
    check: Check::Local(check),
    fixer: Some(Fixer { does: "Moves it to the middle of the nearest room.", make: fix }),
    ..Rule::BASE
};

/// In metres. It allows for a floor that is not quite level with the point.
const FURTHEST: f32 = 0.1;

fn check(analysis: &Analysis) -> Vec<Problem> {
    let mut problems = Vec::new();
    let is_only_rooms = |site: &Site| analysis.survey(site).is_some_and(|survey| survey.world.chart.is_plain());
    let has_walls = |level: &Level| level.rooms.iter().any(|room| room.solid);
    for (site, level) in analysis.project.all::<Level>().filter(|(site, level)| has_walls(level) && is_only_rooms(site))
    {
        // A room whose size is at fault may be the one.
        if analysis.has_error(&site.join("rooms")) {
            continue;
        }
        for (index, SpawnPoint { id, position, .. }) in level.spawn_points.iter().enumerate() {
            if level.rooms.iter().all(|room| distance(room, (*position).into()) > FURTHEST) {
                let site = site.item("spawn_points", index).join("position");
                problems.push(Problem::new(RULE.code, site, format!("`{id}` is outside every room")));
            }
        }
    }
    problems
}

fn fix(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let (site, level) = (problem.site.clone(), analysis.project.get::<Level>(&problem.site.truncated(0))?);
    let room = nearest_room(&level.rooms, (*analysis.project.get::<Vector>(&site)?).into())?;
    let middle = room.position;
    Some(Fix::new(problem, format!("Move it into `{}`", room.id), move |project| {
        project.get_mut(&site).map(|position| *position = middle)
    }))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    #[test]
    fn a_spawn_point_lies_in_a_room_if_the_level_has_any() {
        let level = r#"Level(id: "l", rooms: [(id: "r", position: (1, 0, 0))],
            spawn_points: [(id: "edge", position: (5, 0, 0)), (id: "out", position: (6, 0, 0))])"#;
        assert_eq!(problems(&[level]), ["spawn-outside-rooms at 0.ron › spawn_points 2 › position"]);
        assert!(fixed(&[level]).contains(r#"(id:"out",position:(1.0,0.0,0.0))"#));
        assert_eq!(problems(&[r#"Level(id: "l", spawn_points: [(id: "s", position: (99, 0, 0))])"#]), [""; 0]);
    }
}
