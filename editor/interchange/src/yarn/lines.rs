//! Reads one line of a node's body: something that is said, or a command.

use super::cursor::Cursor;
use super::expressions::{compound_assignment, expression, variable};
use super::syntax::{Arrow, Case, Declaration, Expr, Form, Guard, Line, Parsed, Segment, Statement, Target};

pub const KEYWORDS: &[&str] = &[
    "if", "elseif", "else", "endif", "once", "endonce", "set", "call", "declare", "jump", "detour", "return", "enum",
    "case", "endenum", "local",
];

pub enum Item {
    Statement(Statement),
    EndIf,
    EndOnce,
    Declare(Declaration),
    Enum(String),
    Case(Case),
    EndEnum,
}

/// With any comment or hashtag that follows a command. A line can hold several commands, so the cursor may stop short.
pub fn item(cursor: &mut Cursor) -> Parsed<(Item, String)> {
    if cursor.token("<<") {
        let command = command(cursor)?;
        let remark = cursor.skip_spaces().rest();
        let remark =
            if remark.starts_with('#') || remark.starts_with("//") { cursor.advance(remark.len()) } else { "" };
        return Ok((command, remark.strip_prefix("//").unwrap_or(remark).trim().into()));
    }
    let arrow = [("->", Arrow::Option), ("=>", Arrow::Group)].into_iter().find(|(sign, _)| cursor.token(sign));
    Ok((Item::Statement(Statement::Line(arrow.map(|(_, arrow)| arrow), line(cursor)?)), String::new()))
}

fn push_text(segments: &mut Vec<Segment>, c: char) {
    match segments.last_mut() {
        Some(Segment::Text(text)) => text.push(c),
        _ => segments.push(Segment::Text(c.into())),
    }
}

fn trim_end(mut segments: Vec<Segment>) -> Vec<Segment> {
    if let Some(Segment::Text(text)) = segments.last_mut() {
        text.truncate(text.trim_end().len());
    }
    segments
}

/// After its `{`.
fn value(cursor: &mut Cursor) -> Parsed<Expr> {
    let value = expression(cursor)?;
    cursor.expect("}").map(|()| value)
}

fn line(cursor: &mut Cursor) -> Parsed<Line> {
    let mut line = Line { text: text(cursor.skip_spaces())?, ..Line::default() };
    if line.text.is_empty() {
        return cursor.expected("some text");
    }
    let is_id = |tag: &str| tag.starts_with("line:") || tag.starts_with("shadow:");
    loop {
        let spot = cursor.skip_spaces().spot();
        if cursor.take("#") {
            let rest = cursor.skip_spaces().rest();
            let length = rest.find([' ', '\t', '#', '<']).into_iter().chain(rest.find("//")).min();
            match cursor.advance(length.unwrap_or(rest.len())) {
                "" => return spot.refuse(r"this hashtag has no name: write `\#` for the sign itself"),
                tag if is_id(tag) && line.tags.iter().any(|it| is_id(it)) => {
                    return spot.refuse("a line has only one `#line:` or `#shadow:`");
                }
                tag => line.tags.push(tag.into()),
            }
        } else if cursor.take("<<") {
            let earlier = std::mem::replace(&mut line.guard, guard(cursor)?);
            if earlier.once || earlier.condition.is_some() || !(line.guard.once || line.guard.condition.is_some()) {
                return spot.refuse("a line can be followed only by one `<<if …>>` or `<<once>>`: put other commands on lines of their own");
            }
            cursor.expect(">>")?;
        } else {
            return Ok(Line { comment: cursor.finish()?, ..line });
        }
    }
}

/// `once`, `if …`, both, or neither.
fn guard(cursor: &mut Cursor) -> Parsed<Guard> {
    Ok(Guard { once: cursor.token("once"), condition: cursor.token("if").then(|| expression(cursor)).transpose()? })
}

/// What follows `when:`.
pub fn when(cursor: &mut Cursor) -> Parsed<Guard> {
    match guard(cursor)? {
        Guard { once: false, condition: None } if !cursor.token("always") => {
            Ok(Guard { once: false, condition: Some(expression(cursor)?) })
        }
        guard => Ok(guard),
    }
}

