//! The reader and the checker of certificates. The files are a puzzle and its certificate.

#![no_main]

use gridwright::ghosts::{Algorithm, Certificate, Puzzle};
use gridwright_fuzz::{brief, files, input, written};

/// The checker's work is cells times the last priced time, which may be 65,535.
const MOST_CELLS: usize = 40;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [maze, prices, _] = files(data);
    let Ok(certificate) = Certificate::read(input(prices)) else { return };
    assert_eq!(Certificate::read(input(&written(|out| certificate.write(out)))).unwrap(), certificate);
    if let Ok(puzzle) = Puzzle::read(input(maze))
        && puzzle.size().0 * puzzle.size().1 <= MOST_CELLS
        && let Some(plan) = puzzle.solve(Algorithm::default(), &brief()).plan()
    {
        assert!(certificate.bound(&puzzle).unwrap() <= plan.sum_of_costs());
    }
});
