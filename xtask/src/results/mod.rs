//! `cargo xtask results`: measures generated towns, and the sum of costs on MovingAI's instances, and rewrites the
//! tables and plots of `docs/results.md`. That page says where the others' figures in `instances.csv` come from.

mod plot;
mod towns;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use serde::Deserialize;

const SECONDS: f64 = 10.0;

/// The crowd whose delay is plotted against these time limits, and the scenario of the plot against the agents.
const TIMED: (&str, u32) = ("room-64-64-8-random-1", 400);
const SHORTER_LIMITS: [f64; 4] = [0.5, 1.0, 2.0, 4.0];
const GROWN: &str = "random-32-32-20-random-1";

#[derive(clap::Args)]
pub struct Args {
    /// A folder with MovingAI's `maps/NAME.map` and `scen/NAME.scen`. Without it only the towns are measured
    movingai: Option<PathBuf>,
    /// The command to measure
    #[arg(long, default_value = "target/release/gridwright")]
    program: PathBuf,
}

/// All figures are sums of costs.
#[derive(Deserialize)]
struct Instance {
    set: String,
    scenario: String,
    agents: u32,
    distances: i64,
    published_bound: i64,
    published: i64,
    peer: Option<i64>,
}

impl Instance {
    fn delay(&self, sum: i64) -> i64 {
        sum - self.distances
    }
}

#[derive(Clone, Copy, Deserialize)]
struct Run {
    sum_of_costs: i64,
    bound: i64,
    seconds: f64,
}

type Row<'a> = (&'a Instance, Run);

impl Args {
    pub fn run(self) -> io::Result<()> {
        let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
        if let Some(movingai) = self.movingai {
            Benchmark { movingai, program: self.program }.measure(&docs)?;
        }
        rewrite(&docs, "towns", &towns::table())
    }
}

struct Benchmark {
    movingai: PathBuf,
    program: PathBuf,
}

impl Benchmark {
    fn measure(&self, docs: &Path) -> io::Result<()> {
        let table = csv::Reader::from_reader(&include_bytes!("instances.csv")[..]);
        let instances: Vec<Instance> = table.into_deserialize().collect::<Result<_, _>>()?;
        let rows: Vec<Row> =
            instances.iter().map(|it| Ok((it, self.solve(it, SECONDS)?))).collect::<io::Result<_>>()?;
        let set = |name: &str| Vec::from_iter(rows.iter().copied().filter(|row| row.0.set == name));
        rewrite(docs, "crowds", &crowds(&set("crowds")))?;
        rewrite(docs, "proofs", &proofs(&set("proofs")))?;
        fs::write(docs.join("pictures/delay-against-agents.svg"), against_agents(&rows)?)?;
        let timed = rows.iter().find(|row| (&*row.0.scenario, row.0.agents) == TIMED).expect("it is listed");
        fs::write(docs.join("pictures/delay-against-time.svg"), self.against_time(*timed)?)
    }

    fn solve(&self, instance: &Instance, seconds: f64) -> io::Result<Run> {
        let Instance { scenario, agents, .. } = instance;
        let map = scenario.rsplitn(3, '-').last().unwrap_or_default();
        eprintln!("{scenario} with {agents} agents for {seconds} s");
        let output = Command::new(&self.program)
            .args(["ghosts", "solve", "--objective", "sum-of-costs", "--threads", "1", "--json"])
            .args(["--agents", &agents.to_string(), "--time-limit", &seconds.to_string(), "--map"])
            .args([
                self.movingai.join(format!("maps/{map}.map")),
                "--scen".into(),
                self.movingai.join(format!("scen/{scenario}.scen")),
            ])
            .output()
            .map_err(|error| io::Error::other(format!("{}: {error}", self.program.display())))?;
        serde_json::from_slice(&output.stdout)
            .map_err(|_| io::Error::other(format!("no plan: {}", String::from_utf8_lossy(&output.stderr))))
    }

    fn against_time(&self, (instance, last): Row) -> io::Result<String> {
        let mut runs = Vec::new();
        for seconds in SHORTER_LIMITS {
            runs.push((seconds, self.solve(instance, seconds)?));
        }
        runs.push((SECONDS, last));
        let line = |sum: &dyn Fn(&Run) -> i64| {
            runs.iter().map(|(seconds, run)| (*seconds, instance.delay(sum(run)))).collect()
        };
        let peer = Vec::from_iter(instance.peer.map(|sum| (SECONDS, instance.delay(sum))));
        let lines =
            [line(&|run| run.sum_of_costs), line(&|run| run.bound), line(&|_| instance.published), peer];
        plot::svg(&format!("{} with {} agents", TIMED.0, TIMED.1), "time limit in seconds", lines)
    }
}

