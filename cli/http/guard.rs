//! Keeps other web sites from using the server through a visitor's browser.

use std::net::IpAddr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};

use super::rejection::{Answer, Rejection};

pub struct Guard {
    listening_on: IpAddr,
    names: Vec<String>,
}

impl Guard {
    pub fn new(listening_on: IpAddr, names: &[String]) -> Self {
        Self { listening_on, names: names.iter().map(|name| name.trim().to_lowercase()).collect() }
    }

    /// The Host check defeats a foreign name that resolves to us; the Origin check, a foreign page that calls us.
    pub fn check(&self, headers: &HeaderMap) -> Answer<()> {
        let text =
            |name| headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).to_lowercase());
        let forbidden = |message| Err(Rejection(StatusCode::FORBIDDEN, message));
        let host = text(header::HOST).unwrap_or_default();
        if host.contains('@') || !host.parse().is_ok_and(|host: Authority| self.answers_to(host.host())) {
            return forbidden(format!(
                "this server does not answer to the Host `{host}`; see `serve --allow-host`"
            ));
        }
        match text(header::ORIGIN) {
            Some(origin)
                if !["http", "https"].iter().any(|scheme| origin == format!("{scheme}://{host}")) =>
            {
                forbidden(format!("requests from the Origin `{origin}` are refused"))
            }
            _ => Ok(()),
        }
    }

    /// The port is left out of it, since a tunnel may change that.
    fn answers_to(&self, name: &str) -> bool {
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(ip) if ip.is_loopback() || ip == self.listening_on || self.listening_on.is_unspecified() => {
                true
            }
            _ => name == "localhost" || self.names.iter().any(|allowed| allowed == name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wider_address_admits_addresses_but_no_more_names() {
        let guard = |address: &str| Guard::new(address.parse().unwrap(), &["Den.local".to_owned()]);
        let names = ["[::1]", "192.0.2.1", "192.0.2.2", "den.local", "example.com"];
        let admitted = |address| names.map(|name| guard(address).answers_to(name));
        assert_eq!(admitted("127.0.0.1"), [true, false, false, true, false]);
        assert_eq!(admitted("192.0.2.1"), [true, true, false, true, false]);
        assert_eq!(admitted("0.0.0.0"), [true, true, true, true, false]);
    }
}
