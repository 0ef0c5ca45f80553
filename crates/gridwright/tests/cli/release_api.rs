//! Holds the library to release 0.1. Every public item is named here with its types, so a break fails to compile.

#![expect(dead_code, reason = "it is enough that these compile")]
#![expect(clippy::type_complexity, reason = "the signatures are spelt out on purpose")]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use gridwright::batch::{Batch, Row, Run};
use gridwright::{
    Cancel, Cell, Error, ErrorKind, Fault, Input, Limits, Place, Progress, Solution, Status, Stop,
};

macro_rules! items {
    ($($item:expr => $type:ty;)*) => { $(let _: $type = $item;)* };
}

macro_rules! traits {
    ($($($type:ty),+ => [$($bounds:tt)+];)*) => { $({
        fn has<T: Debug + Send + Unpin + $($bounds)+>() {}
        $(has::<$type>();)+
    })* };
}

macro_rules! choices {
    ($($choice:ty),+) => { $(
        traits! { $choice => [Plain + Copy + Eq + Display + FromStr<Err = Error>]; }
        items! {
            <$choice>::all().next() => Option<$choice>;
            <$choice>::name => fn($choice) -> &'static str;
            <$choice>::summary => fn($choice) -> &'static str;
        }
    )+ };
}

trait Plain: Clone + Sync + UnwindSafe + RefUnwindSafe {}
impl<T: Clone + Sync + UnwindSafe + RefUnwindSafe> Plain for T {}

type Fallible<T> = Result<T, Error>;
type Out = Vec<u8>;

fn exact<T>(items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    items.collect()
}

