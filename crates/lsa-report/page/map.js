// The map of documents or words, with its controls.

/** The matches that are listed at first, and with each click for more. */
const LISTED = 20;

/** By frequency; but the commonest words say least, so they come last. */
function wordLabels(names) {
  const all = names.map((name, point) => [name, point]);
  const common = Math.floor(all.length / 12);
  return [...all.slice(common), ...all.slice(0, common)];
}

/** A map's colourings, with the themes first, under the reader's names. */
function coloringsOf(map, themes) {
  const stored = map.colorings.map(unpacked);
  if (!map.themes) return stored;
  const merged = mergedThemes(themes);
  const placeOf = new Map(merged.flatMap(({ parts }, at) => parts.map((part) => [part, at])));
  const groups = unpack(map.themes).map((theme) => placeOf.get(theme) ?? merged.length);
  return [{ by: "theme", names: merged.map(({ name }) => name), groups, rest: "no theme" }, ...stored];
}

/** The points that a query finds, the best first, and a sentence on the whole collection. */
function findOnMap(map, query) {
  const wanted = plain(query.trim());
  const named = (test) => [...map.names.keys()].filter((point) => test(plain(map.names[point])));
  if (map.kind === "words") {
    const parts = wordsOf(query, () => true);
    const points = named((name) => parts.some((part) => name.startsWith(part)));
    const isPartial = points.length === 0 && map.names.length < map.total;
    return { points, note: isPartial && `The model may know it: the map has only its ${whole(map.names.length)} most frequent words.` };
  }
  if (!map.index) return { points: named((name) => name.includes(wanted)), note: "This page holds no text, so only ids are searched." };

  map.finder ??= new WordIndex(map.index);
  const found = map.finder.find(query);
  // A document comes earlier for each word that it has, and more so for a rare one.
  const scores = new Map(named((name) => name === wanted || name.startsWith(`${wanted}#`)).map((point) => [point, 1e9]));
  const isId = scores.size > 0;
  for (const { total, points } of found) {
    for (const point of points) scores.set(point, (scores.get(point) ?? 0) + 1 + 1 / total);
  }
  const absent = `in no document${map.index.tooRare ? " on the map" : ""}, or too common to count`;
  const told = found.filter(({ total }) => total > 0 || !isId);
  const counts = told.map(({ word, total }) => `“${word}” is ${total ? `in ${counted(total, "document")}` : absent}`);
  const points = [...scores.keys()].sort((a, b) => scores.get(b) - scores.get(a));
  return { points, note: counts.length > 0 && `In the whole collection, ${counts.join("; ")}.` };
}

