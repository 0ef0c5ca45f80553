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
        /// The weight of `exact` when a proof looks affordable,
        EXACT_IN_REACH: f64 = 100.0;
        /// and otherwise on up to twelve cells.
        EXACT_TINY: f64 = 3.0;
        /// The weight of `regions`, and of the search on a line,
        REGIONS: f64 = 1.5;
        /// and of either on a large board.
        REGIONS_LARGE: f64 = 8.0;
        /// The weight of descents through a whole game.
        BACKWARD: f64 = 10.0;
        /// The weight of descents in episodes.
        EPISODES: f64 = 8.0;
        /// It is this where there are more starting buildings than walls, since episodes leave them standing.
        EPISODES_IN_CLUTTER: f64 = 1.0;
        /// The weight of the search for a lower bound.
        SURVEY: f64 = 1.5;
        /// The weight of `beam`.
        BEAM: f64 = 1.5;
        /// The weight of `beam` and of `regions` on a board that is mostly built on.
        CROWDED: f64 = 6.0;
        /// `regions` has that weight too with more stars than this for each tile.
        MANY_STARS: f64 = 0.25;
        /// Multiplies the weights of descents on a long line, whose own search does better.
        DESCENTS_ON_A_LINE: f64 = 0.15;
        /// An opening that clears a crowded board plays at most this share of the queue,
        LONGEST_OPENING: f64 = 0.15;
        /// and is of use if it triples the empty cells, to at least this many.
        LEAST_CLEARED: usize = 25;
        /// The weight of each stage that picks up a plan's last points.
        FINISHING: f64 = 0.3;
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
        /// The share of attempts that give up some starting buildings at random.
        THINNING_CHANCE: f64 = 0.3;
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
        /// The cost of a building on a cell where it can never be split.
        STRANDED: f64 = 10.0;
        /// How much a move that could split a building still counts for each further arm that it needs.
        EASE_OF_AN_ARM: f64 = 0.55;
        /// How much more a placement weighs for each halving of how common its level is.
        RARITY: f64 = 0.25;
        /// A descent's width until it dies.
        FIRST_WIDTH: u64 = 16;
        /// Frequent deaths call for a wider beam. It grows by this at each new obstacle,
        WIDENING: f64 = 1.3;
        /// and shrinks by this with each tile of new ground.
        NARROWING: f64 = 0.998;
        /// After this many deaths at one obstacle, a run that fell short may replace the furthest,
        DEATHS_BEFORE_DETOUR: usize = 5;
        /// with this chance.
        DETOUR_CHANCE: f64 = 0.5;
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
        /// The cost of each tile's wait in a building's difficulty,
        DIFFICULTY: f64 = 0.036;
        /// and the most that it comes to.
        IMPOSSIBLE: f64 = 300.0;
        /// The share of its first proportion of spare tiles that a descent tries to keep in hand,
        RESERVE: f64 = 0.7;
        /// and the cost of straying from that.
        WASTE_PACE: f64 = 5.0;
        /// It aims to have none this many tiles before the start.
        WASTE_FREE_TILES: f64 = 20.0;
        /// The cost of a level whose tiles to come are all spare.
        WASTE_DUE: f64 = 12.0;
        /// After a failure, the share of descents through a whole game that may waste tiles,
        WASTE_CHANCE: f64 = 0.2;
        /// and the most that their queue is lengthened for that.
        MOST_WASTE: f64 = 0.5;
        /// The worth of the bombs in hand. It grows with the root of their number, and of the tiles to come.
        BOMBS_KEPT: f64 = 0.6;
        /// A window of the board has this many cells for each building that stands at the end.
        CELLS_A_BUILDING: usize = 5;
    }
    episodes {
        /// The fewest tiles that a goal takes. A shorter stretch can seldom be played without leftovers.
        FEWEST_TILES: f64 = 12.0;
        /// The most difficulty for each tile that a goal may have at first,
        HARDEST: f64 = 0.6;
        /// and what a bomb for each tile of the queue adds to that.
        HARDER_BY_BOMBS: f64 = 20.0;
        /// How many tiles a unit of difficulty is expected to take, until episodes show it.
        SLOWNESS: f64 = 1.3;
        /// The share of the way to what an episode showed that this goes.
        LEARNING_RATE: f64 = 0.3;
        /// A failure takes that limit down to this many times its own difficulty,
        AFTER_FAILURE: f64 = 1.1;
        /// and multiplies it by this.
        RETREAT: f64 = 0.94;
        /// The share of its points that a goal is marked down by for starting a whole queue late.
        DELAY: f64 = 0.04;
        /// Starting again multiplies it by this.
        FORGIVENESS: f64 = 1.1;
        /// It never rises further than this above its first value.
        MOST_FORGIVEN: f64 = 1.2;
        /// The share of its points that a goal at the limit is marked down by.
        RISK: f64 = 0.05;
        /// The least share of its mass that an episode has to spare.
        LEAST_WASTE: f64 = 0.03;
        /// How many agendas are made by first fit,
        FRESH_STARTS: usize = 6;
        /// and how many changes to the best are tried.
        TRIALS: usize = 6000;
        /// The largest share of its points that a change may lose.
        TOLERANCE: f64 = 0.3;
        /// An agenda is played if this many times its points would beat the best plan.
        OPTIMISM: f64 = 1.15;
        /// After this many agendas in a row that would not, the turn ends.
        MOST_IDLE_AGENDAS: u32 = 4;
        /// The most goals in an episode without a blueprint.
        GOALS_AT_ONCE: usize = 3;
        /// Goals join an episode only up to this many slots in all.
        SLOTS_AT_ONCE: u32 = 60;
        /// A kind is given up for the plan once it has failed this many times more often than not.
        MOST_FAILURES: u32 = 4;
        /// A goal that has failed is put off by this share of its own tiles.
        POSTPONEMENT: f64 = 0.25;
        /// A goal is given up early once it has taken this many nodes,
        DEAR_FAILURE: u64 = 4_000_000;
        /// unless the turn has time for this many such failures.
        FAILURES_IN_TURN: u64 = 12;
        /// What each way to play an episode is taken to have spent on its first 100 tiles.
        FIRST_NODES: f64 = 300_000.0;
        /// Up to this many tiles that spoil the start of an episode are set aside.
        MOST_SET_ASIDE: usize = 4;
        /// What the last bomb is worth for waste, as a share of the dearest goal.
        BOMB_WORTH: f64 = 0.03;
        /// How often an episode is tried before its first goal is given up.
        ATTEMPTS: usize = 4;
        /// The share of the turn that playing on after the last goal may take.
        COMPLETION_SHARE: f64 = 0.1;
    }
    freehand {
        /// The share of its mass that each new attempt adds to the waste,
        MORE_WASTE: f64 = 0.1;
        /// and how much more the longest stretch of an attempt has.
        MOST_WASTE: f64 = 0.6;
        /// Any stretch that is long enough is tried if it ends within this many tiles of the queue's end.
        LAST_TILES: usize = 40;
        /// The nodes of one attempt,
        NODES_AN_ATTEMPT: u64 = 200_000;
        /// and those that each of its tiles adds.
        NODES_A_TILE_OF_ATTEMPT: u64 = 3000;
        /// A descent's width until it dies.
        WIDTH: u64 = 6;
        /// The nodes that it spends on one obstacle,
        PATIENCE: u64 = 400_000;
        /// but no more than this for each tile behind it.
        PATIENCE_A_TILE: u64 = 2000;
    }
    design {
        /// How many arms a design tries for one merge,
        ARMS_TRIED: u32 = 6;
        /// and how many merges in all, for each slot.
        MERGES_TRIED_A_SLOT: u32 = 20;
    }
    blueprint {
        /// A fitting's width until it dies. Each new attempt adds as much.
        WIDTH: usize = 12;
        /// How often it may die at one obstacle.
        PATIENCE: u32 = 10;
        /// The cost of each slot's worth of waste, if the agenda takes the whole queue.
        LATENESS: f64 = 1.0;
        /// The longest stretch has twice the blueprint's mass, this many times the waste that is expected,
        MOST_WASTE: f64 = 2.5;
        /// and the mass of this many slots more.
        MORE_SLOTS: f64 = 10.0;
        /// The cost of wasting a slot's mass while making one.
        WASTE: f64 = 3.0;
        /// The cost of filling the room beside a slot that is hemmed in with loose buildings.
        LOOSE_MASS: f64 = 8.0;
        /// That many empty cells are room for the mass of a slot.
        CELLS_A_LOOSE_SLOT: usize = 10;
        /// The cost of each slot's worth of difficulty in filling one by a lower tile.
        BY_LOWER: f64 = 2.0;
        /// How many steps ahead loose buildings are kept out of the way.
        STEPS_AHEAD: usize = 3;
        /// The most that wide merges waste for each unit of mass made.
        MOST_BY_MERGES: f64 = 1.0;
        /// How often deaths at one obstacle double the width.
        MOST_DOUBLINGS: u32 = 2;
        /// A fitting keeps this share of the mass to come in reserve, up to two slots.
        RESERVE: f64 = 0.12;
        /// It has none for this many slots at the start, where waste is hard to place.
        FIRST_SLOTS: f64 = 4.0;
        /// The cost of going a slot without any reserve.
        SHORTAGE: f64 = 1.0;
        /// What a death adds to the cost of its way through the pacing.
        SETBACK: f64 = 60.0;
        /// The cost of each point by which a state lies outside the pacing's table.
        OFF_COURSE: f64 = 15.0;
        /// The cost of a loose building in the way of the next step, for each of its levels.
        BLOCKING: f64 = 0.5;
        /// It doubles when a tile of the slots' level is this near.
        URGENT_TILES: f64 = 6.0;
        /// The cost of each slot's worth of difficulty still to be taken back.
        DIFFICULTY: f64 = 0.5;
        /// The cost of the square of the number of loose buildings.
        CROWDING: f64 = 0.02;
        /// The cost of a loose building for each halving of the tiles that could make it,
        RARITY: f64 = 0.3;
        /// which count this much less for each further arm,
        EASE_OF_AN_ARM: f64 = 0.6;
        /// and for each doubling of the wait for the next.
        WAIT: f64 = 0.15;
        /// The cost of running out of loose buildings before a tile can fill a slot,
        STARVING: f64 = 2.5;
        /// The worth of the bombs in hand. It grows with the root of their number, and of the tiles to come.
        BOMBS_KEPT: f64 = 1.0;
        /// How many strata the mass of a slot spans.
        STRATA_A_SLOT: f64 = 4.0;
        /// The cost of being the last of a stratum.
        SPREAD: f64 = 3.0;
        /// How many of the ready steps are tried.
        MOST_EXITS: usize = 6;
        /// From this width on, three arms are followed at each merge, and not two.
        WIDTH_FOR_MORE_ARMS: usize = 100;
    }
    construct {
        /// The most cells that are sampled for one goal.
        MOST_SAMPLES: u32 = 1024;
        /// How many ready steps are looked at for one tile, at each level.
        CHOICES: usize = 24;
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
    line {
        /// How many stars may follow one another, except before the first tile.
        STARS_IN_A_ROW: usize = 2;
        /// How many cells are tried for a building that stays, or is bombed.
        NEW_PLACES: usize = 4;
        /// This many tiles at the start of a long queue are searched again, each time four times as widely,
        OPENING_TILES: usize = 150;
        /// up to this often.
        OPENING_TRIES: u32 = 3;
        /// The width of the first runs.
        NARROWEST: usize = 4;
        /// The width doubles after this many runs, or once they have taken a quarter of what was left.
        RUNS_PER_WIDTH: u64 = 48;
    }
    lookahead {
        /// The most tiles that it looks ahead.
        DEEPEST: usize = 15;
    }
}
