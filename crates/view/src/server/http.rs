//! One request and one reply over a connection, with limits on the request's size and time.
//!
//! `httparse` does the parsing. The small server crates cap neither size, and the large ones bring an
//! asynchronous runtime that would outweigh the solvers.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use super::Refusal;

/// Generous, because a browser sends the cookies of every other server on this machine.
const MOST_HEAD_BYTES: usize = 64 << 10;
const MOST_HEADERS: usize = 100;
/// The 64 MiB of files that a page opens, in base 64, and the puzzle that it shows.
const MOST_BODY_BYTES: usize = 128 << 20;
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Head {
    pub method: String,
    /// Without the query.
    pub path: String,
    pub host: String,
    pub origin: Option<String>,
    length: Option<usize>,
}

pub struct Connection {
    stream: TcpStream,
    deadline: Instant,
    /// Read, but not yet used.
    pending: Vec<u8>,
}

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        Self { stream, deadline: Instant::now() + PATIENCE, pending: Vec::new() }
    }

    /// The request's first line and headers, or `None` if they never come.
    pub fn head(&mut self) -> Option<Result<Head, Refusal>> {
        while self.pending.len() < MOST_HEAD_BYTES {
            self.read_more().ok()?;
            match parse(&self.pending) {
                Ok(None) => {}
                Ok(Some((head, used))) => {
                    self.pending.drain(..used);
                    return Some(Ok(head));
                }
                Err(error) => return Some(Err(error.into())),
            }
        }
        Some(Err(Refusal::new(431, "the request's headers are too long")))
    }

    pub fn body(&mut self, head: &Head) -> Result<Vec<u8>, Refusal> {
        let length = head.length.ok_or_else(|| Refusal::new(411, "the request must state its length"))?;
        if length > MOST_BODY_BYTES {
            return Err(Refusal::new(413, format!("a request may be at most {} MiB", MOST_BODY_BYTES >> 20)));
        }
        while self.pending.len() < length {
            self.read_more()?;
        }
        Ok(self.pending.drain(..length).collect())
    }

    /// Whoever has gone away needs no reply, so errors are dropped.
    pub fn reply(mut self, status: u16, kind: &str, body: &str) {
        let reply = format!(
            "HTTP/1.1 {status} \r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\n\
             Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nX-Frame-Options: DENY\r\n\
             Connection: close\r\n\r\n{body}",
            body.len()
        );
        let _ = self.stream.set_write_timeout(Some(PATIENCE));
        let _ = self.stream.write_all(reply.as_bytes()).and_then(|()| self.stream.shutdown(Shutdown::Write));
        // Closing with a refused body unread would reset the connection, and lose the reply.
        while self.read_more().is_ok() {
            self.pending.clear();
        }
    }

    fn read_more(&mut self) -> io::Result<()> {
        // A timeout of zero is an error, which is what a passed deadline should be.
        self.stream.set_read_timeout(Some(self.deadline.saturating_duration_since(Instant::now())))?;
        let mut chunk = [0; 16 << 10];
        match self.stream.read(&mut chunk)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            read => self.pending.extend(&chunk[..read]),
        }
        Ok(())
    }
}

/// The head at the start of `bytes` and its length, once it is whole.
fn parse(bytes: &[u8]) -> Result<Option<(Head, usize)>, httparse::Error> {
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    let httparse::Status::Complete(used) = request.parse(bytes)? else { return Ok(None) };
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).into_owned())
    };
    let head = Head {
        method: request.method.unwrap_or_default().to_owned(),
        path: request.path.and_then(|target| target.split('?').next()).unwrap_or_default().to_owned(),
        host: header("host").unwrap_or_default(),
        origin: header("origin"),
        length: header("content-length").and_then(|length| length.parse().ok()),
    };
    Ok(Some((head, used)))
}
