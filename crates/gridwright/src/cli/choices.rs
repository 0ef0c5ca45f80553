//! Options that take one of some names.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// Parses one of `choices` by name. `describe` gives the name, and the line that `--help` shows beside it.
pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = T>,
    describe: fn(T) -> (&'static str, &'static str),
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<T> = choices.into_iter().collect();
    let values = choices
        .iter()
        .map(|&choice| describe(choice))
        .map(|(name, line)| PossibleValue::new(name).help(line));
    PossibleValuesParser::new(values).try_map(move |name| {
        choices.iter().copied().find(|&choice| describe(choice).0 == name).ok_or("there is no such choice")
    })
}
