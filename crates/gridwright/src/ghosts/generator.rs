//! Random puzzles.

use gridwright_ghosts::generate::{self, Recipe};

use super::{Maze, Puzzle, Shape, puzzle};
use crate::Error;

/// A family of puzzles: by default the contest's, with three ghosts in a tree of 16 × 16 cells.
///
/// A family and a seed give the same puzzle on every platform and in every release.
///
/// ```
/// # use gridwright::ghosts::Generator;
/// let puzzle = Generator::new().shape("halls".parse()?).size(32, 32).agents(20).generate(1)?;
/// assert_eq!(puzzle.agents().len(), 20);
/// # Ok::<(), gridwright::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    recipe: Recipe,
    rows: usize,
    columns: usize,
}

impl Default for Generator {
    fn default() -> Self {
        let recipe = Recipe::CONTEST;
        Self { recipe, rows: recipe.size.rows.into(), columns: recipe.size.columns.into() }
    }
}

impl Generator {
    /// The default family.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the kind of maze.
    pub fn shape(mut self, shape: Shape) -> Self {
        self.recipe.shape = shape;
        self
    }

    /// Sets the maze's size, border included.
    pub fn size(self, rows: usize, columns: usize) -> Self {
        Self { rows, columns, ..self }
    }

    /// Sets the number of agents.
    pub fn agents(mut self, agents: usize) -> Self {
        self.recipe.ghosts = agents;
        self
    }

    /// A puzzle in which no cell is both a start and a goal, unless the maze has no room for one.
    pub fn generate(&self, seed: u64) -> Result<Puzzle, Error> {
        self.recipe()?.generate(seed).map(|inner| Puzzle { inner }).map_err(Error::argument)
    }

    /// The puzzle with the longest answer that `rounds` of small changes to [`Self::generate`]'s lead to.
    /// The family must keep the contest's promises.
    pub fn generate_hard(&self, seed: u64, rounds: usize) -> Result<Puzzle, Error> {
        self.recipe()?.generate_hard(seed, rounds).map(|inner| Puzzle { inner }).map_err(Error::argument)
    }

    /// A maze alone, of at least 3 × 3 cells.
    pub fn generate_maze(&self, seed: u64) -> Result<Maze, Error> {
        if self.rows.min(self.columns) < 3 {
            return Err(Error::argument("a maze needs at least 3 rows and 3 columns, its border included"));
        }
        Ok(Maze { inner: self.recipe()?.maze(seed) })
    }

    fn recipe(&self) -> Result<Recipe, Error> {
        Ok(Recipe { size: puzzle::size(self.rows, self.columns)?, ..self.recipe })
    }
}

impl Puzzle {
    /// Places `agents` agents on `maze` at random, as a MovingAI scenario does.
    pub fn scatter(maze: Maze, agents: usize, seed: u64) -> Result<Self, Error> {
        generate::scenario(maze.inner, agents, seed).map(|inner| Self { inner }).map_err(Error::argument)
    }
}
