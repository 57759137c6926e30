//! The keys that do what is offered, and the file that a terminal shows.

use bevy::prelude::*;

use super::{ACCENT, INK, Item, Panel, add_shared, text};
use crate::{Offer, Offers, Story, StorySystems, TakeOffer};

const KEYS: [(KeyCode, &str); 6] = [
    (KeyCode::KeyE, "E"),
    (KeyCode::KeyF, "F"),
    (KeyCode::KeyG, "G"),
    (KeyCode::KeyH, "H"),
    (KeyCode::KeyR, "R"),
    (KeyCode::KeyT, "T"),
];

/// These stay the same whatever else is in reach.
const KEYS_FOR_WHAT_IS_HELD: [(KeyCode, &str); 2] = [(KeyCode::KeyQ, "Q"), (KeyCode::KeyX, "X")];

/// Lists the [`Offers`], each with a key: E for the first, then F, G, H, R and T, and for what is held, Q and X. It needs the
/// [`HandlingPlugin`](crate::HandlingPlugin).
pub struct PromptsPlugin;

impl Plugin for PromptsPlugin {
    fn build(&self, app: &mut App) {
        let systems = (press.in_set(StorySystems::Act), show.in_set(StorySystems::Show));
        add_shared(app).add_systems(Update, systems.run_if(resource_exists::<Offers>));
    }
}

fn with_keys<'a>(story: &Story, offers: &'a Offers) -> impl Iterator<Item = (&'a Offer, (KeyCode, &'static str))> {
    let held = story.view().and_then(|(session, viewer)| session.held(viewer));
    let (in_hand, others): (Vec<_>, Vec<_>) = offers.iter().partition(|offer| held == Some(&offer.subject));
    others.into_iter().zip(KEYS).chain(in_hand.into_iter().zip(KEYS_FOR_WHAT_IS_HELD))
}

fn press(story: Res<Story>, offers: Res<Offers>, keys: Res<ButtonInput<KeyCode>>, mut taken: MessageWriter<TakeOffer>) {
    let pressed = with_keys(&story, &offers).find(|(_, (key, _))| keys.just_pressed(*key));
    taken.write_batch(pressed.map(|(offer, _)| TakeOffer(offer.clone())));
}

fn show(story: Res<Story>, offers: Res<Offers>, mut panel: Panel) {
    let Some(session) = story.session() else { return };
    let open = offers.first().into_iter().flat_map(|offer| session.files(&offer.subject)).filter(|file| file.open);
    let mut items = Vec::from_iter(open.flat_map(|file| [text(file.title, 16.0, ACCENT), text(file.text, 18.0, INK)]));
    items.extend(
        with_keys(&story, &offers)
            .map(|(offer, (_, key))| Item::Row(vec![text(key, 18.0, ACCENT), text(&offer.text, 18.0, INK)])),
    );
    panel.show(Node { left: percent(56), right: percent(4), bottom: percent(42), ..default() }, items);
}
