// Keeps the student's record in the notebook's metadata.
// potts_course/teaching/front_end.py is the kernel's end of this conversation.
import { outputsOf } from "./page.js";
import { EDITION, KEY, listen, perNotebook, savesItself, store, stored } from "./stored.js";

const RECORD_TYPE = "application/vnd.potts-course.record+json";

const isSummary = (output) => `${output.data["text/html"]}`.startsWith('<div class="potts-summary"');

export const join = perNotebook((context, { app }) => {
  const { model, sessionContext } = context;

  // Sent with every cell, the record reaches a new kernel before any code can ask for it.
  function addNotes() {
    const kernel = sessionContext.session?.kernel;
    if (!kernel) return;
    kernel.requestExecute = (request, dispose, metadata) => {
      const send = Object.getPrototypeOf(kernel).requestExecute;
      return send.call(kernel, request, dispose, { ...metadata, [KEY]: noteOn(context, app) });
    };
  }
  noteOn(context, app); // if this fails, it must fail now, and not whenever a cell is run
  sessionContext.kernelChanged.connect(addNotes);
  addNotes();

  listen(context, ({ content }) => {
    const news = content.data?.[RECORD_TYPE];
    if (!news) return;
    store(model, { lessons: { ...stored(model).lessons, ...news.stored.lessons } });
    for (const output of Array.from(model.cells).flatMap(outputsOf).filter(isSummary)) {
      output.setData({ data: news.summary });
    }
  });
});

function noteOn(context, app) {
  const { localPath, model } = context;
  const cells = Array.from(model.cells, (cell) => ({
    id: cell.id,
    cell_type: cell.type,
    source: cell.sharedModel.getSource(),
    metadata: cell.metadata,
  }));
  return {
    name: localPath.split("/").pop(),
    stored: stored(model),
    notebook: { cells, metadata: { [EDITION]: model.getMetadata(EDITION) } },
    saves: savesItself(context, app),
  };
}
