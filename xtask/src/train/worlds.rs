//! The games that self-play practises on.

use gridwright_base::{Random, Size};
use gridwright_town::Game;
use gridwright_town::generate::{Recipe, Weights, weights};
use gridwright_town::network::TOP;

/// A game, and the level from which its merges may use stars, freely.
pub fn draw(random: &mut Random) -> (Game, u8) {
    let size = size(random);
    let weights = mix(random, size);
    let highest = weights.iter().rposition(|&weight| weight > 0).unwrap_or(0) + 1;
    let mut filled_weights = [0; 9];
    filled_weights[..random.between(3, 7)].fill(1);
    let recipe = Recipe {
        size,
        weights,
        queue: random.between(120, 1000),
        filled: if random.chance(0.6) { 0.65 * random.fraction() } else { 0.0 },
        filled_weights,
        walls: if size.area() >= 36 && random.chance(0.3) { 0.45 * random.fraction() } else { 0.0 },
        ..Recipe::CLASSIC
    };
    let star_level = match random.weighted(&[4, 5, 1]) {
        0 => TOP,
        1 => random.between(highest + 1, highest + 4).min(8) as u8,
        _ => random.between(2, 8) as u8,
    };
    (recipe.generate(random.bits()), star_level)
}

fn size(random: &mut Random) -> Size {
    let (short, long) = match random.weighted(&[12, 16, 20, 16, 9, 2, 8, 7, 10]) {
        0 => (4, random.pick(&[4, 4, 4, 5])),
        1 => (5, random.pick(&[5, 5, 5, 4, 6, 7])),
        2 => (6, random.pick(&[6, 6, 6, 6, 7, 4])),
        3 => (random.between(6, 8), random.between(7, 8)),
        4 => (random.between(8, 10), 10),
        5 => (random.between(11, 14), random.between(11, 14)),
        6 => (2, random.between(6, 18)),
        7 => (3, random.between(3, 12)),
        _ => (1, random.between(10, 40)),
    };
    let (short, long) = (short as u16, long as u16);
    if random.chance(0.5) { Size::new(short, long) } else { Size::new(long, short) }
}

fn mix(random: &mut Random, size: Size) -> Weights {
    // More levels than the room can hold teach nothing but bombing.
    let most = (size.area() / 5 + 1).clamp(3, 8).min(2 + 2 * usize::from(size.rows.min(size.columns)));
    let mut mix = [0; 9];
    match random.weighted(&[38, 22, 18, 20, 2]) {
        0 => return Recipe::CLASSIC.weights,
        1 => return weights(&[4, 3, 2, 1]),
        2 => mix[..random.between(most.div_ceil(2), most)].fill(1),
        3 => {
            let lowest = if random.chance(0.25) { random.between(1, 3) } else { 0 };
            let (mut weight, percent) = (10_000, random.between(20, 90));
            for entry in mix[lowest..8].iter_mut().take(random.between(2, most)) {
                *entry = (weight * random.between(50, 150) / 100) as u32;
                weight = weight * percent / 100;
            }
        }
        _ => mix[random.below(4)] = 1,
    }
    mix
}
