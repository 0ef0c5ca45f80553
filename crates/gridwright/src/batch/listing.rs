//! Finding the instances in files and folders. A bad file becomes an instance that says what is wrong.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use xxhash_rust::xxh64::xxh64;

use super::Batch;
use super::fleet::Fleet;
use super::instance::{Instance, Kind, Snapshot, Source, file_name};
use crate::ghosts::Cases;
use crate::{Error, FileKind, Input, input, lifelong};

const EXTENSIONS: [&str; 5] = ["game", "maze", "in", "scen", "map"];
/// Most files with these are no instances, so a folder's are taken only if they look like one.
const COMMON_EXTENSIONS: [&str; 4] = ["txt", "yaml", "yml", "json"];

/// The batch's instances, and remarks on what was left out.
pub(super) fn instances(batch: &Batch) -> Result<(Vec<Instance>, Vec<String>), Error> {
    let (mut files, mut visited) = (Vec::new(), HashSet::new());
    for path in &batch.paths {
        if path.metadata().map_err(|cause| Error::io("read", path, cause))?.is_dir() {
            search(path, &mut visited, &mut files)?;
        } else {
            files.push(path.clone());
        }
    }
    let (maps, files): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| extension(file) == "map");
    let mut lister = Lister { batch, maps, snapshots: HashMap::new(), short_scenarios: Vec::new() };
    let instances: Vec<Instance> = files.iter().flat_map(|file| lister.instances(file)).collect();
    let remark = lister.short_scenarios.first().map(|(file, agents)| {
        let others = match lister.short_scenarios.len() - 1 {
            0 => String::new(),
            count => format!(", as are those past the ends of {count} other scenarios"),
        };
        format!("{} has {agents} agents, so larger counts are skipped{others}", file.display())
    });
    if instances.is_empty() {
        let searched = "a folder is searched for .game, .maze, .in and .scen files, and for course, YAML and lifelong instances; \
                        name any other file itself";
        return Err(
            Error::argument("there are no instances to run").with_cure(remark.unwrap_or(searched.into()))
        );
    }
    Ok((instances, Vec::from_iter(remark)))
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
        let looks_right = || match Input::file(&path).and_then(|mut it| it.kind()) {
            Ok(FileKind::Course | FileKind::Yaml) => extension(&path) != "json",
            kind => matches!(kind, Ok(FileKind::LifelongProblem)),
        };
        if path.is_dir() {
            search(&path, visited, files)?;
        } else if EXTENSIONS.contains(&&*extension(&path))
            || COMMON_EXTENSIONS.contains(&&*extension(&path)) && path.is_file() && looks_right()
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
    batch: &'a Batch,
    maps: Vec<PathBuf>,
    /// The maps read so far, by their real paths.
    snapshots: HashMap<PathBuf, Arc<Snapshot>>,
    /// Those with fewer agents than were asked for, and how many they have.
    short_scenarios: Vec<(PathBuf, usize)>,
}

