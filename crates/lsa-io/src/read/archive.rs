//! Zip archives, which .xlsx and .npz files are.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::Problem;
use super::stream::{expansion_limit, too_expanded};

/// Opens an archive whose members are whole, and together within the limit on expansion
/// and within `most` bytes.
pub(super) fn open<'a>(
    bytes: &'a [u8],
    format: &'static str,
    most: u64,
) -> Result<ZipArchive<Cursor<&'a [u8]>>, Problem> {
    let damaged = |error| Problem::damaged(format, error);
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut room = expansion_limit(bytes.len() as u64);
    let mut total = 0;
    for index in 0..archive.len() {
        // The sizes that an archive declares need not be true.
        let mut member = archive.by_index(index).map_err(damaged)?.take(room + 1);
        let len = io::copy(&mut member, &mut io::sink()).map_err(|error| damaged(error.into()))?;
        room = room.checked_sub(len).ok_or_else(too_expanded)?;
        total += len;
        if total > most {
            return Err(Problem::OverBudget("file"));
        }
    }
    Ok(archive)
}
