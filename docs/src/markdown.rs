//! Reads a page into a flat list of blocks, which is all that the manual's Markdown needs.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// A stretch of text in one style.
#[derive(Clone, Debug, Default)]
pub struct Span {
    pub text: String,
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_code: bool,
    pub link: Option<String>,
}

#[derive(Debug)]
pub enum Block {
    /// Its `anchor` is made as GitHub makes it, so that one link serves in both.
    Heading {
        level: u8,
        anchor: String,
        spans: Vec<Span>,
    },
    /// Within so many lists. An item's first has its bullet or its number.
    Paragraph {
        depth: usize,
        marker: Option<String>,
        spans: Vec<Span>,
    },
    Code {
        depth: usize,
        text: String,
    },
    Picture {
        path: String,
        description: String,
    },
    /// Rows of cells, of which the first is the header.
    Table(Vec<Vec<Vec<Span>>>),
}

pub fn plain(spans: &[Span]) -> String {
    spans.iter().map(|span| &*span.text).collect()
}

impl Block {
    pub(crate) fn spans(&self) -> Vec<&Span> {
        match self {
            Self::Heading { spans, .. } | Self::Paragraph { spans, .. } => spans.iter().collect(),
            Self::Table(rows) => rows.iter().flatten().flatten().collect(),
            Self::Code { .. } | Self::Picture { .. } => Vec::new(),
        }
    }

    pub(crate) fn text(&self) -> String {
        match self {
            Self::Code { text, .. } => text.clone(),
            _ => self.spans().into_iter().map(|span| &*span.text).collect(),
        }
    }
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    /// Of the block or the cell that is being read.
    spans: Vec<Span>,
    style: Span,
    /// For each list that is open, its next number if it is numbered.
    lists: Vec<Option<u64>>,
    marker: Option<String>,
    rows: Vec<Vec<Vec<Span>>>,
    picture: String,
}

pub fn parse(markdown: &str) -> Vec<Block> {
    let mut reader = Reader::default();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(tag) => reader.start(tag),
            Event::End(tag) => reader.end(tag),
            Event::Text(text) => reader.add(&text, false),
            Event::Code(text) => reader.add(&text, true),
            Event::SoftBreak => reader.add(" ", false),
            Event::InlineHtml(html) if &*html == "<br>" => reader.add("\n", false),
            _ => {}
        }
    }
    reader.blocks
}

impl Reader {
    fn add(&mut self, text: &str, is_code: bool) {
        self.spans.push(Span { text: text.into(), is_code, ..self.style.clone() });
    }

    fn end_paragraph(&mut self) {
        if !self.spans.is_empty() {
            let (marker, spans) = (self.marker.take(), std::mem::take(&mut self.spans));
            self.blocks.push(Block::Paragraph { depth: self.lists.len(), marker, spans });
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Strong => self.style.is_bold = true,
            Tag::Emphasis => self.style.is_italic = true,
            Tag::Link { dest_url, .. } => self.style.link = Some(dest_url.into_string()),
            Tag::Image { dest_url, .. } => self.picture = dest_url.into_string(),
            // A tight list's items have no paragraphs of their own.
            Tag::CodeBlock(_) | Tag::Table(_) => self.end_paragraph(),
            Tag::List(first) => {
                self.end_paragraph();
                self.lists.push(first);
            }
            Tag::Item => match self.lists.last_mut() {
                Some(Some(number)) => (self.marker, *number) = (Some(format!("{number}.")), *number + 1),
                _ => self.marker = Some("•".into()),
            },
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        let mut take = || std::mem::take(&mut self.spans);
        match tag {
            TagEnd::Strong => self.style.is_bold = false,
            TagEnd::Emphasis => self.style.is_italic = false,
            TagEnd::Link => self.style.link = None,
            TagEnd::Paragraph | TagEnd::Item => self.end_paragraph(),
            TagEnd::List(_) => _ = self.lists.pop(),
            TagEnd::Heading(level) => {
                let spans = take();
                let mut anchor = plain(&spans).to_lowercase().replace(' ', "-");
                anchor.retain(|it| it.is_alphanumeric() || it == '-' || it == '_');
                self.blocks.push(Block::Heading { level: level as u8, anchor, spans });
            }
            TagEnd::CodeBlock => {
                let text = plain(&take()).trim_end().into();
                self.blocks.push(Block::Code { depth: self.lists.len(), text });
            }
            TagEnd::Image => {
                let description = plain(&take());
                self.blocks.push(Block::Picture { path: std::mem::take(&mut self.picture), description });
            }
            TagEnd::TableCell if let Some(row) = self.rows.last_mut() => row.push(take()),
            TagEnd::Table => self.blocks.push(Block::Table(std::mem::take(&mut self.rows))),
            _ => {}
        }
    }
}
