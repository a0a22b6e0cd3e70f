//! The visible text of a web page.

use html5gum::emitters::default::DefaultEmitter;
use html5gum::{StartTag, Token, Tokenizer};

const UNSEEN: [&str; 8] =
    ["script", "style", "template", "noscript", "iframe", "noembed", "noframes", "svg"];
const VOID: [&str; 13] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];
/// These need no end tag, so that it cannot be waited for.
const OPEN_ENDED: [&str; 7] = ["option", "p", "li", "dt", "dd", "td", "tr"];
/// These may stand inside a word.
const INLINE: [&str; 28] = [
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i",
    "ins", "kbd", "mark", "q", "s", "samp", "small", "span", "strong", "sub", "sup", "tt", "u",
    "wbr",
];
const SPACES: [&str; 8] = ["br", "td", "th", "img", "input", "label", "time", "var"];

/// With a blank line between blocks.
pub(super) fn text(html: &str) -> String {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut page = Page::default();
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => page.open(&tag),
            Token::EndTag(tag) => page.close(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) if page.hidden.is_none() => {
                let text = String::from_utf8_lossy(&text);
                page.text
                    .extend(text.chars().map(|letter| if letter < ' ' { ' ' } else { letter }));
            }
            _ => {}
        }
    }
    let blocks =
        page.text.lines().map(|block| block.split_whitespace().collect::<Vec<_>>().join(" "));
    blocks.filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n")
}

#[derive(Default)]
struct Page {
    /// A line for each block.
    text: String,
    /// The element that hides what comes now, and how many of its name are open.
    hidden: Option<(String, usize)>,
}

impl Page {
    fn open(&mut self, tag: &StartTag<()>) {
        let name = &*String::from_utf8_lossy(&tag.name);
        let is_open_ended = OPEN_ENDED.contains(&name);
        match &mut self.hidden {
            // The next of its kind ends it.
            Some((hider, _)) if hider == name && is_open_ended => self.hidden = None,
            Some((hider, depth)) if hider == name && !tag.self_closing => *depth += 1,
            _ => {}
        }
        let style = tag.attributes.get(&b"style"[..]).map(|style| String::from_utf8_lossy(style));
        let hides = UNSEEN.contains(&name)
            || tag.attributes.contains_key(&b"hidden"[..])
            || style.is_some_and(|style| style.replace(' ', "").contains("display:none"));
        let has_contents = !tag.self_closing && !VOID.contains(&name);
        if hides && has_contents && self.hidden.is_none() {
            self.hidden = Some((name.into(), 1));
        }
        self.separate(name);
    }

    fn close(&mut self, name: &str) {
        match &mut self.hidden {
            Some((hider, depth)) if hider == name && *depth > 1 => *depth -= 1,
            Some((hider, _)) if hider == name => self.hidden = None,
            // So does the end of the block around it.
            Some((hider, _)) if OPEN_ENDED.contains(&&**hider) => {
                self.hidden.take_if(|_| !INLINE.contains(&name) && !SPACES.contains(&name));
            }
            _ => {}
        }
        self.separate(name);
    }

    fn separate(&mut self, name: &str) {
        if !INLINE.contains(&name) {
            self.text.push(if SPACES.contains(&name) { ' ' } else { '\n' });
        }
    }
}
