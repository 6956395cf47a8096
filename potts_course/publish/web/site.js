// How a page is laid out: on a phone, for the keyboard, and on paper.
pottsParsed.then(() => {
  // The theme gives its folds no name, and its search button one that is not its text. Its drawers stay open.
  for (const fold of document.querySelectorAll(".bd-docs-nav details"))
    fold.firstElementChild.setAttribute("aria-label", `Pages under ${fold.previousElementSibling.textContent.trim()}`);
  for (const button of document.querySelectorAll(".search-button-field")) button.removeAttribute("aria-label");
  document.addEventListener("click", ({ target }) => target.closest("a")?.closest("dialog")?.close());

  const article = document.querySelector("article.bd-article");
  if (!article) return;
  const all = (selector, parent = article) => [...parent.querySelectorAll(selector)];
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // A browser would break the line between a formula and the punctuation after it.
  for (const formula of all("span.math")) {
    const after = formula.nextSibling;
    const marks = after?.nodeType === Node.TEXT_NODE && after.data.match(/^[.,;:?)]+/);
    if (!marks) continue;
    after.splitText(marks[0].length);
    const pair = element("span", { className: "unbroken" });
    formula.before(pair);
    pair.append(formula, after);
  }

  // On a phone, each row of a wordy table becomes a card whose parts carry their column's name.
  for (const table of all("table.table")) {
    const names = all("th", table).map((head) => head.textContent.trim());
    const rows = all("tbody tr", table);
    if (names.length < 3 || !rows.some((row) => row.textContent.length > 90)) continue;
    table.classList.add("wordy");
    for (const cell of all("td", table)) cell.dataset.column = names[cell.cellIndex];
  }

  // On a phone, a tap enlarges a figure around the place touched, and leaves its controls as they are.
  for (const figure of all(".potts-figure, .cell_output a:has(> img)")) {
    const frame = element("div", { className: "potts-frame" });
    figure.before(frame);
    frame.append(figure);
    frame.addEventListener("click", ({ clientX }) => {
      const share = (clientX - frame.getBoundingClientRect().left) / frame.clientWidth;
      frame.classList.toggle("enlarged");
      frame.scrollLeft = share * frame.scrollWidth - frame.clientWidth / 2;
    });
  }

  // What is cut at the right can look whole, as 0.05 does without its last digits. So it says so, and takes the focus.
  const scrollers = all("pre, .math, .output.text_html, .pst-scrollable-table-container");
  function markCuts() {
    scrollers.forEach((part) => part.classList.remove("cut")); // its label changes what is measured
    const cuts = scrollers.map((part) => part.scrollWidth > part.clientWidth + 1);
    scrollers.forEach((part, k) => {
      if (part.classList.toggle("cut", cuts[k])) part.tabIndex = 0;
      else part.removeAttribute("tabindex");
    });
  }
  new ResizeObserver(() => requestAnimationFrame(markCuts)).observe(article);
  article.addEventListener("toggle", () => requestAnimationFrame(markCuts), true);

  // A reply is brought into view, since a phone has often no room for it below its question.
  const bringUp = (part) => part.scrollIntoView({ block: "nearest" });
  article.addEventListener("answered", ({ target }) => pottsLoaded().then(() => bringUp(target.querySelector(".replies"))));
  article.addEventListener("submit", ({ target }) => bringUp(target));
  for (const next of all(".potts-drill .next"))
    next.addEventListener("click", () => pottsLoaded().then(() => bringUp(next.closest(".potts-drill"))));

  // Paper has no dark theme, and no folds: what they hold goes to the end, out of sight of its question.
  let restore;
  addEventListener("beforeprint", () => {
    if (restore) return;
    const { theme } = document.documentElement.dataset;
    const end = element("section", { className: "potts-unfolded" });
    for (const section of all("section:has(> details)")) {
      end.append(element("h3"));
      end.lastChild.append(...section.querySelector("h1, h2, h3, h4").cloneNode(true).childNodes);
      for (const fold of all(":scope > details", section)) end.append(Object.assign(fold.cloneNode(true), { open: true }));
    }
    if (end.children.length) end.prepend(element("h2", { textContent: "Hints, solutions and answers" }));
    article.append(end);
    document.documentElement.dataset.theme = "light";
    restore = () => {
      end.remove();
      document.documentElement.dataset.theme = theme;
    };
  });
  addEventListener("afterprint", () => (restore = restore?.()));
});
