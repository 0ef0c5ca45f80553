//! The accumulator's shortcuts, on every kind of vector, against the plain rules and a plain sum.

use gridwright_base::{Cell, Random, Size, Vectors};

use super::*;
use crate::generate::{Recipe, weights};
use crate::{Action, Board, Level, Move, Position};

fn plain_trouble(board: &Board, network: &Network, context: &Context) -> i64 {
    let mut trouble = 0;
    for cell in board.size().cells() {
        let Some(level) = board[cell].filter(|&level| level != Level::TOP) else { continue };
        let mut inputs: [i16; UNITS] = std::array::from_fn(|unit| context.shifts[level.index()].unit(unit));
        for slot in (0..SLOTS).filter(|&slot| slot != SLOTS / 2) {
            let shifted = |place: u16, by: usize| (place + by as u16).wrapping_sub(3);
            let other = Cell::new(shifted(cell.row, slot / 7), shifted(cell.column, slot % 7));
            if let Some(seen) = board.get(other).copied().unwrap_or(Some(Level::TOP)) {
                let row = network.rows[Network::sight(level.get(), slot, seen.get())];
                inputs = std::array::from_fn(|unit| inputs[unit] + row.unit(unit));
            }
        }
        for (unit, input) in inputs.into_iter().enumerate() {
            let gain = context.gains[level.index()].unit(unit);
            let active = i64::from(input.max(0));
            trouble += ((active * i64::from(gain) + (1 << 14)) >> 15) * active;
        }
    }
    trouble
}

/// Every move that the accumulator offers from its board, with the trouble after it.
fn valued_moves(accumulator: &mut Accumulator, geometry: &Geometry, position: &Position) -> Vec<(Move, i64)> {
    let mut moves = Vec::new();
    let mut note = |action, change: &Change| {
        moves.push((Move { action, cell: geometry.cell(change.spot) }, change.trouble))
    };
    accumulator.puts(position.queue()[0].get(), |change| note(Action::Put, change));
    accumulator.stars(0, |change| note(Action::Star, change));
    accumulator.bombs(|change| note(Action::Bomb, change));
    moves
}

#[test]
fn each_move_is_valued_as_the_board_that_it_leads_to() {
    let network = Network::shipped();
    for (seed, tier) in (0..12).flat_map(|seed| Vectors::usable().map(move |tier| (seed, tier))) {
        let mut random = Random::new(seed);
        let size = Size::new(random.between(1, 8) as u16, random.between(1, 8) as u16);
        let mix = random.pick(&[weights(&[3, 2, 1]), weights(&[0, 0, 0, 0, 0, 1, 2, 3, 1])]);
        let recipe = Recipe {
            size,
            queue: 12,
            weights: mix,
            stars: 12,
            bombs: 12,
            filled: 0.5,
            filled_weights: mix,
            walls: 0.1,
        };
        let (game, geometry) = (recipe.generate(seed), Geometry::new(size));
        let (mut position, mut accumulator) = (game.start(), Accumulator::new(&geometry, network, tier));
        for _ in 0..10 {
            let board = geometry.pack(position.board());
            let context =
                Context::new(network, &Features::new(&geometry, &board, &game.queue, position.placed(), 6));
            accumulator.set_context(&context);
            assert_eq!(accumulator.load(&board), plain_trouble(position.board(), network, &context));
            let moves = valued_moves(&mut accumulator, &geometry, &position);
            assert_eq!(moves.len(), position.legal_moves().count());
            for &(played, trouble) in &moves {
                let mut after = position.clone();
                after.play(played).unwrap();
                assert_eq!(trouble, plain_trouble(after.board(), network, &context), "{played}, seed {seed}");
            }
            position.play(random.pick(&moves).0).unwrap();
        }
    }
}
