use throughline_runtime::internal::{Domain, Plurals};
use throughline_schemas::content::{Dialogue, Variable};
use throughline_schemas::phrase::{self, Part, Property, Switch};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::{Site, Step};

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("missing-case"),
    summary: "A `plural`, an `ordinal` or a `select` lacks a case that can come up.",
    why: "Players get the wording for `other`, which is wrong for that number, or with none, a gap in the line. A \
          plural needs each case that its language has for the whole numbers up to 200. A `select` by an enum, or by \
          true or false, needs a case for each value, or else `other`.",
    remedy: "Add the case that is named.",
    related: "this is the source",
    check: Check::Local(check),
    ..Rule::BASE
};

/// Past this there are only cases for millions, for which `other` does.
const MOST: u32 = 200;

fn check(analysis: &Analysis) -> Vec<Problem> {
    let mut problems = analysis.judge_translations(|site, entry, _| {
        let language = analysis.project.at(&site.truncated(0))?.identity()?.1;
        judge(analysis, &entry.text.0, language, || site.join("text"))
    });
    let language = analysis.project.language();
    for (site, dialogue) in analysis.project.all::<Dialogue>() {
        for (index, section) in dialogue.sections.iter().enumerate() {
            for (row, line) in section.rows.iter().enumerate().filter_map(|(at, row)| Some((at, row.is.line()?))) {
                let site =
                    || site.item("sections", index).item("rows", row).join("is").join(Step::PAYLOAD).join("text");
                problems.extend(judge(analysis, &line.text.0, language, site));
            }
        }
    }
    problems
}

fn judge(analysis: &Analysis, text: &str, language: &str, site: impl Fn() -> Site) -> Option<Problem> {
    if !text.contains('[') {
        return None;
    }
    let message = phrase::parse(text).ok()?.iter().find_map(|part| match part {
        Part::Switch(switch) => lack(analysis, text, switch, language),
        _ => None,
    })?;
    Some(Problem::new(RULE.code, site(), message))
}

fn lack(analysis: &Analysis, text: &str, switch: &Switch, language: &str) -> Option<String> {
    let has = |case: &str| switch.cases.iter().any(|(own, _)| own.eq_ignore_ascii_case(case));
    let Property::Value(value) = &switch.value else { return None };
    if let Some(plurals) = Plurals::of(language, switch.by) {
        let mut lacking = Vec::<(&str, u32)>::new();
        for number in 0..=MOST {
            let case = plurals.category(&number.to_string())?;
            if !has(case) && lacking.iter().all(|(known, _)| *known != case) {
                lacking.push((case, number));
            }
        }
        let lacking = Vec::from_iter(lacking.iter().map(|(case, number)| format!("`{case}`, as for {number}")));
        return (!lacking.is_empty())
            .then(|| format!("in `{language}` this needs the case {}", lacking.join(", and ")));
    }
    let (program, name) = (analysis.program.compiled(), text[value.clone()].trim());
    let slot = program.declared.variables[program.find::<Variable>(name).filter(|_| !has("other"))?];
    let missing = match &program.slots[slot].domain {
        Domain::Bool => ["true", "false"].into_iter().find(|case| !has(case))?,
        Domain::Cases(cases) => cases.iter().find(|case| !has(case))?,
        Domain::Int(..) | Domain::Number(..) | Domain::Text => return None,
    };
    Some(format!("this has no case for when `{name}` is `{missing}`, nor one called `other`"))
}

#[cfg(test)]
mod tests {
    use crate::rules::{analysed, problems};

    const NAMES: &str = r#"Declarations(id: "n", variables: [
        (id: "n", holds: Int(), set_by_game: true), (id: "met", holds: Bool(), set_by_game: true)])"#;

    fn saying(text: &str) -> String {
        format!(r#"Dialogue(id: "d", sections: [(id: "s", entry: true, rows: [(is: Say(id: "a", text: "{text}"))])])"#)
    }

    #[test]
    fn a_plural_has_the_cases_of_its_own_language() {
        let source = "[plural value={n} one=key other=keys/]";
        let translated = |language: &str, cases: &str| {
            let entry = format!(r#"(of: "a", source: "{source}", text: "[plural value={{n}} {cases}/]")"#);
            analysed(&[NAMES, &saying(source), &format!(r#"Translation(id: "{language}", texts: [{entry}])"#)]).problems
        };
        let lack = |language, cases| translated(language, cases).into_iter().find(|it| it.code == super::RULE.code);
        let message = lack("ru", "one=a other=b").unwrap().message;
        assert_eq!(message, "in `ru` this needs the case `many`, as for 0, and `few`, as for 2");
        assert_eq!(
            [lack("ru", "one=a few=b many=c"), lack("fr", "one=a other=b"), lack("ja", "other=a")],
            [None, None, None]
        );
        let ordinal = saying("[ordinal value={n} one=st two=nd other=th/]");
        assert_eq!(problems(&[NAMES, &ordinal]), ["missing-case at 1.ron › sections 1 › rows 1 › is › text"]);
    }

    #[test]
    fn a_select_has_every_value_or_other() {
        let faults = |cases| problems(&[NAMES, &saying(&format!("[select value={{met}} {cases}/]"))]).len();
        assert_eq!(["true=a", "true=a false=b", "true=a other=b"].map(faults), [1, 0, 0]);
    }
}
