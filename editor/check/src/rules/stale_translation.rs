use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::reflect::Shape;
use throughline_schemas::strings::set_text;

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("stale-translation"),
    summary: "A text has changed since it was translated.",
    why: "Players still get the old translation, unless its `{expressions}` no longer fit. A text that has no \
          translation at all is no problem: it is shown as it was written.",
    remedy: "Export the strings, where it is marked `stale`, and import them once they are revised.",
    related: "this is the text now",
    check: Check::Local(check),
    fixer: Some(Fixer { does: "Marks the translation as still right.", make: fix }),
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    analysis.judge_translations(|site, entry, shown| {
        let message = format!("`{}` has changed since it was translated", shown.key);
        (entry.source.0 != shown.text).then(|| Problem::new(RULE.code, site.join("source"), message))
    })
}

fn fix(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let Shape::Leaf(now) = analysis.project.at(problem.related.as_ref()?)?.shape() else { return None };
    let (site, now) = (problem.site.clone(), now.text()?.to_owned());
    Some(Fix::new(problem, "It is still right", move |project| set_text(project, &site, now)))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    #[test]
    fn a_changed_source_makes_its_translation_stale() {
        let quest = r#"Quest(id: "q", title: "The heist", start: "a", nodes: [(id: "a", ends: Success)])"#;
        let french = r#"Translation(id: "fr", texts: [(of: "quest.q.title", source: "The heist", text: "Le casse")])"#;
        assert_eq!(problems(&[quest, french]), [""; 0]);
        let edited = quest.replace("The heist", "The big heist");
        assert_eq!(problems(&[&edited, french]), ["stale-translation at 1.ron › texts 1 › source"]);
        assert!(fixed(&[&edited, french]).contains(r#"source:"Thebigheist""#));
    }
}
