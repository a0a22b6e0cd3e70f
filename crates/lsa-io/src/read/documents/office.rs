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
    pages: &[],
};

const OPEN_DOCUMENT: Markup = Markup {
    text: &["p", "h"],
    hidden: &["tracked-changes", "annotation", "note-citation", "binary-data", "notes"],
    paragraphs: &["p", "h"],
    spaces: &["s", "tab", "line-break"],
    pages: &["page"],
};

/// Slides are pages. The others store no page numbers that can be trusted.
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
    package.text("content.xml", &OPEN_DOCUMENT)
}

fn word(package: &mut Package) -> Result<String, Problem> {
    let mut text = package.text("word/document.xml", &OFFICE)?;
    for notes in ["word/footnotes.xml", "word/endnotes.xml"] {
        if package.archive.index_for_name(notes).is_some() {
            text += &package.text(notes, &OFFICE)?;
        }
    }
    Ok(text)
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
