//! Reads a file's nodes: their headers, and the blocks of their bodies.

use std::mem;

use throughline_schemas::phrase::MAX_PHRASE_BYTES;

use super::cursor::Cursor;
use super::lines::{self, Item};
use super::slips::{self, Indent, Nesting};
use super::syntax::{Arrow, Enum, Node, Parsed, Remark, Row, Script, Spot, Statement};

const TAB_WIDTH: usize = 8;
const LAST_LINE: &str = "lastline";

pub fn parse(file: usize, text: &str) -> Parsed<Script> {
    let mut reader = Reader::default();
    // A lone carriage return ends a line too.
    for (line, text) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let spot = Spot { file, line, column: 1 };
        if text.len() > MAX_PHRASE_BYTES {
            return spot.refuse(format!("a line can have at most {} KiB", MAX_PHRASE_BYTES >> 10));
        }
        reader.line(&mut Cursor::new(text, spot))?;
    }
    match reader.begun {
        Some(spot) if reader.in_body => spot.refuse("this node is not closed: end it with `===`"),
        Some(spot) => spot.refuse("this node has no body: follow its headers with `---`"),
        None if reader.script.nodes.is_empty() => Spot { file, line: 1, column: 1 }.refuse("this file has no node"),
        None => Ok(Script { notes: [reader.script.notes, reader.comments].concat(), ..reader.script }),
    }
}

enum Block {
    /// An `if`, or with `once`, a `once`.
    Branch { spot: Spot, once: bool, has_else: bool },
    /// An option or an item of a line group, with how far it and its body are indented.
    Arm { arrow: Arrow, indent: Indent, body: Option<usize> },
}

#[derive(Default)]
struct Reader {
    script: Script,
    node: Node,
    /// The first header of the node that is being read.
    begun: Option<Spot>,
    in_body: bool,
    blocks: Vec<Block>,
    enumeration: Option<Enum>,
    /// Those that wait for the next statement, which decides how deep they lie.
    comments: Vec<String>,
    /// The width of the narrowest blank line since the last statement.
    blank: Option<usize>,
}

impl Reader {
    fn line(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        // Files that were joined together have a byte order mark wherever one began.
        cursor.take("\u{feff}");
        let spaces = cursor.take_while(char::is_whitespace);
        let width = spaces.chars().map(|c| if c == '\t' { TAB_WIDTH } else { 1 }).sum();
        let indent = Indent { width, has_tabs: spaces.contains('\t') };
        if cursor.rest().is_empty() {
            self.blank = Some(self.blank.unwrap_or(width).min(width));
        }
        while !cursor.skip_spaces().rest().is_empty() {
            let spot = cursor.spot();
            if cursor.rest().starts_with("//") {
                self.comments.push(cursor.finish()?);
            } else if !self.in_body {
                self.header(cursor)?;
            } else if cursor.take("===") {
                cursor.take_while(|c| c == '\u{feff}');
                self.close_node(spot)?;
            } else {
                let (item, remark) = lines::item(cursor)?;
                self.item(item, remark, spot, indent)?;
                self.blank = None;
            }
        }
        Ok(())
    }

    fn header(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let spot = cursor.spot();
        if self.begun.is_none() && cursor.take("#") {
            self.script.notes.push(format!("#{}", cursor.advance(cursor.rest().len()).trim()));
            return Ok(());
        }
        let (begun, node) = (*self.begun.get_or_insert(spot), &mut self.node);
        if cursor.take("---") {
            (self.in_body, node.comments) = (true, mem::take(&mut self.comments));
            return if node.title.is_empty() { begun.refuse("this node has no `title:`") } else { Ok(()) };
        }
        let key = cursor.name("a header, such as `title: Start`, or `---`")?;
        if !cursor.token(":") {
            return spot.refuse("expected a header, such as `title: Start`, or `---` to begin the node's body");
        }
        if key == "when" {
            node.whens.push(lines::when(cursor)?);
            self.comments.extend(Some(cursor.finish()?).filter(|comment| !comment.is_empty()));
            return Ok(());
        }
        let value = cursor.advance(cursor.rest().find("//").unwrap_or(cursor.rest().len())).trim();
        let position =
            || Some(value.split_once(',')?).and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
        match (&*key, value) {
            ("title", _) if !node.title.is_empty() => {
                return spot.refuse(format!("`{}` has a title already: is its `---` missing?", node.title));
            }
            ("title", _) if value.contains(|c: char| c.is_whitespace() || "[]<>{}|:#$".contains(c)) => {
                return spot.refuse("a title is one word, of letters, digits and `_`");
            }
            ("title", _) => (node.title, node.spot) = (value.into(), spot),
            (_, "") => {}
            ("subtitle", _) if value.contains(|c: char| c.is_whitespace() || ".[]<>{}|:#$".contains(c)) => {
                return spot.refuse("a subtitle is one word, of letters, digits and `_`");
            }
            ("subtitle", _) => node.subtitle = Some(value.into()),
            ("tracking", "always" | "never") => node.untracked = value == "never",
            ("position", _) if position().is_some() => node.position = position(),
            ("tags", _) => node.labels.extend(value.split_whitespace().map(String::from)),
            _ => node.labels.push(format!("{key}: {value}")),
        }
        Ok(())
    }

