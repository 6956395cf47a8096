// Plays what the build recorded. It looks things up, and computes nothing of the course's own.
{
  const ROOT = new URL("..", document.currentScript.src);
  const all = (parent, selector) => [...parent.querySelectorAll(selector)];
  const MISSING = "A file of this site did not load. Check your connection, and try again.";

  const recordings = new Map();
  function load(address) {
    if (!recordings.has(address)) {
      const script = Object.assign(document.createElement("script"), { src: new URL(address, ROOT) });
      const loaded = new Promise((resolve, reject) => {
        script.onload = () => resolve(script.recorded);
        script.onerror = () => reject(recordings.delete(address));
      });
      recordings.set(address, loaded);
      document.head.append(script);
    }
    return recordings.get(address);
  }
  window.pottsLoad = load;
  window.pottsLoaded = () => Promise.allSettled(recordings.values()).then(() => new Promise((next) => setTimeout(next)));

  // A list that the page draws itself. An open <select> would take every key, a clicker's too, and cut long lines.
  function menu(fold) {
    const summary = fold.querySelector("summary");
    function shut() {
      fold.open = false;
      summary.focus({ preventScroll: true });
    }
    fold.addEventListener("input", ({ target }) => (summary.textContent = target.nextElementSibling.textContent));
    fold.addEventListener("click", ({ target, detail }) => detail && target.matches("input") && shut());
    fold.addEventListener("keydown", (event) => {
      if (!event.target.matches("input") || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
      shut();
    });
    for (const type of ["pointerdown", "focusin"])
      document.addEventListener(type, ({ target }) => fold.contains(target) || (fold.open = false));
  }

  function explorer(form) {
    const names = [...new Set(all(form, "[name]").map((control) => control.name))];
    const setting = () => names.map((name) => new FormData(form).get(name) ?? 0).join();
    const [figure, status] = [".potts-figure", "[role=status]"].map((s) => form.querySelector(s));
    let asked = 0;
    let shown = 0;

    async function frame() {
      const key = setting();
      const [file, caption] = (await load(form.dataset.recording))[key];
      const image = new Image();
      if (file) await Object.assign(image, { src: new URL(file, ROOT) }).decode();
      return [image.src, caption];
    }

    form.addEventListener("input", async () => {
      for (const slider of all(form, "[type=range]")) {
        const label = JSON.parse(slider.dataset.labels)[slider.value];
        slider.setAttribute("aria-valuetext", label);
        slider.nextElementSibling.textContent = label;
      }
      const turn = ++asked;
      const [image, caption] = await frame().catch(() => ["", MISSING]);
      if (turn < shown) return; // a later frame loaded first
      shown = turn;
      status.textContent = image ? caption : `${caption} The picture still shows the last valid setting.`;
      if (!image) return;
      figure.querySelector("image:last-of-type").setAttribute("href", image);
      figure.setAttribute("aria-label", caption);
    });
    form.addEventListener("submit", (event) => event.preventDefault());
  }

  function prediction(box) {
    const [buttons, replies] = [".options button", ".reply"].map((s) => all(box, s));
    box.choose = (chosen) => {
      buttons.forEach((button, k) => button.setAttribute("aria-pressed", k === chosen));
      replies.forEach((reply, k) => reply.classList.toggle("chosen", k === chosen));
    };
    buttons.forEach((button, option) =>
      button.addEventListener("click", () => {
        box.choose(option);
        const detail = { option, right: "right" in button.dataset };
        box.dispatchEvent(new CustomEvent("answered", { detail, bubbles: true }));
      }),
    );
  }

  function exercise(form) {
    const { size, replies, unknown, unreadable } = JSON.parse(form.dataset.table);
    form.check = () => {
      const typed = pottsNumbers(form.elements.answer.value);
      const fits = (ranges, k) => ranges.some(([low, high]) => low <= typed[k] && typed[k] <= high);
      const verdict = replies.find(([ranges]) => ranges.every(fits))?.[1] ?? unknown;
      const readable = typed.length === size && typed.every(Number.isFinite);
      form.querySelector(".verdict").innerHTML = readable ? verdict : unreadable;
    };
    form.addEventListener("submit", (event) => form.check(event.preventDefault()));
    form.addEventListener("reset", () => form.querySelector(".verdict").replaceChildren());
  }

  // Stands in for the kernel behind the notebook's own drawing code. Returns a function that shows a graph.
  function board(el) {
    let recording, scene, observed, redraw;
    const show = (next) => {
      scene = next;
      if (redraw) redraw();
      else pottsGraph.render({ model, el });
    };
    const model = {
      get: () => ({ ...scene, fixed: true }), // X and Y stay as they were recorded
      on: (_, action) => (redraw = action),
      off() {},
      send({ node }) {
        const next = observed.includes(node) ? observed.filter((k) => k !== node) : [...observed, node];
        const found = recording.scenes[next.sort((a, b) => a - b).join()];
        const notice = recording.refusals[node] ?? "That set was not recorded. The notebook takes any.";
        if (found) observed = next;
        show(found ?? { ...scene, notice });
      },
    };
    return async (address, locked = false) => {
      recording = await load(address);
      observed = recording.start.split(",").filter(Boolean).map(Number);
      show(locked ? recording.locked : recording.scenes[recording.start]);
    };
  }

  function scenes(box) {
    const show = board(box.querySelector(".drawing"));
    box.addEventListener("input", (event) => show(event.target.value));
    return show(box.dataset.recording);
  }

  function drill(box) {
    const show = board(box.querySelector(".drawing"));
    const rounds = all(box, ".round");
    let [current, answered, right, open] = [0, 0, 0, true];
    box.addEventListener("answered", ({ detail }) => {
      if (!open) return;
      [open, answered, right] = [false, answered + 1, right + detail.right];
      box.querySelector(".score").textContent = `${right} of ${answered} right at the first try`;
      show(rounds[current].dataset.recording);
    });
    box.querySelector(".next").addEventListener("click", () => {
      rounds[current].firstElementChild.choose(null);
      [current, open] = [(current + 1) % rounds.length, true];
      rounds.forEach((round, k) => (round.hidden = k !== current));
      show(rounds[current].dataset.recording, true);
    });
    return show(rounds[0].dataset.recording, true);
  }

  function start() {
    // Markdown cannot say that a table with a blank corner has its rows' names in the first column.
    for (const table of all(document, "table:has(thead)"))
      if (!table.rows[0].cells[0].textContent.trim()) all(table, "td:first-child").forEach((cell) => (cell.role = "rowheader"));
    all(document, ".potts-widget .menu").forEach(menu);
    return Object.entries({ explorer, prediction, exercise, scenes, drill }).flatMap(([kind, play]) =>
      all(document, `.potts-widget.potts-${kind}`).map(play),
    );
  }
  // DOMContentLoaded would wait for the theme's own scripts.
  window.pottsParsed = new Promise((resolve) => document.addEventListener("readystatechange", resolve));
  window.pottsWidgets = pottsParsed.then(() => Promise.allSettled(start()));
}
