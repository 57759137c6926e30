//! A plain interface. Each part is a plug-in of its own, which reads only what any game can.

mod board;
mod dialogue;
mod journal;
mod prompts;
mod screen;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub use self::board::BoardPlugin;
pub use self::dialogue::DialoguePlugin;
pub use self::journal::JournalPlugin;
pub use self::prompts::PromptsPlugin;
pub use self::screen::ScreenPlugin;
use crate::{Story, StoryInput, StorySystems};

const INK: Color = Color::srgb(0.94, 0.93, 0.9);
const WEAK: Color = Color::srgb(0.62, 0.62, 0.65);
const ACCENT: Color = Color::srgb(1.0, 0.78, 0.35);
const PLATE: Color = Color::srgba(0.05, 0.055, 0.075, 0.9);

/// The font of the interface. Insert your own before the plug-ins, for another look or for a script that Inter lacks.
#[derive(Resource, Clone)]
pub struct StoryFont(pub Handle<Font>);

impl FromWorld for StoryFont {
    fn from_world(world: &mut World) -> Self {
        // Bevy's own has only ASCII.
        let inter = Font::from_bytes(include_bytes!("../../../../editor/ui/fonts/Inter-Regular.otf").to_vec());
        Self(world.resource_mut::<Assets<Font>>().add(inter))
    }
}

/// What a panel shows. It is built anew whenever that differs from the last frame's.
#[derive(Clone, Debug, PartialEq)]
enum Item {
    Text {
        text: String,
        size: f32,
        colour: Color,
    },
    /// A file that the content names, and its side.
    Picture(String, f32),
    /// A click gives this input.
    Button(Box<Item>, Option<throughline_runtime::Input>),
    Row(Vec<Item>),
    Column(Vec<Item>),
}

fn text(text: impl Into<String>, size: f32, colour: Color) -> Item {
    Item::Text { text: text.into(), size, colour }
}

#[derive(Component)]
struct Gives(throughline_runtime::Input);

/// One box on the screen, which a system owns.
#[derive(SystemParam)]
struct Panel<'w, 's> {
    commands: Commands<'w, 's>,
    story: Res<'w, Story>,
    assets: Res<'w, AssetServer>,
    font: Res<'w, StoryFont>,
    shown: Local<'s, Option<(Entity, Vec<Item>)>>,
}

impl Panel<'_, '_> {
    /// With no items, it is not there. `place` is the part of the screen that it is in the middle of.
    fn show(&mut self, place: Node, items: Vec<Item>) {
        self.show_as_wide_as(Val::Auto, place, items);
    }

    fn show_as_wide_as(&mut self, width: Val, place: Node, items: Vec<Item>) {
        if let Some((old, _)) = self.shown.take_if(|(_, shown)| *shown != items) {
            self.commands.entity(old).despawn();
        }
        if self.shown.is_none() && !items.is_empty() {
            let root = self.commands.spawn(Node { position_type: PositionType::Absolute, ..place }).id();
            let plate = Node {
                flex_direction: FlexDirection::Column,
                row_gap: px(6),
                padding: UiRect::axes(px(16), px(12)),
                width,
                max_width: px(760),
                border_radius: BorderRadius::all(px(8)),
                ..default()
            };
            let plate = self.commands.spawn((plate, BackgroundColor(PLATE), ChildOf(root))).id();
            items.iter().for_each(|item| self.add(plate, item));
            *self.shown = Some((root, items));
        }
    }

    fn add(&mut self, parent: Entity, item: &Item) {
        let mut entity = self.commands.spawn(ChildOf(parent));
        let children = match item {
            Item::Text { text, size, colour } => {
                let font = TextFont { font: self.font.0.clone().into(), font_size: FontSize::Px(*size), ..default() };
                entity.insert((Text::new(text), font, TextColor(*colour)));
                &[][..]
            }
            Item::Picture(file, side) => {
                let size = Node { width: px(*side), height: px(*side), flex_shrink: 0.0, ..default() };
                entity.insert((ImageNode::new(self.assets.load(self.story.path_of(file))), size));
                &[]
            }
            Item::Button(label, input) => {
                entity.insert(Node {
                    padding: UiRect::axes(px(8), px(3)),
                    border_radius: BorderRadius::all(px(4)),
                    ..default()
                });
                input.iter().for_each(|input| _ = entity.insert((Button, Gives(input.clone()))));
                std::slice::from_ref(&**label)
            }
            Item::Row(items) => {
                entity.insert(Node { column_gap: px(12), ..default() });
                items
            }
            Item::Column(items) => {
                entity.insert(Node {
                    flex_direction: FlexDirection::Column,
                    row_gap: px(5),
                    min_width: px(0),
                    ..default()
                });
                items
            }
        };
        let entity = entity.id();
        children.iter().for_each(|child| self.add(entity, child));
    }
}

/// Across the screen, at so many hundredths of its height from the bottom.
fn above_the_bottom(share: f32) -> Node {
    Node { width: percent(100), bottom: percent(share), justify_content: JustifyContent::Center, ..default() }
}

fn in_the_middle() -> Node {
    Node { height: percent(100), align_items: AlignItems::Center, ..above_the_bottom(0.0) }
}

/// What every part needs.
struct Shared;

impl Plugin for Shared {
    fn build(&self, app: &mut App) {
        app.init_resource::<StoryFont>().add_systems(Update, click.in_set(StorySystems::Act));
    }
}

fn add_shared(app: &mut App) -> &mut App {
    if app.is_plugin_added::<Shared>() { app } else { app.add_plugins(Shared) }
}

fn click(
    mut buttons: Query<(&Interaction, &Gives, &mut BackgroundColor), Changed<Interaction>>,
    mouse: Res<ButtonInput<MouseButton>>,
    mut inputs: MessageWriter<StoryInput>,
) {
    for (interaction, Gives(input), mut background) in &mut buttons {
        background.0 = if *interaction == Interaction::None { Color::NONE } else { INK.with_alpha(0.08) };
        if *interaction == Interaction::Pressed && mouse.just_pressed(MouseButton::Left) {
            inputs.write(StoryInput(input.clone()));
        }
    }
}

/// The position of the digit that was just pressed, from 0 for the key 1.
fn digit(keys: &ButtonInput<KeyCode>) -> Option<usize> {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
        .iter()
        .position(|key| keys.just_pressed(*key))
}
