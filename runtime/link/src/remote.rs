//! The editor's end of the link: a thread that calls a game until it answers, and then passes messages on.

use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::time::Duration;

use throughline_runtime::Project;
use throughline_schemas::content::Asset;
use throughline_schemas::text;

use crate::connection::Tcp;
use crate::message::{Hello, LARGEST, Order, PROTOCOL, Report};
use crate::peer::{Peer, REST};

const BETWEEN_CALLS: Duration = Duration::from_millis(250);
const TIME_TO_ANSWER: Duration = Duration::from_secs(2);
/// Ten minutes of frames can wait for an editor that is not drawing. After that, the game hangs up.
const MOST_WAITING: usize = 36_000;

#[derive(Debug)]
pub enum Heard {
    Report(Report),
    /// The last, with the reason.
    Ended(String),
}

enum Outgoing {
    Content(u64, Project),
    Order(Order),
}

/// Dropping it detaches from the game.
pub struct Remote {
    outgoing: Sender<Outgoing>,
    heard: Receiver<Heard>,
}

impl Remote {
    /// `wake` is called whenever something has been heard.
    pub fn call(address: &str, code: &str, name: &str, wake: impl Fn() + Send + 'static) -> Self {
        let ((outgoing, to_send), (tell, heard)) = (channel(), sync_channel(MOST_WAITING));
        let hello = Hello { protocol: PROTOCOL, code: code.into(), name: name.into() };
        let address = address.trim().to_owned();
        std::thread::spawn(move || {
            if let Err(error) = converse(&address, &hello, &to_send, &tell, &wake) {
                _ = tell.send(Heard::Ended(error.to_string()));
                wake();
            }
        });
        Self { outgoing, heard }
    }

    /// Versions count up from 1. Only the assets that differ from the last are sent.
    pub fn send_content(&self, version: u64, project: &Project) {
        _ = self.outgoing.send(Outgoing::Content(version, project.clone()));
    }

    pub fn send(&self, order: Order) {
        _ = self.outgoing.send(Outgoing::Order(order));
    }

    pub fn hang_up(&mut self) {
        (self.outgoing, self.heard) = (channel().0, channel().1);
    }

    pub fn next(&self) -> Option<Heard> {
        self.heard.try_recv().ok()
    }
}

fn converse(
    address: &str,
    hello: &Hello,
    outgoing: &Receiver<Outgoing>,
    heard: &SyncSender<Heard>,
    wake: &dyn Fn(),
) -> io::Result<()> {
    let not_an_address = |error| io::Error::other(format!("`{address}` is not an address with a port: {error}"));
    let addresses = Vec::from_iter(address.to_socket_addrs().map_err(not_an_address)?);
    let mut waiting = Vec::new();
    let stream = loop {
        if let Some(stream) = addresses.iter().find_map(|it| TcpStream::connect_timeout(it, TIME_TO_ANSWER).ok()) {
            break stream;
        }
        match outgoing.recv_timeout(BETWEEN_CALLS) {
            // Nothing but the latest content means anything to a game that has yet to start.
            Ok(content @ Outgoing::Content(..)) => waiting = vec![content],
            Ok(Outgoing::Order(_)) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    };
    let (mut peer, mut sent) = (Peer::new(Box::new(Tcp::new(stream)?)), Project::default());
    peer.send(hello)?;
    // A game that refuses hangs up, and what it said first is lost if it leaves anything unread.
    let mut is_welcome = false;
    loop {
        while let Some(report) = peer.receive(LARGEST)? {
            match report {
                Report::Refused(reason) => return Err(io::Error::other(reason)),
                Report::Welcome => is_welcome = true,
                report => {
                    if heard.send(Heard::Report(report)).is_err() {
                        return Ok(());
                    }
                    wake();
                }
            }
        }
        match outgoing.recv_timeout(REST) {
            Ok(next) => waiting.push(next),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        for next in waiting.extract_if(.., |_| is_welcome) {
            match next {
                Outgoing::Order(order) => peer.send(&order)?,
                Outgoing::Content(version, project) => {
                    peer.send(&Order::Content { version, files: changes(&sent, &project)? })?;
                    sent = project;
                }
            }
        }
    }
}

/// A game has no use for playtests.
fn changes(old: &Project, new: &Project) -> io::Result<Vec<(String, Option<String>)>> {
    let gone = old.assets.keys().filter(|path| !new.assets.contains_key(*path));
    let mut files = Vec::from_iter(gone.map(|path| (path.to_string(), None)));
    for (path, asset) in &new.assets {
        if !matches!(asset, Asset::Playtest(_)) && old.assets.get(path) != Some(asset) {
            files.push((path.to_string(), Some(text::dialect().to_string(asset).map_err(io::Error::other)?)));
        }
    }
    Ok(files)
}
