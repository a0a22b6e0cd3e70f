//! E-mail: one message, or an mbox of them.

use mail_parser::MessageParser;
use mail_parser::mailbox::mbox::MessageIterator;

use crate::Value;
use crate::read::{Problem, Rows};

const FIELDS: [&str; 4] = ["sender", "date", "subject", "text"];

pub(in crate::read) fn rows(bytes: &[u8]) -> Result<Rows, Problem> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    let rows = Problem::unless_panic("mail", || match bytes.starts_with(b"From ") {
        true => MessageIterator::new(bytes).map(|message| row(message?.contents())).collect(),
        false => Ok(vec![row(bytes)?]),
    })?;
    Ok(Rows::of_values(FIELDS.map(String::from).into(), rows))
}

fn row(bytes: &[u8]) -> Result<Vec<Value>, Problem> {
    let message = MessageParser::default().parse(bytes);
    let message = message.ok_or_else(|| Problem::damaged("mail", "a message has no header"))?;
    let sender = message.from().and_then(|senders| senders.first()?.address());
    let values = [
        sender.map(String::from),
        message.date().map(|date| date.to_rfc3339()),
        message.subject().map(String::from),
        message.body_text(0).map(|body| without_quotes(&body)),
    ];
    Ok(values.map(|value| value.map_or(Value::Empty, Value::Text)).into())
}

/// What the sender wrote, without the earlier messages that a reply repeats.
fn without_quotes(body: &str) -> String {
    let lines: Vec<_> = body.lines().map(str::trim).collect();
    let mut own = Vec::<&str>::new();
    for (at, &line) in lines.iter().enumerate() {
        // Outlook marks no lines, and puts the earlier message below its header.
        let is_header = line.starts_with("From:")
            && lines.get(at + 1).is_some_and(|next| next.starts_with("Sent:"));
        if is_header || line.trim_matches(['-', ' ']) == "Original Message" {
            break;
        }
        if !line.starts_with('>') {
            own.push(line);
        } else {
            own.pop_if(|last| last.is_empty());
            // The line that says who wrote the quote, and when.
            own.pop_if(|last| {
                last.ends_with("wrote:") || (last.ends_with(':') && last.contains('@'))
            });
        }
    }
    own.join("\n").trim().into()
}
