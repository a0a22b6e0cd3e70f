//! A fit whose documents stay on disk: counts, weights and vectors pass through in blocks.

use std::io;
use std::path::Path;

use lsa_core::{CsrView, Progress, Reducer, RowBlocks};
use lsa_counts::{BoundedCorpus, Lexicon, NO_COLUMN, TermStatistics, TermSums, merge_columns};
use lsa_linalg::{BlockOperator, Panel};
use lsa_plsi::ShardedFit;
use lsa_sparse::map_entries;
use lsa_store::{BlockBuffer, Container, GrowingArray, Shards};
use lsa_weight::{Global, Statistics, Weigher};

use crate::budget::{Sizes, require_memory};
use crate::collection::Catalog;
use crate::growing_strings::GrowingStrings;
use crate::shelved_mixes::ShelvedMixes;
use crate::shelved_postings::ShelvedPostings;
use crate::space::{MAIN, Reduced, Space, empty_rows, project};
use crate::sparse::GrowingCounts;
use crate::vocabulary::Vocabulary;
use crate::{
    Documents, FitOptions, Fitted, Info, Method, Model, ModelError, PlsiFit, Result, SvdFit,
    word_order,
};

pub(crate) struct Shelved<'a> {
    pub catalog: Catalog,
    /// In place of the catalog's.
    pub excerpts: Option<GrowingStrings>,
    pub options: &'a FitOptions,
    pub earlier: Option<&'a Model>,
    pub progress: &'a dyn Progress,
}

/// Documents × spellings, and what is known of their terms.
struct Counted {
    shards: Shards<u32>,
    lexicon: Lexicon,
    statistics: TermStatistics,
    largest: u32,
}

impl Shelved<'_> {
    pub fn fit(self, corpus: BoundedCorpus) -> Result<Model> {
        let Self { catalog, excerpts, options, earlier, progress } = self;
        let (bounds, analyzer, documents) =
            (corpus.bounds().clone(), corpus.analyzer().clone(), catalog.ids.len());
        let (mut container, folder) = (Container::default(), &bounds.folder);
        let keeps_text = excerpts.is_some() || catalog.excerpts.is_some();
        if keeps_text && word_order::loses_ngrams(&analyzer, &options.ngram_pruning(&analyzer)) {
            word_order::put_from_disk(&mut container, &corpus)?;
        }
        Documents::put(&mut container, catalog);
        excerpts.into_iter().try_for_each(|excerpts| excerpts.put(&mut container, "excerpts"))?;

        let counted = Counted::of(corpus, options, progress)?;
        let Counted { lexicon, statistics, .. } = &counted;
        let (column_of, min_df) =
            options.terms.columns(&analyzer, lexicon, documents, statistics)?;
        let terms = column_of.iter().filter(|&&column| column != NO_COLUMN).count();
        let sizes = Sizes { documents, words: lexicon.spellings.len(), terms, entries: 0 };
        require_memory(
            sizes.shelved(options.solver_numbers(sizes, false), &bounds),
            Some(bounds.memory),
        )?;

        let pruned =
            Pruned { counts: &counted.shards, columns: lexicon.by_spelling(&column_of), terms };
        let [weigher, for_queries] = pruned.weighers(options, statistics, &column_of)?;
        let mut weighted = Shards::new(folder, terms, options.method != Method::None)?;
        let (mut counts, mut postings) = (
            GrowingCounts::new(folder, counted.largest)?,
            ShelvedPostings::new(statistics, documents, &bounds)?,
        );
        let (mut buffer, blocks) = (BlockBuffer::default(), counted.shards.heights().len());
        for block in 0..blocks {
            progress.update("weighting", block, Some(blocks))?;
            let rows = counted.shards.load(block, false, &mut buffer)?;
            let (stored, indexed) =
                rayon::join(|| counts.extend(rows), || postings.add(rows, lexicon));
            stored.and(Ok(indexed))??;
            weighted.push(
                weigher
                    .transform::<_, f32>(merge_columns(rows, &pruned.columns, terms).view())?
                    .view(),
            )?;
        }
        drop((buffer, pruned));
        let Counted { lexicon, statistics, .. } = { counted };
        counts.put(&mut container, "counts")?;
        progress.update("indexing", 0, None)?;
        postings.put(&mut container, "postings")?;

        let start = earlier.map(|earlier| earlier.topics_of(&lexicon, &column_of)).transpose()?;
        let mut info = Info::new(options, analyzer, documents, &statistics, &column_of, min_df);
        info.mean_size = (weigher.mean_length, weigher.mean_distinct);
        Vocabulary::put(
            &mut container,
            lexicon,
            column_of,
            &{ statistics },
            [weigher.term_weights, for_queries.term_weights],
        );
        let reduction = Reduction { rows: &weighted, folder, container: &mut container, progress };
        (info.fitted, info.empty_documents) = reduction.run(options, start.as_ref())?;
        info.put(&mut container);
        Model::from_container(container)
    }
}

