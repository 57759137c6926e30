//! An asset's file: RON, laid out so that a change of one value is a change of one line.

#[cfg(any(test, feature = "locate"))]
mod locate;
mod position;

use std::borrow::Cow;

use ron::error::SpannedError;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::{Deserialize, Deserializer};

#[cfg(any(test, feature = "locate"))]
pub use self::locate::Locator;
pub use self::position::Position;
use crate::content::{Asset, FORMAT_VERSION, MANIFEST_FILE};
use crate::problem::{Code, Problem, suggestion};
use crate::site::{FilePath, Site};

pub const MAX_FILE_BYTES: usize = 256 << 20;

/// Enough for 60 effects within one another, at five of RON's levels each, below whatever holds them.
const RECURSION_LIMIT: usize = 60 * 5 + 40;

pub fn dialect() -> ron::Options {
    let extensions = Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES;
    ron::Options::default().with_default_extension(extensions).with_recursion_limit(RECURSION_LIMIT)
}

/// RON does not say how long a list is, and one that grows has room for four entries where most have one.
pub(crate) fn exact_list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Vec<T>, D::Error> {
    let mut list = Vec::deserialize(from)?;
    list.shrink_to_fit();
    Ok(list)
}

/// The text of a file, and whether some of its bytes were not text.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (text, malformed)
}

/// What [`decode`] uses, for bytes that come a few at a time.
pub fn decoder() -> encoding_rs::Decoder {
    encoding_rs::UTF_8.new_decoder()
}

