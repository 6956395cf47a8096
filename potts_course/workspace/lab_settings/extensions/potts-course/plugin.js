// Joins the parts to each notebook of the course, and leaves all other notebooks alone.
//
// A part is a file that exports `once(lab)`, called when the first such notebook opens, or
// `join(panel, lab)`, called for each view of one. `lab` holds the application and the packages
// below. No part imports another, so each fails alone, and the page then says what is lost.
const PARTS = {
  "./record.js": "Your choices and checks may not be remembered.",
  "./saving.js": "The notebook may not save itself: save it yourself, often.",
  "./veil.js": "What follows a prediction may not be hidden: do not read ahead.",
  "./contents.js": "The table of contents may give a prediction away.",
  "./stills.js": "A saved widget may not wake: run the cells above it, and then its own.",
  "./keyboard.js": "The keys may not reach every control: use the mouse.",
  "./folds.js": "A cell of hints may open for editing, and show its solution.",
  "./find.js": "Find may show a solution.",
  "./place.js": "The notebook may not open where you stopped.",
  "./links.js": "The summary's links may not work, and the progress page may be out of date.",
};
const PACKAGES = {
  cells: "@jupyterlab/cells",
  search: "@jupyterlab/documentsearch",
  signals: "@lumino/signaling",
};
// The first two releases wrote no edition. potts_course/outputs.py knows them by the same line.
const COURSE_IMPORT = /^from (potts_course|utils)\.(exercises|widgets) import /m;

const isOfTheCourse = (model) =>
  model.getMetadata("potts_edition") ||
  Array.from(model.cells).some((cell) => COURSE_IMPORT.test(cell.sharedModel.getSource()));

/** All is loaded before JupyterLab starts, so that no notebook is ever drawn without its veil. */
export async function makePlugin(borrow, complain) {
  const lab = {};
  const parts = {};
  await Promise.allSettled([
    ...Object.entries(PACKAGES).map(async ([key, name]) => (lab[key] = await borrow(name))),
    ...Object.keys(PARTS).map(async (file) => {
      parts[file] = await import(file).catch((error) => ({ once: () => Promise.reject(error) }));
    }),
  ]);

  function callEach(hook, ...given) {
    Object.entries(PARTS).forEach(async ([file, loss]) => {
      try {
        await parts[file][hook]?.(...given);
      } catch (error) {
        complain(loss, error);
      }
    });
  }

  /** A part may also miss an API much later, in answer to an event. The stack names its file. */
  function blame(error) {
    if (!(error instanceof TypeError || error instanceof ReferenceError)) return;
    const frames = `${error.stack}`.matchAll(/\/potts-course(\/\w+\.js)/g);
    const loss = Array.from(frames, (frame) => PARTS[`.${frame[1]}`]).find(Boolean);
    if (loss) complain(loss, error);
  }
  window.addEventListener("error", (event) => blame(event.error));
  window.addEventListener("unhandledrejection", (event) => blame(event.reason));
  const log = lab.signals?.Signal.setExceptionHandler((error) => (blame(error), log(error)));

  let isFirst = true;
  async function join(panel) {
    await panel.context.ready;
    if (!isOfTheCourse(panel.model)) return;
    panel.content.addClass("potts-course");
    if (isFirst) callEach("once", lab);
    isFirst = false;
    callEach("join", panel, lab);
  }

  const fail = (error) => complain(PARTS["./veil.js"], error);
  async function activate(app) {
    lab.app = app;
    app.docRegistry.addWidgetExtension("Notebook", {
      createNew: (panel) => void join(panel).catch(fail),
    });
  }
  return { id: "potts-course:plugin", autoStart: true, activate: (app) => activate(app).catch(fail) };
}
