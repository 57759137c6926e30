use throughline_schemas::problem::Code;

use crate::rule::Rule;

pub const RULE: Rule = Rule {
    code: Code::NEWER_FORMAT,
    summary: "The project was saved by a newer Throughline.",
    why: "This version could misread it or lose part of it, so it writes nothing to the project.",
    remedy: "Update Throughline.",
    ..Rule::BASE
};

#[cfg(test)]
mod tests {
    use throughline_schemas::Project;
    use throughline_schemas::content::FORMAT_VERSION;

    use crate::Analysis;

    #[test]
    fn only_a_later_format_is_refused() {
        let codes = |format| {
            let project = Project::load([("project.ron", format!("Project(format: {format})"))]);
            Vec::from_iter(Analysis::of(project).problems.iter().map(|problem| problem.code.name))
        };
        assert_eq!(codes(FORMAT_VERSION), [""; 0]);
        assert_eq!(codes(FORMAT_VERSION + 1), ["newer-format"]);
    }
}
