//! The collections: the public ones, and those that have to be written before they can be read.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;
use lsa_analysis::TestQuery;
use lsa_io::{ReadOptions, Reader, Record};
use lsa_model::Document;
use lsa_testkit::generate::{Zipf, word};

/// The public collections of short texts, each with its number of classes.
pub const SHORT_SETS: [(&str, usize); 7] = [
    ("airline", 9),
    ("stackoverflow", 20),
    ("searchsnippets", 8),
    ("biomedical", 20),
    ("tweet89", 89),
    ("googlenews", 152),
    ("banking77", 77),
];

/// Each labelled collection, with the NMI of tomotopy's LDA in `cargo xtask bench themes`.
pub const LABELLED_SETS: [(&str, f64); 9] = [
    ("short/airline", 0.139),
    ("short/stackoverflow", 0.453),
    ("short/searchsnippets", 0.434),
    ("short/biomedical", 0.349),
    ("short/tweet89", 0.786),
    ("short/googlenews", 0.825),
    ("short/banking77", 0.608),
    ("20news", 0.488),
    ("R8", 0.478),
];

/// Each collection with queries, and the MAP of bm25s, with English stop words and Snowball stems, over all documents.
pub const JUDGED_SETS: [(&str, f64); 7] = [
    ("med", 0.539),
    ("cisi", 0.236),
    ("cran", 0.310),
    ("cacm", 0.370),
    ("npl", 0.286),
    ("scifact", 0.643),
    ("nfcorpus", 0.161),
];

/// The largest classes of Reuters.
pub const R8: [&str; 8] =
    ["acq", "crude", "earn", "grain", "interest", "money-fx", "ship", "trade"];

/// One of the [`LABELLED_SETS`].
pub fn labelled(data: &Path, name: &str) -> Result<Vec<Document>> {
    if name != "R8" {
        return read(&data.join(name).join("docs.jsonl.gz"), &[]);
    }
    let splits = [("split", "train"), ("split", "test")];
    read(
        &data.join("reuters/docs.jsonl.gz"),
        &[&R8.map(|label| ("label", label))[..], &splits].concat(),
    )
}

/// The queries of one of the [`JUDGED_SETS`].
pub fn judged_queries(data: &Path, name: &str) -> Result<Vec<TestQuery>> {
    let folder = data.join("ir").join(name);
    let qrels = ["qrels.txt", "qrels.txt.gz"].map(|file| folder.join(file));
    let qrels = lsa_io::read_qrels(&qrels[usize::from(!qrels[0].exists())])?;
    Ok(TestQuery::join(read(&folder.join("queries.jsonl"), &[])?, qrels))
}

pub fn read(path: &Path, filters: &[(&str, &str)]) -> Result<Vec<Document>> {
    let filters = filters.iter().map(|&(field, value)| (field.into(), value.into())).collect();
    read_with(path, &ReadOptions { filters, ..Default::default() })
}

pub fn read_with(path: &Path, options: &ReadOptions) -> Result<Vec<Document>> {
    Ok(Reader::open(&[path], options)?
        .map(|record| record.map(|Record { id, label, text }| Document { id, label, text }))
        .collect::<Result<_, _>>()?)
}

pub fn write_zipf(path: &Path) -> Result<()> {
    write_texts(path, Zipf { length: 150, themes: 40, ..Zipf::new(20_000, 100_000, 0) }.texts())
}

/// Documents of 130 tokens on average, each on two of 200 themes, with a vocabulary that never
/// stops growing. Frequency falls as 1/rank up to rank 8,000 and as 1/rank^1.77 beyond, which is
/// what Gerlach and Altmann (2013) found for English.
pub fn write_growing(path: &Path, documents: usize) -> Result<()> {
    const CORE: f64 = 8000.0;
    const TAIL: f64 = 0.77;
    const THEMED: std::ops::Range<usize> = 30..60_000;
    let mut random = Rng::with_seed(0);
    let document = |_| {
        let themes = [(); 2].map(|()| (200.0 * random.f64().powf(1.5)) as usize);
        let length = random.usize(20..=240);
        let token = |_| {
            let mass = random.f64() * (CORE.ln() + 1.0 / TAIL);
            let rank = match mass - CORE.ln() {
                ..0.0 => mass.exp(),
                beyond => CORE * (1.0 - TAIL * beyond).powf(-1.0 / TAIL),
            } as usize;
            let theme = themes[usize::from(random.usize(..4) == 0)];
            match THEMED.contains(&rank) && random.bool() {
                true => word(THEMED.start + (rank + 293 * (theme + 1)) % THEMED.len()),
                false => word(rank),
            }
        };
        (0..length).map(token).collect::<Vec<_>>().join(" ")
    };
    write_texts(path, (0..documents).map(document))
}

/// Each entry of the dictionary, from the dictd files in `folder`.
pub fn write_gcide(folder: &Path, path: &Path) -> Result<()> {
    const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let number =
        |text: &str| text.chars().try_fold(0, |sum, digit| Some(64 * sum + DIGITS.find(digit)?));
    let latin1 = |bytes: &[u8]| bytes.iter().copied().map(char::from).collect::<String>();
    let entry = |line: &str| {
        let mut fields = line.rsplit('\t').map(number);
        let len = fields.next()??;
        let start = fields.next()??;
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
