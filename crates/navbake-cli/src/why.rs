//! `navbake why`: names what keeps two places apart.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use navbake::{Advice, Obstacle, Question};
use serde_json::{Value, json};

use crate::bake::reporter::Reporter;
use crate::failure::Failure;
use crate::source::Source;
use crate::values::{self, Point};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Where the agent starts. It is also the seed of a level file that is given none
    #[arg(long, value_name = "X,Y,Z", value_parser = values::comma_separated::<3>, allow_hyphen_values = true)]
    from: Point,
    /// Where it should be able to go
    #[arg(long, value_name = "X,Y,Z", value_parser = values::comma_separated::<3>, allow_hyphen_values = true)]
    to: Point,
    /// Keep out of these named areas and portals
    #[arg(long, value_name = "NAME", num_args = 1..)]
    close: Vec<String>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let mut loaded = arguments.source.load()?;
    if arguments.source.lacks_seed() {
        loaded.settings = loaded.settings.seed(arguments.from);
    }
    let (reporter, name) = (Reporter::new(false), PathBuf::from(&loaded.name));
    loaded.settings = loaded.settings.on_progress(move |progress| reporter.progress(&name, progress));
    let (map, ends) = (loaded.bake()?, [arguments.from, arguments.to]);
    crate::path::closing(&map, &arguments.close)?;
    let question = arguments.close.iter().fold(Question::new(arguments.from, arguments.to), Question::close);
    let obstacle =
        navbake::why(&loaded.level, &loaded.settings, &map, &question).map_err(|error| loaded.refusal(error))?;
    // That clears the spinner.
    loaded.settings = loaded.settings.on_progress(|_| {});
    let [from, to] = ends.map(values::show_point);
    let printed = match (&obstacle, arguments.json) {
        (None, false) => writeln!(out, "{from} connects to {to}"),
        (None, true) => values::write_json_line(out, &json!({"connects": true})),
        (Some(obstacle), false) => match obstacle.advice() {
            Some(advice) => writeln!(out, "{obstacle}\n  {advice}"),
            None => writeln!(out, "{obstacle}"),
        },
        (Some(obstacle), true) => {
            let later = Vec::from_iter(obstacle.later().iter().map(obstacle_json));
            let advice = obstacle.advice().map(advice_json);
            let answer =
                json!({"connects": false, "obstacle": obstacle_json(obstacle), "later": later, "advice": advice});
            values::write_json_line(out, &answer)
        }
    };
    match obstacle {
        Some(_) => Err(loaded.refusal(format!("{from} does not connect to {to}"))),
        None => Ok(printed?),
    }
}

fn obstacle_json(obstacle: &Obstacle) -> Value {
    json!({
        "kind": obstacle.kind().name(),
        "name": obstacle.name(),
        "position": obstacle.position(),
        "measured": obstacle.measured(),
        "limit": obstacle.limit(),
        "message": obstacle.to_string(),
    })
}

pub(crate) fn advice_json(advice: &Advice) -> Value {
    let message = advice.to_string();
    // By way of text, 0.3 does not become 0.30000001192092896.
    let short = |number: f32| number.to_string().parse().unwrap_or(f64::from(number));
    match advice {
        Advice::Agent(values) => {
            json!({"message": message, "agent": BTreeMap::from_iter(values.iter().map(|&(key, value)| (key, short(value))))})
        }
        Advice::Portal(ends) => json!({"message": message, "portal": ends.map(|end| end.map(short))}),
        Advice::Seed(seed) => json!({"message": message, "seed": seed.map(short)}),
        _ => json!({"message": message}),
    }
}
