use std::collections::BTreeSet;

use throughline_runtime::internal::{Resource, Role};
use throughline_schemas::content::Condition;
use throughline_schemas::id::Kind;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;

use crate::Analysis;
use crate::rule::{Check, Rule};
use crate::satisfy::Solver;

pub const RULE: Rule = Rule {
    code: Code::warning("never-holds"),
    summary: "A condition can never hold.",
    why: "What it guards never happens. It contradicts itself or the other conditions of its hook, asks for a value \
        outside a range, or asks for a tag, an item or a lock that nothing gives. Only comparisons with constants \
        are judged, so a condition that passes may still be out of reach in play.",
    remedy: "Correct the condition or the range, or add the effect that would make it true. If the game's own code \
        gives the tag or the item, set `set_by_game` on it.",
    related: "it contradicts this",
    check: Check::Global(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let program = analysis.program.compiled();
    let (free, settled) =
        (Solver { program, constant: BTreeSet::new() }, Solver { program, constant: unwritten(analysis) });
    // A playtest's expectation fails by itself. Other guards are the compiler's own, with no condition to point at.
    let is_judged = |site: &Site| {
        analysis.project.get::<Condition>(site).is_some()
            && !analysis.has_error(site)
            && !analysis.has_parameters(site)
            && !program.sources.expectations.contains_key(&site.parent())
    };

    let guards = program.guards.values().map(|guard| (guard.cause.site(), &guard.expr));
    let all = guards.chain(program.sources.branch_conditions.iter().map(|(site, expr)| (site, expr)));
    let problems = all.filter(|(site, expr)| !settled.can_hold([*expr]) && is_judged(site)).map(|(site, expr)| {
        let reason = match free.can_hold([expr]) {
            true => "no effect changes the tag, the item or the lock that it asks about",
            false => "no values within their ranges make it true",
        };
        Problem::new(RULE.code, site.clone(), format!("this can never hold: {reason}"))
    });
    let mut problems: Vec<_> = problems.collect();

    let mut reported = BTreeSet::new();
    for hook in program.levels.hooks.values() {
        let guards: Vec<_> = hook.guards().map(|guard| &program.guards[guard]).collect();
        let hold = |count: usize| settled.can_hold(guards[..count].iter().map(|guard| &guard.expr));
        if guards.len() < 2
            || hold(guards.len())
            || !guards.iter().all(|it| settled.can_hold([&it.expr]) && is_judged(it.cause.site()))
        {
            continue;
        }
        let Some(last) = (0..guards.len()).find(|last| !hold(last + 1)).map(|last| guards[last]) else { continue };
        // Many hooks may share the rule set that it is in.
        if reported.insert(last.cause.site()) {
            let rival = guards.iter().find(|it| !settled.can_hold([&it.expr, &last.expr]));
            let message = format!("this can never hold together with the earlier conditions of `{}`", hook.id);
            let problem = Problem::new(RULE.code, last.cause.site().clone(), message);
            problems.push(Problem { related: rival.map(|it| it.cause.site().clone()), ..problem });
        }
    }
    problems
}

/// The state that only effects can change, and that none does. Variables have a rule of their own.
fn unwritten(analysis: &Analysis) -> BTreeSet<Resource> {
    let written = analysis.touched(|access| &access.writes);
    let slots = analysis.program.compiled().slots.iter().filter_map(|(index, slot)| {
        let kind = match slot.role {
            Role::Tag => Kind::Tag,
            Role::Item => Kind::Item,
            Role::Lock => Kind::Door,
            _ => return None,
        };
        let is_the_games = analysis.program.compiled().declared.set_by_game.contains(&index);
        (!is_the_games && !analysis.doubts.cover(kind, &slot.name)).then_some(Resource::Slot(index))
    });
    slots.filter(|slot| !written.contains(slot)).collect()
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    const NAMES: &str = r#"Declarations(id: "d", enums: [(id: "sky", cases: [(id: "day"), (id: "night")])], variables: [
        (id: "n", holds: Int(min: 0, max: 5), set_by_game: true), (id: "x", holds: Number(), set_by_game: true),
        (id: "on", holds: Bool(), set_by_game: true), (id: "now", holds: Enum(of: "sky", default: "day"), set_by_game: true),
    ], tags: [(id: "given"), (id: "never")], items: [(id: "key")])"#;
    const QUEST: &str = r#"Quest(id: "q", start: "a", nodes: [
        (id: "a", on_enter: [AddTag("given")], transitions: [(to: "b")]), (id: "b", ends: Success),
    ])"#;

    fn can_hold(condition: &str) -> bool {
        let set = format!(r#"RuleSet(id: "r", conditions: [{condition}], effects: [If(condition: {condition})])"#);
        let found = problems(&[&set, NAMES, QUEST]);
        let both = ["conditions 1", "effects 1 › condition"].map(|site| format!("never-holds at 0.ron › {site}"));
        assert!(found.is_empty() || found == both, "{condition}: {found:?}");
        found.is_empty()
    }

    #[test]
    fn an_expression_must_be_true_for_some_values() {
        for (never, sometimes) in [
            ("n > 5", "n >= 5"),
            ("-1 >= n", "0 >= n"),
            ("n > 2 and n < 3", "x > 2 and x < 3"),
            ("n == 1.5", "x == 1.5"),
            ("n < 2 and n != 0 and n != 1", "n < 3 and n != 0 and n != 1"),
            ("on and not on", "on or not on"),
            ("(n < 1 or n > 4) and n == 3", "(n < 1 or n > 4) and n == 5"),
            ("not (x < 1 or x >= 1)", "not (x < 1 or x > 1)"),
            ("now != sky.day and now != sky.night", "now != sky.day"),
            ("dice(6) > 6", "dice(6) == 1 and dice(6) == 2"),
            ("1 > 2", "n + 9 > x"),
            ("has_tag(never)", "has_tag(given) and not has_tag(never)"),
            ("has_item(key)", "item_count(key) == 0"),
        ] {
            assert!(!can_hold(&format!(r#"Expression("{never}")"#)), "{never}");
            assert!(can_hold(&format!(r#"Expression("{sometimes}")"#)), "{sometimes}");
        }
    }

    #[test]
    fn a_quest_is_at_one_node_at_a_time() {
        let nodes = r#"([QuestAt(quest: "q", node: "a"), QuestAt(quest: "q", node: "b")])"#;
        assert!(!can_hold(&format!("All{nodes}")) && can_hold(&format!("Any{nodes}")));
    }

    #[test]
    fn a_hooks_conditions_must_hold_together_with_those_of_its_rule_sets() {
        let level = r#"Level(id: "l", volumes: [(id: "v", shape: Sphere(radius: 1), hooks: [
            (id: "h", on: Enter, rule_sets: ["r"], conditions: [Expression("n < 3")])])])"#;
        let set = r#"RuleSet(id: "r", conditions: [Expression("n > 2")])"#;
        assert_eq!(problems(&[level, set, NAMES]), ["never-holds at 0.ron › volumes 1 › hooks 1 › conditions 1"]);
        assert_eq!(problems(&[level, &set.replace("> 2", "> 1"), NAMES]), [""; 0]);
    }

    #[test]
    fn a_condition_or_a_giver_that_is_at_fault_is_one_problem() {
        let set = r#"RuleSet(id: "r", conditions: [HasTag("never")], effects: [AddTag("nevr")])"#;
        assert_eq!(problems(&[set, NAMES]), ["unknown-reference at 0.ron › effects 1"]);
        let set = r#"RuleSet(id: "r", conditions: [Any([HasTag("absent")])])"#;
        assert_eq!(problems(&[set, NAMES]), ["unknown-reference at 0.ron › conditions 1 1"]);
    }

    #[test]
    fn a_condition_with_too_many_ways_to_try_is_let_through() {
        let ways = vec![r#"Expression("x > 1 or x > 2")"#; 60].join(",");
        assert!(can_hold(&format!(r#"All([Expression("n > 5"), {ways}])"#)));
    }
}
