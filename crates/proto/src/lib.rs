//! The generated messages, client and server of spelld.v1.
