// Follows the summary's links: to a task of this notebook, and to the page of progress.
import { goTo, sourceOf } from "./page.js";

const PROGRESS_PAGE = /(^|\/)my-progress\.md$/;

/** The server rewrites that page at each save, and an open tab would not notice. */
export function once({ app }) {
  app.shell.currentChanged?.connect((_, { newValue }) => {
    const context = newValue?.context;
    const isPage = context?.isReady && PROGRESS_PAGE.test(context.path);
    if (isPage && !context.model.dirty) context.revert();
  });
}

/** A link to #potts-NAME leads to the cell that asks or checks `tutor.NAME`. */
export function join({ content: notebook }) {
  function follow(event) {
    const name = event.target.closest("a[href^='#potts-']")?.hash.slice("#potts-".length);
    if (!name) return;
    event.preventDefault();
    event.stopPropagation();
    const isIt = (cell) => cell.model.type === "code" && sourceOf(cell).includes(`tutor.${name}.`);
    const cell = notebook.widgets.find(isIt);
    if (cell) goTo(notebook, cell, "center");
  }
  notebook.node.addEventListener("click", follow, true);
}
