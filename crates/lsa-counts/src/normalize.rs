//! The two forms of a word: the spelling that people see, and the folded form that is matched.

use std::borrow::Cow;

use icu_casemap::CaseMapper;
use icu_normalizer::ComposingNormalizer;
use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;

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
