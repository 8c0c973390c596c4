"""Records a run as one page, which needs no server."""

from __future__ import annotations

from typing import NamedTuple

from soarlike.commands.rehearsal import rehearsing
from soarlike.tools.debugger.debugger import Subject
from soarlike.tools.debugger.document import document
from soarlike.tools.debugger.history import History
from soarlike.tools.debugger.moments import Data, Recorder, rows
from soarlike.tools.debugger.pictures import Painter, Sitting, pursuits
from soarlike.tools.debugger.run import EPISODE, PAUSE

# A browser holds the whole recording in memory.
MOST_DECISIONS = 2000
_MOST_PICTURES = 300


class Replay(NamedTuple):
    html: str
    decisions: int
    is_cut_short: bool


@rehearsing()
def record(subject: Subject, decisions: int | None, episodes: int | None) -> Replay:
    """So many decisions or episodes, whichever comes first, or until the agent stops."""
    run = subject.start()
    run.prepare()
    recorder, history, painter = Recorder(run), History(), Painter()
    moment = recorder.take(EPISODE)
    memory, moments, state = rows(moment.before), [moment.data()], moment.state
    pictures: list[tuple[int, Data]] = []
    quoted: Data = {}
    made, drawn, is_over = 0, None, False
    while True:
        if (stage := run.stage) is not None:
            scene = stage.episode, len(stage.actions), stage.ending, pursuits(state["goals"])
            if scene != drawn:
                sitting = Sitting(run, stage, {}, state["goals"], 0)
                is_drawn = len(pictures) < _MOST_PICTURES
                pictures.append((run.at, painter.paint(sitting) if is_drawn else {}))
                drawn = scene
        if is_over or made >= MOST_DECISIONS:
            break
        ended = run.tick()
        history.add(run, ended)
        moment = recorder.take(ended)
        # Only what differs from the tick before is written.
        news = moment.data()["news"]
        sources = {key: it for key, it in news.pop("sources", {}).items() if quoted.get(key) != it}
        quoted |= sources
        changed = {key: it for key, it in moment.state.items() if state.get(key) != it}
        moments.append({"state": changed, "news": news | {"sources": sources}})
        state = moment.state
        made += run.made
        is_late = decisions is not None and made >= decisions and ended >= PAUSE
        is_last = ended == EPISODE and stage is not None and stage.episode == episodes
        is_over = is_late or is_last or bool(run.stop)
    recording = {
        "name": subject.name,
        "memory": memory,
        "moments": moments,
        "trace": history.printed(run.at, run.at),
        "curve": history.curve(),
        "pictures": pictures,
    }
    return Replay(document(subject.name, recording), made, not is_over)
