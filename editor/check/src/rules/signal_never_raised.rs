use throughline_runtime::internal::Resource;
use throughline_schemas::content::{Quest, Signal};
use throughline_schemas::id::Kind;
use throughline_schemas::problem::{Code, Problem};

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("signal-never-raised"),
    summary: "A task counts a signal that nothing raises.",
    why: "The task can never be completed.",
    remedy: "Add an effect that raises the signal. If the game's own code does, set `raised_by_game` on it.",
    check: Check::Global(check),
    fixer: Some(Fixer { does: "Marks the signal as raised by the game.", make: fix }),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let program = analysis.program.compiled();
    let written = analysis.touched(|access| &access.writes);
    let is_never_raised = |id: &str| {
        let declared =
            analysis.names().site(&Kind::Signal.into(), id).and_then(|site| analysis.project.get::<Signal>(site));
        let by_effect = program.find(id).is_some_and(|signal| written.contains(&Resource::Signal(signal)));
        declared.is_some_and(|signal| !signal.raised_by_game) && !by_effect && !analysis.doubts.cover(Kind::Signal, id)
    };

    let mut problems = Vec::new();
    for (site, quest) in analysis.project.all::<Quest>() {
        for (node, tasks) in quest.nodes.iter().map(|node| &node.tasks).enumerate() {
            for (index, task) in tasks.iter().enumerate() {
                let site = site.item("nodes", node).item("tasks", index);
                let stages = task
                    .stages
                    .iter()
                    .enumerate()
                    .map(|(index, it)| (site.item("stages", index), &it.signal, &it.watches));
                for (site, signal, watches) in [(site.clone(), &task.signal, &task.watches)].into_iter().chain(stages) {
                    if watches.is_none() && is_never_raised(signal) {
                        let message = format!(
                            "nothing raises `{signal}`: add an effect that does, or mark it as raised by the game"
                        );
                        problems.push(Problem::new(RULE.code, site.join("signal"), message));
                    }
                }
            }
        }
    }
    problems
}

fn fix(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let (kind, id) = analysis.project.at(&problem.site)?.as_id()?;
    let signal = analysis.names().site(&kind.into(), id)?.clone();
    Some(Fix::new(problem, format!("Mark `{id}` as raised by the game"), move |project| {
        project.get_mut::<Signal>(&signal).map(|signal| signal.raised_by_game = true)
    }))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    const QUEST: &str = r#"Quest(id: "q", start: "n", nodes: [
        (id: "n", tasks: [(id: "t", signal: "bell")], transitions: [(to: "end")]), (id: "end", ends: Success),
    ])"#;
    const BELL: &str = r#"Declarations(id: "d", signals: [(id: "bell")])"#;

    #[test]
    fn a_counted_signal_needs_an_effect_or_the_game_to_raise_it() {
        assert_eq!(problems(&[QUEST, BELL]), ["signal-never-raised at 0.ron › nodes 1 › tasks 1 › signal"]);
        assert!(fixed(&[QUEST, BELL]).contains("raised_by_game:true"));

        let ringer = r#"Timeline(id: "t", duration: 1, on_end: [After(delay: 1, effects: [RaiseSignal("bell")])])"#;
        assert_eq!(problems(&[QUEST, BELL, ringer]), [""; 0]);
        assert_eq!(problems(&[QUEST, &BELL.replace(r#""bell""#, r#""bell", raised_by_game: true"#)]), [""; 0]);
    }

    #[test]
    fn a_later_stage_needs_its_signal_raised_too() {
        let quest = QUEST.replace(r#"signal: "bell""#, r#"signal: "gong", stages: [(signal: "bell")]"#);
        let gong = r#"Declarations(id: "e", signals: [(id: "gong", raised_by_game: true)])"#;
        let expected = "signal-never-raised at 0.ron › nodes 1 › tasks 1 › stages 1 › signal";
        assert_eq!(problems(&[&quest, BELL, gong]), [expected]);
    }

    #[test]
    fn an_undeclared_signal_is_one_problem_not_two() {
        assert_eq!(problems(&[QUEST]), ["unknown-reference at 0.ron › nodes 1 › tasks 1 › signal"]);
    }
}
