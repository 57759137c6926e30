//! "Stage this conversation": finds who speaks in a section, and where they stand.

use glam::{Affine3A, Vec3};
use throughline_check::Analysis;
use throughline_document::edits::staging::{Set, Speaker, stage};
use throughline_schemas::cast::{Cast, name_key};
use throughline_schemas::content::{Look, Model, Object, Section, Timeline};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::Workspace;

/// In metres: how tall someone is taken to be who has no model, and how far apart those stand who have no body.
const HEIGHT: f32 = 1.8;
const APART: f32 = 2.0;

/// A character's body, or else the object that has their name.
fn body_of(analysis: &Analysis, cast: &Cast, written: &str) -> Option<String> {
    let own = cast.character(written).and_then(|character| character.body.as_deref()).map(String::from);
    let (key, objects) = (name_key(cast.title(written)), &analysis.program.compiled().levels.objects);
    own.or_else(|| Some(objects.values().find(|it| name_key(it.content.name()) == key)?.content.id.to_string()))
}

fn standing(analysis: &Analysis, body: &str) -> Option<(Affine3A, f32)> {
    let program = analysis.program.compiled();
    let object = program.find::<Object>(body)?;
    let place = program.levels.placed_within(object, Affine3A::IDENTITY);
    let modelled = || {
        let Look::Model { model, .. } = &program.levels.objects[object].content.look else { return None };
        let (_, model) = analysis.project.find::<Model>(model)?;
        let [_, top] = analysis.worlds.library.gltf(&model.file).ok()?.surface_without(&model.hidden_parts).bounds();
        Some(place.transform_vector3(Vec3::Y * top.y).length())
    };
    Some((place, modelled().filter(|height| *height > 0.1).unwrap_or(HEIGHT)))
}

/// In the order in which they first speak. Those with no body are stood in a row from `spot`.
fn speakers(analysis: &Analysis, section: &Section, spot: Vec3) -> Vec<Speaker> {
    let (cast, mut speakers) = (Cast::of(&analysis.project), Vec::<Speaker>::new());
    for written in section.lines().map(|(_, line)| &line.speaker.0).filter(|written| !written.is_empty()) {
        let name = cast.title(written);
        if let Some(known) = speakers.iter_mut().find(|it| it.name == name) {
            known.written.push(written.clone());
            continue;
        }
        let body = body_of(analysis, &cast, written);
        let nowhere = (Affine3A::from_translation(spot + Vec3::X * APART * speakers.len() as f32), HEIGHT);
        let (place, height) = body.as_deref().and_then(|body| standing(analysis, body)).unwrap_or(nowhere);
        let (feet, facing) = (place.translation.into(), place.transform_vector3(Vec3::Z));
        speakers.push(Speaker {
            written: vec![written.clone()],
            name: name.into(),
            body: body.map(Into::into),
            feet,
            facing,
            height,
        });
    }
    speakers
}

impl Workspace {
    pub(super) fn stage_conversation(&mut self, site: &Site) -> Option<()> {
        self.end_gesture();
        self.check_now();
        let analysis = self.state.analysis.clone();
        let spot = analysis.project.start_level().and_then(|(_, level)| level.spawn_points.first());
        let speakers =
            speakers(&analysis, analysis.project.get(site)?, spot.map_or(Vec3::ZERO, |it| it.position.into()));
        let bodiless = Vec::from_iter(speakers.iter().filter(|it| it.body.is_none()).map(|it| it.name.clone()));
        let home = speakers.iter().find_map(|it| analysis.names().site(&Kind::Object.into(), it.body.as_ref()?));
        let level = home.map(|body| body.truncated(0)).or_else(|| Some(analysis.project.start_level()?.0));
        let world = level.as_ref().and_then(|level| analysis.survey(level)).map(|survey| &survey.world);
        let sight = world.map(|world| world.sight(world.floor.places(), &|_| false));
        let is_clear = |from, to| sight.as_ref().is_none_or(|sight| sight.is_free(from, to));
        let set = level.map(|level| Set { level, speakers, is_clear: &is_clear });

        self.before_step();
        let Some(timeline) =
            self.state.document.transact("Stage conversation", |draft| stage(draft, site, set.as_ref()))
        else {
            self.notify("This section has nothing to stage yet");
            return None;
        };
        if let Some(set) = &set {
            self.open_view(&set.level);
        }
        self.reveal(&timeline);
        self.state.remembered.animator.seek(throughline_schemas::Time::ZERO);
        let id = &self.state.project().get::<Timeline>(&timeline)?.id;
        self.notify(match &bodiless[..] {
            [] => format!("Staged. Run the timeline {id} in place of Talk"),
            names => format!(
                "Staged as {id}. No object is the body of {}, so aim those cameras yourself",
                names.join(" or ")
            ),
        });
        Some(())
    }
}