pub fn read(file: &FilePath, bytes: &[u8]) -> Result<Asset, Box<Problem>> {
    let syntax = |message: String| Problem::new(Code::SYNTAX, Site::of(file), message);
    if bytes.len() > MAX_FILE_BYTES {
        return Err(syntax(format!("this file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)).into());
    }
    let (text, malformed) = decode(bytes);
    if malformed {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        return Err(syntax("this is not UTF-8 text: save the file as UTF-8".into()).within(at..at).into());
    }

    let is_manifest = **file == *MANIFEST_FILE;
    if is_manifest && let Some(format) = format_version(&text).filter(|format| *format > FORMAT_VERSION) {
        let message = format!(
            "this project has format {format}, and this version reads up to {FORMAT_VERSION}: update Throughline"
        );
        return Err(Problem::new(Code::NEWER_FORMAT, Site::of(file), message).into());
    }

    // RON wants a line break after a last comment.
    let text = if text.ends_with('\n') { text } else { text + "\n" };
    let asset: Asset = dialect().from_str(&text).map_err(|error| {
        let (message, at) = explain(&text, &error);
        let lacks_id = matches!(error.code, ron::Error::MissingStructField { field: "id", .. });
        Problem::new(if lacks_id { Code::MALFORMED_ID } else { Code::SYNTAX }, Site::of(file), message).within(at..at)
    })?;
    if is_manifest != matches!(asset, Asset::Project(_)) {
        return Err(syntax(format!("`Project(…)` belongs in {MANIFEST_FILE}, and nothing else does")).into());
    }

    let mut not_finite = None;
    asset.reflect().for_each_leaf(&mut |path, leaf| {
        if !leaf.is_finite() {
            not_finite.get_or_insert_with(|| Site { file: file.clone(), path: path.to_vec() });
        }
    });
    match not_finite {
        Some(site) => Err(Problem::new(Code::INVALID_VALUE, site, "a number cannot be NaN or infinite").into()),
        None => Ok(asset),
    }
}

/// Read on its own, because the rest of a newer file may mean nothing to this version.
fn format_version(manifest: &str) -> Option<u32> {
    #[derive(Deserialize)]
    struct Project {
        format: u32,
    }
    dialect().from_str::<Project>(manifest).ok().map(|project| project.format)
}

fn explain(text: &str, error: &SpannedError) -> (String, usize) {
    if let Some(at) = text.match_indices("<<<<<<<").map(|(at, _)| at).find(|at| *at == 0 || text[..*at].ends_with('\n'))
    {
        return ("this file has Git conflict markers: resolve the conflict".into(), at);
    }
    let unknown = |what: &str, found: &str, expected: &[&str]| match suggestion(found, expected.iter().copied()) {
        hint if hint.is_empty() => format!("unknown {what} `{found}`; expected one of: {}", expected.join(", ")),
        hint => format!("unknown {what} `{found}`{hint}"),
    };
    let at = Position { line: error.span.start.line, column: error.span.start.col }.offset(text);
    // Text that is pasted from a web page or a word processor brings these along, and they look like what was meant.
    let lookalike = text[at..].trim_start_matches([' ', '\t']).chars().next().and_then(|found| match found {
        '“' | '”' | '„' | '‘' | '’' => Some("a curly quote: type a straight one"),
        _ if found.is_whitespace() && !found.is_ascii() => {
            Some("a special space, such as a non-breaking one: type a plain one")
        }
        _ => None,
    });
    let message = match &error.code {
        _ if let Some(lookalike) = lookalike => format!("this is {lookalike}"),
        ron::Error::NoSuchStructField { expected, found, .. } => unknown("field", found, expected),
        ron::Error::NoSuchEnumVariant { expected, found, .. } => unknown("variant", found, expected),
        ron::Error::MissingStructField { field: "id", .. } => "what ends here has no id: give it an `id`".into(),
        ron::Error::MissingStructField { field, .. } => format!("what ends here needs `{field}`"),
        ron::Error::ExceededRecursionLimit => {
            "this is nested too deep: flatten it, or use a rule set or a formula".into()
        }
        other => other.to_string(),
    };
    (message, at)
}

pub fn write(asset: &Asset) -> Result<String, ron::Error> {
    let layout = PrettyConfig::new().new_line("\n").depth_limit(asset.line_depth());
    let text = dialect().to_string_pretty(asset, layout)? + "\n";
    let text = if matches!(asset, Asset::Timeline(_)) { parted_keys(&text) } else { text };
    // RON escapes apostrophes, which it need not, and which dialogue is full of.
    Ok(Vec::from_iter(text.split(r"\\").map(|part| part.replace(r"\'", "'"))).join(r"\\"))
}

/// Puts an empty line between keys, and between cues. Git takes changes to lines that touch for a conflict.
fn parted_keys(text: &str) -> String {
    const KEY: &str = "                    (";
    const CUE: &str = "                (";
    [KEY, CUE]
        .into_iter()
        .fold(text.into(), |text, start| text.replace(&format!("),\n{start}"), &format!("),\n\n{start}")))
}

/// Whether the text that `asset` was read from holds a comment, which rewriting it would lose.
pub fn has_comments(text: &str, asset: &Asset) -> bool {
    // Outside strings, RON uses a slash for nothing else.
    let mut in_strings = 0;
    asset.reflect().for_each_leaf(&mut |_, leaf| in_strings += leaf.text().map_or(0, |text| text.matches('/').count()));
    text.matches('/').count() > in_strings
}

#[cfg(test)]
mod tests {
    use super::*;

    const FADE: &str = r#"Timeline(
    id: "fade",
    duration: 3.0,
    tracks: [
        (
            id: "title",
            kind: Property(
                target: Object("título"),
                property: Transparency,
                keys: [
                    (value: Number(1.0)),

                    (time: 0.5, value: Number(0.0), ease: In(Bounce)),
                ],
            ),
        ),
    ],
)
"#;

    fn read_text(text: &str) -> Result<Asset, Box<Problem>> {
        read(&"fade.ron".into(), text.as_bytes())
    }

    #[test]
    fn a_file_is_written_as_it_was_read_with_a_line_for_each_key() {
        assert_eq!(write(&read_text(FADE).unwrap()).unwrap(), FADE);
    }

    #[test]
    fn the_ways_that_people_save_and_type_a_file_all_read_the_same() {
        let utf16: Vec<u8> = format!("\u{feff}{FADE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(&"fade.ron".into(), &utf16), read_text(FADE));
        for variant in [
            format!("\u{feff}{FADE}"),
            FADE.replace('\n', "\r\n"),
            format!("// a note\n{FADE}// another"),
            FADE.replace(".0", ""),
            FADE.replace("),\n    ],", ")\n    ]"),
        ] {
            assert_eq!(read_text(&variant), read_text(FADE), "{variant}");
        }
    }

    #[test]
    fn a_broken_file_names_its_fault_and_its_line() {
        for (from, to, message, line) in [
            ("duration", "duraton", "did you mean `duration`?", 3),
            ("Transparency", "transparency", "did you mean `Transparency`?", 9),
            ("Number(1.0)", "Number(NaN)", "NaN", 11),
            (r#"id: "fade""#, "id:\u{a0}\"fade\"", "non-breaking", 2),
            (r#""fade""#, "“fade”", "curly quote", 2),
            ("0.5", "inf", "not a time", 13),
            ("    duration", "<<<<<<< HEAD\n    duration", "conflict markers", 3),
        ] {
            let text = FADE.replace(from, to);
            let problem = read_text(&text).unwrap_err();
            assert!(problem.message.contains(message), "{problem}");
            let span = Locator::new(&text).span(&problem.site.path, problem.range.clone());
            assert_eq!(Position::of(&text, span.start).line, line, "{problem}");
        }
    }

    #[test]
    fn a_newer_format_is_named_as_such_whatever_else_it_holds() {
        let problem = read(&MANIFEST_FILE.into(), b"Project(weather: Rain(2), format: 99)").unwrap_err();
        assert_eq!(problem.code, Code::NEWER_FORMAT);
    }

    #[test]
    fn slashes_in_text_are_not_a_comment() {
        let has_comments = |text| has_comments(text, &read_text(text).unwrap());
        assert!(!has_comments(r#"Level(id: "a", notes: "see a//b")"#));
        assert!(has_comments(r#"Level(id: "a" /* why */)"#));
    }
}
