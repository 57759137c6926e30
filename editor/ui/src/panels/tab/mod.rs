//! The tabs that there are, and the panel that each holds.

mod help;

use serde::{Deserialize, Serialize};
use throughline_schemas::Project;
use throughline_schemas::content::Asset;
use throughline_schemas::site::{FilePath, Site};

use super::{
    Panel, agent, assets, board, cast, chart, dialogue, graph, inspector, level, log, minigame, model, outliner,
    playtests, prefabs, problems, proof, start, story, text, timeline, variables, watch, world,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tab {
    Assets,
    Outliner,
    /// A level, a prefab, a graph, a model, a minigame, a board, a character or a language's recordings.
    Asset(FilePath),
    Story,
    Chart,
    Variables,
    /// Keeps the middle's place while no asset is open there.
    Start,
    Inspector,
    Timeline,
    Models,
    Prefabs,
    World,
    Problems,
    Log,
    Watch,
    Playtests,
    Proof,
    Text,
    Agents,
}

impl Tab {
    /// Those of the bottom panel, as it is at first.
    pub const BELOW: [Self; 11] = [
        Self::Timeline,
        Self::Models,
        Self::Prefabs,
        Self::World,
        Self::Problems,
        Self::Log,
        Self::Watch,
        Self::Playtests,
        Self::Proof,
        Self::Text,
        Self::Agents,
    ];

    /// A document opens in the middle, and can be closed.
    pub fn is_a_document(&self) -> bool {
        matches!(self, Self::Asset(_) | Self::Story | Self::Chart | Self::Variables)
    }

    /// A report has nothing of its own to cut or delete, so looking at one leaves the focus where it is.
    pub fn is_a_report(&self) -> bool {
        match self {
            Self::Problems | Self::Log | Self::Watch | Self::Playtests | Self::Proof | Self::Text | Self::Agents => {
                true
            }
            Self::Assets
            | Self::Outliner
            | Self::Asset(_)
            | Self::Story
            | Self::Chart
            | Self::Variables
            | Self::Start
            | Self::Inspector
            | Self::Timeline
            | Self::Models
            | Self::Prefabs
            | Self::World => false,
        }
    }

    /// `None` for an asset that is gone, or that has no tab of its own.
    pub fn new_panel(&self, project: &Project) -> Option<Box<dyn Panel>> {
        Some(match self {
            Self::Asset(file) => return asset_panel(project.assets.get(file)?, Site::of(file)),
            Self::Assets => Box::<assets::Assets>::default(),
            Self::Outliner => Box::<outliner::Outliner>::default(),
            Self::Story => Box::<story::StoryMap>::default(),
            Self::Chart => Box::<chart::ProgressChart>::default(),
            Self::Variables => Box::<variables::Variables>::default(),
            Self::Start => Box::new(start::Start),
            Self::Inspector => Box::<inspector::Inspector>::default(),
            Self::Timeline => Box::<timeline::TimelineView>::default(),
            Self::Models => Box::<model::ModelBrowser>::default(),
            Self::Prefabs => Box::<prefabs::PrefabBrowser>::default(),
            Self::World => Box::<world::WorldMap>::default(),
            Self::Problems => Box::<problems::Problems>::default(),
            Self::Log => Box::<log::Log>::default(),
            Self::Watch => Box::<watch::Watch>::default(),
            Self::Playtests => Box::new(playtests::Playtests),
            Self::Proof => Box::<proof::ProofPanel>::default(),
            Self::Text => Box::<text::Text>::default(),
            Self::Agents => Box::<agent::Minds>::default(),
        })
    }
}

/// `None` for a kind that has no tab of its own, and is edited in the inspector or another panel.
fn asset_panel(asset: &Asset, site: Site) -> Option<Box<dyn Panel>> {
    Some(match asset {
        Asset::Level(_) | Asset::Prefab(_) => Box::new(level::LevelView::new(site)),
        Asset::Model(_) => Box::new(model::ModelView::new(site)),
        Asset::Minigame(_) => Box::new(minigame::MinigameView::new(site)),
        Asset::Board(_) => Box::new(board::BoardView::new(site)),
        Asset::Agent(_) => Box::new(agent::AgentView::new(site)),
        Asset::Character(_) => Box::new(cast::CharacterView::new(site)),
        Asset::VoiceOver(_) => Box::new(cast::VoiceOverView::new(site)),
        Asset::Dialogue(_) => Box::new(dialogue::DialogueView::new(site)),
        Asset::Quest(_) | Asset::Flow(_) | Asset::Missions(_) => Box::new(graph::GraphView::new(site)),
        _ => return None,
    })
}
