//! Choosing the folder that a timeline is in.

use std::collections::BTreeSet;

use throughline_document::edits::{folder_name, folder_of, move_to_folder};
use throughline_schemas::content::Asset;
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use crate::action::Action;
use crate::context::Cx;
use crate::theme::{Palette, icon};
use crate::widgets::Choice;

/// The folders that hold timelines, and a new one of the name that is typed.
pub fn folder_choices(palette: &Palette, cx: &Cx, typed: &str) -> Vec<Choice<String>> {
    let timelines = cx.project.assets.iter().filter(|(_, asset)| matches!(asset, Asset::Timeline(_)));
    let known = BTreeSet::from_iter(timelines.map(|(file, asset)| folder_of(file, asset)).filter(|it| !it.is_empty()));
    let new = folder_name(typed);
    let mut choices =
        vec![Choice::new(icon::PROHIBIT, palette.weak, "No folder", String::new()).remark("or type a name")];
    choices.extend(known.iter().map(|folder| Choice::new(icon::FOLDER, palette.weak, *folder, folder.to_string())));
    if !new.is_empty() && !known.contains(&*new) {
        choices.push(Choice::new(icon::FOLDER_PLUS, palette.accent, format!("New folder “{typed}”"), new));
    }
    choices
}

pub fn move_timeline(cx: &mut Cx, site: &Site, folder: String) {
    let Some((_, id)) = cx.project.at(site).and_then(|it| it.identity()) else { return };
    let site = site.clone();
    cx.edit("Move to folder", move |draft| move_to_folder(draft, &site, &folder));
    cx.actions.push(Action::Open(Kind::Timeline, id.into()));
}
