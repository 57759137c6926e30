//! The list of tasks, and the journal with the inventory.

use bevy::prelude::*;
use throughline_runtime::{Counter, Input};
use throughline_schemas::summary::capitalised;

use super::{ACCENT, INK, Item, Panel, WEAK, add_shared, in_the_middle, text};
use crate::{Story, StorySystems};

/// Lists the viewer's tasks and items at the top left. J opens and closes the journal.
pub struct JournalPlugin;

impl Plugin for JournalPlugin {
    fn build(&self, app: &mut App) {
        add_shared(app).add_systems(Update, (show_tasks, show_journal).in_set(StorySystems::Show));
    }
}

fn or_id(title: &str, id: &str) -> String {
    if title.is_empty() { capitalised(&id.replace('_', " ")) } else { title.into() }
}

fn task(Counter { text: words, count, needed, optional, .. }: &Counter) -> Item {
    let optional = if *optional { "  (optional)" } else { "" };
    let tally = if *needed > 1 { format!("  {count}/{needed}") } else { String::new() };
    text(format!("•  {words}{tally}{optional}"), 15.0, if count >= needed { WEAK } else { INK })
}

fn show_tasks(story: Res<Story>, mut panel: Panel) {
    let mut items = Vec::new();
    if let Some((session, viewer)) =
        story.view().filter(|(session, viewer)| session.cutscene(Some(*viewer)).shots.is_empty())
    {
        for heading in session.hud(viewer) {
            items.push(text(or_id(heading.title, heading.id), 16.0, ACCENT));
            items.extend(heading.counters.iter().map(task));
            items.extend(heading.time_left.map(|left| text(format!("{} s left", left.seconds().ceil()), 15.0, ACCENT)));
        }
        let carried = session.inventory(viewer).into_iter().map(|it| match it.count {
            1 => or_id(it.name, it.item),
            count => format!("{} × {count}", or_id(it.name, it.item)),
        });
        let carried = Vec::from_iter(carried).join(", ");
        items.extend((!carried.is_empty()).then(|| text(format!("You have: {carried}"), 14.0, WEAK)));
    }
    panel.show(Node { left: px(16), top: px(16), max_width: px(320), ..default() }, items);
}

fn show_journal(story: Res<Story>, keys: Res<ButtonInput<KeyCode>>, mut is_open: Local<bool>, mut panel: Panel) {
    *is_open = (*is_open ^ keys.just_pressed(KeyCode::KeyJ)) && !keys.just_pressed(KeyCode::Escape);
    let mut items = Vec::new();
    if let Some((session, viewer)) = story.view().filter(|_| *is_open) {
        items.push(text("Journal", 24.0, INK));
        for quest in session.journal(viewer) {
            items.push(Item::Row(vec![
                text(or_id(quest.title, quest.id), 18.0, ACCENT),
                text(quest.status, 14.0, WEAK),
            ]));
            let paragraphs = [quest.description].into_iter().chain(quest.entries.iter().map(|entry| entry.text));
            items.extend(
                paragraphs
                    .filter(|it| !it.is_empty())
                    .map(|it| text(it, 15.0, INK))
                    .chain(quest.counters.iter().map(task)),
            );
            if quest.can_be_abandoned {
                items.push(Item::Button(text("Abandon", 14.0, WEAK).into(), Some(Input::abandon(quest.id).by(viewer))));
            }
        }
        for it in session.inventory(viewer) {
            let words = vec![
                text(format!("{} × {}", or_id(it.name, it.item), it.count), 16.0, INK),
                text(it.description, 14.0, WEAK),
            ];
            items.push(Item::Row(
                it.icon.map(|file| Item::Picture(file.into(), 40.0)).into_iter().chain([Item::Column(words)]).collect(),
            ));
        }
        items.push(text(if items.len() == 1 { "Nothing yet.  J closes" } else { "J closes" }, 14.0, WEAK));
    }
    panel.show(in_the_middle(), items);
}
