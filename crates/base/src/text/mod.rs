//! The one reader of text: it decodes files as people save them, tells what kind of file each is, and knows
//! where each word stood.

mod error;
mod kind;
mod line;
mod passage;
mod reader;

pub use error::InputError;
pub use kind::{Kind, Notation};
pub use line::{Line, Word};
pub use passage::Passage;
pub use reader::{MAX_FILE_BYTES, Reader};
