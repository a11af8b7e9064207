//! The flags of `trace`.

use anyhow::{Result, bail};
use clap::{ArgGroup, Args, ValueEnum};
use resolve_sinks::{Goal, ObjectName, Question};

#[derive(Args)]
#[command(about = None, long_about = None, group(ArgGroup::new("ends").args(["from", "to"]).required(true).multiple(true)))]
pub struct Asked {
    /// Where the event enters, as KIND/NAME or KIND/NAMESPACE/NAME; KIND.GROUP tells two kinds apart
    #[arg(long, value_name = "OBJECT")]
    from: Option<ObjectName>,
    /// Alone, list all that can reach this; with --from, exit 1 unless the event surely arrives
    #[arg(long, value_name = "OBJECT|URL")]
    to: Option<Goal>,
    /// The event's type
    #[arg(long = "type", value_name = "TYPE", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    event_type: Option<String>,
    /// An attribute of the event; others are unknown
    #[arg(long, value_name = "NAME=VALUE", value_parser = attribute)]
    attribute: Vec<(String, String)>,
    /// Take the attributes that are not given to be absent
    #[arg(long)]
    only: bool,
    /// How to print it
    #[arg(long, value_enum, value_name = "FORMAT", default_value = "text")]
    pub output_format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

fn attribute(text: &str) -> Result<(String, String)> {
    match text.split_once('=') {
        Some((name, value))
            if !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric()) =>
        {
            Ok((name.to_ascii_lowercase(), value.to_owned()))
        }
        _ => bail!("write NAME=VALUE, where NAME has only letters and digits, such as `region=eu`"),
    }
}

impl Asked {
    pub fn question(&self) -> Result<Question> {
        let mut attributes = self.attribute.clone();
        attributes.extend(self.event_type.clone().map(|it| ("type".to_owned(), it)));
        attributes.sort();
        attributes.dedup();
        if let Some(pair) = attributes.windows(2).find(|it| it[0].0 == it[1].0) {
            bail!(
                "`{}` is given two values, but an event has one; trace each in a run of its own",
                pair[0].0
            );
        }
        Ok(Question {
            from: self.from.clone(),
            to: self.to.clone(),
            attributes,
            has_no_others: self.only,
        })
    }
}
