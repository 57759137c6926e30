use std::collections::BTreeSet;

use throughline_schemas::id::Kind;
use throughline_schemas::problem::{Code, Problem};

use crate::rule::{Check, Rule};
use crate::{Analysis, ways};

pub const RULE: Rule = Rule {
    code: Code::warning("unreachable-level"),
    summary: "Nothing leads to a level.",
    why: "Players begin in the start level, and get to another only when an effect sends them to one of its spawn \
        points. A way that begins in a level which they cannot get to does not count. Conditions are not judged.",
    remedy: "Place the library's `level_exit` in another level, or add a `Teleport` to one of this level's spawn points. \
        If the game's own code takes players there, or the level is only for trying things, waive this.",
    check: Check::Global(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let program = analysis.program.compiled();
    // An effect that is at fault may be the way.
    if analysis.errors().next().is_some() {
        return Vec::new();
    }
    let (ways, mut reached) = (ways(program), BTreeSet::from([program.levels.start]));
    while let Some(way) =
        ways.iter().find(|it| !reached.contains(&it.to) && it.from.is_none_or(|it| reached.contains(&it)))
    {
        reached.insert(way.to);
    }
    let levels = program.levels.all.indices().zip(analysis.names().all(&Kind::Level.into()));
    let problems = levels.filter(|(index, _)| !reached.contains(index)).map(|(_, level)| {
        Problem::new(RULE.code, level.site.join("id"), format!("nothing leads to the level `{}`", level.name))
    });
    problems.collect()
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    fn level(id: &str, effects: &str) -> String {
        format!(
            r#"Level(id: "{id}", spawn_points: [(id: "{id}_in")], objects: [(id: "{id}_gate", interactions: [(id: "go", on: Click, effects: [{effects}])])])"#
        )
    }

    #[test]
    fn a_way_counts_only_from_a_level_that_players_get_to() {
        let (home, mine, cave) =
            (level("home", ""), level("mine", r#"Teleport("cave_in")"#), level("cave", r#"Teleport("mine_in")"#));
        assert_eq!(
            problems(&[&home, &mine, &cave]),
            ["unreachable-level at 1.ron › id", "unreachable-level at 2.ron › id"]
        );
        assert_eq!(problems(&[&level("home", r#"Teleport("cave_in")"#), &mine, &cave]), [""; 0]);
    }

    #[test]
    fn a_way_goes_on_through_timelines_and_conversations() {
        let ride = r#"Timeline(id: "ride", duration: 1, on_end: [Talk("guard")])"#;
        let talk = r#"Dialogue(id: "d", sections: [(id: "guard", rows: [(is: Do(Teleport("mine_in")))])])"#;
        let start = r#"RunTimeline(timeline: "ride")"#;
        assert_eq!(problems(&[&level("home", start), &level("mine", ""), ride, talk]), [""; 0]);
        assert_eq!(
            problems(&[&level("home", ""), &level("mine", start), ride, talk]),
            ["unreachable-level at 1.ron › id"]
        );
    }
}
