//! All that the server gives out. No request names a file on the disk.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::crates::Crates;
use super::crowd::Running;
use super::editing::Editing;
use super::http::{BAD_REQUEST, CONFLICT, FAILED, FORBIDDEN, NOT_FOUND, NOT_READY, Request, Response};
use super::layers;
use super::trip::{Stray, Trip};
use super::watch::Latest;
use crate::values::Point;

const SCRIPT: &str = "text/javascript";
const BINARY: &str = "application/octet-stream";

/// Path, media type and text.
const PAGE: &[(&str, &str, &str)] = &[
    ("/", "text/html", include_str!("page/index.html")),
    ("/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ("/style.css", "text/css", include_str!("page/style.css")),
    ("/boxes.js", SCRIPT, include_str!("page/boxes.js")),
    ("/camera.js", SCRIPT, include_str!("page/camera.js")),
    ("/controls.js", SCRIPT, include_str!("page/controls.js")),
    ("/crates.js", SCRIPT, include_str!("page/crates.js")),
    ("/crowd.js", SCRIPT, include_str!("page/crowd.js")),
    ("/edit-panel.js", SCRIPT, include_str!("page/edit-panel.js")),
    ("/editor.js", SCRIPT, include_str!("page/editor.js")),
    ("/labels.js", SCRIPT, include_str!("page/labels.js")),
    ("/main.js", SCRIPT, include_str!("page/main.js")),
    ("/panel.js", SCRIPT, include_str!("page/panel.js")),
    ("/pick.js", SCRIPT, include_str!("page/pick.js")),
    ("/pointing.js", SCRIPT, include_str!("page/pointing.js")),
    ("/renderer.js", SCRIPT, include_str!("page/renderer.js")),
    ("/server.js", SCRIPT, include_str!("page/server.js")),
    ("/shaders.js", SCRIPT, include_str!("page/shaders.js")),
    ("/styles.js", SCRIPT, include_str!("page/styles.js")),
    ("/trip.js", SCRIPT, include_str!("page/trip.js")),
    ("/units.js", SCRIPT, include_str!("page/units.js")),
    ("/vector.js", SCRIPT, include_str!("page/vector.js")),
];

pub(super) fn answer(
    request: &Request,
    latest: &Latest,
    crowd: &Running,
    editing: Option<&Editing>,
) -> Result<Response, Response> {
    let scene = || latest.scene().ok_or_else(|| Response::refusal(NOT_READY, "nothing is baked yet"));
    let trip = || body::<Trip>(request);
    let not_found = || Response::refusal(NOT_FOUND, "the viewer has no such page");
    match (request.method.as_str(), request.path.as_str()) {
        ("GET", "/status") => {
            let mut status = latest.status();
            status.unsaved = editing.map_or(0, Editing::unsaved);
            json(&status)
        }
        ("POST", "/edit" | "/undo" | "/save") => edit(request, editing),
        ("GET", "/scene") => Ok(Response::ok(BINARY, scene()?.packed())),
        ("GET", "/unreached") => Ok(Response::ok(BINARY, scene()?.unreached().map_err(failed)?)),
        ("POST", "/crates") => {
            let scene = scene()?;
            let crates = Crates::new(&scene, &body::<Vec<Point>>(request)?).map_err(bad_request)?;
            Ok(Response::ok(BINARY, layers::of_map(&scene, crates.map()).pack(&serde_json::json!({}))))
        }
        ("POST", "/path") => {
            let (trip, scene) = (trip()?, scene()?);
            let crates = Crates::new(&scene, &trip.crates).map_err(bad_request)?;
            json(&trip.walk(&scene, crates.map()).map_err(bad_request)?)
        }
        ("POST", "/place") => json(&Stray::of(scene()?.standing(body(request)?))),
        ("POST", "/why") => json(&trip()?.obstacle(&*scene()?).map_err(bad_request)?),
        ("POST", "/crowd/start") => json(&crowd.start(body(request)?, scene()?)?),
        ("POST", "/crowd/step") => json(&crowd.step(body(request)?, scene()?)?),
        ("POST", "/crowd/stop") => {
            crowd.stop(body(request)?);
            json(&())
        }
        ("GET", path) => {
            let &(_, media_type, text) = PAGE.iter().find(|file| file.0 == path).ok_or_else(not_found)?;
            Ok(Response::ok(media_type, text.as_bytes()))
        }
        _ => Err(not_found()),
    }
}

fn edit(request: &Request, editing: Option<&Editing>) -> Result<Response, Response> {
    if !request.is_from_the_page {
        return Err(Response::refusal(FORBIDDEN, "only the viewer's own page may edit the manifest"));
    }
    let editing = editing.ok_or_else(|| bad_request("there is no manifest to edit; `navbake init` writes one"))?;
    let outcome = match request.path.as_str() {
        "/edit" => editing.add(body(request)?),
        "/save" => editing.save(),
        _ => {
            editing.undo();
            Ok(())
        }
    };
    outcome.map_err(|cause| Response::refusal(CONFLICT, cause))?;
    json(&editing.unsaved())
}

fn body<T: DeserializeOwned>(request: &Request) -> Result<T, Response> {
    serde_json::from_slice(&request.body).map_err(bad_request)
}

fn json(value: &impl Serialize) -> Result<Response, Response> {
    Ok(Response::ok("application/json", serde_json::to_vec(value).map_err(failed)?))
}

pub(super) fn bad_request(cause: impl ToString) -> Response {
    Response::refusal(BAD_REQUEST, cause)
}

fn failed(cause: impl ToString) -> Response {
    Response::refusal(FAILED, cause)
}
