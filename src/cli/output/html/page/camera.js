// Pans and zooms the map.
/* exported Camera */

const MAX_SCALE = 2.5;
/** For a part of something that is too large to be read whole. */
const CLOSE_SCALE = 0.8;
/** Names can be read down to this scale, and are not drawn below the next. */
const READABLE_SCALE = 0.6;
const FAR_SCALE = 0.35;
/** Room for a namespace's name above, and for the legend below. */
const MARGIN = { side: 24, top: 36, bottom: 56 };
/** A pointer that moves less than this is clicking. */
const DRAG_PIXELS = 4;

class Camera {
  x = 0;
  y = 0;
  scale = 1;
  /** True from a drag until the next press, so that its end is not taken for a click. */
  hasDragged = false;

  /**
   * @param {HTMLElement} map
   * @param {HTMLElement} scene
   */
  constructor(map, scene) {
    this.map = map;
    this.scene = scene;
    map.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    map.addEventListener("pointerdown", (event) => this.onPress(event));
  }

  /** @param {WheelEvent} event */
  onWheel(event) {
    event.preventDefault();
    // A pinch on a touchpad comes as a wheel with the control key.
    if (event.ctrlKey || event.metaKey) {
      const { left, top } = this.map.getBoundingClientRect();
      const step = Math.max(-25, Math.min(25, event.deltaY));
      this.zoom(Math.exp(-step / 100), event.clientX - left, event.clientY - top);
    } else {
      this.move(this.x - event.deltaX, this.y - event.deltaY, this.scale);
    }
  }

  /** @param {PointerEvent} press */
  onPress(press) {
    const { x, y } = this;
    const drag = new AbortController();
    const { signal } = drag;
    this.hasDragged = false;
    /** @param {PointerEvent} event */
    const follow = (event) => {
      const [dx, dy] = [event.clientX - press.clientX, event.clientY - press.clientY];
      this.hasDragged ||= Math.hypot(dx, dy) > DRAG_PIXELS;
      if (this.hasDragged && event.buttons === 1) this.move(x + dx, y + dy, this.scale);
    };
    addEventListener("pointermove", follow, { signal });
    addEventListener("pointerup", () => drag.abort(), { signal });
    addEventListener("pointercancel", () => drag.abort(), { signal });
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   */
  move(x, y, scale) {
    Object.assign(this, { x, y, scale });
    this.scene.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
    this.scene.style.setProperty("--scale", String(scale));
    this.scene.classList.toggle("far", scale < FAR_SCALE);
  }

  /** @param {number} factor */
  zoom(factor, x = this.map.clientWidth / 2, y = this.map.clientHeight / 2) {
    const by = Math.min(factor, MAX_SCALE / this.scale);
    this.move(x - (x - this.x) * by, y - (y - this.y) * by, this.scale * by);
  }

  /** @param {Box[]} boxes */
  static around(boxes) {
    const [x, y, right, bottom] = boxes.reduce(
      ([x, y, right, bottom], box) => [
        Math.min(x, box.x),
        Math.min(y, box.y),
        Math.max(right, box.x + box.width),
        Math.max(bottom, box.y + box.height),
      ],
      [Infinity, Infinity, -Infinity, -Infinity],
    );
    return { x, y, width: right - x, height: bottom - y };
  }

  /** @param {Box} box */
  scaleToFit(box) {
    const width = Math.max(1, this.map.clientWidth - 2 * MARGIN.side);
    const height = Math.max(1, this.map.clientHeight - MARGIN.top - MARGIN.bottom);
    return Math.min(width / box.width, height / box.height, 1.2);
  }

  /**
   * @param {Box} box
   * @param {number} scale
   */
  centre(box, scale) {
    const x = this.map.clientWidth / 2 - (box.x + box.width / 2) * scale;
    const y = (this.map.clientHeight + MARGIN.top - MARGIN.bottom) / 2 - (box.y + box.height / 2) * scale;
    this.move(x, y, scale);
  }

  /** @param {Box[]} boxes */
  fit(boxes) {
    if (boxes.length === 0) return;
    const box = Camera.around(boxes);
    this.centre(box, this.scaleToFit(box));
  }

  /** @param {Box} box */
  canRead(box) {
    const [left, top] = [this.x + box.x * this.scale, this.y + box.y * this.scale];
    const [right, bottom] = [left + box.width * this.scale, top + box.height * this.scale];
    const isInSight = left >= 0 && top >= 0 && right <= this.map.clientWidth && bottom <= this.map.clientHeight;
    return isInSight && this.scale >= READABLE_SCALE;
  }

  /**
   * Brings a box into sight, with its surroundings if they can be read too.
   * @param {Box} box
   * @param {Box[]} surroundings
   */
  reveal(box, surroundings) {
    const all = Camera.around([box, ...surroundings]);
    if (this.canRead(all)) return;
    const scale = this.scaleToFit(all);
    if (scale >= READABLE_SCALE) this.centre(all, scale);
    else this.centre(box, CLOSE_SCALE);
  }
}
