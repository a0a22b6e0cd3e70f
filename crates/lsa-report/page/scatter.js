// Points on a canvas, with pan, zoom and picking.

// People with colour blindness can tell the first eight colours apart, so each eight get another shape.
const COLORS = 20;
const PER_SHAPE = 8;
const SHAPES = ["●", "■", "▲"];
const STYLES = PER_SHAPE * SHAPES.length;

const unpacked = (coloring) => ({ ...coloring, groups: unpack(coloring.groups) });

/** An unpacked coloring, with a style for each of its largest groups and one for the rest. */
function styled(coloring, size) {
  if (!coloring) return { styles: new Uint16Array(size), legend: [], nameOf: () => null };
  const { groups } = coloring;
  const all = coloring.names.map((name, group) => ({ name, group, count: 0 }));
  for (const group of groups) if (all[group]) all[group].count++;
  const legend = [...all].sort((a, b) => b.count - a.count).slice(0, STYLES);
  // Themes keep their order by size.
  legend.sort(coloring.rest ? (a, b) => a.group - b.group : (a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  legend.forEach((entry, style) => (entry.style = style));
  const styles = groups.map((group) => all[group]?.style ?? STYLES);
  const others = size - legend.reduce((sum, entry) => sum + entry.count, 0);
  if (others) legend.push({ name: (all.length <= STYLES && coloring.rest) || "others", style: STYLES, count: others });
  return { styles, legend, nameOf: (point) => all[groups[point]]?.name };
}

function swatch(style) {
  const color = style < STYLES ? `--c${style % COLORS}` : "--faint";
  const shape = SHAPES[Math.floor(style / PER_SHAPE) % SHAPES.length];
  return h("span.swatch", { style: `color:var(${color})`, "aria-hidden": "true" }, shape);
}

class Scatter {
  /** `describe(point)` fills the tooltip, and `onpick(point)` hears of clicks. */
  constructor({ label, describe, onpick }) {
    Object.assign(this, { describe, onpick, picked: -1, linked: [], isLit: null, names: null, axes: null });
    this.canvas = h("canvas", { tabindex: 0, role: "img", "aria-label": label });
    this.tip = h("div.tip", { hidden: true });
    this.element = h("div.scatter", null, this.canvas, this.tip);
    new ResizeObserver(() => this.redraw()).observe(this.element);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
    this.listen();
  }

  /** Two of maps.rs's coordinates. `axes` name the low and the high end of each, if their values mean something. */
  place(x, y, axes) {
    this.axes = axes && [x, y].map((axis, at) => ({ ...axis, ends: axes[at] }));
    [this.xs, this.ys] = [x, y].map(({ low, high, places, roughPlaces }) => {
      const [steps, last] = places == null ? [bytesOf(roughPlaces), 255] : [unpack(places), 65535];
      return Float32Array.from(steps, (step) => (high > low ? step / last : 0.5));
    });
    this.reset();
  }

  reset() {
    this.view = { x: 0.5, y: 0.5, zoom: 1 };
    this.redraw();
  }

  centre(point) {
    this.view = { x: this.xs[point], y: this.ys[point], zoom: Math.max(2, this.view.zoom) };
    this.redraw();
  }

  get scale() {
    const margin = this.axes ? 90 : 40;
    // At first no point lies under the buttons for zooming.
    const across = this.canvas.clientWidth - (this.onpick ? 96 : margin);
    return [across, this.canvas.clientHeight - margin].map((side) => side * this.view.zoom);
  }

  /** From the unit square to pixels, as `[x0, dx, y0, dy]`. */
  get transform() {
    const [across, up] = this.scale;
    const { clientWidth, clientHeight } = this.canvas;
    return [clientWidth / 2 - this.view.x * across, across, clientHeight / 2 + this.view.y * up, -up];
  }

  pan(right, down) {
    const [across, up] = this.scale;
    this.view.x -= right / across;
    this.view.y += down / up;
    this.tip.hidden = true;
    this.redraw();
  }

  /** Keeps the place at `x`, `y` where it is. */
  zoom(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const [right, down] = [x - this.canvas.clientWidth / 2, y - this.canvas.clientHeight / 2];
    this.pan(-right, -down);
    this.view.zoom = Math.min(500, Math.max(0.5, this.view.zoom * factor));
    this.pan(right, down);
  }

  nearest(x, y, reach) {
    const [x0, dx, y0, dy] = this.transform;
    let [best, least] = [-1, reach];
    for (let point = 0; point < this.xs.length; point++) {
      const distance = Math.hypot(x0 + this.xs[point] * dx - x, y0 + this.ys[point] * dy - y);
      if (distance < least && (!this.isLit || this.isLit[point])) [best, least] = [point, distance];
    }
    return best;
  }

  hover(x, y) {
    const point = this.nearest(x, y, 10);
    this.tip.hidden = point < 0;
    if (point < 0) return;
    replace(this.tip, this.describe(point));
    const { clientWidth, clientHeight } = this.canvas;
    this.tip.style.left = `${Math.max(4, Math.min(x + 14, clientWidth - this.tip.offsetWidth - 4))}px`;
    this.tip.style.top = `${y > clientHeight / 2 ? y - this.tip.offsetHeight - 12 : y + 16}px`;
  }

  listen() {
    const on = (type, listener) => this.canvas.addEventListener(type, listener, { passive: false });
    on("pointermove", (event) => event.buttons || this.hover(event.offsetX, event.offsetY));
    on("pointerleave", () => (this.tip.hidden = true));
    if (!this.onpick) return;
    const pointers = new Map();
    let moved = 0;
    on("pointerdown", (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      moved = pointers.size ? Infinity : 0;
      pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    });
    on("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
      const before = pointers.get(pointerId);
      if (!before) return;
      const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
      const apart = ([fromX, fromY]) => Math.hypot(fromX - other[0], fromY - other[1]) || 1;
      if (other) this.zoom(apart([x, y]) / apart(before), ...other);
      else this.pan(x - before[0], y - before[1]);
      moved += Math.hypot(x - before[0], y - before[1]);
      pointers.set(pointerId, [x, y]);
    });
    on("pointercancel", (event) => pointers.delete(event.pointerId));
    on("pointerup", (event) => {
      if (pointers.delete(event.pointerId) && moved < 5) this.onpick(this.nearest(event.offsetX, event.offsetY, 16));
    });
    on("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event.offsetX, event.offsetY);
    });
    const middle = () => [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
    const keys = {
      ArrowLeft: () => this.pan(50, 0),
      ArrowRight: () => this.pan(-50, 0),
      ArrowUp: () => this.pan(0, 50),
      ArrowDown: () => this.pan(0, -50),
      "+": () => this.zoom(1.4),
      "=": () => this.zoom(1.4),
      "-": () => this.zoom(1 / 1.4),
      0: () => this.reset(),
      Enter: () => this.onpick(this.nearest(...middle(), Infinity)),
      Escape: () => this.onpick(-1),
    };
    on("keydown", (event) => {
      if (!keys[event.key] || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      keys[event.key]();
    });
  }

  redraw() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      if (this.xs && this.canvas.clientWidth) this.draw();
    });
  }

  draw() {
    const { canvas, xs, ys, styles, isLit } = this;
    const [width, height, ratio] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
    [canvas.width, canvas.height] = [width * ratio, height * ratio];
    const pen = canvas.getContext("2d");
    const theme = getComputedStyle(canvas);
    const color = (name) => theme.getPropertyValue(name);
    const [x0, dx, y0, dy] = this.transform;
    const at = (point) => [x0 + xs[point] * dx, y0 + ys[point] * dy];
    const isInside = (x, y) => x > -9 && y > -9 && x < width + 9 && y < height + 9;
    pen.scale(ratio, ratio);
    pen.font = `12px ${theme.fontFamily}`;
    if (this.axes) this.drawAxes(pen, color, width, height);

    const radius = Math.min(5.5, Math.max(1.7, 0.22 * Math.sqrt((width * height * this.view.zoom) / xs.length)));
    const fills = Array.from({ length: STYLES + 1 }, (_, style) => color(style < STYLES ? `--c${style % COLORS}` : "--faint"));
    // The dimmed points first, so that the lit ones lie on top.
    for (const lit of isLit ? [0, 1] : [1]) {
      pen.globalAlpha = lit ? 0.85 : 0.2;
      for (let point = 0; point < xs.length; point++) {
        const [x, y] = at(point);
        if ((isLit && isLit[point] !== lit) || !isInside(x, y)) continue;
        pen.fillStyle = fills[lit ? styles[point] : STYLES];
        mark(pen, Math.floor(styles[point] / PER_SHAPE), x, y, radius);
      }
    }
    pen.globalAlpha = 1;
    pen.strokeStyle = color("--text");
    if (this.picked >= 0) {
      pen.beginPath();
      for (const point of [this.picked, ...this.linked]) {
        const [x, y] = at(point);
        const ring = radius + (point === this.picked ? 6 : 2.5);
        pen.moveTo(...at(this.picked));
        pen.lineTo(x, y);
        pen.moveTo(x + ring, y);
        pen.arc(x, y, ring, 0, 7);
      }
      pen.stroke();
    }
    this.drawLabels(pen, color, at, isInside);
  }

  drawAxes(pen, color, width, height) {
    const [x0, dx, y0, dy] = this.transform;
    const [across, up] = this.axes;
    const each = ({ low, high }, start, scale, length, draw) => {
      const ends = [0, length].map((pixel) => low + ((pixel - start) / scale) * (high - low));
      for (const value of high > low ? ticks(Math.min(...ends), Math.max(...ends), length / 110) : []) {
        draw(start + ((value - low) / (high - low)) * scale, digits(value));
      }
    };
    const write = (text, x, y, align) => {
      Object.assign(pen, { fillStyle: color("--muted"), textAlign: align }).fillText(text, x, y);
      pen.fillStyle = color("--line");
    };
    each(across, x0, dx, width, (x, text) => (write(text, x + 4, height - 22, "left"), pen.fillRect(x, 0, 1, height - 18)));
    each(up, y0, dy, height, (y, text) => y > 34 && y < height - 52 && (write(text, 6, y - 4, "left"), pen.fillRect(0, y, width, 1)));
    write(`${across.ends[1]} →`, width - 8, height - 6, "right");
    write(`↑ ${up.ends[1]}`, 6, 16, "left");
    if (across.ends[0]) write(`← ${across.ends[0]}`, 6, height - 6, "left");
    if (up.ends[0]) write(`↓ ${up.ends[0]}`, 6, height - 40, "left");
  }

  /** As many of `labels`, each a text and a point, as fit without touching. */
  drawLabels(pen, color, at, isInside) {
    Object.assign(pen, { textAlign: "center", lineWidth: 3.5, lineJoin: "round" });
    Object.assign(pen, { strokeStyle: color("--card"), fillStyle: color("--text"), font: `600 ${pen.font}` });
    const placed = [];
    for (const [text, point] of this.labels ?? []) {
      const [near, y] = at(point);
      if (placed.length > 120 || !isInside(near, y) || (this.isLit && !this.isLit[point])) continue;
      const half = Math.min(text.length * 3.6, 110) + 5;
      const x = Math.max(half, Math.min(near, this.canvas.clientWidth - half));
      if (placed.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 22)) continue;
      // The buttons for zooming cover the upper right corner.
      if (y < 20 || (this.onpick && y < 130 && x + half > this.canvas.clientWidth - 44)) continue;
      placed.push({ x, y, half });
      pen.strokeText(text, x, y - 7, 220);
      pen.fillText(text, x, y - 7, 220);
    }
  }

  /** Names each group at its point that has most of the group around it. */
  labelGroups(legend) {
    const label = ({ name, style }) => {
      const members = [...this.styles.keys()].filter((point) => this.styles[point] === style).slice(0, 150);
      const apart = (a, b) => Math.hypot(this.xs[a] - this.xs[b], this.ys[a] - this.ys[b]);
      const crowds = members.map((a) => members.reduce((sum, b) => sum + 1 / (0.03 + apart(a, b)), 0));
      return [name, members[crowds.indexOf(Math.max(...crowds))]];
    };
    this.labels = legend.filter((entry) => entry.style < STYLES && entry.count > 0).sort((a, b) => b.count - a.count).map(label);
  }
}

function mark(pen, shape, x, y, radius) {
  if (shape === 1) return pen.fillRect(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
  pen.beginPath();
  if (shape === 2) {
    pen.moveTo(x, y - 1.3 * radius);
    pen.lineTo(x + 1.2 * radius, y + radius);
    pen.lineTo(x - 1.2 * radius, y + radius);
  } else {
    pen.arc(x, y, radius, 0, 7);
  }
  pen.fill();
}
