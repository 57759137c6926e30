use std::collections::BTreeMap;

use throughline_schemas::cast::{Cast, lines};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("misspelt-speaker"),
    summary: "A speaker's name is one slip away from that of a character, or of another who speaks far more.",
    why: "Players see the slip, and the game finds no portrait or voice for it. It counts when the name has one or two \
          lines, and the other is in the cast or has at least three times as many. Names that differ in a number or a last initial, such as \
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
    let cast = Cast::of(&analysis.project);
    // For each name that is no character's, how many lines it has, and the first few.
    let mut speakers = BTreeMap::<&str, (usize, Vec<Site>)>::new();
    for placed in lines(&analysis.project) {
        let speaker = cast.speaker(&placed.line.speaker.0);
        if speaker.character.is_none() && !speaker.name.is_empty() && !speaker.name.contains('{') {
            let (count, sites) = speakers.entry(speaker.name).or_default();
            *count += 1;
            sites.extend((*count <= 2).then(|| placed.site_of("speaker")));
        }
    }
    let mut problems = Vec::new();
    for (rare, (count, sites)) in speakers.iter().filter(|(_, (count, _))| *count <= 2) {
        let character = cast.characters.iter().find(|(_, character)| is_slip(rare, character.title()));
        let rivals = speakers.iter().filter(|(usual, (lines, _))| *lines >= 3 * count && is_slip(rare, usual));
        let (usual, who, related) = match (character, rivals.max_by_key(|(_, (lines, _))| *lines)) {
            (Some((site, character)), _) => (character.title(), "is in the cast".into(), site.join("name")),
            (None, Some((usual, (lines, theirs)))) => (*usual, format!("has {lines} lines"), theirs[0].clone()),
            (None, None) => continue,
        };
        problems.extend(sites.iter().map(|site| {
            let message = format!("`{rare}` looks like a slip for `{usual}`, who {who}");
            let problem = Problem::new(RULE.code, site.clone(), message).within(0..rare.len());
            Problem { meant: Some(usual.into()), ..problem.related_to(related.clone()) }
        }));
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
    fn a_slip_for_a_character_keeps_its_direction_and_a_direction_is_no_slip() {
        let (scene, maren) = (scene("Tom", "Marn (low)"), r#"Character(id: "maren", name: "Maren")"#);
        assert_eq!(problems(&[&scene, maren]), ["misspelt-speaker at 0.ron › sections 1 › rows 4 › is › speaker"]);
        assert!(fixed(&[&scene, maren]).contains("Maren(low)"));
        assert_eq!(problems(&[&scene.replace("Marn", "MAREN"), maren]), [""; 0]);
    }

    #[test]
    fn numbered_and_short_names_are_different_people() {
        for (usual, rare) in [("Guard 1", "Guard 2"), ("Guard", "Guard2"), ("Twin A", "Twin B"), ("Tom", "Tim")] {
            assert_eq!(problems(&[&scene(usual, rare)]), [""; 0]);
        }
    }
}
