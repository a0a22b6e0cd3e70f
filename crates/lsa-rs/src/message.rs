//! Messages that name options as their reader knows them.

use std::fmt;

/// A note, a warning or the text of an error.
///
/// It is displayed with options as Rust and Python name them, such as `min_df`.
/// [`for_command`](Self::for_command) has them as flags, such as `--min-df`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// The file or the model that it is about, with a colon. This is never rewritten.
    subject: String,
    /// The text, with options written as flags.
    text: String,
}

impl<T: Into<String>> From<T> for Message {
    fn from(text: T) -> Self {
        Self { subject: String::new(), text: text.into() }
    }
}

impl Message {
    /// Puts the name of a file or a model in front.
    pub fn about(self, subject: impl fmt::Display) -> Self {
        Self { subject: format!("{subject}: {}", self.subject), ..self }
    }

    /// Puts a wider failure in front, which this is the cause of.
    pub(crate) fn because(self, failure: &str) -> Self {
        format!("{failure}: {}", self.for_command()).into()
    }

    /// With options as the `lsa` command spells them.
    pub fn for_command(&self) -> String {
        format!("{}{}", self.subject, self.text)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.subject)?;
        // What stands between backticks is the user's own text.
        for (at, part) in self.text.split_inclusive('`').enumerate() {
            match at % 2 {
                0 => write_with_keywords(part, formatter)?,
                _ => formatter.write_str(part)?,
            }
        }
        Ok(())
    }
}

fn write_with_keywords(text: &str, formatter: &mut fmt::Formatter) -> fmt::Result {
    for word in text.split_inclusive([' ', '(']) {
        let is_in_flag = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
        let (flag, rest) =
            word.split_at(word.find(|letter| !is_in_flag(letter)).unwrap_or(word.len()));
        match flag.strip_prefix("--").or((flag == "-k").then_some("k")) {
            Some(name) if !name.is_empty() => {
                write!(formatter, "`{}`{rest}", name.replace('-', "_"))?
            }
            _ => formatter.write_str(word)?,
        }
    }
    Ok(())
}

#[test]
fn flags_become_keywords_but_not_in_the_users_text() {
    let message =
        Message::from("the id `a --b` is odd (-k, --min-df); try --id-field").about("--x");
    assert_eq!(message.to_string(), "--x: the id `a --b` is odd (`k`, `min_df`); try `id_field`");
    assert!(message.for_command().ends_with("(-k, --min-df); try --id-field"));
}
