"""A debugger in the browser, which steps back as well as forward.

Time is counted in ticks: a wave, or a phase that has none. `run.py` makes ticks, `timeline.py`
returns to any of them by replay from a checkpoint, `moments.py` describes one, and the scripts in
`page/` draw those descriptions, whether they come from `server.py` or lie in a `replay.py` file.
"""
