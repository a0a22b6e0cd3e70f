/// What ends a page or a slide in a text, as in `pdftotext`'s output: a form feed.
pub const PAGE_BREAK: char = '\x0c';

/// Gives the page on which the first word of `text` stands, and moves `page` past all of it.
pub fn turn_pages(page: &mut u32, text: &str) -> u32 {
    let breaks = |text: &str| text.matches(PAGE_BREAK).count() as u32;
    let (space, words) = text.split_at(text.len() - text.trim_start().len());
    let first = page.saturating_add(breaks(space));
    *page = first.saturating_add(breaks(words));
    first
}
