//! An evidence board's tab. The author pins evidence and marks strings there; during the preview, it is played.

mod cork;

use egui::{Frame, RichText, ScrollArea, Stroke, Ui, pos2};
use throughline_document::edits::{self, board};
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::{Board, Connection, Evidence};
use throughline_schemas::site::Site;

use self::cork::{Cork, CorkEvent, Note, Thread};
use super::Panel;
use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::controls::command_buttons;
use crate::preview::Preview;
use crate::state::State;
use crate::theme::{self, GAP, icon, palette};
use crate::widgets::{self, divider, icon_text, named, text_button};

pub struct BoardView {
    site: Site,
    cork: Cork,
    /// The one that strings are drawn for.
    question: usize,
    forbidding: bool,
}

fn questions(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(palette(ui).panel).inner_margin(GAP);
    egui::Panel::right(ui.id().with("questions")).frame(frame).default_size(190.0).size_range(150.0..=400.0).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.y = GAP;
            ui.label(RichText::new(title).font(theme::bold(12.5)).color(palette(ui).strong));
            ScrollArea::vertical().auto_shrink(false).show(ui, contents);
        },
    );
}

impl Panel for BoardView {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let site = &self.site.clone();
        let Some(board) = cx.project.get::<Board>(site) else { return };

        if cx.preview.as_deref_mut().and_then(|preview| self.play(ui, preview, board)).is_some() {
            cx.hint = Some(
                "Drag from a pin to tie a string  ·  click a string to take it off  ·  drag evidence to move it  ·  B goes back",
            );
            return;
        }
        let within = cx.selection.last().filter(|it| site.join("questions").contains(it));
        self.question = within
            .and_then(|it| it.truncated(2).index())
            .unwrap_or(self.question)
            .min(board.questions.len().saturating_sub(1));
        self.toolbar(ui, cx, site, board);
        questions(ui, "Questions", |ui| {
            for (at, question) in board.questions.iter().enumerate() {
                let text = if question.text.is_empty() { &*question.id } else { &question.text };
                let button = ui.add(egui::Button::selectable(at == self.question, text).wrap());
                if named(button, &format!("Question {}", question.id)).clicked() {
                    cx.select(vec![site.item("questions", at)]);
                }
            }
            if text_button(ui, icon::PLUS, "Add question").clicked() {
                let list = site.join("questions");
                cx.edit("Add question", move |draft| edits::push(draft, &list));
            }
        });
        self.author(ui, cx, site, board);
        cx.hint = Some(
            "Drag from a pin to draw a string for the chosen question  ·  click a string to select it  ·  the wheel zooms",
        );
    }

    fn asset(&self, _: &State) -> Option<Site> {
        Some(self.site.clone())
    }

    fn status(&self, _: &State, command: Command) -> Option<Status> {
        (command == Command::Frame).then_some(Status::Available)
    }

    fn run(&mut self, _: &mut Cx, command: Command) {
        if command == Command::Frame {
            self.cork.view = None;
        }
    }
}

impl BoardView {
    pub fn new(site: Site) -> Self {
        Self { site, cork: Cork::default(), question: 0, forbidding: false }
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx, site: &Site, board: &Board) {
        let marks = board::marks(site, board);
        let chosen = marks.iter().find(|mark| cx.is_selected(&mark.site));
        self.forbidding = chosen.map_or(self.forbidding, |mark| !mark.necessary);
        widgets::toolbar(ui, |ui| {
            if text_button(ui, icon::PLUS, "Add evidence").clicked() {
                let (list, mut at) = (
                    site.join("evidence"),
                    self.cork.view.map_or([0; 2], |(middle, _)| [middle.x as i64, middle.y as i64]),
                );
                while board.evidence.iter().any(|it| (it.x - at[0]).abs() < 100 && (it.y - at[1]).abs() < 40) {
                    at = at.map(|part| part + 40);
                }
                cx.edit("Add evidence", move |draft| {
                    let new = edits::push(draft, &list)?;
                    draft.get_mut::<Evidence>(&new).map(|it| [it.x, it.y] = at).map(|()| new)
                });
            }
            divider(ui);
            for (forbidding, name, colour) in
                [(false, "Necessary", palette(ui).running), (true, "Forbidden", palette(ui).error)]
            {
                if ui.selectable_value(&mut self.forbidding, forbidding, RichText::new(name).color(colour)).changed()
                    && let Some(mark) = chosen
                {
                    let (question, ends) = (mark.site.truncated(2), mark.ends.clone());
                    cx.edit("Mark string", move |draft| board::mark(draft, &question, ends, !forbidding));
                }
            }
            widgets::from_the_right(ui, |ui| command_buttons(ui, cx, &[Command::Frame]));
        });
    }

