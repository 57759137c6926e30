use throughline_schemas::problem::Code;

use crate::rule::Rule;

pub const RULE: Rule = Rule {
    code: Code::TYPE_MISMATCH,
    summary: "A value is not of the type that its place needs.",
    why: "Nothing is converted silently, except that a whole number serves as a number. A call must also have as \
        many arguments as its function or script takes.",
    remedy: "Give a value of the type that is named. `round`, `floor` and `ceil` make a whole number, and a \
        comparison makes true or false.",
    ..Rule::BASE
};

#[cfg(test)]
mod tests {
    use crate::rules::problems;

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
