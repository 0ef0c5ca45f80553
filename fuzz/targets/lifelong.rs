//! The readers of lifelong files. An input is a map, one list for both agents and tasks, and a problem or a result.

#![no_main]

use gridwright::lifelong::{self, Algorithm, Planner, Rules, Simulation};
use gridwright_fuzz::{brief, files, input, written};

const PROBLEM: &[u8] = br#"{"mapFile": "m", "agentFile": "a", "teamSize": 2, "taskFile": "t"}"#;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [map, cells, json] = files(data);
    let open = |name: &str| Ok(input(if name == "m" { map } else { cells }));
    let _ = lifelong::read_problem_from(input(json), open);
    let Ok(problem) = lifelong::read_problem_from(input(PROBLEM), open) else { return };
    let _ = lifelong::read_result(input(json), &problem, false);

    let parts = lifelong::problem_files(&problem, "p");
    let open = |name: &str| Ok(input(&parts.iter().find(|part| part.0 == name).unwrap().1));
    assert_eq!(lifelong::read_problem_from(input(&parts[3].1), open).unwrap(), problem);

    let mut simulation = Simulation::new(problem.clone(), Rules::default());
    let Ok(mut planner) = Planner::for_simulation(&simulation, Algorithm::Auto, &brief().nodes(100)) else {
        return;
    };
    for _ in 0..4 {
        planner.advance(&mut simulation).unwrap();
    }
    let result = written(|out| lifelong::write_result(out, &simulation));
    let replayed = lifelong::read_result(input(&result), &problem, false).unwrap();
    assert_eq!((replayed.fault, replayed.simulation.robots()), (None, simulation.robots()));
});
