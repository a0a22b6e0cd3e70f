//! The two forms of a word: the spelling that people see, and the folded form that is matched.

use std::borrow::Cow;

use icu_casemap::CaseMapper;
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use icu_properties::props::{CanonicalCombiningClass, DefaultIgnorableCodePoint, Script};
use icu_properties::{CodePointMapData, CodePointSetData};

/// Composed, in lower case, with a plain apostrophe and without invisible characters.
/// With `dotless_i`, `I` is the capital of `ı`, as in Turkish.
pub(crate) fn spelling(word: &str, dotless_i: bool) -> String {
    let invisible = CodePointSetData::new::<DefaultIgnorableCodePoint>();
    let visible: String = word.chars().filter(|&letter| !invisible.contains(letter)).collect();
    let plain = |letter| match letter {
        '’' | '‘' | 'ʼ' => '\'',
        'İ' => 'i',
        'I' if dotless_i => 'ı',
        other => other,
    };
    let composed = ComposingNormalizer::new_nfc().normalize(&visible);
    composed.chars().map(plain).collect::<String>().to_lowercase()
}

/// A spelling after NFKC and case folding, so that `straße` is `strasse` and `ﬁn` is `fin`.
pub(crate) fn fold(spelling: &str) -> Cow<'_, str> {
    if spelling.is_ascii() {
        return spelling.into();
    }
    let nfkc = ComposingNormalizer::new_nfkc();
    nfkc.normalize(&CaseMapper::new().fold_string(&nfkc.normalize(spelling))).into_owned().into()
}

/// Without the marks on letters of the scripts in which people leave them out. Elsewhere, as in
/// `й` and `が`, a mark makes another letter.
pub(crate) fn without_accents(word: &str) -> String {
    let scripts = CodePointMapData::<Script>::new();
    let mut base = Script::Common;
    let kept = |&letter: &char| {
        let is_mark = is_combining(letter);
        base = if is_mark { base } else { scripts.get(letter) };
        !(is_mark
            && matches!(base, Script::Latin | Script::Greek | Script::Arabic | Script::Hebrew))
    };
    // These have no decomposition.
    let unstruck = |letter| {
        "øłđħŧı"
            .chars()
            .position(|struck| struck == letter)
            .map_or(letter, |at| b"oldhti"[at].into())
    };
    let decomposed = DecomposingNormalizer::new_nfd().normalize_iter(word.chars());
    ComposingNormalizer::new_nfc().normalize_iter(decomposed.filter(kept).map(unstruck)).collect()
}

/// NFKD without combining marks, or with only its ASCII.
pub(crate) fn without_marks(text: &str, only_ascii: bool) -> String {
    let decomposed = DecomposingNormalizer::new_nfkd().normalize_iter(text.chars());
    decomposed
        .filter(|&letter| letter.is_ascii() || !(only_ascii || is_combining(letter)))
        .collect()
}

fn is_combining(letter: char) -> bool {
    CodePointMapData::<CanonicalCombiningClass>::new().get(letter)
        != CanonicalCombiningClass::NotReordered
}
