//! A row of a script as a writer types it: `Mae: Hello <<if met>>`, `-> Hi`, `<<jump shop>>`.
//!
//! What is not typed, such as a line's id or whether its words are final, is kept from the row as it was.

mod line;
mod notation;

use throughline_schemas::content::{Condition, Destination, Effect, Expression, Line, Phrase, Statement};
use throughline_schemas::id::{Id, continues_id};
use throughline_schemas::reflect::{Change, Reflect};

use self::line::{Guard, read_guard, write_guard};
pub use self::line::{speaker_length, tags_and_note};
pub use self::notation::{conditions, effects};

/// What can follow `<<`, each with what it does. Any other word begins a command for the game.
pub const KEYWORDS: &[(&str, &str)] = &[
    ("if ", "play what is indented under it, if a condition holds"),
    ("elseif ", "otherwise, if a condition holds"),
    ("else", "otherwise"),
    ("once", "play what is indented under it only the first time"),
    ("set ", "give a variable a value"),
    ("do ", "apply any effect, or one of your own, as in pay(5)"),
    ("declare ", "make a variable, as in declare gold = 5"),
    ("jump ", "go on in another section"),
    ("detour ", "play another section, and come back"),
    ("timeline ", "play a timeline, and go on when it is over"),
    ("return", "leave this section"),
    ("stop", "end the conversation"),
];

/// The effect or the condition of a name, with its values at their defaults.
pub fn blank(name: &str) -> Option<Box<dyn Reflect>> {
    let (mut value, variant): (Box<dyn Reflect>, _) = match notation::position_of(effects(), name) {
        Some(variant) => (Box::new(Effect::default()), variant),
        None => (Box::new(Condition::default()), notation::position_of(conditions(), name)?),
    };
    value.change(Change::Variant(variant)).map(|()| value)
}

fn write_destination(to: &Destination) -> String {
    match to {
        Destination::Section(id) => id.to_string(),
        Destination::Computed(id) => format!("{{{}}}", id.0),
    }
}

