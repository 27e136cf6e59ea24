//! Errors as responses: a status, and `{"error": message}`.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::failure::Failure;

pub type Answer<T = serde_json::Value> = Result<T, Refusal>;

#[derive(Debug)]
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn bad_request(message: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, message.to_string())
    }
}

impl<E: Into<Failure>> From<E> for Refusal {
    fn from(error: E) -> Self {
        match error.into() {
            Failure::BadInput(message) => Self::bad_request(message),
            Failure::WhileRunning(message) => Self(StatusCode::INTERNAL_SERVER_ERROR, message),
            Failure::ClosedPipe => Self(StatusCode::INTERNAL_SERVER_ERROR, "a pipe was closed".to_owned()),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, json_response(&json!({ "error": self.1 }))).into_response()
    }
}

pub fn json_response(value: &serde_json::Value) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], value.to_string()).into_response()
}
