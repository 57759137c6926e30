//! The syntax of a line's text: `{expressions}`, `[markup]…[/markup]`, and `[plural value={n} one="…" other="…"/]`.

use std::ops::Range;

use crate::expression::SyntaxError;
use crate::id::continues_id;

pub const MAX_PHRASE_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Text(String),
    /// The bytes between the braces.
    Value(Range<usize>),
    /// A `%` in one of a switch's cases, which stands for its value.
    Subject,
    Open(Marker),
    /// Closes the latest open marker of that name, or with none, all.
    Close(Option<String>),
    /// A marker that closes itself.
    Point(Marker),
    Switch(Switch),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    pub name: String,
    pub properties: Vec<(String, Property)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    /// A number, `true`, `false`, or a word without quotes.
    Bare(String),
    Quoted(Vec<Part>),
    Value(Range<usize>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    pub by: SwitchKind,
    pub value: Property,
    pub cases: Vec<(String, Vec<Part>)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SwitchKind {
    Select,
    Plural,
    Ordinal,
}

/// The characters that stand for themselves only after a `\`.
pub const SPECIAL: [char; 5] = ['\\', '{', '}', '[', ']'];

/// A phrase that says exactly that text.
pub fn escape(text: &str) -> String {
    text.chars().flat_map(|c| SPECIAL.contains(&c).then_some('\\').into_iter().chain([c])).collect()
}

/// Whether a phrase says just what is typed, as most do. That is far quicker to tell than to parse it.
pub fn is_literal(text: &str) -> bool {
    let is_special = |byte| SPECIAL.iter().any(|special| *special as u8 == byte);
    text.len() <= MAX_PHRASE_BYTES && !text.bytes().fold(false, |found, byte| found | is_special(byte))
}

pub fn parse(text: &str) -> Result<Vec<Part>, SyntaxError> {
    Reader::new(text, true)?.phrase()
}

/// As [`parse`], for text in which square brackets mean nothing.
pub fn parse_without_markup(text: &str) -> Result<Vec<Part>, SyntaxError> {
    Reader::new(text, false)?.phrase()
}

/// Where the expressions of a phrase are, as far as it can be read.
pub fn placeholders(text: &str) -> Vec<Range<usize>> {
    let Some(Ok(mut reader)) = text.contains('{').then(|| Reader::new(text, false)) else { return Vec::new() };
    _ = reader.phrase();
    reader.values
}

/// What a phrase says, with a word's worth of `…` for each value. One that cannot be read is given as it is.
pub fn plain(text: &str) -> String {
    flatten(text, false)
}

/// As [`plain`], with every case of each switch.
pub fn every_wording(text: &str) -> String {
    flatten(text, true)
}

fn flatten(text: &str, has_every_case: bool) -> String {
    fn write(parts: &[Part], has_every_case: bool, out: &mut String) {
        for part in parts {
            match part {
                Part::Text(text) => out.push_str(text),
                Part::Value(_) | Part::Subject => out.push('…'),
                Part::Switch(switch) => {
                    let first = if has_every_case { 0 } else { switch.cases.len().saturating_sub(1) };
                    for (position, (_, parts)) in switch.cases[first..].iter().enumerate() {
                        out.push_str(if position > 0 { " / " } else { "" });
                        write(parts, has_every_case, out);
                    }
                }
                Part::Open(_) | Part::Close(_) | Part::Point(_) => {}
            }
        }
    }
    let mut out = String::new();
    parse(text).map(|parts| write(&parts, has_every_case, &mut out)).map_or_else(|_| text.into(), |()| out)
}

/// `Maren (whispering)` is `Maren` and `whispering`. Most speakers have no direction.
pub fn split_direction(speaker: &str) -> (&str, &str) {
    match speaker.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
        Some((name, direction)) if !name.trim().is_empty() && is_literal(direction) => {
            (name.trim_end(), direction.trim())
        }
        _ => (speaker, ""),
    }
}

/// Whether what stands before a colon is someone's name, rather than narration.
pub fn is_speaker(before: &str, after: &str) -> bool {
    let (before, _) = split_direction(before);
    let words: Vec<_> = before.split_whitespace().collect();
    let is_short = match words[..] {
        [_] | [_, _] => true,
        // "Captain of the Guard" is one, and "Here is the thing" is not.
        [_, .., last] => words.len() <= 5 && !last.starts_with(char::is_lowercase),
        [] => false,
    };
    // Rich text and markup may wrap a name, but not run on past it.
    let is_wrapped =
        [('<', '>'), ('[', ']')].iter().any(|(open, close)| before.starts_with(*open) && before.ends_with(*close));
    let is_plain = !before.contains(['<', '[', ',', ';', '"']) && before.chars().count() <= 40;
    // With no space after it, as in `10:30` or `o:)`, only between letters.
    let is_set_off = after.starts_with(char::is_whitespace)
        || (before.chars().all(char::is_alphabetic) && after.starts_with(|c: char| c.is_alphabetic() || !c.is_ascii()));
    is_short && (is_plain || is_wrapped) && is_set_off && !before.ends_with(char::is_whitespace)
}

