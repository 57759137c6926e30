//! Any effect or condition as text: `GiveItem pie 3`, `QuestIs(fetch, Active) and gold > 3`.
//!
//! It goes by `Reflect`, so a new effect can be typed as soon as it exists. Values come in the order of their fields,
//! or after a field's name and a colon. Lists are in square brackets, and expressions and conditions in braces.

use std::any::Any;

use throughline_schemas::content::{Angles, Colour, Condition, Effect, Expression, Vector};
use throughline_schemas::expression::{MAX_NESTING, quote};
use throughline_schemas::id::{self, continues_id};
use throughline_schemas::reflect::{Change, Leaf, Record, Reflect, Shape};
use throughline_schemas::site::Step;

const OR: [&str; 2] = ["or", "||"];
const AND: [&str; 2] = ["and", "&&"];

pub fn effects() -> &'static [Record] {
    Vec::<Effect>::new().entry_variants()
}

pub fn conditions() -> &'static [Record] {
    Vec::<Condition>::new().entry_variants()
}

/// `GiveItem`, `giveitem` and `give_item` are all one.
pub fn position_of(variants: &[Record], typed: &str) -> Option<usize> {
    let typed = typed.replace('_', "");
    variants.iter().position(|it| it.name.eq_ignore_ascii_case(&typed))
}

pub fn write_effect(effect: &Effect) -> String {
    let (name, values) = write_variant(effect, &mut Effect::default());
    Vec::from_iter([name.to_owned()].into_iter().chain(values)).join(" ")
}

pub fn read_effect(text: &str) -> Option<Effect> {
    let (mut reader, mut effect) = (Reader { rest: text, depth: 0 }, Effect::default());
    effect.change(Change::Variant(position_of(effects(), reader.word()?)?))?;
    let is_a_call = reader.rest.starts_with('(') && reader.take('(');
    reader.fields(&mut effect, is_a_call.then_some(')'))?;
    reader.rest.trim().is_empty().then_some(effect)
}

pub fn write_condition(condition: &Condition) -> String {
    let term = |part: &Condition| {
        let text = write_condition(part);
        if split(&text, OR).len() > 1 || split(&text, AND).len() > 1 { format!("({text})") } else { text }
    };
    match condition {
        // Braces keep a game's own `HasItem("key")` from being read as ours.
        Condition::Expression(Expression(text)) if read_condition(text) != plain(text) => format!("{{{text}}}"),
        Condition::Expression(Expression(text)) => text.clone(),
        Condition::All(parts) if parts.len() > 1 => Vec::from_iter(parts.iter().map(term)).join(" and "),
        Condition::Any(parts) if parts.len() > 1 => Vec::from_iter(parts.iter().map(term)).join(" or "),
        Condition::Not(inner) => format!("not {}", term(inner)),
        other => as_call(write_variant(other, &mut Condition::default())),
    }
}

/// What is not understood is left as an expression, for the compiler to point at.
pub fn read_condition(text: &str) -> Condition {
    condition_within(text, 0)
}

fn plain(text: &str) -> Condition {
    Condition::Expression(Expression(text.trim().into()))
}

fn condition_within(text: &str, depth: usize) -> Condition {
    let (text, is_ours) = (text.trim(), |word: &str| conditions().iter().any(|it| it.name == word));
    if depth > MAX_NESTING || !id::words(text).any(is_ours) {
        return plain(text);
    }
    let inner = |text: &str| condition_within(text, depth + 1);
    let (alternatives, terms) = (split(text, OR), split(text, AND));
    let is_enclosed = |open: char| text.starts_with(open) && bracketed_length(text) == Some(text.len());
    let negated = text.strip_prefix("not").filter(|rest| !rest.starts_with(continues_id)).or(text.strip_prefix('!'));
    let read = if alternatives.len() > 1 {
        Condition::Any(alternatives.into_iter().map(inner).collect())
    } else if terms.len() > 1 {
        Condition::All(terms.into_iter().map(inner).collect())
    } else if let Some(rest) = negated {
        Condition::Not(Box::new(inner(rest)))
    } else if is_enclosed('(') {
        inner(&text[1..text.len() - 1])
    } else if is_enclosed('{') {
        return plain(&text[1..text.len() - 1]);
    } else {
        let (mut reader, mut read) = (Reader { rest: text, depth }, Condition::default());
        let is_whole = id::words(text).next().is_some_and(is_ours)
            && reader.variant(&mut read, conditions()).is_some()
            && reader.rest.is_empty()
            && (text.ends_with(')') || read.child(0).is_none());
        return if is_whole { read } else { plain(text) };
    };
    if is_all_plain(&read) && !text.contains('{') { plain(text) } else { read }
}

