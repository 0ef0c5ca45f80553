//! The server behind a page for playing.
//!
//! It listens on loopback, and answers only requests that name it as their host and, if they ask anything,
//! come from its own page. It keeps no game and opens no file: each question carries all that it needs.

mod http;

use std::io;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;
use std::time::Duration;

use self::http::{Connection, Head};
use crate::Refusal;

/// The pause after a connection could not be taken, which means that too many are open.
const RESPITE: Duration = Duration::from_millis(50);

/// Gives the JSON that answers a question sent to a route.
type Ask<'a> = &'a (dyn Fn(&str, &[u8]) -> Result<String, Refusal> + Sync);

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
    pub fn serve(&self, page: &str, ask: Ask) {
        thread::scope(|scope| {
            for stream in self.listener.incoming() {
                let attend = |stream| {
                    thread::Builder::new().spawn_scoped(scope, move || self.attend(stream, page, ask))
                };
                if stream.and_then(attend).is_err() {
                    thread::sleep(RESPITE);
                }
            }
        });
    }

    fn attend(&self, stream: TcpStream, page: &str, ask: Ask) {
        let mut connection = Connection::new(stream);
        let Some(head) = connection.head() else { return };
        match head.and_then(|head| self.respond(&head, &mut connection, page, ask)) {
            Ok((kind, body)) => connection.reply(200, kind, &body),
            Err(Refusal { status, reason }) => connection.reply(status, "text/plain", &reason),
        }
    }

    fn respond(
        &self,
        head: &Head,
        connection: &mut Connection,
        page: &str,
        ask: Ask,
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
            ("GET", _) if head.path == "/" => Ok(("text/html", page.to_owned())),
            ("POST", _) => {
                let body = connection.body(head)?;
                let answer = catch_unwind(AssertUnwindSafe(|| ask(&head.path, &body)));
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
        let ask = |route: &str, _: &[u8]| match route {
            "/panic" => panic!("on purpose"),
            _ => Ok(String::new()),
        };
        thread::spawn(move || server.serve("", &ask));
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
