//! Records of the same paper from several databases.

use anyhow::Result;
use lsa_io::ReadOptions;
use lsa_model::Method;

use super::{Sheet, count, fit, read_with};

pub fn check(sheet: &mut Sheet) -> Result<()> {
    let options = ReadOptions { label_field: Some("paper".into()), ..Default::default() };
    let records = read_with(&sheet.data.join("papers/docs.jsonl.gz"), &options)?;
    let true_pairs = |records: &[usize], all: &[lsa_model::Document]| {
        let earlier = |at: usize| {
            records[..at].iter().filter(move |&&other| all[other].label == all[records[at]].label)
        };
        (0..records.len()).flat_map(earlier).count() as f64
    };
    let [mut found, mut right] = [0.0; 2];
    for group in lsa_analysis::duplicates(&fit(&count(records.clone())?, Method::None)?)? {
        let members: Vec<_> = group.iter().map(|member| member.document.0).collect();
        found += (members.len() * (members.len() - 1) / 2) as f64;
        right += true_pairs(&members, &records);
    }
    sheet.figure("papers: precision of duplicate pairs", right / found, 0.99);
    let all = true_pairs(&(0..records.len()).collect::<Vec<_>>(), &records);
    sheet.figure("papers: recall of duplicate pairs", right / all, 0.94);
    Ok(())
}
