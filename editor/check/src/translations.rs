//! What the rules about translations share.

use std::collections::HashSet;

use throughline_schemas::content::{Translated, Translation};
use throughline_schemas::problem::Problem;
use throughline_schemas::site::Site;
use throughline_schemas::strings::{Dictionary, Shown, shown};

use crate::Analysis;

impl Analysis {
    /// Judges each entry of each translation, at its site, beside the text that it is of.
    pub(crate) fn judge_translations(
        &self,
        judge: impl Fn(Site, &Translated, &Shown) -> Option<Problem>,
    ) -> Vec<Problem> {
        let (mut problems, mut texts) = (Vec::new(), None);
        for (site, translation) in self.project.all::<Translation>() {
            let (dictionary, mut seen) = (Dictionary::of(translation), HashSet::new());
            for shown in texts.get_or_insert_with(|| shown(&self.project)).iter().filter(|it| !self.has_error(&it.site))
            {
                if let Some((index, entry)) = dictionary.find(shown).filter(|(index, _)| seen.insert(*index)) {
                    problems.extend(
                        judge(site.item("texts", index), entry, shown).map(|it| it.related_to(shown.site.clone())),
                    );
                }
            }
        }
        problems
    }
}
