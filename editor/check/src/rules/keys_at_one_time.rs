use throughline_schemas::content::Timeline;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Step;

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("keys-at-one-time"),
    summary: "Two keys of a track are at the same time.",
    why: "The value jumps there, and the editor shows one key on top of the other, so the hidden one is easily \
        forgotten. Only a track's first such pair is reported.",
    remedy: "Move or delete one of them. For a jump, give the key before it the `Step` ease.",
    related: "the other key",
    check: Check::Local(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (site, Timeline { duration, tracks, .. }) in analysis.project.all() {
        for (index, track) in tracks.iter().enumerate().filter_map(|(index, track)| Some((index, track.keyed()?))) {
            let time = |key| track.key_time(key, *duration);
            let clash =
                (1..track.keys.len()).find_map(|key| Some((key, time(key).filter(|it| time(key - 1) == Some(*it))?)));
            // With a duration that is at fault, a key that has no time has no place either.
            if let Some((key, time)) = clash.filter(|_| !analysis.has_error(&site.join("duration"))) {
                let keys = site.item("tracks", index).join("kind").join(Step::PAYLOAD).join("keys");
                let problem =
                    Problem::new(RULE.code, keys.join(key).join("time"), format!("another key is at {time} too"));
                problems.push(problem.related_to(keys.join(key - 1)));
            }
        }
    }
    problems
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn a_key_that_has_no_time_can_clash_too() {
        let second_at = |time| {
            problems(&[&format!(
                r#"Timeline(id: "t", duration: 1, tracks: [(id: "k", kind: Property(target: Named("o"), property: Transparency,
                    keys: [(value: Number(0)), (time: {time}, value: Number(1))]))])"#
            )])
        };
        assert_eq!(second_at("0"), ["keys-at-one-time at 0.ron › tracks 1 › kind › keys 2 › time"]);
        assert_eq!(second_at("0.001"), [""; 0]);
    }
}
