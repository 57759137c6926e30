//! Turns nodes into sections.

use std::collections::{BTreeMap, BTreeSet};

use throughline_schemas::content::{self, Condition, Destination, Effect, Phrase, Section, Wording};
use throughline_schemas::id;
use throughline_schemas::problem::suggestion;

use super::printer::{Printer, id_of};
use super::speaker::Spoken;
use super::syntax::{Arrow, Expr, Form, Line, Node, Parsed, Remark, Spot, Statement, Target};

/// Each node's id, in order, and the id for each title and each `title.subtitle`. `elsewhere` are the project's others.
pub fn name(nodes: &[&Node], elsewhere: &BTreeSet<String>) -> Parsed<(Vec<String>, BTreeMap<String, String>)> {
    let mut taken: BTreeSet<_> = nodes.iter().map(|node| id_of(&node.title)).chain(elsewhere.clone()).collect();
    let mut by_title: BTreeMap<_, _> = elsewhere.iter().map(|id| (id.clone(), id.clone())).collect();
    let (mut heads, mut ids) = (BTreeMap::<&str, &Node>::new(), Vec::new());
    for node in nodes {
        let (title, own) = (&node.title, id_of(&node.title));
        let id = match heads.get(&**title) {
            Some(head) if head.whens.is_empty() || node.whens.is_empty() => {
                return node.spot.refuse(format!(
                    "there is another node called `{title}`: give each a `when:` to make them a group"
                ));
            }
            None if node.whens.is_empty() && elsewhere.contains(&own) => {
                return node.spot.refuse(format!(
                    "the project has a section called `{own}` already, which is not from these files"
                ));
            }
            None if !elsewhere.contains(&own) => own.clone(),
            _ => id::unique(&node.subtitle.as_ref().map_or(own.clone(), |it| id_of(&format!("{title}_{it}"))), |it| {
                taken.contains(it)
            }),
        };
        heads.entry(title).or_insert(node);
        by_title.insert(title.clone(), own);
        if let Some(subtitle) = &node.subtitle
            && by_title.insert(format!("{title}.{subtitle}"), id.clone()).is_some()
        {
            return node.spot.refuse(format!("another node of `{title}` has the subtitle `{subtitle}`"));
        }
        taken.insert(id.clone());
        ids.push(id);
    }
    Ok((ids, by_title))
}

pub struct Converter<'a> {
    pub printer: &'a Printer<'a>,
    pub remarks: &'a mut Vec<Remark>,
}

