//! How a request ends without an answer.

use lsp_server::ErrorCode;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// Why a message could not be handled, in words for the user.
#[derive(Debug)]
pub struct Failure {
    pub code: ErrorCode,
    pub message: String,
    /// Whether a request that editors send unasked gets a null result instead. They show errors as popups.
    pub is_quiet: bool,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Failure::with_code(ErrorCode::RequestFailed, message)
    }

    /// For a document that gander has nothing to say about, such as a template.
    pub fn quiet(message: impl Into<String>) -> Self {
        Failure { is_quiet: true, ..Failure::new(message) }
    }

    pub fn with_code(code: ErrorCode, message: impl Into<String>) -> Self {
        Failure { code, message: message.into(), is_quiet: false }
    }

    pub fn is_cancellation(&self) -> bool {
        matches!(self.code, ErrorCode::RequestCanceled)
    }
}

/// The diagnostics have told of a load that fails.
impl From<gander::Error> for Failure {
    fn from(error: gander::Error) -> Self {
        Failure::quiet(error.to_string())
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Failure::with_code(ErrorCode::InvalidParams, format!("invalid parameters: {error}"))
    }
}
