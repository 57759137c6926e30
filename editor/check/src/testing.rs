//! What the rules' tests share. Assets are given as text, and become `0.ron`, `1.ron` and so on.

use throughline_model::Library;
use throughline_schemas::{Project, text};
use throughline_world::Worlds;

use crate::{Analysis, Fix};

/// A test's assets are fragments, which nothing would use.
const DISUSE: [&str; 3] = ["unused-asset", "unused-declaration", "variable-never-read"];

pub fn analysed(assets: &[&str]) -> Analysis {
    let files = assets.iter().enumerate().map(|(index, text)| (format!("{index}.ron"), *text));
    let project = Project::load(files.chain([("project.ron".into(), "Project(format: 1, max_players: 4)")]));
    let library = Library::new(|file| match file {
        "figure.glb" => Ok(throughline_art::figure().into()),
        _ => Err(format!("{file} is missing")),
    });
    Analysis::with_worlds(project, Worlds::new(library, None))
}

/// Each as its code and its site.
pub fn all_problems(assets: &[&str]) -> Vec<String> {
    analysed(assets).problems.iter().map(|problem| format!("{} at {}", problem.code.name, problem.site)).collect()
}

/// The same, without those about content that nothing uses.
pub fn problems(assets: &[&str]) -> Vec<String> {
    all_problems(assets).into_iter().filter(|problem| !DISUSE.iter().any(|code| problem.starts_with(code))).collect()
}

/// Fixes all of the first problem's kind, checks that none is left, and gives the files without spaces or last commas.
#[track_caller]
pub fn fixed(assets: &[&str]) -> String {
    let analysis = analysed(assets);
    let codes = || analysis.problems.iter().map(|problem| problem.code);
    let code = codes().find(|code| !DISUSE.contains(&code.name)).or(codes().next()).expect("there is a problem");
    let fixes = analysis.problems.iter().filter(|it| it.code == code).map(|it| analysis.fix(it).expect("it has a fix"));
    let mut project = analysis.project.clone();
    Fix::apply_all(fixes.collect(), &mut project).expect("the fixes apply");

    let after = analysis.of_edited(project)();
    assert_eq!(after.problems.iter().find(|it| it.code == code), None);
    let files: String = after.project.assets.values().map(|asset| text::write(asset).unwrap()).collect();
    files.replace(char::is_whitespace, "").replace(",)", ")").replace(",]", "]")
}
