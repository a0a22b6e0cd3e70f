use std::io;
use std::path::Path;

use lsa_counts::Strings;
use lsa_store::{Container, GrowingArray};

use crate::Result;

/// A list of strings on its way into a container.
pub(crate) struct GrowingStrings {
    text: GrowingArray<u8>,
    offsets: GrowingArray<u64>,
}

impl GrowingStrings {
    pub fn new(folder: &Path) -> io::Result<Self> {
        let mut offsets = GrowingArray::new(folder)?;
        offsets.extend(&[0])?;
        Ok(Self { text: GrowingArray::new(folder)?, offsets })
    }

    pub fn extend(&mut self, strings: Strings) -> io::Result<()> {
        let (text, offsets) = strings.into_parts();
        self.offsets.extend(
            &offsets[1..].iter().map(|end| self.text.written() + end).collect::<Vec<_>>(),
        )?;
        self.text.extend(text.as_bytes())
    }

    pub fn put(self, container: &mut Container, name: &str) -> io::Result<()> {
        container.put_grown(name, self.text)?;
        container.put_grown(&format!("{name}.offsets"), self.offsets)
    }

    pub fn into_held(self) -> Result<Strings> {
        let mut container = Container::default();
        self.put(&mut container, "")?;
        Ok(container.strings("")?.iter().collect::<Result<_, _>>()?)
    }
}
