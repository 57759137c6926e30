//! One step of undo: the before and after of each file that an edit touched. No edit needs an inverse of its own.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use throughline_schemas::content::Asset;
use throughline_schemas::site::{FilePath, differing};

use crate::Draft;

/// The files that differ, each with what it is on the other side: `None` where it is not there.
pub struct Difference<T>(pub Vec<(FilePath, Option<T>)>);

impl<T: Clone> Difference<T> {
    fn between(from: &BTreeMap<FilePath, T>, to: &BTreeMap<FilePath, T>, same: impl Fn(&T, &T) -> bool) -> Self {
        Self(differing(from, to, same).into_iter().map(|(path, new)| (path.clone(), new.cloned())).collect())
    }

    /// Applies the difference, and becomes the one that takes it back.
    fn exchange(&mut self, files: &mut BTreeMap<FilePath, T>) {
        for (path, other) in &mut self.0 {
            *other = match other.take() {
                Some(content) => files.insert(path.clone(), content),
                None => files.remove(path),
            };
        }
    }
}

pub struct Change {
    label: String,
    /// The document's revision when it was made.
    pub serial: u64,
    pub assets: Difference<Asset>,
    pub media: Difference<Arc<[u8]>>,
}

impl Change {
    /// `None` if nothing differs.
    pub fn between(label: &str, from: &Draft, to: &Draft) -> Option<Self> {
        let assets = Difference::between(&from.assets, &to.assets, Asset::eq);
        let media = Difference::between(&from.media, &to.media, Arc::ptr_eq);
        (!assets.0.is_empty() || !media.0.is_empty()).then(|| Self { label: label.into(), serial: 0, assets, media })
    }
}

impl undo::Edit for Change {
    type Target = Draft;
    type Output = ();

    fn edit(&mut self, content: &mut Draft) {
        self.assets.exchange(&mut content.project.assets);
        self.media.exchange(&mut content.media);
    }

    fn undo(&mut self, content: &mut Draft) {
        self.edit(content);
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label)
    }
}
