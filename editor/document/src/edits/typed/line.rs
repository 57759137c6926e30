//! A line as it is typed: `Mae: Hello. <<if met>> #sad // She has waited all day.`

use throughline_schemas::Time;
use throughline_schemas::content::{Condition, Line, Phrase, Statement};
use throughline_schemas::id::{self, Id};
use throughline_schemas::phrase::{expression_length, is_speaker};

use super::{first_word, inside, keep_or_read, notation};

/// What would begin a line's tags or its note, each with how it is typed as part of the words.
const ESCAPES: [(&str, &str); 2] = [(" #", " \\#"), (" //", " \\//")];

/// What can stand between `<<` and `>>` at the end of a line.
#[derive(Default)]
pub(super) struct Guard {
    pub once: bool,
    pub timeout: Option<Time>,
    pub condition: Option<Condition>,
}

pub(super) fn write_guard(once: bool, timeout: Option<Time>, condition: Option<&Condition>) -> String {
    let after = timeout.map(|time| format!("after {}", time.seconds()));
    let test = condition.map(|it| format!("if {}", notation::write_condition(it)));
    Vec::from_iter(once.then(|| "once".to_owned()).into_iter().chain(after).chain(test)).join(" ")
}

/// Any of `once`, `after 5` and `if …`, in that order.
pub(super) fn read_guard(mut words: &str, before: &Statement) -> Option<Guard> {
    let mut guard = Guard::default();
    if let ("once", rest) = first_word(words) {
        (guard.once, words) = (true, rest);
    }
    if let ("after", rest) = first_word(words) {
        let (seconds, rest) = rest.split_once(' ').unwrap_or((rest, ""));
        (guard.timeout, words) = (Some(seconds.trim_end_matches('s').parse().ok()?), rest.trim());
    }
    match first_word(words) {
        ("if", test) => Some(Guard { condition: Some(keep_or_read(test, before)), ..guard }),
        _ => (words.is_empty() && (guard.once || guard.timeout.is_some())).then_some(guard),
    }
}

fn write_tag(tag: &str) -> String {
    let mark = if is_a_number(tag) { "_" } else { "" };
    mark.to_owned() + &tag.replace(|c: char| c.is_whitespace() || "{}]<>".contains(c), "_")
}

/// As in "Take bell #2.", which has no tag.
fn is_a_number(tag: &str) -> bool {
    !tag.contains(char::is_alphabetic)
}

/// A note of several lines is left to the inspector.
fn is_typed(notes: &str) -> bool {
    !notes.contains('\n')
}

pub(super) fn write(arrow: &str, line: &Line, statement: &Statement) -> String {
    let mut said = line.text.0.clone();
    if tags_and_note(&format!(" {said}"))[0] <= said.len() {
        said =
            ESCAPES.iter().fold(format!(" {said}"), |text, (plain, escaped)| text.replace(plain, escaped))[1..].into();
    }
    let guard = write_guard(line.once, line.timeout, line.condition.as_ref());
    if !guard.is_empty() {
        said += &format!(" <<{guard}>>");
    }
    for tag in line.tags.iter().filter(|tag| !tag.is_empty()) {
        said += &format!(" #{}", write_tag(tag));
    }
    if !line.notes.is_empty() && is_typed(&line.notes) {
        said += &format!(" // {}", line.notes);
    }
    let bare = format!("{arrow}{said}");
    // A colon with no name before it marks narration that would otherwise be read as something else.
    let is_read_so = |read: &Statement| {
        std::mem::discriminant(read) == std::mem::discriminant(statement)
            && read.line().is_some_and(|read| read.speaker == line.speaker && read.text == line.text)
    };
    if line.speaker.0.is_empty() && is_read_so(&super::read(&bare, statement)) {
        bare
    } else {
        format!("{arrow}{}: {said}", line.speaker.0)
    }
}

/// The bytes of a line that are its speaker, with the colon. `known` is one that counts whatever it looks like.
pub fn speaker_length(typed: &str, known: &str) -> usize {
    match typed.strip_prefix(known).filter(|rest| rest.starts_with(": ") || *rest == ":") {
        Some(_) => known.len() + 1,
        None => typed
            .split_once(':')
            .filter(|(name, said)| name.is_empty() && said.starts_with(' ') || is_speaker(name, said))
            .map_or(0, |(name, _)| name.len() + 1),
    }
}

/// Where a typed line's tags begin, and where its note does. Either is its length if it has none.
pub fn tags_and_note(typed: &str) -> [usize; 2] {
    let mut at = 0;
    let note = loop {
        let Some(next) = typed[at..].find(['{', '<', ' ']) else { break typed.len() };
        let rest = &typed[at + next..];
        if rest.starts_with(" //") {
            break at + next;
        }
        let code = match rest.as_bytes() {
            [b'{', ..] => expression_length(&rest[1..]),
            [b'<', b'<', ..] => rest.find(">>"),
            _ => None,
        };
        at += next + code.unwrap_or(0).max(1).min(rest.len());
        at = typed.ceil_char_boundary(at);
    };
    let mut tags = note;
    while let Some((before, word)) = typed[..tags].trim_end().rsplit_once(char::is_whitespace)
        && word.strip_prefix('#').is_some_and(|tag| !is_a_number(tag) || tag.starts_with('_'))
        && !word.ends_with(">>")
        && !word.contains(['}', ']'])
    {
        tags = before.len();
    }
    [tags, note]
}

pub(super) fn read(typed: &str, id: Id<Line>, before: &Statement) -> Line {
    let (old, [tags, note]) = (before.line().cloned().unwrap_or_default(), tags_and_note(typed));
    let guarded =
        typed[..tags].rsplit_once("<<").and_then(|(said, guard)| Some((said, read_guard(inside(guard), before)?)));
    let (said, Guard { once, timeout, condition }) = guarded.unwrap_or((&typed[..tags], Guard::default()));
    // Yarn allows tags before the condition too.
    let (said, early_tags) = said.split_at(tags_and_note(said)[0]);
    let said = said.trim_start();
    let (speaker, text) = match said.split_at(speaker_length(said, &old.speaker.0)) {
        (speaker, _) if speaker.ends_with("\\:") => ("", said.replacen("\\:", ":", 1)),
        (speaker, text) => (speaker.strip_suffix(':').unwrap_or_default(), text.to_owned()),
    };
    let text = ESCAPES.iter().fold(format!(" {text}"), |text, (plain, escaped)| text.replace(escaped, plain));
    let notes = match typed[note..].strip_prefix(" //") {
        Some(notes) => notes.trim().into(),
        None if is_typed(&old.notes) => String::new(),
        None => old.notes.clone(),
    };
    let (speaker, text) = (Phrase(speaker.into()), Phrase(text.trim().into()));
    let mut line = Line { id, speaker, text, once, timeout, condition, notes, tags: Vec::new(), ..old.clone() };
    for tag in early_tags
        .split_whitespace()
        .chain(typed[tags..note].split_whitespace())
        .filter_map(|tag| tag.strip_prefix('#'))
    {
        let named = |prefix| id::from_text(tag.strip_prefix(prefix)?).map(Id::from);
        match (old.tags.iter().find(|it| write_tag(it) == tag), named("line:"), named("shadow:")) {
            (Some(known), ..) => line.tags.push(known.clone()),
            (_, Some(id), _) => line.id = id,
            (.., Some(other)) => line.same_as = Some(other),
            _ => line.tags.push(tag.into()),
        }
    }
    line
}
