use gridwright_base::text::{InputError, Reader};
use gridwright_base::{Budget, Cell, Grid, Incumbent, Limits, ProofKind, Size};

use super::*;
use crate::{Agent, Maze, Plan, Puzzle};

fn plan() -> Plan {
    let path = |cells: [(u16, u16); 4]| cells.map(|(row, column)| Cell::new(row, column)).to_vec();
    Plan { paths: vec![path([(0, 0), (0, 0), (0, 1), (1, 1)]), path([(1, 2), (0, 2), (0, 2), (0, 2)])] }
}

fn puzzle() -> Puzzle {
    let agents = plan().paths.iter().map(|path| Agent { start: path[0], goal: path[3] }).collect();
    Puzzle::new(Maze::new(Grid::filled(Size::new(2, 3), true)), agents).unwrap()
}

fn written(format: Format, solved: bool) -> String {
    let puzzle = puzzle();
    let mut incumbent = Incumbent::new(&puzzle, 2, ProofKind::Distance.because("why"));
    if solved {
        incumbent.offer(plan(), "test");
    }
    let mut text = Vec::new();
    write(
        &mut text,
        format,
        &puzzle,
        &incumbent.finish(&Budget::new(&Limits::default())),
        "a-map-even-7.scen",
    )
    .unwrap();
    String::from_utf8(text).unwrap()
}

fn read(text: &str) -> Result<Vec<Option<Plan>>, InputError> {
    Plans::new(Reader::new(text.as_bytes()))
        .map(|draft| draft?.complete(&puzzle(), &mut Vec::new()))
        .collect()
}

#[test]
fn each_format_is_spelt_as_its_readers_expect() {
    let steps = "solution=\n0:(0,0),(2,1),\n1:(0,0),(2,0),\n2:(1,0),(2,0),\n3:(1,1),(2,0),\n";
    assert!(written(Format::Lacam, true).ends_with(steps));
    let paths = "Agent 0: (0,0)->(0,0)->(0,1)->(1,1)->\nAgent 1: (1,2)->(0,2)->\n";
    assert_eq!(written(Format::Eecbs, true), paths);
    let moves = "# makespan 3, at least 2: why\n# sum of costs 4, at least 3\n\
                 agent 0 from [0, 0] to [1, 1]: .RD\nagent 1 from [1, 2] to [0, 2]: U..\n";
    assert_eq!(written(Format::Moves, true), moves);
    assert!(
        written(Format::Yaml, true)
            .ends_with("  agent1:\n    - {x: 2, y: 1, t: 0}\n    - {x: 2, y: 0, t: 1}\n")
    );
    assert!(written(Format::Tracker, true).ends_with("solution_plan\na-map,even,7,2,3,4,FALSE,\"wru\nd\"\n"));
    assert!(written(Format::Tracker, false).ends_with(",2,3,,TRUE,\n"));
}

#[test]
fn several_cases_read_back_with_and_without_plans() {
    for format in Format::all() {
        let cases = [true, true, false, false, true, false];
        let text = cases.map(|solved| written(format, solved)).concat();
        assert_eq!(read(&text).unwrap(), cases.map(|solved| solved.then(plan)), "{text}");
    }
}

