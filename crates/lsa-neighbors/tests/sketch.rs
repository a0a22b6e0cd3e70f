//! A sketch's ceilings against plain dot products.

use lsa_neighbors::Sketch;

fn unit(vector: Vec<f32>) -> Vec<f32> {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    vector.iter().map(|value| if length > 0.0 { value / length } else { 0.0 }).collect()
}

#[test]
fn no_cosine_passes_its_ceiling_and_most_are_close() {
    let mut random = fastrand::Rng::with_seed(0);
    for dimensions in [1, 2, 7, 64, 300, 2500] {
        // Even, spiky, all positive, on one axis, and zero.
        let vector = |row: usize| {
            let value = |at: usize| match row % 5 {
                0 => random.f32() - 0.5,
                1 => (random.f32() - 0.5).powi(15),
                2 => random.f32(),
                3 => f32::from(at == row % dimensions),
                _ => 0.0,
            };
            unit((0..dimensions).map(value).collect())
        };
        let rows: Vec<_> = (0..101).map(vector).collect();
        let point = |row: usize, out: &mut [f32]| {
            out.copy_from_slice(&rows[row]);
            Ok::<_, ()>(())
        };
        let sketch = Sketch::new(rows.len(), dimensions, point).unwrap();
        let mut margins = Vec::new();
        for (query, sign) in rows.iter().zip([1.0, -1.0].into_iter().cycle()) {
            let query: Vec<f32> = query.iter().map(|value| sign * value).collect();
            let mut ceilings = vec![0.0; rows.len()];
            sketch.ceilings(&query, &mut ceilings);
            for (row, ceiling) in rows.iter().zip(ceilings) {
                margins.push(ceiling - row.iter().zip(&query).map(|(a, b)| a * b).sum::<f32>());
            }
        }
        margins.sort_by(f32::total_cmp);
        assert!(margins[0] >= 0.0, "{dimensions}: {}", margins[0]);
        assert!(margins[margins.len() / 2] < 0.25, "{dimensions}: {}", margins[margins.len() / 2]);
    }
}
