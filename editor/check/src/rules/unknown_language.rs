use icu_locale::{LanguageIdentifier, Locale, LocaleCanonicalizer, LocaleExpander};
use throughline_schemas::content::{MANIFEST_FILE, Translation};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("unknown-language"),
    summary: "A language's code is not one that is in use.",
    why: "Its plural rules cannot be found, so every number takes the case `other`, and a game that asks for the \
          player's language does not find it. A country's code is often not its language's: Ukrainian is `uk`, and \
          Japanese is `ja`.",
    remedy: "Rename the translation, or change `language` in the project's settings. Waive it for a language of your own.",
    check: Check::Local(check),
    ..Rule::BASE
};

/// What is wrong with a language's code, if anything is.
pub fn doubt_about_language(code: &str) -> Option<String> {
    let expander = LocaleExpander::new_extended();
    let Ok(written) = code.trim().replace('_', "-").parse::<Locale>() else {
        return Some(format!("`{code}` is not the code of a language, such as `fr` or `pt-BR`"));
    };
    let (language, mut usual) = (written.id.language, written.clone());
    LocaleCanonicalizer::new_extended().canonicalize(&mut usual);
    if usual.id.language != language {
        return Some(format!("`{code}` is not the usual code of its language: write `{}`", usual.id.language));
    }
    let mut known = LanguageIdentifier::from(language);
    expander.maximize(&mut known);
    if known.script.is_some() {
        return None;
    }
    let mut of_country = format!("und-{language}").parse().unwrap_or(LanguageIdentifier::UNKNOWN);
    let is_a_country = of_country.region.is_some();
    expander.maximize(&mut of_country);
    // What is known of no country is taken to be English.
    let meant = Some(of_country.language).filter(|meant| is_a_country && !["en", "und"].contains(&meant.as_str()));
    let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
    Some(format!("no language has the code `{code}`{hint}"))
}

fn check(analysis: &Analysis) -> Vec<Problem> {
    let own = (Site::of(&MANIFEST_FILE.into()).join("language"), analysis.project.language());
    let translations = analysis.project.all::<Translation>().map(|(site, it)| (site.join("id"), &*it.id));
    let codes = translations.chain([own]).filter(|(site, _)| !analysis.has_error(site));
    codes.filter_map(|(site, code)| Some(Problem::new(RULE.code, site, doubt_about_language(code)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::problems;

    #[test]
    fn a_countrys_code_is_not_its_languages() {
        assert_eq!(problems(&[r#"Translation(id: "ua")"#]), ["unknown-language at 0.ron › id"]);
        for (code, meant) in [("ua", "`uk`"), ("JP", "`ja`"), ("fra", "`fr`"), ("french", "`fr`"), ("xx", "`xx`")] {
            assert!(doubt_about_language(code).unwrap().contains(meant), "{code}");
        }
        for code in ["uk", "ja", "pt_br", "zh-Hant", "es-419", "la", "fil", "no", "nb"] {
            assert_eq!(doubt_about_language(code), None);
        }
    }
}