impl Counted {
    fn of(corpus: BoundedCorpus, options: &FitOptions, progress: &dyn Progress) -> Result<Self> {
        let (folder, documents) = (corpus.bounds().folder.clone(), corpus.size().0);
        let (mut shards, mut sums, mut largest, mut done) = (None, [TermSums::default()], 0, 0);
        let (pruning, mut cancelled) = (options.ngram_pruning(corpus.analyzer()), Ok(()));
        let lexicon = corpus.tally(&pruning, &mut |lexicon, counts| {
            cancelled = progress.update("counting", done, Some(documents));
            if cancelled.is_err() {
                return Err(io::Error::from(io::ErrorKind::Interrupted).into());
            }
            let shards = match &mut shards {
                Some(shards) => shards,
                none => none.insert(Shards::new(&folder, counts.cols(), false)?),
            };
            (done, largest) =
                (done + counts.rows(), counts.data().iter().copied().fold(largest, u32::max));
            Ok(rayon::join(|| shards.push(counts.view()), || sums[0].add(lexicon, counts.view()))
                .0?)
        });
        let lexicon = cancelled.map_err(ModelError::from).and(lexicon.map_err(Into::into))?;
        let (shards, statistics) =
            (shards.ok_or(lsa_counts::CountError::NoWords)?, TermSums::finish(&sums, &lexicon));
        Ok(Self { shards, lexicon, statistics, largest })
    }
}

/// The counts in the model's columns.
struct Pruned<'a> {
    counts: &'a Shards<u32>,
    /// By spelling.
    columns: Vec<u32>,
    terms: usize,
}

impl Pruned<'_> {
    /// For documents and for queries. Only the entropy takes a sweep.
    fn weighers(
        &self,
        options: &FitOptions,
        all: &TermStatistics,
        column_of: &[u32],
    ) -> Result<[Weigher; 2]> {
        let schemes = [options.weighting().documents, options.weighting().queries];
        let (kept, documents) =
            (|| (0..column_of.len()).filter(|&term| column_of[term] != NO_COLUMN), self.shape().0);
        let statistics = match schemes.iter().any(|scheme| scheme.global == Global::Entropy) {
            true => Statistics::measure_blocks(self, true)?,
            false => Statistics {
                mean_length: Some(
                    kept().map(|term| all.totals[term]).sum::<f64>() / documents as f64,
                ),
                ..Statistics::new(documents as u64, kept().map(|term| all.df[term]).collect())
            },
        };
        Ok([schemes[0].fit_statistics(&statistics)?, schemes[1].fit_statistics(&statistics)?])
    }
}

impl RowBlocks for Pruned<'_> {
    type Value = f64;

    fn shape(&self) -> (usize, usize) {
        (self.counts.heights().sum(), self.terms)
    }

    fn sweep(&self, visit: &mut lsa_core::VisitBlock<f64>) -> Result<(), lsa_core::Error> {
        let mut buffer = BlockBuffer::default();
        (0..self.counts.heights().len()).try_for_each(|block| {
            let merged = merge_columns(
                self.counts.load(block, false, &mut buffer)?,
                &self.columns,
                self.terms,
            );
            visit(map_entries(merged, f64::from).view())
        })
    }
}

