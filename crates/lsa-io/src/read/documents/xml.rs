//! The text and the attributes of XML, by the local names of its elements.

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::Event;
use quick_xml::{Error, Reader, XmlVersion};

/// What the elements of one format mean.
pub(super) struct Markup {
    /// Only the text inside these counts.
    pub text: &'static [&'static str],
    /// Nothing inside these counts.
    pub hidden: &'static [&'static str],
    pub paragraphs: &'static [&'static str],
    /// Empty elements that stand for a space.
    pub spaces: &'static [&'static str],
    /// Elements that are a slide each.
    pub pages: &'static [&'static str],
}

/// With a blank line after each paragraph.
pub(super) fn text(xml: &str, markup: &Markup) -> Result<String, Error> {
    let mut reader = Reader::from_str(xml);
    let mut text = String::new();
    let mut depth = 0usize;
    loop {
        match reader.read_event()? {
            Event::Start(tag) if markup.hidden.contains(&tag.local_name().as_ref()) => {
                reader.read_to_end(tag.name())?;
            }
            Event::Start(tag) => {
                depth += usize::from(markup.text.contains(&tag.local_name().as_ref()));
                end_paragraph(&mut text, markup.paragraphs.contains(&tag.local_name().as_ref()));
            }
            Event::End(tag) if markup.pages.contains(&tag.local_name().as_ref()) => {
                text.push(lsa_core::PAGE_BREAK)
            }
            Event::Empty(tag) if markup.pages.contains(&tag.local_name().as_ref()) => {
                text.push(lsa_core::PAGE_BREAK)
            }
            Event::End(tag) => {
                depth -= usize::from(markup.text.contains(&tag.local_name().as_ref()));
                end_paragraph(&mut text, markup.paragraphs.contains(&tag.local_name().as_ref()));
            }
            Event::Empty(tag) if tag.local_name().as_ref() == "noBreakHyphen" => text.push('-'),
            Event::Empty(tag) if markup.spaces.contains(&tag.local_name().as_ref()) => {
                text.push(' ')
            }
            Event::Text(part) if depth > 0 => text += &part.xml10_content().replace('\n', " "),
            Event::GeneralRef(entity) if depth > 0 => match entity.resolve_char_ref()? {
                Some(letter) => text.push(letter.max(' ')),
                None => text += resolve_predefined_entity(&entity.xml10_content()).unwrap_or(" "),
            },
            Event::Eof => return Ok(text),
            _ => {}
        }
    }
}

fn end_paragraph(text: &mut String, is_paragraph: bool) {
    if is_paragraph && !text.is_empty() && !text.ends_with('\n') {
        *text += "\n\n";
    }
}

/// For each element of this name, the values of some attributes. One that it lacks is empty.
/// A name that starts with `:` matches any prefix.
pub(super) fn attributes<const N: usize>(
    xml: &str,
    element: &str,
    names: [&str; N],
) -> Result<Vec<[String; N]>, Error> {
    let mut reader = Reader::from_str(xml);
    let mut all = Vec::new();
    loop {
        match reader.read_event()? {
            Event::Start(tag) | Event::Empty(tag) if tag.local_name().as_ref() == element => {
                let mut values = [const { String::new() }; N];
                for attribute in tag.attributes() {
                    let attribute = attribute?;
                    let key = attribute.key.as_ref();
                    let is_it = |&name: &&str| {
                        key == name || (name.starts_with(':') && key.ends_with(name))
                    };
                    if let Some(at) = names.iter().position(is_it) {
                        values[at] = attribute.normalized_value(XmlVersion::Implicit1_0)?.into();
                    }
                }
                all.push(values);
            }
            Event::Eof => return Ok(all),
            _ => {}
        }
    }
}
