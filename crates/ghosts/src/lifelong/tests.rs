use std::time::Duration;

use gridwright_base::text::Reader;
use gridwright_base::{Cell, Limits, Random};

use super::format::{Part, ProblemFile, read_floor, read_result, write_result};
use super::*;

const EAST: Action = Action::Go(Heading::East);
const WEST: Action = Action::Go(Heading::West);
const PLAIN: Rules = Rules { moves: Moves::Plain, gap: false };

fn map_text(rows: &[&str]) -> String {
    format!("type octile\nheight {}\nwidth {}\nmap\n{}\n", rows.len(), rows[0].len(), rows.join("\n"))
}

pub(super) fn drawn(rows: &[&str]) -> Floor {
    read_floor(Reader::new(map_text(rows).as_bytes())).unwrap()
}

fn robot(row: u16, column: u16, goal: Option<(u16, u16)>) -> Robot {
    let pose = Pose { cell: Cell::new(row, column), heading: Heading::East };
    Robot { pose, goal: goal.map(|(row, column)| Cell::new(row, column)), is_broken: false }
}

fn all_rules() -> impl Iterator<Item = Rules> {
    Moves::all().flat_map(|moves| [false, true].map(|gap| Rules { moves, gap }))
}

fn run(problem: &Problem, rules: Rules, algorithm: Algorithm, steps: usize, limits: Limits) -> Simulation {
    let mut simulation = Simulation::new(problem.clone(), rules);
    let mut planner = Planner::for_simulation(&simulation, algorithm, &limits).unwrap();
    for _ in 0..steps {
        planner.advance(&mut simulation).unwrap();
    }
    simulation
}

#[test]
fn the_rules_name_each_fault() {
    let floor = drawn(&["..>.", "@..."]);
    let fault = |rules: Rules, robots: &[Robot], closed: &[Cell], actions: &[Action]| {
        rules.check(&floor, robots, closed, actions, 7).err().map_or(String::new(), |fault| fault.to_string())
    };
    let pair = [robot(0, 0, None), robot(0, 1, None)];
    let broken = [Robot { is_broken: true, ..pair[0] }];
    let cases = [
        (fault(PLAIN, &pair, &[], &[EAST, EAST]), ""),
        (fault(Rules { gap: true, ..PLAIN }, &pair, &[], &[EAST, EAST]), "agent 0 leaves no gap"),
        (fault(PLAIN, &pair, &[], &[EAST, WEST]), "trade places"),
        (fault(PLAIN, &pair, &[], &[EAST, Action::Wait]), "both stand on [0, 1]"),
        (fault(PLAIN, &pair, &[], &[WEST, Action::Wait]), "off the map"),
        (fault(PLAIN, &pair, &[], &[Action::Go(Heading::South), Action::Wait]), "into the wall"),
        (fault(PLAIN, &pair, &[], &[Action::Forward, EAST]), "not one of its kind"),
        (fault(PLAIN, &pair, &[], &[EAST]), "1 actions for 2"),
        (fault(PLAIN, &pair, &[Cell::new(0, 2)], &[EAST, EAST]), "agent 1 enters the closed"),
        (fault(PLAIN, &pair, &[Cell::new(0, 0)], &[Action::Wait, EAST]), ""),
        (fault(PLAIN, &[robot(0, 3, None)], &[], &[WEST]), "against a one-way"),
        (fault(PLAIN, &[robot(0, 2, None)], &[], &[WEST]), "against a one-way"),
        (fault(PLAIN, &[robot(0, 2, None)], &[], &[Action::Go(Heading::South)]), ""),
        (fault(Rules::default(), &broken, &[], &[Action::Clockwise]), "is broken"),
    ];
    for (found, wanted) in cases {
        assert!(found.contains(wanted) && found.is_empty() == wanted.is_empty(), "{found:?} for {wanted:?}");
    }
}

#[test]
fn a_goal_on_the_same_cell_takes_a_further_step() {
    let cells = |columns: &[u16]| Vec::from_iter(columns.iter().map(|&column| Cell::new(0, column)));
    let mut simulation = Simulation::new(
        Problem::new(drawn(&["..."]), cells(&[0]), cells(&[1, 1, 0])).unwrap(),
        Rules::default(),
    );
    let actions = [Action::Forward, Action::Clockwise, Action::Clockwise, Action::Forward];
    assert_eq!(actions.map(|action| simulation.step(&[action], Duration::ZERO).unwrap()), [1, 1, 0, 1]);
    assert!(simulation.step(&[Action::Forward], Duration::ZERO).is_err());
    let Summary { steps, goals, longest_trip, idle_agents, .. } = simulation.summary();
    assert_eq!((steps, goals, longest_trip, idle_agents), (4, 3, 2, 0));
}

