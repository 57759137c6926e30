//! What an error may be hiding. The compiler leaves out what is at fault, so there a rule cannot trust an absence.

use std::collections::{BTreeSet, HashSet};

use throughline_schemas::Project;
use throughline_schemas::content::TypedParameter;
use throughline_schemas::id::{Kind, words};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::reflect::{Leaf, Shape};
use throughline_schemas::site::Site;

#[derive(Clone, Debug, Default)]
pub(crate) struct Doubts {
    /// What is mentioned beside an error, or is suggested by one.
    names: HashSet<String>,
    /// The kinds of the references that could have been meant for anything.
    kinds: HashSet<Kind>,
}

impl Doubts {
    pub fn of(project: &Project, errors: &[Problem]) -> Self {
        let mut doubts = Self::default();
        let mut entries = BTreeSet::new();
        for error in errors {
            let entry = error.site.ancestors().find(|site| site.index().is_some());
            entries.insert(entry.unwrap_or_else(|| error.site.clone()));
            doubts.names.extend(error.meant.clone());
            // A parameter stands for whatever it is given.
            let parameters = project.get::<Vec<TypedParameter>>(&Site::of(&error.site.file).join("parameters"));
            let meant = parameters.into_iter().flatten().find(|it| error.meant.as_deref() == Some(&it.id));
            doubts.kinds.extend(meant.and_then(|it| it.default.kind()));
            if error.code == Code::UNKNOWN_REFERENCE && error.meant.is_none() {
                match project.at(&error.site).map(|it| it.shape()) {
                    Some(Shape::Leaf(Leaf::Id(kind, _))) => drop(doubts.kinds.insert(kind)),
                    // An expression, a command or a tag can stand for several kinds.
                    _ => doubts.kinds.extend(Kind::ALL),
                }
            }
        }
        for entry in entries.iter().filter_map(|site| project.at(site)) {
            entry.for_each_leaf(&mut |_, leaf| {
                doubts.names.extend(leaf.text().into_iter().flat_map(|it| words(it).chain([it])).map(String::from));
            });
        }
        doubts
    }

    /// Whether mending an error might turn out to use that id.
    pub fn cover(&self, kind: Kind, id: &str) -> bool {
        self.kinds.contains(&kind) || self.names.contains(id)
    }
}
