//! A guided map, against a plain one of the terms and the guide's vectors side by side.

use lsa_core::{Reducer, Silent};
use lsa_linalg::{Panel, SparseOperator};
use lsa_lpi::{Affinity, Lpi, LpiOptions, squared_lengths};
use lsa_sparse::build_rows;
use lsa_testkit::generate::Zipf;

#[test]
fn it_equals_the_map_of_the_joined_rows_also_with_many_classes() {
    for classes in [3, 100] {
        let rows = Zipf::new(300, 200, 1).counts::<f64>();
        let mut random = fastrand::Rng::with_seed(1);
        let components = Panel::from_fn(200, 4, |_, _| random.f64());
        let guide = Lpi { components, offset: vec![3.0; 4] };
        let labels: Vec<_> = (0..300).map(|row| (row < 250).then_some(row % classes)).collect();
        let graph = Affinity::of_classes(&labels, None).unwrap();
        let options = LpiOptions { tolerance: 1e-14, ..LpiOptions::new(classes - 1) };
        let squares = squared_lengths(rows.view());
        let operator = SparseOperator::new(rows.view()).unwrap();
        let (map, _) = options.fit_guided(&operator, &squares, &graph, &guide, &Silent).unwrap();

        let vectors = guide.transform(rows.view()).unwrap();
        let scale = 0.75 * squares.iter().sum::<f64>().sqrt() / vectors.view().norm_l2();
        let joined = build_rows((300, 204), |row, out| {
            rows.outer_view(row)
                .unwrap()
                .iter()
                .for_each(|(term, &count)| out.push(term as u32, count));
            (0..4).for_each(|at| out.push(200 + at as u32, scale * vectors.row(row)[at]));
        });
        let (plain, _) = options.fit(joined.view(), &graph, &Silent).unwrap();
        let expected = plain.transform(joined.view()).unwrap();
        let difference = map.transform(rows.view()).unwrap().view() - expected.view();
        assert!(difference.norm_l2() < 1e-5 * expected.view().norm_l2(), "{classes} classes");
    }
}
