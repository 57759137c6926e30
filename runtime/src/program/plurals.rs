//! How a language counts, by the rules of the Unicode Common Locale Data Repository.

use std::sync::Arc;

use fixed_decimal::Decimal;
use icu_locale_core::Locale;
use icu_plurals::{PluralCategory, PluralRuleType, PluralRules};
use throughline_schemas::phrase::SwitchKind;

#[derive(Clone, Debug)]
pub struct Plurals(Arc<PluralRules>);

impl Plurals {
    /// `None` for a `select`. A region falls back on its language, and in one that is not known every number is `other`.
    pub fn of(language: &str, by: SwitchKind) -> Option<Self> {
        let kind = match by {
            SwitchKind::Select => return None,
            SwitchKind::Plural => PluralRuleType::Cardinal,
            SwitchKind::Ordinal => PluralRuleType::Ordinal,
        };
        let locale = language.trim().replace('_', "-").parse().unwrap_or(Locale::UNKNOWN);
        PluralRules::try_new(locale.into(), kind.into()).ok().map(|rules| Self(Arc::new(rules)))
    }

    /// `None` if the text is not a number.
    pub fn category(&self, number: &str) -> Option<&'static str> {
        Some(match self.0.category_for(&number.parse::<Decimal>().ok()?) {
            PluralCategory::Zero => "zero",
            PluralCategory::One => "one",
            PluralCategory::Two => "two",
            PluralCategory::Few => "few",
            PluralCategory::Many => "many",
            PluralCategory::Other => "other",
        })
    }
}
