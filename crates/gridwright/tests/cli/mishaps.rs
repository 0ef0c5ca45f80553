//! Signals, closed pipes, full disks and outputs that cannot be written.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use rustix::process::Signal;
use rustix::pty;

use crate::support::{Run, Scratch, endless_game, endless_maze, holds, signal};

const ONE_STEP: &str = "4 3 1\n####\n#aA#\n####\n";

fn first_line(stream: &mut Option<impl Read>) -> String {
    BufReader::with_capacity(1, stream.as_mut().unwrap()).lines().next().unwrap().unwrap()
}

#[test]
fn a_signal_writes_the_best_plan_so_far_even_if_it_comes_twice() {
    let scratch = Scratch::new();
    scratch.write("game", endless_game());
    scratch.write("start", "PUT 1 1\nPUT 1 1\n");
    for sent in [Signal::INT, Signal::TERM, Signal::HUP, Signal::XCPU] {
        let mut child = scratch
            .spawn("gridwright town solve game --improve start --algorithm anneal --time-limit 60 -o plan");
        // The note on the illegal move is the last thing before the search.
        holds(&first_line(&mut child.stderr), "note");
        signal(&child, sent);
        signal(&child, sent);
        let run = Run::from(child.wait_with_output().unwrap());
        assert_eq!(run.status, 130);
        holds(&run.err, "interrupted");
        assert_ne!(scratch.ok("gridwright town check game --plan plan && rm plan"), "0\n");
        assert_eq!(scratch.names("."), ["game", "start"]);
    }
}

#[test]
fn under_nohup_a_closed_terminal_changes_nothing() {
    let scratch = Scratch::new();
    let mut child = scratch.spawn("nohup gridwright ghosts solve");
    child.stdin.as_mut().unwrap().write_all(ONE_STEP.as_bytes()).unwrap();
    assert_eq!(first_line(&mut child.stdout), "1");
    signal(&child, Signal::HUP);
    child.stdin.as_mut().unwrap().write_all(ONE_STEP.as_bytes()).unwrap();
    let run = Run::from(child.wait_with_output().unwrap());
    assert_eq!((run.status, &*run.out), (0, "1\n"));
}

#[test]
fn a_signal_before_any_move_spares_the_old_plan() {
    let scratch = Scratch::new();
    scratch.write("game", endless_game());
    scratch.write("plan", "old");
    scratch.ok("mkfifo start");
    let child = scratch.spawn("gridwright town solve game --algorithm anneal --improve start -o plan");
    // This returns once the game has been read, and the search cannot begin while it is open.
    let _start = File::options().write(true).open(scratch.path("start")).unwrap();
    signal(&child, Signal::TERM);
    let run = Run::from(child.wait_with_output().unwrap());
    assert_eq!((run.status, &*scratch.read("plan")), (130, "old"), "{run:?}");
}

#[test]
fn a_closed_terminal_ends_the_program_under_stress() {
    let scratch = Scratch::new();
    scratch.ok("mkfifo alive");
    let mut child =
        scratch.spawn("gridwright ghosts stress --time-limit 600 -- sh -c 'exec sleep 600 3> alive'");
    let mut alive = File::open(scratch.path("alive")).unwrap();
    signal(&child, Signal::HUP);
    assert_eq!((child.wait().unwrap().code(), alive.read(&mut [0]).unwrap()), (Some(130), 0));
}

#[test]
#[cfg(target_os = "linux")]
fn the_default_memory_limit_heeds_ulimit() {
    const KIBIBYTES: u64 = 500_000;
    if std::env::var_os("UNDER_ULIMIT").is_some() {
        return assert!((1..KIBIBYTES * 1024 / 2).contains(&gridwright::Limits::new().memory_allowed()));
    }
    // This test runs itself under each limit, since filling the memory would take seconds.
    let (scratch, tests) = (Scratch::new(), std::env::current_exe().unwrap());
    for flag in ["-v", "-d"] {
        let line = format!("ulimit {flag} {KIBIBYTES}; UNDER_ULIMIT=1 '{}' heeds_ulimit", tests.display());
        holds(&scratch.ok(&line), "1 passed");
    }
}

