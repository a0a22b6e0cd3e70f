//! A sparse matrix of weights in the model's file.

use lsa_core::Csr;
use lsa_store::{Array, Container};

use crate::error::Result;

pub(crate) struct StoredWeights {
    offsets: Array<u64>,
    indices: Array<u32>,
    weights: Array<f32>,
}

impl StoredWeights {
    pub fn put(container: &mut Container, name: &str, matrix: Csr<f32>) {
        let (offsets, indices, weights) = matrix.into_raw_storage();
        container.put_array(&format!("{name}.offsets"), offsets);
        container.put_array(&format!("{name}.indices"), indices);
        container.put_array(&format!("{name}.weights"), weights);
    }

    pub fn open(container: &Container, name: &str) -> Result<Self> {
        let offsets = container.array(&format!("{name}.offsets"))?;
        let indices = container.array(&format!("{name}.indices"))?;
        Ok(Self { offsets, indices, weights: container.array(&format!("{name}.weights"))? })
    }

    pub fn row_len(&self, row: usize) -> Result<usize> {
        Ok(self.offsets.span(row)?.len())
    }

    pub fn row(&self, row: usize) -> Result<(&[u32], &[f32])> {
        let range = self.offsets.span(row)?;
        Ok((self.indices.get(range.clone())?, self.weights.get(range)?))
    }

    pub fn all(&self, shape: (usize, usize)) -> Result<Csr<f32>> {
        let matrix = Csr::try_new(
            shape,
            self.offsets.all()?.to_vec(),
            self.indices.all()?.to_vec(),
            self.weights.all()?.to_vec(),
        );
        Ok(matrix.map_err(|_| self.indices.damaged())?)
    }
}
