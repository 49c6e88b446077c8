//! The flags that say how much the daemon takes on at once.

use std::time::Duration;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use spelld_server::Limits;

const DEFAULT: Limits = Limits::DEFAULT;

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// Open connections
    #[arg(long, value_name = "N", value_parser = positive::<usize>(), default_value_t = DEFAULT.connections)]
    max_connections: usize,

    /// Unary calls in flight
    #[arg(long, value_name = "N", value_parser = positive::<usize>(), default_value_t = DEFAULT.calls)]
    max_calls: usize,

    /// Open streams
    #[arg(long, value_name = "N", value_parser = positive::<usize>(), default_value_t = DEFAULT.streams)]
    max_streams: usize,

    /// Heavy calls of one size class that are running or waiting
    #[arg(long, value_name = "N", value_parser = positive::<usize>(), default_value_t = DEFAULT.queued)]
    max_queued: usize,

    /// The total size of the requests and replies over 64 KiB that are in memory
    #[arg(long, value_name = "MIB", value_parser = positive::<usize>(), default_value_t = DEFAULT.held_mib)]
    max_held_mib: usize,

    /// How long a connection may go without a call, or a client may stall within one
    #[arg(long, value_name = "SECONDS", value_parser = positive::<u64>(), default_value_t = DEFAULT.idle_timeout.as_secs())]
    idle_timeout: u64,
}

fn positive<T: TryFrom<u64>>() -> RangedU64ValueParser<T> {
    RangedU64ValueParser::new().range(1..=u64::from(u32::MAX))
}

impl From<LimitArgs> for Limits {
    fn from(args: LimitArgs) -> Self {
        Self {
            connections: args.max_connections,
            calls: args.max_calls,
            streams: args.max_streams,
            queued: args.max_queued,
            held_mib: args.max_held_mib,
            idle_timeout: Duration::from_secs(args.idle_timeout),
        }
    }
}