#[test]
fn a_link_to_a_new_file_is_followed_but_not_in_a_circle() {
    let scratch = Scratch::new();
    scratch.ok("mkdir a b && ln -s ../b/new a/link && ln -s a/link link && ln -s circle circle");
    assert_eq!(scratch.ok("gridwright ghosts solve examples/corridor.maze -o link && cat b/new"), "5\n");
    holds(&scratch.fails(2, "gridwright ghosts solve examples/corridor.maze -o circle"), "circle");
    assert!(["link", "a/link", "circle"].iter().all(|link| scratch.path(link).is_symlink()));
}

#[test]
fn a_signal_ends_both_a_search_and_a_wait_for_input() {
    let scratch = Scratch::new();
    for more in [endless_maze(), String::new()] {
        let mut child = scratch.spawn("gridwright ghosts solve --algorithm bfs");
        let mut still_open = child.stdin.take().unwrap();
        still_open.write_all(format!("{ONE_STEP}{more}").as_bytes()).unwrap();
        assert_eq!(first_line(&mut child.stdout), "1");
        signal(&child, Signal::INT);
        let run = Run::from(child.wait_with_output().unwrap());
        assert_eq!((run.status, &*run.err), (130, "interrupted\n"));
        assert!(["", "unknown\n"].contains(&&*run.out));
    }
}

#[test]
fn a_command_that_is_killed_leaves_no_part_of_its_file() {
    let scratch = Scratch::new();
    scratch.write("answers", "old");
    let mut child = scratch.spawn("gridwright ghosts solve --json --threads 1 -o answers");
    // More than a pipe holds, so some have been answered by the time that all are taken.
    child.stdin.as_mut().unwrap().write_all(ONE_STEP.repeat(20_000).as_bytes()).unwrap();
    signal(&child, Signal::KILL);
    child.wait().unwrap();
    assert_eq!((scratch.names("."), &*scratch.read("answers")), (vec!["answers".to_owned()], "old"));
}

#[test]
fn a_closed_pipe_ends_an_endless_stream_quietly() {
    let run = Scratch::new().run("(yes '2 1 1\naA' 2>&- | gridwright ghosts solve; echo $? >&2) | head -n 2");
    assert_eq!((&*run.out, &*run.err), ("1\n1\n", "0\n"));
}

#[test]
fn an_unwritable_output_is_noticed_before_a_search_that_would_never_end() {
    let scratch = Scratch::new();
    scratch.write("game", endless_game());
    scratch.write("maze", endless_maze());
    let mut outputs =
        vec!["-o missing/plan", "-o missing/", "-o examples", "-o game/plan", "1< examples/village.game"];
    outputs.extend(["-o /dev/full", "> /dev/full"].iter().filter(|_| cfg!(target_os = "linux")));
    for solve in ["town solve game --time-limit inf", "ghosts solve maze --algorithm bfs"] {
        for output in &outputs {
            holds(&scratch.fails(2, &format!("gridwright {solve} {output}")), "cannot write");
        }
    }
}

#[test]
fn no_output_replaces_an_input_or_a_pipe() {
    let scratch = Scratch::new();
    scratch.ok("cp examples/village.game game && cp examples/warehouse.map map && mkfifo pipe.svg");
    for (line, message) in [
        ("town solve game -o ./game", "would replace the input"),
        ("ghosts generate --map map --agents 2 -o map", "would replace the input"),
        ("batch game --plot game", "end its name with .svg"),
        ("batch game --plot results/results.csv", "end its name with .svg"),
        ("batch game --plot pipe.svg", "not a regular file"),
    ] {
        holds(&scratch.fails(2, &format!("gridwright {line}")), message);
    }
    scratch.ok("cmp examples/village.game game && cmp examples/warehouse.map map && test -p pipe.svg");
}

