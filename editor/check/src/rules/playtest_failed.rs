use throughline_schemas::problem::Code;

use crate::rule::Rule;

// `throughline test` reports it, and is where it is tested.
pub const RULE: Rule = Rule {
    code: Code::error("playtest-failed"),
    summary: "A step of a playtest did not go as written.",
    why: "`throughline test` reports this, at the first step that fails. `check` runs no playtest.",
    remedy: "Open the playtest in the preview to see what happened, and mend the content or the step.",
    ..Rule::BASE
};
