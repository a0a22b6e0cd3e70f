//! Ranked results against relevance judgements, as trec_eval scores them.

use std::collections::BTreeMap;

/// The grade of each judged document of one query. Above 0 is relevant.
pub type Judgements = BTreeMap<String, i32>;

/// trec_eval's `map`, `ndcg_cut_10`, `P_10`, `set_recall` and `iprec_at_recall`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RetrievalScores {
    /// Mean average precision.
    pub map: f64,
    /// The nDCG of the first ten results, with the grades as gains.
    pub ndcg_at_10: f64,
    /// The relevant share of the first ten.
    pub precision_at_10: f64,
    /// The share of the relevant documents that is ranked at all.
    pub recall: f64,
    /// The best precision at a recall of 0, 0.1 … 1 or more.
    pub interpolated: [f64; 11],
}

/// The means over queries, each given as its scored documents and its judgements. As in
/// trec_eval, equal scores go by id in descending order.
pub fn score_retrieval(queries: Vec<(Vec<(&str, f32)>, &Judgements)>) -> RetrievalScores {
    let mut mean = RetrievalScores::default();
    let share = 1.0 / queries.len().max(1) as f64;
    for (mut ranking, judgements) in queries {
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(a.0)));
        let grades: Vec<i32> = ranking
            .iter()
            .map(|hit| judgements.get(hit.0).map_or(0, |&grade| grade.max(0)))
            .collect();
        let mut ideal: Vec<i32> = judgements.values().copied().filter(|&grade| grade > 0).collect();
        ideal.sort_by(|a, b| b.cmp(a));
        if ideal.is_empty() {
            continue;
        }
        let relevant = ideal.len() as f64;
        let ranks = grades.iter().zip(1..).filter(|pair| *pair.0 > 0).map(|pair| f64::from(pair.1));
        let precisions: Vec<f64> =
            ranks.zip(1..).map(|(rank, found)| f64::from(found) / rank).collect();
        let gain = |grades: &[i32]| {
            grades
                .iter()
                .zip(2..12)
                .map(|(&grade, place)| f64::from(grade) / f64::from(place).log2())
                .sum::<f64>()
        };

        mean.map += share * precisions.iter().sum::<f64>() / relevant;
        mean.ndcg_at_10 += share * gain(&grades) / gain(&ideal);
        mean.precision_at_10 +=
            share * grades.iter().take(10).filter(|&&grade| grade > 0).count() as f64 / 10.0;
        mean.recall += share * precisions.len() as f64 / relevant;
        for (level, mean) in mean.interpolated.iter_mut().enumerate() {
            let needed = (level as f64 / 10.0 * relevant + 0.9) as usize;
            *mean += share
                * precisions
                    .iter()
                    .skip(needed.saturating_sub(1))
                    .fold(0.0, |best, &precision| precision.max(best));
        }
    }
    mean
}
