use throughline_schemas::content::Waiver;
use throughline_schemas::id::closest;
use throughline_schemas::problem::{Code, Problem};

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix, waivers};

pub const RULE: Rule = Rule {
    code: Code::warning("invalid-waiver"),
    summary: "A waiver gives no reason, or names a code that cannot be waived.",
    why: "The reason is what lets the next person tell a decision from an oversight. Errors cannot be waived, and \
        nor can the warnings about waivers.",
    remedy: "Say why the warning is acceptable, and give its code as `check` prints it.",
    check: Check::Local(check),
    fixer: Some(Fixer {
        does: "Changes a misspelt code to the one that is suggested. `--fix` does so where only capitals differ.",
        make: Fix::respelling,
    }),
    ..Rule::BASE
};

fn codes() -> impl Iterator<Item = &'static str> {
    super::ALL.iter().map(|rule| rule.code.name)
}

/// The rule that a waiver names, or most likely means to.
pub fn meant_rule(waiver: &Waiver) -> Option<&'static Rule> {
    Rule::named(&waiver.code).or_else(|| Rule::named(closest(&waiver.code, codes())?))
}

fn check(analysis: &Analysis) -> Vec<Problem> {
    let problems = waivers::all(&analysis.project).filter_map(|(site, Waiver { code, reason, .. })| {
        let problem = |field, message: String| Problem::new(RULE.code, site.join(field), message);
        match Rule::named(code) {
            None => Some(problem("code", format!("there is no code `{code}`")).suggesting(code, codes())),
            Some(rule) if !rule.can_be_waived() => Some(problem("code", format!("`{code}` cannot be waived"))),
            Some(_) => reason.trim().is_empty().then(|| problem("reason", format!("say why `{code}` is waived"))),
        }
    });
    problems.collect()
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    fn stuck(waiver: &str) -> String {
        format!(r#"Flow(id: "f", start: "a", states: [(id: "a")], waivers: [({waiver})])"#)
    }

    #[test]
    fn a_waiver_needs_a_reason() {
        assert_eq!(problems(&[&stuck(r#"code: "dead-end", reason: "It idles.""#)]), [""; 0]);
        for waiver in [r#"code: "dead-end""#, r#"code: "dead-end", reason: " ""#] {
            assert_eq!(problems(&[&stuck(waiver)]), ["invalid-waiver at 0.ron › waivers 1 › reason"]);
        }
    }

    #[test]
    fn a_misspelt_code_is_one_problem() {
        let flow = stuck(r#"code: "dead_end", reason: "It idles.""#);
        assert_eq!(problems(&[&flow]), ["invalid-waiver at 0.ron › waivers 1 › code"]);
        assert!(fixed(&[&flow]).contains(r#"code:"dead-end""#));
    }

    #[test]
    fn an_error_cannot_be_waived() {
        let flow = r#"Flow(id: "f", waivers: [(code: "no-start", reason: "Later.")])"#;
        assert_eq!(problems(&[flow]), ["no-start at 0.ron › start", "invalid-waiver at 0.ron › waivers 1 › code"]);
    }
}
