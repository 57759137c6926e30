use throughline_schemas::content::{Board, Connection, Question};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::error("contradictory-connection"),
    summary: "A string is necessary for one question, and forbidden for that or another.",
    why: "The two can never be solved at once, so the board can never be won.",
    remedy: "Take it out of one of the two.",
    related: "it is necessary here",
    check: Check::Global(check),
    fixer: Some(Fixer { does: "No longer forbids it.", make: fix }),
};

fn connections<'a>(
    site: &Site,
    board: &'a Board,
    field: &'static str,
    of: fn(&Question) -> &[Connection],
) -> Vec<(Site, &'a Question, &'a Connection)> {
    let questions =
        board.questions.iter().enumerate().map(|(at, it)| (site.join("questions").join(at).join(field), it));
    questions
        .flat_map(|(list, question)| of(question).iter().enumerate().map(move |(at, it)| (list.join(at), question, it)))
        .collect()
}

fn check(analysis: &Analysis) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (site, board) in analysis.project.all::<Board>() {
        let necessary = connections(&site, board, "necessary", |it| &it.necessary);
        for (site, forbidder, Connection { a, b }) in connections(&site, board, "forbidden", |it| &it.forbidden) {
            if let Some((related, needer, _)) = necessary.iter().find(|(.., it)| it.joins(a, b)) {
                let message =
                    format!("`{}` forbids a string between `{a}` and `{b}`, which `{}` needs", forbidder.id, needer.id);
                problems.push(Problem { related: Some(related.clone()), ..Problem::new(RULE.code, site, message) });
            }
        }
    }
    problems
}

fn fix(_: &Analysis, problem: &Problem) -> Option<Fix> {
    Some(Fix::removal(problem, "No longer forbid it", problem.site.clone()))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    const BOARD: &str = r#"Board(id: "b", evidence: [(id: "x"), (id: "y"), (id: "z")], questions: [
        (id: "who", necessary: [(a: "x", b: "y")]), (id: "how", necessary: [(a: "x", b: "z")], forbidden: [(a: "y", b: "x")])])"#;

    #[test]
    fn a_string_is_the_same_from_either_end() {
        assert_eq!(problems(&[BOARD]), ["contradictory-connection at 0.ron › questions 2 › forbidden 1"]);
        assert!(!fixed(&[BOARD]).contains("forbidden"));
        assert_eq!(problems(&[&BOARD.replace(r#"a: "y", b: "x""#, r#"a: "y", b: "z""#)]), [""; 0]);
    }
}
