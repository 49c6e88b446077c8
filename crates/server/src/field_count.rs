//! Counts a request's fields before it is decoded.
//!
//! An empty list entry is two bytes on the wire and dozens in memory, so a limit on bytes alone
//! does not bound what decoding allocates.

use spelld_service::ServiceError;
use spelld_service::limits::MAX_REQUEST_FIELDS;

fn check(fields: usize) -> Result<(), ServiceError> {
    if fields > MAX_REQUEST_FIELDS {
        return Err(ServiceError::OverLimit {
            field: "request",
            limit: MAX_REQUEST_FIELDS,
            unit: "fields and list entries",
        });
    }
    Ok(())
}

/// Refuses JSON with too many values, and otherwise says whether any is `null`.
pub fn survey_json(json: &[u8]) -> Result<bool, ServiceError> {
    let (mut fields, mut has_null, mut in_string) = (0, false, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => _ = bytes.next(),
            (b',' | b'[' | b'{', false) => fields += 1,
            (b'n', false) => has_null = true,
            _ => {}
        }
    }
    check(fields).map(|()| has_null)
}

/// Follows one protobuf message as its bytes arrive.
#[derive(Default)]
pub struct FieldCount {
    /// The numbers of the fields that are messages with lists of their own.
    nested: &'static [u64],
    fields: usize,
    position: u64,
    nested_end: u64,
    varint: u64,
    shift: u32,
    next: Next,
}

#[derive(Clone, Copy, Default)]
enum Next {
    #[default]
    Key,
    Number,
    Length {
        is_nested: bool,
    },
    Bytes(u64),
    /// After a wire type that proto3 lacks, any byte may be a field.
    Unknown,
}

impl FieldCount {
    /// For the requests of the call at `path`.
    pub fn new(path: &str) -> Self {
        let nested: &[u64] = match path.rsplit('/').next().unwrap_or_default() {
            "Correct" | "CorrectBatch" | "CorrectStream" | "Complete" => &[2],
            "Check" | "Fix" | "FixStream" => &[4],
            "Evaluate" | "EvaluateStream" => &[3, 4],
            _ => &[],
        };
        Self {
            nested,
            ..Self::default()
        }
    }

    /// Starts on the next message.
    pub fn restart(&mut self) {
        *self = Self {
            nested: self.nested,
            ..Self::default()
        };
    }

    pub fn read(&mut self, mut data: &[u8]) -> Result<(), ServiceError> {
        while let Some(&byte) = data.first() {
            let mut taken = 1;
            match self.next {
                Next::Unknown => self.fields += 1,
                Next::Bytes(left) => {
                    taken = left.min(data.len() as u64);
                    self.next = Self::skip(left - taken);
                }
                _ => self.read_varint(byte),
            }
            self.position += taken;
            data = &data[taken as usize..];
            check(self.fields)?;
        }
        Ok(())
    }

    fn read_varint(&mut self, byte: u8) {
        self.varint |= u64::from(byte & 0x7f).unbounded_shl(self.shift);
        self.shift = self.shift.saturating_add(7);
        if byte & 0x80 != 0 {
            return;
        }
        let value = self.varint;
        (self.varint, self.shift) = (0, 0);
        self.next = match self.next {
            Next::Key => self.open_field(value >> 3, value & 7),
            Next::Length { is_nested: true } => {
                self.nested_end = (self.position + 1).saturating_add(value);
                Next::Key
            }
            Next::Length { is_nested: false } => Self::skip(value),
            _ => Next::Key,
        };
    }

    fn open_field(&mut self, number: u64, wire_type: u64) -> Next {
        self.fields += 1;
        match wire_type {
            0 => Next::Number,
            1 => Next::Bytes(8),
            2 => Next::Length {
                is_nested: self.position >= self.nested_end && self.nested.contains(&number),
            },
            5 => Next::Bytes(4),
            _ => Next::Unknown,
        }
    }

    fn skip(bytes: u64) -> Next {
        match bytes {
            0 => Next::Key,
            _ => Next::Bytes(bytes),
        }
    }
}
