//! What happens on a machine without an adapter.

use inkband_gpu::{Error, Renderer};

/// wgpu's variable for choosing a back end. OpenGL is not built in, so asking for it hides every adapter.
const ONLY: (&str, &str) = ("WGPU_BACKEND", "gl");

#[test]
fn without_an_adapter_the_error_says_what_to_do() {
    if std::env::var(ONLY.0).as_deref() != Ok(ONLY.1) {
        // A running program cannot safely change its own environment.
        let rerun = std::process::Command::new(std::env::current_exe().unwrap()).env(ONLY.0, ONLY.1).output().unwrap();
        let report = String::from_utf8_lossy(&rerun.stdout);
        assert!(rerun.status.success() && report.contains("1 passed"), "{report}");
        return;
    }
    let error = Renderer::new().unwrap_err();
    assert!(matches!(error, Error::NoAdapter) && error.to_string().contains("CPU back end"), "{error}");
}