/// The stretches of a phrase that players read, between its expressions and its markup.
pub fn prose(text: &str) -> Vec<Range<usize>> {
    let Ok(mut reader) = Reader::new(text, true) else { return Vec::new() };
    _ = reader.phrase();
    reader.prose
}

/// The length of the expression at the start of a text, up to its `}`. A brace in quotes does not end it.
pub fn expression_length(text: &str) -> Option<usize> {
    let (mut quoted, mut escaped) = (false, false);
    text.find(|c| {
        let ends = c == '}' && !quoted;
        quoted ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        ends
    })
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    has_markup: bool,
    values: Vec<Range<usize>>,
    prose: Vec<Range<usize>>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, has_markup: bool) -> Result<Self, SyntaxError> {
        if text.len() > MAX_PHRASE_BYTES {
            let message = format!("a line can have at most {} KiB of text", MAX_PHRASE_BYTES >> 10);
            return Err(SyntaxError { message, span: 0..0 });
        }
        Ok(Self { text, at: 0, has_markup, values: Vec::new(), prose: Vec::new() })
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn next_if(&mut self, wanted: impl FnOnce(char) -> bool) -> Option<char> {
        self.rest().chars().next().filter(|c| wanted(*c)).inspect(|c| self.at += c.len_utf8())
    }

    fn take(&mut self, wanted: char) -> bool {
        self.next_if(|c| c == wanted).is_some()
    }

    /// After any spaces, and takes those that follow it too.
    fn word(&mut self, allowed: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest().trim_start();
        let (word, after) = rest.split_at(rest.find(|c| !allowed(c)).unwrap_or(rest.len()));
        self.at = self.text.len() - after.trim_start().len();
        word
    }

    /// Adds the character that was just taken. After a backslash, that is the next one if it is `escapable`.
    fn push(&mut self, parts: &mut Vec<Part>, taken: char, escapable: &[char], is_prose: bool) {
        let start = self.at - taken.len_utf8();
        let c = self.next_if(|next| taken == '\\' && escapable.contains(&next)).unwrap_or(taken);
        match parts.last_mut() {
            Some(Part::Text(text)) => text.push(c),
            _ => parts.push(Part::Text(c.into())),
        }
        match self.prose.last_mut() {
            // An escape stays out, so that no search can cut it in two.
            _ if !is_prose || taken == '\\' => {}
            Some(last) if last.end == start => last.end = self.at,
            _ => self.prose.push(start..self.at),
        }
    }

    fn fail<T>(&self, from: usize, message: impl Into<String>) -> Result<T, SyntaxError> {
        Err(SyntaxError { message: message.into(), span: from..self.at })
    }

    fn phrase(&mut self) -> Result<Vec<Part>, SyntaxError> {
        let (mut parts, mut open) = (Vec::new(), Vec::<(String, Range<usize>)>::new());
        while let (start, Some(c)) = (self.at, self.next_if(|_| true)) {
            match c {
                '{' => parts.push(Part::Value(self.value()?)),
                '[' if self.has_markup => {
                    let part = self.marker(start)?;
                    match &part {
                        Part::Open(marker) => open.push((marker.name.clone(), start..self.at)),
                        Part::Close(None) => open.clear(),
                        Part::Close(Some(name)) => match open.iter().rposition(|(it, _)| it == name) {
                            Some(position) => drop(open.remove(position)),
                            None => return self.fail(start, format!("no `[{name}]` is open here")),
                        },
                        _ => {}
                    }
                    parts.push(part);
                }
                other => self.push(&mut parts, other, &SPECIAL, true),
            }
        }
        open.pop().map_or(Ok(parts), |(name, span)| {
            Err(SyntaxError { message: format!(r"close this with `[/{name}]`, or write `\[` for a bracket"), span })
        })
    }

    /// After its `{`.
    fn value(&mut self) -> Result<Range<usize>, SyntaxError> {
        let Some(length) = expression_length(self.rest()) else {
            return self.fail(self.at - 1, r"close this with `}`, or write `\{` for a brace");
        };
        let range = self.at..self.at + length;
        self.at = range.end + 1;
        self.values.push(range.clone());
        Ok(range)
    }

    /// After its `[`.
    fn marker(&mut self, start: usize) -> Result<Part, SyntaxError> {
        const UNREADABLE: &str = r"this is not markup such as `[wave size=2]`: write `\[` for a bracket";
        self.word(|_| false);
        let (closes, name) = (self.take('/'), self.word(continues_id).to_owned());
        if closes && self.take(']') {
            return Ok(Part::Close(Some(name).filter(|name| !name.is_empty())));
        }
        let by = match &*name {
            "select" => Some(SwitchKind::Select),
            "plural" => Some(SwitchKind::Plural),
            "ordinal" => Some(SwitchKind::Ordinal),
            _ => None,
        };
        let mut properties = Vec::new();
        // `[size=2]` is short for `[size size=2]`.
        let mut key = if self.rest().starts_with('=') { name.clone() } else { self.word(continues_id).into() };
        while !key.is_empty() {
            if !self.take('=') {
                return self.fail(start, UNREADABLE);
            }
            let is_case = by.is_some() && key != "value";
            properties.push((key, self.property(is_case)?));
            key = self.word(continues_id).into();
        }
        let is_point = self.take('/');
        self.word(|_| false);
        if closes || name.is_empty() || !self.take(']') {
            return self.fail(start, UNREADABLE);
        }
        let marker = Marker { name, properties };
        match by {
            Some(by) if is_point => self.switch(by, marker, start),
            _ if is_point => Ok(self.point(marker, start)),
            _ => Ok(Part::Open(marker)),
        }
    }

    /// One that stands between two words takes a space with it, so that they are not left with two.
    fn point(&mut self, marker: Marker, start: usize) -> Part {
        let keeps =
            |(key, value): &(String, Property)| key == "trimwhitespace" && *value == Property::Bare("false".into());
        if self.text[..start].chars().next_back().is_none_or(char::is_whitespace)
            && !marker.properties.iter().any(keeps)
        {
            self.next_if(char::is_whitespace);
        }
        Part::Point(marker)
    }

    fn switch(
        &self,
        by: SwitchKind,
        Marker { name, mut properties }: Marker,
        start: usize,
    ) -> Result<Part, SyntaxError> {
        let Some(position) = properties.iter().position(|(key, _)| key == "value") else {
            return self.fail(start, format!("`{name}` needs a value, as in `[{name} value={{count}} …/]`"));
        };
        let (_, value) = properties.remove(position);
        let cases = properties.into_iter().map(|(key, property)| match property {
            Property::Bare(word) => (key, vec![Part::Text(word)]),
            Property::Quoted(parts) => (key, parts),
            Property::Value(range) => (key, vec![Part::Value(range)]),
        });
        Ok(Part::Switch(Switch { by, value, cases: cases.collect() }))
    }

    fn property(&mut self, is_case: bool) -> Result<Property, SyntaxError> {
        self.word(|_| false);
        let (start, mut parts) = (self.at, Vec::new());
        if self.take('{') {
            return self.value().map(Property::Value);
        }
        if !self.take('"') {
            return match self.word(|c| !c.is_whitespace() && !"[]/{".contains(c)) {
                "" => self.fail(start, "a value is missing here"),
                word => Ok(Property::Bare(word.into())),
            };
        }
        loop {
            match self.next_if(|_| true) {
                None => return self.fail(start, "these quotes are not closed"),
                Some('"') => return Ok(Property::Quoted(parts)),
                Some('{') => parts.push(Part::Value(self.value()?)),
                Some('%') if is_case => parts.push(Part::Subject),
                Some(other) => self.push(&mut parts, other, &[&SPECIAL[..], &['"', '%']].concat(), is_case),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn markup_is_taken_out_and_escapes_stand_for_themselves() {
        for (typed, said) in [
            (r#"[b]Go[/b] [pause=2/] {name}, [a][ c x="]" ]now[/]"#, "Go …, now"),
            (r#"[plural value={n} one="a pie" other="% pies"/]"#, "… pies"),
            (r"\[sic\] \{x\} ¯\_(ツ)_/¯ \\", r"[sic] {x} ¯\_(ツ)_/¯ \"),
        ] {
            assert_eq!(plain(typed), said);
        }
    }

    #[test]
    fn a_mistake_says_how_to_mend_it() {
        for (typed, message, span) in [
            ("[laughs] No", "`[/laughs]`", 0..8),
            ("a {b", "`}`", 2..3),
            ("x[/b]", "no `[b]`", 1..5),
            ("[plural one=a/]", "needs a value", 0..15),
        ] {
            let error = parse(typed).unwrap_err();
            assert!(error.message.contains(message) && error.span == span, "{error:?}");
        }
    }

    #[test]
    fn placeholders_are_found_within_markup_and_past_quoted_braces() {
        let text = r#"{"}" + a} [select value={b} x="{c}"/]"#;
        assert_eq!(Vec::from_iter(placeholders(text).into_iter().map(|it| &text[it])), [r#""}" + a"#, "b", "c"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_read_or_refused_and_says_itself_once_escaped(text in r#"([aé%="\\{}\[\]/ ]|plural value=){0,24}"#) {
            prop_assert!(parse(&text).err().is_none_or(|error| text.get(error.span).is_some()));
            prop_assert_eq!(plain(&escape(&text)), text);
        }
    }
}
