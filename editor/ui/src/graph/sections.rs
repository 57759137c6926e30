//! What a dialogue's sections show on the canvas.

use throughline_document::edits::graph::Graph;
use throughline_document::edits::script::{self, Exit, card_rows, lines_on_card};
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

/// A choice's exit is called after it, and that of one row after the condition that it lies under. Any other names
/// where it leads.
fn exits(dialogue: &Dialogue, section: &Section) -> Vec<Line> {
    let (places, mut lines, mut last_choice) = (outline(&section.rows), Vec::new(), None);
    for Exit { choice, rows } in script::exits(section) {
        let row = rows.first().map(|at| &section.rows[*at].is);
        let to = row.and_then(Statement::destination);
        let parent = rows.first().and_then(|at| places[*at].parent).filter(|_| rows.len() == 1);
        let reason = parent.map(|parent| match &section.rows[parent].is {
            Statement::Else => "otherwise".into(),
            other if let Some(said) = other.line() => plain(&said.text.0),
            other => condition_of(other).map_or("once".into(), |condition| format!("if {}", summary(condition))),
        });
        let name = match to {
            Some(Destination::Section(id)) => id.to_string(),
            Some(Destination::Computed(id)) => format!("{{{}}}", id.0),
            None => String::new(),
        };
        // A choice that leads to several places is named once.
        let offered = choice.filter(|_| choice != last_choice).and_then(|at| section.rows[at].is.line());
        let exit = match (offered, row) {
            (Some(said), _) => line(icon::ARROW_ELBOW_DOWN_RIGHT, plain(&said.text.0)),
            (None, Some(Statement::Call { .. })) => line(icon::ARROW_U_UP_LEFT, reason.unwrap_or(name)),
            (None, _) => line(icon::ARROW_RIGHT, reason.unwrap_or(name)),
        };
        let elsewhere = to.and_then(Destination::section).filter(|id| dialogue.sections.iter().all(|it| it.id != **id));
        let remark = if rows.len() > 1 { format!("×{}", rows.len()) } else { String::new() };
        lines.push(Line { remark, leads_to: elsewhere.map(|id| (Kind::Section, id.to_string())), ..exit });
        last_choice = choice;
    }
    lines.push(Line { faint: true, ..line(icon::PLUS, "Drag to link") });
    lines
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
        let has_choices = section.rows.iter().any(|row| matches!(row.is, Statement::Choice(_)));
        let silent = if has_choices { "Opens with a choice" } else { "No lines" };
        lines.extend(said.is_empty().then(|| Line { faint: true, ..line(icon::QUOTES, silent) }));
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
