//! The questions that the pages ask. An input is a route and a body.

#![no_main]

use std::sync::LazyLock;

use gridwright::Limits;
use gridwright::pages::Site;
use gridwright_fuzz::files;

static SITE: LazyLock<Site> = LazyLock::new(|| Site::new(Limits::new().nodes(2000).threads(1)));

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [route, body, _] = files(data);
    let _ = SITE.ask(&String::from_utf8_lossy(route), body);
});
