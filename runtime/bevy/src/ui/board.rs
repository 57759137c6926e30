//! Evidence boards, as lists.

use bevy::prelude::*;
use throughline_runtime::Input;

use super::{ACCENT, INK, Item, Panel, WEAK, add_shared, in_the_middle, text};
use crate::{Story, StorySystems};

/// B opens each evidence board in turn. The up and down arrows pick a piece of evidence, and a click on another ties a
/// string between them, or takes it off.
pub struct BoardPlugin;

impl Plugin for BoardPlugin {
    fn build(&self, app: &mut App) {
        add_shared(app).add_systems(Update, show.in_set(StorySystems::Show));
    }
}

fn show(
    story: Res<Story>,
    keys: Res<ButtonInput<KeyCode>>,
    mut open: Local<Option<usize>>,
    mut picked: Local<usize>,
    mut panel: Panel,
) {
    let Some((session, viewer)) = story.view() else { return };
    if keys.just_pressed(KeyCode::KeyB) {
        *open = Some(open.map_or(0, |last| last + 1));
    }
    let board = open
        .filter(|_| !keys.just_pressed(KeyCode::Escape))
        .and_then(|it| session.board(session.settings().boards.get(it)?, Some(viewer)));
    let Some(board) = board else {
        (*open, *picked) = (None, 0);
        return panel.show(in_the_middle(), Vec::new());
    };
    let count = board.evidence.len().max(1);
    *picked = (*picked + count + usize::from(keys.just_pressed(KeyCode::ArrowDown))
        - usize::from(keys.just_pressed(KeyCode::ArrowUp)))
        % count;

    let mut items = vec![text(board.title, 24.0, INK)];
    items.extend(board.questions.iter().map(|(_, words, solved)| {
        text(format!("{words}{}", if *solved { "  Solved" } else { "" }), 16.0, if *solved { WEAK } else { ACCENT })
    }));
    if let Some(first) = board.evidence.get(*picked) {
        let rows = board.evidence.iter().map(|other| {
            let is_tied = board.strings.iter().any(|ends| ends.contains(&first.id) && ends.contains(&other.id));
            let (mark, ink, input) = match (other.id == first.id, is_tied) {
                (true, _) => ("»", ACCENT, None),
                (_, true) => ("—", INK, Some(Input::disconnect(first.id, other.id))),
                (_, false) => ("·", WEAK, Some(Input::connect(first.id, other.id))),
            };
            Item::Button(text(format!("{mark}  {}", other.title), 16.0, ink).into(), input.map(|it| it.by(viewer)))
        });
        items.extend([Item::Column(rows.collect()), text(first.text, 16.0, INK)]);
    }
    items.push(text(
        "Up and down pick  ·  a click ties a string to what is picked, or takes it off  ·  B closes",
        14.0,
        WEAK,
    ));
    panel.show(in_the_middle(), items);
}
