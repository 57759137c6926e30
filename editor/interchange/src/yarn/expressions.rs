//! Reads Yarn's expressions. In them `and`, `or` and `xor` bind alike, and `not` binds more tightly than any comparison.

use throughline_schemas::expression::{MAX_NESTING, MAX_TOKENS};

use super::cursor::Cursor;
use super::syntax::{Expr, Form, Operator, Parsed};

/// With how tightly each binds. A symbol comes before any shorter one that it starts with.
const OPERATORS: &[(&[&str], Operator, u8)] = &[
    (&["and", "&&"], Operator::And, 1),
    (&["or", "||"], Operator::Or, 1),
    (&["xor", "^"], Operator::Xor, 1),
    (&["==", "is", "eq"], Operator::Equal, 2),
    (&["!=", "neq"], Operator::NotEqual, 2),
    (&["<=", "lte"], Operator::Order("<="), 3),
    (&[">=", "gte"], Operator::Order(">="), 3),
    (&["<", "lt"], Operator::Order("<"), 3),
    (&[">", "gt"], Operator::Order(">"), 3),
    (&["+"], Operator::Add, 4),
    (&["-"], Operator::Subtract, 4),
    (&["*"], Operator::Product("*"), 5),
    (&["/"], Operator::Product("/"), 5),
    (&["%"], Operator::Product("%"), 5),
];
const UNARY: u8 = 6;

pub fn expression(cursor: &mut Cursor) -> Parsed<Expr> {
    Parser { cursor, depth: 0, terms: 0 }.above(0)
}

pub fn variable(cursor: &mut Cursor) -> Parsed<(String, Expr)> {
    let spot = cursor.skip_spaces().spot();
    if !cursor.take("$") {
        return cursor.expected("a variable, such as `$gold`");
    }
    cursor.name("the variable's name").map(|name| (name.clone(), Expr::new(spot, Form::Variable(name))))
}

/// The operator of an assignment such as `+=`.
pub fn compound_assignment(cursor: &mut Cursor) -> Option<Operator> {
    let mut arithmetic = OPERATORS.iter().filter(|(.., binding)| *binding > 3);
    arithmetic.find(|(symbols, ..)| cursor.token(&format!("{}=", symbols[0]))).map(|(_, operator, _)| *operator)
}

struct Parser<'a, 'c> {
    cursor: &'a mut Cursor<'c>,
    depth: usize,
    terms: usize,
}

impl Parser<'_, '_> {
    fn operator(&mut self, above: u8) -> Option<(Operator, u8)> {
        let rest = self.cursor.skip_spaces().rest();
        let mut tighter =
            OPERATORS.iter().filter(|it| it.2 > above && !rest.starts_with(">>") && !rest.starts_with("//"));
        tighter.find(|(spellings, ..)| spellings.iter().any(|it| self.cursor.token(it))).map(|it| (it.1, it.2))
    }

    fn above(&mut self, binding: u8) -> Parsed<Expr> {
        (self.depth, self.terms) = (self.depth + 1, self.terms + 1);
        if self.depth > MAX_NESTING || self.terms > MAX_TOKENS {
            return self
                .cursor
                .spot()
                .refuse(format!("an expression can have at most {MAX_NESTING} levels and {MAX_TOKENS} terms"));
        }
        let mut left = self.operand()?;
        while let Some((operator, binding)) = self.operator(binding) {
            left = Expr::new(left.spot, Form::Binary(operator, Box::new([left, self.above(binding)?])));
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let (spot, rest) = (self.cursor.skip_spaces().spot(), self.cursor.rest());
        let form = if self.cursor.take("(") {
            let inner = self.above(0)?;
            return self.cursor.expect(")").map(|()| inner);
        } else if rest.starts_with('$') {
            return Ok(variable(self.cursor)?.1);
        } else if self.cursor.take("-") {
            Form::Negate(Box::new(self.above(UNARY)?))
        } else if self.cursor.take("!") || self.cursor.token("not") {
            Form::Not(Box::new(self.above(UNARY)?))
        } else if self.cursor.take("\"") {
            Form::Text(self.text()?)
        } else if self.cursor.take(".") {
            Form::Case(None, self.cursor.name("one of an enum's cases")?)
        } else if rest.starts_with(|c: char| c.is_ascii_digit()) {
            let digits = self.cursor.take_while(|c| c.is_ascii_digit() || c == '.');
            let number = digits.parse().ok().filter(|number: &f64| number.is_finite());
            number.map_or_else(|| spot.refuse("this is not a number that can be held"), |it| Ok(Form::Number(it)))?
        } else {
            match self.cursor.name("a value")? {
                name if self.cursor.token("(") => Form::Call(name, self.arguments()?),
                name if self.cursor.token(".") => Form::Case(Some(name), self.cursor.name("one of the enum's cases")?),
                name if name == "true" || name == "false" => Form::Bool(name == "true"),
                name if name == "null" => return spot.refuse("Yarn has no `null` since version 2"),
                name => {
                    return spot.refuse(format!(
                        "`{name}` is not a value: write `${name}` for a variable, or put text in quotes"
                    ));
                }
            }
        };
        Ok(Expr::new(spot, form))
    }

    fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        let mut arguments = Vec::new();
        while !self.cursor.token(")") {
            if !arguments.is_empty() {
                self.cursor.expect(",")?;
            }
            arguments.push(self.above(0)?);
        }
        Ok(arguments)
    }

    fn text(&mut self) -> Parsed<String> {
        let mut text = String::new();
        loop {
            text += self.cursor.take_while(|c| c != '"' && c != '\\');
            if self.cursor.take("\"") {
                return Ok(text);
            }
            match [r#"\""#, r"\\"].into_iter().find(|escape| self.cursor.take(escape)) {
                Some(escape) => text += &escape[1..],
                None => return self.cursor.expected("the closing quote"),
            }
        }
    }
}