    fn close_node(&mut self, spot: Spot) -> Parsed<()> {
        self.close_arms();
        if let Some(Block::Branch { spot, once, .. }) = self.blocks.pop() {
            return spot
                .refuse(format!("this is not closed: end it with `<<{}>>`", if once { "endonce" } else { "endif" }));
        }
        if let Some(enumeration) = &self.enumeration {
            return enumeration.spot.refuse("this is not closed: end it with `<<endenum>>`");
        }
        self.flush_comments(spot);
        tag_last_lines(&mut self.node.rows);
        self.script.nodes.push(mem::take(&mut self.node));
        (self.begun, self.in_body) = (None, false);
        Ok(())
    }

    fn push(&mut self, spot: Spot, statement: Statement) {
        self.node.rows.push(Row { spot, depth: self.blocks.len(), statement });
    }

    fn flush_comments(&mut self, spot: Spot) {
        for comment in mem::take(&mut self.comments).into_iter().filter(|comment| !comment.is_empty()) {
            self.push(spot, Statement::Comment(comment));
        }
    }

    /// A declaration's own comments: those with three slashes above it, and the one that follows it.
    fn documentation(&mut self, remark: String) -> String {
        let above = self.comments.extract_if(.., |comment| comment.starts_with('/'));
        let all: Vec<_> = above.chain([remark]).map(|it| it.trim_start_matches('/').trim().to_owned()).collect();
        all.join(" ").trim().into()
    }

    fn item(&mut self, item: Item, remark: String, spot: Spot, indent: Indent) -> Parsed<()> {
        match item {
            Item::Case(mut case) => {
                case.comment = self.documentation(remark);
                self.enumeration.as_mut().ok_or(Remark(spot, "a `case` belongs in an `enum`".into()))?.cases.push(case);
            }
            Item::EndEnum => {
                self.script.enums.push(self.enumeration.take().ok_or(Remark(spot, "no `enum` is open here".into()))?)
            }
            _ if self.enumeration.is_some() => {
                return spot.refuse("an enum holds only cases: is its `<<endenum>>` missing?");
            }
            Item::Enum(name) => {
                self.enumeration = Some(Enum { spot, name, cases: Vec::new(), comment: self.documentation(remark) })
            }
            Item::Declare(mut declaration) => {
                declaration.comment = self.documentation(remark);
                self.script.declarations.push(declaration);
            }
            Item::EndIf | Item::EndOnce => {
                let (_, once, _) = self.close_branch(spot)?;
                if once != matches!(item, Item::EndOnce) {
                    return spot.refuse(format!("expected `<<{}>>`", if once { "endonce" } else { "endif" }));
                }
                self.comments.push(remark);
            }
            Item::Statement(statement) => {
                self.comments.push(remark);
                self.statement(statement, spot, indent)?;
            }
        }
        Ok(())
    }

    fn close_arms(&mut self) {
        while self.blocks.pop_if(|block| matches!(block, Block::Arm { .. })).is_some() {}
    }

    fn close_branch(&mut self, at: Spot) -> Parsed<(Spot, bool, bool)> {
        self.close_arms();
        match self.blocks.pop() {
            Some(Block::Branch { spot, once, has_else }) => Ok((spot, once, has_else)),
            _ => at.refuse("no `<<if>>` or `<<once>>` is open here"),
        }
    }

