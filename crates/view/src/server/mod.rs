//! The server behind a page for playing.
//!
//! It listens on loopback, and answers only requests that name it as their host and, if they ask anything,
//! come from its own page. It keeps no game and opens no file: each question carries all that it needs.

mod http;

use std::io;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use gridwright_base::Limits;
use serde_json::Value;

use self::http::{Connection, Head};

/// The pause after a connection could not be taken, which means that too many are open.
const RESPITE: Duration = Duration::from_millis(50);
const LONGEST_SEARCH: Duration = Duration::from_secs(60);

type Answer = dyn Fn(&str, &[u8]) -> Result<Value, Refusal> + Send + Sync;

/// A page, and what answers its questions.
pub struct Site {
    page: String,
    answer: Box<Answer>,
}

impl Site {
    pub(crate) fn new(
        page: String,
        answer: impl Fn(&str, &[u8]) -> Result<Value, Refusal> + Send + Sync + 'static,
    ) -> Self {
        Self { page, answer: Box::new(answer) }
    }

    /// The JSON that answers a question sent to `route`.
    pub fn ask(&self, route: &str, body: &[u8]) -> Result<String, Refusal> {
        Ok((self.answer)(route, body)?.to_string())
    }
}

/// An HTTP status, and a reason for the player to read.
pub struct Refusal {
    status: u16,
    reason: String,
}

impl Refusal {
    pub fn new(status: u16, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }

    pub fn no_route() -> Self {
        Self::new(404, "there is no such page")
    }
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::new(400, error.to_string())
    }
}

/// Runs one search at a time, within limits that no request can change.
pub(crate) struct Solver(Mutex<Limits>);

impl Solver {
    pub fn new(limits: Limits) -> Self {
        let time = limits.time.map_or(LONGEST_SEARCH, |time| time.min(LONGEST_SEARCH));
        Self(Mutex::new(Limits { time: Some(time), ..limits }))
    }

    pub fn run<T>(&self, search: impl FnOnce(&Limits) -> T) -> T {
        search(&self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

pub struct Server {
    listener: TcpListener,
    port: u16,
}

impl Server {
    /// Listens on `port` of 127.0.0.1; on any free one if it is 0.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        Ok(Self { port: listener.local_addr()?.port(), listener })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Serves until the process ends. Each connection has a thread, so an idle one holds up no other.
    pub fn serve(&self, site: &Site) {
        thread::scope(|scope| {
            for stream in self.listener.incoming() {
                let attend =
                    |stream| thread::Builder::new().spawn_scoped(scope, || self.attend(stream, site));
                if stream.and_then(attend).is_err() {
                    thread::sleep(RESPITE);
                }
            }
        });
    }

    fn attend(&self, stream: TcpStream, site: &Site) {
        let mut connection = Connection::new(stream);
        let Some(head) = connection.head() else { return };
        match head.and_then(|head| self.respond(&head, &mut connection, site)) {
            Ok((kind, body)) => connection.reply(200, kind, &body),
            Err(Refusal { status, reason }) => connection.reply(status, "text/plain", &reason),
        }
    }

    fn respond(
        &self,
        head: &Head,
        connection: &mut Connection,
        site: &Site,
    ) -> Result<(&str, String), Refusal> {
        // Another name that resolves to this machine would make the answers readable to its site.
        if !is_loopback(&head.host) {
            return Err(Refusal::new(403, format!("this server answers only at {}", self.url())));
        }
        let from_own_page =
            head.origin.as_ref().map(|origin| origin.strip_prefix("http://") == Some(&head.host));
        match (head.method.as_str(), from_own_page) {
            (_, Some(false)) | ("POST", None) => {
                Err(Refusal::new(403, "this server answers only its own page"))
            }
            ("GET", _) if head.path == "/" => Ok(("text/html", site.page.clone())),
            ("POST", _) => {
                let body = connection.body(head)?;
                let answer = catch_unwind(AssertUnwindSafe(|| site.ask(&head.path, &body)));
                let failed = |_| Refusal::new(500, "gridwright failed at that; its terminal says why");
                Ok(("application/json", answer.map_err(failed)??))
            }
            _ => Err(Refusal::no_route()),
        }
    }
}

/// Any port will do, since a forwarded one differs from ours.
fn is_loopback(host: &str) -> bool {
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    ["127.0.0.1", "localhost", "[::1]"].contains(&with_port.map_or(host, |(name, _)| name))
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};

    use super::*;

    #[test]
    fn neither_panics_nor_idle_connections_use_the_server_up() {
        let server = Server::bind(0).unwrap();
        let address = server.listener.local_addr().unwrap();
        let site = Site::new(String::new(), |route, _| match route {
            "/panic" => panic!("on purpose"),
            _ => Ok(Value::Null),
        });
        thread::spawn(move || server.serve(&site));
        let status = |route: &str| {
            let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), String::new());
            let headers = "Host: localhost\r\nOrigin: http://localhost\r\nContent-Length: 0";
            write!(stream, "POST {route} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
            stream.read_to_string(&mut reply).unwrap();
            reply[9..12].to_owned()
        };
        for _ in 0..40 {
            assert_eq!(status("/panic"), "500");
        }
        let idle: Vec<_> = (0..40).map(|_| TcpStream::connect(address).unwrap()).collect();
        assert_eq!(status("/"), "200");
        // Had the answer waited for them to be given up, the first would be closed by now.
        idle[0].set_nonblocking(true).unwrap();
        assert_eq!(idle[0].peek(&mut [0]).unwrap_err().kind(), io::ErrorKind::WouldBlock);
    }
}
