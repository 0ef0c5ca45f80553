//! Breadth-first search on words of 8 × 8 cells, and the table of two bits a cell that it leaves.
//!
//! A grid is bipartite, so the distances of neighbours differ by exactly one, and a distance's lowest bit
//! follows from the cell's colour. Its second bit is then enough to tell which of two neighbours is nearer.

use gridwright_base::Cell;

use super::Graph;

const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
const LAST_COLUMN: u64 = FIRST_COLUMN << 7;

/// The cells whose row and column have an even sum.
const EVEN_CELLS: u64 = 0xaa55_aa55_aa55_aa55;

/// Which of a word's cells have been reached, and the second bit of their distances.
type Word = [u64; 2];

/// What a search found, in the least rectangle of words that holds it with an empty border.
pub(super) struct DistanceTable {
    source: Cell,
    /// The row and column of the first word inside the border, and the numbers of each inside it.
    corner: [usize; 2],
    extent: [usize; 2],
    words: Vec<Word>,
}

impl DistanceTable {
    pub fn bytes(&self) -> u64 {
        size_of_val(&self.words[..]) as u64
    }

    /// What it holds of the word of `cell`.
    pub fn slopes(&self, cell: Cell) -> Slopes {
        let row = usize::from(cell.row / 8).wrapping_sub(self.corner[0]);
        let column = usize::from(cell.column / 8).wrapping_sub(self.corner[1]);
        if row >= self.extent[0] || column >= self.extent[1] {
            return Slopes::default();
        }
        let pitch = self.extent[1] + 2;
        let word = (row + 1) * pitch + column + 1;
        let [up, left, own, right, down] =
            [word - pitch, word - 1, word, word + 1, word + pitch].map(|word| self.words[word]);
        let sides = |half: usize| {
            [
                own[half] << 8 | up[half] >> 56,
                (own[half] & !LAST_COLUMN) << 1 | (left[half] & LAST_COLUMN) >> 7,
                (own[half] & !FIRST_COLUMN) >> 1 | (right[half] & FIRST_COLUMN) << 7,
                own[half] >> 8 | down[half] << 56,
            ]
        };
        // One less than an even distance has the other second bit.
        let is_even =
            if (self.source.row + self.source.column).is_multiple_of(2) { EVEN_CELLS } else { !EVEN_CELLS };
        let (reached, second_bits) = (sides(0), sides(1));
        let nearer =
            std::array::from_fn(|way| own[0] & reached[way] & !(second_bits[way] ^ own[1] ^ is_even));
        Slopes { reached: own[0], nearer }
    }
}

/// For a word of cells: which a search reached, and from which of those each direction leads nearer its source.
#[derive(Clone, Copy, Default)]
pub(super) struct Slopes {
    pub reached: u64,
    nearer: [u64; 4],
}

impl Slopes {
    /// A bit for each direction that leads nearer from `cell`, if it was reached.
    #[inline]
    pub fn nearer(&self, cell: Cell) -> Option<u8> {
        let ways =
            self.nearer.iter().rev().fold(0, |mask, cells| mask << 1 | (cells >> bit_of(cell)) as u8 & 1);
        (self.reached & mask_of(cell) != 0).then_some(ways)
    }

    /// These, and those of `other` for the cells that these lack.
    pub fn or(self, other: Self) -> Self {
        let nearer = std::array::from_fn(|way| self.nearer[way] | other.nearer[way] & !self.reached);
        Self { reached: self.reached | other.reached, nearer }
    }
}

#[inline]
pub(super) fn mask_of(cell: Cell) -> u64 {
    1 << bit_of(cell)
}

#[inline]
fn bit_of(cell: Cell) -> u32 {
    u32::from(cell.row % 8 * 8 + cell.column % 8)
}

#[derive(Clone, Copy, Default)]
struct Patch {
    /// The open cells that have not been reached.
    unreached: u64,
    /// Scratch: the cells beside the frontier.
    beside: u64,
    second_bits: u64,
    open: u64,
}

/// A search that goes on a layer at a time. Its cost is that of the cells it reaches.
#[derive(Clone)]
pub(super) struct Flood {
    /// Words in a row. A border of empty words surrounds the maze.
    pitch: usize,
    patches: Vec<Patch>,
    source: Cell,
    depth: u32,
    frontier: Vec<(usize, u64)>,
    /// The words with a reached cell.
    visited: Vec<u32>,
    /// Scratch: the words with a cell beside the frontier.
    touched: Vec<u32>,
    /// Work that no budget has been charged for yet.
    pub work: u64,
}