fn is_all_plain(condition: &Condition) -> bool {
    match condition {
        Condition::All(parts) | Condition::Any(parts) => parts.len() > 1 && parts.iter().all(is_all_plain),
        Condition::Not(inner) => is_all_plain(inner),
        other => matches!(other, Condition::Expression(_)),
    }
}

/// The bytes up to the end of the bracket or the quotes that a text opens with.
fn bracketed_length(text: &str) -> Option<usize> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0usize, false, false);
    for (at, letter) in text.char_indices() {
        match letter {
            '"' if !is_escaped => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth = depth.checked_sub(1)?,
            _ => {}
        }
        is_escaped = letter == '\\' && !is_escaped;
        if depth == 0 && !is_quoted {
            return Some(at + letter.len_utf8());
        }
    }
    None
}

/// Cuts a text at each of an operator that stands outside all brackets.
fn split<'a>(text: &'a str, spellings: [&str; 2]) -> Vec<&'a str> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    while at < text.len() {
        let rest = &text[at..];
        let length = match rest.find(|c| !continues_id(c)).unwrap_or(rest.len()) {
            0 if rest.starts_with(spellings[1]) => spellings[1].len(),
            0 => bracketed_length(rest).unwrap_or(rest.len()),
            word => word,
        };
        if spellings.contains(&&rest[..length]) {
            parts.push(&text[start..at]);
            start = at + length;
        }
        at += length;
    }
    parts.push(&text[start..]);
    parts
}

fn as_call((name, values): (&str, Vec<String>)) -> String {
    if values.is_empty() { name.into() } else { format!("{name}({})", values.join(", ")) }
}

/// `blank` is a default of the same type, which is shaped along the way so that defaults can be left out.
fn write_variant(value: &dyn Reflect, blank: &mut dyn Reflect) -> (&'static str, Vec<String>) {
    let Shape::Choice { variants, current } = value.shape() else { return ("", write_fields(value, blank)) };
    blank.change(Change::Variant(current));
    (variants[current].name, write_fields(value, blank))
}

fn write_fields(record: &dyn Reflect, blank: &mut dyn Reflect) -> Vec<String> {
    let (mut written, mut is_in_order) = (Vec::new(), true);
    for (index, (step, field)) in record.children().enumerate() {
        let (Step::Field(name), Some(blank)) = (step, blank.child_mut(index)) else { continue };
        let says_much = matches!(field.shape(), Shape::Choice { .. } | Shape::Leaf(Leaf::Id(..)));
        let is_needed = step == Step::PAYLOAD || says_much || !blank.is_equal(field as &dyn Any);
        is_in_order &= is_needed && (index == 0 || !field.is_optional());
        if is_needed || index == 0 && !field.is_optional() {
            let value = write_value(field, blank);
            written.push(if is_in_order || index == 0 { value } else { format!("{name}: {value}") });
        }
    }
    if written.is_empty() && record.child(0).is_some() && record.downcast::<Condition>().is_some() {
        written.push(String::new());
    }
    written
}

fn write_value(value: &dyn Reflect, blank: &mut dyn Reflect) -> String {
    if let Some(condition) = value.downcast::<Condition>() {
        return format!("{{{}}}", write_condition(condition));
    }
    if blank.is_optional() {
        blank.change(Change::Fill);
    }
    let numbers = |parts: &[f32]| format!("({})", Vec::from_iter(parts.iter().map(f32::to_string)).join(", "));
    let is_a_word = |text: &str| !text.is_empty() && text.chars().all(|c| continues_id(c) || "/.".contains(c));
    match value.shape() {
        Shape::Choice { .. } => as_call(write_variant(value, blank)),
        Shape::Record(_) => format!("({})", write_fields(value, blank).join(", ")),
        Shape::List(_) => {
            let mut entries = Vec::new();
            for (index, (_, entry)) in value.children().enumerate() {
                blank.change(Change::Push);
                entries.extend(blank.child_mut(index).map(|blank| write_value(entry, blank)));
            }
            format!("[{}]", entries.join(", "))
        }
        Shape::Absent(_) => String::new(),
        Shape::Leaf(leaf) => match leaf {
            Leaf::Bool(truth) => truth.to_string(),
            Leaf::Int(whole) => whole.to_string(),
            Leaf::Number(number) => number.to_string(),
            Leaf::Time(time) => time.seconds().to_string(),
            Leaf::Vector(Vector(parts)) | Leaf::Angles(Angles(parts)) => numbers(&parts),
            Leaf::Colour(Colour(parts)) => numbers(&parts),
            Leaf::Id(_, text) | Leaf::Expression(text) if is_a_word(&text) => text.into(),
            Leaf::Expression(text) => format!("{{{text}}}"),
            Leaf::Id(_, text) | Leaf::Text(text) | Leaf::Phrase(text) | Leaf::Command(text) => quote(&text),
        },
    }
}

