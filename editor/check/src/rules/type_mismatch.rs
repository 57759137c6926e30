use throughline_schemas::content::Function;
use throughline_schemas::id::Kind;
use throughline_schemas::problem::{Code, Problem};

use crate::rule::{Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::TYPE_MISMATCH,
    summary: "A value is not of the type that its place needs.",
    why: "Nothing is converted silently, except that a whole number serves as a number. A call must also have as \
        many arguments as its function or script takes.",
    remedy: "Give a value of the type that is named. `round`, `floor` and `ceil` make a whole number, and a \
        comparison makes true or false.",
    fixer: Some(Fixer {
        does: "Where one of the game's functions is given other values than it takes, declares it variadic from there on.",
        make: fix,
    }),
    ..Rule::BASE
};

fn fix(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let call = analysis.call_at(problem)?;
    let site = analysis.names().site(&Kind::Function.into(), &call.function)?.clone();
    let kept = call.culprit.unwrap_or(call.arguments);
    Some(Fix::new(problem, format!("Declare `{}` variadic", call.function), move |project| {
        let function = project.get_mut::<Function>(&site)?;
        function.takes.truncate(kept);
        function.variadic = true;
        Some(())
    }))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    #[test]
    fn a_variadic_function_takes_any_values_after_its_own() {
        let names = r#"Declarations(id: "d", functions: [(id: "has", takes: [Text, Text], returns: Bool)])"#;
        let calling = |call: &str| format!(r##"RuleSet(id: "r", conditions: [Expression(r#"not {call}"#)])"##);
        for call in [r#"has("a")"#, r#"has("a", 1)"#] {
            assert!(fixed(&[names, &calling(call)]).contains("takes:[Text],variadic:true"), "{call}");
        }
        let variadic = names.replace("returns", "variadic: true, returns");
        let faults = |call| problems(&[&variadic, &calling(call)]).len();
        assert_eq!([r#"has("a", "b", 1, true)"#, r#"has("a")"#, r#"has(1, "b")"#].map(faults), [0, 1, 1]);
    }

    #[test]
    fn a_whole_number_is_a_number_but_not_the_other_way_round() {
        let set = r#"RuleSet(id: "r", effects: [SetVariable(variable: "n", to: "7 / 2"), SetVariable(variable: "x", to: "7")])"#;
        let names = r#"Declarations(id: "d", variables: [(id: "n", holds: Int()), (id: "x", holds: Number())])"#;
        assert_eq!(problems(&[set, names]), ["type-mismatch at 0.ron › effects 1 › to"]);
        assert_eq!(problems(&[&set.replace("7 / 2", "floor(7 / 2)"), names]), [""; 0]);
    }

    #[test]
    fn a_wrong_part_of_an_expression_is_one_problem() {
        let set = r#"RuleSet(id: "r", conditions: [Expression("not (1 + true) * 2 > 3")])"#;
        assert_eq!(problems(&[set]), ["type-mismatch at 0.ron › conditions 1"]);
    }
}
