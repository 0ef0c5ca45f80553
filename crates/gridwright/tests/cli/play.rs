//! `play`: what its server refuses. The pages themselves are tested in a browser, from crates/view.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use crate::support::{Scratch, holds};

struct Served {
    child: Child,
    host: String,
}

impl Served {
    fn new(scratch: &Scratch, puzzle: &str) -> Self {
        let mut child = scratch.spawn(&format!("gridwright {puzzle} play --port 0"));
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, host: url.trim_start_matches("http://").trim_end_matches('/').to_owned() }
    }

    /// The status and the body of the reply. `OWN` in `head` stands for the server's host.
    fn send(&self, head: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let head = head.replace("OWN", &self.host).replace('\n', "\r\n");
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn ask(&self, route: &str, body: &str) -> (u16, String) {
        self.send(
            &format!("POST {route} HTTP/1.1\nHost: OWN\nOrigin: http://OWN\nContent-Length: {}", body.len()),
            body,
        )
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn only_its_own_page_on_loopback_is_answered() {
    let scratch = Scratch::new();
    let server = Served::new(&scratch, "town");
    let port = server.host.strip_prefix("127.0.0.1:").unwrap();
    let post = "POST /news HTTP/1.1\nContent-Length: 2\nHost: OWN";
    for (status, head) in [
        (200, "GET /?a HTTP/1.1\nHost: OWN".to_owned()),
        (200, format!("GET / HTTP/1.1\nHost: localhost:{port}")),
        (200, format!("{post}\nOrigin: http://OWN")),
        (403, "GET / HTTP/1.1".to_owned()),
        (200, "GET / HTTP/1.1\nHost: localhost".to_owned()),
        (200, "GET / HTTP/1.1\nHost: [::1]:8080".to_owned()),
        (
            200,
            "POST /news HTTP/1.1\nContent-Length: 2\nHost: localhost:9\nOrigin: http://localhost:9"
                .to_owned(),
        ),
        (403, format!("{post}\nOrigin: http://127.0.0.1:9")),
        (403, "GET / HTTP/1.1\nHost: localhost:80.example".to_owned()),
        (403, format!("GET / HTTP/1.1\nHost: localhost.example:{port}")),
        (403, post.to_owned()),
        (403, format!("{post}\nOrigin: null")),
        (403, format!("{post}\nOrigin: http://OWN.example")),
        (404, "GET /examples/village.game HTTP/1.1\nHost: OWN".to_owned()),
        (400, "nonsense".to_owned()),
    ] {
        assert_eq!(server.send(&head, "{}").0, status, "{head}");
    }
    holds(&scratch.fails(2, &format!("gridwright town play --port {port}")), "listen on port");
}

#[test]
fn requests_are_capped_before_they_are_read() {
    let scratch = Scratch::new();
    let server = Served::new(&scratch, "town");
    let post = "POST /news HTTP/1.1\nHost: OWN\nOrigin: http://OWN";
    assert_eq!(server.send(post, "").0, 411);
    assert_eq!(server.send(&format!("{post}\nCookie: {}", "a".repeat(100_000)), "").0, 431);
    assert_eq!(server.send(&format!("{post}\nContent-Length: {}", (128 << 20) + 1), "").0, 413);
    assert_eq!(server.ask("/news", &format!("{{}}{}", " ".repeat(5 << 20))).0, 200);
}

#[test]
fn a_question_that_makes_no_sense_is_refused_with_a_reason() {
    let scratch = Scratch::new();
    let (town, ghosts) = (Served::new(&scratch, "town"), Served::new(&scratch, "ghosts"));
    let game = |moves| {
        format!(r#"{{"game": "1 2\n0 0\n..\n2\n1 1\n", "points": [1,2,3,4,5,6,7,8,9], "moves": {moves}}}"#)
    };
    let maze = |cells, goals| {
        format!(
            r#"{{"maze": {{"rows": 1, "columns": 2, "cells": "{cells}", "starts": [[0, 0]], "goals": {goals}}}}}"#
        )
    };
    for (server, route, body, reason) in [
        (&town, "/town/open", "{".to_owned(), "EOF"),
        (&town, "/town/open", game("[[3, 0]]"), "a move is"),
        (&town, "/town/open", game("[[0, 131072]]"), "a move is"),
        (&town, "/town/try", game("[]"), "a move is"),
        (&town, "/town/solve", game("[[0, 1], [0, 1]]"), "move 2"),
        (&ghosts, "/ghosts/solve", maze("...", "[[0, 1]]"), "do not fit"),
        (&ghosts, "/ghosts/solve", maze("..", "[]"), "do not fit"),
        (&ghosts, "/ghosts/check", maze("..", "[[7, 7]]"), "off the map"),
        (&ghosts, "/ghosts/read", r#""0 0 0""#.to_owned(), "no maze"),
    ] {
        let (status, text) = server.ask(route, &body);
        assert_eq!(status, 400, "{body}");
        holds(&text, reason);
    }
}
