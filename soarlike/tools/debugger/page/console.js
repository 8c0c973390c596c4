// The trace, the command line and the breakpoints.

const MOST_ANSWERS = 200;
// The indentation of a deep stack would push its decisions out of sight.
const DEEP = /^( *\d+: {13}) {4,}/gm;

function showTrace(trace, now) {
  const lines = trace.map(([at, text]) => {
    const click = async () => {
      await ask({ do: "seek", unit: "wave", at });
      if (isLive && /^ *\d+: /m.test(text)) give("why");
    };
    const attributes = { click, "data-key": at, "aria-current": at === now };
    return h("button.plain.line", attributes, text.replace(/^\n|\n$/g, "").replace(DEEP, "$1 ⋯ ").slice(0, 20000));
  });
  redraw($("trace"), lines.length ? lines : nothing("Press → to step, or ? for all the keys."));
  $("trace").scrollTop = $("trace").scrollHeight;
}

function showBreakpoints(breakpoints) {
  redraw($("breakpoints"), breakpoints.map((text) =>
    h("button.chip", { click: () => ask({ do: "unbreak", text }), title: "Remove this breakpoint" }, text, " ✕")));
}

/** Gives a command. If it holds a `run`, what follows is given when the run is over. */
async function give(text) {
  const answers = $("answers");
  const entry = h("div.answer", {}, h("div.asked", {}, text, span("hint.when", `at decision ${$("decision").value}`)));
  answers.append(entry);
  if (answers.childElementCount > MOST_ANSWERS) answers.firstElementChild.remove();
  for (let rest = text; rest; ) {
    const { thread } = stepOf(view, unit);
    const answer = await ask({ do: "command", text: rest, thread }, true);
    if (thread && answer && "thread" in answer && answer.thread !== thread) pickThread(answer.thread || pickedThread);
    if (answer?.printed) entry.append(h("pre", {}, answer.printed));
    if (answer?.error) entry.append(h("pre.error", {}, answer.error));
    answers.scrollTop = entry.offsetTop - answers.offsetTop;
    rest = answer?.rest;
  }
}

function onEnter(field, act) {
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || !field.value.trim()) return;
    event.preventDefault();
    act(field.value.trim());
  });
}

function wireConsole() {
  const field = $("command");
  const earlier = [];
  let recalled = 0;
  const set = (text) => {
    field.value = text;
    field.rows = Math.min(text.split("\n").length, 5);
  };
  field.addEventListener("input", () => (field.rows = Math.min(field.value.split("\n").length, 5)));
  onEnter(field, (text) => {
    recalled = earlier.push(text);
    set("");
    give(text);
  });
  field.addEventListener("keydown", (event) => {
    const move = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!move || (field.value.includes("\n") && field.value !== earlier[recalled])) return;
    event.preventDefault();
    recalled = Math.max(0, Math.min(earlier.length, recalled + move));
    set(earlier[recalled] ?? "");
  });
  onEnter($("breakpoint"), async (text) => {
    if ((await ask({ do: "break", text }))?.error) return;
    $("breakpoint").value = "";
    $("breakpoint").blur();
  });
}
