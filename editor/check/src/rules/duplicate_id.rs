use throughline_schemas::problem::{Code, Problem};

use crate::rule::{Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::DUPLICATE_ID,
    summary: "Two things of one kind have the same id.",
    why: "Nobody can tell which of them a reference or a save game means. An id is unique within its kind, across \
        all files. Those of nodes, tracks, hooks and the like need only be unique within what holds them.",
    remedy: "Rename one of them, or delete it.",
    related: "first defined here",
    fixer: Some(Fixer {
        does: "Numbers the later one. References stay with the first, so `--fix` does so only where there are none, and \
            both are in one file. Of two files, it cannot know which is the copy.",
        make: fix,
    }),
    ..Rule::BASE
};

fn fix(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let (kind, taken) = analysis.project.at(&problem.site)?.as_id()?;
    let is_in_one_file = problem.related.as_ref().is_some_and(|first| first.file == problem.site.file);
    let safe = is_in_one_file && !analysis.mentions.include(kind, taken);
    Some(Fix::renaming(problem, "Add a number to this id", taken.into()).safe_if(safe))
}

#[cfg(test)]
mod tests {
    use crate::rules::{analysed, fixed, problems};

    const HOUSE: &str =
        r#"Level(id: "house", objects: [(id: "door")], volumes: [(id: "door", shape: Sphere(radius: 1))])"#;

    #[test]
    fn an_id_is_unique_within_its_kind_across_files() {
        assert_eq!(problems(&[HOUSE]), [""; 0]);
        let shed = r#"Level(id: "shed", objects: [(id: "door"), (id: "door")])"#;
        assert_eq!(problems(&[HOUSE, shed]), [1, 2].map(|it| format!("duplicate-id at 1.ron › objects {it} › id")));
        let first = analysed(&[HOUSE, shed]).problems[1].related.clone();
        assert_eq!(first.unwrap().to_string(), "0.ron › objects 1 › id");
        assert!(fixed(&[HOUSE, shed]).contains(r#"(id:"door_2")"#));
    }

    #[test]
    fn a_node_is_unique_only_within_its_quest() {
        let quest = r#"Quest(id: "q", start: "a", nodes: [(id: "a", ends: Success)])"#;
        assert_eq!(problems(&[quest, &quest.replace(r#""q""#, r#""r""#)]), [""; 0]);
        assert_eq!(problems(&[&quest.replace("[", r#"[(id: "a"), "#)]), ["duplicate-id at 0.ron › nodes 2 › id"]);
    }

    #[test]
    fn renaming_is_safe_only_within_one_file_and_where_nothing_refers_to_the_id() {
        let is_safe = |objects: &str| {
            let analysis = analysed(&[HOUSE, &format!(r#"Level(id: "shed", objects: [{objects}])"#)]);
            analysis.fix(&analysis.problems[0]).unwrap().safe
        };
        assert!(is_safe(r#"(id: "saw"), (id: "saw")"#));
        assert!(!is_safe(r#"(id: "saw"), (id: "saw"), (id: "blade", parent: "saw")"#));
        assert!(!is_safe(r#"(id: "door")"#));
    }
}
