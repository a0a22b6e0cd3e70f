/// Wilson's 95% interval for the share `count / total`.
pub fn wilson_interval(count: usize, total: usize) -> [f64; 2] {
    const Z: f64 = 1.959_963_984_540_054;
    let (count, total) = (count as f64, total as f64);
    let spread = Z * (count * (total - count) / total.max(1.0) + Z * Z / 4.0).sqrt();
    [-spread, spread].map(|side| ((count + Z * Z / 2.0 + side) / (total + Z * Z)).clamp(0.0, 1.0))
}
