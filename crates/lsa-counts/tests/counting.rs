//! Counts against a naive loop, and pruning.

use std::collections::BTreeMap;

use lsa_counts::{CountError, Counter, Frequency, LanguageChoice, Pruning, TextOptions};
use lsa_testkit::generate::Zipf;
use lsa_testkit::same_on_any_threads;

fn plain() -> TextOptions {
    TextOptions { language: LanguageChoice::None, ..Default::default() }
}

#[test]
fn counts_equal_a_naive_loop_for_any_batches_and_threads() {
    let mut texts: Vec<String> = Zipf::new(3000, 20_000, 1).texts().collect();
    texts[5].clear();
    texts[6] =
        "averyveryverylongwordindeed averyveryverylongwordindeed2 averyveryve averyveryver".into();
    let counts = same_on_any_threads(|| {
        let mut counter = Counter::new(&plain());
        texts
            .chunks(700 * rayon::current_num_threads())
            .for_each(|batch| counter.add(batch).unwrap());
        counter.finish().tally().prune(&Pruning::default()).unwrap()
    });

    assert!(counts.terms.iter().is_sorted_by(|a, b| a < b));
    assert_eq!(counts.matrix.rows(), texts.len());
    for (text, row) in texts.iter().zip(counts.matrix.outer_iterator()) {
        let mut expected = BTreeMap::new();
        text.split_whitespace().for_each(|word| *expected.entry(word).or_insert(0) += 1);
        assert_eq!(
            row.iter()
                .map(|(term, &count)| (&counts.terms[term], count))
                .collect::<BTreeMap<_, _>>(),
            expected
        );
    }
}

#[test]
fn a_count_above_what_f32_holds_is_exact() {
    let count = (1 << 24) + 1;
    assert_eq!(plain().read(&["a ".repeat(count)]).unwrap().tally().matrix.data(), [count as u32]);
}

fn kept(pruning: Pruning) -> Result<Vec<String>, CountError> {
    let texts = ["all most pear", "all most fig fig", "all most apple", "all kiwi"];
    Ok(plain().read(&texts)?.tally().prune(&pruning)?.terms.into())
}

#[test]
fn pruning_by_document_frequency() {
    let between = |min: &str, max: &str| Pruning {
        min_df: min.parse().unwrap(),
        max_df: max.parse().unwrap(),
        max_terms: None,
    };
    assert_eq!(kept(between("2", "1.0")).unwrap(), ["all", "most"]);
    assert_eq!(kept(between("0.26", "75%")).unwrap(), ["most"]);
    assert_eq!(kept(between("1", "1")).unwrap(), ["apple", "fig", "kiwi", "pear"]);
    assert!(matches!(kept(between("5", "1.0")), Err(CountError::AllPruned { terms: 6, .. })));
    assert!(["1.5", "-1", "NaN", "two"].iter().all(|text| text.parse::<Frequency>().is_err()));
}

#[test]
fn ties_at_the_size_limit_go_by_spelling() {
    let pruning = Pruning { max_terms: Some(4), ..Default::default() };
    assert_eq!(kept(pruning).unwrap(), ["all", "apple", "fig", "most"]);
}

#[test]
fn forms_of_a_stem_count_once_toward_its_document_frequency() {
    let options = TextOptions { language: "english".parse().unwrap(), ..Default::default() };
    let statistics = options.read(&["run runs running", "runs"]).unwrap().tally().statistics();
    assert_eq!((statistics.df, statistics.totals), (vec![2], vec![4.0]));
}

#[test]
fn no_words_is_an_error() {
    for texts in [&[][..], &["", " ... "]] {
        assert!(matches!(
            plain().read(texts).unwrap().tally().prune(&Pruning::default()),
            Err(CountError::NoWords)
        ));
    }
}

#[test]
fn a_vocabulary_gives_new_text_the_columns_of_the_fit() {
    use lsa_counts::{Frequency, Pruning, TextOptions, Vocabulary};
    let texts = ["Cats chase dogs.", "The cats watch a dog.", "Birds sing."];
    let options = TextOptions { language: "english".parse().unwrap(), ..Default::default() };
    let pruning = Pruning { min_df: Frequency::Documents(2), ..Pruning::default() };
    let (vocabulary, counts) = Vocabulary::fit(&texts, &options, &pruning).unwrap();
    assert!(vocabulary.terms().iter().eq(["cat", "dog"]));
    assert!(vocabulary.words().iter().eq(["cats", "dog"]));
    assert_eq!(vocabulary.transform(&texts).unwrap(), counts);

    let new = vocabulary.transform(&["DOGS, a dog, one cat and birds", "zebras"]).unwrap();
    assert_eq!((new.shape(), new.indices(), new.data()), ((2, 2), &[0, 1][..], &[1, 2][..]));
}
