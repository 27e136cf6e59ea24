//! What happened in one game, read from its views alone, so that no game needs code of its own.

use std::collections::{BTreeMap, BTreeSet};

use evenboard_agent::plumbing::GameEnd;
use evenboard_env::view::{EndingRole, Piece, Square, View};
use evenboard_env::{Game, Outcome, Player, Turn};

use crate::play::arena::PlayedGame;

const OPENING_MOVES: usize = 6;
/// Material that is unchanged for this many moves is not in the middle of an exchange.
const QUIET_MOVES: usize = 3;
const SNAPSHOTS: usize = 12;
/// A game is shuffled out if this many last moves change no material, and this many of them go back to a square.
const SHUFFLED_MOVES: usize = 20;
const SHUFFLED_RETURNS: usize = 5;

pub(super) type Kind = &'static str;
/// For each kind of piece, White's and Black's, on the board and in hand.
pub(super) type Material = BTreeMap<Kind, [i32; 2]>;

pub(super) struct Snapshot {
    pub material: Material,
    pub pieces: Vec<(Square, Piece)>,
}

/// One of the first moves after the set-up.
pub(super) struct OpeningMove {
    pub seat: Player,
    pub text: String,
    /// Its piece's letter and its destination, so that two like pieces are not told apart.
    pub piece_and_square: String,
    /// Its place among the game's actions.
    pub index: usize,
}

/// Something that one side does before the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Event {
    Capture,
    /// A count that the view gives as `2/5` leaves zero, or reaches its target.
    Count(&'static str, u32),
}

pub(super) struct GameTrace {
    pub played: PlayedGame,
    pub opening: Vec<OpeningMove>,
    /// Decisions after the set-up.
    pub moves: usize,
    pub end: GameEnd,
    /// The score of the white pieces, which the pie rule may have handed to the second seat.
    pub colour_score: f64,
    pub first_material: Material,
    pub settled: Vec<Material>,
    pub snapshots: Vec<Snapshot>,
    /// The kinds that changed the material, gave the winning move or were singled out by the rules.
    pub active: BTreeSet<Kind>,
    /// The kinds that the last action took off the board.
    pub last_victims: BTreeSet<Kind>,
    /// The piece that moved last, if it is the winner's and no limit ended the game.
    pub winning_piece: Option<Piece>,
    /// The seat that did each thing first. What the last action does is the result, and is left out.
    pub firsts: BTreeMap<Event, Player>,
    pub rules_used: u32,
    pub has_rolls: bool,
    pub is_shuffled: bool,
}

fn material(view: &View) -> Material {
    let mut material = Material::new();
    let on_board = view.pieces.iter().map(|placed| (placed.piece, 1));
    for (piece, count) in on_board.chain(view.hands.iter().copied()).filter(|(piece, _)| !piece.is_neutral) {
        material.entry(piece.kind).or_default()[piece.side.index()] += count as i32;
    }
    material
}

/// The counts that each side has reached.
fn counts(view: &View) -> impl Iterator<Item = (Event, Player)> {
    let reached = view.notes.iter().filter_map(|note| {
        let (count, target) = note.value.split_once('/')?;
        Some((note.side?, note.label, count.parse::<u32>().ok()?, target.parse::<u32>().ok()?))
    });
    reached.flat_map(|(side, label, count, target)| {
        [1, target]
            .into_iter()
            .filter(move |&step| count >= step)
            .map(move |step| (Event::Count(label, step), side))
    })
}

/// A move, with the squares that it went from and to.
struct Step {
    side: Player,
    squares: Option<[Square; 2]>,
}