fn common(cell: Cell, place: Place, progress: Progress, status: Status) {
    traits! {
        Cell => [Plain + Copy + Default + Ord + Hash];
        Status, Stop, ErrorKind, Progress => [Plain + Copy + Eq];
        Place => [Plain + Eq];
        Fault => [Plain + Eq + std::error::Error];
        Error => [Sync + std::error::Error];
        Cancel => [Plain + Default];
        Limits => [Clone + Sync + Default];
        Input<'static> => [Sized];
    }
    let (Cell { row, column }, Status::Optimal | Status::Feasible | Status::Unsolvable | Status::Unknown) =
        (cell, status);
    items! {
        gridwright::VERSION => &str;
        (row, column) => (u16, u16);
        const { Cell::new(0, 0) } => Cell;
        Cell::new => fn(u16, u16) -> Cell;
        Cell::distance => fn(Cell, Cell) -> u32;
        Cancel::cancel => fn(&Cancel);
        Cancel::is_cancelled => fn(&Cancel) -> bool;
        Status::name => fn(Status) -> &'static str;
        [Stop::Time, Stop::Nodes, Stop::Memory, Stop::Cancelled].map(Stop::name) => [&'static str; 4];
        [ErrorKind::Input, ErrorKind::Argument, ErrorKind::Io] => [ErrorKind; 3];
        Error::kind => fn(&Error) -> ErrorKind;
        Error::cause => fn(&Error) -> &str;
        Error::cure => fn(&Error) -> Option<&str>;
        Error::place => fn(&Error) -> Option<&Place>;
        Error::io_error => fn(&Error) -> Option<&io::Error>;
        (place.file, place.line, place.column, place.text) => (String, usize, usize, String);
        Fault::step => fn(&Fault) -> Option<usize>;
        Input::file => fn(PathBuf) -> Fallible<Input<'static>>;
        Input::text => fn(&'static str) -> Input<'static>;
        Input::reader => fn(String, io::Stdin) -> Input<'static>;
        (progress.best, progress.bound) => (Option<i64>, i64);
        Limits::MAX_THREADS => usize;
        Limits::new => fn() -> Limits;
        Limits::time => fn(Limits, Duration) -> Limits;
        [Limits::nodes, Limits::memory, Limits::seed] => [fn(Limits, u64) -> Limits; 3];
        Limits::threads => fn(Limits, usize) -> Limits;
        Limits::cancel_by => fn(Limits, Cancel) -> Limits;
        Limits::on_progress => fn(Limits, fn(Progress)) -> Limits;
        Limits::time_allowed => fn(&Limits) -> Option<Duration>;
        Limits::threads_allowed => fn(&Limits) -> usize;
        Limits::memory_allowed => fn(&Limits) -> u64;
    }
}

fn solution<Plan>() {
    items! {
        Solution::status => fn(&Solution<Plan>) -> Status;
        Solution::plan => fn(&Solution<Plan>) -> Option<&Plan>;
        [Solution::value, Solution::bound] => [fn(&Solution<Plan>) -> Option<i64>; 2];
        [Solution::reason, Solution::algorithm] => [fn(&Solution<Plan>) -> &str; 2];
        Solution::nodes => fn(&Solution<Plan>) -> u64;
        Solution::elapsed => fn(&Solution<Plan>) -> Duration;
        Solution::stop => fn(&Solution<Plan>) -> Option<Stop>;
    }
}

fn ghosts(puzzle: gridwright::ghosts::Puzzle, plan: gridwright::ghosts::Plan) {
    use gridwright::ghosts::{self, Algorithm, Cases, Format, Generator, Maze, Plan, Plans, Puzzle, Shape};
    choices!(Algorithm, Format, Shape);
    traits! {
        Algorithm, Generator => [Plain + Default];
        Maze, Puzzle, Plan => [Plain + Eq];
        ghosts::Solution => [Plain + Display];
        Cases<'static> => [Iterator<Item = Fallible<Puzzle>>];
        Plans<'static> => [Iterator<Item = Fallible<Option<Plan>>>];
    }
    items! {
        Maze::new => fn(usize, usize, fn(Cell) -> bool) -> Fallible<Maze>;
        Maze::read_map => fn(Input) -> Fallible<Maze>;
        Maze::write_map => fn(&Maze, Out) -> io::Result<()>;
        [Maze::rows, Maze::columns] => [fn(&Maze) -> usize; 2];
        Maze::is_open => fn(&Maze, Cell) -> bool;
        Puzzle::new => fn(Maze, Vec<(Cell, Cell)>) -> Fallible<Puzzle>;
        Puzzle::read => fn(Input) -> Fallible<Puzzle>;
        Puzzle::read_scenario => fn(Maze, Input, Option<usize>) -> Fallible<Puzzle>;
        Puzzle::scatter => fn(Maze, usize, u64) -> Fallible<Puzzle>;
        Puzzle::to_contest => fn(&Puzzle) -> Fallible<String>;
        Puzzle::write_scenario => fn(&Puzzle, Out, &str) -> io::Result<()>;
        Puzzle::maze => fn(&Puzzle) -> Maze;
        exact(puzzle.agents()) => Vec<(Cell, Cell)>;
        Puzzle::solve => fn(&Puzzle, Algorithm, &Limits) -> Solution<Plan>;
        Puzzle::check => fn(&Puzzle, &Plan) -> Result<usize, Fault>;
        Puzzle::sum_of_costs_bound => fn(&Puzzle) -> u64;
        Puzzle::replay_html => fn(&Puzzle, &Plan, Option<i64>, &str) -> String;
        Cases::new => fn(Input<'static>) -> Cases<'static>;
        Plan::new => fn(Vec<Vec<Cell>>) -> Plan;
        exact(plan.paths().clone()) => Vec<&[Cell]>;
        Plan::makespan => fn(&Plan) -> usize;
        Plan::sum_of_costs => fn(&Plan) -> u64;
        Plans::new => fn(Input<'static>) -> Fallible<Plans<'static>>;
        ghosts::Solution::write_json => fn(&Solution<Plan>, Out, &Puzzle) -> io::Result<()>;
        ghosts::Solution::write_plan => fn(&Solution<Plan>, Out, Format, &Puzzle, &str) -> io::Result<()>;
        Generator::new => fn() -> Generator;
        Generator::shape => fn(Generator, Shape) -> Generator;
        Generator::size => fn(Generator, usize, usize) -> Generator;
        Generator::agents => fn(Generator, usize) -> Generator;
        Generator::generate => fn(&Generator, u64) -> Fallible<Puzzle>;
    }
}

fn town(
    position: gridwright::town::Position<'static>,
    effect: gridwright::town::Effect,
    played: gridwright::town::Move,
) {
    use gridwright::town::{
        self, Action, Algorithm, Effect, Evaluation, Game, Generator, Merge, Move, Options, Points, Position,
    };
    choices!(Algorithm, Evaluation);
    traits! {
        Algorithm, Evaluation, Generator, Options => [Plain + Default];
        Game, Effect, Merge => [Plain + Eq];
        Position<'static>, town::Solution => [Plain];
        Points => [Plain + Copy + Eq + Default + FromStr<Err = Error>];
        Action => [Plain + Copy + Ord + Hash];
        Move => [Plain + Copy + Eq + Hash + Display];
    }
    let Move { action: Action::Put | Action::Star | Action::Bomb, cell } = played;
    items! {
        cell => Cell;
        Action::ALL.map(Action::keyword) => [&'static str; 3];
        Game::new => fn(&[Vec<u8>], &[u8], u32, u32) -> Fallible<Game>;
        Game::read => fn(Input) -> Fallible<Game>;
        Game::write => fn(&Game, Out) -> io::Result<()>;
        Game::with_points => fn(Game, Points) -> Game;
        Game::points => fn(&Game) -> Points;
        Game::start => fn(&Game) -> Position<'_>;
        Game::solve => fn(&Game, &Options, &Limits) -> Solution<Vec<Move>>;
        Game::check => fn(&Game, &[Move]) -> Result<i64, Fault>;
        Game::replay_html => fn(&Game, &[Move], Option<i64>, &str) -> String;
        Options::new => fn() -> Options;
        Options::algorithm => fn(Options, Algorithm) -> Options;
        Options::evaluation => fn(Options, Evaluation) -> Options;
        Options::improve => fn(Options, Vec<Move>) -> Options;
        Generator::new => fn() -> Generator;
        Generator::preset => fn(&str) -> Fallible<Generator>;
        Generator::size => fn(Generator, usize, usize) -> Generator;
        Generator::queue => fn(Generator, usize) -> Generator;
        Generator::weights => fn(Generator, &[u32]) -> Generator;
        [Generator::stars, Generator::bombs] => [fn(Generator, u32) -> Generator; 2];
        [Generator::filled, Generator::walls] => [fn(Generator, f64) -> Generator; 2];
        Generator::generate => fn(&Generator, u64) -> Fallible<Game>;
        [Points::CONTEST, Points::GEOMETRIC] => [Points; 2];
        Points::new => fn([u32; 9]) -> Fallible<Points>;
        Points::table => fn(Points) -> [u32; 9];
        (position.board(), exact(position.queue())) => (Vec<Vec<u8>>, Vec<u8>);
        (position.stars(), position.bombs(), position.score()) => (u32, u32, i64);
        position.legal_moves().next() => Option<Move>;
        Position::play => fn(&mut Position<'static>, Move) -> Result<Effect, Fault>;
        (effect.merges[0].level, &effect.merges[0].cells) => (u8, &Vec<Cell>);
        (effect.level, effect.merges, effect.points) => (u8, Vec<Merge>, i64);
        town::read_plan => fn(Input) -> Fallible<Vec<Move>>;
        town::write_plan => fn(Out, &[Move]) -> io::Result<()>;
        town::Solution::moves => fn(&town::Solution) -> &[Move];
        town::Solution::write_json => fn(&town::Solution, Out) -> io::Result<()>;
    }
}

fn batch(row: Row) {
    traits! {
        Batch => [Clone + Sync];
        Run => [Sync];
        Row => [Plain + Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned];
    }
    items! {
        Batch::new => fn(Vec<PathBuf>) -> Batch;
        Batch::agents => fn(Batch, Vec<usize>) -> Batch;
        Batch::algorithms => fn(Batch, Vec<String>) -> Batch;
        Batch::seeds => fn(Batch, Vec<u64>) -> Batch;
        Batch::points => fn(Batch, gridwright::town::Points) -> Batch;
        Batch::limits => fn(Batch, Limits) -> Batch;
        Batch::shard => fn(Batch, usize, usize) -> Batch;
        Batch::open => fn(&Batch, PathBuf) -> Fallible<Run>;
        Run::job_count => fn(&Run) -> usize;
        Run::rows => fn(&Run) -> Vec<Row>;
        Run::summary => fn(&Run) -> String;
        Run::plot => fn(&Run, PathBuf) -> Fallible<()>;
        Run::execute => fn(&Run, fn(&Row)) -> Fallible<()>;
        [row.puzzle, row.file, row.algorithm, row.status, row.version, row.job] => [String; 6];
        [row.map, row.stop, row.best_plan, row.message] => [Option<String>; 4];
        [row.case, row.agents] => [Option<usize>; 2];
        [row.seed, row.nodes] => [u64; 2];
        [row.value, row.bound] => [Option<i64>; 2];
        [row.sum_of_costs, row.node_limit] => [Option<u64>; 2];
        (row.seconds, row.time_limit) => (f64, Option<f64>);
    }
}
