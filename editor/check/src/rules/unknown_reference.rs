use std::sync::Arc;

use throughline_schemas::Project;
use throughline_schemas::content::{Declarations, Dialogue, Function, Section, ValueType};
use throughline_schemas::id::{self, Kind};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;

use crate::rule::{Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::UNKNOWN_REFERENCE,
    summary: "A reference names nothing, or nothing is chosen.",
    why: "It is misspelt, or what it named was deleted or renamed by hand. Names in expressions and in playtests \
        count, as do tags and attributes.",
    remedy: "Choose something that exists, or make it. Renaming in the editor takes references along.",
    fixer: Some(Fixer {
        does: "Changes it to the name that is suggested, which `--fix` does where only capitals differ. With no \
            suggestion, adds an empty section for a jump to lead to, or declares a function as variadic and giving a number.",
        make: fix,
    }),
    ..Rule::BASE
};

fn fix(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    Fix::respelling(analysis, problem)
        .or_else(|| new_section(analysis, problem))
        .or_else(|| new_function(analysis, problem))
}

fn new_section(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let (kind, name) = analysis.project.at(&problem.site)?.as_id()?;
    let (dialogue, name) = (problem.site.truncated(0), name.to_owned());
    if kind != Kind::Section || !id::is_well_formed(&name) || analysis.project.get::<Dialogue>(&dialogue).is_none() {
        return None;
    }
    Some(Fix::new(problem, format!("Add the section `{name}`"), move |project| {
        // The fix of another jump may have added it.
        if !project.all::<Dialogue>().flat_map(|(_, it)| &it.sections).any(|section| *section.id == *name) {
            let section = Section { id: name.into(), ..Section::default() };
            project.get_mut::<Dialogue>(&dialogue)?.sections.push(Arc::new(section));
        }
        Some(())
    }))
}

fn new_function(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let name = analysis.call_at(problem).filter(|call| call.culprit.is_none())?.function;
    Some(Fix::new(problem, format!("Declare `{name}` as one of the game's functions"), move |project| {
        if !project.all::<Declarations>().flat_map(|(_, it)| &it.functions).any(|function| *function.id == *name) {
            let function =
                Function { id: name.into(), variadic: true, returns: ValueType::Number, ..Function::default() };
            let site = first_declarations(project)?;
            project.get_mut::<Declarations>(&site)?.functions.push(function);
        }
        Some(())
    }))
}

/// They are made if there are none.
fn first_declarations(project: &mut Project) -> Option<Site> {
    if project.all::<Declarations>().next().is_none() {
        let declarations = Declarations { id: "declarations".into(), ..Declarations::default() };
        project.assets.entry("declarations.ron".into()).or_insert(declarations.into());
    }
    project.all::<Declarations>().next().map(|(site, _)| site)
}

#[cfg(test)]
mod tests {
    use crate::rules::{analysed, fixed, problems};

    const NAMES: &str =
        r#"Declarations(id: "d", variables: [(id: "gold", holds: Int(), set_by_game: true)], signals: [(id: "bell")])"#;

    #[test]
    fn a_reference_needs_something_of_its_own_kind() {
        let raising = |id| problems(&[NAMES, &format!(r#"RuleSet(id: "r", effects: [RaiseSignal("{id}")])"#)]);
        assert_eq!(raising("bell"), [""; 0]);
        for id in ["bel", "gold", ""] {
            assert_eq!(raising(id), ["unknown-reference at 1.ron › effects 1"]);
        }
    }

    #[test]
    fn the_fix_respells_fields_expressions_and_commands() {
        let test = r#"Playtest(id: "p", steps: [Do("signal bel"), Expect(Expression("gol + golds > gol"))])"#;
        let text = fixed(&[NAMES, test, r#"RuleSet(id: "r", effects: [RaiseSignal("belll")])"#]);
        assert!(
            ["signalbell", "gold+gold>gold", r#"RaiseSignal("bell")"#].iter().all(|it| text.contains(it)),
            "{text}"
        );
    }

    #[test]
    fn a_missing_section_or_function_is_made_once_however_often_it_is_named() {
        let talk = r#"Dialogue(id: "d", sections: [(id: "s", entry: true, rows: [
            (is: If(Expression("wealth() > wealth(1)"))), (indent: 1, is: Jump(Section("cellar"))),
            (is: Jump(Section("cellar")))])])"#;
        let text = fixed(&[talk]);
        assert_eq!([r#"id:"cellar""#, r#"id:"wealth",variadic:true"#].map(|it| text.matches(it).count()), [1, 1]);
    }

    #[test]
    fn only_a_slip_of_capitals_is_safe_to_fix_and_a_far_name_has_no_fix() {
        let safety = |id| {
            let analysis = analysed(&[NAMES, &format!(r#"RuleSet(id: "r", effects: [RaiseSignal("{id}")])"#)]);
            analysis.fix(&analysis.problems[0]).map(|fix| fix.safe)
        };
        assert_eq!(["Bell", "bel", "trumpet"].map(safety), [Some(true), Some(false), None]);
    }
}
