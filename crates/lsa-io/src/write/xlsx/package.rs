//! A workbook as a zip archive of parts, which name each other through relationships.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::xml::Element;

const CONTENT_TYPES: &str = "[Content_Types].xml";
const PLAIN: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml";
const WITH_MACROS: &str = "application/vnd.ms-excel.sheet.macroEnabled.main+xml";
const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// By place in the archive: a part's new contents, or `None` if it goes.
    changes: BTreeMap<usize, Option<String>>,
}

pub(super) struct Relationship {
    pub id: String,
    /// The last word of its type, such as `worksheet`.
    pub kind: String,
    pub part: String,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> io::Result<Self> {
        Ok(Self { archive: ZipArchive::new(Cursor::new(bytes))?, changes: BTreeMap::new() })
    }

    /// The names of parts are the same in any letter case.
    fn index(&self, part: &str) -> Option<usize> {
        let is_it = |name: &str| name.replace('\\', "/").eq_ignore_ascii_case(part);
        self.archive.index_for_name(part).or_else(|| {
            self.archive.file_names().position(|name| name.is_ok_and(|name| is_it(&name)))
        })
    }

    pub fn read(&mut self, part: &str) -> io::Result<String> {
        let missing = || io::Error::other(format!("the workbook lacks its part {part}"));
        let index = self.index(part).ok_or_else(missing)?;
        match self.changes.get(&index) {
            Some(changed) => changed.clone().ok_or_else(missing),
            None => io::read_to_string(self.archive.by_index(index)?),
        }
    }

    pub fn replace(&mut self, part: &str, root: &Element) {
        let contents = Some(format!("{DECLARATION}{root}"));
        self.changes.extend(self.index(part).map(|index| (index, contents)));
    }

    pub fn edit(&mut self, part: &str, edit: impl FnOnce(&mut Element)) -> io::Result<()> {
        let xml = self.read(part)?;
        let mut root = Element::root(&xml)?;
        edit(&mut root);
        self.replace(part, &root);
        Ok(())
    }

    /// The parts that `part` refers to. The package itself is the part without a name.
    pub fn relationships(&mut self, part: &str) -> io::Result<Vec<Relationship>> {
        let list = relationships_part(part);
        if self.index(&list).is_none() {
            return Ok(Vec::new());
        }
        let xml = self.read(&list)?;
        let relationship = |entry: &Element| {
            Some(Relationship {
                id: entry.get("Id")?.into(),
                kind: entry.get("Type")?.rsplit('/').next()?.into(),
                part: resolve(part, &entry.get("Target")?),
            })
        };
        Ok(Element::root(&xml)?.all("Relationship").filter_map(relationship).collect())
    }

    pub fn related(&mut self, part: &str, kind: &str) -> io::Result<Option<Relationship>> {
        Ok(self.relationships(part)?.into_iter().find(|found| found.kind == kind))
    }

    /// The part that lists the sheets.
    pub fn workbook(&mut self) -> io::Result<String> {
        let found = self.related("", "officeDocument")?;
        Ok(found.map_or("xl/workbook.xml".into(), |found| found.part))
    }

    pub fn sheet(&mut self, name: &str) -> io::Result<String> {
        let workbook = self.workbook()?;
        let xml = self.read(&workbook)?;
        let root = Element::root(&xml)?;
        let mut sheets = root.all("sheets").flat_map(|sheets| sheets.all("sheet"));
        let sheet = sheets.find(|sheet| sheet.get("name").as_deref() == Some(name));
        let id = sheet.and_then(|sheet| sheet.get("id"));
        let mut all = self.relationships(&workbook)?.into_iter();
        let found = all.find(|found| Some(&*found.id) == id.as_deref()).map(|found| found.part);
        found
            .ok_or_else(|| io::Error::other(format!("the workbook does not list the sheet {name}")))
    }

    pub fn macros(&mut self) -> io::Result<Option<Relationship>> {
        let workbook = self.workbook()?;
        self.related(&workbook, "vbaProject")
    }

    /// Excel refuses a workbook whose content type does not suit its extension.
    pub fn set_kind(&mut self, allows_macros: bool) -> io::Result<()> {
        let workbook = self.workbook()?;
        let mut gone = vec![];
        if !allows_macros && let Some(macros) = self.macros()? {
            let is_kept = |entry: &Element| entry.get("Id").as_deref() != Some(&macros.id);
            self.edit(&relationships_part(&workbook), |list| list.retain(is_kept))?;
            gone.extend(
                self.relationships(&macros.part)?.into_iter().map(|signature| signature.part),
            );
            gone.extend([relationships_part(&macros.part), macros.part]);
        }
        for part in &gone {
            self.changes.extend(self.index(part).map(|index| (index, None)));
        }
        let is_about = |entry: &Element, part: &str| {
            entry.get("PartName").is_some_and(|name| resolve("", &name).eq_ignore_ascii_case(part))
        };
        self.edit(CONTENT_TYPES, |types| {
            types.retain(|entry| !gone.iter().chain([&workbook]).any(|part| is_about(entry, part)));
            let entry = types.sibling("Override").with("PartName", format!("/{workbook}"));
            types.push(entry.with("ContentType", if allows_macros { WITH_MACROS } else { PLAIN }));
        })
    }

    pub fn write(mut self, out: &mut impl Write) -> io::Result<()> {
        let mut new = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..self.archive.len() {
            let old = self.archive.by_index_raw(index)?;
            match self.changes.remove(&index) {
                None => new.raw_copy_file(old)?,
                Some(None) => {}
                Some(Some(contents)) => {
                    let options = SimpleFileOptions::default().compression_level(Some(2));
                    new.start_file(old.name()?, options.large_file(contents.len() >> 31 > 0))?;
                    new.write_all(contents.as_bytes())?;
                }
            }
        }
        out.write_all(new.finish()?.get_ref())
    }
}

fn relationships_part(part: &str) -> String {
    let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
    format!("{folder}_rels/{name}.rels")
}

/// The part that `target` names, as seen from the part `from`.
fn resolve(from: &str, target: &str) -> String {
    let mut steps: Vec<&str> = from.split('/').collect();
    steps.truncate(if target.starts_with('/') { 0 } else { steps.len() - 1 });
    for step in target.split('/') {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop(),
            name => steps.push(name),
        }
    }
    steps.join("/")
}
