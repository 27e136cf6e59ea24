//! Self-play training of Evenboard bots with libtorch.
