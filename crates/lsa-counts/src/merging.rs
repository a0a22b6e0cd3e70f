//! Tallies from other tallies, and from matrices that were counted elsewhere.

use lsa_core::CsrView;
use lsa_sparse::select_rows;

use crate::{Count, Lexicon, Strings, Tally, merge_columns};

impl<C: Count> Tally<C> {
    /// For a matrix whose columns have these names. Each name is a term as it stands; the columns
    /// are put in the names' byte order, and those with equal names are added up.
    ///
    /// # Panics
    /// If there is not one name for each column.
    pub fn of_matrix(matrix: CsrView<C>, names: &Strings) -> Self {
        assert_eq!(matrix.cols(), names.len(), "each column needs a name");
        Self::renamed(matrix, names, names)
    }

    /// Columns get these spellings and terms. An empty term drops its column.
    pub(crate) fn renamed(matrix: CsrView<C>, spellings: &Strings, terms: &Strings) -> Self {
        let (lexicon, columns) = Lexicon::of_any(spellings, terms);
        Self { matrix: merge_columns(matrix, &columns, lexicon.spellings.len()), lexicon }
    }

    /// What counting only these rows would have given. Words that none of them holds are gone.
    pub fn select(&self, rows: &[usize]) -> Self {
        let chosen = select_rows(self.matrix.view(), rows);
        let mut is_used = vec![false; chosen.cols()];
        chosen.indices().iter().for_each(|&spelling| is_used[spelling as usize] = true);
        let (lexicon, numbers) = Lexicon::joined(&[(&self.lexicon, &is_used)]);
        Self { matrix: merge_columns(chosen.view(), &numbers[0], lexicon.spellings.len()), lexicon }
    }
}
