use std::collections::HashSet;

use throughline_schemas::content::Level;
use throughline_schemas::problem::{Code, Problem};

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("node-gone"),
    summary: "An object came from a node that its level's glTF file no longer has.",
    why: "The artist has renamed or removed the node. The object was kept because something is built on it, but it \
        no longer follows the file.",
    remedy: "In the Problems panel, rebind it to another node or keep it as your own. Or delete it.",
    check: Check::Local(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (site, Level { scene, link, objects, .. }) in analysis.project.all() {
        let gone: HashSet<&str> = link.nodes.iter().filter(|node| node.gone).map(|node| &*node.object).collect();
        for (index, object) in objects.iter().enumerate().filter(|(_, object)| gone.contains(&*object.id)) {
            let message = format!("`{}` is no longer in {scene}: rebind it to another node, or delete it", object.id);
            problems.push(Problem::new(RULE.code, site.item("objects", index).join("id"), message));
        }
    }
    problems
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn a_gone_node_is_a_problem_until_its_object_is_deleted() {
        let level = r#"Level(id: "l", spawn_points: [(id: "s")], objects: [(id: "here"), (id: "lost")], link: (nodes: [
            (object: "here"), (object: "lost", gone: true), (object: "deleted", gone: true)]))"#;
        assert_eq!(problems(&[level]), ["node-gone at 0.ron › objects 2 › id"]);
    }
}
