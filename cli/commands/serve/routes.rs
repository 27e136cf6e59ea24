//! HTTP: paths, limits, and which threads do the work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::Router;
use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, post};
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

use super::api::Api;
use super::assets;
use super::guard::Guard;
use super::refusal::{Answer, Refusal, json_response};

const CONTENT_POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Requests of one kind. Each kind has threads of its own, so that slow ones never keep quick ones waiting.
#[derive(Clone)]
struct Lane {
    threads: Arc<Semaphore>,
    max_body_bytes: usize,
}

impl Lane {
    fn new(threads: usize, max_body_bytes: usize) -> Self {
        Self { threads: Arc::new(Semaphore::new(threads)), max_body_bytes }
    }

    /// A route that reads a JSON request and answers it on one of the lane's threads.
    fn route<R>(&self, answer: fn(&Api, R, &Arc<AtomicBool>) -> Answer) -> MethodRouter<Arc<Api>>
    where
        R: DeserializeOwned + 'static,
    {
        let lane = self.clone();
        post(async move |State(api): State<Arc<Api>>, request: Request| -> Answer<Response> {
            let body = lane.read_body(request).await?;
            let permit = Arc::clone(&lane.threads).acquire_owned().await;
            let abandoned = SetOnDrop::default();
            let stop = Arc::clone(&abandoned.0);
            let work = tokio::task::spawn_blocking(move || {
                let _permit = permit;
                let request = serde_json::from_slice(&body)
                    .map_err(|error| Refusal::bad_request(format!("the request is malformed: {error}")))?;
                answer(&api, request, &stop).map(|value| json_response(&value))
            });
            work.await.map_err(|error| Refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
        })
    }

    async fn read_body(&self, request: Request) -> Answer<axum::body::Bytes> {
        let media_type =
            request.headers().get(header::CONTENT_TYPE).map(HeaderValue::as_bytes).unwrap_or_default();
        if !media_type.to_ascii_lowercase().starts_with(b"application/json") {
            let message = "the Content-Type must be application/json".to_owned();
            return Err(Refusal(StatusCode::UNSUPPORTED_MEDIA_TYPE, message));
        }
        to_bytes(request.into_body(), self.max_body_bytes).await.map_err(|_| {
            let message =
                format!("the request is larger than the limit of {} KiB", self.max_body_bytes >> 10);
            Refusal(StatusCode::PAYLOAD_TOO_LARGE, message)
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

pub fn router(api: Api, guard: Guard) -> Router {
    let (quick, searches) = (Lane::new(4, 16 << 10), Lane::new(4, 16 << 10));
    let (games, files) = (Lane::new(2, 1 << 20), Lane::new(1, Api::MAX_RECORD_FILE_BYTES * 3 / 2));
    Router::new()
        .route("/api/catalogue", quick.route(|api, _: serde::de::IgnoredAny, _| api.catalogue()))
        .route("/api/variant", quick.route(|api, request, _| api.variant(request)))
        .route("/api/frame", quick.route(|api, request, _| api.frame(request)))
        .route("/api/act", quick.route(|api, request, _| api.act(request)))
        .route("/api/roll", quick.route(|api, request, _| api.roll(request)))
        .route("/api/think", searches.route(Api::think))
        .route("/api/record", games.route(|api, request, _| api.record(request)))
        .route("/api/replay", games.route(|api, request, _| api.replay(request)))
        .route("/api/records", files.route(|api, request, _| api.records(request)))
        .method_not_allowed_fallback(async || {
            Refusal(StatusCode::METHOD_NOT_ALLOWED, "use POST here".to_owned())
        })
        .fallback(page_file)
        .layer(middleware::from_fn_with_state(Arc::new(guard), protect))
        .with_state(Arc::new(api))
}

async fn page_file(request: Request) -> Answer<Response> {
    let path = request.uri().path();
    let (media_type, content) = assets::file(path)
        .ok_or_else(|| Refusal(StatusCode::NOT_FOUND, format!("there is nothing at {path}")))?;
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        return Err(Refusal(StatusCode::METHOD_NOT_ALLOWED, "use GET here".to_owned()));
    }
    Ok(([(header::CONTENT_TYPE, media_type)], content).into_response())
}

async fn protect(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
