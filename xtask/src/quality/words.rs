//! Word vectors.

use std::convert::Infallible;

use anyhow::Result;
use lsa_core::Silent;
use lsa_model::{LanguageChoice, Model, RunningText, TextOptions};

use super::{Sheet, read};

pub fn check(sheet: &mut Sheet) -> Result<()> {
    let documents =
        read(&sheet.data.join("wiki/text.txt.gz"), &[])?.into_iter().map(Ok::<_, Infallible>);
    let text = RunningText::read(
        documents,
        &TextOptions { language: LanguageChoice::None, ..Default::default() },
        &Silent,
    )?;
    let (model, tests) = (
        Model::fit_words(text, &Default::default(), 0, None, &Silent)?,
        sheet.data.join("wordsim"),
    );
    let mut mean = 0.0;
    for name in ["wordsim353", "simlex999", "men3000", "rw2034", "mturk771"] {
        mean += model
            .score_pairs(&lsa_io::read_word_pairs(&tests.join(format!("{name}.tsv")))?)?
            .score
            .unwrap_or(0.0)
            / 5.0;
    }
    sheet.figure("wiki: mean word similarity", mean, 0.52);
    let analogies =
        model.score_analogies(&lsa_io::read_analogies(&tests.join("analogies.txt.gz"))?)?;
    sheet.figure("wiki: analogy accuracy", analogies.score.unwrap_or(0.0), 0.42);
    Ok(())
}
