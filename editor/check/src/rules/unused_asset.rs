use throughline_schemas::id::Kind;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("unused-asset"),
    summary: "Nothing uses an asset.",
    why: "It is left over, or whatever should start it was never wired up. Any mention from another asset counts, \
        even a playtest's or an import's. What runs by itself needs none.",
    remedy: "Use it or delete it. If the game's own code starts it, waive this.",
    check: Check::Global(check),
    fixer: Some(Fixer { does: "Deletes the asset.", make: Fix::deletion }),
    ..Rule::BASE
};

/// These take effect by being there. What is unused of a dialogue is reported as unreachable. Models and
/// prefabs come in kits, of which most pieces wait to be placed.
const STANDING: [Kind; 12] = [
    Kind::Character,
    Kind::VoiceOver,
    Kind::Prefab,
    Kind::Model,
    Kind::Dialogue,
    Kind::Translation,
    Kind::Declarations,
    Kind::Level,
    Kind::Missions,
    Kind::Playtest,
    Kind::Agent,
    Kind::Board,
];

fn check(analysis: &Analysis) -> Vec<Problem> {
    let problems = analysis.project.assets.iter().filter_map(|(file, asset)| {
        let (kind, id) = asset.identity()?;
        let site = Site::of(file);
        let runs_by_itself = STANDING.contains(&kind) || analysis.project.get(&site.join("automatic")) == Some(&true);
        (!runs_by_itself && analysis.is_unmentioned(kind, id))
            .then(|| Problem::new(RULE.code, site.join("id"), format!("nothing uses the {} `{id}`", kind.noun())))
    });
    problems.collect()
}

#[cfg(test)]
mod tests {
    use crate::rules::{all_problems, fixed};

    const FADE: &str = r#"Timeline(id: "fade", duration: 1, on_end: [RunTimeline(timeline: "fade")])"#;

    fn starter(timeline: &str) -> String {
        format!(
            r#"Quest(id: "q", start: "a", nodes: [(id: "a", ends: Success, on_enter: [RunTimeline(timeline: "{timeline}")])])"#
        )
    }

    #[test]
    fn an_asset_needs_a_user_other_than_itself() {
        assert_eq!(all_problems(&[FADE]), ["unused-asset at 0.ron › id"]);
        assert_eq!(all_problems(&[FADE, &starter("fade")]), [""; 0]);
        assert_eq!(all_problems(&[FADE, r#"Playtest(id: "p", steps: [Do("run fade")])"#]), [""; 0]);
        assert!(!fixed(&[FADE]).contains("fade"));
    }

    #[test]
    fn a_quest_that_does_not_start_by_itself_needs_a_user() {
        let manual = starter("fade").replace("start:", "automatic: false, start:");
        assert_eq!(all_problems(&[FADE, &manual]), ["unused-asset at 1.ron › id"]);
    }

    #[test]
    fn a_broken_reference_does_not_leave_its_target_unused_but_others_are_still_reported() {
        let [broken, spare] =
            ["unknown-reference at 1.ron › nodes 1 › on_enter 1 › timeline", "unused-asset at 2.ron › id"];
        for typed in ["fdae", "something_else"] {
            assert_eq!(all_problems(&[FADE, &starter(typed), r#"RuleSet(id: "spare")"#]), [broken, spare]);
        }
    }
}
