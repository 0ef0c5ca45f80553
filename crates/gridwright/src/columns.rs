//! Tables as text.

use unicode_width::UnicodeWidthStr;

/// Pads each cell to its column's width: the first `labels` columns on the right, and figures on the left.
/// A column that is empty throughout is left out.
pub(crate) fn padded(rows: &[Vec<String>], labels: usize) -> Vec<Vec<String>> {
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..rows.first().map_or(0, Vec::len)).map(width));
    let pad = |(column, cell): (usize, &String)| {
        let blank = " ".repeat(widths[column] - cell.width());
        if column < labels { format!("{cell}{blank}") } else { format!("{blank}{cell}") }
    };
    let is_used = |&(column, _): &(usize, &String)| widths[column] > 0;
    rows.iter().map(|row| row.iter().enumerate().filter(is_used).map(pad).collect()).collect()
}

/// A table for the terminal, whose first column names the rows.
pub(crate) fn plain(rows: &[Vec<String>]) -> String {
    padded(rows, 1).iter().map(|row| format!("{}\n", row.join("  ").trim_end())).collect()
}
