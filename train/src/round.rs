//! A round of games that are being played on the pool.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use evenboard_agent::AgentError;
use evenboard_env::Game;
use rayon::{ScopeFifo, Yield};

use crate::collector::{Collector, FinishedGame};

/// Dropping it gives up the games that have not begun.
pub(crate) struct Round {
    pub numbers: Range<u64>,
    finished: Receiver<(u64, Result<Vec<FinishedGame>, AgentError>)>,
    is_dropped: Arc<AtomicBool>,
}

impl Round {
    /// Queues the games behind those of earlier rounds.
    pub fn launch<'scope, G: Game>(
        scope: &ScopeFifo<'scope>,
        collector: Collector<'scope, G>,
        numbers: Range<u64>,
    ) -> Self {
        let (sender, finished) = mpsc::channel();
        let (collector, is_dropped) = (Arc::new(collector), Arc::new(AtomicBool::new(false)));
        for first in numbers.clone().step_by(collector.batch_len() as usize) {
            let batch = first..numbers.end.min(first + collector.batch_len());
            let (collector, sender, is_dropped) =
                (Arc::clone(&collector), sender.clone(), Arc::clone(&is_dropped));
            scope.spawn_fifo(move |_| {
                if !is_dropped.load(Ordering::Relaxed) {
                    // Nobody listens once the round is dropped.
                    let _ = sender.send((first, collector.play(batch)));
                }
            });
        }
        Self { numbers, finished, is_dropped }
    }

    /// The games in the order of their numbers. Until they are there, this thread plays too.
    pub fn wait(self) -> Result<Vec<FinishedGame>, AgentError> {
        let mut batches = Vec::new();
        loop {
            match self.finished.try_recv() {
                Ok(batch) => batches.push(batch),
                Err(TryRecvError::Disconnected) => break,
                Err(TryRecvError::Empty) if rayon::yield_now() == Some(Yield::Executed) => {}
                Err(TryRecvError::Empty) => batches.extend(self.finished.recv()),
            }
        }
        batches.sort_unstable_by_key(|&(first, _)| first);
        let mut games = Vec::new();
        for (_, batch) in batches {
            games.extend(batch?);
        }
        // The scope holds a game's panic back until it ends, which it would never do without this.
        assert!(games.len() == self.numbers.clone().count(), "a game of self-play panicked");
        Ok(games)
    }
}

impl Drop for Round {
    fn drop(&mut self) {
        self.is_dropped.store(true, Ordering::Relaxed);
    }
}
