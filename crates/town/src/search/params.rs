//! The tuned numbers, by algorithm. `cargo xtask arena town --set NAME=VALUE` plays with other values.
//!
//! Nothing else may set them. What only converts work to nodes, or sizes to bytes, stands beside its code.

use gridwright_base::params;

params! {
    portfolio {
        /// The length of the first round, for each thread,
        FIRST_ROUND_NODES: u64 = 3_000_000;
        /// and how many times as long each later one is.
        ROUND_GROWTH: u64 = 12;
        /// Multiplies the weight of the stage that last made a notable gain.
        LEADER_BONUS: f64 = 4.0;
        /// On up to this many cells `exact` has most of the time before any other stage starts.
        MOST_CELLS_OF_EXACT_FIRST: usize = 4;
    }
    opening {
        /// It is played if this share of the cells that are no walls is built on, and there are so many.
        CROWDED: f64 = 0.68;
        LEAST_CELLS: u32 = 64;
        /// It may take this share of the time,
        TIME: f64 = 0.12;
        /// and play this many tiles, or this share of the queue,
        MOST_TILES: usize = 1500;
        MOST_SHARE: f64 = 0.35;
        /// so many at a time, with up to so many tries.
        TILES: usize = 80;
        MOST_TRIES: usize = 100;
        /// It ends once it has made this much room, or this share of the board.
        ENOUGH_ROOM: f64 = 65.0;
        ENOUGH_SHARE: f64 = 0.13;
        /// The room that any empty cell counts for, and that a bomb is worth.
        HOLE: f64 = 0.125;
        BOMB: f64 = 1.0;
        /// Once there is enough room, so many tiles are worth one cell more.
        TILES_A_CELL: f64 = 10.0;
        /// Multiplies the weights of all stages on the game without the opening.
        WITHOUT: f64 = 0.4;
    }
    stages {
        /// Each of these five multiplies the stage's weights in `shape.rs`. A stage with a 0 is switched off.
        EXACT: f64 = 1.0;
        REGIONS: f64 = 1.0;
        BEAM: f64 = 1.0;
        DESCENT: f64 = 1.0;
        EPISODES: f64 = 1.0;
        /// Multiplies the weights of all stages on the game that a clearing opening leaves.
        CLEARED: f64 = 1.0;
        /// These have one weight on every shape: the formula for a line of one level,
        UNIFORM_LINE: f64 = 0.3;
        /// the search for a lower bound,
        SURVEY: f64 = 1.5;
        /// and the two that pick up a plan's last points.
        ENDGAME: f64 = 0.3;
        ANNEAL: f64 = 0.3;
    }
    shape {
        /// More stars than this for each tile are very many.
        MANY_STARS: f64 = 0.25;
        /// Tiles are high if they have this mass on average.
        HIGH_TILE_MASS: f64 = 150.0;
        /// More tiles than this for each cell overfill a board.
        OVERFULL_TILES_A_CELL: usize = 100;
        /// About what a few series of episodes take for each tile.
        EPISODE_NODES_A_TILE: u64 = 15_000;
    }
    restart {
        /// Frequent deaths call for a wider beam. It grows by this at each new obstacle,
        WIDENING: f64 = 1.3;
        /// and shrinks by this with each tile of new ground.
        NARROWING: f64 = 0.998;
        /// Each death at one obstacle doubles the effort. After this many it takes ever more deaths.
        MOST_DOUBLINGS: usize = 3;
        /// The share of those doublings that go to the width, and not to the way back.
        WIDER_CHANCE: f64 = 0.5;
        /// After this many deaths at one obstacle, a run that fell short may replace the furthest,
        DEATHS_BEFORE_DETOUR: usize = 5;
        /// with this chance.
        DETOUR_CHANCE: f64 = 0.5;
    }
    anneal {
        /// The length of the first cooling. Each later one is twice as long.
        FIRST_ROUND_NODES: u64 = 50_000;
        /// The temperature at the start of a round, as a share of the best score. It falls to 0.
        HEAT: f64 = 0.01;
        /// How many rows and columns away a move may be shifted, or look for a better cell.
        REACH: u16 = 3;
    }
    backward {
        /// After this many failed descents, most attempts aim only a step above the best plan.
        FAILURES_BEFORE_RETREAT: u64 = 2;
        /// The largest share of the way from the best plan to the ceiling that a step goes.
        LONGEST_STRIDE: f64 = 0.9;
        /// Below this a step is not worth a descent, and the strides start again from the longest.
        SHORTEST_STRIDE: f64 = 0.02;
        /// The share of attempts that then do.
        STEP_CHANCE: f64 = 0.8;
        /// The share of attempts on a cluttered board that bomb what they give up.
        CLEARING_CHANCE: f64 = 0.85;
        /// The share of the way to full caution that a failure goes.
        CAUTION_GAIN: f64 = 0.15;
        /// An attempt ends after this many descents, or at the second that the queue itself defeats.
        MOST_DESCENTS: usize = 7;
        /// The nodes that a descent spends on one obstacle, for each tile of its queue. Failures add to it.
        PATIENCE_A_TILE: u64 = 1000;
        /// Patience is cut so that this many obstacles fit in the budget, but not below `LEAST_PATIENCE`.
        OBSTACLES_IN_BUDGET: u64 = 24;
        /// Patience is never cut below this.
        LEAST_PATIENCE: u64 = 500_000;
        /// A descent that gives up within this many tiles has been stopped by its last board.
        FIRST_TILES: usize = 40;
        /// The share of descents on a cluttered board that first give up the buildings of least use.
        SHEDDING_CHANCE: f64 = 0.8;
        /// How many stars in a row are tried between two tiles.
        STARS_IN_A_ROW: usize = 7;
        /// After this many targets in a row that would not beat the best plan, none will.
        MOST_IDLE_DRAWS: u32 = 300;
        /// The share of attempts that redo only the end of a plan, once one has arrived.
        LATE_START_CHANCE: f64 = 0.4;
        /// The cost of each halving of the moves that could ever split a building.
        FEW_ARMS: f64 = 0.08;
        /// The cost of each cell near it that its parts cannot use.
        BLOCKED_CELL: f64 = 0.0045;
        /// The share of its parts' costs that a building bears.
        INHERITED: f64 = 0.65;
        /// The most that one death adds to the cost of a place.
        DISTRUST: f64 = 2.0;
        /// The cost of each unit of the outline of the cells that level 9 leaves,
        RAGGED_WALLS: f64 = 0.3;
        /// and of the empty ones.
        RAGGED_ROOM: f64 = 0.04;
        /// The cost of a starting building that is missing, for each step away, at its last chance.
        HOMING: f64 = 2.0;
        /// The cost of one that only the longest arms could still reach.
        STRAINED: f64 = 1.0;
        /// The cost of a building on a cell where it can never be split.
        STRANDED: f64 = 10.0;
        /// How much a move that could split a building still counts for each further arm that it needs.
        EASE_OF_AN_ARM: f64 = 0.55;
        /// How much more a placement weighs for each halving of how common its level is.
        RARITY: f64 = 0.25;
        /// A descent's width until it dies.
        FIRST_WIDTH: u64 = 16;
        /// The share of retries that keep one layout of high buildings from filling the beam.
        RATIONING_CHANCE: f64 = 0.7;
        /// The share of retries that blame the places of one level, and not bad luck.
        BLAME_CHANCE: f64 = 0.6;
        /// The cost of a building that no tile can split in time,
        STARVING: f64 = 220.0;
        /// and how fast it falls with the tiles that can.
        LUCK: f64 = 16.0;
        /// The cost of a full board. It falls with the cube of the density.
        CROWDING: f64 = 30.0;
        /// A window of the board has this many cells for each building that stands at the end.
        CELLS_A_BUILDING: usize = 5;
    }
    episodes {
        /// The most hardness that the first agenda allows,
        FIRST_HARDNESS: f64 = 0.3;
        /// and the share of its mass that a goal is expected to waste for each unit of hardness.
        FIRST_SLOWNESS: f64 = 1.0;
        /// The share of the way to the slowness that an episode showed that the expectation goes.
        LEARNING_RATE: f64 = 0.3;
        /// Each agenda in a row that promises too little adds up to this share to the hardness allowed,
        BOLDNESS: f64 = 0.25;
        /// and this many times as much to the speed expected.
        HASTE: f64 = 0.5;
        /// After this many of them the turn ends.
        MOST_IDLE_AGENDAS: u32 = 20;
        /// An agenda must promise this share more than the best series,
        LEAST_GAIN: f64 = 0.01;
        /// and this many times its points must beat the best plan of any stage.
        OPTIMISM: f64 = 1.1;
        /// How many changes are tried on a new agenda.
        TRIALS: usize = 4000;
        /// The share of series that keep no episode of the best,
        FRESH_START_CHANCE: f64 = 0.4;
        /// the share of those that choose anew which starting buildings to bomb,
        CLEARING_CHANCE: f64 = 0.3;
        /// and the most that they bomb.
        MOST_CLEARED: u32 = 12;
        /// With more starting buildings than this, the arrival cost takes only level 9 for a wall.
        MOST_FIXED_BUILDINGS: usize = 12;
        /// A goal is given up after this many failures.
        TRIES: u32 = 3;
        /// The width of a beam until it dies,
        WIDTH: f64 = 3.0;
        /// and the share of that which each series adds.
        MORE_WIDTH: f64 = 0.15;
        /// The nodes that a beam spends on one obstacle, for each place of that width.
        PATIENCE: f64 = 70_000.0;
        /// It is multiplied by this and by the root of the share of the game's points that the episode earns.
        PATIENCE_BY_POINTS: f64 = 2.5;
        /// The share of the turn that playing on after the last goal may take.
        COMPLETION_SHARE: f64 = 0.05;
    }
    agenda {
        /// The least share of its mass that a goal wastes.
        LEAST_WASTE: f64 = 0.03;
        /// The fewest tiles that a goal takes. A shorter stretch can seldom be played without leftovers.
        FEWEST_TILES: f64 = 12.0;
        /// One change in about this many fills the agenda anew from some goal on.
        TRIALS_A_REFILL: usize = 100;
        /// The most that a change may lose, in goals of average worth.
        TOLERANCE: f64 = 1.0;
        /// The share of its points that a goal is marked down by for starting a whole queue late,
        DELAY: f64 = 0.04;
        /// for being as hard as is allowed,
        RISK: f64 = 0.1;
        /// and for taking the last bomb.
        BOMB_WORTH: f64 = 0.1;
        /// A goal that is given up multiplies the hardness allowed for its level by at most this.
        RETREAT: f64 = 0.93;
    }
    merges {
        /// How many designs are tried for each building that could be a part of one.
        SAMPLES: usize = 8;
        /// Designs compare by their worth for their mass, with this share of the whole building's added.
        LEAST_MASS: f64 = 0.05;
        /// How many arms are tried for a merge.
        ARMS_TRIED: usize = 2;
        /// What an arm gains for a lower building near it, and at most by chance. A standing member gains 48.
        PART: u8 = 3;
        NOISE: usize = 24;
    }
    provision {
        /// Goals share an episode up to about this many tiles,
        TILES_AT_ONCE: f64 = 400.0;
        /// and this many cells near them.
        NEAR_CELLS_AT_ONCE: usize = 40;
        /// The waste expected varies at random by this share,
        JITTER: f64 = 0.6;
        /// and by this share of how much rarer than usual the rare tiles are.
        DROUGHT: f64 = 1.0;
        /// Each failure adds up to this share to it,
        MORE_WASTE: f64 = 0.3;
        /// and this share of the goals' mass.
        SOME_WASTE: f64 = 0.03;
        /// Each failure lets an episode take this share more tiles than the agenda has for it,
        OVERDRAFT: f64 = 0.05;
        /// and this share more bombs and spare cells.
        MORE_ITEMS: f64 = 0.5;
        /// An episode's end may move by this share of its waste,
        LEEWAY: f64 = 0.4;
        /// which is as bad as this for each level by which its last tile is low.
        LOW_END: f64 = 0.55;
        /// A cell is spare if it costs the later goals this share of the episode's points; eight times more after a failure.
        SPARE_CELL: f64 = 0.003;
        /// The share of the spare cells that even the least of episodes has.
        LEAST_SPARE_SHARE: f64 = 0.3;
    }
    episode {
        /// An episode may end up to this many tiles early.
        LAST_TILES: usize = 8;
        /// How many stars in a row are tried between two tiles.
        STARS_IN_A_ROW: usize = 4;
        /// One layout of the high buildings gets about one place in this many.
        BUCKETS: usize = 5;
    }
    arrival {
        /// The high levels lie above the highest that makes up this share of the queue's mass.
        LEAST_SUPPLY: f64 = 0.05;
        /// The cost of a tile: for each tile that would go to waste if only its level and higher ones were of use;
        SCARCITY: f64 = 12.0;
        /// for each tile that it must be waited for,
        WAIT: f64 = 0.5;
        /// though half as much if the wait is this short;
        SHORT_WAIT: f64 = 8.0;
        /// and for each such tile if there is no free cell near.
        CRAMP: f64 = 8.0;
        /// Each free cell multiplies that last cost by this.
        RELIEF: f64 = 0.35;
        /// This much of a tile's own turn is no wait.
        OWN_TURN: f64 = 0.5;
        /// The price of the average tile's mass, when stars are placed.
        MASS: f64 = 2.0;
        /// What is added to the mean cost of a tile before hardness is measured by it.
        LEAST_NATURAL_COST: f64 = 2.0;
        /// This share of the least cost that the tiles allow does not count towards hardness.
        UNAVOIDABLE: f64 = 0.9;
        /// The tables are made anew for a board with more walls once they have served this many nodes for each entry.
        NODES_AN_ENTRY_SERVES: u64 = 60;
    }
    rank {
        /// The cost of the square of the tiles by which a board lags its pace, for each tile left,
        PACE: f64 = 40.0;
        /// and how many times dearer it is to be ahead.
        HASTE: f64 = 2.5;
        /// This many tiles are added to those left,
        HORIZON: f64 = 28.0;
        /// and the cost doubles when that makes this many.
        LAST_PACE: f64 = 40.0;
        /// Over about this many tiles at the start, the pace tends
        OPENING: f64 = 230.0;
        /// to this share of the tiles' mass going into the goals.
        OPENING_EFFICIENCY: f64 = 0.9;
        /// The worth of each doubling of the ways out,
        WAYS_OUT: f64 = 500.0;
        /// and the share that each tile left adds.
        WAYS_OUT_A_TILE: f64 = 0.0013;
        /// What is added to the number of ways out.
        LAST_WAY_OUT: f64 = 1.0;
        /// What a spare cell counts for, beside a bomb's 1,
        SPARE_CELL: f64 = 0.35;
        /// and the share of that for one beyond the episode's share.
        OTHERS_SPARE_CELL: f64 = 0.2;
        /// The cost of a building that no tile can split in time,
        STARVING: f64 = 15.0;
        /// and the share of a way out that comes on top.
        STARVING_BY_WAYS_OUT: f64 = 0.3;
        /// How fast it falls with the tiles that can,
        LUCK: f64 = 13.0;
        /// which count this much less for each further arm.
        EASE_OF_AN_ARM: f64 = 0.13;
        /// How much longer than their mass the lower buildings last, thanks to waste.
        STOCK_LASTS: f64 = 1.2;
        /// The cost of each filled cell,
        FILLED: f64 = 5.0;
        /// and of each star that is still to be taken back.
        UNPLAYED_STAR: f64 = 18.0;
        /// The most random cost that a layout of the high buildings gets.
        NOISE: f64 = 5.0;
        /// How many levels, from a tile's own up, may be bombed as soon as it has made them, or left standing.
        BOMBED_LEVELS: usize = 3;
        LEFT_LEVELS: usize = 3;
        /// How many arms are tried for a lone merge, and for each merge of a chain,
        ARMS_OF_A_MERGE: usize = 2;
        ARMS_OF_A_CHAIN: usize = 3;
        /// how many of those also in a wider merge,
        ARMS_WIDENED: usize = 2;
        /// and in how many ways.
        SPURS: usize = 9;
        /// Their costs vary at random by 256 parts in this power of two.
        ARM_NOISE: u32 = 12;
        /// Before a chain is undone, its arms are taken to cost this many times their least,
        OPTIMISM: f64 = 0.7;
        /// and the lower buildings this many times what they did.
        OPTIMISM_BELOW: f64 = 1.2;
    }
    construct {
        /// Goals are designed by the arrival cost on up to this many cells. On more the tables grow too large.
        LARGEST_PRICED: usize = 4096;
        /// How many cells a quick plan samples for one goal.
        QUICK_SAMPLES: u32 = 8;
        /// How many the first runs sample on a board that is a third built on.
        DENSE_SAMPLES: u32 = 32;
        /// Of the first runs, one waits for this percentage of the rare tiles, and one allows this hardness.
        TRUST: u8 = 80;
        HARDEST: f64 = 0.7;
        /// The most cells that are sampled for one goal.
        MOST_SAMPLES: u32 = 1024;
        /// How many ready steps are looked at for one tile, at each level.
        CHOICES: usize = 24;
        /// The share of runs that keep the start of the best plan.
        LATE_START_CHANCE: f64 = 0.65;
        /// Runs are made more thorough as long as this many more of them would fit.
        RUNS_LEFT: u64 = 24;
        /// What plain runs get before a packing of goals is searched for,
        NODES_PER_CELL_BEFORE_PACKING: u64 = 6000;
        /// and what that search gets between two runs.
        NODES_PER_CELL_OF_PACKING: u64 = 2500;
        /// How often a change to a packing is kept although it loses a goal.
        CHANCE_OF_LOSS: f64 = 0.0002;
        /// Of this many sampled cells, one is designed again with more care.
        SAMPLES_PER_REFINEMENT: usize = 24;
        /// How many cells are tried for a goal that is to be bombed.
        THROWAWAY_SAMPLES: usize = 16;
        /// More goals are planned for a tile that has no place, unless this many steps are waiting already.
        MOST_PENDING: usize = 60_000;
        /// How many cells are compared for a tile that no step takes.
        SPARE_CELLS: usize = 32;
    }
    exact {
        /// The width of the first sweep,
        FIRST_WIDTH: usize = 4;
        /// and how many times as wide each later one is.
        WIDENING: usize = 6;
        /// What counting may spend before prices are tried: most tiny games need far less.
        NODES_BEFORE_PRICES: u64 = 200_000;
    }
    forward {
        /// Stars are tried this many levels below where counting would spend them.
        STAR_LEEWAY: u8 = 2;
        /// Bombs are tried on boards with at most this many empty cells, and on all before every eighth tile.
        ROOM_FOR_BOMBS: usize = 4;
        /// Boards that agree from this level up are one bucket.
        BUCKET_LEVEL: u8 = 4;
        /// The width of the first sweep.
        FIRST_WIDTH: usize = 4;
        /// Each sweep of the whole game is up to this many times as wide as the last.
        WIDENING: usize = 6;
        /// The trouble of a level-1 building that vanishes without need,
        WASTE: f64 = 1.5;
        /// and how it grows with the level.
        WASTE_GROWTH: f64 = 1.6;
        /// The trouble of each doubling of the points by which a ceiling trails the best,
        REGRET: f64 = 3.0;
        /// and of losing the whole ceiling.
        RUIN: f64 = 600.0;
        /// The trouble of a bomb, when there is one for every ten tiles.
        BOMB: f64 = 2.0;
    }
    greedy {
        /// How many cells are tried for a tile.
        CANDIDATES: usize = 12;
        /// The highest level that is bombed to make way for a merge.
        HIGHEST_BLOCKER: u8 = 3;
    }
    lookahead {
        /// The most tiles that it looks ahead.
        DEEPEST: usize = 15;
    }
}
