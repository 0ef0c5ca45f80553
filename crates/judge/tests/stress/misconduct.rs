//! Programs that misbehave, and what is said of them.

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use gridwright_judge::{Halt, Misconduct, NamedFiles, Program, Run};
use libtest_mimic::Trial;

use crate::{AMPLE, input, program, trial};

const HOARD: u64 = 200 << 20;

pub fn act(kind: &str) {
    match kind {
        "echo" => drop(std::io::copy(&mut std::io::stdin(), &mut std::io::stdout())),
        "hang" => sleep(2 * AMPLE),
        "spin" => loop {
            std::hint::spin_loop();
        },
        "files" => drop(std::fs::copy("data/in.txt", "out.txt")),
        "hoard" => drop(std::hint::black_box(vec![1_u8; HOARD as usize + input().len()])),
        "abort" => std::process::abort(),
        "flood" => while std::io::stdout().write_all(&[b'7'; 4096]).is_ok() {},
        "flood-errors" => while std::io::stderr().write_all(&[b'7'; 4096]).is_ok() {},
        "deaf" => {}
        _ => leave_child(kind),
    }
}

#[allow(clippy::zombie_processes, reason = "leaving the child behind is the point")]
fn leave_child(kind: &str) {
    input();
    let hanger = program("misconduct", "hang");
    let mut command = Command::new(hanger.path);
    match kind {
        "silent-child" => drop(command.stdout(Stdio::null()).stderr(Stdio::null())),
        #[cfg(unix)]
        "runaway-child" => drop(std::os::unix::process::CommandExt::process_group(&mut command, 0)),
        _ => {}
    }
    println!("{}", command.args(hanger.arguments).spawn().unwrap().id());
}

pub fn trials() -> Vec<Trial> {
    let plain = [
        ("flood", Misconduct::Flooded),
        ("flood-errors", Misconduct::Flooded),
        ("deaf", Misconduct::IgnoredInput),
    ];
    let plain = plain.map(|(kind, misconduct)| {
        trial(format!("misconduct::{kind}"), move || assert_eq!(run(kind).misconduct, Some(misconduct)))
    });
    let children = ["child", "silent-child", "runaway-child"].map(|kind| {
        trial(format!("misconduct::{kind}"), move || is_reported_and_ended(kind))
            .with_ignored_flag(!cfg!(target_os = "linux"))
    });
    let others = [
        trial("misconduct::abort", || {
            assert!(matches!(run("abort").misconduct, Some(Misconduct::Crashed(_))))
        }),
        trial("misconduct::full_pipes_block_nothing", full_pipes_block_nothing),
        trial("misconduct::a_hang_is_stopped", a_hang_is_stopped),
        trial("misconduct::a_busy_program_gets_its_cpu_time", a_busy_program_gets_its_cpu_time),
        trial("misconduct::peak_memory_is_measured", peak_memory_is_measured),
        trial("misconduct::named_files_are_given_and_read", named_files_are_given_and_read),
        trial("misconduct::cancelling_ends_the_run", cancelling_ends_the_run),
        trial("misconduct::no_shell_reads_the_command", no_shell_reads_the_command),
    ];
    plain.into_iter().chain(children).chain(others).collect()
}

/// More than a pipe holds.
fn long_input() -> String {
    "1 2 3\n".repeat(100_000)
}

fn run(kind: &str) -> Run {
    program("misconduct", kind).run(long_input()).unwrap()
}

fn full_pipes_block_nothing() {
    let run = run("echo");
    assert!(run.misconduct.is_none() && run.output == long_input().as_bytes());
}

fn a_hang_is_stopped() {
    let time_limit = Duration::from_millis(300);
    let run = Program { time_limit, ..program("misconduct", "hang") }.run(long_input()).unwrap();
    assert_eq!(run.misconduct, Some(Misconduct::Stalled(time_limit)));
}

fn a_busy_program_gets_its_cpu_time() {
    let time_limit = Duration::from_millis(300);
    let run = Program { time_limit, ..program("misconduct", "spin") }.run("").unwrap();
    assert_eq!(run.misconduct, Some(Misconduct::TimedOut(time_limit)));
}

fn peak_memory_is_measured() {
    let peak = |kind| run(kind).usage.unwrap().peak_memory;
    assert!((HOARD..2 * HOARD).contains(&peak("hoard")) && peak("echo") < HOARD);
}

fn named_files_are_given_and_read() {
    let with_output = |name: &str| {
        let files = NamedFiles { input: Some("data/in.txt".into()), output: Some(name.into()) };
        Program { files, ..program("misconduct", "files") }.run("1 2 3").unwrap()
    };
    let run = with_output("out.txt");
    assert_eq!((run.misconduct, &run.output[..]), (None, &b"1 2 3"[..]));
    assert_eq!(with_output("other.txt").misconduct, Some(Misconduct::NoOutputFile("other.txt".into())));
}

fn cancelling_ends_the_run() {
    let (hanger, start) = (program("misconduct", "hang"), Instant::now());
    hanger.cancel.cancel();
    assert!(matches!(hanger.run("1"), Err(Halt::Cancelled)) && start.elapsed() < AMPLE);
}

fn no_shell_reads_the_command() {
    let program = Program { path: "echo 1; echo 2".into(), ..program("misconduct", "echo") };
    assert!(matches!(program.run("1"), Err(Halt::CannotRun { .. })));
}

fn is_reported_and_ended(kind: &str) {
    let run = run(kind);
    assert_eq!(run.misconduct, Some(Misconduct::LeftChildren));
    let child: u32 = String::from_utf8(run.output).unwrap().trim().parse().unwrap();
    // An ended process has no command line, even while it waits to be reaped.
    let lives = || std::fs::read(format!("/proc/{child}/cmdline")).is_ok_and(|line| !line.is_empty());
    let start = Instant::now();
    while lives() {
        assert!(start.elapsed() < AMPLE, "process {child} was left running");
        sleep(Duration::from_millis(5));
    }
}
