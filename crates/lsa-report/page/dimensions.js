// Each dimension or topic: its words, its documents and its labels.

const SHOWN_WORDS = 12;

function dimensionsView({ overview, dimensions }) {
  const isMix = overview.hasMixes;
  const noun = isMix ? "Topic" : "Dimension";
  const detail = h("div.detail", { "aria-live": "polite" });
  const largest = Math.max(...dimensions.map((dimension) => dimension.share));
  const first = dimensions[address.get("number") - 1] ? address.get("number") - 1 : 0;
  let relevance = 0.6;

  function topicWords({ words: list, share }) {
    const bars = h("div");
    const shown = h("output");
    const rank = ([, inTopic, overall]) => Math.log(inTopic) - (1 - relevance) * Math.log(overall);
    const draw = () => {
      const leading = [...list].sort((a, b) => rank(b) - rank(a)).slice(0, SHOWN_WORDS);
      const own = share * overview.topicalShare;
      const row = ([name, inTopic, overall]) => ({ name, value: Math.min(inTopic * own, overall), behind: overall, text: percent(inTopic) });
      shown.textContent = relevance.toFixed(2);
      const rows = leading.map(row);
      // A common word's faint bar would dwarf the solid ones, so it may run off the end.
      const most = (key) => Math.max(...rows.map((each) => each[key]));
      replace(bars, barChart(rows, Math.min(most("behind"), 2 * most("value"))));
    };
    const oninput = (event) => ((relevance = Number(event.target.value)), draw());
    const slider = h("input", { type: "range", min: 0, max: 1, step: 0.05, value: relevance, oninput, "aria-label": "Relevance" });
    draw();
    return card(
      "Leading words",
      "The solid bar is a word's use in this topic, and the faint one behind it its use in all. The figure is its share of the topic.",
      h("div.slider", null, "Distinctive", slider, "Frequent", shown),
      bars,
    );
  }

  function pole({ words: list }, sign) {
    const own = list.filter((word) => sign * word[1] > 0).sort((a, b) => sign * (b[1] - a[1]));
    const longest = Math.max(...list.map((word) => Math.abs(word[1])));
    const title = sign > 0 ? "Words at the + pole" : "Words at the − pole";
    const bars = barChart(own.map(([name, value]) => ({ name, value })), longest);
    return card(title, own.length ? null : "This pole has no real weight.", bars);
  }

  function show(at) {
    const dimension = dimensions[at];
    const { name, share, coherence, documents, labels } = dimension;
    const typical = (list, title) =>
      list.length > 0 && card(title, null, h("ul.documents", null, list.map((pair) => h("li", null, excerpt(...pair)))));
    const labelNote = isMix ? "Each label's share of this topic." : "Each label's share of this dimension, coloured and signed by the pole that it leans to.";
    const labelRow = ([label, value]) => ({ name: label, value, text: (isMix ? "" : value < 0 ? "− " : "+ ") + percent(Math.abs(value)) });
    const whose = isMix ? "of the documents that have a theme" : overview.method === "pca" ? "of the variance" : "of the energy";
    replace(
      detail,
      h("h2", null, `${noun} ${at + 1}: `, words(name)),
      h("p.note", null, `${percent(share)} ${whose}`, coherence != null && `. Coherence ${coherence.toFixed(2)} (NPMI: above 0, its words occur together more than by chance)`),
      h(
        "div.grid",
        null,
        isMix ? topicWords(dimension) : [pole(dimension, 1), pole(dimension, -1)],
        typical(documents[0], isMix ? "Typical documents" : "Documents at the + pole"),
        typical(documents[1], "Documents at the − pole"),
        labels.length > 0 && card("By label", labelNote, barChart(labels.map(labelRow))),
      ),
    );
  }

  const entry = ({ name, share }, at) =>
    h(
      "label",
      { style: `--share:${(100 * share) / largest}%` },
      h("input", { type: "radio", name: "dimension", checked: at === first, onchange: () => (address.set({ number: at + 1 }), show(at)) }),
      h("span.number", null, at + 1),
      words(name),
    );
  show(first);
  return h("div.split", null, h("div.list", { role: "radiogroup", "aria-label": `${noun}s` }, dimensions.map(entry)), detail);
}
