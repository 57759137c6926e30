//! What a dialogue's sections show on the canvas.

use throughline_document::edits::graph::Graph;
use throughline_document::edits::script::{self, card_rows, lines_on_card};
use throughline_document::edits::typed::condition_of;
use throughline_runtime::internal::Standing;
use throughline_runtime::{PlayerId, Session, Time};
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::{self, Destination, Dialogue, Remark, Section, Statement};
use throughline_schemas::id::Kind;
use throughline_schemas::outline::outline;
use throughline_schemas::phrase::plain;

use super::adapters::{by_id, line};
use super::stored::{NodeKind, Stored};
use super::{Card, Line};
use crate::theme::{icon, kind_icon};
use crate::widgets::summary;

fn spoken(said: &content::Line) -> Line {
    let speaker = Some(said.speaker.0.trim_matches(['{', '}'])).filter(|it| !it.is_empty()).map(|it| format!("{it}: "));
    line(icon::QUOTES, speaker.unwrap_or_default() + &plain(&said.text.0))
}

/// The exit of one row is called after the choice or the condition that it lies under. Any other names where it leads.
fn exits(dialogue: &Dialogue, section: &Section) -> Vec<Line> {
    let places = outline(&section.rows);
    let exit = |rows: Vec<usize>| {
        let (at, to) = (rows[0], section.rows[rows[0]].is.destination()?);
        let reason = places[at].parent.filter(|_| rows.len() == 1).map(|parent| match &section.rows[parent].is {
            Statement::Else => "otherwise".into(),
            other if let Some(said) = other.line() => plain(&said.text.0),
            other => condition_of(other).map_or("once".into(), |condition| format!("if {}", summary(condition))),
        });
        let (name, is_here) = match to {
            Destination::Section(id) => (id.to_string(), dialogue.sections.iter().any(|it| it.id == *id)),
            Destination::Computed(id) => (format!("{{{}}}", id.0), false),
        };
        let exit = match (&section.rows[at].is, is_here) {
            (_, false) => line(icon::ARROW_SQUARE_OUT, name),
            (Statement::Call { .. }, _) => line(icon::ARROW_U_UP_LEFT, reason.unwrap_or(name)),
            _ => line(icon::ARROW_RIGHT, reason.unwrap_or(name)),
        };
        Some(Line { remark: if rows.len() > 1 { format!("×{}", rows.len()) } else { String::new() }, ..exit })
    };
    let all = script::exits(section).into_iter().filter_map(exit);
    all.chain([Line { faint: true, ..line(icon::PLUS, "Drag to link") }]).collect()
}

impl Stored for Dialogue {
    fn rows(&self, node: usize) -> [usize; 2] {
        card_rows(&self.sections[node])
    }

    fn card(&self, node: usize, _: Option<&Standing>) -> Card {
        let section = &*self.sections[node];
        let mut lines = Vec::from_iter(section.tag.iter().map(|tag| line(icon::TAG, &**tag)));
        lines.extend(section.conditions.iter().map(|it| line(icon::GIT_BRANCH, format!("if {}", summary(it)))));
        lines.extend(section.once.then(|| line(icon::NUMBER_CIRCLE_ONE, "only once")));
        let said = Vec::from_iter(lines_on_card(section).map(spoken));
        lines.extend(said.is_empty().then(|| Line { faint: true, ..line(icon::QUOTES, "No lines") }));
        lines.extend(said);
        Card {
            glyph: if section.entry { icon::PLAY_CIRCLE } else { kind_icon(Kind::Section) },
            remark: if section.remark.is_some() { "remark".into() } else { String::new() },
            lines,
            exits: exits(self, section),
        }
    }

    fn node_kinds(&self) -> &'static [NodeKind] {
        &[
            NodeKind { glyph: icon::CHAT, name: "Section", shape: |_, _| Some(()) },
            NodeKind {
                glyph: icon::PLAY_CIRCLE,
                name: "Entry, which the game starts",
                shape: |draft, section| draft.get_mut::<Section>(section).map(|it| it.entry = true),
            },
            NodeKind {
                glyph: icon::MEGAPHONE_SIMPLE,
                name: "Remark, which plays over the game",
                shape: |draft, section| draft.get_mut::<Section>(section).map(|it| it.remark = Some(Remark::default())),
            },
        ]
    }

    fn standings<'a>(&self, session: &'a Session, player: Option<PlayerId>) -> Vec<(usize, Standing<'a>)> {
        let standing = |(at, _)| Standing { at, elapsed: Time::ZERO, ended: false, counters: Vec::new() };
        by_id(&self.ids(), session.place_in_dialogue(player).map(standing).into_iter())
    }

    fn is_start(&self, node: usize) -> bool {
        self.sections[node].entry
    }

    fn jump(&self, node: usize) -> OwnedCommand {
        OwnedCommand::Jump { graph: self.sections[node].id.to_string(), node: None }
    }
}
