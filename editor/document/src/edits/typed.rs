//! A row of a script as a writer types it: `Mae: Hello <<if met>>`, `-> Hi`, `<<jump shop>>`.
//!
//! What cannot be typed, such as a line's tags or a condition that was built from pickers, is kept from the row as it was.

use throughline_schemas::Time;
use throughline_schemas::content::{Condition, Destination, Effect, Expression, Line, Phrase, Statement};
use throughline_schemas::id::{Id, Kind, continues_id};
use throughline_schemas::phrase::is_speaker;
use throughline_schemas::reflect::{Change, Leaf, Record, Reflect, Shape};

/// Stands for what only the inspector can edit.
pub const MORE: &str = "…";

/// What can follow `<<`, each with what it does. Any other word begins a command for the game.
pub const KEYWORDS: &[(&str, &str)] = &[
    ("if ", "play what is indented under it, if a condition holds"),
    ("elseif ", "otherwise, if a condition holds"),
    ("else", "otherwise"),
    ("once", "play what is indented under it only the first time"),
    ("set ", "give a variable a value"),
    ("do ", "apply any effect, or one of your own, as in pay(5)"),
    ("jump ", "go on in another section"),
    ("detour ", "play another section, and come back"),
    ("timeline ", "play a timeline, and go on when it is over"),
    ("return", "leave this section"),
    ("stop", "end the conversation"),
];

pub fn effects() -> &'static [Record] {
    Vec::<Effect>::new().entry_variants()
}

/// The kind of id that follows the name of an effect, as in `<<do RunTimeline fanfare>>`.
pub fn subject_of(effect: &str) -> Option<Kind> {
    Some(subject(&named_effect(effect)?)?.0)
}

fn subject(effect: &Effect) -> Option<(Kind, &str)> {
    effect.child(0)?.as_id()
}

fn named_effect(name: &str) -> Option<Effect> {
    let mut effect = Effect::default();
    effect.change(Change::Variant(effects().iter().position(|it| it.name.eq_ignore_ascii_case(name))?)).map(|()| effect)
}

fn write_condition(condition: &Condition) -> &str {
    if let Condition::Expression(expression) = condition { &expression.0 } else { MORE }
}

/// What can stand between `<<` and `>>` at the end of a line.
#[derive(Default)]
struct Guard {
    once: bool,
    timeout: Option<Time>,
    condition: Option<Condition>,
}

fn write_guard(once: bool, timeout: Option<Time>, condition: Option<&Condition>) -> String {
    let after = timeout.map(|time| format!("after {}", time.seconds()));
    let test = condition.map(|it| format!("if {}", write_condition(it)));
    Vec::from_iter(once.then(|| "once".to_owned()).into_iter().chain(after).chain(test)).join(" ")
}

fn write_destination(to: &Destination) -> String {
    match to {
        Destination::Section(id) => id.to_string(),
        Destination::Computed(id) => format!("{{{}}}", id.0),
    }
}

fn write_line(arrow: &str, line: &Line, statement: &Statement) -> String {
    let guard = Some(write_guard(line.once, line.timeout, line.condition.as_ref())).filter(|it| !it.is_empty());
    let said = line.text.0.clone() + &guard.map(|guard| format!(" <<{guard}>>")).unwrap_or_default();
    let bare = format!("{arrow}{said}");
    // A colon with no name before it marks narration that would otherwise be read as something else.
    let is_plain = line.speaker.0.is_empty() && read(&bare, statement) == *statement;
    if is_plain { bare } else { format!("{arrow}{}: {said}", line.speaker.0) }
}

pub fn write(statement: &Statement) -> String {
    let words = match statement {
        Statement::Say(line) => return write_line("", line, statement),
        Statement::Choice(line) => return write_line("-> ", line, statement),
        Statement::Alternative(line) => return write_line("=> ", line, statement),
        Statement::Break => return String::new(),
        Statement::Note(note) => return format!("// {note}"),
        Statement::If(condition) => format!("if {}", write_condition(condition)),
        Statement::ElseIf(condition) => format!("elseif {}", write_condition(condition)),
        Statement::Else => "else".into(),
        Statement::Once { condition, .. } => write_guard(true, None, condition.as_ref()),
        Statement::Do(Effect::SetVariable { variable, to }) => format!("set {variable} = {}", to.0),
        Statement::Do(Effect::Evaluate(call)) if is_a_call(&call.0) => format!("do {}", call.0),
        Statement::Do(effect) => {
            let name = effect.shape().record().map_or("", |it| it.name);
            let brief = format!("{name} {}", subject(effect).map_or("", |(_, id)| id)).trim_end().to_owned();
            format!("do {brief}{}", if read_effect(&brief, None).as_ref() == Some(effect) { "" } else { " …" })
        }
        Statement::Command { words, .. } => words.0.clone(),
        Statement::Jump(to) => format!("jump {}", write_destination(to)),
        Statement::Call { to, .. } => format!("detour {}", write_destination(to)),
        Statement::Play { timeline, .. } => format!("timeline {timeline}"),
        Statement::Return => "return".into(),
        Statement::End => "stop".into(),
    };
    format!("<<{words}>>")
}