function mapView({ overview, themes, dimensions, maps }) {
  const noun = overview.hasMixes ? "topic" : "dimension";
  let map, colorings, coloring, isolated;

  const describe = (point) => [
    excerpt(map.names[point], map.texts?.[point]),
    coloring.nameOf(point) && h("span.note", null, swatch(coloring.styles[point]), words(coloring.nameOf(point))),
  ];
  const scatter = new Scatter({
    label: "Map. Arrow keys move it, plus and minus zoom, and Enter picks the point in the middle.",
    describe,
    onpick: choose,
  });
  const [caption, legend] = [h("p.note"), h("div.legend")];
  const panel = h("section.card.panel", { "aria-live": "polite" });
  /** A choice that the address holds. `clears` are the values that it outdates. */
  const kept = (name, options, redraw, clears) => choice(options, (value) => (address.set({ [name]: value, ...clears }), redraw()));
  const restore = (select, name, usual = 0) => {
    select.value = address.get(name);
    if (select.selectedIndex < 0) select.selectedIndex = usual;
  };
  const kind = kept("kind", maps.map((each) => [each.kind, capital(each.kind)]), load, { color: "", group: "", point: "" });
  const layout = kept("layout", [["near", "Neighbours"], ["axes", `Two ${noun}s`]], place);
  const axisNames = dimensions.map(({ poles }, at) => [at + 1, `${at + 1} ${poles.filter(Boolean).join(" ↔ ")}`]);
  const axes = ["across", "up"].map((name) => kept(name, axisNames, place));
  const axisFields = [field("Across", axes[0]), field("Up", axes[1])];
  const color = kept("color", [], paint, { group: "" });
  const oninput = () => (address.set({ find: filter.value, point: "" }, { step: false }), show());
  const filter = h("input", { type: "search", value: address.get("find"), dir: "auto", oninput });
  const button = (label, text, onclick) => h("button", { "aria-label": label, title: label, onclick }, text);

  function load() {
    map = maps[kind.selectedIndex];
    colorings = coloringsOf(map, themes);
    color.offer([...colorings.map(({ by }) => [by, capital(by)]), ["none", "Nothing"]]);
    restore(color, "color");
    filter.placeholder = map.kind === "words" ? "A word" : map.index ? "Words or an id" : "An id";
    const which = map.kind === "words" ? `The ${whole(map.names.length)} most frequent` : `A random sample of ${whole(map.names.length)}`;
    map.caption = `${map.names.length < map.total ? `${which} of` : "All"} ${whole(map.total)} ${map.kind}. `;
    place();
  }

  function place() {
    const hasAxes = layout.value === "axes" && dimensions.length > 0;
    for (const each of axisFields) each.hidden = !hasAxes;
    const chosen = axes.map((axis) => axis.selectedIndex);
    if (hasAxes) scatter.place(...chosen.map((at) => map.coordinates[at]), chosen.map((at) => dimensions[at].poles));
    else scatter.place(...map.layout);
    caption.textContent = map.caption + (hasAxes ? "" : "Close points are alike; long distances mean little (t-SNE). ") + "Drag to move, and scroll or pinch to zoom.";
    paint();
  }

  function paint() {
    coloring = styled(colorings[color.selectedIndex], map.names.length);
    scatter.styles = coloring.styles;
    if (map.kind === "words") scatter.labels = wordLabels(map.names);
    else scatter.labelGroups(layout.value === "axes" ? [] : coloring.legend);
    const entry = ({ name, style, count }) =>
      h("button", { onclick: () => isolate(name === isolated ? "" : name) }, swatch(style), words(name), h("span.number", null, whole(count)));
    replace(legend, coloring.legend.map(entry));
    show();
  }

  function isolate(group) {
    address.set({ group, point: "" });
    show();
  }

  function choose(point) {
    address.set({ point: map.names[point] });
    show();
  }

  function list(points, note = () => null) {
    return points.map((point, at) => {
      const onclick = () => (choose(point), scatter.centre(point), panel.querySelector("button").focus());
      return h("li", null, h("button", { onclick }, note(at), describe(point)));
    });
  }

  function show() {
    isolated = address.get("group");
    [...legend.children].forEach((each, at) => each.setAttribute("aria-pressed", coloring.legend[at].name === isolated));
    const found = filter.value.trim() ? findOnMap(map, filter.value) : null;
    const rest = coloring.legend.find(({ name, style }) => name === isolated && style === STYLES);
    const isInGroup = (point) => !isolated || (rest ? coloring.styles[point] === STYLES : coloring.nameOf(point) === isolated);
    const lit = found || isolated ? (found?.points ?? [...map.names.keys()]).filter(isInGroup) : null;
    scatter.isLit = lit && new Uint8Array(map.names.length);
    for (const point of lit ?? []) scatter.isLit[point] = 1;

    const point = address.get("point") ? map.names.indexOf(address.get("point")) : -1;
    Object.assign(scatter, { picked: point, linked: [] });
    panel.classList.toggle("open", point >= 0 || lit != null);
    if (point >= 0) showPoint(point, lit != null);
    else if (lit) showMatches(lit, found);
    else replace(panel, h("p.note", null, "Pick a point to see its nearest neighbours, or a group below the map to see it alone."));
    panel.scrollTop = 0;
    scatter.redraw();
  }

  function showPoint(point, hasList) {
    const per = unpack(map.neighbors).length / map.names.length;
    const of = (packed) => [...unpack(packed).subarray(point * per, (point + 1) * per)];
    const cosines = of(map.cosines);
    scatter.linked = of(map.neighbors).filter((_, at) => cosines[at] > 0);
    const cosine = (at) => h("span.number", null, (cosines[at] / 1000).toFixed(2));
    const [heading, group] = describe(point);
    const text = map.wholeTexts?.[point];
    replace(
      panel,
      action(hasList ? "← Back to the list" : "Close", () => choose(-1)),
      h("div.picked", null, text ? excerpt(map.names[point], text) : heading, group),
      h("h3", null, "Nearest on this map"),
      h("ul.documents", null, list(scatter.linked, cosine)),
    );
  }

  function showMatches(points, found) {
    const listed = h("ul.documents");
    const more = action("Show more", () => {
      fill(listed, null, list(points.slice(listed.children.length, listed.children.length + LISTED)));
      more.hidden = listed.children.length === points.length;
    });
    more.click();
    const outside = found ? found.points.length - points.length : 0;
    const group = isolated && h("p.note", null, "Only in ", h("b", null, words(isolated)), outside > 0 ? `; other groups have ${whole(outside)} more. ` : ". ", action("Show all groups", () => isolate("")));
    replace(panel, h("h3", null, `${whole(points.length)} of the ${whole(map.names.length)} on the map`), found?.note && h("p.note.total", null, found.note), group || null, listed, more);
  }

  // The first dimension of LSA mostly says how ordinary a document is.
  const first = ["lsa", "words"].includes(overview.method) && dimensions.length > 2 ? 1 : 0;
  ["across", "up"].forEach((name, at) => restore(axes[at], name, Math.min(first + at, dimensions.length - 1)));
  restore(kind, "kind");
  restore(layout, "layout");
  scatter.element.append(
    h("div.zoom", null, button("Zoom in", "+", () => scatter.zoom(1.5)), button("Zoom out", "−", () => scatter.zoom(1 / 1.5)), button("Show all", "⌂", () => scatter.reset())),
  );
  load();
  if (scatter.picked >= 0) scatter.centre(scatter.picked);
  return [
    h("div.controls", null, maps.length > 1 && field("Show", kind), dimensions.length > 0 && [field("Layout", layout), axisFields], field("Colour by", color), field("Filter", filter)),
    h("div.atlas", null, h("div", null, scatter.element, caption, legend), panel),
  ];
}

