//! Rows from a CSV file, for a folder without a journal: the first release kept none. pandas, R or a spreadsheet may
//! have saved the file again, with another encoding, separator and way of writing numbers.

use std::path::Path;

use csv::StringRecord;

use super::{Row, export};
use crate::{Error, ErrorKind, Input};

const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// A title, or a spreadsheet's `sep=;`, may stand above the header.
const MAX_LINES_ABOVE: usize = 10;
/// Every release writes these.
const NEEDED: [&str; 8] = ["puzzle", "file", "algorithm", "seed", "status", "value", "seconds", "job"];
const WHOLE_NUMBERS: [&str; 14] = [
    "case",
    "agents",
    "seed",
    "value",
    "bound",
    "sum_of_costs",
    "nodes",
    "node_limit",
    "makespan",
    "sum_of_costs_bound",
    "sum_of_distances",
    "tie_bound",
    "steps",
    "memory_limit",
];
const FRACTIONS: [&str; 4] = ["seconds", "gap_limit", "time_limit", "first_plan_seconds"];
/// How R and pandas may write an empty cell.
const BLANKS: [&str; 4] = ["NA", "<NA>", "NaN", "nan"];

/// The rows of the file at `path`, which need not exist.
pub(super) fn rows(path: &Path) -> Result<Vec<Row>, Error> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    let lines = Input::file(path)?.lines()?;
    parse(&lines).map_err(|cause| {
        Error::new(ErrorKind::Input, format!("cannot resume from {}: {cause}", path.display()))
            .with_cure("mend or move the file, or choose another folder")
    })
}

fn parse(lines: &[String]) -> Result<Vec<Row>, String> {
    if lines.len() <= 1 && export::header().starts_with(lines.concat().as_bytes()) {
        return Ok(Vec::new());
    }
    let (above, (separator, header)) = (lines.iter().take(MAX_LINES_ABOVE).enumerate())
        .find_map(|(above, line)| Some((above, as_header(line)?)))
        .ok_or("it does not have the columns that a batch writes")?;
    let (text, mut rows) = (lines[above + 1..].join("\n"), Vec::new());
    for (record, number) in records(&text, separator).zip(above + 2..) {
        let record = record.map_err(|cause| cause.to_string())?;
        // Anything else was torn by a crash, or is the user's own, such as a line of totals.
        if header.iter().zip(&record).any(|(name, cell)| name == "job" && is_job_name(cell)) {
            rows.push(row(&header, &record).map_err(|cause| format!("in row {number}, {cause}"))?);
        }
    }
    Ok(rows)
}

/// The separator and the columns' names, if this line holds those.
fn as_header(line: &str) -> Option<(char, StringRecord)> {
    SEPARATORS.into_iter().find_map(|separator| {
        let names = records(line, separator).next()?.ok()?;
        let names: StringRecord =
            names.iter().map(|name| name.to_lowercase().replace([' ', '-'], "_")).collect();
        NEEDED.iter().all(|needed| names.iter().any(|name| name == *needed)).then_some((separator, names))
    })
}

fn records(text: &str, separator: char) -> impl Iterator<Item = csv::Result<StringRecord>> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator as u8).trim(csv::Trim::All);
    reader.from_reader(text.as_bytes()).into_records()
}

fn row(header: &StringRecord, record: &StringRecord) -> Result<Row, String> {
    let cells = header.iter().zip(record.iter().chain(std::iter::repeat("")));
    let cells: StringRecord = cells.map(|(name, cell)| plain(name, cell)).collect::<Result<_, _>>()?;
    cells.deserialize(Some(header)).map_err(|cause| cause.to_string())
}

/// A cell as a batch would have written it.
fn plain(column: &str, cell: &str) -> Result<String, String> {
    let (is_whole, is_fraction) = (WHOLE_NUMBERS.contains(&column), FRACTIONS.contains(&column));
    if cell.is_empty() || BLANKS.contains(&cell) {
        return match column {
            "seed" | "seconds" | "nodes" => Err(format!("the column `{column}` has no number")),
            _ => Ok(String::new()),
        };
    }
    if column == "improve" {
        return Ok("true".to_owned());
    }
    if !(is_whole || is_fraction) || cell.parse::<i128>().is_ok() {
        return Ok(cell.replace(char::is_control, " "));
    }
    let dotted = cell.replace(',', ".");
    let may_be_thousands = dotted
        .split_once('.')
        .is_some_and(|(before, after)| before.len() <= 3 && after.len() == 3 && after.parse::<u16>().is_ok());
    match dotted.parse::<f64>() {
        Ok(number) if is_fraction && number.is_finite() => Ok(dotted),
        Ok(_) if may_be_thousands => {
            Err(format!("the {column} `{cell}` may or may not have a mark for thousands"))
        }
        Ok(number) if number.fract() == 0.0 => Ok(match number < 0.0 {
            true => (number as i64).to_string(),
            false => (number as u64).to_string(),
        }),
        _ => Err(format!(
            "the {column} `{cell}` is not a plain {}number",
            if is_whole { "whole " } else { "" }
        )),
    }
}

fn is_job_name(text: &str) -> bool {
    text.strip_prefix('j')
        .is_some_and(|hash| hash.len() == 16 && hash.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "puzzle,file,case,algorithm,seed,status,value,seconds,node_limit,job\n\
                         town,é.game,,auto,3,optimal,56,0.5,1000000,j0123456789abcdef\n";

    fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<Row>, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        rows(file.path()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_file_saved_again_gives_the_same_rows() {
        let clean = read(CLEAN).unwrap();
        assert_eq!((clean.len(), clean[0].value, clean[0].seconds), (1, Some(56), 0.5));
        let german = CLEAN.replace(',', ";").replace("0.5", "0,5").replace("1000000", "1,00E+06");
        for saved in [
            CLEAN.replace(",56,", ",56.0,").replace("1000000", "1.00E+06"),
            format!(",{}", CLEAN.replacen('\n', "\n0,", 1)),
            CLEAN.replace(",,", ",NA,").replace("town", "\"town\"").replace("0.5", "\"0,5\""),
            format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
            format!("sep=;\n{german};;;;;;;;;\ntotal;;;;;;56;;;\n"),
            CLEAN.trim_end().to_owned(),
            format!("My results\n\n{}", CLEAN.replace("node_limit,job", "Node Limit,JOB")),
            format!("{CLEAN}town,b.game,,auto,3,optimal,5,0.5,1,j0123"),
        ] {
            assert_eq!(read(&saved).as_ref(), Ok(&clean), "{saved}");
        }
        let tabbed = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
        assert_eq!(read(tabbed.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), Ok(clean));
    }

    #[test]
    fn a_doubtful_number_is_refused_by_name() {
        for (value, cause) in [("5.680", "thousands"), ("5.5", "whole number"), ("many", "whole number")] {
            let error = read(CLEAN.replace("56,", &format!("{value},"))).unwrap_err();
            assert!(
                error.contains(&format!("row 2, the value `{value}`")) && error.contains(cause),
                "{error}"
            );
        }
    }
}
