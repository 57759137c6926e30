//! The page of the manual that is about each panel.

use throughline_schemas::Project;
use throughline_schemas::content::Asset;

use super::Tab;

impl Tab {
    /// As a link from the manual's contents.
    pub fn help(&self, project: &Project, is_playing: bool) -> &'static str {
        match self {
            Self::Asset(file) if is_playing && matches!(project.assets.get(file), Some(Asset::Level(_))) => {
                "preview.md"
            }
            Self::Asset(file) => project.assets.get(file).map_or("editor.md", help_for),
            Self::Assets | Self::Start => "editor.md",
            Self::Outliner => "levels.md#group-hide-and-lock-things",
            Self::Story => "editor.md#the-story-map",
            Self::Chart => "finding-plays.md#the-progress-chart",
            Self::Variables => "editor.md#variables-items-and-signals",
            Self::Inspector => "editor.md#the-inspector",
            Self::Timeline => "timelines.md",
            Self::Models => "models.md",
            Self::Prefabs => "prefabs.md",
            Self::World => "world.md",
            Self::Problems => "validation.md",
            Self::Log => "preview.md#find-out-why-something-happened",
            Self::Watch => "preview.md#watch-a-variable-and-stop-at-a-breakpoint",
            Self::Playtests => "playtests.md",
            Self::Proof => "proof.md",
            Self::Text => "translation.md",
            Self::Agents => "agents.md",
        }
    }
}

fn help_for(asset: &Asset) -> &'static str {
    match asset {
        Asset::Level(_) => "levels.md",
        Asset::Prefab(_) => "prefabs.md",
        Asset::Model(_) => "models.md",
        Asset::Minigame(_) => "minigames.md",
        Asset::Board(_) => "boards.md",
        Asset::Agent(_) => "agents.md",
        Asset::Character(_) => "characters.md",
        Asset::VoiceOver(_) => "voice.md",
        Asset::Dialogue(_) => "dialogue.md",
        Asset::Quest(_) => "quests.md",
        Asset::Flow(_) | Asset::Missions(_) => "flows-and-missions.md",
        _ => "editor.md",
    }
}
