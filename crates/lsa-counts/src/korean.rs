//! Korean, which writes particles and endings as part of a word.

/// Particles, and the commonest forms of 하다 and 되다, which make verbs of nouns.
const ENDINGS: &str = "은 는 이 가 을 를 의 에 도 로 와 과 만 께 랑 들 한 할 된 될 해 \
    에서 에게 으로 부터 까지 보다 처럼 마다 한테 이나 이다 이며 이고 이랑 에는 에도 에의 로서 로써 로는 와의 과의 \
    들은 들이 들을 들의 들도 하다 한다 했다 하는 하고 하며 하여 해서 해야 하게 하기 하지 해요 된다 되다 됐다 되는 되어 되고 되지 \
    에서는 에서도 에서의 에게는 에게도 으로는 으로서 으로써 으로도 로부터 까지는 들에게 입니다 합니다 됩니다 이에요 했어요 하여야 하도록 되었다 하였다 \
    으로부터 했습니다";

fn is_syllable(letter: char) -> bool {
    ('가'..='힣').contains(&letter)
}

/// A word without its longest ending.
pub(crate) fn stem(word: &str) -> &str {
    static SET: std::sync::LazyLock<hashbrown::HashSet<&str>> =
        std::sync::LazyLock::new(|| ENDINGS.split_whitespace().collect());

    if !word.ends_with(is_syllable) || matches!(word, "마을" | "가을" | "노을") {
        return word;
    }
    // Many nouns of two syllables end as a particle does, such as 국가 and 회의. Few end in these.
    let is_sure =
        |ending: &str| matches!(ending, "를" | "을" | "는" | "은" | "에" | "에서" | "으로");
    let mut cuts = word.char_indices().map(|letter| word.split_at(letter.0)).enumerate().skip(1);
    let cut =
        cuts.find(|&(kept, (_, ending))| SET.contains(ending) && (kept > 1 || is_sure(ending)));
    cut.map_or(word, |(_, (stem, _))| stem)
}

/// Visits each two syllables that follow each other in a longer word.
pub(crate) fn for_each_pair(word: &str, mut visit: impl FnMut(&str)) {
    let letters: Vec<_> = word.char_indices().collect();
    for [first, second] in letters.array_windows().filter(|_| letters.len() > 2) {
        if is_syllable(first.1) && is_syllable(second.1) {
            visit(&word[first.0..second.0 + second.1.len_utf8()]);
        }
    }
}
