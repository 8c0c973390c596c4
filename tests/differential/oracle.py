"""Real Soar, in a process of its own because some agents crash it or never stop."""

import json
import subprocess
import sys

WORKER = """
import json, os, signal, sys
import soar_sml as sml

answers = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
kernel = sml.Kernel.CreateKernelInCurrentThread(True, 0)
for line in sys.stdin:
    signal.alarm(5)
    agent = kernel.CreateAgent("reference")
    heard, texts = [], []
    agent.RegisterForPrintEvent(sml.smlEVENT_PRINT, lambda *event: heard.append(event[-1]), None)
    for command in json.loads(line):
        result = agent.ExecuteCommandLine(command)
        texts.append("".join(heard) + result)
        heard.clear()
    kernel.DestroyAgent(agent)
    signal.alarm(0)
    print(json.dumps(texts), file=answers, flush=True)
"""


class Soar:
    def __init__(self):
        self.process = None

    def run(self, commands):
        """What each command prints, or None if Soar dies."""
        if self.process is None:
            self.process = subprocess.Popen(
                [sys.executable, "-c", WORKER],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
            )
        print(json.dumps(commands), file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if not answer:
            self.close()
        return json.loads(answer) if answer else None

    def close(self):
        if self.process is not None:
            self.process.communicate()
            self.process = None
