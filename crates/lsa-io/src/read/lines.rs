//! Checked lines of text, whichever way they end.

use std::io::BufRead;
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE};

use super::stream::{self, Bytes};
use super::{Encoding, Place, Problem, ReadError};

/// The longest line, paragraph or file that can be one record.
const MAX_RECORD: usize = 1 << 30;
/// A record is copied while it is parsed and counted, and the next is read meanwhile.
const RECORD_COPIES: u64 = 8;

pub(super) struct Lines {
    bytes: Bytes,
    pub place: Place,
    /// The encoding that is being converted from, whose decoder marks errors with U+FFFD.
    converted: Option<&'static encoding_rs::Encoding>,
    /// Whether it starts with a byte-order mark.
    pub has_mark: bool,
    /// The number of the last line given.
    pub number: u64,
    after_return: bool,
    /// The most bytes that one record may have.
    pub longest: usize,
    /// The bytes that the whole job may take.
    pub memory: u64,
    /// Whether the text came from pages or slides.
    pub has_pages: bool,
}

impl Lines {
    pub fn open(place: &Place, encoding: Option<Encoding>) -> Result<Self, ReadError> {
        Self::new(stream::open(place)?, place, encoding)
    }

    /// The lines of the text that was made from a whole file.
    pub fn of_text(text: String, place: &Place) -> Result<Self, ReadError> {
        Self::new(Box::new(std::io::Cursor::new(text)), place, None)
    }

    fn new(mut bytes: Bytes, place: &Place, encoding: Option<Encoding>) -> Result<Self, ReadError> {
        let start = bytes.fill_buf().map_err(|error| place.error(error))?;
        let marked = encoding_rs::Encoding::for_bom(start).map(|(encoding, _)| encoding);
        let converted =
            marked.or(encoding.map(|named| named.0)).filter(|&used| used != encoding_rs::UTF_8);
        let bytes =
            if marked.or(converted).is_some() { stream::decode(bytes, converted) } else { bytes };
        let has_mark = marked.is_some();
        Ok(Self {
            bytes,
            place: place.clone(),
            converted,
            has_mark,
            number: 0,
            after_return: false,
            longest: MAX_RECORD,
            memory: u64::MAX,
            has_pages: false,
        })
    }

    /// Refuses records that would not fit in so many bytes of memory.
    pub fn within(self, memory: u64) -> Self {
        let longest = (memory / RECORD_COPIES).clamp(1 << 20, MAX_RECORD as u64) as usize;
        Self { longest, memory, ..self }
    }

    /// The error for a record beyond [`longest`](Self::longest).
    pub fn too_long(&self) -> ReadError {
        self.error(match self.longest {
            MAX_RECORD => Problem::TooLong(MAX_RECORD),
            _ => Problem::OverBudget("record"),
        })
    }

    pub fn encoding(&self) -> &'static encoding_rs::Encoding {
        self.converted.unwrap_or(encoding_rs::UTF_8)
    }

    /// How the last line given ended.
    pub fn ending(&mut self) -> Result<&'static str, ReadError> {
        if !self.after_return {
            return Ok("\n");
        }
        Ok(if self.peek()?.starts_with(b"\n") { "\r\n" } else { "\r" })
    }

    /// What comes next, without consuming it.
    pub fn peek(&mut self) -> Result<&[u8], ReadError> {
        self.bytes.fill_buf().map_err(|error| self.place.at(self.number + 1).error(error))
    }

    /// The error of the last line given.
    pub fn error(&self, problem: Problem) -> ReadError {
        self.place.at(self.number).error(problem)
    }

    /// The next line without its LF, CRLF or CR.
    pub fn next_line(&mut self) -> Result<Option<String>, ReadError> {
        let mut line = String::new();
        Ok(self.read_line(&mut line)?.then_some(line))
    }

    /// [`next_line`](Self::next_line) into a buffer; `false` at the end. A line that cannot be
    /// decoded is an error, and is in the buffer as far as it can be.
    pub fn read_line(&mut self, buffer: &mut String) -> Result<bool, ReadError> {
        if std::mem::take(&mut self.after_return) && self.peek()?.starts_with(b"\n") {
            self.bytes.consume(1);
        }
        let mut line = std::mem::take(buffer).into_bytes();
        line.clear();
        let end = loop {
            let bytes = self.peek()?;
            let len = memchr::memchr3(b'\n', b'\r', 0, bytes).unwrap_or(bytes.len());
            let end = bytes.get(len).copied();
            line.extend_from_slice(&bytes[..len]);
            self.bytes.consume(len + usize::from(end.is_some()));
            if end.is_some() || len == 0 || line.len() > self.longest {
                break end;
            }
        };
        if end.is_none() && line.is_empty() {
            return Ok(false);
        }
        self.number += 1;
        self.after_return = end == Some(b'\r');
        if end == Some(0) {
            return Err(self.error(Problem::Binary));
        }
        if line.len() > self.longest {
            return Err(self.too_long());
        }
        let is_valid;
        (*buffer, is_valid) = match String::from_utf8(line) {
            Ok(line) => (line, true),
            Err(error) => (String::from_utf8_lossy(error.as_bytes()).into(), false),
        };
        // UTF-16 can hold that mark itself, and gives it for an emoji that a program cut in half.
        let marks_errors = self.converted.is_some_and(|from| ![UTF_16LE, UTF_16BE].contains(&from));
        match is_valid && !(marks_errors && buffer.contains('\u{fffd}')) {
            true => Ok(true),
            false => {
                Err(self
                    .error(Problem::Encoding(self.converted.map_or("UTF-8", |from| from.name()))))
            }
        }
    }
}

/// The lines of a list, such as stop words or labels, trimmed and without blank ones at the end;
/// and how many there are with those.
pub fn read_lines(
    path: &Path,
    encoding: Option<Encoding>,
) -> Result<(Vec<String>, usize), ReadError> {
    let mut lines = Lines::open(&Place::of(path), encoding)?;
    let mut list = Vec::<String>::new();
    while let Some(line) = lines.next_line()? {
        list.push(line.trim().into());
    }
    list.truncate(list.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
    Ok((list, lines.number as usize))
}
