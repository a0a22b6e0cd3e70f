//! Word vectors.

use std::convert::Infallible;

use anyhow::Result;
use lsa_core::Silent;
use lsa_model::{Budget, LanguageChoice, Model, RunningText, TextOptions};

use super::{Sheet, read};

pub fn check(sheet: &mut Sheet) -> Result<()> {
    let documents =
        read(&sheet.data.join("wiki/text.txt.gz"), &[])?.into_iter().map(Ok::<_, Infallible>);
    let text = RunningText::read(
        documents,
        &TextOptions { language: LanguageChoice::None, ..Default::default() },
        &Budget::unlimited(),
        &Silent,
    )?;
    let model = Model::fit_words(text, &Default::default(), 0, &Silent)?;
    let tests = sheet.data.join("wordsim");
    let mut mean = 0.0;
    for name in ["wordsim353", "simlex999", "men3000", "rw2034", "mturk771"] {
        mean += lsa_analysis::score_pairs(
            &model,
            &lsa_io::read_word_pairs(&tests.join(format!("{name}.tsv")))?,
        )?
        .score
        .unwrap_or(0.0)
            / 5.0;
    }
    sheet.figure("wiki: mean word similarity", mean, 0.52);
    let analogies = lsa_analysis::score_analogies(
        &model,
        &lsa_io::read_analogies(&tests.join("analogies.txt.gz"))?,
    )?;
    sheet.figure("wiki: analogy accuracy", analogies.score.unwrap_or(0.0), 0.42);
    Ok(())
}
