"""BigARTM, which needs an environment of its own."""

import os
import tempfile
from typing import Any

from common import main, perplexity, read_matrix, timed


def plsi(path: str, k: str) -> dict[str, Any]:
    """15 passes over the collection, with 10 over each document. Making batches is not timed."""
    counts = read_matrix(path)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)  # It writes logs where it runs.
        import artm

        with open("counts.vw", "w", encoding="ascii") as file:
            for row in range(counts.shape[0]):
                span = slice(counts.indptr[row], counts.indptr[row + 1])
                entries = zip(
                    counts.indices[span].tolist(), counts.data[span].tolist(), strict=True
                )
                print(row, *(f"{term}:{count:.0f}" for term, count in entries), file=file)
        batches = artm.BatchVectorizer(
            data_path="counts.vw", data_format="vowpal_wabbit", target_folder="batches"
        )
        threads = int(os.environ["OMP_NUM_THREADS"])
        model = artm.ARTM(
            num_topics=int(k),
            dictionary=batches.dictionary,
            num_document_passes=10,
            num_processors=threads,
            seed=0,
        )
        seconds, _ = timed(lambda: model.fit_offline(batches, num_collection_passes=15))
        mixes = (
            model.transform(batches)
            .T.rename(index=int)
            .reindex(range(counts.shape[0]), fill_value=0)
        )
        topics = model.get_phi()
        topics.index = [int(term[-1] if isinstance(term, tuple) else term) for term in topics.index]
        return {
            "seconds": seconds,
            "perplexity": perplexity(counts, mixes.to_numpy(), topics.sort_index().to_numpy().T),
        }


if __name__ == "__main__":
    main(plsi)
