//! Whether there is any plan, in about linear time.
//!
//! Agents can change their order only at a *hub*: on a cycle, where they rotate, or at a junction with free
//! cells on two of its sides. To get from one hub to the next, an agent needs a free cell for each step of
//! the corridor between them, and one more for each end that is a junction. So each agent has a *range* that
//! no move changes: a set of linked hubs, or a stretch of one corridor with a fixed number of agents on each
//! side. An agent whose start and goal give different ranges proves that there is no plan. So does a change
//! of order on a cycle that nobody can leave. Every other puzzle has a plan (Yu and Rus, "Pebble Motion on
//! Graphs with Rotations", 2014), though nothing here relies on that.

use gridwright_base::{Proof, ProofKind};

use crate::graph::{Bridges, Corridor, Instance, Node, Rank};

/// The proof that the puzzle has no plan, if it has none.
pub(crate) fn refute(instance: &Instance, bridges: &Bridges) -> Option<Proof> {
    let root = |node: Node| bridges.place(bridges.rank(node)).root;
    let mut ends = instance.starts.iter().zip(&instance.goals).enumerate();
    if let Some((agent, (&start, &goal))) = ends.find(|&(_, (&start, &goal))| root(start) != root(goal)) {
        let cells = [start, goal].map(|node| instance.graph.cell(node));
        let [start, goal] = [start, goal].map(|node| instance.graph.place(node));
        let text = format!("walls part agent {agent} at {start} from its goal {goal}");
        return Some(ProofKind::WalledOff.because(text).agents([agent]).cells(cells));
    }
    let analysis = Analysis::new(instance, bridges);
    (0..instance.agent_count())
        .find_map(|agent| analysis.confinement(agent))
        .or_else(|| analysis.ring_out_of_order())
}

#[derive(Clone, Copy)]
enum Range {
    /// The first cell of a set of linked hubs.
    Hubs(Rank),
    /// The corridor, and how many more free cells lie above the agent than steps to the top.
    Corridor(Corridor, i64),
    /// A cell off every cycle, in a component without a free cell.
    Cell(Rank),
}

/// The ranks on which the agents stand, in order.
struct Occupied(Vec<Rank>);

impl Occupied {
    fn new(nodes: &[Node], bridges: &Bridges) -> Self {
        let mut ranks: Vec<Rank> = nodes.iter().map(|&node| bridges.rank(node)).collect();
        ranks.sort_unstable();
        Self(ranks)
    }

    fn free_in(&self, ranks: std::ops::Range<Rank>) -> u32 {
        let before = |end: Rank| self.0.partition_point(|&rank| rank < end) as u32;
        (ranks.end - ranks.start) - (before(ranks.end) - before(ranks.start))
    }
}

struct Analysis<'a> {
    instance: &'a Instance,
    bridges: &'a Bridges,
    at_start: Occupied,
    at_goal: Occupied,
    /// For each hub, the first of the hubs that it is linked to.
    leaders: Vec<Rank>,
}

impl<'a> Analysis<'a> {
    fn new(instance: &'a Instance, bridges: &'a Bridges) -> Self {
        let [at_start, at_goal] =
            [&instance.starts, &instance.goals].map(|nodes| Occupied::new(nodes, bridges));
        let mut analysis = Self { instance, bridges, at_start, at_goal, leaders: Vec::new() };
        for rank in 0..bridges.places.len() as Rank {
            let link = match bridges.hangs_by_bridge(rank) {
                true => analysis.hub_linked_above(rank),
                false => Some(bridges.place(rank).parent).filter(|&parent| parent != rank),
            };
            analysis.leaders.push(link.map_or(rank, |link| analysis.leaders[link as usize]));
        }
        analysis
    }

    fn hub_linked_above(&self, rank: Rank) -> Option<Rank> {
        let toll = self.hub_toll(rank)?;
        let corridor = self.bridges.corridor_above(rank);
        let needed = corridor.length() + toll + self.hub_toll(corridor.top)?;
        (self.free_around(rank) >= needed).then_some(corridor.top)
    }

    /// The free cells that an agent on this cell needs ahead of it to use it as a hub; `None` if it is no hub.
    fn hub_toll(&self, rank: Rank) -> Option<u32> {
        let place = self.bridges.place(rank);
        if place.is_on_cycle { Some(0) } else { (self.instance.graph.degree(place.node) > 2).then_some(1) }
    }

    /// The number of free cells in the cell's component.
    fn free_around(&self, rank: Rank) -> u32 {
        self.at_start.free_in(self.bridges.subtree(self.bridges.place(rank).root))
    }

