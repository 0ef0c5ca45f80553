//! Whether a file keeps the contest's format. The contest promises nothing more of a game.

use gridwright_base::text::{InputError, Reader};
use gridwright_town::format::{game_text, read_game};

use crate::layout::Layout;

/// Everything that is wrong with `file`, in order; or only why it cannot be read.
pub fn validate(file: &[u8]) -> Vec<InputError> {
    let game = match read_game(Reader::new(file)) {
        Ok(game) => game,
        Err(refusal) => return vec![refusal],
    };
    let mut layout = Layout::new(file);
    let mut reader = Reader::new(file);
    while let Ok(Some(line)) = reader.filled_line() {
        if line.words().all(|word| word.is_number()) {
            layout.start_at(line.number);
            // Some judges' copies open with the number of the test.
            if line.words().count() == 1 {
                layout.expect(line.text.trim());
            }
            break;
        }
    }
    layout.expect(&game_text(&game));
    layout.finish(Vec::new())
}
