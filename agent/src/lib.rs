//! Search, network inference, bot files and baseline players for Evenboard.
