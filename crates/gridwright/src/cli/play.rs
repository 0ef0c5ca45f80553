//! What `ghosts play` and `town play` share: serving a page and opening it.

use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};
use std::time::Duration;

use gridwright_view::{Opening, Server, served_page};

use super::limits::{parse_seconds, parse_size};
use super::output::Output;
use super::{Exit, report};
use crate::pages::Site;
use crate::town::Points;
use crate::{Error, Limits};

#[derive(clap::Args)]
pub(super) struct PlayOptions {
    /// The port on 127.0.0.1; 0 takes any free one [default: 1601 for ghosts and 2012 for town, if free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the page's address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// The solver's time for one answer, at most 60; the page can choose another
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = parse_seconds)]
    time_limit: Duration,
    /// Memory for the solver, as in 500M or 2GiB [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<u64>,
    /// Seed of the puzzle that is generated when no file is given
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) seed: u64,
}

impl PlayOptions {
    /// Serves until a signal ends the process. A browser keeps games by port, hence a `usual_port`.
    pub(super) fn serve(&self, opening: &Opening, points: Points, usual_port: u16) -> Result<Exit, Error> {
        let port = self.port.unwrap_or(usual_port);
        let server = Server::bind(port).or_else(|cause| match self.port {
            Some(_) => Err(cause),
            None => {
                report::remark(format!(
                    "note: port {port} is taken, and a browser keeps its history by port"
                ));
                Server::bind(0)
            }
        });
        let server = server.map_err(|cause| Error::io("listen on", format!("port {port}"), cause))?;
        Output::open(None)?.write(format!("{}\n", server.url()).as_bytes())?;
        report::remark("Open that address to play. Ctrl-C stops the server; the browser keeps the game.");
        if !self.no_open && io::stdout().is_terminal() {
            open_browser(server.url());
        }
        let site = Site::new(self.memory_limit.into_iter().fold(Limits::new(), Limits::memory));
        let page = served_page(opening, self.time_limit, points);
        server.serve(&page, &|route, body| site.ask(route, body));
        Ok(Exit::ANSWERED)
    }
}

/// The address has been printed, so it does not matter if this fails.
fn open_browser(url: String) {
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    std::thread::spawn(move || {
        Command::new(opener)
            .arg(url)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
    });
}
