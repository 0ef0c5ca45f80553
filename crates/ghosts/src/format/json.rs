//! JSON, with the place of any error.

use gridwright_base::text::{InputError, Passage};
use serde::de::DeserializeOwned;

/// `what` names the text in an error, as in "a plan".
pub fn parse<T: DeserializeOwned>(passage: &Passage, what: &str) -> Result<T, InputError> {
    serde_json::from_str(passage.text.trim_end()).map_err(|error| {
        let (line, message) = (passage.line(error.line()), error.to_string());
        let column = line.text.char_indices().take_while(|&(byte, _)| byte < error.column()).count();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        line.error(column.max(1), format!("this is not {what} in JSON: {cause}"))
    })
}
