//! Puzzles, games and plans under serde. What is read passes the same checks as what is built.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::ghosts::{Maze, Puzzle};
use crate::town::{Game, Points};
use crate::{Cell, Error};

/// Implements both traits for `$type` by way of `$form`, which has `of` and `build`.
macro_rules! by_way_of {
    ($type:ty, $form:ty) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                <$form>::of(self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$form>::deserialize(deserializer)?.build().map_err(D::Error::custom)
            }
        }
    };
}

by_way_of!(Maze, MazeForm);
by_way_of!(Puzzle, PuzzleForm);
by_way_of!(Game, GameForm);

/// The rows, of `.` and `#`.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct MazeForm(Vec<String>);

impl MazeForm {
    fn of(maze: &Maze) -> Self {
        let text = |row: &[bool]| row.iter().map(|&open| if open { '.' } else { '#' }).collect();
        Self(maze.inner.grid().rows().map(text).collect())
    }

    fn build(self) -> Result<Maze, Error> {
        let (Self(rows), is_mark) = (self, |mark| mark == b'.' || mark == b'#');
        let columns = rows.first().map_or(0, String::len);
        if !rows.iter().all(|row| row.len() == columns && row.bytes().all(is_mark)) {
            return Err(Error::argument("a maze is rows of one length, of `.` and `#`"));
        }
        Maze::new(rows.len(), columns, |cell| {
            rows[usize::from(cell.row)].as_bytes()[usize::from(cell.column)] == b'.'
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Puzzle")]
struct PuzzleForm {
    maze: Maze,
    agents: Vec<AgentForm>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Agent")]
struct AgentForm {
    start: Cell,
    goal: Cell,
}

impl PuzzleForm {
    fn of(puzzle: &Puzzle) -> Self {
        Self {
            maze: puzzle.maze(),
            agents: puzzle.agents().map(|(start, goal)| AgentForm { start, goal }).collect(),
        }
    }

    fn build(self) -> Result<Puzzle, Error> {
        Puzzle::new(self.maze, self.agents.into_iter().map(|agent| (agent.start, agent.goal)))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Game")]
struct GameForm {
    board: Vec<Vec<u8>>,
    queue: Vec<u8>,
    stars: u32,
    bombs: u32,
    points: [u32; 9],
}

impl GameForm {
    fn of(game: &Game) -> Self {
        let start = game.start();
        let (stars, bombs, points) = (start.stars(), start.bombs(), game.points().table());
        Self { board: start.board(), queue: start.queue().collect(), stars, bombs, points }
    }

    fn build(self) -> Result<Game, Error> {
        Ok(Game::new(&self.board, &self.queue, self.stars, self.bombs)?
            .with_points(Points::new(self.points)?))
    }
}

#[cfg(test)]
mod tests {
    use serde::de::DeserializeOwned;

    use super::*;
    use crate::ghosts::Plan;
    use crate::town::Move;

    /// Programs store these forms, so they must never change.
    #[test]
    fn each_form_reads_and_is_written_again() {
        fn keeps<T: Serialize + DeserializeOwned>(text: &str) {
            assert_eq!(serde_json::to_string(&serde_json::from_str::<T>(text).unwrap()).unwrap(), text);
        }
        keeps::<Puzzle>(r#"{"maze":["..#","..."],"agents":[{"start":[0,1],"goal":[1,2]}]}"#);
        keeps::<Plan>(r#"{"paths":[[[0,1],[1,1],[1,2]]]}"#);
        keeps::<Game>(r#"{"board":[[1,0]],"queue":[2],"stars":1,"bombs":0,"points":[1,2,3,4,5,6,7,8,9]}"#);
        keeps::<Move>(r#"{"action":"Bomb","cell":[0,1]}"#);
    }

    #[test]
    fn what_is_no_puzzle_is_refused() {
        let refusal = |text| serde_json::from_str::<Puzzle>(text).unwrap_err().to_string();
        assert!(refusal(r#"{"maze":[".#"],"agents":[{"start":[0,1],"goal":[0,0]}]}"#).contains("on a wall"));
        assert!(refusal(r#"{"maze":["..","."],"agents":[]}"#).contains("one length"));
    }
}
