//! Builds an expression's tree from its tokens, by precedence climbing.

use std::iter::Peekable;
use std::ops::Range;

use super::tokens::{Token, tokens};
use super::{Form, MAX_NESTING, Operator, Syntax, SyntaxError, Word};

const NOT_PRECEDENCE: u8 = 3;
const SIGN_PRECEDENCE: u8 = 7;
const YARN_OPERATORS: [(&str, &str); 8] =
    [("is", "=="), ("eq", "=="), ("neq", "!="), ("xor", "!="), ("gt", ">"), ("lt", "<"), ("gte", ">="), ("lte", "<=")];

pub fn parse(text: &str) -> Result<Syntax<'_>, SyntaxError> {
    let mut parser = Parser { tokens: tokens(text)?.into_iter().peekable(), source: text, taken_end: 0, depth: 0 };
    let syntax = parser.expression(0)?;
    let Some((next, _)) = parser.tokens.peek() else { return Ok(syntax) };
    match YARN_OPERATORS.iter().find(|(word, _)| *next == Token::Word(word)) {
        Some((word, ours)) => Err(parser.expected(&format!("an operator: write `{ours}` for `{word}`"))),
        None => Err(parser.expected("an operator, such as `and` or `+`")),
    }
}

fn operator(token: &Token) -> Option<(Operator, u8)> {
    let (Token::Word(text) | Token::Symbol(text)) = token else { return None };
    Some(match *text {
        "or" | "||" => (Operator::Or, 1),
        "and" | "&&" => (Operator::And, 2),
        "==" => (Operator::Equal, 4),
        "!=" => (Operator::NotEqual, 4),
        "<" => (Operator::Less, 4),
        "<=" => (Operator::LessOrEqual, 4),
        ">" => (Operator::Greater, 4),
        ">=" => (Operator::GreaterOrEqual, 4),
        "+" => (Operator::Add, 5),
        "-" => (Operator::Subtract, 5),
        "*" => (Operator::Multiply, 6),
        "/" => (Operator::Divide, 6),
        "%" => (Operator::Remainder, 6),
        _ => return None,
    })
}

