use std::collections::{BTreeSet, HashSet};

use throughline_schemas::content::{Mission, Object, Objective, tag_matches};
use throughline_schemas::id::{Id, Kind};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::{Site, Step};

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::error("missing-mission-part"),
    summary: "A mission needs a piece, a slot, a key or a seal that players will not find.",
    why: "It is in no level that is played, or is a debug object, so the mission can never be finished.",
    remedy: "Place the object in the level that is played, give it the tag, or clear `debug` on it and its parents.",
    check: Check::Global(check),
    fixer: Some(Fixer {
        does: "Changes a tag to the one that is suggested. `--fix` does so where only capitals differ.",
        make: Fix::respelling,
    }),
    ..Rule::BASE
};

enum Part<'a> {
    Named(&'a Id<Object>),
    Tagged(&'a str),
}

fn check(analysis: &Analysis) -> Vec<Problem> {
    let ids: HashSet<&str> = analysis.shipped_objects().map(|it| &*it.id).collect();
    let tags: BTreeSet<&str> = analysis.shipped_objects().flat_map(|it| &it.tags).map(String::as_str).collect();
    let lack = |(site, part)| match part {
        // An id that names nothing at all is the compiler's to report.
        Part::Named(id) => {
            (analysis.names().site(&Kind::Object.into(), id).is_some() && !ids.contains(&**id)).then(|| {
                Problem::new(
                    RULE.code,
                    site,
                    format!("`{id}` is a debug object, or is not in the level that is played"),
                )
            })
        }
        Part::Tagged(wanted) => {
            (!tags.contains(wanted) && !tags.iter().any(|tag| tag_matches(tag, wanted))).then(|| {
                let message = format!("no object of the level that is played is tagged `{wanted}`");
                Problem::new(RULE.code, site, message).suggesting(wanted, tags.iter().copied())
            })
        }
    };
    let missions = analysis.missions().filter(|_| analysis.knows_the_played_level());
    missions.flat_map(|(site, mission)| parts(mission, &site)).filter_map(lack).collect()
}

fn parts<'a>(mission: &'a Mission, site: &Site) -> Vec<(Site, Part<'a>)> {
    let (objective, seal) = (site.join("objective"), site.join("seal"));
    let mut parts = Vec::new();
    match &mission.objective {
        Objective::Click(target) => parts.push((objective.join(Step::PAYLOAD), Part::Named(target))),
        Objective::KeyOnLock { key, lock } => {
            parts.extend([(objective.join("key"), Part::Named(key)), (objective.join("lock"), Part::Named(lock))]);
        }
        Objective::Match { pairs, .. } => {
            for (index, pair) in pairs.iter().enumerate() {
                let site = objective.item("pairs", index);
                parts.extend([
                    (site.join("piece"), Part::Tagged(&pair.piece)),
                    (site.join("slot"), Part::Tagged(&pair.slot)),
                ]);
            }
        }
        Objective::Dress { target, items } => {
            parts.push((objective.join("target"), Part::Named(target)));
            parts.extend(
                items.iter().enumerate().map(|(index, tag)| (objective.item("items", index), Part::Tagged(tag))),
            );
        }
        Objective::Conditions(_) => {}
    }
    if let Some(it) = &mission.seal {
        parts.extend([(seal.join("object"), Part::Named(&it.object)), (seal.join("place"), Part::Named(&it.place))]);
    }
    parts
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    fn of(mission: &str) -> Vec<String> {
        let level = r#"Level(id: "l", spawn_points: [(id: "s")], objects: [
            (id: "cup", tags: ["cup"]), (id: "shelf", tags: ["shelf"]), (id: "kit", debug: true), (id: "spare", parent: "kit", tags: ["spare"]),
        ])"#;
        let found =
            problems(&[&format!(r#"Missions(id: "all", missions: [(id: "m", automatic: true, {mission})])"#), level]);
        found.iter().map(|problem| problem.replace(" at 0.ron › missions 1 ›", "")).collect()
    }

    #[test]
    fn every_tag_needs_an_object() {
        assert_eq!(of(r#"objective: Match(pairs: [(piece: "cup", slot: "shelf")])"#), [""; 0]);
        let pairs = r#"objective: Match(pairs: [(piece: "cap", slot: "shelf"), (piece: "cup", slot: "hook")])"#;
        let expected = ["objective › pairs 1 › piece", "objective › pairs 2 › slot"];
        assert_eq!(of(pairs), expected.map(|site| format!("missing-mission-part {site}")));
        let dress = r#"objective: Dress(target: "shelf", items: ["cup", "spare"])"#;
        assert_eq!(of(dress), ["missing-mission-part objective › items 2"]);
    }

    #[test]
    fn a_key_or_a_seal_must_be_in_the_released_game() {
        assert_eq!(
            of(r#"objective: KeyOnLock(key: "spare", lock: "shelf")"#),
            ["missing-mission-part objective › key"]
        );
        let seal = r#"objective: Click("cup"), seal: (object: "kit", place: "shelf")"#;
        assert_eq!(of(seal), ["missing-mission-part seal › object"]);
    }

    #[test]
    fn a_key_that_does_not_exist_is_one_problem() {
        assert_eq!(of(r#"objective: KeyOnLock(key: "lost", lock: "shelf")"#), ["unknown-reference objective › key"]);
    }
}
