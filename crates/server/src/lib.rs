//! The gRPC listeners of spelld.
