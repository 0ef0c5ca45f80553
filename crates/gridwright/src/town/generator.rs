//! Random games.

use gridwright_town::generate::{self, PRESETS, Recipe};

use super::{Game, game};
use crate::Error;

/// A family of games: by default an empty 6 × 6 board, 1,000 mostly low tiles, five stars and five bombs.
///
/// A family and a seed give the same game on every platform and in every release.
///
/// ```
/// # use gridwright::town::Generator;
/// let game = Generator::new().size(4, 4).queue(50).weights(&[3, 1]).generate(1)?;
/// assert!(game.start().queue().all(|level| level <= 2));
/// # Ok::<(), gridwright::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    recipe: Recipe,
    rows: usize,
    columns: usize,
    weights: Vec<u32>,
}

impl Default for Generator {
    fn default() -> Self {
        Self::of(Recipe::CLASSIC)
    }
}

impl Generator {
    /// The default family.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each preset's name, with one line on what it is.
    pub fn presets() -> impl Iterator<Item = (&'static str, &'static str)> {
        PRESETS.into_iter().map(|preset| (preset.name, preset.summary))
    }

    /// A family by its name, as in `gridwright town generate --preset`.
    pub fn preset(name: &str) -> Result<Self, Error> {
        Recipe::preset(name).map(Self::of).ok_or_else(|| {
            let names = PRESETS.map(|preset| preset.name).join(", ");
            Error::argument(format!("there is no preset called `{name}`"))
                .with_cure(format!("choose from {names}"))
        })
    }

    /// Sets the board's size.
    pub fn size(self, rows: usize, columns: usize) -> Self {
        Self { rows, columns, ..self }
    }

    /// Sets the board's height alone.
    pub fn rows(self, rows: usize) -> Self {
        Self { rows, ..self }
    }

    /// Sets the board's width alone.
    pub fn columns(self, columns: usize) -> Self {
        Self { columns, ..self }
    }

    /// Sets the length of the queue.
    pub fn queue(mut self, length: usize) -> Self {
        self.recipe.queue = length;
        self
    }

    /// Sets how often each level comes up in the queue, from level 1.
    pub fn weights(self, weights: &[u32]) -> Self {
        Self { weights: weights.to_vec(), ..self }
    }

    /// Sets the number of stars.
    pub fn stars(mut self, stars: u32) -> Self {
        self.recipe.stars = stars;
        self
    }

    /// Sets the number of bombs.
    pub fn bombs(mut self, bombs: u32) -> Self {
        self.recipe.bombs = bombs;
        self
    }

    /// Sets the share of the board, from 0 to 1, that starts with a low building.
    pub fn filled(mut self, share: f64) -> Self {
        self.recipe.filled = share;
        self
    }

    /// Sets the share of the board, from 0 to 1, that starts with level 9, which never merges.
    pub fn walls(mut self, share: f64) -> Self {
        self.recipe.walls = share;
        self
    }

    /// A game under the contest's points, unless a setting is out of range.
    pub fn generate(&self, seed: u64) -> Result<Game, Error> {
        let Recipe { queue, stars, bombs, filled, walls, .. } = self.recipe;
        game::check_counts(queue, stars, bombs)?;
        if self.weights.len() > 9 || self.weights.iter().all(|&weight| weight == 0) {
            return Err(Error::argument("give up to nine weights, not all 0"));
        }
        if ![filled, walls].iter().all(|share| (0.0..=1.0).contains(share)) {
            return Err(Error::argument("a share of the board is from 0 to 1"));
        }
        let (size, weights) = (game::size(self.rows, self.columns)?, generate::weights(&self.weights));
        Ok(Game { inner: Recipe { size, weights, ..self.recipe }.generate(seed) })
    }

    fn of(recipe: Recipe) -> Self {
        Self {
            recipe,
            rows: recipe.size.rows.into(),
            columns: recipe.size.columns.into(),
            weights: recipe.weights.into(),
        }
    }
}
