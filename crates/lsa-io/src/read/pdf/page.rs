//! Lays out the text of one page, within the limits on expansion and memory.
//!
//! The library sees the file through [`OnePage`]. Left to itself, it lists all pages for each one,
//! compares every two drawn lines, and draws forms within forms without end.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use lsa_core::PAGE_BREAK;
use unpdf::parser::backend::{
    BackendFontInfo, ContentOp, DecodedRun, DecodedText, GlyphAdvance, PageBox, PageContent,
    PageId, PaintedXObject, PdfBackend, PdfMetadataRaw, RawBackend, RawOutlineItem, RawXObject,
    ResourceScope,
};
use unpdf::parser::{LayoutAnalyzer, TextBlock};

use super::nesting;
use crate::read::Problem;

/// A byte of drawing instructions takes as long as this many bytes of text.
const TIME_COST: u64 = 16;
/// And it may take this many bytes of memory.
const MEMORY_COST: u64 = 128;
/// The instructions that build, paint or clip to a shape.
const SHAPES: [&str; 19] = [
    "m", "l", "c", "v", "y", "h", "re", "S", "s", "f", "F", "f*", "B", "B*", "b", "b*", "n", "W",
    "W*",
];

pub(super) struct Page {
    /// With a blank line between paragraphs.
    pub text: String,
    /// Whether it is a scan, is damaged, or is mostly in a font whose letters are unknown.
    pub has_lost_text: bool,
}

/// `room` is what is left of the whole file's limit on expansion.
pub(super) fn read(
    file: &RawBackend,
    id: PageId,
    room: &AtomicU64,
    memory: u64,
) -> Result<Page, Problem> {
    let page = OnePage { file, id, room, memory: memory.into(), refusal: OnceLock::new() };
    let read = Problem::unless_panic("PDF", || {
        let mut layout = LayoutAnalyzer::new(&page).with_ocr_suppression(true);
        let blocks =
            layout.extract_page_blocks(1).map_err(|error| Problem::damaged("PDF", error))?;
        let paragraphs: Vec<_> = blocks.iter().map(TextBlock::text).collect();
        let text = paragraphs.join("\n\n").replace(['\0', PAGE_BREAK], " ");
        let has_lost_text = (text.trim().is_empty() && layout.page_op_counts().image > 0)
            || layout.undecodable_content_streams() > 0
            || layout.suppressed_text_runs() > text.split_whitespace().count();
        Ok(Page { text, has_lost_text })
    });
    match page.refusal.into_inner() {
        Some(problem) => Err(problem),
        None => Ok(read.unwrap_or(Page { text: String::new(), has_lost_text: true })),
    }
}

/// A file as if it had only this page, and no shapes.
struct OnePage<'a> {
    file: &'a RawBackend,
    id: PageId,
    room: &'a AtomicU64,
    /// What the page may still take.
    memory: AtomicU64,
    /// The limit that was passed, after which nothing more is drawn.
    refusal: OnceLock<Problem>,
}

impl OnePage<'_> {
    /// Whether these instructions are within the limits.
    fn may_draw(&self, code: &[u8]) -> bool {
        let take = |from: &AtomicU64, cost: u64, problem| {
            let rest = |left: u64| left.checked_sub(cost * (1 + code.len() as u64));
            from.try_update(Relaxed, Relaxed, rest).map_err(|_| problem)
        };
        let verdict = take(self.room, TIME_COST, Problem::TooMuchDrawing)
            .and_then(|_| take(&self.memory, MEMORY_COST, Problem::OverBudget("page")))
            .and_then(|_| nesting::check(code));
        verdict.map_err(|problem| self.refusal.set(problem)).is_ok()
    }
}

macro_rules! as_the_file_does {
    ($($method:ident($($name:ident: $type:ty),*) -> $output:ty;)*) => {$(
        fn $method(&self, $($name: $type),*) -> $output {
            self.file.$method($($name),*)
        }
    )*};
}

impl PdfBackend for OnePage<'_> {
    fn pages(&self) -> BTreeMap<u32, PageId> {
        [(1, self.id)].into()
    }

    fn decode_content(&self, code: &[u8]) -> unpdf::Result<Vec<ContentOp>> {
        let mut steps = self.file.decode_content(if self.may_draw(code) { code } else { &[] })?;
        steps.retain(|step| !SHAPES.contains(&&*step.operator));
        Ok(steps)
    }

    /// A form is decoded once, but is asked for each time that it is drawn.
    fn xobject(&self, scope: ResourceScope, name: &[u8]) -> Option<PaintedXObject> {
        if self.refusal.get().is_some() {
            return None;
        }
        self.file.xobject(scope, name).filter(|object| match object {
            PaintedXObject::Form(form) => {
                self.may_draw(form.content.as_deref().unwrap_or_default())
            }
            _ => true,
        })
    }

    as_the_file_does! {
        page_fonts(scope: ResourceScope) -> unpdf::Result<Vec<BackendFontInfo>>;
        page_content(page: PageId) -> unpdf::Result<Vec<u8>>;
        page_content_with_losses(page: PageId) -> unpdf::Result<PageContent>;
        decode_text(scope: ResourceScope, font: &[u8], bytes: &[u8]) -> DecodedText;
        decode_run(scope: ResourceScope, font: &[u8], bytes: &[u8]) -> DecodedRun;
        glyph_advances(scope: ResourceScope, font: &[u8], bytes: &[u8]) -> Option<Vec<GlyphAdvance>>;
        is_vertical_font(scope: ResourceScope, font: &[u8]) -> bool;
        metadata() -> PdfMetadataRaw;
        page_box(page: PageId) -> PageBox;
        crop_box(page: PageId) -> PageBox;
        page_rotation(page: PageId) -> u16;
        outline() -> unpdf::Result<Vec<RawOutlineItem>>;
        page_xobjects(page: PageId) -> unpdf::Result<Vec<RawXObject>>;
    }
}
