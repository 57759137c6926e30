use throughline_schemas::content::{Level, Model};
use throughline_schemas::problem::{Code, Problem};

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("unreadable-art"),
    summary: "The glTF file of a level or a model is missing, or some of it cannot be shown.",
    why: "A mesh that cannot be read is drawn as a box, and nobody can walk on it. A surface whose texture is missing \
        or too large is drawn in its plain colour. Your game may read the file well enough.",
    remedy: "Put the file back, or export it again with the setting that the message names.",
    check: Check::Local(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let scenes = analysis.project.all::<Level>().filter(|(_, level)| !level.scene.is_empty());
    let scenes = scenes.map(|(site, level)| (site.join("scene"), &level.scene));
    let models = analysis.project.all::<Model>().map(|(site, model)| (site.join("file"), &model.file));
    let mut problems = Vec::new();
    for (site, file) in scenes.chain(models) {
        let messages = match analysis.worlds.library.gltf(file) {
            _ if file.is_empty() => vec!["this model has no file: import one".into()],
            Ok(gltf) => gltf.warnings().into_iter().map(|what| format!("not shown: {what}")).collect(),
            Err(fault) => vec![fault],
        };
        problems.extend(messages.into_iter().map(|message| Problem::new(RULE.code, site.clone(), message)));
    }
    problems
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn a_missing_file_is_reported_once_and_not_as_all_that_stood_on_it() {
        let level = r#"Level(id: "l", scene: "gone.glb", open_ground: Off, spawn_points: [(id: "s")],
            objects: [(id: "floor", look: Mesh(0), solid: true, interactions: [(id: "tap", on: Click)])])"#;
        assert_eq!(problems(&[level]), ["unreadable-art at 0.ron › scene"]);
        assert_eq!(problems(&[r#"Model(id: "m", file: "figure.glb")"#]), [""; 0]);
        assert_eq!(problems(&[r#"Model(id: "m", file: "gone.glb")"#]), ["unreadable-art at 0.ron › file"]);
    }
}
