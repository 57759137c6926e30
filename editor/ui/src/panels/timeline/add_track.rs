//! The search for a track to add.

use egui::Ui;
use throughline_document::edits::clips;
use throughline_document::edits::place::Piece;
use throughline_document::edits::timeline::{add_cue_track, add_property_track, add_screen_track};
use throughline_schemas::content::{
    Clip, ClipSource, CueAction, KeyValue, Level, Literal, Look, Object, Prefab, Property, Target, Timeline,
};
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::{Change, Reflect, Shape};
use throughline_schemas::site::Site;

use super::add_clip::{self, Offer};
use super::clips::{clip_hue, clip_icon};
use super::headers::{cue_icon, property_icon};
use crate::context::Cx;
use crate::theme::{icon, palette};
use crate::widgets::{Choice, matches_filter, named, search_popup, text_button};

/// Objects past this many are found by typing.
const MOST_OBJECTS: usize = 100;

enum NewTrack {
    Property(Target, Property, Literal),
    Cues(&'static str, CueAction),
    Clip(Option<Target>, Clip),
    Screen(Look),
}

pub fn button(ui: &mut Ui, cx: &mut Cx, site: &Site, timeline: &Timeline) {
    let button = named(text_button(ui, icon::PLUS, "Track"), "Add track");
    let Some(chosen) = search_popup(&button, |typed| choices(ui, cx, timeline, typed)) else { return };
    let (site, time) = (site.clone(), cx.animator.time());
    cx.animator.seek(time);
    if let NewTrack::Clip(Some(actor), Clip { plays: ClipSource::Walk { .. }, .. }) = &chosen {
        (cx.tools.placing, cx.tools.walker, cx.tools.through) = (Some(Piece::Mark), Some(actor.label().into()), None);
        return cx.notify(format!("Click the floor where {} is to walk to", actor.label()));
    }
    let locked = cx.animator.locked_tracks(cx.project);
    cx.edit(if matches!(chosen, NewTrack::Clip(..)) { "Add clip" } else { "Add track" }, move |draft| match chosen {
        NewTrack::Clip(actor, clip) => clips::add(draft, &site, actor, Clip { start: time, ..clip }, &locked),
        NewTrack::Property(target, property, value) => add_property_track(draft, &site, target, property, value),
        NewTrack::Screen(look) => add_screen_track(draft, &site, look, time),
        NewTrack::Cues(name, action) => add_cue_track(draft, &site, &name.to_lowercase(), time, action),
    });
}

/// The selected objects come first, then the kinds of cue, the parameters, every other object, the rooms, and the
/// project's sounds, timelines and lines.
fn choices(ui: &Ui, cx: &mut Cx, timeline: &Timeline, typed: &str) -> Vec<Choice<NewTrack>> {
    let (palette, project, names) = (palette(ui), cx.project, cx.analysis.names());
    let clip = |Offer { text, remark, actor, clip }| {
        Choice::new(clip_icon(&clip.plays), clip_hue(palette, &clip.plays), text, NewTrack::Clip(actor, clip))
            .remark(remark)
    };
    let properties = |target: Target, object: &Object, remark: &'static str| {
        let attributes = object.attributes.iter().map(|attribute| Property::Attribute(attribute.name.clone()));
        let is_taken = |property: &Property| {
            timeline
                .tracks
                .iter()
                .filter_map(|it| it.keyed())
                .any(|it| (&it.target, &it.property) == (&target, property))
        };
        let free = Property::BUILT_IN
            .into_iter()
            .chain(Property::OF_LOOKS)
            .chain(attributes)
            .filter(|property| !is_taken(property))
            .filter_map(|property| {
                let value = object.get(&property).filter(|value| KeyValue::from_literal(value.clone()).is_some())?;
                let (glyph, text) = (property_icon(&property), format!("{} {}", target.label(), words(&property)));
                Some(
                    Choice::new(
                        glyph,
                        palette.kind(Kind::Object),
                        text,
                        NewTrack::Property(target.clone(), property, value),
                    )
                    .remark(remark),
                )
            });
        free.collect::<Vec<_>>()
    };
    let direct = |object: &Object| properties(Target::Object(object.id.clone()), object, "");
    let find = |id: &str| names.site(&Kind::Object.into(), id).and_then(|site| project.get::<Object>(site));

