// Runs the cells above one, for a student whose kernel has forgotten them.
//
// They run one at a time, since JupyterLab's own command clears every output first. No failure
// stops the rest, and each is listed where the student is. A cell that only lacks a name, after
// an earlier cell has failed, gets its old output back.
import { button, element, goTo, sourceOf } from "./page.js";
import { KEY, VIEW } from "./stored.js";

const running = new WeakSet();

export async function catchUp(panel, lab, cell, { itself }) {
  const { content: notebook, sessionContext } = panel;
  if (running.has(notebook)) return;
  running.add(notebook);
  goTo(notebook, cell);
  notebook.node.querySelectorAll(".potts-welcome").forEach((old) => old.remove());
  const status = element("p", "", "Starting…");
  const note = element("div", "potts-welcome potts-report", status);
  status.setAttribute("role", "status");
  cell.node.insertBefore(note, cell.node.querySelector(":scope > .potts-veil"));

  const queue = notebook.widgets
    .slice(0, notebook.widgets.indexOf(cell) + (itself ? 1 : 0))
    .filter((above) => above.model.type === "code" && sourceOf(above).trim());
  const failures = [];
  let wasStopped = false;
  try {
    if (sessionContext.hasNoKernel) await sessionContext.startKernel();
    for (const [k, next] of queue.entries()) {
      if (next.isDisposed) continue;
      status.textContent = `Running cell ${k + 1} of ${queue.length}, under “${headingOver(next)}”…`;
      const failure = await run(next, sessionContext, lab, failures.length > 0);
      if (failure) failures.push({ cell: next, ...failure });
      if ((wasStopped = failure?.isFinal)) break;
    }
  } finally {
    running.delete(notebook);
  }
  if (cell.isDisposed) return;

  if (failures.length) {
    status.replaceChildren(...verdict(failures, wasStopped));
    note.append(
      list(notebook, failures),
      button("Run them again", () => catchUp(panel, lab, cell, { itself })),
      button("Close", () => (note.remove(), goTo(notebook, cell))),
    );
  } else note.remove();
  // Outputs have changed height, and the student may have gone elsewhere meanwhile.
  if (notebook.activeCell === cell) (failures.length ? note : cell.node).scrollIntoView({ block: "nearest" });
}

/** Run one cell. If it fails, return why. */
async function run(cell, sessionContext, { cells: { CodeCell } }, followsFailure) {
  const gone = { why: "Python has stopped or restarted", isFinal: true };
  if ((sessionContext.session?.kernel?.status ?? "dead") === "dead") return gone;
  const { model } = cell;
  const [outputs, count, trusted] = [model.outputs.toJSON(), model.executionCount, model.trusted];
  const reply = await CodeCell.execute(cell, sessionContext).catch(() => {});
  if (!reply) return gone;
  const { status, ename, evalue } = reply.content;
  if (status === "ok") return null;
  if (status !== "error" || ename === "KeyboardInterrupt") return { why: "Interrupted", isFinal: true };

  const isKept = followsFailure && ename === "NameError";
  if (isKept) {
    model.outputs.clear();
    model.trusted = trusted;
    model.outputs.fromJSON(outputs.map(asStill));
    model.executionCount = count;
  }
  // IPython names a cell's file by a long number.
  return { why: `${ename}: ${evalue.split("\n")[0].replace(/\(\d+\.py, /, "(")}`, isKept };
}

/** Drawn again, the widget of an earlier kernel would say "model not found". */
function asStill(output) {
  const { [VIEW]: widget, ...data } = output.data ?? {};
  return widget ? { ...output, data, metadata: { ...output.metadata, [KEY]: { widget } } } : output;
}

function verdict(failures, wasStopped) {
  const count = failures.length === 1 ? "One cell" : `${failures.length} cells`;
  if (wasStopped) return [element("strong", "", "Stopped. "), "The later cells are as they were."];
  return [element("strong", "", `${count} failed. `), "All the others have run."];
}

function list(notebook, failures) {
  const kept = failures.filter((failure) => failure.isKept);
  const rows = failures
    .filter((failure) => !failure.isKept || failure === kept[0])
    .map(({ cell, why, isKept }) => {
      const others = kept.length > 1 ? ` So do ${kept.length - 1} more that lack a name.` : "";
      return element(
        "li",
        "",
        button("Go there", () => goTo(notebook, cell, "center")),
        `Under “${headingOver(cell)}”: `,
        element("code", "", why),
        isKept ? `. It keeps its old output.${others}` : "",
      );
    });
  return element("ul", "", ...rows);
}

function headingOver(cell) {
  const cells = cell.parent.widgets.slice(0, cell.parent.widgets.indexOf(cell));
  const headings = cells.flatMap(({ node }) => [...node.querySelectorAll("h1, h2, h3")]);
  const words = [...(headings.pop()?.childNodes ?? [])].filter((node) => !node.matches?.("a"));
  return words.map((node) => node.textContent).join("").trim() || "the top";
}
