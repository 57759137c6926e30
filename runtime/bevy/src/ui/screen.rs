//! What is shown flat over the picture: titles, fades and the ending.

use bevy::prelude::*;

use super::{ACCENT, INK, Panel, StoryFont, above_the_bottom, add_shared, in_the_middle, text};
use crate::level::OnScreen;
use crate::{Caption, Story, StorySystems, Tint};

/// Shows the level's titles and fades, and says so when the game has come to an ending, or an editor has paused it.
pub struct ScreenPlugin;

/// The node that shows an object. It is despawned with that.
#[derive(Component)]
#[relationship(relationship_target = ShownBy)]
struct Shows(Entity);

#[derive(Component)]
#[relationship_target(relationship = Shows, linked_spawn)]
struct ShownBy(Vec<Entity>);

impl Plugin for ScreenPlugin {
    fn build(&self, app: &mut App) {
        add_shared(app)
            .add_systems(Update, (show_ending, show_pause).in_set(StorySystems::Show))
            .add_systems(Update, (add_nodes, follow_objects).chain().after(StorySystems::Show));
    }
}

fn add_nodes(mut commands: Commands, font: Res<StoryFont>, new: Query<(Entity, &OnScreen), Added<OnScreen>>) {
    for (object, kind) in &new {
        let whole =
            Node { position_type: PositionType::Absolute, width: percent(100), height: percent(100), ..default() };
        match kind {
            OnScreen::Fade => commands.spawn((Shows(object), whole, GlobalZIndex(-2))),
            OnScreen::Title => commands.spawn((
                (Shows(object), GlobalZIndex(-1), Text::default(), TextLayout::justify(Justify::Center)),
                Node { left: percent(8), top: percent(27), width: percent(84), height: Val::Auto, ..whole },
                TextFont { font: font.0.clone().into(), font_size: FontSize::Px(44.0), ..default() },
            )),
        };
    }
}

fn follow_objects(
    objects: Query<(&Tint, &Caption, &InheritedVisibility)>,
    mut nodes: Query<(&Shows, &mut BackgroundColor, Option<(&mut Text, &mut TextColor)>)>,
) {
    for (Shows(object), mut background, title) in &mut nodes {
        let Ok((tint, caption, shown)) = objects.get(*object) else { continue };
        let colour = tint.colour.with_alpha(tint.colour.alpha() * (1.0 - tint.transparency) * f32::from(shown.get()));
        match title {
            None => _ = background.set_if_neq(BackgroundColor(colour)),
            Some((mut text, mut ink)) => {
                ink.set_if_neq(TextColor(colour));
                if text.0 != ***caption {
                    text.0 = caption.to_string();
                }
            }
        }
    }
}

fn show_pause(story: Res<Story>, mut panel: Panel) {
    let items = story.link_status.paused.then(|| text("Paused by the editor", 18.0, ACCENT));
    panel.show(above_the_bottom(68.0), Vec::from_iter(items));
}

fn show_ending(story: Res<Story>, mut panel: Panel) {
    // An ending's own cutscene and last words come first.
    let ended = story.view().filter(|(session, viewer)| {
        session.conversation(Some(*viewer)).is_none() && session.cutscene(Some(*viewer)).foreground().is_none()
    });
    let items = ended.and_then(|(session, _)| session.ending()).map(|ending| {
        vec![
            text(if ending.loss { "Game over" } else { "The end" }, 40.0, ACCENT),
            text(ending.id.replace('_', " "), 18.0, INK),
        ]
    });
    panel.show(in_the_middle(), items.unwrap_or_default());
}
