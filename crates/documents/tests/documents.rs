//! The samples were written by openpyxl, xlwt, python-docx and ReportLab.

#![expect(clippy::unwrap_used, reason = "a failure here should fail the test")]

use std::path::Path;

use gatewright_documents::{Document, DocumentError, Format, Manuscript, Selection, read, typeset};
use serde_json::json;

const ALL: Selection = Selection { sheet: None, max_rows: 500 };

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)).unwrap()
}

fn sample(name: &str, selection: Selection) -> Result<Document, DocumentError> {
    read(&bytes(name), Format::of(name.as_ref()).unwrap(), selection)
}

#[test]
fn old_and_new_workbooks_give_the_same_table() {
    for name in ["orders.xlsx", "orders.xls"] {
        let document = sample(name, Selection { sheet: Some("orders"), ..ALL }).unwrap();
        assert_eq!(
            document.text.lines().collect::<Vec<_>>(),
            [
                "## Sheet: Orders (2 rows)",
                "| Item | Count | Price | Shipped |",
                "| --- | --- | --- | --- |",
                "| Café \\| large | 3 | 4.5 | 2026-03-02 |",
                "| Tea |  | 2 | 2026-03-02T09:30:00 |",
            ]
        );
        assert_eq!(
            json!(document.sheets.unwrap()[0].rows[1]),
            json!(["Tea", null, 2, "2026-03-02T09:30:00"])
        );
    }
}

#[test]
fn rows_are_capped_and_a_far_corner_costs_one_row() {
    let document = sample("orders.xlsx", Selection { max_rows: 1, ..ALL }).unwrap();
    assert!(document.text.starts_with("## Sheet: Orders (showing 1 of 2 rows)"));
    let sheets = document.sheets.unwrap();
    assert_eq!((sheets.len(), sheets[0].truncated, sheets[0].rows.len()), (2, true, 1));
    assert_eq!(sheets[1].rows[0][16_383], "far");
}

#[test]
fn a_missing_sheet_is_answered_with_those_that_exist() {
    let error = sample("orders.xlsx", Selection { sheet: Some("Sales"), ..ALL }).unwrap_err();
    assert!(error.to_string().ends_with("its sheets are Orders, Corner, Empty"), "{error}");
}

#[test]
fn delimited_files_read_alike_however_they_were_saved() {
    let utf16 =
        "\u{feff}id\tnote\r\n007\ta, b\r\n12\tc\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    for saved in [
        b"id,note\n007,\"a, b\"\n12,c".to_vec(),
        "\u{feff}id;note\r\n007;a, b\r\n;\r\n\r\n12;c;\r\n".into(),
        b"sep=|\nid|note\n007|a, b\n12|c\n".to_vec(),
        utf16.collect(),
    ] {
        let sheet = &read(&saved, Format::Csv, ALL).unwrap().sheets.unwrap()[0];
        assert_eq!(
            json!([sheet.headers, sheet.rows]),
            json!([["id", "note"], [["007", "a, b"], [12, "c"]]])
        );
    }
    assert!(read(b"caf\xe9", Format::Csv, ALL).unwrap_err().to_string().contains("UTF-8"));
}

#[test]
fn a_word_file_keeps_its_paragraphs_and_tables() {
    assert_eq!(
        sample("terms.docx", ALL).unwrap().text,
        "Terms & conditions\n\nPay within 30\tdays.\nThank you.\n\nItem\tPrice\nCafé\t4.50\n\nEnd"
    );
}

#[test]
fn a_pdf_gives_its_text_and_properties_unless_it_is_locked() {
    let document = sample("report.pdf", ALL).unwrap();
    assert_eq!(document.text, "Café sales rose.\n\nSecond page.");
    let metadata = document.metadata.unwrap();
    assert_eq!((&metadata["pages"], &metadata["info"]["Title"]), (&json!(2), &json!("Report")));
    assert!(sample("locked.pdf", ALL).unwrap_err().to_string().contains("password"));
}

#[test]
fn pictures_columns_japanese_and_a_ban_on_printing_do_not_get_in_the_way() {
    assert_eq!(sample("mixed.pdf", ALL).unwrap().text, "Left right\n日本語");
}

#[test]
fn cut_off_files_are_errors() {
    for name in ["orders.xlsx", "orders.xls", "terms.docx", "report.pdf"] {
        for length in [0, 3, 200] {
            let result = read(&bytes(name)[..length], Format::of(name.as_ref()).unwrap(), ALL);
            assert!(result.is_err(), "{name} cut at {length}");
        }
    }
}

#[test]
fn a_typeset_pdf_reads_back_word_for_word() {
    let content = "Zażółć (gęślą) \\ привет, καλημέρα: 5 € “quoted”. ".repeat(70);
    let manuscript = Manuscript {
        content: &content,
        title: Some("Größe"),
        author: Some("Sales"),
        font_size: 12.0,
    };
    let pdf = typeset(manuscript).unwrap();
    assert!(pdf.pages > 1 && pdf.missing.is_empty());

    let document = read(&pdf.bytes, Format::Pdf, ALL).unwrap();
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(words(&document.text), words(&format!("Größe {content}")));
    assert!(document.text.lines().all(|line| line.chars().count() < 100));
    let metadata = document.metadata.unwrap();
    assert_eq!(
        (&metadata["pages"], &metadata["info"]["Author"]),
        (&json!(pdf.pages), &json!("Sales"))
    );

    assert_eq!(
        typeset(Manuscript { content: "a 漢", ..manuscript }).unwrap().missing,
        ['漢'].into()
    );
    assert_eq!(typeset(Manuscript { content: "", title: None, ..manuscript }).unwrap().pages, 1);
    assert!(typeset(Manuscript { font_size: 0.0, ..manuscript }).is_err());
}
