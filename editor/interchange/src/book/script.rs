//! The book's conversations: each section as a script, in which choices and jumps are links.

use std::collections::{BTreeSet, HashMap};

use throughline_document::edits::text::count_words;
use throughline_schemas::content::{Destination, Dialogue, Line, Section, Statement};
use throughline_schemas::outline::{Nesting, group, outline};
use throughline_schemas::phrase::split_direction;
use throughline_schemas::problem::count;
use throughline_schemas::site::Site;
use throughline_schemas::summary::capitalised;
use throughline_schemas::voice::LineStatus;

use super::cast::tint;
use super::html::{Html, Phrase, Text, anchor, put};
use super::{Book, scene_link, title};

fn words_in(section: &Section) -> usize {
    section.lines().map(|(_, line)| count_words(&line.text.0)).sum()
}

impl<'a> Book<'a> {
    /// Each comes after those that lead to it, where that can be, and otherwise in the order of their files. First is
    /// one with a section `Start`, which is where Yarn's stories begin.
    pub(super) fn dialogues(&self) -> Vec<(Site, &'a Dialogue)> {
        let mut all = Vec::from_iter(self.project.all::<Dialogue>().filter(|(_, it)| !it.sections.is_empty()));
        let has_start = |dialogue: &Dialogue| dialogue.sections.iter().any(|section| &*section.id == "Start");
        all.sort_by_key(|(_, dialogue)| !has_start(dialogue));
        let sections =
            || all.iter().enumerate().flat_map(|(at, (_, it))| it.sections.iter().map(move |section| (at, section)));
        let (homes, mut sources) =
            (HashMap::<_, _>::from_iter(sections().map(|(at, it)| (&*it.id, at))), vec![Vec::new(); all.len()]);
        for (from, section) in sections() {
            for &to in section.destinations().filter_map(|to| homes.get(&**to)) {
                if to != from && !has_start(all[to].1) {
                    sources[to].push(from);
                }
            }
        }
        let (mut waiting, mut ordered) = (BTreeSet::from_iter(0..all.len()), Vec::new());
        while let Some(&first) = waiting.first() {
            let is_ready = |at: &usize| sources[*at].iter().all(|source| !waiting.contains(source));
            let next = waiting.iter().copied().find(is_ready).unwrap_or(first);
            waiting.remove(&next);
            ordered.push(all[next].clone());
        }
        ordered
    }

