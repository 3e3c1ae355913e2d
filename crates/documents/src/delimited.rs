//! CSV and TSV.

use std::collections::BTreeMap;

use serde_json::{Number, Value};

use crate::{Document, DocumentError, Sheet};

/// On a tie the later one wins: a comma in a file with tabs or semicolons is a decimal mark.
const DELIMITERS: [u8; 4] = *b"|,;\t";

pub fn read(bytes: &[u8], max_rows: usize) -> Result<Document, DocumentError> {
    let (text, _, false) = encoding_rs::UTF_8.decode(bytes) else {
        return Err(DocumentError("it is not UTF-8 text; save it as CSV UTF-8".into()));
    };
    // Excel's way of naming the delimiter.
    let (delimiter, body) = match text.as_bytes() {
        [b's', b'e', b'p', b'=', delimiter, body @ ..] if matches!(body, [b'\r' | b'\n', ..]) => {
            (*delimiter, body)
        }
        body => (DELIMITERS.into_iter().max_by_key(|&one| fit(body, one)).unwrap_or(b','), body),
    };
    let mut sheet = Sheet::named("CSV");
    for record in records(body, delimiter) {
        sheet.push(record.map_err(DocumentError::damaged)?.iter().map(cell).collect(), max_rows);
    }
    Ok(vec![sheet].into())
}

fn records(body: &[u8], delimiter: u8) -> csv::StringRecordsIntoIter<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(body).into_records()
}

/// How many of the first rows the delimiter splits into one and the same number of cells, and
/// that number.
fn fit(body: &[u8], delimiter: u8) -> Option<(usize, usize)> {
    let mut rows_by_width = BTreeMap::new();
    for record in records(body, delimiter).take(50).flatten().filter(|record| record.len() > 1) {
        *rows_by_width.entry(record.len()).or_insert(0) += 1;
    }
    rows_by_width.into_iter().map(|(width, rows)| (rows, width)).max()
}

/// A number only where nothing is lost by it: `007`, `1.50` and long ids stay text.
fn cell(text: &str) -> Value {
    match text.parse::<Number>() {
        Ok(number) if text.len() <= 15 && number.to_string() == text => number.into(),
        _ => text.into(),
    }
}
