//! Finds the line whose id is in a file's name, as studios really name their takes.

use std::collections::{HashMap, HashSet};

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

    /// The lines that have a file with nothing but a number after their id, such as `inn_1_3`.
    pub fn with_numbered_takes(&self, stems: &[String]) -> HashSet<&'a str> {
        let numbered = |stem: &String| match self.find(stem) {
            Match::One(id) => matches!(&after(id, stem)[..], [last] if is_a_number(last)).then_some(id),
            _ => None,
        };
        stems.iter().filter_map(numbered).collect()
    }
}

fn is_a_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The words of a file's name that follow its line's id.
fn after(id: &str, stem: &str) -> Vec<String> {
    let (id, mut stem) = (words(id), words(stem));
    let end = (id.len()..=stem.len()).find(|end| stem[..*end].ends_with(&id)).unwrap_or(0);
    stem.split_off(end)
}

/// Beside `inn_1_3`, the file `inn_1_2` may be a take of `inn_1`, though a line has that very id.
pub fn may_be_a_take_of<'a>(id: &'a str, stem: &str, numbered: &HashSet<&str>) -> Option<&'a str> {
    let (other, number) = id.rsplit_once('_')?;
    (is_a_number(number) && numbered.contains(other) && after(id, stem).is_empty()).then_some(other)
}

/// Puts `take 2` before `take 10`, and a name with no number before either. The numbers that follow the line's id come
/// first, and then those of the whole path, where folders may be numbered.
pub fn take_order(id: &str, stem: &str, path: &str) -> impl Ord + use<> {
    let numbers = |text: &str| {
        Vec::<u64>::from_iter(text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()))
    };
    (numbers(&after(id, stem).join(" ")), numbers(path), path.to_lowercase())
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

    #[test]
    fn takes_go_by_the_number_after_the_id_and_then_by_their_folders() {
        let order = |path: &str| take_order("inn_3", path.rsplit('/').next().unwrap(), path);
        let paths = ["take9/inn_3", "take10/inn_3", "0042_inn_3_take1", "0007_inn_3_take2", "inn_3 take 10"];
        assert!(paths.is_sorted_by_key(|path| order(path)));
    }
}
