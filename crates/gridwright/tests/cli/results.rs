//! What a result says beside its plan: the proof and the history.

use gridwright::ghosts::{Algorithm, Maze, Puzzle};
use gridwright::{Cell, Limits, ProofKind};

use crate::support::{Scratch, json};

fn drawn(rows: &[&str], agents: impl IntoIterator<Item = [(u16, u16); 2]>) -> Puzzle {
    let is_open = |cell: Cell| rows[usize::from(cell.row)].as_bytes()[usize::from(cell.column)] == b'.';
    let agents = agents.into_iter().map(|ends| ends.map(|(row, column)| Cell::new(row, column)).into());
    Puzzle::new(Maze::new(rows.len(), rows[0].len(), is_open).unwrap(), agents).unwrap()
}

fn proof(puzzle: &Puzzle, algorithm: &str) -> (ProofKind, Vec<usize>, Vec<(u16, u16)>) {
    let solution =
        puzzle.solve(algorithm.parse::<Algorithm>().unwrap(), &Limits::new().nodes(3_000_000).threads(1));
    let proof = solution.proof();
    assert_eq!(proof.to_string(), solution.reason());
    (proof.kind, proof.agents.clone(), proof.cells.iter().map(|cell| (cell.row, cell.column)).collect())
}

#[test]
fn a_proof_names_its_agents_and_cells() {
    let walled = drawn(&["..#."], [[(0, 0), (0, 1)], [(0, 1), (0, 3)]]);
    for algorithm in ["auto", "crowd"] {
        assert_eq!(proof(&walled, algorithm), (ProofKind::WalledOff, vec![1], vec![(0, 1), (0, 3)]));
    }
    let facing = drawn(&["..."], [[(0, 0), (0, 2)], [(0, 2), (0, 0)]]);
    assert_eq!(proof(&facing, "crowd"), (ProofKind::Confined, vec![0, 1], vec![(0, 0), (0, 2)]));
    let apart = drawn(&["...", "..."], [[(0, 0), (0, 1)], [(1, 0), (1, 2)]]);
    assert_eq!(proof(&apart, "auto"), (ProofKind::Distance, vec![1], vec![]));
}

#[test]
fn a_history_only_improves_and_ends_with_the_result() {
    let scratch = Scratch::new();
    for (solve, key, sign) in [
        ("ghosts solve --map examples/warehouse.map --scen examples/warehouse.scen", "makespan", -1),
        ("town solve examples/village.game", "score", 1),
    ] {
        let result = json(&scratch.ok(&format!("gridwright {solve} --json --threads 2 --time-limit 60")));
        let history: Vec<gridwright::Milestone> = serde_json::from_value(result["history"].clone()).unwrap();
        for [old, new] in history.array_windows() {
            let merit = |it: &gridwright::Milestone| it.best.map(|best| sign * best);
            assert!(
                old.seconds <= new.seconds
                    && merit(old) <= merit(new)
                    && sign * old.bound >= sign * new.bound
            );
            assert_ne!((old.best, old.bound), (new.best, new.bound));
        }
        let last = history.last().unwrap();
        assert_eq!((last.best, Some(last.bound)), (result[key].as_i64(), result["bound"].as_i64()));
        assert!(history[0].best.is_none() && Some(last.seconds) <= result["seconds"].as_f64());
    }
}
