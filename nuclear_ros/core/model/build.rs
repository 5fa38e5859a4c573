//! Makes `sync.rs` choose shuttle.

fn main() {
    println!("cargo::rustc-cfg=shuttle");
    println!(r#"cargo::rustc-check-cfg=cfg(feature, values("serde"))"#);
    println!("cargo::rerun-if-changed=build.rs");
}
