// Keeps the student's record in the notebook's metadata. potts_course/teaching/record.py gives its format,
// and potts_course/teaching/front_end.py is the kernel's end of this conversation.
import { outputsOf } from "./parts.js";

export const KEY = "potts_course";
const FORMAT = 1;
const RECORD_TYPE = "application/vnd.potts-course.record+json";
const SAVE_DELAY = 1000; // milliseconds: Run All brings many verdicts, and needs one save

const isObject = (value) => value?.constructor === Object;
const isSummary = (output) => `${output.data["text/html"]}`.startsWith('<div class="potts-summary"');

/** Return what the notebook holds, with an empty part in place of each damaged one. */
export function stored(model) {
  const found = model.getMetadata(KEY);
  const held = found?.format === FORMAT ? found : {};
  return {
    format: FORMAT,
    lessons: isObject(held.lessons) ? held.lessons : {},
    unveiled: Array.isArray(held.unveiled) ? held.unveiled : [],
    place: typeof held.place === "string" ? held.place : "",
  };
}

export function store(model, changes) {
  if (model.getMetadata(KEY)?.format > FORMAT) return; // a later version of the course wrote it
  model.setMetadata(KEY, { ...stored(model), ...changes });
}

export function keepRecord(app, panel) {
  const { context, sessionContext, content } = panel;
  const { model } = context;

  // Sent with every cell, the record reaches a new kernel before any code can ask for it.
  function addNotes() {
    const kernel = sessionContext.session?.kernel;
    if (!kernel) return;
    kernel.requestExecute = (request, dispose, metadata) => {
      const name = context.localPath.split("/").pop();
      const note = { name, stored: stored(model), written: writtenAnswers(model) };
      const send = Object.getPrototypeOf(kernel).requestExecute;
      return send.call(kernel, request, dispose, { ...metadata, [KEY]: note });
    };
  }
  sessionContext.kernelChanged.connect(addNotes);
  addNotes();

  // Saves take turns. If two overlap, JupyterLab mistakes the first for another program's.
  const save = context.save.bind(context);
  let lastSave = Promise.resolve();
  context.save = () => (lastSave = lastSave.then(save, save));

  let timer;
  function saveSoon() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const wanted = app.commands.isToggled("docmanager:toggle-autosave");
      if (wanted && !context.isDisposed && model.dirty && context.contentsModel?.writable) {
        context.save().catch(() => {}); // JupyterLab has already said why it failed
      }
    }, SAVE_DELAY);
  }

  sessionContext.iopubMessage.connect((_, message) => {
    const news = message.content.data?.[RECORD_TYPE];
    if (!news) return;
    store(model, { lessons: { ...stored(model).lessons, ...news.stored.lessons } });
    for (const output of content.widgets.flatMap(outputsOf).filter(isSummary)) {
      output.setData({ data: news.summary });
    }
  });
  model.metadataChanged.connect((_, change) => change.key === KEY && !saving && saveSoon());

  let saving = false;
  context.saveState.connect((_, state) => {
    if (state !== "started" || !content.activeCell) return;
    saving = true;
    store(model, { place: content.activeCell.model.id });
    saving = false;
  });
}

function writtenAnswers(model) {
  const answers = Array.from(model.cells).filter(
    (cell) => cell.type === "markdown" && cell.getMetadata("nbgrader")?.solution,
  );
  return Object.fromEntries(answers.map((cell) => [cell.id, cell.sharedModel.getSource()]));
}
