// Asks for views, one at a time, shows them, and wires the buttons and keys.

let view = null;
let unit = "decision";
let isRunning = false;
let waiting = 0;
let queue = Promise.resolve();
let pictureTimer = null;
let paintedAt = 0;

/** Resolves, with the first answer, when all the slices of a long run are done. */
function ask(request, isQuiet = false) {
  isRunning = false;
  waiting += 1;
  document.body.ariaBusy = true;
  clearTimeout(pictureTimer);
  return (queue = queue.then(async () => {
    try {
      return await converse(request, isQuiet);
    } catch (error) {
      tell(error.message, true);
    } finally {
      setRunning(false);
      waiting -= 1;
      if (!waiting) settle();
    }
  }));
}

async function converse(request, isQuiet) {
  const first = await answerTo(request);
  show(first, isQuiet, request.do === "look");
  setRunning(Boolean(first.next) && waiting === 1);
  while (view.next && isRunning) {
    show(await answerTo(view.next));
    if (!isLive || performance.now() - paintedAt > 1500) await paint();
  }
  return view.next ? { ...first, rest: "" } : first;
}

/** The picture may take a replay, so it waits until the user does. */
function settle() {
  const done = () => (document.body.ariaBusy = waiting > 0);
  if (!view?.moments[0].state.world) return done();
  $("picture").classList.add("outdated");
  pictureTimer = setTimeout(() => (queue = queue.then(paint).catch(() => {}).then(done)), isLive ? 120 : 0);
}

async function paint() {
  showPicture((await answerTo({ do: "picture" })).picture);
  paintedAt = performance.now();
}

function setRunning(is) {
  isRunning = is;
  $("run").textContent = is ? "Pause" : "Run";
}

function tell(text, isError = false) {
  $("notice").hidden = !text;
  $("notice").className = isError ? "error" : text?.includes("\n") ? "report" : "";
  $("notice").textContent = text ?? "";
}

function show(answer, isQuiet = false, keepsNotice = false) {
  const { stop, at } = answer.moments.at(-1).state;
  const hasMoved = at !== view?.moments.at(-1).state.at;
  const error = !isQuiet && answer.error;
  view = answer;
  if (hasMoved || !keepsNotice) {
    const news = [answer.notice, hasMoved && stop].filter(Boolean).join("\n");
    tell(error || news, Boolean(error) || (hasMoved && stop.startsWith("error")));
  }
  draw();
}

function draw() {
  if (!view) return;
  const step = stepOf(view, unit);
  showObservation(step);
  showPosition(step);
  showLearning(step);
  showTeam(step);
  showGoals(step);
  showMemory(step);
  showRules(step, view.breakpoints);
  showTrace(view.trace, step.at);
  showBreakpoints(view.breakpoints);
  if (step.world) showCurve(view.curve, step.at);
}

function showPosition(step) {
  const { world } = step;
  for (const it of $("units").children) it.ariaPressed = it.dataset.unit === unit;
  for (const it of $("phases").children) {
    const isPartWay = step.ended === UNITS.wave;
    it.className = it.dataset.phase !== step.did ? "" : isPartWay ? "under-way" : "done";
  }
  if (document.activeElement !== $("decision")) $("decision").value = step.decisions;
  const ending = { over: "ended", terminated: "last answer", truncated: "out of time" }[world?.ending];
  fill($("where"), world && `Episode ${world.episode.toLocaleString("en")} · step ${world.steps} · return ${number(world.reward, 6)}`,
    ending && ` · ${ending}`);
  $("slider").max = view.last;
  if (waiting <= 1) $("slider").value = step.at;
  fill($("marks"), view.changes.map((at) => {
    const mark = h("span", { title: "A change of yours" });
    mark.style.left = `${(100 * at) / view.last}%`;
    return mark;
  }));
  $("reload").classList.toggle("stale", Boolean(view.stale));
  document.body.dataset.tick = step.at;
}

function setUnit(name) {
  if (name !== "episode" || view?.moments[0].state.world) unit = name;
  draw();
}

function resize(factor) {
  const root = document.documentElement;
  root.style.fontSize = `${parseFloat(getComputedStyle(root).fontSize) * factor}px`;
  draw();
}

