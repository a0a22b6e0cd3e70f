//! Named arrays in one file: memory-mapped, checksummed on first use, and replaced atomically.
//!
//! ```
//! use lsa_store::Container;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("example.lsa");
//! let mut container = Container::default();
//! container.put_array("weights", vec![0.5f32, 1.5, 2.5]);
//! container.put_value("note", &"three weights");
//! container.save(&path)?;
//!
//! let opened = Container::open(&path)?;
//! assert_eq!(opened.array::<f32>("weights")?.get(1..3)?, [1.5, 2.5]);
//! assert_eq!(opened.value::<String>("note")?, "three weights");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Container::map`] costs the same for any size of file, and reading then costs what is read.

#[cfg(target_endian = "big")]
compile_error!("arrays are stored little-endian, and mapped as they are");

mod array;
mod atomic;
mod container;
mod error;
mod file;
mod lock;
mod positioned;
mod section;
mod spill;

pub use array::{Array, StringArray};
pub use atomic::AtomicFile;
pub use container::Container;
pub use error::StoreError;
pub use file::{FORMAT_VERSION, is_container};
pub use lock::WriteLock;
pub use spill::{BlockBuffer, Spill, Spilled, SpilledBlocks, SpillingArray};
