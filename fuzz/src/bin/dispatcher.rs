//! A JSON request of the C interface, run on a small map.

#![no_main]

use std::sync::LazyLock;

use serde_json::Value;
use wayline::Profile;
use wayline_fuzz::town;
use wayline_server::Dispatcher;

/// Small enough for routers to be evicted.
const CACHE_BYTES: usize = 1 << 20;

static DISPATCHER: LazyLock<Dispatcher> = LazyLock::new(|| {
    Dispatcher::new("town".into(), town::build_router(Profile::car()), CACHE_BYTES).unwrap()
});

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let reply: Value = serde_json::from_slice(&DISPATCHER.handle_request(body)).unwrap();
    let code = reply["code"].as_str().unwrap();
    assert_ne!(code, "InternalError", "{reply}");
    assert!(code == "Ok" || reply["message"].as_str().is_some_and(|it| !it.is_empty()), "{reply}");
});
