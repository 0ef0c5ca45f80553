//! A contestant's simulator and first-fit strategy, with mistakes to order. It shares no code with the judge.

use std::collections::BTreeMap;

type Place = (i32, i32);

struct Simulator<'a> {
    board: BTreeMap<Place, usize>,
    score: i64,
    mistake: &'a str,
}

pub fn solve(input: &str, mistake: &str) {
    let words: Vec<&str> = input.split_whitespace().collect();
    let number = |index: usize| words[index].parse::<usize>().unwrap();
    let (rows, mut stars, mut bombs) = (number(0), number(2), number(3));
    let mut town = Simulator { board: BTreeMap::new(), score: 0, mistake };
    for (text, row) in words[4..4 + rows].iter().zip(1..) {
        town.board.extend(
            text.chars()
                .zip(1..)
                .map(|(mark, column)| ((row, column), mark.to_digit(10).unwrap_or(0) as usize)),
        );
    }
    let mut queue = (5 + rows..words.len()).map(number).peekable();
    while queue.peek().is_some() {
        let (verb, place) = match town.board.iter().find(|(_, level)| **level == 0).map(|(&place, _)| place) {
            Some(place) if stars > 0 && town.star_level(place) > 1 => {
                stars -= 1;
                town.build(place, town.star_level(place) + usize::from(mistake.contains("high-stars")));
                ("STAR", place)
            }
            Some(place) => {
                town.build(place, queue.next().unwrap());
                ("PUT", place)
            }
            None if bombs > 0 => {
                bombs -= 1;
                town.bomb((1, 1));
                (if mistake == "spelling" { "BOMB" } else { "BOMBER" }, (1, 1))
            }
            None => break,
        };
        println!("{verb} {} {}", place.0, place.1);
        eprintln!("played {verb}\n{}", town.score);
        if mistake.contains("boards") {
            let cells: Vec<String> = town.board.values().map(usize::to_string).collect();
            cells.chunks(number(1)).for_each(|row| eprintln!("{}", row.join(" ")));
        }
    }
    println!("END");
}

impl Simulator<'_> {
    fn points(&self, level: usize) -> i64 {
        match self.mistake {
            "geometric" => 4 * 5i64.pow(level as u32 - 1),
            _ => [4, 20, 100, 500, 1500, 5000, 20_000, 100_000, 500_000][level - 1],
        }
    }

    fn group(&self, place: Place, level: usize) -> Vec<Place> {
        let mut group = vec![place];
        let touches = |group: &[Place], (row, column): Place| {
            group.iter().any(|at| (at.0 - row).abs() + (at.1 - column).abs() == 1)
        };
        while let Some((&next, _)) = self
            .board
            .iter()
            .find(|(at, found)| **found == level && !group.contains(at) && touches(&group, **at))
        {
            group.push(next);
        }
        group
    }

    fn star_level(&self, place: Place) -> usize {
        (1..9).rfind(|&level| self.group(place, level).len() >= 3).unwrap_or(1)
    }

    fn build(&mut self, place: Place, mut level: usize) {
        self.score += self.points(level);
        let least = if self.mistake == "pairs-merge" { 2 } else { 3 };
        while level < 9 && self.group(place, level).len() >= least {
            for cleared in self.group(place, level) {
                self.board.insert(cleared, 0);
            }
            level += 1;
            self.score += self.points(level);
            if self.mistake == "no-chain" {
                break;
            }
        }
        self.board.insert(place, level);
    }

    fn bomb(&mut self, place: Place) {
        let level = self.board.insert(place, 0).unwrap();
        self.score -= self.points(level) / if self.mistake == "dear-bombs" { 1 } else { 2 };
    }
}
