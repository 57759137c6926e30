//! The names that could stand where someone is typing in an expression.

use std::ops::Range;

use throughline_schemas::Project;
use throughline_schemas::expression::{BUILT_INS, id_argument};
use throughline_schemas::id::{self, Kind, continues_id};
use throughline_schemas::names::Namespace;
use throughline_schemas::site::Site;

use crate::Analysis;

const KEYWORDS: [&str; 5] = ["true", "false", "not", "and", "or"];

#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    /// `None` for what is built in.
    pub kind: Option<Kind>,
    pub text: String,
}

/// The text before the word that ends it, and that word.
fn last_word(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(continues_id).len())
}

impl Analysis {
    /// The bytes of the word that ends at `cursor`, and what it could be the beginning or a part of, best first.
    pub fn completions(
        &self,
        project: &Project,
        site: &Site,
        text: &str,
        cursor: usize,
    ) -> (Range<usize>, Vec<Completion>) {
        let (before, word) = last_word(&text[..text.floor_char_boundary(cursor)]);
        let listed = |namespace: Namespace, suffix: &'static str| {
            let kind = Some(namespace.kind);
            self.names()
                .all(&namespace)
                .iter()
                // An expression cannot hold the id of an instance's part.
                .filter(|known| id::is_well_formed(&known.name))
                .map(move |known| Completion { kind, text: format!("{}{suffix}", known.name) })
        };
        let word_before = |symbol| before.trim_end().strip_suffix(symbol).map(|rest| last_word(rest.trim_end()).1);

        let scope = self.names().scope(project, site);
        let local = |kind: Option<Kind>| {
            let names = scope.iter().flat_map(move |scope| self.names().local_names(project, scope, kind));
            names.map(move |name| Completion { kind: kind.or(Some(Kind::Variable)), text: name.into() })
        };
        let owner = before.strip_suffix('.').and_then(|it| it.rsplit(|c| !id::continues_id(c) && c != '.').next());
        let prefab = owner.and_then(|owner| {
            let (namespace, step) =
                self.names().mentions(project, site, Kind::Object, &owner.replace('.', "/")).pop()?;
            self.names().prefab_of(project, &namespace, &owner[step])
        });
        let instances = |namespace: Namespace| {
            let is_one =
                |it: &Completion| self.names().prefab_of(project, &namespace, it.text.trim_end_matches('.')).is_some();
            Vec::from_iter(listed(namespace.clone(), ".").filter(is_one))
        };

        let mut found: Vec<_> = if before.matches('"').count() % 2 == 1 {
            Vec::new()
        } else if let Some(kind) = word_before('(').and_then(id_argument) {
            local(Some(kind)).chain(listed(kind.into(), "")).collect()
        } else if let Some(prefab) = prefab {
            listed(Namespace::within(&prefab, Kind::Variable), "")
                .chain(instances(Namespace::within(&prefab, Kind::Object)))
                .collect()
        } else if let Some(enumeration) = word_before('.') {
            listed(
                Namespace {
                    kind: Kind::Case,
                    owner: self.names().site(&Kind::Enumeration.into(), enumeration).cloned(),
                },
                "",
            )
            .collect()
        } else if word.is_empty() || word.starts_with(|first: char| first.is_ascii_digit()) {
            Vec::new()
        } else {
            let parameters = [Kind::Parameter, Kind::FlowParameter, Kind::Socket]
                .map(|kind| (Namespace::of_definition(project, site, kind), ""));
            let declared = [
                (Kind::Variable.into(), ""),
                (Kind::Formula.into(), ""),
                (Kind::Enumeration.into(), "."),
                (Kind::Function.into(), "("),
                (Kind::RuleSet.into(), "("),
            ];
            let built_in = BUILT_INS.iter().map(|name| format!("{name}(")).chain(KEYWORDS.map(String::from));
            let named =
                parameters.into_iter().chain(declared).flat_map(|(namespace, suffix)| listed(namespace, suffix));
            let objects = scope.iter().map(|it| Namespace::within(it, Kind::Object)).chain([Kind::Object.into()]);
            let has_prefabs = !self.names().all(&Kind::Prefab.into()).is_empty();
            local(None)
                .chain(named)
                .chain(objects.filter(|_| has_prefabs).flat_map(instances))
                .chain(built_in.map(|text| Completion { kind: None, text }))
                .collect()
        };

        // A word that is whole already needs no help, and Enter should then end the typing.
        let (is_whole, wanted) = (found.iter().any(|it| it.text == word), word.to_lowercase());
        found.retain(|it| !is_whole && it.text.to_lowercase().contains(&wanted));
        found.sort_by_key(|it| !it.text.to_lowercase().starts_with(&wanted));
        (before.len()..before.len() + word.len(), found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn analysis(condition: &str) -> Analysis {
        let declarations = r#"Declarations(id: "d", variables: [(id: "deep_evil", holds: Int()), (id: "evilness", holds: Int())],
            tags: [(id: "forgiven")], enums: [(id: "Mood", cases: [(id: "calm"), (id: "cross")])])"#;
        let playtest = format!(r#"Playtest(id: "p", steps: [Expect(Expression("{condition}"))])"#);
        Analysis::of(Project::load([
            ("project.ron", "Project(format: 1)"),
            ("d.ron", declarations),
            ("p.ron", &playtest),
        ]))
    }

    #[test]
    fn what_is_offered_depends_on_what_comes_before() {
        let analysis = analysis("true");
        let offered = |text: &str| {
            let (_, found) = analysis.completions(&analysis.project, &Site::of(&"p.ron".into()), text, text.len());
            found.into_iter().map(|completion| completion.text).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(
            ["1 + Evil", "has_tag(", "Mood.cr", "\"evil", "evilness"].map(offered),
            ["evilness deep_evil", "forgiven", "cross", "", ""]
        );
    }

    #[test]
    fn every_built_in_that_is_offered_exists() {
        for name in BUILT_INS {
            let problems = analysis(&format!("{name}(1, 2, 3)")).problems;
            let mut errors = problems.iter().filter(|problem| problem.is_error());
            assert!(errors.all(|problem| problem.code.name == "type-mismatch"), "{problems:?}");
        }
    }
}
