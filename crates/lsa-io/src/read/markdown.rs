//! The text of a Markdown file.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::html;

/// Without markup, front matter or the addresses of links. Text stays on its line.
pub(super) fn text(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    let mut text = String::new();
    let mut passed = 0;
    let mut is_metadata = false;
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        let piece = match event {
            Event::Start(Tag::MetadataBlock(_)) | Event::End(TagEnd::MetadataBlock(_)) => {
                is_metadata = !is_metadata;
                continue;
            }
            Event::Text(piece) | Event::Code(piece) if !is_metadata => piece,
            Event::Start(Tag::HtmlBlock) => html::text(&markdown[range.clone()]).into(),
            Event::End(TagEnd::TableCell) => " ".into(),
            Event::InlineHtml(tag) if tag.starts_with("<br") => " ".into(),
            _ => continue,
        };
        let gap = markdown.get(passed..range.start).unwrap_or_default();
        text.extend(gap.matches('\n'));
        passed += gap.len();
        // A block of code brings its own line breaks.
        if markdown.get(passed..range.end) == Some(&piece) {
            text.push_str(&piece);
            passed = range.end;
        } else {
            text.push_str(&piece.replace(['\n', '\r'], " "));
        }
    }
    text
}
