use throughline_schemas::content::{Effect, Mission, Missions};
use throughline_schemas::id::Kind;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("mission-never-started"),
    summary: "Nothing starts a mission.",
    why: "It does not start by itself, and no effect starts it, so players never get it, or any mission that waits for it.",
    remedy: "Add a Start mission effect, or make it `automatic`. If the game's own code starts it, waive this.",
    check: Check::Global(check),
    fixer: Some(Fixer { does: "Makes it start as soon as it is available.", make: fix }),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let (project, mut waiting) = (&analysis.project, Vec::new());
    for (site, missions) in project.all::<Missions>() {
        let manual = missions.missions.iter().enumerate().filter(|(_, it)| !it.automatic);
        waiting.extend(manual.map(|(index, it)| (site.item("missions", index), &it.id)));
    }
    if waiting.is_empty() {
        return Vec::new();
    }
    for holder in analysis.mentions.assets_with(Kind::Mission).filter_map(|file| project.at(&Site::of(file))) {
        holder.for_each_leaf(&mut |path, _| {
            let effect = path.split_last().and_then(|(_, outer)| holder.at(outer)?.downcast::<Effect>());
            if let Some(Effect::StartMission(started)) = effect {
                waiting.retain(|(_, id)| *id != started);
            }
        });
    }
    let message = |id| format!("nothing starts `{id}`: add a Start mission effect, or make it automatic");
    let doubtless = waiting.into_iter().filter(|(_, id)| !analysis.doubts.cover(Kind::Mission, id));
    doubtless.map(|(site, id)| Problem::new(RULE.code, site.join("automatic"), message(id))).collect()
}

fn fix(_: &Analysis, problem: &Problem) -> Option<Fix> {
    let mission = problem.site.parent();
    Some(Fix::new(problem, "Start it as soon as it is available", move |project| {
        project.get_mut::<Mission>(&mission).map(|mission| mission.automatic = true)
    }))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    const MISSIONS: &str = r#"Missions(id: "m", missions: [(id: "a", objective: Conditions([Expression("true")]))])"#;

    #[test]
    fn a_mission_needs_an_effect_to_start_it_unless_it_is_automatic() {
        assert_eq!(problems(&[MISSIONS]), ["mission-never-started at 0.ron › missions 1 › automatic"]);
        assert!(fixed(&[MISSIONS]).contains("automatic:true"));
        assert_eq!(problems(&[MISSIONS, r#"RuleSet(id: "r", effects: [StartMission("a")])"#]), [""; 0]);
    }
}
