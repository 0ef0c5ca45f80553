use gridwright_base::Cell;

use gridwright_base::text::{InputError, Reader};

use super::*;
use crate::{Agent, Puzzle};

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n..GS\n@T.W\n";
const SCENARIO: &str = "version 1\n0\tm.map\t4\t2\t0\t0\t2\t1\t3\n0\tm.map\t4\t2\t3\t0\t0\t0\t3\n";

fn read(map: &str, scenario: &str, wanted: Option<usize>) -> Result<Puzzle, InputError> {
    read_scenario(Reader::new(scenario.as_bytes()), read_map(Reader::new(map.as_bytes()))?, wanted)
}

#[test]
fn x_is_the_column_and_only_the_wanted_agents_are_read() {
    let puzzle = read(MAP, &format!("{SCENARIO}nonsense"), Some(1)).unwrap();
    assert_eq!(puzzle.agents(), [Agent { start: Cell::new(0, 0), goal: Cell::new(1, 2) }]);
    assert_eq!(puzzle.maze().open_cells().count(), 5);
}

#[test]
fn every_form_gives_the_same_puzzle() {
    let clean = read(MAP, SCENARIO, None).unwrap();
    let maps = [
        "Map of the lab\n\nWIDTH\t4 \nHeight  2\nMAP\n\n..GS  \n@T.W\n\n",
        "map\nwidth 4\ntype octile\nheight 2\n....\nOO.O",
    ];
    for map in maps {
        assert_eq!(read(map, SCENARIO, None).as_ref(), Ok(&clean), "{map}");
    }
    let scenarios = [
        "0 my maps/lab 2.map 0 0 0 0 2 1 2.41\n\n7 m 4 2 3 0 0 0 3 \n",
        "0 my lab.map 4 2 0 0 2 1\n0 my lab.map 4 2 3 0 0 0",
        &format!("Sample Input\n{}", SCENARIO.replace("version 1", "Version 1.0")),
    ];
    for scenario in scenarios {
        assert_eq!(read(MAP, scenario, None).as_ref(), Ok(&clean), "{scenario}");
    }
}

#[test]
fn what_is_written_reads_back() {
    let puzzle = read(MAP, SCENARIO, None).unwrap();
    for name in ["a b.map", "", "two\nlines"] {
        let (mut map, mut scenario) = (Vec::new(), Vec::new());
        write_map(&mut map, puzzle.maze()).unwrap();
        write_scenario(&mut scenario, &puzzle, name).unwrap();
        let [map, scenario] = [map, scenario].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(read(&map, &scenario, None).as_ref(), Ok(&puzzle));
    }
}

#[test]
fn a_bad_map_is_refused_with_its_place_and_cause() {
    let cases = [
        ("\n", "the file is empty"),
        ("height 2\nmap\n....\n", "no line `width N`"),
        ("height 2\nheight 2\n", "line 2, column 1: the height is given twice"),
        ("height 0\n", "at least 1"),
        ("height 4097\n", "above the limit of 4096"),
        ("height 2\nwidth 4\nmap\n....\n...\n", "line 5, column 4: this row has 3 columns"),
        ("height 4\nwidth 2\nmap\n....\n....\n", "fit only when exchanged"),
        ("height 2\nwidth 4\nmap\n....\n", "cut short"),
        ("height 1\nwidth 4\nmap\n....\n....\n", "more rows"),
        ("height 1\nwidth 4\nmap\n..x.\n", "line 4, column 3: `x` is no terrain"),
        ("4 4 1\n####\n", "ghosts solve FILE"),
        ("1\n2 3\n1 1\n...\n", "town solve"),
        (SCENARIO, "--scen"),
    ];
    for (map, cause) in cases {
        let said = read(map, SCENARIO, None).unwrap_err().to_string();
        assert!(said.contains(cause), "{map:?}: {said}");
    }
}

#[test]
fn a_bad_scenario_is_refused_with_its_place_and_cause() {
    let cases = [
        ("version 1\n", None, "ends before any agent"),
        (SCENARIO, Some(3), "ends after 2"),
        ("0 m 4 2 0 0 2 1 3\n0 m 4 2 3 0 0 0", None, "9 fields, not 8"),
        ("0 m 2 4 0 0 2 1 0", None, "width and height fit only when exchanged"),
        ("0 m 8 8 0 0 2 1 0", None, "belong together"),
        ("0 m 4 2 0 0 3 1 0", None, "column 13: the goal of agent 0 is on a wall"),
        ("0 m 4 2 9 0 2 1 0", None, "column 9: the start of agent 0 is on a wall or off the map"),
        ("0 m 4 2 -1 0 2 1 0", None, "x must be a whole number"),
        ("0 m 4 2 0 0 1 2 0\n0 m 4 2 0 3 0 0 0", None, "fit only when exchanged: x is the column"),
        ("0 other.map 4 2 0 0 9 9 0", None, "the scenario's, `other.map`"),
        (
            "0 m 4 2 0 0 2 1 0\n0 m 4 2 0 0 3 0 0",
            None,
            "line 2, column 9: agents 0 and 1 have the same start",
        ),
        ("0 m 4 2 0 0 2 1 0\n0 m 4 2 1 0 2 1 0", None, "same goal; `--agents 1` takes"),
        (MAP, None, "--map"),
    ];
    for (scenario, wanted, cause) in cases {
        let said = read(MAP, scenario, wanted).unwrap_err().to_string();
        assert!(said.contains(cause), "{scenario:?}: {said}");
    }
    let one_misfit = read(MAP, "0 m 4 2 0 0 1 2 0\n0 m 4 2 3 0 0 0 0", None).unwrap_err();
    assert!(!one_misfit.cure.unwrap().contains("exchanged"));
}
