//! Cuts an expression into tokens.

use std::ops::Range;

use winnow::ascii::{digit1, multispace0};
use winnow::combinator::{alt, delimited, opt, peek, preceded, repeat};
use winnow::error::EmptyError;
use winnow::stream::Location;
use winnow::token::{none_of, one_of, take_while};
use winnow::{LocatingSlice, Parser};

use super::{MAX_TOKENS, SyntaxError};
use crate::id::{continues_id, starts_id};

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Digits(&'a str),
    Text(String),
    /// A name or a keyword.
    Word(&'a str),
    Symbol(&'a str),
}

fn token<'a>(input: &mut LocatingSlice<&'a str>) -> Result<Token<'a>, EmptyError> {
    let character = alt((preceded('\\', one_of(['\\', '"'])), none_of(['\\', '"'])));
    let pair = alt(("==", "!=", "<=", ">=", "&&", "||"));
    alt((
        (digit1, opt(('.', digit1))).take().map(Token::Digits),
        delimited('"', repeat(0.., character), '"').map(Token::Text),
        (one_of(starts_id), take_while(0.., continues_id)).take().map(Token::Word),
        alt((pair, one_of(|c| "+-*/%<>!(),.".contains(c)).take())).map(Token::Symbol),
    ))
    .parse_next(input)
}

pub fn tokens(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, SyntaxError> {
    let (mut input, mut tokens) = (LocatingSlice::new(text), Vec::new());
    loop {
        let _: Result<_, EmptyError> = multispace0(&mut input);
        // Yarn's writers put a `$` before a variable. It is no part of the name, so renaming leaves it there.
        let _: Result<_, EmptyError> = opt(('$', peek(one_of(starts_id)))).parse_next(&mut input);
        let start = input.current_token_start();
        let Some(first) = text[start..].chars().next() else { return Ok(tokens) };
        let fault = |message: String| SyntaxError { message, span: start..start + first.len_utf8() };
        if tokens.len() == MAX_TOKENS {
            return Err(fault(format!("an expression can have at most {MAX_TOKENS} words and symbols")));
        }
        tokens.push(token.with_span().parse_next(&mut input).map_err(|_| {
            fault(match first {
                '"' => r#"this text is not closed, or has a `\` before something other than `"` or `\`"#.into(),
                '=' => "write `==` to compare".into(),
                '\'' | '“' | '”' | '‘' | '’' => "text goes in straight double quotes".into(),
                other => format!("`{other}` has no meaning in an expression"),
            })
        })?);
    }
}
