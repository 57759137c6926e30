use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::voice::media_files;

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("missing-file"),
    summary: "A portrait, an item's icon or a recording is not in the project's folder.",
    why: "The preview and the book go without it, and the game is given a path that leads nowhere. Where a language's \
        recordings are missing, only the first is named.",
    remedy: "Put the file back, or import it again.",
    check: Check::Local(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let mut missing = media_files(&analysis.project);
    missing.retain(|(_, file)| !analysis.worlds.library.has(file));
    let is_a_take = |path: &[_]| path.first() == Some(&"takes".into());
    let groups = missing.chunk_by(|(a, _), (b, _)| a.file == b.file && is_a_take(&a.path));
    let problem = |group: &[(_, &str)]| {
        let ((site, file), others) = (&group[0], group.len() - 1);
        let others =
            if others > 0 { format!(", and {others} more of this language's recordings") } else { String::new() };
        Problem::new(RULE.code, Clone::clone(site), format!("{file} is missing{others}"))
    };
    groups.map(problem).collect()
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn each_missing_picture_is_named_and_a_languages_recordings_once() {
        let assets = [
            r#"Character(id: "c", portraits: [(picture: "gone.png"), (picture: "figure.glb"), ()])"#,
            r#"Declarations(id: "d", items: [(id: "pie", icon: "pie.png")])"#,
            r#"VoiceOver(id: "en", takes: [(line: "a", file: "a.wav"), (line: "b", file: "b.wav")])"#,
        ];
        let sites = ["0.ron › portraits 1 › picture", "1.ron › items 1 › icon", "2.ron › takes 1 › file"];
        assert_eq!(problems(&assets), sites.map(|site| format!("missing-file at {site}")));
    }
}
