//! The tables and the sweep, against plain searches.

use gridwright_base::{Budget, Limits};

use super::super::tables::Tables;
use super::super::window::Window;
use super::*;
use crate::lifelong::tests::random_floor;
use crate::lifelong::{Floor, Robot};

const HORIZON: usize = 4;

fn uneven_guidance(floor: &Floor, moves: Moves, dearest: usize, random: &mut Random) -> Guidance {
    let mut guidance = Guidance::uniform(floor, moves);
    for index in 0..guidance.layout.area() {
        guidance.stand[index] = random.between(1, dearest) as u16;
        for side in 0..4 {
            if guidance.leave[side][index] != BLOCKED {
                guidance.set(index, side, random.between(1, dearest) as u16);
            }
        }
    }
    guidance
}

fn steps(guidance: &Guidance, pose: Pose) -> impl Iterator<Item = (u32, Pose)> {
    let priced =
        guidance.moves.actions().iter().map(move |&action| (guidance.cost(pose, action), pose.after(action)));
    priced.filter(|&(cost, _)| cost != BLOCKED).map(|(cost, next)| (cost.into(), next))
}

/// Makes the table of `goal` in many short turns.
fn tables_for(guidance: &Guidance, goal: Cell) -> Tables {
    let mut tables = Tables::default();
    while tables.get(goal).is_none() {
        tables.provide(guidance, [goal].into_iter(), &mut Budget::new(&Limits::of_nodes(20)));
    }
    tables
}

#[test]
fn a_table_holds_the_least_costs_even_where_they_pass_sixteen_bits() {
    let mut random = Random::new(0);
    let corridor = Floor::new(1, 400, |_| crate::lifelong::Ground::Open).unwrap();
    for case in 0..40 {
        let floor = if case < 2 { corridor.clone() } else { random_floor(&mut random, 9) };
        let guidance = uneven_guidance(&floor, Moves::ALL[case % 2], 1000, &mut random);
        let Some(goal) = floor.maze().open_cells().next() else { continue };
        let poses = Vec::from_iter(
            floor.maze().open_cells().flat_map(|cell| Heading::ALL.map(|heading| Pose { cell, heading })),
        );
        let place = |pose: Pose| 4 * guidance.layout.index(pose.cell) + pose.heading as usize;
        let (mut costs, mut has_changed) = (vec![u32::MAX; 4 * guidance.layout.area()], true);
        while std::mem::take(&mut has_changed) {
            for &pose in &poses {
                let onward =
                    steps(&guidance, pose).map(|(cost, next)| costs[place(next)].saturating_add(cost)).min();
                let cost = if pose.cell == goal { 0 } else { onward.unwrap() };
                has_changed |= std::mem::replace(&mut costs[place(pose)], cost) != cost;
            }
        }
        let tables = tables_for(&guidance, goal);
        let table = tables.get(goal).unwrap();
        assert_eq!(table.shift > 0, case < 2);
        for pose in poses {
            let rounded = Some(costs[place(pose)])
                .filter(|&cost| cost != u32::MAX)
                .map(|cost| cost >> table.shift << table.shift);
            assert_eq!(table.reaches(pose).then(|| table.cost(pose)), rounded);
        }
    }
}

/// Every path of [`HORIZON`] steps from `start`.
fn all_paths(guidance: &Guidance, start: Pose) -> Vec<Path> {
    (1..=HORIZON).fold(vec![[start; _]], |paths, time| {
        let longer = |path: Path| {
            steps(guidance, path[time - 1])
                .map(move |(_, next)| std::array::from_fn(|at| if at < time { path[at] } else { next }))
        };
        paths.into_iter().flat_map(longer).collect()
    })
}

/// What `path` costs beside `others`, by the definitions.
fn cost(
    guidance: &Guidance,
    band: &Band,
    gap: bool,
    others: &[Path],
    (goal, table): (Cell, &Table),
    path: &Path,
) -> i64 {
    let (mut total, mut has_arrived) = (0, false);
    for time in 1..=HORIZON {
        let [from, to] = [path[time - 1], path[time]];
        let has_moved = from.cell != to.cell;
        let own = match guidance.cost(from, if has_moved { Action::Go(to.heading) } else { Action::Wait }) {
            _ if has_arrived && !has_moved => 0,
            cost => i64::from(cost) - i64::from(has_arrived) * i64::from(STEP),
        };
        let meets = |other: &&Path| other[time].cell == to.cell || gap && other[time - 1].cell == to.cell;
        let opposes = |other: &Path| {
            let enters = other[time].cell == from.cell && other[time - 1].cell != from.cell;
            has_moved && enters && (gap || other[time - 1].cell == to.cell)
        };
        let present = others.iter().filter(meets).count() as u16;
        total += own + i64::from(presence_price(PRICE, present, band.record(time, to.cell)[1]));
        total += i64::from(others.iter().any(opposes))
            * i64::from(conflict_price(PRICE, band.record(time - 1, from.cell)[1]));
        has_arrived |= to.cell == goal;
    }
    total + if has_arrived { 0 } else { i64::from(table.cost(path[HORIZON])) }
}

const PRICE: u16 = 45;

#[test]
fn the_sweep_finds_the_cheapest_path_in_its_frame() {
    let (mut random, mut compared) = (Random::new(1), 0);
    for case in 0..300 {
        let (floor, gap) = (random_floor(&mut random, 20), case % 4 >= 2);
        let guidance = uneven_guidance(&floor, Moves::ALL[case % 2], 60, &mut random);
        let cells = Vec::from_iter(floor.maze().open_cells());
        let Some(&cell) = cells.get(random.below(cells.len())) else { continue };
        let start = Pose { cell, heading: random.pick(&Heading::ALL) };
        let near = Vec::from_iter(cells.into_iter().filter(|other| other.distance(cell) <= 4));
        let goal = random.pick(&near);
        let tables = tables_for(&guidance, goal);
        let traveller = Traveller::of(&Robot { pose: start, goal: Some(goal), is_broken: false }, &tables);
        let Some(aim) = traveller.aim() else { continue };

        let mut window = Window::new(guidance.layout, gap);
        window.advance(HORIZON, 0.0);
        let mut band = window.whole();
        let other = |_| {
            let paths = all_paths(&guidance, Pose { cell: random.pick(&near), ..start });
            random.pick(&paths)
        };
        let others = Vec::from_iter((0..5).map(other));
        others.iter().for_each(|path| band.enter(path));
        others.iter().for_each(|path| _ = band.record_conflicts(path, HORIZON, &[100; _]));

        let mut paths = all_paths(&guidance, start);
        let request =
            Request::new(traveller, 1.0, Frame::around(&random.pick(&paths)[..=HORIZON], guidance.layout));
        paths.retain(|path| path.iter().all(|pose| request.frame.contains(pose.cell)));
        let cost = |path: &Path| cost(&guidance, &band, gap, &others, aim, path);
        for vectors in Vectors::usable() {
            let mut path = [start; _];
            Router { vectors, ..Router::default() }.route(
                &guidance,
                &band,
                &[PRICE; _],
                &request,
                &mut path,
                &mut random,
            );
            assert!(paths.iter().any(|legal| legal[..=HORIZON] == path[..=HORIZON]), "case {case}");
            assert_eq!(Some(cost(&path)), paths.iter().map(cost).min(), "case {case}");
        }
        compared += 1;
    }
    assert!(compared > 200);
}