#[test]
fn on_a_full_disk_the_old_file_stays_and_the_answers_are_printed() {
    let scratch = Scratch::new();
    scratch.write("many", ONE_STEP.repeat(1000));
    scratch.write("answers", "old");
    let run = scratch.run("ulimit -f 1; gridwright ghosts solve many --threads 1 -o answers");
    assert_eq!((run.status, &*scratch.read("answers")), (2, "old"));
    assert!(run.out.len() > 512 && run.out.lines().all(|line| line == "1"));
    holds(&run.err, "went to standard output instead");
    assert_eq!(scratch.names("."), ["answers", "many"]);
}

#[test]
fn on_a_full_disk_a_gif_is_not_printed() {
    let scratch = Scratch::new();
    let run = scratch.run("ulimit -f 1; gridwright ghosts view examples/corridor.maze -o plan.gif");
    assert_eq!((run.status, &*run.out, scratch.names(".").len()), (2, "", 0));
    holds(&run.err, "cannot write plan.gif");
}

#[test]
fn a_plan_that_standard_output_refuses_is_kept_in_a_file() {
    let scratch = Scratch::new();
    scratch.write("full", [b'#'; 1024]);
    let solve = "gridwright town solve examples/village.game --node-limit 1e4";
    holds(&scratch.fails(2, &format!("ulimit -f 1; {solve} >> full")), "what could not be written is in");
    assert_eq!(scratch.ok("cat gridwright-*.txt"), scratch.ok(solve));
}

#[test]
fn replacing_a_file_keeps_its_permissions_and_a_link_to_it() {
    let scratch = Scratch::new();
    scratch.write("real", "old");
    scratch.ok("chmod 640 real && ln -s real link && gridwright ghosts solve examples/corridor.maze -o link");
    assert!(scratch.path("link").is_symlink());
    assert_eq!(
        scratch.read("real"),
        scratch.ok("gridwright ghosts solve examples/corridor.maze -o /dev/stdout")
    );
    assert_eq!(fs::metadata(scratch.path("real")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_log_behind_dev_stdout_is_added_to() {
    let line =
        "echo old > log; gridwright ghosts solve examples/corridor.maze -o /dev/stdout >> log; cat log";
    assert_eq!(Scratch::new().ok(line), "old\n5\n");
}

#[test]
fn a_closed_pipe_does_not_hide_a_later_fault_from_check() {
    let scratch = Scratch::new();
    scratch.write("maze", ONE_STEP.repeat(2));
    let mut child = scratch.spawn("gridwright ghosts check maze --plan -");
    drop(child.stdout.take());
    child.stdin.as_mut().unwrap().write_all(b"{\"paths\":[[[1,1],[1,2]]]}\n{\"paths\":[[[1,1]]]}\n").unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_file_above_the_size_limit_is_refused_unread() {
    let scratch = Scratch::new();
    scratch.write("huge", ONE_STEP);
    File::options().write(true).open(scratch.path("huge")).unwrap().set_len((256 << 20) + 1).unwrap();
    for line in ["ghosts solve huge", "ghosts solve < huge", "town solve huge"] {
        let run = scratch.run(&format!("gridwright {line}"));
        assert_eq!((run.status, &*run.out), (2, ""));
        holds(&run.err, "above the limit of 256 MiB");
    }
}

#[test]
fn a_terminal_gets_a_bar_with_the_bound_so_far() {
    let scratch = Scratch::new();
    scratch.write("maze", endless_maze());
    let terminal = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&terminal).and_then(|()| pty::unlockpt(&terminal)).unwrap();
    let screen = pty::ptsname(&terminal, []).unwrap().into_string().unwrap();
    let line = format!("exec gridwright ghosts solve maze --algorithm bfs --time-limit 60 2> {screen}");
    let mut child = scratch.command(&line).env("TERM", "xterm").stdout(Stdio::null()).spawn().unwrap();
    let mut frames = BufReader::new(File::from(terminal)).split(b'\r');
    let frame = frames
        .find_map(|frame| String::from_utf8(frame.unwrap()).ok().filter(|frame| frame.contains(", bound ")));
    signal(&child, Signal::INT);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    holds(&frame.unwrap(), "░");
}
