//! The sum of costs on MovingAI's instances, beside the others' figures in `costs.csv`.

use std::{fs, io};

use serde::Deserialize;

use super::{Args, SECONDS, docs, header, plot, rewrite};

/// The crowd whose delay is plotted against these time limits, and the scenario of the plot against the agents.
const TIMED: (&str, u32) = ("room-64-64-8-random-1", 400);
const SHORTER_LIMITS: [f64; 4] = [0.5, 1.0, 2.0, 4.0];
const GROWN: &str = "random-32-32-20-random-1";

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

    fn solve(&self, args: &Args, seconds: f64) -> io::Result<Run> {
        args.solve(&self.scenario, self.agents, "sum-of-costs", seconds)
    }
}

#[derive(Clone, Copy, Deserialize)]
struct Run {
    sum_of_costs: i64,
    bound: i64,
}

type Row<'a> = (&'a Instance, Run);

pub(super) fn measure(args: &Args) -> io::Result<()> {
    let table = csv::Reader::from_reader(&include_bytes!("costs.csv")[..]);
    let instances: Vec<Instance> = table.into_deserialize().collect::<Result<_, _>>()?;
    let rows: Vec<Row> =
        instances.iter().map(|it| Ok((it, it.solve(args, SECONDS)?))).collect::<io::Result<_>>()?;
    let set = |name: &str| Vec::from_iter(rows.iter().copied().filter(|row| row.0.set == name));
    rewrite("crowds", &crowds(&set("crowds")))?;
    rewrite("proofs", &proofs(&set("proofs")))?;
    fs::write(docs().join("pictures/delay-against-agents.svg"), against_agents(&rows)?)?;
    let timed = rows.iter().find(|row| (&*row.0.scenario, row.0.agents) == TIMED).expect("it is listed");
    fs::write(docs().join("pictures/delay-against-time.svg"), against_time(args, *timed)?)
}

fn against_time(args: &Args, (instance, last): Row) -> io::Result<String> {
    let mut runs = Vec::new();
    for seconds in SHORTER_LIMITS {
        runs.push((seconds, instance.solve(args, seconds)?));
    }
    runs.push((SECONDS, last));
    let line = |sum: &dyn Fn(&Run) -> i64| {
        runs.iter().map(|(seconds, run)| (*seconds, instance.delay(sum(run)))).collect()
    };
    let peer = Vec::from_iter(instance.peer.map(|sum| (SECONDS, instance.delay(sum))));
    let lines = [line(&|run| run.sum_of_costs), line(&|run| run.bound), line(&|_| instance.published), peer];
    plot::svg(&format!("{} with {} agents", TIMED.0, TIMED.1), "time limit in seconds", lines)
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

fn crowds(rows: &[Row]) -> String {
    let mut text = header(&["scenario", "agents", "delay", "bound", "published", "peers"]);
    for (it, run) in rows {
        let [ours, bound, published] = [run.sum_of_costs, run.bound, it.published].map(|sum| it.delay(sum));
        let peer = it.peer.map_or("no plan".into(), |sum| it.delay(sum).to_string());
        text += &format!("| `{}` | {} | {ours} | {bound} | {published} | {peer} |\n", it.scenario, it.agents);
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
        "\nIn the geometric mean, the delay is {published} of the published one, and {peers} of the peers'.\n\
         On average, the bound proves that {proved:.0}% of the delay cannot be avoided.\n"
    )
}

fn proofs(rows: &[Row]) -> String {
    let (closed, open): (Vec<Row>, Vec<Row>) =
        rows.iter().partition(|row| row.0.published == row.0.published_bound);
    let count = |rows: &[Row], holds: fn(&Row) -> bool| rows.iter().filter(|row| holds(row)).count();
    let is_proved = |row: &Row| row.1.sum_of_costs == row.1.bound;
    let mut text = format!(
        "Of {} instances with a published optimum, gridwright finds {} and proves {}, where CBSH2-RTC proves {}.\n\
         Of {} that had none, it proves {}. These stay open:\n\n{}",
        closed.len(),
        count(&closed, |row| row.1.sum_of_costs == row.0.published),
        count(&closed, is_proved),
        count(&closed, |row| row.0.peer.is_some()),
        open.len(),
        count(&open, is_proved),
        header(&["scenario", "agents", "delay", "bound", "published", "published bound"]),
    );
    for (it, run) in rows.iter().filter(|row| !is_proved(row)) {
        let delays = [run.sum_of_costs, run.bound, it.published, it.published_bound]
            .map(|sum| it.delay(sum).to_string());
        text += &format!("| `{}` | {} | {} |\n", it.scenario, it.agents, delays.join(" | "));
    }
    text
}
