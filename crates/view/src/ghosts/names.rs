//! What pictures and pages call an agent.

use gridwright_ghosts::Puzzle;

/// The most agents that go by letters, as in the contest format.
pub const LETTERS: usize = 26;

/// A letter among few agents, and the agent's number among many.
pub fn name(puzzle: &Puzzle, agent: usize) -> String {
    match puzzle.agents().len() <= LETTERS {
        true => char::from(b'A' + agent as u8).to_string(),
        false => agent.to_string(),
    }
}
