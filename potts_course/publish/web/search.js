// The site's search, through the texts of search.py. It shows no excerpt, which could give a prediction away.
window.pottsSearch = {
  // Lower case with no accent or punctuation, in which British and American spellings agree.
  plain: (text) =>
    ` ${text} `
      .toLowerCase()
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .replace(/(?<=\w{3})our/g, "or")
      .replace(/(?<=[iy])z(?=[aei])/g, "s")
      .replace(/tre(?=s? )/g, "ter")
      .replace(/tred /g, "tered ")
      .replace(/ll(?=ed |ings? )/g, "l"),

  // Matches these words in a row, with any ending. A stem keeps five letters, so "Ising" is not "is".
  pattern(query) {
    const stems = this.plain(query).trim().replace(/(?<=\p{L}{5})(ions?|ings?|e[sd]?)\b|(?<=\p{L}{3})s\b/gu, "");
    return new RegExp(stems ? ` ${stems.replaceAll(" ", "\\S* ")}\\S*(?= )` : "$^", "g");
  },

  // Returns the pages that have every word. First comes the lesson of that number, or that says it most.
  async results(query) {
    const pages = await pottsLoad("_course/texts.js");
    const number = this.plain(query).match(/^ (?:lesson |lecture )?(\d\d?) $/)?.[1].padStart(2, "0");
    const [phrase, ...words] = [query, ...this.plain(query).trim().split(" ")].map((part) => this.pattern(part));
    const scored = pages.map((page) => {
      const [text, title] = [(page.plain ??= this.plain(page.text)), page.headings[0]];
      if (title.startsWith(`${number} `)) return { title, address: page.address, score: Infinity };
      const mentions = (part) => part.match(phrase)?.length ?? 0;
      const within = (parts) => mentions(this.plain(parts.join(" ")));
      const defines = page.terms.some((term) => !this.plain(term).replace(phrase, "").trim());
      const weight = mentions(text) + 20 * within([title]) + 3 * within(page.headings) + 10 * defines;
      const score = words.every((word) => text.match(word)) ? (weight + 0.1) * (page.notebook ? 1 : 0.2) : 0;
      // The page opens at the phrase. As "q" it would start a search there.
      return { title, address: `${page.address}?find=${encodeURIComponent(query)}`, score };
    });
    return scored.filter(({ score }) => score).sort((a, b) => b.score - a.score);
  },
};

pottsParsed.then(async () => {
  const box = document.getElementById("search-results");
  const query = new URLSearchParams(location.search).get("q")?.trim();
  if (!box || !query) return;
  const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
  document.querySelectorAll("input[name=q]").forEach((field) => (field.value = query));
  const status = add(box, "p", { role: "status", textContent: "Searching…" });
  const list = add(box, "ul", { className: "search" });
  try {
    const results = await pottsSearch.results(query);
    for (const { title, address } of results) add(add(list, "li"), "a", { href: address, textContent: title });
    status.textContent = results.length ? `Pages found: ${results.length}.` : "No page has all of these words.";
  } catch {
    status.textContent = "The search did not load. Check your connection, and try again.";
  }
});
