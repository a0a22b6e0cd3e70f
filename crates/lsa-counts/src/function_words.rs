//! The function words that NLTK's lists lack. The lists in `stop_words/` are model-written.

/// NLTK's Chinese list holds nouns and verbs, and its Greek one is for ancient Greek.
const REPLACED: [&str; 2] = ["zh", "el"];

macro_rules! lists {
    ($($code:literal)*) => {
        [$(($code, include_str!(concat!("../stop_words/", $code, ".txt")))),*]
    };
}

const OWN: &[(&str, &str)] = &lists!(
    "ar" "cs" "de" "el" "eo" "es" "et" "fa" "fr" "ga" "he" "hi"
    "hy" "ja" "ko" "lt" "pl" "ru" "sr" "th" "tr" "uk" "vi" "yi" "zh"
);

/// For the language with this two-letter code.
pub(crate) fn function_words(code: &str) -> impl Iterator<Item = &'static str> {
    let nltk = stop_words::lookup(code).filter(|_| !REPLACED.contains(&code)).unwrap_or_default();
    let own = OWN.iter().find(|list| list.0 == code).map_or("", |list| list.1);
    nltk.iter().copied().chain(own.split_whitespace())
}
