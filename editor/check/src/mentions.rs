//! Which ids are mentioned at all, from one pass over the project.

use std::collections::{HashMap, HashSet};

use throughline_schemas::Project;
use throughline_schemas::content::Effect;
use throughline_schemas::id::{Kind, words};
use throughline_schemas::reflect::Leaf;
use throughline_schemas::site::Step;

/// It errs towards "mentioned": it knows no owners, and a word of an expression counts for every kind.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mentions {
    references: HashMap<Kind, HashSet<String>>,
    words: HashSet<String>,
}

impl Mentions {
    /// An asset's mentions of itself do not count, nor does a variable in the expression that sets it.
    pub fn of(project: &Project) -> Self {
        let mut mentions = Self::default();
        for asset in project.assets.values().map(|asset| asset.reflect()) {
            let own = asset.identity();
            asset.for_each_leaf(&mut |path, leaf| match (leaf, path) {
                (_, [.., Step::Field("id")]) => {}
                (Leaf::Id(kind, name), _) if own != Some((kind, &name)) => {
                    mentions.references.entry(kind).or_default().insert(name.into());
                }
                (leaf @ (Leaf::Expression(_) | Leaf::Phrase(_) | Leaf::Command(_)), [holder @ .., _]) => {
                    let set = match asset.at(holder).and_then(|it| it.downcast()) {
                        Some(Effect::SetVariable { variable, .. }) => variable,
                        _ => "",
                    };
                    mentions
                        .words
                        .extend(leaf.code().into_iter().flat_map(words).filter(|word| *word != set).map(String::from));
                }
                _ => {}
            });
        }
        mentions
    }

    pub fn include(&self, kind: Kind, id: &str) -> bool {
        self.include_word(id) || self.references.get(&kind).is_some_and(|ids| ids.contains(id))
    }

    /// Whether an expression or a command has it.
    pub fn include_word(&self, id: &str) -> bool {
        self.words.contains(id)
    }
}
