//! Where the pieces stand, and the rest of what FEN records.

use cozy_chess::{BitBoard, Square};

use super::squares::down;
use super::{Kind, Manner, Move, rank, up};
use crate::{Player, TurnsLeft};

/// The board as the mover sees it. With `DRAGONS`, the knights are dragons and give no check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Board<const DRAGONS: bool> {
    pub own: BitBoard,
    pub enemy: BitBoard,
    /// The three bits of each piece's [`Kind`]: half the size of one bitboard a kind, and no search to read a square.
    kind_bits: [BitBoard; 3],
    /// The rooks that keep their right to castle.
    pub castling: BitBoard,
    /// The square that a pawn has just skipped, if any.
    pub en_passant: BitBoard,
    pub side: Player,
    pub quiet: u16,
    pub move_number: u32,
}

impl<const DRAGONS: bool> Board<DRAGONS> {
    pub const EMPTY: Self = Self {
        own: BitBoard::EMPTY,
        enemy: BitBoard::EMPTY,
        kind_bits: [BitBoard::EMPTY; 3],
        castling: BitBoard::EMPTY,
        en_passant: BitBoard::EMPTY,
        side: Player::White,
        quiet: 0,
        move_number: 1,
    };
    /// The kinds of piece in the game, and White's letter for each.
    pub const KINDS: &[Kind] = if DRAGONS { &Kind::ALL } else { &Kind::ORTHODOX };
    pub const LETTERS: &str = if DRAGONS { "PDBRQKTC" } else { "PNBRQK" };

    /// As [`Rules::take_turn_counts`](crate::Rules::take_turn_counts). No rule reads the move's number.
    pub fn take_turn_counts(&mut self, quiet_limit: u16) -> TurnsLeft {
        let quiet = quiet_limit.saturating_sub(self.quiet).into();
        self.quiet = 0;
        self.move_number = 1;
        TurnsLeft { quiet, ..TurnsLeft::UNLIMITED }
    }

    /// The orthodox array, with White to move.
    pub fn orthodox() -> Self {
        use Kind::{Bishop, King, Knight, Pawn, Queen, Rook};
        let mut board = Self::EMPTY;
        for _ in Player::BOTH {
            let kinds =
                [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook].into_iter().chain([Pawn; 8]);
            kinds.zip(Square::ALL).for_each(|(kind, square)| board.put_own(kind, square));
            board = board.flipped();
        }
        Self { castling: BitBoard::CORNERS, ..board }
    }

    pub fn letter(kind: Kind) -> char {
        char::from(Self::LETTERS.as_bytes()[kind.index()])
    }

    #[inline]
    pub fn occupied(&self) -> BitBoard {
        self.own | self.enemy
    }

    /// Both sides' pieces of a kind.
    #[inline]
    pub fn all(&self, kind: Kind) -> BitBoard {
        let matching = |bit: usize| self.kind_bits[bit] ^ BitBoard((kind as u64 >> bit & 1).wrapping_sub(1));
        let squares = matching(0) & matching(1) & matching(2);
        // Empty squares have a pawn's bits.
        if kind == Kind::Pawn { squares & self.occupied() } else { squares }
    }

    #[inline]
    pub fn ours(&self, kind: Kind) -> BitBoard {
        self.all(kind) & self.own
    }

    #[inline]
    pub fn theirs(&self, kind: Kind) -> BitBoard {
        self.all(kind) & self.enemy
    }

    /// The kind of piece on an occupied square.
    #[inline]
    pub fn kind_at(&self, square: Square) -> Kind {
        let bit = |bit: usize| (self.kind_bits[bit].0 >> square as u32 & 1) << bit;
        Kind::from_index((bit(0) | bit(1) | bit(2)) as usize)
    }

    #[inline]
    pub fn enemy_at(&self, square: Square) -> Option<Kind> {
        self.enemy.has(square).then_some(self.kind_at(square))
    }

    #[inline]
    pub fn clear(&mut self, squares: BitBoard) {
        self.own -= squares;
        self.enemy -= squares;
        self.kind_bits = self.kind_bits.map(|bits| bits - squares);
    }

