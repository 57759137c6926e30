//! Finds the line whose id is in a file's name, as studios really name their takes.

use std::collections::HashMap;

/// Lines' ids, by their words in lower case.
pub struct LineIds<'a>(HashMap<Vec<String>, Vec<&'a str>>);

#[derive(Debug, PartialEq)]
pub enum Match<'a> {
    One(&'a str),
    Several(Vec<&'a str>),
    None,
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| c == '_' || !throughline_schemas::id::continues_id(c));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

impl<'a> LineIds<'a> {
    pub fn new(ids: impl Iterator<Item = &'a str>) -> Self {
        let mut by_words = HashMap::<_, Vec<_>>::new();
        for id in ids {
            by_words.entry(words(id)).or_default().push(id);
        }
        Self(by_words)
    }

    /// The id may have other words around it, any letter case and any separators. Where one id is within another, the
    /// longer is meant.
    pub fn find(&self, stem: &str) -> Match<'a> {
        let words = words(stem);
        for length in (1..=words.len()).rev() {
            let mut found = Vec::from_iter(words.windows(length).filter_map(|run| self.0.get(run)).flatten().copied());
            if let Some(exact) = found.iter().find(|id| **id == stem) {
                return Match::One(exact);
            }
            found.sort_unstable();
            found.dedup();
            match found[..] {
                [] => {}
                [only] => return Match::One(only),
                _ => return Match::Several(found),
            }
        }
        Match::None
    }
}

/// Puts `take 2` before `take 10`, and a name with no number before either.
pub fn take_order(stem: &str) -> (Vec<u64>, String) {
    let numbers = stem.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    (numbers.collect(), stem.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_found_among_other_words_and_never_within_one() {
        let ids = LineIds::new(["inn_1", "inn_10", "inn_1_2", "yard", "Door", "door"].into_iter());
        for (stem, id) in [
            ("inn_1", "inn_1"),
            ("INN-10", "inn_10"),
            ("Maren_inn_1_take3", "inn_1"),
            ("inn_1 (copy)", "inn_1"),
            ("inn_1_2", "inn_1_2"),
            ("yard_inn_1", "inn_1"),
            ("door", "door"),
        ] {
            assert_eq!(ids.find(stem), Match::One(id), "{stem}");
        }
        assert_eq!(ids.find("inn_100"), Match::None);
        assert_eq!(ids.find("inn_1 and inn_10"), Match::Several(vec!["inn_1", "inn_10"]));
        assert_eq!(ids.find("DOOR"), Match::Several(vec!["Door", "door"]));
    }
}
