//! The other end of a connection, which must keep showing that it is there.

use std::io;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Connection;

/// An end that has nothing to say sends an empty message so often.
const HEARTBEAT: Duration = Duration::from_secs(1);
const LONGEST_SILENCE: Duration = Duration::from_secs(10);
/// How long a thread rests between looks at its connection.
pub const REST: Duration = Duration::from_millis(2);

pub struct Peer {
    connection: Box<dyn Connection>,
    last_heard: Instant,
    last_sent: Instant,
}

impl Peer {
    pub fn new(connection: Box<dyn Connection>) -> Self {
        Self { connection, last_heard: Instant::now(), last_sent: Instant::now() }
    }

    pub fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        self.last_sent = Instant::now();
        self.connection.send(&serde_json::to_vec(message)?)
    }

    pub fn receive<T: DeserializeOwned>(&mut self, most: usize) -> io::Result<Option<T>> {
        match self.connection.receive(most)? {
            Some(bytes) => {
                self.last_heard = Instant::now();
                let malformed = |error| io::Error::other(format!("a message is malformed: {error}"));
                if bytes.is_empty() { Ok(None) } else { serde_json::from_slice(&bytes).map(Some).map_err(malformed) }
            }
            None if self.last_heard.elapsed() > LONGEST_SILENCE => {
                Err(io::Error::other(format!("nothing has come for {} seconds", LONGEST_SILENCE.as_secs())))
            }
            None if self.last_sent.elapsed() > HEARTBEAT => {
                self.last_sent = Instant::now();
                self.connection.send(&[]).map(|()| None)
            }
            None => Ok(None),
        }
    }
}
