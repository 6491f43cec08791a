//! JSON-RPC over HTTP, on loopback. All waiting for clients is done here, on threads that are not the war's.

use std::cell::Cell;
use std::convert::Infallible;
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::pin::pin;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use async_io::{Async, Timer};
use bevy::tasks::futures_lite::{future, io};
use bevy_remote::{BrpBatch, BrpResponse, error_codes};
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{ALLOW, CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use serde::Serialize;
use serde_json::Value;
use smol_hyper::rt::FuturesIo;

use super::guard::{self, HttpRefusal};
use super::methods::brp_error;
use crate::cli::failure::{CommandResult, Failure};
use crate::input::InputError;

/// Any more wait their turn.
const CLIENTS_AT_ONCE: usize = 32;
const MAX_BODY_BYTES: usize = 1 << 20;
const MAX_BATCH: usize = 1_000;
/// For a request's headers, and again for its body.
const TIME_TO_ASK: Duration = Duration::from_secs(10);
/// For the rest of a connection, so that a client who never reads gives up its thread.
const TIME_TO_FINISH: Duration = Duration::from_secs(120);
const TIME_TO_HANG_UP: Duration = Duration::from_secs(2);
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

/// Requests that are to be answered at one tick, and where their responses go.
pub struct RemoteCall {
    pub requests: Vec<Value>,
    pub reply: Sender<Vec<BrpResponse>>,
}

/// Starts the threads that pass clients' requests to `calls`. They end with the process.
pub fn listen(port: u16, calls: &Sender<RemoteCall>) -> CommandResult<SocketAddr> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        InputError::new(format!(
            "--serve can't listen on port {port}: {error}; choose another, or 0 for any free one"
        ))
    })?;
    let failure = |error| Failure::Other(format!("can't start the server: {error}"));
    let address = listener.local_addr().map_err(failure)?;

    let listener = Arc::new(listener);
    for _ in 0..CLIENTS_AT_ONCE {
        let listener = listener.clone();
        let calls = calls.clone();
        std::thread::Builder::new()
            .name("remote".into())
            .spawn(move || serve_clients(&listener, &calls))
            .map_err(failure)?;
    }
    Ok(address)
}

fn serve_clients(listener: &TcpListener, calls: &Sender<RemoteCall>) {
    loop {
        match listener.accept().and_then(|(client, _)| Async::new(client)) {
            Ok(client) => async_io::block_on(serve_client(&client, calls)),
            // The client has left, or the process has no descriptor to spare for now.
            Err(_) => std::thread::sleep(PAUSE_AFTER_FAILED_ACCEPT),
        }
    }
}

/// One request to a connection, so that an idle client holds no thread.
async fn serve_client(client: &Async<TcpStream>, calls: &Sender<RemoteCall>) {
    let has_asked = &Cell::new(false);
    let service = service_fn(|request| async move {
        has_asked.set(true);
        let response = respond(request, calls).await;
        Ok::<_, Infallible>(response.unwrap_or_else(refusal_response))
    });
    let connection = http1::Builder::new()
        .keep_alive(false)
        .half_close(true)
        .serve_connection(FuturesIo::new(client), service);
    let mut connection = pin!(connection);
    // hyper has told the client of any fault that it could, and the fault concerns nobody else.
    if within(TIME_TO_ASK, &mut connection).await.is_none() && has_asked.get() {
        let _ = within(TIME_TO_FINISH, connection).await;
    }

    // Closing with bytes unread would reset the connection, and could lose a refusal on its way.
    let _ = client.get_ref().shutdown(Shutdown::Write);
    let _ = within(TIME_TO_HANG_UP, io::copy(client, io::sink())).await;
}

/// `None` if the time runs out first.
async fn within<T>(time: Duration, work: impl Future<Output = T>) -> Option<T> {
    let timer = async {
        Timer::after(time).await;
        None
    };
    future::or(async { Some(work.await) }, timer).await
}

async fn respond(
    request: Request<Incoming>,
    calls: &Sender<RemoteCall>,
) -> Result<Response<Full<Bytes>>, HttpRefusal> {
    guard::admit(request.method(), request.headers())?;
    let body = read_body(request.into_body()).await?;
    Ok(match serde_json::from_slice(&body) {
        Ok(BrpBatch::Single(request)) => json_response(&ask_war(vec![request], calls)?[0]),
        Ok(BrpBatch::Batch(requests)) if (1..=MAX_BATCH).contains(&requests.len()) => {
            json_response(&ask_war(requests, calls)?)
        }
        Ok(BrpBatch::Batch(_)) => error_response(
            error_codes::INVALID_REQUEST,
            format!("a batch holds from 1 to {MAX_BATCH} requests"),
        ),
        Err(error) => error_response(
            error_codes::PARSE_ERROR,
            format!("the body isn't JSON: {error}"),
        ),
    })
}

async fn read_body(body: Incoming) -> Result<Bytes, HttpRefusal> {
    const TOO_LARGE: HttpRefusal = HttpRefusal {
        status: StatusCode::PAYLOAD_TOO_LARGE,
        cause: "a body holds at most 1 MiB",
    };
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(TOO_LARGE);
    }
    match within(TIME_TO_ASK, Limited::new(body, MAX_BODY_BYTES).collect()).await {
        Some(Ok(whole)) => Ok(whole.to_bytes()),
        Some(Err(error)) if error.is::<LengthLimitError>() => Err(TOO_LARGE),
        Some(Err(_)) => Err(HttpRefusal {
            status: StatusCode::BAD_REQUEST,
            cause: "the body is cut short or malformed",
        }),
        None => Err(HttpRefusal {
            status: StatusCode::REQUEST_TIMEOUT,
            cause: "the body didn't come in time",
        }),
    }
}

/// It blocks, since this thread has no other client.
fn ask_war(
    requests: Vec<Value>,
    calls: &Sender<RemoteCall>,
) -> Result<Vec<BrpResponse>, HttpRefusal> {
    const ENDING: HttpRefusal = HttpRefusal {
        status: StatusCode::SERVICE_UNAVAILABLE,
        cause: "the command is ending",
    };
    let (reply, responses) = mpsc::channel();
    let call = RemoteCall { requests, reply };
    calls.send(call).map_err(|_| ENDING)?;
    responses.recv().map_err(|_| ENDING)
}

fn json_response(value: &impl Serialize) -> Response<Full<Bytes>> {
    let body = serde_json::to_vec(value).expect("a response holds only JSON");
    let mut response = Response::new(Full::from(body));
    let json = HeaderValue::from_static("application/json");
    response.headers_mut().insert(CONTENT_TYPE, json);
    response
}

/// For a fault that belongs to no one request.
fn error_response(code: i16, message: String) -> Response<Full<Bytes>> {
    let error = Err(brp_error(code, message));
    json_response(&BrpResponse::new(Some(Value::Null), error))
}

fn refusal_response(refusal: HttpRefusal) -> Response<Full<Bytes>> {
    let mut response = error_response(error_codes::INVALID_REQUEST, refusal.cause.into());
    *response.status_mut() = refusal.status;
    if refusal.status == StatusCode::METHOD_NOT_ALLOWED {
        let post = HeaderValue::from_static("POST");
        response.headers_mut().insert(ALLOW, post);
    }
    response
}
