//! One step of an event's way, and the places that it joins.

use crate::graph::nodes::NodeId;
use crate::object::Key;

/// How an event gets from one place to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum HopKind {
    /// A Broker or a channel gives it to a Trigger, a Subscription or a program that reads there.
    Feed,
    /// An object sends it to its sink, its subscriber, its first step or a branch.
    Send,
    /// It is the reply of a step, a branch or a subscriber, and goes on to what comes next.
    Reply,
    /// It is the reply of a Trigger's subscriber, and goes back to the Broker.
    Return,
    /// Its delivery failed, and it goes to a dead-letter sink.
    DeadLetter,
    /// A workload sends it by way of its SinkBinding.
    Binding,
    /// A program posts it to a URL that its manifest gives.
    Post,
}

impl HopKind {
    /// The lower-case name.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Feed => "feed",
            Self::Send => "send",
            Self::Reply => "reply",
            Self::Return => "return",
            Self::DeadLetter => "dead-letter",
            Self::Binding => "binding",
            Self::Post => "post",
        }
    }
}

/// A place where an event can be.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Stop<'a> {
    Node(NodeId),
    /// An object that a link names, and that no single node is.
    Named(Key<'a>),
    /// A URL that is no object's address.
    Url(String),
    /// Wherever the edge with this number leads. It has neither a target nor a URL.
    Unknown(usize),
}

/// The number of a [`Stop`] in its flow.
pub(crate) type StopId = usize;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Hop {
    pub(crate) from: StopId,
    pub(crate) to: StopId,
    pub(crate) kind: HopKind,
    /// The object that declares it.
    pub(crate) holder: NodeId,
    /// The number of the edge that does. A dead-letter sink from the cluster's defaults has none.
    pub(crate) edge: Option<usize>,
    /// For a reply: the number of the edge by which `from` got the event that it answers.
    pub(crate) after: Option<usize>,
    /// It leads to the object at the URL that a rule gives, and another hop to the ref's target.
    pub(crate) is_by_rule: bool,
}
