// The live page's source of views: the server that sent it.

async function answerTo(request) {
  const headers = { Authorization: `Bearer ${location.hash.slice(1)}` };
  const response = await fetch("/ask", { method: "POST", headers, body: JSON.stringify(request) }).catch(() => {
    throw new Error("The debugger has stopped. Start it again with `soarlike debug`.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
