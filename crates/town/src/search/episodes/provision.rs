//! What the next episode gets of an agenda and of the game: goals, tiles, cells, stars and bombs.
//!
//! Each failure makes it more generous, at the expense of the later goals.

use gridwright_base::Random;

use super::agenda::{Goal, Outlook, Scheduler};
use super::descent::Episode;
use super::plot::{Cells, MOST_CELLS, Plot};
use crate::board::{EMPTY, PaddedBoard, Spot, mass};
use crate::search::arrival::Arrival;
use crate::search::params::provision as params;
use crate::{Level, Position};

pub struct Provision<'a> {
    pub position: &'a Position<'a>,
    pub agenda: &'a [Goal],
    pub outlook: &'a Outlook,
    /// That of the episodes so far, which may be less hopeful than the outlook's.
    pub slowness: f64,
    pub failures: u32,
}

impl<'a> Provision<'a> {
    pub fn episode(&self, arrival: &mut Arrival, random: &mut Random) -> Episode<'a> {
        let (goals, later) = self.agenda.split_at(self.gather(arrival, random));
        let points = |goals: &[Goal]| goals.iter().map(|goal| goal.points).sum::<f64>();
        let share = points(goals) / points(self.agenda).max(1.0)
            * (1.0 + params::MORE_ITEMS.get() * f64::from(self.failures));

        let price = points(goals) * params::SPARE_CELL.get() * f64::from(1 << (3 * self.failures));
        let mut plot = Plot::around(goals, &PaddedBoard::new(self.position.board()), arrival);
        let mut scheduler = Scheduler::new(self.position, arrival, self.outlook);
        let is_spare = scheduler.spare(goals, later, plot.cells.iter().map(|cell| cell.spot), price);
        plot.spare = is_spare.zip(0..).map(|(is_spare, cell)| Cells::from(is_spare) << cell).sum();
        plot.spare_share = (share + params::LEAST_SPARE_SHARE.get()).min(1.0);

        let bombed = goals
            .iter()
            .chain(later.iter().filter(|goal| goal.points > 4.0 * price))
            .filter(|goal| goal.is_bombed);
        let bombs = self.position.bombs() - bombed.count() as u32;
        Episode {
            plot,
            goals,
            tiles: self.stretch(goals, arrival, random),
            stars: self.position.stars() - later.iter().map(|goal| goal.stars).sum::<u32>(),
            bombs: bombs.min((f64::from(bombs) * share + random.fraction()) as u32),
        }
    }

    /// How many of the agenda's goals it makes. One goal takes the tiles that another has no room for.
    fn gather(&self, arrival: &mut Arrival, random: &mut Random) -> usize {
        let most = params::TILES_AT_ONCE.get() * arrival.tile_mass * (random.fraction() + random.fraction());
        let board = PaddedBoard::new(self.position.board());
        let (mut near, mut mass): (Vec<Spot>, _) = (Vec::new(), 0);
        for (index, goal) in self.agenda.iter().enumerate() {
            // The beam does not see the cells that a merge frees, and has no tile for a single star.
            let frees_room = |earlier: &Goal| {
                earlier.merges() && board.cell(earlier.spot).distance(board.cell(goal.spot)) <= 3
            };
            if goal.mass == 0
                || board.level(goal.spot) != EMPTY
                || self.agenda[..index].iter().any(frees_room)
            {
                return index;
            }
            near.extend(arrival.near(goal.spot).chain([goal.spot]));
            near.sort_unstable();
            near.dedup();
            mass += goal.mass;
            let is_full = near.len() > params::NEAR_CELLS_AT_ONCE.get().min(MOST_CELLS) || mass as f64 > most;
            // The beam takes it for granted that higher buildings were made first.
            if self.agenda[..index]
                .last()
                .is_some_and(|last| is_full || last.is_bombed || last.level < goal.level)
            {
                return index;
            }
        }
        self.agenda.len()
    }

    /// The tiles for `goals`: enough for the waste that is expected, unless the later goals need them.
    fn stretch(&self, goals: &[Goal], arrival: &Arrival, random: &mut Random) -> &'a [Level] {
        let (queue, failures) = (self.position.queue(), f64::from(self.failures));
        let masses = || {
            queue.iter().scan(0.0, |sum, tile| {
                *sum += mass(tile.get()) as f64;
                Some(*sum)
            })
        };
        let taken = |goals: &[Goal], slowness| goals.iter().map(|goal| goal.stretch(slowness)).sum::<f64>();
        let needed = goals.iter().map(|goal| goal.mass as f64).sum::<f64>();
        // Where the rare tiles are rarer than usual, more goes to waste.
        let usual = masses().take_while(|&sum| sum < taken(goals, self.slowness)).count();
        let drought = 1.0 + params::DROUGHT.get() * (arrival.drought(&queue[..usual]).min(3.0) - 1.0);
        let luck = 1.0
            + params::JITTER.get() * (random.fraction() - 0.5)
            + params::MORE_WASTE.get() * failures * random.fraction();
        let waste =
            taken(goals, self.slowness * drought) - needed + needed * params::SOME_WASTE.get() * failures;
        let allowed = masses().last().unwrap_or(0.0) * taken(goals, self.outlook.slowness)
            / taken(self.agenda, self.outlook.slowness);
        let wanted = (needed + luck * waste).min(allowed * (1.0 + params::OVERDRAFT.get() * failures));

        // An episode ends best with a high tile, which can set off its last merge.
        let leeway = params::LEEWAY.get() * (wanted - needed) + arrival.tile_mass;
        let ends = masses().zip(queue).zip(1..).skip_while(|&((sum, _), _)| sum < needed);
        let near = ends.take_while(|&((sum, _), _)| sum < wanted + leeway + mass(arrival.high) as f64);
        let flaws = near.map(|((sum, tile), length)| {
            let lowness = f64::from(arrival.high.saturating_sub(tile.get() + 1).min(2));
            (
                (sum - wanted).abs() / leeway + params::LOW_END.get() * lowness + random.fraction() / 2.0,
                length,
            )
        });
        &queue
            [..flaws.min_by(|one, other| one.0.total_cmp(&other.0)).map_or(queue.len(), |(_, length)| length)]
    }
}
