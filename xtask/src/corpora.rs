//! The collections that have to be written before they can be read.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use lsa_testkit::generate::Zipf;

pub fn write_zipf(path: &Path) -> Result<()> {
    write_texts(path, Zipf { length: 150, themes: 40, ..Zipf::new(20_000, 100_000, 0) }.texts())
}

/// Each entry of the dictionary, from the dictd files in `folder`.
pub fn write_gcide(folder: &Path, path: &Path) -> Result<()> {
    const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let number =
        |text: &str| text.chars().try_fold(0, |sum, digit| Some(64 * sum + DIGITS.find(digit)?));
    let latin1 = |bytes: &[u8]| bytes.iter().copied().map(char::from).collect::<String>();
    let entry = |line: &str| {
        let mut fields = line.rsplit('\t').map(number);
        let (len, start) = (fields.next()??, fields.next()??);
        Some((start, start + len))
    };
    let index = latin1(&fs::read(folder.join("gcide.index"))?);
    let lines = index.lines().filter(|line| !line.starts_with("00-database"));
    // Several headwords may point to one entry.
    let entries =
        lines.map(entry).collect::<Option<BTreeSet<_>>>().context("gcide.index is malformed")?;
    let mut text = Vec::new();
    flate2::read::GzDecoder::new(File::open(folder.join("gcide.dict.dz"))?)
        .read_to_end(&mut text)?;
    write_texts(path, entries.into_iter().map(|(start, end)| latin1(&text[start..end])))
}

pub fn write_texts(path: &Path, mut texts: impl Iterator<Item = String>) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    texts.try_for_each(|text| writeln!(file, "{}", serde_json::json!({ "text": text })))?;
    Ok(file.flush()?)
}
