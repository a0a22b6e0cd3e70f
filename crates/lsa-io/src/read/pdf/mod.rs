//! The text of a PDF file, page by page and in reading order.

mod hyphens;
mod nesting;
mod page;

use std::sync::atomic::AtomicU64;

use rayon::prelude::*;
use unpdf::Error;
use unpdf::parser::backend::{PdfBackend, RawBackend};

use super::Problem;
use super::stream::expansion_limit;
use super::text::Extracted;

pub(super) fn text(bytes: &[u8], memory: u64) -> Result<Extracted, Problem> {
    let room = expansion_limit(bytes.len() as u64);
    nesting::check_file(bytes, room.min(memory))?;
    let (file, pages, is_cut) = Problem::unless_panic("PDF", || {
        let file = RawBackend::load_bytes(bytes).map_err(|error| match error {
            Error::Encrypted | Error::InvalidPassword => Problem::Encrypted,
            other => Problem::damaged("PDF", other),
        })?;
        let pages: Vec<_> = file.pages().into_values().collect();
        let is_cut = pages.is_empty() || file.integrity().pages_incomplete();
        Ok((file, pages, is_cut))
    })?;

    let room = AtomicU64::new(room);
    let memory = memory / rayon::current_num_threads().min(pages.len()).max(1) as u64;
    let read = |&id| page::read(&file, id, &room, memory);
    let pages = pages.par_iter().map(read).collect::<Result<Vec<_>, _>>()?;

    let lost = pages.iter().filter(|page| page.has_lost_text).count();
    let left_out = match pages.iter().position(|page| page.has_lost_text) {
        _ if is_cut => Some(Problem::damaged("PDF", "pages are missing")),
        Some(at) => Some(Problem::UnreadPages { lost, first: at + 1, of: pages.len() }),
        None => None,
    };
    let texts: Vec<_> = pages.into_iter().map(|page| page.text).collect();
    if !texts.iter().any(|text| text.contains(char::is_alphanumeric)) {
        return Err(left_out.filter(|_| is_cut).unwrap_or(Problem::NoText));
    }
    Ok(Extracted { left_out, ..Extracted::of_pages(hyphens::mend(&texts)) })
}
