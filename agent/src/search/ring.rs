//! Bounded room for what a search can work out again.

/// Where a slice was put in a [`Ring`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    /// In items since the ring began.
    start: u64,
    len: u32,
}

/// A ring buffer of slices, in which the newest overwrite the oldest.
pub(super) struct Ring<T> {
    items: Vec<T>,
    capacity: usize,
    written: u64,
}

impl<T: Copy + Default> Ring<T> {
    pub fn new(capacity: usize) -> Self {
        Self { items: Vec::new(), capacity: capacity.next_power_of_two(), written: 0 }
    }

    /// Room for `len` items, or `None` if the whole ring is smaller.
    pub fn add(&mut self, len: usize) -> Option<(Span, &mut [T])> {
        if len > self.capacity {
            return None;
        }
        if self.place(self.written) + len > self.capacity {
            self.written = self.written.next_multiple_of(self.capacity as u64);
        }
        let (span, place) = (Span { start: self.written, len: len as u32 }, self.place(self.written));
        self.written += len as u64;
        if self.items.len() < place + len {
            self.items.resize(place + len, T::default());
        }
        Some((span, &mut self.items[place..place + len]))
    }

    /// The items, unless they have been replaced. An empty span has none.
    pub fn get(&self, span: Span) -> Option<&[T]> {
        let is_kept = span.len > 0 && self.written - span.start <= self.capacity as u64;
        is_kept.then(|| &self.items[self.place(span.start)..][..span.len as usize])
    }

    /// The same, to change them. The span must be kept.
    pub fn get_mut(&mut self, span: Span) -> &mut [T] {
        let place = self.place(span.start);
        &mut self.items[place..][..span.len as usize]
    }

    /// Begins again at the first item, which is likelier to be in a cache. Earlier spans must not be used after it.
    pub fn clear(&mut self) {
        self.written = 0;
    }

    fn place(&self, position: u64) -> usize {
        position as usize & (self.capacity - 1)
    }
}