function zoom(panel) {
  const zoomed = document.querySelector("section.zoomed");
  (zoomed ?? panel ?? document.activeElement.closest("section") ?? document.querySelector("section:hover"))?.classList.toggle("zoomed");
  draw();
}

function moveFocus(by) {
  const body = document.activeElement.closest(".body");
  const controls = [...(body?.querySelectorAll("button") ?? [])];
  if (controls.length) controls[controls.indexOf(document.activeElement) + by]?.focus();
  else body?.scrollBy(0, 3 * by * parseFloat(getComputedStyle(body).lineHeight));
}

const focusIn = (panel) => () => ($(panel).querySelector("button") ?? $(panel)).focus();
const ACTIONS = {
  forward: () => ask({ do: "forward", unit }),
  back: () => ask({ do: "back", unit }),
  run: () => (isRunning ? setRunning(false) : ask({ do: "run", unit: isLive ? "decision" : unit, count: -1 })),
  reload: () => ask({ do: "reload" }),
  restart: () => ask({ do: "restart" }),
  "show-keys": () => $("keys").showModal(),
};
const KEYS = {
  ArrowRight: ACTIONS.forward, ArrowLeft: ACTIONS.back, PageDown: ACTIONS.forward, PageUp: ACTIONS.back,
  ArrowDown: () => moveFocus(1), ArrowUp: () => moveFocus(-1),
  " ": ACTIONS.run, "?": ACTIONS["show-keys"],
  Home: () => ask({ do: "seek", unit, at: 0 }),
  End: () => ask({ do: "seek", unit, at: Number.MAX_SAFE_INTEGER }),
  ...Object.fromEntries(Object.keys(UNITS).map((name) => [name[0], () => setUnit(name)])),
  ...Object.fromEntries(["goals", "candidates", "memory", "rules", "trace", "learning", "answers"].map((it, i) => [i + 1, focusIn(it)])),
  g: () => ($("decision").focus(), $("decision").select()),
  z: () => zoom(), "+": () => resize(1.1), "=": () => resize(1.1), "-": () => resize(1 / 1.1),
  ...(isLive && {
    "/": () => $("command").focus(), b: () => $("breakpoint").focus(), y: () => give("why"),
    r: ACTIONS.reload, R: ACTIONS.restart,
  }),
};

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, input:not([type=range])");
  if (event.key === "Escape") {
    if (isTyping) event.target.blur();
    else if (document.querySelector("section.zoomed")) zoom();
    return tell("");
  }
  // Caps Lock must not turn a reload into a restart.
  const key = event.key.length === 1 && !event.shiftKey ? event.key.toLowerCase() : event.key;
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || $("keys").open || !KEYS[key]) return;
  event.preventDefault();
  // A key that is held down must not pile up steps that go on after it is let go.
  if (!event.repeat || !waiting) KEYS[key]();
});
for (const [id, act] of Object.entries(ACTIONS)) $(id).addEventListener("click", act);
for (const it of $("units").children) it.addEventListener("click", () => setUnit(it.dataset.unit));
for (const it of document.querySelectorAll("section h2")) {
  const click = () => zoom(it.parentElement);
  it.append(h("button.plain.zoom", { click, title: "Fill the window, or go back (Z)", "aria-label": "Zoom" }, "⤢"));
}
const seek = () => ask({ do: "seek", unit: unit === "episode" ? "decision" : unit, at: Number($("slider").value) });
$("slider").addEventListener("input", () => waiting || seek());
$("slider").addEventListener("change", seek);
$("notice").addEventListener("click", () => getSelection().isCollapsed && tell(""));
$("keys").addEventListener("click", () => $("keys").close());
onEnter($("decision"), (text) => {
  $("decision").blur();
  const digits = text.replaceAll(",", "");
  if (/^\d{1,15}$/.test(digits)) ask({ do: "decision", number: Number(digits) });
  else tell("A decision goes by its number, such as 12.", true);
});
addEventListener("resize", draw);
addEventListener("focus", () => waiting || ask({ do: "look" }));
addEventListener("hashchange", () => ask({ do: "look" }));
wireConsole();
ask({ do: "look" });