    fn author(&mut self, ui: &mut Ui, cx: &mut Cx, site: &Site, board: &Board) {
        let (palette, evidence) = (palette(ui), |at| site.item("evidence", at));
        let notes = Vec::from_iter(board.evidence.iter().enumerate().map(|(at, it)| {
            let rim = cx.is_selected(&evidence(at)).then_some(palette.accent);
            Note { id: &it.id, title: &it.title, text: &it.text, pin: pos2(it.x as f32, it.y as f32), rim }
        }));
        let (colour, note) = (
            |necessary| if necessary { palette.running } else { palette.error },
            |id: &str| notes.iter().position(|it| it.id == id),
        );
        let mut marks = board::marks(site, board);
        marks.sort_by_key(|mark| mark.question == self.question);
        let thread = |mark: board::Mark| {
            let stroke = match mark.question == self.question {
                _ if cx.is_selected(&mark.site) => Stroke::new(4.0, colour(mark.necessary)),
                true => Stroke::new(2.5, colour(mark.necessary)),
                false => Stroke::new(1.5, colour(mark.necessary).gamma_multiply(0.25)),
            };
            let remark = format!(
                ", {} for {}",
                if mark.necessary { "necessary" } else { "forbidden" },
                board.questions[mark.question].id
            );
            Some((Thread { ends: [note(&mark.ends.a)?, note(&mark.ends.b)?], stroke, remark }, mark.site))
        };
        let (threads, sites): (Vec<_>, Vec<_>) = marks.into_iter().filter_map(thread).unzip();
        match self.cork.show(ui, &notes, &threads, &board.string, colour(!self.forbidding)) {
            Some(CorkEvent::ClickNote(at)) => cx.click_select(ui, vec![evidence(at)]),
            Some(CorkEvent::ClickThread(at)) => cx.select(vec![sites[at].clone()]),
            Some(CorkEvent::ClickNothing) => cx.select(vec![site.clone()]),
            Some(CorkEvent::Move { note, to, widget, dropped: false }) => {
                let site = evidence(note);
                cx.gesture(widget, "Move evidence", move |draft| {
                    draft.get_mut::<Evidence>(&site).map(|it| [it.x, it.y] = [to.x, to.y].map(|it| it.round() as i64))
                });
            }
            Some(CorkEvent::Tie(ends)) => {
                let [a, b] = ends.map(|at| board.evidence[at].id.clone());
                let (list, at, necessary) = (site.join("questions"), self.question, !self.forbidding);
                cx.edit("Draw string", move |draft| {
                    let question = Some(list.join(at))
                        .filter(|it| draft.at(it).is_some())
                        .or_else(|| edits::push(draft, &list))?;
                    board::mark(draft, &question, Connection { a, b }, necessary).map(|_| question)
                });
            }
            Some(CorkEvent::Move { .. }) | None => {}
        }
    }

    /// `None` if the game that is being played does not have the board yet.
    fn play(&mut self, ui: &mut Ui, preview: &mut Preview, board: &Board) -> Option<()> {
        let (palette, state) = (palette(ui), preview.session().board(&board.id, preview.recording.stage().current())?);
        questions(ui, if state.title.is_empty() { &board.id } else { state.title }, |ui| {
            for (id, text, solved) in &state.questions {
                ui.horizontal_top(|ui| {
                    ui.label(if *solved {
                        icon_text(icon::CHECK_CIRCLE, palette.running)
                    } else {
                        icon_text(icon::CIRCLE, palette.weak)
                    });
                    let label = ui.add(egui::Label::new(if text.is_empty() { *id } else { text }).wrap());
                    widgets::landmark(ui, id, label.rect, || {
                        format!("{id} is {}", if *solved { "solved" } else { "open" })
                    });
                });
            }
            if state.won {
                ui.label(RichText::new("The case is solved.").color(palette.running));
            }
        });
        let notes = Vec::from_iter(state.evidence.iter().map(|it| Note {
            id: it.id,
            title: it.title,
            text: it.text,
            pin: it.at.into(),
            rim: None,
        }));
        let thread = |[a, b]: &[&str; 2]| {
            let note = |id: &str| notes.iter().position(|it| it.id == id);
            Some(Thread { ends: [note(a)?, note(b)?], stroke: Stroke::new(2.5, palette.error), remark: String::new() })
        };
        let threads = Vec::from_iter(state.strings.iter().filter_map(thread));
        let connect = |[a, b]: [usize; 2], tied| OwnedCommand::Connect(notes[a].id.into(), notes[b].id.into(), tied);
        let command = match self.cork.show(ui, &notes, &threads, &board.string, palette.error) {
            Some(CorkEvent::Tie(ends)) => connect(ends, true),
            Some(CorkEvent::ClickThread(at)) => connect(threads[at].ends, false),
            Some(CorkEvent::Move { note, to, dropped: true, .. }) => {
                OwnedCommand::Move { evidence: notes[note].id.into(), to: to.round().into() }
            }
            _ => return Some(()),
        };
        preview.perform(&command);
        Some(())
    }
}
