//! CESQL's values and casts, and what is known of a result.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::event) enum Type {
    Boolean,
    Integer,
    Text,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Value {
    Boolean(bool),
    Integer(i32),
    Text(String),
}

impl Value {
    pub(super) fn value_type(&self) -> Type {
        match self {
            Self::Boolean(_) => Type::Boolean,
            Self::Integer(_) => Type::Integer,
            Self::Text(_) => Type::Text,
        }
    }

    pub(super) fn boolean(&self) -> Option<bool> {
        match self {
            Self::Boolean(it) => Some(*it),
            Self::Integer(it) => Some(*it != 0),
            Self::Text(it) => it.to_lowercase().parse().ok(),
        }
    }

    pub(super) fn integer(&self) -> Option<i32> {
        match self {
            Self::Boolean(it) => Some(i32::from(*it)),
            Self::Integer(it) => Some(*it),
            Self::Text(it) => it.parse().ok(),
        }
    }

    pub(super) fn text(&self) -> String {
        match self {
            Self::Boolean(it) => it.to_string(),
            Self::Integer(it) => it.to_string(),
            Self::Text(it) => it.clone(),
        }
    }

    /// Only a cast from text can fail.
    pub(super) fn cast(&self, to: Type) -> Option<Self> {
        match to {
            Type::Boolean => self.boolean().map(Self::Boolean),
            Type::Integer => self.integer().map(Self::Integer),
            Type::Text => Some(Self::Text(self.text())),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Possible {
    /// The expression always fails.
    Nothing,
    Exactly(Value),
    Any(Type),
}

/// All that an expression may give.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(in crate::event) struct Outcome {
    pub(super) value: Possible,
    pub(in crate::event) may_fail: bool,
}

impl Outcome {
    pub(super) const FAILURE: Self = Self {
        value: Possible::Nothing,
        may_fail: true,
    };

    pub(super) fn exactly(value: Value) -> Self {
        Self {
            value: Possible::Exactly(value),
            may_fail: false,
        }
    }

    pub(super) fn any(value_type: Type) -> Self {
        Self {
            value: Possible::Any(value_type),
            may_fail: false,
        }
    }

    /// A boolean that may be each value for which `may_be` holds.
    pub(super) fn boolean(may_be: impl Fn(bool) -> bool) -> Self {
        match (may_be(true), may_be(false)) {
            (true, true) => Self::any(Type::Boolean),
            (false, false) => Self::FAILURE,
            (only, _) => Self::exactly(Value::Boolean(only)),
        }
    }

    pub(super) fn or_failure_if(mut self, may_fail: bool) -> Self {
        self.may_fail |= may_fail;
        self
    }

    pub(super) fn known(&self) -> Option<&Value> {
        match &self.value {
            Possible::Exactly(value) => Some(value),
            _ => None,
        }
    }

    /// There is none if it always fails.
    pub(in crate::event) fn value_type(&self) -> Option<Type> {
        match &self.value {
            Possible::Nothing => None,
            Possible::Exactly(value) => Some(value.value_type()),
            Possible::Any(value_type) => Some(*value_type),
        }
    }

    pub(in crate::event) fn may_be(&self, wanted: bool) -> bool {
        self.value == Possible::Any(Type::Boolean) || self.known() == Some(&Value::Boolean(wanted))
    }
}
