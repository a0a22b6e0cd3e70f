use std::io::{self, Write};

use super::{plain_text, write_in_parallel};

/// Writes named vectors of one length in word2vec's text form. Spaces in a name become `_`.
pub fn write_word2vec(out: &mut impl Write, vectors: &[(&str, &[f32])]) -> io::Result<()> {
    writeln!(out, "{} {}", vectors.len(), vectors.first().map_or(0, |first| first.1.len()))?;
    write_in_parallel(out, vectors.len(), |at, out| {
        out.extend(plain_text(vectors[at].0).replace(char::is_whitespace, "_").as_bytes());
        for value in vectors[at].1 {
            out.push(b' ');
            serde_json::to_writer(&mut *out, value)?;
        }
        out.write_all(b"\n")
    })
}
