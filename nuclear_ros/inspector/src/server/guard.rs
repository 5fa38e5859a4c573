//! Keeps the other sites in a person's browser away from the robot.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// Only the page's own files, with nothing inline and no way to turn a string into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
];

/// What the server may be called. A site that points its own name at this machine is none of these.
pub(super) struct Hosts {
    only_loopback: bool,
    names: Vec<String>,
}

impl Hosts {
    pub(super) fn of(listening_on: IpAddr) -> Self {
        let system = rustix::system::uname();
        Self::named(listening_on, &system.nodename().to_string_lossy())
    }

    fn named(listening_on: IpAddr, machine: &str) -> Self {
        let only_loopback = listening_on.is_loopback();
        let mut names = vec!["localhost".to_owned()];
        if !only_loopback {
            names.extend([machine.to_owned(), format!("{machine}.local")]);
        }
        Self {
            only_loopback,
            names,
        }
    }

    /// The port may be any, since a tunnel changes it.
    fn include(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else {
            return false;
        };
        let name = authority.host();
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            _ if host.contains('@') => false,
            Ok(ip) => !self.only_loopback || ip.is_loopback(),
            Err(_) => self.names.iter().any(|it| it.eq_ignore_ascii_case(name)),
        }
    }
}

pub(super) async fn guard(hosts: State<Arc<Hosts>>, request: Request, next: Next) -> Response {
    let mut response = match refusal(&hosts, &request) {
        Some(refusal) => refusal,
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        let value = HeaderValue::from_static(value);
        response.headers_mut().insert(name, value);
    }
    response
}

fn refusal(hosts: &Hosts, request: &Request) -> Option<Response> {
    let header = |name: &str| Some(request.headers().get(name)?.to_str().unwrap_or_default());
    let forbid = |why: &'static str| Some((StatusCode::FORBIDDEN, why).into_response());

    let Some(host) = header("host").filter(|host| hosts.include(host)) else {
        return forbid(
            "The inspector does not answer to this name. Use the address that it logged.",
        );
    };
    let is_foreign = |origin: &str| origin.strip_prefix("http://") != Some(host);
    // An image or a script tag sends no Origin. A link to the page itself does no harm.
    let is_embedded = matches!(header("sec-fetch-site"), Some("cross-site" | "same-site"))
        && request.uri().path() != "/";
    if header("origin").is_some_and(is_foreign) || is_embedded {
        return forbid("The inspector answers only its own page.");
    }
    let read_only = (
        StatusCode::METHOD_NOT_ALLOWED,
        [(header::ALLOW, "GET")],
        "The inspector is read-only.",
    );
    (request.method() != Method::GET).then(|| read_only.into_response())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_a_network_it_answers_to_addresses_and_to_the_machines_name() {
        let hosts = Hosts::named([0, 0, 0, 0].into(), "darwin1");
        for host in ["192.0.2.7:8642", "[::1]", "Darwin1:80", "darwin1.local"] {
            assert!(hosts.include(host), "{host}");
        }
        for host in ["darwin1.example", "darwin2", "a@darwin1", ""] {
            assert!(!hosts.include(host), "{host}");
        }
        assert!(!Hosts::named([127, 0, 0, 1].into(), "darwin1").include("darwin1"));
    }
}
