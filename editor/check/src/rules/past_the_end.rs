//! A key or a cue lies beyond its timeline's duration, where no run gets to.

use throughline_schemas::content::{Timeline, TrackKind};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Step;

use crate::Analysis;

const CODE: Code = Code::warning("past-the-end");

pub fn check(analysis: &Analysis) -> Vec<Problem> {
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
            };
            problems.extend(late.map(|(noun, site)| {
                Problem::new(
                    CODE,
                    site.join("time"),
                    format!("this {noun} is never reached: the timeline ends at {duration}"),
                )
            }));
        }
    }
    problems
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn a_cue_may_be_at_the_end_but_not_after_it() {
        let timeline = r#"Timeline(id: "t", duration: 2, tracks: [(id: "m", kind: Cues([
            (time: 2, action: Marker("last")), (time: 2.1, action: Marker("late"))]))])"#;
        assert_eq!(problems(&[timeline]), ["past-the-end at 0.ron › tracks 1 › kind 2 › time"]);
    }
}
