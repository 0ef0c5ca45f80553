//! Random puzzles. A recipe and a seed give the same puzzle on every platform and in every release.

mod hard;
mod mazes;
mod placement;
mod recipe;
#[cfg(test)]
mod tests;

use gridwright_base::{Random, Size};

use crate::{Invalid, MAX_SIDE, Maze, Puzzle};
pub use placement::scenario;
pub use recipe::{Impossible, Recipe, Shape};

/// How many mazes are drawn before a recipe is given up as too small for its ghosts.
const ATTEMPTS: usize = 200;

impl Recipe {
    /// The contest's largest case.
    pub const CONTEST: Self = Self { shape: Shape::Tree, size: Size::new(16, 16), ghosts: 3 };

    /// A puzzle in which no cell is both a start and a goal, as the contest's format needs. For denser
    /// crowds, give [`Self::maze`] to [`scenario`].
    pub fn generate(&self, seed: u64) -> Result<Puzzle, Impossible> {
        if self.size.rows.max(self.size.columns) > MAX_SIDE {
            return Err(Invalid::TooLarge.into());
        }
        let mut random = Random::new(seed);
        // Only a small maze varies enough in its room to be worth drawing often.
        let attempts = ((1 << 20) / self.size.area().max(1)).clamp(2, ATTEMPTS);
        for _ in 0..attempts {
            let maze = mazes::draw(self, &mut random);
            if let Some(agents) = placement::letters(&maze, self, &mut random) {
                return Ok(Puzzle::new(maze, agents)?);
            }
        }
        Err(Impossible::NoRoom(self.ghosts))
    }

    /// A maze alone. It is all wall if a side is below 3.
    pub fn maze(&self, seed: u64) -> Maze {
        mazes::draw(self, &mut Random::new(seed))
    }
}

impl Default for Recipe {
    fn default() -> Self {
        Self::CONTEST
    }
}
