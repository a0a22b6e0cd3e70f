//! From a path to decompressed, decoded bytes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::{Place, Problem, ReadError};

pub(super) type Bytes = Box<dyn BufRead + Send>;

/// The contents of a file or of standard input, without their compression.
pub(super) fn open(place: &Place) -> Result<Bytes, ReadError> {
    let mut bytes: Bytes = match place.is_stdin() {
        true => buffered(io::stdin(), u64::MAX),
        false => {
            let file =
                File::open(&place.path).map_err(|error| place.error(Problem::Open(error)))?;
            let len = file
                .metadata()
                .ok()
                .filter(|file| file.is_file())
                .map_or(u64::MAX, |file| file.len());
            buffered(file, len)
        }
    };
    let start = bytes.fill_buf().map_err(|error| place.error(Problem::Read(error)))?;
    Ok(match start {
        [0x1f, 0x8b, ..] => buffered(MultiGzDecoder::new(bytes), u64::MAX),
        _ => bytes,
    })
}

/// `bytes` as UTF-8, by their byte-order mark or else `encoding`. UTF-8 passes unchecked.
pub(super) fn decode(bytes: Bytes, encoding: Option<&'static encoding_rs::Encoding>) -> Bytes {
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    buffered(builder.build(bytes), u64::MAX)
}

/// With a buffer no larger than the contents, which matters for a million tiny files.
fn buffered(bytes: impl Read + Send + 'static, len: u64) -> Bytes {
    Box::new(BufReader::with_capacity(len.clamp(512, 64 << 10) as usize, bytes))
}