impl Lister<'_> {
    fn instances(&mut self, path: &Path) -> Vec<Instance> {
        let file = read(path);
        let shown = match &*extension(path) {
            "game" => Some(FileKind::Town),
            "scen" => Some(FileKind::Scenario),
            "maze" | "yaml" | "yml" => Some(FileKind::Contest),
            _ => file.as_ref().ok().and_then(|file| file.input().kind().ok()),
        };
        let kind = match shown {
            Some(FileKind::Scenario | FileKind::Contest | FileKind::Course | FileKind::Yaml) => Kind::Ghosts,
            Some(FileKind::LifelongProblem) => Kind::Lifelong,
            _ => Kind::Town,
        };
        let hash = xxh64(file.as_ref().map_or(&[], |file| &file.bytes), 0);
        let listed = file.and_then(|file| match kind {
            Kind::Ghosts if shown == Some(FileKind::Scenario) => self.scenarios(&file),
            Kind::Ghosts => Ok(cases(&file, hash)),
            Kind::Lifelong => self.problem(&file, hash).map(|instance| vec![instance]),
            Kind::Town => Ok(vec![Instance::new(kind, path, Source::Game(file, self.batch.points), hash)]),
        });
        listed
            .unwrap_or_else(|error| vec![Instance::new(kind, path, Source::Broken(error.to_string()), hash)])
    }

    fn problem(&self, file: &Snapshot, mut hash: u64) -> Result<Instance, Error> {
        let mut map = None;
        let problem = lifelong::read_problem_from(file.input(), |name| {
            let part = read(&file.path.with_file_name(name))?;
            map.get_or_insert(part.path.clone());
            hash = xxh64(&part.bytes, hash);
            Ok(Input::reader(part.path.display().to_string(), std::io::Cursor::new(part.bytes.clone())))
        })?;
        let fleet = Arc::new(Fleet { problem, steps: self.batch.steps, moves: self.batch.moves });
        Ok(Instance::new(
            Kind::Lifelong,
            &file.path,
            Source::Problem { fleet, map: map.unwrap_or_default() },
            hash,
        ))
    }

    fn scenarios(&mut self, scenario: &Arc<Snapshot>) -> Result<Vec<Instance>, Error> {
        let map = self.map_of(scenario)?;
        let hash = xxh64(&scenario.bytes, xxh64(&map.bytes, 0));
        let is_agent = |line: &&String| {
            let numbers = line.split(|mark: char| !mark.is_ascii_digit()).filter(|digits| !digits.is_empty());
            !line.trim_start().starts_with('#') && numbers.count() >= 5
        };
        let (most, asked) = (scenario.input().lines()?.iter().filter(is_agent).count(), &self.batch.agents);
        if asked.iter().any(|&count| count > most) {
            self.short_scenarios.push((scenario.path.clone(), most));
        }
        let counts = asked.iter().filter(|&&count| count <= most).map(|&count| Some(count));
        let instance = |agents| {
            let source = Source::Scenario { scenario: Arc::clone(scenario), map: Arc::clone(&map), agents };
            Instance::new(Kind::Ghosts, &scenario.path, source, hash)
        };
        Ok(counts.chain(asked.is_empty().then_some(None)).map(instance).collect())
    }

    /// The map that a scenario names: beside it, among the batch's maps, or in MovingAI's usual `../maps`.
    fn map_of(&mut self, scenario: &Snapshot) -> Result<Arc<Snapshot>, Error> {
        let name = scenario.input().map_name();
        let name = name.ok_or_else(|| Error::argument("the scenario has no line that names a map"))?;
        let names = [format!("{name}.map"), name.clone()];
        let within = |folder: &Path| {
            let mut maps = names.iter().map(|name| folder.join(name));
            maps.find(|map| map.is_file() && *map != scenario.path)
        };
        let folder = scenario.path.parent().unwrap_or(Path::new(""));
        if let Some(beside) = within(folder) {
            return self.map(&beside);
        }
        let listed = Vec::from_iter(self.maps.iter().filter(|map| names.contains(&file_name(map))).cloned());
        let mut maps: Vec<_> = listed.iter().map(|map| self.map(map)).collect::<Result<_, _>>()?;
        if let Some(usual) = within(&folder.join("../maps")) {
            let usual = self.map(&usual)?;
            if maps.iter().any(|map| Arc::ptr_eq(map, &usual)) {
                return Ok(usual);
            }
            maps.push(usual);
        }
        let first = maps.first().ok_or_else(|| {
            Error::argument(format!("the map {name} is neither beside the scenario nor in ../maps"))
                .with_cure("add it, or its folder, to the batch")
        })?;
        if let Some(other) = maps.iter().find(|map| map.bytes != first.bytes) {
            let (first, other) = (first.path.display(), other.path.display());
            return Err(Error::argument(format!("the map {name} could be {first} or {other}, which differ"))
                .with_cure("put the right one beside the scenario"));
        }
        Ok(Arc::clone(first))
    }

    fn map(&mut self, path: &Path) -> Result<Arc<Snapshot>, Error> {
        let real = path.canonicalize().map_err(|cause| Error::io("read", path, cause))?;
        if !self.snapshots.contains_key(&real) {
            self.snapshots.insert(real.clone(), read(path)?);
        }
        Ok(Arc::clone(&self.snapshots[&real]))
    }
}

fn cases(file: &Snapshot, whole_hash: u64) -> Vec<Instance> {
    let instance = |(case, number): (Result<crate::ghosts::Puzzle, Error>, usize)| {
        let (source, hash) = match case {
            // A case has a hash of its own, so that mending a later one does not repeat it. A puzzle that the
            // contest's format cannot hold is alone in its file.
            Ok(puzzle) => {
                let hash = puzzle.to_contest().map_or(whole_hash, |text| xxh64(text.as_bytes(), 0));
                (Source::Case(number, puzzle), hash)
            }
            Err(error) => (Source::Broken(error.to_string()), whole_hash),
        };
        Instance::new(Kind::Ghosts, &file.path, source, hash)
    };
    Cases::new(file.input()).zip(1..).map(instance).collect()
}

fn read(path: &Path) -> Result<Arc<Snapshot>, Error> {
    if path.metadata().is_ok_and(|facts| !facts.is_file()) {
        return Err(Error::argument(
            "a batch must find a file again to resume, so it cannot take a pipe or device",
        ));
    }
    let mut bytes = Vec::new();
    let read = input::open(path)?.take(Input::MAX_BYTES).read_to_end(&mut bytes);
    read.map_err(|cause| Error::io("read", path, cause))?;
    Ok(Arc::new(Snapshot { path: path.to_owned(), bytes }))
}
