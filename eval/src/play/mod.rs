//! Playing games for a measurement: the schedule, the openings, and the threads that play them.

pub(crate) mod arena;
pub(crate) mod book;
pub(crate) mod game_profile;
pub(crate) mod opening_tree;
pub(crate) mod random_opening;
pub(crate) mod refutations;
pub(crate) mod repeats;
pub(crate) mod schedule;
pub(crate) mod solved;
pub(crate) mod unfinished;
