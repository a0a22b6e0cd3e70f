//! Values as bytes, to pass between the driver and the workers. Both run the same build.

use anyhow::Result;
use bincode::config::{Configuration, Fixint, LittleEndian, legacy};
use serde::Serialize;
use serde::de::DeserializeOwned;

const FORMAT: Configuration<LittleEndian, Fixint> = legacy();

pub fn pack(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok(bincode::serde::encode_to_vec(value, FORMAT)?)
}

pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    Ok(bincode::serde::decode_from_slice(bytes, FORMAT)?.0)
}