    fn statement(&mut self, statement: Statement, spot: Spot, indent: Indent) -> Parsed<()> {
        let block = if let Statement::Else | Statement::ElseIf(_) = statement {
            let ((opened, once, had_else), has_else) = (self.close_branch(spot)?, matches!(statement, Statement::Else));
            if had_else || (once && !has_else) {
                return spot.refuse(if had_else {
                    "no branch can follow `<<else>>`"
                } else {
                    "a `once` can have an `else`, but no `elseif`"
                });
            }
            Some(Block::Branch { spot: opened, once, has_else })
        } else {
            let continued = self.dedent(&statement, spot, indent);
            self.remark(spot, slips::in_statement(&statement));
            match statement {
                Statement::If(_) | Statement::Once(_) => {
                    Some(Block::Branch { spot, once: matches!(statement, Statement::Once(_)), has_else: false })
                }
                Statement::Line(Some(arrow), _) => {
                    self.part_groups(arrow, continued, spot);
                    Some(Block::Arm { arrow, indent, body: None })
                }
                _ => None,
            }
        };
        self.flush_comments(spot);
        self.push(spot, statement);
        self.blocks.extend(block);
        Ok(())
    }

    /// Closes the arms that a statement lies outside. Returns the kind of the outermost, if its group goes on: a blank
    /// line ends that, unless it is indented as part of the arm's body.
    fn dedent(&mut self, statement: &Statement, spot: Spot, indent: Indent) -> Option<Arrow> {
        let (mut continued, mut slip) = (None, None);
        while let Some(Block::Arm { arrow, indent: own, body }) = self.blocks.last_mut() {
            let is_its_kind = matches!(statement, Statement::Line(Some(it), _) if it == arrow);
            if indent.width >= body.unwrap_or(own.width + 1) {
                if is_its_kind {
                    slip = slips::in_nested_option(indent, Nesting { parent: *own, body: *body });
                }
                body.get_or_insert(indent.width);
                break;
            }
            if indent.width > own.width && !is_its_kind {
                slip = Some("this is indented less than the rows above it, and so ends their group of options".into());
            }
            continued = self.blank.is_none_or(|blank| body.is_some_and(|body| blank >= body)).then_some(*arrow);
            self.blocks.pop();
        }
        self.remark(spot, slip);
        continued
    }

    fn remark(&mut self, spot: Spot, message: Option<String>) {
        self.script.remarks.extend(message.map(|message| Remark(spot, message)));
    }

    fn part_groups(&mut self, arrow: Arrow, continued: Option<Arrow>, spot: Spot) {
        let depth = self.blocks.len();
        let before =
            self.node.rows.iter().rfind(|row| row.depth <= depth && !matches!(row.statement, Statement::Comment(_)));
        let follows_its_kind = before.is_some_and(|row| {
            row.depth == depth && matches!(row.statement, Statement::Line(Some(it), _) if it == arrow)
        });
        if follows_its_kind && continued != Some(arrow) {
            self.push(spot, Statement::Break);
        }
    }
}

/// Yarn tags a line that comes straight before options, so that a game can keep it on show. It does not look within a
/// `once` or an item of a line group.
fn tag_last_lines(rows: &mut [Row]) {
    let mut passed_over = None;
    for at in 0..rows.len() {
        let Row { depth, statement, .. } = &rows[at];
        let depth = *depth;
        passed_over.take_if(|outer| depth < *outer || (depth == *outer && !matches!(statement, Statement::Else)));
        if matches!(statement, Statement::Once(_) | Statement::Line(Some(Arrow::Group), _)) {
            passed_over.get_or_insert(depth);
        }
        if passed_over.is_some() || !matches!(statement, Statement::Line(None, _)) {
            continue;
        }
        let next = rows[at + 1..].iter().find(|row| !matches!(row.statement, Statement::Comment(_)));
        if next
            .is_some_and(|row| row.depth == depth && matches!(row.statement, Statement::Line(Some(Arrow::Option), _)))
            && let Statement::Line(_, line) = &mut rows[at].statement
            && !line.tags.iter().any(|tag| tag == LAST_LINE)
        {
            line.tags.push(LAST_LINE.into());
        }
    }
}
