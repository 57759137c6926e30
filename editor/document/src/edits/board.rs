//! Editing an evidence board's strings.

use throughline_schemas::Project;
use throughline_schemas::content::{Board, Connection, Evidence, Question};
use throughline_schemas::site::Site;

use crate::Draft;

/// One of a question's strings.
pub struct Mark<'a> {
    pub site: Site,
    pub question: usize,
    pub necessary: bool,
    pub ends: &'a Connection,
}

fn list(necessary: bool) -> &'static str {
    if necessary { "necessary" } else { "forbidden" }
}

pub fn marks<'a>(site: &Site, board: &'a Board) -> Vec<Mark<'a>> {
    let mut marks = Vec::new();
    for (question, it) in board.questions.iter().enumerate() {
        for (necessary, all) in [(true, &it.necessary), (false, &it.forbidden)] {
            let site = |at| site.item("questions", question).item(list(necessary), at);
            marks.extend(all.iter().enumerate().map(|(at, ends)| Mark { site: site(at), question, necessary, ends }));
        }
    }
    marks
}

/// Makes a string necessary or forbidden for a question, in place of whatever it was for that.
pub fn mark(draft: &mut Draft, question: &Site, ends: Connection, necessary: bool) -> Option<Site> {
    let it = draft.get_mut::<Question>(question)?;
    [&mut it.necessary, &mut it.forbidden].into_iter().for_each(|all| all.retain(|old| !old.joins(&ends.a, &ends.b)));
    let all = if necessary { &mut it.necessary } else { &mut it.forbidden };
    all.push(ends);
    Some(question.item(list(necessary), all.len() - 1))
}

/// `None` unless the site is a piece of evidence.
pub(super) fn strings_on(project: &Project, evidence: &Site) -> Option<Vec<Site>> {
    let (id, board) = (&project.get::<Evidence>(evidence)?.id, evidence.truncated(0));
    let all = marks(&board, project.get(&board)?).into_iter();
    Some(all.filter(|mark| mark.ends.a == *id || mark.ends.b == *id).map(|mark| mark.site).collect())
}
