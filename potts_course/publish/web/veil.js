// The veil over all that follows the first open prediction, and what the browser keeps of a visit.
document.documentElement.classList.add("undecided"); // until the page has been read, site.css veils the most it could
pottsParsed.then(() => {
  document.documentElement.classList.remove("undecided");
  const article = document.querySelector("article.bd-article");
  if (!article) return;
  const all = (selector, parent = article) => [...parent.querySelectorAll(selector)];
  const typeset = new Promise((resolve) => addEventListener("load", () => resolve(window.MathJax?.startup?.promise)));

  // A first choice is kept under its question, as its text, or as "" if skipped. Without storage the page asks again.
  function storage(method, key, ...value) {
    try {
      return localStorage[method](`${location.pathname} ${key}`, ...value);
    } catch {
      return null;
    }
  }

  const predictions = all(".potts-prediction.veils");
  const standing = article.querySelector("section:has(> .potts-standing)");
  const passed = new Map(); // each one's first choice, or "" if it was skipped
  const note = document.createElement("div");
  note.className = "potts-widget potts-veil";
  note.innerHTML = `<span><b>What you are looking for is further down.</b> The page goes on when you have chosen.</span>
    <button type="button">Skip this question</button> <button type="button">Show the whole page</button>`;
  const further = note.querySelector("b");
  const question = (box) => box.querySelector(".question span").textContent;
  const options = (box) => all(".options span", box).map((option) => option.textContent);
  let sought; // where a link or a search leads

  function veil() {
    all(".veiled").forEach((element) => element.classList.remove("veiled"));
    const open = predictions.find((box) => !passed.has(box));
    listChoices(open);
    if (!open) return note.remove();
    open.after(note);
    for (let above = note; above !== article; above = above.parentElement)
      for (let next = above.nextElementSibling; next; next = next.nextElementSibling) next.classList.add("veiled");
    if (sought === standing) standing?.classList.remove("veiled");
    further.hidden = !sought?.closest(".veiled");
  }

  // A later question could give an earlier answer away, so those under the veil are only counted.
  function listChoices(open) {
    if (!standing) return;
    const tasks = all(".potts-prediction.veils, .potts-exercise");
    const reached = open ? tasks.slice(0, tasks.indexOf(open) + 1) : tasks;
    const items = reached.map((task) => {
      const [item, result] = ["li", "b"].map((tag) => document.createElement(tag));
      const [name, outcome] = predictions.includes(task) ? chosen(task) : worked(task);
      result.textContent = outcome || "Not answered.";
      item.append(name, result);
      return item;
    });
    const left = tasks.length - reached.length;
    standing.querySelector(".potts-standing ol").replaceChildren(...items);
    standing.querySelector(".left").textContent = left ? `Questions still to come: ${left}.` : "";
  }
  function chosen(box) {
    const first = passed.get(box);
    const right = first === box.querySelector("[data-right] span").textContent;
    return [question(box), first && `${right ? "Right at the first try" : "Worth another look. You chose"}: ${first}`];
  }
  function worked(form) {
    const title = form.closest("section").querySelector("h2, h3, h4").textContent.replace(/ \(.*|#$/, "");
    return [title, form.querySelector(".verdict strong")?.textContent];
  }

  function pass(box, choice = "") {
    passed.set(box, passed.get(box) || choice);
    storage("setItem", question(box), passed.get(box));
  }
  for (const box of predictions) {
    const first = storage("getItem", question(box));
    if (first !== null) passed.set(box, first);
    box.choose(options(box).indexOf(first));
    box.addEventListener("answered", ({ detail }) => veil(pass(box, options(box)[detail.option])));
  }

  // An answer on paper comes back as it was typed, with its reply if it had been checked.
  const papers = new Map(all(".potts-exercise").map((form) => [form, `#answer ${form.closest("section").id}`]));
  for (const [form, key] of papers) {
    const [text = "", checked] = JSON.parse(storage("getItem", key)) ?? [];
    form.elements.answer.value = text;
    if (checked) form.check();
    form.addEventListener("submit", veil); // which lists its verdict
    for (const type of ["input", "submit"])
      form.addEventListener(type, () => storage("setItem", key, JSON.stringify([form.elements.answer.value, type === "submit"])));
  }

  standing?.querySelector("button").addEventListener("click", () => {
    for (const key of [...predictions.map(question), ...papers.values()]) storage("removeItem", key);
    for (const box of predictions) box.choose(null);
    for (const form of papers.keys()) form.reset();
    passed.clear();
    history.replaceState(null, "", location.pathname);
    seek(null);
    scrollTo(0, 0);
  });

  // Only a choice or these buttons lift the veil. A link or a search stops at the open question.
  const [skipOne, skipAll] = all("button", note);
  function skip(lift) {
    const [here, promised] = [note.previousElementSibling, !further.hidden];
    lift(here);
    veil();
    here.tabIndex = -1; // the button has gone, and the keyboard must go on from here
    here.focus({ preventScroll: true });
    if (promised && !sought.closest(".veiled")) arrive();
  }
  skipOne.addEventListener("click", () => skip(pass));
  skipAll.addEventListener("click", () => skip(() => predictions.forEach((box) => passed.has(box) || passed.set(box, ""))));

  function arrive() {
    const [place, block] = sought.closest(".veiled") ? [note, "center"] : [sought, sought.matches(".found") ? "center" : "start"];
    (place.closest("details") ?? place).scrollIntoView({ block, behavior: "instant" });
  }
  function seek(place) {
    sought = place;
    veil();
    if (sought) arrive();
  }
  const named = (hash) => all("[id]").find((element) => `#${element.id}` === hash);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (link?.pathname !== location.pathname || event.ctrlKey || event.metaKey) return;
    // After the browser's own jump, and after a phone's drawer has shut and given back the focus.
    if (named(link.hash)) setTimeout(() => seek(named(link.hash)), 50);
  });
  addEventListener("hashchange", () => seek(named(location.hash)));

  // The phrase of a search is sought in the title, or else where it is defined, or else first used.
  const query = new URLSearchParams(location.search).get("find");
  const places = query ? ["h1", "p strong", "h2, h3, p, pre, summary, .question"].flatMap((kind) => all(kind)) : [];
  const found = places.find((place) => pottsSearch.plain(place.textContent).match(pottsSearch.pattern(query)));
  found?.classList.add("found");
  if (query) history.replaceState(null, "", location.pathname); // so that a reload keeps the reader's place

  // A lesson opens where it was left: so far through a section, which holds on a screen of any width.
  function goBack() {
    const [id, share] = JSON.parse(storage("getItem", "#place")) ?? [];
    const section = named(`#${id}`);
    if (!section) return;
    if (section.closest(".veiled")) return note.scrollIntoView({ block: "center", behavior: "instant" });
    const { top, height } = section.getBoundingClientRect();
    scrollBy({ top: top + share * height, behavior: "instant" });
  }
  function keepPlace() {
    const boxes = all("section:not(.veiled, .veiled *)").map((section) => [section.id, section.getBoundingClientRect()]);
    const [id, { top, height }] = boxes.findLast(([, box]) => box.top <= 0) ?? boxes[0];
    storage("setItem", "#place", JSON.stringify([id, -top / height]));
  }
  if (predictions.length) document.addEventListener("visibilitychange", () => document.hidden && keepPlace());

  // The formulas move the text as they are set, so the page finds its place again, unless the reader has begun.
  const open = () => (sought ? arrive() : goBack());
  let begun = false;
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => (begun = true), { once: true });
  const isReturn = performance.getEntriesByType("navigation")[0].type !== "navigate"; // a reload, or Back
  sought = isReturn ? null : (named(location.hash) ?? found);
  veil();
  open();
  window.pottsPage = typeset.then(() => begun || open());
});
