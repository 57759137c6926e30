use throughline_schemas::cast::lines;
use throughline_schemas::content::{Take, VoiceOver};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::voice::{LineStatus, Takes, in_language, spoken};

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("stale-recording"),
    summary: "A line's words have changed since it was recorded.",
    why: "Players still hear the old recording, under the new subtitle. In another language it is the translation's \
        words that count. Markup and spacing do not. A line that has no recording at all is no problem.",
    remedy: "Export the actor's script, where it is marked `stale`, and import the new take.",
    related: "this is the line",
    check: Check::Local(check),
    fixer: Some(Fixer { does: "Marks the recording as still right.", make: fix }),
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (site, voice) in analysis.project.all::<VoiceOver>() {
        let Ok(project) = in_language(&analysis.project, analysis.names(), &voice.id) else {
            let message =
                format!("the project has no translation into `{}`, so none of these can be current", voice.id);
            problems.extend((!voice.takes.is_empty()).then(|| Problem::new(RULE.code, site.join("id"), message)));
            continue;
        };
        let takes = Takes::of(&analysis.project, &voice.id);
        for placed in lines(&project).filter(|placed| takes.status(placed.line) == LineStatus::Stale) {
            let own = takes.find(placed.line).filter(|(at, take)| at.file == site.file && take.line == placed.line.id);
            if let Some((at, take)) = own {
                let now = spoken(&placed.line.text.0);
                let message = format!("`{}` was recorded as \"{}\", and now says \"{now}\"", take.line, take.words);
                let problem = Problem::new(RULE.code, at.join("words"), message).related_to(placed.site_of("text"));
                problems.push(Problem { meant: Some(now), ..problem });
            }
        }
    }
    problems
}

fn fix(_: &Analysis, problem: &Problem) -> Option<Fix> {
    let (take, now) = (problem.site.parent(), problem.meant.clone()?);
    Some(Fix::new(problem, "It is still right", move |project| {
        project.get_mut::<Take>(&take).map(|take| take.words = now)
    }))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    const FRENCH: &str = r#"Translation(id: "fr", texts: [(of: "hi", source: "Hello.", text: "Salut.")])"#;

    fn scene(text: &str) -> String {
        format!(r#"Dialogue(id: "d", sections: [(id: "s", entry: true, rows: [(is: Say(id: "hi", text: "{text}"))])])"#)
    }

    fn voice(language: &str, words: &str) -> String {
        format!(r#"VoiceOver(id: "{language}", takes: [(line: "hi", file: "figure.glb", words: "{words}")])"#)
    }

    #[test]
    fn new_words_make_a_recording_stale_and_new_markup_does_not() {
        let english = voice("en", "Hello.");
        assert_eq!(problems(&[&scene("[b]Hello[/b]."), &english]), [""; 0]);
        assert_eq!(problems(&[&scene("Hello there."), &english]), ["stale-recording at 1.ron › takes 1 › words"]);
        assert!(fixed(&[&scene("Hello there."), &english]).contains(r#"words:"Hellothere.""#));
        let cases = |first| scene(&format!(r#"[select value={{1}} 1={first} other=madam/]"#));
        assert_eq!(problems(&[&cases("sir"), &voice("en", "sir / madam")]), [""; 0]);
        assert_eq!(problems(&[&cases("thief"), &voice("en", "sir / madam")]).len(), 1);
    }

    #[test]
    fn a_recording_in_another_language_goes_by_the_translation() {
        assert_eq!(problems(&[&scene("Hello."), FRENCH, &voice("fr", "Salut.")]), [""; 0]);
        let stale = ["stale-recording at 2.ron › takes 1 › words"];
        assert_eq!(problems(&[&scene("Hello."), FRENCH, &voice("fr", "Bonjour.")]), stale);
    }
}
