//! Tallies from other tallies, and from matrices that were counted elsewhere.

use lsa_core::{Csr, CsrView};
use lsa_sparse::build_rows;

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

    /// What counting these rows of these tallies, one after another, would have given. Words that
    /// none of the rows holds are gone.
    pub fn gather(parts: &[(&Self, &[usize])]) -> Self {
        let (mut spellings, mut terms, mut rows) =
            (Strings::default(), Strings::default(), Vec::new());
        for (tally, chosen) in parts {
            let Lexicon { terms: own_terms, spellings: own_spellings, term_of } = &tally.lexicon;
            let mut is_used = vec![false; own_spellings.len()];
            for row in
                chosen.iter().map(|&row| tally.matrix.outer_view(row).expect("the row exists"))
            {
                row.indices().iter().for_each(|&spelling| is_used[spelling as usize] = true);
                rows.push((spellings.len(), row));
            }
            spellings.append(own_spellings);
            for (&term, is_used) in term_of.iter().zip(is_used) {
                terms.push(if is_used { &own_terms[term as usize] } else { "" });
            }
        }
        let side_by_side: Csr<C> = build_rows((rows.len(), spellings.len()), |at, out| {
            let (first_column, row) = &rows[at];
            row.iter()
                .for_each(|(spelling, &count)| out.push((first_column + spelling) as u32, count));
        });
        Self::renamed(side_by_side.view(), &spellings, &terms)
    }
}
