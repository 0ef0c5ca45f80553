//! `cargo xtask train`: learns the town evaluation by self-play.
//!
//! Many tables play generated games with a narrow beam. Each layer of a beam becomes a lesson: boards, and
//! the trouble that followed from each. Lessons wait in a pool, so that a batch mixes many games.
//! One thread and no library mathematics keep the result the same on every machine.

mod gradient;
mod parameters;
mod table;
mod worlds;

use std::path::PathBuf;

use gridwright_base::Random;

use gradient::Gradient;
use parameters::Parameters;
use table::{Lesson, Table};

const TABLES: usize = 200;
const POOLED_LESSONS: usize = 12_000;
const LESSONS_A_BATCH: usize = 256;
/// The learning rate rises to this over the first batches, and then falls steadily.
const PEAK_RATE: f32 = 0.003;

#[derive(clap::Args)]
pub struct Train {
    /// How many batches to learn from
    #[arg(long, default_value_t = 24_000)]
    batches: usize,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Where to write the weights
    #[arg(long, default_value = "crates/town/src/network/weights.bin")]
    output: PathBuf,
}

impl Train {
    pub fn run(&self) -> std::io::Result<()> {
        let mut random = Random::new(self.seed);
        let mut parameters = Parameters::new(&mut random);
        let mut gradient = Gradient::new();
        let mut tables: Vec<Table> = (0..TABLES).map(|_| Table::new(&mut random)).collect();
        let mut pool: Vec<Lesson> = Vec::new();
        let (mut cost, mut turns) = (0.0, 0);
        for batch in 1..=self.batches {
            let network = parameters.network();
            while pool.len() < POOLED_LESSONS.min(batch * 40) + LESSONS_A_BATCH {
                let table = &mut tables[random.below(TABLES)];
                cost += f64::from(table.play(network, &mut pool)).sqrt();
                turns += 1;
                if table.is_over() {
                    *table = Table::new(&mut random);
                }
            }
            for _ in 0..LESSONS_A_BATCH {
                gradient.add(network, &pool.swap_remove(random.below(pool.len())));
            }
            let (warmth, left) = (batch as f32 / 200.0, 1.0 - batch as f32 / self.batches as f32);
            parameters.step(&mut gradient, PEAK_RATE * warmth.min(1.0) * (left + 0.01));
            if batch % (self.batches / 10).max(1) == 0 {
                eprintln!("batch {batch}: mean root cost of a stretch {:.3}", cost / f64::from(turns.max(1)));
                (cost, turns) = (0.0, 0);
            }
        }
        std::fs::write(&self.output, parameters.network().to_bytes())
    }
}
