//! One solver on one instance, with one seed.

use std::sync::Arc;

use xxhash_rust::xxh64::xxh64;

use super::instance::{Instance, Kind, Loaded, Source};
use super::journal::Entry;
use super::row::{Row, command_cell, message_cell, path_cell};
use super::task::{Finding, Settings};
use crate::VERSION;
use crate::town::Points;

#[derive(Debug)]
pub(super) struct Job {
    pub(super) id: String,
    pub(super) instance: Arc<Instance>,
    pub(super) settings: Settings,
}

impl Job {
    /// Stored rows are matched by the name made here, so it must never change.
    pub(super) fn new(instance: Arc<Instance>, settings: Settings) -> Self {
        let Settings { algorithm, command, seed, time, nodes, memory, gap, improves, .. } = &settings;
        let limits = [time.map(|time| time.as_nanos()), nodes.map(u128::from), memory.map(u128::from)];
        let limits = limits.map(|limit| limit.map(|limit| limit.to_string()).unwrap_or_default()).join(",");
        // What the first release lacked counts only where it is used.
        let later = [
            (*gap > 0.0).then(|| format!("gap {gap}")),
            instance.other_objective().map(str::to_owned),
            improves.then(|| "improve".to_owned()),
            command.clone(),
        ];
        let later: String = later.iter().flatten().map(|setting| format!(",{setting}")).collect();
        let hash = xxh64(format!("{algorithm},{seed},{limits}{later}").as_bytes(), instance.identity);
        // The letter keeps a spreadsheet from reading it as a number.
        Self { id: format!("j{hash:016x}"), instance, settings }
    }

    /// What the solver found, with the columns that describe the job.
    pub(super) fn entry(&self, puzzle: Option<&Loaded>, Finding { row, history, plan }: Finding) -> Entry {
        let (instance, settings) = (&*self.instance, &self.settings);
        let objective = match instance.kind {
            Kind::Ghosts => instance.objective.name(),
            Kind::Town => "score",
            Kind::Lifelong => "goals",
        };
        let mut row = Row {
            puzzle: instance.kind.name().to_owned(),
            file: path_cell(&instance.file),
            algorithm: settings.algorithm.clone(),
            command: settings.command.as_deref().map(command_cell),
            seed: settings.seed,
            time_limit: settings.time.map(|time| time.as_secs_f64()),
            node_limit: settings.nodes,
            memory_limit: settings.memory,
            gap_limit: Some(settings.gap).filter(|&gap| gap > 0.0),
            improve: settings.improves.then_some(true),
            objective: Some(objective.into()),
            best_plan: plan.map(|_| instance.plan_name()),
            message: row.message.as_deref().map(message_cell),
            first_plan_seconds: history.iter().find(|it| it.best.is_some()).map(|it| it.seconds),
            version: VERSION.to_owned(),
            job: self.id.clone(),
            ..row
        };
        match &instance.source {
            Source::Scenario { map, agents, .. } => {
                (row.map, row.agents) = (Some(path_cell(&map.path)), *agents)
            }
            Source::Case(number, _) => row.case = Some(*number),
            Source::Game(_, points) if *points != Points::CONTEST => {
                row.points = Some(points.to_string().replace(',', " "));
            }
            Source::Problem { fleet, map } => {
                (row.map, row.agents) = (Some(path_cell(map)), Some(fleet.problem.starts().len()));
                (row.steps, row.moves) = (Some(fleet.steps), Some(fleet.moves.name().to_owned()));
            }
            Source::Game(..) | Source::Broken(_) => {}
        }
        if let Some(Loaded::Ghosts(puzzle)) = puzzle {
            row.agents = Some(puzzle.agents().len());
            row.sum_of_distances = *instance.sum_of_distances.get_or_init(|| puzzle.sum_of_distances());
        }
        Entry { row, history }
    }
}
