//! What counts as a word, and which words are one term.

use lsa_counts::{Language, LanguageChoice, Pruning, TextOptions, Tokenizer};
use lsa_testkit::data;
use unicode_segmentation::UnicodeSegmentation;

fn in_language(language: &str) -> TextOptions {
    TextOptions { language: language.parse().unwrap(), ..Default::default() }
}

fn words(options: &TextOptions, text: &str) -> Vec<String> {
    options.read(&[text]).unwrap().words().flatten().map(String::from).collect()
}

fn terms(options: &TextOptions, text: &str) -> Vec<String> {
    options.read(&[text]).unwrap().tally().prune(&Pruning::default()).unwrap().terms.into()
}

fn random_texts(alphabet: &str, count: usize) -> Vec<String> {
    let (alphabet, mut random): (Vec<char>, _) =
        (alphabet.chars().collect(), fastrand::Rng::with_seed(1));
    let text = |index: usize| {
        let len = if index.is_multiple_of(100) { 4090 + index / 100 } else { index % 200 };
        (0..len).map(|_| alphabet[random.usize(..alphabet.len())]).collect()
    };
    (0..count).map(text).collect()
}

#[test]
fn the_fast_path_gives_unicodes_words() {
    let all_ascii: String = (0..128u8).map(char::from).collect();
    for alphabet in [&all_ascii, "abZ19_.,:;'\" -\n", "aaaaaaaaaaaaaaaaaaab ", "aé1яש٣.,:;'\"_ —"]
    {
        let texts = random_texts(alphabet, 2000);
        let options = TextOptions { tokenizer: Tokenizer::Unicode, ..in_language("none") };
        for (text, got) in texts.iter().zip(options.read(&texts).unwrap().words()) {
            // The leading word keeps the library off its own ASCII path.
            let expected: Vec<_> =
                format!("é {text}").unicode_words().skip(1).map(str::to_lowercase).collect();
            assert_eq!(got, expected, "{text:?}");
        }
    }
}

#[test]
fn the_sklearn_tokenizer_follows_its_pattern() {
    let options = TextOptions { tokenizer: Tokenizer::Sklearn, ..in_language("none") };
    let texts = random_texts("abZ19_.' -\nÉß½—", 1000);
    for (text, got) in texts.iter().zip(options.read(&texts).unwrap().words()) {
        let lower = text.to_lowercase();
        let runs = lower.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        assert_eq!(got, runs.filter(|run| run.chars().count() > 1).collect::<Vec<_>>(), "{text:?}");
    }
}

#[test]
fn combining_marks_belong_to_their_word() {
    assert_eq!(words(&in_language("none"), "आधुनिक मानक हिन्दी"), ["आधुनिक", "मानक", "हिन्दी"]);
}

#[test]
fn variants_of_a_word_are_one_term_shown_by_its_commonest_spelling() {
    for (language, text, term) in [
        ("none", "na\u{ef}ve nai\u{308}ve NAÏVE", "naïve"),
        ("none", "Straße STRASSE straße", "straße"),
        ("none", "isn't isn’t", "isn't"),
        ("none", "ﬁnal final ｆｉｎａｌ fi\u{ad}nal", "final"),
        ("none", "ΟΔΟΣ οδος", "οδος"),
        ("turkish", "İstanbul istanbul", "istanbul"),
        ("turkish", "IRMAK ırmak", "ırmak"),
        ("english", "studies study studied studies", "studies"),
    ] {
        assert_eq!(terms(&in_language(language), text), [term]);
    }
    assert_eq!(terms(&in_language("english"), "organ organization").len(), 2);
    assert_eq!(
        terms(&TextOptions { stem: false, ..in_language("english") }, "study studies").len(),
        2
    );
}

#[test]
fn scripts_without_spaces_give_words() {
    let options = in_language("none");
    assert_eq!(
        words(&options, "我们喜欢音乐。iPhone手机"),
        ["我们", "喜欢", "音乐", "iphone", "手机"]
    );
    assert_eq!(words(&options, "東京でコーヒーを飲む"), ["東京", "で", "コーヒー", "を", "飲む"]);
    assert_eq!(words(&options, "แมวกินปลา"), ["แมว", "กิน", "ปลา"]);
}

#[test]
fn stop_lists_pass_through_the_analyzer() {
    let options =
        TextOptions { stop_words: vec!["The".into(), "DON’T".into()], ..in_language("none") };
    assert_eq!(words(&options, "the cats don't swim"), ["cats", "swim"]);
    let english = in_language("english");
    assert_eq!(
        words(&english, "The computer system isn’t research"),
        ["computer", "system", "research"]
    );
}

#[test]
fn numbers_can_be_dropped() {
    let text = "3.14 and 1,000 b52 ٣";
    assert_eq!(words(&in_language("none"), text), ["3.14", "and", "1,000", "b52", "٣"]);
    assert_eq!(words(&TextOptions { numbers: false, ..in_language("none") }, text), ["and", "b52"]);
}

fn detected(texts: &[impl AsRef<str> + Sync]) -> Option<&'static str> {
    in_language("auto").read(texts).unwrap().analyzer().language.map(Language::name)
}

#[test]
fn the_language_comes_from_the_whole_collection() {
    let english =
        "The committee will meet again next week, when the report on the new bridge is ready.";
    let german = "Der Ausschuss trifft sich nächste Woche wieder, wenn der Bericht über die Brücke fertig ist.";
    assert_eq!(detected(&[vec![english; 200], vec![german; 3000]].concat()), Some("german"));
    assert_eq!(detected(&[english]), Some("english"));
    assert_eq!(detected(&["12 34", "x1"]), None);
    assert!("klingon".parse::<LanguageChoice>().unwrap_err().to_string().contains("english"));
}

#[test]
#[ignore = "needs LSA_DATA"]
fn each_language_of_the_declaration_is_recognised() {
    let (texts, labels) =
        (data::field("multilingual/udhr", "text"), data::field("multilingual/udhr", "label"));
    for (texts, labels) in texts.chunks(31).zip(labels.chunks(31)) {
        assert_eq!(detected(texts), Some(labels[0].parse::<Language>().unwrap().name()));
        let corpus = in_language("auto").read(texts).unwrap();
        let words: Vec<_> = corpus.words().flatten().collect();
        let mean_length = words.concat().chars().count() / words.len();
        assert!(
            words.len() > 500 && mean_length < 10,
            "{}: {} words of {mean_length}",
            labels[0],
            words.len()
        );
    }
    assert_eq!(detected(&texts), None, "fifteen languages together are none of them");
}

#[test]
fn a_long_run_after_a_full_stop_ends_one_sentence() {
    let text = format!("One.{}Two.{} Three.", " ".repeat(300_000), ")".repeat(300_000));
    let lengths: Vec<_> = lsa_counts::sentences(&text).into_iter().map(str::len).collect();
    assert_eq!(lengths, [4, 300_004, 6]);
}
