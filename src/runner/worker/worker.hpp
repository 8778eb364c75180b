#pragma once

// `samovar worker`: does one thing for the server, in a process of its own, so that a crash or a leak ends only that.
//
// The two talk in lines of JSON on a LineChannel, which keeps passwords off the command line. The server sends one
// request, with `action` and `session`. The worker sends any number of {log}, {steps} and {entry}, and then one line
// with `result`, `error` or both. When the server stops writing, or dies, the worker stops.
namespace samovar {

// The server's channel is at LineChannel::child_descriptor. The Python package names its own.
int serve_as_worker(const char* descriptor);

}  // namespace samovar
