//! Who stands on each cell, and who will after this step.
//!
//! On a large maze a table of all cells would miss the cache at every look, so cells are hashed into a table
//! of a few slots an agent.

use crate::graph::Node;

pub(crate) const NOBODY: u16 = u16::MAX;

/// An agent uses at most two: one where it stands, and one where it goes.
const SLOTS_PER_AGENT: usize = 5;

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    node: Node,
    pub standing: u16,
    pub arriving: u16,
}

const UNUSED: Slot = Slot { node: Node::MAX, standing: NOBODY, arriving: NOBODY };

pub(crate) struct Occupancy {
    slots: Vec<Slot>,
    /// A node's first slot is its product with the factor, shifted right.
    factor: u32,
    shift: u32,
}

impl Occupancy {
    pub fn new(span: usize, agents: usize) -> Self {
        const GOLDEN_RATIO: u32 = 0x9e37_79b9;
        let hashed = (SLOTS_PER_AGENT * agents).next_power_of_two();
        match span <= hashed {
            true => Self { slots: vec![UNUSED; span], factor: 1, shift: 0 },
            false => Self { slots: vec![UNUSED; hashed], factor: GOLDEN_RATIO, shift: 32 - hashed.ilog2() },
        }
    }

    pub fn clear(&mut self) {
        self.slots.fill(UNUSED);
    }

    #[inline]
    fn find(&self, node: Node) -> usize {
        let mut index = (node.wrapping_mul(self.factor) >> self.shift) as usize;
        while (self.slots[index].node != node) & (self.slots[index].node != UNUSED.node) {
            index = (index + 1) & (self.slots.len() - 1);
        }
        index
    }

    #[inline]
    pub fn get(&self, node: Node) -> Slot {
        self.slots[self.find(node)]
    }

    #[inline]
    pub fn get_mut(&mut self, node: Node) -> &mut Slot {
        let index = self.find(node);
        self.slots[index].node = node;
        &mut self.slots[index]
    }
}
