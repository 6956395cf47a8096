// Keeps a folded solution folded: its cell opens for editing only on Alt + double click.
import { cellOf, goTo, holdsFolds } from "./page.js";

export function join({ content: notebook, node }) {
  let allowed;
  // However the editor was reached (a double click, an arrow from the cell above), it is closed
  // again before the page is next drawn.
  const close = () =>
    queueMicrotask(() => {
      const cell = notebook.activeCell;
      if (allowed?.rendered) allowed = null;
      if (notebook.mode !== "edit" || !cell || cell === allowed || !holdsFolds(cell)) return;
      cell.rendered = true;
      goTo(notebook, cell);
    });
  notebook.stateChanged.connect(close);
  notebook.activeCellChanged.connect(close);

  function allow(event) {
    const cell = cellOf(notebook, event.target);
    if (!event.altKey || !cell || !holdsFolds(cell)) return;
    [allowed, cell.rendered] = [cell, false];
  }
  node.addEventListener("dblclick", allow, true);

  // Enter, which would edit the cell, goes to its first fold.
  notebook.node.addEventListener("keydown", (event) => {
    const cell = notebook.activeCell;
    const isPlain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
    if (event.key !== "Enter" || !isPlain || event.target !== cell?.node) return;
    if (!cell.rendered || !holdsFolds(cell)) return;
    event.preventDefault();
    event.stopPropagation();
    cell.node.querySelector(".jp-MarkdownOutput summary")?.focus();
  });
}
