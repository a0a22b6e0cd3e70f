// Finding a map's documents by their words.

/** Reads what word_index.rs writes. */
class WordIndex {
  constructor({ words: list, numbers }) {
    this.bytes = bytesOf(numbers);
    this.starts = new Map();
    this.at = 0;
    for (const forms of list.split("\n").slice(0, -1)) {
      for (const form of forms.split(" ")) this.starts.set(plain(form), this.at);
      this.next();
      for (let left = this.next(); left > 0; left--) this.next();
    }
  }

  next() {
    let number = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      number += (byte & 127) * scale;
      if (!(byte >= 128)) return number;
    }
  }

  /** For each word of a query: how many documents have some form of it, and those on the map. */
  find(query) {
    return wordsOf(query, (word) => this.starts.has(word)).map((word) => {
      if (!this.starts.has(word)) return { word, total: 0, points: [] };
      this.at = this.starts.get(word);
      const total = this.next();
      let point = 0;
      return { word, total, points: Array.from({ length: this.next() }, () => (point += this.next())) };
    });
  }
}

const plain = (text) => text.normalize("NFKC").toLowerCase().replaceAll("’", "'");

/** What stands between spaces is one word if it is known as one, like a link or an emoji. */
function wordsOf(query, isKnown) {
  const parts = (text) => [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)];
  const cut = (text) => (isKnown(text) ? [text] : parts(text).filter((part) => part.isWordLike).map((part) => part.segment));
  return [...new Set(plain(query).split(/\s+/).filter(Boolean).flatMap(cut))];
}

