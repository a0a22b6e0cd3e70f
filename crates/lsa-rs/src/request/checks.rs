//! Checks of requests. They name options as flags, which a [`Message`](crate::Message) rewrites.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::error::{Error, Result};

/// Refuses the first of `options` that was given. `why` completes "the option does not apply".
pub fn refuse(options: &[(&str, bool)], why: &str) -> Result<()> {
    match options.iter().find(|option| option.1) {
        Some((name, _)) => Err(Error::usage(format!("{name} does not apply {why}; leave it out"))),
        None => Ok(()),
    }
}

/// Refuses any of the `others` if the first option is given too.
pub(crate) fn exclusive((name, is_given): (&str, bool), others: &[(&str, bool)]) -> Result<()> {
    if is_given { refuse(others, &format!("beside {name}")) } else { Ok(()) }
}

pub(crate) fn within<T: PartialOrd + Display>(
    name: &str,
    value: Option<T>,
    range: RangeInclusive<T>,
) -> Result<()> {
    match value.filter(|value| !range.contains(value)) {
        Some(value) => {
            let (least, most) = range.into_inner();
            Err(Error::usage(format!("{name} must be from {least} to {most}, not {value}")))
        }
        None => Ok(()),
    }
}

/// Counts are also held to 32 bits, so that no product of two overflows.
pub(crate) fn at_least_one(counts: &[(&str, Option<usize>)]) -> Result<()> {
    counts.iter().try_for_each(|&(name, count)| match count {
        Some(0) => Err(Error::usage(format!("{name} must be at least 1"))),
        _ => within(name, count, 1..=u32::MAX as usize),
    })
}
