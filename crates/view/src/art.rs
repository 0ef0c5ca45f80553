//! The drawings and colours that pictures, pages and the terminal share.
//!
//! A sprite is SVG path data in a square of side 100. Colour never stands alone: every agent has a name and
//! every building its level.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Colour(pub u32);

impl Colour {
    pub fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// Black or white, whichever can be read on this colour.
    pub fn contrast(self) -> Self {
        let [red, green, blue] = self.channels().map(u32::from);
        if 3 * red + 6 * green + blue > 1250 { INK } else { WHITE }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "#{:06x}", self.0)
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

pub const INK: Colour = Colour(0x1d2140);
pub const WHITE: Colour = Colour(0xffffff);
pub const FAULT: Colour = Colour(0xe5243b);

// Pictures cannot follow the reader's theme, so they bring a night-time ground that suits either.
pub const GROUND: Colour = Colour(0x171a2e);
pub const PLOT: Colour = Colour(0x252a45);
pub const WALL: Colour = Colour(0x3b4478);
pub const MUTED: Colour = Colour(0xa3aacb);

const AGENTS: [Colour; 8] = [
    Colour(0xffb627),
    Colour(0x56b4e9),
    Colour(0xf48fc0),
    Colour(0x3ccf9f),
    Colour(0xff8552),
    Colour(0xb39dff),
    Colour(0xe6dc4a),
    Colour(0xb8c4cf),
];

pub fn agent_colour(agent: usize) -> Colour {
    AGENTS[agent % AGENTS.len()]
}

/// Filled paths, from the back to the front.
pub type Sprite = &'static [(&'static str, Colour)];

pub const GHOST: &str =
    "M14 44a36 36 0 0 1 72 0V88q0 6-5 2l-8-7l-9 8q-2 2-4 0l-10-8l-10 8q-2 2-4 0l-9-8l-8 7q-5 4-5-2Z";
pub const EYES: &str = "M25 36a11 12 0 1 0 22 0a11 12 0 1 0-22 0ZM53 36a11 12 0 1 0 22 0a11 12 0 1 0-22 0Z";
pub const PUPILS: &str = "M30 36a6 6 0 1 0 12 0a6 6 0 1 0-12 0ZM58 36a6 6 0 1 0 12 0a6 6 0 1 0-12 0Z";
/// Facing east, south, west and north.
pub const ROBOTS: [&str; 4] = [
    "M10 14H58L98 50L58 86H10Z",
    "M14 10V58L50 98L86 58V10Z",
    "M90 14H42L2 50L42 86H90Z",
    "M14 90V42L50 2L86 42V90Z",
];
pub const RING: &str = "M13 50a37 37 0 1 0 74 0a37 37 0 1 0-74 0Z";
pub const TILE: &str = "M20 4H80q16 0 16 16V80q0 16-16 16H20q-16 0-16-16V20q0-16 16-16Z";
pub const CROSS: &str = "M30 30L70 70M70 30L30 70";

pub const STAR: Sprite = &[
    ("M50 10L62 37L91 40L69 60L76 89L50 74L24 89L31 60L9 40L38 37Z", Colour(0xffc531)),
    ("M50 10L62 37L91 40L50 54L76 89L50 74Z", Colour(0xf29d12)),
];

pub const BOMB: Sprite = &[
    ("M15 59a31 31 0 1 0 62 0a31 31 0 1 0-62 0ZM55 31L64 20L78 32L69 43Z", Colour(0x6f789f)),
    ("M26 55q2-13 15-16l2 7q-9 2-10 10Z", Colour(0xe3e7f7)),
    ("M79 4L83 13L93 12L87 20L92 29L82 26L76 33L75 23L66 19L75 15Z", Colour(0xff8552)),
];

#[derive(Serialize)]
pub struct Building {
    pub name: &'static str,
    /// Behind the sprite.
    pub tint: Colour,
    /// In place of the sprite where cells are small. It grows lighter with each level.
    pub solid: Colour,
    pub sprite: Sprite,
}

