//! What the fuzz target `cesql` runs. It is no part of the API.

use serde_json::json;

use super::attributes::{Attribute, Event};
use super::cesql::mistakes;
use super::verdict::{Verdict, judge};
use crate::knative::classes::CLASSES;
use crate::object::{File, Object, Source};

/// Any text as a Trigger's CESQL. What holds for every event holds for each one.
pub fn fuzz_cesql(text: &str) {
    mistakes::find(text);
    let trigger = json!({
        "apiVersion": "eventing.knative.dev/v1",
        "kind": "Trigger",
        "metadata": {"name": "fuzz"},
        "spec": {"filters": [{"cesql": text}]},
    });
    let Ok(source) = Source::parse(File::new("input", trigger.to_string())) else {
        return;
    };
    let attributes = [Attribute::Absent, Attribute::Is("1".to_owned())];
    let events = attributes.map(|others| {
        let mut event = Event::where_others_are(others);
        event.set("type", Attribute::Is("a.b".to_owned()));
        event
    });
    for trigger in Object::all_of(&[&source]) {
        for class in CLASSES.iter().take(2) {
            let verdict = |event| judge(&trigger, Some(class.name), event).verdict;
            let any = Event::any();
            let general = verdict(&any);
            for particular in events.iter().map(verdict) {
                assert!(general == particular || [general, particular].contains(&Verdict::Maybe));
            }
        }
    }
}
