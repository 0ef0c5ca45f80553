//! The readers of contest mazes, course files and YAML instances, and the validator.

#![no_main]

use gridwright::ghosts::{Cases, Puzzle};
use gridwright_fuzz::{ghosts, input, written};

/// A few bytes of YAML can declare a maze that takes seconds to write.
const MOST_CELLS: usize = 10_000;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    gridwright_judge::ghosts::validate(file);
    let mut cases = Cases::new(input(file));
    for puzzle in cases.by_ref().flatten().filter(|puzzle| puzzle.size().0 * puzzle.size().1 <= MOST_CELLS) {
        let texts = [written(|out| puzzle.write_course(out)), written(|out| puzzle.write_yaml(out))];
        for text in texts.into_iter().chain(puzzle.to_contest().map(String::into_bytes)) {
            assert_eq!(Puzzle::read(input(&text)).unwrap(), puzzle);
        }
        ghosts::solve(&puzzle);
    }
    cases.unread();
});
