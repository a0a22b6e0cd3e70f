//! Text as people write it.

use lsa_counts::{Pruning, TextOptions, Tokenizer, Vocabulary};

fn options(language: &str) -> TextOptions {
    TextOptions { language: language.parse().unwrap(), ..TextOptions::default() }
}

fn words_in(language: &str, text: &str) -> String {
    options(language).read(&[text]).unwrap().words().next().unwrap().join(" ")
}

fn terms(language: &str, text: &str) -> usize {
    options(language).read(&[text]).unwrap().lexicon().terms.len()
}

#[test]
fn markup_hyphens_and_glue_are_undone() {
    for (text, words) in [
        ("don&#39;t &#34;caf&eacute;&#34; &amp;amp; R&D", "don't café r d"),
        ("one<br />two &lt;A HREF=\"http://x.com\" target=y&gt;three&lt;/A&gt;", "one two three"),
        ("<IBM> if a <b and c> d", "ibm if a b and c d"),
        (
            "hos-\npital labo\u{ad}\r\n ratory Anglo-\nSaxon 3-\nway",
            "hospital laboratory anglo saxon 3 way",
        ),
        (
            "late.Refund parse_config loadYaml note:this",
            "late refund parse config load yaml note this",
        ),
        ("U.S. Ph.D 3.14 iPhone JetBlue and/or", "u.s ph.d 3.14 iphone jetblue and or"),
        ("C++, C# and C; #fail 1+1", "c++ c# and c fail 1 1"),
        ("great📦parcel 😍😍 🇫🇷 ❤️ © ﬁne", "great 📦 parcel 😍 😍 🇫🇷 ❤ fine"),
    ] {
        assert_eq!(words_in("none", text), words);
    }
    assert_eq!(terms("none", "👍 👍🏽"), 1);
}

#[test]
fn an_address_is_one_term_without_a_column() {
    let text =
        "see (https://t.co/a?b=1). Ask @the_crew, jo-b@example.org or bit.ly/x on example.com";
    let words = "see https://t.co/a?b=1 ask @the_crew jo-b@example.org or bit.ly/x on example.com";
    assert_eq!(words_in("none", text), words);
    let (_, counts) = Vocabulary::fit(&[text], &options("none"), &Pruning::default()).unwrap();
    assert_eq!(counts.cols(), ["see", "ask", "or", "on"].len());

    let old = TextOptions { tokenizer: Tokenizer::Unicode, ..options("none") };
    assert_eq!(Vocabulary::fit(&["example.com"], &old, &Pruning::default()).unwrap().1.cols(), 1);
}

#[test]
fn any_mix_of_signs_can_be_read() {
    let parts: Vec<_> = "@ / + # : . - _ & ; < > ' a C é 한 😍 \u{ad} \n \r com http amp"
        .split(' ')
        .chain([" "])
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    let text = |_| (0..12).map(|_| parts[random.usize(..parts.len())]).collect::<String>();
    let texts: Vec<_> = (0..20_000).map(text).collect();
    let corpus = options("french,korean").read(&texts).unwrap();
    assert!(corpus.words().flatten().all(|word| !word.is_empty() && !word.contains([' ', '\n'])));
}

#[test]
fn function_words_go_and_nouns_stay() {
    assert_eq!(words_in("french", "C'est l’eau qu'il aime, j'ai dit"), "eau aime dit");
    assert_eq!(words_in("english", "That's rent we can't pay, nor would"), "rent pay");
    assert_eq!(words_in("spanish", "el estado debe tener sentido"), "estado tener sentido");
    assert_eq!(words_in("indonesian", "ibu dan bapak ada masalah"), "ibu bapak masalah");
    assert_eq!(words_in("romanian", "pâine și apă"), "pâine apă");
    assert_eq!(words_in("greek", "Το ψωμί είναι από αλεύρι"), "ψωμί αλεύρι");
    assert_eq!(words_in("arabic", "الولد الى السوق"), "الولد السوق");
    assert_eq!(words_in("japanese", "私は学校の先生です"), "学校 先生");
    assert_eq!(words_in("chinese", "这个工厂的安全问题"), "工厂 安全 问题");
    assert_eq!(terms("korean", "학교 학교에서 학교가 학교를 학교는"), 1);
    assert_eq!(terms("korean", "국가 국 마을 마"), 4);
}

#[test]
fn each_language_with_a_share_is_used() {
    let english = "The doctors are in the hospital and they have no time for it.";
    let german = "Ich finde, dass die Häuser mit dem Garten nicht gut sind.";
    let french = "Nous avons une maison dans le village et elle est pour les enfants.";
    let names = |texts: &[&str]| options("auto").read(texts).unwrap().analyzer().language_names();
    assert_eq!(names(&[german, german, french].repeat(10)), "german,french");
    assert_eq!(names(&[&[english; 30][..], &[german]].concat()), "english");
    assert_eq!(terms("english,german", "the running runs dass Häuser Haus"), 2);
}

#[test]
fn a_negated_word_is_a_term_of_its_own_too() {
    let options = TextOptions { negations: true, ..options("english") };
    let text = "Stopped working. It doesn’t work, NOT WORKING! not the knot works; no, works";
    let corpus = options.read(&[text]).unwrap();
    assert_eq!(
        corpus.lexicon().terms.iter().collect::<Vec<_>>(),
        ["knot", "not work", "stop", "work"]
    );
    let negated = corpus.words().flatten().filter(|word| word.contains(' '));
    assert!(negated.eq(["stopped working", "doesn't work", "not working"]));
}
