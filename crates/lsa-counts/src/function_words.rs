//! The function words that NLTK's lists lack. The lists in `stop_words/` are model-written.
//! In them, `-word` takes a noun out of NLTK's list.

/// NLTK's Chinese list holds nouns and verbs, and its Greek one is for ancient Greek.
const REPLACED: [&str; 2] = ["zh", "el"];

macro_rules! lists {
    ($($code:literal)*) => {
        [$(($code, include_str!(concat!("../stop_words/", $code, ".txt")))),*]
    };
}

const OWN: &[(&str, &str)] = &lists!(
    "ar" "az" "be" "bn" "ca" "cs" "da" "de" "el" "en" "eo" "es" "et" "eu" "fa" "fi" "fr" "ga"
    "he" "hi" "hu" "hy" "id" "it" "ja" "kk" "ko" "lt" "ne" "nl" "no" "pl" "pt" "ro" "ru" "sl"
    "sq" "sr" "sv" "ta" "tg" "th" "tr" "uk" "uz" "vi" "yi" "zh"
);

/// For the language with this two-letter code.
pub(crate) fn function_words(code: &str) -> impl Iterator<Item = &'static str> {
    let nltk = stop_words::lookup(code).filter(|_| !REPLACED.contains(&code)).unwrap_or_default();
    let own = OWN.iter().find(|list| list.0 == code).map_or("", |list| list.1);
    let nouns: Vec<_> = own.split_whitespace().filter_map(|word| word.strip_prefix('-')).collect();
    let added = own.split_whitespace().filter(|word| !word.starts_with('-'));
    nltk.iter().copied().filter(move |word| !nouns.contains(word)).chain(added)
}
