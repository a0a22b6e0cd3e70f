//! The first byte chooses the format, and the rest is the file.
#![no_main]

use lsa_io::MatrixFormat::{LdaC, MatrixMarket, Npz, SvmLight, Uci};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, bytes)) = input.split_first() else { return };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let format = [MatrixMarket, Uci, LdaC, SvmLight, Npz][usize::from(choice) % 5];
    if let Ok(matrix) = lsa_io::read_matrix(file.path(), format) {
        assert!(matrix.counts.data().iter().all(|count| count.is_finite() && *count > 0.0));
    }
});