pub fn write(statement: &Statement) -> String {
    let words = match statement {
        Statement::Say(said) => return line::write("", said, statement),
        Statement::Choice(said) => return line::write("-> ", said, statement),
        Statement::Alternative(said) => return line::write("=> ", said, statement),
        Statement::Break => return String::new(),
        Statement::Note(note) => return format!("// {note}"),
        Statement::If(condition) => format!("if {}", notation::write_condition(condition)),
        Statement::ElseIf(condition) => format!("elseif {}", notation::write_condition(condition)),
        Statement::Else => "else".into(),
        Statement::Once { condition, .. } => write_guard(true, None, condition.as_ref()),
        Statement::Do(Effect::SetVariable { variable, to }) => format!("set {variable} = {}", to.0),
        Statement::Do(effect @ Effect::Evaluate(call)) if read_effect(&call.0) == *effect => format!("do {}", call.0),
        Statement::Do(effect) => format!("do {}", notation::write_effect(effect)),
        Statement::Command { words, .. } if is_a_command(&words.0) => words.0.clone(),
        Statement::Command { words, .. } => format!("game {}", words.0),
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

/// A condition that was built from pickers keeps its shape until its text is changed.
fn keep_or_read(typed: &str, before: &Statement) -> Condition {
    let kept = condition_of(before).filter(|it| notation::write_condition(it).trim() == typed);
    kept.cloned().unwrap_or_else(|| notation::read_condition(typed))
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

/// What is not understood is left as an expression, for the compiler to point at.
fn read_effect(typed: &str) -> Effect {
    // A rule set may be called `release`.
    let is_ours = !is_a_call(typed) || effects().iter().any(|it| it.name == first_word(typed).0);
    notation::read_effect(typed).filter(|_| is_ours).unwrap_or_else(|| Effect::Evaluate(Expression(typed.into())))
}

/// Whether some words are read as a command for the game. Any others need `game` before them to be that.
fn is_a_command(words: &str) -> bool {
    let mut words = words;
    while let ("game", rest) = first_word(words) {
        words = rest;
    }
    read_keyword(words, &Id::default(), &Statement::Break).is_none()
}

/// `None` for a command for the game.
fn read_keyword(words: &str, id: &Id<Line>, before: &Statement) -> Option<Statement> {
    let id = id.clone();
    Some(match first_word(words) {
        ("if", test) => Statement::If(keep_or_read(test, before)),
        ("elseif", test) => Statement::ElseIf(keep_or_read(test, before)),
        ("else", "") => Statement::Else,
        ("else", rest) if let ("if", test) = first_word(rest) => Statement::ElseIf(keep_or_read(test, before)),
        ("once", _) if let Some(Guard { condition, timeout: None, .. }) = read_guard(words, before) => {
            Statement::Once { id, condition }
        }
        ("set", rest) => Statement::Do(read_assignment(rest)),
        ("do", rest) => Statement::Do(read_effect(rest)),
        ("call", rest) if is_a_call(rest) => Statement::Do(read_effect(rest)),
        ("jump", to) => Statement::Jump(read_destination(to)),
        ("detour", to) => Statement::Call { id, to: read_destination(to) },
        ("timeline", name) if name.chars().all(continues_id) => Statement::Play { id, timeline: name.into() },
        ("return", "") => Statement::Return,
        ("stop", "") => Statement::End,
        (name, _) if words[name.len()..].starts_with('(') && !name.is_empty() => Statement::Do(read_effect(words)),
        (name, _) if notation::position_of(effects(), name).is_some() => Statement::Do(read_effect(words)),
        _ => return None,
    })
}

fn read_command(words: &str, id: Id<Line>, before: &Statement) -> Statement {
    match first_word(words) {
        ("game", rest) if !is_a_command(rest) => Statement::Command { id, words: Phrase(rest.into()) },
        _ => read_keyword(words, &id, before).unwrap_or(Statement::Command { id, words: Phrase(words.into()) }),
    }
}

/// A row that needs an id, and had none before, is left with an empty one.
pub fn read(typed: &str, before: &Statement) -> Statement {
    let (id, typed) = (before.id().cloned().unwrap_or_default(), typed.trim_start());
    match typed.split_at_checked(2) {
        _ if typed.is_empty() => Statement::Break,
        Some(("//", note)) => Statement::Note(note.trim().into()),
        Some(("<<", words)) => read_command(inside(words), id, before),
        Some(("->", said)) => Statement::Choice(line::read(said, id, before)),
        Some(("=>", said)) => Statement::Alternative(line::read(said, id, before)),
        _ => Statement::Say(line::read(typed, id, before)),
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
            "<<do GiveItem pie 3>>",
            "<<do GiveItem pie amount: {gold / 2}>>",
            "<<do RunTimeline bell root: tower then: [Talk(intro)]>>",
            "<<do GiveItem pie three>>",
            "<<if QuestIs(fetch, Active) and gold > 3>>",
            "-> Pay <<if HasItem(coin, 3)>> #shop #voice:a_1 // Only with coins",
            "Mae: We are \\#1 at a.com/b \\// c",
            "Mae: {\"a // b #c\"}",
            "Take bell #2.",
            "<<game PlaySound boom>>",
            "<<game over>>",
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
        for (typed, tidy) in [
            ("<<set $n -= a + 1", "<<set n = n - (a + 1)>>"),
            ("->Go", "-> Go"),
            ("<<else if x", "<<elseif x>>"),
            ("<<give_item pie count: 2>>", "<<do GiveItem pie 2>>"),
            ("<<GiveItem(pie, 2)>>", "<<do GiveItem pie 2>>"),
            ("<<pay(5)>>", "<<do pay(5)>>"),
            ("<<call pay(5)>>", "<<do pay(5)>>"),
            ("Hi #a <<if b>> #c", "Hi <<if b>> #a #c"),
            ("Note\\: mind the step", ": Note: mind the step"),
        ] {
            assert_eq!(write(&read(typed, &Statement::Break)), tidy);
        }
    }

    #[test]
    fn what_is_not_typed_is_kept() {
        let condition = Some(Condition::All(vec![Condition::Expression(Expression("a".into())); 2]));
        let (tags, notes) = (vec!["two words".into()], "One.\nTwo.".into());
        let line = Line { id: "a".into(), tags, notes, condition, hides: true, ..Line::default() };
        let edited = read("-> Why? <<if a and a>> #two_words", &Statement::Say(line.clone()));
        assert_eq!(edited, Statement::Choice(Line { text: Phrase("Why?".into()), ..line }));
    }

    #[test]
    fn whatever_is_typed_reads_the_same_once_it_is_written_back() {
        let pieces = [
            "Mae", ": ", " ", "\u{3000}", "\t", "#", "日", "<<", ">>", "if ", "once", "do ", "game ", "GiveItem", "{",
            "}", "(", ")",
        ];
        let pieces = [&pieces[..], &["\"", "->", "//", "HasTag", "not ", "]", "a"]].concat();
        for seed in 0..20_000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let typed = String::from_iter((0..random.usize(..9)).map(|_| pieces[random.usize(..pieces.len())]));
            let first = read(&typed, &Statement::Break);
            let (written, again) = (write(&first), read(&write(&first), &first));
            assert_eq!(again.line().map(|it| &it.text), first.line().map(|it| &it.text), "{typed:?} as {written:?}");
        }
    }

    #[test]
    fn a_line_tag_gives_a_line_its_id() {
        let read = read("Mae: Hello. #line:hello #shadow:hi #sad", &Statement::Break);
        let line = read.line().unwrap();
        assert_eq!(
            (&*line.id, line.same_as.as_deref(), &line.tags[..]),
            ("hello", Some("hi"), &["sad".to_owned()][..])
        );
    }
}
