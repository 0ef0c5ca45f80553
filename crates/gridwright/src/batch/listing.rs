//! Finding the instances in files and folders. A bad file becomes an instance that says what is wrong.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use gridwright_base::text::{MAX_FILE_BYTES, Reader};
use xxhash_rust::xxh64::xxh64;

use super::instance::{Instance, Kind, Source};
use crate::ghosts::Cases;
use crate::town::Points;
use crate::{Error, Input, input};

const EXTENSIONS: [&str; 5] = ["game", "maze", "in", "scen", "map"];
/// Most files with these are no instances, so a folder's are taken only if they look like one.
const COMMON_EXTENSIONS: [&str; 3] = ["txt", "yaml", "yml"];

pub(super) fn instances(paths: &[PathBuf], agents: &[usize], points: Points) -> Result<Vec<Instance>, Error> {
    let (mut files, mut visited) = (Vec::new(), HashSet::new());
    for path in paths {
        match path.metadata().map_err(|cause| Error::io("read", path, cause))?.is_dir() {
            true => search(path, &mut visited, &mut files)?,
            false => files.push(path.clone()),
        }
    }
    let (maps, files): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| extension(file) == "map");
    if files.is_empty() {
        return Err(Error::argument("there are no instances to run").with_cure(
            "a folder is searched for .game, .maze, .in and .scen files, and for course and YAML instances; name any other file itself",
        ));
    }
    let mut lister = Lister { maps, map_hashes: HashMap::new(), agents, points };
    Ok(files.iter().flat_map(|file| lister.instances(file)).collect())
}

/// Adds a folder's files in the order of their names. `visited` breaks loops of links.
fn search(folder: &Path, visited: &mut HashSet<PathBuf>, files: &mut Vec<PathBuf>) -> Result<(), Error> {
    let failure = |cause| Error::io("read", folder, cause);
    if !visited.insert(folder.canonicalize().map_err(failure)?) {
        return Ok(());
    }
    let mut entries: Vec<_> = fs::read_dir(folder).and_then(Iterator::collect).map_err(failure)?;
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    for entry in entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let path = entry.path();
        if path.is_dir() {
            search(&path, visited, files)?;
        } else if EXTENSIONS.contains(&&*extension(&path))
            || COMMON_EXTENSIONS.contains(&&*extension(&path))
                && read(&path).is_ok_and(|bytes| is_course(&bytes) || is_yaml_instance(&bytes))
        {
            files.push(path);
        }
    }
    Ok(())
}

fn extension(path: &Path) -> String {
    path.extension().and_then(OsStr::to_str).unwrap_or_default().to_ascii_lowercase()
}

struct Lister<'a> {
    maps: Vec<PathBuf>,
    map_hashes: HashMap<PathBuf, u64>,
    agents: &'a [usize],
    points: Points,
}

impl Lister<'_> {
    fn instances(&mut self, file: &Path) -> Vec<Instance> {
        let (bytes, extension) = (read(file), extension(file));
        let kind = match (&*extension, &bytes) {
            ("game", _) => Kind::Town,
            ("maze" | "scen" | "yaml" | "yml", _) => Kind::Ghosts,
            (_, Ok(bytes))
                if opens_with_three_numbers(bytes) || is_course(bytes) || is_yaml_instance(bytes) =>
            {
                Kind::Ghosts
            }
            _ => Kind::Town,
        };
        let hash = xxh64(bytes.as_deref().unwrap_or_default(), 0);
        let listed = bytes.and_then(|bytes| match kind {
            Kind::Town => Ok(vec![Instance::new(kind, file, Source::Game(self.points), hash)]),
            Kind::Ghosts if extension == "scen" => self.scenarios(file, &bytes),
            Kind::Ghosts => Ok(cases(file, &bytes, hash)),
        });
        listed
            .unwrap_or_else(|error| vec![Instance::new(kind, file, Source::Broken(error.to_string()), hash)])
    }

    fn scenarios(&mut self, file: &Path, bytes: &[u8]) -> Result<Vec<Instance>, Error> {
        let map = self.map_of(file, bytes)?;
        if !self.map_hashes.contains_key(&map) {
            self.map_hashes.insert(map.clone(), xxh64(&read(&map)?, 0));
        }
        let hash = xxh64(bytes, self.map_hashes[&map]);
        let counts = self.agents.iter().copied().map(Some).chain(self.agents.is_empty().then_some(None));
        Ok(counts
            .map(|agents| {
                Instance::new(Kind::Ghosts, file, Source::Scenario { map: map.clone(), agents }, hash)
            })
            .collect())
    }

    /// The map that a scenario names: beside it, or else among the batch's maps.
    fn map_of(&self, file: &Path, bytes: &[u8]) -> Result<PathBuf, Error> {
        let name =
            map_name(bytes).ok_or_else(|| Error::argument("the scenario has no line that names a map"))?;
        let beside = Some(file.with_file_name(&name)).filter(|map| map.is_file());
        let listed = || self.maps.iter().find(|map| map.file_name() == Some(OsStr::new(&name))).cloned();
        beside.or_else(listed).ok_or_else(|| {
            Error::argument(format!("the map {name} is not beside the scenario"))
                .with_cure("add it, or its folder, to the batch")
        })
    }
}

