//! Compiles evidence boards.

use std::sync::Arc;

use throughline_schemas::content::{self, Connection, MOST_STRING_SECTIONS};
use throughline_schemas::site::Site;

use super::{Compiler, entries};
use crate::program::{Board, Ix, Pair, Pin, Question, Role};

impl Compiler<'_> {
    /// Any condition can ask for these, so they come before all conditions.
    pub fn board_flags(&mut self) {
        for (site, board) in self.project.all::<Arc<content::Board>>() {
            let questions = entries(&site, "questions", &board.questions).map(|(site, question)| {
                let (cause, solved) = (self.cause(&site), self.new_flag(question.id.shared(), Role::Solved, false));
                self.program.questions.push(Question {
                    cause,
                    solved,
                    necessary: Vec::new(),
                    forbidden: Vec::new(),
                    effects: None,
                })
            });
            let (questions, won) = (questions.collect(), self.new_flag(board.id.shared(), Role::Won, false));
            let compiled = Board {
                content: board.clone(),
                cause: self.cause(&site),
                evidence: Vec::new(),
                questions,
                won,
                on_won: None,
            };
            self.program.boards.push(compiled);
        }
    }

    pub fn boards(&mut self) {
        for (position, (site, board)) in self.project.all::<content::Board>().enumerate() {
            let index = Ix::<content::Board>::new(position);
            for (site, evidence) in entries(&site, "evidence", &board.evidence) {
                let found = evidence.found.as_ref().map(|found| self.guard(found, &site.join("found")));
                let pin = self.program.pins.push(Pin { board: index, found });
                self.program.boards[index].evidence.push(pin);
            }
            for ((site, question), own) in
                entries(&site, "questions", &board.questions).zip(self.program.boards[index].questions.clone())
            {
                let [necessary, forbidden] = [("necessary", &question.necessary), ("forbidden", &question.forbidden)]
                    .map(|(list, all)| {
                        entries(&site, list, all).filter_map(|(site, it)| self.pair(it, &site)).collect()
                    });
                let effects = [("on_unsolved", &question.on_unsolved), ("on_solved", &question.on_solved)]
                    .map(|(list, it)| self.block(it, &site.join(list)));
                self.noting(&site, |this| this.write(own));
                let compiled = &mut self.program.questions[own];
                (compiled.necessary, compiled.forbidden, compiled.effects) = (necessary, forbidden, Some(effects));
            }
            self.noting(&site, |this| this.write(index));
            self.program.boards[index].on_won = Some(self.block(&board.on_won, &site.join("on_won")));
            let message = format!("a string has from 1 to {MOST_STRING_SECTIONS} sections");
            self.require(
                (1..=MOST_STRING_SECTIONS).contains(&board.string.sections),
                site.join("string").join("sections"),
                &message,
            );
        }
    }

    fn pair(&mut self, Connection { a, b }: &Connection, site: &Site) -> Option<Pair> {
        let [a, b] = [("a", a), ("b", b)].map(|(field, id)| {
            let evidence = self.resolve(id, &site.join(field))?;
            self.require(self.site_of(evidence).file == site.file, site.join(field), "this is on another board")
                .map(|()| evidence)
        });
        let (a, b) = a.zip(b)?;
        self.require(a != b, site.join("b"), "a string joins two different pieces of evidence")
            .map(|()| [a.min(b), a.max(b)])
    }
}
