//! Flux and Argo CD objects whose sources are in the input make units with their own settings.

mod application_set;
mod argo_cd;
mod flux;
mod helm_release;
mod known;
mod object;
mod origin;
mod site;
mod taken;
mod waves;

pub(super) use taken::Taken;
pub(super) use waves::units;
