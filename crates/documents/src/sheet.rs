//! A table of cells, and its Markdown form.

use serde::Serialize;
use serde_json::Value;

use crate::Document;

/// One sheet. Its first row that is not blank is the header, and blank rows are dropped.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sheet {
    pub name: String,
    pub headers: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    /// All rows below the header, kept or not.
    pub row_count: usize,
    pub truncated: bool,
}

impl Sheet {
    pub(crate) fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub(crate) fn push(&mut self, mut row: Vec<Value>, max_rows: usize) {
        while row.pop_if(|cell| text(cell).trim().is_empty()).is_some() {}
        if row.is_empty() {
            return;
        }
        if self.headers.is_empty() {
            self.headers = row.iter().map(text).collect();
            return;
        }
        self.row_count += 1;
        self.truncated = self.row_count > max_rows;
        if !self.truncated {
            self.rows.push(row);
        }
    }

    fn markdown(&self) -> String {
        let shown =
            if self.truncated { format!("showing {} of ", self.rows.len()) } else { String::new() };
        // Markdown hides the cells that lie beyond the header.
        let width = self.rows.iter().map(Vec::len).fold(self.headers.len(), usize::max);
        let mut headers = self.headers.clone();
        headers.resize(width, String::new());
        let mut lines = vec![
            format!("## Sheet: {} ({shown}{} rows)", self.name, self.row_count),
            table_line(headers),
            table_line(vec!["---".to_owned(); width]),
        ];
        lines.extend(self.rows.iter().map(|row| table_line(row.iter().map(text).collect())));
        lines.join("\n")
    }
}

impl From<Vec<Sheet>> for Document {
    fn from(mut sheets: Vec<Sheet>) -> Self {
        sheets.retain(|sheet| !sheet.headers.is_empty());
        let tables: Vec<String> = sheets.iter().map(Sheet::markdown).collect();
        Self { text: tables.join("\n\n"), sheets: Some(sheets), metadata: None }
    }
}

fn text(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn table_line(cells: Vec<String>) -> String {
    let escape = |cell: &String| cell.lines().collect::<Vec<_>>().join(" ").replace('|', "\\|");
    format!("| {} |", cells.iter().map(escape).collect::<Vec<_>>().join(" | "))
}
