use throughline_schemas::content::{Level, Look, Model};
use throughline_schemas::problem::{Code, Problem, suggestion};
use throughline_schemas::site::Site;

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("not-in-model"),
    summary: "A model's file has no clip or part of the name that is asked for.",
    why: "The artist may have renamed it. The model then stands as it was modelled, or shows the part.",
    remedy: "Choose another.",
    check: Check::Local(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut require = |model: &Model, noun: &str, name: &str, site: Site| {
        let Ok(gltf) = analysis.worlds.library.gltf(&model.file) else { return };
        let known = if noun == "clip" { gltf.clip_names() } else { gltf.part_names() };
        if !name.is_empty() && !known.contains(&name) {
            let message = format!("`{}` has no {noun} called `{name}`{}", model.id, suggestion(name, known));
            problems.push(Problem::new(RULE.code, site, message));
        }
    };
    for (site, model) in analysis.project.all::<Model>() {
        require(model, "clip", &model.idle, site.join("idle"));
        require(model, "clip", &model.walk, site.join("walk"));
        for (index, part) in model.hidden_parts.iter().enumerate() {
            require(model, "part", part, site.item("hidden_parts", index));
        }
    }
    for (site, level) in analysis.project.all::<Level>() {
        let objects = level.objects.iter().enumerate().map(|(index, object)| ("objects", index, &object.look));
        let templates =
            level.templates.iter().enumerate().map(|(index, template)| ("templates", index, &template.look));
        for (list, index, look) in objects.chain(templates) {
            if let Look::Model { model, clip } = look
                && !clip.is_empty()
                && let Some((_, model)) = analysis.project.find::<Model>(model)
            {
                require(model, "clip", clip, site.item(list, index).join("look").join("clip"));
            }
        }
    }
    problems
}

#[cfg(test)]
mod tests {
    use crate::rules::{analysed, problems};

    #[test]
    fn clips_and_parts_are_looked_up_in_the_file() {
        let model = r#"Model(id: "m", file: "figure.glb", idle: "Idle", walk: "Wlak", hidden_parts: ["Hat", "Cape"])"#;
        let level = r#"Level(id: "l", objects: [(id: "a", look: Model(model: "m", clip: "Wave")),
            (id: "b", look: Model(model: "m", clip: "Dance"))])"#;
        assert_eq!(
            problems(&[model, level]),
            ["0.ron › hidden_parts 2", "0.ron › walk", "1.ron › objects 2 › look › clip"]
                .map(|it| format!("not-in-model at {it}"))
        );
        assert!(analysed(&[model, level]).problems[1].message.contains("did you mean `Walk`?"));
    }
}
