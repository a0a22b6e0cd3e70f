//! scipy's sparse matrices.

use std::io::{self, Cursor, Read};

use lsa_core::Csr;
use npyz::{DType, NpyFile, TypeChar};
use zip::ZipArchive;

use super::super::{archive, stream};
use super::entries::Entries;
use super::{Place, Problem, ReadError};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn read(place: &Place, memory: u64) -> Result<Csr<f64>, ReadError> {
    let bytes = stream::whole(place, memory)?;
    // An entry of 8 bytes becomes three floats, and then an entry that is sorted.
    let open = || archive::open(&bytes, ".npz", memory / 10);
    let matrix = Problem::unless_panic(".npz", || matrix(&mut open()?));
    matrix.map_err(|problem| place.error(problem))
}

fn matrix(archive: &mut Archive) -> Result<Csr<f64>, Problem> {
    let unfit = || {
        let what = "it holds no CSR, CSC or COO matrix; write one with scipy.sparse.save_npz";
        Problem::Matrix(what.into())
    };
    let format = member(archive, "format").map_err(|_| unfit())?;
    // Its three letters take one byte each, or four.
    let letters = format.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let format: Vec<u8> = letters.iter().copied().filter(|&byte| byte != 0).collect();
    let mut array =
        |name| numbers(&member(archive, name)?).map_err(|error| Problem::damaged(".npz", error));
    let (&[rows, cols], values) = (&array("shape")?[..], array("data")?) else {
        return Err(unfit());
    };
    let (outer, inner) = match &format[..] {
        b"coo" => match array("coords") {
            Ok(mut both) => (both.drain(..both.len() / 2).collect(), both),
            Err(_) => (array("row")?, array("col")?),
        },
        b"csr" | b"csc" => {
            let offsets = array("indptr")?;
            let fits = offsets.is_sorted() && offsets.first() == Some(&0.0);
            if !fits || offsets.last() != Some(&(values.len() as f64)) {
                return Err(Problem::damaged(".npz", "`indptr` does not fit `data`"));
            }
            let runs = offsets.windows(2).enumerate();
            let outer = runs
                .flat_map(|(at, run)| (run[0] as usize..run[1] as usize).map(move |_| at as f64));
            (outer.collect::<Vec<_>>(), array("indices")?)
        }
        _ => return Err(unfit()),
    };
    if outer.len() != values.len() || inner.len() != values.len() {
        return Err(Problem::damaged(".npz", "its arrays differ in length"));
    }
    let (row_of, column_of) = if format == b"csc" { (inner, outer) } else { (outer, inner) };
    let mut entries = Entries::within(u64::MAX);
    let shape = (rows as u64, cols as u64);
    for ((row, column), value) in row_of.into_iter().zip(column_of).zip(values) {
        entries
            .push(shape, (row + 1.0) as u64, (column + 1.0) as u64, value)
            .map_err(Problem::Matrix)?;
    }
    entries.assemble(shape, 0).map_err(Problem::Matrix)
}

fn member(archive: &mut Archive, name: &str) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    let member = archive.by_name(&format!("{name}.npy"));
    member
        .map_err(|_| Problem::damaged(".npz", format!("it has no `{name}`")))?
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The entries of an array of any real type.
fn numbers(npy: &[u8]) -> io::Result<Vec<f64>> {
    // A header is a few dozen bytes, and its parser recurses on brackets.
    let header =
        &npy[..npy.iter().skip(12).position(|&byte| byte == b'\n').map_or(0, |at| at + 12)];
    let declared =
        npy.get(8..10).filter(|_| npy[6] == 1).map(|len| u16::from_le_bytes([len[0], len[1]]));
    let brackets = header.iter().skip(10).filter(|byte| b"([{".contains(byte)).count();
    if declared.map(usize::from) != header.len().checked_sub(9) || brackets > 2 {
        return Err(io::Error::other("an array's header is not that of plain numbers"));
    }
    let file = NpyFile::new(npy)?;
    let unreal = || io::Error::other("an array does not hold real numbers");
    let DType::Plain(kind) = file.dtype() else { return Err(unreal()) };
    macro_rules! widened {
        ($type:ty) => {{
            let items = file.data::<$type>().map_err(io::Error::other)?;
            // One by one, so that a declared length reserves nothing.
            let mut numbers = Vec::new();
            for item in items {
                numbers.push(item? as f64);
            }
            Ok(numbers)
        }};
    }
    match (kind.type_char(), kind.size_field()) {
        (TypeChar::Bool, _) => {
            Ok(npy[header.len() + 1..].iter().map(|&flag| flag.into()).collect())
        }
        (TypeChar::Int, 1) => widened!(i8),
        (TypeChar::Int, 2) => widened!(i16),
        (TypeChar::Int, 4) => widened!(i32),
        (TypeChar::Int, 8) => widened!(i64),
        (TypeChar::Uint, 1) => widened!(u8),
        (TypeChar::Uint, 2) => widened!(u16),
        (TypeChar::Uint, 4) => widened!(u32),
        (TypeChar::Uint, 8) => widened!(u64),
        (TypeChar::Float, 4) => widened!(f32),
        (TypeChar::Float, 8) => widened!(f64),
        _ => Err(unreal()),
    }
}
