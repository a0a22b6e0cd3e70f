//! How close the two inner loops come to what the machine can read and multiply.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use lsa_linalg::{Panel, multiply};
use lsa_plsi::PlsiOptions;
use lsa_sparse::{vectorized, zeroed};
use pulp::{Arch, Simd, WithSimd};

use super::case::Case;
use crate::matrix_file;

pub fn compare(case: &Case) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(case.tools.threads).build()?;
    pool.install(|| {
        let arithmetic = flops();
        let memory = bandwidth(1 << 30);
        println!("\nPeak: {arithmetic:.0} GFLOP/s in f32, and {memory:.0} GB/s from memory.");
        println!("| {} | GFLOP/s | Of the peak | GB/s | Of a plain read |", case.name);
        println!("|---|---|---|---|---|");
        // For each non-zero: its index and value, and a row of the dense factor, which is `held` bytes.
        let row = |name: &str, entries: f64, width: usize, flops: usize, held: usize| {
            let flops = entries * flops as f64;
            let bytes = entries * (8 + 4 * width) as f64;
            let shares = [flops / arithmetic, bytes / bandwidth(held)].map(|share| 100.0 * share);
            println!(
                "| {name} | {flops:.0} | {:.0}% | {bytes:.0} | {:.0}% |",
                shares[0], shares[1]
            );
        };

        let counts = matrix_file::read(&case.counts)?;
        let (documents, terms) = counts.shape();
        let billions = counts.nnz() as f64 / 1e9;
        let x = Panel::from_fn(terms, 16, |_, _| 1.0f32);
        let mut y = Panel::zeros(documents, 16);
        let seconds = fastest(20, || multiply(counts.view(), x.view(), y.view_mut()));
        row("Sparse product, 16 wide", billions / seconds, 16, 2 * 16, 64 * terms);

        for k in [32, 128] {
            let fit = |max_iterations| {
                let options =
                    PlsiOptions { max_iterations, accelerate: false, ..PlsiOptions::new(k) };
                fastest(3, || drop(options.fit(counts.view())))
            };
            // An iteration sweeps the documents, and then the terms.
            let sweep = (fit(12) - fit(2)) / 20.0;
            row(
                &format!("EM sweep, k = {k}"),
                billions / sweep,
                k,
                4 * k,
                2 * k * (documents + terms),
            );
        }
        Ok(())
    })
}

fn fastest(runs: usize, mut work: impl FnMut()) -> f64 {
    let run = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(run).fold(f64::INFINITY, f64::min)
}

/// In GB/s, with every thread reading a buffer of this size from end to end.
fn bandwidth(bytes: usize) -> f64 {
    let mut buffer = zeroed::<u64>(bytes / 8);
    let passes = (1 << 28) / bytes + 1;
    buffer.fill(1);
    let read = |thread: rayon::BroadcastContext| {
        // Each starts elsewhere, or one would fetch for all.
        let (front, back) = buffer.split_at(buffer.len() / thread.num_threads() * thread.index());
        for part in (0..passes).flat_map(|_| [back, front]) {
            black_box(vectorized(|| black_box(part).iter().fold(0, |all, word| all ^ word)));
        }
    };
    let seconds = fastest(5, || drop(rayon::broadcast(read)));
    (bytes * passes * rayon::current_num_threads()) as f64 / seconds / 1e9
}

/// In GFLOP/s, of independent fused multiply-adds in registers.
fn flops() -> f64 {
    struct Chains;

    impl WithSimd for Chains {
        type Output = usize;

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> usize {
            const STEPS: usize = 10_000_000;
            let mut sums = black_box([simd.splat_f32s(1.0); 12]);
            let half = black_box(simd.splat_f32s(0.5));
            for _ in 0..STEPS {
                for sum in &mut sums {
                    *sum = simd.mul_add_e_f32s(*sum, half, half);
                }
            }
            2 * STEPS * size_of_val(&black_box(sums)) / 4
        }
    }
    let mut done = 0;
    let run = || done = rayon::broadcast(|_| Arch::new().dispatch(Chains)).iter().sum::<usize>();
    let seconds = fastest(5, run);
    done as f64 / seconds / 1e9
}