#[test]
fn zones_agree_with_a_search_from_each_cell() {
    let mut random = Random::new(0);
    for _ in 0..100 {
        let floor = random_floor(&mut random, 6);
        let (zones, cells) = (zones::zones(&floor), Vec::from_iter(floor.maze().open_cells()));
        let reached = |from: Cell| {
            let mut found = vec![from];
            for index in 0.. {
                let Some(&cell) = found.get(index) else { break };
                let sides = Heading::ALL
                    .into_iter()
                    .filter(|&side| floor.allows(cell, side))
                    .map(|side| side.ahead_of(cell));
                found.extend(Vec::from_iter(sides.filter(|side| !found.contains(side))));
            }
            found
        };
        let reach = Vec::from_iter(cells.iter().map(|&cell| reached(cell)));
        for (one, &from) in cells.iter().enumerate() {
            for (other, &to) in cells.iter().enumerate() {
                assert_eq!(zones::is_reachable(&floor, &zones, from, to), reach[one].contains(&to));
                assert_eq!(
                    zones[from] == zones[to],
                    reach[one].contains(&to) && reach[other].contains(&from)
                );
            }
        }
    }
}

pub(super) fn random_floor(random: &mut Random, most_side: usize) -> Floor {
    let (rows, columns) = (random.between(1, most_side), random.between(1, most_side));
    let ground = |_| match random.below(10) {
        0 | 1 => Ground::Wall,
        2 => Ground::OneWay(random.pick(&Heading::ALL)),
        _ => Ground::Open,
    };
    Floor::new(rows, columns, ground).unwrap()
}

#[test]
fn steps_stay_legal_whatever_happens_to_the_fleet() {
    let mut random = Random::new(1);
    for (case, rules) in (0..16).flat_map(|case| all_rules().map(move |rules| (case, rules))) {
        let floor = random_floor(&mut random, 22);
        let mut cells = Vec::from_iter(floor.maze().open_cells());
        let algorithm = if case % 4 == 0 { Algorithm::Pibt } else { Algorithm::Auto };
        let limits = Limits::of_nodes(random.pick(&[0, 300, 3000]));
        let prepare =
            |memory| Planner::new(floor.clone(), rules, algorithm, &[], &Limits { memory, ..limits.clone() });
        let Err(Invalid::LittleMemory(least)) = prepare(1) else { panic!("a byte is too little") };
        let mut planner = prepare(random.pick(&[least, least + 9000, 1 << 30])).unwrap();
        let (mut robots, mut closed) = (Vec::new(), Vec::new());
        for step in 0..12 {
            if step % 6 == 0 && !cells.is_empty() {
                random.shuffle(&mut cells);
                let count = random.between(0, cells.len());
                robots = Vec::from_iter(cells[..count].iter().map(|cell| robot(cell.row, cell.column, None)));
            }
            for robot in &mut robots {
                match random.below(20) {
                    0 => robot.is_broken = !robot.is_broken,
                    1 => robot.goal = None,
                    2 => closed = vec![random.pick(&cells), Cell::new(99, 99)],
                    3..8 => robot.goal = Some(random.pick(&cells)),
                    _ => {}
                }
            }
            let actions = planner.step(&robots, &closed).unwrap();
            let poses = rules.check(&floor, &robots, &closed, &actions, step).unwrap();
            if random.chance(0.8) {
                robots.iter_mut().zip(poses).for_each(|(robot, pose)| robot.pose = pose);
            }
        }
    }
}

#[test]
fn a_lone_robot_takes_about_the_shortest_ways() {
    for moves in Moves::all() {
        let problem = Problem::scatter(Shape::Scattered.floor(12, 40, 2).unwrap(), 1, 30, 2).unwrap();
        let summary =
            run(&problem, Rules { moves, gap: false }, Algorithm::Auto, 600, Limits::of_nodes(1500))
                .summary();
        assert!((0.9..1.1).contains(&(summary.throughput / summary.throughput_alone)), "{summary:?}");
    }
}

