use throughline_schemas::problem::Code;

use crate::rule::Rule;

pub const RULE: Rule = Rule {
    code: Code::CYCLE,
    summary: "Something depends on itself.",
    why: "An object is its own ancestor, a timeline is nested in itself, a quest returns to a node, or tasks or \
        missions wait for each other. A cycle is reported once, at the link that closes it.",
    remedy: "Remove one of its links. What is meant to go round belongs in a flow, or in a looping timeline.",
    ..Rule::BASE
};

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn a_ring_of_parents_is_one_problem() {
        let level = r#"Level(id: "l", objects: [(id: "a", parent: "b"), (id: "b", parent: "c"), (id: "c")])"#;
        assert_eq!(problems(&[level]), [""; 0]);
        let ring = level.replace(r#"(id: "c")"#, r#"(id: "c", parent: "a")"#);
        assert_eq!(problems(&[&ring]), ["cycle at 0.ron › objects 3 › parent"]);
    }
}
