//! Errors as responses: a status, and `{"error": message}`.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use evenboard_page::Refusal;
use serde_json::json;

pub type Answer<T> = Result<T, Rejection>;

#[derive(Debug)]
pub struct Rejection(pub StatusCode, pub String);

impl Rejection {
    pub fn nothing_at(path: &str) -> Self {
        Self(StatusCode::NOT_FOUND, format!("there is nothing at {path}"))
    }
}

impl From<Refusal> for Rejection {
    fn from(Refusal { is_bad_input, message }: Refusal) -> Self {
        Self(if is_bad_input { StatusCode::BAD_REQUEST } else { StatusCode::INTERNAL_SERVER_ERROR }, message)
    }
}

impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        (self.0, json_response(&json!({ "error": self.1 }))).into_response()
    }
}

pub fn json_response(value: &serde_json::Value) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], value.to_string()).into_response()
}
