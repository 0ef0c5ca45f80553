//! The tuned numbers of the search for crowds. Limits that follow from a data layout stay beside it.

use std::time::Duration;

// Efforts, in units of about the cells of a plan: the agents times the bound.

/// For LaCAM's first try. It thrashes in a maze of mostly bridges, so there it gets less.
pub(crate) const FIRST_LACAM_EFFORT: u64 = 40;
pub(crate) const FIRST_LACAM_EFFORT_IN_TREES: u64 = 5;
/// For the first circulation, and the first construction.
pub(crate) const FIRST_CIRCULATION_EFFORT: u64 = 100;
pub(crate) const FIRST_CONSTRUCTION_EFFORT: u64 = 40;
/// For the first round's negotiation.
pub(crate) const FIRST_ROUND_EFFORT: u64 = 16;

// Sharing the budget.

/// A plan is poor above this many times the bound, and far off above the second.
pub(crate) const POOR_GAP: f64 = 1.15;
pub(crate) const FAR_GAP: f64 = 2.0;
/// The work of the direct methods for each unit of negotiation: while there is no plan, while the best is a
/// poor circulation, and while it is otherwise poor.
pub(crate) const PLANLESS_DIRECT_SHARE: f64 = 1.0;
pub(crate) const LEADING_DIRECT_SHARE: f64 = 3.0;
pub(crate) const TRAILING_DIRECT_SHARE: f64 = 0.25;
/// Likewise for LaCAM while there is no plan, and for bottlenecks: before the first round, and after each.
pub(crate) const PLANLESS_LACAM_SHARE: f64 = 0.5;
pub(crate) const FIRST_BOTTLENECK_SHARE: f64 = 0.25;
pub(crate) const BOTTLENECK_SHARE: f64 = 1.0 / 16.0;
/// Likewise for the exact searches: a joint search, one that can list every position, and SAT.
pub(crate) const JOINT_SHARE: f64 = 0.5;
pub(crate) const EXHAUSTING_SHARE: f64 = 8.0;
pub(crate) const SAT_SHARE: f64 = 2.0;
/// What is left of those shares unless the crowd is small. It is more if the bound lacks only one step.
pub(crate) const LAST_STEP_CULPRIT_SHARE: f64 = 0.25;
pub(crate) const CULPRIT_SHARE: f64 = 1.0 / 32.0;
/// SAT starts with so many of the culprits.
pub(crate) const FIRST_SAT_AGENTS: usize = 4;
/// A round of fewer nodes than this is over before a thread has started.
pub(crate) const LEAST_PARALLEL_NODES: u64 = 100_000;
/// From this many cells in a plan, threads share one negotiation. Below it each has its own.
pub(crate) const LEAST_SHARED_CELLS: u64 = 100_000;
/// How many more bottlenecks each round examines.
pub(crate) const BOTTLENECKS_PER_ROUND: usize = 8;
/// Up to this many agents, it is usually a few of them that hold up the rest.
pub(crate) const SMALL_CROWD: usize = 32;
pub(crate) const MAX_CULPRITS: usize = 64;
/// The share of the budget that an unsettled search leaves for tidying its plan.
pub(crate) const TIDYING_SHARE: f64 = 0.04;
/// Tidying may take half as much work as the search did, or this many nodes.
pub(crate) const LEAST_TIDYING_NODES: u64 = 500_000;
/// A plan whose table would need more memory than this is not tidied: little would be done in the time.
pub(crate) const MAX_TIDYING_MEMORY: u64 = 4 << 30;
/// What is kept back for writing each cell of the plan.
pub(crate) const WRITING_TIME_PER_CELL: Duration = Duration::from_nanos(40);

// LaCAM.

/// How often a dead end sends the search back to the starts, in case an early choice was the cause.
pub(crate) const RESTART_CHANCE: f64 = 0.001;

// Construction.

/// How far from its route an agent may step aside.
pub(crate) const SIDING_DEPTH: u32 = 4;
/// A crowd this large, on at most this share of the cells, first goes near its goals and is then sorted there.
pub(crate) const LEAST_RELAYED_AGENTS: usize = 100;
pub(crate) const RELAY_DENSITY: f64 = 0.35;
/// Otherwise so many agents are compared for the next delivery, with a random count of blockers below this added.
pub(crate) const DELIVERY_CANDIDATES: usize = 4;
pub(crate) const BLOCKER_NOISE: usize = 4;
/// How many forks an agent backs past to let others out, before it swaps with each.
pub(crate) const MAX_RETREATS: usize = 3;

// Circulation.

/// It needs so many agents, and so many open squares of 2 × 2, for each cell.
pub(crate) const CIRCULATION_DENSITY: f64 = 0.8;
pub(crate) const CIRCULATION_SQUARES: f64 = 0.4;
/// The annealing sweeps for each step of the first attempt, and the factor from each attempt to the next.
pub(crate) const FIRST_SWEEPS: usize = 100;
pub(crate) const SWEEPS_GROWTH: usize = 3;
/// The first and last temperature, in units of the agents' root mean square distance.
pub(crate) const HOTTEST: f32 = 2.0;
pub(crate) const COLDEST: f32 = 0.2;
/// Added to the mean square distance, so that the last steps are not frozen.
pub(crate) const WARMTH: f32 = 0.3;
/// Blocks take over once a step gains less than this of the mean square distance, or of 1 if that is less.
pub(crate) const LEAST_CIRCULATION_GAIN: f64 = 0.15;
/// In a block an agent costs its distance to this power. Below 2, the corners of a misplaced ring give way.
pub(crate) const BLOCK_COST_POWER: f32 = 1.5;
/// How often cycles and blocks take turns before the rest is constructed.
pub(crate) const CIRCULATION_ALTERNATIONS: usize = 6;