    /// Puts a piece of the mover on a square, in place of whatever is there.
    #[inline]
    pub fn put_own(&mut self, kind: Kind, square: Square) {
        self.put(kind, square);
        self.own |= square.bitboard();
    }

    /// As [`put_own`](Self::put_own), for a piece of the opponent.
    #[inline]
    pub fn put_enemy(&mut self, kind: Kind, square: Square) {
        self.put(kind, square);
        self.enemy |= square.bitboard();
    }

    #[inline]
    fn put(&mut self, kind: Kind, square: Square) {
        self.clear(square.bitboard());
        for (bit, bits) in self.kind_bits.iter_mut().enumerate() {
            bits.0 |= (kind as u64 >> bit & 1) << square as u32;
        }
    }

    /// Moves a piece as in chess, without ending the turn. Says whether it was a capture or a pawn's move.
    #[inline]
    pub fn play(&mut self, played: Move) -> bool {
        let (from, to) = (played.from(), played.to());
        let kind = self.kind_at(from);
        let progress = kind == Kind::Pawn || self.enemy.has(to);
        match played.manner() {
            Manner::Castle => {
                let (corner, inner) =
                    if to > from { (Square::H1, Square::F1) } else { (Square::A1, Square::D1) };
                self.clear(corner.bitboard());
                self.put_own(Kind::Rook, inner);
            }
            Manner::EnPassant => self.clear(down(to.bitboard())),
            _ => {
                self.en_passant |= up(from.bitboard() & self.all(Kind::Pawn)) & down(to.bitboard()) & rank(3)
            }
        }
        self.clear(from.bitboard());
        self.put_own(played.manner().promotion().unwrap_or(kind), to);
        progress
    }

    /// Hands the board to the opponent. `progress` resets the quiet count.
    #[inline]
    pub fn end_turn(&mut self, progress: bool) {
        // A square that was skipped a turn ago lies on the sixth rank.
        self.en_passant &= rank(3);
        if !self.castling.is_empty() {
            self.castling &= self.rooks_at_home();
        }
        self.quiet = if progress { 0 } else { self.quiet + 1 };
        self.move_number = self.move_number.saturating_add(u32::from(self.side == Player::Black));
        *self = self.flipped();
    }

    /// The rooks that stand, like their king, where the orthodox array has them.
    #[inline]
    pub fn rooks_at_home(&self) -> BitBoard {
        let rooks = |pieces: BitBoard, throne: Square| match (self.all(Kind::King) & pieces).has(throne) {
            true => pieces & throne.rank().bitboard(),
            false => BitBoard::EMPTY,
        };
        self.all(Kind::Rook)
            & BitBoard::CORNERS
            & (rooks(self.own, Square::E1) | rooks(self.enemy, Square::E8))
    }

    /// The same position with the other side to move.
    #[inline]
    pub fn flipped(&self) -> Self {
        let turned = self.mapped(BitBoard::flip_ranks);
        Self { own: turned.enemy, enemy: turned.own, side: !self.side, ..turned }
    }

    /// The same pieces with the other side to move.
    pub fn handed_over(&self) -> Self {
        Self { en_passant: BitBoard::EMPTY, ..self.flipped() }
    }

    /// The same position as `side` sees it.
    pub fn seen_by(&self, side: Player) -> Self {
        if self.side == side { *self } else { self.flipped() }
    }

    /// The left-right mirror image, which castling rights rule out.
    pub fn mirrored(&self) -> Option<Self> {
        self.castling.is_empty().then(|| self.mapped(BitBoard::flip_files))
    }

    #[inline]
    fn mapped(&self, map: impl Fn(BitBoard) -> BitBoard) -> Self {
        let [low, middle, high] = self.kind_bits;
        Self {
            own: map(self.own),
            enemy: map(self.enemy),
            kind_bits: [map(low), map(middle), map(high)],
            castling: map(self.castling),
            en_passant: map(self.en_passant),
            ..*self
        }
    }

    /// The mover's lead in material, given each kind's value.
    #[inline]
    pub fn material_lead(&self, values: &[i32]) -> i32 {
        let lead = |kind: Kind| self.ours(kind).len() as i32 - self.theirs(kind).len() as i32;
        Self::KINDS.iter().zip(values).map(|(&kind, value)| value * lead(kind)).sum()
    }
}
