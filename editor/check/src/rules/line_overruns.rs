use throughline_schemas::Time;
use throughline_schemas::content::{Clip, ClipSource, Line, Timeline, Translation, VoiceOver};
use throughline_schemas::id::Kind;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;
use throughline_schemas::voice::{Takes, in_language};

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("line-overruns"),
    summary: "In some language, a line lasts longer than its clip, and the timeline does not wait for it.",
    why: "Its recording is cut off, or its subtitle is gone before it can be read. A line lasts as long as its recording \
        in that language, or with none, as long as it takes to read. The longest language is named.",
    remedy: "Tick **Holds** on the clip, lengthen the clip, or shorten the line.",
    related: "this is the line",
    check: Check::Local(check),
    fixer: Some(Fixer { does: "Makes the timeline wait for the line.", make: fix }),
};

/// A clip that does not hold, with the longest that its line lasts so far, and in which language.
struct Candidate<'a> {
    site: Site,
    line: &'a Site,
    room: Time,
    longest: (Time, &'a str),
}

fn check(analysis: &Analysis) -> Vec<Problem> {
    let (project, mut candidates) = (&analysis.project, Vec::new());
    for (site, timeline) in project.all::<Timeline>() {
        for (site, _, clip) in timeline.clips(&site).filter(|(_, _, clip)| clip.start < timeline.duration) {
            if let ClipSource::Line { line, holds: false } = &clip.plays
                && let Some(line) = analysis.names().site(&Kind::Line.into(), line)
            {
                let room = clip.end().min(timeline.duration) - clip.start;
                candidates.push(Candidate { site, line, room, longest: (Time::ZERO, "") });
            }
        }
    }
    if candidates.is_empty() {
        return Vec::new();
    }
    let translated = project.all::<Translation>().map(|(_, it)| &*it.id);
    for language in
        [project.language()].into_iter().chain(translated).chain(project.all::<VoiceOver>().map(|it| &*it.1.id))
    {
        let Ok(worded) = in_language(project, analysis.names(), language) else { continue };
        let takes = Takes::of(project, language);
        for candidate in &mut candidates {
            let length = worded.get::<Line>(candidate.line).map_or(Time::ZERO, |line| takes.length(line));
            if length > candidate.longest.0 {
                candidate.longest = (length, language);
            }
        }
    }
    let problem = |Candidate { site, line, room, longest: (length, language) }| {
        let message = format!("in `{language}` this line lasts {length:.2}, and its clip only {room:.2}");
        Problem::new(RULE.code, site.join("length"), message).related_to(line.clone())
    };
    candidates.into_iter().filter(|it| it.longest.0 > it.room).map(problem).collect()
}

fn fix(_: &Analysis, problem: &Problem) -> Option<Fix> {
    let clip = problem.site.parent();
    Some(Fix::new(problem, "Wait for the line", move |project| {
        let ClipSource::Line { holds, .. } = &mut project.get_mut::<Clip>(&clip)?.plays else { return None };
        *holds = true;
        Some(())
    }))
}

#[cfg(test)]
mod tests {
    use crate::rules::{analysed, fixed, problems};

    const SCRIPT: &str = r#"Dialogue(id: "d", sections: [(id: "s", rows: [(is: Say(id: "hi", text: "Hello."))])])"#;
    const FRENCH: &str =
        r#"Translation(id: "fr", texts: [(of: "hi", source: "Hello.", text: "Bien le bonjour, mon ami.")])"#;
    const SCENE: &str = r#"Timeline(id: "t", duration: 9, tracks: [(id: "lines", kind: Clips(clips: [
        (start: 0, length: 2, plays: Line(line: "hi", holds: false))]))])"#;

    #[test]
    fn a_line_has_to_fit_in_every_language_as_it_is_read_or_recorded() {
        assert_eq!(problems(&[SCENE, SCRIPT]), [""; 0]);
        assert_eq!(problems(&[SCENE, SCRIPT, FRENCH]), ["line-overruns at 0.ron › tracks 1 › kind › clips 1 › length"]);
        let voice = r#"VoiceOver(id: "en", takes: [(line: "hi", file: "figure.glb", words: "Hello.", length: 4)])"#;
        let analysis = analysed(&[SCENE, SCRIPT, FRENCH, voice]);
        assert!(
            analysis.problems.iter().any(|it| it.message == "in `en` this line lasts 4.00 s, and its clip only 2.00 s")
        );
        assert!(!fixed(&[SCENE, SCRIPT, FRENCH]).contains("holds"));
    }
}
