use throughline_runtime::internal::Ix;
use throughline_schemas::content::{ConversationMode, Dialogue, Row, Statement};
use throughline_schemas::outline::outline;
use throughline_schemas::problem::{Code, Problem};

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("effect-can-be-lost"),
    summary: "A choice that can be made only once has an effect that comes after a line.",
    why: "Unless a conversation is locked, players can walk off in the middle of that line and talk to someone else. The \
        choice is then used up, and its effect never happens.",
    remedy: "Move the effect above the line, or make the dialogue's mode `Locked`.",
    check: Check::Global(check),
    fixer: Some(Fixer { does: "Locks the dialogue.", make: fix }),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let (program, mut problems) = (analysis.program.compiled(), Vec::new());
    for (site, dialogue) in analysis.project.all::<Dialogue>().filter(|(_, it)| it.mode != ConversationMode::Locked) {
        for (index, section) in dialogue.sections.iter().enumerate() {
            let is_once = |row: &Row| matches!(&row.is, Statement::Choice(line) if line.once);
            let Some(compiled) = program.find(&section.id).filter(|_| section.rows.iter().any(is_once)) else {
                continue;
            };
            let (first, places) = (program.dialogue.sections[compiled].first, outline(&section.rows));
            let changes_state = |row: &usize| program.changes_state(Ix::new(first.position() + row));
            for choice in (0..places.len()).filter(|row| is_once(&section.rows[*row])) {
                let is_said =
                    |row: &usize| matches!(section.rows[*row].is, Statement::Say(_) | Statement::Alternative(_));
                // What lies under a further choice is that one's.
                let is_a_choice = |row: &usize| matches!(section.rows[*row].is, Statement::Choice(_));
                let own = (choice + 1..places[choice].end).take_while(|row| !is_a_choice(row));
                if let Some(effect) = own.skip_while(|row| !is_said(row)).find(changes_state) {
                    let message = "a player who walks off during the line above loses this for good, since its choice \
                        can be made only once: move it above the line, or lock the dialogue";
                    let site = site.item("sections", index).item("rows", effect).join("is");
                    problems.push(Problem::new(RULE.code, site, message));
                }
            }
        }
    }
    problems
}

fn fix(_: &Analysis, problem: &Problem) -> Option<Fix> {
    let site = problem.site.truncated(0);
    Some(Fix::new(problem, "Lock the dialogue", move |project| {
        project.get_mut::<Dialogue>(&site).map(|dialogue| dialogue.mode = ConversationMode::Locked)
    }))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    const TAGS: &str = r#"Declarations(id: "d", tags: [(id: "paid")], sounds: [(id: "coins")])"#;
    const TALK: &str = r#"Dialogue(id: "t", sections: [(id: "s", entry: true, conditions: [Not(HasTag("paid"))], rows: [
        (is: Choice(id: "a", text: "Pay me", once: true)), (indent: 1, is: Do(PlaySound("coins"))),
        (indent: 1, is: Say(id: "b", text: "Here.")), (indent: 1, is: Do(AddTag("paid")))])])"#;

    fn found(talk: &str) -> Vec<String> {
        problems(&[TAGS, talk]).into_iter().filter(|it| it.starts_with("effect-can-be-lost")).collect()
    }

    #[test]
    fn an_effect_after_a_line_of_a_once_only_choice_can_be_lost_unless_the_dialogue_is_locked() {
        assert_eq!(found(TALK), ["effect-can-be-lost at 1.ron › sections 1 › rows 4 › is"]);
        assert!(fixed(&[TAGS, TALK]).contains("mode:Locked"));
        assert_eq!(found(&TALK.replace(r#"id: "t","#, r#"id: "t", mode: Locked,"#)), [""; 0]);
    }

    #[test]
    fn nothing_is_lost_if_the_choice_repeats_or_the_effect_comes_first_or_is_only_heard() {
        assert_eq!(found(&TALK.replace(", once: true", "")), [""; 0]);
        let swapped = TALK.replace("PlaySound(\"coins\")", "X").replace("AddTag(\"paid\")", "PlaySound(\"coins\")");
        assert_eq!(found(&swapped.replace('X', "AddTag(\"paid\")")), [""; 0]);
    }
}
