//! Matches, ratings and balance statistics for Evenboard.
