// What a notebook stores for the course. potts_course/teaching/record.py gives the record's format.
export const KEY = "potts_course";
export const EDITION = "potts_edition";
export const VIEW = "application/vnd.jupyter.widget-view+json";
const FORMAT = 1;

const isObject = (value) => value?.constructor === Object;

/** Return what the notebook holds, with an empty part in place of each damaged one. */
export function stored(model) {
  const found = model.getMetadata(KEY);
  const held = found?.format === FORMAT ? found : {};
  return {
    ...held,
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

/** Whether saving.js may save. It heeds a student who has switched JupyterLab's autosave off. */
export const savesItself = (context, app) =>
  app.commands.isToggled("docmanager:toggle-autosave") && Boolean(context.contentsModel?.writable);

/** Return an output's pointer to its widget. potts_course/outputs.py sets a saved one aside. */
export const widgetOf = (output) => output.data[VIEW] ?? output.metadata[KEY]?.widget;

/** Call `hear` with what the kernel says to this tab. Another tab may hold an older copy. */
export function listen({ sessionContext }, hear) {
  sessionContext.iopubMessage.connect((_, message) => {
    if (message.parent_header.session === sessionContext.session?.kernel?.clientId) hear(message);
  });
}

/** Return a `join` that calls `job` once for a notebook, however many views of it are open. */
export function perNotebook(job) {
  const joined = new WeakSet();
  return ({ context }, lab) => {
    if (joined.has(context)) return;
    joined.add(context);
    job(context, lab);
  };
}
