// Answers questions about the objects and their links.
/* exported Flow */

class Flow {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    /** For each object, the links that have it at this end. */
    this.linksAt = {
      from: data.objects.map(() => /** @type {number[]} */ ([])),
      to: data.objects.map(() => /** @type {number[]} */ ([])),
    };
    data.links.forEach((link, id) => {
      this.linksAt.from[link.from].push(id);
      this.linksAt.to[link.to].push(id);
    });
    /** For each object, its findings, the worst first. */
    this.findingsOf = data.objects.map(() => /** @type {Finding[]} */ ([]));
    for (const finding of data.findings) {
      finding.objects.forEach((id) => this.findingsOf[id].push(finding));
    }
  }

  /**
   * @param {{ units: number[] }} item
   * @param {number | null} unit
   */
  static isIn(item, unit) {
    return unit === null || item.units.includes(unit);
  }

  /** @param {number} id */
  title(id) {
    const { kind, namespace, name } = this.data.objects[id];
    return `${kind} ${namespace === null ? "" : `${namespace}/`}${name}`;
  }

  /**
   * @param {number} id
   * @param {"from" | "to"} end The end that the object is at.
   * @param {number | null} unit
   */
  links(id, end, unit) {
    return this.linksAt[end][id].filter((link) => Flow.isIn(this.data.links[link], unit));
  }

  /**
   * @param {Finding[]} findings
   * @param {number | null} unit
   */
  static findingsIn(findings, unit) {
    return findings.filter((finding) => finding.units.length === 0 || Flow.isIn(finding, unit));
  }

  /**
   * All that events come from, or go to, the nearest first. Filters are not evaluated.
   * @param {number | null} start
   * @param {"from" | "to"} towards
   * @param {number | null} unit
   * @returns {Side}
   */
  side(start, towards, unit) {
    const all = this.data.links;
    /** @param {number} id */
    const onward = (id) => this.links(id, towards === "to" ? "from" : "to", unit).filter((it) => all[it].line !== "tie");
    const links = new Set(start === null ? [] : onward(start));
    /** For each object that was reached, its onward links that are not yet taken. */
    const untaken = /** @type {Map<number, Set<number>>} */ (new Map());
    // A Set's iterator also visits what is added on the way.
    for (const link of links) {
      const id = all[link][towards];
      const candidates = untaken.get(id) ?? new Set(onward(id));
      untaken.set(id, candidates);
      for (const next of candidates) {
        const [first, second] = towards === "to" ? [all[link], all[next]] : [all[next], all[link]];
        // One Service may be a step of two Sequences, and its reply goes on only in the one that called it.
        if (second.after === null || second.after === first.route) {
          links.add(next);
          candidates.delete(next);
        }
      }
    }
    return { objects: new Set([...untaken.keys()].filter((id) => id !== start)), links };
  }

  /**
   * The objects that have every word of the query. One with exactly that name is first.
   * @param {string} query
   * @param {number | null} unit
   */
  search(query, unit) {
    const words = query.toLowerCase().split(/\s+/);
    const { objects, links } = this.data;
    const found = [...objects.keys()].filter((id) => {
      const labels = this.links(id, "to", unit).map((link) => links[link].label);
      const codes = this.findingsOf[id].map((finding) => finding.code);
      const text = [this.title(id), objects[id].place, labels, codes].join(" ").toLowerCase();
      return Flow.isIn(objects[id], unit) && words.every((word) => text.includes(word));
    });
    /** @param {number} id */
    const rank = (id) => (words.includes(objects[id].name.toLowerCase()) ? 0 : 1);
    return new Set(found.sort((a, b) => rank(a) - rank(b)));
  }
}
