//! Typed views of sections.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;

use crate::StoreError;
use crate::section::Section;

/// An array in a [`Container`](crate::Container). Reading fails where the file is damaged.
#[derive(Clone)]
pub struct Array<T> {
    section: Arc<Section>,
    element: PhantomData<T>,
}

impl<T: Pod> Array<T> {
    pub(crate) fn new(section: Arc<Section>) -> Result<Self, StoreError> {
        match section.len() % size_of::<T>() {
            0 => Ok(Self { section, element: PhantomData }),
            _ => Err(section.damaged()),
        }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.section.len() / size_of::<T>()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Some of the elements. A range beyond the end counts as damage.
    pub fn get(&self, range: Range<usize>) -> Result<&[T], StoreError> {
        let in_bytes = |index: usize| index.saturating_mul(size_of::<T>());
        let bytes = self.section.get(in_bytes(range.start)..in_bytes(range.end))?;
        bytemuck::try_cast_slice(bytes).map_err(|_| self.damaged())
    }

    /// One element.
    pub fn at(&self, index: usize) -> Result<T, StoreError> {
        self.get(index..index.saturating_add(1))?.first().copied().ok_or_else(|| self.damaged())
    }

    /// All elements.
    pub fn all(&self) -> Result<&[T], StoreError> {
        self.get(0..self.len())
    }

    /// The error for a reader that finds this array inconsistent.
    pub fn damaged(&self) -> StoreError {
        self.section.damaged()
    }
}

impl Array<u64> {
    /// From the offset at `index` to the next.
    #[inline]
    pub fn span(&self, index: usize) -> Result<Range<usize>, StoreError> {
        let ends = self.get(index..index.saturating_add(2))?;
        Ok(ends[0] as usize..ends[1] as usize)
    }
}

/// A list of strings in a [`Container`](crate::Container).
#[derive(Clone)]
pub struct StringArray {
    pub(crate) text: Array<u8>,
    pub(crate) offsets: Array<u64>,
}

impl StringArray {
    /// The number of strings.
    pub fn len(&self) -> usize {
        self.offsets.len().saturating_sub(1)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The length of all the strings together, in bytes.
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// One string.
    pub fn get(&self, index: usize) -> Result<&str, StoreError> {
        str::from_utf8(self.text.get(self.offsets.span(index)?)?).map_err(|_| self.text.damaged())
    }

    /// The strings in order.
    pub fn iter(&self) -> impl Iterator<Item = Result<&str, StoreError>> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The place of `wanted`, if the strings are in byte order.
    pub fn find_sorted(&self, wanted: &str) -> Result<Option<usize>, StoreError> {
        let mut low = 0;
        let mut high = self.len();
        while low < high {
            let middle = low.midpoint(high);
            match self.text.get(self.offsets.span(middle)?)?.cmp(wanted.as_bytes()) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Ok(Some(middle)),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        Ok(None)
    }
}
