//! Themes that can be handed on: of the right size, steady, and silent where nothing speaks for them.

use lsa_testkit::generate::word;
use serde_json::{Value, json};

use crate::Folder;

const SUBJECTS: [&str; 4] = [
    "parking garage permit cars towing ticket spaces crowded meter barrier",
    "canteen soup coffee lunch salad menu portions vegetarian bread queue",
    "wifi router login signal laptop password network connection cable modem",
    "lecturer exam essay tutor slides grades seminar marking coursework library",
];

/// Answers on four subjects, with the subject's first word as `subject`.
pub fn answers(sizes: [usize; 4], seed: u64) -> Vec<Value> {
    let mut random = fastrand::Rng::with_seed(seed);
    let subjects = SUBJECTS.iter().zip(sizes).flat_map(|(words, size)| vec![words; size]);
    let answer = |words: &&str| {
        let words: Vec<_> = words.split(' ').collect();
        let mut draw = |at: usize| match at % 2 {
            0 => words[random.usize(..words.len())].into(),
            _ => word(100 + random.usize(..60)),
        };
        let text: Vec<String> = (0..12).map(&mut draw).collect();
        json!({ "text": text.join(" "), "subject": words[0] })
    };
    subjects.map(answer).collect()
}

pub fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

pub fn annotated(folder: &Folder, arguments: &str) -> Vec<Value> {
    let text = folder.ok(&format!("annotate {arguments} -o -"));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn uneven_subjects_keep_their_shares_and_numbers_everywhere() {
    let folder = Folder::new();
    folder.write("a.jsonl", lines(&answers([40, 480, 80, 200], 1)));
    let topics = folder.rows("topics a.jsonl -k 4");
    assert!(topics.iter().map(|topic| &topic["size"]).eq(&[480, 200, 80, 40]));
    assert!(topics.iter().map(|topic| &topic["share"]).eq(&[0.6, 0.25, 0.1, 0.05]));
    assert!(topics[0]["stability"].as_f64() > Some(0.9));

    folder.ok("fit a.jsonl -o m.lsa --method plsi --seed 7");
    assert_eq!(folder.rows("topics m.lsa"), folder.rows("topics a.jsonl"));
    folder.ok("report a.jsonl -k 4 -o a.html");
    let page = folder.text("a.html");
    let places: Vec<_> =
        topics.iter().map(|topic| page.find(topic["name"].as_str().unwrap()).unwrap()).collect();
    assert!(places.is_sorted());
    let rows = annotated(&folder, "a.jsonl -k 4");
    assert!(
        rows[..40].iter().all(|row| row["theme"] == 4 && row["theme_name"] == topics[3]["name"])
    );
}

#[test]
fn rows_that_say_nothing_get_no_theme_and_few_words_get_little_strength() {
    let folder = Folder::new();
    let mut rows = answers([50; 4], 1);
    let empty = [
        "No comment",
        "no comments",
        "Don't know",
        "I don't know",
        "Muy buen producto",
        "Buen producto, gracias",
    ];
    rows.extend(empty.repeat(5).iter().chain(&["soup"]).map(|text| json!({ "text": text })));
    folder.write("a.jsonl", lines(&rows));
    let rows = annotated(&folder, "a.jsonl -k 4 --language english");
    assert!(
        rows[..200].iter().all(|row| row["strength"].as_f64() > rows[230]["strength"].as_f64())
    );
    assert!(rows[200..230].iter().all(|row| row["theme"].is_null()), "{:?}", &rows[200..206]);
    assert_eq!(rows[230]["theme"], rows[50]["theme"]);
}

#[test]
fn a_handful_of_texts_get_their_themes() {
    let folder = Folder::new();
    folder.write("a.txt", "cats purr\nkittens purr\nstock markets fell\nstock prices rose\n");
    let themes: Vec<_> =
        annotated(&folder, "a.txt").iter().map(|row| row["theme"].as_u64().unwrap()).collect();
    assert!(themes[0] == themes[1] && themes[1] != themes[2] && themes[2] == themes[3]);
    let names = folder.column("topics a.txt", "name");
    assert!(names.iter().all(|name| name.contains("cats") != name.contains("stock")), "{names:?}");
}

#[test]
fn footers_and_copies_make_no_theme_and_still_count() {
    let folder = Folder::new();
    let footer = "This message is confidential, meant solely for the addressee. Please notify the sender, \
                  delete attachments and consider the environment before printing.";
    let mut rows = answers([60; 4], 1);
    for row in rows.iter_mut().step_by(3) {
        row["text"] = format!("{} {footer}", row["text"].as_str().unwrap()).into();
    }
    rows.extend(vec![rows[1].clone(); 300]);
    folder.write("a.jsonl", lines(&rows));
    let (_, notes) = folder.run("fit a.jsonl -k 4 --method plsi -o m.lsa", 0);
    assert!(
        notes.contains("300 documents with the text of an earlier one")
            && notes.contains("whole text"),
        "{notes}"
    );
    let topics = folder.rows("topics m.lsa --documents 3");
    assert!(topics.iter().map(|topic| &topic["size"]).eq(&[360, 60, 60, 60]));
    for topic in topics {
        let terms = topic["terms"].as_array().unwrap();
        assert!(terms.iter().all(|term| !footer.contains(term.as_str().unwrap())), "{topic}");
        let quotes = topic["quotes"].as_array().unwrap();
        assert!(quotes[0] != quotes[1] && quotes[1] != quotes[2]);
        assert!(quotes.iter().all(|quote| rows.iter().any(|row| row["text"] == *quote)));
    }
}

#[test]
fn a_long_text_is_quoted_by_a_whole_sentence_unless_the_model_has_no_text() {
    let folder = Folder::new();
    let sentence =
        "The soup &amp; the salad at lunch in the canteen were fine, and so was the coffee.";
    let filler =
        "It was so then, as it was before and as it will be again and again after that. ".repeat(4);
    let mut rows = answers([30, 0, 30, 30], 1);
    rows.extend(
        (0..40)
            .map(|at| json!({ "text": format!("{filler}{sentence} {filler}{}", word(at + 100)) })),
    );
    folder.write("a.jsonl", lines(&rows));
    assert_eq!(
        folder.rows("topics a.jsonl -k 4")[0]["quotes"],
        json!([sentence.replace("&amp;", "&")])
    );
    folder.ok("fit a.jsonl -k 4 --method plsi --no-text -o m.lsa");
    assert_eq!(folder.rows("topics m.lsa")[0]["quotes"], json!([]));
}

#[test]
fn names_keep_phrases_and_negations() {
    let folder = Folder::new();
    let starts =
        ["It stopped working", "It is not working", "Great sound quality", "The sound quality"];
    let row = |at: usize| json!({ "text": format!("{}, {} {}", starts[at % 4], word(100 + at % 37), word(200 + at % 41)) });
    folder.write("a.jsonl", lines(&(0..200).map(row).collect::<Vec<_>>()));
    let names = folder.column("topics a.jsonl -k 2 --language english", "name").join("; ");
    assert!(names.contains("sound quality,") && names.contains(" working,"), "{names}");
}

#[test]
fn groups_have_their_own_words_and_numbers_and_years_are_binned() {
    let folder = Folder::new();
    let mut rows = answers([50; 4], 1);
    for (row, at) in rows.iter_mut().zip(0..) {
        row["year"] = (1900 + at / 2).into();
        row["age"] = (18 + at / 4).into();
    }
    folder.write("a.jsonl", lines(&rows));
    for group in folder.rows("keywords a.jsonl --by subject --top 10") {
        let words = SUBJECTS
            .iter()
            .find(|words| words.starts_with(group["group"].as_str().unwrap()))
            .unwrap();
        assert!(
            group["terms"]
                .as_array()
                .unwrap()
                .iter()
                .all(|term| words.contains(term.as_str().unwrap()))
        );
    }
    let groups =
        |options: &str| folder.column(&format!("keywords a.jsonl --by {options}"), "group");
    assert_eq!(groups("year"), (190..200).map(|decade| format!("{decade}0s")).collect::<Vec<_>>());
    assert_eq!(groups("year --bin year").len(), 100);
    assert_eq!(groups("age")[..2], ["15 to 19", "20 to 24"]);
    assert_eq!(groups("age --bin value").len(), 50);
}