    fn range(&self, node: Node, occupied: &Occupied) -> Range {
        let (bridges, rank) = (self.bridges, self.bridges.rank(node));
        let hubs = |hub: Rank| Range::Hubs(self.leaders[hub as usize]);
        if bridges.place(rank).is_on_cycle {
            return hubs(rank);
        }
        let free = self.free_around(rank);
        let free_below = |rank: Rank| occupied.free_in(bridges.subtree(rank));
        let has_room =
            |&side: &Rank| if side > rank { free_below(side) > 0 } else { free_below(rank) < free };
        let mut roomy_sides =
            self.instance.graph.neighbours(node).map(|side| bridges.rank(side)).filter(has_room);
        let Some(side) = roomy_sides.next() else { return Range::Cell(rank) };
        if self.hub_toll(rank).is_some() && roomy_sides.next().is_some() {
            return hubs(rank);
        }
        let corridor = bridges.corridor_above(side.max(rank));
        let depth = (rank + 1).saturating_sub(corridor.first);
        let below = free_below(rank.max(corridor.first));
        let ends = [(corridor.top, depth, free - below), (corridor.bottom, corridor.length() - depth, below)];
        let reached = ends
            .iter()
            .find(|&&(end, steps, room)| self.hub_toll(end).is_some_and(|toll| room >= steps + toll));
        reached.map_or(Range::Corridor(corridor, i64::from(free - below) - i64::from(depth)), |&(end, ..)| {
            hubs(end)
        })
    }

    fn confinement(&self, agent: usize) -> Option<Proof> {
        let (start, goal) = (self.instance.starts[agent], self.instance.goals[agent]);
        let name = |corridor| self.bridges.name(&self.instance.graph, corridor);
        let from = self.range(start, &self.at_start);
        let mut agents = vec![agent];
        let why = match (from, self.range(goal, &self.at_goal)) {
            (Range::Hubs(a), Range::Hubs(b)) | (Range::Cell(a), Range::Cell(b)) if a == b => return None,
            (Range::Corridor(a, lead), Range::Corridor(b, wanted)) if a.first == b.first => {
                let other = (lead != wanted).then(|| self.overtaken(agent, a))??;
                agents.push(other);
                format!("it would have to pass agent {other}, but it cannot leave {}", name(a))
            }
            (Range::Cell(_), _) => "no cell is free, and it stands on no cycle".to_owned(),
            (Range::Corridor(corridor, _), _) => {
                format!("too few cells are free for it to get out of {}", name(corridor))
            }
            (_, Range::Corridor(corridor, _)) => {
                format!("too few cells are free for it to get that far into {}", name(corridor))
            }
            (Range::Hubs(_), _) => {
                let free = self.free_around(self.bridges.rank(start));
                format!(
                    "the free cells, {free} in all, are too few for it to get through the corridors between"
                )
            }
        };
        let cells = [start, goal].map(|node| self.instance.graph.cell(node));
        let [start, goal] = [start, goal].map(|node| self.instance.graph.place(node));
        let text = format!("agent {agent} cannot get from {start} to {goal}: {why}");
        Some(ProofKind::Confined.because(text).agents(agents).cells(cells))
    }

    /// An agent that begins on one side of `agent` in `corridor`, and ends on the other.
    fn overtaken(&self, agent: usize, corridor: Corridor) -> Option<usize> {
        let is_below = |nodes: &[Node], other: usize| {
            let [own, other] = [agent, other].map(|agent| self.bridges.rank(nodes[agent]));
            other == own || self.bridges.subtree(own.max(corridor.first)).contains(&other)
        };
        let Instance { starts, goals, .. } = self.instance;
        (0..starts.len()).find(|&other| is_below(starts, other) != is_below(goals, other))
    }

    /// Looks at each lone cycle that is a whole component, or whose component has no free cell.
    fn ring_out_of_order(&self) -> Option<Proof> {
        let bridges = self.bridges;
        let mut cycles = vec![0u8; bridges.places.len()];
        for (place, &leader) in bridges.places.iter().zip(&self.leaders) {
            cycles[leader as usize] = cycles[leader as usize].saturating_add(place.closes);
        }
        let has_no_way_off = |rank: Rank| {
            let root = bridges.place(rank).root;
            self.free_around(rank) == 0 || self.instance.graph.degree(bridges.place(root).node) == 2
        };
        let mut riders: Vec<(Rank, Rank, usize)> = (self.instance.starts.iter().enumerate())
            .map(|(agent, &start)| (self.leaders[bridges.rank(start) as usize], bridges.rank(start), agent))
            .filter(|&(leader, rank, _)| cycles[leader as usize] == 1 && has_no_way_off(rank))
            .collect();
        riders.sort_unstable();
        riders.chunk_by(|a, b| a.0 == b.0).find_map(|ring| {
            let goal = |index: usize| bridges.rank(self.instance.goals[ring[index].2]);
            let is_in_turn =
                |a: Rank, b: Rank, c: Rank| u8::from(a < b) + u8::from(b < c) + u8::from(c < a) == 2;
            let index = (2..ring.len()).find(|&index| !is_in_turn(goal(0), goal(index - 1), goal(index)))?;
            let [a, b, c] = [0, index - 1, index].map(|index| ring[index].2);
            let place = self.instance.graph.place(self.instance.starts[a]);
            let text = format!(
                "agents {a}, {b} and {c} would have to change their order round the ring through {place}, \
                 which nobody can leave"
            );
            let cell = self.instance.graph.cell(self.instance.starts[a]);
            Some(ProofKind::RingOrder.because(text).agents([a, b, c]).cells([cell]))
        })
    }
}
