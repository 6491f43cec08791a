//! Keeps web pages out. A page in the user's browser can reach loopback too.

use hyper::header::{AsHeaderName, CONTENT_TYPE, HOST, HeaderMap, ORIGIN, REFERER};
use hyper::{Method, StatusCode};

/// Why a request is turned away before its JSON is read.
pub struct HttpRefusal {
    pub status: StatusCode,
    pub cause: &'static str,
}

pub fn admit(method: &Method, headers: &HeaderMap) -> Result<(), HttpRefusal> {
    let refuse = |status, cause| Err(HttpRefusal { status, cause });

    // A page whose own name has been rebound to 127.0.0.1 still sends that name.
    if !values(headers, HOST).all(|host| is_loopback(&host)) {
        let cause = "the Host must be 127.0.0.1 or localhost";
        return refuse(StatusCode::FORBIDDEN, cause);
    }
    if is_from_another_origin(headers) {
        let cause = "requests from web pages are refused";
        return refuse(StatusCode::FORBIDDEN, cause);
    }
    if method != Method::POST {
        let cause = "send a JSON-RPC request by POST";
        return refuse(StatusCode::METHOD_NOT_ALLOWED, cause);
    }
    if !values(headers, CONTENT_TYPE).all(|content_type| is_tools_content_type(&content_type)) {
        let cause = "the Content-Type must be application/json";
        return refuse(StatusCode::UNSUPPORTED_MEDIA_TYPE, cause);
    }
    Ok(())
}

/// Each value of a header, in lower case.
fn values(headers: &HeaderMap, name: impl AsHeaderName) -> impl Iterator<Item = String> {
    let values = headers.get_all(name).into_iter();
    values.map(|value| String::from_utf8_lossy(value.as_bytes()).to_ascii_lowercase())
}

/// With any port, since a tunnel may have another.
fn is_loopback(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    matches!(name, "127.0.0.1" | "localhost" | "[::1]")
}

/// By the headers that a browser adds, and that no page can forge.
fn is_from_another_origin(headers: &HeaderMap) -> bool {
    let own_origin = values(headers, HOST)
        .next()
        .map(|host| format!("http://{host}"));
    let is_own = |url: String| {
        let path = own_origin.as_ref().and_then(|own| url.strip_prefix(own));
        path.is_some_and(|path| path.is_empty() || path.starts_with('/'))
    };
    let mut sources = values(headers, ORIGIN).chain(values(headers, REFERER));
    let mut sites = values(headers, "sec-fetch-site");
    !sources.all(is_own) || !sites.all(|site| site == "none" || site == "same-origin")
}

/// An old browser posts a form with no `Origin`, and one in `text/plain` can spell JSON. A
/// URL-encoded form can't, since its braces are escaped, and `curl -d` and Python's `urllib` claim
/// that type.
fn is_tools_content_type(content_type: &str) -> bool {
    let mut parts = content_type.split(';').map(str::trim);
    matches!(
        parts.next(),
        Some("application/json" | "application/json-rpc" | "application/x-www-form-urlencoded")
    )
}
