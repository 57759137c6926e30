//! The words that scripts put in variables, and that lines then show.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::content::{Declarations, Effect, Enumeration, Variable, VariableType};
use crate::expression::{self, Form, Syntax};
use crate::reflect::Leaf;
use crate::site::{Site, Step};
use crate::strings::{Role, Shown};
use crate::{Project, cast};

/// Each place where such a word is written, in the order of the files.
pub fn shown(project: &Project) -> Vec<Shown<'_>> {
    let mut search = Search::default();
    for placed in cast::lines(project) {
        for (field, text) in [("speaker", &placed.line.speaker.0), ("text", &placed.line.text.0)] {
            if text.contains('{') {
                for source in crate::strings::shown_values(text) {
                    search.expression(source, &placed.site_of(field));
                }
            }
        }
    }
    if !search.open.is_empty() {
        search.follow_names(project);
    }
    search.found.sort_by(|a, b| a.site.cmp(&b.site));
    search.found
}

/// The different words that one variable can be given.
pub fn words_of<'a>(project: &'a Project, variable: &'a str) -> Vec<&'a str> {
    let mut search = Search { open: vec![variable], seen: [variable].into(), found: Vec::new() };
    search.follow_names(project);
    BTreeSet::from_iter(search.found.iter().map(|word| word.text)).into_iter().collect()
}

#[derive(Default)]
struct Search<'a> {
    found: Vec<Shown<'a>>,
    /// The variables and formulas whose values are shown, and those of them that are still to be looked into.
    seen: BTreeSet<&'a str>,
    open: Vec<&'a str>,
}

impl<'a> Search<'a> {
    fn add(&mut self, text: &'a str, site: &Site) {
        if text.contains(char::is_alphabetic) {
            self.found.push(Shown { site: site.clone(), key: format!("word.{text}"), text, role: Role::Word });
        }
    }

    fn expression(&mut self, source: &'a str, site: &Site) {
        if let Ok(syntax) = expression::parse(source) {
            self.value(&syntax, source, site);
        }
    }

    /// Follows the parts of an expression that can be its value as they stand.
    fn value(&mut self, syntax: &Syntax<'a>, source: &'a str, site: &Site) {
        match &syntax.form {
            Form::Text(_) => {
                let quoted = source[syntax.span.clone()].trim_matches(|c| c != '"');
                self.add(&quoted[1..quoted.len() - 1], site);
            }
            Form::Name(name) if self.seen.insert(name) => self.open.push(name),
            Form::Call { function, arguments } if function.text == "pick" => {
                for branch in arguments.iter().skip(1) {
                    self.value(branch, source, site);
                }
            }
            _ => {}
        }
    }

    fn follow_names(&mut self, project: &'a Project) {
        let (mut variables, mut sources) = (FxHashMap::default(), FxHashMap::<&str, Vec<_>>::default());
        for (site, declarations) in project.all::<Declarations>() {
            for (at, variable) in declarations.variables.iter().enumerate() {
                variables.insert(&*variable.id, (site.item("variables", at), variable));
            }
            for (at, formula) in declarations.formulas.iter().enumerate() {
                sources.entry(&formula.id).or_default().push((site.item("formulas", at).join("is"), &*formula.is.0));
            }
        }
        for (site, variable, to) in assignments(project) {
            sources.entry(variable).or_default().push((site, to));
        }
        while let Some(name) = self.open.pop() {
            match variables.get(name) {
                // What a player has typed is not ours to translate.
                Some((_, variable)) if variable.set_by_game => continue,
                Some((site, variable)) => self.declared(project, site, variable),
                None => {}
            }
            for (site, source) in sources.remove(name).unwrap_or_default() {
                self.expression(source, &site);
            }
        }
    }

    fn declared(&mut self, project: &'a Project, site: &Site, variable: &'a Variable) {
        match &variable.holds {
            VariableType::Text { default } => self.add(default, &site.join("holds").join("default")),
            VariableType::Enum { of, .. } => {
                let enums = project.all::<Declarations>().flat_map(|(_, declarations)| &declarations.enums);
                for case in enums.filter(|it| it.id == *of).flat_map(|Enumeration { cases, .. }| cases) {
                    self.add(&case.id, &site.join("holds").join("of"));
                }
            }
            VariableType::Bool { .. } | VariableType::Int { .. } | VariableType::Number { .. } => {}
        }
    }
}

/// Each `SetVariable`: the site of its expression, its variable, and that expression.
fn assignments(project: &Project) -> Vec<(Site, &str, &str)> {
    let mut found = Vec::new();
    for (file, asset) in &project.assets {
        asset.reflect().for_each_leaf(&mut |path, leaf| {
            if let (Leaf::Expression(_), Some(Step::Field("to"))) = (leaf, path.last()) {
                let site = Site { file: file.clone(), path: path.to_vec() };
                if let Some(Effect::SetVariable { variable, to }) = project.get(&site.parent()) {
                    found.push((site, &**variable, &*to.0));
                }
            }
        });
    }
    found
}

/// A word as its variable holds it, given as it is written between quotes.
pub fn unescaped(text: &str) -> String {
    match expression::parse(&format!("\"{text}\"")).map(|syntax| syntax.form) {
        Ok(Form::Text(value)) => value,
        _ => text.into(),
    }
}