impl Converter<'_> {
    /// Only the lines that are tagged with an id have one yet.
    pub fn section(&mut self, node: &Node, id: &str) -> Section {
        let head = id_of(&node.title);
        if head != node.title {
            self.remarks
                .push(Remark(node.spot, format!("`{}` cannot be an id, so its section is `{head}`", node.title)));
        }
        let conditions = node.whens.iter().flat_map(|when| &when.condition).map(|it| self.condition(it)).collect();
        let rows = node
            .rows
            .iter()
            .map(|row| content::Row { indent: row.depth as u32, is: self.statement(&row.statement, row.spot) });
        Section {
            id: id.into(),
            tag: (head != id).then(|| head.into()),
            entry: false,
            entry_condition: None,
            conditions,
            once: node.whens.iter().any(|when| when.once),
            counts_visits: !node.untracked,
            remark: None,
            labels: node
                .labels
                .iter()
                .cloned()
                .chain(node.subtitle.iter().map(|it| format!("subtitle: {it}")))
                .collect(),
            notes: node.comments.join("\n"),
            imported: None,
            rows: rows.collect(),
        }
    }

    fn condition(&mut self, expr: &Expr) -> Condition {
        expr.walk(&mut |part| {
            if let Form::Call(function, arguments) = &part.form
                && let ("visited" | "visited_count" | "has_any_content", [Expr { form: Form::Text(title), .. }]) =
                    (&**function, &arguments[..])
                && !self.printer.sections.contains_key(title)
            {
                self.remarks.push(Remark(part.spot, self.unknown(title)));
            }
        });
        Condition::Expression(self.printer.expression(expr))
    }

    fn unknown(&self, title: &str) -> String {
        format!(
            "there is no node called `{title}`{}",
            suggestion(title, self.printer.sections.keys().map(String::as_str))
        )
    }

    fn statement(&mut self, statement: &Statement, spot: Spot) -> content::Statement {
        use content::Statement as Ours;
        let id = Default::default();
        match statement {
            Statement::Line(None, line) => Ours::Say(self.line(line, spot)),
            Statement::Line(Some(Arrow::Option), line) => Ours::Choice(self.line(line, spot)),
            Statement::Line(Some(Arrow::Group), line) => Ours::Alternative(self.line(line, spot)),
            Statement::Break => Ours::Break,
            Statement::If(test) => Ours::If(self.condition(test)),
            Statement::ElseIf(test) => Ours::ElseIf(self.condition(test)),
            Statement::Else => Ours::Else,
            Statement::Once(test) => Ours::Once { id, condition: test.as_ref().map(|test| self.condition(test)) },
            Statement::Set(variable, value) => Ours::Do(Effect::SetVariable {
                variable: self.printer.expression(variable).0.into(),
                to: self.printer.value_for(variable, value),
            }),
            Statement::Call(call) => Ours::Do(Effect::Evaluate(self.printer.expression(call))),
            Statement::Command(words) => Ours::Command { id, words: self.printer.command(words) },
            Statement::Jump(target) => Ours::Jump(self.destination(target)),
            Statement::Detour(target) => Ours::Call { id, to: self.destination(target) },
            Statement::Return => Ours::Return,
            Statement::Stop => Ours::End,
            Statement::Comment(text) => Ours::Note(text.clone()),
        }
    }

    fn destination(&self, target: &Target) -> Destination {
        match target {
            Target::Computed(title) => Destination::Computed(self.printer.raw_expression(title)),
            Target::Named(title) => {
                Destination::Section(self.printer.sections.get(title).cloned().unwrap_or_else(|| id_of(title)).into())
            }
        }
    }

    fn line(&mut self, line: &Line, spot: Spot) -> content::Line {
        let Spoken { speaker, text, remark } = self.printer.line(&line.text);
        self.remarks.extend(remark.map(|remark| Remark(spot, remark)));
        let tagged = |key: &str| line.tags.iter().find_map(|tag| tag.strip_prefix(key)).map(|it| id_of(it).into());
        content::Line {
            id: tagged("line:").unwrap_or_default(),
            speaker: Phrase(speaker),
            text: Phrase(text),
            condition: line.guard.condition.as_ref().map(|test| self.condition(test)),
            once: line.guard.once,
            hides: false,
            timeout: None,
            status: Wording::Draft,
            // A game may know a recording by a line's tag, so one stays that is not the id to the letter.
            tags: line
                .tags
                .iter()
                .filter(|tag| tag.strip_prefix("line:").is_none_or(|it| id_of(it) != it))
                .cloned()
                .collect(),
            same_as: tagged("shadow:"),
            notes: line.comment.clone(),
        }
    }
}

/// Marks what only the game can start: whatever nothing leads to, and then the first of each ring that is left.
pub fn mark_entries(sections: &mut [&mut Section], led_to_from_elsewhere: &BTreeSet<String>) {
    let mut onward = BTreeMap::<String, Vec<String>>::new();
    for section in sections.iter() {
        let named = section.destinations().map(|id| id.to_string()).filter(|id| *id != **section.head());
        onward.entry(section.head().to_string()).or_default().extend(named);
    }
    let targets: BTreeSet<_> = onward.values().flatten().chain(led_to_from_elsewhere).cloned().collect();
    let mut reach = |from: &str| {
        let (is_new, mut pending) = (onward.contains_key(from), vec![from.to_owned()]);
        while let Some(id) = pending.pop() {
            pending.extend(onward.remove(&id).unwrap_or_default());
        }
        is_new
    };
    led_to_from_elsewhere.iter().for_each(|id| _ = reach(id));
    sections.sort_by_key(|section| (targets.contains(&*section.id), &*section.id != super::OPENING));
    sections.iter_mut().filter(|section| section.tag.is_none()).for_each(|section| section.entry |= reach(&section.id));
}
