//! A contestant's breadth-first search, with mistakes to order. It shares no code with the judge.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};

type Places = Vec<usize>;

struct Case<'a> {
    maze: Vec<u8>,
    width: usize,
    ghosts: usize,
    makes: &'a dyn Fn(&str) -> bool,
}

pub fn solve(input: &str, mistakes: &str) {
    let makes = |mistake: &str| mistakes.split('+').any(|made| made == mistake);
    let (mut lines, mut seen, mut corridor_before) = (input.lines(), HashSet::new(), 0);
    loop {
        let header: Vec<usize> = lines.next().unwrap().split(' ').map(|word| word.parse().unwrap()).collect();
        let [width @ (1..), height, ghosts] = header[..] else { return };
        let row = |row: &str| {
            if makes("skips-spaces") { format!("{:#<width$}", row.replace(' ', "")) } else { row.into() }
        };
        let maze: Vec<u8> = lines.by_ref().take(height).map(row).flat_map(String::into_bytes).collect();
        let corridor = maze.iter().filter(|&&mark| mark != b'#').count();
        let case = Case { maze, width, ghosts, makes: &makes };
        if !makes("stale") {
            seen.clear();
        }
        if makes("crash") && ghosts > 1 {
            eprintln!("there is room for one ghost only");
            std::process::exit(1);
        }
        let steps = match mistakes {
            "two-way" => case.two_way(),
            "summed-estimate" => case.best_first(),
            "wide" if width > height => -1,
            "after-larger" if corridor < corridor_before => 0,
            _ => case.breadth_first(&mut seen),
        };
        corridor_before = corridor;
        while makes("hangs") && steps < 0 {
            std::thread::park();
        }
        let is_bent = makes("counts-start")
            || makes("arbitrary") && steps == 5
            || makes("lone-ghost") && ghosts == 1
            || makes("scattered")
                && ghosts > 1
                && (corridor * 7 + width * 3 + steps as usize).is_multiple_of(11);
        println!("{}{}", if makes("labels") { "steps: " } else { "" }, steps + i32::from(is_bent));
        if makes("first-case") {
            return;
        }
    }
}

impl Case<'_> {
    fn find(&self, first: u8) -> Places {
        let cell = |letter| self.maze.iter().position(|&mark| mark == letter).unwrap();
        (first..).take(self.ghosts).map(cell).collect()
    }

    fn breadth_first(&self, seen: &mut HashSet<Places>) -> i32 {
        let (goal, mut queue) = (self.find(b'A'), VecDeque::from([(self.find(b'a'), 0)]));
        while let Some((now, steps)) = queue.pop_front() {
            if now == goal || (self.makes)("any-goal") && goal.iter().all(|cell| now.contains(cell)) {
                return steps;
            }
            let stride =
                if (self.makes)("keyed-by-height") { self.maze.len() / self.width } else { self.width };
            let key = |next: &Places| {
                next.iter().map(|cell| cell / self.width * stride + cell % self.width).collect()
            };
            queue
                .extend(self.nexts(&now).filter(|next| seen.insert(key(next))).map(|next| (next, steps + 1)));
        }
        -1
    }

    /// One queue for each side, and one state from each in turn.
    fn two_way(&self) -> i32 {
        let ends = [self.find(b'a'), self.find(b'A')];
        let mut steps = ends.clone().map(|end| HashMap::from([(end, 0)]));
        let mut queues = ends.map(|end| VecDeque::from([end]));
        for side in [0, 1].into_iter().cycle() {
            let now = queues[side].pop_front().unwrap();
            let after = steps[side][&now] + 1;
            for next in self.nexts(&now) {
                if let Some(rest) = steps[1 - side].get(&next) {
                    return after + rest;
                }
                if !steps[side].contains_key(&next) {
                    steps[side].insert(next.clone(), after);
                    queues[side].push_back(next);
                }
            }
        }
        unreachable!()
    }

    /// By the steps so far plus the sum of the ghosts' distances as the crow flies.
    fn best_first(&self) -> i32 {
        let (goal, width) = (self.find(b'A'), self.width);
        let distance =
            |(a, b): (&usize, &usize)| (a / width).abs_diff(b / width) + (a % width).abs_diff(b % width);
        let (mut open, mut closed) = (BinaryHeap::from([Reverse((0, 0, self.find(b'a')))]), HashSet::new());
        loop {
            let Reverse((_, steps, now)) = open.pop().unwrap();
            if now == goal {
                return steps as i32;
            }
            if closed.insert(now.clone()) {
                let entry = |next: Places| {
                    (steps + 1 + next.iter().zip(&goal).map(distance).sum::<usize>(), steps + 1, next)
                };
                open.extend(self.nexts(&now).map(entry).map(Reverse));
            }
        }
    }

    fn nexts(&self, now: &[usize]) -> impl Iterator<Item = Places> {
        let mut nexts = vec![Vec::new()];
        for (&cell, letter) in now.iter().zip(b'A'..) {
            let mut options = vec![cell, cell - 1, cell + 1, cell - self.width, cell + self.width];
            if (self.makes)("stays") && self.maze[cell] == letter {
                options.truncate(1);
            } else if (self.makes)("no-waiting") {
                options.remove(0);
            }
            options.retain(|&to| self.maze[to] != b'#');
            nexts = nexts
                .iter()
                .flat_map(|so_far| options.iter().map(move |&to| [so_far, &[to][..]].concat()))
                .collect();
        }
        nexts.into_iter().filter(|next| is_legal(now, next, &self.makes))
    }
}

fn is_legal(now: &[usize], next: &[usize], makes: &impl Fn(&str) -> bool) -> bool {
    let any_pair = |test: &dyn Fn(usize, usize) -> bool| {
        (0..now.len()).any(|a| (0..now.len()).any(|b| a != b && test(a, b)))
    };
    let forbidden = any_pair(&|a, b| next[a] == next[b])
        || any_pair(&|a, b| next[a] == now[b] && next[b] == now[a]) && !makes("trading")
        || any_pair(&|a, b| next[a] == now[b]) && makes("no-following")
        || any_pair(&|a, b| next[a] != now[a] && next[b] != now[b]) && makes("one-a-step");
    !forbidden || makes("no-collisions")
}
