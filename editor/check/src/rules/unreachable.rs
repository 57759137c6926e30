use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use throughline_runtime::internal::{Act, Ix, Resource, Section, Target};
use throughline_schemas::id::Kind;
use throughline_schemas::problem::{Code, Problem};

use crate::Analysis;
use crate::graphs::{dead_ends, mark_from, reachable};
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("unreachable"),
    summary: "No way leads from the start to a node, a state or a section.",
    why: "What it holds never happens. Of a branch that is cut off only the first is named, and none is while the \
        graph has a dead end, which is most likely where the missing transition belongs. A section is reached from an entry, \
          from a `Talk` or a `Remark` outside dialogue, by a timeline's clip, or by a computed jump if some expression names it.",
    remedy: "Add a transition or a jump to it, or delete it. If the game's own code starts a section, mark it as an `entry`.",
    check: Check::Global(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let mut problems = sections(analysis);
    // A dead end is most likely where the missing wire belongs, and is reported there.
    for machine in analysis.sound_graphs().filter(|machine| dead_ends(machine).next().is_none()) {
        let targets: BTreeSet<_> = machine.states.values().flat_map(|it| &it.transitions).map(|it| it.to).collect();
        let (mut explained, mut states) = (reachable(machine), Vec::from_iter(machine.drawn_states()));
        states.sort_by_key(|(index, _)| targets.contains(index));
        for (index, state) in states {
            if !explained[index.position()] {
                let message = format!("nothing leads from the start to `{}`", state.id);
                problems.push(Problem::new(RULE.code, state.cause.site().join("id"), message));
                mark_from(machine, Some(index), &mut explained);
            }
        }
    }
    problems
}

fn sections(analysis: &Analysis) -> Vec<Problem> {
    let program = analysis.program.compiled();
    let by_site: FxHashMap<_, _> =
        program.dialogue.sections.iter().map(|(index, it)| (it.cause.site(), index)).collect();
    let mut onward = FxHashMap::<_, Vec<Ix<_>>>::default();
    for (site, access) in program.accesses() {
        let started = access
            .writes
            .iter()
            .filter_map(|it| if let Resource::Section(to) | Resource::Remark(to) = it { Some(*to) } else { None });
        for to in started {
            onward
                .entry(by_site.get(&site.truncated(2)).copied())
                .or_default()
                .extend(&program.dialogue.sections[to].candidates);
        }
    }
    let staged =
        program.timelines.lines.iter().map(|line| program.dialogue.beats[program.dialogue.lines[*line]].section);
    onward.entry(None).or_default().extend(staged);
    let computes = program
        .dialogue
        .beats
        .values()
        .any(|it| matches!(it.act, Act::Jump(Target::Computed(_)) | Act::Call(Target::Computed(_))));
    let is_root = |it: &Section| {
        it.content.entry
            || program.dialogue.opening.is_some_and(|opening| program.id(opening) == it.id)
            || analysis.doubts.cover(Kind::Section, &it.id)
            || (computes && analysis.mentions.include_word(&it.id))
    };
    onward
        .entry(None)
        .or_default()
        .extend(program.dialogue.sections.values().filter(|it| is_root(it)).flat_map(|it| &it.candidates));

    let targets: FxHashSet<_> = onward.values().flatten().copied().collect();
    let (mut sections, mut reached) = (Vec::from_iter(program.dialogue.sections.iter()), FxHashSet::default());
    let mut reach = |from: Option<Ix<_>>| {
        let (is_new, mut pending) = (!reached.contains(&from), vec![from]);
        while let Some(section) = pending.pop() {
            if reached.insert(section) {
                let stand_ins = section.into_iter().flat_map(|it| program.dialogue.sections[it].candidates.clone());
                pending.extend(onward.remove(&section).into_iter().flatten().chain(stand_ins).map(Some));
            }
        }
        is_new
    };
    reach(None);
    sections.sort_by_cached_key(|(index, it)| (it.head != *index, targets.contains(index)));
    let unreached =
        sections.into_iter().filter(|(index, it)| reach(Some(*index)) && !analysis.has_error(it.cause.site()));
    let message = |id| format!("nothing leads to `{id}`: add a jump or a `Talk`, or mark it as an entry");
    unreached.map(|(_, it)| Problem::new(RULE.code, it.cause.site().join("id"), message(&it.id))).collect()
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn a_branch_that_is_cut_off_is_one_problem_at_its_head() {
        let quest = r#"Quest(id: "q", start: "a", nodes: [
            (id: "a", ends: Success), (id: "tail"), (id: "head", transitions: [(to: "tail")]),
        ])"#;
        assert_eq!(problems(&[quest]), ["unreachable at 0.ron › nodes 3 › id"]);
    }

    #[test]
    fn a_ring_of_states_that_is_cut_off_is_found() {
        let flow = r#"Flow(id: "f", start: "a", states: [
            (id: "a", ends: true), (id: "b", transitions: [(to: "c")]), (id: "c", transitions: [(to: "b")]),
        ])"#;
        assert_eq!(problems(&[flow]), ["unreachable at 0.ron › states 2 › id"]);
    }

    #[test]
    fn a_section_needs_to_be_an_entry_or_to_be_led_to() {
        let dialogue = r#"Dialogue(id: "d", sections: [
            (id: "tail"), (id: "other", tag: "tail"), (id: "head", rows: [(is: Jump(Section("tail")))]),
        ])"#;
        assert_eq!(problems(&[dialogue]), ["unreachable at 0.ron › sections 3 › id"]);
        assert_eq!(problems(&[&dialogue.replace(r#""head","#, r#""head", entry: true,"#)]), [""; 0]);
        assert_eq!(problems(&[dialogue, r#"RuleSet(id: "r", effects: [Talk("head")])"#]), [""; 0]);
    }

    #[test]
    fn a_missing_wire_is_one_problem() {
        let quest = r#"Quest(id: "q", start: "a", nodes: [(id: "a"), (id: "b", ends: Success)])"#;
        assert_eq!(problems(&[quest]), ["dead-end at 0.ron › nodes 1 › transitions"]);
    }

    #[test]
    fn a_graph_with_no_start_is_one_problem() {
        assert_eq!(problems(&[r#"Quest(id: "q", nodes: [(id: "a")])"#]), ["no-start at 0.ron › start"]);
        assert_eq!(problems(&[r#"Flow(id: "f", states: [(id: "a")])"#]), ["no-start at 0.ron › start"]);
    }
}
