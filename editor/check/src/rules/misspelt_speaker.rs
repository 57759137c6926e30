use std::collections::BTreeMap;

use throughline_schemas::content::Dialogue;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::{Site, Step};

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("misspelt-speaker"),
    summary: "A speaker's name is one slip away from that of another, who speaks far more.",
    why: "Players see the slip, and the game finds no portrait or voice for it. It counts when the name has one or two \
          lines and the other at least three times as many. Names that differ in a number or a last initial, such as \
          `Guard 2` or `Twin B`, do not, nor do names of under four letters.",
    remedy: "Correct the name. If they are two people, waive this.",
    related: "the other name is here",
    check: Check::Local(check),
    fixer: Some(Fixer { does: "Changes it to the other name.", make: Fix::respelling }),
};

fn is_slip(rare: &str, usual: &str) -> bool {
    let stem = |name: &str| match name.rsplit_once(' ') {
        Some((stem, initial)) if initial.chars().count() == 1 => stem.to_lowercase(),
        _ => name.to_lowercase().replace(char::is_numeric, "").trim().into(),
    };
    let (a, b) = (stem(rare), stem(usual));
    rare.to_lowercase() == usual.to_lowercase() || (b.chars().count() >= 4 && strsim::osa_distance(&a, &b) == 1)
}

fn check(analysis: &Analysis) -> Vec<Problem> {
    // For each name, how many lines it has, and the first few.
    let mut speakers = BTreeMap::<&str, (usize, Vec<Site>)>::new();
    for (site, dialogue) in analysis.project.all::<Dialogue>() {
        for (index, section) in dialogue.sections.iter().enumerate() {
            for (at, line) in section.rows.iter().enumerate().filter_map(|(at, row)| Some((at, row.is.line()?))) {
                let (count, sites) = speakers.entry(&line.speaker.0).or_default();
                *count += 1;
                sites.extend((*count <= 2).then(|| {
                    site.item("sections", index).item("rows", at).join("is").join(Step::PAYLOAD).join("speaker")
                }));
            }
        }
    }
    speakers.retain(|name, _| !name.is_empty() && !name.contains('{'));
    let mut problems = Vec::new();
    for (rare, (count, sites)) in speakers.iter().filter(|(_, (count, _))| *count <= 2) {
        let rivals = speakers.iter().filter(|(usual, (lines, _))| *lines >= 3 * count && is_slip(rare, usual));
        if let Some((usual, (lines, theirs))) = rivals.max_by_key(|(_, (lines, _))| *lines) {
            problems.extend(sites.iter().map(|site| {
                let problem = Problem::new(
                    RULE.code,
                    site.clone(),
                    format!("`{rare}` looks like a slip for `{usual}`, who has {lines} lines"),
                );
                Problem { meant: Some(usual.to_string()), ..problem.related_to(theirs[0].clone()) }
            }));
        }
    }
    problems
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    fn scene(usual: &str, rare: &str) -> String {
        let rows = [usual, usual, usual, rare]
            .iter()
            .zip(0..)
            .map(|(name, n)| format!(r#"(is: Say(id: "l{n}", speaker: "{name}")),"#))
            .collect::<String>();
        format!(r#"Dialogue(id: "d", sections: [(id: "s", entry: true, rows: [{rows}])])"#)
    }

    #[test]
    fn a_rare_name_that_is_nearly_a_common_one_is_a_slip() {
        for (usual, rare) in [("Gardener", "Gardner"), ("Ida", "ida")] {
            assert_eq!(
                problems(&[&scene(usual, rare)]),
                ["misspelt-speaker at 0.ron › sections 1 › rows 4 › is › speaker"]
            );
            assert_eq!(fixed(&[&scene(usual, rare)]).matches(usual).count(), 4);
        }
    }

    #[test]
    fn numbered_and_short_names_are_different_people() {
        for (usual, rare) in [("Guard 1", "Guard 2"), ("Guard", "Guard2"), ("Twin A", "Twin B"), ("Tom", "Tim")] {
            assert_eq!(problems(&[&scene(usual, rare)]), [""; 0]);
        }
    }
}