#[test]
fn negotiation_beats_plain_pibt_under_all_rules() {
    let problem = Problem::scatter(Shape::Scattered.floor(12, 12, 3).unwrap(), 35, 1000, 3).unwrap();
    for rules in all_rules() {
        let [auto, pibt] = [Algorithm::Auto, Algorithm::Pibt]
            .map(|algorithm| run(&problem, rules, algorithm, 80, Limits::of_nodes(5000)).goals());
        assert!(auto > pibt && pibt > 0, "{rules:?}: {auto} and {pibt}");
    }
}

/// Where the robots are after some steps.
fn cells_after(
    floor: &Floor,
    rules: Rules,
    mut robots: Vec<Robot>,
    closed: &[Cell],
    steps: usize,
) -> Vec<Cell> {
    let mut planner =
        Planner::new(floor.clone(), rules, Algorithm::Auto, &robots, &Limits::of_nodes(3000)).unwrap();
    for step in 0..steps {
        let actions = planner.step(&robots, closed).unwrap();
        let poses = rules.check(floor, &robots, closed, &actions, step).unwrap();
        robots.iter_mut().zip(poses).for_each(|(robot, pose)| robot.pose = pose);
    }
    robots.iter().map(|robot| robot.pose.cell).collect()
}

#[test]
fn a_robot_goes_the_long_way_round_a_broken_one_or_a_closed_cell() {
    let wall = format!(".{}.", "@".repeat(28));
    let floor = drawn(&[&".".repeat(30), &wall, &".".repeat(30)]);
    let (traveller, goal) = (robot(0, 13, Some((0, 16))), Cell::new(0, 16));
    for rules in all_rules() {
        let broken = Robot { is_broken: true, ..robot(0, 15, Some((2, 2))) };
        assert_eq!(cells_after(&floor, rules, vec![traveller, broken], &[], 75), [goal, broken.pose.cell]);
        assert_eq!(cells_after(&floor, rules, vec![traveller], &[broken.pose.cell], 75), [goal]);
    }
}

#[test]
fn two_robots_get_past_each_other_in_a_corridor_longer_than_the_horizon() {
    let room = format!("...{}...", "@".repeat(30));
    let floor = drawn(&[&room, &".".repeat(36), &room]);
    for rules in all_rules() {
        let robots = vec![robot(1, 17, Some((0, 35))), robot(1, 18, Some((0, 0)))];
        assert_eq!(
            cells_after(&floor, rules, robots, &[], 400),
            [Cell::new(0, 35), Cell::new(0, 0)],
            "{rules:?}"
        );
    }
}

#[test]
fn nobody_is_left_behind_in_deep_dead_ends() {
    let comb =
        Floor::new(
            12,
            11,
            |cell| if cell.row < 3 || cell.column % 2 == 0 { Ground::Open } else { Ground::Wall },
        );
    let problem = Problem::scatter(comb.unwrap(), 10, 1000, 0).unwrap();
    for rules in all_rules() {
        assert_eq!(
            run(&problem, rules, Algorithm::Auto, 500, Limits::of_nodes(1000)).summary().idle_agents,
            0,
            "{rules:?}"
        );
    }
}

#[test]
fn a_robot_without_a_goal_stays_until_it_is_in_the_way() {
    let floor = drawn(&[".......", "@@@@.@."]);
    for rules in all_rules() {
        let robots = vec![robot(0, 0, Some((0, 6))), robot(0, 3, None), robot(1, 6, None)];
        let cells = cells_after(&floor, rules, robots, &[], 30);
        assert_eq!([cells[0], cells[2]], [Cell::new(0, 6), Cell::new(1, 6)], "{rules:?}");
    }
}

#[test]
fn under_a_node_limit_two_threads_repeat_their_steps() {
    let problem = Problem::scatter(Shape::Empty.floor(100, 8, 0).unwrap(), 150, 1000, 4).unwrap();
    let limits = Limits { threads: 2, ..Limits::of_nodes(20_000) };
    let [first, second] = [(); 2].map(|()| run(&problem, PLAIN, Algorithm::Auto, 40, limits.clone()));
    assert!(first.goals() > 40 && first.robots() == second.robots());
}

#[test]
fn a_late_robot_holds_up_those_behind_it() {
    let starts = Vec::from_iter([0, 1, 2, 4].map(|column| Cell::new(0, column)));
    let simulation =
        Simulation::new(Problem::new(drawn(&["......"]), starts, vec![Cell::new(0, 5)]).unwrap(), PLAIN);
    assert_eq!(simulation.delayed(&[EAST; 4], [1]), [Action::Wait, Action::Wait, EAST, EAST]);
}

