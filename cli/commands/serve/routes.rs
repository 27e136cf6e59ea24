//! The paths of the page and of its requests.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, Request};
use axum::http::{Method, StatusCode};
use axum::response::Response;
use axum::routing::post;
use evenboard_env::Game;
use evenboard_page::Backend;

use crate::http::{Answer, PlayLanes, Rejection, built_in_file};

pub fn router<G: Game>(backend: Backend<G>) -> Router {
    let backend = Arc::new(backend);
    let lanes = Arc::new(PlayLanes::new());
    let answer = async move |Path(name): Path<String>, request: Request| -> Answer<Response> {
        let lane = lanes.of(&name)?;
        lane.answer(request, Box::new(move |body, stop| backend.call(&name, body, stop))).await
    };
    Router::new().route("/api/{name}", post(answer)).fallback(page_file)
}

async fn page_file(request: Request) -> Answer<Response> {
    let path = request.uri().path();
    let file = built_in_file(path, evenboard_page::file(path))?;
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        return Err(Rejection(StatusCode::METHOD_NOT_ALLOWED, "use GET here".to_owned()));
    }
    Ok(file)
}
