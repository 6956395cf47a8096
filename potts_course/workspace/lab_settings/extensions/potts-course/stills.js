// A saved widget is a still picture, with its id set aside by potts_course/outputs.py.
// If the kernel still has that widget, this brings it back. If not, it says how to wake it.
import { catchUp } from "./catch_up.js";
import { button, element, oncePerFrame, outputsOf } from "./page.js";
import { VIEW, widgetOf } from "./stored.js";

export function join(panel, lab) {
  const { content: notebook, model, sessionContext } = panel;
  const dead = new Set(); // the ids of widgets that are on the page, and whose kernel has gone
  const widgetOutputs = (cell) => outputsOf(cell.model).filter(widgetOf);
  const idOf = (output) => widgetOf(output).model_id;

  async function reconcile(kernel) {
    if (panel.isDisposed) return;
    // Listed before we ask, since the reply knows nothing of widgets that come after it.
    const known = notebook.widgets.flatMap((cell) => widgetOutputs(cell).map((o) => [cell, o]));
    if (!known.length) return;
    const reply = await kernel?.requestCommInfo({ target_name: "jupyter.widget" }).catch(() => {});
    if (panel.isDisposed) return;
    const alive = reply?.content.comms ?? {};
    const wasDirty = model.dirty;
    for (const [cell, output] of known) {
      if (cell.isDisposed || !outputsOf(cell.model).includes(output)) continue;
      const id = idOf(output);
      if (!(id in alive)) dead.add(id);
      else if (output.data[VIEW]) dead.delete(id);
      else if (cell.model.trusted) {
        dead.delete(id);
        output.setData({ data: { ...output.data, [VIEW]: widgetOf(output) } });
      }
    }
    model.dirty = wasDirty;
    labelSoon();
  }

  function label() {
    if (panel.isDisposed) return;
    for (const cell of notebook.widgets) {
      const still = widgetOutputs(cell).find(
        (output) => output.type === "execute_result" && (!output.data[VIEW] || dead.has(idOf(output))),
      );
      const note = cell.node.querySelector(":scope > .potts-still");
      if (!still) note?.remove();
      if (!still || note) continue;
      const isPicture = still.data["image/png"] && !still.data[VIEW];
      const caption = isPicture ? [element("p", "potts-caption", still.data["text/plain"] ?? "")] : [];
      const advice = "This is a still copy. To wake it, run the cells above it and then its own.";
      const wake = button("Wake it", () => catchUp(panel, lab, cell, { itself: true }));
      const row = element("p", "potts-wake", wake, advice);
      const veil = cell.node.querySelector(":scope > :is(.potts-veil, .potts-welcome)");
      cell.node.insertBefore(element("div", "potts-still", ...caption, row), veil);
    }
  }
  const labelSoon = oncePerFrame(label);

  const askKernel = () => reconcile(sessionContext.session?.kernel);
  sessionContext.kernelChanged.connect(askKernel);
  sessionContext.connectionStatusChanged.connect((_, now) => now === "connected" && askKernel());
  sessionContext.statusChanged.connect((_, status) => {
    if (["restarting", "autorestarting", "dead"].includes(status)) reconcile(null);
  });
  model.contentChanged.connect(labelSoon);
  sessionContext.ready.then(askKernel);
  label();
}
