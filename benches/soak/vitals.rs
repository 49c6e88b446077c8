//! What the daemon holds, and whether that grows.

use std::time::Duration;

use anyhow::{Result, ensure};
use tokio::time::{Instant, sleep, sleep_until};

use crate::PATIENCE;
use crate::harness::Daemon;

const SAMPLES: u32 = 200;
const SAMPLES_A_ROW: u32 = 10;

#[derive(Clone, Copy)]
pub struct Vitals {
    resident_kib: u64,
    files: u64,
    threads: u64,
    cpu_ticks: u64,
}

impl Vitals {
    pub fn of(daemon: &Daemon) -> Result<Self> {
        let process = daemon.process();
        let stat = process.stat()?;
        Ok(Self {
            resident_kib: stat.rss * procfs::page_size() / 1024,
            files: process.fd_count()? as u64,
            threads: stat.num_threads as u64,
            cpu_ticks: stat.utime + stat.stime,
        })
    }
}

pub async fn sample(daemon: &Daemon, length: Duration) -> Result<Vec<Vitals>> {
    println!("\n| second | resident MiB | files | threads | cores |\n|--:|--:|--:|--:|--:|");
    let (start, at_start, mut samples) = (Instant::now(), Vitals::of(daemon)?, Vec::new());
    for number in 1..=SAMPLES {
        sleep_until(start + length * number / SAMPLES).await;
        let now = Vitals::of(daemon)?;
        samples.push(now);
        if number % SAMPLES_A_ROW == 0 {
            let (second, mib) = (
                start.elapsed().as_secs_f64(),
                now.resident_kib as f64 / 1024.0,
            );
            let ticks = second * procfs::ticks_per_second() as f64;
            let cores = (now.cpu_ticks - at_start.cpu_ticks) as f64 / ticks;
            let Vitals { files, threads, .. } = now;
            println!("| {second:.0} | {mib:.1} | {files} | {threads} | {cores:.2} |");
        }
    }
    Ok(samples)
}

/// Compares the medians of the second quarter, when all is warm, and of the last.
pub fn check_flat(samples: &[Vitals]) -> Result<()> {
    let quarters: Vec<_> = samples.chunks(samples.len() / 4).collect();
    let check = |name, of: fn(&Vitals) -> u64, slack: fn(u64) -> u64| {
        let [early, late] = [quarters[1], quarters[3]].map(|quarter| {
            let mut values: Vec<_> = quarter.iter().map(of).collect();
            values.sort();
            values[values.len() / 2]
        });
        let allowed = early + slack(early);
        println!("| {name} | {early} | {late} | {allowed} |");
        ensure!(late <= allowed, "{name} grew from {early} to {late}");
        Ok(())
    };
    println!("\n| median | second quarter | last quarter | allowed |\n|---|--:|--:|--:|");
    let checks = [
        check("resident KiB", |it| it.resident_kib, |early| early / 10),
        check("files", |it| it.files, |_| 4),
        check("threads", |it| it.threads, |_| 4),
    ];
    checks.into_iter().collect()
}

/// With every client gone, not one file may be left over.
pub async fn check_files_closed(daemon: &Daemon, at_start: Vitals) -> Result<()> {
    let (before, deadline) = (at_start.files, Instant::now() + PATIENCE);
    loop {
        let after = Vitals::of(daemon)?.files;
        if after <= before {
            println!("\nfiles at rest: {before} before, {after} after");
            return Ok(());
        }
        ensure!(
            Instant::now() < deadline,
            "files at rest grew from {before} to {after}"
        );
        sleep(Duration::from_millis(100)).await;
    }
}
