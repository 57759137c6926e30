//! The clips that the search for a track offers.

use throughline_document::edits::clips;
use throughline_schemas::Time;
use throughline_schemas::cast::lines;
use throughline_schemas::content::{
    Angles, Clip, ClipSource, Line, Look, Model, Object, Section, Statement, Target, Timeline, Vector,
};
use throughline_schemas::id::{Id, Kind};
use throughline_schemas::voice::Takes;

use crate::context::Cx;
use crate::controls::{line_label, passage_label};
use crate::widgets::matches_filter;

/// Lines past this many are found by typing.
const MOST_LINES: usize = 200;
const USUAL_LENGTH: Time = Time::from_millis(2000);
const TURN: Time = Time::from_millis(500);
const CHOICE: Time = Time::from_millis(1000);

/// A clip that begins at 0, with the words that it is found by.
pub struct Offer {
    pub text: String,
    pub remark: &'static str,
    pub actor: Option<Target>,
    pub clip: Clip,
}

fn offer(text: String, remark: &'static str, length: Time, plays: ClipSource) -> Offer {
    Offer { text, remark, actor: None, clip: Clip::new(Time::ZERO, length, plays) }
}

fn sound_length(cx: &mut Cx, sound: &str) -> Time {
    let known = cx.media.sound(cx.analysis, sound).and_then(Result::ok);
    known.map_or(USUAL_LENGTH, |it| Time::from_seconds(it.seconds().into()))
}

/// What an object can do. With `in_full`, that is each of its model's animations too.
pub fn for_object(cx: &mut Cx, object: &Object, target: &Target, in_full: bool) -> Vec<Offer> {
    let (id, mut offers) = (target.label(), Vec::new());
    if let Look::Camera(_) = object.look {
        let clip = clips::shot(Time::ZERO, &object.id);
        return vec![Offer { text: format!("{id} shot"), remark: "Shows the game through it", actor: None, clip }];
    }
    if let Look::Model { model, .. } = &object.look
        && let Some(Ok(file)) = cx.project.find::<Model>(model).and_then(|(_, model)| cx.media.art(&model.file))
    {
        for (index, name) in file.gltf.clip_names().into_iter().enumerate().filter(|_| in_full) {
            let length = Time::from_seconds(file.gltf.clip_duration(index).into());
            let length = if length > Time::ZERO { length } else { USUAL_LENGTH };
            offers.push(offer(format!("{id} animation {name}"), "", length, ClipSource::Animation(name.into())));
        }
    }
    if in_full {
        if matches!(target, Target::Object(_)) {
            let walk = ClipSource::Walk { to: Id::default(), from: None, via: Vec::new(), animation: String::new() };
            offers.push(offer(format!("{id} walk"), "Then click where to, in the level", USUAL_LENGTH, walk));
            offers.push(offer(
                format!("{id} face"),
                "Turns it towards an object",
                TURN,
                ClipSource::Face(Id::default()),
            ));
        }
        let (position, rotation) = (Vector::default(), Angles::default());
        let attach = ClipSource::Attach { to: Id::default(), bone: String::new(), position, rotation };
        offers.push(offer(format!("{id} attach"), "Puts it on a model's bone", USUAL_LENGTH, attach));
        let sound = ClipSource::Sound { sound: Id::default(), gain: 1.0 };
        offers.push(offer(format!("{id} sound"), "A sound that comes from it", USUAL_LENGTH, sound));
    }
    offers.into_iter().map(|it| Offer { actor: Some(target.clone()), ..it }).collect()
}

pub fn line_clip(takes: &Takes, timeline: &Timeline, line: &Line) -> Clip {
    let length = timeline.frames_from(takes.length(line), 1);
    Clip::new(Time::ZERO, length, ClipSource::Line { line: line.id.clone(), holds: true })
}

/// The last line before a row that is no more indented than it.
fn line_before(section: &Section, row: usize) -> Option<&Line> {
    let mut earlier = section.rows[..row].iter().rev().filter(|it| it.indent <= section.rows[row].indent);
    earlier.find_map(|it| if let Statement::Say(line) = &it.is { Some(line) } else { None })
}

/// Sounds, other timelines, lines and choices.
pub fn for_the_project(cx: &mut Cx, timeline: &Timeline, typed: &str) -> Vec<Offer> {
    let (names, project) = (cx.analysis.names(), cx.project);
    let sound = |sound: &str| ClipSource::Sound { sound: sound.into(), gain: 1.0 };
    let nested = |timeline: &str| ClipSource::Timeline { timeline: timeline.into(), root: None, arguments: Vec::new() };
    let mut offers = vec![
        offer("Sound".into(), "A clip, which can be trimmed and faded", USUAL_LENGTH, sound("")),
        offer("Timeline".into(), "A clip, which plays in step with this timeline", USUAL_LENGTH, nested("")),
    ];
    for it in names.all(&Kind::Sound.into()) {
        let text = format!("Sound {}", it.name);
        let length =
            if typed.is_empty() || !matches_filter(&text, typed) { USUAL_LENGTH } else { sound_length(cx, &it.name) };
        offers.push(offer(text, "", length, sound(&it.name)));
    }
    for (_, other) in project.all::<Timeline>().filter(|(_, other)| other.id != timeline.id) {
        offers.push(offer(
            format!("Timeline {}", other.id),
            "",
            other.duration.max(timeline.frame()),
            nested(&other.id),
        ));
    }
    let takes = Takes::of(project, project.language());
    let spoken = lines(project).filter_map(|placed| {
        if !placed.is_a_choice() {
            let text = format!("Line {}", line_label(placed.line));
            return matches_filter(&text, typed).then(|| Offer {
                text,
                remark: "",
                actor: None,
                clip: line_clip(&takes, timeline, placed.line),
            });
        }
        let after = line_before(placed.section, placed.at).map(|line| line.id.clone());
        let text = format!("Choice {}", passage_label(placed.section, after.as_deref()));
        let plays = ClipSource::Conversation { section: placed.section.id.clone(), after };
        matches_filter(&text, typed).then(|| offer(text, "", CHOICE, plays))
    });
    for offer in spoken.take(MOST_LINES) {
        if offers.iter().all(|known| known.clip.plays != offer.clip.plays) {
            offers.push(offer);
        }
    }
    offers
}

/// What a double click adds after a clip: the next line of its script, or else the same again.
pub fn sequel(cx: &Cx, timeline: &Timeline, clip: &Clip) -> Clip {
    let ClipSource::Line { line, .. } = &clip.plays else { return clip.clone() };
    let mut later = lines(cx.project).skip_while(|placed| placed.line.id != *line).skip(1);
    let next = later.find(|placed| !placed.is_a_choice());
    next.map_or(clip.clone(), |next| line_clip(&Takes::of(cx.project, cx.project.language()), timeline, next.line))
}
