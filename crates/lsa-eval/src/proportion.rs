/// Wilson's 95% interval for the share `count / total`.
pub fn wilson_interval(count: usize, total: usize) -> [f64; 2] {
    const Z: f64 = 1.959_963_984_540_054;
    let count = count as f64;
    let total = total as f64;
    let spread = Z * (count * (total - count) / total.max(1.0) + Z * Z / 4.0).sqrt();
    [-spread, spread].map(|side| ((count + Z * Z / 2.0 + side) / (total + Z * Z)).clamp(0.0, 1.0))
}

/// The 95% interval of a group's lift: its share `count / total`, over the share `all_count /
/// all_total` of everyone, the group included. It leaves out 1 just when Fisher's exact test, with
/// mid-p values, tells the group from the rest.
///
/// Dividing Wilson's interval by the overall share would not do. That share moves with the
/// group's, so the interval is too wide for a large group; and for a tiny one it is too narrow.
///
/// # Panics
/// May panic unless the group is a part of everyone, and `total` and `all_count` are above 0.
pub fn lift_interval(
    (count, total): (usize, usize),
    (all_count, all_total): (usize, usize),
) -> [f64; 2] {
    let others = all_total - total;
    let smallest_cell =
        count.min(total - count).min(all_count - count).min(others - (all_count - count));
    // Counts further off are too unlikely to matter at either end of the interval.
    let reach = 30 + 10 * smallest_cell.isqrt();
    let lowest = all_count.saturating_sub(others).max(count.saturating_sub(reach));
    let highest = total.min(all_count).min(count + reach);
    let mut log_ways = vec![0.0];
    for x in lowest..highest {
        let gained = (total - x) as f64 * (all_count - x) as f64;
        let lost = (x + 1) as f64 * (others + x + 1 - all_count) as f64;
        log_ways.push(log_ways[x - lowest] + (gained / lost).ln());
    }
    // The chance of each count from `lowest` on, if the odds ratio has this logarithm.
    let chances = |log_odds: f64| -> Vec<f64> {
        let logs = log_ways.iter().enumerate().map(|(at, ways)| ways + at as f64 * log_odds);
        let most = logs.clone().fold(f64::NEG_INFINITY, f64::max);
        let weights: Vec<f64> = logs.map(|log| (log - most).exp()).collect();
        let sum: f64 = weights.iter().sum();
        weights.iter().map(|weight| weight / sum).collect()
    };
    let expected = total as f64 * all_count as f64 / all_total as f64;
    [0.025, 0.975].map(|chance_of_more| {
        let mut low = -60.0;
        let mut high = 60.0;
        for _ in 0..40 {
            let middle = f64::midpoint(low, high);
            let from_count = &chances(middle)[count - lowest..];
            let tail = from_count.iter().sum::<f64>() - from_count[0] / 2.0;
            *(if tail < chance_of_more { &mut low } else { &mut high }) = middle;
        }
        let mean: f64 =
            chances(low).iter().zip(lowest..).map(|(chance, x)| chance * x as f64).sum();
        // At an end of the possible counts the mean only nears the count.
        let has_reached = (mean - count as f64).abs() < 1e-9;
        (if has_reached { count as f64 } else { mean }) / expected
    })
}
