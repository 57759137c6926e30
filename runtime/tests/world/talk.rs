//! Short ways to write a dialogue and to play it.

use throughline_runtime::{Event, Input, Said};

use crate::world::{ANN, World};

/// A row for each line of `script`, indented by its leading `>`s. A line that is no RON statement is said.
pub fn section(id: &str, fields: &str, script: &[&str]) -> String {
    let rows = script.iter().map(|row| {
        let is = row.trim_start_matches('>');
        let statement =
            if is.starts_with(char::is_uppercase) { is.into() } else { format!(r#"Say(id: "{is}", text: "{is}")"#) };
        format!("(indent: {}, is: {statement}),", row.len() - is.len())
    });
    format!(r#"(id: "{id}", rows: [{}], {fields}),"#, rows.collect::<String>())
}

pub fn choice(id: &str, fields: &str) -> String {
    format!(r#"Choice(id: "{id}", text: "{id}", {fields})"#)
}

pub fn dialogue(fields: &str, sections: &[String]) -> String {
    format!(r#"Dialogue(id: "d", sections: [{}], {fields})"#, sections.concat())
}

impl World {
    /// Gives an input as Ann, reads on to a choice or the end, and returns all that was put before her.
    #[track_caller]
    pub fn hear(&mut self, input: Input) -> String {
        self.apply(input.by(ANN));
        while let Some(Said::Line(_) | Said::Command(_)) = self.0.conversation(Some(ANN)) {
            self.apply(Input::next().by(ANN));
        }
        let heard = self.0.take_outputs().map(|output| output.event).filter(|event| {
            matches!(event, Event::Line { .. } | Event::Choices { .. } | Event::Command { .. } | Event::Error { .. })
        });
        heard.map(|event| event.to_string()).collect::<Vec<_>>().join(", ")
    }

    #[track_caller]
    pub fn talk(&mut self, section: &str) -> String {
        self.hear(Input::talk(section))
    }
}
