//! Flux and Argo CD objects whose sources are in the input make units with their own settings.
//!
//! `waves` finds the deployers. `flux`, `helm_release` and `argo_cd` each turn one kind into units.

mod application_set;
mod argo_cd;
mod argo_helm;
mod flux;
mod flux_inputs;
mod helm_release;
mod json;
mod maker;
mod object;
mod origin;
mod taken_over;
mod values;
mod waves;

pub(super) use taken_over::TakenOver;
pub(super) use waves::units;
