// Hides the course's cells after the first open prediction, until the student commits or skips.
// It needs no kernel, and changes no cell, so in any other Jupyter the whole notebook shows.
import { button, element, goTo, isGiven, oncePerFrame, outputsOf, sourceOf } from "./page.js";
import { KEY, store, stored, widgetOf } from "./stored.js";

const ASK = /^tutor\.(\w+)\.ask\(\)/m;

function predictionIn(cell) {
  return cell.model.type === "code" && ASK.exec(sourceOf(cell))?.[1];
}

export function join(panel) {
  const { content: notebook, model } = panel;
  const unveiled = new Set(); // also held here, for a notebook whose metadata we may not write
  let gate; // the cell of the open prediction

  // Drawing only the cells in view would reserve blank space for the veiled ones.
  if (notebook.notebookConfig.windowingMode === "full") {
    notebook.notebookConfig = { ...notebook.notebookConfig, windowingMode: "none" };
  }

  const advice = element("span", "potts-advice");
  const banner = element(
    "div",
    "potts-veil",
    element("p", "", element("strong", "", "The rest opens when you commit. "), advice),
    button("Skip this prediction", () => lift([gate])),
    button("Show the whole notebook", () => lift(notebook.widgets)),
  );

  function unveil(names) {
    names.forEach((name) => unveiled.add(name));
    store(model, { unveiled: [...new Set([...stored(model).unveiled, ...names])] });
  }

  function lift(cells) {
    const next = notebook.widgets[notebook.widgets.indexOf(gate) + 1] ?? gate;
    unveil(cells.map(predictionIn).filter(Boolean));
    refresh();
    goTo(notebook, next);
  }

  function isOpen(cell, record) {
    const name = predictionIn(cell);
    if (!name || unveiled.has(name) || record.unveiled.includes(name)) return false;
    const outputs = outputsOf(cell.model);
    const carried = outputs.map((output) => output.metadata[KEY]); // from another editor
    const lessons = [record, ...carried].flatMap((held) => Object.values(held?.lessons ?? {}));
    if (lessons.some((lesson) => lesson?.choices?.[name])) return false;
    if (cell.node.querySelector(".potts-reply")) {
      unveil([name]); // it was answered, but belongs to no summary and so to no record
      return false;
    }
    // A question with no trace of a widget was stored by a version that kept no record. Its
    // reader may have answered it long ago, so their work below it stays in sight.
    return !outputs.some((output) => output.type === "execute_result" && !widgetOf(output));
  }

  function refresh() {
    if (panel.isDisposed) return;
    const record = stored(model);
    gate = notebook.widgets.find((cell) => isOpen(cell, record));
    let below = false;
    for (const cell of notebook.widgets) {
      const isVeiled = below && isGiven(cell);
      cell.node.toggleAttribute("inert", isVeiled);
      cell.toggleClass("potts-veiled", isVeiled);
      below ||= cell === gate;
    }
    notebook.toggleClass("potts-has-veil", Boolean(gate));
    if (!gate) return banner.remove();
    if (banner.parentNode !== gate.node) gate.node.append(banner);
    const text = isAsking()
      ? "Click an option, or choose with ↑ and ↓ and press Enter."
      : "Run the cell above to be asked.";
    if (advice.textContent !== text) advice.textContent = text;
    if (notebook.activeCell?.node.inert) turnBack();
    // Once the question is on the page, the keys belong to it.
    if (awaited === gate && isAsking()) {
      awaited = null;
      if (document.activeElement === gate.node) enter();
    }
  }

  const isAsking = () =>
    gate.node.querySelector(".potts-prediction input") && !gate.node.querySelector(".potts-still");

  let awaited;
  function turnBack() {
    const hadFocus = [document.body, panel.node].includes(document.activeElement);
    const takesFocus = hadFocus || notebook.node.contains(document.activeElement);
    notebook.deselectAll();
    notebook.activeCellIndex = notebook.widgets.indexOf(gate);
    notebook.mode = "command";
    if (takesFocus) gate.node.focus({ preventScroll: true });
    banner.scrollIntoView({ block: "nearest" });
    awaited = gate;
  }

  function enter() {
    gate.node.querySelector(".potts-prediction input").focus({ preventScroll: true });
    banner.scrollIntoView({ block: "nearest" });
  }

  const refreshSoon = oncePerFrame(refresh);
  const changes = new MutationObserver(refreshSoon);
  changes.observe(notebook.node, { childList: true, subtree: true });
  panel.disposed.connect(() => changes.disconnect());
  model.contentChanged.connect(refreshSoon);
  model.metadataChanged.connect(refreshSoon);
  notebook.activeCellChanged.connect(refreshSoon);
  refresh();

  // keyboard.js asks before it leaves a cell. If the lesson stops there, draw the eye to the reason.
  notebook.node.addEventListener("potts-leave", (event) => {
    refresh();
    if (event.target !== gate?.node) return;
    event.preventDefault();
    banner.scrollIntoView({ block: "nearest" });
    banner.animate({ outlineColor: ["var(--jp-brand-color1)", "transparent"] }, 900);
  });
}
