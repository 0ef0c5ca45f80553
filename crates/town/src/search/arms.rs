//! The ways to lay two tiles of one level so that a third merges with them, and with nothing else.

use crate::board::{EMPTY, PaddedBoard, Spot};

/// What others have reserved on a board.
pub(super) trait Access {
    /// Whether the cell may be built on while it is empty.
    fn allows(&self, spot: Spot) -> bool;
    /// Whether someone may build `level` on the cell.
    fn expects(&self, spot: Spot, level: u8) -> bool;
}

/// A board that nobody else builds on.
pub(super) struct Unshared;

impl Access for Unshared {
    #[inline]
    fn allows(&self, _: Spot) -> bool {
        true
    }

    #[inline]
    fn expects(&self, _: Spot, _: u8) -> bool {
        false
    }
}

/// The cells of an arm's tiles that are still to be built, in order.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Arm {
    cells: [u32; 2],
    missing: u8,
    /// Lower is better: it prices bombs and cramped cells.
    pub drawback: i32,
}

impl Arm {
    pub fn cells(self) -> impl Iterator<Item = Spot> {
        self.cells.into_iter().take(self.missing.into()).map(|spot| spot as Spot)
    }
}

/// A board as seen by someone about to lay an arm of `level`.
pub(super) struct Survey<'a, A> {
    pub board: &'a PaddedBoard,
    pub access: &'a A,
    pub level: u8,
    /// Whether buildings that already stand may be merged.
    pub claims: bool,
    /// Whether lower buildings may be bombed out of the way.
    pub bombs: bool,
    /// How many arms a tile of `level` needs on a cell of its own.
    pub arms_of_tile: u8,
    /// How many more arms the centre needs after this one.
    pub arms_of_centre: u8,
}

/// A cell that could hold a tile of the arm.
#[derive(Clone, Copy)]
struct Plot {
    spot: Spot,
    /// How many buildings of the arm's level a tile here would join, up to 2.
    kin: u8,
    /// The building that it would join, if there is just one.
    relative: Spot,
    /// How many neighbours could hold a lower arm.
    room: u8,
    bombed: bool,
}

/// By the room that a cell has to spare.
const CRAMP: [i32; 5] = [12, 4, 1, 0, 0];
const BOMB: i32 = 24;
const CLAIM: i32 = -48;

impl<A: Access> Survey<'_, A> {
    /// Appends every arm for a merge on the empty `centre`.
    pub fn arms(&self, centre: Spot, arms: &mut Vec<Arm>) {
        let Some(centre) = self.inspect(centre) else { return };
        match centre.kin {
            0 => self.new_arms(centre, arms),
            1 => self.arms_from(centre, arms),
            _ => arms.push(Arm::default()),
        }
    }

    fn new_arms(&self, centre: Plot, arms: &mut Vec<Arm>) {
        let sides = self.board.sides(centre.spot).map(|side| self.plot(side));
        for (index, near) in sides.iter().enumerate() {
            match *near {
                Some(near) if near.kin == 0 => {
                    let beyond = self.board.sides(near.spot).into_iter().filter(|&far| far != centre.spot);
                    for far in beyond.filter_map(|far| self.plot(far)).filter(|far| far.kin == 0) {
                        self.offer(arms, centre.room - 1, &[far, near.beside_a_tile()]);
                        self.offer(arms, centre.room - 1, &[near, far.beside_a_tile()]);
                    }
                    for &other in sides[..index].iter().flatten().filter(|other| other.kin == 0) {
                        self.offer(arms, centre.room - 2, &[near, other]);
                    }
                }
                Some(near) if near.kin == 1 => self.offer(arms, centre.room - 1, &[near]),
                _ => {}
            }
        }
    }

    /// The arms that add one tile to the lone building beside `centre`.
    fn arms_from(&self, centre: Plot, arms: &mut Vec<Arm>) {
        let beyond = self.board.sides(centre.relative).into_iter().filter(|&far| far != centre.spot);
        for far in beyond.filter_map(|far| self.plot(far)).filter(|far| far.kin == 1) {
            self.offer(arms, centre.room, &[far]);
        }
        let sides = self.board.sides(centre.spot).into_iter();
        for other in sides.filter_map(|side| self.plot(side)).filter(|other| other.kin == 0) {
            self.offer(arms, centre.room - 1, &[other]);
        }
    }

    #[inline]
    fn offer(&self, arms: &mut Vec<Arm>, centre_room: u8, plots: &[Plot]) {
        let Some(spare) = centre_room.checked_sub(self.arms_of_centre) else { return };
        let drawback = CRAMP[usize::from(spare)] + CLAIM * (2 - plots.len() as i32);
        let mut arm = Arm { cells: [0; 2], missing: plots.len() as u8, drawback };
        for (cell, plot) in arm.cells.iter_mut().zip(plots) {
            let Some(spare) = plot.room.checked_sub(self.arms_of_tile) else { return };
            *cell = plot.spot as u32;
            arm.drawback += CRAMP[usize::from(spare)] + BOMB * i32::from(plot.bombed);
        }
        arms.push(arm);
    }

    #[inline]
    fn plot(&self, spot: Spot) -> Option<Plot> {
        let usable = self.is_free(spot) || self.bombs && self.is_claimable(spot);
        if usable { self.inspect(spot) } else { None }
    }

    /// `None` if a tile here could join one that is not ours to take.
    #[inline]
    fn inspect(&self, spot: Spot) -> Option<Plot> {
        let mut plot = Plot { spot, kin: 0, relative: 0, room: 0, bombed: self.board.level(spot) != EMPTY };
        for side in self.board.sides(spot) {
            if self.access.expects(side, self.level) {
                return None;
            }
            if self.board.level(side) == self.level {
                let paired = self.board.sides(side).iter().any(|&far| self.board.level(far) == self.level);
                plot.kin += 1 + u8::from(paired);
                plot.relative = side;
            }
            plot.room += u8::from(self.is_free(side) || self.is_claimable(side));
        }
        (plot.kin == 0 || self.claims).then_some(plot)
    }

    #[inline]
    fn is_free(&self, spot: Spot) -> bool {
        self.board.level(spot) == EMPTY && self.access.allows(spot)
    }

    #[inline]
    fn is_claimable(&self, spot: Spot) -> bool {
        self.claims && (1..self.level).contains(&self.board.level(spot))
    }
}

impl Plot {
    /// This cell, once one of its free neighbours holds a tile.
    #[inline]
    fn beside_a_tile(self) -> Self {
        Self { room: self.room - 1, ..self }
    }
}
