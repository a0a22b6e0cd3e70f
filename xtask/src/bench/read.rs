//! How fast each reader gives its documents or counts, beside counting the same text.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use lsa_io::{MatrixFormat, ReadOptions, Reader, SheetFormat, Table};

use super::case::{Case, Tools};
use crate::process::{best, once};

const TABLES: [(&str, SheetFormat); 4] = [
    ("jsonl", SheetFormat::Jsonl),
    ("csv", SheetFormat::Csv),
    ("xlsx", SheetFormat::Xlsx),
    ("parquet", SheetFormat::Parquet),
];

pub fn speeds(case: &Case, data: Option<&Path>) -> Result<()> {
    let mut sources = vec![(case.name.as_str(), case.texts.clone())];
    sources.extend(data.iter().flat_map(|data| {
        ["de-news", "zh-news"]
            .map(|name| (name, data.join("multilingual").join(name).join("docs.jsonl.gz")))
    }));
    for (name, texts) in sources {
        let folder = crate::scratch(&format!("formats/{name}"))?;
        let files = once(&mut case.tools.worker(args!["formats", texts, folder])?)?.report;
        println!(
            "\n| Reading {name:22} | Seconds | MB/s | Text to counts, seconds\n|{:-<32}|--------:|-----:|---",
            ""
        );
        for file in files.as_array().into_iter().flatten().filter_map(|file| file.as_str()) {
            let path = folder.join(file);
            let out = folder.join("counted.npz");
            let run = best(&mut case.tools.worker(args!["read", path])?)?;
            let whole = once(&mut case.tools.lsa(args!["counts", path, "-o", out])?)?;
            let speed = run.number("bytes") / run.seconds / 1e6;
            println!("| {file:30} | {:7.3} | {speed:4.0} | {:.2}", run.seconds, whole.seconds);
        }
    }
    Ok(())
}

/// A thousand copies of the sample PDF and Word files, beside pypdf and python-docx.
pub fn documents(tools: Tools, data: &Path) -> Result<()> {
    let samples = ["two-columns.pdf", "udhr-english.pdf", "udhr-japanese.pdf", "manifesto.docx"];
    let folder = crate::scratch("document-copies")?;
    for (number, sample) in (0..1000).zip(samples.iter().cycle()) {
        let bytes = fs::read(data.join("documents").join(sample))?;
        fs::write(folder.join(format!("{number}-{sample}")), bytes)?;
    }
    let mut table = super::table::Table::new("1,000 PDF and Word files", "");
    table.row("lsa-io", &best(&mut tools.worker(args!["read", folder])?)?, "");
    if tools.with_peers {
        let run = best(&mut tools.peer("documents", args!["read", folder])?)?;
        table.row("pypdf + python-docx", &run, "");
    }
    Ok(())
}

/// The bytes of text that a file gives; for a matrix, its size in Matrix Market form counts.
pub fn read(path: &Path) -> Result<u64> {
    if let Some(format) = MatrixFormat::of(path) {
        lsa_io::read_matrix(path, format)?;
        return Ok(path
            .with_extension(if format == MatrixFormat::Npz {
                "mtx".as_ref()
            } else {
                path.extension().unwrap_or_default()
            })
            .metadata()?
            .len());
    }
    Reader::open(&[path], &ReadOptions::default())?
        .map(|record| Ok(record?.text.len() as u64))
        .sum()
}

/// Writes a collection in every format, and gives the files' names.
pub fn write_formats(texts: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut table = Table::read(texts, &ReadOptions::default())?;
    let mut names = Vec::new();
    // A workbook's cell holds no more.
    table.rows.retain(|row| row.text.as_ref().is_some_and(|text| text.len() < 32_000));
    let mut save = |name: &str, bytes: &[u8]| {
        names.push(name.into());
        fs::write(folder.join(name), bytes)
    };
    for (extension, format) in TABLES {
        let mut bytes = Vec::new();
        table.write(&mut bytes, format, &[])?;
        save(&format!("docs.{extension}"), &bytes)?;
        if format == SheetFormat::Jsonl {
            let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
            gzip.write_all(&bytes)?;
            save("docs.jsonl.gz", &gzip.finish()?)?;
            save("docs.jsonl.zst", &zstd::encode_all(&bytes[..], 3)?)?;
        }
    }
    let texts: Vec<_> = table.rows.iter().flat_map(|row| &row.text).collect();
    let lines = || texts.iter().map(|text| lsa_io::plain_text(text).into_owned() + "\n");
    save("docs.txt", lines().collect::<String>().as_bytes())?;
    save("docs.md", lines().map(|line| line + "\n").collect::<String>().as_bytes())?;
    let paragraph =
        |line: String| format!("<p>{}</p>", line.replace('&', "&amp;").replace('<', "&lt;"));
    save("docs.html", lines().map(paragraph).collect::<String>().as_bytes())?;

    let counts = lsa_counts::TextOptions::default()
        .read(&texts)?
        .tally()
        .matrix
        .map(|&count| f64::from(count));
    let pairs = |row: lsa_core::sprs::CsVecViewI<f64, u32>| {
        let pairs: String = row.iter().map(|(term, count)| format!(" {term}:{count}")).collect();
        format!("{}{pairs}\n", row.nnz())
    };
    save("counts.svmlight", counts.outer_iterator().map(pairs).collect::<String>().as_bytes())?;
    let counts = [counts];
    let [mut market, mut npz] = [Vec::new(), Vec::new()];
    lsa_io::write_matrix_market(&mut market, &counts[..])?;
    lsa_io::write_npz(&mut npz, &counts[..])?;
    save("counts.mtx", &market)?;
    save("counts.npz", &npz)?;
    fs::create_dir_all(folder.join("folder"))?;
    for (number, text) in texts.iter().enumerate() {
        fs::write(folder.join(format!("folder/{number}.txt")), text)?;
    }
    names.push("folder".into());
    Ok(names)
}
