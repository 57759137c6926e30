use throughline_schemas::content::{ClipSource, Level, Look, Model, Object, Target, Timeline};
use throughline_schemas::problem::{Code, Problem, suggestion};
use throughline_schemas::site::{Site, Step};

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("not-in-model"),
    summary: "A model's file has no clip, part or bone of the name that is asked for.",
    why: "The artist may have renamed it. The model then stands as it was modelled, shows the part, or has what is attached at its feet.",
    remedy: "Choose another.",
    check: Check::Local(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut require = |model: &Model, noun: &str, name: &str, site: Site| {
        let Ok(gltf) = analysis.worlds.library.gltf(&model.file) else { return };
        let known = match noun {
            "clip" => gltf.clip_names(),
            "bone" => gltf.node_names(),
            _ => gltf.part_names(),
        };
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
    let model_of = |object: &str| {
        let program = analysis.program.compiled();
        let Look::Model { model, .. } = &program.levels.objects[program.find::<Object>(object)?].content.look else {
            return None;
        };
        Some(analysis.project.find::<Model>(model)?.1)
    };
    for (site, track, clip) in analysis.project.all::<Timeline>().flat_map(|(site, timeline)| timeline.clips(&site)) {
        let (site, actor) =
            (site.join("plays"), if let Some(Target::Object(id)) = track.target() { &**id } else { "" });
        let (object, noun, name, site) = match &clip.plays {
            ClipSource::Animation(name) => (actor, "clip", name, site.join(Step::PAYLOAD)),
            ClipSource::Walk { animation, .. } => (actor, "clip", animation, site.join("animation")),
            ClipSource::Attach { to, bone, .. } => (&**to, "bone", bone, site.join("bone")),
            _ => continue,
        };
        if let Some(model) = model_of(object) {
            require(model, noun, name, site);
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

    #[test]
    fn so_are_a_timelines_animations_and_bones() {
        let level = r#"Level(id: "l", objects: [(id: "a", look: Model(model: "m"))])"#;
        let timeline = r#"Timeline(id: "t", duration: 3, tracks: [(id: "acting", kind: Clips(actor: Object("a"), clips: [
            (start: 0, length: 1, plays: Animation("Wave")), (start: 1, length: 1, plays: Animation("Dance")),
            (start: 2, length: 1, plays: Attach(to: "a", bone: "Tail"))]))])"#;
        let wrong = ["clips 2 › plays", "clips 3 › plays › bone"]
            .map(|it| format!("not-in-model at 0.ron › tracks 1 › kind › {it}"));
        assert_eq!(problems(&[timeline, level, r#"Model(id: "m", file: "figure.glb")"#]), wrong);
    }
}
