//! The search for a track to add.

use egui::Ui;
use throughline_document::edits::timeline::{add_cue_track, add_property_track};
use throughline_schemas::content::{CueAction, KeyValue, Level, Literal, Object, Prefab, Property, Target, Timeline};
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::{Change, Reflect, Shape};
use throughline_schemas::site::Site;

use super::headers::{cue_icon, property_icon};
use crate::context::Cx;
use crate::theme::{icon, palette};
use crate::widgets::{Choice, matches_filter, named, search_popup, text_button};

/// Objects past this many are found by typing.
const MOST_OBJECTS: usize = 100;

enum NewTrack {
    Property(Target, Property, Literal),
    Cues(&'static str, CueAction),
}

pub fn button(ui: &mut Ui, cx: &mut Cx, site: &Site, timeline: &Timeline) {
    let button = named(text_button(ui, icon::PLUS, "Track"), "Add track");
    let Some(chosen) = search_popup(&button, |typed| choices(ui, cx, timeline, typed)) else { return };
    let (site, time) = (site.clone(), cx.animator.time());
    cx.animator.seek(time);
    cx.edit("Add track", move |draft| match chosen {
        NewTrack::Property(target, property, value) => add_property_track(draft, &site, target, property, value),
        NewTrack::Cues(name, action) => add_cue_track(draft, &site, &name.to_lowercase(), time, action),
    });
}

/// The selected objects come first, then the kinds of cue, the parameters, and every other object.
fn choices(ui: &Ui, cx: &Cx, timeline: &Timeline, typed: &str) -> Vec<Choice<NewTrack>> {
    let palette = palette(ui);
    let properties = |target: Target, object: &Object, remark: &'static str| {
        let attributes = object.attributes.iter().map(|attribute| Property::Attribute(attribute.name.clone()));
        let is_taken = |property: &Property| {
            timeline
                .tracks
                .iter()
                .filter_map(|it| it.keyed())
                .any(|it| (&it.target, &it.property) == (&target, property))
        };
        let free = Property::BUILT_IN.into_iter().chain(attributes).filter(|property| !is_taken(property)).filter_map(
            |property| {
                let value = object.get(&property).filter(|value| KeyValue::from_literal(value.clone()).is_some())?;
                let (glyph, text) = (property_icon(&property), format!("{} {}", target.label(), property.name()));
                Some(
                    Choice::new(
                        glyph,
                        palette.kind(Kind::Object),
                        text,
                        NewTrack::Property(target.clone(), property, value),
                    )
                    .remark(remark),
                )
            },
        );
        free.collect::<Vec<_>>()
    };
    let direct = |object: &Object| properties(Target::Object(object.id.clone()), object, "");
    let find =
        |id: &str| cx.analysis.names().site(&Kind::Object.into(), id).and_then(|site| cx.project.get::<Object>(site));

    let selected: Vec<&Object> =
        cx.selection.iter().filter_map(|site| cx.project.get(site)).take(MOST_OBJECTS).collect();
    // Each instance of a prefab runs a timeline with itself as the root.
    let is_in_a_prefab = cx.selection.iter().any(|site| cx.project.get::<Prefab>(&site.truncated(0)).is_some());
    let by_name = |object: &Object| properties(Target::Named(object.name().into()), object, "by name, under the root");
    let mut choices =
        Vec::from_iter(selected.iter().flat_map(|it| if is_in_a_prefab { by_name(it) } else { direct(it) }));
    choices.extend(cue_kinds().map(|(name, docs, action)| {
        Choice::new(cue_icon(&action), palette.kind(Kind::Timeline), name, NewTrack::Cues(name, action)).remark(docs)
    }));
    for parameter in &timeline.parameters {
        if let Literal::Object(default) = &parameter.default {
            choices.extend(properties(
                Target::Parameter(parameter.id.clone()),
                find(default).unwrap_or(&Object::default()),
                "through the parameter",
            ));
        }
    }

    let root = cx.animator.root.as_deref().or(timeline.root.as_deref());
    let first_word = typed.split_whitespace().next().unwrap_or_default();
    let others = cx
        .project
        .all::<Level>()
        .flat_map(|(_, level)| &level.objects)
        .filter(|it| selected.iter().all(|other| other.id != it.id));
    let mut others: Vec<_> = others.collect();
    others.sort_by_key(|object| !matches_filter(&object.id, first_word));
    for object in others.into_iter().take(MOST_OBJECTS) {
        choices.extend(direct(object));
        let ancestors = std::iter::successors(Some(&**object), |it| find(it.parent.as_ref()?)).take(64);
        if root.is_some() && ancestors.into_iter().any(|ancestor| Some(&*ancestor.id) == root) {
            choices.extend(by_name(object));
        }
    }
    choices
}

fn cue_kinds() -> impl Iterator<Item = (&'static str, &'static str, CueAction)> {
    let variants = if let Shape::Choice { variants, .. } = CueAction::default().shape() { variants } else { &[] };
    variants.iter().enumerate().filter_map(|(index, variant)| {
        let mut action = CueAction::default();
        action.change(Change::Variant(index)).map(|()| (variant.name, variant.docs, action))
    })
}
