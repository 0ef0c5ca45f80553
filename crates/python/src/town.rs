//! The town puzzle. A move is its keyword, row and column, counted from 0.

use gridwright::Error;
use gridwright::town::{self, Action, Algorithm, Generator, Move, Options};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::convert::{OrRaise, Source, cell, named, pair, text};
use crate::search::{LimitValues, Searched, search};

type GivenMove = (PyBackedStr, i64, i64);
type ShownMove = (&'static str, u16, u16);
/// The level, the points, and each merge's level and cells.
type ShownEffect = (u8, i64, Vec<(u8, Vec<(u16, u16)>)>);

fn given((keyword, row, column): GivenMove) -> PyResult<Move> {
    let action = Action::ALL.into_iter().find(|action| action.keyword() == &*keyword);
    let unknown = || PyValueError::new_err(format!("a move is PUT, STAR or BOMBER, not {keyword}"));
    Ok(Move { action: action.ok_or_else(unknown)?, cell: cell([row, column])? })
}

fn given_plan(plan: Vec<GivenMove>) -> PyResult<Vec<Move>> {
    plan.into_iter().map(given).collect()
}

fn shown(played: Move) -> ShownMove {
    (played.action.keyword(), played.cell.row, played.cell.column)
}

#[pyfunction]
pub fn town_algorithms() -> Vec<(&'static str, &'static str)> {
    Algorithm::all().map(|algorithm| (algorithm.name(), algorithm.summary())).collect()
}

#[pyfunction]
pub fn read_plan(py: Python, source: Source) -> PyResult<Vec<ShownMove>> {
    Ok(py.detach(|| town::read_plan(source.open()?)).or_raise()?.into_iter().map(shown).collect())
}

/// What is `None` stays as in the preset.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Changes {
    size: Option<[usize; 2]>,
    queue: Option<usize>,
    weights: Option<Vec<u32>>,
    stars: Option<u32>,
    bombs: Option<u32>,
    filled: Option<f64>,
    walls: Option<f64>,
}

impl Changes {
    fn apply(self, generator: Generator) -> Generator {
        let generator = self.size.into_iter().fold(generator, |it, [rows, columns]| it.size(rows, columns));
        let generator = self.queue.into_iter().fold(generator, Generator::queue);
        let generator = self.weights.as_deref().into_iter().fold(generator, Generator::weights);
        let generator = self.stars.into_iter().fold(generator, Generator::stars);
        let generator = self.bombs.into_iter().fold(generator, Generator::bombs);
        let generator = self.filled.into_iter().fold(generator, Generator::filled);
        self.walls.into_iter().fold(generator, Generator::walls)
    }
}

#[pyclass(frozen, eq, module = "gridwright._native")]
#[derive(PartialEq)]
pub struct Game(town::Game);

impl Game {
    fn under(points: &str, game: Result<town::Game, Error>) -> PyResult<Self> {
        Ok(Self(game.or_raise()?.with_points(named(points)?)))
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(board: Vec<Vec<u8>>, queue: &[u8], stars: u32, bombs: u32, points: &str) -> PyResult<Self> {
        Self::under(points, town::Game::new(&board, queue, stars, bombs))
    }

    #[staticmethod]
    fn read(py: Python, source: Source, points: &str) -> PyResult<Self> {
        Self::under(points, py.detach(|| town::Game::read(source.open()?)))
    }

    #[staticmethod]
    fn generate(py: Python, preset: &str, changes: Changes, seed: u64, points: &str) -> PyResult<Self> {
        Self::under(points, py.detach(|| changes.apply(Generator::preset(preset)?).generate(seed)))
    }

    fn points(&self) -> [u32; 9] {
        self.0.points().table()
    }

    fn to_contest(&self) -> PyResult<String> {
        text(|out| self.0.write(out))
    }

    fn solve(
        &self,
        py: Python,
        algorithm: &str,
        evaluation: Option<&str>,
        improve: Vec<GivenMove>,
        limits: LimitValues,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Searched> {
        let evaluation = evaluation.map(named).transpose()?.unwrap_or_default();
        let options =
            Options::new().algorithm(named(algorithm)?).evaluation(evaluation).improve(given_plan(improve)?);
        search(
            py,
            &limits,
            progress,
            |limits| self.0.solve(&options, limits),
            |solution, out| solution.write_json(out),
        )
    }

    fn check(&self, py: Python, plan: Vec<GivenMove>) -> PyResult<i64> {
        let plan = given_plan(plan)?;
        py.detach(|| self.0.check(&plan)).or_raise()
    }

    fn replay(&self, py: Python, plan: Vec<GivenMove>, bound: Option<i64>) -> PyResult<String> {
        let plan = given_plan(plan)?;
        Ok(py.detach(|| self.0.replay_html(&plan, bound, "Town")))
    }
}

use town::Position as Borrowing;

self_cell::self_cell! {
    /// A position with the game that it borrows.
    struct Owning {
        owner: Py<Game>,
        #[covariant]
        dependent: Borrowing,
    }
}

#[pyclass(module = "gridwright._native")]
pub struct Position(Owning);

#[pymethods]
impl Position {
    #[new]
    fn new(game: Py<Game>) -> Self {
        Self(Owning::new(game, |game| game.get().0.start()))
    }

    fn board(&self) -> Vec<Vec<u8>> {
        self.0.borrow_dependent().board()
    }

    fn queue(&self) -> Vec<u8> {
        self.0.borrow_dependent().queue().collect()
    }

    fn stars(&self) -> u32 {
        self.0.borrow_dependent().stars()
    }

    fn bombs(&self) -> u32 {
        self.0.borrow_dependent().bombs()
    }

    fn score(&self) -> i64 {
        self.0.borrow_dependent().score()
    }

    fn legal_moves(&self) -> Vec<ShownMove> {
        self.0.borrow_dependent().legal_moves().map(shown).collect()
    }

    fn play(&mut self, played: GivenMove) -> PyResult<ShownEffect> {
        let played = given(played)?;
        let effect = self.0.with_dependent_mut(|_, position| position.play(played)).or_raise()?;
        let merges =
            effect.merges.into_iter().map(|merge| (merge.level, merge.cells.into_iter().map(pair).collect()));
        Ok((effect.level, effect.points, merges.collect()))
    }
}
