//! `view`: what goes where. The pages themselves are tested in a browser, from crates/view.

use crate::support::{Scratch, holds};

#[test]
fn the_extension_chooses_the_medium() {
    let scratch = Scratch::new();
    for puzzle in ["ghosts view examples/corridor.maze", "town view examples/village.game"] {
        for (name, opening) in [("a.HTML", "<!doctype html>"), ("a.svg", "<svg "), ("a.gif", "GIF89a")] {
            assert_eq!(scratch.ok(&format!("gridwright {puzzle} -o {name}")), "");
            assert!(std::fs::read(scratch.path(name)).unwrap().starts_with(opening.as_bytes()));
        }
        holds(&scratch.fails(2, &format!("gridwright {puzzle} -o a.png")), ".html, .svg or .gif");
        holds(&scratch.fails(2, &format!("gridwright {puzzle} -o a.gif --step 1")), "--step is for SVG");
    }
    assert_eq!(scratch.names("."), ["a.HTML", "a.gif", "a.svg"]);
}

#[test]
fn a_case_is_shown_with_its_own_plan() {
    let scratch = Scratch::new();
    scratch.ok("gridwright ghosts solve examples/three-cases.maze --json -o plans");
    let view = "gridwright ghosts view examples/three-cases.maze";
    let frames = scratch.ok(&format!("{view} --plan plans --case 2"));
    assert_eq!(frames.matches("\nstep ").count(), 3);
    assert!(frames.ends_with("step 2 of 2, 2 of 2 home\n"), "{frames}");
    holds(&scratch.fails(2, &format!("{view} --plan plans --case 3")), "no plan for case 3");
    holds(&scratch.fails(2, &format!("{view} --case 4")), "no case 4");
    holds(&scratch.fails(0, &format!("{view} --case 3 -o a.svg")), "unsolvable");
    assert_eq!(scratch.names("."), ["plans"]);
}

#[test]
fn an_illegal_plan_is_shown_and_explained() {
    let scratch = Scratch::new();
    scratch.write("plan", "PUT 1 2\nPUT 1 2\nEND\n");
    let run = scratch.run("gridwright town view examples/village.game --plan plan");
    assert_eq!(run.status, 0);
    holds(&run.out, "1 1!.");
    holds(&run.err, "move 2, `PUT 1 2`: the cell already holds");
}

#[test]
fn the_lesson_refuses_what_plain_search_cannot_finish() {
    let line = "gridwright ghosts view --map examples/warehouse.map --scen examples/warehouse.scen --search";
    holds(&Scratch::new().fails(2, line), "at most 3");
}

/// util-linux's `script` stands in for a terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_is_redrawn_in_place_and_in_colour_unless_that_is_unwanted() {
    let scratch = Scratch::new();
    let shown = |setting: &str| {
        let view = "gridwright ghosts view examples/corridor.maze --speed 100";
        scratch.ok(&format!("TERM=xterm NO_COLOR= {setting} script -qec '{view}' /dev/null"))
    };
    let (coloured, plain, dumb) = (shown(""), shown("NO_COLOR=1"), shown("TERM=dumb"));
    assert!([&coloured, &plain, &dumb].iter().all(|text| text.contains("2 of 2 home")));
    assert!(coloured.contains("48;5;") && !plain.contains("48;5;"));
    assert!(plain.contains("\x1b[K") && !dumb.contains('\x1b'));
}

#[test]
fn a_fleet_is_shown_with_its_headings_and_its_current_goals() {
    let scratch = Scratch::new();
    scratch.write("a.map", "type octile\nheight 2\nwidth 3\nmap\n...\n...\n");
    scratch.write("a.agents", "1\n0\n");
    scratch.write("a.tasks", "2\n1\n4\n");
    scratch.write(
        "a.json",
        r#"{"mapFile": "a.map", "agentFile": "a.agents", "teamSize": 1, "taskFile": "a.tasks"}"#,
    );
    scratch
        .write("r.json", r#"{"actionModel": "MAPF_T", "start": [[0, 0, "E"]], "actualPaths": ["F,R,F,F"]}"#);
    let view = "gridwright lifelong view a.json --plan r.json";
    let run = scratch.run(&format!("{view} --step 2"));
    assert_eq!(run.out, "  av\n  A\nstep 2 of 3, goals reached 1\n");
    holds(&run.err, "step 4: agent A drives off the map");
    for name in ["a.html", "a.svg", "a.gif"] {
        assert_eq!(scratch.run(&format!("{view} -o {name}")).status, 0);
    }
}
