//! The settings by which a host has a program answer a web request. The request itself and the response pass as in
//! CGI/1.1.

/// Makes the run a request. Its value is one of [`sapi`].
pub const SAPI_SETTING: &str = "phpc.sapi";
/// Present if the method is `HEAD`. With it, a program that only prints has no need of the environment.
pub const HEAD_SETTING: &str = "phpc.head";
/// The path of a script to run in place of the entry script.
pub const SCRIPT_SETTING: &str = "phpc.script";
/// Makes the script a router. If that returns false, the script at this path runs next. If the value is [`NO_SCRIPT`]
/// the program ends without any output, not even a head.
pub const AFTER_ROUTER_SETTING: &str = "phpc.after_router";
pub const NO_SCRIPT: &str = "-";

/// The settings that every request has.
pub fn settings(sapi: &'static str, method: &[u8]) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    [(SAPI_SETTING, sapi)].into_iter().chain((method == b"HEAD").then_some((HEAD_SETTING, "1")))
}

/// A server's defaults. With these, a fatal error gives status 500 and a line in the log, and tells the client nothing.
pub const SERVER_DEFAULTS: [(&str, &str); 2] = [("display_errors", "0"), ("log_errors", "1")];

/// PHP's names for the kinds of server.
pub mod sapi {
    pub const CGI: &str = "cgi-fcgi";
    pub const FASTCGI: &str = "fpm-fcgi";
    /// The variables before `GATEWAY_INTERFACE` are the environment, and those after it are `$_SERVER`.
    pub const BUILT_IN: &str = "cli-server";
}
