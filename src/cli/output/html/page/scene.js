// Draws the frames, cards and curves where the layout put them, and marks them for a view.
/* global Flow, svg */
/* exported Scene */

const FONT_FAMILY = getComputedStyle(document.documentElement).fontFamily;
const RULER = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
/** Where a card's text starts, to the right of its icon. */
const TEXT_LEFT = 42;

/**
 * A text that loses its middle if it is too wide. Names often differ only at their ends.
 * @param {string} text
 * @param {number} width
 * @param {string} font
 * @param {Record<string, string | number>} attributes
 */
function fittedText(text, width, font, attributes) {
  RULER.font = `${font} ${FONT_FAMILY}`;
  const letters = [...text];
  let shown = text;
  for (let half = Math.min(letters.length >> 1, 40); half > 0 && RULER.measureText(shown).width > width; half--) {
    shown = `${letters.slice(0, half).join("")}…${letters.slice(-half).join("")}`;
  }
  const element = svg("text", attributes, shown);
  element.style.font = RULER.font;
  return element;
}

/**
 * Leaves and enters cards at their sides, and is level at each waypoint.
 * @param {Card} from
 * @param {Card} to
 * @param {Curve["waypoints"]} waypoints
 */
function pathBetween(from, to, waypoints) {
  if (from === to) return `M${from.x + from.width - 24} ${from.y}c0 -18 -32 -18 -32 0`;
  const isForward = from.x < to.x;
  /** @type {(card: Card, atRight: boolean) => [number, number]} */
  const port = (card, atRight) => [card.x + (atRight ? card.width : 0), card.y + card.height * (isForward ? 0.5 : 0.8)];
  let [x, y] = port(from, isForward);
  let path = `M${x} ${y}`;
  const [endX, endY] = port(to, !isForward);
  // The last stretch is straight, so that the arrow's head is too.
  for (const [nextX, nextY] of [...waypoints, [endX + (isForward ? -7 : 7), endY]]) {
    const middle = (x + nextX) / 2;
    path += `C${middle} ${y} ${middle} ${nextY} ${nextX} ${nextY}`;
    [x, y] = [nextX, nextY];
  }
  return `${path}H${endX}`;
}

class Scene {
  /**
   * @param {Flow} flow
   * @param {Element} root
   */
  constructor(flow, root) {
    this.flow = flow;
    this.frames = flow.data.frames.map((frame, id) => this.drawFrame(frame, id));
    this.curves = flow.data.curves.map((curve) => this.drawCurve(curve));
    this.cards = flow.data.cards.map((card, id) => this.drawCard(card, id));
    for (const element of [this.frames, this.curves, this.cards].flat()) root.append(element);
  }

  /**
   * @param {Frame} frame
   * @param {number} id
   */
  drawFrame({ title, ...box }, id) {
    const name = svg("text", { x: box.x + 6, y: box.y - 3 }, title);
    return svg("g", { class: "frame", "data-frame": id }, svg("rect", { ...box, rx: 14 }), name);
  }

  /** @param {Curve} curve */
  drawCurve(curve) {
    const { cards, links } = this.flow.data;
    const { line, label, field } = links[curve.link];
    const path = svg("path", { class: `line ${line}`, d: pathBetween(cards[curve.from], cards[curve.to], curve.waypoints) });
    const group = svg("g", { class: "curve" }, svg("title", {}, label ?? field), path);
    if (curve.label && label !== null) {
      const { x, y, width, height } = curve.label;
      const text = fittedText(label, width - 10, "11px", { x: x + width / 2, y: y + height / 2 });
      group.append(svg("rect", { ...curve.label, rx: height / 2 }), text);
    }
    return group;
  }

  /**
   * @param {Card} card
   * @param {number} id
   */
  drawCard({ object, x, y, width, height, isStandIn }, id) {
    const { kind, name, namespace, role, isAbsent } = this.flow.data.objects[object];
    const caption = `${kind}${isStandIn && namespace ? ` in ${namespace}` : ""}${isAbsent ? ", absent" : ""}`;
    const room = width - TEXT_LEFT - 6;
    const group = svg(
      "g",
      { class: `card ${role}`, transform: `translate(${x} ${y})`, "data-card": id },
      svg("title", {}, this.flow.title(object)),
      svg("rect", { class: "box", width, height, rx: 9 }),
      svg("rect", { class: "tile", x: 8, y: height / 2 - 13, width: 26, height: 26, rx: 7 }),
      svg("use", { href: `#icon-${role}`, x: 13, y: height / 2 - 8 }),
      fittedText(caption, room, "10.5px", { class: "kind", x: TEXT_LEFT, y: height / 2 - 8 }),
      fittedText(name, room, "600 13px", { class: "name", x: TEXT_LEFT, y: height / 2 + 7 }),
    );
    group.classList.toggle("absent", isAbsent);
    group.classList.toggle("stand-in", isStandIn);
    if (this.flow.findingsOf[object].length > 0 && !isStandIn) {
      const badge = { class: "badge", transform: `translate(${width - 4} 2)` };
      group.append(svg("g", badge, svg("circle", {}), svg("text", {}, "!")));
    }
    return group;
  }

  /** @param {View} view */
  show({ unit, selected, upstream, downstream, matches }) {
    const { objects, links, cards, curves } = this.flow.data;
    const isNarrowed = selected !== null || matches !== null;
    const [linkedCards, usedFrames] = [new Set(), new Set()];
    curves.forEach(({ link, from, to }, id) => {
      const hidden = !Flow.isIn(links[link], unit);
      if (!hidden) linkedCards.add(from).add(to);
      const lit = { upstream: upstream.links.has(link), downstream: downstream.links.has(link) };
      Scene.mark(this.curves[id], lit, isNarrowed, hidden);
    });
    cards.forEach(({ object, frame, isStandIn }, id) => {
      const hidden = isStandIn ? !linkedCards.has(id) : !Flow.isIn(objects[object], unit);
      if (!hidden) usedFrames.add(frame);
      const lit = {
        selected: object === selected,
        upstream: upstream.objects.has(object),
        downstream: downstream.objects.has(object),
        match: matches?.has(object) ?? false,
      };
      Scene.mark(this.cards[id], lit, isNarrowed, hidden);
      const worst = Flow.findingsIn(this.flow.findingsOf[object], unit).at(0)?.severity;
      for (const severity of ["error", "warning"]) this.cards[id].classList.toggle(severity, severity === worst);
    });
    this.frames.forEach((frame, id) => frame.classList.toggle("hidden", !usedFrames.has(id)));
  }

  /**
   * @param {Element} element
   * @param {Record<string, boolean>} lit
   * @param {boolean} isNarrowed
   * @param {boolean} hidden
   */
  static mark(element, lit, isNarrowed, hidden) {
    const dimmed = isNarrowed && !Object.values(lit).includes(true);
    for (const [name, isOn] of Object.entries({ ...lit, dimmed, hidden })) element.classList.toggle(name, isOn);
  }

  /** @param {string} selector */
  cardsThatAre(selector) {
    return this.flow.data.cards.filter((_, id) => this.cards[id].matches(`${selector}:not(.hidden)`));
  }

  /** @returns {Box[]} */
  everythingShown() {
    const frames = this.flow.data.frames.filter((_, id) => !this.frames[id].matches(".hidden"));
    return [...frames, ...this.cardsThatAre("*")];
  }
}
