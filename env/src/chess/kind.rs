/// A kind of piece. Dice chess has the first six.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
    /// A dragon on a seized rook.
    Tower,
    /// A dragon that carries a queen.
    Carrier,
}

impl Kind {
    /// A lone dragon takes the knight's place.
    pub const DRAGON: Self = Self::Knight;
    pub const ORTHODOX: [Self; 6] =
        [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];
    pub const ALL: [Self; 8] = [
        Self::Pawn,
        Self::Knight,
        Self::Bishop,
        Self::Rook,
        Self::Queen,
        Self::King,
        Self::Tower,
        Self::Carrier,
    ];

    #[inline]
    pub const fn from_index(index: usize) -> Self {
        Self::ALL[index % 8]
    }

    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// How many a side has in the orthodox array.
    pub const fn in_a_set(self) -> u32 {
        [8, 2, 2, 2, 1, 1, 0, 0][self.index()]
    }
}