    let selected: Vec<&Object> = cx.selection.iter().filter_map(|site| project.get(site)).take(MOST_OBJECTS).collect();
    // Each instance of a prefab runs a timeline with itself as the root.
    let is_in_a_prefab = cx.selection.iter().any(|site| cx.project.get::<Prefab>(&site.truncated(0)).is_some());
    let by_name = |object: &Object| properties(Target::Named(object.name().into()), object, "by name, under the root");
    let mut choices =
        Vec::from_iter(selected.iter().flat_map(|it| if is_in_a_prefab { by_name(it) } else { direct(it) }));
    for object in &selected {
        let target =
            if is_in_a_prefab { Target::Named(object.name().into()) } else { Target::Object(object.id.clone()) };
        choices.extend(add_clip::for_object(cx, object, &target, true).into_iter().map(clip));
    }
    choices.extend(cue_kinds().map(|(name, docs, action)| {
        let is_a_clip_too = matches!(action, CueAction::Sound { .. } | CueAction::Timeline { .. });
        let text = if is_a_clip_too { format!("{name} cue") } else { name.into() };
        Choice::new(cue_icon(&action), palette.kind(Kind::Timeline), text, NewTrack::Cues(name, action)).remark(docs)
    }));
    let on_screen = [("Title", "Text on the screen", Look::Title), ("Fade", "A colour over the screen", Look::Fade)];
    for (text, remark, look) in on_screen.into_iter().filter(|_| project.start_level().is_some()) {
        choices
            .push(Choice::new(icon::MONITOR, palette.kind(Kind::Object), text, NewTrack::Screen(look)).remark(remark));
    }
    for parameter in &timeline.parameters {
        if let Literal::Object(default) = &parameter.default {
            choices.extend(properties(
                Target::Parameter(parameter.id.clone()),
                find(default).unwrap_or(&Object::default()),
                "through the parameter",
            ));
        }
    }

    let root = cx.animator.root.clone().or(timeline.root.as_deref().map(String::from));
    let first_word = typed.split_whitespace().next().unwrap_or_default();
    let others = project
        .all::<Level>()
        .flat_map(|(_, level)| &level.objects)
        .filter(|it| selected.iter().all(|other| other.id != it.id));
    let mut others: Vec<_> = others.collect();
    others.sort_by_key(|object| !matches_filter(&object.id, first_word));
    for object in others.into_iter().take(MOST_OBJECTS) {
        choices.extend(direct(object));
        let is_asked_for = !first_word.is_empty() && matches_filter(&object.id, first_word);
        let offers = add_clip::for_object(
            cx,
            object,
            &Target::Object(object.id.clone()),
            is_asked_for || matches!(object.look, Look::Model { .. }) && !typed.is_empty(),
        );
        choices.extend(offers.into_iter().map(clip));
        let ancestors = std::iter::successors(Some(&**object), |it| find(it.parent.as_ref()?)).take(64);
        if root.is_some() && ancestors.into_iter().any(|ancestor| Some(&*ancestor.id) == root.as_deref()) {
            choices.extend(by_name(object));
        }
    }
    for room in project.all::<Level>().flat_map(|(_, level)| &level.rooms) {
        let target = Target::Room(room.id.clone());
        if timeline.tracks.iter().all(|track| track.target() != Some(&target)) {
            let track = NewTrack::Property(target, Property::Lighting, Literal::Colour(room.lighting));
            choices.push(Choice::new(
                icon::LIGHTBULB,
                palette.kind(Kind::Room),
                format!("{} lighting", room.id),
                track,
            ));
        }
    }
    choices.extend(add_clip::for_the_project(cx, timeline, typed).into_iter().map(clip));
    choices
}

/// An attribute goes by the very name that its author gave it.
fn words(property: &Property) -> String {
    if let Property::Attribute(name) = property { name.clone() } else { property.field().replace('_', " ") }
}

fn cue_kinds() -> impl Iterator<Item = (&'static str, &'static str, CueAction)> {
    let variants = if let Shape::Choice { variants, .. } = CueAction::default().shape() { variants } else { &[] };
    variants.iter().enumerate().filter_map(|(index, variant)| {
        let mut action = CueAction::default();
        action.change(Change::Variant(index)).map(|()| (variant.name, variant.docs, action))
    })
}