struct Reduction<'a> {
    rows: &'a Shards<f32>,
    folder: &'a Path,
    container: &'a mut Container,
    progress: &'a dyn Progress,
}

impl Reduction<'_> {
    /// What the method found, and how many documents are empty.
    fn run(self, options: &FitOptions, start: Option<&Panel<f32>>) -> Result<(Fitted, usize)> {
        let documents = self.rows.shape().0;
        match &options.method {
            Method::Plsi(settings) => {
                let (plsi, sizes) =
                    (settings.solver(options.seed), settings.topics.sizes_from(documents, start)?);
                let mixes = ShelvedMixes::new(self.rows, self.folder)?;
                let fit = |sizes: &[usize]| plsi.fit_shards(&mixes, sizes, start, self.progress);
                let ShardedFit { plsi, converged, log_likelihood, tokens } =
                    settings.topics.fit_shrinking(&sizes, start, fit)?;
                drop(mixes);
                let mut sum = 0.0;
                let (vectors, empty) = self.fold_in(true, |rows| {
                    let mixes = plsi.transform(rows)?;
                    sum += plsi.log_likelihood(rows, mixes.view());
                    Ok((mixes, empty_rows(rows)))
                })?;
                let (mixing, perplexity) = (plsi.mixing().clone(), (-sum / tokens).exp());
                let fit = PlsiFit {
                    mixing,
                    converged,
                    log_likelihood,
                    perplexity,
                    held_out: None,
                    curve: None,
                };
                let background = plsi.background().to_vec();
                Ok((
                    self.put(
                        Reduced {
                            background,
                            ..Reduced::of_terms(Fitted::Plsi(fit), plsi.into_topics())
                        },
                        vectors,
                    )?,
                    empty,
                ))
            }
            _ if start.is_some() => Err(ModelError::UnsuitableStart),
            Method::Lsa(settings) | Method::Pca(settings) => {
                let svd = settings.options(
                    documents,
                    matches!(options.method, Method::Pca(_)),
                    options.seed,
                );
                let (svd, report) =
                    svd.fit_with_progress::<f32>(&BlockOperator::new(self.rows)?, self.progress)?;
                let (vectors, empty) =
                    self.fold_in(false, |rows| project(&svd, &svd.scales(), rows))?;
                let fitted = Fitted::Svd(SvdFit::new(&svd, report));
                Ok((self.put(Reduced::of_terms(fitted, svd.into_components()), vectors)?, empty))
            }
            _ => Ok((
                Fitted::None,
                self.fold_in(false, |rows| Ok((Panel::zeros(rows.rows(), 0), empty_rows(rows))))?.1,
            )),
        }
    }

    /// The documents' vectors and scales, and how many are empty.
    fn fold_in(
        &self,
        are_mixes: bool,
        mut transform: impl FnMut(CsrView<f32>) -> Result<(Panel<f32>, Vec<usize>)>,
    ) -> Result<([GrowingArray<f32>; 2], usize)> {
        let (mut arrays, mut all_empty) =
            ([GrowingArray::new(self.folder)?, GrowingArray::new(self.folder)?], 0);
        let (mut buffer, blocks) = (BlockBuffer::default(), self.rows.heights().len());
        for block in 0..blocks {
            self.progress.update("folding in", block, Some(blocks))?;
            let (vectors, empty) = transform(self.rows.load(block, false, &mut buffer)?)?;
            arrays[0].extend(vectors.as_slice())?;
            arrays[1].extend(&Space::scales(&vectors, &empty, are_mixes))?;
            all_empty += empty.len();
        }
        Ok((arrays, all_empty))
    }

    fn put(self, reduced: Reduced, [vectors, scales]: [GrowingArray<f32>; 2]) -> Result<Fitted> {
        let fitted = Space::put(self.container, MAIN, reduced).0;
        self.container.put_grown(&format!("{MAIN}.documents"), vectors)?;
        self.container.put_grown(&format!("{MAIN}.scales"), scales)?;
        Ok(fitted)
    }
}
