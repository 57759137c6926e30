//! The level that is played has rooms but does not say where players begin.

use throughline_schemas::problem::{Code, Problem};

use crate::Analysis;

const CODE: Code = Code::warning("no-spawn-point");

pub fn check(analysis: &Analysis) -> Vec<Problem> {
    let lacking =
        analysis.project.start_level().filter(|(_, level)| level.spawn_points.is_empty() && !level.rooms.is_empty());
    let message = "this level has no spawn point, so players begin in the room nearest to its origin";
    lacking.map(|(site, _)| Problem::new(CODE, site.join("id"), message)).into_iter().collect()
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn only_the_start_level_needs_a_spawn_point() {
        let (bare, other) = (r#"Level(id: "a", rooms: [(id: "r")])"#, r#"Level(id: "b", spawn_points: [(id: "s")])"#);
        assert_eq!(problems(&[bare, other]), ["no-spawn-point at 0.ron › id"]);
        assert_eq!(problems(&[other, bare]), [""; 0]);
    }
}
