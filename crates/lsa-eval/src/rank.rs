/// Spearman's correlation of pairs, with tied values sharing their mean rank. `None` if either
/// side does not vary.
pub fn spearman(pairs: &[(f64, f64)]) -> Option<f64> {
    let centred_ranks = |value: fn(&(f64, f64)) -> f64| {
        let mut order: Vec<usize> = (0..pairs.len()).collect();
        order.sort_by(|&a, &b| value(&pairs[a]).total_cmp(&value(&pairs[b])));
        let mut ranks = vec![0.0; pairs.len()];
        let mut below = 0;
        for tied in order.chunk_by(|&a, &b| value(&pairs[a]) == value(&pairs[b])) {
            tied.iter()
                .for_each(|&at| ranks[at] = (2 * below + tied.len()) as f64 - pairs.len() as f64);
            below += tied.len();
        }
        ranks
    };
    let a = centred_ranks(|pair| pair.0);
    let b = centred_ranks(|pair| pair.1);
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    Some(dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()).filter(|rho| rho.is_finite())
}
