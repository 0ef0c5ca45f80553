//! Proofs that no plan scores more: a count of tiles, held down by the board, the queue's order and room.

mod counting;
mod course;
mod order;
mod pebbling;
mod room;
mod survey;
mod tally;
mod terrain;

pub(crate) use counting::Account;
pub use counting::Counting;
pub use survey::Survey;
pub use tally::Tally;

use self::order::Tails;
use self::room::Room;
use self::survey::Findings;
use self::terrain::{Terrain, Walls};
use crate::{Game, Level};

/// A whole game's count can afford to share out this many stars one by one.
const FINE_LOTS: u32 = 256;

/// A score that no plan exceeds, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bound {
    pub score: i64,
    pub reason: String,
}

/// The tightest bound that needs no search.
pub fn upper_bound(game: &Game) -> Bound {
    bound_given(game, &Findings::NONE)
}

fn bound_given(game: &Game, findings: &Findings) -> Bound {
    let walled = Argument::about(game, Walls::Stay, Restraint::NONE, findings).conclusion();
    with_a_wall_bombed(game).filter(|open| open.score > walled.score).unwrap_or(walled)
}

/// A bound on the plans that bomb a starting building of level 9, if there can be any.
pub(crate) fn with_a_wall_bombed(game: &Game) -> Option<Bound> {
    if game.bombs == 0 || !game.board.values().contains(&Some(Level::TOP)) {
        return None;
    }
    let open = Argument::about(game, Walls::Fall, Restraint::NONE, &Findings::NONE).conclusion();
    let score = open.score - game.points.bomb_cost(Level::TOP);
    Some(Bound { score, reason: open.reason + ", if a wall of level 9 is bombed and paid for" })
}

/// What a count may be asked to do without, to give an easier aim than the bound.
#[derive(Clone, Copy)]
pub(crate) struct Restraint {
    /// By level.
    pub most_merges: [u32; 10],
    /// How much shorter than the board allows its chains must be.
    pub spare_links: usize,
}

impl Restraint {
    pub const NONE: Self = Self { most_merges: [u32::MAX; 10], spare_links: 0 };
}

/// The merges and stars of the best count under `restraint` that bombs no wall.
pub(crate) fn best_account(game: &Game, restraint: Restraint) -> Account {
    let Argument { counting, tally, .. } = Argument::about(game, Walls::Stay, restraint, &Findings::NONE);
    counting.account(&tally)
}

/// A count, and the facts that have lowered it so far.
struct Argument {
    counting: Counting,
    tally: Tally,
    score: i64,
    facts: Vec<&'static str>,
}

impl Argument {
    fn about(game: &Game, walls: Walls, restraint: Restraint, findings: &Findings) -> Self {
        let (mut counting, tally) = (Counting::new(game), Tally::of(&game.start()));
        // The order of the queue comes last, once it is known how much of the queue fits.
        (counting.most_lots, counting.tails) = (FINE_LOTS, None);
        counting.ceilings.merges =
            std::array::from_fn(|level| counting.ceilings.merges[level].min(restraint.most_merges[level]));
        let mut argument = Self { score: counting.future(&tally), counting, tally, facts: Vec::new() };
        let terrain = Terrain::survey(game, walls);
        argument.add("the walls leave less room for merges", |counting, tally| {
            tally.on_board = terrain.buildings;
            counting.last_link = (terrain.longest_chain as usize).saturating_sub(1 + restraint.spare_links);
            counting.is_line = terrain.most_neighbours <= 2;
        });
        argument.add("starting buildings that are joined all merge at once", |_, tally| {
            tally.on_board = std::array::from_fn(|level| tally.on_board[level] - terrain.surplus[level]);
        });
        argument.add("starting buildings that stand far apart cannot share a merge", |counting, _| {
            counting.ceilings.close_pairs = terrain.close_pairs;
        });
        argument.add("each higher level takes more room to build", |counting, tally| {
            room::limit_height(&terrain, tally, &mut counting.ceilings);
        });
        if findings.stars != Findings::NONE.stars {
            argument.add("high levels fit on this board only with the help of stars", |counting, _| {
                counting.ceilings.stars_a_merge = findings.stars;
            });
        }
        if findings.standing != Findings::NONE.standing {
            argument.add("few cells have room for the highest level", |counting, tally| {
                let most = counting.most_merges(tally);
                for level in (1..9).filter(|&level| most[level + 1].all == 0) {
                    let ceiling = &mut counting.ceilings.merges[level];
                    *ceiling = findings.standing[level].saturating_add(game.bombs).min(*ceiling);
                    counting.ceilings.lasting[level] = findings.standing[level];
                }
            });
        }
        let mut queue = &game.queue[..];
        argument.add("tiles that never merge fill the board", |counting, tally| {
            let room = Room::new(game, &terrain, counting, tally);
            room.limit_merges(&mut counting.ceilings);
            let left_over;
            (queue, left_over) = queue.split_at(room.tiles_that_fit(queue));
            left_over.iter().for_each(|level| tally.in_queue[level.index()] -= 1);
        });
        argument.add("the last tiles of the queue are too low to set off high merges", |counting, _| {
            counting.tails = Some(Tails::new(queue, counting.last_link + 1));
        });
        argument
    }

    fn conclusion(&self) -> Bound {
        Bound { score: self.score, reason: self.reason() }
    }

    fn add(&mut self, fact: &'static str, apply: impl FnOnce(&mut Counting, &mut Tally)) {
        apply(&mut self.counting, &mut self.tally);
        let score = self.counting.future(&self.tally);
        if score < self.score {
            self.score = score;
            self.facts.push(fact);
        }
    }

    fn reason(&self) -> String {
        let account = self.counting.account(&self.tally);
        let highest =
            (1..9).rfind(|&level| account.merges[level] > 0).map(|level| (account.merges[level], level + 1));
        let best = match highest {
            _ if account.points != self.score => "the tiles and stars cannot earn more points".to_owned(),
            None => "at best the tiles are built, and none of them merge".to_owned(),
            Some((1, level)) => format!("at best the tiles merge up to one building of level {level}"),
            Some((count, level)) => {
                format!("at best the tiles merge up to {count} buildings of level {level}")
            }
        };
        let given = if self.facts.is_empty() {
            String::new()
        } else {
            format!(", since {}", self.facts.join(", and "))
        };
        format!("no plan scores more: {best}{given}")
    }
}
