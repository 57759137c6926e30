use glam::Vec3;
use throughline_schemas::content::{Level, SpawnPoint};
use throughline_schemas::id::Kind;
use throughline_schemas::names::Names;
use throughline_schemas::problem::{Code, Problem};

use crate::rooms::nearest_room;
use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("no-spawn-point"),
    summary: "The level that is played has rooms, but does not say where players begin.",
    why: "Players then begin in the room nearest to the origin, which changes as rooms are added and moved.",
    remedy: "Place a spawn point, or make one an `entrance`.",
    check: Check::Global(check),
    fixer: Some(Fixer { does: "Adds a spawn point in the middle of that room. `--fix` does so.", make: fix }),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let has_entrance = |level: &Level| level.spawn_points.iter().any(|it| it.entrance);
    let lacking = analysis.project.start_level().filter(|(_, level)| !has_entrance(level) && !level.rooms.is_empty());
    let message = "this level has no spawn point to join at, so players begin in the room nearest to its origin";
    lacking.map(|(site, _)| Problem::new(RULE.code, site.join("id"), message)).into_iter().collect()
}

fn fix(_: &Analysis, problem: &Problem) -> Option<Fix> {
    let site = problem.site.truncated(0);
    let fix = Fix::new(problem, "Add a spawn point", move |project| {
        let id = Names::of(project).free_id(&Kind::SpawnPoint.into(), "start").into();
        let level = project.get_mut::<Level>(&site)?;
        let position = nearest_room(&level.rooms, Vec3::ZERO)?.position;
        level.spawn_points.push(SpawnPoint { id, position, ..SpawnPoint::default() });
        Some(())
    });
    Some(fix.safe_if(true))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    #[test]
    fn only_the_start_level_needs_a_spawn_point() {
        let (bare, other) = (r#"Level(id: "a", rooms: [(id: "r")])"#, r#"Level(id: "b", spawn_points: [(id: "s")])"#);
        assert_eq!(problems(&[bare, other]), ["no-spawn-point at 0.ron › id", "unreachable-level at 1.ron › id"]);
        assert_eq!(problems(&[other, bare]), ["unreachable-level at 1.ron › id"]);
        let inner = r#"Level(id: "a", rooms: [(id: "r")], spawn_points: [(id: "s", entrance: false)])"#;
        assert_eq!(problems(&[inner]), ["no-spawn-point at 0.ron › id"]);
    }

    #[test]
    fn the_fix_adds_one_in_the_room_nearest_to_the_origin() {
        let text = fixed(&[
            r#"Level(id: "a", rooms: [(id: "far", position: (40, 0, 0)), (id: "near", position: (9, 0, 0))])"#,
        ]);
        assert!(text.contains(r#"spawn_points:[(id:"start",position:(9.0,0.0,0.0))]"#), "{text}");
    }
}
