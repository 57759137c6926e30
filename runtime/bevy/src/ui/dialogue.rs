//! The box that shows conversations, remarks and cutscenes' lines.

use bevy::prelude::*;
use throughline_runtime::{Event, Input, Said, Session, Speech};

use super::{ACCENT, INK, Item, Panel, WEAK, above_the_bottom, add_shared, digit, text};
use crate::{Story, StoryInput, StoryOutput, StorySystems, colour};

/// A dialogue box. Space or Enter goes on, a digit or a click chooses, Esc closes, and Tab skips a cutscene.
pub struct DialoguePlugin;

impl Plugin for DialoguePlugin {
    fn build(&self, app: &mut App) {
        add_shared(app).add_systems(Update, (answer.in_set(StorySystems::Act), show.in_set(StorySystems::Show)));
    }
}

fn answer(story: Res<Story>, keys: Res<ButtonInput<KeyCode>>, mut inputs: MessageWriter<StoryInput>) {
    let Some((session, viewer)) = story.view().filter(|_| story.is_running()) else { return };
    let input = match (session.conversation(Some(viewer)), digit(&keys)) {
        (Some(Said::Line(_)), _) if keys.any_just_pressed([KeyCode::Space, KeyCode::Enter]) => Input::next(),
        (Some(Said::Choices(choices)), Some(position)) if choices.get(position).is_some_and(|it| it.enabled) => {
            Input::choose(position)
        }
        _ if keys.just_pressed(KeyCode::Escape)
            && session.conversation_rules(Some(viewer)).is_some_and(|it| it.closable) =>
        {
            Input::end_talk()
        }
        _ if keys.just_pressed(KeyCode::Tab)
            && let Some(playing) = session.cutscene(Some(viewer)).foreground() =>
        {
            Input::skip(playing.run)
        }
        _ => return,
    };
    inputs.write(StoryInput(input.by(viewer)));
}

/// A line with its speaker and their portrait, and more below its words.
fn spoken(session: &Session, line: &Speech, below: Vec<Item>) -> Item {
    let own = session.characters().find(|it| Some(it.id) == line.cast.as_deref()).and_then(|it| it.colour);
    let mut words = Vec::from_iter(line.speaker.as_deref().map(|name| text(name, 16.0, own.map_or(ACCENT, colour))));
    words.extend([text(&*line.text, 20.0, INK)].into_iter().chain(below));
    let portrait = line.portrait.as_deref().map(|file| Item::Picture(file.into(), 96.0));
    Item::Row(portrait.into_iter().chain([Item::Column(words)]).collect())
}

fn show(
    story: Res<Story>,
    mut outputs: MessageReader<StoryOutput>,
    mut last_line: Local<Option<Speech>>,
    mut panel: Panel,
) {
    let Some((session, viewer)) = story.view() else { return };
    for output in outputs.read().filter(|output| output.audience.includes(viewer)) {
        match &output.event {
            Event::Line { line, .. } | Event::Subtitle { line, .. } => *last_line = Some(line.clone()),
            Event::Chose { .. } | Event::DialogueEnd { .. } | Event::Restaged { .. } => *last_line = None,
            _ => {}
        }
    }
    let items = match session.conversation(Some(viewer)) {
        Some(Said::Line(line)) => {
            vec![spoken(
                session,
                line,
                vec![Item::Button(text("Space  Continue", 14.0, WEAK).into(), Some(Input::next().by(viewer)))],
            )]
        }
        Some(Said::Choices(choices)) => {
            let mut buttons = Vec::from_iter(choices.iter().enumerate().map(|(position, choice)| {
                let label = text(
                    format!("{}  {}", position + 1, choice.line.text),
                    19.0,
                    if choice.enabled { INK } else { WEAK.with_alpha(0.5) },
                );
                Item::Button(label.into(), choice.enabled.then(|| Input::choose(position).by(viewer)))
            }));
            let time_left = session.conversation_rules(Some(viewer)).and_then(|rules| rules.time_left);
            buttons.extend(time_left.map(|left| text(format!("{} s to choose", left.seconds().ceil()), 14.0, ACCENT)));
            match &*last_line {
                Some(line) => vec![spoken(session, line, buttons)],
                None => buttons,
            }
        }
        _ => {
            let scene = session.cutscene(Some(viewer));
            let lines = scene.lines.iter().map(|it| it.line).chain(session.remark(Some(viewer)));
            lines.map(|line| spoken(session, line, Vec::new())).collect()
        }
    };
    // A conversation's box keeps its width from line to line.
    let width = if session.conversation(Some(viewer)).is_some() { px(640) } else { Val::Auto };
    panel.show_as_wide_as(width, above_the_bottom(4.0), items);
}
