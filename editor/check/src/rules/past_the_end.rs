use throughline_schemas::Time;
use throughline_schemas::content::{Timeline, Track, TrackKind};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Step;

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("past-the-end"),
    summary: "A key, a cue or a clip lies beyond its timeline's duration.",
    why: "No run gets there, so the cue never fires, the clip never plays, and the key is never reached.",
    remedy: "Move it, or make the timeline longer.",
    check: Check::Local(check),
    fixer: Some(Fixer { does: "Lengthens the timeline to the track's last key, cue or clip.", make: fix }),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (site, Timeline { duration, tracks, .. }) in analysis.project.all() {
        for (index, track) in tracks.iter().enumerate() {
            let body = || site.item("tracks", index).join("kind").join(Step::PAYLOAD);
            let late = match &track.kind {
                TrackKind::Property(track) => track
                    .keys
                    .iter()
                    .position(|key| key.time > Some(*duration))
                    .map(|key| ("key", body().item("keys", key))),
                TrackKind::Cues(cues) => {
                    cues.iter().position(|cue| cue.time > *duration).map(|cue| ("cue", body().join(cue)))
                }
                TrackKind::Clips(track) => {
                    let late = track.clips.iter().position(|clip| clip.start >= *duration);
                    late.map(|clip| ("clip", body().item("clips", clip)))
                }
            };
            problems.extend(late.map(|(noun, site)| {
                Problem::new(
                    RULE.code,
                    site.join(if noun == "clip" { "start" } else { "time" }),
                    format!("this {noun} is never reached: the timeline ends at {duration}"),
                )
            }));
        }
    }
    problems
}

fn fix(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let (site, track) = (problem.site.truncated(0), analysis.project.get::<Track>(&problem.site.truncated(2))?);
    let last = track.edges(Time::ZERO).max()?;
    Some(Fix::new(problem, format!("Lengthen the timeline to {last}"), move |project| {
        let duration = &mut project.get_mut::<Timeline>(&site)?.duration;
        *duration = last.max(*duration);
        Some(())
    }))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    #[test]
    fn a_cue_may_be_at_the_end_but_not_after_it() {
        let timeline = r#"Timeline(id: "t", duration: 2, tracks: [(id: "m", kind: Cues([
            (time: 2, action: Marker("last")), (time: 2.1, action: Marker("late"))]))])"#;
        assert_eq!(problems(&[timeline]), ["past-the-end at 0.ron › tracks 1 › kind 2 › time"]);
        assert!(fixed(&[timeline]).contains("duration:2.1"));
    }
}
