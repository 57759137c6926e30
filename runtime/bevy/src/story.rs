//! The resource that holds the session.

use bevy::asset::AssetPath;
use bevy::prelude::*;
use throughline_link::{DEFAULT_ADDRESS, Link, Status};
use throughline_runtime::{PlayerId, Program, Save, SaveError, Session};

use crate::StoryBundle;

/// The game's story. Insert one to play it, and another in its place to start again.
#[derive(Resource)]
pub struct Story {
    /// Decides every roll of chance. It counts only until the story has started.
    pub seed: u64,
    /// Whose level, cutscenes and conversations this machine shows. With none, it becomes the first player to join.
    pub viewer: Option<PlayerId>,
    /// No time passes in the story, as while a menu is open or the game loads a level of its own.
    pub paused: bool,
    pub(crate) bundle: Handle<StoryBundle>,
    pub(crate) session: Option<Session>,
    pub(crate) language: Option<String>,
    /// The bundle or the language has changed since the session got its content.
    pub(crate) is_outdated: bool,
    /// What is to be loaded, once there is content for it.
    pub(crate) save: Option<Save>,
    /// The pairing code and the address of a link that is yet to be turned on.
    pub(crate) pairing: Option<(String, String)>,
    pub(crate) link: Option<Link>,
    pub(crate) link_status: Status,
    /// A level's files have yet to come.
    pub(crate) is_loading: bool,
    /// In this frame, the session has got other content or another state, so nothing that was read from it still holds.
    pub(crate) is_renewed: bool,
}

impl Story {
    /// It starts once the bundle has loaded.
    pub fn new(bundle: Handle<StoryBundle>) -> Self {
        Self {
            seed: 0,
            viewer: None,
            paused: false,
            bundle,
            session: None,
            language: None,
            is_outdated: false,
            save: None,
            pairing: None,
            link: None,
            link_status: Status::default(),
            is_loading: false,
            is_renewed: false,
        }
    }

    /// Turns the live link on, for an editor on this machine that shows this pairing code. With a release bundle, it
    /// only logs a warning.
    pub fn listen(&mut self, code: &str) {
        self.listen_at(code, DEFAULT_ADDRESS);
    }

    /// As [`listen`](Self::listen), at another address.
    pub fn listen_at(&mut self, code: &str, address: &str) {
        (self.pairing, self.link) = (Some((code.into(), address.into())), None);
    }

    /// Where the live link listens, once it does.
    pub fn link_address(&self) -> Option<std::net::SocketAddr> {
        self.link.as_ref()?.address()
    }

    /// Whether an editor is attached.
    pub fn is_attached(&self) -> bool {
        self.link_status.attached
    }

    /// For queries. There is none until the bundle has loaded.
    pub fn session(&self) -> Option<&Session> {
        self.session.as_ref()
    }

    /// The session and the viewer, once that player has joined.
    pub fn view(&self) -> Option<(&Session, PlayerId)> {
        self.session().zip(self.viewer).filter(|(session, viewer)| session.level(*viewer).is_some())
    }

    /// The id of the level that the viewer is in.
    pub fn level(&self) -> Option<&str> {
        self.session()?.level(self.viewer?)
    }

    /// Whether time passes in it: it has started, its level has loaded, and neither the game nor an editor has paused it.
    pub fn is_running(&self) -> bool {
        self.session.is_some() && !self.paused && !self.is_loading && !self.link_status.paused
    }

    /// Whether a player may walk, as they may not in a cutscene or a locked conversation.
    pub fn has_control(&self, player: PlayerId) -> bool {
        self.is_running() && self.session().is_some_and(|session| session.require_free(player).is_ok())
    }

    /// This moment as text, once the story has started.
    pub fn save(&self) -> Option<String> {
        Some(self.session()?.save().to_string())
    }

    /// Goes on from a save in the next step, and puts the level and the players back as they were.
    pub fn load(&mut self, save: &str) -> Result<(), SaveError> {
        self.save = Some(save.parse()?);
        Ok(())
    }

    /// Plays in a language such as `fr` from the next step on. One that the bundle lacks is logged as an error.
    pub fn set_language(&mut self, language: &str) {
        (self.language, self.is_outdated) = (Some(language.into()), true);
    }

    /// The asset path of a file that the content names, such as a line's portrait.
    pub fn path_of(&self, file: &str) -> AssetPath<'static> {
        let Some(bundle) = self.bundle.path() else { return AssetPath::from_path_buf(file.into()) };
        AssetPath::from_path_buf(bundle.path().with_file_name("").join(file)).with_source(bundle.source().clone_owned())
    }

    pub(crate) fn program_of(&self, bundle: &StoryBundle) -> Program {
        let translated = self.language.as_ref().map(|language| Program::compile_in(&bundle.project, language));
        translated.and_then(|it| it.inspect_err(|error| error!("{error}")).ok()).unwrap_or(bundle.program.clone())
    }
}
