//! A plan as far as it is legal, and how things stand at each move.

use gridwright_base::text::InputError;
use gridwright_base::{Cell, Limits};
use gridwright_town::{Action, Effect, Game, Level, Move, Position};

use crate::art::{self, Building};
use crate::grouped;
use crate::terminal::Glyph;

/// For the search for a plan's losses: up to about two seconds.
pub(super) const REVIEW_NODES: u64 = 40_000_000;

/// How many tiles of the queue the terminal shows.
const COMING: usize = 12;

pub struct TownReplay<'a> {
    pub(super) game: &'a Game,
    /// The legal moves.
    pub(super) moves: &'a [Move],
    pub(super) mishap: Option<Mishap>,
    pub(super) bound: Option<i64>,
    pub(super) review_limits: Limits,
}

/// What ends an illegal plan, and the cell that it aims at if it is a move at all.
#[derive(serde::Serialize)]
pub(super) struct Mishap {
    pub(super) text: String,
    pub(super) cell: Option<Cell>,
}

impl<'a> TownReplay<'a> {
    pub fn new(game: &'a Game, plan: &'a [Move]) -> Self {
        let fault = game.replay(plan).err();
        let mishap = fault.map(|fault| Mishap { text: fault.to_string(), cell: Some(fault.played.cell) });
        let moves = &plan[..fault.map_or(plan.len(), |fault| fault.index)];
        Self { game, moves, mishap, bound: None, review_limits: Limits::of_nodes(REVIEW_NODES) }
    }

    /// Ends the plan with a breach of its file's format, unless an illegal move comes first.
    pub fn cut_short_by(self, breach: Option<InputError>) -> Self {
        let breach = breach.map(|breach| Mishap { text: breach.to_string(), cell: None });
        Self { mishap: self.mishap.or(breach), ..self }
    }

    /// Shows a proved bound on the score beside the plan.
    pub fn bounded(self, bound: Option<i64>) -> Self {
        Self { bound, ..self }
    }

    /// Sets the limits of the search for the plan's losses, which only a page shows.
    pub fn reviewed_within(self, review_limits: Limits) -> Self {
        Self { review_limits, ..self }
    }

    pub(super) fn cursor(&self) -> Cursor<'_> {
        Cursor { replay: self, position: self.game.start(), step: 0, last: None }
    }
}

/// One position of a replay, which moves on rather than keep them all.
pub(super) struct Cursor<'a> {
    pub(super) replay: &'a TownReplay<'a>,
    pub(super) position: Position<'a>,
    pub(super) step: usize,
    pub(super) last: Option<(Move, Effect)>,
}

impl Cursor<'_> {
    pub(super) fn seek(&mut self, step: usize) -> &Self {
        let step = step.min(self.replay.moves.len());
        if step < self.step {
            *self = self.replay.cursor();
        }
        for &played in &self.replay.moves[self.step..step] {
            self.last = self.position.play(played).ok().map(|effect| (played, effect));
        }
        self.step = step;
        self
    }

    /// The fault, once it is the next move.
    pub(super) fn mishap(&self) -> Option<&Mishap> {
        self.replay.mishap.as_ref().filter(|_| self.step == self.replay.moves.len())
    }

    pub(super) fn progress(&self) -> String {
        format!("move {} of {}", grouped(self.step), grouped(self.replay.moves.len()))
    }

    pub(super) fn glyph(&self, cell: Cell) -> Glyph {
        let level = self.position.board()[cell];
        let digit = level.map_or('.', |level| char::from(b'0' + level.get()));
        if self.mishap().is_some_and(|mishap| mishap.cell == Some(cell)) {
            return Glyph { text: [digit, '!'], ground: Some(art::FAULT) };
        }
        let played = self.last.as_ref().is_some_and(|(played, _)| played.cell == cell);
        Glyph {
            text: [digit, if played { '<' } else { ' ' }],
            ground: level.map(|level| building(level).solid),
        }
    }

    pub(super) fn captions(&self) -> [String; 3] {
        let position = &self.position;
        let last = self.last.as_ref().map(|(played, effect)| format!(": {}", narrate(*played, effect)));
        let bound = self.replay.bound.map(|bound| format!(" (at most {})", grouped(bound)));
        let coming: String = position.queue().iter().take(COMING).map(|level| format!(" {level}")).collect();
        [
            self.progress() + &last.unwrap_or_default(),
            format!(
                "score {}{}, stars {}, bombs {}",
                grouped(position.score()),
                bound.unwrap_or_default(),
                position.stars(),
                position.bombs()
            ),
            match position.queue().len() {
                0 => "the queue is empty".to_owned(),
                left => format!("next{coming} ({} left)", grouped(left)),
            },
        ]
    }
}

/// As in `PUT 2 3, level 1 > 2 > 3, +124`.
fn narrate(played: Move, effect: &Effect) -> String {
    let chain: String = effect.merges.iter().map(|merge| format!(" > {}", merge.level.get() + 1)).collect();
    let sign = if played.action == Action::Bomb { "" } else { "+" };
    format!("{played}, level {}{chain}, {sign}{}", effect.level, grouped(effect.points))
}

pub(super) fn building(level: Level) -> &'static Building {
    &art::BUILDINGS[level.index() - 1]
}
