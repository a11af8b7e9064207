// Writes the panel: the selected object, the results of a search, or an overview.
/* global Flow, html, plural */
/* exported Panel */

/** A longer list is of no use to a reader, who can search. */
const LISTED = 200;

class Panel {
  /**
   * @param {Flow} flow
   * @param {Element} root
   */
  constructor(flow, root) {
    this.flow = flow;
    this.root = root;
    this.hasManyNamespaces = new Set(flow.data.objects.flatMap((it) => it.namespace ?? [])).size > 1;
  }

  /** @param {View} view */
  show(view) {
    if (view.selected !== null) this.root.replaceChildren(...this.details(view.selected, view));
    else if (view.matches) this.root.replaceChildren(...this.results(view.matches));
    else this.root.replaceChildren(...this.overview(view.unit));
    this.root.scrollTop = 0;
  }

  /** @param {number | null} unit */
  overview(unit) {
    const { objects, findings } = this.flow.data;
    const ids = [...objects.keys()].filter((id) => Flow.isIn(objects[id], unit));
    /** @param {Finding} finding */
    const objectsOf = (finding) => finding.objects.filter((id) => Flow.isIn(objects[id], unit));
    const shown = Flow.findingsIn(findings, unit).filter((it) => it.objects.length === 0 || objectsOf(it).length > 0);
    const hint = "Select an object to see where its events come from and go. Drag to pan; Ctrl and the wheel zoom. Arrow keys move, and Esc clears.";
    return [
      html("h2", "", ids.length > 0 ? "Overview" : "No links were found"),
      html("small", "", ids.length > 0 ? hint : ""),
      ...Panel.section("Findings", shown, (finding) => this.finding(finding, objectsOf(finding).slice(0, 1))),
      ...Panel.section("Objects", ids, (id) => this.entry(id)),
    ];
  }

  /** @param {Set<number>} matches */
  results(matches) {
    return [
      html("h2", "", plural(matches.size, "result")),
      ...Panel.section("Objects", [...matches], (id) => this.entry(id)),
    ];
  }

  /**
   * @param {number} id
   * @param {View} view
   */
  details(id, { unit, upstream, downstream }) {
    const { objects, links, units } = this.flow.data;
    const { kind, name, namespace, place, isAbsent } = objects[id];
    const findings = Flow.findingsIn(this.flow.findingsOf[id], unit);
    const own = new Set([...this.flow.links(id, "to", unit), ...this.flow.links(id, "from", unit)]);
    return [
      html("small", "", namespace === null ? kind : `${kind} in ${namespace}`),
      html("h2", "", name),
      html("code", "place", place ?? ""),
      html("p", "", isAbsent ? "Nothing in the input is this object, or makes it." : ""),
      ...Panel.section("Findings", findings, (finding) => this.finding(finding, [])),
      ...Panel.section("Upstream", [...upstream.objects], (other) => this.entry(other), "upstream"),
      ...Panel.section("Downstream", [...downstream.objects], (other) => this.entry(other), "downstream"),
      ...Panel.section("Links", [...own], (link) => this.link(links[link], id)),
      ...Panel.section("Units", units.length > 1 ? objects[id].units : [], (it) => html("li", "", units[it])),
    ];
  }

  /**
   * @template T
   * @param {string} heading
   * @param {T[]} items
   * @param {(item: T) => Node} write
   */
  static section(heading, items, write, className = "") {
    if (items.length === 0) return [];
    const list = html("ul", "", ...items.slice(0, LISTED).map(write));
    if (items.length > LISTED) list.append(html("li", "", `and ${items.length - LISTED} more`));
    return [html("section", className, html("h3", "", `${heading} · ${items.length}`), list)];
  }

  /** @param {number} id */
  entry(id) {
    const { kind, name, namespace, role } = this.flow.data.objects[id];
    const caption = namespace !== null && this.hasManyNamespaces ? `${kind} in ${namespace}` : kind;
    const button = html("button", role, html("span", "", name), html("small", "", caption));
    button.dataset.object = String(id);
    button.title = this.flow.title(id);
    return html("li", "entry", button);
  }

  /**
   * @param {Link} link
   * @param {number} id The object whose link it is.
   */
  link({ from, to, field, label, uri, place }, id) {
    const other = from === id ? `→ ${this.flow.title(to)}` : `← ${this.flow.title(from)}`;
    const facts = [label, uri, place === null ? field : `${field}, ${place}`].filter((fact) => fact !== null);
    return html("li", "", other, ...facts.map((fact) => html("code", "", fact)));
  }

  /**
   * @param {Finding} finding
   * @param {number[]} objects Those to offer a way to.
   */
  finding({ severity, code, message, help, place }, objects) {
    return html(
      "li",
      `finding ${severity}`,
      html("strong", "", `${severity}[${code}]`),
      html("ul", "", ...objects.map((id) => this.entry(id))),
      html("p", "", message),
      html("small", "", help),
      html("code", "", place ?? ""),
    );
  }
}
