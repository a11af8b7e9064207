// What `../data.rs` and `../layout.rs` write into the page. Numbers that name things are places in these lists.

interface Data {
  units: string[];
  objects: FlowObject[];
  links: Link[];
  findings: Finding[];
  frames: Frame[];
  cards: Card[];
  curves: Curve[];
}

interface FlowObject {
  kind: string;
  name: string;
  namespace: string | null;
  role: "producer" | "hub" | "subscription" | "flow" | "consumer" | "url" | "other";
  isAbsent: boolean;
  place: string | null;
  units: number[];
}

interface Link {
  from: number;
  to: number;
  line: "sends" | "dead-letter" | "failed" | "tie";
  label: string | null;
  route: number | null;
  /** For a reply: the `route` of the link that delivered what it answers. */
  after: number | null;
  field: string;
  uri: string | null;
  place: string | null;
  units: number[];
}

interface Finding {
  objects: number[];
  severity: "error" | "warning" | "info";
  code: string;
  message: string;
  help: string;
  place: string | null;
  /** Empty if it is about none. */
  units: number[];
}

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Frame extends Box {
  title: string;
}

interface Card extends Box {
  object: number;
  frame: number | null;
  isStandIn: boolean;
}

interface Curve {
  link: number;
  /** The cards at its ends. */
  from: number;
  to: number;
  /** The level stretches on its way. */
  waypoints: [x: number, y: number][];
  label: Box | null;
}

/** The objects and the links on one side of an object. */
interface Side {
  objects: Set<number>;
  links: Set<number>;
}

/** What the reader has asked for. */
interface View {
  unit: number | null;
  selected: number | null;
  upstream: Side;
  downstream: Side;
  /** Null with no search. */
  matches: Set<number> | null;
}
