//! Compiles evidence boards.

use std::sync::Arc;

use throughline_schemas::content::{self, Connection, MOST_STRING_SECTIONS};
use throughline_schemas::site::Site;

use super::{Compiler, entries};
use crate::program::{Board, Ix, Pair, Pin, Question, Role};

/// Any condition can ask for these, so they come before all conditions.
pub fn declare_flags(compiler: &mut Compiler) {
    for (site, board) in compiler.project.all::<Arc<content::Board>>() {
        let questions = entries(&site, "questions", &board.questions).map(|(site, question)| {
            let (cause, solved) = (compiler.cause(&site), compiler.new_flag(question.id.shared(), Role::Solved, false));
            compiler.program.boards.questions.push(Question {
                cause,
                solved,
                necessary: Vec::new(),
                forbidden: Vec::new(),
                effects: None,
            })
        });
        let (questions, won) = (questions.collect(), compiler.new_flag(board.id.shared(), Role::Won, false));
        let compiled = Board {
            content: board.clone(),
            cause: compiler.cause(&site),
            evidence: Vec::new(),
            questions,
            won,
            on_won: None,
        };
        compiler.program.boards.all.push(compiled);
    }
}

pub fn compile(compiler: &mut Compiler) {
    for (position, (site, board)) in compiler.project.all::<content::Board>().enumerate() {
        let index = Ix::<content::Board>::new(position);
        for (site, evidence) in entries(&site, "evidence", &board.evidence) {
            let found = evidence.found.as_ref().map(|found| compiler.guard(found, &site.join("found")));
            let pin = compiler.program.boards.pins.push(Pin { board: index, found });
            compiler.program.boards.all[index].evidence.push(pin);
        }
        for ((site, question), own) in
            entries(&site, "questions", &board.questions).zip(compiler.program.boards.all[index].questions.clone())
        {
            let [necessary, forbidden] =
                [("necessary", &question.necessary), ("forbidden", &question.forbidden)].map(|(list, all)| {
                    entries(&site, list, all).filter_map(|(site, it)| compile_pair(compiler, it, &site)).collect()
                });
            let effects = [("on_unsolved", &question.on_unsolved), ("on_solved", &question.on_solved)]
                .map(|(list, it)| compiler.block(it, &site.join(list)));
            let solved = compiler.slot(own);
            compiler.note(&site, |recorder| recorder.verdict(solved));
            let compiled = &mut compiler.program.boards.questions[own];
            (compiled.necessary, compiled.forbidden, compiled.effects) = (necessary, forbidden, Some(effects));
        }
        let won = compiler.slot(index);
        compiler.note(&site, |recorder| recorder.verdict(won));
        compiler.program.boards.all[index].on_won = Some(compiler.block(&board.on_won, &site.join("on_won")));
        let message = format!("a string has from 1 to {MOST_STRING_SECTIONS} sections");
        compiler.require(
            (1..=MOST_STRING_SECTIONS).contains(&board.string.sections),
            site.join("string").join("sections"),
            &message,
        );
    }
}

fn compile_pair(compiler: &mut Compiler, Connection { a, b }: &Connection, site: &Site) -> Option<Pair> {
    let [a, b] = [("a", a), ("b", b)].map(|(field, id)| {
        let evidence = compiler.resolve(id, &site.join(field))?;
        compiler.require(compiler.site_of(evidence).file == site.file, site.join(field), "this is on another board")?;
        Some(evidence)
    });
    let (a, b) = a.zip(b)?;
    compiler.require(a != b, site.join("b"), "a string joins two different pieces of evidence")?;
    Some([a.min(b), a.max(b)])
}
