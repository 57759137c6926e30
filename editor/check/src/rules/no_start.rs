use std::collections::BTreeSet;

use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::reflect::{Change, Leaf};

use crate::rule::{Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::NO_START,
    summary: "A quest or a flow has no start.",
    why: "It could never begin.",
    remedy: "Choose the node or the state that it begins at.",
    fixer: Some(Fixer { does: "Starts at the first node or state that nothing leads to.", make: fix }),
    ..Rule::BASE
};

fn fix(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let (kind, id) = analysis.project.at(&problem.site.parent())?.identity()?;
    let program = analysis.program.compiled();
    let states = &program.machines.get(program.graph(kind, id)?).states;
    let targets: BTreeSet<_> = states.values().flat_map(|it| &it.transitions).map(|it| it.to).collect();
    let first = &states.iter().find(|(index, _)| !targets.contains(index))?.1.id;

    let site = problem.site.clone();
    let change = Change::Set(Leaf::Id(analysis.project.at(&site)?.as_id()?.0, first.to_string().into()));
    Some(Fix::new(problem, format!("Start at `{first}`"), move |project| project.change(&site, change)))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    #[test]
    fn a_graph_needs_a_start_and_the_fix_takes_the_one_that_nothing_leads_to() {
        let flow = r#"Flow(id: "f", states: [(id: "b", ends: true), (id: "a", transitions: [(to: "b")])])"#;
        assert_eq!(problems(&[flow]), ["no-start at 0.ron › start"]);
        assert_eq!(problems(&[&flow.replace("states", r#"start: "a", states"#)]), [""; 0]);
        assert!(fixed(&[flow]).contains(r#"start:"a""#));
    }
}
