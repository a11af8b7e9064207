//! Runs an expression on what is known of an event: from left to right, up to the first error.

use super::functions;
use super::like;
use super::syntax::{Expression, Logic};
use super::value::{Outcome, Possible, Type, Value};
use crate::event::attributes::{Attribute, Event};
use crate::event::fuel::Fuel;
use crate::knative::classes::Reading;

pub(in crate::event) struct Evaluator<'e> {
    pub(in crate::event) event: &'e Event,
    pub(in crate::event) reading: &'e Reading,
    pub(in crate::event) fuel: &'e Fuel,
}

impl Evaluator<'_> {
    pub(in crate::event) fn evaluate(&self, expression: &Expression) -> Outcome {
        let outcome = self.fuel.spend(1).then(|| self.step(expression));
        let size = |it: &Outcome| it.known().map_or(0, size_of_value);
        outcome
            .filter(|it| self.fuel.spend(size(it)))
            .unwrap_or_else(|| {
                Outcome::any(expression.value_type().unwrap_or(Type::Boolean)).or_failure_if(true)
            })
    }

    fn step(&self, expression: &Expression) -> Outcome {
        if let Some(holds) = self.by_comparisons(expression) {
            return Outcome::exactly(Value::Boolean(holds));
        }
        match expression {
            Expression::Literal(value) => Outcome::exactly(value.clone()),
            Expression::Attribute(name) => match self.event.get(name) {
                Attribute::Is(text) => Outcome::exactly(Value::Text(text.clone())),
                Attribute::Absent => Outcome::FAILURE,
                other => Outcome::any(Type::Text).or_failure_if(*other == Attribute::Unknown),
            },
            Expression::Exists(name) => match self.event.get(name) {
                Attribute::Unknown => Outcome::any(Type::Boolean),
                other => Outcome::exactly(Value::Boolean(*other != Attribute::Absent)),
            },
            Expression::Call(name, arguments) => self.call(name, arguments),
            Expression::Equal(sides) => {
                self.equal(self.evaluate(&sides[0]), &self.evaluate(&sides[1]))
            }
            Expression::Logic(logic, sides) => self.logic(*logic, sides),
            Expression::Like(subject, pattern) => self.like(subject, pattern),
            Expression::In(subject, set) => self.is_in(subject, set),
            Expression::Parentheses(inner) => self.evaluate(inner),
        }
    }

    /// An attribute may have no known value, and yet be known to meet a comparison or not.
    fn by_comparisons(&self, expression: &Expression) -> Option<bool> {
        let comparisons = expression.as_comparisons()?;
        let attribute = self.event.get(comparisons.first()?.attribute);
        let is_decided = matches!(attribute, Attribute::Other { .. });
        (is_decided && self.fuel.spend(comparisons.len())).then(|| {
            comparisons
                .iter()
                .any(|it| it.holds_for(attribute) == Some(true))
        })
    }

    /// The outcome of an error, where a value of this type was due. A Kafka Broker goes on, with a
    /// value that we do not predict. Only a test of a missing attribute is known to be false there.
    fn error(&self, due: Type) -> Outcome {
        if self.reading.has_lenient_cesql {
            Outcome::any(due).or_failure_if(true)
        } else {
            Outcome::FAILURE
        }
    }

    pub(in crate::event) fn cast(&self, outcome: Outcome, to: Type) -> Outcome {
        let cast = match &outcome.value {
            Possible::Nothing => Outcome::FAILURE,
            Possible::Exactly(it) => it.cast(to).map_or_else(|| self.error(to), Outcome::exactly),
            Possible::Any(from) => {
                Outcome::any(to).or_failure_if(*from == Type::Text && to != Type::Text)
            }
        };
        cast.or_failure_if(outcome.may_fail)
    }

    fn call(&self, name: &str, arguments: &[Expression]) -> Outcome {
        let Some(function) = functions::find(name, arguments.len()) else {
            return self.error(Type::Boolean);
        };
        let (mut values, mut may_fail) = (Vec::new(), false);
        for (number, argument) in arguments.iter().enumerate() {
            let mut outcome = self.evaluate(argument);
            if let Some(parameter) = function.parameter(number) {
                outcome = self.cast(outcome, parameter);
            }
            may_fail |= outcome.may_fail;
            match outcome.value {
                Possible::Nothing => return Outcome::FAILURE,
                // Some classes of Broker count bytes, and some characters.
                Possible::Exactly(value) if value.text().is_ascii() => values.push(value),
                _ => {}
            }
        }
        // `CONCAT_WS` repeats its first argument.
        let steps = values.first().map_or(0, size_of_value) * values.len();
        let outcome = match function.run {
            Some(run) if values.len() == arguments.len() && self.fuel.spend(steps) => {
                run(&values).map_or_else(|| self.error(function.returns), Outcome::exactly)
            }
            _ => Outcome::any(function.returns).or_failure_if(function.may_fail()),
        };
        outcome.or_failure_if(may_fail)
    }

    /// `one` is cast to the type of `other`.
    fn equal(&self, one: Outcome, other: &Outcome) -> Outcome {
        let Some(to) = other.value_type() else {
            return Outcome::FAILURE;
        };
        let one = self.cast(one, to);
        let outcome = match (&one.value, &other.value) {
            (Possible::Nothing, _) => Outcome::FAILURE,
            (Possible::Exactly(a), Possible::Exactly(b)) => {
                Outcome::exactly(Value::Boolean(a == b))
            }
            _ => Outcome::any(Type::Boolean),
        };
        outcome.or_failure_if(one.may_fail || other.may_fail)
    }

    fn is_in(&self, subject: &Expression, set: &[Expression]) -> Outcome {
        let subject = self.evaluate(subject);
        let (mut may_hold, mut may_fail, mut may_go_on) = (false, false, true);
        for member in set {
            let test = self.equal(self.evaluate(member), &subject);
            may_hold |= test.may_be(true);
            may_fail |= test.may_fail;
            may_go_on = test.may_be(false) || (self.reading.has_lenient_cesql && test.may_fail);
            if !may_go_on {
                break;
            }
        }
        let may_miss = may_go_on && subject.value != Possible::Nothing;
        Outcome::boolean(|value| if value { may_hold } else { may_miss }).or_failure_if(may_fail)
    }

    fn like(&self, subject: &Expression, pattern: &str) -> Outcome {
        let subject = self.evaluate(subject);
        let answer = match &subject.value {
            Possible::Nothing => return Outcome::FAILURE,
            Possible::Exactly(value) => like::matches(&value.text(), pattern, self.fuel),
            Possible::Any(_) => None,
        };
        Outcome::boolean(|value| answer != Some(!value)).or_failure_if(subject.may_fail)
    }

    fn logic(&self, logic: Logic, [left, right]: &[Expression; 2]) -> Outcome {
        let operand = |side| {
            let it = self.cast(self.evaluate(side), Type::Boolean);
            let counts_as_false = self.reading.has_lenient_cesql && it.may_fail;
            Outcome::boolean(|value| it.may_be(value) || (!value && counts_as_false))
                .or_failure_if(it.may_fail)
        };
        // The value on the left after which the right is not run.
        let stop = match logic {
            Logic::And => Some(false),
            Logic::Or => Some(true),
            Logic::Xor => None,
        };
        let left = operand(left);
        let goes_on = |value| left.may_be(value) && stop != Some(value);
        if !goes_on(true) && !goes_on(false) {
            return left;
        }
        let right = operand(right);
        let may_be = |value: bool| match stop {
            Some(stop) => right.may_be(value) || (value == stop && left.may_be(stop)),
            None => [true, false]
                .into_iter()
                .any(|it| left.may_be(it) && right.may_be(it != value)),
        };
        Outcome::boolean(may_be).or_failure_if(left.may_fail || right.may_fail)
    }
}

/// In steps of work.
fn size_of_value(value: &Value) -> usize {
    match value {
        Value::Text(text) => text.len() / 8,
        _ => 0,
    }
}