#[test]
fn plans_may_be_typed_loosely() {
    let texts = [
        "0: (0, 0), (2, 1)\n1:(0,0),(2,0)\n\n2:(1,0),(2,0)\n3:(1,1),(2,0)",
        "Agent 0:(0,0) -> (0,0) -> (0,1) -> (1,1)\nAgent 1:(1,2)->(0,2)",
        "My plan\nAGENT 0 FROM [0,0]: . r d\nagent 1 from [1,2]: u",
        "0:(0,0,Y_MINUS),(2,1,X_PLUS),\n1:(0,0,X_PLUS),(2,0),\n2:(1,0,Y_PLUS),(2,0),\n3:(1,1,X_MINUS),(2,0),",
        "cost: 4\nschedule:\n  alice:\n  - t: 0\n    x: 2\n    y: 1\n  - {t: 1, x: 2, y: 0}\n  - {t: 3, x: 2, y: 0}\n  \
         zeynep: [{x: 0, y: 0, t: 0}, {x: 0, y: 0, t: 1}, {x: 1, y: 0, t: 2}, {x: 1, y: 1, t: 3}]\nruntime: 0.1",
        "Agent 0: [(0, 0), (0, 0), (0, 1), (1, 1)]\nAgent 1: [(1, 2), (0, 2)]",
        "[(0, 0), (0, 0), (0, 1), (1, 1)]\n[(1, 2), (0, 2)]",
        "[[(0, 0), (0, 0), (0, 1), (1, 1)], [(1, 2), (0, 2)]]",
        "Agent 0:(0,0,0)->(0,0,1)->(0,1,2)->(1,1,3)->\n# next\nAgent 1:(1,2,0)->(0,2,1)->(0,2,3)->",
        "# my best\n{\n  \"paths\": [[[0,0],[0,0],[0,1],[1,1]],\n[[1,2],[0,2]]]\n}\n# the end",
        "agents,solution_cost,path\n2,4,\"wrd\nu\"",
        "agents: 2\nsolution_plan:\n  - wru\n  - d",
        "[{\"agents\": 2, \"solution_plan\": \"wru\\nd\"}]",
        "Results\nAgents;Solution_Plan;flip_up_down\n2E+00;\"wru\nd2w\n\";TRUE\n;;\n",
    ];
    for text in texts {
        assert_eq!(read(text).unwrap(), [Some(plan())], "{text}");
    }
}

#[test]
fn a_bad_plan_is_refused_with_its_place_and_cause() {
    let padded: String = (1..5000).map(|agent| format!("agent {agent} from [0, 0]:\n")).collect();
    let cases = [
        ("PUT 1 1", "a plan for a town"),
        ("agents=3\nsolution=\n0:(0,0),(1,1),", "has 2 agents, but the log has 3"),
        ("Agent 0: (0,0,0)->(0,1,5)->", "expected time 1 here, not 5"),
        ("agents,solution_cost,solution_plan\n2,47,\"wru\nd\"", "is 47, but the tracker counts 4"),
        ("agents,solution_plan\n2,\"wru\nd134217720w\"", "above the limit"),
        ("Agent 0: (0,0)->\nAgnt 1: (1,1)->", "line 2, column 1: this line belongs to no plan"),
        ("agents=2\nsolved=1\n", "ends before `solution=`"),
        ("0:(0,0),\n2:(0,0),", "line 2, column 1: expected 1 here, not 2"),
        ("0:(0,0),(1,1),\n1:(0,0),", "has 1 agents, but the first has 2"),
        ("Agent 1: (0,0)->", "expected 0 here"),
        ("Agent 0: (0,0)\nAgent 1:", "a coordinate is missing"),
        ("Agent 0: (0,0)->(0,", "a coordinate is missing"),
        ("Agent 0: (0,-1)->", "not `-1`"),
        ("agent 0 from [0, 0]: RX", "column 23: a move is"),
        (
            "schedule:\n  a:\n  - {x: 0, y: 0, t: 0}\n  - {x: 1, y: 0, t: 2}",
            "line 4, column 21: expected time 1",
        ),
        ("\nschedule:\n  a: [{x: 0, y: 0.5, t: 0}]", "line 3"),
        ("schedule:\n  a: [{x: 0, y: 0, t: 0}, {x: 0, y: 0, t: 9999999999}]", "above the limit"),
        (
            "map:\n  dimensions: [2, 2]\nagents:\n- start: [0, 0]",
            "line 1, column 1: this looks like a ghosts instance",
        ),
        ("agents,solution_plan\n2,\"wrx\nu\"", "line 2, column 1: agent 0: a move is"),
        ("agents,solution_plan\n2,\"99999999999999999999999w\nu\"", "above the limit"),
        ("agents,solution_plan\n2,wrd\nu", "must stand in quotes"),
        ("agents,solution_plan\n2,\"wrd\nu\nu\"", "more lines"),
        ("agent 0 from [0, 0]: U", "leaves the map"),
        (&format!("agent 0 from [0, 0]: {}\n{padded}", ".".repeat(60_000)), "above the limit"),
    ];
    for (text, cause) in cases {
        let said = read(text).unwrap_err().to_string();
        assert!(said.contains(cause), "{said}");
    }
}
