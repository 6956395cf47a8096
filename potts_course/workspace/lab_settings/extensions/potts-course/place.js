// Brings a returning student to where they stopped.
import { catchUp } from "./catch_up.js";
import { button, element, outputsOf, sourceOf } from "./page.js";
import { store, stored } from "./stored.js";

/** Go to the cell that was selected at the last save, unless a link asks for a heading. */
export async function join(panel, lab) {
  const { content: notebook, context, model } = panel;
  context.saveState.connect((_, state) => {
    if (state === "started" && notebook.activeCell) store(model, { place: notebook.activeCell.model.id });
  }, panel);

  const { place } = stored(model);
  const cell = notebook.widgets.find((cell) => cell.model.id === place);
  if (!cell || location.hash) return;
  await panel.revealed;
  notebook.activeCellIndex = notebook.widgets.indexOf(cell);
  offerToCatchUp(panel, lab, cell);

  // Formulas, pictures and widgets above it keep arriving, so follow it until the student acts.
  function follow() {
    if (notebook.node.contains(document.activeElement)) cell.node.focus({ preventScroll: true });
    cell.node.scrollIntoView({ block: "center" });
  }
  const growth = new ResizeObserver(follow);
  growth.observe(notebook.viewportNode);
  const stop = () => growth.disconnect();
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    window.addEventListener(type, stop, { once: true, capture: true, passive: true });
  }
  panel.disposed.connect(stop);
  notebook.activeCellChanged.connect(stop);
}

/** In a new kernel, the next cell that the student runs would end in a NameError. */
async function offerToCatchUp(panel, lab, cell) {
  const { content: notebook, sessionContext } = panel;
  const above = notebook.widgets.slice(0, notebook.widgets.indexOf(cell));
  const first = above.find((cell) => cell.model.executionCount);
  if (!first) return;
  await sessionContext.ready;
  const probe = sessionContext.session?.kernel?.requestExecute({ code: "", silent: true });
  const reply = await probe?.done.catch(() => {});
  if (reply?.content.execution_count !== 0 || cell.isDisposed) return;

  const text = "Your work is kept, but Python has started afresh and knows none of the cells above.";
  const hasRun = outputsOf(cell.model).length > 0;
  const note = element(
    "div",
    "potts-welcome",
    element("p", "", element("strong", "", "You stopped here. "), text),
    button("Run the cells above", () => catchUp(panel, lab, cell, { itself: hasRun })),
  );
  cell.node.append(note);
  sessionContext.iopubMessage.connect((_, { header, content }) => {
    if (header.msg_type === "execute_input" && content.code === sourceOf(first)) note.remove();
  });
}
