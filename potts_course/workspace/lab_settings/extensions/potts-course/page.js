// What several parts need to know of a notebook's page, and the small pieces that they add to it.
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

export function button(label, action) {
  const node = element("button", "potts-button", label);
  node.addEventListener("click", action);
  return node;
}

/** Return a function that runs `job` once before the next paint, however often it is called. */
export function oncePerFrame(job) {
  let waiting = false;
  return () => {
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() => {
      waiting = false;
      job();
    });
  };
}

export function outputsOf({ outputs }) {
  return Array.from({ length: outputs?.length ?? 0 }, (_, k) => outputs.get(k));
}

export const sourceOf = (cell) => cell.model.sharedModel.getSource();

/** Whether the course gave this cell: potts_course/cells.py makes such ids, and no editor does. */
export const isGiven = (cell) => /^[0-9a-f]{12}$/.test(cell.model.id);

/** Whether this is one of the course's cells of folds, whose source holds their answers. */
export const holdsFolds = (cell) =>
  cell.model.type === "markdown" &&
  cell.node.closest(".potts-course") &&
  isGiven(cell) &&
  !cell.model.getMetadata("nbgrader")?.solution &&
  sourceOf(cell).includes("<details");

/** Whether an element can be seen. What a closed fold holds may be laid out, though not drawn. */
export const isShown = (node) =>
  node.getClientRects().length > 0 &&
  getComputedStyle(node).visibility === "visible" &&
  !node.matches("details:not([open])") &&
  !node.closest("details:not([open]) > :not(summary)");

export const cellOf = (notebook, node) => notebook.widgets.find((cell) => cell.node.contains(node));

/** Select this cell alone, and give it the keys. */
export function goTo(notebook, cell, block = "nearest") {
  notebook.deselectAll();
  notebook.mode = "command";
  notebook.activeCellIndex = notebook.widgets.indexOf(cell);
  cell.node.focus({ preventScroll: true });
  cell.node.scrollIntoView({ block });
}
