// The methods side by side.

const SCORES = {
  accuracy: ["Accuracy", "Of labels for the held-out fifth."],
  macro_f1: ["Macro-F1", "The same, with every label counting equally."],
  nmi: ["Clusters against labels: NMI", "From 0 to 1."],
  ari: ["Clusters against labels: ARI", "0 is chance, and 1 a full match."],
  latent_map: ["Latent search: MAP", "Mean average precision of the vectors alone."],
  map: ["Blended search: MAP", "With the query's own words too."],
  ndcg_at_10: ["Blended search: nDCG at 10", "The quality of the first ten results."],
  npmi: ["Coherence", "How much each cluster's words occur together (NPMI)."],
  stability: ["Stability", "How alike the clusters are from different starts."],
  seconds: ["Seconds to fit", "Shorter is better."],
};

/** A rule of thumb for how far another seed moves the NMI of clusters. */
const NMI_NOISE = 0.03;

/** Which method leads by a score. `noise(best)` is the gap that chance could make. */
function verdict(methods, score, noise) {
  const scored = methods.map(({ name, scores }) => ({ name, value: new Map(scores).get(score) }));
  const [best, ...others] = scored.filter(({ value }) => value != null).sort((a, b) => b.value - a.value);
  if (!best) return "This cannot be judged, since the documents have no labels.";
  const gap = noise(best.value);
  const close = others.filter(({ value }) => best.value - value <= gap).map(({ name }) => name);
  const doubt = `${close.join(", ")} ${close.length > 1 ? "are" : "is"} within the noise of that (${gap.toFixed(2)}), so it is no clear win.`;
  return [h("b", null, best.name), ` scores highest, with ${best.value.toFixed(3)}. `, close.length ? doubt : `Its lead is more than the noise (${gap.toFixed(2)}).`];
}

function verdicts(methods) {
  // A fifth of the documents is held out, and each map is of the rest.
  const tested = Math.max(1, methods[0].map.documents / 4);
  const chance = (accuracy) => 1.96 * Math.sqrt((2 * Math.max(accuracy * (1 - accuracy), 1 / tested)) / tested);
  const supervised = "The same as lpi, but it saw the labels. So it can label new documents well, and its clusters are not scored.";
  const about = (name) => (name.includes("supervised") ? supervised : (METHODS[name] ?? METHODS.none));
  return [
    card("Best for grouping", "By how well its clusters match the labels (NMI).", h("div", null, verdict(methods, "nmi", () => NMI_NOISE))),
    card("Best for labelling", "By its accuracy on documents that it has not seen.", h("div", null, verdict(methods, "accuracy", chance))),
    card("The methods", null, h("dl.apart", null, methods.map(({ name }) => [h("dt", null, name), h("dd", null, about(name))]))),
  ];
}

function scoresView({ methods }) {
  const chart = ([score, [title, note]]) => {
    const row = ({ name, scores }) => ({ name, value: new Map(scores).get(score) });
    const rows = methods.map(row).filter(({ value }) => value != null);
    for (const each of rows) each.text = each.value.toFixed(3);
    return rows.length > 0 && card(title, note, barChart(rows, score === "seconds" || score === "npmi" ? undefined : 1));
  };
  return [h("div.grid.wide", null, verdicts(methods)), h("div.grid", null, Object.entries(SCORES).map(chart))];
}

function thumbnailsView({ methods }) {
  const isLabelled = methods[0].map.colorings[0].by === "label";
  // Every map gives a label the style that it has on the first.
  const shared = styled(unpacked(methods[0].map.colorings[0]), methods[0].map.names.length).legend;
  const styleOf = new Map(shared.map(({ name, style }) => [name, style]));
  const thumbnail = ({ name, k, map }) => {
    const { styles, legend, nameOf } = styled(unpacked(map.colorings[0]), map.names.length);
    const describe = (point) => [excerpt(map.names[point], map.texts[point]), h("span.note", null, words(nameOf(point) ?? ""))];
    const scatter = new Scatter({ label: `Map of the documents under ${name}`, describe });
    scatter.styles = isLabelled ? styles.map((_, point) => styleOf.get(nameOf(point)) ?? STYLES) : styles;
    scatter.place(...map.layout);
    if (!isLabelled) scatter.labelGroups(legend);
    const sample = map.names.length < map.total ? `a sample of ${whole(map.names.length)} of ` : "";
    return card(name, `${whole(k)} dimensions; ${sample}${whole(map.total)} ${map.kind}`, scatter.element);
  };
  return [
    h("p.note", null, `Close points are alike (t-SNE). Colours are ${isLabelled ? "labels, which a supervised method has seen" : "each method's own clusters"}.`),
    isLabelled && h("div.legend", null, shared.map(({ name, style }) => h("span", null, swatch(style), words(name)))),
    h("div.grid.thumbnails", null, methods.map(thumbnail)),
  ];
}
