//! A plan file in either form that `town solve` writes.

use gridwright_base::text::{InputError, Line, Reader};
use gridwright_town::format::{self, PlanFile};
use serde::Deserialize;

#[derive(Deserialize)]
struct Json {
    plan: Vec<String>,
}

/// Looks at the first line that is not blank, and leaves it to be read.
pub(super) fn is_json(reader: &mut Reader) -> Result<bool, InputError> {
    let Some(first) = reader.filled_line()? else { return Ok(false) };
    let is_json = first.text.trim_start().starts_with('{');
    reader.put_back();
    Ok(is_json)
}

/// An error means that the file could not be read; a breach of the format is [`PlanFile::fault`].
pub(crate) fn read_plan_file(mut reader: Reader) -> Result<PlanFile, InputError> {
    if !is_json(&mut reader)? {
        return format::read_plan(reader);
    }
    let number = reader.last_line().number;
    let mut text = String::new();
    while let Some(line) = reader.line()? {
        text.extend([line.text, "\n"]);
    }
    let Json { plan } = match serde_json::from_str(&text) {
        Ok(json) => json,
        Err(error) => {
            let index = error.line().clamp(1, text.lines().count()) - 1;
            let line = Line { number: number + index, text: text.lines().nth(index).unwrap_or_default() };
            let fault = crate::input::json_error(line, &error)
                .with_cure("the file must hold one object, whose `plan` lists the lines of a plan");
            return Ok(PlanFile { fault: Some(fault), ..PlanFile::default() });
        }
    };
    // Every move is placed on the line where the object opens.
    let mut plan = format::read_plan(Reader::new(plan.join("\n").as_bytes()))?;
    plan.lines.fill(number as u32);
    plan.fault = plan.fault.map(|fault| InputError { line: number, ..fault });
    Ok(plan)
}
