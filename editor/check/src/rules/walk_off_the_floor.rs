use throughline_runtime::internal::Walk;
use throughline_schemas::content::{Clip, ClipSource};
use throughline_schemas::problem::{Code, Problem};
use throughline_world::Floor;

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("walk-off-the-floor"),
    summary: "A walk on a timeline goes through a wall, or through the air.",
    why: "An actor goes in straight lines, from corner to corner of its clip. Those were found when the clip was made, \
        and the actor, the mark or the level may have moved since. Doors count as open.",
    remedy: "Find the way again, or edit the clip's **Via**. If there is no way, move the mark onto the floor.",
    check: Check::Local(check),
    fixer: Some(Fixer { does: "Finds a way along the floor, if there is one.", make: fix }),
    ..Rule::BASE
};

fn walks(analysis: &Analysis) -> impl Iterator<Item = (&Walk, &Floor)> {
    let program = analysis.program.compiled();
    program.timelines.all.values().flat_map(|timeline| &timeline.walks).filter_map(|walk| {
        let world = &analysis.survey(&program.definition(walk.level).site)?.world;
        (world.fault.is_none() && world.is_whole()).then_some((walk, &*world.chart))
    })
}

fn check(analysis: &Analysis) -> Vec<Problem> {
    let problems = walks(analysis).filter_map(|(walk, floor)| {
        let [x, y, z] = floor.first_stray(&walk.points)?.into();
        let message = format!("this walk leaves the floor near ({x:.1}, {y:.1}, {z:.1})");
        Some(Problem::new(RULE.code, walk.clip.join("plays").join("to"), message))
    });
    problems.collect()
}

fn fix(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let (walk, floor) = walks(analysis).find(|(walk, _)| walk.clip.contains(&problem.site))?;
    let (clip, corners) = (walk.clip.clone(), floor.way(*walk.points.first()?, *walk.points.last()?)?);
    Some(Fix::new(problem, "Find the way along the floor", move |project| {
        let ClipSource::Walk { via, .. } = &mut project.get_mut::<Clip>(&clip)?.plays else { return None };
        *via = corners.iter().map(|corner| (*corner).into()).collect();
        Some(())
    }))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    const LEVEL: &str = r#"Level(id: "l", open_ground: Off, spawn_points: [(id: "s", position: (-4, 0, 4))], objects: [
        (id: "floor", look: Box, solid: true, position: (0, -0.5, 0), scale: (10, 1, 10)),
        (id: "pillar", look: Box, solid: true, position: (0, 2, 0), scale: (2, 4, 2)),
        (id: "knight", position: (-4, 0, 0)), (id: "mark", position: (4, 0, 0))])"#;

    fn walk(via: &str) -> String {
        format!(
            r#"Timeline(id: "t", duration: 5, tracks: [(id: "acting", kind: Clips(actor: Object("knight"), clips: [
                (start: 0, length: 5, plays: Walk(to: "mark", via: [{via}]))]))])"#
        )
    }

    #[test]
    fn a_walk_goes_round_what_is_solid() {
        assert_eq!(problems(&[&walk("(0, 0, 3)"), LEVEL]), [""; 0]);
        let astray = ["walk-off-the-floor at 0.ron › tracks 1 › kind › clips 1 › plays › to"];
        assert_eq!(problems(&[&walk(""), LEVEL]), astray);
        assert_eq!(problems(&[&walk("(0, 2, 3)"), LEVEL]), astray);
        assert!(fixed(&[&walk(""), LEVEL]).contains("via:[("));
    }
}
