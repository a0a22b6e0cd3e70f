use crate::error::Result;

/// Checksums catch accidents. This catches a file whose parts do not belong together.
pub(crate) fn require(is_consistent: bool, part: &str) -> Result<()> {
    if is_consistent { Ok(()) } else { Err(lsa_store::StoreError::damaged(part).into()) }
}
