//! Window counts and word sequences against naive loops.

use std::collections::BTreeMap;

use lsa_core::RowBlocks;
use lsa_counts::{Corpus, Decay, LanguageChoice, Pairs, Pruning, Side, TextOptions, WindowOptions};
use lsa_testkit::generate::Zipf;
use lsa_testkit::same_on_any_threads;

type Cells = BTreeMap<(String, String), f64>;

fn read(texts: &[impl AsRef<str> + Sync], phrases: bool) -> Corpus {
    TextOptions { language: LanguageChoice::None, phrases, ..Default::default() }
        .read(texts)
        .unwrap()
}

fn cells(corpus: &Corpus, pairs: &Pairs) -> Cells {
    let (mut cells, mut words, name) =
        (Cells::new(), pairs.words.iter(), |term: usize| corpus.lexicon().terms[term].to_owned());
    let mut visit = |block: lsa_core::CsrView<f64>| {
        for (row, &word) in block.outer_iterator().zip(&mut words) {
            cells.extend(
                row.iter()
                    .map(|(column, &count)| ((name(word), name(pairs.contexts[column])), count)),
            );
        }
        Ok(())
    };
    pairs.sweep(&mut visit).unwrap();
    cells
}

fn naive(texts: &[String], options: &WindowOptions) -> Cells {
    let mut totals = BTreeMap::<&str, u64>::new();
    texts
        .iter()
        .flat_map(|text| text.split(' '))
        .for_each(|word| *totals.entry(word).or_default() += 1);
    let mut ranked: Vec<&str> = totals.keys().copied().collect();
    ranked.sort_by_key(|word| std::cmp::Reverse(totals[word]));
    let within =
        |limit: &Pruning, word| limit.max_terms.is_none_or(|most| ranked[..most].contains(&word));
    let mut cells = Cells::new();
    for text in texts {
        let words: Vec<&str> =
            text.split(' ').filter(|word| totals[word] >= options.min_count).collect();
        for (at, other) in
            (0..words.len()).flat_map(|at| (0..words.len()).map(move |other| (at, other)))
        {
            let (distance, size) = (at.abs_diff(other) as f64, options.size as f64);
            let is_seen = (1.0..=size).contains(&distance)
                && options.side != if other < at { Side::Right } else { Side::Left };
            if is_seen
                && within(&options.focus, words[at])
                && within(&options.contexts, words[other])
            {
                *cells.entry((words[at].into(), words[other].into())).or_default() +=
                    match options.decay {
                        Decay::Flat => 1.0,
                        Decay::Linear => (size - distance + 1.0) / size,
                        Decay::Harmonic => 1.0 / distance,
                    };
            }
        }
    }
    cells
}

#[test]
fn every_option_equals_a_naive_loop_in_memory_and_spilled() {
    let texts: Vec<String> = Zipf { length: 14, ..Zipf::new(150, 200, 1) }.texts().collect();
    let (corpus, mut random) = (read(&texts, false), fastrand::Rng::with_seed(1));
    for (decay, side) in [Decay::Flat, Decay::Linear, Decay::Harmonic]
        .into_iter()
        .flat_map(|decay| [Side::Both, Side::Left, Side::Right].map(|side| (decay, side)))
    {
        for size in [1, 4, 20] {
            let [focus, contexts] = [(); 2].map(|()| Pruning {
                max_terms: random.bool().then(|| random.usize(20..60)),
                ..Default::default()
            });
            let options = WindowOptions {
                decay,
                side,
                min_count: random.u64(1..6),
                focus,
                contexts,
                ..WindowOptions::new(size)
            };
            let expected = naive(&texts, &options);
            for memory in [None, Some(2000)] {
                let pairs = options.count(&corpus, 0, memory).unwrap();
                #[cfg(feature = "spill")]
                assert_eq!(pairs.spilled_blocks() > 1, memory.is_some());
                let got = cells(&corpus, &pairs);
                assert!(got.keys().eq(expected.keys()), "{options:?}");
                assert!(
                    got.values().zip(expected.values()).all(|(a, b)| (a / b - 1.0).abs() < 2e-5),
                    "{options:?}"
                );
            }
        }
    }
}

#[test]
fn subsampling_keeps_the_stated_share_and_the_same_tokens_on_any_threads() {
    let texts = vec!["a a a a a a a a a b"; 20_000];
    let options = WindowOptions { subsample: 0.1, ..WindowOptions::new(10) };
    let got = same_on_any_threads(|| {
        cells(&read(&texts, false), &options.count(&read(&texts, false), 7, None).unwrap())
    });
    // Every `b` stays, and `√(0.1/0.9)` of the nine `a` before it.
    assert!((got[&("b".into(), "a".into())] / 20_000.0 - 3.0).abs() < 0.05);
}

#[test]
fn sequences_equal_a_naive_loop_and_stop_at_punctuation() {
    let clauses: Vec<String> =
        Zipf { length: 8, themes: 1, ..Zipf::new(900, 12, 2) }.texts().collect();
    let texts: Vec<_> = clauses
        .chunks(3)
        .zip([". ", ", ", "—", "\n\n", " (", "。"].iter().cycle())
        .map(|(three, mark)| three.join(mark))
        .collect();
    let mut expected = BTreeMap::<Vec<&str>, u64>::new();
    for words in clauses.iter().map(|clause| clause.split(' ').collect::<Vec<_>>()) {
        (2..=4)
            .flat_map(|len| words.windows(len))
            .for_each(|run| *expected.entry(run.to_vec()).or_default() += 1);
    }
    expected.retain(|_, count| *count >= 3);
    let corpus = read(&texts, true);
    let named = |sequence: lsa_counts::Sequence| {
        (sequence.terms().map(|term| &corpus.lexicon().terms[term]).collect(), sequence.count)
    };
    assert_eq!(corpus.sequences(4, 3).into_iter().map(named).collect::<BTreeMap<_, _>>(), expected);
}

#[test]
fn phrases_count_beside_their_words_also_in_new_text() {
    let mut corpus = read(&["New York City", "new york city", "new-york"], true);
    corpus.set_phrases(&corpus.sequences(4, 2));
    let counts = corpus
        .analyzer()
        .read(&["New York, city of new\nyork city"])
        .unwrap()
        .tally()
        .prune(&Pruning::default())
        .unwrap();
    let got: Vec<_> = counts.terms.iter().zip(counts.matrix.data().iter().copied()).collect();
    assert_eq!(
        got,
        [("city", 2), ("new", 2), ("new york", 1), ("new york city", 1), ("of", 1), ("york", 2)]
    );
}
