use std::collections::BTreeSet;

use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;

use crate::rule::{Fixer, Rule};
use crate::{Analysis, Fix, waivers};

pub const RULE: Rule = Rule {
    code: Code::warning("unused-waiver"),
    summary: "A waiver waives nothing.",
    why: "Its warning is gone, and it would hide the next one. It is not reported while the project has errors, \
        which can hold warnings back.",
    remedy: "Remove it, or correct its `only`.",
    fixer: Some(Fixer { does: "Removes the waiver. `--fix` does so.", make: fix }),
    ..Rule::BASE
};

/// Runs after every other rule, given the waivers that met a warning.
pub fn check(analysis: &Analysis, used: &BTreeSet<&Site>) -> Vec<Problem> {
    if analysis.errors().next().is_some() {
        return Vec::new();
    }
    let idle = waivers::all(&analysis.project).filter(|(site, waiver)| {
        Rule::named(&waiver.code).is_some_and(Rule::can_be_waived)
            && !waiver.reason.trim().is_empty()
            && !used.contains(site)
    });
    let problems = idle.map(|(site, waiver)| {
        let scope = if waiver.only.is_empty() { "here".into() } else { format!("on `{}`", waiver.only) };
        Problem::new(RULE.code, site.join("code"), format!("there is no `{}` {scope} to waive", waiver.code))
    });
    problems.collect()
}

fn fix(_: &Analysis, problem: &Problem) -> Option<Fix> {
    Some(Fix::removal(problem, "Remove the waiver", problem.site.parent()).safe_if(true))
}

#[cfg(test)]
mod tests {
    use throughline_schemas::rename::rename;
    use throughline_schemas::site::Site;

    use crate::rules::{analysed, fixed, problems};
    use crate::{Analysis, waive};

    const FORK: &str = r#"Flow(id: "f", automatic: true, start: "a", states: [
        (id: "a", transitions: [(to: "b", when: After(2)), (to: "c", when: After(1))]), (id: "b"), (id: "c"),
    ], waivers: [])"#;

    fn waived(only: &[&str]) -> String {
        let waivers = only.iter().map(|id| format!(r#"(code: "dead-end", only: "{id}", reason: "It idles."),"#));
        FORK.replace("waivers: [", &format!("waivers: [{}", waivers.collect::<String>()))
    }

    #[test]
    fn a_waiver_is_for_its_whole_asset_or_for_one_thing_in_it() {
        assert_eq!(problems(&[&waived(&[""])]), [""; 0]);
        assert_eq!(problems(&[&waived(&["b"])]), ["dead-end at 0.ron › states 3 › transitions"]);
        assert_eq!(problems(&[&waived(&[""]), &FORK.replace(r#""f""#, r#""g""#)]).len(), 2);
    }

    #[test]
    fn a_waiver_that_meets_no_warning_is_reported_and_removed() {
        let flow = waived(&["a", "b", "b", "c"]);
        assert_eq!(problems(&[&flow]), [1, 3].map(|it| format!("unused-waiver at 0.ron › waivers {it} › code")));
        assert_eq!(fixed(&[&flow]).matches("only").count(), 2);
    }

    #[test]
    fn an_error_that_holds_a_warning_back_leaves_its_waiver_alone() {
        let flow = waived(&[""]).replace(r#"start: "a""#, r#"start: "z""#);
        assert_eq!(problems(&[&flow]), ["unknown-reference at 0.ron › start"]);
    }

    #[test]
    fn waiving_a_problem_leaves_the_others_and_survives_a_rename() {
        let Analysis { mut project, problems, .. } = analysed(&[FORK]);
        assert_eq!(waive(&mut project, &problems[0], " "), None);
        waive(&mut project, &problems[0], "It idles.").unwrap();
        rename(&mut project, &Site::of(&"0.ron".into()).item("states", 1), "idle").unwrap();
        assert_eq!(Analysis::of(project).problems, problems[1..]);
    }
}