/// Levels 1 to 9.
pub const BUILDINGS: [Building; 9] = [
    Building {
        name: "grass",
        tint: Colour(0xe4f2c9),
        solid: Colour(0x5a4a9c),
        sprite: &[
            (
                "M36 82Q35 64 22 54Q42 57 47 72Q46 50 56 36Q64 54 61 73Q68 58 86 55Q74 66 73 82Z",
                Colour(0x62ad45),
            ),
            ("M44 82Q45 72 40 66Q51 68 54 77Q58 68 68 66Q63 73 64 82Z", Colour(0x3f8c35)),
        ],
    },
    Building {
        name: "bush",
        tint: Colour(0xbfe5b0),
        solid: Colour(0x43639f),
        sprite: &[
            ("M32 83a15 15 0 0 1 0-30a22 21 0 0 1 44 0a15 15 0 0 1 0 30Z", Colour(0x2f9155)),
            (
                "M32 68a4 4 0 1 0 8 0a4 4 0 1 0-8 0ZM50 50a4 4 0 1 0 8 0a4 4 0 1 0-8 0ZM65 68a4 4 0 1 0 8 0a4 4 0 1 0-8 0Z",
                Colour(0xffd9e2),
            ),
        ],
    },
    Building {
        name: "tree",
        tint: Colour(0x92d3b8),
        solid: Colour(0x2f7d9b),
        sprite: &[
            ("M49 70H61V88H49Z", Colour(0x6b4423)),
            ("M55 12L76 44H67L86 74H24L43 44H34Z", Colour(0x1c7a55)),
            ("M55 12L76 44H67L86 74H55Z", Colour(0x125c41)),
        ],
    },
    Building {
        name: "hut",
        tint: Colour(0xf3dcb2),
        solid: Colour(0x259595),
        sprite: &[
            ("M31 56H77V86H31Z", Colour(0xc48d52)),
            ("M54 24L88 61H20Z", Colour(0x7d4f27)),
            ("M47 86V74a7 7 0 0 1 14 0V86Z", Colour(0x4a2c14)),
        ],
    },
    Building {
        name: "house",
        tint: Colour(0xffc4ae),
        solid: Colour(0x2fae88),
        sprite: &[
            ("M24 54H84V86H24ZM65 22H74V40H65Z", Colour(0xfffaf0)),
            ("M34 33H76L90 57H18Z", Colour(0xcf4134)),
            ("M34 64H47V86H34ZM58 64H74V76H58Z", Colour(0x5b3a4a)),
        ],
    },
    Building {
        name: "mansion",
        tint: Colour(0xa9d3f7),
        solid: Colour(0x5bc470),
        sprite: &[
            ("M16 56H38V34H72V56H90V87H16Z", Colour(0xfffaf0)),
            ("M55 13L78 37H32ZM20 45H38V59H11ZM72 45H86L93 59H72Z", Colour(0x2a56a8)),
            (
                "M48 87V73a7 7 0 0 1 14 0V87ZM44 44H52V56H44ZM58 44H66V56H58ZM24 66H35V77H24ZM73 66H83V77H73Z",
                Colour(0x27345e),
            ),
        ],
    },
    Building {
        name: "castle",
        tint: Colour(0xc9bdf5),
        solid: Colour(0x9bd853),
        sprite: &[
            ("M40 27H47V34H51V12H55V34H59V27H66V70H40Z", Colour(0x7a7fa8)),
            ("M16 45H24V52H29V45H37V61H69V45H77V52H82V45H90V87H16Z", Colour(0x4e5380)),
            ("M55 12L74 17L55 23Z", Colour(0xe5443b)),
            (
                "M45 87V76a8 8 0 0 1 16 0V87ZM50 42H56V53H50ZM24 62H29V71H24ZM77 62H82V71H77Z",
                Colour(0xfff0b8),
            ),
        ],
    },
    Building {
        name: "citadel",
        tint: Colour(0xf5aad6),
        solid: Colour(0xdbe54a),
        sprite: &[
            ("M17 58H35V66H43V36H67V66H73V58H89V88H17Z", Colour(0xfffaf0)),
            ("M55 8L72 39H38ZM26 39L39 61H13ZM81 36L93 61H69Z", Colour(0x7b2791)),
            (
                "M47 88V77a8 8 0 0 1 16 0V88ZM51 46H59V59H51ZM23 68H29V77H23ZM78 68H84V77H78Z",
                Colour(0x4b1d63),
            ),
        ],
    },
    Building {
        name: "palace",
        tint: Colour(0xffd54a),
        solid: Colour(0xfff3b0),
        sprite: &[
            ("M14 66H30V52H78V66H92V88H14Z", Colour(0xfffaf0)),
            (
                "M54 10Q58 22 70 29Q84 40 75 54H33Q24 40 38 29Q50 22 54 10ZM21 50L32 68H10ZM85 50L94 68H76Z",
                Colour(0xc8640f),
            ),
            (
                "M47 88V69a7 7 0 0 1 14 0V88ZM32 88V76a4 4 0 0 1 8 0V88ZM68 88V76a4 4 0 0 1 8 0V88Z",
                Colour(0x7a3508),
            ),
        ],
    },
];

/// All of it, as `web/art.js` reads it.
pub fn for_page() -> Value {
    json!({
        "ink": INK, "agents": AGENTS, "buildings": BUILDINGS, "star": STAR, "bomb": BOMB,
        "ghost": GHOST, "eyes": EYES, "pupils": PUPILS, "ring": RING, "tile": TILE, "cross": CROSS,
        "robots": ROBOTS,
    })
}
