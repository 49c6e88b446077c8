//! Every byte of a stream is in one record, and an edited field reads back as it was meant.
#![no_main]

use libfuzzer_sys::fuzz_target;
use spelld_fuzz::text::insert;
use spelld_input::{Field, Record, Records};

fn read(stream: &[u8], field: Field) -> Vec<Record> {
    let Ok(records) = Records::new(stream, field) else {
        return Vec::new();
    };
    let records: Vec<_> = records.map(Result::unwrap).collect();
    assert!(records.iter().flat_map(|record| &record.bytes).eq(stream));
    records
}

fuzz_target!(|stream: &[u8]| {
    for (column, has_header) in [("text", true), ("2", true), ("1", false), ("2", false)] {
        for record in read(stream, Field::Csv { column, has_header }) {
            if let Ok(Some(cell)) = &record.field {
                let (_, edited) = insert(cell, &record.bytes, "é");
                assert_eq!(edited.len(), record.bytes.len() + "é".len());
                insert(cell, &record.bytes, ",;\"");
            }
        }
    }
    for field in ["text", "a.b"].map(Field::JsonLines) {
        for record in read(stream, field) {
            if let Ok(Some(value)) = &record.field {
                let (text, edited) = insert(value, &record.bytes, "é\"\\");
                let again = read(&edited, field).remove(0).field.unwrap().unwrap();
                assert_eq!(again.text(), text);
            }
        }
    }
});
