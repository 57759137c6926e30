//! Search across every command, and across everything that has an id.

use egui::Ui;
use throughline_schemas::id::Kind;
use throughline_schemas::names::{Definition, Names};
use throughline_schemas::prefab::is_a_specimens;

use super::Editor;
use crate::action::Action;
use crate::commands::{Command, Status};
use crate::theme::{kind_icon, palette};
use crate::widgets::{Choice, matches_filter, rank, search_list};

impl Editor {
    pub(super) fn search_commands(&self, ui: &mut Ui) -> Option<Action> {
        let choice = |it: Command| Choice {
            enabled: self.status(it) != Status::Unavailable,
            remark: it.shortcut_text(ui.ctx()),
            ..Choice::new(it.icon(), palette(ui).weak, it.label(), Action::Command(it))
        };
        let choices = Command::all().map(choice).collect();
        search_list(ui, |_| choices)
    }
}

/// Nobody scrolls further than this, rather than type another letter.
const MOST_FOUND: usize = 200;

/// The best matches first, and among equals, assets before what is in them.
fn best_matches(names: &Names, query: &str) -> Vec<(Kind, Definition)> {
    let matching =
        names.definitions().filter(|(_, it, _)| matches_filter(&it.name, query) && !is_a_specimens(&it.name));
    let mut found =
        Vec::from_iter(matching.map(|(kind, it, _)| ((rank(&it.name, query), it.site.path.len()), it, kind)));
    if found.len() > MOST_FOUND {
        found.select_nth_unstable_by_key(MOST_FOUND, |(rank, it, _)| (*rank, &it.site));
        found.truncate(MOST_FOUND);
    }
    found.sort_by_key(|(rank, it, _)| (*rank, &it.site));
    found.into_iter().map(|(_, definition, kind)| (kind, definition.clone())).collect()
}

/// The last query, and what it found. A large project has too many names to go through in every frame.
pub type Found = Option<(String, Vec<(Kind, Definition)>)>;

pub fn search_names(ui: &mut Ui, names: &Names, found: &mut Found) -> Option<Action> {
    let palette = palette(ui);
    let choice = |(kind, it): &(Kind, Definition)| {
        let place = format!("{} in {}", kind.noun(), it.site.file);
        Choice::new(kind_icon(*kind), palette.kind(*kind), &*it.name, it.site.clone()).remark(place)
    };
    let chosen = search_list(ui, |query| {
        found.take_if(|(known, _)| known != query);
        found.get_or_insert_with(|| (query.into(), best_matches(names, query))).1.iter().map(choice).collect()
    });
    chosen.map(Action::Reveal)
}
