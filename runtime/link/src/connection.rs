//! What carries messages between a game and an editor.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;

use crate::message::LARGEST;

/// Carries whole messages both ways, in order. Neither method may wait. An error ends the connection.
pub trait Connection: Send {
    /// The next message, if all of it has come. One of more than `most` bytes is an error.
    fn receive(&mut self, most: usize) -> io::Result<Option<Vec<u8>>>;

    /// Sends a message, or keeps it to be sent during later calls.
    fn send(&mut self, message: &[u8]) -> io::Result<()>;
}

/// Each message is its length in four bytes, the lowest first, and then its bytes.
pub struct Tcp {
    stream: TcpStream,
    incoming: Vec<u8>,
    outgoing: VecDeque<u8>,
}

impl Tcp {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, incoming: Vec::new(), outgoing: VecDeque::new() })
    }

    fn flush(&mut self) -> io::Result<()> {
        while !self.outgoing.is_empty() {
            match self.stream.write(self.outgoing.as_slices().0) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(written) => drop(self.outgoing.drain(..written)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Whether so many bytes have come. It reads no further, so a claimed length costs nothing until it is sent.
    fn has(&mut self, wanted: usize) -> io::Result<bool> {
        let missing = wanted.saturating_sub(self.incoming.len());
        match (&mut self.stream).take(missing as u64).read_to_end(&mut self.incoming) {
            Ok(read) if read < missing => Err(io::Error::new(ErrorKind::UnexpectedEof, "the connection was closed")),
            Ok(_) => Ok(true),
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(false),
            Err(error) => Err(error),
        }
    }
}

impl Connection for Tcp {
    fn receive(&mut self, most: usize) -> io::Result<Option<Vec<u8>>> {
        // A peer that has hung up may still have said why.
        let flushed = self.flush();
        let Some(header) = self.has(4)?.then(|| self.incoming.first_chunk()).flatten() else {
            return flushed.map(|()| None);
        };
        let length = u32::from_le_bytes(*header) as usize;
        if length > most {
            return Err(io::Error::other(format!("a message has {length} bytes, and the most is {most}")));
        } else if !self.has(4 + length)? {
            return flushed.map(|()| None);
        }
        Ok(Some(std::mem::take(&mut self.incoming).split_off(4)))
    }

    fn send(&mut self, message: &[u8]) -> io::Result<()> {
        if message.len() > LARGEST {
            return Err(io::Error::other(format!("a message has {} bytes, and the most is {LARGEST}", message.len())));
        } else if self.outgoing.len() > LARGEST {
            return Err(io::Error::other("the other end has stopped reading"));
        }
        self.outgoing.extend((message.len() as u32).to_le_bytes());
        self.outgoing.extend(message);
        self.flush()
    }
}