impl Flood {
    pub fn new(graph: &Graph) -> Self {
        let [rows, pitch] =
            [graph.size().rows, graph.size().columns].map(|side| usize::from(side).div_ceil(8) + 2);
        let mut flood = Self {
            pitch,
            patches: vec![Patch::default(); rows * pitch],
            source: Cell::default(),
            depth: 0,
            frontier: Vec::new(),
            visited: Vec::new(),
            touched: vec![0; rows * pitch + 1],
            work: 0,
        };
        for cell in graph.open_nodes().map(|node| graph.cell(node)) {
            let (word, bit) = flood.locate(cell);
            flood.patches[word].open |= bit;
            flood.patches[word].unreached |= bit;
        }
        flood
    }

    /// The number of words, and of those with an open cell.
    pub fn word_counts(&self) -> (usize, usize) {
        (self.patches.len(), self.patches.iter().filter(|patch| patch.open != 0).count())
    }

    /// The cell's word, and the bit for it.
    #[inline]
    pub fn locate(&self, cell: Cell) -> (usize, u64) {
        (usize::from(cell.row / 8 + 1) * self.pitch + usize::from(cell.column / 8 + 1), mask_of(cell))
    }

    /// The last search must have been finished.
    pub fn begin(&mut self, source: Cell) {
        let (word, bit) = self.locate(source);
        self.patches[word].unreached &= !bit;
        (self.source, self.depth) = (source, 0);
        self.frontier.clear();
        self.frontier.push((word, bit));
        self.visited.push(word as u32);
    }

    /// The distance of the frontier.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The cells last reached, by words.
    pub fn frontier(&self) -> &[(usize, u64)] {
        &self.frontier
    }

    pub fn words_visited(&self) -> usize {
        self.visited.len()
    }

    pub fn has_reached(&self, cell: Cell) -> bool {
        let (word, bit) = self.locate(cell);
        self.patches[word].unreached & bit == 0
    }

    /// Reaches the next layer, and says whether there was one.
    pub fn advance(&mut self) -> bool {
        self.depth += 1;
        self.work += self.frontier.len() as u64 / 2 + 1;
        let touched = self.spread();
        self.frontier.resize(touched, (0, 0));
        let second_bit = if self.depth & 2 == 0 { 0 } else { u64::MAX };
        let mut count = 0;
        for &word in &self.touched[..touched] {
            let patch = &mut self.patches[word as usize];
            let fresh = std::mem::take(&mut patch.beside) & patch.unreached;
            if (patch.unreached == patch.open) & (fresh != 0) {
                self.visited.push(word);
            }
            patch.unreached ^= fresh;
            patch.second_bits |= fresh & second_bit;
            self.frontier[count] = (word as usize, fresh);
            count += usize::from(fresh != 0);
        }
        self.frontier.truncate(count);
        count > 0
    }

    /// Marks the cells beside the frontier, and counts the words that hold them.
    fn spread(&mut self) -> usize {
        let mut count = 0;
        for &(word, cells) in &self.frontier {
            let within = cells << 8 | cells >> 8 | (cells & !LAST_COLUMN) << 1 | (cells & !FIRST_COLUMN) >> 1;
            let spills = [
                (word, within),
                (word - self.pitch, cells << 56),
                (word + self.pitch, cells >> 56),
                (word - 1, (cells & FIRST_COLUMN) << 7),
                (word + 1, (cells & LAST_COLUMN) >> 7),
            ];
            for (word, cells) in spills {
                let beside = &mut self.patches[word].beside;
                self.touched[count] = word as u32;
                count += usize::from((*beside == 0) & (cells != 0));
                *beside |= cells;
            }
        }
        count
    }

    /// Ends the search.
    pub fn finish(&mut self) -> DistanceTable {
        let place =
            |word: u32| [word / self.pitch as u32 - 1, word % self.pitch as u32 - 1].map(|at| at as usize);
        let (mut corner, mut last) = ([usize::MAX; 2], [0; 2]);
        for [row, column] in self.visited.iter().copied().map(place) {
            (corner, last) =
                ([corner[0].min(row), corner[1].min(column)], [last[0].max(row), last[1].max(column)]);
        }
        let extent = [0, 1].map(|axis| last[axis] - corner[axis] + 1);
        let mut words = vec![[0; 2]; (extent[0] + 2) * (extent[1] + 2)];
        for word in self.visited.drain(..) {
            let ([row, column], patch) = (place(word), &mut self.patches[word as usize]);
            words[(row - corner[0] + 1) * (extent[1] + 2) + column - corner[1] + 1] =
                [patch.open ^ patch.unreached, patch.second_bits];
            (patch.unreached, patch.second_bits) = (patch.open, 0);
        }
        DistanceTable { source: self.source, corner, extent, words }
    }
}
