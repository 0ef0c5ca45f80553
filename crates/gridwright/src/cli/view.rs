//! What `ghosts view` and `town view` share: where a replay goes, and playing it in the terminal.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gridwright_view::{Replay, Screen};

use super::output::{Output, OutputOption};
use super::{Exit, input, report, signals};
use crate::Error;

const STEPS_A_SECOND: f64 = 6.0;
const LONGEST_REPLAY_SECONDS: f64 = 30.0;
const BETWEEN_FRAMES: Duration = Duration::from_millis(25);

#[derive(clap::Args)]
pub(super) struct ViewOptions {
    /// Write a page (.html), a picture of one step (.svg) or an animation (.gif), in place of the terminal's replay
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show only the board after N steps, in the terminal or as SVG [default for SVG: the last]
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// Steps a second in the terminal [default: 6, or enough to end in 30 seconds]
    #[arg(long, value_name = "N", conflicts_with_all = ["output", "step"], value_parser = clap::value_parser!(u32).range(1..))]
    speed: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Medium {
    Terminal,
    Html,
    Svg,
    Gif,
}

/// An open output, and what it is to hold.
pub(super) struct Stage<'a> {
    options: &'a ViewOptions,
    pub(super) medium: Medium,
    pub(super) output: Output,
}

impl ViewOptions {
    /// Fails before any search if the output could not be written.
    pub(super) fn open(&self, inputs: &[&Path]) -> Result<Stage<'_>, Error> {
        input::refuse_two_standard(inputs)?;
        let medium = self.medium()?;
        if self.step.is_some() && matches!(medium, Medium::Html | Medium::Gif) {
            return Err(Error::argument(
                "--step is for SVG and the terminal; a page or a GIF holds every step",
            ));
        }
        let output = OutputOption { output: self.output.clone() }.open_apart_from(inputs)?;
        Ok(Stage { options: self, medium, output })
    }

    fn medium(&self) -> Result<Medium, Error> {
        let Some(path) = self.output.as_deref().filter(|path| !input::is_standard(path)) else {
            return Ok(Medium::Terminal);
        };
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("html" | "htm") => Ok(Medium::Html),
            Some("svg") => Ok(Medium::Svg),
            Some("gif") => Ok(Medium::Gif),
            _ => Err(Error::argument(format!("cannot tell what to write to {}", path.display()))
                .with_cure("end its name with .html, .svg or .gif")),
        }
    }
}

impl Stage<'_> {
    /// Shows `replay` of the puzzle in the file `source`. An illegal plan is shown too, so it is no failure.
    pub(super) fn show(mut self, replay: &impl Replay, source: &Path) -> Result<Exit, Error> {
        let (step, last) = (self.options.step, replay.steps());
        if let Some(step) = step.filter(|&step| step > last) {
            report::remark(format!("note: there is no step {step}, so this is the last, step {last}"));
        }
        match self.medium {
            Medium::Html => self.output.write_whole(replay.html(&title(source)).as_bytes())?,
            Medium::Svg => self.output.write_whole(replay.svg(step.unwrap_or(last)).as_bytes())?,
            Medium::Gif => self.output.write_whole(&replay.gif())?,
            Medium::Terminal => match step {
                Some(step) => self.output.write(replay.text(screen())(step).as_bytes())?,
                None if io::stdout().is_terminal() && !is_dumb() => self.animate(replay)?,
                None => self.list(replay)?,
            },
        }
        if let Some(fault) = replay.fault() {
            report::remark(format!("the plan is illegal: {fault}"));
        }
        Ok(Exit::ANSWERED)
    }

    /// Draws each frame over the one before.
    fn animate(&mut self, replay: &impl Replay) -> Result<(), Error> {
        let (last, mut frame) = (replay.steps(), replay.text(screen()));
        let usual = STEPS_A_SECOND.max(last as f64 / LONGEST_REPLAY_SECONDS);
        let (speed, started) = (self.options.speed.map_or(usual, f64::from), Instant::now());
        let (mut shown, mut rewind) = (None, String::new());
        while shown != Some(last) && (shown.is_none() || !signals::interrupted()) {
            let step = last.min((started.elapsed().as_secs_f64() * speed) as usize);
            if shown.replace(step) != Some(step) {
                let text = frame(step);
                self.output.write((rewind + &text.replace('\n', "\x1b[K\n")).as_bytes())?;
                rewind = format!("\x1b[{}F", text.lines().count());
            }
            std::thread::sleep(BETWEEN_FRAMES);
        }
        Ok(())
    }

    /// Prints every frame, one under the other.
    fn list(&mut self, replay: &impl Replay) -> Result<(), Error> {
        let mut frame = replay.text(screen());
        for step in (0..=replay.steps()).take_while(|&step| step == 0 || !signals::interrupted()) {
            let gap = if step == 0 { "" } else { "\n" };
            self.output.write(format!("{gap}{}", frame(step)).as_bytes())?;
        }
        Ok(())
    }
}

/// A file's name without its folders, which a page that is passed on should not give away.
pub(super) fn title(source: &Path) -> String {
    match source.file_name().filter(|_| !input::is_standard(source)) {
        Some(name) => name.to_string_lossy().into_owned(),
        None => "standard input".to_owned(),
    }
}

fn screen() -> Screen {
    let unwanted = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    Screen::new(io::stdout().is_terminal() && !unwanted && !is_dumb(), console::Term::stdout().size_checked())
}

fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|terminal| terminal == "dumb")
}
