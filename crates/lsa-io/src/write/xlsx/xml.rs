//! XML that can be edited in a few places, and is written back as it was in all others.

use std::borrow::Cow;
use std::fmt;
use std::io;

use quick_xml::escape::{escape, unescape};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

/// The contents of these stay one piece of text, since they are large or of no interest.
const UNPARSED: [&str; 3] = ["sheetData", "c", "extLst"];
const DEEPEST: usize = 100;

#[derive(Clone)]
pub(super) struct Element<'a> {
    tag: BytesStart<'a>,
    pub children: Vec<Node<'a>>,
}

#[derive(Clone)]
pub(super) enum Node<'a> {
    Element(Element<'a>),
    /// XML as it is written.
    Raw(Cow<'a, str>),
}

/// The nodes of some XML, one at a time.
pub(super) struct Nodes<'a> {
    xml: &'a str,
    reader: Reader<&'a [u8]>,
}

impl<'a> Nodes<'a> {
    pub fn of(xml: &'a str) -> Self {
        let xml = xml.trim_start_matches('\u{feff}');
        Self { xml, reader: Reader::from_str(xml) }
    }

    /// `None` at the end of the element around them.
    fn read(&mut self, depth: usize) -> io::Result<Option<Node<'a>>> {
        let start = self.reader.buffer_position() as usize;
        let (tag, children) = match self.reader.read_event().map_err(io::Error::other)? {
            Event::Eof | Event::End(_) => return Ok(None),
            Event::Empty(tag) => (tag, Vec::new()),
            Event::Start(tag)
                if depth >= DEEPEST || UNPARSED.contains(&tag.local_name().as_ref()) =>
            {
                let span = self.reader.read_to_end(tag.name()).map_err(io::Error::other)?;
                (tag, vec![Node::Raw(self.xml[span.start as usize..span.end as usize].into())])
            }
            Event::Start(tag) => {
                let children = std::iter::from_fn(|| self.read(depth + 1).transpose());
                (tag, children.collect::<io::Result<_>>()?)
            }
            _ => {
                let end = self.reader.buffer_position() as usize;
                return Ok(Some(Node::Raw(self.xml[start..end].into())));
            }
        };
        Ok(Some(Node::Element(Element { tag, children })))
    }

    pub fn next_element(&mut self) -> io::Result<Option<Element<'a>>> {
        while let Some(node) = self.read(0)? {
            if let Node::Element(element) = node {
                return Ok(Some(element));
            }
        }
        Ok(None)
    }
}

impl<'a> Element<'a> {
    pub fn root(xml: &'a str) -> io::Result<Self> {
        Nodes::of(xml)
            .next_element()?
            .ok_or_else(|| io::Error::other("a part of the workbook is empty"))
    }

    /// An empty element in the same namespace.
    pub fn sibling(&self, name: &str) -> Element<'static> {
        let prefix = self.tag.name().0.strip_suffix(self.name()).unwrap_or_default();
        Element { tag: BytesStart::new(format!("{prefix}{name}")), children: Vec::new() }
    }

    /// Without its prefix.
    pub fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    pub fn get(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut all = self.tag.attributes().flatten();
        let found = all.find(|found| found.key.local_name().as_ref() == name)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.get(name)?.parse::<u32>().ok().map(|number| number as usize)
    }

    pub fn remove(&mut self, name: &str) {
        let mut tag = self.tag.name().0.to_owned();
        let name_len = tag.len();
        for kept in self.tag.attributes().flatten().filter(|kept| kept.key.0 != name) {
            tag.extend([" ", kept.key.0, "=\"", &kept.value.replace('"', "&quot;"), "\""]);
        }
        self.tag = BytesStart::from_content(tag, name_len);
    }

    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.remove(name);
        self.tag.push_attribute((name, value.to_string().as_str()));
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.set(name, value);
        self
    }

    /// Its contents as they are written, if it is one of those that stay unparsed.
    pub fn raw(&self) -> &str {
        if let [Node::Raw(raw)] = &self.children[..] { raw } else { "" }
    }

    pub fn text(&self) -> String {
        let written: String = self.children.iter().map(Node::to_string).collect();
        unescape(&written).map(Cow::into_owned).unwrap_or_default()
    }

    pub fn set_text(&mut self, text: &str) {
        // XML cannot hold these two at all.
        let text = text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        self.children = vec![Node::Raw(escape(text))];
    }

    pub fn push(&mut self, child: Self) {
        self.children.push(Node::Element(child));
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(move |node| match node {
            Node::Element(child) if child.name() == name => Some(child),
            _ => None,
        })
    }

    pub fn all_mut(&mut self, name: &str) -> impl Iterator<Item = &mut Self> {
        self.children.iter_mut().filter_map(move |node| match node {
            Node::Element(child) if child.name() == name => Some(child),
            _ => None,
        })
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        let is_it = |node: &Node| matches!(node, Node::Element(child) if child.name() == name);
        self.children.iter().position(is_it)
    }

    pub fn retain(&mut self, keeps: impl Fn(&Self) -> bool) {
        self.children.retain(|node| !matches!(node, Node::Element(child) if !keeps(child)));
    }
}

impl fmt::Display for Element<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.children.is_empty() {
            return write!(out, "<{}/>", &*self.tag);
        }
        write!(out, "<{}>", &*self.tag)?;
        self.children.iter().try_for_each(|child| child.fmt(out))?;
        write!(out, "</{}>", self.tag.name().0)
    }
}

impl fmt::Display for Node<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Element(element) => element.fmt(out),
            Self::Raw(raw) => out.write_str(raw),
        }
    }
}
