//! Makes a first cut of a conversation: a timeline with a clip for each line, and a shot of whoever says it.

use glam::{Mat3, Quat, Vec3};
use throughline_schemas::Time;
use throughline_schemas::content::{
    Angles, Camera, Clip, ClipSource, Dialogue, Line, Look, Object, Owner, Row, Section, Statement, Timeline,
};
use throughline_schemas::id::{self, Id};
use throughline_schemas::outline::outline;
use throughline_schemas::site::Site;
use throughline_schemas::voice::Takes;

use super::level::tidy;
use super::place::add_object;
use super::{clips, free_id};
use crate::Draft;

/// After each line.
const BREATH: Time = Time::from_millis(300);
/// For rows that play as a conversation, at whose end the timeline waits.
const CONVERSATION: Time = Time::from_millis(1000);
const FIELD_OF_VIEW: f64 = 35.0;
/// As shares of a speaker's height: where the camera looks, and how far off it stands.
const AIM: f32 = 0.7;
const DISTANCES: [f32; 2] = [1.9, 1.2];
/// In degrees from the way that a speaker faces, the best first.
const ANGLES: [f32; 6] = [28.0, 50.0, -28.0, -50.0, 80.0, -80.0];

/// Someone who speaks, as they stand in the level.
pub struct Speaker {
    /// Each way in which the section writes their name.
    pub written: Vec<String>,
    pub name: String,
    /// With none, the camera looks at an empty spot.
    pub body: Option<Id<Object>>,
    pub feet: Vec3,
    pub facing: Vec3,
    pub height: f32,
}

/// Where the conversation takes place.
pub struct Set<'a> {
    pub level: Site,
    pub speakers: Vec<Speaker>,
    /// Whether nothing solid is between two points.
    pub is_clear: &'a dyn Fn(Vec3, Vec3) -> bool,
}

/// A line that is always said. Any other row is left to a conversation clip, which does all that a script can.
fn plain_line(row: &Row) -> Option<&Line> {
    if let Statement::Say(line) = &row.is { Some(line).filter(|it| it.condition.is_none() && !it.once) } else { None }
}

/// In order, each with its line if it is one.
fn line_clips<'a>(section: &'a Section, takes: &Takes, timeline: &Timeline) -> Vec<(Clip, Option<&'a Line>)> {
    let (places, mut made) = (outline(&section.rows), Vec::<(Clip, Option<&Line>)>::new());
    for (at, row) in section.rows.iter().enumerate() {
        let start = made.last().map_or(Time::ZERO, |(clip, _)| clip.end());
        match plain_line(row).filter(|_| places[at].parent.is_none()) {
            Some(line) => {
                let length = timeline.frames_from(takes.length(line) + BREATH, 0);
                made.push((
                    Clip::new(start, length, ClipSource::Line { line: line.id.clone(), holds: true }),
                    Some(line),
                ));
            }
            None if matches!(row.is, Statement::Note(_) | Statement::Break) => {}
            None => {
                if made.last().is_none_or(|(_, line)| line.is_some()) {
                    let after = made.last().and_then(|(_, line)| Some((*line)?.id.clone()));
                    let plays = ClipSource::Conversation { section: section.id.clone(), after };
                    made.push((Clip::new(start, CONVERSATION, plays), None));
                }
                // Whether the rest is said then depends on the play, so all of it stays a conversation.
                if matches!(row.is, Statement::Jump(_) | Statement::Return | Statement::End) {
                    break;
                }
            }
        }
    }
    made
}

/// Every camera stands on one side of the line between the first two speakers, so that they seem to face each other.
fn camera_for(set: &Set, position: usize) -> Object {
    let speaker = &set.speakers[position];
    let (aim, side) =
        (speaker.feet + Vec3::Y * speaker.height * AIM, if position.is_multiple_of(2) { 1.0 } else { -1.0 });
    let facing = speaker.facing.with_y(0.0).normalize_or(Vec3::Z);
    let eye = |distance: f32, angle: f32| {
        aim + (Quat::from_rotation_y((side * angle).to_radians()) * facing + Vec3::Y * 0.08) * distance * speaker.height
    };
    let mut spots = DISTANCES.into_iter().flat_map(|distance| ANGLES.map(|angle| eye(distance, angle)));
    let eye = spots.find(|eye| (set.is_clear)(*eye, eye.lerp(aim, 0.7))).unwrap_or(eye(DISTANCES[0], ANGLES[0]));
    let back = (eye - aim).normalize_or(Vec3::Z);
    let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
    let rotation = Angles::from_quat(Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)));
    let look = Look::Camera(Camera::Perspective { field_of_view: FIELD_OF_VIEW });
    Object { position: tidy((eye * 100.0).round() / 100.0), rotation, look, ..Object::default() }
}

fn add_shots(draft: &mut Draft, timeline: &Site, set: &Set, lines: &[(Clip, Option<&Line>)]) -> Option<()> {
    let speaker_of = |line: &Line| set.speakers.iter().position(|it| it.written.contains(&line.speaker.0));
    // Narration and choices stay on whoever spoke last.
    let mut cuts = Vec::from_iter(lines.iter().filter_map(|(clip, line)| Some((clip.start, speaker_of((*line)?)?))));
    cuts.dedup_by_key(|(_, speaker)| *speaker);
    let (name, end) = (draft.get::<Timeline>(timeline)?.id.clone(), lines.last()?.0.end());
    let mut cameras = vec![None; set.speakers.len()];
    for (index, &(start, position)) in cuts.iter().enumerate() {
        let speaker = &set.speakers[position];
        if cameras[position].is_none() {
            let wanted = id::from_text(&format!("{} {name}", speaker.name.to_lowercase()))?;
            let camera = add_object(draft, &set.level, &wanted, camera_for(set, position))?;
            cameras[position] = Some(draft.get::<Object>(&camera)?.id.clone());
        }
        let (start, end) =
            (if index == 0 { Time::ZERO } else { start }, cuts.get(index + 1).map_or(end, |next| next.0));
        let aim_height = f64::from((speaker.height * AIM * 100.0).round()) / 100.0;
        let plays = ClipSource::Shot {
            camera: cameras[position].clone()?,
            look_at: speaker.body.clone(),
            aim_height,
            follow: None,
        };
        clips::add(draft, timeline, None, Clip::new(start, end - start, plays), &[])?;
    }
    Some(())
}

/// With no set, there are no shots. `None` for a section with nothing in it.
pub fn stage(draft: &mut Draft, site: &Site, set: Option<&Set>) -> Option<Site> {
    let project = draft.project.clone();
    let (section, dialogue) = (project.get::<Section>(site)?, project.get::<Dialogue>(&site.truncated(0))?);
    let blank = Timeline {
        id: free_id(draft, site, &format!("{}_scene", section.id)),
        takes_control: true,
        only_triggered_player: dialogue.owner == Owner::Player,
        ..Timeline::default()
    };
    let lines = line_clips(section, &Takes::of(&project, project.language()), &blank);
    let timeline = draft.add_asset(Timeline { duration: lines.last()?.0.end(), ..blank });
    if let Some(set) = set {
        add_shots(draft, &timeline, set, &lines)?;
    }
    for (clip, _) in lines {
        clips::add(draft, &timeline, None, clip, &[])?;
    }
    Some(timeline)
}