// Negotiation.

/// What a conflict costs where there is no history, and how much it adds to the history cost.
pub(crate) const PENALTY: u16 = 64;
pub(crate) const HISTORY_RISE: u16 = 16;
/// History costs lose one part in 2 to these powers: at each review, and when one is high.
pub(crate) const SLOW_FADE: u32 = 6;
pub(crate) const QUICK_FADE: u32 = 3;
pub(crate) const LEAST_REVIEW_TURNS: usize = 200;
/// How far, in cells and in steps, a new path may be from the old one.
pub(crate) const REROUTING_RADIUS: u16 = 5;
pub(crate) const REROUTING_DELAY: usize = 400;
/// The same, one after another, for a path whose region is too large to sweep.
pub(crate) const NARROWER_BANDS: [(u16, usize); 2] = [(REROUTING_RADIUS, 100), (1, 7)];
/// By how many steps a new path may beat the old one's moves without its waits: room for short cuts.
pub(crate) const SHORT_CUT: usize = 8;
/// The first review comes when one agent in so many is placed, and later ones after so many turns an agent.
pub(crate) const FIRST_REVIEW_PARTS: usize = 3;
pub(crate) const REVIEW_TURNS_PER_AGENT: usize = 2;
/// How many moves longer than the shortest a route may be in a wide search.
pub(crate) const WIDE_DETOUR: usize = 30;
/// How many of the latest conflicts are remembered, to choose agents for the exact searches.
pub(crate) const REMEMBERED_CONFLICTS: usize = 2048;
/// The flow cost of any move. Then, for a cell that one agent enters at every step, those of waiting on it, of
/// going against it and of crossing it.
pub(crate) const FLOW_MOVE: u32 = 2;
pub(crate) const FLOW_IN_THE_WAY: u32 = 32;
pub(crate) const FLOW_AGAINST: u32 = 64;
pub(crate) const FLOW_ACROSS: u32 = 16;
pub(crate) const MAX_FLOW_COST: u32 = 200;
/// What a move in the left lane costs more, until the first review.
pub(crate) const FLOW_ON_THE_LEFT: u16 = 3;
/// How many rivals each agent remembers.
pub(crate) const REMEMBERED_RIVALS: usize = 4;
/// Each clash past those forgiven adds a surcharge to the history costs along the rival's path.
pub(crate) const FORGIVEN_CLASHES: u16 = 2;
pub(crate) const SURCHARGE: u16 = 8;
pub(crate) const MAX_SURCHARGE: u16 = 128;

// The horizon.

/// A round reroutes as many agents as there are, or this many.
pub(crate) const LEAST_TURNS: usize = 50;
/// How many rounds without progress the main negotiation sits out, for each unit of patience.
pub(crate) const ROUNDS_BEFORE_RISE: usize = 8;
pub(crate) const ROUNDS_BEFORE_RESTART: usize = 60;
/// The same for a short run, and how many of those come before each long one.
pub(crate) const ROUNDS_OF_SHORT_RUN: usize = 4;
pub(crate) const SHORT_RUNS: usize = 4;
/// A round makes progress if it ends one in so many of the conflicts.
pub(crate) const PROGRESS_PARTS: usize = 8;
/// While the best plan is longer than the horizon by one part in so many, a round is slow if it leaves this share
/// of the conflicts.
pub(crate) const WIDE_GAP_PARTS: usize = 4;
pub(crate) const SLOW_ROUND: f64 = 0.3;
/// The main horizon rises by one part in so many of its gap to the best plan, and at most of itself.
pub(crate) const RISE_PARTS: usize = 3;
pub(crate) const MAX_RISE_PARTS: usize = 8;
/// The first negotiation starts from the best plan if at most one agent in so many is late in it.
pub(crate) const LATE_PARTS: usize = 8;
/// A probe rises by at least one part in so many of its gap, and by a step more for so many setbacks.
pub(crate) const PROBE_PARTS: usize = 8;
pub(crate) const SETBACKS_PER_STEP: usize = 4;
pub(crate) const PROBE_TURNS_PER_CONFLICT: usize = 4;
/// About the most conflicts that one more step ends.
pub(crate) const CONFLICTS_PER_STEP: usize = 64;
pub(crate) const MAIN_WORK_PER_PROBING: u64 = 3;
pub(crate) const MAX_PROBE_SETBACKS: usize = 40;
/// From above, the first cut is one part in so many of the gap. A cut that takes at most the quick number of
/// rounds is doubled next time, and one that takes the slow number is halved.
pub(crate) const FIRST_CUT_PARTS: usize = 32;
pub(crate) const QUICK_CUT_ROUNDS: usize = 1;
pub(crate) const SLOW_CUT_ROUNDS: usize = 4;

// Tidying.

/// The cost, in moves, of crossing a goal whose owner could be home.
pub(crate) const TRESPASS: u16 = 8;
/// How far, in cells and in steps, a new path may be from the old one.
pub(crate) const TIDYING_RADIUS: u16 = 4;
pub(crate) const TIDYING_DELAY: usize = 40;
/// How many agents each thread takes at once.
pub(crate) const TIDIED_PER_THREAD: usize = 4;
/// Passes end once one saves less than one in this many of the steps that agents spend on the way.
pub(crate) const WORTHWHILE_TIDYING: usize = 40;