/// The condition of a row, where it has one.
pub fn condition_of(statement: &Statement) -> Option<&Condition> {
    match statement {
        Statement::If(condition) | Statement::ElseIf(condition) => Some(condition),
        Statement::Once { condition, .. } => condition.as_ref(),
        other => other.line()?.condition.as_ref(),
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(|c| !continues_id(c)).unwrap_or(text.len()));
    (word, rest.trim())
}

/// What is between `<<` and a `>>` that may not have been typed yet.
fn inside(text: &str) -> &str {
    text.trim().strip_suffix(">>").unwrap_or(text).trim()
}

fn read_condition(typed: &str, before: &Statement) -> Condition {
    condition_of(before)
        .filter(|_| typed == MORE)
        .cloned()
        .unwrap_or_else(|| Condition::Expression(Expression(typed.into())))
}

/// Any of `once`, `after 5` and `if …`, in that order.
fn read_guard(mut words: &str, before: &Statement) -> Option<Guard> {
    let mut guard = Guard::default();
    if let ("once", rest) = first_word(words) {
        (guard.once, words) = (true, rest);
    }
    if let ("after", rest) = first_word(words) {
        let (seconds, rest) = rest.split_once(' ').unwrap_or((rest, ""));
        (guard.timeout, words) = (Some(seconds.trim_end_matches('s').parse().ok()?), rest.trim());
    }
    match first_word(words) {
        ("if", test) => Some(Guard { condition: Some(read_condition(test, before)), ..guard }),
        _ => (words.is_empty() && (guard.once || guard.timeout.is_some())).then_some(guard),
    }
}

fn read_destination(typed: &str) -> Destination {
    match typed.strip_prefix('{') {
        Some(id) => Destination::Computed(Expression(id.strip_suffix('}').unwrap_or(id).into())),
        None => Destination::Section(typed.into()),
    }
}

fn read_assignment(typed: &str) -> Effect {
    let (variable, rest) = first_word(typed.trim_start_matches('$'));
    let to = match rest.split_once('=') {
        Some((sign @ ("+" | "-" | "*" | "/" | "%"), by)) if by.trim().contains(|c| !continues_id(c) && c != '.') => {
            format!("{variable} {sign} ({})", by.trim())
        }
        Some((sign @ ("+" | "-" | "*" | "/" | "%"), by)) => format!("{variable} {sign} {}", by.trim()),
        _ => rest.strip_prefix('=').or(rest.strip_prefix("to ")).unwrap_or(rest).trim().into(),
    };
    Effect::SetVariable { variable: variable.into(), to: Expression(to) }
}

/// Such as `pay(5)`, which applies a rule set or calls a script.
fn is_a_call(typed: &str) -> bool {
    let (name, rest) = first_word(typed);
    !name.is_empty() && rest.starts_with('(')
}

fn read_effect(typed: &str, before: Option<&Effect>) -> Option<Effect> {
    let (name, rest) = first_word(typed);
    let fresh = named_effect(name)?;
    let mut effect =
        before.filter(|it| std::mem::discriminant(*it) == std::mem::discriminant(&fresh)).cloned().unwrap_or(fresh);
    if let Some(Shape::Leaf(Leaf::Id(kind, _))) = effect.child(0).map(|it| it.shape()) {
        effect.child_mut(0)?.change(Change::Set(Leaf::Id(kind, first_word(rest).0.to_owned().into())))?;
    }
    Some(effect)
}

