//! Every size limit, in one place. `docs/files.md` lists them for users.

/// The most bytes that one run reads.
pub const MAX_INPUT_BYTES: usize = 256 << 20;
/// What the parser gets in one piece. It may take twice the size of a scalar to decode it.
pub(crate) const MAX_DOCUMENT_BYTES: usize = 128 << 20;
/// The most keys, values and comments in all the files of one run.
pub(crate) const MAX_NODES: usize = 12_000_000;
/// An object counts as this many more of them.
pub(crate) const NODES_PER_OBJECT: usize = 5;
/// What one package may need, by the estimate of `site/size.rs`. The rest of 1 GiB is for the
/// program, its threads and the findings.
pub(crate) const MAX_PACKAGE_BYTES: usize = 800 << 20;
/// The text whose nodes are kept from one run for the next.
pub(crate) const MAX_SHARED_BYTES: usize = 16 << 20;
pub(crate) const MAX_FINDINGS: usize = 150_000;
/// Those that a ResourceList lists, errors first. Each takes several kB until it is written.
pub(crate) const MAX_RESULTS: usize = 25_000;
/// The links of both sides of a diff that are described, while both graphs are held.
pub(crate) const MAX_COMPARED_LINKS: usize = 40_000;
/// Comment lines in a row, where the parser must hold them all to see what follows.
pub(crate) const MAX_COMMENT_LINES: usize = 500_000;
/// A document is parsed again up to each comment that has no space before it.
pub(crate) const MAX_REREAD_BYTES: usize = 64 << 20;
pub(crate) const MAX_NESTING: usize = 200;
/// Aliases may add this many nodes to a file, plus [`ALIAS_NODES_PER_NODE`] for each written one.
pub(crate) const ALIAS_NODES: usize = 100_000;
pub(crate) const ALIAS_NODES_PER_NODE: usize = 4;
/// Kubernetes' own limit on the keys and values of one object's annotations.
pub(crate) const MAX_ANNOTATION_BYTES: usize = 256 << 10;
/// The kustomizations and manifests of one overlay, each as often as it is included.
pub(crate) const MAX_OVERLAY_PARTS: usize = 100_000;
/// The text of its manifests, which is held many times over on its way through kustomize.
pub(crate) const MAX_OVERLAY_BYTES: usize = 64 << 20;
/// The keys that are held at a time, of a text that may not parse.
pub(crate) const MAX_OUTLINE_KEYS: usize = 1_000_000;

pub(crate) const MAX_TEMPLATE_BYTES: usize = 64 << 10;
/// Operators in one template tag, and `elif`s in one template. Each nests the syntax tree deeper.
pub(crate) const MAX_TEMPLATE_DEPTH: usize = 200;
pub(crate) const TEMPLATE_FUEL: u64 = 50_000;
pub(crate) const TEMPLATE_RECURSION: usize = 100;
pub(crate) const MAX_RENDERED_BYTES: usize = 64 << 10;
/// It also bounds how deep a Go template that calls itself can nest.
pub(crate) const GO_TEMPLATE_FUEL: u64 = 5_000;
/// The longest string that a step of a Go template may produce.
pub(crate) const MAX_GO_VALUE_BYTES: usize = 4 << 10;
pub(crate) const MAX_REGEX_BYTES: usize = 256 << 10;

pub(crate) const MAX_PATH_BYTES: usize = 1 << 10;
pub(crate) const MAX_PATH_NESTING: usize = 6;
pub(crate) const MAX_PATH_MATCHES: usize = 100_000;

pub(crate) const MAX_CESQL_BYTES: usize = 64 << 10;
/// Keywords, signs and opening parentheses in one expression. Each may nest its tree deeper.
pub(crate) const MAX_CESQL_OPERATORS: usize = 200;
/// The steps that judging one filter may take. After them, the answer is "maybe".
pub(crate) const FILTER_FUEL: usize = 100_000;
/// The unknown attributes of one filter whose cases are tried.
pub(crate) const MAX_ATTRIBUTES_TRIED: usize = 16;

/// The combinations of alternative units that are tried in full. Beyond that, each unit is in at least one.
pub(crate) const MAX_COMBINATIONS: usize = 16;
/// After this many steps, plus one for each hop, a trace knows nothing of any further event.
pub(crate) const TRACE_STEPS: usize = 5_000;
