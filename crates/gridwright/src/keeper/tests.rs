use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use gridwright_base::Random;

use super::*;

/// A result is a plan's value, a bound and `END`.
fn judge(input: Input) -> Option<Merit> {
    let lines = input.lines().ok()?;
    let [plan, bound, _end] = &lines[..] else { return None };
    Some(Merit { plans: vec![plan.parse().ok()?], extras: vec![bound.parse().ok()?] })
}

fn text([plan, bound]: [i64; 2]) -> String {
    format!("{plan}\n{bound}\nEND\n")
}

fn contents(folder: &Path) -> Vec<String> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn the_loser_is_copied_unless_the_winner_is_as_good_in_every_way() {
    let (old, junk) = (&*text([5, 5]), "notes");
    // What the file holds, what is offered, and then whether it is written and whether there is a copy.
    for (prefer, held, offered, expected) in [
        (Prefer::Latest, old, [6, 5], (true, false)),
        (Prefer::Latest, old, [4, 5], (true, true)),
        (Prefer::Latest, "", [4, 5], (true, false)),
        (Prefer::Best, old, [4, 5], (false, false)),
        (Prefer::Best, old, [5, 6], (true, false)),
        (Prefer::Best, old, [6, 4], (true, true)),
        (Prefer::Best, old, [4, 6], (false, true)),
        (Prefer::Best, junk, [4, 6], (true, true)),
        #[cfg(feature = "cli")]
        (Prefer::Whole, junk, [4, 6], (false, true)),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let (path, offered) = (&folder.path().join("best"), &*text(offered));
        fs::write(path, held).unwrap();
        let fill = |file: &mut File| file.write_all(offered.as_bytes());
        let kept = Keeper { path, prefer, copies: None }.offer(fill, judge).unwrap();
        assert_eq!((kept.is_written, kept.remark.is_some_and(|it| it.contains("best.kept1"))), expected);
        let both = if expected.0 { [offered, held] } else { [held, offered] };
        assert_eq!(contents(folder.path()), both[..1 + usize::from(expected.1)]);
    }
}

/// Offers rising values until it is killed, and prints each once the keeper has answered.
fn write_for_ever(path: &Path, seed: u64) -> ! {
    let mut random = Random::new(seed);
    let mut floor = seed as i64 * 3;
    loop {
        floor += 1;
        let value = floor + random.below(40) as i64;
        let slowly = |file: &mut File| {
            text([value, 0]).split_inclusive('\n').try_for_each(|line| {
                std::thread::sleep(Duration::from_micros(random.below(300) as u64));
                file.write_all(line.as_bytes())
            })
        };
        Keeper { path, prefer: Prefer::Best, copies: None }.offer(slowly, judge).unwrap();
        println!("\nkept {value}");
    }
}

#[test]
fn writers_that_overlap_and_are_killed_never_lose_the_best_result() {
    if let (Some(path), Ok(seed)) = (std::env::var_os("KEPT_FILE"), std::env::var("WRITER_SEED")) {
        write_for_ever(path.as_ref(), seed.parse().unwrap());
    }
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Random::new(1));
    let path = &folder.path().join("best");
    let start = |seed: u64| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["writers_that_overlap", "--nocapture"]).stdout(Stdio::piped());
        command.env("KEPT_FILE", path).env("WRITER_SEED", seed.to_string()).spawn().unwrap()
    };
    let (mut writers, mut best) = (Vec::from_iter((0..4).map(start)), 0);
    for seed in 4..44 {
        let mut writer = writers.swap_remove(random.below(writers.len()));
        let lines = BufReader::new(writer.stdout.take().unwrap()).lines();
        let mut kept = lines.filter_map(|line| line.unwrap().strip_prefix("kept ")?.parse::<i64>().ok());
        best = best.max(kept.next().unwrap());
        std::thread::sleep(Duration::from_micros(random.below(3000) as u64));
        writer.kill().and_then(|()| writer.wait()).unwrap();
        best = kept.fold(best, i64::max);
        let held = judge(Input::file(path).unwrap()).expect("the file is whole").plans[0];
        assert!(held >= best, "{best} was kept, but the file holds {held}");
        best = held;
        writers.extend((seed < 40).then(|| start(seed)));
    }
    fs::write(folder.path().join(".gridwright-of-another-file"), "half").unwrap();
    write(path, |file| file.write_all(b"last")).unwrap();
    assert_eq!(contents(folder.path()), ["last"]);
}
