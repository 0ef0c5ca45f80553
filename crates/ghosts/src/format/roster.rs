//! Making a puzzle of agents that a file lists by their coordinates.

use gridwright_base::Cell;
use gridwright_base::text::InputError;

use crate::{Agent, Invalid, Maze, Puzzle};

/// `blame` makes an error at the place of the agent with that index, or of the list if there is none. `order`
/// says which coordinate comes first, for a file that fits only the other way round.
pub(super) fn assemble(
    maze: Maze,
    agents: Vec<Agent>,
    order: &str,
    blame: impl FnOnce(Option<usize>, Invalid) -> InputError,
) -> Result<Puzzle, InputError> {
    let fits_exchanged = |Cell { row, column }| maze.is_open(Cell::new(column, row));
    let all_fit_exchanged =
        agents.iter().all(|agent| fits_exchanged(agent.start) && fits_exchanged(agent.goal));
    Puzzle::new(maze, agents).map_err(|invalid| match invalid {
        Invalid::BlockedStart(agent) | Invalid::BlockedGoal(agent) if all_fit_exchanged => {
            let error = blame(Some(agent), invalid);
            let other = error.cure.as_ref().map(|cure| format!("; or else {cure}")).unwrap_or_default();
            error.with_cure(format!("the coordinates fit only when exchanged: {order}{other}"))
        }
        Invalid::BlockedStart(agent)
        | Invalid::BlockedGoal(agent)
        | Invalid::SharedStart(_, agent)
        | Invalid::SharedGoal(_, agent) => blame(Some(agent), invalid),
        Invalid::TooLarge | Invalid::NoAgents | Invalid::TooManyAgents => blame(None, invalid),
    })
}
