//! Runs every `console` example of the READMEs and docs/. A page shows real output, in which `...` stands for
//! lines left out. Its examples share a folder, and run in order.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::support::{Scratch, holds, repository};

/// What the clock, the machine or a race of threads decides. Only the first group of each is compared.
const MEASURED: [&str; 9] = [
    r"( )[\d.]+ (?:s of CPU|MiB at its)",
    r"((?:optimal|feasible) by ).*",
    // Under the makespan, the sum is that of whichever plan came first.
    r"^(sum of costs )\d+ \(",
    r#"("(?:seconds|algorithm|nodes|threads)":)[^,]+"#,
    r"^(comp_time=)\d+$",
    r"(slowest step: )[\d.]+",
    // A batch's summary ends in seconds, and so does its table.
    r"(%| -) +[\d.]+$",
    r"(\|) +[\d.]+ ± [\d.]+ \|$",
    // `town stress` gives our solver a time limit.
    r"^(\S+ +\d+) +\d+ +\d+ +[\d.]+%$",
];

fn without_measurements(output: &str) -> String {
    let patterns = MEASURED.map(|pattern| Regex::new(&format!("(?m){pattern}")).unwrap());
    patterns.iter().fold(output.to_owned(), |text, pattern| pattern.replace_all(&text, "$1#").into_owned())
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|end| end == "md"))
        .chain(["README.md", "README.zh-CN.md"].map(|name| repository().join(name)))
        .collect()
}

/// Each command, which a `\` at the end of a line continues, with its output.
fn examples(page: &str) -> Vec<(String, String)> {
    let mut examples: Vec<(String, String)> = Vec::new();
    let mut lines = page.lines();
    while lines.any(|line| line == "```console") {
        for line in lines.by_ref().take_while(|&line| line != "```") {
            match (line.strip_prefix("$ "), examples.last_mut()) {
                (Some(command), _) => examples.push((command.to_owned(), String::new())),
                (None, Some((command, _))) if command.ends_with('\\') => *command += &format!("\n{line}"),
                (None, Some((_, output))) => *output += &format!("{line}\n"),
                (None, None) => panic!("`{line}` comes before any command"),
            }
        }
    }
    examples
}

#[test]
fn every_example_prints_what_its_page_says() {
    let (mut count, mut failures) = (0, Vec::new());
    for page in pages() {
        let scratch = Scratch::new();
        for (command, expected) in examples(&fs::read_to_string(&page).unwrap()) {
            let printed = scratch.run(&format!("exec 2>&1\n{command}")).out;
            assert!(!expected.contains("[..]"), "{}: show the real output of {command}", page.display());
            let [printed, expected] = [printed, expected].map(|output| without_measurements(&output));
            let compared =
                snapbox::Assert::new().normalize_paths(false).try_eq(None, printed.into(), expected.into());
            failures.extend(
                compared.err().map(|difference| format!("{}: $ {command}\n{difference}", page.display())),
            );
            count += 1;
        }
    }
    assert!(count > 0 && failures.is_empty(), "{}", failures.join("\n"));
}

fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The names that GitHub gives to a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        kept.replace(|mark: char| !mark.is_alphanumeric() && !"-_".contains(mark), "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    for page in pages() {
        let text = prose(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_found =
                target.exists() && (anchor.is_empty() || anchors(&target).contains(&anchor.into()));
            assert!(is_found, "{}: {link}", page.display());
        }
    }
}

/// Each command under `command` that has none of its own, with its help.
fn helps(scratch: &Scratch, command: &str) -> Vec<(String, String)> {
    let help = scratch.ok(&format!("{command} --help"));
    let Some((_, list)) = help.split_once("\nCommands:\n") else { return vec![(command.to_owned(), help)] };
    let names = list.lines().map_while(|line| line.split_whitespace().next()).filter(|&name| name != "help");
    names.flat_map(|name| helps(scratch, &format!("{command} {name}"))).collect()
}

/// The examples share a folder, in which those of `generate` make the files that the others read.
#[test]
fn the_help_of_every_command_has_an_example_that_works() {
    let scratch = Scratch::new();
    scratch.ok("echo '#!/bin/sh\necho nonsense' > a.out && chmod +x a.out");
    let mut helps = helps(&scratch, "gridwright");
    assert!(helps.len() > 20, "{helps:?}");
    helps.sort_by_key(|(command, _)| !command.ends_with("generate"));
    for (command, help) in helps {
        let example = help.lines().find_map(|line| line.strip_prefix("Example: "));
        let example = example.unwrap_or_else(|| panic!("`{command} --help` has no example"));
        assert!(example.starts_with(&command), "`{command} --help` shows `{example}`");
        if command.ends_with("play") {
            let mut server = scratch.spawn(&format!("{example} --no-open --port 0"));
            let address = BufReader::new(server.stdout.as_mut().unwrap()).lines().next();
            server.kill().and_then(|()| server.wait()).unwrap();
            holds(&address.unwrap().unwrap(), "http://127.0.0.1:");
        } else if command.ends_with("stress") {
            scratch.fails(1, example);
        } else {
            scratch.ok(example);
        }
    }
}
