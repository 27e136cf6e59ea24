//! The limits of requests, and which threads do their work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::body::{Bytes, to_bytes};
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use evenboard_page::{MAX_RECORD_FILE_BYTES, Refusal};
use serde_json::Value;
use tokio::sync::Semaphore;

use super::rejection::{Answer, Rejection, json_response};

/// Answers a request's body. The flag is set if the client goes away.
type Task = Box<dyn FnOnce(&[u8], &Arc<AtomicBool>) -> Result<Value, Refusal> + Send>;

/// Requests of one kind. Each kind has threads of its own, so that slow ones never keep quick ones waiting.
pub struct Lane {
    threads: Arc<Semaphore>,
    max_body_bytes: usize,
}

impl Lane {
    pub fn new(threads: usize, max_body_bytes: usize) -> Self {
        Self { threads: Arc::new(Semaphore::new(threads)), max_body_bytes }
    }

    /// Has one of the lane's threads answer the request.
    pub async fn answer(&self, request: Request, task: Task) -> Answer<Response> {
        let body = self.read_body(request).await?;
        let permit = Arc::clone(&self.threads).acquire_owned().await;
        let abandoned = SetOnDrop::default();
        let stop = Arc::clone(&abandoned.0);
        let work = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            Ok(json_response(&task(&body, &stop)?))
        });
        work.await.map_err(|error| Rejection(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
    }

    async fn read_body(&self, request: Request) -> Answer<Bytes> {
        let media_type =
            request.headers().get(header::CONTENT_TYPE).map(HeaderValue::as_bytes).unwrap_or_default();
        if !media_type.to_ascii_lowercase().starts_with(b"application/json") {
            let message = "the Content-Type must be application/json".to_owned();
            return Err(Rejection(StatusCode::UNSUPPORTED_MEDIA_TYPE, message));
        }
        to_bytes(request.into_body(), self.max_body_bytes).await.map_err(|_| {
            let message =
                format!("the request is larger than the limit of {} KiB", self.max_body_bytes >> 10);
            Rejection(StatusCode::PAYLOAD_TOO_LARGE, message)
        })
    }
}

/// A request is dropped when its client goes away, and the search for it then stops.
#[derive(Default)]
struct SetOnDrop(Arc<AtomicBool>);

impl Drop for SetOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// The lanes of the page for playing.
pub struct PlayLanes {
    quick: Lane,
    searches: Lane,
    analyses: Lane,
    games: Lane,
    files: Lane,
}

impl PlayLanes {
    pub fn new() -> Self {
        Self {
            quick: Lane::new(4, 16 << 10),
            searches: Lane::new(4, 16 << 10),
            analyses: Lane::new(2, 1 << 20),
            games: Lane::new(2, 1 << 20),
            files: Lane::new(1, MAX_RECORD_FILE_BYTES * 3 / 2),
        }
    }

    /// The lane of the request `name`.
    pub fn of(&self, name: &str) -> Answer<&Lane> {
        match name {
            "catalogue" | "variant" | "frame" | "act" | "roll" => Ok(&self.quick),
            "think" => Ok(&self.searches),
            "analyze" | "review" => Ok(&self.analyses),
            "link" | "unlink" | "record" | "replay" => Ok(&self.games),
            "records" => Ok(&self.files),
            _ => Err(Rejection::nothing_at(&format!("/api/{name}"))),
        }
    }
}
