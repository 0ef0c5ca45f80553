//! Three searches of one maze side by side, layer by layer, as they really ran.

use std::fmt::Write;

use gridwright_base::{Limits, Outcome, Status};
use gridwright_ghosts::{Algorithm, Layer, Plan, Puzzle, trace};
use serde_json::{Value, json};

use super::data::PlayedMaze;
use crate::grouped;
use crate::page::{BOARD, Page, modules, web};

const PAGE: Page = Page {
    body: &[web!("ghosts/lesson.html")],
    modules: &[BOARD, modules!["ghosts/draw.js", "ghosts/lesson.js"]],
    main: r#"import "web/ghosts/lesson.js";"#,
};

// Plain search is hopeless beyond these, and every layer holds a number for each ghost and cell.
const MOST_GHOSTS: usize = 3;
const MOST_CELLS: usize = 1024;

pub struct Lesson<'a> {
    puzzle: &'a Puzzle,
    searches: [Search; 3],
}

struct Search {
    algorithm: Algorithm,
    outcome: Outcome<Plan>,
    layers: Vec<Layer>,
}

impl<'a> Lesson<'a> {
    /// Runs each search within `limits`, unless the puzzle is too large.
    pub fn run(puzzle: &'a Puzzle, limits: &Limits) -> Result<Self, String> {
        let (ghosts, cells) = (puzzle.agents().len(), puzzle.maze().size().area());
        if ghosts > MOST_GHOSTS || cells > MOST_CELLS {
            return Err(format!(
                "--search takes at most {MOST_GHOSTS} ghosts and {MOST_CELLS} cells, not {ghosts} and {cells}"
            ));
        }
        let searches = [Algorithm::Bfs, Algorithm::Bidirectional, Algorithm::Auto].map(|algorithm| {
            let (outcome, layers) = trace(puzzle, algorithm, limits);
            Search { algorithm, outcome, layers }
        });
        Ok(Self { puzzle, searches })
    }

    pub fn html(&self, title: &str) -> String {
        let searches = self.searches.each_ref().map(Search::data);
        PAGE.render(title, &json!({ "maze": PlayedMaze::of(self.puzzle), "searches": searches }))
    }

    /// A line for each search.
    pub fn table(&self) -> String {
        let mut table = String::new();
        let mut line = |[name, answer, layers, states, widest]: [&str; 5]| {
            let _ = writeln!(table, "{name:<14}{answer:>10}{layers:>8}{states:>12}{widest:>14}");
        };
        line(["search", "answer", "layers", "states", "widest layer"]);
        for search in &self.searches {
            let sizes = search.layers.iter().map(|layer| layer.states as usize);
            let [layers, states, widest] =
                [sizes.len(), sizes.clone().sum(), sizes.max().unwrap_or(0)].map(grouped);
            line([search.algorithm.name(), &search.answer(), &layers, &states, &widest]);
        }
        table
    }
}

impl Search {
    fn answer(&self) -> String {
        match (self.outcome.status, self.outcome.value) {
            (Status::Optimal, Some(steps)) => format!("{steps} step{}", if steps == 1 { "" } else { "s" }),
            (Status::Unsolvable, _) => "no plan".to_owned(),
            _ => "stopped".to_owned(),
        }
    }

    fn data(&self) -> Value {
        let layer = |layer: &Layer| {
            json!({
                "fromGoals": layer.from_goals,
                "depth": layer.depth,
                "agents": layer.agents,
                "states": layer.states,
                "presence": layer.presence.iter().map(|counts| counts.values()).collect::<Vec<_>>(),
            })
        };
        json!({
            "name": self.algorithm.name(),
            "answer": self.answer(),
            "makespan": self.outcome.value,
            "layers": self.layers.iter().map(layer).collect::<Vec<_>>(),
        })
    }
}
