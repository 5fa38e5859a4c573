//! Who is answered, and with which headers.

use nuclear_ros::PowerPlant;
use nuclear_ros::inspector::Inspector;

use crate::rig::Rig;

const HOST: &str = "Host: localhost:8642";

#[test]
fn the_default_address_is_on_loopback() {
    assert!(Inspector::DEFAULT_ADDRESS.ip().is_loopback());
}

#[test]
fn only_names_of_this_machine_are_answered() {
    let rig = Rig::new(PowerPlant::builder());
    let status = |host| {
        rig.ask("GET /api/status", &[&format!("Host: {host}")])
            .status
    };
    for host in [
        "rebound.example",
        "localhost.example",
        "192.0.2.7",
        "a@localhost",
        "",
    ] {
        assert_eq!(status(host), 403, "{host}");
    }
    assert_eq!(rig.ask("GET /api/status", &[]).status, 403);
    assert!(!rig.plant.handle().is_measuring());
    for host in [
        "localhost",
        "LOCALHOST:9000",
        "127.0.0.1:8642",
        "[::1]:8642",
    ] {
        assert_eq!(status(host), 200, "{host}");
    }
}

#[test]
fn another_site_may_link_to_the_page_but_not_ask_anything() {
    let rig = Rig::new(PowerPlant::builder());
    let status = |request, header| rig.ask(request, &[HOST, header]).status;
    for header in [
        "Origin: http://other.example",
        "Origin: http://localhost:8000",
        "Origin: null",
        "Sec-Fetch-Site: cross-site",
        "Sec-Fetch-Site: same-site",
    ] {
        assert_eq!(status("GET /api/status", header), 403, "{header}");
    }
    assert_eq!(
        status("GET /api/status", "Origin: http://localhost:8642"),
        200
    );
    assert_eq!(status("GET /", "Sec-Fetch-Site: cross-site"), 200);
}

#[test]
fn only_get_is_allowed() {
    let rig = Rig::new(PowerPlant::builder());
    for request in [
        "POST /api/status",
        "PUT /",
        "DELETE /main.js",
        "OPTIONS /api/log",
    ] {
        assert_eq!(rig.ask(request, &[HOST]).status, 405, "{request}");
    }
}

#[test]
fn every_answer_has_a_strict_policy() {
    let rig = Rig::new(PowerPlant::builder());
    for path in ["/", "/main.js", "/api/graph", "/missing"] {
        let head = rig.get(path).head;
        assert!(head.contains("content-security-policy: default-src 'none';"));
        assert!(head.contains("x-content-type-options: nosniff"));
        assert!(!head.contains("unsafe") && !head.contains("access-control"));
    }
}

#[test]
fn bad_questions_are_refused_and_the_server_goes_on() {
    let rig = Rig::new(PowerPlant::builder());
    for (path, status) in [
        ("/../Cargo.toml", 404),
        ("/panels/0/panel.js", 404),
        ("/api/panels/7/feed", 404),
        ("/api/messages/1", 404),
        ("/api/messages/many", 400),
        ("/api/log?after=-1", 400),
    ] {
        assert_eq!(rig.get(path).status, status, "{path}");
    }
    assert_eq!(rig.get("/").status, 200);
}
