//! Makes the Rust code in the README and the manual into doctests.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../../", $path))]
        mod $name {}
    )*};
}

pages! {
    director: "docs/director.md",
    readme: "README.md",
    recording: "docs/recording.md",
    replay: "docs/replay.md",
    scheduling: "docs/scheduling.md",
    time: "docs/time.md",
    words: "docs/words.md",
}
