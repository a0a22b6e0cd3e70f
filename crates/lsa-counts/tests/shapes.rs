//! N-grams, patterns, accents and fixed vocabularies.

use std::collections::BTreeMap;

use lsa_counts::{
    Accents, Characters, Counts, Frequency, Pruning, TermShape, TextOptions, Tokenizer,
};

fn options(shape: TermShape) -> TextOptions {
    TextOptions { language: "none".parse().unwrap(), shape, ..Default::default() }
}

fn ngrams(range: &str) -> TermShape {
    TermShape { ngrams: range.parse().unwrap(), ..Default::default() }
}

fn terms(options: &TextOptions, text: &str) -> Vec<String> {
    options.read(&[text]).unwrap().tally().prune(&Pruning::default()).unwrap().terms.into()
}

fn cells(counts: &Counts) -> BTreeMap<(usize, String), u32> {
    let cell =
        |(&count, (row, column))| ((row as usize, counts.terms[column as usize].into()), count);
    counts.matrix.iter().map(cell).collect()
}

fn texts() -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(3);
    let mut word = move || format!("w{}", random.usize(..40) * random.usize(..40) / 40);
    (0..400).map(|len| (0..len).map(|_| word()).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn word_ngrams_equal_a_naive_loop() {
    let texts = &texts()[..60];
    for (range, lengths) in [("2", 1..=2), ("2-3", 2..=3), ("5,5", 5..=5)] {
        let mut expected = BTreeMap::new();
        for (row, text) in texts.iter().enumerate() {
            let words: Vec<_> = text.split_whitespace().collect();
            for run in lengths.clone().flat_map(|len| words.windows(len)) {
                *expected.entry((row, run.join(" "))).or_default() += 1;
            }
        }
        let tally = options(ngrams(range)).read(texts).unwrap().tally();
        assert_eq!(cells(&tally.prune(&Pruning::default()).unwrap()), expected, "{range}");
    }
}

#[test]
fn pruning_ngrams_early_and_in_passes_keeps_the_same_ones() {
    let corpus = options(ngrams("3")).read(&texts()).unwrap();
    let pruning = Pruning {
        min_df: Frequency::Documents(3),
        max_df: Frequency::Share(0.4),
        max_terms: Some(700),
    };
    let early = corpus.tally_within(&pruning, Some(1 << 20)).unwrap();
    assert!(early.lexicon.terms.len() <= 740);
    assert_eq!(
        cells(&early.prune(&pruning).unwrap()),
        cells(&corpus.tally().prune(&pruning).unwrap())
    );
}

#[test]
fn an_ngram_skips_stop_words_and_is_shown_as_it_is_mostly_written() {
    let english = TextOptions { language: "english".parse().unwrap(), ..options(ngrams("2-2")) };
    let counts =
        english.read(&["United States", "the united of states", "unit state", "units"]).unwrap();
    let counts = counts.tally().prune(&Pruning::default()).unwrap();
    assert_eq!((counts.terms.iter().collect(), counts.matrix.nnz()), (vec!["united states"], 3));
}

#[test]
fn character_ngrams() {
    let of =
        |characters, range| options(TermShape { characters: Some(characters), ..ngrams(range) });
    assert_eq!(terms(&of(Characters::InWords, "3-3"), "Né  a"), [" a ", " né", "né "]);
    assert_eq!(terms(&of(Characters::InWords, "4-5"), "a"), [" a "]);
    assert_eq!(terms(&of(Characters::Anywhere, "2-2"), "中文 \n b"), [" b", "中文", "文 "]);
}

#[test]
fn a_pattern_or_spaces_can_cut_the_words() {
    let pattern =
        |source: &str| options(TermShape { pattern: source.parse().ok(), ..Default::default() });
    assert_eq!(terms(&pattern(r"[#\w+]+"), "C++ or #Rust?"), ["#rust", "c++", "or"]);
    assert_eq!(terms(&pattern(r"<(\w+)>"), "<A> b <c>"), ["a", "c"]);
    assert!(
        "(a)(b)".parse::<lsa_counts::Pattern>().is_err()
            && "(".parse::<lsa_counts::Pattern>().is_err()
    );
    let given = TextOptions { tokenizer: Tokenizer::Whitespace, ..options(TermShape::default()) };
    assert_eq!(terms(&given, "New_York 北京大学 e-mail"), ["e-mail", "new_york", "北京大学"]);
}

#[test]
fn accents_go_only_where_they_make_no_other_letter() {
    let stripping = options(TermShape { accents: Accents::Strip, ..Default::default() });
    for same in ["café cafe", "Łódź lodz", "άλφα αλφα", "שָׁלוֹם שלום", "Việt viet"]
    {
        assert_eq!(terms(&stripping, same).len(), 1, "{same}");
    }
    for different in ["がっこう かっこう", "мой мои", "कल काल"] {
        let whole = TextOptions { tokenizer: Tokenizer::Whitespace, ..stripping.clone() };
        assert_eq!(terms(&whole, different).len(), 2, "{different}");
    }
}

#[test]
fn a_vocabulary_is_read_as_the_text_is() {
    let vocabulary = ["Cats", "not", "New York"].map(String::from).into();
    let analyzer =
        options(TermShape { vocabulary, ..ngrams("2") }).analyzer("english".parse().ok());
    assert_eq!(Vec::from(analyzer.vocabulary().unwrap()), ["cat", "not", "new york"]);
}
