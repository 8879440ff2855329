//! `navbake view`: bakes a level, and serves a page that shows it in 3D.
//!
//! The page only draws, and sends edits. Every answer comes from navcore, navcrowd and navbake, here.

mod crates;
mod crowd;
mod difference;
mod editing;
mod http;
mod layers;
mod population;
mod routes;
mod scatter;
mod scene;
mod trip;
mod watch;

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::thread;

use crate::failure::Failure;
use crate::source::Source;
use crowd::Running;
use editing::Editing;
use watch::Latest;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The port on 127.0.0.1 to serve on. The default is any that is free
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,
    #[command(flatten)]
    source: Source,
}

/// Serves until the process is ended.
pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let loaded = arguments.source.load()?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, arguments.port)).map_err(|error| {
        Failure::Refused(format!("cannot serve on port {}: {error}\n  choose another with --port", arguments.port))
    })?;
    let address = listener.local_addr()?;
    writeln!(out, "http://{address}/")?;
    out.flush()?;
    say!("open that address in a browser; Ctrl+C stops the viewer");

    let editing = loaded.entry.as_ref().map(|(_, names)| Editing::new(loaded.files[0].clone(), names.clone()));
    let editing = editing.as_ref();
    let (latest, crowd) = (&Latest::default(), &Running::default());
    thread::scope(|threads| {
        threads.spawn(|| watch::keep_baked(&arguments.source, loaded, editing, latest));
        for stream in listener.incoming().flatten() {
            // A thread each, since some answers need a bake. With no thread to be had, the connection is dropped.
            let _ = thread::Builder::new().spawn_scoped(threads, move || {
                http::serve(&stream, address.port(), |request| routes::answer(request, latest, crowd, editing))
            });
        }
    });
    Ok(())
}