fn against_agents(rows: &[Row]) -> io::Result<String> {
    let mut rows = Vec::from_iter(rows.iter().filter(|row| row.0.scenario == GROWN && row.0.set != "proofs"));
    rows.sort_by_key(|row| row.0.agents);
    let line = |sum: fn(&Row) -> Option<i64>| {
        rows.iter().filter_map(|row| Some((row.0.agents.into(), row.0.delay(sum(row)?)))).collect()
    };
    let lines = [
        line(|row| Some(row.1.sum_of_costs)),
        line(|row| Some(row.1.bound)),
        line(|row| Some(row.0.published)),
        line(|row| row.0.peer),
    ];
    plot::svg(&format!("{GROWN} in {SECONDS} s"), "agents", lines)
}

/// Puts `text` between the page's two comments that name the section.
fn rewrite(docs: &Path, name: &str, text: &str) -> io::Result<()> {
    let (path, mark) = (docs.join("results.md"), format!("<!-- {name} -->"));
    match fs::read_to_string(&path)?.split(&mark).collect::<Vec<_>>()[..] {
        [before, _, after] => fs::write(path, format!("{before}{mark}\n{text}{mark}{after}")),
        _ => Err(io::Error::other(format!("the page must have `{mark}` twice"))),
    }
}

fn crowds(rows: &[Row]) -> String {
    let mut text = String::from(
        "| scenario | agents | delay | bound | published | peers |\n|---|--:|--:|--:|--:|--:|\n",
    );
    for (it, run) in rows {
        let [ours, bound, published] = [run.sum_of_costs, run.bound, it.published].map(|sum| it.delay(sum));
        let peer = it.peer.map_or("no plan".into(), |sum| it.delay(sum).to_string());
        let _ =
            writeln!(text, "| `{}` | {} | {ours} | {bound} | {published} | {peer} |", it.scenario, it.agents);
    }
    let against = |theirs: fn(&Instance) -> Option<i64>| {
        let shares = rows
            .iter()
            .filter_map(|(it, run)| Some(it.delay(run.sum_of_costs) as f64 / it.delay(theirs(it)?) as f64));
        let mean = (shares.clone().map(f64::ln).sum::<f64>() / shares.clone().count() as f64).exp();
        format!("{mean:.2} (at worst {:.2})", shares.fold(0.0, f64::max))
    };
    let proved =
        rows.iter().map(|(it, run)| it.delay(run.bound) as f64 / it.delay(run.sum_of_costs).max(1) as f64);
    let (published, peers, proved) = (
        against(|it| Some(it.published)),
        against(|it| it.peer),
        100.0 * proved.sum::<f64>() / rows.len() as f64,
    );
    text + &format!(
        "\nIn the geometric mean the delay is {published} of the published one, and {peers} of the peers'.\n\
         The bound accounts for {proved:.0}% of it on average.\n"
    )
}

fn proofs(rows: &[Row]) -> String {
    let mut text = String::from(
        "| scenario | agents | delay | seconds | published | CBSH2-RTC |\n|---|--:|--:|--:|--:|---|\n",
    );
    let range = |it: &Instance, sum: i64, bound: i64| match sum == bound {
        true => it.delay(sum).to_string(),
        false => format!("{} ≥ {}", it.delay(sum), it.delay(bound)),
    };
    for (it, run) in rows {
        let (ours, published) =
            (range(it, run.sum_of_costs, run.bound), range(it, it.published, it.published_bound));
        let peer = if it.peer.is_some() { "proved" } else { "" };
        let _ = writeln!(
            text,
            "| `{}` | {} | {ours} | {:.2} | {published} | {peer} |",
            it.scenario, it.agents, run.seconds
        );
    }
    let (closed, open): (Vec<Row>, Vec<Row>) =
        rows.iter().partition(|row| row.0.published == row.0.published_bound);
    let count = |rows: &[Row], holds: fn(&Row) -> bool| rows.iter().filter(|row| holds(row)).count();
    let is_proved = |row: &Row| row.1.sum_of_costs == row.1.bound;
    text + &format!(
        "\nOf the {} with a published optimum it finds {} and proves {}; CBSH2-RTC proves {}. Of the other {} it proves {}.\n",
        closed.len(),
        count(&closed, |row| row.1.sum_of_costs == row.0.published),
        count(&closed, is_proved),
        count(&closed, |row| row.0.peer.is_some()),
        open.len(),
        count(&open, is_proved),
    )
}
