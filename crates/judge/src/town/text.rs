//! Games as the programs under test get them.

use gridwright_town::Game;
use gridwright_town::format::write_game;

/// A game as its file.
pub fn text_of(game: &Game) -> String {
    let mut file = Vec::new();
    write_game(game, &mut file).expect("memory takes any write");
    String::from_utf8(file).expect("a game is written in ASCII")
}
