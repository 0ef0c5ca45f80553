//! Every tuned number of the searches for crowds. `cargo xtask arena ghosts --set GROUP.NAME=VALUE` tries another value,
//! and a stage's weight of 0 switches it off. Limits that follow from a data layout stay beside it.

gridwright_base::params! {
    makespan {
        /// Efforts are nodes for each cell of a plan. LaCAM thrashes in a maze of mostly bridges, so there it gets less.
        FIRST_LACAM_EFFORT: u64 = 40;
        FIRST_LACAM_EFFORT_IN_TREES: u64 = 5;
        FIRST_CIRCULATION_EFFORT: u64 = 200;
        FIRST_PUSH_AND_ROTATE_EFFORT: u64 = 80;
        FIRST_ROUND_EFFORT: u64 = 16;
        /// The weights of the stages. Circulation has its own while its plan is the best, and else Push and Rotate's.
        NEGOTIATION: f64 = 1;
        BOTTLENECKS: f64 = 0.2;
        JOINT: f64 = 0.5;
        SAT: f64 = 2;
        BFS: f64 = 8;
        CIRCULATION: f64 = 3;
        PUSH_AND_ROTATE: f64 = 0.25;
        /// While there is no plan: the weight of the direct methods, and LaCAM's share of each round.
        PLANLESS_DIRECT: f64 = 1;
        PLANLESS_LACAM_SHARE: f64 = 0.2;
        /// A plan is poor above this many times the bound, and a direct method competes up to so many times the best plan.
        POOR_GAP: f64 = 1.15;
        COMPETING_GAP: f64 = 2;
        /// The work on bottlenecks before the first round, as a share of it, and how many more each round examines.
        FIRST_BOTTLENECKS: f64 = 0.25;
        BOTTLENECKS_PER_ROUND: usize = 8;
        /// Above a small crowd the joint search and SAT keep a share of their weights, more if the bound lacks one step.
        SMALL_CROWD: usize = 32;
        LARGE_CROWD_SHARE: f64 = 0.03;
        LAST_STEP_SHARE: f64 = 0.25;
        /// SAT starts with so many agents, and takes at most so many.
        FIRST_SAT_AGENTS: usize = 4;
        MAX_ENTANGLED: usize = 64;
        /// The most joint positions of a puzzle that is searched breadth first.
        MAX_BFS_POSITIONS: usize = 4_000_000;
        /// An unsettled search leaves this effort for tidying, up to a share of the budget.
        TIDYING_EFFORT: u64 = 50;
        TIDYING_SHARE: f64 = 0.04;
        /// Tidying may take this share of the search's work, or so many nodes.
        MOST_TIDYING: f64 = 1.5;
        LEAST_TIDYING_NODES: u64 = 500_000;
    }
    lacam {
        /// How often a dead end sends the search back to the starts, in case an early choice was the cause.
        RESTART_CHANCE: f64 = 0.001;
    }
    push_and_rotate {
        /// How far from its route an agent may step aside.
        SIDING_DEPTH: u32 = 4;
        /// A crowd this large, on at most this share of the cells, first goes near its goals and is then sorted there.
        LEAST_RELAYED_AGENTS: usize = 100;
        RELAY_DENSITY: f64 = 0.2;
        /// Otherwise so many agents are compared for the next delivery, with up to so many random blockers added.
        DELIVERY_CANDIDATES: usize = 4;
        BLOCKER_NOISE: usize = 4;
        /// How many forks an agent backs past to let others out, before it swaps with each.
        MAX_RETREATS: usize = 3;
    }
    circulation {
        /// It needs so many agents, and so many open squares of 2 × 2, for each cell.
        CIRCULATION_DENSITY: f64 = 0.8;
        CIRCULATION_SQUARES: f64 = 0.4;
        /// The annealing sweeps for each step of the first attempt. A later one is planned to take a share of its turn.
        FIRST_SWEEPS: usize = 100;
        PLANNED_SHARE: f64 = 0.7;
        MAX_SWEEPS_GROWTH: f64 = 8;
        /// The first and last temperature, in units of the agents' root mean square distance.
        HOTTEST: f32 = 2;
        COLDEST: f32 = 0.2;
        /// Added to the mean square distance, so that the last steps are not frozen.
        WARMTH: f32 = 0.3;
        /// Blocks take over once a step gains less than this of the mean square distance, or of 1 if that is less.
        LEAST_CIRCULATION_GAIN: f64 = 0.15;
        /// In a block an agent costs its distance to this power. Below 2, the corners of a misplaced ring give way.
        BLOCK_COST_POWER: f32 = 1.5;
        /// How often cycles and blocks take turns before Push and Rotate does the rest.
        CIRCULATION_ALTERNATIONS: usize = 6;
    }
    negotiation {
        /// What a conflict costs where there is no history, in halves of a move, and what it adds to the history.
        PENALTY: u16 = 76;
        HEAD_ON_PENALTY: u16 = 200;
        HISTORY_RISE: u16 = 136;
        /// The share of the history that a review takes away.
        FADE: f64 = 0.04;
        /// The first review comes when one agent in so many is placed, and later ones after so many turns.
        FIRST_REVIEW_PARTS: usize = 5;
        REVIEW_TURNS_PER_AGENT: usize = 2;
        LEAST_REVIEW_TURNS: usize = 90;
        /// How many steps a new path may be from the old one, at the first try and at the second. In a maze of
        /// corridors an agent may have to wait that long for a gap.
        SHORT_WINDOW: usize = 26;
        LONG_WINDOW: usize = 400;
        /// How many cells it may be from it: at those tries, and at a third, which comes with this chance.
        NARROW_RADIUS: u16 = 2;
        WIDE_RADIUS: u16 = 30;
        WIDE_CHANCE: f64 = 0.15;
        /// Each meeting of two agents, past the free ones, adds a surcharge to the history along the other's path.
        FREE_MEETINGS: u16 = 2;
        SURCHARGE: u16 = 96;
        MAX_SURCHARGE: u16 = 1024;
        /// How many of the latest conflicts are remembered, to choose agents for the exact searches.
        REMEMBERED_CONFLICTS: usize = 2048;
        /// A thread is worth its copy of the negotiation if so many turns are waiting for it.
        LEAST_SHARED_TURNS: usize = 40;
        /// Where a run must repeat, a thread learns of another's turn so many nodes later.
        UPDATE_LAG: u64 = 5000;
    }
    flow {
        /// For a cell that one agent enters at every step, the costs of waiting on it, going against it and crossing it.
        WAITING: u32 = 38;
        AGAINST: u32 = 32;
        ACROSS: u32 = 11;
        MOST: u32 = 200;
    }
    horizon {
        /// A round reroutes as many agents as there are, or this many.
        LEAST_TURNS: usize = 50;
        /// How many rounds without progress the main negotiation sits out, for each unit of patience.
        ROUNDS_BEFORE_RISE: usize = 8;
        ROUNDS_BEFORE_RESTART: usize = 60;
        /// A round makes progress if it ends one in so many of the conflicts.
        PROGRESS_PARTS: usize = 8;
        /// While the best plan is longer by one part in so many, a round is slow if it leaves this share of them.
        WIDE_GAP_PARTS: usize = 4;
        SLOW_ROUND: f64 = 0.3;
        /// The main horizon rises by one part in so many of its gap to the best plan, and at most of itself.
        RISE_PARTS: usize = 3;
        MAX_RISE_PARTS: usize = 8;
        /// The first negotiation starts from the best plan if at most one agent in so many is late in it.
        LATE_PARTS: usize = 8;
        /// A probe rises by at least one part in so many of its gap, and by a step more for so many earlier rises.
        PROBE_PARTS: usize = 8;
        RISES_PER_STEP: usize = 4;
        MAX_PROBE_RISES: usize = 40;
        PROBE_TURNS_PER_CONFLICT: usize = 4;
        MAIN_WORK_PER_PROBING: u64 = 3;
        /// About the most conflicts that one more step ends.
        CONFLICTS_PER_STEP: usize = 64;
    }
    tidy {
        /// Up to this many agents get a neighbourhood search too, of this effort for each step of their sum.
        FEW_AGENTS: usize = 64;
        LNS_EFFORT: u64 = 20;
        /// For more: how far, in cells and in steps, a new path may be from the old one.
        RADIUS: u16 = 4;
        WINDOW: usize = 100;
        /// The cost, in moves, of crossing a goal whose owner could be home.
        TRESPASS: u16 = 8;
        /// A thread needs so many agents in all, and takes so many at a time.
        AGENTS_PER_THREAD: usize = 100;
        BATCH_PER_THREAD: usize = 8;
        /// A crowd is tidied in stints of this share of its effort, until one, or a pass, saves less than this share.
        STINT_SHARE: f64 = 0.2;
        LEAST_GAIN: f64 = 0.012;
    }
    sum_of_costs {
        /// The weights of the stages. LNS has the larger one while no annealing has come to a legal plan.
        ANNEALING: f64 = 1;
        LNS: f64 = 0.02;
        SOLE_LNS: f64 = 0.1;
        JOINT: f64 = 3;
        LAZY_CBS: f64 = 1;
        LAGRANGIAN: f64 = 1;
        /// Those of the last two are multiplied by one of these: where a proof is in sight, for another small delay,
        /// for the method that suits a large delay, and for the one that does not.
        CLOSING: f64 = 3;
        SMALL: f64 = 0.4;
        LEADING: f64 = 0.18;
        TRAILING: f64 = 0.02;
        /// A delay below this is small: it is worth trying to prove.
        SMALL_DELAY: u32 = 200;
        /// A proof is in sight if the gap is at most this, plus this many times what the cores gained in their last turn.
        CLOSE_GAP: u32 = 3;
        CLOSE_TURNS: u32 = 2;
        /// With less delay than this for each agent, conflicts are far apart, and cores suit them better than prices.
        SPARSE_DELAY: f64 = 2.5;
        /// Efforts are nodes for each step of the distances. The rounds before the last get a share of the budget.
        FIRST_ROUND_EFFORT: u64 = 16;
        GROWTH: u64 = 4;
        EARLY_SHARE: f64 = 0.05;
        /// The most of a turn that goes to legalising an annealing that was cut short.
        FINISHING_SHARE: f64 = 0.3;
        /// The search leaves this effort for tidying, up to a share of the budget.
        TIDYING_EFFORT: u64 = 10;
        TIDYING_SHARE: f64 = 0.02;
        /// With fewer agents to a thread, too many would move without seeing one another.
        AGENTS_PER_THREAD: usize = 40;
        /// What the prices of a certificate get at least, once the search is over.
        CERTIFYING_NODES: u64 = 2_000_000;
    }
    annealing {
        /// The penalty for a conflict, in steps of delay: at first, and the least and the most that it is steered to.
        FIRST_PENALTY: f64 = 0.3;
        LEAST_PENALTY: f64 = 0.1;
        MAX_PENALTY: f64 = 100;
        /// Meeting an agent head on, and crossing a parked one, cost so many penalties.
        HEAD_ON_PENALTY: f64 = 1.8;
        TRESPASS_PENALTY: f64 = 1.2;
        /// How often a cell's history is due from everybody on it, and for each conflict there.
        HISTORY_WEIGHT: f64 = 1.7;
        CONFLICT_HISTORY_WEIGHT: f64 = 5;
        /// The share of the penalty that a conflict adds at its own time, and the share of that at the times beside it.
        RISE: f64 = 0.075;
        RISE_BESIDE: f64 = 0.6;
        /// The share that a round takes away: where nobody stands, and where somebody does.
        VACANT_FADE: f64 = 0.12;
        OCCUPIED_FADE: f64 = 0.025;
        /// The share of those that is left at the end of an annealing.
        LAST_FADING: f64 = 0.4;
        /// The chance that an agent without a conflict is rerouted; while legalising, at most so many for each conflict.
        IDLE_SHARE: f64 = 0.3;
        LEGALISING_IDLE_SHARE: f64 = 0.04;
        IDLE_PER_CONFLICT: f64 = 0.3;
        /// A new path is expected to pay what the old one does at each step, up to this share of the penalty.
        EXPECTED_TOLL: f64 = 0.15;
        /// The chance that a path which is no cheaper than the old one is taken.
        TIE_CHANCE: f64 = 0.5;
        /// Routes that are longer than the shortest by this much are always looked at.
        DETOUR: usize = 8;
        /// It aims first at this share of the conflicts that shortest paths have, and last at this number of them.
        FIRST_CONFLICT_SHARE: f64 = 0.45;
        LAST_CONFLICTS: f64 = 1.2;
        /// A round multiplies the penalty by the excess of conflicts to this power, plus this times its share of the time.
        GAIN: f64 = 0.1;
        HURRIED_GAIN: f64 = 4;
        /// It leaves this share of the budget for legalising, or this many rounds.
        LEGALISING_SHARE: f64 = 0.07;
        LEGALISING_ROUNDS: f64 = 3;
        /// It leaves this many times what that took last, up to this share; and all of that share the first time.
        LEGALISING_MARGIN: f64 = 1.5;
        MAX_LEGALISING_SHARE: f64 = 0.45;
        /// The least by which a round of legalising multiplies the penalty.
        LEGALISING_GROWTH: f64 = 1.08;
        /// It gives up once it has had no fewer conflicts for this share of all the work that it did before.
        PATIENCE: f64 = 1;
        /// A thread sends an update after this many nodes. Where a run must repeat, it is taken in so many later.
        UPDATE_WORK: u64 = 200;
        UPDATE_LAG: u64 = 600;
    }
    lns {
        /// The most agents that make way for a late one.
        BLOCKERS: usize = 8;
    }
    lagrangian {
        /// The steps that a unit of excess demand adds to a price, at the start of a turn and at its end.
        FIRST_RATE: f64 = 0.5;
        LAST_RATE: f64 = 0.008;
        /// The share of that for an edge, whose conflicts are in two cliques; and the most excess that counts.
        EDGE_RATE_SHARE: f32 = 0.5;
        MAX_EXCESS: f32 = 3;
        /// The share of it for a cut. Cuts come only after this many iterations, and up to this delay for each agent.
        CUT_RATE_SHARE: f32 = 0.4;
        ITERATIONS_BEFORE_CUTS: usize = 250;
        MAX_CUT_DELAY: f64 = 10;
        /// A turn of fewer iterations starts at a lower rate. One takes about this much for each step of the distances.
        FULL_TURN_ITERATIONS: f64 = 60;
        ITERATION_EFFORT: f64 = 5;
        /// After this many iterations, a turn starts at a third of the rate.
        SETTLING_ITERATIONS: f64 = 200;
        /// The share of the earlier excess demand that an iteration keeps.
        MOMENTUM: f64 = 0.75;
    }
    lazy_cbs {
        /// The dead ends between restarts, at the least; and those that a try at a smaller core may take.
        RESTART_CONFLICTS: u64 = 100;
        SHRINKING_CONFLICTS: u64 = 30;
        /// The most agents in a group, the other groups that one tries to join in a turn, and the dead ends of a try.
        LARGEST_GROUP: usize = 64;
        GROUP_TRIES: usize = 6;
        GROUP_CONFLICTS: u64 = 30;
    }
    joint {
        /// For the sum of costs it takes so many agents, or more if they have no more arrangements than this.
        FEW_AGENTS: usize = 3;
        MAX_ARRANGEMENTS: usize = 100_000_000;
        /// It works out the delays of pairs once it has met a state for every so many entries of their tables.
        PAIR_ENTRIES_A_STATE: u64 = 16;
    }
}
