// The map of documents or words, with its controls.

const LISTED = 8;

/** By frequency; but the commonest words say least, so they come last. */
function wordLabels(names) {
  const all = names.map((name, point) => [name, point]);
  const common = Math.floor(all.length / 12);
  return [...all.slice(common), ...all.slice(0, common)];
}

function mapView({ overview, dimensions, maps }) {
  const noun = overview.hasMixes ? "topic" : "dimension";
  let map, coloring, haystack, isolated;

  const describe = (point) => [
    excerpt(map.names[point], map.texts?.[point]),
    coloring.nameOf(point) && h("span.note", null, swatch(coloring.styles[point]), words(coloring.nameOf(point))),
  ];
  const scatter = new Scatter({
    label: "Map. Arrow keys move it, plus and minus zoom, and Enter picks the point in the middle.",
    describe,
    onpick: pick,
  });
  const [caption, legend] = [h("p.note"), h("div.legend")];
  const panel = h("section.card.panel", { "aria-live": "polite" });
  const kind = choice(maps.map((each, at) => [at, capital(each.kind)]), load);
  const layout = choice([["near", "Neighbours"], ["axes", `Two ${noun}s`]], place);
  const axes = [0, 1].map(() => choice(dimensions.map(({ name }, at) => [at, `${at + 1} ${name}`]), place));
  const axisFields = [field("Across", axes[0]), field("Up", axes[1])];
  const color = choice([], paint);
  const filter = h("input", { type: "search", placeholder: "Words or an id", dir: "auto", oninput: () => pick(-1) });
  const button = (label, text, onclick) => h("button", { "aria-label": label, title: label, onclick }, text);

  function load() {
    map = maps[kind.value];
    haystack = map.names.map((name, point) => `${name} ${map.texts?.[point] ?? ""}`.toLowerCase());
    color.offer([...map.colorings.map(({ by }, at) => [at, capital(by === "topic" ? noun : by)]), ["", "Nothing"]]);
    const which = map.kind === "words" ? `The ${whole(map.names.length)} most frequent` : `A random sample of ${whole(map.names.length)}`;
    map.caption = `${map.names.length < map.total ? `${which} of` : "All"} ${whole(map.total)} ${map.kind}. `;
    place();
  }

  function place() {
    const hasAxes = layout.value === "axes";
    for (const each of axisFields) each.hidden = !hasAxes;
    if (hasAxes) scatter.place(...axes.map((axis) => map.coordinates[axis.value]), axes.map((axis) => axis.selectedOptions[0].text));
    else scatter.place(...map.layout);
    caption.textContent = map.caption + (hasAxes ? "" : "Close points are alike; long distances mean little (t-SNE). ") + "Drag to move, and scroll or pinch to zoom.";
    paint();
  }

  function paint() {
    coloring = styled(map.colorings[color.value], map.names.length);
    [scatter.styles, isolated] = [coloring.styles, null];
    if (map.kind === "words") scatter.labels = wordLabels(map.names);
    else scatter.labelGroups(layout.value === "axes" ? [] : coloring.legend);
    const entry = ({ name, style, count }) => {
      const onclick = ({ currentTarget }) => {
        isolated = isolated === style ? null : style;
        for (const each of legend.children) each.setAttribute("aria-pressed", each === currentTarget && isolated != null);
        pick(-1);
      };
      return h("button", { onclick, "aria-pressed": "false" }, swatch(style), words(name), h("span.number", null, whole(count)));
    };
    replace(legend, coloring.legend.map(entry));
    pick(-1);
  }

  function pick(point) {
    const wanted = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const isLit = (each) => (isolated == null || coloring.styles[each] === isolated) && wanted.every((word) => haystack[each].includes(word));
    scatter.isLit = wanted.length || isolated != null ? Uint8Array.from(haystack.keys(), isLit) : null;
    const list = (points, note = () => null) =>
      h("ul.documents", null, points.map((each, at) => {
        const onclick = () => (pick(each), panel.querySelector("button")?.focus());
        return h("li", null, h("button", { onclick }, note(at), describe(each)));
      }));
    const per = unpack(map.neighbors).length / map.names.length;
    const of = (packed) => (point < 0 ? [] : [...unpack(packed).subarray(point * per, (point + 1) * per)]);
    const cosines = of(map.cosines);
    Object.assign(scatter, { picked: point, linked: of(map.neighbors).filter((_, at) => cosines[at] > 0) });
    if (point >= 0) {
      const cosine = (at) => h("span.number", null, (cosines[at] / 1000).toFixed(2));
      replace(panel, h("div.picked", null, describe(point)), h("h3", null, "Nearest on this map"), list(scatter.linked, cosine));
    } else if (scatter.isLit) {
      const found = [...haystack.keys()].filter((each) => scatter.isLit[each]);
      replace(panel, h("h3", null, `${whole(found.length)} of ${whole(haystack.length)} match`), list(found.slice(0, LISTED)));
    } else {
      const searched = map.kind === "words" ? "the words" : "ids and excerpts";
      replace(panel, h("p.note", null, `Pick a point to see its nearest neighbours, or a group to see it alone. The filter looks in ${searched}.`));
    }
    scatter.redraw();
  }

  // The first dimension of LSA mostly says how ordinary a document is.
  const first = ["lsa", "words"].includes(overview.method) && dimensions.length > 2 ? 1 : 0;
  axes.forEach((axis, at) => (axis.selectedIndex = Math.min(first + at, dimensions.length - 1)));
  scatter.element.append(
    h("div.zoom", null, button("Zoom in", "+", () => scatter.zoom(1.5)), button("Zoom out", "−", () => scatter.zoom(1 / 1.5)), button("Show all", "⌂", () => scatter.reset())),
  );
  load();
  return [
    h("div.controls", null, maps.length > 1 && field("Show", kind), dimensions.length > 0 && [field("Layout", layout), axisFields], field("Colour by", color), field("Filter", filter)),
    h("div.atlas", null, h("div", null, scatter.element, caption, legend), panel),
  ];
}
