//! Every tuned number of the search for the sum of costs. Penalties are in steps of delay, and efforts in nodes.
//! They were tuned on generated scenarios of the MovingAI maps.

// What a path pays in a negotiation.

/// The penalty for a conflict when an annealing begins, and the least and the most that it is steered to.
pub const FIRST_PENALTY: f64 = 0.25;
pub const LEAST_PENALTY: f64 = 0.1;
pub const MAX_PENALTY: f64 = 100.0;
/// Crossing a parked agent costs this many penalties.
pub const TRESPASS_PENALTY: f64 = 1.5;
/// How often a cell's history is due from everybody on it, and for each conflict there.
pub const HISTORY_WEIGHT: f64 = 1.7;
pub const CONFLICT_HISTORY_WEIGHT: f64 = 5.0;

// How the history changes.

/// The share of the penalty that a conflict adds at its own time, and the share of that at the times beside it.
pub const RISE: f64 = 0.08;
pub const RISE_BESIDE: f64 = 0.6;
/// What a conflict with a parked agent adds to all later conflicts on its goal, in rises.
pub const GOAL_RISE: f64 = 1.8;
/// The share that a round takes away: where nobody stands, where somebody does, and from a goal.
pub const VACANT_FADE: f64 = 0.14;
pub const OCCUPIED_FADE: f64 = 0.003;
pub const GOAL_FADE: f64 = 0.04;
/// The share of those that is left at the end of an annealing.
pub const LAST_FADING: f64 = 0.4;

// Who is rerouted, and where.

/// The chance for an agent without a conflict: while annealing, and at most while pressing for a legal plan.
pub const IDLE_SHARE: f64 = 0.3;
pub const PRESSING_IDLE_SHARE: f64 = 0.04;
/// The most such agents for each conflict, while pressing.
pub const IDLE_PER_CONFLICT: f64 = 0.3;
/// An agent first seeks to be rid of its conflicts for this many steps.
pub const MODEST_DELAY: u16 = 8;
/// The chance that a path which is no cheaper than the old one is taken.
pub const TIE_CHANCE: f64 = 0.6;
/// Routes that are longer than the shortest by this much are always looked at.
pub const DETOUR: usize = 8;

// The schedule of an annealing.

/// It aims first at this share of the conflicts that shortest paths have, and last at this number of them.
pub const FIRST_CONFLICT_SHARE: f64 = 0.55;
pub const LAST_CONFLICTS: f64 = 2.0;
/// A round multiplies the penalty by the excess of conflicts to this power, plus this times its share of the time.
pub const GAIN: f64 = 0.1;
pub const HURRIED_GAIN: f64 = 3.0;
/// It leaves this share of the budget for pressing, or this many rounds.
pub const PRESSING_SHARE: f64 = 0.12;
pub const PRESSING_ROUNDS: f64 = 3.0;
/// It leaves this many times what the last pressing took, up to this share; and all of that share the first time.
pub const PRESSING_MARGIN: f64 = 1.5;
pub const MAX_PRESSING_SHARE: f64 = 0.45;
/// It gives up once it has pressed, with no fewer conflicts, for this share of all the work that it did before.
pub const PATIENCE: f64 = 1.0;
/// The least by which a round of pressing multiplies the penalty.
pub const PRESSING_GROWTH: f64 = 1.1;
/// The most of its work that goes to fusing paths which are not yet legal.
pub const FUSING_SHARE: f64 = 0.05;

// Threads of a negotiation.

/// They exchange their paths this often in a round, but only after this much work each.
pub const BATCHES: u64 = 6;
pub const LEAST_BATCH: u64 = 4_000;
/// With fewer agents to a thread, too many would move without seeing one another.
pub const AGENTS_PER_THREAD: usize = 40;

// Neighbourhood search.

/// The most agents that make way for a late one.
pub const BLOCKERS: usize = 8;
/// The effort that a plan for the makespan gets, for each step of its sum.
pub const TIDYING_EFFORT: u64 = 20;

// The Lagrangian bound.

/// The steps that a unit of excess demand adds to a price, at the start of a turn and at its end.
pub const FIRST_RATE: f64 = 0.5;
pub const LAST_RATE: f64 = 0.008;
/// The share of that for an edge, whose conflicts are in two cliques; and the most excess that counts.
pub const EDGE_RATE_SHARE: f32 = 0.5;
pub const MAX_EXCESS: f32 = 3.0;
/// The share of it for a cut. Cuts slow an iteration, so they come only after this many, and up to this delay for each
/// agent.
pub const CUT_RATE_SHARE: f32 = 0.4;
pub const ITERATIONS_BEFORE_CUTS: usize = 250;
pub const MAX_CUT_DELAY: f64 = 10.0;
/// A turn of fewer iterations starts at a lower rate.
pub const FULL_TURN_ITERATIONS: f64 = 60.0;
/// An iteration takes about this much work for each step of the distances.
pub const ITERATION_EFFORT: f64 = 5.0;
/// After this many iterations, a turn starts at a third of the rate.
pub const SETTLING_ITERATIONS: f64 = 200.0;
/// The share of the earlier excess demand that an iteration keeps.
pub const MOMENTUM: f64 = 0.75;

// The search for cores.

/// The dead ends between restarts, at the least; and those that a try at a smaller core may take.
pub const RESTART_CONFLICTS: u64 = 100;
pub const SHRINKING_CONFLICTS: u64 = 30;
/// The most agents in a group, the other groups that one tries to join in a turn, and the dead ends of such a try.
pub const LARGEST_GROUP: usize = 64;
pub const GROUP_TRIES: usize = 6;
pub const GROUP_CONFLICTS: u64 = 30;

// The joint search.

/// It works out the delays of pairs once it has met a state for every so many entries of their tables.
pub const PAIR_ENTRIES_A_STATE: u64 = 16;

// The portfolio.

/// The first annealing's effort for each step of the distances, and the growth from round to round.
pub const FIRST_EFFORT: f64 = 6.0;
pub const GROWTH: f64 = 4.0;
/// A round is the last if less than this many times its effort is left.
pub const LAST_ROUND: f64 = 12.0;
/// With less than this many times the first effort in all, there is time for one annealing only.
pub const ONLY_ANNEALING: f64 = 30.0;
/// A delay below this is small: it is worth trying to prove, and several annealings beat a single one.
pub const SMALL_DELAY: i64 = 200;
/// The most effort of one of those, for each step of the distances.
pub const SHORT_ANNEALING: f64 = 100.0;
/// The provers' work for each unit of annealing: where a proof is in sight, for another small delay, for the method
/// that suits a large one, and for the one that does not.
pub const CLOSING_WEIGHT: f64 = 3.0;
pub const SMALL_WEIGHT: f64 = 0.4;
pub const LEADING_WEIGHT: f64 = 0.25;
pub const TRAILING_WEIGHT: f64 = 0.02;
/// A proof is in sight if the gap is at most this, plus this many times what the cores gained in their last turn.
pub const CLOSE_GAP: i64 = 3;
pub const CLOSE_TURNS: i64 = 2;
/// With less delay than this for each agent, conflicts are far apart, and cores suit them better than prices.
pub const SPARSE_DELAY: f64 = 2.5;
/// They do so too where the prices would get fewer iterations than this.
pub const LEAST_ITERATIONS: f64 = 30.0;
/// What the prices of a certificate get at least, once the search is over.
pub const CERTIFYING_EFFORT: u64 = 2_000_000;
