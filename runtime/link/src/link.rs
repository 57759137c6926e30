//! The game's end of the link.

use std::io;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use throughline_runtime::{Oracle, Program, Session, Time};

use crate::connection::Tcp;
use crate::message::{Report, checksum};
use crate::server::{Post, Server, Task};
use crate::{Connection, DEFAULT_ADDRESS, code};

/// So many of the editor's orders can wait for the game.
const MOST_TASKS: usize = 1024;
const BETWEEN_CHECKSUMS: Duration = Duration::from_secs(1);

/// Why a link could not be turned on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// The content comes from a bundle that was exported for release. Nothing listens.
    #[error("a release bundle has no live link: export one without --release")]
    Release,
    /// The text is not a pairing code.
    #[error("`{0}` is not a pairing code: the editor shows one under Play > Attach to a game")]
    Code(String),
    /// The address is taken, or is not one of this machine's.
    #[error("the live link cannot listen: {0}")]
    Io(#[from] io::Error),
}

/// What the editor has done to the game.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// An editor is attached.
    pub attached: bool,
    /// It has paused the game. No time passes in the session, and the game should keep its own world still too.
    pub paused: bool,
    /// In this update, the content has changed. Ask for the scene again to show an edit of the level.
    pub reloaded: bool,
    /// In this update, the game has been put in another state. The outputs restage it, and send each player to their place.
    pub restored: bool,
}

/// Waits for an editor, and keeps that in step with a session. Dropping it detaches the editor and stops listening.
#[derive(Debug)]
pub struct Link {
    address: Option<SocketAddr>,
    /// The lock is never taken. It lets an engine keep a link where things must be `Sync`.
    tasks: Mutex<Receiver<Task>>,
    posts: Sender<Post>,
    editor: Option<Editor>,
    /// The one that the thread compiles in.
    language: String,
}

#[derive(Debug)]
struct Editor {
    visit: u64,
    version: u64,
    program: Program,
    /// The session's tape runs for as long as this lives.
    tape: Arc<()>,
    allowance: Option<Time>,
    last_checksum: Instant,
}

impl Link {
    /// Listens at [`DEFAULT_ADDRESS`] for an editor that has this content's project open, and shows that pairing code.
    pub fn listen(program: &Program, code: &str) -> Result<Self, LinkError> {
        Self::listen_at(program, code, DEFAULT_ADDRESS)
    }

    /// As [`listen`](Self::listen), at another address, such as `0.0.0.0:47474` for an editor on another machine. Nothing
    /// is encrypted, so do that only on a network that you trust.
    pub fn listen_at(program: &Program, code: &str, address: impl ToSocketAddrs) -> Result<Self, LinkError> {
        admit(program, code)?;
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let address = Some(listener.local_addr()?);
        let accept = move || Some(Box::new(Tcp::new(listener.accept().ok()?.0).ok()?) as Box<dyn Connection>);
        Ok(Self { address, ..Self::over(program, code, accept)? })
    }

    /// As [`listen`](Self::listen), over connections of the game's own. `accept` gives a new one if there is one, and
    /// must not wait.
    pub fn over(
        program: &Program,
        code: &str,
        accept: impl FnMut() -> Option<Box<dyn Connection>> + Send + 'static,
    ) -> Result<Self, LinkError> {
        let (code, compiled) = (admit(program, code)?, program.compiled());
        let ((to_game, tasks), (posts, from_game)) = (sync_channel(MOST_TASKS), channel());
        let name = compiled.project.manifest().map_or("", |manifest| &manifest.name);
        let server = Server::new(Box::new(accept), code, name, &compiled.language, to_game);
        std::thread::Builder::new().name("throughline-link".into()).spawn(move || server.run(&from_game))?;
        Ok(Self { address: None, tasks: tasks.into(), posts, editor: None, language: compiled.language.clone() })
    }

    /// Where it listens, unless that is over the game's own connections.
    pub fn address(&self) -> Option<SocketAddr> {
        self.address
    }

    /// Tells the editor what has been done to the session, and does what the editor asks. Call it once in each frame,
    /// paused or not. It never waits. The session may be another than last time, as after a load.
    pub fn update(&mut self, session: &mut Session) -> Status {
        self.update_with(session, &mut ())
    }

