//! The joint positions reached from one root, in the order of their discovery.

use std::hash::BuildHasher;
use std::ops::Range;

use gridwright_base::Cell;
use hashbrown::{DefaultHashBuilder, HashTable};

/// The index grows a part at a time, so that no pause or peak of memory overruns a limit.
const SHARDS: usize = 64;

/// What a position costs beside its cells: a parent, and a slot in a table that may be half empty.
const OVERHEAD_BYTES: usize = 4 + 12;

pub(super) struct Tree {
    agents: usize,
    cells: Vec<Cell>,
    parents: Vec<u32>,
    index: [HashTable<u32>; SHARDS],
    hasher: DefaultHashBuilder,
    expanded: u32,
}

impl Tree {
    pub(super) fn new(root: &[Cell]) -> Self {
        let mut tree = Self {
            agents: root.len(),
            cells: Vec::new(),
            parents: Vec::new(),
            index: [const { HashTable::new() }; SHARDS],
            hasher: DefaultHashBuilder::default(),
            expanded: 0,
        };
        tree.insert(root, 0);
        tree
    }

    pub(super) fn position(&self, node: u32) -> &[Cell] {
        &self.cells[node as usize * self.agents..][..self.agents]
    }

    /// The nodes that have not been expanded.
    pub(super) fn frontier(&self) -> Range<u32> {
        self.expanded..self.parents.len() as u32
    }

    pub(super) fn take_frontier(&mut self) -> Range<u32> {
        let frontier = self.frontier();
        self.expanded = frontier.end;
        frontier
    }

    pub(super) fn contains(&self, position: &[Cell]) -> bool {
        self.find(position, self.hasher.hash_one(position)).is_some()
    }

    /// Adds `position` unless it is known, and says whether it was new.
    pub(super) fn insert(&mut self, position: &[Cell], parent: u32) -> bool {
        let hash = self.hasher.hash_one(position);
        if self.find(position, hash).is_some() {
            return false;
        }
        let Self { agents, cells, parents, index, hasher, .. } = self;
        cells.extend_from_slice(position);
        let rehash = |&node: &u32| hasher.hash_one(&cells[node as usize * *agents..][..*agents]);
        index[shard(hash)].insert_unique(hash, parents.len() as u32, rehash);
        parents.push(parent);
        true
    }

    /// `position`, its parent, and so on to the root.
    pub(super) fn way_to_root(&self, position: &[Cell]) -> Vec<&[Cell]> {
        let parent = |&node: &u32| (node > 0).then(|| self.parents[node as usize]);
        let nodes = std::iter::successors(self.find(position, self.hasher.hash_one(position)), parent);
        nodes.map(|node| self.position(node)).collect()
    }

    /// Twice what it holds, since its vectors grow by doubling.
    pub(super) fn bytes(&self) -> u64 {
        2 * (size_of_val(&self.cells[..]) + self.parents.len() * OVERHEAD_BYTES) as u64
    }

    pub(super) fn is_full(&self) -> bool {
        self.parents.len() == u32::MAX as usize
    }

    fn find(&self, position: &[Cell], hash: u64) -> Option<u32> {
        self.index[shard(hash)].find(hash, |&node| self.position(node) == position).copied()
    }
}

/// Takes bits that the tables themselves do not use.
fn shard(hash: u64) -> usize {
    (hash >> 40) as usize % SHARDS
}
