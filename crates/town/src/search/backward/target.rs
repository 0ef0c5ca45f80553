//! What a descent aims for: how many merges and stars each level gets, and so what stands at the end.

use gridwright_base::Budget;

use crate::Game;
use crate::bound::{Account, Restraint, Tally, best_account};

/// What is still to be taken back, by level. Every merge is of exactly three. A star above level 1 makes one of them.
#[derive(Clone, Copy, Default)]
pub(super) struct Quota {
    pub merges: [u32; 10],
    pub stars: [u32; 10],
}

impl Quota {
    /// How many merges of `level` are for tiles of the queue to set off.
    #[inline(always)]
    pub fn by_tiles(&self, level: usize) -> u32 {
        self.merges[level] - if level > 1 { self.stars[level] } else { 0 }
    }
}

pub(super) struct Target {
    pub quota: Quota,
    pub points: i64,
    pub restraint: Restraint,
    /// The buildings at the end, by level, without the walls of the start.
    pub last_board: [u32; 10],
}

impl Target {
    /// The best target under `restraint`, or a random lesser one: the more `caution`, from 0 to 1, the less.
    /// It cuts `game` down to the tiles and stars that it plays. `None` if the budget ends first.
    pub fn draw(
        game: &mut Game,
        mut restraint: Restraint,
        caution: f64,
        most_standing: Option<u32>,
        budget: &mut Budget,
    ) -> Option<Self> {
        let mut random = budget.random();
        if random.chance(2.0 * caution) {
            game.queue.truncate((game.queue.len() as f64 * (1.0 - caution * random.fraction())) as usize);
        }
        let mut target = Self::best(game, restraint, budget)?;
        if caution > 0.0 && random.chance(0.5) {
            // The highest merges that tiles must set off are the hardest.
            let highest = target.quota.merges.iter().rposition(|&merges| merges > 0).unwrap_or(1);
            let hardest = (2..9).rfind(|&level| target.quota.by_tiles(level) > 0).unwrap_or(2);
            let level = random.pick(&[hardest, hardest, hardest - 1, highest]);
            let merges = target.quota.merges[level];
            restraint.most_merges[level] =
                merges.saturating_sub(1 + (f64::from(merges) * caution.sqrt() * random.fraction()) as u32);
            target = Self::best(game, restraint, budget)?;
        }
        let (room, most_standing) = (f64::from(game.room()), most_standing.map_or(f64::MAX, f64::from));
        // A last merge leaves two cells empty.
        let usable =
            (room - 2.0 - room.min(40.0) * 0.5 * caution * random.fraction()).min(most_standing).max(1.0);
        loop {
            let fitting = usable / f64::from(target.standing());
            if fitting >= 1.0 || game.stars == 0 && game.queue.is_empty() {
                return Some(target);
            }
            // Stars that would only stand as level 1 go first, then the end of the queue.
            let kept = if fitting > 0.8 { 0.99 } else { fitting.sqrt() };
            match target.quota.stars[1] {
                0 if !game.queue.is_empty() => game.queue.truncate((game.queue.len() as f64 * kept) as usize),
                idle => game.stars -= ((f64::from(idle) * (1.0 - kept)) as u32).max(1),
            }
            target = Self::best(game, restraint, budget)?;
        }
    }

    /// Cuts the queue of `game` down to little more than it takes to earn `points`. Scores rise in jumps,
    /// and the shortest game that holds a jump has the fewest obstacles.
    pub fn shorten_for(game: &mut Game, points: i64, restraint: Restraint, budget: &mut Budget) {
        let queue = std::mem::take(&mut game.queue);
        let (mut too_few, mut enough) = (0, queue.len());
        while enough - too_few > 1 + queue.len() / 200 {
            let length = too_few.midpoint(enough);
            game.queue = queue[..length].to_vec();
            let suffices = Self::best(game, restraint, budget).is_some_and(|best| best.points >= points);
            *if suffices { &mut enough } else { &mut too_few } = length;
        }
        game.queue = queue;
        game.queue.truncate(enough + budget.random().below(enough / 8 + 1));
    }

    /// How many buildings stand at the end.
    pub fn standing(&self) -> u32 {
        self.last_board.iter().sum()
    }

    pub fn best(game: &Game, restraint: Restraint, budget: &mut Budget) -> Option<Self> {
        let size = game.queue.len() / 2 + 4 * game.board.size().area();
        budget
            .spend(200 + size as u64 + 2 * u64::from(game.stars.min(256)).pow(2))
            .then(|| Self::counted(game, restraint))
    }

    /// All that counting allows under `restraint`, without waste.
    pub fn counted(game: &Game, restraint: Restraint) -> Self {
        let Account { stars, merges, points } = best_account(game, restraint);
        let mut tally = Tally::of(&game.start());
        tally.on_board[9] = 0;
        let mut last_board = [0; 10];
        for level in 1..10 {
            let supply = tally.on_board[level] + tally.in_queue[level] + stars[level] + merges[level - 1];
            last_board[level] = supply - 3 * merges[level];
        }
        Self { quota: Quota { merges, stars }, points, last_board, restraint }
    }
}