impl GameTrace {
    pub fn new<G: Game>(game: &G, played: PlayedGame) -> Self {
        let actions = played.actions.clone();
        let mut state = game.start();
        let mut view = game.view(&state);
        let last = actions.iter().fold(game.start(), |state, &action| game.after(&state, action));
        let mut trace = Self {
            opening: Vec::new(),
            moves: 0,
            end: GameEnd::new(game, &last, played.outcome, actions.len()),
            colour_score: played.outcome.score(Player::White),
            first_material: material(&view),
            settled: Vec::new(),
            snapshots: Vec::new(),
            active: BTreeSet::new(),
            last_victims: BTreeSet::new(),
            winning_piece: None,
            firsts: BTreeMap::new(),
            rules_used: 0,
            has_rolls: false,
            is_shuffled: false,
            played,
        };
        let given: Vec<_> = counts(&view).map(|(event, _)| event).collect();
        let mut now = material(&view);
        let mut quiet = Vec::new();
        let mut mover = None;
        let mut snapshot_due = 0;
        let spacing = actions.len().div_ceil(SNAPSHOTS);
        for (index, &action) in actions.iter().enumerate() {
            trace.rules_used |= game.rules_used(&state, action);
            trace.has_rolls |= game.turn(&state) == Turn::Chance;
            if let (Turn::Player(seat), false) = (game.turn(&state), game.is_setting_up(&state)) {
                let shown = game.action_view(&state, action);
                mover = shown.from.and_then(|from| view.piece_at(from)).map(|at| at.piece).or(shown.piece);
                let is_a_move = shown.to.is_some() || game.actions(&state).len() > 1;
                if is_a_move && trace.opening.len() < OPENING_MOVES {
                    let text = game.action_text(&state, action);
                    let piece_and_square = mover
                        .zip(shown.to)
                        .map_or(text.clone(), |(piece, to)| format!("{}{to}", piece.letter));
                    trace.opening.push(OpeningMove { seat, text, piece_and_square, index });
                }
                trace.moves += 1;
                quiet.push(Step { side: seat, squares: shown.from.zip(shown.to).map(Into::into) });
                if quiet.len() == QUIET_MOVES {
                    trace.settled.push(now.clone());
                }
                if index >= snapshot_due {
                    let owned = view.pieces.iter().filter(|placed| !placed.piece.is_neutral);
                    let pieces = owned.map(|placed| (placed.square, placed.piece)).collect();
                    trace.snapshots.push(Snapshot { material: now.clone(), pieces });
                    snapshot_due = index + spacing;
                }
            }
            game.apply(&mut state, action);
            view = game.view(&state);
            let next = material(&view);
            if index + 1 < actions.len() {
                let events =
                    counts(&view).chain(capturer(&now, &next, mover).map(|side| (Event::Capture, side)));
                for (event, side) in events.filter(|(event, _)| !given.contains(event)) {
                    trace.firsts.entry(event).or_insert(side);
                }
            }
            trace.note_change(&now, &next, &view, mover);
            if next != now {
                quiet.clear();
                now = next;
            }
        }
        if view.is_swapped {
            trace.colour_score = 1.0 - trace.colour_score;
            trace.firsts.values_mut().for_each(|side| *side = !*side);
        }
        let rules = game.ending_rules();
        let is_by_limit =
            rules.iter().any(|rule| rule.name == trace.end.ending && rule.role == EndingRole::Limit);
        trace.is_shuffled = is_by_limit && repeats_squares(&quiet);
        let mover = mover.filter(|_| trace.played.outcome != Outcome::Draw && !is_by_limit);
        trace.active.extend(mover.map(|piece| piece.kind));
        trace.winning_piece =
            mover.filter(|piece| (piece.side == Player::White) == (trace.colour_score == 1.0));
        trace
    }

    fn note_change(&mut self, now: &Material, next: &Material, view: &View, mover: Option<Piece>) {
        let marked = view.pieces.iter().filter(|placed| !placed.marks.is_empty());
        self.active.extend(marked.map(|placed| placed.piece.kind));
        self.last_victims.clear();
        if next != now {
            let count =
                |material: &Material, kind| material.get(kind).map_or(0, |[white, black]| white + black);
            self.last_victims.extend(now.keys().filter(|kind| count(next, *kind) < count(now, *kind)));
            self.active.extend(mover.map(|piece| piece.kind));
        }
    }

    pub fn white_score(&self) -> f64 {
        self.played.outcome.score(Player::White)
    }

    /// The kinds that a colour begins with.
    pub fn kinds_of(&self, side: Player) -> impl Iterator<Item = Kind> {
        self.first_material.iter().filter(move |(_, counts)| counts[side.index()] > 0).map(|(&kind, _)| kind)
    }
}

/// The mover's colour, if the other now has fewer pieces.
fn capturer(now: &Material, next: &Material, mover: Option<Piece>) -> Option<Player> {
    let side = mover.filter(|piece| !piece.is_neutral)?.side;
    let of_opponent =
        |material: &Material| material.values().map(|counts| counts[(!side).index()]).sum::<i32>();
    (of_opponent(next) < of_opponent(now)).then_some(side)
}

fn repeats_squares(quiet: &[Step]) -> bool {
    let Some(last) = quiet.last_chunk::<SHUFFLED_MOVES>() else { return false };
    let returns = |&(index, step): &(usize, &Step)| {
        let has_left =
            |earlier: &Step| earlier.squares.zip(step.squares).is_some_and(|(old, new)| old[0] == new[1]);
        last[..index].iter().any(|earlier| earlier.side == step.side && has_left(earlier))
    };
    last.iter().enumerate().filter(returns).count() >= SHUFFLED_RETURNS
}