    /// As [`update`](Self::update), for content that calls the game's own functions.
    pub fn update_with(&mut self, session: &mut Session, oracle: &mut dyn Oracle) -> Status {
        let mut status = Status::default();
        if session.program().compiled().project.is_released {
            self.editor = None;
            return status;
        }
        if session.program().compiled().language != self.language {
            self.language.clone_from(&session.program().compiled().language);
            _ = self.posts.send(Post::Language(self.language.clone()));
        }
        self.report(session, oracle, &mut status);
        loop {
            match self.tasks.get_mut().unwrap_or_else(PoisonError::into_inner).try_recv() {
                Ok(task) => self.carry_out(task, session, oracle, &mut status),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => {
                    self.editor = None;
                    break;
                }
            }
            self.report(session, oracle, &mut status);
        }
        Status { attached: self.editor.is_some(), paused: session.is_out_of_time(), ..status }
    }

    fn carry_out(&mut self, task: Task, session: &mut Session, oracle: &mut dyn Oracle, status: &mut Status) {
        match (task, &mut self.editor) {
            // It was compiled before the game changed its language, and another is on its way.
            (Task::Load { program, .. }, _) if program.compiled().language != self.language => {}
            (Task::Load { visit, version, program }, Some(editor)) if editor.visit == visit => {
                let is_in_step = editor.program.compiled().language == self.language;
                (editor.version, editor.program) = (version, program);
                if is_in_step {
                    session.reload_on_tape(&editor.program, version, oracle);
                    status.reloaded = true;
                }
            }
            (Task::Load { visit, version, program }, _) => {
                let (tape, last_checksum) = (Arc::new(()), Instant::now());
                self.editor = Some(Editor { visit, version, program, tape, allowance: None, last_checksum });
            }
            (Task::Detach, _) => self.editor = None,
            (_, None) => {}
            (Task::Apply(action), Some(editor)) => {
                if let Err(refusal) = session.apply_with(action.into(), oracle) {
                    _ = self.posts.send(Post::Report(editor.visit, Report::Note(refusal.to_string())));
                }
            }
            (Task::Allow(allowance), Some(editor)) => {
                editor.allowance = allowance;
                session.allow(allowance);
            }
            (Task::Restore(save), Some(editor)) => {
                *session = Session::restore(&editor.program, &save).0;
                editor.begin_tape(session, oracle, &self.posts);
                session.take_over();
                status.restored = true;
            }
            (Task::SendSave, Some(editor)) => editor.begin_tape(session, oracle, &self.posts),
        }
    }

    fn report(&mut self, session: &mut Session, oracle: &mut dyn Oracle, status: &mut Status) {
        let Some(editor) = self.editor.as_mut().filter(|it| it.program.compiled().language == self.language) else {
            return;
        };
        let steps = session.take_steps().unwrap_or_else(|| {
            status.reloaded |= !std::ptr::eq(session.program().compiled(), editor.program.compiled());
            editor.begin_tape(session, oracle, &self.posts);
            session.take_steps().unwrap_or_default()
        });
        if !steps.is_empty() {
            let checksum = (editor.last_checksum.elapsed() >= BETWEEN_CHECKSUMS).then(|| {
                editor.last_checksum = Instant::now();
                checksum(session)
            });
            _ = self.posts.send(Post::Report(editor.visit, Report::Steps { steps, checksum }));
        }
    }
}

impl Editor {
    /// Both ends then go on from the same save, so that they are alike even in what a save leaves out.
    fn begin_tape(&self, session: &mut Session, oracle: &mut dyn Oracle, posts: &Sender<Post>) {
        let (version, language) = (self.version, self.program.compiled().language.clone());
        _ = posts.send(Post::Report(self.visit, Report::Save { version, language, save: session.save().to_string() }));
        session.start_tape(Arc::downgrade(&self.tape));
        session.allow(self.allowance.map(|_| Time::ZERO));
        for lost in session.reload_on_tape(&self.program, version, oracle) {
            _ = posts.send(Post::Report(self.visit, Report::Note(lost)));
        }
    }
}

fn admit(program: &Program, code: &str) -> Result<String, LinkError> {
    if program.compiled().project.is_released {
        return Err(LinkError::Release);
    }
    code::read(code).ok_or_else(|| LinkError::Code(code.into()))
}
