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

function scoresView({ methods }) {
  const chart = ([score, [title, note]]) => {
    const row = ({ name, scores }) => ({ name, value: new Map(scores).get(score) });
    const rows = methods.map(row).filter(({ value }) => value != null);
    for (const each of rows) each.text = each.value.toFixed(3);
    return rows.length > 0 && card(title, note, barChart(rows, score === "seconds" || score === "npmi" ? undefined : 1));
  };
  return h("div.grid", null, Object.entries(SCORES).map(chart));
}

function thumbnailsView({ methods }) {
  const isLabelled = methods[0].map.colorings[0].by === "label";
  // Every map gives a label the style that it has on the first.
  const shared = styled(methods[0].map.colorings[0], methods[0].map.names.length).legend;
  const styleOf = new Map(shared.map(({ name, style }) => [name, style]));
  const thumbnail = ({ name, k, map }) => {
    const { styles, legend, nameOf } = styled(map.colorings[0], map.names.length);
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
