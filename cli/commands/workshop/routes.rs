//! The workshop's paths. Each begins with the token, so a page's relative links carry it and nothing else is served.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use evenboard_workshop::{MAX_REQUEST_BYTES, Workshop};
use serde::Deserialize;

use super::tables::{Table, Tables};
use crate::http::{Answer, Lane, PlayLanes, Rejection, built_in_file};

/// The editor writes style sheets of its own, and the page for playing stands in a frame.
const PAGE_POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
                           base-uri 'none'; form-action 'none'; frame-ancestors 'self'";
/// A report is a file that anything may have written, so it has no origin, runs no script and reaches nothing.
const DOCUMENT_POLICY: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";

struct Shared {
    workshop: Workshop,
    tables: Tables,
    lane: Lane,
    play_lanes: PlayLanes,
}

#[derive(Deserialize)]
struct Rest {
    rest: String,
}

pub fn router(workshop: Workshop, token: &str, ticket: &str) -> Router {
    let shared = Shared {
        workshop,
        tables: Tables::default(),
        lane: Lane::new(8, MAX_REQUEST_BYTES),
        play_lanes: PlayLanes::new(),
    };
    let home = format!("/{token}/");
    let to_home = Redirect::to(&home);
    let is_used = Arc::new(AtomicBool::new(false));
    let enter =
        async move || if is_used.swap(true, Ordering::Relaxed) { Err(no_token()) } else { Ok(to_home) };
    let table = format!("{home}play/{{file}}/{{variant}}/{{bot}}");
    Router::new()
        .route(&format!("/{ticket}"), get(enter))
        .route(&home, get(async || own_file("/")))
        .route(&format!("{home}{{*rest}}"), get(page_file))
        .route(&format!("{home}api/{{rest}}"), post(call))
        .route(&format!("{home}work/{{file}}/{{*rest}}"), get(document))
        .route(&format!("{table}/{{*rest}}"), get(page_file))
        .route(&format!("{table}/api/{{rest}}"), post(play))
        .fallback(async || no_token())
        .with_state(Arc::new(shared))
}

fn no_token() -> Rejection {
    let message = "this address has no valid token; open the one that `evenboard workshop` printed";
    Rejection(StatusCode::FORBIDDEN, message.to_owned())
}

fn own_file(path: &str) -> Answer<Response> {
    let file = built_in_file(path, evenboard_workshop::file(path))?;
    Ok(([(header::CONTENT_SECURITY_POLICY, PAGE_POLICY)], file).into_response())
}

async fn page_file(Path(Rest { rest }): Path<Rest>) -> Answer<Response> {
    own_file(&format!("/{rest}"))
}

async fn call(
    State(shared): State<Arc<Shared>>,
    Path(name): Path<String>,
    request: Request,
) -> Answer<Response> {
    let own = Arc::clone(&shared);
    shared.lane.answer(request, Box::new(move |body, _| own.workshop.call(&name, body))).await
}

async fn play(
    State(shared): State<Arc<Shared>>,
    Path(table): Path<Table>,
    Path(Rest { rest: name }): Path<Rest>,
    request: Request,
) -> Answer<Response> {
    let own = Arc::clone(&shared);
    let lane = shared.play_lanes.of(&name)?;
    lane.answer(
        request,
        Box::new(move |body, stop| own.tables.backend(&own.workshop, table)?.call(&name, body, stop)),
    )
    .await
}

async fn document(
    State(shared): State<Arc<Shared>>,
    Path((file, path)): Path<(String, String)>,
) -> Answer<Response> {
    let content = shared.workshop.document(&file, &path)?;
    Ok(([(header::CONTENT_SECURITY_POLICY, DOCUMENT_POLICY)], Html(content)).into_response())
}
