//! The part of space and time that lies near a path. A search within it takes time in proportion to the path's
//! length, however large the maze is.

use gridwright_base::Cell;

use super::space::{Space, Vertex};

const NEVER: [u32; 2] = [u32::MAX, 0];

#[derive(Clone)]
pub(super) struct Band {
    /// The first and last time at which the path is near each tile.
    spans: Vec<[u32; 2]>,
    /// The tiles that it comes near. With none, the band is everything.
    tiles: Vec<u32>,
}

impl Band {
    pub fn new(space: &Space) -> Self {
        Self { spans: vec![NEVER; space.tile_count()], tiles: Vec::new() }
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    /// Whether the path is near `tile` at most `window` steps before or after `time`.
    #[inline(always)]
    pub fn holds(&self, tile: usize, time: usize, window: usize) -> bool {
        let [first, last] = self.spans[tile].map(|time| time as usize);
        self.tiles.is_empty() || first <= time + window && time <= last.saturating_add(window)
    }

    pub fn clear(&mut self) {
        self.tiles.drain(..).for_each(|tile| self.spans[tile as usize] = NEVER);
    }

    /// Adds the tiles within about `radius` cells of `path`, which stays on its goal for ever.
    pub fn surround(&mut self, space: &Space, path: &[Vertex], radius: u16) {
        // The cells between those that are looked at are still within the radius.
        let stride = usize::from(radius).max(1);
        let mut latest = None;
        for time in (0..path.len()).step_by(stride).chain([path.len() - 1]) {
            let frame = space.frame(path[time], radius);
            if let Some((frame, first)) = latest.take_if(|(earlier, _)| *earlier != frame) {
                self.include(space, frame, [first, time as u32]);
            }
            latest.get_or_insert((frame, time.saturating_sub(stride) as u32));
        }
        latest.into_iter().for_each(|(frame, first)| self.include(space, frame, [first, u32::MAX]));
    }

    fn include(&mut self, space: &Space, frame: [Cell; 2], [first, last]: [u32; 2]) {
        for tile in space.tiles_within(frame) {
            if self.spans[tile] == NEVER {
                self.tiles.push(tile as u32);
            }
            self.spans[tile] = [self.spans[tile][0].min(first), last];
        }
    }
}
