// Saves the notebook whenever a cell has run, an edit has ended or the record has changed.
import { listen, savesItself, stored } from "./stored.js";

const DELAY = 1000; // milliseconds: Run All ends many cells, and needs one save
const savers = new WeakMap(); // two views of one notebook share a context

export function join({ context, content: notebook }, { app }) {
  if (!savers.has(context)) savers.set(context, saverOf(context, app));
  notebook.stateChanged.connect((_, { oldValue }) => {
    if (oldValue === "edit" && context.model.dirty) savers.get(context)();
  });
}

function saverOf(context, app) {
  // Saves take turns. If two overlap, JupyterLab mistakes the first for another program's.
  // One whose turn comes after the notebook has closed would end in a dialog of error.
  const saveNow = context.save.bind(context);
  const save = () => (context.isDisposed ? undefined : saveNow());
  let lastSave = Promise.resolve();
  context.save = () => (lastSave = lastSave.then(save, save));

  let timer;
  function saveSoon() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      // `dirty` is not asked: a save clears it even of changes that came while it was under way.
      if (!context.isDisposed && savesItself(context, app)) {
        context.save().catch(() => {}); // JupyterLab has already said why it failed
      }
    }, DELAY);
  }

  let running;
  listen(context, ({ header, parent_header: request, content }) => {
    if (header.msg_type === "execute_input") running = request.msg_id;
    if (content.execution_state === "idle" && request.msg_id === running) saveSoon();
  });

  const record = () => JSON.stringify({ ...stored(context.model), place: "" }); // a save moves it
  let known = record();
  context.model.metadataChanged.connect(() => {
    if (known !== (known = record())) saveSoon();
  });
  return saveSoon;
}
