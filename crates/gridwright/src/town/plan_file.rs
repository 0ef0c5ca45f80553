//! A plan file in either form that `town solve` writes.

use gridwright_base::text::{InputError, Passage, Reader};
use gridwright_ghosts::format::json;
use gridwright_town::format::{self, PlanFile};
use serde::Deserialize;

#[derive(Deserialize)]
struct Json {
    plan: Vec<String>,
}

/// Whether JSON follows, below any title or comment. All is left to be read.
pub(super) fn is_json(reader: &mut Reader) -> Result<bool, InputError> {
    reader.look_ahead(|reader| {
        reader.expect("", |_| true)?;
        Ok(reader.last_line().text.trim_start().starts_with('{'))
    })
}

/// An error means that the file could not be read; a breach of the format is [`PlanFile::fault`].
pub(crate) fn read_plan_file(mut reader: Reader) -> Result<PlanFile, InputError> {
    if !is_json(&mut reader)? {
        return format::read_plan(reader);
    }
    reader.expect("", |_| true)?;
    let passage = Passage::read(&mut reader, |_| false)?;
    let number = passage.line(1).number;
    let Json { plan } = match json::parse(&passage, "a plan") {
        Ok(json) => json,
        Err(error) => {
            let fault =
                error.with_cure("the file must hold one object, whose `plan` lists the lines of a plan");
            return Ok(PlanFile { fault: Some(fault), ..PlanFile::default() });
        }
    };
    // Every move is placed on the line where the object opens.
    let mut plan = format::read_plan(Reader::new(plan.join("\n").as_bytes()))?;
    plan.lines.fill(number as u32);
    plan.fault = plan.fault.map(|fault| InputError { line: number, ..fault });
    Ok(plan)
}