struct Reader<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn take(&mut self, symbol: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn word(&mut self) -> Option<&'a str> {
        self.rest = self.rest.trim_start();
        let length = self.rest.find(|c| !continues_id(c) && !"/.-$".contains(c)).unwrap_or(self.rest.len());
        (length > 0).then(|| self.advance(length))
    }

    fn text(&mut self) -> Option<String> {
        self.rest = self.rest.trim_start();
        if !self.rest.starts_with('"') {
            return self.word().map(String::from);
        }
        let quoted = self.advance(bracketed_length(self.rest)?);
        let (mut letters, mut text) = (quoted[1..quoted.len() - 1].chars(), String::new());
        while let Some(letter) = letters.next() {
            text.push(if letter == '\\' { letters.next()? } else { letter });
        }
        Some(text)
    }

    /// What is in braces, or with none, one word, call or text.
    fn code(&mut self) -> Option<&'a str> {
        let whole = self.rest.trim_start();
        let is_a_word = self.word().is_some();
        if !is_a_word || self.rest.starts_with('(') {
            self.advance(bracketed_length(self.rest)?);
        }
        let code = &whole[..whole.len() - self.rest.len()];
        Some(code.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(code))
    }

    fn numbers<const COUNT: usize>(&mut self) -> Option<[f32; COUNT]> {
        self.take('(').then_some(())?;
        let mut numbers = [0.0; COUNT];
        for number in &mut numbers {
            *number = self.word()?.parse().ok()?;
            self.take(',');
        }
        self.take(')').then_some(numbers)
    }

    /// Up to a closing bracket, or with none, to the end of the text.
    fn fields(&mut self, record: &mut dyn Reflect, close: Option<char>) -> Option<()> {
        let (fields, mut next) = (record.shape().record()?.fields, 0);
        while !close.map_or(self.rest.trim().is_empty(), |close| self.take(close)) {
            let mut ahead = Reader { ..*self };
            if let Some(name) = ahead.word()
                && ahead.take(':')
            {
                (next, self.rest) = (fields.iter().position(|it| it.name == name)?, ahead.rest);
            }
            self.value(record.child_mut(next)?)?;
            self.take(',');
            next += 1;
        }
        Some(())
    }

    fn variant(&mut self, into: &mut dyn Reflect, variants: &[Record]) -> Option<()> {
        into.change(Change::Variant(position_of(variants, self.word()?)?))?;
        if self.rest.starts_with('(') && self.take('(') { self.fields(into, Some(')')) } else { Some(()) }
    }

    fn value(&mut self, into: &mut dyn Reflect) -> Option<()> {
        (self.depth < MAX_NESTING).then_some(())?;
        if into.is_optional() {
            into.change(Change::Fill)?;
        }
        if let Some(condition) = into.downcast_mut::<Condition>() {
            *condition = condition_within(self.code()?, self.depth + 1);
            return Some(());
        }
        self.depth += 1;
        match into.shape() {
            Shape::Choice { variants, .. } => self.variant(into, variants)?,
            Shape::Record(_) => self.take('(').then(|| self.fields(into, Some(')')))??,
            Shape::List(_) => self.list(into)?,
            Shape::Absent(_) => return None,
            Shape::Leaf(like) => {
                let leaf = self.leaf(&like)?;
                into.change(Change::Set(leaf))?;
            }
        }
        self.depth -= 1;
        Some(())
    }

    fn list(&mut self, into: &mut dyn Reflect) -> Option<()> {
        self.take('[').then_some(())?;
        let mut index = 0;
        while !self.take(']') {
            into.change(Change::Push)?;
            self.value(into.child_mut(index)?)?;
            self.take(',');
            index += 1;
        }
        Some(())
    }

    fn leaf(&mut self, like: &Leaf) -> Option<Leaf<'static>> {
        Some(match like {
            Leaf::Bool(_) => Leaf::Bool(self.word()?.parse().ok()?),
            Leaf::Int(_) => Leaf::Int(self.word()?.parse().ok()?),
            Leaf::Number(_) => Leaf::Number(self.word()?.parse().ok()?),
            Leaf::Time(_) => Leaf::Time(self.word()?.trim_end_matches('s').parse().ok()?),
            Leaf::Vector(_) => Leaf::Vector(Vector(self.numbers()?)),
            Leaf::Angles(_) => Leaf::Angles(Angles(self.numbers()?)),
            Leaf::Colour(_) => Leaf::Colour(Colour(self.numbers()?)),
            Leaf::Expression(_) => like.with_text(self.code()?.into()),
            Leaf::Id(..) => like.with_text(self.text()?.trim_start_matches('$').into()),
            Leaf::Text(_) | Leaf::Phrase(_) | Leaf::Command(_) => like.with_text(self.text()?),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives every field a value at random, with no more than a few levels of nesting.
    fn scramble(value: &mut dyn Reflect, random: &mut fastrand::Rng, depth: usize) {
        if value.is_optional() && (depth > 3 || random.bool()) {
            return;
        }
        if value.is_optional() {
            value.change(Change::Fill);
        }
        let change = match value.shape() {
            Shape::Choice { variants, .. } if depth < 4 => Change::Variant(random.usize(..variants.len())),
            Shape::Leaf(Leaf::Bool(_)) => Change::Set(Leaf::Bool(random.bool())),
            Shape::Leaf(Leaf::Int(_)) => Change::Set(Leaf::Int(random.i64(0..3))),
            Shape::Leaf(Leaf::Number(_)) => Change::Set(Leaf::Number(-0.25)),
            Shape::Leaf(Leaf::Vector(_)) => Change::Set(Leaf::Vector(Vector([1.0, -2.5, 0.0]))),
            Shape::Leaf(Leaf::Expression(_)) => {
                let texts = ["gold", "a or b", "min(a, 2) > 1", "name == \"x) {\"", "HasItem(\"key\")"];
                Change::Set(Leaf::Expression(texts[random.usize(..texts.len())].into()))
            }
            Shape::Leaf(leaf) if leaf.text().is_some() => {
                Change::Set(leaf.with_text(["pie", "chest/lid", "", "two \"odd\\\" words"][random.usize(..4)].into()))
            }
            _ => Change::Push,
        };
        for _ in 0..if change == Change::Push { random.usize(..3) } else { 1 } {
            value.change(change.clone());
        }
        let mut index = 0;
        while let Some(child) = value.child_mut(index).filter(|_| depth < 7) {
            scramble(child, random, depth + 1);
            index += 1;
        }
    }

    /// `All` of plain expressions comes back as one expression, so it is their texts that are compared.
    #[test]
    fn every_effect_and_every_condition_is_read_as_it_is_written() {
        for seed in 0..3000 {
            let (mut random, mut effect, mut condition) =
                (fastrand::Rng::with_seed(seed), Effect::default(), Condition::default());
            scramble(&mut effect, &mut random, 0);
            scramble(&mut condition, &mut random, 0);
            let (typed, test) = (write_effect(&effect), write_condition(&condition));
            let read = read_effect(&typed).unwrap_or_else(|| panic!("seed {seed}: {typed}"));
            assert!(read == effect || (typed.contains('{') && write_effect(&read) == typed), "seed {seed}: {typed}");
            let read = read_condition(&test);
            let is_joined = matches!(condition, Condition::All(_) | Condition::Any(_) | Condition::Not(_));
            let may_differ = is_joined || test.contains('{');
            assert!(read == condition || (may_differ && write_condition(&read) == test), "seed {seed}: {test}");
        }
    }

    #[test]
    fn our_conditions_mix_with_expressions() {
        let Condition::All(parts) = read_condition("not QuestIs(fetch, not_started) && (gold > 3 or rich)") else {
            panic!("it is two terms")
        };
        assert_eq!(write_condition(&parts[0]), "not QuestIs(fetch, NotStarted)");
        assert_eq!(parts[1], plain("(gold > 3 or rich)"));
        for text in ["Solved and State.Holding == x", "holding(x)", "QuestIs(fetch, Soon)"] {
            assert_eq!(read_condition(text), plain(text));
        }
    }

    #[test]
    fn deep_nesting_is_refused_rather_than_overflowing_the_stack() {
        assert_eq!(read_effect(&format!("ForEachPlayer {}", "[ForEachPlayer(".repeat(50_000))), None);
        read_condition(&format!("{}WinConditionMet", "not ".repeat(5_000)));
    }
}