fn read_command(words: &str, id: Id<Line>, before: &Statement) -> Statement {
    let old_effect = if let Statement::Do(effect) = before { Some(effect) } else { None };
    match first_word(words) {
        ("if", test) => Statement::If(read_condition(test, before)),
        ("elseif", test) => Statement::ElseIf(read_condition(test, before)),
        ("else", "") => Statement::Else,
        ("else", rest) if let ("if", test) = first_word(rest) => Statement::ElseIf(read_condition(test, before)),
        ("once", _) if let Some(Guard { condition, timeout: None, .. }) = read_guard(words, before) => {
            Statement::Once { id, condition }
        }
        ("set", rest) => Statement::Do(read_assignment(rest)),
        ("do", rest) if is_a_call(rest) => Statement::Do(Effect::Evaluate(Expression(rest.into()))),
        ("do", rest) if let Some(effect) = read_effect(rest, old_effect) => Statement::Do(effect),
        ("jump", to) => Statement::Jump(read_destination(to)),
        ("detour", to) => Statement::Call { id, to: read_destination(to) },
        ("timeline", name) if name.chars().all(continues_id) => Statement::Play { id, timeline: name.into() },
        ("return", "") => Statement::Return,
        ("stop", "") => Statement::End,
        _ => Statement::Command { id, words: Phrase(words.into()) },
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

fn read_line(typed: &str, id: Id<Line>, before: &Statement) -> Line {
    let guarded = typed.rsplit_once("<<").and_then(|(said, guard)| Some((said, read_guard(inside(guard), before)?)));
    let (said, Guard { once, timeout, condition }) = guarded.unwrap_or((typed, Guard::default()));
    let (old, said) = (before.line().cloned().unwrap_or_default(), said.trim_start());
    let (speaker, text) = said.split_at(speaker_length(said, &old.speaker.0));
    let speaker = Phrase(speaker.strip_suffix(':').unwrap_or_default().into());
    Line { id, speaker, text: Phrase(text.trim().into()), once, timeout, condition, ..old }
}

/// A row that needs an id, and had none before, is left with an empty one.
pub fn read(typed: &str, before: &Statement) -> Statement {
    let (id, typed) = (before.id().cloned().unwrap_or_default(), typed.trim_start());
    match typed.split_at_checked(2) {
        _ if typed.is_empty() => Statement::Break,
        Some(("//", note)) => Statement::Note(note.trim().into()),
        Some(("<<", words)) => read_command(inside(words), id, before),
        Some(("->", line)) => Statement::Choice(read_line(line, id, before)),
        Some(("=>", line)) => Statement::Alternative(read_line(line, id, before)),
        _ => Statement::Say(read_line(typed, id, before)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_typed_is_written_back_the_same() {
        for typed in [
            "Mae: Hello, {name}. <<once if met>>",
            "It was, in short: late.",
            ": Note: mind the step",
            ": -> is an arrow",
            "-> Buy <<if gold > 3>>",
            "-> Say nothing <<once after 2.5 if shy>>",
            "Maren (softly, to Tom): Hush.",
            "=> {cat}: Miaow",
            "// why",
            "<<if a>>",
            "<<elseif b>>",
            "<<else>>",
            "<<once>>",
            "<<set gold = gold + 1>>",
            "<<do RunTimeline bell>>",
            "<<do Release>>",
            "<<do pay(5, coin)>>",
            "<<jump shop>>",
            "<<detour {next}>>",
            "<<timeline intro>>",
            "<<timeline intro fast>>",
            "<<return>>",
            "<<stop>>",
            "<<settle camera {2}>>",
            "",
        ] {
            assert_eq!(write(&read(typed, &Statement::Break)), typed);
        }
    }

    #[test]
    fn a_row_can_be_typed_loosely() {
        for (typed, tidy) in
            [("<<set $n -= a + 1", "<<set n = n - (a + 1)>>"), ("->Go", "-> Go"), ("<<else if x", "<<elseif x>>")]
        {
            assert_eq!(write(&read(typed, &Statement::Break)), tidy);
        }
    }

    #[test]
    fn what_cannot_be_typed_is_kept() {
        let line = Line {
            id: "a".into(),
            tags: vec!["sad".into()],
            condition: Some(Condition::HasTag("t".into())),
            ..Line::default()
        };
        let edited = read("-> Why? <<if …>>", &Statement::Say(line.clone()));
        assert_eq!(edited, Statement::Choice(Line { text: Phrase("Why?".into()), ..line }));
        let gift = Statement::Do(Effect::GiveItem { item: "pie".into(), count: 3, amount: None });
        assert_eq!(write(&gift), "<<do GiveItem pie …>>");
        assert_eq!(
            read("<<do GiveItem tart …>>", &gift),
            Statement::Do(Effect::GiveItem { item: "tart".into(), count: 3, amount: None })
        );
    }
}
