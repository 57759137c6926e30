//! The link's thread in a game: it pairs with an editor, compiles what that sends, and passes messages on.

use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use throughline_runtime::internal::Action;
use throughline_runtime::{Program, Project, Save, Time};
use throughline_schemas::content::MANIFEST_FILE;
use throughline_schemas::text;

use crate::message::{Hello, LARGEST, LARGEST_HELLO, Order, PROTOCOL, Report};
use crate::peer::{Peer, REST};
use crate::{Connection, code};

const TIME_TO_SAY_HELLO: Duration = Duration::from_secs(2);
const MOST_CALLERS: usize = 4;
/// Nobody is listened to for so long after a wrong code, so that codes cannot be tried one after another.
const PENALTY: Duration = Duration::from_millis(500);
const REST_WHEN_ALONE: Duration = Duration::from_millis(50);

pub type Accept = Box<dyn FnMut() -> Option<Box<dyn Connection>> + Send>;

/// For the game's thread, with all the slow work done.
pub enum Task {
    /// The editor's content, with its version. The first of each `visit` attaches that editor.
    Load {
        visit: u64,
        version: u64,
        program: Program,
    },
    Apply(Action),
    Allow(Option<Time>),
    Restore(Save),
    SendSave,
    Detach,
}

/// From the game's thread.
pub enum Post {
    /// For the editor of that visit, which may have ended since.
    Report(u64, Report),
    /// The game has changed to this language.
    Language(String),
}

pub struct Server {
    accept: Accept,
    code: String,
    name: String,
    language: String,
    tasks: SyncSender<Task>,
    /// Those who have yet to give the code, each with when they came.
    callers: Vec<(Peer, Instant)>,
    deaf_until: Instant,
    visitor: Option<Visitor>,
    /// How many editors have paired.
    visits: u64,
    /// The game has yet to be told that the last one has gone.
    owes_a_detach: bool,
}

struct Visitor {
    peer: Peer,
    project: Project,
    version: u64,
}

impl Server {
    pub fn new(accept: Accept, code: String, name: &str, language: &str, tasks: SyncSender<Task>) -> Self {
        Self {
            accept,
            code,
            name: name.into(),
            language: language.into(),
            tasks,
            callers: Vec::new(),
            deaf_until: Instant::now(),
            visitor: None,
            visits: 0,
            owes_a_detach: false,
        }
    }

    /// Until the link is dropped.
    pub fn run(mut self, posts: &Receiver<Post>) {
        loop {
            let is_alone = self.visitor.is_none() && self.callers.is_empty();
            let first = match posts.recv_timeout(if is_alone { REST_WHEN_ALONE } else { REST }) {
                Ok(post) => Some(post),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return,
            };
            let posted = first.into_iter().chain(posts.try_iter()).try_for_each(|post| self.deliver(post));
            if let Err(error) = posted.and_then(|()| self.listen()) {
                self.dismiss(&error.to_string());
            }
            self.owes_a_detach = self.owes_a_detach && self.tasks.try_send(Task::Detach).is_err();
            if Instant::now() >= self.deaf_until && !self.owes_a_detach {
                self.answer_callers();
            }
        }
    }

    fn dismiss(&mut self, reason: &str) {
        if let Some(mut visitor) = self.visitor.take() {
            _ = visitor.peer.send(&Report::Refused(reason.into()));
            self.owes_a_detach = true;
        }
    }

    fn answer_callers(&mut self) {
        while self.callers.len() < MOST_CALLERS
            && let Some(connection) = (self.accept)()
        {
            self.callers.push((Peer::new(connection), Instant::now()));
        }
        for (mut peer, since) in std::mem::take(&mut self.callers) {
            match peer.receive::<Hello>(LARGEST_HELLO).map(|hello| hello.map(|it| self.check(&it))) {
                Ok(Some(Ok(()))) if peer.send(&Report::Welcome).is_ok() => {
                    self.dismiss("another editor has attached to it");
                    self.visitor = Some(Visitor { peer, project: Project::default(), version: 0 });
                    self.visits += 1;
                }
                Ok(Some(Err(reason))) => _ = peer.send(&Report::Refused(reason)),
                Ok(None) if since.elapsed() < TIME_TO_SAY_HELLO => self.callers.push((peer, since)),
                Ok(_) | Err(_) => {}
            }
        }
    }

    fn check(&mut self, hello: &Hello) -> Result<(), String> {
        if code::read(&hello.code).as_ref() != Some(&self.code) {
            self.deaf_until = Instant::now() + PENALTY;
            Err("it was started with another pairing code".into())
        } else if hello.protocol != PROTOCOL {
            Err("it has another version of Throughline".into())
        } else if hello.name != self.name {
            Err(format!("it is playing `{}`, and this project is `{}`", self.name, hello.name))
        } else {
            Ok(())
        }
    }

    fn deliver(&mut self, post: Post) -> io::Result<()> {
        match (post, &mut self.visitor) {
            (Post::Report(visit, report), Some(visitor)) if visit == self.visits => visitor.peer.send(&report),
            (Post::Report(..), _) => Ok(()),
            (Post::Language(language), _) => {
                self.language = language;
                self.compile()
            }
        }
    }

    fn listen(&mut self) -> io::Result<()> {
        // Of several edits in a row, only the last is worth compiling.
        let mut is_edited = false;
        while let Some(visitor) = &mut self.visitor
            && let Some(order) = visitor.peer.receive(LARGEST)?
        {
            let task = match order {
                Order::Content { version, files } => {
                    visitor.edit(version, files)?;
                    is_edited = true;
                    continue;
                }
                Order::Input(action) => Task::Apply(action),
                Order::Allow(allowance) => Task::Allow(allowance),
                Order::Restore(save) => Task::Restore(save.parse().map_err(io::Error::other)?),
                Order::AskForSave => Task::SendSave,
            };
            if std::mem::take(&mut is_edited) {
                self.compile()?;
            }
            self.give(task)?;
        }
        if is_edited { self.compile() } else { Ok(()) }
    }

    fn compile(&mut self) -> io::Result<()> {
        let Some(Visitor { project, version, .. }) = self.visitor.as_ref().filter(|it| it.version > 0) else {
            return Ok(());
        };
        if !project.assets.contains_key(MANIFEST_FILE) {
            return Err(io::Error::other("the content has no settings"));
        }
        let program = Program::compile_in(project, &self.language).map_err(io::Error::other)?;
        self.give(Task::Load { visit: self.visits, version: *version, program })
    }

    fn give(&mut self, task: Task) -> io::Result<()> {
        if self.owes_a_detach {
            self.owes_a_detach = self.tasks.try_send(Task::Detach).is_err();
        }
        self.tasks.try_send(task).map_err(|_| io::Error::other("it has stopped updating its link"))
    }
}

impl Visitor {
    fn edit(&mut self, version: u64, files: Vec<(String, Option<String>)>) -> io::Result<()> {
        for (path, written) in files {
            let path = path.as_str().into();
            match written.map(|written| text::read(&path, written.as_bytes())) {
                Some(Ok(asset)) => drop(self.project.assets.insert(path, asset)),
                Some(Err(problem)) => return Err(io::Error::other(problem.to_string())),
                None => drop(self.project.assets.remove(&path)),
            }
        }
        self.version = version;
        Ok(())
    }
}
