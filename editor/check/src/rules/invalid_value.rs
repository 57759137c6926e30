use throughline_schemas::problem::Code;

use crate::rule::Rule;

pub const RULE: Rule = Rule {
    code: Code::INVALID_VALUE,
    summary: "A value is of the right type, but makes no sense there.",
    why: "Such are a negative time, a size of 0, a number that is not finite, keys out of order, and a default \
        outside its range.",
    remedy: "The message says what is allowed.",
    ..Rule::BASE
};

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn a_default_lies_within_its_range() {
        let names = r#"Declarations(id: "d", variables: [(id: "n", holds: Int(default: 5, max: 5))])"#;
        assert_eq!(problems(&[names]), [""; 0]);
        let expected = "invalid-value at 0.ron › variables 1 › holds › default";
        assert_eq!(problems(&[&names.replace("max: 5", "max: 4")]), [expected]);
    }
}