struct Parser<'a> {
    tokens: Peekable<std::vec::IntoIter<(Token<'a>, Range<usize>)>>,
    source: &'a str,
    /// Where the last token that was taken ends.
    taken_end: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn take_if(&mut self, wanted: impl FnOnce(&Token) -> bool) -> Option<(Token<'a>, Range<usize>)> {
        self.tokens.next_if(|(token, _)| wanted(token)).inspect(|(_, span)| self.taken_end = span.end)
    }

    fn take_symbol(&mut self, symbol: &str) -> bool {
        self.take_if(|token| *token == Token::Symbol(symbol)).is_some()
    }

    fn close_bracket(&mut self) -> Result<(), SyntaxError> {
        if self.take_symbol(")") { Ok(()) } else { Err(self.expected("`)`")) }
    }

    fn expected(&mut self, what: &str) -> SyntaxError {
        let span = self.tokens.peek().map_or(self.source.len()..self.source.len(), |(_, span)| span.clone());
        SyntaxError { message: format!("expected {what}"), span }
    }

    fn expression(&mut self, above: u8) -> Result<Syntax<'a>, SyntaxError> {
        if self.depth == MAX_NESTING {
            return Err(self.expected(&format!("at most {MAX_NESTING} levels of nesting")));
        }
        self.depth += 1;
        let mut left = self.operand()?;
        while let Some((operator, precedence)) = self.tokens.peek().and_then(|(token, _)| operator(token))
            && precedence > above
        {
            self.take_if(|_| true);
            let right = self.expression(precedence)?;
            left =
                Syntax { span: left.span.start..right.span.end, form: Form::Binary(operator, Box::new([left, right])) };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Result<Syntax<'a>, SyntaxError> {
        let starts_value = |token: &Token| match token {
            Token::Symbol(symbol) => ["(", "-", "!"].contains(symbol),
            other => operator(other).is_none(),
        };
        let (token, span) = self.take_if(starts_value).ok_or_else(|| self.expected("a value"))?;
        let form = match token {
            Token::Digits(digits) => number(digits)
                .ok_or_else(|| SyntaxError { message: "this number is too large".into(), span: span.clone() })?,
            Token::Text(text) => Form::Text(text),
            Token::Word("true") => Form::Bool(true),
            Token::Word("false") => Form::Bool(false),
            Token::Word("not") => Form::Not(Box::new(self.expression(NOT_PRECEDENCE)?)),
            Token::Word(text) => self.after_name(Word { text, span: span.clone() })?,
            Token::Symbol("!") => Form::Not(Box::new(self.expression(SIGN_PRECEDENCE)?)),
            Token::Symbol("-") => Form::Negate(Box::new(self.expression(SIGN_PRECEDENCE)?)),
            Token::Symbol(_) => {
                let inner = self.expression(0)?;
                self.close_bracket()?;
                // A name keeps its own span, which renaming splices.
                if matches!(inner.form, Form::Name(_)) {
                    return Ok(inner);
                }
                inner.form
            }
        };
        Ok(Syntax { form, span: span.start..self.taken_end })
    }

    fn after_name(&mut self, name: Word<'a>) -> Result<Form<'a>, SyntaxError> {
        let (mut owner, mut member) = (name.clone(), None::<Word>);
        while self.take_symbol(".") {
            let Some((Token::Word(text), span)) = self.take_if(|token| matches!(token, Token::Word(_))) else {
                return Err(self.expected("one of the enum's cases, or of the instance's variables"));
            };
            // In `vault.chest.is_open`, the owner is `vault.chest`.
            if let Some(nested) = member.replace(Word { text, span }) {
                owner.span.end = nested.span.end;
                owner.text = &self.source[owner.span.clone()];
            }
        }
        if let Some(case) = member {
            return Ok(Form::Case { enumeration: owner, case });
        }
        if !self.take_symbol("(") {
            return Ok(Form::Name(name.text));
        }
        let mut arguments = Vec::new();
        while !self.take_symbol(")") {
            arguments.push(self.expression(0)?);
            if !self.take_symbol(",") {
                self.close_bracket()?;
                break;
            }
        }
        Ok(Form::Call { function: name, arguments })
    }
}

fn number(digits: &str) -> Option<Form<'static>> {
    if digits.contains('.') {
        digits.parse().ok().filter(|number: &f64| number.is_finite()).map(Form::Number)
    } else {
        digits.parse().ok().map(Form::Int)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn bracketed(syntax: &Syntax) -> String {
        match &syntax.form {
            Form::Binary(operator, sides) => {
                format!("({} {operator:?} {})", bracketed(&sides[0]), bracketed(&sides[1]))
            }
            Form::Not(inner) => format!("not({})", bracketed(inner)),
            Form::Name(name) => name.to_string(),
            other => format!("{other:?}"),
        }
    }

    #[test]
    fn operators_bind_as_in_arithmetic_and_speech() {
        let tree = bracketed(&parse("not a == b or c and d - e - f * g > h").unwrap());
        assert_eq!(tree, "(not((a Equal b)) Or (c And (((d Subtract e) Subtract (f Multiply g)) Greater h)))");
    }

    #[test]
    fn an_error_points_at_its_place() {
        for (text, message, span) in
            [("a = 1", "`==`", 2..3), ("(a + ", "a value", 5..5), ("é b", "operator", 3..4), ("$a gte 1", "`>=`", 3..6)]
        {
            let error = parse(text).unwrap_err();
            assert!(error.message.contains(message), "{error:?}");
            assert_eq!(error.span, span);
        }
    }

    #[test]
    fn deep_nesting_is_refused_rather_than_overflowing_the_stack() {
        assert!(parse(&"(".repeat(100_000)).unwrap_err().message.contains("at most"));
        assert!(parse(&format!("{}1", "-".repeat(MAX_NESTING))).unwrap_err().message.contains("nesting"));
        assert!(parse(&format!("{}1", "-".repeat(MAX_NESTING - 1))).is_ok());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_gives_a_span_within_it(text in r#"([a-cé0-9"\\().,+*<=! -]|not |and ){0,24}"#) {
            let span = parse(&text).map_or_else(|error| error.span, |syntax| syntax.span);
            prop_assert!(text.get(span).is_some());
        }
    }
}
