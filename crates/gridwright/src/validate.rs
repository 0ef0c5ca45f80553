//! Holding a test file to its contest's promises, byte for byte, where reading it forgives much.

use crate::Error;
use crate::ghosts::Puzzle;
use crate::town::Game;

impl Puzzle {
    /// Everything that keeps `file` from being a test of the contest, in order. Errors call it `name`.
    pub fn validate(name: &str, file: &[u8]) -> Vec<Error> {
        gridwright_judge::ghosts::validate(file).into_iter().map(|fault| Error::input(name, fault)).collect()
    }
}

impl Game {
    /// Everything that keeps `file` from being a test of the contest, in order. Errors call it `name`.
    pub fn validate(name: &str, file: &[u8]) -> Vec<Error> {
        gridwright_judge::town::validate(file).into_iter().map(|fault| Error::input(name, fault)).collect()
    }
}
