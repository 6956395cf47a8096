// Keeps a folded solution folded: its cell opens for editing only on Alt + double click.
import { cellOf, goTo, holdsFolds } from "./page.js";

export function join({ content: notebook, node }) {
  let allowed;
  // An arrow key leads from one cell's editor into the next. That is undone before it is drawn.
  const close = () =>
    queueMicrotask(() => {
      const cell = notebook.activeCell;
      if (allowed?.rendered) allowed = null;
      if (notebook.mode !== "edit" || !cell || cell === allowed || !holdsFolds(cell)) return;
      goTo(notebook, cell); // first, since JupyterLab 4.6 opens the cell again while it leaves the editor
      cell.rendered = true;
    });
  notebook.stateChanged.connect(close);
  notebook.activeCellChanged.connect(close);

  function onDoubleClick(event) {
    const cell = cellOf(notebook, event.target);
    if (!cell?.rendered || !holdsFolds(cell)) return;
    if (event.altKey) [allowed, cell.rendered] = [cell, false];
    else event.stopPropagation();
  }
  node.addEventListener("dblclick", onDoubleClick, true);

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