fn read(json: &str, agents: &str, tasks: &str) -> Result<Problem, (Option<Part>, usize, String)> {
    let file =
        ProblemFile::read(Reader::new(json.as_bytes())).map_err(|error| (None, error.line, error.cause))?;
    let map = map_text(&["..@.", ">.@."]);
    let [map, agents, tasks] = [&*map, agents, tasks].map(|text| Reader::new(text.as_bytes()));
    file.problem(map, agents, tasks).map_err(|(part, error)| (Some(part), error.line, error.cause))
}

#[test]
fn a_faulty_problem_is_refused_at_its_file_and_line() {
    let json =
        |rest: &str| format!("{{\"mapFile\": \"m\", \"agentFile\": \"a\", \"taskFile\": \"t\",\n{rest}}}");
    let good = &*json("\"teamSize\": 2");
    assert_eq!(
        read(good, "3\r\n0\r\n\r\n4 \r\n1", "# note\n1,\n,,\n5 # last\n").unwrap().starts(),
        [Cell::new(0, 0), Cell::new(1, 0)]
    );
    let (agents, tasks) = (Some(Part::Agents), Some(Part::Tasks));
    let cases = [
        (read(&json("\"teamSize\": 99999999999"), "", ""), None, 2, "from 1 to 65535"),
        (read(&json("\"teamSize\": 2, \"version\": \"2024 LoRR\""), "", ""), None, 2, "2024 and later"),
        (
            read(&json("\"teamSize\": 2, \"taskAssignmentStrategy\": \"greedy\""), "", ""),
            None,
            2,
            "not by `greedy`",
        ),
        (read(good, "1\n0\n", "1\n5\n"), agents, 1, "the problem needs 2"),
        (read(good, "2\n0\n0\n", "1\n5\n"), agents, 3, "both stand"),
        (read(good, "2\n0\n2\n", "1\n5\n"), agents, 3, "on a wall"),
        (read(good, "2\n0\n8\n", "1\n5\n"), agents, 3, "above the limit of 7"),
        (read(good, "2\n0\n1\n", "4000000000\n5\n"), tasks, 2, "ends after 1 of"),
        (read(good, "2\n0\n1\n", "1\n5\n4\n"), tasks, 3, "more tasks"),
        (read(good, "2\n0\n1\n", "2\n5\n\n3\n"), tasks, 4, "no way leads to task 1"),
        (read(good, "2\n0\n1\n", "1\n5,4\n"), tasks, 2, "several stops"),
    ];
    for (found, part, line, words) in cases {
        let found = found.unwrap_err();
        assert!((found.0, found.1) == (part, line) && found.2.contains(words), "{found:?}");
    }
}

#[test]
fn a_result_is_read_back_and_a_changed_one_is_caught() {
    let problem = Problem::scatter(Shape::Warehouse.floor(5, 10, 0).unwrap(), 6, 50, 0).unwrap();
    for rules in all_rules() {
        let (simulation, mut text) =
            (run(&problem, rules, Algorithm::Auto, 30, Limits::of_nodes(1000)), Vec::new());
        write_result(&mut text, &simulation).unwrap();
        let text = String::from_utf8(text).unwrap();
        let replay = |text: &str, problem| read_result(Reader::new(text.as_bytes()), problem, false);
        let read = replay(&text, &problem).unwrap();
        assert_eq!(
            (read.fault, read.simulation.rules(), read.simulation.robots()),
            (None, rules, simulation.robots())
        );

        let json: serde_json::Value = serde_json::from_str(&text).unwrap();
        let tasks = json["tasks"].as_array().unwrap();
        assert!(
            tasks.len() == 6 + simulation.goals()
                && tasks.iter().enumerate().all(|(place, task)| task[0] == place)
        );
        let boast = text.replace("\"numTaskFinished\": ", "\"numTaskFinished\": 1");
        assert!(matches!(replay(&boast, &problem).unwrap().fault, Some(Fault::Miscounted { .. })));
        let other = Problem::scatter(problem.floor().clone(), 6, 50, 1).unwrap();
        assert!(
            read_result(Reader::new(text.as_bytes()), &other, false).unwrap_err().cause.contains("starts at")
        );
    }
}