fn text(cursor: &mut Cursor) -> Parsed<Vec<Segment>> {
    let (mut segments, mut has_markup) = (Vec::new(), true);
    while !["#", "<<", "//"].iter().any(|end| cursor.rest().starts_with(end)) {
        if cursor.take(if has_markup { "[nomarkup]" } else { "[/nomarkup]" }) {
            has_markup = !has_markup;
            continue;
        }
        let spot = cursor.spot();
        match cursor.character() {
            None => break,
            Some('\\') => match cursor.character().filter(|c| r"\<>{}#/[]:".contains(*c)) {
                Some(escaped) => push_text(&mut segments, escaped),
                None => {
                    return spot.refuse(
                        r"only \ < > { } # / [ ] and : can follow a backslash: write `\\` for the sign itself",
                    );
                }
            },
            Some('{') => segments.push(Segment::Value(value(cursor)?)),
            Some(sign @ ('[' | ']' | ':')) if has_markup => segments.push(Segment::Sign(sign)),
            Some(other) => push_text(&mut segments, other),
        }
    }
    Ok(trim_end(segments))
}

/// After its `<<`.
fn command(cursor: &mut Cursor) -> Parsed<Item> {
    let spot = cursor.skip_spaces().spot();
    let is_keyword = |keyword: &&&str| {
        cursor.rest().strip_prefix(**keyword).is_some_and(|after| {
            after.starts_with([' ', '\t', '>']) || (keyword.ends_with("if") && after.starts_with('('))
        })
    };
    let keyword = KEYWORDS.iter().find(is_keyword).map_or("", |keyword| cursor.advance(keyword.len()));
    let item = match keyword {
        "endif" => Item::EndIf,
        "endonce" => Item::EndOnce,
        "endenum" => Item::EndEnum,
        "enum" => Item::Enum(cursor.name("the enum's name")?),
        "declare" => Item::Declare(declaration(cursor)?),
        "case" => {
            let name = cursor.name("the case's name")?;
            let raw = cursor.token("=").then(|| expression(cursor)).transpose()?;
            Item::Case(Case { spot, name, raw, comment: String::new() })
        }
        "local" => return spot.refuse("Yarn reserves `local`, and gives it no meaning"),
        _ => Item::Statement(statement(keyword, cursor)?),
    };
    cursor.expect(">>").map(|()| item)
}

fn statement(keyword: &str, cursor: &mut Cursor) -> Parsed<Statement> {
    Ok(match keyword {
        "if" => Statement::If(expression(cursor)?),
        "elseif" => Statement::ElseIf(expression(cursor)?),
        "else" => Statement::Else,
        "once" => Statement::Once(guard(cursor)?.condition),
        "return" => Statement::Return,
        "jump" => Statement::Jump(target(cursor)?),
        "detour" => Statement::Detour(target(cursor)?),
        "call" => match expression(cursor)? {
            call @ Expr { form: Form::Call(..), .. } => Statement::Call(call),
            other => return other.spot.refuse("`call` takes a call of a function"),
        },
        "set" => {
            let (_, variable) = variable(cursor)?;
            let operator = compound_assignment(cursor);
            if operator.is_none() {
                assignment(cursor)?;
            }
            let value = operator.into_iter().fold(expression(cursor)?, |value, operator| {
                Expr::new(value.spot, Form::Binary(operator, Box::new([variable.clone(), value])))
            });
            Statement::Set(variable, value)
        }
        _ => match &words(cursor)?[..] {
            [] => return cursor.expected("a command"),
            [Segment::Text(word)] if word == "stop" => Statement::Stop,
            words => Statement::Command(words.to_vec()),
        },
    })
}

fn assignment(cursor: &mut Cursor) -> Parsed<()> {
    if cursor.token("=") || cursor.token("to") { Ok(()) } else { cursor.expected("`=` and a value") }
}

fn declaration(cursor: &mut Cursor) -> Parsed<Declaration> {
    let (name, variable) = variable(cursor)?;
    assignment(cursor)?;
    let is_bracketed = cursor.skip_spaces().rest().starts_with('(');
    let value = expression(cursor)?;
    let is_smart = is_bracketed || !value.is_constant();
    let type_name = cursor.token("as").then(|| cursor.name("a type")).transpose()?;
    Ok(Declaration { variable, name, value, is_smart, type_name, comment: String::new() })
}

fn target(cursor: &mut Cursor) -> Parsed<Target> {
    if !cursor.token("{") {
        let title = cursor.take_while(|c| !c.is_whitespace() && c != '>');
        return if title.is_empty() { cursor.expected("a node's title") } else { Ok(Target::Named(title.into())) };
    }
    Ok(match value(cursor)? {
        Expr { form: Form::Text(title), .. } => Target::Named(title),
        other => Target::Computed(other),
    })
}

fn words(cursor: &mut Cursor) -> Parsed<Vec<Segment>> {
    let mut segments = Vec::new();
    while !cursor.rest().starts_with(">>") {
        match cursor.character() {
            None => return cursor.expected("`>>`"),
            Some('{') => segments.push(Segment::Value(value(cursor)?)),
            Some(other) => push_text(&mut segments, other),
        }
    }
    Ok(trim_end(segments))
}
