// Sizes, options and how the fit went.

function overviewView({ overview }) {
  const { method, hasMixes, documents, terms, tokens, k, converged, options, leftOut, curves } = overview;
  const figure = (number, name) => number > 0 && h("div.figure", null, h("b", null, whole(number)), name);
  const facts = (list) =>
    h("dl", null, list.map(([name, value]) => [h("dt", null, name), h("dd", null, value.toLocaleString("en"))]));
  const energy = method === "pca" ? "variance" : "energy";
  let sum = 0;
  return [
    h(
      "div.figures",
      null,
      figure(documents, "documents"),
      figure(tokens, "words counted"),
      figure(terms, "terms"),
      figure(k, hasMixes ? "topics" : "dimensions"),
      k > 0 &&
        h(
          `div.figure${converged ? "" : ".warning"}`,
          null,
          h("b", null, converged ? "Converged" : "Not converged"),
          converged ? "the solver met its tolerance" : "read the results with care",
        ),
    ),
    h(
      "div.grid",
      null,
      curves.scree && [
        card(
          "Singular values",
          "How strong each dimension is. Where the curve flattens, more of them add little.",
          lineChart(curves.scree, { xLabel: "dimension" }),
        ),
        card(
          `Share of the ${energy}`,
          "How much of the weighted counts the dimensions so far hold together.",
          lineChart(curves.energy.map((share) => (sum += share)), { xLabel: "dimension", format: (share) => `${digits(100 * share)}%` }),
        ),
      ],
      curves.likelihood &&
        card(
          "Log-likelihood of a word",
          "What the fit raises. It stops once the curve is flat.",
          lineChart(curves.likelihood, { xLabel: "iteration", fromZero: false, format: (value) => digits(value, 4) }),
        ),
      curves.locality &&
        card(
          "Eigenvalues",
          "Near 0, neighbours coincide in a dimension. At 1 they are no closer than any two documents.",
          lineChart(curves.locality, { xLabel: "dimension" }),
        ),
      card("Options", null, facts(options)),
      card("Left out", leftOut.length ? null : "Nothing was skipped or pruned.", facts(leftOut)),
    ),
  ];
}
