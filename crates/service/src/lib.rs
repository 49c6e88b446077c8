//! Requests in, responses out: what every spelld front calls.
