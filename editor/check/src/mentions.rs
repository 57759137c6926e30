//! Which ids each asset mentions. An asset that an edit has left alone is not gone through again.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use throughline_schemas::Project;
use throughline_schemas::content::{Asset, Effect};
use throughline_schemas::id::{Kind, words};
use throughline_schemas::reflect::Leaf;
use throughline_schemas::site::{FilePath, Step};

/// It errs towards "mentioned": it knows no owners, and a word of an expression counts for every kind.
#[derive(Debug, Default)]
pub(crate) struct Mentions {
    by_asset: BTreeMap<FilePath, (Asset, Arc<[Mention]>)>,
    all: FxHashSet<Mention>,
}

/// A word of an expression or a command has no kind.
type Mention = (Option<Kind>, Arc<str>);

/// An asset's mentions of itself do not count, nor does a variable in the expression that sets it.
fn mentions_in(asset: &Asset) -> Arc<[Mention]> {
    let (asset, mut found) = (asset.reflect(), FxHashSet::default());
    let own = asset.identity();
    asset.for_each_leaf(&mut |path, leaf| match (leaf, path) {
        (Leaf::Id(..), [.., Step::Field("id")]) => {}
        (Leaf::Id(kind, name), _) if own != Some((kind, &name)) => _ = found.insert((Some(kind), name.into())),
        (leaf @ (Leaf::Expression(_) | Leaf::Phrase(_) | Leaf::Command(_)), [holder @ .., _]) => {
            for code in leaf.code() {
                let set = match asset.at(holder).and_then(|it| it.downcast()) {
                    Some(Effect::SetVariable { variable, .. }) => variable,
                    _ => "",
                };
                found.extend(words(code).filter(|word| *word != set).map(|word| (None, word.into())));
            }
        }
        _ => {}
    });
    found.into_iter().collect()
}

impl Mentions {
    pub fn after(&self, project: &Project) -> Self {
        let by_asset = BTreeMap::from_iter(project.assets.iter().map(|(file, asset)| {
            let known = self.by_asset.get(file).filter(|(known, _)| known.is_same_as(asset));
            (file.clone(), known.cloned().unwrap_or_else(|| (asset.clone(), mentions_in(asset))))
        }));
        Self { all: by_asset.values().flat_map(|(_, mentions)| mentions.iter().cloned()).collect(), by_asset }
    }

    pub fn include(&self, kind: Kind, id: &str) -> bool {
        self.all.contains(&(Some(kind), id.into())) || self.include_word(id)
    }

    /// The files that name anything of a kind.
    pub fn assets_with(&self, kind: Kind) -> impl Iterator<Item = &FilePath> {
        let has_one = move |mentions: &[Mention]| mentions.iter().any(|(it, _)| *it == Some(kind));
        self.by_asset.iter().filter(move |(_, (_, mentions))| has_one(mentions)).map(|(file, _)| file)
    }

    /// Whether an expression or a command has it.
    pub fn include_word(&self, id: &str) -> bool {
        self.all.contains(&(None, id.into()))
    }
}
