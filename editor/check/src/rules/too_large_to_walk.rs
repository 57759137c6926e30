use throughline_schemas::problem::{Code, Problem};

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("too-large-to-walk"),
    summary: "A level's solids cover more ground than can be baked.",
    why: "Nobody can walk in it, in the preview or in a proof. The usual cause is a sky or a far landscape that was \
        imported as solid, or a scene in centimetres.",
    remedy: "Untick **Solid** on what nobody walks on, or export the scene in metres.",
    check: Check::Local(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let faults = analysis.surveys.iter().filter_map(|survey| Some((&survey.level, survey.world.fault.as_ref()?)));
    faults.map(|(level, fault)| Problem::new(RULE.code, level.join("id"), fault.clone())).collect()
}

#[cfg(test)]
mod tests {
    use crate::rules::analysed;

    #[test]
    fn the_solid_that_reaches_furthest_is_named() {
        let level = r#"Level(id: "l", objects: [(id: "crate", look: Box, solid: true),
            (id: "sky", look: Sphere, solid: true, scale: (9000, 9000, 9000))])"#;
        let problems = analysed(&[level]).problems;
        assert_eq!(Vec::from_iter(problems.iter().map(|it| it.code.name)), ["too-large-to-walk"]);
        assert!(problems[0].message.contains("`sky` reaches the furthest"), "{}", problems[0].message);
    }
}
