//! The trained bots that ship with Evenboard.
