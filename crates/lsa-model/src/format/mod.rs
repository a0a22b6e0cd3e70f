//! How a model's [`Info`] is written. The structs here are private, so the public ones can change.
//!
//! Format 3 names each field, in CBOR. [`current`] says how to add one without a new format.
//! Formats 1 and 2 stored fields by position, and are converted when they are opened.

mod current;
mod methods;
mod optional;
mod positional;
mod text;

use lsa_store::{Container, StoreError};

use crate::error::Result;
use crate::info::Info;
use crate::method::Fitted;
use crate::method::contract::Findings;

const SECTION: &str = "settings";
const POSITIONAL_SECTION: &str = "metadata";

pub(crate) fn put_info(container: &mut Container, info: Info) {
    put(container, &current::Settings(info));
}

fn put(container: &mut Container, settings: &impl serde::Serialize) {
    let mut bytes = Vec::new();
    ciborium::into_writer(settings, &mut bytes).expect("writing to memory cannot fail");
    container.put_array(SECTION, bytes);
}

/// Reads the info, and brings a container of an earlier format up to the current one.
pub(crate) fn open_info(container: &mut Container) -> Result<Info> {
    if !container.contains(SECTION) {
        // The old structs have format 3's names, so writing them by name is the whole migration.
        match container.value(POSITIONAL_SECTION)? {
            positional::Metadata::V1(info) => put(container, &info),
            positional::Metadata::V2(info) => put(container, &info),
        }
        container.remove(POSITIONAL_SECTION);
    }
    let section = container.array::<u8>(SECTION)?;
    let current::Settings(info) = ciborium::from_reader(section.all()?).map_err(explain)?;
    let is_consistent = |fit: &Fitted| fit.findings().is_none_or(Findings::is_consistent);
    if info.dimensions() == 0 || !is_consistent(&info.fitted) || !is_consistent(&info.ensemble) {
        return Err(StoreError::damaged(SECTION).into());
    }
    Ok(info)
}

/// The checksums have passed, so a name that is unknown here was written by a later release.
fn explain(error: ciborium::de::Error<std::io::Error>) -> StoreError {
    match error {
        ciborium::de::Error::Semantic(_, message) if message.starts_with("unknown ") => {
            let cause = message.split(", expected").next().unwrap_or_default().into();
            StoreError::NewerSetting { cause }
        }
        _ => StoreError::damaged(SECTION),
    }
}
