use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::Pod;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::section::{Backing, OwnedBytes, Section};
use crate::{Array, StoreError, StringArray};

/// Bounds what a forged length can make the decoder allocate.
const VALUE_LIMIT: usize = 256 << 20;

/// Named arrays and small values, some in memory and some in a mapped file. Cloning is cheap.
#[derive(Clone, Default)]
pub struct Container {
    pub(crate) sections: BTreeMap<String, Arc<Section>>,
}

impl Container {
    /// Adds or replaces an array, without copying it.
    pub fn put_array<T: Pod + Send + Sync>(
        &mut self,
        name: &str,
        array: impl AsRef<[T]> + Send + Sync + 'static,
    ) {
        self.insert(name, Backing::Owned(Box::new(Owned(array, PhantomData))));
    }

    pub(crate) fn insert(&mut self, name: &str, backing: Backing) {
        self.sections.insert(name.into(), Arc::new(Section { name: name.into(), backing }));
    }

    /// Takes an array or a value out, if it is there.
    pub fn remove(&mut self, name: &str) {
        self.sections.remove(name);
    }

    /// Gives back the memory that reading mapped files has taken. They are read again on demand.
    pub fn release_pages(&self) {
        self.sections.values().for_each(|section| section.release_pages());
    }

    /// Adds or replaces strings, given as their joined text and the offsets around each.
    pub fn put_strings(&mut self, name: &str, (text, offsets): (String, Vec<u64>)) {
        self.put_array(name, text.into_bytes());
        self.put_array(&format!("{name}.offsets"), offsets);
    }

    /// Adds or replaces a value of up to 256 MB, encoded by bincode.
    ///
    /// # Panics
    /// If the type uses a part of serde that bincode lacks.
    pub fn put_value(&mut self, name: &str, value: &impl Serialize) {
        self.put_array(name, encode(value));
    }

    /// Whether there is something of this name.
    pub fn contains(&self, name: &str) -> bool {
        self.sections.contains_key(name)
    }

    /// The names of all arrays and values.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.sections.keys().map(String::as_str)
    }

    fn section(&self, name: &str) -> Result<&Arc<Section>, StoreError> {
        self.sections.get(name).ok_or_else(|| StoreError::damaged(name))
    }

    /// What [`put_array`](Self::put_array) stored. Nothing is read yet.
    pub fn array<T: Pod>(&self, name: &str) -> Result<Array<T>, StoreError> {
        Array::new(self.section(name)?.clone())
    }

    /// What [`put_strings`](Self::put_strings) stored. Nothing is read yet.
    pub fn strings(&self, name: &str) -> Result<StringArray, StoreError> {
        Ok(StringArray {
            text: self.array(name)?,
            offsets: self.array(&format!("{name}.offsets"))?,
        })
    }

    /// What [`put_value`](Self::put_value) stored.
    pub fn value<T: DeserializeOwned>(&self, name: &str) -> Result<T, StoreError> {
        decode(self.section(name)?.all()?).ok_or_else(|| StoreError::damaged(name))
    }

    /// Checks every checksum now.
    pub fn verify(&self) -> Result<(), StoreError> {
        self.sections.values().try_for_each(|section| section.all().map(drop))
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard())
        .expect("bincode supports the type")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let config = bincode::config::standard().with_limit::<VALUE_LIMIT>();
    let (value, used) = bincode::serde::decode_from_slice(bytes, config).ok()?;
    (used == bytes.len()).then_some(value)
}

struct Owned<A, T>(A, PhantomData<T>);

impl<T: Pod + Send + Sync, A: AsRef<[T]> + Send + Sync> OwnedBytes for Owned<A, T> {
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.0.as_ref())
    }
}
