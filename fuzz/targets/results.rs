//! The results that a batch resumes from.

#![no_main]

use gridwright::batch::Batch;

const PUZZLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/corridor.maze");

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let name = if file.starts_with(b"{") { "journal/results.jsonl" } else { "results.csv" };
    std::fs::create_dir(folder.path().join("journal")).unwrap();
    std::fs::write(folder.path().join(name), file).unwrap();
    let _ = Batch::new([PUZZLE]).open(folder.path()).map(|run| run.report().summary());
});
