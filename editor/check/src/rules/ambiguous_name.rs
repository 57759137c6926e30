use std::collections::{BTreeMap, HashMap};

use throughline_runtime::internal::{Compiled, Ix};
use throughline_schemas::content::{Object, Target};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Step;

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("ambiguous-name"),
    summary: "A track looks for a name that two objects have, equally near to its timeline's root.",
    why: "The track takes the nearest, and between equals the first in the level, which changes as the level is \
        edited. Only the timeline's own root is judged, not one that a caller gives.",
    remedy: "Rename one of the objects, choose a root nearer to the right one, or aim the track at the object \
        itself.",
    check: Check::Global(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let program = analysis.program.compiled();
    let (mut by_root, mut problems) = (BTreeMap::new(), Vec::new());
    for (timeline, root) in program.timelines.all.values().filter_map(|it| Some((it, it.root?))) {
        for track in &timeline.tracks {
            let Some(Target::Named(name)) = track.content.keyed().map(|keyed| &keyed.target) else { continue };
            let nearest = by_root.entry(root).or_insert_with(|| nearest_by_name(program, root));
            if let Some([first, second, ..]) = nearest.get(&**name).map(Vec::as_slice) {
                let site = track.cause.site().join("kind").join(Step::PAYLOAD).join("target");
                let message =
                    format!("under `{}`, both `{}` and `{}` are named `{name}`", program.id(root), first.id, second.id);
                problems.push(Problem::new(RULE.code, site, message));
            }
        }
    }
    problems
}

/// For each name at or under a root, the objects that have it at the least depth.
fn nearest_by_name(program: &Compiled, root: Ix<Object>) -> HashMap<&str, Vec<&Object>> {
    let (mut nearest, mut generation) = (HashMap::new(), vec![root]);
    while !generation.is_empty() {
        let mut here: HashMap<_, Vec<_>> = HashMap::new();
        let objects = generation.iter().map(|object| &*program.levels.objects[*object].content);
        objects
            .filter(|it| !nearest.contains_key(it.name()))
            .for_each(|it| here.entry(it.name()).or_default().push(it));
        nearest.extend(here);
        generation = generation.iter().flat_map(|object| &program.levels.objects[*object].children).copied().collect();
    }
    nearest
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn a_name_is_ambiguous_only_between_objects_at_one_depth() {
        let timeline = r#"Timeline(id: "t", duration: 1, root: "door", tracks: [
            (id: "k", kind: Property(target: Named("leaf"), property: Transparency, keys: [(value: Number(0))]))])"#;
        let second_under = |parent| {
            let level = format!(
                r#"Level(id: "l", objects: [(id: "door"), (id: "gate"),
                    (id: "left", name: "leaf", parent: "door"), (id: "right", name: "leaf", parent: "{parent}")])"#
            );
            problems(&[timeline, &level])
        };
        assert_eq!(second_under("door"), ["ambiguous-name at 0.ron › tracks 1 › kind › target"]);
        assert_eq!(second_under("left"), [""; 0]);
        assert_eq!(second_under("gate"), [""; 0]);
    }
}
