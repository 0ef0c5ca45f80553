//! The kinds of game that the arena plays.

use gridwright_base::Size;
use gridwright_town::generate::{Recipe, Weights, weights};

const CLASSIC: Weights = Recipe::CLASSIC.weights;
const SLOPED: Weights = weights(&[4, 3, 2, 1]);

const fn open(size: [u16; 2], queue: usize, weights: Weights, [stars, bombs]: [u32; 2]) -> Recipe {
    Recipe { size: Size::new(size[0], size[1]), queue, weights, stars, bombs, ..Recipe::CLASSIC }
}

const fn cluttered(recipe: Recipe, filled: f64, filled_weights: Weights) -> Recipe {
    Recipe { filled, filled_weights, ..recipe }
}

pub fn describe(&Recipe { size, queue, weights, stars, bombs, filled, walls, .. }: &Recipe) -> String {
    let levels = weights.iter().rposition(|&weight| weight > 0).map_or(0, |last| last + 1);
    let mix = Vec::from_iter(weights[..levels].iter().map(ToString::to_string)).join(":");
    let mut text =
        format!("{}×{}, {queue} tiles of {mix}, {stars} stars, {bombs} bombs", size.rows, size.columns);
    for (share, what) in [(filled, "built on"), (walls, "wall")] {
        if share > 0.0 {
            text += &format!(", {:.0}% {what}", 100.0 * share);
        }
    }
    text
}

pub const FAMILIES: [(&str, Recipe); 36] = [
    ("classic-6x6", Recipe::CLASSIC),
    ("long-6x6", cluttered(open([6, 6], 3000, CLASSIC, [10, 10]), 0.2, weights(&[2, 1, 1]))),
    ("flat-6x6", open([6, 6], 600, weights(&[1; 6]), [10, 10])),
    ("bare-5x5", open([5, 5], 1000, SLOPED, [0, 0])),
    ("stars-5x5", open([5, 5], 300, CLASSIC, [60, 0])),
    ("tight-4x4", open([4, 4], 500, CLASSIC, [3, 3])),
    ("bombs-4x4", open([4, 4], 500, SLOPED, [0, 60])),
    ("strip-2x12", open([2, 12], 500, CLASSIC, [4, 4])),
    ("strip-9x3", open([9, 3], 700, weights(&[5, 3, 2]), [2, 6])),
    ("line-30", open([1, 30], 200, CLASSIC, [10, 10])),
    ("high-5x7", open([5, 7], 400, weights(&[0, 0, 6, 3, 2, 1]), [4, 0])),
    ("crowded-8x8", cluttered(open([8, 8], 800, SLOPED, [5, 15]), 0.6, weights(&[3, 2, 2, 1, 1, 1]))),
    ("crowded-6x6", cluttered(open([6, 6], 500, CLASSIC, [3, 3]), 0.5, weights(&[3, 2, 2, 1, 1]))),
    ("walled-10x10", Recipe { walls: 0.35, ..open([10, 10], 2000, CLASSIC, [5, 5]) }),
    ("flat-10x10", open([10, 10], 1500, weights(&[1; 8]), [0, 0])),
    ("roomy-12x12", cluttered(open([12, 12], 2000, SLOPED, [8, 8]), 0.2, weights(&[1; 6]))),
    ("endless-6x6", open([6, 6], 20_000, CLASSIC, [5, 5])),
    ("endless-4x4", open([4, 4], 3000, SLOPED, [3, 10])),
    ("gaps-9x9", open([9, 9], 1500, weights(&[1, 0, 1, 0, 1]), [5, 5])),
    ("large-20x20", cluttered(open([20, 20], 5000, SLOPED, [20, 20]), 0.3, weights(&[1; 7]))),
    ("hard-bombs-3x3", open([3, 3], 1200, SLOPED, [9, 300])),
    ("hard-overfull-3x5", open([3, 5], 900, CLASSIC, [3, 15])),
    ("hard-overfull-5x5", open([5, 5], 8000, CLASSIC, [4, 6])),
    ("hard-overfull-7x7", open([7, 7], 1200, weights(&[1; 8]), [0, 0])),
    ("hard-strip-2x30", open([2, 30], 4000, CLASSIC, [4, 3])),
    ("hard-line-14", open([1, 14], 300, SLOPED, [7, 30])),
    ("hard-line-120", open([1, 120], 2000, CLASSIC, [5, 5])),
    ("hard-line-1000", open([1, 1000], 5000, CLASSIC, [10, 10])),
    ("hard-walled-9x9", Recipe { walls: 0.42, ..open([9, 9], 1500, CLASSIC, [3, 3]) }),
    ("hard-walled-15x15", Recipe { walls: 0.4, ..open([15, 15], 2500, SLOPED, [0, 0]) }),
    ("hard-walled-28x28", Recipe { walls: 0.4, ..open([28, 28], 15_000, CLASSIC, [8, 8]) }),
    ("hard-gaps-40x40", open([40, 40], 20_000, weights(&[99, 0, 0, 1]), [0, 0])),
    ("hard-cluttered-7x7", cluttered(open([7, 7], 700, CLASSIC, [2, 3]), 0.85, weights(&[1; 7]))),
    ("hard-cluttered-10x10", cluttered(open([10, 10], 1300, SLOPED, [3, 6]), 0.76, weights(&[1; 8]))),
    ("hard-cluttered-22x22", cluttered(open([22, 22], 5000, CLASSIC, [5, 10]), 0.75, weights(&[1; 7]))),
    ("hard-full-22x22", cluttered(open([22, 22], 1000, CLASSIC, [5, 20]), 1.0, weights(&[3, 1, 1]))),
];
