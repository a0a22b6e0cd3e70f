//! Word and OpenDocument texts, PowerPoint slides and e-books. Each is a zip archive of XML.

use std::collections::HashMap;
use std::io::{Cursor, read_to_string};

use lsa_core::PAGE_BREAK;
use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use super::xml::{self, Markup};
use crate::read::text::Extracted;
use crate::read::{InputFormat, Problem, archive, html};

/// A `Fallback` repeats a text box for older programs, and a `moveFrom` is where text used to be.
const OFFICE: Markup = Markup {
    text: &["t"],
    hidden: &["Fallback", "moveFrom", "pPr", "fld"],
    paragraphs: &["p"],
    spaces: &["tab", "br", "cr"],
    pages: &["lastRenderedPageBreak"],
};

const OPEN_DOCUMENT: Markup = Markup {
    text: &["p", "h"],
    hidden: &["tracked-changes", "annotation", "note-citation", "binary-data", "notes"],
    paragraphs: &["p", "h"],
    spaces: &["s", "tab", "line-break"],
    pages: &["page", "soft-page-break"],
};

/// Slides are pages. A text has pages if the marks that its program left agree with their count.
pub(in crate::read) fn text(
    bytes: &[u8],
    format: InputFormat,
    memory: u64,
) -> Result<Extracted, Problem> {
    let (name, read): (_, fn(&mut Package) -> _) = match format {
        InputFormat::Docx => (".docx", word),
        InputFormat::Pptx => (".pptx", slides),
        InputFormat::Epub => (".epub", book),
        _ => ("OpenDocument", open_document),
    };
    let text: String =
        read(&mut Package { archive: archive::open(bytes, name, memory / 3)?, name })?;
    Ok(match text.contains(PAGE_BREAK) && format != InputFormat::Epub {
        true => Extracted::of_pages(text.split_terminator(PAGE_BREAK)),
        false => Extracted { text, ..Extracted::default() },
    })
}

fn open_document(package: &mut Package) -> Result<String, Problem> {
    let text = package.text("content.xml", &OPEN_DOCUMENT)?;
    // Slides end in a break, and the last page of a text does not.
    if text.ends_with(PAGE_BREAK) {
        return Ok(text);
    }
    let counts = package.attributes("meta.xml", "document-statistic", [":page-count"]);
    Ok(paged_if_right(text, &counts.unwrap_or_default().concat().concat()))
}

fn word(package: &mut Package) -> Result<String, Problem> {
    const PAGES: Markup = Markup { text: &["Pages"], ..OFFICE };
    let count = package.text("docProps/app.xml", &PAGES).unwrap_or_default();
    let mut text = paged_if_right(package.text("word/document.xml", &OFFICE)?, &count);
    for part in ["word/footnotes.xml", "word/endnotes.xml"] {
        if package.archive.index_for_name(part).is_some() {
            text += &package.text(part, &OFFICE)?.replace(PAGE_BREAK, "");
        }
    }
    Ok(text)
}

/// Programs mark only some of the breaks in some files, and no page is better than a wrong one.
fn paged_if_right(text: String, count: &str) -> String {
    match count.trim().parse() == Ok(text.matches(PAGE_BREAK).count() + 1) {
        true => text,
        false => text.replace(PAGE_BREAK, ""),
    }
}

fn slides(package: &mut Package) -> Result<String, Problem> {
    let files =
        package.attributes("ppt/_rels/presentation.xml.rels", "Relationship", ["Id", "Target"])?;
    let order = package.attributes("ppt/presentation.xml", "sldId", [":id"])?;
    in_order(files, order, "ppt/")
        .map(|slide| Ok(format!("{}{PAGE_BREAK}", package.text(&slide, &OFFICE)?)))
        .collect()
}

fn book(package: &mut Package) -> Result<String, Problem> {
    let roots = package.attributes("META-INF/container.xml", "rootfile", ["full-path"])?;
    let [root] = roots.into_iter().next().unwrap_or_default();
    let files = package.attributes(&root, "item", ["id", "href"])?;
    let order = package.attributes(&root, "itemref", ["idref"])?;
    let folder = &root[..root.rfind('/').map_or(0, |last| last + 1)];
    in_order(files, order, folder)
        .map(|chapter| Ok(html::text(&package.part(&chapter)?) + "\n\n"))
        .collect()
}

/// The paths of the `files` that the `order` names by their ids. Each comes once, so that a
/// small file cannot ask for a vast text.
fn in_order(
    files: Vec<[String; 2]>,
    order: Vec<[String; 1]>,
    folder: &str,
) -> impl Iterator<Item = String> {
    let files: HashMap<_, _> = files.into_iter().map(|[id, link]| (id, link)).collect();
    let mut seen = std::collections::HashSet::new();
    let path = move |[id]: [String; 1]| {
        let link = percent_decode_str(files.get(&id)?).decode_utf8_lossy();
        Some(link.strip_prefix('/').map_or_else(|| format!("{folder}{link}"), String::from))
    };
    order.into_iter().filter_map(path).filter(move |path| seen.insert(path.clone()))
}

struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The format, for messages.
    name: &'static str,
}

impl Package<'_> {
    fn part(&mut self, path: &str) -> Result<String, Problem> {
        let part = self.archive.by_name(path).map_err(Into::into).and_then(read_to_string);
        part.map_err(|error| Problem::damaged(self.name, format!("{path}: {error}")))
    }

    fn text(&mut self, path: &str, markup: &Markup) -> Result<String, Problem> {
        xml::text(&self.part(path)?, markup).map_err(|error| Problem::damaged(self.name, error))
    }

    fn attributes<const N: usize>(
        &mut self,
        path: &str,
        element: &str,
        names: [&str; N],
    ) -> Result<Vec<[String; N]>, Problem> {
        xml::attributes(&self.part(path)?, element, names)
            .map_err(|error| Problem::damaged(self.name, error))
    }
}
