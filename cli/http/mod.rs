//! What `serve` and `workshop` share of HTTP.

mod guard;
mod lanes;
mod rejection;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
pub use guard::Guard;
pub use lanes::{Lane, PlayLanes};
pub use rejection::{Answer, Rejection};

/// For a response that names no policy of its own.
const CONTENT_POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Answers the requests that pass the guard, until the process ends.
pub fn serve(listener: TcpListener, router: Router, guard: Guard) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let router = router
        .method_not_allowed_fallback(async |method: Method| {
            let other = if method == Method::POST { Method::GET } else { Method::POST };
            Rejection(StatusCode::METHOD_NOT_ALLOWED, format!("use {other} here"))
        })
        .layer(middleware::from_fn_with_state(Arc::new(guard), protect));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })
}

/// A file that is built into the program, if it was `found` at `path`.
pub fn built_in_file(path: &str, found: Option<(&'static str, &'static [u8])>) -> Answer<Response> {
    let (media_type, content) = found.ok_or_else(|| Rejection::nothing_at(path))?;
    Ok(([(header::CONTENT_TYPE, media_type)], content).into_response())
}

async fn protect(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(rejection) => rejection.into_response(),
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    for (name, value) in headers {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
