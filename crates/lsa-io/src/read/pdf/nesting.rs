//! Refuses values that are nested so deeply that the library would run out of stack.

use std::io::Read;

use flate2::bufread::ZlibDecoder;
use memchr::memmem::{find, find_iter};

use crate::read::Problem;

const DEEPEST: usize = 127;

/// Checks each object, also those in compressed streams of objects, which may take `room` bytes.
pub(super) fn check_file(bytes: &[u8], mut room: u64) -> Result<(), Problem> {
    let mut start = 0;
    for end in find_iter(bytes, b"endobj").chain([bytes.len()]) {
        let object = &bytes[std::mem::replace(&mut start, end)..end];
        let (head, stream) = object.split_at(find(object, b"stream").unwrap_or(object.len()));
        check(head)?;
        if let (Some(_), Some(stream)) = (find(head, b"/ObjStm"), stream.strip_prefix(b"stream")) {
            let mut objects = Vec::new();
            // The library will say what is wrong with a damaged one.
            _ = ZlibDecoder::new(stream.trim_ascii_start())
                .take(room + 1)
                .read_to_end(&mut objects);
            room = room.checked_sub(objects.len() as u64).ok_or(Problem::TooExpanded)?;
            check(&objects)?;
        }
    }
    Ok(())
}

/// Checks objects or drawing instructions. Brackets inside a `(string)` do not count.
pub(super) fn check(code: &[u8]) -> Result<(), Problem> {
    let mut depth = 0usize;
    let mut open_strings = 0usize;
    let mut bytes = code.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'(' => open_strings += 1,
            b')' => open_strings = open_strings.saturating_sub(1),
            b'\\' => _ = bytes.next(),
            _ if open_strings > 0 => {}
            b'[' | b'<' if depth == DEEPEST => {
                return Err(Problem::damaged("PDF", "its values are nested too deeply"));
            }
            b'[' | b'<' => depth += 1,
            b']' | b'>' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}
