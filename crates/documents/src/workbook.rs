//! Excel workbooks.

use std::io::Cursor;

use calamine::{Data, ExcelDateTime, Reader, Sheets, Xls, Xlsx};
use serde_json::{Value, json};

use crate::{Document, DocumentError, Selection, Sheet, archive};

const MAX_COLUMNS: usize = 16_384;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], selection: Selection) -> Result<Document, DocumentError> {
    let mut workbook = if bytes.starts_with(b"PK") {
        archive::open(bytes)?;
        Sheets::Xlsx(Xlsx::new(Cursor::new(bytes)).map_err(DocumentError::damaged)?)
    } else {
        Sheets::Xls(Xls::new(Cursor::new(bytes)).map_err(DocumentError::damaged)?)
    };
    let names = workbook.sheet_names();
    let is_wanted = |name: &&String| {
        selection.sheet.is_none_or(|wanted| wanted.to_lowercase() == name.to_lowercase())
    };
    let mut sheets = Vec::new();
    for name in names.iter().filter(is_wanted) {
        let sheet = read_sheet(&mut workbook, name, selection.max_rows);
        sheets.push(sheet.map_err(DocumentError::damaged)?);
    }
    if let (Some(wanted), []) = (selection.sheet, sheets.as_slice()) {
        let names = names.join(", ");
        return Err(DocumentError(format!("it has no sheet {wanted:?}; its sheets are {names}")));
    }
    Ok(Document { metadata: Some(json!({"sheetNames": names})), ..sheets.into() })
}

fn read_sheet(
    workbook: &mut Workbook,
    name: &str,
    max_rows: usize,
) -> Result<Sheet, calamine::Error> {
    let mut sheet = Sheet::named(name);
    let Sheets::Xlsx(workbook) = workbook else {
        for row in workbook.worksheet_range(name)?.rows() {
            sheet.push(row.iter().cloned().map(value).collect(), max_rows);
        }
        return Ok(sheet);
    };
    // Cell by cell, because one stray cell in a far corner makes the whole range take gigabytes.
    let mut cells = match workbook.worksheet_cells_reader(name) {
        Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(sheet),
        cells => cells?,
    };
    let (mut row, mut row_number) = (Vec::new(), 0);
    while let Some(cell) = cells.next_cell()? {
        let (number, column) = cell.get_position();
        if number != row_number {
            sheet.push(std::mem::take(&mut row), max_rows);
            row_number = number;
        }
        row.resize(row.len().max(MAX_COLUMNS.min(column as usize)), Value::Null);
        row.push(value(cell.get_value().clone().into()));
    }
    sheet.push(row, max_rows);
    Ok(sheet)
}

fn value(cell: Data) -> Value {
    match cell {
        Data::Empty => Value::Null,
        Data::Bool(truth) => truth.into(),
        Data::Int(number) => number.into(),
        Data::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            (number as i64).into()
        }
        Data::Float(number) => number.into(),
        Data::DateTime(moment) => date_text(moment).into(),
        other => other.to_string().into(),
    }
}

/// ISO 8601 in place of Excel's count of days.
fn date_text(moment: ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        let sign = if moment.as_f64() < 0.0 { "-" } else { "" };
        let seconds = (moment.as_f64().abs() * 86_400.0).round() as u64;
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match (hour, minute, second) {
        (0, 0, 0) => date,
        _ => format!("{date}T{hour:02}:{minute:02}:{second:02}"),
    }
}
