//! As much of HTTP/1.1 as one local page needs: one request for each connection.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

/// Browsers send every cookie of 127.0.0.1, whichever program set it.
const MOST_HEAD_BYTES: u64 = 64 << 10;
/// A browser sends about twenty.
const MOST_HEADERS: usize = 256;
/// Room for the names of thousands of closed doors.
const MOST_BODY_BYTES: usize = 1 << 20;
/// How long a silent connection is kept. Browsers open spare ones.
const PATIENCE: Duration = Duration::from_secs(20);
const SAFETY_HEADERS: &str = "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; \
    connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\nX-Content-Type-Options: nosniff\r\n";

pub(super) const BAD_REQUEST: &str = "400 Bad Request";
pub(super) const FORBIDDEN: &str = "403 Forbidden";
pub(super) const NOT_FOUND: &str = "404 Not Found";
pub(super) const CONFLICT: &str = "409 Conflict";
const TOO_LARGE: &str = "413 Content Too Large";
pub(super) const FAILED: &str = "500 Internal Server Error";
pub(super) const NOT_READY: &str = "503 Service Unavailable";

pub(super) struct Request {
    pub(super) method: String,
    pub(super) path: String,
    pub(super) body: Vec<u8>,
    /// Whether a browser says that the viewer's own page sent it. No other page can make a browser say so.
    pub(super) is_from_the_page: bool,
}

pub(super) struct Response {
    status: &'static str,
    media_type: &'static str,
    body: Cow<'static, [u8]>,
}

impl Response {
    pub(super) fn ok(media_type: &'static str, body: impl Into<Cow<'static, [u8]>>) -> Response {
        Response { status: "200 OK", media_type, body: body.into() }
    }

    pub(super) fn refusal(status: &'static str, cause: impl ToString) -> Response {
        Response { status, media_type: "text/plain", body: cause.to_string().into_bytes().into() }
    }

    fn write(&self, mut stream: &TcpStream) -> io::Result<()> {
        let head = format!(
            "HTTP/1.1 {}\r\nContent-Type: {}; charset=utf-8\r\nContent-Length: {}\r\n\
             {SAFETY_HEADERS}Cache-Control: no-store\r\nConnection: close\r\n\r\n",
            self.status,
            self.media_type,
            self.body.len()
        );
        stream.write_all(head.as_bytes())?;
        stream.write_all(&self.body)
    }
}

/// Answers the request on a connection. A browser that has gone away is no error.
pub(super) fn serve(stream: &TcpStream, port: u16, answer: impl FnOnce(&Request) -> Result<Response, Response>) {
    let _ = (|| {
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        // A spare connection must close in silence, or the browser takes a refusal for its next answer.
        stream.peek(&mut [0])?;
        let (Ok(response) | Err(response)) = read(&mut BufReader::new(stream), port).and_then(|it| answer(&it));
        response.write(stream)?;
        // Closing with a refused body unread would reset the connection, and lose the refusal.
        stream.shutdown(Shutdown::Write)?;
        io::copy(&mut stream.take(MOST_BODY_BYTES as u64), &mut io::sink())
    })();
}

fn read(stream: &mut impl BufRead, port: u16) -> Result<Request, Response> {
    let malformed = || Response::refusal(BAD_REQUEST, "this is not a whole HTTP request");
    let mut head = Vec::new();
    let mut limited = stream.take(MOST_HEAD_BYTES);
    // The head ends with an empty line, which is at most a carriage return and a line feed.
    while limited.read_until(b'\n', &mut head).map_err(|_| malformed())? > 2 {}
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    let is_whole = request.parse(&head).is_ok_and(|status| status.is_complete());
    let (method, target) = request.method.zip(request.path).filter(|_| is_whole).ok_or_else(malformed)?;
    let values = |name: &str| -> Vec<&str> {
        let named = request.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        named.map(|header| str::from_utf8(header.value).unwrap_or_default()).collect()
    };

    // Another site could otherwise read the level, by pointing its own name at 127.0.0.1.
    let is_own_origin = |origin: &&str| origin.strip_prefix("http://").is_some_and(|host| is_own(host, port));
    if !matches!(values("host")[..], [host] if is_own(host, port)) || !values("origin").iter().all(is_own_origin) {
        return Err(Response::refusal(FORBIDDEN, format!("the viewer answers only at http://127.0.0.1:{port}/")));
    }

    let length = values("content-length").first().map_or(Ok(0), |text| text.parse()).map_err(|_| malformed())?;
    if length > MOST_BODY_BYTES {
        return Err(Response::refusal(TOO_LARGE, format!("a request may hold {MOST_BODY_BYTES} bytes")));
    }
    let mut body = vec![0; length];
    stream.read_exact(&mut body).map_err(|_| malformed())?;
    let path = target.split_once('?').map_or(target, |(path, _)| path);
    let is_from_the_page =
        !values("origin").is_empty() && values("sec-fetch-site").iter().all(|&site| site == "same-origin");
    Ok(Request { method: method.into(), path: path.into(), body, is_from_the_page })
}

fn is_own(host: &str, port: u16) -> bool {
    let (name, named_port) = host.split_once(':').unwrap_or((host, "80"));
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && named_port.parse() == Ok(port)
}
