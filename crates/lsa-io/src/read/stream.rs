//! From a path to decompressed, decoded bytes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::{Place, Problem, ReadError};

pub(super) type Bytes = Box<dyn BufRead + Send>;

/// Each line may become a document, which costs far more than its bytes.
const LINE_COST: usize = 100;

/// What `compressed` bytes may grow to. Text shrinks about 4 times, and the dullest log 50.
pub(super) fn expansion_limit(compressed: u64) -> u64 {
    compressed.saturating_mul(200).saturating_add(256 << 20)
}

pub(super) fn too_expanded() -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, "too expanded")
}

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
    let is_gzip = match bytes.fill_buf().map_err(|error| place.error(error))? {
        [0x1f, 0x8b, ..] => true,
        // The second is a skippable frame, with which pzstd starts.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => false,
        _ => return Ok(bytes),
    };
    let taken = Arc::new(AtomicU64::new(0));
    let compressed = buffered(Metered { bytes, taken: taken.clone() }, u64::MAX);
    let bytes: Box<dyn Read + Send> = match is_gzip {
        true => Box::new(MultiGzDecoder::new(compressed)),
        false => {
            Box::new(zstd::Decoder::with_buffer(compressed).map_err(|error| place.error(error))?)
        }
    };
    Ok(buffered(Bounded { bytes, taken, given: 0 }, u64::MAX))
}

/// For formats that are read from their end. The file may take a quarter of the `memory`.
pub(super) fn whole(place: &Place, memory: u64) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    let room = memory / 4;
    open(place)?.take(room + 1).read_to_end(&mut bytes).map_err(|error| place.error(error))?;
    match bytes.len() as u64 > room {
        true => Err(place.error(Problem::OverBudget("file"))),
        false => Ok(bytes),
    }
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

/// Counts what goes into a decompressor.
struct Metered {
    bytes: Bytes,
    taken: Arc<AtomicU64>,
}

impl Read for Metered {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.bytes.read(out).inspect(|&len| _ = self.taken.fetch_add(len as u64, Relaxed))
    }
}

/// Holds what comes out of it to the [`expansion_limit`].
struct Bounded {
    bytes: Box<dyn Read + Send>,
    taken: Arc<AtomicU64>,
    given: u64,
}

impl Read for Bounded {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.given > expansion_limit(self.taken.load(Relaxed)) {
            return Err(too_expanded());
        }
        let len = self.bytes.read(out)?;
        self.given +=
            (len + LINE_COST * memchr::memchr2_iter(b'\n', b'\r', &out[..len]).count()) as u64;
        Ok(len)
    }
}