    pub(super) fn conversations_part(&self, html: &mut Html) {
        let dialogues = self.dialogues();
        if dialogues.is_empty() {
            return;
        }
        // For each section's id, those that lead to it, and those that can play in its place.
        let (mut sources, mut stand_ins) = (HashMap::<_, BTreeSet<_>>::new(), HashMap::<_, Vec<_>>::new());
        for section in dialogues.iter().flat_map(|(_, dialogue)| &dialogue.sections) {
            for to in section.destinations().filter(|to| **to != section.id) {
                sources.entry(&**to).or_default().insert(&*section.id);
            }
            if let Some(head) = &section.tag {
                stand_ins.entry(&**head).or_default().push(&*section.id);
            }
        }
        put!(html, r#"<section id="conversations"><h2>Conversations</h2>"#);
        for (site, dialogue) in dialogues {
            put!(
                html,
                r#"<div class="dialogue" id="{}"><h3>{}</h3>"#,
                anchor("dialogue", &dialogue.id),
                Text(&title(&dialogue.id))
            );
            let words = dialogue.sections.iter().map(|section| words_in(section)).sum();
            put!(
                html,
                r#"<p class="counts">{}, {}</p>"#,
                count(dialogue.sections.len(), "scene"),
                count(words, "word")
            );
            html.paragraph("notes", &dialogue.notes);
            for (position, section) in dialogue.sections.iter().enumerate() {
                let written = self.original.get::<Section>(&site.item("sections", position)).unwrap_or(section);
                let script = Script { book: self, section, written, nestings: outline(&section.rows) };
                put!(html, r#"<article class="scene" id="{}">"#, anchor("scene", &section.id));
                let others = |ids: Vec<&str>| Vec::from_iter(ids.into_iter().map(scene_link)).join(", ");
                let sources = others(sources.remove(&*section.id).into_iter().flatten().collect());
                script.heading(html, &sources, &others(stand_ins.remove(&*section.id).unwrap_or_default()));
                script.rows(html);
                put!(html, "</article>");
            }
            put!(html, "</div>");
        }
        put!(html, "</section>");
    }
}

struct Script<'a> {
    book: &'a Book<'a>,
    section: &'a Section,
    /// The same, before it was translated.
    written: &'a Section,
    nestings: Vec<Nesting>,
}

impl Script<'_> {
    /// `sources` and `stand_ins` are links.
    fn heading(&self, html: &mut Html, sources: &str, stand_ins: &str) {
        let section = self.section;
        let words = count(words_in(section), "word");
        put!(html, r#"<h4>{} <span class="counts">{words}</span></h4>"#, Text(&title(&section.id)));
        let conditions =
            Vec::from_iter(section.conditions.iter().map(|it| self.book.wording.condition(it))).join(", and ");
        let facts = [
            section.remark.map(|_| "A remark, which plays over the game".into()),
            section.entry.then(|| "The game starts it".into()),
            (!sources.is_empty()).then(|| format!("Comes from {sources}")),
            section.tag.as_ref().map(|head| format!("Can play in place of {}", scene_link(head))),
            (!stand_ins.is_empty()).then(|| format!("In its place can play {stand_ins}")),
            (!conditions.is_empty()).then(|| format!("Only if {}", Text(&conditions))),
            section.once.then(|| "Only once".into()),
        ];
        let facts = Vec::from_iter(facts.into_iter().flatten()).join(" · ");
        if !facts.is_empty() {
            put!(html, r#"<p class="ways">{facts}</p>"#);
        }
        html.paragraph("notes", &section.notes);
    }

    fn row_anchor(&self, at: usize) -> String {
        anchor("row", &format!("{}-{at}", self.section.id))
    }

    /// The row that comes once a row, its group and all that is under them are done. Past the last, it is the end.
    fn after(&self, mut at: usize) -> usize {
        loop {
            let end = group(&self.nestings, at).last().map_or(at + 1, |last| self.nestings[last].end);
            match self.nestings[at].parent {
                Some(parent) if self.nestings[parent].end == end => at = parent,
                _ => return end,
            }
        }
    }

    /// The section that a choice goes to, if that is all that it does.
    fn only_jump(&self, choice: usize) -> Option<&str> {
        match &self.section.rows[choice + 1..self.nestings[choice].end] {
            [only] if let Statement::Jump(to) = &only.is => to.section().map(|id| &**id),
            _ => None,
        }
    }

    fn has_branch(&self, choice: usize) -> bool {
        self.nestings[choice].end > choice + 1 && self.only_jump(choice).is_none()
    }

    /// With no recursion, since a script may nest to any depth.
    fn rows(&self, html: &mut Html) {
        let (rows, mut open, mut at) = (&self.section.rows, Vec::<usize>::new(), 0);
        while at <= rows.len() {
            while let Some(closed) = open.pop_if(|row| self.nestings[*row].end <= at) {
                self.close(html, closed);
            }
            put!(html, r#"<span id="{}"></span>"#, self.row_anchor(at));
            let Some(row) = rows.get(at) else { break };
            if matches!(row.is, Statement::Choice(_)) {
                if self.nestings[at].first == at {
                    self.menu(html, at);
                }
                if !self.has_branch(at) {
                    at = self.nestings[at].end;
                    continue;
                }
            }
            self.row(html, at);
            if self.nestings[at].end > at + 1 {
                put!(html, r#"<div class="branch">"#);
                open.push(at);
            }
            at += 1;
        }
    }

    /// A choice's branch says where the script goes on, since other branches may stand between.
    fn close(&self, html: &mut Html, row: usize) {
        let (rows, end) = (&self.section.rows, self.nestings[row].end);
        let last = (row + 1..end).rfind(|at| self.nestings[*at].parent == Some(row)).map(|at| &rows[at].is);
        let leads_on =
            matches!(last, Some(Statement::Jump(_) | Statement::Return | Statement::End | Statement::Choice(_)));
        if matches!(rows[row].is, Statement::Choice(_)) && !leads_on && self.after(row) != end {
            let words = if self.after(row) < rows.len() { "Goes on below" } else { "The scene ends" };
            put!(html, r##"<p class="go"><a href="#{}">{words}</a></p>"##, self.row_anchor(self.after(row)));
        }
        put!(html, "</div>");
    }

    fn menu(&self, html: &mut Html, first: usize) {
        put!(html, r#"<ol class="choices">"#);
        for at in group(&self.nestings, first) {
            let Some(line) = self.section.rows[at].is.line() else { continue };
            let (target, remark) = match self.only_jump(at) {
                Some(scene) => {
                    (anchor("scene", scene), format!(r#" <span class="logic">→ {}</span>"#, Text(&title(scene))))
                }
                None if self.has_branch(at) => (anchor("choice", &line.id), String::new()),
                None => (self.row_anchor(self.after(at)), String::new()),
            };
            let (speaker, terms) = (self.speaker(at, line), self.terms(line));
            put!(
                html,
                r##"<li dir="auto">{speaker} <a href="#{target}">{}</a>{terms}{remark}</li>"##,
                Phrase(&line.text.0)
            );
        }
        put!(html, "</ol>");
    }

    fn row(&self, html: &mut Html, at: usize) {
        let wording = &self.book.wording;
        let mut logic = |words: String| put!(html, r#"<p class="logic test">{}</p>"#, Text(&words));
        match &self.section.rows[at].is {
            Statement::If(condition) => logic(format!("If {}:", wording.condition(condition))),
            Statement::ElseIf(condition) => logic(format!("Otherwise, if {}:", wording.condition(condition))),
            Statement::Else => logic("Otherwise:".into()),
            Statement::Once { condition: None, .. } => logic("The first time only:".into()),
            Statement::Once { condition: Some(it), .. } => {
                logic(format!("The first time that {}:", wording.condition(it)))
            }
            Statement::Say(line) => self.line(html, at, line),
            Statement::Alternative(line) => {
                logic(if self.nestings[at].first == at { "One of these:" } else { "or" }.into());
                self.line(html, at, line);
            }
            Statement::Choice(line) => {
                put!(
                    html,
                    r#"<p class="chosen" id="{}" dir="auto">{}</p>"#,
                    anchor("choice", &line.id),
                    Phrase(&line.text.0)
                );
            }
            Statement::Do(effect) => {
                put!(html, r#"<p class="logic effect">{}</p>"#, capitalised(&self.book.linked_effect(effect)))
            }
            Statement::Command { words, .. } => html.paragraph("command", &words.0),
            Statement::Jump(to) => put!(html, r#"<p class="go">Go to {}</p>"#, destination(to)),
            Statement::Call { to, .. } => put!(html, r#"<p class="go">Play {}, and come back</p>"#, destination(to)),
            Statement::Play { timeline, .. } => html.paragraph("go", &format!("The cutscene {timeline} plays")),
            Statement::Return => html.paragraph("go", "The scene ends"),
            Statement::End => html.paragraph("go", "The conversation ends"),
            Statement::Note(note) => html.paragraph("notes", note),
            Statement::Break => {}
        }
    }

    fn line(&self, html: &mut Html, at: usize, line: &Line) {
        let status = match self.book.takes.status(line) {
            LineStatus::Draft => String::new(),
            status => format!(r#" <span class="badge {status}">{status}</span>"#),
        };
        let (speaker, text, terms) = (self.speaker(at, line), Phrase(&line.text.0), self.terms(line));
        let class = if line.speaker.0.is_empty() { "line narration" } else { "line" };
        put!(
            html,
            r#"<p class="{class}" id="{}">{speaker} <span class="said" dir="auto">{text}{terms}{status}</span></p>"#,
            anchor("line", &line.id)
        );
        html.paragraph("notes", &line.notes);
    }

    fn speaker(&self, at: usize, line: &Line) -> String {
        let written = self.written.rows.get(at).and_then(|row| row.is.line()).unwrap_or(line);
        let speaker = self.book.cast.speaker(&written.speaker.0);
        let (shown, direction) =
            if speaker.direction.is_empty() { (&*line.speaker.0, "") } else { split_direction(&line.speaker.0) };
        let direction =
            if direction.is_empty() { String::new() } else { format!(" <small>{}</small>", Text(direction)) };
        match speaker.character.map(|position| self.book.character(position)) {
            Some(character) => {
                let is_own_name = speaker.is_by_name || shown.contains('{');
                let name = if is_own_name { Text(character.title()).to_string() } else { Phrase(shown).to_string() };
                let (tint, card) = (tint(character.colour), anchor("character", &character.id));
                format!(r##"<span class="who"{tint}><a href="#{card}">{name}</a>{direction}</span>"##)
            }
            None if shown.is_empty() => String::new(),
            None => format!(r#"<span class="who">{}{direction}</span>"#, Phrase(shown)),
        }
    }

    /// When a line is said, or a choice can be made.
    fn terms(&self, line: &Line) -> String {
        let terms = [
            line.once.then(|| "only once".into()),
            line.condition.as_ref().map(|condition| format!("if {}", self.book.wording.condition(condition))),
            line.timeout.map(|timeout| format!("chosen by itself after {timeout}")),
        ];
        let terms = Vec::from_iter(terms.into_iter().flatten()).join(", ");
        if terms.is_empty() { terms } else { format!(r#" <span class="logic">{}</span>"#, Text(&terms)) }
    }
}

fn destination(to: &Destination) -> String {
    match to {
        Destination::Section(id) => scene_link(id),
        Destination::Computed(id) => format!("the scene that <var>{}</var> names", Text(&id.0)),
    }
}
