use evenboard_eval::EvalError;

pub type Answer<T = serde_json::Value> = Result<T, Refusal>;

/// Why a request has no answer.
#[derive(Debug)]
pub struct Refusal {
    /// Whether the request was at fault, as opposed to something failing on the way.
    pub is_bad_input: bool,
    pub message: String,
}

impl Refusal {
    pub fn bad_request(message: impl ToString) -> Self {
        Self { is_bad_input: true, message: message.to_string() }
    }
}

impl<E: Into<EvalError>> From<E> for Refusal {
    fn from(error: E) -> Self {
        let error = error.into();
        Self { is_bad_input: error.is_bad_input(), message: error.to_string() }
    }
}
