//! How far a sequence of words is from chance.

/// The scores of `n` words that occur together `count` times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores {
    /// `total · Π(word count/total)`.
    pub expected: f64,
    /// `log2(count/expected)`; with ½ added to both if the count is 0.
    pub pmi: f64,
    /// `PMI / ((n − 1)·−log2(count/total))`, from −1 to 1; −1 for a count of 0.
    pub npmi: f64,
    /// Dunning's `G²` of the 2 × 2 table for two words; for more, the binomial `G²` of the count
    /// against its expectation.
    pub llr: f64,
}

impl Scores {
    /// No word's count may be below the sequence's, or above `total`.
    pub fn new(count: f64, word_counts: &[f64], total: f64) -> Self {
        let expected = word_counts.iter().fold(total, |expected, word| expected * word / total);
        let plain = (count / expected).log2();
        let npmi = match count {
            0.0 => -1.0,
            _ if count >= total => 1.0,
            _ => {
                (plain / ((word_counts.len() - 1) as f64 * (total / count).log2())).clamp(-1.0, 1.0)
            }
        };
        let llr = match *word_counts {
            [first, second] => g_squared(count, [first, second], total),
            _ => 2.0 * (deviance(count, expected) + deviance(total - count, total - expected)),
        };
        Self {
            expected,
            pmi: if count == 0.0 { (0.5 / (expected + 0.5)).log2() } else { plain },
            npmi,
            llr,
        }
    }
}

pub(crate) fn g_squared(both: f64, [first, second]: [f64; 2], total: f64) -> f64 {
    let not_first = total - first;
    let not_second = total - second;
    let cells = [
        (both, first * second),
        (first - both, first * not_second),
        (second - both, not_first * second),
        (not_first - second + both, not_first * not_second),
    ];
    2.0 * cells.iter().map(|&(seen, product)| deviance(seen, product / total)).sum::<f64>().max(0.0)
}

fn deviance(seen: f64, expected: f64) -> f64 {
    if seen > 0.0 && expected > 0.0 { seen * (seen / expected).ln() } else { 0.0 }
}
