use glam::{Vec3, Vec3Swizzles};
use throughline_schemas::content::{Level, Vector};
use throughline_schemas::problem::{Code, Problem};
use throughline_world::Floor;

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("off-the-floor"),
    summary: "A spawn point among solids, or an end of a link, is where nobody can stand.",
    why: "It is in a wall, over the void, or on a patch of less than a square metre that leads nowhere. Players would \
        arrive somewhere else, or be unable to move. A link with such an end leads nowhere.",
    remedy: "Show where one can walk, and move it there. If the floor is missing, tick **Solid** on it.",
    check: Check::Local(check),
    fixer: Some(Fixer { does: "Moves it to the nearest floor that has room to walk.", make: fix }),
    ..Rule::BASE
};

/// In square metres.
const SMALLEST_FLOOR: f32 = 1.0;

fn check(analysis: &Analysis) -> Vec<Problem> {
    let mut problems = Vec::new();
    for survey in analysis.surveys.iter().filter(|it| it.world.fault.is_none() && it.world.is_whole()) {
        let (Some(level), chart) = (analysis.project.get::<Level>(&survey.level), &survey.world.chart) else {
            continue;
        };
        // What has lost its parent is not where it belongs.
        let is_astray = |index| analysis.has_error(&survey.level.item("objects", index).join("parent"));
        if analysis.errors().next().is_some() && (0..level.objects.len()).any(is_astray) {
            continue;
        }
        // Among rooms alone, another rule speaks of spawn points.
        let is_judged = !chart.is_plain() || chart.patches().next().is_none();
        for (index, spawn) in level.spawn_points.iter().enumerate().filter(|_| is_judged) {
            if !has_floor(chart, spawn.position.into()) {
                let site = survey.level.item("spawn_points", index).join("position");
                problems.push(Problem::new(RULE.code, site, format!("there is no floor to walk on at `{}`", spawn.id)));
            }
        }
        for (index, link) in level.links.iter().enumerate() {
            for (field, end, point) in [("position", "start", link.position), ("to", "end", link.to)] {
                if chart.landing(point.into()).is_none() {
                    let message = format!("there is no floor at the {end} of `{}`", link.id);
                    problems.push(Problem::new(RULE.code, survey.level.item("links", index).join(field), message));
                }
            }
        }
    }
    problems
}

fn has_floor(chart: &Floor, feet: Vec3) -> bool {
    let (spot, body) = (chart.nearest(feet), chart.body());
    spot.position.xz().distance(feet.xz()) <= 2.0 * body.radius
        && (-body.step..=body.height).contains(&(feet.y - spot.position.y))
        && spot.patch.is_some_and(|patch| chart.leads_to_area(patch, SMALLEST_FLOOR))
}

fn fix(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let (site, floor) = (problem.site.clone(), analysis.survey(&problem.site.truncated(0))?.world.floor.clone());
    floor.patches().next()?;
    Some(Fix::new(problem, "Move it onto the floor", move |project| {
        let position = project.get_mut::<Vector>(&site)?;
        let spot = floor.nearest_on((*position).into(), |patch, _| floor.leads_to_area(patch, SMALLEST_FLOOR))?;
        *position = ((spot.position * 100.0).round() / 100.0).into();
        Some(())
    }))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    fn level(spawn: &str, more: &str) -> String {
        format!(
            r#"Level(id: "l", open_ground: Off, {more} spawn_points: [(id: "s", position: {spawn})], objects: [
                (id: "floor", look: Box, solid: true, position: (0, -0.5, 0), scale: (10, 1, 10)),
                (id: "block", look: Box, solid: true, position: (3, 2, 0), scale: (3, 4, 3))])"#
        )
    }

    #[test]
    fn a_spawn_point_needs_a_floor_and_is_moved_to_one() {
        assert_eq!(problems(&[&level("(0, 0.3, 0)", "")]), [""; 0]);
        for spawn in ["(9, 0, 0)", "(3, 0, 0)", "(0, -3, 0)"] {
            assert_eq!(
                problems(&[&level(spawn, "")]),
                ["off-the-floor at 0.ron › spawn_points 1 › position"],
                "{spawn}"
            );
        }
        assert!(fixed(&[&level("(-9, 0, 1)", "")]).contains("position:(-4.85,0.0,1.0)"));
    }

    #[test]
    fn each_end_of_a_link_needs_a_floor() {
        let links = r#"links: [(id: "leap", to: (0, 0, 12))],"#;
        assert_eq!(problems(&[&level("(0, 0, 0)", links)]), ["off-the-floor at 0.ron › links 1 › to"]);
    }
}
