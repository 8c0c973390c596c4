// A replay's source of views: the recording inside the page. It answers as the server would.

const recording = (async () => {
  const bytes = Uint8Array.from(atob($("recording").textContent), (it) => it.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const data = await new Response(stream).json();
  // Each tick holds only what differs from the one before.
  const sources = new Map();
  let state = {};
  for (const moment of data.moments) {
    const { news } = moment;
    moment.state = state = { ...state, ...moment.state };
    for (const [name, source] of Object.entries(news.sources ?? {})) sources.set(name, source);
    const events = [...(news.firings ?? []), ...(news.retractions ?? []), ...(news.chunks ?? [])];
    news.sources = Object.fromEntries(events.map((it) => [it.rule, sources.get(it.rule)]));
  }
  return data;
})();
let cursor = 0;

async function answerTo(request) {
  const { name, memory, moments, trace, curve, pictures } = await recording;
  if (request.do === "picture") return { picture: pictures.findLast((it) => it[0] <= cursor)?.[1] };
  const last = moments.length - 1;
  const ends = (unit) => (it) => it.state.ended >= UNITS[unit];
  const before = (tick, unit) => Math.max(0, moments.slice(0, tick).findLastIndex(ends(unit)));
  const reply = {};
  if (request.do === "back") cursor = before(cursor, request.unit);
  if (request.do === "seek") cursor = request.at >= last ? last : before(request.at + 1, request.unit);
  if (request.do === "forward" || request.do === "run") {
    if (request.do === "run") await new Promise((resume) => setTimeout(resume, 250));
    cursor += moments.slice(cursor + 1).findIndex(ends(request.unit)) + 1 || last - cursor;
    if (cursor === last) reply.notice = "The recording ends here.";
    else if (request.do === "run") reply.next = request;
  }
  if (request.do === "decision") {
    const tick = moments.findIndex((it) => it.state.decisions >= request.number);
    if (tick < 0) reply.error = `There is no decision ${request.number} in the recording.`;
    else cursor = tick;
  }
  const first = Math.min(before(cursor, "decision") + 1, cursor);
  const elements = new Map(memory.map((row) => [row[0], row]));
  for (const { news } of moments.slice(0, first)) change(elements, news);
  return {
    name, last, curve, changes: [], breakpoints: [], ...reply,
    memory: [...elements.values()],
    moments: moments.slice(first, cursor + 1),
    trace: trace.filter((it) => it[0] <= cursor).slice(-100),
  };
}
