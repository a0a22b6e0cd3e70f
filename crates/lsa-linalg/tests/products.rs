//! Every operator against dense products.

use lsa_core::Csr;
use lsa_linalg::faer::Mat;
use lsa_linalg::{BlockOperator, Centered, DenseOperator, Operator, Panel, Real, SparseOperator};
use lsa_linalg::{Transposed, multiply};
use lsa_sparse::transpose;
use lsa_testkit::generate::{entries, sparse, uniform};
use lsa_testkit::reference::{centered, dense, widened};
use lsa_testkit::same_on_any_threads;

fn block<T: Real>(rows: usize, cols: usize) -> Panel<T> {
    Panel::from_fn(rows, cols, |row, column| {
        T::of(((row * 31 + column * 17) % 23) as f64 / 8.0 - 1.0)
    })
}

fn check_products<T: Real>(operator: &impl Operator, expected: &Mat<f64>, width: usize) {
    let (rows, cols) = operator.shape();
    let (x, y) = (block::<T>(cols, width), block::<T>(rows, width));
    // Stale contents must be overwritten.
    let (mut ax, mut aty, mut gram) = (block(rows, width), block(cols, width), block(cols, width));
    operator.mul(x.view(), ax.view_mut()).unwrap();
    operator.tmul(y.view(), aty.view_mut()).unwrap();
    operator.gram(x.view(), gram.view_mut(), &mut Panel::default()).unwrap();

    let product = expected * widened(&x);
    let wanted = [expected.transpose() * &product, expected.transpose() * widened(&y), product];
    for (got, wanted) in [gram, aty, ax].iter().zip(wanted) {
        assert!(
            (widened(got) - &wanted).norm_max() <= 64.0 * T::EPSILON * wanted.norm_max(),
            "width {width}"
        );
    }
    assert!((operator.magnitude().energy / expected.squared_norm_l2() - 1.0).abs() < 1e-12);
}

#[test]
fn the_sparse_kernel_is_right_at_every_width_and_precision() {
    let matrix = uniform::<f32>((70, 45), 0.1, 1);
    let operator = SparseOperator::new(matrix.view()).unwrap();
    for width in (1..=70).chain([127, 128, 129, 300]) {
        check_products::<f32>(&operator, &dense(&matrix), width);
        check_products::<f64>(&operator, &dense(&matrix), width);
    }
}

#[test]
fn wrappers_equal_their_dense_counterparts() {
    for shape in [(2300, 40), (40, 2300)] {
        let matrix = uniform::<f64>(shape, 0.2, 2);
        let (operator, expected) = (SparseOperator::new(matrix.view()).unwrap(), dense(&matrix));
        let cuts = [0..3, 3..3, 3..25, 25..shape.0];
        let blocks: Vec<Csr<f64>> =
            cuts.map(|cut| sparse(shape.1, entries(&matrix)[cut].to_vec())).into();

        check_products::<f64>(&Centered::new(&operator).unwrap(), &centered(expected.as_ref()), 19);
        check_products::<f64>(&Transposed(&operator), &expected.transpose().to_owned(), 19);
        check_products::<f64>(&BlockOperator::new(&blocks[..]).unwrap(), &expected, 19);
        check_products::<f32>(&DenseOperator::new(expected.as_ref()).unwrap(), &expected, 19);
    }
}

#[test]
fn threads_change_neither_the_transpose_nor_a_product() {
    let matrix = uniform::<f32>((3000, 200), 0.3, 3);
    let (transposed, _) = same_on_any_threads(|| {
        let mut out = Panel::<f32>::zeros(3000, 16);
        multiply(matrix.view(), block(200, 16).view(), out.view_mut());
        (transpose(matrix.view()), out)
    });
    assert!(transposed == matrix.to_csc().transpose_into());
    let part = matrix.slice_outer(100..2000);
    assert!(transpose(part) == part.to_other_storage().transpose_into());
}

#[test]
fn a_very_long_row_is_summed_accurately() {
    let len = 3_000_000;
    let row = Csr::new((1, len), vec![0, len as u64], (0..len as u32).collect(), vec![0.1f32; len]);
    let mut out = Panel::zeros(1, 1);
    multiply(row.view(), Panel::from_fn(len, 1, |_, _| 1.0f32).view(), out.view_mut());
    assert!((out.row(0)[0] / 300_000.0 - 1.0).abs() < 5e-5, "{}", out.row(0)[0]);
}

#[test]
fn a_bad_entry_is_named_by_its_place_in_the_whole_matrix() {
    let blocks = [sparse::<f32>(3, [[(0, 1.0)], [(1, 1.0)]]), sparse(3, [[(2, f64::NAN)]])];
    let message = BlockOperator::new(&blocks[..]).unwrap_err().to_string();
    assert!(message.contains("row 2, column 2"), "{message}");
}
