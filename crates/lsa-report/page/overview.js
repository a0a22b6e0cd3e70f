// The method: what it does, its sizes and options, and how the fit went.

const METHODS = {
  lsa: "Latent semantic analysis finds the patterns of words that account for most of the text, and places each document by how much it has of each.",
  pca: "Principal component analysis finds the patterns of words in which documents differ most from the average one.",
  lpi: "Locality preserving indexing places documents so that those with similar words stay close, which suits grouping.",
  plsi: "Probabilistic latent semantic indexing treats each document as a mix of topics, and each topic as a list of likely words.",
  none: "Documents are compared by their words alone, and rare words count most.",
  words: "Each word is placed by the words that stand near it, so words that are used alike lie close together.",
};

const facts = (list) =>
  h("dl", null, list.map(([name, value]) => [h("dt", null, name), h("dd", null, value.toLocaleString("en"))]));
const leftOutCard = ({ leftOut }) => card("Left out", leftOut.length ? null : "Nothing was skipped or pruned.", facts(leftOut));

function overviewView({ overview }) {
  const { method, hasMixes, documents, terms, tokens, k, converged, options, curves } = overview;
  const figure = (number, name) => number > 0 && h("div.figure", null, h("b", null, whole(number)), name);
  const energy = method === "pca" ? "variance" : "energy";
  let soFar = 0;
  return [
    h("p.lead", null, METHODS[method]),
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
          lineChart(curves.energy.map((share) => (soFar += share)), { xLabel: "dimension", format: (share) => `${digits(100 * share)}%` }),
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
      leftOutCard(overview),
    ),
  ];
}
