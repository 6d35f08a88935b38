//! Times one fit plus prediction for `fits.py`, and prints the seconds and the held-out scores as JSON.
//!
//!     fits TABLE 'svm(c = 1)' THREADS PATIENCE
//!
//! The time is the best of three tries, or of as many as start within PATIENCE seconds. The table holds doubles: the
//! numbers of rows, held-out rows and columns; both matrices, column by column; the outcomes; the weights.

use std::{env, error::Error, fs, time::Instant};

use prespec::kernels::{Matrix, Seed};
use prespec::lang::{self, ModelKind};
use prespec::learn::{Fitted, Training, learners};
use prespec::stats::Outcome;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, table, model, threads, patience] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("give a table, a model, a number of threads and a number of seconds".into());
    };
    let text = format!("dataset d {{ read \"d\" }}\noutcome o {{ positive = y }}\nscenario s = [x]\nmodel m = {model}");
    let study = lang::compile(&text, &prespec::plan::registry(), &[]).map_err(|errors| errors[0].message.clone())?;
    let ModelKind::Learner(call) = &study.models["m"].kind else { return Err("that model is not fitted".into()) };

    let bytes = fs::read(table)?;
    let mut numbers = bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes));
    let mut next = || numbers.next().expect("the table is as long as it says");
    let [rows, held_out, columns] = [(); 3].map(|()| next() as usize);
    let [x, held_out] = [rows, held_out].map(|rows| Matrix::from_fn(rows, columns, |_, _| next()));
    let outcome = Outcome::Binary((0..rows).map(|_| next() == 1.0).collect());
    let weight: Vec<f64> = (0..rows).map(|_| next()).collect();
    let data = Training { x: &x, outcome: &outcome, weight: &weight, person: None, seed: Seed(0) };

    let (pool, patience) = (rayon::ThreadPoolBuilder::new().num_threads(threads.parse()?).build()?, patience.parse()?);
    let (mut tries, mut scores) = (Vec::new(), Vec::new());
    while tries.len() < 3 && tries.iter().sum::<f64>() <= patience {
        let start = Instant::now();
        scores = pool.install(|| learners::fit(call, &data).map(|model| model.scores(&held_out)))?;
        tries.push(start.elapsed().as_secs_f64());
    }
    println!("{}", serde_json::json!({ "seconds": tries.into_iter().reduce(f64::min), "scores": scores }));
    Ok(())
}
