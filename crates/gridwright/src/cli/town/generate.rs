//! `gridwright town generate`.

use clap::builder::TypedValueParser;

use crate::Error;
use crate::cli::output::{OutputOption, in_memory};
use crate::cli::{Exit, one_of};
use crate::town::Generator;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The family to start from; the options below change it
    #[arg(long, value_name = "NAME", default_value = "classic", value_parser = presets())]
    preset: String,
    /// Rows of the board
    #[arg(long, value_name = "N")]
    rows: Option<usize>,
    /// Columns of the board
    #[arg(long, value_name = "N")]
    columns: Option<usize>,
    /// Tiles in the queue
    #[arg(long, value_name = "N")]
    queue: Option<usize>,
    /// How often each level comes up in the queue, from level 1, as in 70,20,8,2
    #[arg(long, value_name = "A,B,…", value_delimiter = ',')]
    weights: Option<Vec<u32>>,
    /// Stars to spend
    #[arg(long, value_name = "N")]
    stars: Option<u32>,
    /// Bombs to spend
    #[arg(long, value_name = "N")]
    bombs: Option<u32>,
    /// The share of the board, from 0 to 1, that starts with a low building
    #[arg(long, value_name = "SHARE")]
    filled: Option<f64>,
    /// The share of the board, from 0 to 1, that starts with level 9, which never merges
    #[arg(long, value_name = "SHARE")]
    walls: Option<f64>,
    /// The same seed and options give the same file everywhere
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    output: OutputOption,
}

pub(super) fn presets() -> impl TypedValueParser<Value = String> {
    one_of(Generator::presets(), |preset| preset).map(|(name, _)| name.to_owned())
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Error> {
        let output = self.output.open()?;
        let family = Generator::preset(&self.preset)?;
        let family = self.rows.into_iter().fold(family, Generator::rows);
        let family = self.columns.into_iter().fold(family, Generator::columns);
        let family = self.queue.into_iter().fold(family, Generator::queue);
        let family = self.weights.as_deref().into_iter().fold(family, Generator::weights);
        let family = self.stars.into_iter().fold(family, Generator::stars);
        let family = self.bombs.into_iter().fold(family, Generator::bombs);
        let family = self.filled.into_iter().fold(family, Generator::filled);
        let game = self.walls.into_iter().fold(family, Generator::walls).generate(self.seed)?;
        output.write_whole(&in_memory(|text| game.write(text))).map(|()| Exit::ANSWERED)
    }
}
