//! Writing HTML in which what authors typed can only ever be text.

use std::fmt::{self, Display, Write};

use throughline_schemas::phrase::{self, Part, Property};

#[derive(Default)]
pub struct Html(pub String);

/// Adds a line of markup. Whatever comes from the project goes in as [`Text`] or as a [`Phrase`].
macro_rules! put {
    ($html:expr, $($format:tt)*) => {{
        $html.0.push_str(&format!($($format)*));
        $html.0.push('\n');
    }};
}

pub(super) use put;

/// Shown as it is, between tags or within an attribute's quotes.
#[derive(Clone, Copy)]
pub struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            _ => f.write_char(c),
        })
    }
}

/// The `id` of the element for something of the project.
pub fn anchor(kind: &str, id: &str) -> String {
    format!("{kind}-{}", Text(id))
}

impl Html {
    /// Nothing, if there is no text.
    pub fn paragraph(&mut self, class: &str, text: &str) {
        if !text.trim().is_empty() {
            put!(self, r#"<p class="{class}" dir="auto">{}</p>"#, Text(text.trim()));
        }
    }
}

/// A line's text, with its stress, each value by its name, and each wording of a switch.
pub struct Phrase<'a>(pub &'a str);

impl Display for Phrase<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match phrase::parse(self.0) {
            Ok(parts) => self.write(&parts, "", f),
            Err(_) => Text(self.0).fmt(f),
        }
    }
}

impl Phrase<'_> {
    fn write(&self, parts: &[Part], subject: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut open = Vec::<&str>::new();
        for part in parts {
            match part {
                // Markup may overlap, which elements cannot, so each stretch has its own.
                Part::Text(text) => {
                    let tags = ["b", "i", "u"].into_iter().filter(|tag| open.contains(tag));
                    tags.clone().try_for_each(|tag| write!(f, "<{tag}>"))?;
                    Text(text).fmt(f)?;
                    tags.rev().try_for_each(|tag| write!(f, "</{tag}>"))?;
                }
                Part::Value(range) => write!(f, "<var>{}</var>", Text(self.0[range.clone()].trim()))?,
                Part::Subject => write!(f, "<var>{}</var>", Text(subject))?,
                Part::Open(marker) => open.push(&marker.name),
                Part::Close(name) => open.retain(|own| name.as_ref().is_some_and(|name| name != own)),
                Part::Point(_) => {}
                Part::Switch(switch) => {
                    let subject =
                        if let Property::Value(range) = &switch.value { &self.0[range.clone()] } else { "…" };
                    write!(f, r#"<span class="switch" title="Depends on {}">"#, Text(subject))?;
                    for (position, (_, parts)) in switch.cases.iter().enumerate() {
                        f.write_str(if position == 0 { "" } else { " / " })?;
                        self.write(parts, subject, f)?;
                    }
                    f.write_str("</span>")?;
                }
            }
        }
        Ok(())
    }
}