fn cases(file: &Path, bytes: &[u8], whole_hash: u64) -> Vec<Instance> {
    let cases = Cases::new(Input::reader(file.display().to_string(), bytes)).zip(1..);
    let instance = |source, hash| Instance::new(Kind::Ghosts, file, source, hash);
    // A case has a hash of its own, so that mending a later one does not repeat it.
    let hashed = cases.map(|(case, number)| {
        let puzzle = case?;
        // A puzzle that the contest's format cannot hold is alone in its file.
        let hash = puzzle.to_contest().map_or(whole_hash, |text| xxh64(text.as_bytes(), 0));
        Ok::<_, Error>(instance(Source::Case(number, puzzle), hash))
    });
    hashed
        .map(|case| case.unwrap_or_else(|error| instance(Source::Broken(error.to_string()), whole_hash)))
        .collect()
}

fn read(file: &Path) -> Result<Vec<u8>, Error> {
    if file.metadata().is_ok_and(|facts| !facts.is_file()) {
        return Err(Error::argument(
            "a batch reads a file more than once, so it cannot take a pipe or device",
        ));
    }
    let mut bytes = Vec::new();
    input::open(file)?
        .take(MAX_FILE_BYTES)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::io("read", file, cause))?;
    Ok(bytes)
}

/// The words of each of a file's first few lines that have any.
fn opening(bytes: &[u8]) -> impl Iterator<Item = Vec<String>> {
    let mut reader = Reader::new(bytes);
    std::iter::from_fn(move || {
        Some(reader.filled_line().ok()??.words().take(64).map(|word| word.text().to_owned()).collect())
    })
    .take(4)
}

/// A ghosts case opens with three numbers, and a town game with one or two.
fn opens_with_three_numbers(bytes: &[u8]) -> bool {
    let is_header = |words: &Vec<String>| words.iter().all(|word| word.parse::<u64>().is_ok());
    opening(bytes).find(is_header).is_some_and(|words| words.len() == 3)
}

/// A course project's file has a row of `.` and `@` right after its first numbers, where a town has more numbers.
fn is_course(bytes: &[u8]) -> bool {
    let is_numbers = |words: &Vec<String>| words.iter().all(|word| word.parse::<u64>().is_ok());
    let mut lines = opening(bytes).skip_while(|words| !is_numbers(words));
    lines.next().is_some_and(|header| header.len() == 2)
        && lines.next().is_some_and(|row| row.concat().chars().all(|mark| ".@".contains(mark)))
}

fn is_yaml_instance(bytes: &[u8]) -> bool {
    let lines = Input::reader("", bytes).lines().unwrap_or_default();
    ["dimensions", "agents"]
        .iter()
        .all(|key| lines.iter().any(|line| line.replace(['"', '\''], "").contains(&format!("{key}:"))))
}

/// The map's name stands between the bucket and seven numbers, perhaps with spaces or a folder.
fn map_name(scenario: &[u8]) -> Option<String> {
    let words = opening(scenario).find(|words| words.len() >= 9 && words[0].parse::<u64>().is_ok())?;
    words[1..words.len() - 7].join(" ").rsplit(['/', '\\']).next().map(str::to_owned)
}
